"""A model fitted by maximum likelihood, with its tests and intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.caching import cached_property
from regdesk.engine.blas import blas_threads_for
from regdesk.engine.distributions import chi2_p, normal_critical
from regdesk.engine.likelihood.constraints import constrained_deviances
from regdesk.engine.likelihood.firth import Firth, Profile
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import Maximum, Objective, infinite_coefficients, maximize, precision
from regdesk.engine.likelihood.quasi_newton import maximize_all
from regdesk.engine.likelihood.subspaces import Dense
from regdesk.engine.linear.aliasing import Aliasing, solve_terms
from regdesk.engine.linear.least_squares import Solution
from regdesk.engine.linear.qr import Factored
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.inference import Estimate, JointTest

# In a diverging fit, a direction with less information than this has none in the limit.
NO_INFORMATION = 1e-9
# From this size the information is dear, and quasi-Newton steps bring a fit close without it.
MANY_COLUMNS = 8
MANY_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class LikelihoodFit:
    """Newton's method runs on `z`, an orthonormal basis of the columns, so collinearity costs no digits.

    `basis` is the least-squares solution that gave z. `ordinary` is the plain fit. `reported` is that too,
    or Firth's if the plain logistic fit diverges. Coefficients start with the intercept if there is one.
    `distinct` is the likelihood and z that are iterated on, in which a counted row stands once.
    """

    likelihood: Likelihood
    basis: Solution
    z: Floats
    distinct: tuple[Likelihood, Floats]
    ordinary: Maximum
    objective: Objective
    reported: Maximum

    @property
    def firth(self) -> bool:
        return self.reported is not self.ordinary

    @property
    def deviance(self) -> float:
        return self.ordinary.limit

    @cached_property
    def to_coefficients(self) -> Floats:
        """The matrix that turns coefficients of z into those of the columns."""
        first = not self.likelihood.intercept
        return self.basis.r_inverse[first:, first:]

    @cached_property
    def coefficients(self) -> Floats:
        return self.to_coefficients @ self.reported.coefficients

    @cached_property
    def eta(self) -> Floats:
        """The linear predictor; for a Cox model, of the centred columns."""
        return self.z @ self.reported.coefficients

    @cached_property
    def information_root(self) -> Floats:
        """The upper triangular R with RᵀR = the information of z's coefficients."""
        likelihood, z = self.distinct
        if self.firth:
            information = likelihood.derivatives(z, self.reported.coefficients).information
        else:
            information = likelihood.information(z, self.reported)
        values, vectors = np.linalg.eigh(information)
        return np.asarray(np.linalg.qr((vectors * np.sqrt(values.clip(1e-17))).T, mode="r"))

    @cached_property
    def covariance_root(self) -> Floats:
        """S with SSᵀ = the covariance of z's coefficients."""
        return np.asarray(np.linalg.inv(self.information_root), float)

    @cached_property
    def factored(self) -> Factored:
        first = not self.likelihood.intercept
        r_factor = self.information_root @ self.basis.r_factor[first:, first:]
        r_inverse = self.to_coefficients @ self.covariance_root
        return Factored(self.likelihood.intercept, self.coefficients, r_factor, r_inverse)

    @cached_property
    def standard_errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self.factored.r_inverse, axis=1))

    @cached_property
    def infinite(self) -> Mask:
        """The coefficients that have no finite estimate by ordinary maximum likelihood."""
        if not (self.ordinary.diverges and self.deviance):
            return np.full(len(self.coefficients), self.ordinary.diverges)
        at = self.ordinary.derivatives
        return infinite_coefficients(self.to_coefficients, at.score, at.information)

    def coordinates(self, points: ModelMatrix) -> Floats:
        return coordinates(self.basis, points, self.likelihood.intercept)

    def estimate(self, position: int, level: float, against: float = 0.0) -> Estimate:
        return self.combination(np.eye(1, len(self.coefficients), position)[0], level, against)

    def combination(self, weights: Floats, level: float, against: float = 0.0) -> Estimate:
        """Of b = Σ wⱼbⱼ: Wald's z = (b − b₀)/SE and b ± z·SE, or in Firth's fit the profile's."""
        value, se = map(float, self.combinations(weights))
        critical = normal_critical(level)
        if not se > 0:
            return Estimate(value, *[math.nan] * 6)
        if isinstance(self.objective, Firth):
            profile = Profile(self.objective, self.distinct[1], self.reported, weights @ self.to_coefficients)
            with blas_threads_for(self.z.size):
                z, low, high = profile.signed_root(against), profile.limit(-critical), profile.limit(critical)
        else:
            z, low, high = (value - against) / se, value - critical * se, value + critical * se
        return Estimate(value, se, z, math.inf, chi2_p(z * z, 1), low, high)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        """Σ wⱼbⱼ and its standard error, for each row of weights. Both are NaN where a bⱼ is infinite."""
        used = np.flatnonzero(np.atleast_2d(weights).any(axis=0))
        weights = weights[..., used]
        lost = np.where((weights != 0) @ self.infinite[used] & (not self.firth), np.nan, 0)
        errors = np.linalg.norm(weights @ self.factored.r_inverse[used], axis=-1)
        return weights @ self.coefficients[used] + lost, errors + lost

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        """The likelihood-ratio test that these coefficients or contrasts are 0, penalised in Firth's fit."""
        return self.tests([(positions, contrasts)])[0]

    def tests(self, hypotheses: Sequence[tuple[list[int], Floats | None]]) -> list[JointTest]:
        """`test` of each, sharing the passes over the data."""
        rows = self.to_coefficients
        constraints = [
            rows[at] if contrasts is None else contrasts @ rows[at] for at, contrasts in hypotheses
        ]
        deviances = constrained_deviances(*self.distinct, self.objective, self.reported, constraints)
        gains = (deviances - self.reported.deviance).tolist()
        return [self.ratio_test(gain, len(each)) for gain, each in zip(gains, constraints, strict=True)]

    def ratio_test(self, gain: float, df: int) -> JointTest:
        gain = max(gain, 0.0)
        chi2 = gain if df else math.nan
        return JointTest(df, self.likelihood.n - self.z.shape[1], gain, chi2, chi2_p(chi2, df))


def fit(
    likelihood: Likelihood, sample: ModelMatrix, terms: Sequence[Sequence[int]], counts: Indices | None = None
) -> tuple[LikelihoodFit, Aliasing]:
    """`sample` has an intercept, which a Cox model's baseline hazard absorbs. Raises NotConverged.

    `counts` are the lengths of the runs of cases that are copies of one row.
    """
    sample = likelihood.within_strata(sample)
    basis, aliasing = solve_terms(sample, terms, as_basis=True)
    found = ordinary_fit(likelihood, sample, basis, counts)
    counted, z = found.distinct
    if found.ordinary.diverges and (penalised := counted.penalised()):
        found = replace(
            found, objective=penalised, reported=maximize(penalised, z, counted.null_coefficients(z))
        )
    return found, aliasing


def ordinary_fit(
    likelihood: Likelihood, sample: ModelMatrix, basis: Solution, counts: Indices | None = None
) -> LikelihoodFit:
    """By maximum likelihood, even if that diverges."""
    z = coordinates(basis, sample, likelihood.intercept)
    distinct = _distinct(likelihood, z, counts)
    with blas_threads_for(z.size):
        best = maximize(*distinct, _start(*distinct))
    return LikelihoodFit(likelihood, basis, z, distinct, best, distinct[0], best)


def refitted(fit: LikelihoodFit, likelihood: Likelihood, counts: Indices | None) -> LikelihoodFit:
    """The same columns by another likelihood of the same cases, which has its maximum nearby."""
    distinct = _distinct(likelihood, fit.z, counts)
    best = maximize(*distinct, fit.ordinary.coefficients)
    return LikelihoodFit(likelihood, fit.basis, fit.z, distinct, best, distinct[0], best)


def _distinct(likelihood: Likelihood, z: Floats, counts: Indices | None) -> tuple[Likelihood, Floats]:
    if counts is not None and (counted := likelihood.counted(rows := counts.cumsum() - counts, counts)):
        return counted, z[rows]
    return likelihood, z


def _start(likelihood: Likelihood, z: Floats) -> Floats:
    start = likelihood.null_coefficients(z)
    if z.shape[1] < MANY_COLUMNS or z.size < MANY_CELLS or len(z) < likelihood.n:
        return start
    # In the null model, each orthonormal column's information is about the variance of a residual.
    identity, residuals = np.eye(len(start))[None], likelihood.residuals(z @ start)
    near, first = (start, residuals @ z, identity * residuals.var()), np.zeros(1, np.intp)
    found = maximize_all(
        likelihood.batch(z), first, Dense(identity), near, precision(len(z)) / 10, checked=False
    )
    return np.asarray(found[0][0])


def coordinates(basis: Solution, sample: ModelMatrix, intercept: bool) -> Floats:
    z, projector = np.empty((sample.n, basis.size + intercept)), basis.projector
    wanted = slice(not intercept, -1)
    for rows in spans(sample.n):
        if projector.cancels:
            z[rows] = projector.apply(sample, rows)[:, wanted]
        else:
            # Written in place, which halves the time.
            np.matmul(sample.centred_block(rows, projector.centre), projector.matrix[:, wanted], out=z[rows])
    return z
