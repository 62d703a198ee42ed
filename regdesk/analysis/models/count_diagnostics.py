"""The diagnostics of a count model, which add the check of overdispersion."""

import math

from regdesk.analysis.models.counts import OVERDISPERSED_P, CountModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.violations import Fault, Overdispersion, Violation


class CountDiagnostics(LikelihoodDiagnostics):
    _fit: CountModel

    def _assumptions(self) -> dict[Fault, Violation | None]:
        """The negative binomial and robust errors both allow for it."""
        fit = self._fit
        if fit.has_wald_tests or not math.isnan(fit.theta) or not fit.residual_df:
            return {}
        test = fit.overdispersion
        return {Fault.OVERDISPERSION: Overdispersion(test) if test.p < OVERDISPERSED_P else None}
