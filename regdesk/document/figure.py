"""A figure as marks with roles. The theme, not the figure, knows colours."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from regdesk.document.graduation import Graduation
from regdesk.document.text import Text
from regdesk.records.figures import FigureKey, LegendPlace, Look

Coordinates = NDArray[np.float64]


class Role(Enum):
    DATA = auto()
    HIGHLIGHT = auto()
    FIT = auto()
    CONFIDENCE = auto()
    PREDICTION = auto()
    SMOOTH = auto()
    REFERENCE = auto()
    CENSORED = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """A mark with a `label` is in the legend. Marks of one `group`, such as a level, share a colour.

    One that is not `shown` waits for the user to ask for it. Its `note` joins the figure's while it is shown.
    """

    role: Role = Role.DATA
    label: Text = ""
    group: int | None = None
    shown: bool = True
    note: Text = ""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """`rows` are data row indices, for hover and click. `names` are printed beside the points.

    Where they are a sample, the large plot draws their `population`.
    """

    x: Coordinates
    y: Coordinates
    rows: NDArray[np.intp] | None = None
    names: tuple[str, ...] = ()
    population: "Points | None" = None


@dataclass(frozen=True)
class Reading:
    """What a curve says at a place on it."""

    x: float
    y: float
    lines: tuple[Text, ...]


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks the line. A REFERENCE line does not widen the axes.

    `read` gives the reading nearest to a place, for a curve that knows more than its vertices.
    """

    x: Coordinates
    y: Coordinates
    read: Callable[[float, float], Reading] | None = None


@dataclass(frozen=True, eq=False)
class Band(Mark):
    x: Coordinates
    low: Coordinates
    high: Coordinates


@dataclass(frozen=True, eq=False)
class Intervals(Mark):
    """An estimate with whiskers at each position on the other axis. One that leaves the plot is an arrow."""

    positions: Coordinates
    centre: Coordinates
    low: Coordinates
    high: Coordinates
    horizontal: bool = True


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    positions: Coordinates
    start: Coordinates
    end: Coordinates
    width: float = 0.7
    horizontal: bool = True


@dataclass(frozen=True, eq=False)
class Counts(Mark):
    """A row of numbers at the height `y`, one `at` each tick of the horizontal axis."""

    y: float
    at: Callable[[Coordinates], NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Framed texts, each centred on its place, as in a flow diagram. `width` is along the horizontal axis.

    An arrow runs to each box from its `source`, which is above it or to its left, or else is its own place.
    """

    x: Coordinates
    y: Coordinates
    texts: tuple[Text, ...]
    width: float
    source: tuple[Coordinates, Coordinates]


@dataclass(frozen=True, eq=False)
class Ruler(Mark):
    """One row of a nomogram: a line of `numbers`, or of `levels` at places from 0 to 1 across the plot.

    One with neither is a heading for those that are `indented` after it. Those that follow a REFERENCE
    ruler are read against it.
    """

    name: str
    numbers: Graduation | None = None
    levels: tuple[tuple[float, str], ...] = ()
    indented: bool = False

    @property
    def is_heading(self) -> bool:
        return not (self.numbers or self.levels)


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole plot, which the axes always include."""

    value: float
    horizontal: bool = True


@dataclass(frozen=True)
class SideColumn:
    """A text for each category of the vertical axis, printed `before` the plot or else after it."""

    header: Text
    cells: tuple[Text, ...]
    before: bool = False


@dataclass(frozen=True)
class Axis:
    """`categories` name the positions 0, 1, …; on the vertical axis the first is at the top.

    On a `logarithmic` axis the marks' values are natural logs, and the ticks show what they are logs of.
    `ticks` take the place of the automatic ones, and `span` that of the marks' range. Nothing past the user's
    `limits` is shown. With `columns`, the plot stands in a table whose rows are the categories. A `hidden`
    axis has neither line nor ticks.
    """

    label: Text = ""
    categories: tuple[str, ...] = ()
    whole_numbers: bool = False
    logarithmic: bool = False
    ticks: tuple[float, ...] = ()
    span: tuple[float, float] | None = None
    columns: tuple[SideColumn, ...] = ()
    hidden: bool = False
    limits: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True, eq=False)
class Plot:
    """`height` is its share of the usual one."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: Text = ""
    square: bool = False
    height: float = 1.0

    @property
    def axis_titles(self) -> tuple[str, str]:
        return str(self.x.label), str(self.y.label)


@dataclass(frozen=True, eq=False)
class Figure:
    """Plots in a grid of `columns`, row by row. None leaves a place empty, as in a scatter matrix.

    One with a `key` can have settings, and once it has been given them, `original` is the figure without.
    """

    title: Text
    plots: tuple[Plot | None, ...]
    columns: int = 1
    note: Text = ""
    key: FigureKey | None = None
    legend: LegendPlace = LegendPlace.ABOVE
    look: Look = field(default_factory=Look)
    original: "Figure | None" = None

    @property
    def marks(self) -> Iterator[Mark]:
        return (mark for plot in self.plots if plot for mark in plot.marks)
