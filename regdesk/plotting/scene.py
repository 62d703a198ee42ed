"""A Drawing as a pyqtgraph scene, which the window shows and from which paper is painted."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from regdesk.document.figure import Coordinates, Mark, Points
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.marks import items_of
from regdesk.plotting.panel import Panel
from regdesk.plotting.theme import faded


class Lettering(pg.GraphicsObject):  # type: ignore[misc]
    """Text and lines that keep their places. pyqtgraph's own labels would read users' names as HTML."""

    def __init__(self, bounds: QRectF, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._bounds, self._paint = bounds, paint

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_options: object) -> None:
        self._paint(painter)


class PlotBox(pg.ViewBox):  # type: ignore[misc]
    """One plot. Its range is in the pixels of `home`, and `panel` is as it is zoomed now.

    With `every_point`, it draws the whole population of a sample of points.
    """

    def __init__(self, home: Panel, every_point: bool) -> None:
        super().__init__(enableMenu=False, enableMouse=False, invertY=True, defaultPadding=0)
        self.home = self.panel = home
        self.marks = [_in_full(mark) if every_point else mark for mark in home.plot.marks if mark.shown]
        self.lettering = Lettering(home.bounds, lambda painter: self.panel.paint(painter))
        self.setGeometry(home.frame.area)
        self.setRange(home.frame.area)
        for item in items_of(self.marks, home.frame, home.theme):
            self.addItem(item, ignoreBounds=True)
        self.sigRangeChanged.connect(self._follow_range)

    @property
    def is_zoomed(self) -> bool:
        return bool(self.viewRect().toRect() != self.home.frame.area.toRect())

    def zoomed(self, x: Coordinates, y: Coordinates) -> tuple[Coordinates, Coordinates]:
        """Where these pixels of `home` lie now."""
        area, part = self.home.frame.area, self.viewRect()
        return (
            area.left() + (x - part.left()) * (area.width() / part.width()),
            area.top() + (y - part.top()) * (area.height() / part.height()),
        )

    def _follow_range(self) -> None:
        self.panel = self.home.zoomed(self.viewRect())
        self.lettering.update()


def _in_full(mark: Mark) -> Mark:
    if isinstance(mark, Points) and (whole := mark.population):
        return replace(mark, x=whole.x, y=whole.y, rows=whole.rows, names=(), population=None)
    return mark


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """A view that holds a Drawing's plots and its legend."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.boxes: list[PlotBox] = []
        self.parts: list[QGraphicsItem] = []
        self.setAntialiasing(True)
        # Its own Export command crashes, and is not translated.
        self.scene().contextMenu.pop().deleteLater()

    def build(self, drawing: Drawing, every_point: bool = False) -> Iterator[list[QGraphicsItem]]:
        """Add a plot at each step, and last the legend, and give the items that were added."""
        for part in self.parts:
            self.removeItem(part)
        self.boxes, self.parts = [], []
        for panel in drawing.panels:
            self.boxes.append(box := PlotBox(panel, every_point))
            yield self._add([box, box.lettering])
        legend, theme = drawing.legend, drawing.theme
        ground = QGraphicsRectItem(legend.bounds.adjusted(-3, -2, 3, 2))
        ground.setPen(pg.mkPen(None))
        ground.setBrush(faded(theme.background, 0.85))
        keys = [item for marks, frame in legend.samples() for item in items_of(marks, frame, theme)]
        yield self._add([ground, *keys, Lettering(ground.rect(), legend.paint)] if keys else [])

    def _add(self, items: list[QGraphicsItem]) -> list[QGraphicsItem]:
        for item in items:
            self.addItem(item)
        self.parts += items
        return items
