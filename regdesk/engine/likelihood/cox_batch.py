"""The partial likelihoods of many fits at once."""

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT, Batch, Likelihood
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.risks import keeps_digits
from regdesk.engine.likelihood.running_totals import running_totals
from regdesk.records.rules import Ties


class CoxBatch(Batch):
    """The partial likelihoods of many fits, by running totals.

    Rows are put latest first, and censored first within a time, so a risk set's sum is a running total.

    A case is a row where its spell ends, and another that is subtracted where it starts late. By Efron's rule
    the sum is a weighted mean of two totals: those before and after its tied events. Every resample has as
    many risk sets as the one with most events, and the spare ones are not `real`.
    """

    def __init__(self, likelihood: Likelihood, sets: RiskSets, z: Floats, rows: Indices | None) -> None:
        rows = likelihood.cases[None] if rows is None else rows
        cases, time, signs, event = _changes(sets)
        # Among the rows of a case, the last stands for it.
        places = np.zeros(len(z), np.intp)
        np.maximum.at(places, cases, np.arange(len(cases)))
        super().__init__(likelihood, z[cases], places[rows])
        self._sets, self._cases, self._n = sets, cases, rows.shape[1]
        counts = self._counts[:, places[cases]]
        self._weights, events = counts * signs, counts * event
        self._to_cases = scipy.sparse.csr_array((np.ones(len(cases)), (np.arange(len(cases)), places[cases])))
        self._observed, self.sample_sizes = events @ self.z, events.sum(axis=1).astype(np.intp)
        self.null_coefficients = np.zeros((len(rows), z.shape[1]))

        self.real = np.arange(self.sample_sizes.max()) < self.sample_sizes[:, None]
        event_rows = np.zeros(self.real.shape, np.intp)
        event_rows[self.real] = np.tile(np.arange(len(cases)), len(rows)).repeat(
            events.ravel().astype(np.intp)
        )
        event_rows = np.where(self.real, event_rows, event_rows[:, :1])
        self.event_cases = cases[event_rows]
        # A run is the events at one time, or the other rows there. Totals are needed only where one ends.
        new_run = np.r_[True, (time[1:] != time[:-1]) | (event[1:] != event[:-1])]
        self._runs, limits = new_run.cumsum() - 1, np.flatnonzero(np.r_[new_run, True])
        self._by_run = scipy.sparse.csr_array((np.ones(len(cases)), np.arange(len(cases)), limits))
        ends, so_far = [self._runs[event_rows] - 1, self._runs[event_rows]], events.cumsum(axis=1)
        before, after = (np.take_along_axis(so_far, limits[each + 1] - 1, 1) for each in ends)
        self._ends = np.stack(ends, axis=2)
        discounts = (np.arange(self.real.shape[1]) - before) / (after - before)
        discounts *= self.real & (sets.ties is Ties.EFRON)
        self._shares = np.stack([discounts, 1 - discounts], axis=2)
        if sets.competing is not None:
            self._add_competing(time, event_rows)
        self._ends = self._ends.astype(np.int32)

    def _add_competing(self, time: Indices, event_rows: Indices) -> None:
        """Their running total is a third part of each risk set, with the resample's own weights."""
        uncensored, count = np.ones((len(self.rows), len(self._sets.time))), len(self._sets.times)
        for own, cases in zip(uncensored, self._cases[self.rows], strict=True):
            own[cases] = self._sets.take(cases).uncensored
        uncensored = uncensored[:, self._cases]
        after_event = (time > count) | ((time == count) & (self._weights < 0))
        self._weights /= np.where(after_event, uncensored, 1)
        ends = np.searchsorted(-time, -count - time[event_rows], side="right") - 1
        self._ends = np.dstack([self._ends, self._runs[ends]])
        self._shares = np.dstack([self._shares, np.take_along_axis(uncensored, event_rows, 1)])

    def likelihood_of(self, sample: int) -> Likelihood:
        return self._likelihood.take(self._cases[self.rows[sample]])

    def sums(self, samples: Indices, *values: Floats) -> list[Floats]:
        """Of each array by [fit, case], the sums over the risk sets of each fit's sample."""
        sets, weights = self._sets_of(samples), self._weights[samples]
        totals = (
            running_totals(self._by_run @ (each.take(self._cases, axis=1) * weights).T) for each in values
        )
        return [(sets @ each.ravel()).reshape(len(samples), -1) for each in totals]

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        eta, observed, real = self.z @ coefficients.T, self._observed[samples], self.real[samples]
        risk, sets, totals = self._risk_sets(samples, eta)
        deviance = 2 * (np.vecdot(real, np.log(totals)) - np.vecdot(observed, coefficients))
        return np.column_stack([deviance, observed - self._expected(risk, sets, real / totals) @ self.z])

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        risk, sets, totals = self._risk_sets(samples, self.z @ coefficients.T)
        weights = self.real[samples] / totals
        expected = self._expected(risk, sets, weights)
        sets.data *= weights.repeat(self._ends.shape[2])
        between = self._products_of_means(sets, running_totals(self._sums_by_run(risk)))
        score = self._observed[samples] - expected @ self.z
        if not self._sets.is_nested:
            expected = (expected @ self._to_cases).clip(0)
        return np.hstack([score[:, None], self._cross_products(expected) - between])

    def _products_of_means(self, sets: "scipy.sparse.csr_array", sums: Floats) -> Floats:
        """MᵀM for each fit, where M = `sets` × `sums`. With many ties, the tridiagonal setsᵀsets is small."""
        runs, fits, width = sums.shape
        if 2 * runs > self.real.shape[1] or self._sets.competing is not None:
            means = (sets @ sums.reshape(runs * fits, width)).reshape(fits, self.real.shape[1], width)
            return np.asarray(means.mT @ means)
        diagonal = np.bincount(sets.indices, sets.data**2, runs * fits).reshape(runs, fits, 1)
        beside = np.bincount(sets.indices[1::2], sets.data[::2] * sets.data[1::2], runs * fits)
        mixed = diagonal / 2 * sums
        mixed[1:] += beside.reshape(runs, fits, 1)[1:] * sums[:-1]
        half = sums.transpose(1, 2, 0) @ mixed.transpose(1, 0, 2)
        return np.asarray(half + half.mT)

    def _risk_sets(self, samples: Indices, eta: Floats) -> tuple[Floats, "scipy.sparse.csr_array", Floats]:
        """Risks by [case, fit] in place of η; the matrix from running totals to risk sets; their risks."""
        risk = np.exp(eta.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT, out=eta), out=eta)
        risk *= self._weights[samples].T
        sets = self._sets_of(samples)
        totals = (sets @ running_totals(self._by_run @ risk).ravel()).reshape(len(samples), -1)
        totals[~keeps_digits(self._sets, totals, self._n)] = np.nan
        return risk, sets, totals

    def _sets_of(self, samples: Indices) -> "scipy.sparse.csr_array":
        # In the integers that scipy would convert them to, and in long rows, which numpy is quick along.
        ends = self._ends[samples].reshape(len(samples), -1)
        ends *= len(samples)
        ends += np.arange(len(samples), dtype=np.int32)[:, None]
        starts = np.arange(0, ends.size + 1, self._ends.shape[2], dtype=np.int32)
        layout = self._shares[samples].ravel(), ends.ravel(), starts
        return scipy.sparse.csr_array(layout, (len(starts) - 1, self._by_run.shape[0] * len(samples)))

    def _sums_by_run(self, risk: Floats) -> Floats:
        """Of risk × z, by [run, fit, column]."""
        runs, fits = self._by_run.shape[0], risk.shape[1]
        places = (self._runs * fits)[:, None] + np.arange(fits)
        layout = risk.ravel(), places.ravel(), np.arange(0, risk.size + 1, fits)
        sums = scipy.sparse.csc_array(layout, (runs * fits, len(risk))) @ self.z
        return np.asarray(sums.reshape(runs, fits, -1))

    def _expected(self, risk: Floats, sets: "scipy.sparse.csr_array", hazards: Floats) -> Floats:
        """The events expected of each case, by [fit, case]."""
        steps = (sets.T @ hazards.ravel()).reshape(-1, risk.shape[1])
        expected: Floats = running_totals(steps[::-1].copy())[::-1].take(self._runs, axis=0)
        expected *= risk
        return expected.T


def _changes(sets: RiskSets) -> tuple[Indices, Indices, Floats, Mask]:
    """For each row in order: its case, the position of its time, its sign, and whether it is an event.

    A first row of sign 0 gives the running totals a start of zero. Those never at risk come last.
    """
    spells, count = sets.spells, len(sets.times)
    late, idle = spells.starts > 0, np.flatnonzero(np.bincount(spells.cases, minlength=len(sets.time)) == 0)
    cases = np.r_[0, spells.cases, spells.cases[late], idle]
    time = np.r_[2 * count + 1, spells.ends, spells.starts[late], np.zeros_like(idle)]
    signs = np.repeat([0.0, 1, -1, 0], [1, len(spells.cases), late.sum(), len(idle)])
    event = sets.event[cases] & (signs > 0)
    order = np.argsort(event - 2 * time, kind="stable")
    return cases[order], time[order], signs[order], event[order]
