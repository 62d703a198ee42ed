"""The record of where a table differs from its data file, by which edits can follow their rows to another."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Indices, Mask
from regdesk.data import checksums
from regdesk.data.alignment import ABSENT
from regdesk.data.dataset import Column, Dataset
from regdesk.data.source import Changes, Correction

# The `source_name` of a column that the user has added.
ADDED = ""


def file_name(column: Column) -> str:
    """The column's name in the data file, or ADDED."""
    if column.formula:
        return ADDED
    return column.name if column.source_name is None else column.source_name


def named(column: Column, name: str, in_file: str) -> Column:
    return replace(column, name=name, source_name=None if column.formula or in_file == name else in_file)


def file_columns(data: Dataset) -> dict[str, Column]:
    """The columns that come from the data file, by their names there."""
    return {name: column for column in data.columns if (name := file_name(column))}


def file_length(data: Dataset) -> int:
    return data.rows - len(data.source.changes.added_rows) + len(data.source.changes.deleted_rows)


def deleted_rows(data: Dataset) -> Indices:
    """The data file's rows that the user has deleted."""
    return np.array(data.source.changes.deleted_rows, np.intp)


def file_rows(data: Dataset) -> Indices:
    """Each row's position in the data file, or ABSENT if the user has added it."""
    changes = data.source.changes
    rows, read = np.full(data.rows, ABSENT), np.ones(data.rows, bool)
    read[list(changes.added_rows)] = False
    rows[read] = np.delete(np.arange(file_length(data)), deleted_rows(data))
    return rows


def corrected_cells(data: Dataset) -> Mapping[str, Mask]:
    """For each column with any, the rows that were typed over."""
    columns, rows = file_columns(data), file_rows(data)
    in_file: dict[str, Mask] = {}
    for each in data.source.changes.corrections:
        if each.column not in in_file:
            in_file[each.column] = np.zeros(file_length(data) + 1, bool)
        in_file[each.column][list(each.rows)] = True
    return {columns[name].name: marked[rows] for name, marked in in_file.items() if name in columns}


def has_edited_rows(data: Dataset) -> bool:
    changes = data.source.changes
    return bool(changes.corrections or changes.deleted_rows or changes.added_rows)


def as_read(data: Dataset) -> Dataset | None:
    """The file's cells, if the table still has them all, without settings that may be the user's."""
    if has_edited_rows(data):
        return None
    cells = (Column(name, c.kind, c.numbers, c.text_codes, c.texts) for name, c in file_columns(data).items())
    return Dataset(tuple(cells), data.source)


def with_corrections(before: Dataset, after: Dataset) -> Dataset:
    """`after`, with a record of the cells typed since `before`. It may have more rows below."""
    pairs = [
        (name, before[column.name], column)
        for name, column in file_columns(after).items()
        if before.by_name.get(column.name, column) is not column
    ]
    rows = file_rows(after)[: before.rows]
    found = (Correction(name, _ints(rows[_differ(old, new) & (rows != ABSENT)])) for name, old, new in pairs)
    return _recorded(after, corrections=(*after.source.changes.corrections, *(c for c in found if c.rows)))


def with_rows_inserted(data: Dataset, position: int, number: int) -> Dataset:
    moved = (row + number if row >= position else row for row in data.source.changes.added_rows)
    return _recorded(data, added_rows=(*moved, *range(position, position + number)))


def with_rows_deleted(before: Dataset, rows: Indices, after: Dataset) -> Dataset:
    in_file = file_rows(before)
    return _recorded(
        after,
        deleted_rows=(*before.source.changes.deleted_rows, *_ints(np.setdiff1d(in_file[rows], ABSENT))),
        added_rows=_ints(np.flatnonzero(np.delete(in_file, rows) == ABSENT)),
    )


def with_columns_deleted(before: Dataset, after: Dataset) -> Dataset:
    """`after`, with a record of the deleted columns. One that lost its formula is now the user's own."""
    removed, changes = file_columns(before).keys() - file_columns(after).keys(), before.source.changes
    columns = (
        replace(c, source_name=ADDED) if c.name in before.formulas and not c.formula else c
        for c in after.columns
    )
    return _recorded(
        replace(after, columns=tuple(columns)),
        corrections=tuple(each for each in changes.corrections if each.column not in removed),
        deleted_columns=(*changes.deleted_columns, *_name_checksums(removed)),
    )


def compared_with(file: Dataset, table: Dataset, rows: Indices) -> Dataset:
    """The table with a record made afresh. `rows` holds its rows' positions in the file, else ABSENT."""
    columns, read = file_columns(table), np.flatnonzero(rows != ABSENT)
    corrections = (
        Correction(name, _ints(rows[read][_differ(file[name].take(rows[read]), column.take(read))]))
        for name, column in columns.items()
    )
    return _recorded(
        table,
        corrections=tuple(each for each in corrections if each.rows),
        deleted_rows=_ints(np.delete(np.arange(file.rows), rows[read])),
        added_rows=_ints(np.flatnonzero(rows == ABSENT)),
        deleted_columns=_name_checksums(file.by_name.keys() - columns.keys()),
    )


def _differ(old: Column, new: Column) -> Mask:
    """Where two versions of a column differ, in the rows of `old`."""
    if old.kind is not new.kind:
        before, after = checksums.of_versions(old, new)
        return np.not_equal(before, after[: len(old)])
    # Checksums of a million names would slow down every keystroke.
    first, second = old.numbers, new.numbers[: len(old)]
    differ: Mask = (first != second) & ~(np.isnan(first) & np.isnan(second))
    return differ | np.not_equal(_texts(old), _texts(new)[: len(old)]) if old.texts or new.texts else differ


def _texts(column: Column) -> NDArray[np.object_]:
    return np.array([*column.texts, ""], object)[column.dense_text_codes]


def _name_checksums(names: Collection[str]) -> tuple[int, ...]:
    return tuple(sorted(map(checksums.of_name, names)))


def _ints(values: Iterable[Any]) -> tuple[int, ...]:
    return tuple(np.asarray(values).tolist())


def _recorded(data: Dataset, **changed: Any) -> Dataset:
    """The table with these parts of its record replaced. One typed from the start has no record."""
    changes = replace(data.source.changes, **changed) if file_columns(data) else Changes()
    return replace(data, source=replace(data.source, changes=changes))
