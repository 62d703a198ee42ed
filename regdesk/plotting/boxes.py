"""The framed texts of a flow diagram."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Boxes
from regdesk.document.text import Text
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label
from regdesk.plotting.theme import Theme, pen

_PADDING = 5
_HEAD = 5.0


def row_height(boxes: Boxes, width: float, theme: Theme) -> float:
    """What its tallest box needs, with an arrow, in a plot of this width."""
    tallest = max(_label(text, boxes.width * width, theme).height for text in boxes.texts)
    return tallest + 2 * _PADDING + 1.3 * theme.line


def _label(text: Text, width: float, theme: Theme) -> Label:
    return Label(text, theme.font, width - 2 * _PADDING, CENTRE)


def paint_boxes(painter: QPainter, boxes: Boxes, frame: Frame, theme: Theme) -> None:
    """From the last to the first, so that each box hides the tail of the arrow that leaves it."""
    width = float(frame.across(boxes.width) - frame.across(0.0))
    places = zip(boxes.texts, *frame.pixels(boxes.x, boxes.y), *frame.pixels(*boxes.source), strict=True)
    for text, x, y, from_x, from_y in reversed(list(places)):
        label = _label(text, width, theme)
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
