"""The times at which a model of survival is asked to predict."""

from regdesk.analysis.design.building import Design
from regdesk.analysis.model_analysis import Analysis
from regdesk.data.periods import Period, period_of
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Aim

# What papers report, the most usual first.
_USUAL: dict[Period | None, tuple[tuple[float, ...], ...]] = {
    Period.YEAR: ((1, 3, 5), (3, 5, 10), (5, 10, 15), (1, 2, 3), (0.5, 1, 2), (0.25, 0.5, 1)),
    Period.MONTH: ((12, 36, 60), (36, 60, 120), (12, 24, 36), (6, 12, 24), (3, 6, 12), (1, 3, 6)),
    Period.WEEK: ((52, 156, 260), (52, 104, 156), (26, 52, 104), (12, 24, 52), (4, 12, 24), (4, 8, 12)),
    Period.DAY: (
        *((365, 1095, 1825), (1095, 1825, 3650), (365, 730, 1095), (180, 365, 730)),
        *((90, 180, 365), (30, 90, 180), (30, 60, 90), (7, 14, 28)),
    ),
    Period.HOUR: ((24, 48, 72),),
}
_FEWEST_EVENTS, _FEWEST_AT_RISK, _LEAST_SHARE_AT_RISK = 5, 10, 0.05


def times_of(analysis: Analysis) -> tuple[float, ...]:
    """The user's or, with the aim of prediction, the usual ones."""
    design, stated = analysis.fit.design, analysis.model.queries.times
    if stated or analysis.project.aim is not Aim.PREDICT or not isinstance(design.outcome, Survival):
        return stated
    return usual_times(design)


def usual_times(design: Design) -> tuple[float, ...]:
    """The first of those that papers report which the follow-up can bear. None if its unit is unknown.

    That takes five events by the first, and ten cases and a twentieth of all still followed after the last.
    """
    at_risk = max(_FEWEST_AT_RISK, _LEAST_SHARE_AT_RISK * design.subject_count)
    for times in _USUAL.get(period_of(design.response_column), ()):
        events = (design.y[design.events == 1] <= times[0]).sum()
        if events >= _FEWEST_EVENTS and (design.y > times[-1]).sum() >= at_risk:
            return tuple(map(float, times))
    return ()
