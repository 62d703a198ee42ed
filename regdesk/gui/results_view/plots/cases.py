"""The points of a plot that stand for data rows, and finding them by the pointer."""

from dataclasses import dataclass
from itertools import pairwise
from math import dist

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from regdesk.arrays import Floats, Indices
from regdesk.document.figure import Mark, Points
from regdesk.plotting.scene import PlotBox


@dataclass(frozen=True, eq=False)
class Cases:
    """One plot's cases. `x` and `y` are in the `box`'s coordinates, and `values` in its vertical axis's."""

    box: PlotBox
    rows: Indices
    x: Floats
    y: Floats
    values: Floats

    def position(self, place: int) -> QPointF:
        """Where this case is in the scene."""
        return QPointF(self.box.mapViewToScene(QPointF(self.x[place], self.y[place])))

    def nearest(self, position: QPointF, reach: float) -> int | None:
        x, y = self.box.zoomed(self.x, self.y)
        squares = (x - position.x()) ** 2 + (y - position.y()) ** 2
        return int(squares.argmin()) if squares.min(initial=np.inf) <= reach**2 else None

    def inside(self, outline: QPolygonF) -> Indices:
        """The rows in sight that the outline surrounds. Painting it is quicker than testing each point."""
        area = self.box.home.frame.area
        image = QImage(int(area.right()) + 1, int(area.bottom()) + 1, QImage.Format.Format_Grayscale8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setClipRect(area)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(outline, Qt.FillRule.WindingFill)
        x, y = self.box.zoomed(self.x, self.y)
        seen = (x >= 0) & (x < image.width()) & (y >= 0) & (y < image.height())
        painted = pg.functions.ndarray_from_qimage(image)[y[seen].astype(np.intp), x[seen].astype(np.intp)]
        return self.rows[seen].compress(painted > 0)


def are_cases(mark: Mark) -> bool:
    return isinstance(mark, Points) and mark.rows is not None


def cases_in(box: PlotBox) -> Cases | None:
    marks = [(m.rows, m.x, m.y) for m in box.marks if isinstance(m, Points) and m.rows is not None]
    if not marks:
        return None
    rows, x, y = (np.concatenate(each) for each in zip(*marks, strict=True))
    kept = np.isfinite(x + y)
    return Cases(box, rows[kept], *box.home.frame.pixels(x[kept], y[kept]), y[kept])


def outline_of(trail: list[QPointF]) -> QPolygonF:
    """What a drag surrounds. One that is nearly straight is the diagonal of a rectangle."""
    points = [(each.x(), each.y()) for each in trail]
    if sum(dist(*step) for step in pairwise(points)) <= 1.15 * dist(points[0], points[-1]):
        return QPolygonF(QRectF(trail[0], trail[-1]).normalized())
    return QPolygonF([*trail, trail[0]])
