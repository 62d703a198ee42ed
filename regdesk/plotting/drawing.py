"""A Figure laid out at one width, ready to paint on a screen, an image or a PDF alike."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from regdesk.document.figure import Boxes, Figure, Plot, Points, Texts
from regdesk.plotting.axes import AxisLabels, category_height, paint_axes, x_axis_labels, y_axis_labels
from regdesk.plotting.boxes import paint_boxes
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label, bold
from regdesk.plotting.legend import Legend
from regdesk.plotting.marks import paint_marks
from regdesk.plotting.scales import Scale, scale_of
from regdesk.plotting.side_table import SideTable
from regdesk.plotting.theme import Theme

# A place in the grid is (row, column).
Place = tuple[int, int]

_REACH = 10


@dataclass(frozen=True)
class Panel:
    plot: Plot
    frame: Frame
    y_labels: AxisLabels
    x_labels: AxisLabels
    title: Label
    table: SideTable


@dataclass(frozen=True)
class Hit:
    row: int
    position: QPointF


class Drawing:
    """No plot is higher than `tallest`, unless its categories need the room."""

    def __init__(self, figure: Figure, theme: Theme, width: float, tallest: float) -> None:
        self._theme = theme if width / figure.columns > 130 else theme.scaled(0.85)
        self._line = QFontMetricsF(self._theme.font).height()
        self._legend = Legend(figure, theme, width)
        self._plots = {divmod(place, figure.columns): plot for place, plot in enumerate(figure.plots) if plot}
        self._cell = width / figure.columns
        self.panels: list[Panel] = []
        self.width, self.height = width, self._legend.height
        if self._plots:
            self._arrange(figure.columns, min(tallest, self._cell * (0.58 if figure.columns == 1 else 0.68)))

    def parts(self) -> list[Callable[[QPainter], None]]:
        """The legend and each plot, painted apart so that the window can attend to other things between."""
        return [self._legend.paint, *(partial(self._paint_panel, panel) for panel in self.panels)]

    def hit(self, position: QPointF) -> Hit | None:
        """The data row whose point is nearest, if any is within reach."""
        nearest, found = float(_REACH), None
        for frame, points, rows in self._cases():
            if len(rows) and frame.area.adjusted(-4, -4, 4, 4).contains(position):
                x, y = frame.pixels(points.x, points.y)
                distances = np.nan_to_num(np.hypot(x - position.x(), y - position.y()), nan=np.inf)
                best = distances.argmin()
                if distances[best] < nearest:
                    nearest, found = distances[best], Hit(int(rows[best]), QPointF(x[best], y[best]))
        return found

    def positions(self, row: int) -> list[QPointF]:
        """Where a data row appears, in every plot."""
        found = []
        for frame, points, rows in self._cases():
            for x, y in zip(*frame.pixels(points.x[rows == row], points.y[rows == row]), strict=True):
                if math.isfinite(x + y):
                    found.append(QPointF(x, y))
        return found

    def _cases(self) -> Iterator[tuple[Frame, Points, NDArray[np.intp]]]:
        """The points that stand for data rows, with their frame and those rows."""
        for panel in self.panels:
            for mark in panel.plot.marks:
                if isinstance(mark, Points) and mark.rows is not None:
                    yield panel.frame, mark, mark.rows

    def _arrange(self, columns: int, usual_height: float) -> None:
        font, gap = self._theme.font, 0.8 * self._line
        rows = sorted({row for row, _column in self._plots})
        upwards = [[(row, column) for row in reversed(rows)] for column in range(columns)]
        rightwards = [[(row, column) for column in range(columns)] for row in rows]
        xs, unlabelled_x = self._shared(upwards, horizontal=True)
        ys, unlabelled_y = self._shared(rightwards, horizontal=False)
        tables = {at: SideTable(ys[at].axis.columns, font, 0.75 * self._name_room) for at in ys}
        heights = {
            row: max(
                self._height(ys[at], tables[at], usual_height * self._plots[at].height)
                for at in ys
                if at[0] == row
            )
            for row in rows
        }
        y_axes = {
            at: y_axis_labels(
                ys[at],
                font,
                heights[at[0]],
                self._name_room,
                at not in unlabelled_y and not ys[at].axis.columns,
            )
            for at in ys
        }
        margins = [
            max((y_axes[at].depth + tables[at].before for at in y_axes if at[1] == each), default=0)
            for each in range(columns)
        ]
        room = max(gap, *(table.after + 2 for table in tables.values()))
        width = max((self.width - sum(margins)) / columns - room, 10)
        if all(plot.square for plot in self._plots.values()):
            spare, width = max(width - usual_height, 0), min(width, usual_height)
            margins = [margin + spare / (1 if column else 2) for column, margin in enumerate(margins)]
        for row in rows:
            places = [at for at in self._plots if at[0] == row]
            titles = {at: Label(self._plots[at].title, bold(font), width, CENTRE, 2) for at in places}
            x_axes = {at: x_axis_labels(xs[at], font, width, at not in unlabelled_x) for at in places}
            heading = max(titles[at].height + tables[at].heading for at in places)
            top = self.height + heading + (1.2 * gap if heading and self.panels else gap / 2)
            for at in places:
                left = sum(margins[: at[1] + 1]) + at[1] * (width + room)
                frame = Frame(QRectF(left, top, width, heights[row]), xs[at], ys[at])
                self.panels.append(
                    Panel(self._plots[at], frame, y_axes[at], x_axes[at], titles[at], tables[at])
                )
            self.height = top + heights[row] + max(axis.depth for axis in x_axes.values()) + gap / 2

    @property
    def _name_room(self) -> float:
        return max(0.42 * self._cell, 0.36 * self.width, 5 * self._line)

    def _height(self, scale: Scale, table: SideTable, usual: float) -> float:
        count = len(scale.axis.categories)
        if not count:
            return usual
        leading = float(np.interp(count, [6, 30, 50], [0.7, 0.2, 0.05])) * self._line
        if table.row_height:
            return (count + 0.2) * (table.row_height + min(leading, 0.3 * self._line))
        return max(count + 0.2, 2.2) * (category_height(scale, self._theme.font, self._name_room) + leading)

    def _shared(self, lanes: list[list[Place]], horizontal: bool) -> tuple[dict[Place, Scale], set[Place]]:
        """Each plot's scale, and the plots that leave its labels to the first of their row or column."""
        scales = {at: scale_of(plot, horizontal) for at, plot in self._plots.items()}
        bare: set[Place] = set()
        for queue in ([at for at in each if at in scales] for each in lanes):
            joint = scales[queue[0]] if queue else None
            for at in queue[1:]:
                joint = joint and joint.joined_with(scales[at])
            if joint:
                scales |= dict.fromkeys(queue, joint)
                # A plot with a title stands by itself.
                bare.update(at for at in queue[1:] if not (horizontal and str(self._plots[at].title)))
        return scales, bare

    def _paint_panel(self, panel: Panel, painter: QPainter) -> None:
        area = panel.frame.area
        paint_marks(painter, panel.plot.marks, panel.frame, self._theme)
        paint_axes(painter, panel.frame, panel.y_labels, panel.x_labels, self._theme)
        panel.title.draw(
            painter, self._theme.ink, area.center().x(), area.top() - panel.table.heading - 4, CENTRE, 1
        )
        self._paint_names(painter, panel)
        for boxes in (mark for mark in panel.plot.marks if isinstance(mark, Boxes)):
            paint_boxes(painter, boxes, panel.frame, self._theme)
        panel.table.paint(painter, panel.frame, self._theme)
        for mark in (mark for mark in panel.plot.marks if isinstance(mark, Texts)):
            for text, x, y in zip(mark.texts, *panel.frame.pixels(mark.x, mark.y), strict=True):
                Label(text, self._theme.font).draw(painter, self._theme.ink, x, y, CENTRE, CENTRE)

    def _paint_names(self, painter: QPainter, panel: Panel) -> None:
        """Put each name at a corner of its point where it covers no other; failing that, leave it out."""
        area, font = panel.frame.area.adjusted(0, -4, 6, 0), self._theme.scaled(0.92).font
        taken: list[QRectF] = []
        for mark in (mark for mark in panel.plot.marks if isinstance(mark, Points)):
            for name, x, y in zip(mark.names, *panel.frame.pixels(mark.x, mark.y), strict=False):
                if not name or not math.isfinite(x + y):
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
                    label.draw(painter, self._theme.ink, box.left(), box.top())
