"""The likelihood of an ordered outcome under proportional odds, with its thresholds profiled out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT, Batch
from regdesk.engine.likelihood.newton import MAX_ITERATIONS, Derivatives, cross_products
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.shift_invariant import ShiftInvariant

# The thresholds have converged when a step would lower the deviance by less than this for each case.
CONVERGED, CONVERGED_IN_BATCH = 1e-18, 1e-9
# Keeps a step finite where separation has left a threshold no information, or none but its gaps'.
RIDGE = 1e-15
# It stands for the infinite thresholds below the lowest level and above the highest.
BEYOND = 1e300
# A variance v of η flattens a cumulative logit by about √(1 + 0.346·v) (Zeger, Liang and Albert 1988).
FLATTENING = 0.346


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The thresholds of several fits, and the likelihood at them.

    Each has a row for each fit. `score` and `information` are the thresholds', at fixed η. `above` and
    `below` are each row's chances of a level above its own and below it, and `upper` and `lower` their
    variances, times its cases.
    """

    values: Floats
    deviances: Floats
    score: Floats
    information: Floats
    above: Floats
    below: Floats
    upper: Floats
    lower: Floats


class CumulativeLogit(ShiftInvariant):
    """The likelihood of an ordered outcome, with logit P(Y ≤ j) = θⱼ − η.

    Every function of η is at the thresholds θ that are best for it. A level's chance is (1 − above)(1 −
    below)(1 − exp(−gap)), for the gap between its two thresholds.
    """

    cost = 12

    def __init__(self, y: Floats | Indices) -> None:
        self.level = np.unique(y, return_inverse=True)[1]
        sizes = np.bincount(self.level)
        self.event, self._of_level = self.level > 0, np.eye(len(sizes))[self.level]
        self.n = self.sample_size = len(y)
        self.events, self.thresholds = self.n - int(sizes.max()), len(sizes) - 1
        # For the concordance, a higher level is an earlier event.
        self.sets = RiskSets(-self.level.astype(float), np.ones(self.n, bool))
        self._differences = np.diff(np.eye(self.thresholds), axis=0)

    def take(self, rows: Indices) -> Self:
        return type(self)(self.level[rows])

    def counted(self, rows: Indices, counts: Indices) -> Self:
        return self._with_counts(rows, counts)

    def is_informative(self, rows: Indices) -> Mask:
        return np.asarray(np.ptp(self.level[rows], axis=-1) > 0)

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return OrdinalBatch(self, z, rows)

    def deviance(self, eta: Floats) -> float:
        return float(self.best_for(eta).deviances[0])

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        at, deviances, scores = self.profile(x, coefficients[None], self.weighted(np.ones((1, len(x)))))
        information = cross_products(x, (at.upper + at.lower)[0]) - self.lost_information(x, at)[0]
        return Derivatives(float(deviances[0]), scores[0], information)

    def residuals(self, eta: Floats) -> Floats:
        """P(a lower level) − P(a higher one), the probability-scale residual of Li and Shepherd (2012)."""
        at = self.best_for(eta)
        return np.asarray((at.below - at.above)[0])

    def variances(self, eta: Floats) -> Floats:
        """(1 − Σ pⱼ³)/3, for the chances pⱼ of the levels."""
        return np.asarray((1 - np.sum(self.chances(eta) ** 3, axis=1)).clip(0) / 3)

    def deviance_residuals(self, eta: Floats) -> Floats:
        own = np.vecdot(self.chances(eta), self._of_level).clip(1e-300)
        return np.asarray(np.copysign(np.sqrt(-2 * np.log(own)), self.residuals(eta)))

    def score_residuals(self, x: Floats, eta: Floats) -> Floats:
        """The efficient scores, which allow for the thresholds' moving with the coefficients."""
        at = self.best_for(eta)
        return np.asarray(x * (at.below - at.above).T + self.threshold_scores(at) @ self.slopes(x, at)[0])

    def leverages(self, whitened: Floats, eta: Floats) -> Floats:
        at = self.best_for(eta)
        slopes = np.pad(self.slopes(whitened, at)[0], ((1, 1), (0, 0)))
        lower, upper = (np.sum((whitened - slopes[self.level + side]) ** 2, axis=1) for side in (0, 1))
        return np.asarray(at.upper[0] * upper + at.lower[0] * lower)

    def chances(self, eta: Floats) -> Floats:
        """The chance of each level, by [case, level]."""
        at_most = 1 / (1 + _odds(eta[:, None] - self.best_for(eta).values)[0])
        return np.diff(at_most, prepend=0, append=1)

    def threshold_scores(self, at: Thresholds) -> Floats:
        """∂ ln L/∂θ, by [case, threshold], in one fit."""
        gaps = np.r_[0, _reciprocal_expm1(np.diff(at.values[0])), 0][self.level, None]
        return np.asarray(
            self._of_level[:, :-1] * (at.above.T + gaps) - self._of_level[:, 1:] * (at.below.T + gaps)
        )

    def slopes(self, x: Floats, at: Thresholds) -> Floats:
        """How the best thresholds move with the coefficients of x, by [fit, threshold, column]."""
        return np.asarray(np.linalg.solve(at.information, self._shared(x, at)))

    def lost_information(self, x: Floats, at: Thresholds) -> Floats:
        """For each fit, what estimating the thresholds takes from the information of the coefficients."""
        shared = self._shared(x, at)
        return np.asarray(shared.mT @ np.linalg.solve(at.information, shared))

    def best_for(self, eta: Floats) -> Thresholds:
        return self._maximize(eta[None], self.weighted(np.ones((1, len(eta)))), CONVERGED)[0]

    def profile(
        self, x: Floats, coefficients: Floats, counts: Floats, tolerance: float = CONVERGED
    ) -> tuple[Thresholds, Floats, Floats]:
        """Each fit's best thresholds, with the deviance and score that their last step would give.

        Without that step, the error in the score would hide the little that is left of it under separation.
        """
        at, step = self._maximize(coefficients @ x.T, counts, tolerance)
        moves, residuals = _between(0, step, 0), counts * (at.below - at.above)
        residuals += at.upper * moves[:, 1:].take(self.level, axis=1)
        residuals += at.lower * moves[:, :-1].take(self.level, axis=1)
        return at, at.deviances - np.vecdot(step, at.score), residuals @ x

    def _maximize(self, eta: Floats, counts: Floats, tolerance: float) -> tuple[Thresholds, Floats]:
        """Newton's method with step halving, for each fit's row of η. It also gives the step left."""
        sizes, total = counts @ self._of_level, counts.sum(axis=1, keepdims=True)
        mean = np.vecdot(counts, eta)[:, None] / total
        variance = np.vecdot(counts, (eta - mean) ** 2)[:, None] / total
        best = mean + logit(sizes.cumsum(axis=1)[:, :-1] / total) * np.sqrt(1 + FLATTENING * variance)
        least, step, longest = np.full(len(eta), np.inf), np.zeros_like(best), 5 + np.sqrt(variance)
        for _iteration in range(MAX_ITERATIONS):
            at = self._at(best + step, eta, counts, sizes)
            newton = np.linalg.solve(at.information, at.score[..., None])[..., 0]
            better = at.deviances <= least + 1e-13 * (total[:, 0] + least)
            if np.all(better & (np.vecdot(newton, at.score) < tolerance * total[:, 0])):
                break
            best[better], least[better] = at.values[better], at.deviances[better]
            newton *= longest / np.maximum(np.abs(newton).max(axis=1, keepdims=True), longest)
            step = np.where(better[:, None], newton, step / 2)
            # No gap may lose more than nine tenths of its width, which keeps the thresholds in order.
            closing = (-np.diff(step) / np.diff(best)).max(axis=1, keepdims=True, initial=0)
            step *= 0.9 / np.maximum(closing, 0.9)
        return at, np.asarray(newton, float)

    def _at(self, values: Floats, eta: Floats, counts: Floats, sizes: Floats) -> Thresholds:
        edges = _between(-BEYOND, values, BEYOND)
        higher, cut_above = _odds(eta - edges[:, 1:].take(self.level, axis=1))
        lesser, cut_below = _odds(edges[:, :-1].take(self.level, axis=1) - eta)
        not_higher, not_lesser = 1 / (1 + higher), 1 / (1 + lesser)
        above, below = higher * not_higher, lesser * not_lesser
        gaps, inner = np.diff(values), sizes[:, 1:-1]
        logs = np.vecdot(counts, np.log(not_higher * not_lesser) - (cut_above + cut_below))
        logs += np.vecdot(inner, np.log(-np.expm1(-gaps)))

        pulls, differences = _reciprocal_expm1(gaps), self._differences
        up, down = counts * above, counts * below
        score = (up @ self._of_level)[:, :-1] - (down @ self._of_level)[:, 1:] + (inner * pulls) @ differences
        upper, lower = up * not_higher, down * not_lesser
        information = differences.T * (inner * pulls * (1 + pulls))[:, None] @ differences
        own = (upper @ self._of_level)[:, :-1] + (lower @ self._of_level)[:, 1:]
        own += RIDGE * (1 + 100 * information.diagonal(axis1=1, axis2=2))
        information += own[:, None] * np.eye(self.thresholds)
        return Thresholds(values, -2 * logs, score, information, above, below, upper, lower)

    def _shared(self, x: Floats, at: Thresholds) -> Floats:
        """∂² ln L/∂θ∂β, by [fit, threshold, column]."""
        of_level = self._of_level.T
        return np.asarray((of_level[:-1] * at.upper[:, None] + of_level[1:] * at.lower[:, None]) @ x)


class OrdinalBatch(Batch):
    """The ordinal likelihoods of many fits.

    A resample that lacks a level has fewer thresholds, and is fitted by itself.
    """

    _likelihood: CumulativeLogit

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        both, whole = np.empty((len(samples), 1 + self.z.shape[1])), self._has_every_level[samples]
        if not whole.all():
            both[~whole] = super()._evaluate(samples[~whole], coefficients[~whole])
        if whole.any():
            counts = self._counts[samples[whole]]
            found = self._likelihood.profile(self.z, coefficients[whole], counts, CONVERGED_IN_BATCH)
            both[whole] = np.column_stack(found[1:])
        return both

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        width = self.z.shape[1]
        both, whole = np.full((len(samples), 1 + width, width), np.nan), self._has_every_level[samples]
        if whole.any():
            counts = self._counts[samples[whole]]
            at, _deviances, both[whole, 0] = self._likelihood.profile(self.z, coefficients[whole], counts)
            lost = self._likelihood.lost_information(self.z, at)
            both[whole, 1:] = self._cross_products(at.upper + at.lower) - lost
        return both

    @cached_property
    def _has_every_level(self) -> Mask:
        level = self._likelihood.level
        return np.array([np.bincount(level, each).all() for each in self._counts])


def _between(first: float, values: Floats, last: float) -> Floats:
    """With a column before and after, as `np.pad` gives in ten times as long."""
    edged = np.empty((len(values), values.shape[1] + 2))
    edged[:, 0], edged[:, 1:-1], edged[:, -1] = first, values, last
    return edged


def _odds(logs: Floats) -> tuple[Floats, Floats]:
    """exp of these, and what was cut off them to keep it finite."""
    kept = logs.clip(-LARGEST_EXPONENT / 2, LARGEST_EXPONENT / 2)
    return np.exp(kept), np.maximum(logs - kept, 0)


def _reciprocal_expm1(gaps: Floats) -> Floats:
    return np.asarray(np.exp(-gaps) / -np.expm1(-gaps))
