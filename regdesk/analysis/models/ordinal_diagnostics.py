"""The diagnostics of an ordinal model, which add the check of proportional odds."""

import numpy as np

from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.models.violations import (
    PROPORTIONAL_P,
    ChangingOdds,
    Fault,
    NonProportionalOdds,
    Violation,
    failing_terms,
    fails,
)
from regdesk.engine.distributions import normal_critical
from regdesk.project.terms import Term

# χ² for each case where the odds ratio of two equal groups changes by about a third from cut to cut.
NOTABLE_SPREAD = 0.005


class OrdinalDiagnostics(LikelihoodDiagnostics):
    _fit: OrdinalModel

    def _assumptions(self) -> dict[Fault, Violation | None]:
        fit = self._fit
        return {Fault.NON_PROPORTIONAL_ODDS: _non_proportional(fit)} if fit.proportional_odds.df else {}


def _non_proportional(fit: OrdinalModel) -> NonProportionalOdds | None:
    """The terms that fail the test, or the nearest to failing where only the overall test does."""
    checks = {term: check for term, check in fit.proportional_odds_by_term.items() if check.df}
    terms = failing_terms(checks, fit.spec, fit.n, NOTABLE_SPREAD)
    if not terms and fails(fit.proportional_odds, fit.n, PROPORTIONAL_P, NOTABLE_SPREAD):
        terms = [min(checks, key=lambda term: checks[term].p)]
    if not terms:
        return None
    return NonProportionalOdds(
        tuple(_changing_odds(fit, term) for term in terms), tuple(fit.level_counts)[:-1]
    )


def _changing_odds(fit: OrdinalModel, term: Term) -> ChangingOdds:
    """The odds ratio at each cut, of the term's coefficient that differs most between them."""
    own = {each: at for each, at in fit.positions.items() if each.term == term}
    regressor = min(own, key=lambda each: np.nan_to_num(fit.cuts.test([own[each]]).p, nan=2))
    at, check = own[regressor], fit.proportional_odds_by_term[term]
    margins = normal_critical(fit.level) * fit.cuts.errors[:, at]
    return ChangingOdds(
        regressor, check, tuple(fit.cuts.coefficients[:, at].tolist()), tuple(margins.tolist())
    )
