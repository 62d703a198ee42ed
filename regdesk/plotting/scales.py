"""What stretch of numbers an axis shows, and its ticks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from regdesk.document.figure import (
    Axis,
    Band,
    Bars,
    Coordinates,
    Intervals,
    Line,
    Mark,
    Plot,
    Points,
    Role,
    Rule,
)
from regdesk.document.numbers import MINUS, times_ten
from regdesk.document.text import Text, joined, plain

_MARGIN = 0.05
# Where a narrower range leaves fewer of an axis's own ticks, automatic ones take their place.
_FEWEST_STATED = 3


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float
    high: float

    def shares(self, values: Coordinates | float) -> Coordinates:
        """How far along the axis each value lies. Qt is given only these, so any magnitude is safe."""
        shares = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return np.asarray(np.clip(shares, -50, 50))

    def value(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    def part(self, one: float, other: float) -> "Scale":
        """The stretch between these shares."""
        return Scale(self.axis, *sorted((self.value(one), self.value(other))))

    def joined_with(self, other: "Scale") -> "Scale | None":
        """One scale for both, where they measure the same thing over much the same range."""
        low, high = min(self.low, other.low), max(self.high, other.high)
        alike = high - low <= 1.6 * min(self.high - self.low, other.high - other.low)
        named = str(self.axis.label) or self.axis.categories
        return Scale(self.axis, low, high) if named and alike and self.axis == other.axis else None


@dataclass(frozen=True)
class Ticks:
    """`title` is the axis label, with any power of ten that the `labels` leave out."""

    values: tuple[float, ...]
    labels: tuple[str, ...]
    title: Text


def scale_of(plot: Plot, horizontal: bool) -> Scale:
    axis = plot.x if horizontal else plot.y
    if axis.categories:
        return Scale(axis, -0.6, len(axis.categories) - 0.4)
    if not (axis.span or axis.logarithmic) and _is_counted(plot, horizontal):
        axis = replace(axis, whole_numbers=True)
    values = np.concatenate([[], *(each for mark in plot.marks for each in _reach(mark, horizontal))])
    values = np.array(axis.span) if axis.span else values[np.isfinite(values)]
    values = np.r_[values, axis.ticks]
    least, most = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    low, high = _within(axis.limits, least, most)
    if high - low <= 1e-13 * max(abs(low), abs(high)):
        margin = 1.0 if axis.whole_numbers else abs(low) / 10 or 1.0
    else:
        margin = max((high - low) * _MARGIN, 0.2 * axis.whole_numbers)
    on_floor = low == 0 < high and any(
        isinstance(mark, Bars) and mark.horizontal == horizontal for mark in plot.marks
    )
    # A margin would show what a limit cuts off.
    return Scale(axis, low - margin * (low <= least and not on_floor), high + margin * (high >= most))


def _within(limits: tuple[float | None, float | None], least: float, most: float) -> tuple[float, float]:
    """An end that is not given stays clear of one that is."""
    (low, high), span = limits, most - least or 1.0
    if low is None:
        low = least if high is None or least < high else high - span
    if high is None:
        high = most if limits[0] is None or most > low else low + span
    return low, high


def ticks_of(scale: Scale, most: int) -> Ticks:
    """Round values, at least two where the axis allows and about `most` at most."""
    axis = scale.axis
    if axis.categories:
        return Ticks(tuple(range(len(axis.categories))), axis.categories, axis.label)
    stated = tuple(tick for tick in axis.ticks if scale.low <= tick <= scale.high)
    if stated and len(stated) >= min(len(axis.ticks), _FEWEST_STATED):
        numbers = np.exp(stated) if axis.logarithmic else stated
        return Ticks(stated, tuple(f"{each:.12g}".replace("-", MINUS) for each in numbers), axis.label)
    if axis.logarithmic:
        return _logarithmic_ticks(scale, most)
    values: list[Decimal] = []
    for step in _falling_steps(scale):
        first, last = math.ceil(Decimal(scale.low) / step), math.floor(Decimal(scale.high) / step)
        if last - first + 1 > most and len(values) >= 2:
            break
        values = [step * multiple for multiple in range(first, last + 1)]
    power = _power(values)
    places = max((-int(value.scaleb(-power).normalize().as_tuple().exponent) for value in values), default=0)
    labels = tuple(f"{value.scaleb(-power):.{max(places, 0)}f}".replace("-", MINUS) for value in values)
    title = joined([axis.label, " (", times_ten("", power), ")"]) if power else axis.label
    return Ticks(tuple(map(float, values)), labels, title)


def _logarithmic_ticks(scale: Scale, most: int) -> Ticks:
    """At 1, 2 and 5 or at powers of ten; evenly in the values themselves where they span little."""
    low, high = max(scale.low, -700), min(scale.high, 700)
    if high - low < math.log(6):
        even = ticks_of(Scale(Axis(scale.axis.label), math.exp(low), math.exp(high)), most)
        return replace(even, values=tuple(map(math.log, even.values)))
    exponents = range(math.floor(low / math.log(10)), math.ceil(high / math.log(10)) + 1)
    for digits, stride in (((1, 2, 5), 1), ((1, 3), 1), *(((1,), s) for s in range(1, len(exponents) + 1))):
        every = (Decimal(digit).scaleb(e) for e in exponents if not e % stride for digit in digits)
        values = [value for value in every if low <= math.log(value) <= high]
        if len(values) <= most:
            break
    labels = (
        f"{v:f}" if abs(v.adjusted()) < 5 else plain(times_ten(str(v.as_tuple().digits[0]), v.adjusted()))
        for v in values
    )
    return Ticks(tuple(map(math.log, values)), tuple(labels), scale.axis.label)


def _is_counted(plot: Plot, horizontal: bool) -> bool:
    """Whether the points take only whole values, such as 0 and 1, between which a tick means nothing."""
    points = (mark for mark in plot.marks if isinstance(mark, Points))
    values = np.concatenate([[], *(mark.x if horizontal else mark.y for mark in points)])
    values = values[np.isfinite(values)]
    return bool(len(values) and np.all(values == np.round(values)) and np.ptp(values))


def _falling_steps(scale: Scale) -> Iterator[Decimal]:
    top = max(math.floor(math.log10(scale.high - scale.low)), 0 if scale.axis.whole_numbers else -400)
    for exponent in range(top, top - 3, -1):
        if exponent >= 0 or not scale.axis.whole_numbers:
            yield from (Decimal(digit).scaleb(exponent) for digit in (5, 2, 1))


def _power(values: list[Decimal]) -> int:
    """The power of ten to take out, where the labels would be mostly zeros."""
    if len(values) < 2:
        return 0
    largest = max(abs(value) for value in values).adjusted()
    return largest if largest < -3 or (values[1] - values[0]).adjusted() >= 5 else 0


def _reach(mark: Mark, horizontal: bool) -> tuple[Coordinates, ...]:
    """The values that an axis must include for this mark."""
    match mark:
        case Line(role=Role.REFERENCE):
            return ()
        case Points() | Line():
            return (mark.x if horizontal else mark.y,)
        case Band():
            return (mark.x,) if horizontal else (mark.low, mark.high)
        case Intervals() if mark.horizontal == horizontal:
            return (mark.centre, mark.low, mark.high)
        case Intervals():
            return (mark.positions - 0.3, mark.positions + 0.3)
        case Bars() if mark.horizontal == horizontal:
            return (mark.start, mark.end)
        case Bars():
            return (mark.positions - mark.width / 2, mark.positions + mark.width / 2)
        case Rule() if mark.horizontal != horizontal:
            return (np.array([mark.value]),)
    return ()
