"""Robust tests and intervals of a likelihood model, by cluster or by case."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.engine.distributions import f_p, t_critical, t_p
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.engine.sandwich import Sandwich, group_totals, lone_directions, meat_root
from regdesk.records.inference import Estimate, JointTest


@dataclass(frozen=True, eq=False)
class ClusteredFit:
    """Cov(b) = G/(G − 1) · V Σ UUᵀ V, for the ordinary covariance V and each cluster's sum U of scores.

    With no clusters it is HC0: U is each case's score, with no factor and infinite degrees of freedom.
    """

    fit: LikelihoodFit
    clusters: Indices | None

    @cached_property
    def sandwich(self) -> Sandwich:
        """Under separation the residuals all but vanish, so Firth's fit keeps at least its own variance."""
        fit = self.fit
        if self.clusters is None:
            scores = self._scores() @ fit.covariance_root
            values, vectors = np.linalg.eigh(scores.T @ scores)
            root = vectors * np.sqrt(values.clip(0))
            return Sandwich(fit.covariance_root @ root, fit.covariance_root, root[:, :0], math.inf)
        totals = group_totals(self._scores(), self.clusters)
        root = meat_root(totals @ fit.covariance_root)
        if fit.firth:
            values, vectors = np.linalg.eigh(root @ root.T)
            root = vectors * np.sqrt(values.clip(1))
        lone = self._lone(self.clusters)
        return Sandwich(fit.covariance_root @ root, fit.covariance_root, lone, len(totals) - 1)

    def combination(self, weights: Floats, level: float, against: float = 0.0) -> Estimate:
        """Of b = Σ wⱼbⱼ: t = (b − b₀)/SE on G − 1 df, and the interval b ± t·SE."""
        (value, se), df = map(float, self.combinations(weights)), self.sandwich.df
        if not se > 0:
            return Estimate(value, *[math.nan] * 6)
        t, margin = (value - against) / se, t_critical(level, df) * se
        return Estimate(value, se, t, df, float(t_p(t, df)), value - margin, value + margin)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        values, _errors = self.fit.combinations(weights)
        errors = self.sandwich.errors(weights @ self.fit.to_coefficients)
        return values, np.where(np.isnan(values), np.nan, errors)

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        """That these coefficients, or these contrasts of them, are all 0."""
        rows = self.fit.to_coefficients[positions]
        return self._wald(np.linalg.qr((rows if contrasts is None else contrasts @ rows).T).Q)

    def test_against(self, nested: LikelihoodFit) -> JointTest:
        """That the linear predictor lies in the span of a nested fit's columns."""
        spanned = self.fit.z.T @ nested.z
        return self._wald(np.linalg.qr(spanned, mode="complete").Q[:, spanned.shape[1] :])

    def _wald(self, basis: Floats) -> JointTest:
        """Wald's χ² on q df. Its P is that of χ²/q in F(q, G − 1), which for q = 1 is the t test's."""
        fit, df, rest = self.fit, basis.shape[1], self.sandwich.df
        chi2 = self.sandwich.wald(basis, fit.reported.coefficients @ basis)
        if not fit.firth and fit.infinite.any():
            weights = np.abs(np.linalg.solve(fit.to_coefficients.T, basis))
            weights *= np.linalg.norm(fit.to_coefficients, axis=1)[:, None]
            chi2 = math.nan if weights[fit.infinite].max(initial=0) > 1e-6 else chi2
        if math.isinf(rest):
            return replace(fit.ratio_test(chi2, df), deviance=math.nan)
        return JointTest(df, int(rest), math.nan, chi2, f_p(chi2 / max(df, 1), df, rest))

    def _scores(self) -> Floats:
        """Firth's have h(½ − μ) added to each residual, so that they too sum to zero."""
        fit = self.fit
        scores = fit.likelihood.robust_scores(fit.z, fit.eta)
        if fit.firth:
            whitened = fit.z @ fit.covariance_root
            leverage = fit.likelihood.variances(fit.eta) * np.vecdot(whitened, whitened)
            scores -= fit.z * (leverage * np.tanh(fit.eta / 2) / 2)[:, None]
        return scores

    def _lone(self, clusters: Indices) -> Floats:
        """A Cox model's baseline hazard stands for a constant column."""
        z, added = self.fit.z, int(not self.fit.likelihood.intercept)

        def with_constant(cases: Indices) -> Floats:
            return np.hstack([np.full((len(cases), added), len(z) ** -0.5), z[cases]])

        return lone_directions(with_constant, np.vecdot(z, z) + added / len(z), clusters)[:, added:].T
