"""Removing what a table still says of cells that it no longer holds, such as a deleted patient's name."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Dataset, number_text
from regdesk.data.levels import settled
from regdesk.data.notes import standing
from regdesk.data.source import Note

_CODE = re.compile(r"-?[0-9]{1,4}")
_MOST_CATEGORIES = 20


def held(column: Column, cells: Collection[str]) -> set[str]:
    """Those of the cells that some row holds."""
    if not cells:
        return set()
    numbers = np.array([parse_number(cell) for cell in cells], float)
    # This way round, numpy looks for a few numbers without sorting the column.
    found = np.unique(column.numbers[np.isin(column.numbers, numbers)])
    return set(cells).intersection([*map(number_text, found), *column.texts])


def pruned(before: Column, column: Column) -> Column:
    """The column without labels, codes and places in the order for cells that only `before` holds.

    A codebook stays, such as 1 = Male or 999 = missing: it quotes nobody, and the code may be typed again.
    """
    named = {
        *column.labels,
        *column.labels.values(),
        *column.missing_codes,
        *column.real_values,
        *column.order,
    }
    present = held(column, named)
    removed = held(before, named) - present
    if not removed:
        return column
    private = {cell for cell in removed if not _CODE.fullmatch(cell)}
    unlabelled = private if column.labels and _has_categories(before) else removed
    labels = {cell: label for cell, label in column.labels.items() if cell not in unlabelled}
    # A level that went by a spelling which is gone takes one that remains.
    spellings = {
        label: cell for cell, label in labels.items() if label in removed and label.lower() == cell.lower()
    }
    occupied = {labels.get(cell, cell) for cell in present}
    emptied = {column.labels.get(cell, cell) for cell in removed} - occupied
    return settled(
        replace(
            column,
            labels={cell: spellings.get(label, label) for cell, label in labels.items()},
            missing_codes=column.missing_codes - private,
            real_values=column.real_values - removed,
            order=tuple(spellings.get(level, level) for level in column.order if level not in emptied),
            reference=column.reference and spellings.get(column.reference, column.reference),
        )
    )


def _has_categories(column: Column) -> bool:
    """Otherwise its labels may be patients' names."""
    cases = int(np.count_nonzero(column.factor.codes >= 0))
    return len(column.factor.levels) <= min(_MOST_CATEGORIES, cases - 1)


def without_stale_notes(before: Dataset, data: Dataset) -> Dataset:
    """The table without the notes that quote a cell which only `before` holds."""

    def is_stale(note: Note) -> bool:
        name = str(note.values.get("column"))
        if name not in data or name not in before:
            return note.quoted_column is not None and name not in data
        texts = (value for key, value in note.values.items() if key != "column" and isinstance(value, str))
        quoted = {line for text in texts for line in text.split("\n")}
        return data[name] is not before[name] and bool(held(before[name], quoted) - held(data[name], quoted))

    return _with_notes(data, (note for note in standing(data) if not is_stale(note)))


def with_notes_renamed(data: Dataset, rename: Callable[[str], str | None]) -> Dataset:
    """Notes follow their columns to new names. None stands for a deleted column, whose notes go with it."""

    def renamed(note: Note) -> Note | None:
        if "column" not in note.values:
            return note
        names = "\n".join(filter(None, map(rename, str(note.values["column"]).split("\n"))))
        return replace(note, values={**note.values, "column": names}) if names else None

    return _with_notes(data, filter(None, map(renamed, data.source.notes)))


def _with_notes(data: Dataset, notes: Iterable[Note]) -> Dataset:
    return replace(data, source=replace(data.source, notes=tuple(notes)))
