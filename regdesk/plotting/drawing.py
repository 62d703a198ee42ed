"""A Figure laid out at one width, for the screen or for paper alike."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from regdesk.document.figure import Boxes, Figure, Plot, Ruler
from regdesk.plotting.axes import category_height, x_axis_labels, y_axis_labels
from regdesk.plotting.boxes import row_height
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, Label, bold
from regdesk.plotting.legend import CORNERS, Legend
from regdesk.plotting.panel import Panel
from regdesk.plotting.rulers import Rulers
from regdesk.plotting.scales import Scale, scale_of
from regdesk.plotting.side_table import SideTable
from regdesk.plotting.theme import Theme
from regdesk.records.figures import LegendPlace

# A place in the grid is (row, column).
Place = tuple[int, int]

# In lines of text: the least width of a plot with its lettering, and without.
_NARROWEST_CELL, _NARROWEST_PLOT = 11, 4


class Drawing:
    """A figure's panels and legend, each in its place.

    No plot is higher than `tallest` or `aspect` times its width, unless its categories need the room. Where
    the width is too little for the lettering, `width` is the least that will do.
    """

    def __init__(
        self, figure: Figure, theme: Theme, width: float, tallest: float, aspect: float = 0.62
    ) -> None:
        self.theme = theme.with_look(figure.look)
        self._line, self.width, self.height = self.theme.line, width, 2.0
        columns = figure.columns
        # The places in a scatter matrix have a meaning, but other plots may go on to the next row.
        if all(figure.plots) and not any(plot and plot.y.categories for plot in figure.plots):
            columns = min(columns, max(int(width / (_NARROWEST_CELL * self._line)), 1))
        self._plots = {divmod(place, columns): plot for place, plot in enumerate(figure.plots) if plot}
        self._cell = width / columns
        self._rulers = {
            plot: Rulers(plot, self.theme, self._cell - self._line)
            for plot in self._plots.values()
            if any(isinstance(mark, Ruler) for mark in plot.marks)
        }
        self.panels: list[Panel] = []
        self.legend = Legend(figure, self.theme, 0.75 * self._cell if figure.legend in CORNERS else width)
        if figure.legend is LegendPlace.ABOVE:
            self._add_legend()
        if self._plots:
            self._arrange(columns, tallest, aspect * (1 if columns == 1 else 1.15))
        if figure.legend is LegendPlace.BELOW:
            self._add_legend()
        if figure.legend in CORNERS and self.panels:
            self._put_legend_inside(*CORNERS[figure.legend])

    def _add_legend(self) -> None:
        bounds = self.legend.bounds
        bounds.moveTo((self.width - bounds.width()) / 2, self.height)
        self.height += bounds.height() + (0.4 * self._line if bounds.height() else 0)

    def _put_legend_inside(self, across: int, down: int) -> None:
        bounds, gap = self.legend.bounds, 0.6 * self._line
        area = self.panels[0].frame.area.adjusted(gap, gap, -gap, -gap)
        spare = area.size() - bounds.size()
        bounds.moveTopLeft(area.topLeft() + QPointF(across * spare.width(), down * spare.height()))

    def _arrange(self, columns: int, tallest: float, aspect: float) -> None:
        square = all(plot.square for plot in self._plots.values())
        usual_height = min(tallest, self._cell - 4.5 * self._line if square else self._cell * aspect)
        font, gap = self.theme.font, 0.8 * self._line
        rows = sorted({row for row, _column in self._plots})
        upwards = [[(row, column) for row in reversed(rows)] for column in range(columns)]
        rightwards = [[(row, column) for column in range(columns)] for row in rows]
        xs, unlabelled_x = self._shared(upwards, horizontal=True)
        ys, unlabelled_y = self._shared(rightwards, horizontal=False)
        tables = {at: SideTable(ys[at].axis.columns, font, 0.75 * self._name_room) for at in ys}
        heights = {
            row: max(
                self._height(self._plots[at], ys[at], tables[at], usual_height) for at in ys if at[0] == row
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
        self.width = max(
            self.width, math.ceil(sum(margins) + columns * (room + _NARROWEST_PLOT * self._line))
        )
        width = (self.width - sum(margins)) / columns - room
        if square:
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
                plot, lettering = self._plots[at], (y_axes[at], x_axes[at], titles[at], tables[at])
                self.panels.append(Panel(plot, frame, *lettering, self.theme, self._rulers.get(plot)))
            self.height = top + heights[row] + max(axis.depth for axis in x_axes.values()) + gap / 2

    @property
    def _name_room(self) -> float:
        return max(0.42 * self._cell, 0.36 * self.width, 5 * self._line)

    def _height(self, plot: Plot, scale: Scale, table: SideTable, usual: float) -> float:
        if plot in self._rulers:
            return self._rulers[plot].height
        count, room = len(scale.axis.categories), self._cell - 2 * self._line
        if rows := [row_height(mark, room, self.theme) for mark in plot.marks if isinstance(mark, Boxes)]:
            return max(rows) * (scale.high - scale.low)
        if not count:
            return usual * plot.height
        leading = float(np.interp(count, [6, 30, 50], [0.7, 0.2, 0.05])) * self._line
        if table.row_height:
            return (count + 0.2) * (table.row_height + min(leading, 0.3 * self._line))
        return max(count + 0.2, 2.2) * (category_height(scale, self.theme.font, self._name_room) + leading)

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


def filling(figure: Figure, theme: Theme, width: float, height: float) -> Drawing:
    """A drawing about as high as this. Plots of names are as high as their rows need."""
    short, tall = (Drawing(figure, theme, width, tallest, aspect=9) for tallest in (100, 200))
    growth = (tall.height - short.height) / 100
    if growth <= 0:
        return short
    return Drawing(figure, theme, width, max(100 + (height - short.height) / growth, 40), aspect=9)
