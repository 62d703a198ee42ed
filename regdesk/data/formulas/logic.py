"""Comparisons, and the choices made by them, in three-valued logic."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.formulas.values import (
    GAP,
    Condition,
    Dates,
    Levels,
    Value,
    as_dates,
    as_levels,
    as_numbers,
    is_constant,
    is_date,
    is_text,
    recoded,
)
from regdesk.data.level_order import scale_order
from regdesk.data.levels import find_level, require_level
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.rounding import equal

_MOST_LISTED = 10
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def both(a: Condition, b: Condition) -> Condition:
    """False if either is, whatever the other."""
    true = a.true & b.true
    return Condition(true, ~(true | a.false | b.false))


def either(a: Condition, b: Condition) -> Condition:
    """True if either is, whatever the other."""
    true = a.true | b.true
    return Condition(true, (a.unknown | b.unknown) & ~true)


def negation(a: Condition) -> Condition:
    return Condition(a.false, a.unknown)


def compare(relation: str, left: Value, right: Value) -> Condition:
    """Unknown where either side is a gap, even for ≠."""
    if left is GAP or right is GAP:
        raise InputError(_("Nothing can be compared with a gap. To find gaps, write missing(name)."))
    ranking = relation not in ("=", "!=")
    swapped = is_constant(left)
    a, b = _comparable(right, left, ranking)[::-1] if swapped else _comparable(left, right, ranking)
    unknown = _is_gap(a) | _is_gap(b)
    if a.dtype.kind == b.dtype.kind == "f":
        a = np.where(equal(a, b), b, a)
    return Condition(_RELATIONS[relation](a, b) & ~unknown, unknown)


def one_of(values: Iterator[Value]) -> Condition:
    """Whether the first equals any of the rest."""
    first = next(values)
    return reduce(either, (compare("=", first, choice) for choice in values))


def choose(condition: Condition, a: Value, b: Value) -> Value:
    def pick(first: Any, second: Any, gap: float) -> Any:
        chosen = np.where(condition.true, first, second)
        np.copyto(chosen, gap, where=condition.unknown)
        return chosen

    if is_date(a) or is_date(b):
        return Dates(pick(as_dates(a), as_dates(b), np.nan))
    if not (is_text(a) or is_text(b)):
        numbers: Floats = pick(as_numbers(a), as_numbers(b), np.nan)
        return numbers
    first, second = (_groups(_joined(other, each) or each) for each, other in ((a, b), (b, a)))
    widest = max(first, second, key=lambda levels: len(levels.names))
    names = tuple(dict.fromkeys((*widest.names, *first.names, *second.names)))
    codes = pick(recoded(first, names), recoded(second, names), -1)
    return Levels(codes, names, widest.ordered and len(widest.names) > 1)


def recode(value: Value, *pairs: Value) -> Value:
    """Each old value is followed by its new one. The rest stay, or take a last value that has no pair."""
    if not all(map(is_constant, pairs)):
        raise InputError(_("The old and new values must be numbers, or texts in quotes."))
    source = as_levels(value)
    olds, news = [_level(value, old) for old in pairs[:-1:2]], pairs[1::2]
    given = dict(zip(olds, news, strict=True))
    for old, new in zip(olds, news, strict=True):
        if _text(new) != _text(given[old]):
            raise InputError(_("“{level}” is given two new values.").format(level=old))
    rest = pairs[-1:] if len(pairs) % 2 else ()
    targets = [given.get(name, rest[0] if rest else name) for name in source.names]
    if not any(map(is_text, (*news, *rest))):
        if not is_text(value) and not rest:
            changed = np.array([*(name in given for name in source.names), False])[source.codes]
            table = np.array([*(given.get(name, GAP) for name in source.names), GAP])
            return np.where(changed, table[source.codes], as_numbers(value))
        if not any(map(is_text, targets)):
            return np.array([*targets, GAP])[source.codes]
    # A new value that names one of the levels that stay, by any of its names, joins it.
    joined = {
        old: level for old, new in given.items() if not rest and (level := _joined(value, new)) not in given
    }
    texts = [joined.get(name) or _text(target) for name, target in zip(source.names, targets, strict=True)]
    names = tuple(filter(None, dict.fromkeys(texts)))
    positions = {name: position for position, name in enumerate(names)}
    codes = np.array([*(positions.get(text, -1) for text in texts), -1], np.int32)[source.codes]
    return Levels(codes, names, source.ordered)


def _comparable(value: Value, other: Value, ranking: bool) -> tuple[Any, Any]:
    """If only one of them is a constant, it is the `other`."""
    if is_date(value) or is_date(other):
        return as_dates(value), as_dates(other)
    coded = isinstance(value, Column) and not is_text(value) and (value.labels or value.kind is Kind.FACTOR)
    if coded and isinstance(other, str) and parse_number(other) is None:
        return as_levels(value).codes, _position(value, other, ranking)
    if not is_text(value) and (not is_text(other) or isinstance(other, str)):
        return as_numbers(value), as_numbers(other)
    first = as_levels(value)
    second = first if is_constant(other) else as_levels(other)
    if ranking and not (first.ordered and first.names == second.names):
        raise InputError(_("These levels have no order, so they can only be compared with = or !=."))
    if is_constant(other) and not is_constant(value):
        return first.codes, _position(value, other, ranking)
    second = as_levels(other)
    return first.codes, recoded(second, tuple(dict.fromkeys((*first.names, *second.names))))


def _is_gap(values: Any) -> Any:
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


def _position(value: Value, constant: Value, ranking: bool) -> Any:
    """A level's position. One that no row has lies between its neighbours on their scale."""
    names, level = as_levels(value).names, _level(value, constant)
    if level in names or not ranking:
        return np.int32((*names, level).index(level))
    known = [value.order, _coded_order(value)] if isinstance(value, Column) else []
    for order in (*known, scale_order((*names, level)) or ()):
        if level in order and [name for name in order if name in names] == list(names):
            return np.float64(len(set(names).intersection(order[: order.index(level)])) - 0.5)
    raise InputError(
        _("“{level}” has no place among these levels, so it cannot be ranked.").format(level=level)
    )


def _coded_order(column: Column) -> list[str]:
    codes = {
        number: label for cell, label in column.labels.items() if (number := parse_number(cell)) is not None
    }
    return [codes[number] for number in sorted(codes)]


def _level(value: Value, constant: Value) -> str:
    """The level that a constant names, which need not occur."""
    text = _text(constant)
    if isinstance(value, Column) and (value.kind is Kind.FACTOR or parse_number(text) is None):
        return find_level(value, text) or value.labels.get(text, text)
    if isinstance(value, Levels):
        return text
    cell = number_text(float(as_numbers(constant)))
    return value.labels.get(cell, cell) if isinstance(value, Column) else cell


def _joined(column: Value, constant: Value) -> str | None:
    """The level of the column's cell that the constant spells, if no level has that very name."""
    if isinstance(column, Column) and is_constant(constant) and _text(constant) not in column.factor.levels:
        return column.shown_labels.get(_text(constant))
    return None


def require_named(value: Value, constant: Value) -> None:
    """Refuse a constant that names no level of the value. A number need not occur among numbers."""
    if not is_constant(constant) or is_constant(value) or is_date(value):
        return
    text = _text(constant)
    if isinstance(value, Column) and (value.kind is Kind.FACTOR or parse_number(text) is None):
        require_level(value, text)
    elif isinstance(value, Levels) and text not in value.names:
        message = _("There is no level “{level}”. The levels are: {levels}.")
        if len(value.names) > _MOST_LISTED:
            message = _("There is no level “{level}”.")
        raise InputError(message.format(level=text, levels=listed(value.names, most=_MOST_LISTED)))


def _text(constant: Value) -> str:
    """Empty for a gap."""
    if isinstance(constant, str):
        return constant.strip()
    number = float(as_numbers(constant))
    return "" if np.isnan(number) else number_text(number)


def _groups(value: Value) -> Levels:
    if is_text(value) or is_constant(value) or (isinstance(value, Column) and value.kind is Kind.FACTOR):
        return as_levels(value)
    raise InputError(_("One branch gives text and the other a number. Make both text, or both numbers."))
