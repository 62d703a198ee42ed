"""The framed texts of a flow diagram."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Boxes
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label
from regdesk.plotting.marks import pen
from regdesk.plotting.theme import Theme

_PADDING = 5


def paint_boxes(painter: QPainter, boxes: Boxes, frame: Frame, theme: Theme) -> None:
    """They are opaque, so the lines that join them can run from centre to centre."""
    width = float(frame.across(boxes.width) - frame.across(0.0))
    for text, x, y in zip(boxes.texts, *frame.pixels(boxes.x, boxes.y), strict=True):
        label = Label(text, theme.font, width - 2 * _PADDING, CENTRE, most_lines=3)
        height = label.height + 2 * _PADDING
        painter.setPen(pen(theme.ink, 0.9))
        painter.setBrush(theme.background)
        painter.drawRect(QRectF(x - width / 2, y - height / 2, width, height))
        label.draw(painter, theme.ink, x, y, CENTRE, CENTRE)
