"""The small picture that shows a finding at a glance."""

import math
from collections.abc import Callable

import numpy as np

from regdesk.analysis.findings.facts import Anomaly, Confounding, Finding, InfluentialRows, SignReversed
from regdesk.analysis.models.diagnostics import Shifts
from regdesk.analysis.models.violations import Violation
from regdesk.document.figure import Axis, Bars, Figure, Intervals, Plot, Points, Role, Rule
from regdesk.i18n import _
from regdesk.report.findings.scale import Scale
from regdesk.report.words import row_numbers

MOST_SHIFTS = 4


def picture(finding: Finding, scale: Scale, plot_violation: Callable[[Violation], Plot]) -> Figure | None:
    plot = plot_violation(finding) if isinstance(finding, Violation) else _plot(finding, scale)
    return Figure("", (plot,)) if plot else None


def _plot(finding: Finding, scale: Scale) -> Plot | None:
    match finding.causes[0] if isinstance(finding, Anomaly) and finding.causes else finding:
        case InfluentialRows() as influence:
            return _with_and_without(influence, scale)
        case Confounding() as shifted:
            return _adjustment(
                scale.name(shifted.regressor), shifted.crude, shifted.adjusted, shifted.shifts, scale
            )
        case _ if isinstance(finding, SignReversed):
            ends = finding.crude.value, finding.adjusted.value
            return _adjustment(scale.name(finding.regressor), *ends, finding.shifts, scale)
    return None


def _adjustment(name: str, crude: float, adjusted: float, shifts: Shifts, scale: Scale) -> Plot:
    if not scale.is_ratio:
        return _waterfall(name, crude, shifts, scale)
    # Shifts of a ratio do not add up, so each starts afresh from the unadjusted one.
    alone = {
        _("Adjusted for {name}").format(name=scale.name(term)): crude - amount
        for term, amount in shifts
        if not math.isclose(crude - amount, adjusted)
    }
    stops = np.array([crude, *alone.values(), adjusted])
    places = np.arange(float(len(stops)))
    marks = (
        Rule(0, horizontal=False, role=Role.REFERENCE),
        Bars(places[1:], np.full(len(stops) - 1, crude), stops[1:], width=0.5),
        Points(stops, places, role=Role.HIGHLIGHT),
    )
    return Plot(scale.axis(name), Axis(categories=(_("Unadjusted"), *alone, _("Adjusted for all"))), marks)


def _with_and_without(influence: InfluentialRows, scale: Scale) -> Plot | None:
    if influence.after is None or (influence.regressor and influence.regressor.term.has_spline):
        return None
    estimates = influence.before, influence.after
    centre, low, high = np.array([(e.value, e.low, e.high) for e in estimates]).T
    names = _("All rows"), _("Without {rows}").format(rows=row_numbers(influence.rows, most=3))
    marks = Rule(0, horizontal=False, role=Role.REFERENCE), Intervals(np.arange(2.0), centre, low, high)
    return Plot(scale.axis(scale.name(influence.regressor)), Axis(categories=names), marks)


def _waterfall(estimated: str, crude: float, shifts: Shifts, scale: Scale) -> Plot:
    """The estimate on its way from unadjusted to adjusted, one variable at a time."""
    steps = [(scale.name(term), amount) for term, amount in shifts]
    if len(steps) > MOST_SHIFTS:
        steps[MOST_SHIFTS - 1 :] = [(_("Others"), sum(amount for _name, amount in steps[MOST_SHIFTS - 1 :]))]
    stops = crude - np.cumsum([0, *(amount for _name, amount in steps)])
    places = np.arange(len(steps) + 2.0)
    marks = (
        Rule(0, horizontal=False, role=Role.REFERENCE),
        Bars(places[1:-1], stops[:-1], stops[1:], width=0.5),
        Points(stops[[0, -1]], places[[0, -1]], role=Role.HIGHLIGHT),
    )
    names = _("Unadjusted"), *(f"+ {name}" for name, _amount in steps), _("Adjusted")
    return Plot(scale.axis(estimated), Axis(categories=names), marks)
