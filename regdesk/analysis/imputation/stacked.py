"""The imputations that another program has made, from its stacked file."""

from collections.abc import Iterable

import numpy as np

from regdesk.analysis.design.rows import require_sound
from regdesk.analysis.imputation.sets import Cells, Imputations
from regdesk.arrays import Indices
from regdesk.data import stacks
from regdesk.data.dataset import Column, Kind
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project

# Programs round the observed values differently in the copies.
SAME_VALUE = 1e-6


def read_stack(project: Project, name: str, used: Iterable[str]) -> Imputations:
    """The imputations that column `name` numbers. Raises InputError unless the `used` columns repeat."""
    data, cells = project.data, {}
    copies = stacks.copies(data[name])
    m, length = copies.shape
    for column in data.columns:
        if len(rows := np.flatnonzero((column.missing & ~stacks.unfilled(data[name], column))[:length])):
            cells[column.name] = Cells(rows, copies[:, rows])
    for each in used:
        _require_repeated(data[each], copies)
        if each in cells:
            require_sound(project, each, np.isin(np.arange(data.rows), cells[each].donors), "imputed")
    return Imputations(data, m, cells, length)


def _require_repeated(column: Column, copies: Indices) -> None:
    """A computed column may use a value that was imputed, and so differ."""
    known = np.flatnonzero(~column.missing[: copies.shape[1]])
    values = column.values if column.kind is Kind.NUMERIC else column.factor.codes
    same = np.isclose(values[copies[:, known]], values[known], rtol=SAME_VALUE, atol=0, equal_nan=True)
    if not (column.formula or same.all()):
        number, place = np.argwhere(~same)[0]
        row, original = int(copies[number, known[place]]), int(known[place])
        message = _(
            "{name}, row {row}: this does not repeat the value in row {original}. Each imputation must have"
            " the original rows, in the same order."
        )
        text = message.format(name=column.name, row=row + 1, original=original + 1)
        raise InputError(text, field="imputed", cell=(column.name, row))
