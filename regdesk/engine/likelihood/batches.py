"""The likelihoods of many fits at once, each to one of several resamples of the same rows.

A resample is a count for each row, so that all share one design and a single matrix product serves them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices, spans
from regdesk.caching import cached_property
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.newton import BLOCK_ROWS, Likelihood, cross_products
from regdesk.engine.likelihood.running_totals import running_totals
from regdesk.records.rules import Ties

# Fits are taken in groups of about this many cells, which stay in the processor's cache.
CACHED_CELLS = 2**16
# On many rows, reading the design is the cost, and this many fits share one reading.
FEWEST_FITS = 8
MOST_SUMS = 2**19
MOST_PRODUCTS = 2**22
# Exponents are cut off here, which cannot matter to a sum of risks that is within the second limit.
LARGEST_EXPONENT = 680
LARGEST_TOTAL = 1e270


class Batch(ABC):
    """`z` has orthonormal columns. `rows` are those of each resample, and `samples` is each fit's."""

    sample_sizes: Indices
    null_coefficients: Floats

    def __init__(self, likelihood: Likelihood, z: Floats, rows: Indices) -> None:
        self._likelihood, self.z, self.rows = likelihood, z, rows
        self._counts = np.array([np.bincount(drawn, minlength=len(z)) for drawn in rows], float)
        self._group = max(FEWEST_FITS, CACHED_CELLS // len(z))

    @cached_property
    def null_deviances(self) -> Floats:
        return self.evaluate(np.arange(len(self.rows)), self.null_coefficients)[0]

    def likelihood_of(self, sample: int) -> Likelihood:
        return self._likelihood.take(self.rows[sample])

    def evaluate(self, samples: Indices, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each fit's deviance, which is NaN if doubles cannot hold its risks, and its score."""
        both = _in_groups(self._evaluate, self._group, samples, coefficients)
        return both[:, 0], both[:, 1:]

    def derivatives(self, samples: Indices, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each fit's score and information."""
        both = _in_groups(self._derivatives, max(1, MOST_SUMS // (self.z.size + 1)), samples, coefficients)
        for i in np.flatnonzero(np.isnan(both[:, 0, 0]) if both.size else []):
            alone = self.likelihood_of(samples[i]).derivatives(self.z[self.rows[samples[i]]], coefficients[i])
            both[i] = np.vstack([alone.score, alone.information])
        return both[:, 0], both[:, 1:]

    def reach(self, steps: Floats) -> Floats:
        """The most that each step moves the log odds of an event, or of one case's against another's."""
        return _in_groups(self._reach, self._group, steps)

    @abstractmethod
    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats: ...

    @abstractmethod
    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats: ...

    @abstractmethod
    def _reach(self, steps: Floats) -> Floats: ...

    def _cross_products(self, weights: Floats) -> Floats:
        """ZᵀWZ for each row of weights."""
        if self.z.size * self.z.shape[1] > MOST_PRODUCTS:
            return np.array([cross_products(self.z, each) for each in weights])
        products, positions = self._products
        return (weights @ products).take(positions, axis=1)

    @cached_property
    def _products(self) -> tuple[Floats, Indices]:
        """The product of each pair of columns, and where each pair stands among them."""
        first, second = np.triu_indices(self.z.shape[1])
        positions = np.zeros((self.z.shape[1],) * 2, np.intp)
        positions[first, second] = positions[second, first] = np.arange(len(first))
        return self.z[:, first] * self.z[:, second], positions


class BernoulliBatch(Batch):
    def __init__(self, likelihood: Likelihood, z: Floats, rows: Indices) -> None:
        super().__init__(likelihood, z, rows)
        self._against = np.where(likelihood.event, -1.0, 1.0)
        events = likelihood.event[rows].sum(axis=1)
        self.sample_sizes = np.full(len(rows), rows.shape[1])
        self.null_coefficients = np.zeros((len(rows), z.shape[1]))
        self.null_coefficients[:, 0] = np.log(events / (rows.shape[1] - events)) / z[0, 0]

    def _odds_against(self, coefficients: Floats, rows: slice = slice(None)) -> Floats:
        """The odds against each case's own outcome."""
        odds = coefficients @ self.z[rows].T
        odds *= self._against[rows]
        return np.exp(odds.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT, out=odds), out=odds)

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        both = np.zeros((len(samples), 1 + self.z.shape[1]))
        for rows in spans(len(self.z), BLOCK_ROWS):
            counts, odds = self._counts[samples, rows], self._odds_against(coefficients, rows)
            total = 1 + odds
            odds /= total
            odds *= counts
            odds *= self._against[rows]
            both[:, 0] += 2 * np.vecdot(counts, np.log(total, out=total))
            both[:, 1:] -= odds @ self.z[rows]
        return both

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        odds = self._odds_against(coefficients)
        total = 1 + odds
        missed = self._counts[samples] * odds / total
        score = -(missed * self._against) @ self.z
        return np.hstack([score[:, None], self._cross_products(missed / total)])

    def _reach(self, steps: Floats) -> Floats:
        moves = steps @ self.z.T
        return np.asarray(np.abs(moves, out=moves).max(axis=1))


class CoxBatch(Batch):
    """Rows are put latest first, and censored first within a time, so a risk set's sum is a running total.

    By Efron's rule it is a weighted mean of two: those before and after its tied events. Every resample has
    as many risk sets as the one with most events, and the spare ones are not `_real`.
    """

    def __init__(self, likelihood: PartialLikelihood, z: Floats, rows: Indices) -> None:
        order = np.lexsort((likelihood.event, -likelihood.time))
        # A first row that no resample draws gives the running totals a start of zero.
        places, order = np.argsort(order) + 1, np.r_[order[0], order]
        super().__init__(likelihood, z[order], places[rows])
        self._order, time, event = order, likelihood.time[order], likelihood.event[order]
        events = self._counts * event
        self._observed, self.sample_sizes = events @ self.z, events.sum(axis=1).astype(np.intp)
        self.null_coefficients = np.zeros((len(rows), z.shape[1]))

        self._real = np.arange(self.sample_sizes.max()) < self.sample_sizes[:, None]
        event_rows = np.tile(np.arange(len(order)), len(rows)).repeat(events.ravel().astype(np.intp))
        # A run of events at one time, or of censored cases, lies between two of these limits.
        new_run = (time[2:] != time[1:-1]) | (event[2:] != event[1:-1])
        limits, runs = np.flatnonzero(np.r_[True, new_run, True]), np.r_[0, 0, new_run.cumsum()]
        self._ends = np.full((*self._real.shape, 2), len(z))
        self._ends[self._real] = limits[runs[event_rows, None] + [0, 1]]
        before, after = np.take_along_axis(events.cumsum(axis=1)[:, :, None], self._ends, 1).transpose(
            2, 0, 1
        )
        gone = (np.arange(self._real.shape[1]) - before) / np.maximum(after - before, 1)
        gone *= self._real & (likelihood.ties is Ties.EFRON)
        self._shares = np.stack([gone, 1 - gone], axis=2)

    def likelihood_of(self, sample: int) -> Likelihood:
        return self._likelihood.take(self._order[self.rows[sample]])

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        eta, observed, real = self.z @ coefficients.T, self._observed[samples], self._real[samples]
        risk, sets, totals = self._risk_sets(samples, eta)
        deviance = 2 * (np.vecdot(real, np.log(totals)) - np.vecdot(observed, coefficients))
        return np.column_stack([deviance, observed - _expected(risk, sets, real / totals) @ self.z])

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        risk, sets, totals = self._risk_sets(samples, self.z @ coefficients.T)
        weights = self._real[samples] / totals
        sums = running_totals(np.einsum("if,ij->ifj", risk, self.z)).reshape(risk.size, -1)
        means = (sets @ sums).reshape(*totals.shape, -1)
        means *= weights[:, :, None]
        expected = _expected(risk, sets, weights)
        score = self._observed[samples] - expected @ self.z
        return np.hstack([score[:, None], self._cross_products(expected) - means.mT @ means])

    def _reach(self, steps: Floats) -> Floats:
        return np.asarray(np.ptp(steps @ self.z.T, axis=1))

    def _risk_sets(self, samples: Indices, eta: Floats) -> tuple[Floats, "scipy.sparse.csr_array", Floats]:
        """Risks by [case, fit] in place of η; the matrix from running totals to risk sets; their risks."""
        risk = np.exp(eta.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT, out=eta), out=eta)
        risk *= self._counts[samples].T
        ends = (self._ends[samples] * len(samples) + np.arange(len(samples))[:, None, None]).ravel()
        layout = self._shares[samples].ravel(), ends, np.arange(0, len(ends) + 1, 2)
        sets = scipy.sparse.csr_array(layout, (len(ends) // 2, risk.size))
        totals = (sets @ running_totals(risk.copy()).ravel()).reshape(len(samples), -1)
        totals[(totals < 1 / LARGEST_TOTAL) | (totals > LARGEST_TOTAL)] = np.nan
        return risk, sets, totals


def batch_of(likelihood: Likelihood, z: Floats, rows: Indices | None = None) -> Batch:
    """Of these resamples, each of which must have a contrast of outcomes, or of the sample itself."""
    rows = np.arange(len(z))[None] if rows is None else rows
    if isinstance(likelihood, PartialLikelihood):
        return CoxBatch(likelihood, z, rows)
    return BernoulliBatch(likelihood, z, rows)


def _expected(risk: Floats, sets: "scipy.sparse.csr_array", hazards: Floats) -> Floats:
    """The events expected of each case, by [fit, case]."""
    steps = (sets.T @ hazards.ravel()).reshape(risk.shape)
    expected: Floats = running_totals(steps[::-1].copy())[::-1] * risk
    return expected.T


def _in_groups(work: Callable[..., Floats], size: int, *arrays: Floats | Indices) -> Floats:
    starts = range(0, len(arrays[0]), size)
    return np.concatenate([work(*(each[start : start + size] for each in arrays)) for start in starts])
