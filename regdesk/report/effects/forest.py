"""A forest plot within a table of its rows."""

import math
from collections.abc import Sequence

import numpy as np

from regdesk.document.figure import Axis, Intervals, Plot, Role, Rule, SideColumn
from regdesk.records.inference import Estimate
from regdesk.report.effects.measure import Measure

# An interval so many times wider than the usual one ends in an arrow, lest it squeeze the others.
WIDEST = 3.0


def forest_plot(
    measure: Measure, columns: Sequence[SideColumn], estimates: Sequence[Estimate | None]
) -> Plot:
    """Each row has an estimate, or is a heading."""
    drawn = {place: measure.shown(e) for place, e in enumerate(estimates) if e and math.isfinite(e.value)}
    value, low, high = np.array([(e.value, e.low, e.high) for e in drawn.values()]).reshape(-1, 3).T
    marks = (
        Rule(0, horizontal=False, role=Role.REFERENCE),
        Intervals(np.array([*drawn], float), value, low, high),
    )
    span = None
    if (bounded := np.isfinite(high - low)).any():
        reach = WIDEST / 2 * np.median((high - low)[bounded])
        span = min(0, np.fmax(low, value - reach).min()), max(0, np.fmin(high, value + reach).max())
    rows = Axis(categories=("",) * len(estimates), columns=tuple(columns), hidden=True)
    return Plot(Axis(measure.header, logarithmic=measure.is_ratio, span=span), rows, marks)
