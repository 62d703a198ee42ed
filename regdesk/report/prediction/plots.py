"""Calibration curves and decision curves, in a panel for each set and time."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.arrays import Floats
from regdesk.document.figure import Axis, Band, Intervals, Line, Mark, Plot, Points, Reading, Role
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.records.performance import Calibration, Metric, Performance
from regdesk.report import names
from regdesk.report.prediction.equation_words import clauses
from regdesk.report.prediction.measures import STATISTICS, time_names
from regdesk.report.styling import bands_note
from regdesk.report.words import as_given, statistic

MOST_COLUMNS = 3
# The last of the theme's colours is a dark grey.
_NEUTRAL = 6


@dataclass(frozen=True, eq=False)
class Series:
    """A curve in each of a set's panels. With a confidence `level` it has intervals, and any `cases`."""

    label: Text
    performance: Performance
    group: int = 0
    level: float | None = None
    cases: Points | None = None


@dataclass(frozen=True, eq=False)
class Panels:
    """By each set's title, its curves."""

    design: Design
    sets: dict[str, list[Series]]

    @property
    def series(self) -> list[Series]:
        return [each for own in self.sets.values() for each in own]

    @property
    def times(self) -> list[str]:
        return time_names(self.design, self.series[0].performance)

    @property
    def columns(self) -> int:
        """A few times stand in a row for each set. Otherwise the sets stand side by side."""
        count = len(self.times)
        return (
            min(count, MOST_COLUMNS) if len(self.sets) == 1 or 1 < count <= MOST_COLUMNS else len(self.sets)
        )

    def plots(self, plot: Callable[[list[Series], int, str], Plot]) -> tuple[Plot, ...]:
        places = [(name, time) for name in self.sets for time in range(len(self.times))]
        if len(self.times) > MOST_COLUMNS:
            places.sort(key=lambda place: place[1])
        several = len(self.sets) > 1
        return tuple(
            plot(self.sets[name], time, clauses(name if several else "", self.times[time]))
            for name, time in places
        )


def calibration_plots(panels: Panels) -> tuple[Plot, ...]:
    """The panels of one time have one range."""

    def plot(series: list[Series], time: int, title: str) -> Plot:
        drawn = [mark for each in panels.series for mark in _calibration(each, time)]
        span = _extent(drawn) if linear else risk_span(drawn)
        across, up = (
            (Axis(label.format(name=name), span=span) for label in labels) if linear else risk_axes(span)
        )
        marks = ideal(*span), *(mark for each in series for mark in _calibration(each, time))
        return Plot(across, up, marks, title, square=True)

    linear, name = panels.design.family.least_squares, names.mid_sentence(names.response(panels.design))
    labels = _("Predicted {name}"), _("Observed {name}")
    return panels.plots(plot)


def ideal(low: float = 0, high: float = 1) -> Line:
    return Line(np.array([low, high]), np.array([low, high]), role=Role.REFERENCE, label=_("Ideal"))


def deciles(groups: Calibration, role: Role = Role.DATA) -> Intervals:
    predicted, observed = groups.expected / groups.cases, groups.observed / groups.cases
    return Intervals(
        predicted,
        observed,
        groups.low,
        groups.high,
        horizontal=False,
        role=role,
        label=_("Groups of like risk"),
    )


def risk_span(marks: Iterable[Mark]) -> tuple[float, float]:
    return 0, _round_up(_extent(marks)[1])


def risk_axes(span: tuple[float, float]) -> tuple[Axis, Axis]:
    return Axis(_("Predicted risk"), span=span), Axis(STATISTICS[Metric.OBSERVED].name, span=span)


def decision_plots(panels: Panels) -> tuple[Plot, ...]:
    """The panels of one time have one range, which reaches a little above the risk."""

    def plot(series: list[Series], time: int, title: str) -> Plot:
        found = [each.performance for each in panels.series]
        reach = _round_up(max(each.grid.thresholds[time, -1] for each in found))
        top = 1.08 * float(
            np.fmax.reduce([1e-4, *(each.of(Metric.OBSERVED, time).estimate for each in found)])
        )
        across = Axis(_("Threshold probability"), span=(0, reach))
        up = Axis(STATISTICS[Metric.NET_BENEFIT].name, span=(-top / 6, top))
        return Plot(across, up, tuple(_decisions(series, time)), title, square=len(panels.times) > 1)

    return panels.plots(plot)


def net_benefits(found: Performance, time: int) -> Floats:
    """Rows of the curve's thresholds, the model's net benefit, and that of treating all."""
    rows = (
        found.grid.thresholds[time],
        found.metrics[Metric.NET_BENEFIT][time, :, 0],
        found.treating_all(time),
    )
    return np.array(rows)[:, len(found.grid.stated) :]


def _calibration(series: Series, time: int) -> Iterator[Mark]:
    found, label, group = series.performance, series.label, series.group
    (observed, _se, low, high), predicted = found.metrics[Metric.CALIBRATION][time].T, found.predicted[time]
    known = np.isfinite(observed + predicted)
    yield Line(predicted[known], observed[known], role=Role.FIT, label=label, group=group)
    if len(found.grid.times):
        limits = (low, high) if series.level else (low * np.nan,) * 2
        yield Intervals(predicted, observed, *limits, horizontal=False, label=label, group=group)
    elif series.level:
        yield Band(predicted, low, high, role=Role.CONFIDENCE, group=group, note=bands_note(series.level))
        yield from [deciles(found.deciles, Role.REFERENCE)] if found.deciles else ()
        yield from [series.cases] if series.cases else ()


def _decisions(series: Sequence[Series], time: int) -> Iterator[Mark]:
    for each in series:
        thresholds, model, everyone = net_benefits(each.performance, time)
        read = partial(_reading, thresholds, model, each.label)
        yield Line(thresholds, model, read, role=Role.FIT, label=each.label, group=each.group)
    yield Line(thresholds, everyone, label=_("Treat all"), group=_NEUTRAL)
    yield Line(np.array([0.0, 1.0]), np.zeros(2), role=Role.REFERENCE, label=_("Treat none"))


def _reading(thresholds: Floats, benefits: Floats, label: Text, x: float, _y: float) -> Reading:
    place, named = int(np.abs(thresholds - x).argmin()), _("{name}: {text}")
    threshold, benefit = float(thresholds[place]), float(benefits[place])
    lines = (
        label,
        rich(named, name=_("Threshold probability"), text=as_given(threshold)),
        rich(named, name=STATISTICS[Metric.NET_BENEFIT].name, text=statistic(benefit)),
    )
    return Reading(threshold, benefit, lines)


def _extent(marks: Iterable[Mark]) -> tuple[float, float]:
    """Of both coordinates of the lines, points and whiskers. A band may leave the plot."""
    values = [np.empty(0)]
    for mark in marks:
        values += [mark.x, mark.y] if isinstance(mark, Line | Points) else []
        values += [mark.positions, mark.high] if isinstance(mark, Intervals) else []
    known = np.concatenate(values)
    known = known[np.isfinite(known)]
    return (float(known.min()), float(known.max())) if len(known) else (0, 1)


def _round_up(risk: float) -> float:
    """To one digit."""
    unit = 10.0 ** math.floor(math.log10(max(risk, 1e-6)))
    return min(1.0, math.ceil(risk / unit - 1e-9) * unit)
