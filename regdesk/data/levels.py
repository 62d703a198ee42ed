"""Edits of how a column's cells are understood: its kind, missing codes, labels, order and reference."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.cells import is_missing_mark, parse_number, readings
from regdesk.data.dataset import Column, Kind, is_control, number_text
from regdesk.data.identifiers import holds_names
from regdesk.data.level_order import scale_order
from regdesk.errors import InputError
from regdesk.i18n import _, listed


@dataclass(frozen=True)
class Value:
    """A distinct cell of a column, the level that it belongs to, and how many rows hold it."""

    cell: str
    level: str
    count: int


def distinct_values(column: Column) -> list[Value]:
    """The cells that are not missing, in the order of their levels."""
    cells = replace(column, labels={}).factor_by_code_point()
    counts = np.bincount(cells.codes[cells.codes >= 0], minlength=len(cells.levels)).tolist()
    values = (Value(c, column.labels.get(c, c), n) for c, n in zip(cells.levels, counts, strict=True))
    positions = {level: position for position, level in enumerate(column.factor.levels)}
    return sorted(values, key=lambda value: positions[value.level])


def settled(column: Column) -> Column:
    """The column without texts that no cell holds, or a reference or order that names a lost level.

    A deleted patient's name must not live on in the saved project.
    """
    if column.text_codes is not None:
        used = np.zeros(len(column.texts) + 1, bool)
        used[column.text_codes] = True
        used[-1] = False
        if not used.any():
            column = replace(column, text_codes=None, texts=())
        elif not used[:-1].all():
            renumbered = np.where(used, np.cumsum(used) - 1, -1).astype(np.int32)
            texts = tuple(compress(column.texts, used.tolist()))
            column = replace(column, text_codes=renumbered[column.text_codes], texts=texts)
    if column.order and not set(column.order) <= (levels := set(column.factor.levels)):
        column = replace(column, order=tuple(level for level in column.order if level in levels))
    if column.reference is not None and column.reference not in column.factor.levels:
        return replace(column, reference=None)
    return column


def parse_numbers(texts: Sequence[str]) -> Floats:
    """Tidy texts as numbers or NaN, all by one decimal mark: beside 1,5 the text 1,234 is no thousand."""
    by_point, by_comma = np.array([readings(text) for text in texts]).reshape(-1, 2).T
    numbers: Floats = by_comma if np.isnan(by_comma).sum() < np.isnan(by_point).sum() else by_point
    return numbers


def with_kind(column: Column, kind: Kind) -> Column:
    """In a column made numeric, texts that are numbers become numbers, and marks such as - missing codes."""
    if kind is column.kind:
        return column
    if kind is not Kind.NUMERIC or column.text_codes is None:
        return replace(column, kind=kind)
    parsed = parse_numbers(column.texts)
    numbers = np.append(parsed, np.nan)[column.text_codes]
    is_number = ~np.isnan(numbers)
    spelled = {t: number_text(x) for t, x in zip(column.texts, parsed, strict=True) if not np.isnan(x)}
    marks = {text for text in column.texts if is_missing_mark(text)}
    return settled(
        replace(
            column,
            kind=kind,
            numbers=np.where(is_number, numbers, column.numbers),
            text_codes=np.where(is_number, np.int32(-1), column.text_codes),
            missing_codes=frozenset(spelled.get(code, code) for code in column.missing_codes) | marks,
            labels={spelled.get(cell, cell): label for cell, label in column.labels.items()},
        )
    )


def with_missing_codes(column: Column, codes: Iterable[str]) -> Column:
    """Declare these cells missing, and no others."""
    cells = cells_named(column, codes)
    if cells == column.missing_codes:
        return column
    return settled(replace(column, missing_codes=cells, real_values=column.real_values - cells))


def with_real_values(column: Column, values: Iterable[str]) -> Column:
    """Confirm that these cells, and no others, are data though they look like missing codes."""
    cells = cells_named(column, values)
    if cells == column.real_values:
        return column
    return replace(column, real_values=cells, missing_codes=column.missing_codes - cells)


def cells_named(column: Column, texts: Iterable[str]) -> frozenset[str]:
    """The cells that typed texts stand for. 999.0 is 999, and a level's name stands for its cells."""
    cells: set[str] = set()
    for text in filter(None, map(str.strip, texts)):
        labelled = {cell for cell, label in column.labels.items() if label == text}
        number = parse_number(text)
        if text in column.texts:
            cells |= {text, *labelled}
        else:
            cells |= (
                labelled if labelled and number is None else {text if number is None else number_text(number)}
            )
    return frozenset(cells)


def with_order(column: Column, levels: Sequence[str]) -> Column:
    """Put these levels first, in this order. No levels restore the default order."""
    order = tuple(dict.fromkeys(require_level(column, level) for level in levels))
    return column if order == column.order else replace(column, order=order)


def with_labels(column: Column, labels: Mapping[str, str]) -> Column:
    """Name the levels of these cells. Cells of one name merge, and an empty name gives a cell its own."""
    named = {cell: label.strip() or cell for cell, label in labels.items()}
    changed = {cell: label for cell, label in named.items() if label != column.labels.get(cell, cell)}
    if not changed:
        return column
    # A label equal to its cell stays, as the record that the user split that level off.
    edited = replace(column, labels={**column.labels, **changed})
    return in_place(
        column, edited, [changed.get(value.cell, value.level) for value in distinct_values(column)]
    )


def in_place(old: Column, new: Column, order: Iterable[str]) -> Column:
    """The new column in this order and with the old reference, unless it names a control group."""
    order, new = tuple(dict.fromkeys(order)), replace(new, order=(), reference=None)
    if not order:
        return new
    if order != new.factor.levels or (is_ordered(old) and not is_ordered(new)):
        new = replace(new, order=order)
    reference = renamed_levels(old, new).get(old.references(old.factor.levels)[0])
    if old.reference is None and not old.order:
        reference = next(filter(is_control, order), reference)
    return (
        replace(new, reference=reference) if old.reference or reference != new.references(order)[0] else new
    )


def is_ordered(column: Column) -> bool:
    """Whether its levels have an order: they are numbers, lie on a scale, or were arranged."""
    arranged = column.order or (column.computation and column.computation.ordered)
    worded = column.kind is Kind.FACTOR and len(column.text_rows)
    return bool(arranged or not worded or scale_order(column.factor.levels))


def renamed_levels(old: Column, new: Column) -> dict[str, str]:
    """What each level is called once its cells have other labels. A level that was split keeps its name."""
    first, second = old.factor, new.factor
    pairs = (first.codes.astype(np.int64) * len(second.levels) + second.codes)[
        (first.codes >= 0) & (second.codes >= 0)
    ]
    names: dict[str, str] = {}
    for pair in np.unique(pairs).tolist():
        was, now = first.levels[pair // len(second.levels)], second.levels[pair % len(second.levels)]
        if was not in names or was == now:
            names[was] = now
    return names


def find_level(column: Column, text: str) -> str | None:
    """The level of this name or this cell, or the only one that differs from it in letter case."""
    levels = column.factor.levels
    text = text.strip()
    number = parse_number(text)
    cell = text if number is None or text in column.texts else number_text(number)
    if exact := next((name for name in (text, column.labels.get(cell, cell)) if name in levels), None):
        return exact
    alike = [level for level in levels if level.casefold() == text.casefold()]
    return alike[0] if len(alike) == 1 else None


def require_level(column: Column, text: str) -> str:
    level = find_level(column, text)
    if level is None:
        message = _("“{column}” has no level “{level}”. Its levels are: {levels}.")
        if holds_names(column):
            message = _("“{column}” has no level “{level}”.")
        raise InputError(
            message.format(column=column.name, level=text, levels=listed(column.factor.levels, most=20))
        )
    return level


def with_reference(column: Column, level: str | None) -> Column:
    """None leaves the choice to the default: a control group, or else the first level."""
    if level is not None and column.kind is not Kind.FACTOR:
        message = _("“{column}” is not categorical, so it has no reference level. Change its kind first.")
        raise InputError(message.format(column=column.name))
    reference = None if level is None else require_level(column, level)
    return column if reference == column.reference else replace(column, reference=reference)
