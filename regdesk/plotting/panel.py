"""A plot in its place, and the lettering around and upon its marks."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Boxes, Counts, Plot, Points
from regdesk.plotting.axes import AxisLabels, paint_axes, spaced, x_axis_labels, y_axis_labels
from regdesk.plotting.boxes import paint_boxes
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label
from regdesk.plotting.rulers import Rulers
from regdesk.plotting.side_table import SideTable
from regdesk.plotting.theme import Theme


@dataclass(frozen=True)
class Panel:
    """A plot with its frame, its axes and its other lettering."""

    plot: Plot
    frame: Frame
    y_labels: AxisLabels
    x_labels: AxisLabels
    title: Label
    table: SideTable
    theme: Theme
    rulers: Rulers | None = None

    @property
    def bounds(self) -> QRectF:
        """All that it may paint on."""
        left, top = self.y_labels.depth + self.table.before, self.title.height + self.table.heading
        spare = 3 * self.theme.line
        return self.frame.area.adjusted(
            -left - spare, -top - spare, self.table.after + spare, self.x_labels.depth + spare
        )

    def zoomed(self, part: QRectF) -> "Panel":
        """Showing this part of its frame. The titles keep their places."""
        frame, font = self.frame.zoomed(part), self.theme.font
        x, y = self.x_labels, self.y_labels
        if not frame.x.axis.categories:
            x = replace(x_axis_labels(frame.x, font, frame.area.width(), bool(x.labels)), depth=x.depth)
        if not frame.y.axis.categories:
            y = replace(
                y_axis_labels(frame.y, font, frame.area.height(), y.depth, bool(y.labels)), depth=y.depth
            )
        return replace(self, frame=frame, x_labels=x, y_labels=y)

    def paint(self, painter: QPainter) -> None:
        area, theme = self.frame.area, self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_axes(painter, self.frame, self.y_labels, self.x_labels, theme)
        self.title.draw(painter, theme.ink, area.center().x(), area.top() - self.table.heading - 4, CENTRE, 1)
        self.table.paint(painter, self.frame, theme)
        self._paint_names(painter)
        if self.rulers:
            self.rulers.paint(painter, area.topLeft())
        for mark in self.plot.marks:
            if isinstance(mark, Boxes):
                paint_boxes(painter, mark, self.frame, theme)
            elif isinstance(mark, Counts):
                self._paint_counts(painter, mark)

    def _paint_counts(self, painter: QPainter, counts: Counts) -> None:
        ticks = np.array(self.x_labels.values)
        labels = [Label(str(count), self.theme.font) for count in counts.at(ticks)]
        x, y = self.frame.across(ticks), float(self.frame.down(counts.y))
        for place in spaced(x, [label.width for label in labels]):
            labels[place].draw(painter, self.theme.ink, x[place], y, CENTRE, CENTRE)

    def _paint_names(self, painter: QPainter) -> None:
        """Put each name at a corner of its point where it covers no other; failing that, leave it out."""
        area, font = self.frame.area.adjusted(0, -4, 6, 0), self.theme.font
        taken: list[QRectF] = []
        for mark in (mark for mark in self.plot.marks if isinstance(mark, Points) and mark.names):
            for name, x, y in zip(mark.names, *self.frame.pixels(mark.x, mark.y), strict=True):
                if not name or not math.isfinite(x + y) or not area.contains(x, y):
                    continue
                label = Label(name, font, area.width() / 2, most_lines=1)
                width, height = label.width, label.height
                corners = (
                    QRectF(left, top, width, height)
                    for top in (y - height, y - height / 2, y)
                    for left in (x + 5, x - 5 - width)
                )
                free = (box for box in corners if area.contains(box) and not any(map(box.intersects, taken)))
                if box := next(free, None):
                    taken.append(box)
                    label.draw(painter, self.theme.ink, box.left(), box.top())
