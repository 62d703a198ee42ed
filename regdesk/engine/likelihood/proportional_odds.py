"""Whether an ordinal model's coefficients are the same at every cut of its outcome (Brant 1990)."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.special import expit

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.fitting import NO_INFORMATION, LikelihoodFit
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.newton import cross_products, infinite_coefficients, maximize
from regdesk.records.inference import Check


class ProportionalOdds:
    """Wald tests that the logistic models of Y > j agree, with the covariance between their estimates.

    `coefficients` and `errors` are theirs, by [cut, coefficient], and NaN where a cut's has no finite one.
    """

    def __init__(self, fit: LikelihoodFit, level: Indices, counts: Indices | None = None) -> None:
        rows = slice(None) if counts is None else counts.cumsum() - counts
        self._n, cuts, width = len(level), int(level.max()), fit.z.shape[1]
        z = np.column_stack([np.full(self._n, self._n**-0.5), fit.z])[rows]
        to_coefficients = np.pad(fit.to_coefficients, ((0, 0), (1, 0)))
        self.coefficients, risks, maps = np.empty((cuts, width)), [], []
        for cut in range(cuts):
            binary = Bernoulli(level > cut)
            binary = binary if counts is None else binary.counted(np.asarray(rows), counts)
            start = binary.null_coefficients(z)
            if not fit.ordinary.diverges:
                start[1:] = fit.ordinary.coefficients
            best = maximize(binary, z, start)
            at = best.derivatives
            self.coefficients[cut] = to_coefficients @ best.coefficients
            if best.diverges:
                infinite = infinite_coefficients(to_coefficients, at.score, at.information) | (not best.limit)
                self.coefficients[cut, infinite] = np.nan
            values, vectors = np.linalg.eigh(at.information)
            finite = values > NO_INFORMATION
            maps.append(to_coefficients @ (vectors[:, finite] / values[finite]) @ vectors[:, finite].T)
            risks.append(expit(z @ best.coefficients))
        self._covariance = np.empty((cuts, width, cuts, width))
        for low, high in combinations_with_replacement(range(cuts), 2):
            shared = cross_products(z, binary.weighted(risks[high] * (1 - risks[low])))
            self._covariance[low, :, high] = maps[low] @ shared @ maps[high].T
            self._covariance[high, :, low] = self._covariance[low, :, high].T
        variances = np.einsum("jkjk->jk", self._covariance)
        self.errors: Floats = np.where(np.isnan(self.coefficients), np.nan, np.sqrt(variances.clip(0)))

    def test(self, positions: list[int]) -> Check:
        """Of these coefficients together, each among the cuts at which it is finite."""
        contrasts = []
        for position in positions:
            cuts = np.flatnonzero(self.errors[:, position] > 0)
            for cut in cuts[1:]:
                contrast = np.zeros(self.coefficients.shape)
                contrast[[cuts[0], cut], position] = np.array([1, -1]) / self.errors[cut, position]
                contrasts.append(contrast.ravel())
        if not contrasts:
            return Check()
        rows, size = np.array(contrasts), self.coefficients.size
        values, vectors = np.linalg.eigh(rows @ self._covariance.reshape(size, size) @ rows.T)
        # Where the fitted curves cross, the covariance need not be positive definite.
        kept = values > 1e-9
        gaps = rows @ np.nan_to_num(self.coefficients).ravel() @ vectors[:, kept]
        chi2, df = float(np.sum(gaps**2 / values[kept])), int(kept.sum())
        return Check(chi2, chi2_p(chi2, df), df, chi2 / self._n) if df else Check()
