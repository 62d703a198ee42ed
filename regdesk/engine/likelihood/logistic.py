"""The likelihood of a yes/no outcome."""

import math
from typing import Self

import numpy as np
from scipy.special import expit

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.likelihood.concordance import pair_counts
from regdesk.engine.likelihood.firth import Firth
from regdesk.engine.likelihood.independent import IndependentCases
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT, Batch, Likelihood
from regdesk.engine.likelihood.newton import BLOCK_ROWS
from regdesk.engine.likelihood.risk_sets import RiskSets


class Bernoulli(IndependentCases):
    """P(event) = μ = 1/(1 + exp(−η))."""

    self_concordant = True

    def __init__(self, event: Mask) -> None:
        self.event, self.sign = event, np.where(event, 1.0, -1.0)
        self.n = self.sample_size = len(event)
        self.events = int(event.sum())

    def take(self, rows: Indices) -> Self:
        return type(self)(self.event[rows])

    def unit_deviances(self, eta: Floats) -> Floats:
        return np.asarray(2 * (np.log1p(np.exp(-np.abs(eta))) - np.minimum(self.sign * eta, 0)))

    def residuals(self, eta: Floats) -> Floats:
        """y − μ, from the tail so that it keeps its digits near 0."""
        residuals: Floats = self.sign * expit(-self.sign * eta)
        return residuals

    def curvatures(self, eta: Floats) -> Floats:
        """μ(1 − μ)."""
        tail = np.exp(-np.abs(eta))
        return np.asarray(tail / (1 + tail) ** 2)

    @property
    def null_predictor(self) -> float:
        return math.log(self.events / (self.n - self.events))

    def is_informative(self, rows: Indices) -> Mask:
        events = self.event[rows]
        return np.asarray(events.any(axis=-1) & ~events.all(axis=-1))

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return BernoulliBatch(self, z, rows)

    def penalised(self) -> Firth:
        return Firth(self)

    @property
    def sets(self) -> RiskSets:
        """Risk sets with one time for all the cases, in which Harrell's C is the AUC."""
        return RiskSets(np.zeros(len(self.event)), self.event)

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        """The numerator and denominator of the AUC."""
        return pair_counts(eta, self.sets.take(rows))


class BernoulliBatch(Batch):
    """The logistic likelihoods of many fits, with one exponential for each case."""

    def __init__(self, likelihood: Likelihood, z: Floats, rows: Indices | None) -> None:
        super().__init__(likelihood, z, rows)
        rows, self._against = self.rows, z * np.where(likelihood.event, -1.0, 1.0)[:, None]
        events = likelihood.event[rows].sum(axis=1)
        self.sample_sizes = np.full(len(rows), rows.shape[1])
        self.null_coefficients = np.zeros((len(rows), z.shape[1]))
        self.null_coefficients[:, 0] = np.log(events / (rows.shape[1] - events)) / z[0, 0]

    def _odds_against(self, coefficients: Floats, rows: slice = slice(None)) -> Floats:
        """The odds against each case's own outcome."""
        odds = coefficients @ self._against[rows].T
        return np.exp(odds.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT, out=odds), out=odds)

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        both = np.zeros((len(samples), 1 + self.z.shape[1]))
        for rows in spans(len(self.z), BLOCK_ROWS):
            counts, odds = self._counts[samples, rows], self._odds_against(coefficients, rows)
            total = 1 + odds
            odds /= total
            odds *= counts
            both[:, 0] += 2 * np.vecdot(counts, np.log(total, out=total))
            both[:, 1:] -= odds @ self._against[rows]
        return both

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        odds = self._odds_against(coefficients)
        total = 1 + odds
        missed = self._counts[samples] * odds / total
        score = -(missed @ self._against)
        return np.hstack([score[:, None], self._cross_products(missed / total)])
