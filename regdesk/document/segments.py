"""A table with every cell in its place, so that a writer or the window has only to put it down."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from regdesk.document.grid import Cell, ColumnHeader, Grid, header_groups
from regdesk.document.layout import bracketed, fit_columns
from regdesk.document.measure import ColumnGroup, printed_width
from regdesk.document.text import Rich, Text, joined, spans

# In lines.
_TALL = 12


@dataclass(frozen=True)
class PlacedCell:
    """A cell in its place. `before` and `after` are the space to its left and right, gaps included."""

    text: Text
    side: Literal["left", "center", "right"]
    before: float
    after: float
    bold: bool = False
    span: int = 1


@dataclass(frozen=True)
class TableSegment:
    """A table, or one part of a wide one, ready to be set. A centred header heads a group of columns.

    `indented` holds the positions in the `body` of the rows that stand under a heading row.
    """

    rows: Sequence[int]
    columns: tuple[int, ...]
    widths: tuple[float, ...]
    head: list[list[PlacedCell]]
    body: list[list[PlacedCell]]
    indented: frozenset[int]

    @property
    def has_tall_rows(self) -> bool:
        """Whether, on paper, some row runs to so many lines that a page must be allowed to break it."""
        cells = (pair for line in self.body for pair in zip(line, self.widths, strict=True))
        return any(printed_width(cell.text) > _TALL * width for cell, width in cells)

    @property
    def kept_with_next(self) -> set[int]:
        """The rows of the body that must not end a page.

        They are those that would leave under three rows of the table on either page, and the heading rows.
        """
        if self.has_tall_rows:
            return set()
        count = len(self.body)
        ends = {0, 1, count - 3, count - 2} if count >= 6 else set()
        headings = {row - 1 for row in self.indented if row > 0} - self.indented
        return ends | headings


def lay_out_table(
    grid: Grid,
    rows: Sequence[int],
    room: float,
    measure: Callable[[Text], float] = printed_width,
    em: float = 1,
) -> list[TableSegment]:
    """A table fills the room, unless that would strand its columns far apart."""
    cells, segments = grid.rows(rows, measure), list[TableSegment]()
    for part in fit_columns(grid.headers, cells, room, measure, em):
        first = _blank_top(cells, part) if segments else 0
        slack = _slack(part, room, em)
        headers = [grid.headers[column] for column in part.columns]
        lines = [[row[column] for column in part.columns] for row in cells[first:]]
        for place, (header, width) in enumerate(zip(headers, part.widths, strict=True)):
            own = [line[place].text for line in lines]
            if header.right_aligned and any(bracketed(t) and measure(t) > width - 0.99 * em for t in own):
                for line in lines:
                    line[place] = _stacked(line[place], width + slack / 2 - 2 * em, measure)
            for line in lines:
                if measure(line[place].text) > width - 0.99 * em:
                    line[place] = _spaced(line[place])
        titles = [
            _title(header, [line[place] for line in lines], width - em - 1.1 * measure(header.text))
            for place, (header, width) in enumerate(zip(headers, part.widths, strict=True))
        ]
        lower, *body = (
            [_placed(cell, header, slack, em) for cell, header in zip(line, headers, strict=True)]
            for line in (titles, *lines)
        )
        upper = [PlacedCell(text, "center", 0, 0, span=count) for text, count in header_groups(headers)]
        widths = tuple(width + slack for width in part.widths)
        head = [upper, lower] if upper else [lower]
        indented = frozenset(place for place, row in enumerate(cells[first:]) if row[0].indented)
        segments.append(TableSegment(rows[first:], part.columns, widths, head, body, indented))
    return segments


def _stacked(cell: Cell, width: float, measure: Callable[[Text], float]) -> Cell:
    """Spaces fill the first line, so that every format breaks every row alike, just before the bracket."""
    if (halves := bracketed(cell.text)) is None:
        return cell
    count = int((width - measure(halves[0])) / measure("\u00a0"))
    return _spaced(replace(cell, text=joined(["\u00a0" * count, cell.text])))


def _spaced(cell: Cell) -> Cell:
    """With no space before a Chinese bracket, LibreOffice breaks the line inside the number or word."""
    if not re.search("[!-~]（", str(cell.text)):
        return cell
    pieces = (replace(span, text=span.text.replace("（", " （")) for span in spans(cell.text))
    return replace(cell, text=Rich(tuple(pieces)))


def _blank_top(cells: list[list[Cell]], part: ColumnGroup) -> int:
    """How many empty rows a later part begins with, as in a triangular matrix. They are left out."""
    filled = (row for row, line in enumerate(cells) if any(line[column].text for column in part.columns[1:]))
    first = next(filled, 0)
    return 0 if first and cells[first][0].indented else first


def _slack(part: ColumnGroup, room: float, em: float) -> float:
    """The width to add to each column."""
    count, used = len(part.widths), sum(part.widths)
    return 2.5 * em if used + 2.5 * em * count < 0.62 * room else (room - used) / count


def _title(header: ColumnHeader, cells: list[Cell], spare: float) -> Cell:
    """A header stands over most of its numbers, where a few long ones have widened the column."""
    pads = sorted(cell.pad for cell in cells if cell.text) or [0]
    return Cell(header.text, pad=max(0, min(pads[(len(pads) - 1) // 2], spare)))


def _placed(cell: Cell, header: ColumnHeader, slack: float, em: float) -> PlacedCell:
    if header.right_aligned:
        return PlacedCell(cell.text, "right", 0, (em + slack) / 2 + cell.pad, cell.bold)
    return PlacedCell(cell.text, "left", em / 2 + em * cell.indented, 0, cell.bold)
