"""The columns of text on either side of a forest plot, set as a three-line table."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from regdesk.document.figure import SideColumn
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, RIGHT, Label, bold
from regdesk.plotting.theme import Theme, pen


class _Column:
    """The first holds names, and is set flush left. The others hold numbers."""

    def __init__(self, column: SideColumn, font: QFont, room: float, side: float) -> None:
        self.before, self.side = column.before, side
        if side == RIGHT:
            # A number is never broken or cut short.
            words = (word for cell in column.cells for word in str(cell).split(" "))
            room = max([room, *(Label(word, font).width + 1 for word in words)])
        self.cells = [Label(cell, font, room, side, most_lines=3) for cell in column.cells]
        widest = max([6 * QFontMetricsF(font).height(), *(cell.width for cell in self.cells)])
        self.header = Label(column.header, bold(font), widest, side, most_lines=2)
        self.width = max(label.width for label in (self.header, *self.cells))


class SideTable:
    """`before` and `after` are the widths that it takes, and `heading` the height."""

    def __init__(self, columns: tuple[SideColumn, ...], font: QFont, room: float) -> None:
        self._gap = 0.9 * QFontMetricsF(font).height()
        self._columns = [_Column(c, font, room, RIGHT if place else 0) for place, c in enumerate(columns)]
        self.before, self.after = (
            sum(column.width + self._gap for column in self._columns if column.before is side)
            for side in (True, False)
        )
        self.heading = max((column.header.height + self._gap / 2 for column in self._columns), default=0)
        self.row_height = max((cell.height for column in self._columns for cell in column.cells), default=0)

    def paint(self, painter: QPainter, frame: Frame, theme: Theme) -> None:
        if not self._columns:
            return
        area = frame.area
        for column, left in self._placed(frame):
            x = left + column.side * column.width
            column.header.draw(painter, theme.ink, x, area.top() - self.heading / 2, column.side, CENTRE)
            for place, cell in enumerate(column.cells):
                cell.draw(painter, theme.ink, x, float(frame.down(place)), column.side, CENTRE)
        left, right = area.left() - self.before, area.right() + self.after
        for y, weight in ((area.top() - self.heading, 1.1), (area.top(), 0.6), (area.bottom(), 1.1)):
            painter.setPen(pen(theme.ink, weight))
            painter.drawLine(QLineF(left, y, right, y))

    def _placed(self, frame: Frame) -> Iterator[tuple[_Column, float]]:
        for side, left in ((True, frame.area.left() - self.before), (False, frame.area.right() + self._gap)):
            for column in (column for column in self._columns if column.before is side):
                yield column, left
                left += column.width + self._gap
