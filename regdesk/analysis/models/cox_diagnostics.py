"""The diagnostics of a Cox model, which add the check of proportional hazards."""

import math

from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.violations import (
    ChangingRatio,
    Fault,
    NonProportionalHazards,
    Violation,
    failing_terms,
)
from regdesk.arrays import Mask
from regdesk.project.terms import Term

# χ² for each event where the ratio of two equal groups doubles in the course of follow-up.
NOTABLE_DRIFT = 0.01


class CoxDiagnostics(LikelihoodDiagnostics):
    _fit: CoxModel

    def _assumptions(self) -> dict[Fault, Violation | None]:
        fit = self._fit
        if not (fit.size and fit.proportional_hazards.df):
            return {}
        return {Fault.NON_PROPORTIONAL: _non_proportional(fit)}


def _non_proportional(fit: CoxModel) -> NonProportionalHazards | None:
    if not (terms := failing_terms(fit.proportional_hazards_by_term, fit.spec, fit.events, NOTABLE_DRIFT)):
        return None
    early = fit.schoenfeld.scale <= fit.schoenfeld.scale.mean()
    changes = (_changing_ratio(fit, term, early) for term in terms)
    return NonProportionalHazards(tuple(changes), float(fit.schoenfeld.times[early].max()))


def _changing_ratio(fit: CoxModel, term: Term, early: Mask) -> ChangingRatio:
    """The change in the term's coefficient that changes most, in its standard errors."""
    changes = []
    for regressor, estimate in fit.estimates.items():
        if regressor.term == term and not math.isnan(estimate.value):
            residuals = fit.schoenfeld.scaled_residuals(fit.positions[regressor])
            halves = float(residuals[early].mean()), float(residuals[~early].mean())
            changes.append(ChangingRatio(regressor, fit.proportional_hazards_by_term[term], *halves))
    return max(changes, key=lambda each: abs(each.late - each.early) / fit.estimates[each.regressor].se)
