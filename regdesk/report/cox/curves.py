"""Curves of survival or of cumulative incidence, as marks and axes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.document.figure import Axis, Band, Line, Mark, Reading, Role
from regdesk.document.table import Format
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.performance import StepCurve
from regdesk.report import names
from regdesk.report.stats import Statistic
from regdesk.report.styling import bands_note
from regdesk.report.thinning import along_curve
from regdesk.report.words import as_given, percent, share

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

    The `stated` times that fall within the follow-up take the place of the round ones as far as they go.
    """
    end, entry = float(design.y.max()), design.observed.entry
    first = 0.0 if entry is None else max(float(entry.min()), 0)
    start, *later = round_times(first, end)
    within = sorted({time for time in stated if start < time <= end})
    beyond = [time for time in later if not within or time - within[-1] > 0.6 * (later[0] - start)]
    return Axis(names.response(design), ticks=(start, *within, *beyond), span=(start, end))


def round_times(first: float, end: float) -> tuple[float, ...]:
    """Multiples of a round step, from the last that is not after the first time, up to the end."""
    if not end > first:
        return (first,)
    unit = 10.0 ** math.floor(math.log10((end - first) / MOST_TICKS))
    step = next(
        unit * multiple for multiple in (1, 2, 5, 10) if (end - first) / (unit * multiple) < MOST_TICKS
    )
    return tuple(float(f"{step * i:.12g}") for i in range(int(first / step), int(end / step + 1e-9) + 1))


def steps(design: Design, curves: Sequence[tuple[str, StepCurve]], level: float) -> Iterator[Mark]:
    """Each curve, with its label and its band."""
    time, shown = names.response(design), len(curves) <= MOST_BANDS
    for group, (label, curve) in enumerate(curves):
        kept = along_curve(curve.times / (curve.end or 1) + np.abs(curve.values - curve.start))
        x = np.r_[0, np.repeat(curve.times[kept], 2), curve.end]
        y, low, high = (
            np.repeat(np.r_[curve.start, v[kept]], 2) for v in (curve.values, curve.low, curve.high)
        )
        read = partial(_reading, curve, label, time, share_of(design).name, level)
        yield Band(x, low, high, role=Role.CONFIDENCE, group=group, shown=shown, note=bands_note(level))
        yield Line(x, y, read, role=Role.FIT, label=label, group=group)


def _reading(
    curve: StepCurve, label: str, time: str, name: Text, level: float, x: float, _y: float
) -> Reading:
    x = min(max(x, 0), curve.end)
    value, low, high = curve.at(np.array([x]))[:, 0].tolist()
    named = _("{name}: {text}")
    lines = label, rich(named, name=time, text=as_given(x)), rich(named, name=name, text=share(value))
    limits = rich(_("{level} CI {low} to {high}"), level=percent(level), low=share(low), high=share(high))
    return Reading(x, value, tuple(filter(str, (*lines, "" if math.isnan(low) else limits))))
