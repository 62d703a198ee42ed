"""Exporting a table as the analysis sees it: levels by their names, and missing codes as gaps."""

import codecs
import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from regdesk.data.dataset import NO, Column, Dataset, number_text
from regdesk.errors import InputError
from regdesk.files import replacing, require_target
from regdesk.i18n import _
from regdesk.progress import Progress, unwatched
from regdesk.spreadsheets import inert, new_workbook

SUFFIXES = (".xlsx", ".csv")

Cell = float | str
Row = Sequence[Cell]

_SHEET_ROWS = 1_048_576
_SHEET_CELL_LENGTH = 32_767
_BATCH_CELLS = 20_000


def write(data: Dataset, path: Path, progress: Progress = unwatched) -> None:
    """Write .csv or .xlsx, by the suffix."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(_("Data can be exported as .xlsx or .csv. End the file's name in one of those."))
    require_target(path, data.source.path)
    if suffix == ".xlsx":
        _check_fits_sheet(data)
    with replacing(path) as stream:
        if suffix == ".xlsx":
            _write_xlsx(_rows(data, progress), stream, path)
        else:
            _write_csv(_rows(data, progress), stream)


def _check_fits_sheet(data: Dataset) -> None:
    longest = max((len(text) for column in data.columns for text in column.texts), default=0)
    if data.rows >= _SHEET_ROWS or longest > _SHEET_CELL_LENGTH:
        message = _(
            "An Excel sheet holds at most {rows:,} rows, and {length:,} characters in a cell. Export as CSV."
        )
        raise InputError(message.format(rows=_SHEET_ROWS - 1, length=_SHEET_CELL_LENGTH))


def _rows(data: Dataset, progress: Progress) -> Iterator[Row]:
    yield [column.name for column in data.columns]
    batch = max(20, _BATCH_CELLS // max(1, len(data.columns)))
    for start in range(0, data.rows, batch):
        progress(start / data.rows)
        yield from zip(*(_cells(column, slice(start, start + batch)) for column in data.columns), strict=True)


def _cells(column: Column, rows: slice) -> list[Cell]:
    numbers, missing, labels = column.values[rows], column.missing[rows], column.shown_labels
    cells: list[Cell] = numbers.tolist()
    no_number = np.isnan(numbers)
    for offset in np.flatnonzero(no_number | bool(labels)).tolist():
        # An empty cell that is not missing is a blank that means no.
        blank = NO if no_number[offset] else "0"
        text = "" if missing[offset] else column.cell(rows.start + offset) or blank
        if text in labels or no_number[offset]:
            cells[offset] = labels.get(text, text)
    return cells


def _write_csv(rows: Iterator[Row], stream: BinaryIO) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"))
    for row in rows:
        writer.writerow([inert(cell) if isinstance(cell, str) else number_text(cell) for cell in row])


def _write_xlsx(rows: Iterator[Row], stream: BinaryIO, target: Path) -> None:
    with new_workbook(stream, target) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for position, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(number, position, cell)
                elif cell:
                    sheet.write_string(number, position, cell)
