"""Whether a Cox model's coefficients change with time (Grambsch and Therneau 1994)."""

from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.records.inference import Check


class ProportionalHazards:
    """Score tests of adding x·g(t), g being 1 less the Kaplan–Meier curve just before t, as R's cox.zph."""

    def __init__(self, fit: LikelihoodFit, likelihood: PartialLikelihood) -> None:
        """One curve serves all the strata. `times`, `scale` and `event_rows` are in order of time."""
        sets, pooled = likelihood.sets, replace(likelihood.sets, strata=None)
        survival = np.cumprod(1 - pooled.tied / pooled.sizes())
        scale = 1 - np.r_[1, survival][pooled.leaves[sets.event_rows] - 1]
        order = np.argsort(sets.time[sets.event_rows], kind="stable")
        self._fit, self.scale, self.event_rows = fit, scale[order], sets.event_rows[order]
        self.times = sets.time[self.event_rows]
        risks, g = likelihood.risks(fit.eta), scale - scale.mean()
        means = likelihood.means(fit.z, risks)
        self._residuals = likelihood.schoenfeld_residuals(fit.z, means)[order]

        def information(weights: Floats) -> Floats:
            expected = likelihood.while_at_risk(risks, weights[:, None])
            total: Floats = fit.z.T @ (fit.z * expected) - means.T @ (means * weights[:, None])
            return total

        shared, self._score = information(g) @ fit.covariance_root, g[order] @ self._residuals
        self._variance = information(g * g) - shared @ shared.T

    def test(self, positions: list[int]) -> Check:
        """Of these coefficients together. One that is infinite is passed over."""
        finite = [position for position in positions if not self._fit.infinite[position]]
        if not finite or not np.ptp(self.scale):
            return Check()
        basis = np.linalg.qr(self._fit.basis.r_factor[1:, 1:][:, finite]).Q
        score = self._score @ basis
        solved, _misfit, df, _singular = np.linalg.lstsq(basis.T @ self._variance @ basis, score, rcond=1e-9)
        chi2 = float(score @ solved)
        return Check(chi2, chi2_p(chi2, int(df)), int(df), chi2 / len(self.times)) if df else Check()

    def scaled_residuals(self, position: int) -> Floats:
        """b + d·V·r for each event, whose mean at a time estimates the coefficient then."""
        fit = self._fit
        row = fit.covariance_root @ fit.factored.r_inverse[position]
        scaled: Floats = fit.coefficients[position] + len(self.times) * (self._residuals @ row)
        return scaled
