"""The exact conditional likelihood of matched sets, by the recursion of Gail, Lubin and Rubinstein (1981)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.interface import Batch
from regdesk.engine.likelihood.newton import Derivatives
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.shift_invariant import ShiftInvariant
from regdesk.engine.sandwich import group_totals

IMPOSSIBLE = -1e300


@dataclass(frozen=True, eq=False)
class _Recursion:
    """What the recursion finds.

    Each has a row for each fit. The lists have an entry for each place in a set, by [fit, set, k − 1].
    `shares` is the chance that the member in that place is marked, given that k are up to there. `variances`
    is that mark's variance, times the chance of k.
    """

    deviances: Floats
    residuals: Floats
    shares: list[Floats]
    variances: list[Floats]


class ConditionalLikelihood(ShiftInvariant):
    """The chance that just these members of a set had the event, given how many of them did.

    The recursion marks the set's rarer outcome. A set with one outcome says nothing, and plays no part.
    """

    strata: Indices
    cost = 6

    def __init__(self, event: Mask, sets: Indices) -> None:
        self.event, self.strata = event, np.unique(sets, return_inverse=True)[1]
        self.n = len(event)
        # As a stratified Cox model would have them, with one time for all.
        self.sets = RiskSets(np.zeros(self.n), event, strata=self.strata)
        self.events = self.sample_size = int(event.sum())
        sizes, events = np.bincount(self.strata), np.bincount(self.strata, event).astype(np.intp)
        marks = np.minimum(events, sizes - events)
        self._signs = np.where(marks == events, 1.0, -1.0)[self.strata]
        self._informative: Mask = (marks > 0)[self.strata]
        self._marked = (event == (self._signs > 0)) & self._informative
        self.self_concordant = bool(marks.max() <= 1)
        # The largest sets lead, so those that have a member in any place are the first few.
        order = np.argsort(-sizes * (marks > 0), kind="stable")[: np.count_nonzero(marks)]
        members, starts = np.argsort(self.strata, kind="stable"), (sizes.cumsum() - sizes)[order]
        self._places = [members[starts[sizes[order] > i] + i] for i in range(sizes[order].max(initial=1))]
        self._marks = marks[order]

    @property
    def informative(self) -> Mask:
        return self._informative

    def take(self, rows: Indices) -> Self:
        """The second copies of a set's rows are another set, and so on."""
        order = np.argsort(rows, kind="stable")
        copies = np.empty_like(rows)
        copies[order] = np.arange(len(rows)) - np.searchsorted(rows[order], rows[order])
        return type(self)(self.event[rows], self.strata[rows] + copies * self.n)

    def is_informative(self, rows: Indices) -> Mask:
        events = self.event[rows]
        informative = self._informative[rows]
        return np.asarray((informative & events).any(axis=-1) & (informative & ~events).any(axis=-1))

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return ConditionalBatch(self, z, rows)

    def deviance(self, eta: Floats) -> float:
        return float(self.recursion(eta[None]).deviances[0])

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        found = self.recursion((x @ coefficients)[None])
        return Derivatives(float(found.deviances[0]), found.residuals[0] @ x, self.informations(x, found)[0])

    def residuals(self, eta: Floats) -> Floats:
        """The event less its chance π, given the set's number of events."""
        return np.asarray(self.recursion(eta[None]).residuals[0])

    def variances(self, eta: Floats) -> Floats:
        """π(1 − π)."""
        missed = np.abs(self.residuals(eta)).clip(max=1)
        return np.asarray(missed * (1 - missed))

    def deviance_residuals(self, eta: Floats) -> Floats:
        """As in a logistic model whose risks are π."""
        residuals = self.residuals(eta)
        return np.asarray(np.sign(residuals) * np.sqrt(-2 * np.log1p(-np.abs(residuals).clip(max=1 - 1e-16))))

    def score_residuals(self, x: Floats, eta: Floats) -> Floats:
        return super().score_residuals(self._centred(x, self.variances(eta)), eta)

    def leverages(self, whitened: Floats, eta: Floats) -> Floats:
        """Those of a logistic model with these variances and a constant for each set, less the constant's."""
        return super().leverages(self._centred(whitened, self.variances(eta)), eta)

    def recursion(self, eta: Floats, counts: Floats | None = None) -> _Recursion:
        """Run the recursion, with a row of η for each fit.

        `counts` says, by case, how often each fit has its set.
        """
        counts = np.ones_like(eta) if counts is None else counts
        eta, of_sets = eta * self._signs, counts[:, self._places[0]]
        wanted = np.arange(self._marks.max(initial=0) + 1) == self._marks[:, None]
        # The log of the sum of exp(Σ η) over every choice of k among the members so far.
        logs, shares = np.full((len(eta), *wanted.shape), IMPOSSIBLE), []
        logs[..., 0] = 0
        for cases in self._places:
            own = logs[:, : len(cases)]
            marked = own[..., :-1] + eta[:, cases, None]
            shares.append(expit(marked - own[..., 1:]))
            own[..., 1:] = np.logaddexp(marked, own[..., 1:])
        deviances = 2 * (np.vecdot(of_sets, logs[:, wanted]) - (counts * eta) @ self._marked)

        chances, expected, variances = wanted * of_sets[:, :, None], np.zeros_like(eta), []
        for cases, share in zip(self._places[::-1], shares[::-1], strict=True):
            own = chances[:, : len(cases)]
            marked = own[..., 1:] * share
            expected[:, cases] = marked.sum(axis=2)
            variances.append(marked * (1 - share))
            own[..., 1:] -= marked
            own[..., :-1] += marked
        return _Recursion(
            deviances, (counts * self._marked - expected) * self._signs, shares, variances[::-1]
        )

    def informations(self, x: Floats, found: _Recursion) -> Floats:
        """For each fit, the covariance of Σ x over the marked members, as a sum over their places."""
        fits, width = len(found.deviances), x.shape[1]
        means = np.zeros((fits, len(self._marks), self._marks.max(initial=0) + 1, width))
        total = np.zeros((fits, width, width))
        for cases, share, variance in zip(self._places, found.shares, found.variances, strict=True):
            own = means[:, : len(cases)]
            gaps = x[cases, None] + own[:, :, :-1] - own[:, :, 1:]
            own[:, :, 1:] += share[..., None] * gaps
            gaps = (gaps * np.sqrt(variance)[..., None]).reshape(fits, variance[0].size, width)
            total += gaps.mT @ gaps
        return total

    def _centred(self, x: Floats, weights: Floats) -> Floats:
        """Less its weighted mean in each set."""
        sums, totals = group_totals(x * weights[:, None], self.strata), np.bincount(self.strata, weights)
        return np.asarray(x - (sums / np.where(totals > 0, totals, 1)[:, None])[self.strata])


class ConditionalBatch(Batch):
    """The conditional likelihoods of many fits, to resamples that hold whole sets."""

    _likelihood: ConditionalLikelihood

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        found = self._likelihood.recursion(coefficients @ self.z.T, self._counts[samples])
        return np.column_stack([found.deviances, found.residuals @ self.z])

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        found = self._likelihood.recursion(coefficients @ self.z.T, self._counts[samples])
        return np.hstack([(found.residuals @ self.z)[:, None], self._likelihood.informations(self.z, found)])
