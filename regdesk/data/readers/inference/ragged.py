"""Rows of a text file that do not match its header, which can put values under the wrong names."""

import numpy as np

from regdesk.arrays import Indices
from regdesk.data.readers.grid import CellType, CellTypes, Grid
from regdesk.data.readers.inference.header import HeaderRows
from regdesk.data.source import Note
from regdesk.errors import InputError
from regdesk.i18n import _


def align_names(
    grid: Grid, types: CellTypes, header: HeaderRows, rows: Indices, names: list[str]
) -> tuple[list[str], list[Note]]:
    """R writes each row's name first, and no header over it. Move the names one column to the right."""
    width = _header_width(grid, header, rows)
    if header.names is None or width is None or width >= len(names) or not all(names[:width]):
        return names, []
    if not types[width, rows].all() or types[width + 1 :, rows].any():
        return names, []
    first = grid.columns[0].take(rows)
    numbers = first.values(first.readings[:, 0])
    counted = bool((numbers % 1 == 0).all()) and len(np.unique(numbers)) == len(rows)
    named = bool((types[0, rows] == CellType.WORD).all()) and len(np.unique(first.codes)) == len(rows)
    # Decimal commas without quotes also give one field too many, but R never writes those.
    if (counted or named) and (grid.source.options.separator != "," or not _may_be_split(grid, rows, width)):
        return ["", *names[:-1]], [Note("row_names")]
    return names, []


def _may_be_split(grid: Grid, rows: Indices, width: int) -> bool:
    texts = [text for row in rows[:20] for text in grid.row(row)[: width + 1]]
    return not any("." in text for text in texts)


def check_row_lengths(grid: Grid, types: CellTypes, header: HeaderRows, rows: Indices) -> list[Note]:
    """Refuse a long row or header. Many programs leave off blank last cells, so a short row is only told."""
    width = _header_width(grid, header, rows)
    if width is None:
        return []
    long = rows[types[width:, rows].any(axis=0)]
    if len(long):
        message = _(
            "Row {row} has more cells than the {count} columns of the table, so its values may stand in "
            "the wrong columns. Put quotes around any value that contains the separator, or choose another "
            "separator or header row."
        )
        raise InputError(message.format(row=long[0] + grid.first_row, count=width))
    known = rows[rows < len(grid.field_counts)]
    named = 0 if header.names is None else len(np.trim_zeros(types[:, header.names], "b"))
    found = max((grid.field_counts[row] for row in known.tolist()), default=named)
    if found < width and found <= named and not types[named - 1, rows].any():
        message = _(
            "The header has {count} cells but the rows have only {found}, so values may stand under the "
            "wrong names. Put quotes around any name that contains the separator, or delete the extra names."
        )
        raise InputError(message.format(count=width, found=found))
    short = [row for row in known.tolist() if types[grid.field_counts[row] :, known].any()]
    return [Note("short_row", {"row": short[0] + grid.first_row})] if short else []


def _header_width(grid: Grid, header: HeaderRows, rows: Indices) -> int | None:
    counts = np.array(grid.field_counts, np.intp)
    if header.names is None:
        known = counts[rows[rows < len(counts)]]
        return int(np.ceil(np.median(known))) if len(known) else None
    above = [row for row in (header.names, header.groups) if row is not None and row < len(counts)]
    return int(counts[above].max()) if above else None


def swallows_rows(text: str, separator: str, width: int) -> bool:
    """Whether a cell of several lines is really rows of the table, run together by a stray quote."""
    later_lines = text.split("\n")[1:]
    whole_rows = sum(
        line.count(separator) == width - 1 and f"{separator} " not in line for line in later_lines
    )
    return whole_rows > (0 if width > 2 else 3)


def unclosed_quote(row: int) -> InputError:
    message = _(
        'A quotation mark (") on row {row} is not closed, which runs rows together. Close or remove it.'
    )
    return InputError(message.format(row=row))
