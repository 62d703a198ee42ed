"""Who is at risk at each event time. Every fit and curve of survival reads this."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.records.rules import Ties


@dataclass(frozen=True, eq=False)
class Spells:
    """The stretches of event times over which cases are at risk.

    Each of `cases` is at risk, with a weight, at the event times from `starts` up to `ends`. The spells after
    a competing event follow the others, and number the event times on from the last.
    """

    cases: Indices
    starts: Indices
    ends: Indices
    weights: Floats


@dataclass(frozen=True, eq=False)
class RiskSets:
    """The cases' follow-up, and who is at risk at each event time.

    A case is at risk on (entry, time], within its stratum. With `counts`, a row stands for so many.

    The `competing` cases stay at risk after their time T, with Fine and Gray's weight G(t−)/G(T−), where G is
    the Kaplan–Meier estimate of remaining uncensored in their stratum.

    The distinct event `times` run stratum by stratum, and the events are in that order in `event_rows`.
    """

    time: Floats
    event: Mask
    ties: Ties = Ties.BRESLOW
    entry: Floats | None = None
    strata: Indices | None = None
    competing: Mask | None = None
    counts: Indices | None = None

    def take(self, rows: Indices | Mask) -> "RiskSets":
        """With one case for each of these rows."""
        arrays: dict[str, Any] = {
            name: each[rows]
            for name in ("time", "event", "entry", "strata", "competing")
            if (each := getattr(self, name)) is not None
        }
        return RiskSets(ties=self.ties, **arrays)

    @cached_property
    def event_rows(self) -> Indices:
        rows = np.flatnonzero(self.event)
        rows = rows[np.argsort(self.leaves[rows], kind="stable")]
        return rows if self.counts is None else rows.repeat(self.counts[rows])

    @cached_property
    def tie(self) -> Indices:
        """For each event, the position of its time."""
        return self.leaves[self.event_rows] - 1

    @cached_property
    def tied(self) -> Indices:
        """For each event time, the number of its events."""
        return np.bincount(self.tie)

    @cached_property
    def first(self) -> Indices:
        """For each event time, its first event."""
        return np.asarray(self.tied.cumsum() - self.tied)

    @cached_property
    def times(self) -> Floats:
        return self.time[self.event_rows[self.first]]

    @cached_property
    def enters(self) -> Indices:
        """For each case, the position of the first event time at which it can be at risk."""
        return self.positions(-np.inf if self.entry is None else self.entry)

    @cached_property
    def leaves(self) -> Indices:
        """For each case, the position of the first event time past its own time."""
        return self.positions(self.time)

    def positions(self, times: Floats | float) -> Indices:
        """For each case, the event times in earlier strata, and those in its own up to this time."""
        ranks = np.searchsorted(self._grid, times, side="right") + self._offsets
        return ranks if self.strata is None else np.searchsorted(self._keys, ranks, side="right")

    @cached_property
    def is_nested(self) -> bool:
        """Whether each risk set holds all the later ones, so that their sums need no subtraction."""
        return self.competing is None and not self.enters.any()

    @cached_property
    def discounts(self) -> Floats:
        """Efron's l/d for the l-th of d events at one time, from 0: those d cases count as 1 − l/d each."""
        rank = np.arange(len(self.tie)) - self.first[self.tie]
        return np.asarray(rank / self.tied[self.tie] * (self.ties is Ties.EFRON))

    @cached_property
    def ties_matter(self) -> bool:
        return bool(self.discounts.any())

    @cached_property
    def censoring(self) -> "RiskSets":
        """The same follow-up, with censoring as the event."""
        censored = ~self.event if self.competing is None else ~(self.event | self.competing)
        return replace(self, event=censored, ties=Ties.BRESLOW, competing=None)

    @cached_property
    def uncensored(self) -> Floats:
        """G(T−) for each case."""
        sets = self.censoring
        shares = sets.tied / sets.sizes()
        # Nobody outlasts a time at which all are censored, so it must not reach the next stratum.
        logs = np.r_[0, np.log1p(-np.where(shares < 1, shares, 0)).cumsum()]
        return np.asarray(np.exp(logs[sets.positions(np.nextafter(self.time, -np.inf))] - logs[sets.enters]))

    @cached_property
    def spells(self) -> Spells:
        cases, starts, ends = np.arange(len(self.time)), self.enters, self.leaves
        weights = np.ones(len(cases))
        if self.competing is not None:
            others, count = np.flatnonzero(self.competing), len(self.times)
            cases, weights = np.r_[cases, others], np.r_[weights, 1 / self.uncensored[others]]
            starts = np.r_[starts, count + ends[others]]
            ends = np.r_[ends, count + self.positions(np.inf)[others]]
        weights = weights if self.counts is None else weights * self.counts[cases]
        real = starts < ends
        return Spells(cases[real], starts[real], ends[real], weights[real])

    @cached_property
    def time_weights(self) -> Floats:
        """A row of 1 for the spells of follow-up, and one of G(t−) for any after a competing event."""
        ones = np.ones((1, len(self.times)))
        if self.competing is None:
            return ones
        return np.vstack([ones, self.uncensored[self.event_rows[self.first]]])

    @cached_property
    def changes(self) -> "scipy.sparse.csr_array":
        """The weights that join the risk set and leave it, by [event time, case], going back in time."""
        spells, count = self.spells, self.time_weights.size
        late = spells.starts > 0
        at = count - np.r_[spells.ends, spells.starts[late]], np.r_[spells.cases, spells.cases[late]]
        weights = np.r_[spells.weights, -spells.weights[late]]
        return scipy.sparse.csr_array((weights, at), (count, len(self.time)))

    @cached_property
    def failures(self) -> "scipy.sparse.csr_array":
        """The events, by [event time, case]."""
        shape = len(self.times), len(self.time)
        return scipy.sparse.csr_array((np.ones(len(self.tie)), (self.tie, self.event_rows)), shape)

    @cached_property
    def events_by_time(self) -> "scipy.sparse.csr_array":
        """The same by [event time, event]."""
        count = len(self.tie)
        return scipy.sparse.csr_array(
            (np.ones(count), (self.tie, np.arange(count))), (len(self.times), count)
        )

    @cached_property
    def latest_first(self) -> Indices:
        """The cases, so ordered that each of nested risk sets leads them and ends in its own events."""
        return np.argsort(self.event - 2 * self.leaves, kind="stable")

    def sizes(self, cases: Mask | None = None) -> Floats:
        """How many of all the cases, or of these, are at risk at each event time."""
        counted = np.ones(len(self.time)) if cases is None else cases.astype(float)
        sums = (self.changes @ counted).cumsum()[::-1].reshape(self.time_weights.shape)
        return np.asarray((sums * self.time_weights).sum(axis=0))

    @cached_property
    def _grid(self) -> Floats:
        return np.unique(self.time[self.event])

    @cached_property
    def _offsets(self) -> Indices:
        """What lays the strata's ranks in time end to end."""
        return np.zeros(len(self.time), np.intp) if self.strata is None else self.strata * len(self._grid)

    @cached_property
    def _keys(self) -> Indices:
        ranks = np.searchsorted(self._grid, self.time[self.event], side="right")
        return np.unique(ranks + self._offsets[self.event])
