"""Who is at risk at each event time. Every fit and curve of survival reads this."""

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.records.rules import Ties


class RiskSets:
    """Events are taken in the order of `event_rows`, which is that of their times.

    For each of the distinct event `times`, `first` is its first event and `tied` the number of its events.
    For each event, `tie` is its time's position. A case is at risk for the first `times_at_risk` of them.
    """

    def __init__(self, time: Floats, event: Mask, ties: Ties = Ties.BRESLOW) -> None:
        self.time, self.event, self.ties = time, event, ties
        self.event_rows = np.flatnonzero(event)[np.argsort(time[event], kind="stable")]
        self.times, self.first, self.tie, self.tied = np.unique(
            time[self.event_rows], return_index=True, return_inverse=True, return_counts=True
        )
        self.times_at_risk = np.searchsorted(self.times, time, side="right")

    def take(self, rows: Indices) -> "RiskSets":
        return RiskSets(self.time[rows], self.event[rows], self.ties)

    @cached_property
    def discounts(self) -> Floats:
        """Efron's l/d for the l-th of d events at one time, from 0: those d cases count as 1 − l/d each."""
        rank = np.arange(len(self.tie)) - self.first[self.tie]
        return np.asarray(rank / self.tied[self.tie] * (self.ties is Ties.EFRON))

    @cached_property
    def latest_first(self) -> Indices:
        """The cases, so ordered that each risk set leads them and ends in its own events."""
        return np.argsort(self.event - 2 * self.times_at_risk, kind="stable")

    def sizes(self, cases: Mask | slice = slice(None)) -> Indices:
        """How many of these cases are at risk at each event time."""
        leaving = np.bincount(self.times_at_risk[cases], minlength=len(self.times) + 1)
        return leaving[:0:-1].cumsum()[::-1]
