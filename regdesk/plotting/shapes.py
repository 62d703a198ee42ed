"""The symbols of points, each one unit across, by pyqtgraph's names for them where it has one."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPainterPathStroker, QPen, QPolygonF, QTransform

CIRCLE, SQUARE, DIAMOND, CROSS = "o", "s", "d", "+"
OF_GROUPS = (CIRCLE, "t1", SQUARE, DIAMOND, "t", "p", "star", "h")


def whisker_end(horizontal: bool, outward: int, thickness: float) -> QPainterPath:
    """A cap, or where the whisker runs on in the direction `outward`, 1 or −1, an arrow's head."""
    back, path = -0.5 * outward, QPainterPath()
    path.addPolygon(QPolygonF([QPointF(back, -0.3), QPointF(0, 0), QPointF(back, 0.3)]))
    path = QPainterPathStroker(QPen(QColor(), thickness, c=Qt.PenCapStyle.FlatCap)).createStroke(path)
    return path if horizontal else QTransform().rotate(90).map(path)
