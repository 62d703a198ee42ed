"""A figure's legend: in lines above or below the plots, where it covers no data, or as a list in a corner."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Axis, Band, Bars, Figure, Intervals, Line, Mark, Points, Role, Rule
from regdesk.document.text import Text
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import Label
from regdesk.plotting.scales import Scale
from regdesk.plotting.theme import Theme
from regdesk.records.figures import LegendPlace

# As shares across and down the plot.
CORNERS = {
    LegendPlace.TOP_LEFT: (0, 0),
    LegendPlace.TOP_RIGHT: (1, 0),
    LegendPlace.BOTTOM_LEFT: (0, 1),
    LegendPlace.BOTTOM_RIGHT: (1, 1),
}
_UNIT = Scale(Axis(), 0, 1)


class Legend:
    """A figure's legend, no wider than `room`. Whoever places it moves its `bounds`."""

    def __init__(self, figure: Figure, theme: Theme, room: float) -> None:
        self._theme, self.bounds = theme, QRectF()
        self._entries: list[tuple[QRectF, list[Mark], Label]] = []
        line = theme.line
        x = y = 0.0
        entries = {} if figure.legend is LegendPlace.NONE else _labelled(figure)
        for text, marks in entries.items():
            label = Label(text, theme.font, room - 2.2 * line, most_lines=3)
            if x and (figure.legend in CORNERS or x + 2.1 * line + label.width > room):
                x, y = 0, self.bounds.bottom() + 0.2 * line
            self._entries.append((QRectF(x, y, 1.7 * line, line), marks, label))
            self.bounds |= QRectF(x, y, 2.1 * line + label.width, label.height)
            x += 3.2 * line + label.width

    def samples(self) -> Iterator[tuple[list[Mark], Frame]]:
        """The marks that stand for each entry, and where."""
        for place, marks, _label in self._entries:
            yield [*map(_sample, marks)], Frame(place.translated(self.bounds.topLeft()), _UNIT, _UNIT)

    def paint(self, painter: QPainter) -> None:
        """The words."""
        for place, _marks, label in self._entries:
            corner = self.bounds.topLeft() + place.topRight() + QPointF(0.4 * place.height(), 0)
            label.draw(painter, self._theme.ink, corner.x(), corner.y())


def _labelled(figure: Figure) -> dict[Text, list[Mark]]:
    """Marks of one label share a key, each kind once."""
    kinds: dict[Text, dict[type, Mark]] = {}
    for mark in (mark for mark in figure.marks if mark.shown and str(mark.label)):
        kinds.setdefault(mark.label, {}).setdefault(type(mark), mark)
    return {label: list(marks.values()) for label, marks in kinds.items()}


def _sample(mark: Mark) -> Mark:
    """A mark like this one, within the unit square."""
    middle, ends, both = np.array([0.5]), np.array([0.0, 1.0]), np.ones(2)
    match mark:
        case Points():
            return replace(mark, x=middle, y=middle)
        case Line():
            return replace(mark, x=ends, y=both / 2)
        case Band():
            return replace(mark, x=ends, low=both * 0.15, high=both * 0.85)
        case Intervals():
            return replace(
                mark, positions=middle, centre=middle, low=middle - 0.45, high=middle + 0.45, horizontal=True
            )
        case Bars():
            return replace(
                mark, positions=middle, start=middle - 0.3, end=middle + 0.5, width=0.7, horizontal=True
            )
        case Rule():
            return Line(ends, both / 2, role=Role.REFERENCE, group=mark.group)
    raise TypeError(type(mark))
