"""Whether a Cox model's coefficients change with time (Grambsch and Therneau 1994)."""

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.records.inference import Check


class ProportionalHazards:
    """Score tests of adding x·g(t), g being 1 less the Kaplan–Meier curve just before t, as R's cox.zph."""

    def __init__(self, fit: LikelihoodFit, likelihood: PartialLikelihood) -> None:
        self._fit, self.times = fit, likelihood.sets.times[likelihood.sets.tie]
        survival = np.cumprod(1 - likelihood.sets.tied / likelihood.sets.sizes())
        self.scale: Floats = 1 - np.r_[1, survival][likelihood.sets.tie]
        risks, g = likelihood.risks(fit.eta), self.scale - self.scale.mean()
        means = likelihood.means(fit.z, risks)
        self._residuals = likelihood.schoenfeld_residuals(fit.z, means)

        def information(weights: Floats) -> Floats:
            expected = likelihood.expected(risks, weights[:, None])
            total: Floats = fit.z.T @ (fit.z * expected) - means.T @ (means * weights[:, None])
            return total

        shared, self._score = information(g) @ fit.covariance_root, g @ self._residuals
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
