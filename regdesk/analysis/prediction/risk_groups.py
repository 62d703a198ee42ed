"""Groups of like predicted risk, which are cut on the development rows alone."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.observed_survival import ObservedSurvival
from regdesk.analysis.prediction.assessment import Assessment
from regdesk.analysis.prediction.cohorts import Cohort
from regdesk.analysis.prediction.nomogram import Nomogram
from regdesk.analysis.prediction.outputs import outputs_of
from regdesk.arrays import Floats, Indices
from regdesk.engine.validation.grids import cuts_between
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Survival

MOST_GROUPS = 10
# The share of the cases that rounding a cut may move to the next group.
MOVED_BY_ROUNDING = 0.004


@dataclass(frozen=True, eq=False)
class Grouped:
    """One cohort, by group and then by time. `observed` has the four numbers of a measure."""

    cohort: Cohort
    members: Indices
    n: Indices
    events: Indices
    predicted: Floats
    observed: Floats

    def survival(self, names: list[str]) -> ObservedSurvival:
        """The observed survival of the groups. The risks hold the strata's baselines, so no strata stay."""
        design = self.cohort.design
        assert isinstance(design.outcome, Survival)
        design = replace(design, spec=replace(design.spec, outcome=replace(design.outcome, strata=())))
        present, members = np.unique(self.members, return_inverse=True)
        named = [names[group] for group in present]
        return ObservedSurvival(design, self.cohort.level, np.empty(0), None, None, named, members)


@dataclass(frozen=True, eq=False)
class RiskGroups:
    """A group begins at each of the `cuts`, which are risks at the time in this `place` among the times."""

    assessment: Assessment
    place: int
    cuts: Floats

    @property
    def time(self) -> float | None:
        if not self.assessment.equation.is_survival:
            return None
        return float(self.assessment.apparent.grid.times[self.place])

    @property
    def points(self) -> Floats | None:
        """The nomogram's totals at the cuts. With strata, one total has several risks."""
        equation, time = self.assessment.equation, self.time
        if len(equation.strata) > 1:
            return None
        (output,) = outputs_of(equation, () if time is None else (time,))
        return Nomogram(equation).totals(output.eta(1 - self.cuts if output.is_survival else self.cuts))

    def of(self, cohort: Cohort) -> Grouped | None:
        """A cohort in these groups, or None if some of its cases have no risk."""
        risks, count = cohort.predicted.risks, len(self.cuts) + 1
        if not np.isfinite(risks[self.place]).all():
            return None
        members = np.searchsorted(self.cuts, risks[self.place], side="right")
        n, events = (
            np.bincount(members, each, count).astype(np.intp) for each in (None, cohort.design.events)
        )
        predicted = np.array([np.bincount(members, each, count) for each in risks]) / np.where(n, n, np.nan)
        grid = self.assessment.apparent.grid
        observed = [cohort.measures.observed(members == group, grid) for group in range(count)]
        return Grouped(cohort, members, n, events, predicted.T, np.array(observed))


def risk_groups(assessment: Assessment, count: int) -> RiskGroups | None:
    """The groups of like risk.

    As equal in size as ties allow, by the risk at the middle time. None if there are no risks to part.
    """
    if not 2 <= count <= MOST_GROUPS:
        message = _("There can be from 2 to {most} risk groups, not {count}.")
        raise InputError(message.format(most=MOST_GROUPS, count=count), field="risk_groups")
    risks = assessment.development.predicted.risks
    varied = np.flatnonzero(np.ptp(risks, axis=1) > 0)
    if assessment.apparent.events is None or not len(varied):
        return None
    place = int(varied[len(varied) // 2])
    cuts = [_rounded(cut, risks[place]) for cut in cuts_between(risks[place], count).tolist()]
    return RiskGroups(assessment, place, np.unique(cuts))


def _rounded(cut: float, risks: Floats) -> float:
    """The cut to few digits, since the groups are those that a reader gets from the printed one."""

    def moves_few(rounded: float) -> bool:
        return bool(np.sum((risks < cut) != (risks < rounded)) <= MOVED_BY_ROUNDING * len(risks))

    return next(filter(moves_few, (round(cut, digits) for digits in range(3, 16))), cut)
