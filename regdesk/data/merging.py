"""Redoing the user's edits on a file that is read in another way.

Every name and cell may change with the reading, so this is a three-way merge: `base` is the file as it was
read before, `ours` that table as the user has edited it, and `theirs` the new reading.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Indices
from regdesk.data import edits, pruning
from regdesk.data.alignment import ABSENT, Alignment, align, merge, unrelated
from regdesk.data.changes import ADDED, named
from regdesk.data.checksums import Checksums, of_cells, of_rows
from regdesk.data.dataset import Column, Dataset
from regdesk.data.levels import with_kind
from regdesk.data.transfer import edited_from, own_settings, understood_as, written_as

_NO_ITEMS = np.empty(0, np.intp)


@dataclass(frozen=True)
class MergedTable:
    """`rows` holds each row's position in ours, else ABSENT, and `names` what our columns are now called.

    The rest could not be carried over.
    """

    data: Dataset
    rows: Indices
    names: Mapping[str, str]
    lost_rows: int
    lost_columns: tuple[str, ...]


def merge_tables(base: Dataset, ours: Dataset, theirs: Dataset) -> MergedTable:
    our_columns = align(list(base.by_name), list(ours.by_name))
    our_pairs = [(_converted_like(old, mine), mine) for old, mine in _pairs(base, ours, our_columns)]
    old_hashes, our_hashes = _row_hashes(our_pairs, base.rows, ours.rows)
    our_rows = align(old_hashes.tolist(), our_hashes.tolist())
    their_columns, their_rows, same_cells = _align_readings(base, theirs)

    # A row that the user added may be a moved one, whose cells were misread like the rest.
    rows = merge(our_rows, their_rows, our_rows.inserted if same_cells else _NO_ITEMS)
    related = (their_rows.positions != ABSENT).any()
    columns = merge(our_columns, their_columns, our_columns.inserted if related else _NO_ITEMS)
    old_cells, our_cells = edits.take_rows(base, rows.base), edits.take_rows(ours, rows.ours)
    new_cells = edits.take_rows(theirs, rows.theirs)

    merged: dict[str, Column] = {}
    names = {}
    for in_base, in_ours, in_theirs in zip(columns.base, columns.ours, columns.theirs, strict=True):
        if in_theirs == ABSENT:
            column = our_cells.columns[in_ours]
        elif in_ours == ABSENT:
            column = new_cells.columns[in_theirs]
        else:
            versions = old_cells.columns[in_base], our_cells.columns[in_ours], new_cells.columns[in_theirs]
            column = _merge_column(*versions, rows.ours)
        name = edits.unique_name(column.name, merged)
        column = named(column, name, ADDED if in_theirs == ABSENT else theirs.columns[in_theirs].name)
        if in_ours != ABSENT:
            names[ours.columns[in_ours].name] = name
            column = pruning.pruned(ours.columns[in_ours], column)
        merged[name] = column

    traced = our_rows.positions != ABSENT
    untouched = our_rows.positions[traced][old_hashes[traced] == our_hashes[our_rows.positions[traced]]]
    edited_rows = np.setdiff1d(np.arange(ours.rows), untouched)
    restored_rows = np.intersect1d(our_rows.deleted, their_rows.untraced)
    restored_columns = np.intersect1d(our_columns.deleted, their_columns.untraced)
    intact = {mine.name for old, mine in our_pairs if _is_intact(old, mine, our_rows)}
    return MergedTable(
        edited_from(theirs, Dataset(tuple(merged.values())), rows.theirs),
        rows.ours,
        names,
        lost_rows=len(np.setdiff1d(edited_rows, rows.ours)) + len(restored_rows),
        lost_columns=(
            *(name for name in ours.by_name if name not in names and name not in intact),
            *(base.columns[position].name for position in restored_columns),
        ),
    )


def _align_readings(base: Dataset, theirs: Dataset) -> tuple[Alignment, Alignment, bool]:
    """The columns, the rows, and whether the rows that both readings have hold the same cells."""
    if base.source.options.sheet != theirs.source.options.sheet:
        # Another sheet may have the same variables, but it has other cases.
        positions = {name: position for position, name in enumerate(theirs.by_name)}
        by_name = np.array([positions.get(name, ABSENT) for name in base.by_name], np.intp)
        columns = replace(unrelated(len(base.columns), len(theirs.columns)), positions=by_name)
        return columns, unrelated(base.rows, theirs.rows), False
    columns = align(list(base.by_name), list(theirs.by_name))
    pairs = [(_converted_like(old, new), new) for old, new in _pairs(base, theirs, columns)]
    if not pairs and base.rows != theirs.rows:
        return columns, unrelated(base.rows, theirs.rows), False
    old, new = _row_hashes(pairs, base.rows, theirs.rows)
    rows = align(old.tolist(), new.tolist())
    traced = rows.positions != ABSENT
    return columns, rows, bool(pairs and traced.any() and (old[traced] == new[rows.positions[traced]]).all())


def _merge_column(base: Column, ours: Column, theirs: Column, our_rows: Indices) -> Column:
    """All three have the same rows. What the user left alone comes from the new reading."""
    theirs = written_as(theirs, ours)
    kind = theirs.kind if ours.kind is base.kind else ours.kind
    base, column = _converted_like(base, ours), with_kind(theirs, kind)
    corrected = np.flatnonzero((of_cells(base) != of_cells(ours)) & (our_rows != ABSENT))
    if len(corrected):
        # With no labels, each text is taken as the cell itself.
        typed = edits.set_cells(
            replace(column, labels={}), corrected, [ours.cell(row) for row in corrected.tolist()]
        )
        column = replace(typed, labels=column.labels)
    withdrawn, unnamed = base.missing_codes - ours.missing_codes, base.labels.keys() - ours.labels.keys()
    column = replace(
        column,
        name=theirs.name if ours.name == base.name else ours.name,
        missing_codes=column.missing_codes - withdrawn,
        labels={cell: label for cell, label in column.labels.items() if cell not in unnamed},
    )
    return understood_as(column, own_settings(base, ours), kind)


def _is_intact(base: Column, ours: Column, rows: Alignment) -> bool:
    traced, own = rows.positions != ABSENT, own_settings(base, ours)
    return (
        base.name == ours.name
        and not (own.labels or own.missing_codes or own.description or own.unit or own.below_limit)
        and not (own.date_order or own.blank)
        and np.array_equal(of_cells(base)[traced], of_cells(ours)[rows.positions[traced]])
    )


def _pairs(base: Dataset, other: Dataset, columns: Alignment) -> Iterable[tuple[Column, Column]]:
    for column, position in zip(base.columns, columns.positions, strict=True):
        if position != ABSENT:
            yield column, other.columns[position]


def _converted_like(column: Column, other: Column) -> Column:
    """A change of kind can turn the text 01 into the number 1, which is no correction."""
    return with_kind(written_as(column, other), other.kind)


def _row_hashes(pairs: Sequence[tuple[Column, Column]], left: int, right: int) -> tuple[Checksums, Checksums]:
    return (
        of_rows((of_cells(first) for first, _second in pairs), left),
        of_rows((of_cells(second) for _first, second in pairs), right),
    )
