"""One worksheet, written from the top down. Text is always stored as text, and numbers as numbers."""

import io
import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from regdesk.document.grid import Grid, header_groups, numbers_in
from regdesk.document.measure import printed_width
from regdesk.document.numbers import UNDEFINED
from regdesk.document.text import Text, printable, spans
from regdesk.export.excel_formats import number_format
from regdesk.progress import Progress
from regdesk.spreadsheets import write_numbers

# Takes XlsxWriter's properties, and gives its format.
Formats = Callable[..., Any]

PICTURE_PPI = 192
_ROW_POINTS, _TALLEST_ROW = 15, 409
_NO_RULE, _THIN, _MEDIUM = 0, 1, 2
# Excel measures a column in digits, each about half an em wide.
_DIGITS_AN_EM = 2.1
_NARROWEST, _WIDEST, _PROSE_WIDTH = 11, 45, 95
# Past this many cases, a column has one format.
_MOST_FORMATTED = 2000
_ROWS_AT_ONCE = 500
_SPAN_PROPERTIES = {
    "i": ("italic", True),
    "b": ("bold", True),
    "sup": ("font_script", 1),
    "sub": ("font_script", 2),
}


class Sheet:
    def __init__(self, worksheet: Any, formats: Formats, grids: Sequence[Grid]) -> None:
        """The columns are made wide enough for all of `grids`."""
        self.worksheet, self._formats = worksheet, formats
        self.row = 0
        self._widths = _column_widths(grids)
        for column, width in enumerate(self._widths):
            worksheet.set_column(column, column, width)

    def prose(self, text: Text, **look: Any) -> None:
        """Wrapped over the first columns. Excel does not fit a row's height to merged cells."""
        last = bisect_left(list(accumulate(self._widths)), _PROSE_WIDTH)
        size = look.get("font_size", 11) / 11
        lines = _lines(text, sum(self._widths[: last + 1]) / size)
        self.worksheet.set_row(self.row, min(_TALLEST_ROW, _ROW_POINTS * size * lines + 2))
        self._merged(0, last, text, text_wrap=True, valign="top", **look)
        self.row += 1

    def picture(self, image: bytes, points_high: float, description: str) -> None:
        options = {"image_data": io.BytesIO(image), "description": description, "object_position": 2}
        # The image does not state its resolution, so it would be taken for 96 dots an inch.
        scale = 96 / PICTURE_PPI
        self.worksheet.insert_image(self.row, 0, "figure.png", options | {"x_scale": scale, "y_scale": scale})
        self.row += math.ceil(points_high / _ROW_POINTS)

    def header(self, grid: Grid) -> None:
        column, groups = 0, header_groups(grid.headers)
        for text, count in groups:
            bottom = _THIN if str(text) else _NO_RULE
            self._merged(column, column + count - 1, text, align="center", top=_MEDIUM, bottom=bottom)
            column += count
        if groups:
            self.row += 1
        lines = max(_lines(each.text, self._widths[column]) for column, each in enumerate(grid.headers))
        self.worksheet.set_row(self.row, _ROW_POINTS * lines + 2)
        for column, header in enumerate(grid.headers):
            rules = {"top": _NO_RULE if groups else _MEDIUM, "bottom": _THIN}
            self._text(column, header.text, text_wrap=True, **rules, **_alignment(grid, column))
        self.row += 1

    def body(self, grid: Grid, rows: range, progress: Progress) -> None:
        for first in rows[::_ROWS_AT_ONCE]:
            progress(first / len(grid.table))
            stretch = range(first, min(first + _ROWS_AT_ONCE, rows[-1]))
            if grid.table.data_rows is not None and len(rows) > _MOST_FORMATTED:
                self._cases(grid, stretch)
            else:
                for row in stretch:
                    self._row(grid, row, _NO_RULE)
        for row in rows[-1:]:
            self._row(grid, row, _MEDIUM)

    def _cases(self, grid: Grid, rows: range) -> None:
        """A column has one format here, and rows that hold only numbers are written in bulk."""
        columns = range(len(grid.headers))
        shared = [self._formats(num_format=number_format(grid.notation(each, 0.5), 0.5)) for each in columns]
        numbers = np.column_stack(
            [numbers_in(each.values[rows.start : rows.stop]) for each in grid.table.columns]
        )
        gaps = np.count_nonzero(~np.isfinite(numbers), axis=1).tolist()
        for complete, run in groupby(range(len(rows)), lambda place: not gaps[place]):
            places = list(run)
            if complete:
                write_numbers(self.worksheet, self.row, numbers[places].tolist(), shared)
                self.row += len(places)
                continue
            for place in places:
                for column, value in enumerate(numbers[place].tolist()):
                    if math.isfinite(value):
                        self.worksheet.write_number(self.row, column, value, shared[column])
                    else:
                        self._cell(grid, rows[place], column, bottom=_NO_RULE)
                self.row += 1

    def _row(self, grid: Grid, row: int, rule: int) -> None:
        for column in range(len(grid.headers)):
            self._cell(grid, row, column, bottom=rule)
        self.row += 1

    def _cell(self, grid: Grid, row: int, column: int, **look: Any) -> None:
        value = grid.value(row, column)
        look |= _alignment(grid, column) | {"bold": (row, column) in grid.table.emphasised, "valign": "top"}
        if column == 0 and row in grid.table.indented:
            look["indent"] = 1
        if value is None or isinstance(value, Text):
            self._text(column, value or "", text_wrap=True, **look)
        elif math.isfinite(value):
            code = number_format(grid.notation(column, value), value)
            self.worksheet.write_number(self.row, column, value, self._formats(num_format=code, **look))
        else:
            self._text(column, UNDEFINED, **look)

    def _merged(self, first: int, last: int, text: Text, **look: Any) -> None:
        if last > first:
            self.worksheet.merge_range(self.row, first, self.row, last, "", self._formats(**look))
        self._text(first, text, **look)

    def _text(self, column: int, text: Text, **look: Any) -> None:
        # Without this, "=1+1" would turn into a formula as soon as its cell was edited.
        look["quote_prefix"] = str(text).startswith(("=", "+", "-", "@"))
        pieces = [span for span in spans(printable(text)) if span.text]
        fonts = [
            self._formats(**look | dict(_SPAN_PROPERTIES[style] for style in span.styles)) for span in pieces
        ]
        if not pieces:
            self.worksheet.write_blank(self.row, column, None, self._formats(**look))
        elif len(pieces) == 1:
            self.worksheet.write_string(self.row, column, pieces[0].text, fonts[0])
        else:
            fragments = (each for font, span in zip(fonts, pieces, strict=True) for each in (font, span.text))
            self.worksheet.write_rich_string(self.row, column, *fragments, self._formats(**look))


def _alignment(grid: Grid, column: int) -> dict[str, Any]:
    """Text is indented, or it would touch the number on its left."""
    if grid.headers[column].right_aligned:
        return {"align": "right"}
    return {"align": "left", "indent": min(column, 1)}


def _lines(text: Text, width: float) -> int:
    return max(1, math.ceil(printed_width(text) * _DIGITS_AN_EM * 1.05 / width))


def _column_widths(grids: Sequence[Grid]) -> list[float]:
    count = max([math.ceil(_PROSE_WIDTH / _NARROWEST), *(len(grid.headers) for grid in grids)])
    widths = [float(_NARROWEST)] * count
    for grid in grids:
        rows = grid.rows(grid.printed)
        for column, header in enumerate(grid.headers):
            widest_cell = max((printed_width(row[column].text) for row in rows), default=0)
            ems = max(widest_cell, min(printed_width(header.text), 8))
            widths[column] = max(widths[column], min(ems * _DIGITS_AN_EM + 3, _WIDEST))
    return widths
