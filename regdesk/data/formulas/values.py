"""What a part of a formula can be, and how one sort is read as another.

An array has a value for each row, or no dimension where all rows are alike.
"""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Mask
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Codes, Column, Kind, number_text
from regdesk.data.dates import day_numbers, parse_date
from regdesk.data.levels import is_ordered
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.rounding import tied


@dataclass(frozen=True, eq=False)
class Condition:
    """In three-valued logic. A row that is neither true nor unknown is false."""

    true: Mask
    unknown: Mask

    @property
    def false(self) -> Mask:
        return ~(self.true | self.unknown)


@dataclass(frozen=True, eq=False)
class Levels:
    """Each row's position in `names`, or −1. Their order means something only if `ordered`."""

    codes: Codes
    names: tuple[str, ...]
    ordered: bool = False


@dataclass(frozen=True, eq=False)
class Dates:
    days: Floats


# A column is read as whatever its place calls for, and so is a text.
Value = Floats | Condition | Levels | Dates | Column | str

GAP = np.array(np.nan)


def is_text(value: Value) -> bool:
    if isinstance(value, Column):
        return value.kind is Kind.FACTOR and len(value.text_rows) > 0
    return isinstance(value, Levels | str)


def is_date(value: Value) -> bool:
    return isinstance(value, Dates) or (isinstance(value, Column) and value.kind is Kind.DATE)


def is_constant(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, np.ndarray) and not value.ndim)


def as_numbers(value: Value) -> Floats:
    """A condition is 1 or 0, and a factor of numeric codes is its codes."""
    if is_date(value):
        raise InputError(_("This is a date, not a number. Use days(from, to) or years(from, to)."))
    match value:
        case np.ndarray():
            return value
        case Condition():
            return np.where(value.unknown, np.nan, value.true)
        case Column() if not is_text(value):
            return np.broadcast_to(value.values, len(value))  # read-only
        case Column():
            message = _("{name} holds text such as “{text}”, where a number is needed.")
            row = int(value.text_rows[0])
            raise InputError(message.format(name=value.name, text=value.cell(row)), cell=(value.name, row))
        case str() if (number := parse_number(value)) is not None:
            return np.array(number)
        case str():
            raise InputError(_("“{text}” is not a number.").format(text=value))
    raise InputError(_("This gives groups, where a number is needed."))


def as_condition(value: Value) -> Condition:
    """A number will do if it is only ever 0 or 1."""
    if isinstance(value, Condition):
        return value
    if not is_text(value) and not is_date(value):
        numbers = as_numbers(value)
        condition = Condition(numbers == 1, np.isnan(numbers))
        if np.array_equal(condition.false, numbers == 0):
            return condition
    raise InputError(_("A condition is needed here, such as age >= 18."))


def as_dates(value: Value) -> Floats:
    match value:
        case Dates():
            return value.days
        case Column() if is_date(value) or is_text(value) or value.missing.all():
            return day_numbers(value)
        case Column():
            message = _("{name} holds numbers, not dates. If they are dates, change its kind to Date.")
            raise InputError(message.format(name=value.name))
        case str() if (days := parse_date(value)) is not None:
            return np.array(float(days))
    if value is GAP:
        return GAP
    raise InputError(_('A date is needed here: a column of dates, or one in quotes such as "2024-03-31".'))


def as_levels(value: Value) -> Levels:
    match value:
        case Levels():
            return value
        case str():
            return Levels(np.array(0 if value.strip() else -1, np.int32), (value.strip(),))
        case Column() if not is_date(value):
            return Levels(value.factor.codes, value.factor.levels, is_ordered(value))
    numbers = tied(as_numbers(value))
    distinct = np.unique(numbers[~np.isnan(numbers)])
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(distinct, numbers)).astype(np.int32)
    return Levels(codes, tuple(map(number_text, distinct)), ordered=True)


def recoded(levels: Levels, names: tuple[str, ...]) -> Codes:
    """Each row's position among other names, which hold all of its own."""
    positions = {name: position for position, name in enumerate(names)}
    return np.array([*(positions[name] for name in levels.names), -1], np.int32)[levels.codes]


def gaps(value: Value) -> Mask:
    match value:
        case Column():
            return value.missing
        case Condition():
            return value.unknown
        case Dates():
            return np.isnan(value.days)
        case Levels() | str():
            return as_levels(value).codes < 0
    return np.isnan(value)
