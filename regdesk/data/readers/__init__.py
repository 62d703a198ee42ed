"""Files and pasted cells become a Dataset: bytes, then a grid of cells, then a table, then typed columns.

The window imports this package before its first paint, so the readers themselves load on first use.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from regdesk.progress import Progress, unwatched

if TYPE_CHECKING:
    from regdesk.data.dataset import Dataset
    from regdesk.data.source import ReadOptions

# What the Open dialog offers. A file's content, not its name, decides how it is read.
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (*_WORKBOOKS, ".csv", ".tsv", ".tab", ".txt", ".dat", ".sav", ".zsav", ".dta")


def read(path: Path, options: ReadOptions | None = None, progress: Progress = unwatched) -> Dataset:
    """Read a data file of any supported format."""
    from regdesk.data.readers.dispatch import read_file
    from regdesk.data.source import ReadOptions

    return read_file(path, options or ReadOptions(), progress)


def read_text(text: str) -> Dataset:
    """Read cells from the clipboard as a whole table."""
    from regdesk.data.readers.dispatch import read_pasted

    return read_pasted(text)


def split_cells(text: str) -> list[list[str]]:
    """Cells from the clipboard as rows of equal length, with nothing inferred or left out."""
    from regdesk.data.readers.formats.delimited import pasted_rows

    return pasted_rows(text)
