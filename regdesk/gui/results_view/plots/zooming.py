"""A plot of every case that can be zoomed and moved, and whose points can be selected by dragging."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsPolygonItem

from regdesk.document.figure import Figure
from regdesk.gui.results_view.plots.cases import outline_of
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.results_view.plots.view import PlotView
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.scales import Scale
from regdesk.plotting.scene import PlotBox
from regdesk.plotting.theme import faded, pen

_CLOSEST, _FURTHEST = 1e-3, 3
_ZOOMS = {"+": 0.8, "=": 0.8, "-": 1.25}
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class ZoomView(PlotView):
    """The enlarged plot. While it is `selecting`, a drag surrounds points; otherwise it moves the plot."""

    double_clicked = Signal()

    def __init__(self, selection: RowSelection) -> None:
        super().__init__(selection)
        self.selecting = False
        self._trail: list[QPointF] = []
        self._lasso = QGraphicsPolygonItem()
        self._lasso.setZValue(1)
        self.addItem(self._lasso)

    def show_figure(self, figure: Figure, drawing: Drawing) -> None:
        """A plot that was zoomed goes on showing the same stretch of its axes."""
        zoomed = {box.home.plot.axis_titles: box.panel.frame for box in self.boxes if box.is_zoomed}
        self.set_figure(figure, drawing)
        list(self.steps(every_point=True))
        for place, box in enumerate(self.boxes):
            _allow_zoom(box)
            _link(box, self.boxes[:place])
        for box in self.boxes:
            if frame := zoomed.get(box.home.plot.axis_titles):
                box.setRange(box.home.frame.rectangle(frame.x, frame.y))
        self._lasso.setPen(pen(drawing.theme.emphasis, 1.2, (3, 2)))
        self._lasso.setBrush(faded(drawing.theme.emphasis, 0.1))

    @property
    def can_zoom(self) -> bool:
        return any(any(box.mouseEnabled()) for box in self.boxes)

    def show_all(self) -> None:
        for box in self.boxes:
            box.setRange(box.home.frame.area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._trail = [event.position()]
        if not (self.selecting and self._trail):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.selecting and self._trail:
            self.point_at(None)
            self._trail.append(event.position())
            self._lasso.setPolygon(outline_of(self._trail))
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, self._trail = self._trail, []
        self._lasso.setPolygon([])
        if not (self.selecting and trail):
            super().mouseReleaseEvent(event)
        if not trail or not self.cases:
            return
        trail.append(event.position())
        if all((each - trail[0]).manhattanLength() < 5 for each in trail):
            pointed = self.under(event.position())
            rows = [np.array([pointed.row] if pointed and pointed.row is not None else [], np.intp)]
        elif self.selecting:
            rows = [cases.inside(outline_of(trail)) for cases in self.cases]
        else:
            return
        earlier = [self.selection.rows] if event.modifiers() & _ADDING else []
        self.rows_chosen.emit(np.unique(np.concatenate([*earlier, *rows])))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.can_zoom:
            super().wheelEvent(event)
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.boxes and (factor := _ZOOMS.get(event.text())):
            box = self.boxes[0]
            box.scaleBy([factor if free else None for free in box.mouseEnabled()])
        elif event.key() == Qt.Key.Key_Home:
            self.show_all()
        else:
            super().keyPressEvent(event)


def _allow_zoom(box: PlotBox) -> None:
    """Let each axis be zoomed and moved, within limits, unless it is one of names or is not drawn."""
    frame, area = box.home.frame, box.home.frame.area
    box.setMouseEnabled(*(not (scale.axis.categories or scale.axis.hidden) for scale in (frame.x, frame.y)))
    box.setLimits(
        minXRange=_CLOSEST * area.width(),
        maxXRange=_FURTHEST * area.width(),
        minYRange=_CLOSEST * area.height(),
        maxYRange=_FURTHEST * area.height(),
    )


def _link(box: PlotBox, others: list[PlotBox]) -> None:
    """Plots in line with each other, on the same scale, move together."""
    own = box.home.frame
    for other in reversed(others):
        frame = other.home.frame
        if own.area.left() == frame.area.left() and _ends(own.x) == _ends(frame.x):
            box.linkView(pg.ViewBox.XAxis, other)
        if own.area.top() == frame.area.top() and _ends(own.y) == _ends(frame.y):
            box.linkView(pg.ViewBox.YAxis, other)


def _ends(scale: Scale) -> tuple[float, float]:
    return scale.low, scale.high
