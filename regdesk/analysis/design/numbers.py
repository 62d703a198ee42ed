"""A column's numbers in the rows used, refusing those that cannot be computed with."""

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Kind
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import Part, Term

# Beyond this magnitude or its reciprocal, sums of squares and their products leave the range of a double.
MAX_MAGNITUDE = 1e100


def values_at(column: Column, rows: Indices) -> Floats:
    """The column itself where every row is used, so that large data are not copied."""
    every_row_once = len(rows) == len(column) and bool((np.diff(rows) == 1).all())
    return column.values if every_row_once else column.values[rows]


def not_negative(column: Column, rows: Indices, setting: str, categorical: str, negative: str) -> Floats:
    if column.kind is not Kind.NUMERIC:
        raise InputError(categorical.format(name=column.name), field=setting)
    numbers = values_at(column, rows)
    refuse_first(numbers < 0, negative, column, rows, setting)
    require_ordinary_size(numbers, Term.of(column.name), setting)
    return numbers


def require_defined(column: Column, part: Part, rows: Indices, setting: str) -> None:
    if column.kind is Kind.FACTOR and part != Part(column.name):
        message = _("{name} is categorical, so {term} has no meaning. Make it numeric, or use it as it is.")
        raise InputError(message.format(name=column.name, term=part), field=setting)
    if part.transform == "log":
        message = _("{name}, row {row}: {text} has no logarithm. A log needs values above zero.")
        refuse_first(values_at(column, rows) <= 0, message, column, rows, setting)
    if part.transform == "sqrt":
        message = _("{name}, row {row}: {text} has no square root. A root needs values of zero or more.")
        refuse_first(values_at(column, rows) < 0, message, column, rows, setting)


def refuse_first(faulty: Mask, message: str, column: Column, rows: Indices, setting: str) -> None:
    if faulty.any():
        row = int(rows[faulty.argmax()])
        text = message.format(name=column.name, row=row + 1, text=column.cell(row))
        raise InputError(text, field=setting, cell=(column.name, row))


def require_ordinary_size(numbers: Floats | Mask, term: Term | Part, setting: str = "") -> None:
    largest = max(float(numbers.max(initial=0)), -float(numbers.min(initial=0)))
    if largest and not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
        message = _("The values of {term} are too large or too small to compute with. Change their unit.")
        raise InputError(message.format(term=term), field=setting)
