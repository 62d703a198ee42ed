"""Tests and intervals of a fitted model. Undefined values, as in an exact fit, are NaN."""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.distributions import chi2_upper, f_p, t_critical, t_p
from regdesk.engine.linear.influence import Influence, root_weights
from regdesk.engine.linear.least_squares import Solution
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.sandwich import Sandwich, lone_directions, meat_root
from regdesk.records.inference import Estimate, JointTest


@dataclass(frozen=True)
class ErrorVariance:
    unbiased: float
    maximum_likelihood: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Inference:
    """`coordinate_root` is a square root of the covariance of the solution's `effects`."""

    solution: Solution
    coordinate_root: Floats
    level: float
    sandwich: Sandwich | None = None

    @property
    def df(self) -> int:
        """n − k, or G − 1 for G clusters."""
        return int(self.sandwich.df) if self.sandwich else self.solution.residual_df

    @cached_property
    def critical(self) -> float:
        return t_critical(self.level, self.df)

    def errors(self, combinations: Floats) -> Floats:
        """The standard error of each row's combination of the `effects`."""
        if self.sandwich:
            return self.sandwich.errors(combinations)
        return np.asarray(np.linalg.norm(combinations @ self.coordinate_root, axis=-1))

    def estimate(self, position: int, against: float = 0.0) -> Estimate:
        return self.combination(np.eye(1, len(self.coordinate_root), position)[0], against)

    def combination(self, weights: Floats, against: float = 0.0) -> Estimate:
        """Of b = Σ wⱼbⱼ: t = (b − b₀)/SE on `df`, and the interval b ± t·SE."""
        value, se = map(float, self.combinations(weights))
        t = (value - against) / se if se else np.nan
        margin = self.critical * se if se else np.nan
        return Estimate(value, se, t, self.df, float(t_p(t, self.df)), value - margin, value + margin)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        """Σ wⱼbⱼ and its standard error, for each row of weights."""
        used = np.flatnonzero(np.atleast_2d(weights).any(axis=0))
        weights = weights[..., used]
        return weights @ self.solution.coefficients[used], self.errors(
            weights @ self.solution.r_inverse[used]
        )

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        """The Wald test that these coefficients, or these contrasts of them, are all 0.

        With ordinary errors it is the partial F test.
        """
        solution = self.solution
        if not positions:
            return JointTest(0, self.df, 0.0, np.nan, np.nan)
        r_inverse, values = solution.r_inverse[positions], solution.coefficients[positions]
        if contrasts is not None:
            r_inverse, values = contrasts @ r_inverse, contrasts @ values
        elif min(positions) == len(self.coordinate_root) - len(positions):
            # The last coefficients own the last coordinates, which spares an ill-conditioned solve.
            return self._wald(np.eye(len(self.coordinate_root))[:, positions], solution.effects[positions])
        basis, r_factor = np.linalg.qr(r_inverse.T)
        return self._wald(basis, np.linalg.solve(r_factor.T, values))

    def test_against(self, sample: ModelMatrix, nested: ModelMatrix) -> JointTest:
        """The Wald test that the fit of `sample` lies in the span of the independent `nested` columns."""
        spanned = self.solution.projector.coordinates(sample, nested)[:, not nested.intercept :]
        basis = np.linalg.qr(spanned, mode="complete").Q[:, spanned.shape[1] :]
        return self._wald(basis, basis.T @ self.solution.effects)

    @property
    def error_variance(self) -> ErrorVariance:
        """s², RSS/n, and the interval from RSS/σ² ~ χ²(n − k)."""
        rss, df, tail = self.solution.rss, self.solution.residual_df, (1 - self.level) / 2
        low, high = (rss / chi2_upper(area, df) for area in (tail, 1 - tail))
        return ErrorVariance(self.solution.mse, rss / self.solution.n, low, high)

    def _wald(self, basis: Floats, effects: Floats) -> JointTest:
        df, residual_df = len(effects), self.df
        if not self.solution.rss:
            return JointTest(df, residual_df, float(effects @ effects), np.nan, np.nan)
        if self.sandwich:
            f = self.sandwich.wald(basis, effects) / df
        else:
            scaled, _misfit, rank, _singular = np.linalg.lstsq(
                basis.T @ self.coordinate_root, effects, rcond=1e-7
            )
            f = float(scaled @ scaled) / df if rank == df else np.nan
        return JointTest(df, residual_df, float(effects @ effects), f, f_p(f, df, residual_df))


def ordinary(solution: Solution, level: float) -> Inference:
    """Cov(b) = s²(XᵀWX)⁻¹."""
    return Inference(solution, solution.sigma * np.eye(len(solution.r_inverse)), level)


def hc3(influence: Influence, level: float) -> Inference:
    """Cov(b) = (XᵀX)⁻¹Xᵀdiag(e²/(1 − h)²)X(XᵀX)⁻¹, on the weighted rows. No row may have h = 1."""
    solution = influence.solution
    scale = root_weights(influence.sample) * influence.weighted / influence.one_minus_h
    meat = np.zeros_like(solution.r_inverse)
    for rows, coordinates, _residuals in solution.projector.blocks(influence.sample):
        scaled = coordinates * scale[rows, None]
        meat += scaled.T @ scaled
    values, vectors = np.linalg.eigh(meat)
    return Inference(solution, vectors * np.sqrt(values.clip(0)), level)


def cluster_sandwich(influence: Influence, clusters: Indices) -> Sandwich:
    """Cov(b) = G/(G − 1) · (n − 1)/(n − k) · (XᵀWX)⁻¹ Σ UUᵀ (XᵀWX)⁻¹, U being a cluster's sum of w·e·x."""
    sample, solution, roots = influence.sample, influence.solution, root_weights(influence.sample)
    count, k = int(clusters.max()) + 1, len(solution.r_inverse)

    totals, scale = np.zeros((count, k)), roots * influence.weighted
    for rows, coordinates, _residuals in solution.projector.blocks(sample):
        np.add.at(totals, clusters[rows], coordinates * scale[rows, None])
    root = meat_root(totals) * np.sqrt((sample.n - 1) / solution.residual_df)
    lone = lone_directions(lambda cases: influence.take(cases).coordinates(), influence.leverage, clusters).T
    return Sandwich(root, solution.sigma * np.eye(k), lone, count - 1)


def clustered(influence: Influence, clusters: Indices, level: float) -> Inference:
    sandwich = cluster_sandwich(influence, clusters)
    return Inference(influence.solution, sandwich.root, level, sandwich)


def standardizing_scales(sample: ModelMatrix, solution: Solution) -> Floats:
    """s_x/s_y for each kept column, the standard deviations weighted."""
    spreads = np.array([standard_deviation(sample.columns[j], sample.weights) for j in solution.kept])
    scales: Floats = spreads / (standard_deviation(sample.y, sample.weights) or np.nan)
    return scales


def standard_deviation(values: Floats | Mask, weights: Floats | None = None) -> float:
    """With divisor n − 1, the weights scaled to a mean of 1."""
    deviations = values - np.average(values, weights=weights)
    return float(np.sqrt(np.average(deviations**2, weights=weights) * len(values) / max(len(values) - 1, 1)))
