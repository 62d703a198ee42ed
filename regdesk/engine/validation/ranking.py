"""The order of the cases by each of many scores, and the pairs that each puts in order.

Scores and weights are indexed [score, case].
"""

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.likelihood.concordance import ROUNDING, in_time
from regdesk.engine.likelihood.risk_sets import RiskSets

# Up to this many cases it is quickest to compare every pair, for this many events at a time.
FEW_CASES = 640
EVENTS_AT_ONCE = 16


class Ranking:
    """The cases' ranks by each of many scores. A rank is the number of cases with a lower score."""

    def __init__(self, scores: Floats) -> None:
        count, n = self._shape = scores.shape
        self._starts = n * np.arange(count)[:, None]
        self._order = np.argsort(scores) + self._starts
        ordered = scores.take(self._order)
        rises = np.ones(scores.shape, bool)
        rises[:, 1:] = np.diff(ordered) > ROUNDING * (ordered[:, -1:] - ordered[:, :1])
        places = np.arange(scores.size)
        self._cells = np.empty(scores.size, np.intp)
        self._cells[self._order.ravel()] = (
            places if rises.all() else np.maximum.accumulate(places * rises.ravel())
        )

    @property
    def ranks(self) -> Indices:
        return np.asarray(self._cells.reshape(self._shape) - self._starts)

    def tally(self, weights: Floats) -> Floats:
        """The weight at each rank."""
        weights = np.broadcast_to(weights, self._shape).ravel()
        return np.bincount(self._cells, weights, len(weights)).reshape(self._shape).astype(float, copy=False)

    def in_order(self, values: Floats) -> Floats:
        return np.asarray(values.take(self._order))


def totals_below(tally: Floats) -> Floats:
    """The weight below each rank, and last the whole."""
    totals = np.zeros((len(tally), tally.shape[1] + 1))
    np.cumsum(tally, axis=1, out=totals[:, 1:])
    return totals


def pairs_in_order(upper: Floats, lower: Floats, lower_below: Floats) -> Floats:
    """Of two tallies, the weight of the pairs in which the first has the higher rank, ties counting half."""
    return np.asarray(np.vecdot(upper, lower_below[:, 1:]) - np.vecdot(upper, lower) / 2)


class ComparablePairs:
    """The pairs that Harrell's C compares: each event, with the cases that outlast it in its stratum."""

    def __init__(self, sets: RiskSets) -> None:
        cases, when, signs, event = in_time(sets)
        order = np.argsort(when, kind="stable")
        self._cases, self._when, self._signs = cases[order], when[order], signs[order]
        self._event = event[order]

    def concordances(self, scores: Floats, counts: Floats) -> Floats:
        """Harrell's C with the cases counted so often, and below it with each counted once."""
        own = counts.take(self._cases, axis=1)
        weights = np.array([own, np.ones_like(own)]) * self._signs
        later = weights.sum(axis=2, keepdims=True) - weights.cumsum(axis=2)
        last = np.searchsorted(self._when, self._when[self._event], side="right") - 1
        pairs = np.vecdot(weights[:, :, self._event], later[:, :, last])
        excess = _excess(scores.take(self._cases, axis=1), weights, self._when, self._event)
        return np.asarray((1 + excess / pairs) / 2)


def _excess(scores: Floats, weights: Floats, when: Indices, event: Mask) -> Floats:
    """The pairs in order less those out of order, for each set of weights. Cases are in order of time.

    Many are split in two at a time, so that every event before it is comparable with every case after.
    """
    if when[0] == when[-1]:
        return np.zeros(weights.shape[:2])
    ranking = Ranking(scores)
    if len(when) <= FEW_CASES:
        return _excess_pair_by_pair(ranking.ranks, weights, when, event)
    changes = np.flatnonzero(np.diff(when)) + 1
    split = changes[np.abs(changes - len(when) / 2).argmin()]
    late = np.arange(len(when)) >= split
    excess = np.zeros(weights.shape[:2])
    for own, each in zip(excess, weights, strict=True):
        events, others = ranking.tally(each * (event & ~late)), ranking.tally(each * late)
        below = totals_below(others)
        own += 2 * pairs_in_order(events, others, below) - events.sum(axis=1) * below[:, -1]
    for half in (slice(split), slice(split, None)):
        excess += _excess(np.ascontiguousarray(scores[:, half]), weights[:, :, half], when[half], event[half])
    return excess


def _excess_pair_by_pair(ranks: Indices, weights: Floats, when: Indices, event: Mask) -> Floats:
    """In small integers, of which the processor takes many at once."""
    small, counts = ranks.astype(np.int16), weights[0].astype(np.int16)
    events, balances = np.flatnonzero(event), np.zeros(weights.shape, np.int32)
    for some in (events[span] for span in spans(len(events), EVENTS_AT_ONCE)):
        later = slice(some[0], None)
        order = small[:, some, None] - small[:, None, later]
        np.sign(order, out=order)
        order *= (when[some, None] < when[later]).astype(np.int16)
        balances[0, :, later] += np.einsum("se,sec->sc", counts[:, some], order)
        balances[1, :, later] += order.sum(axis=1, dtype=np.int16)
    return np.asarray(np.vecdot(weights, balances))
