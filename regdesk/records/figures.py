"""What the user has set for a figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

SMALLEST_TYPE, LARGEST_TYPE = 5, 16


class LegendPlace(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    TOP_LEFT = "top_left"
    TOP_RIGHT = "top_right"
    BOTTOM_LEFT = "bottom_left"
    BOTTOM_RIGHT = "bottom_right"
    NONE = "none"


@dataclass(frozen=True)
class Look:
    """An empty `font` is the usual one. `size` is in points."""

    font: str = ""
    size: float = 8.0
    greyscale: bool = False

    def __post_init__(self) -> None:
        if not SMALLEST_TYPE <= self.size <= LARGEST_TYPE:
            raise ValueError(f"size must lie between {SMALLEST_TYPE} and {LARGEST_TYPE}")


@dataclass(frozen=True)
class FigureKey:
    """Which figure this is, in any language: its kind, and the columns that it is about."""

    kind: str
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class AxisSettings:
    """Limits and ticks are the numbers that the axis shows, also on a logarithmic one."""

    title: str = ""
    low: float | None = None
    high: float | None = None
    ticks: tuple[float, ...] = ()


@dataclass(frozen=True)
class FigureSettings:
    """What is empty or None is left to RegDesk, and with no `look` the figure has the report's.

    `axes` are named by their direction and first plot, as "x0" or "y2".
    """

    key: FigureKey
    title: str = ""
    axes: Mapping[str, AxisSettings] = field(default_factory=dict)
    legend: LegendPlace = LegendPlace.ABOVE
    look: Look | None = None
    bands: bool | None = None
    censoring: bool | None = None
