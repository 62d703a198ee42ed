"""Curves of survival or of cumulative incidence, as marks and axes."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.arrays import Floats
from regdesk.document.figure import Axis, Band, Line, Mark, Role
from regdesk.document.table import Format
from regdesk.i18n import N_, _
from regdesk.records.performance import StepCurve
from regdesk.report import names
from regdesk.report.stats import Statistic
from regdesk.report.thinning import along_curve

MOST_TICKS = 8
# More bands than this hide each other.
MOST_BANDS = 2

SURVIVAL = Statistic(N_("Survival"), Format.SHARE, N_("The chance of being free of the event at this time."))
INCIDENCE = Statistic(
    N_("Cumulative incidence"), Format.SHARE, N_("The chance of having had the event by this time.")
)


def share_of(design: Design) -> Statistic:
    """What its curves show."""
    return INCIDENCE if design.competing_count else SURVIVAL


def share_axis(design: Design, curves: Iterable[StepCurve]) -> Axis:
    """An incidence is often low, so its axis ends at the next tenth above the curves and their bands."""
    if not design.competing_count:
        return Axis(_("Survival probability"), span=(0, 1))
    highest = max(np.fmax.reduce(np.r_[0.01, curve.values, curve.high]) for curve in curves)
    return Axis(INCIDENCE.name, span=(0, math.ceil(10 * highest) / 10))


def time_axis(design: Design, stated: Iterable[float]) -> Axis:
    """From 0, or where all enter late, as on the scale of age, from the round time before the first entry.

    The `stated` times that fall within the follow-up take the place of the later round ones.
    """
    end, entry = float(design.y.max()), design.observed.entry
    first = 0.0 if entry is None else max(float(entry.min()), 0)
    start, *later = round_times(first, end)
    within = sorted({time for time in stated if start < time <= end})
    return Axis(names.response(design), ticks=(start, *(within or later)), span=(start, end))


def round_times(first: float, end: float) -> tuple[float, ...]:
    """Multiples of a round step, from the last that is not after the first time, up to the end."""
    if not end > first:
        return (first,)
    unit = 10.0 ** math.floor(math.log10((end - first) / MOST_TICKS))
    step = next(
        unit * multiple for multiple in (1, 2, 5, 10) if (end - first) / (unit * multiple) < MOST_TICKS
    )
    return tuple(float(f"{step * i:.12g}") for i in range(int(first / step), int(end / step + 1e-9) + 1))


def steps(curve: StepCurve, label: str, group: int | None, band: bool) -> Iterator[Mark]:
    shown = along_curve(curve.times / (curve.end or 1) + np.abs(curve.values - curve.start))
    x = np.r_[0, np.repeat(curve.times[shown], 2), curve.end]

    def stepped(values: Floats) -> Floats:
        return np.repeat(np.r_[curve.start, values[shown]], 2)

    if band:
        yield Band(x, stepped(curve.low), stepped(curve.high), role=Role.CONFIDENCE, group=group)
    yield Line(x, stepped(curve.values), role=Role.FIT, label=label, group=group)
