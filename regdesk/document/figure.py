"""A figure as marks with roles. The theme, not the figure, knows colours."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from regdesk.document.text import Text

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
    """A mark with a `label` is in the legend. Marks of one `group`, such as a level, share a colour."""

    role: Role = Role.DATA
    label: Text = ""
    group: int | None = None


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """`rows` are data row indices, for hover and click. `names` are printed beside the points."""

    x: Coordinates
    y: Coordinates
    rows: NDArray[np.intp] | None = None
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks the line. A REFERENCE line does not widen the axes."""

    x: Coordinates
    y: Coordinates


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
class Texts(Mark):
    """Each is centred on its place."""

    x: Coordinates
    y: Coordinates
    texts: tuple[str, ...]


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
    `ticks` take the place of the automatic ones, and `span` that of the marks' range. With `columns`, the
    plot stands in a table whose rows are the categories. A `hidden` axis has neither line nor ticks.
    """

    label: Text = ""
    categories: tuple[str, ...] = ()
    whole_numbers: bool = False
    logarithmic: bool = False
    ticks: tuple[float, ...] = ()
    span: tuple[float, float] | None = None
    columns: tuple[SideColumn, ...] = ()
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    """`height` is its share of the usual one."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: Text = ""
    square: bool = False
    height: float = 1.0


@dataclass(frozen=True, eq=False)
class Figure:
    """Plots in a grid of `columns`, row by row. None leaves a place empty, as in a scatter matrix."""

    title: Text
    plots: tuple[Plot | None, ...]
    columns: int = 1
    note: Text = ""
