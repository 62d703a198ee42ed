"""Web pages and Excel 2003 XML, which hospital systems export under the name .xls."""

import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import TextIO

from regdesk.data.readers.formats.extents import Extent
from regdesk.data.readers.grid import HEAD_ROWS, Area, Grid, cells_from_texts, columns_of
from regdesk.data.source import Source
from regdesk.errors import InputError
from regdesk.i18n import _

_START = re.compile(r"\s*<(!doctype|html|head|meta|body|style|div|table|\?xml)\b", re.IGNORECASE)
_HIDDEN = re.compile(r'hidden="1"|display: ?none', re.IGNORECASE)
_PIECE = 1 << 17


def is_markup(stream: TextIO) -> bool:
    start = stream.read(1_000)
    stream.seek(0)
    return _START.match(start) is not None


def markup_grid(stream: TextIO, source: Source, report: Callable[[], None], head_only: bool) -> Grid:
    """The table with the most rows."""
    parser = _Tables()
    while piece := stream.read(_PIECE):
        report()
        parser.feed(piece)
        if head_only and any(len(table.rows) > HEAD_ROWS for table in parser.tables):
            break
    if not parser.tables:
        raise InputError(_("It is a web page or XML with no table in it. Save the table as .xlsx or .csv."))
    table = max(parser.tables, key=lambda table: len(table.rows))
    columns = []
    for texts in columns_of(table.rows):
        report()
        columns.append(cells_from_texts(texts))
    return Grid(columns, source, merged=table.merged, hidden=table.hidden)


class _Table:
    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.merged: list[Area] = []
        self.hidden: list[int] = []
        self.in_cell = False
        self._next = 0
        self._extent = Extent()
        self._covered_until: dict[int, int] = {}

    def add_row(self, hidden: bool) -> None:
        if hidden:
            self.hidden.append(len(self.rows))
        self.rows.append([])
        self._next = 0

    def add_cell(self, column: int | None, across: int, down: int) -> None:
        row = len(self.rows) - 1
        if column is None:
            column = self._next
            while self._covered_until.get(column, -1) >= row:
                column += 1
        self._next = column + across
        self._extent.include(row + 1, self._next, 1)
        self._extent.check()
        self.rows[-1] += [""] * (column + 1 - len(self.rows[-1]))
        if down > 1:
            self.merged.append(((row, column), (row + down - 1, column)))
            self._covered_until |= dict.fromkeys(range(column, self._next), row + down - 1)
        self.in_cell = True


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self._open: list[_Table] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag == "table":
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        elif not self._open:
            return
        elif tag in ("tr", "row"):
            self._open[-1].add_row(_HIDDEN.search(self.get_starttag_text() or "") is not None)
        elif tag in ("td", "th", "cell") and self._open[-1].rows:
            sizes = {
                key.removeprefix("ss:"): int(value) for key, value in attrs if value and value.isdecimal()
            }
            across = max(1, sizes.get("colspan", sizes.get("mergeacross", 0) + 1))
            down = sizes.get("rowspan", sizes.get("mergedown", 0) + 1)
            self._open[-1].add_cell(sizes["index"] - 1 if "index" in sizes else None, across, down)
        elif tag in ("br", "sup"):
            self.handle_data(" " if tag == "br" else "^")  # or 10<sup>2</sup> would be read as 102
        elif tag == "comment":
            self._open[-1].in_cell = False

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        if self._open and tag == "table":
            self._open.pop()
        elif self._open and tag in ("td", "th", "cell", "tr", "row"):
            self._open[-1].in_cell = False

    def handle_data(self, data: str) -> None:
        if self._open and self._open[-1].in_cell and self._open[-1].rows[-1]:
            self._open[-1].rows[-1][-1] += data
