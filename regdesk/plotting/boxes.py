"""The framed texts of a flow diagram."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Boxes
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label
from regdesk.plotting.marks import pen
from regdesk.plotting.theme import Theme

_PADDING = 5
_HEAD = 5.0


def paint_boxes(painter: QPainter, boxes: Boxes, frame: Frame, theme: Theme) -> None:
    """From the last to the first, so that each box hides the tail of the arrow that leaves it."""
    width = float(frame.across(boxes.width) - frame.across(0.0))
    places = zip(boxes.texts, *frame.pixels(boxes.x, boxes.y), *frame.pixels(*boxes.source), strict=True)
    for text, x, y, from_x, from_y in reversed(list(places)):
        label = Label(text, theme.font, width - 2 * _PADDING, CENTRE, most_lines=3)
        height = label.height + 2 * _PADDING
        box = QRectF(x - width / 2, y - height / 2, width, height)
        painter.setPen(pen(theme.ink, 0.9))
        painter.setBrush(theme.ink)
        if from_x < x:
            _arrow(painter, QPointF(from_x, y), QPointF(box.left(), y), QPointF(_HEAD, 0))
        elif from_y < y:
            _arrow(painter, QPointF(x, from_y), QPointF(x, box.top()), QPointF(0, _HEAD))
        painter.setBrush(theme.background)
        painter.drawRect(box)
        label.draw(painter, theme.ink, x, y, CENTRE, CENTRE)


def _arrow(painter: QPainter, tail: QPointF, tip: QPointF, head: QPointF) -> None:
    side = head.transposed() * 0.4
    painter.drawLine(tail, tip - head)
    painter.drawPolygon([tip, tip - head + side, tip - head - side])
