"""A figure on the screen. It marks the selected rows, and tells what is under the pointer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QGraphicsItem

from regdesk.document.figure import Figure
from regdesk.document.text import Text, plain
from regdesk.gui.results_view.plots import readings
from regdesk.gui.results_view.plots.cases import Cases, cases_in
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.tasks.slices import Slices
from regdesk.plotting.cloud import Cloud
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.label import Label
from regdesk.plotting.marks import scatter
from regdesk.plotting.scene import Canvas, Lettering, PlotBox
from regdesk.plotting.theme import Theme, faded, pen

# In pixels.
CASE_REACH, CURVE_REACH = 7, 14
_MOST_RINGS = 400
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@dataclass(frozen=True)
class Pointed:
    """A place in the scene, and what it says. Only a case has a `row`."""

    position: QPointF
    lines: tuple[Text, ...]
    row: int | None = None


class PlotView(Canvas):
    rows_chosen = Signal(object)

    def __init__(self, selection: RowSelection) -> None:
        super().__init__()
        self.selection = selection
        self.pointed: Pointed | None = None
        self.cases: list[Cases] = []
        self.building = Slices(self)
        self._rings: list[QGraphicsItem] = []
        self._tag: QGraphicsItem | None = None
        selection.changed.connect(self._mark_selection)

    def set_figure(self, figure: Figure, drawing: Drawing) -> None:
        self.figure, self.drawing = figure, drawing
        self.setBackground(drawing.theme.background)
        self.setAccessibleName(plain(figure.title))
        self.setAccessibleDescription(plain(figure.note))

    def steps(self, every_point: bool = False) -> Iterator[list[QGraphicsItem]]:
        """Draw it, a plot at each step."""
        self.point_at(None)
        self.cases, self._rings = [], []
        yield from self.build(self.drawing, every_point)
        self.cases = list(filter(None, map(cases_in, self.boxes)))
        self._mark_selection()

    def box_at(self, position: QPointF) -> PlotBox | None:
        return next((box for box in self.boxes if box.home.frame.area.contains(position)), None)

    def positions(self, row: int) -> list[QPointF]:
        """Where a data row appears, in every plot."""
        return [
            cases.position(int(place)) for cases in self.cases for place in np.flatnonzero(cases.rows == row)
        ]

    def under(self, position: QPointF) -> Pointed | None:
        """A case within reach, or else a curve."""
        if (box := self.box_at(position)) is None:
            return None
        cases = next((each for each in self.cases if each.box is box), None)
        place = cases.nearest(position, CASE_REACH) if cases else None
        # A plot may leave the title of its horizontal axis to the one below it.
        x_title = box.home.plot.axis_titles[0] or self.boxes[-1].home.plot.x.label
        # Among many cases, a curve could otherwise never be read.
        on_curve = cases and len(cases.rows) > _MOST_RINGS and readings.of_curve(box, position, 2, x_title)
        if cases and place is not None and not on_curve:
            return self._case(cases, place)
        if reading := readings.of_curve(box, position, CURVE_REACH, x_title):
            frame = box.panel.frame
            return Pointed(
                QPointF(float(frame.across(reading.x)), float(frame.down(reading.y))), reading.lines
            )
        return None

    def point_at(self, pointed: Pointed | None) -> None:
        if pointed == self.pointed:
            return
        self.pointed = pointed
        if self._tag:
            self.removeItem(self._tag)
        self._tag = self._tag_of(pointed, self.drawing.theme) if pointed else None
        if self._tag:
            self.addItem(self._tag)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.point_at(None if event.buttons() else self.under(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._mark_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chooses = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if step := _STEPS.get(Qt.Key(event.key())):
            self.point_at(self._neighbour(step))
        elif chooses and self.pointed and self.pointed.row is not None:
            self.rows_chosen.emit((self.pointed.row,))
        else:
            event.ignore()

    def _case(self, cases: Cases, place: int) -> Pointed:
        lines = readings.of_case(
            cases, place, self.selection, self.figure.key.columns if self.figure.key else ()
        )
        return Pointed(cases.position(place), lines, int(cases.rows[place]))

    def _neighbour(self, step: int) -> Pointed | None:
        """The next case from left to right in the first plot, going round at the ends."""
        if not self.cases or not len(order := np.argsort((cases := self.cases[0]).x, kind="stable")):
            return None
        now = np.flatnonzero(cases.rows[order] == (self.pointed and self.pointed.row))
        return self._case(cases, order[(now[0] + step) % len(order) if len(now) else min(step, 0)])

    def _mark_selection(self) -> None:
        if not self.isVisible():
            return
        for ring in self._rings:
            ring.getViewBox().removeItem(ring)  # type: ignore[attr-defined]
        self._rings = []
        for cases in self.cases if len(self.selection.rows) else ():
            chosen, theme = np.isin(cases.rows, self.selection.rows), self.drawing.theme
            x, y, colour = cases.x[chosen], cases.y[chosen], theme.emphasis
            if len(x) > _MOST_RINGS:
                ring = Cloud(x, y, colour, theme, len(cases.x))
            else:
                ring = scatter(x, y, size=12, pen={"color": colour, "width": 2}, brush=None)
            cases.box.addItem(ring, ignoreBounds=True)
            self._rings.append(ring)

    def _tag_of(self, pointed: Pointed, theme: Theme) -> Lettering:
        """A ring on it in every plot, and beside the one pointed at, a box of its lines."""
        rings = [pointed.position] if pointed.row is None else self.positions(pointed.row)
        labels = [Label(line, theme.font, self.width() / 2, most_lines=1) for line in pointed.lines]
        labels = labels[: max(math.floor(self.height() / theme.line) - 1, 1)]
        tag = QRectF(0, 0, max(label.width for label in labels) + 12, len(labels) * theme.line + 6)
        x, y = pointed.position.x(), pointed.position.y()
        left = x + 14 if x + 14 + tag.width() < self.width() else max(x - 14 - tag.width(), 0)
        tag.moveTo(left, max(min(y + 10, self.height() - tag.height()), 0))

        def paint(painter: QPainter) -> None:
            painter.setPen(pen(theme.ink, 1.5))
            for position in rings:
                painter.drawEllipse(position, 5, 5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(theme.ink, 0.88))
            painter.drawRoundedRect(tag, 3, 3)
            for place, label in enumerate(labels):
                label.draw(painter, theme.background, tag.left() + 6, tag.top() + 3 + place * theme.line)

        around = (QRectF(each - QPointF(7, 7), each + QPointF(7, 7)) for each in rings)
        return Lettering(reduce(QRectF.united, around, tag), paint)
