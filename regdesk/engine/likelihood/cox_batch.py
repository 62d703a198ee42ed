"""The partial likelihoods of many fits at once."""

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT, Batch, Likelihood
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.running_totals import running_totals
from regdesk.records.rules import Ties

# Cutting off the exponents cannot matter to a sum of risks that is within this.
LARGEST_TOTAL = 1e270


class CoxBatch(Batch):
    """Rows are put latest first, and censored first within a time, so a risk set's sum is a running total.

    By Efron's rule it is a weighted mean of two: those before and after its tied events. Every resample has
    as many risk sets as the one with most events, and the spare ones are not `_real`.
    """

    def __init__(self, likelihood: Likelihood, sets: RiskSets, z: Floats, rows: Indices | None) -> None:
        order, rows = sets.latest_first, likelihood.cases[None] if rows is None else rows
        # A first row that no resample draws gives the running totals a start of zero.
        places, order = np.argsort(order) + 1, np.r_[order[0], order]
        super().__init__(likelihood, z[order], places[rows])
        self._order, time, event = order, sets.times_at_risk[order], sets.event[order]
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
        discounts = (np.arange(self._real.shape[1]) - before) / np.maximum(after - before, 1)
        discounts *= self._real & (sets.ties is Ties.EFRON)
        self._shares = np.stack([discounts, 1 - discounts], axis=2)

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


def _expected(risk: Floats, sets: "scipy.sparse.csr_array", hazards: Floats) -> Floats:
    """The events expected of each case, by [fit, case]."""
    steps = (sets.T @ hazards.ravel()).reshape(risk.shape)
    expected: Floats = running_totals(steps[::-1].copy())[::-1] * risk
    return expected.T
