"""Each case's residuals and influence in a likelihood model, one Newton step from the whole fit."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.engine.likelihood.fitting import NO_INFORMATION, LikelihoodFit

# A row stands out if leaving it out would move a coefficient by this many SEs,
NOTABLE_DFBETAS = 0.7
# and either its outcome is a surprise or its predictors are remote.
SURPRISING = 3.0
REMOTE_LEVERAGE = 0.4
UNIT_LEVERAGE = 1 - 1e-8


class Influence:
    """V is the covariance of the coefficients, and U a case's part of the score."""

    def __init__(self, fit: LikelihoodFit) -> None:
        self._fit = fit
        self._scales = fit.likelihood.residual_scales(fit.eta)
        self.residual = fit.likelihood.residuals(fit.eta) * self._scales
        # S with SSᵀ = V, less the directions in which the estimates are infinite.
        _left, roots, directions = np.linalg.svd(fit.information_root)
        finite = roots**2 > NO_INFORMATION
        self._root = directions[finite].T / roots[finite]

    @cached_property
    def variance(self) -> Floats:
        """Of each residual, as the model has it."""
        return self._fit.likelihood.variances(self._fit.eta) * self._scales**2

    @cached_property
    def deviance_residual(self) -> Floats:
        return self._fit.likelihood.deviance_residuals(self._fit.eta)

    @cached_property
    def leverage(self) -> Floats:
        """Each case's share of the information. They sum to the number of coefficients."""
        return self._fit.likelihood.leverages(self._fit.z @ self._root, self._fit.eta)

    def dfbetas(self, cases: Indices) -> Floats:
        """What each case adds to each coefficient, over its SE. An infinite coefficient has none."""
        return self._pulls(cases) * self._fit.likelihood.one_step_factors(self._one_minus_h[cases, None])

    @cached_property
    def cooks_d(self) -> Floats:
        """UᵀVU/(k(1 − h)²) for k coefficients, which for a logistic model is Pregibon's (1981)."""
        k = max(self._root.shape[1], 1)
        distances: Floats = np.vecdot(self._scores, self._scores) / (k * self._one_minus_h**2)
        return distances

    def outliers(self) -> Indices:
        """The cases that move a coefficient notably, and are badly predicted or remote."""
        n, k = self._scores.shape
        remote = self.leverage > max(REMOTE_LEVERAGE, 3 * k / n)
        odd = np.flatnonzero(remote | (np.abs(self.deviance_residual) > SURPRISING))
        moves = self._pulls(odd)[:, int(self._fit.likelihood.intercept) :] / self._one_minus_h[odd, None]
        return odd[(np.abs(moves) > NOTABLE_DFBETAS).any(axis=1)]

    @cached_property
    def _scores(self) -> Floats:
        """Each case's U, in coordinates where V is the identity."""
        return self._fit.likelihood.score_residuals(self._fit.z @ self._root, self._fit.eta)

    @cached_property
    def _one_minus_h(self) -> Floats:
        """NaN for a case that alone determines a coefficient."""
        return np.where(self.leverage < UNIT_LEVERAGE, 1 - self.leverage, np.nan)

    def _pulls(self, cases: Indices) -> Floats:
        """V·U over the standard errors, indexed [case, coefficient]."""
        rows = self._fit.to_coefficients @ self._root
        ses = np.where(self._fit.infinite & (not self._fit.firth), np.nan, np.linalg.norm(rows, axis=1))
        pulls: Floats = self._scores[cases] @ rows.T / ses
        return pulls
