"""Carrying what the user said about one table over to another."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from regdesk.arrays import Mask
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.edits import is_blank, with_counts
from regdesk.data.levels import find_level, with_kind


def understood_as(new: Column, old: Column, kind: Kind) -> Column:
    """The new cells with the old column's missing codes, real values, labels, order and reference."""
    if is_blank(old):
        return new
    new = with_kind(new, old.kind if old.substitutes else kind)
    # A spelling that the new file merged into a level follows that level to the user's name for it.
    labels = {cell: old.labels.get(label, label) for cell, label in new.labels.items()}
    new = replace(
        new,
        missing_codes=(new.missing_codes | old.missing_codes) - old.real_values,
        real_values=old.real_values,
        labels={**labels, **old.labels},
        order=old.order,
        below_limit=old.below_limit,
        unit=new.unit if old.unit is None else old.unit,
        description=old.description or new.description,
    )
    return new if old.reference is None else replace(new, reference=find_level(new, old.reference))


def counted_as(new: Dataset, old: Dataset) -> Dataset:
    """The user's choice of case counts, or of none, stands against the new file's own."""
    if new.counts and new.counts.name not in old and not old.counts:
        return new
    return with_counts(new, old.counts.name if old.counts else None)


def with_formulas_of(old: Dataset, new: Dataset) -> Dataset:
    """With the old table's computed columns, as far as they can be computed from the new one's."""
    known = new.by_name.keys() | old.formulas.keys()
    kept = (old[name] for name in old.formulas if known.issuperset(sources(old, [name])))
    blank = np.full(new.rows, np.nan)
    columns = (
        replace(
            c,
            numbers=blank,
            text_codes=None if c.text_codes is None else np.full(new.rows, -1, np.int32),
            computation=None,
        )
        for c in kept
    )
    return replace(new, columns=(*new.columns, *columns))


def same_cases(old: Dataset, new: Dataset, rows: Collection[int]) -> frozenset[int]:
    """Those of the rows that hold the same case in both tables.

    A row must agree in every shared column, and so must most others, lest it agree by chance.
    """
    shared = [column.name for column in old.columns if column.name in new and not column.formula]
    length = min(old.rows, new.rows)
    if not shared or not rows:
        return frozenset()
    same = np.ones(length, bool)
    for name in shared:
        same &= _same_cells(old[name], new[name], length)
    if np.count_nonzero(same) <= 0.75 * old.rows:
        return frozenset()
    return frozenset(row for row in rows if row < length and same[row])


def _same_cells(old: Column, new: Column, length: int) -> Mask:
    positions: dict[str, int] = {}

    def text_keys(column: Column) -> object:
        if column.text_codes is None:
            return -1
        keys = [positions.setdefault(text, len(positions)) for text in column.texts]
        return np.array([*keys, -1])[column.text_codes[:length]]

    before, after = old.numbers[:length], new.numbers[:length]
    same_number: Mask = (before == after) | (np.isnan(before) & np.isnan(after))
    return same_number & (text_keys(old) == text_keys(new))
