"""The relative risks exp(η) of the cases, summed over each risk set.

They form a matrix by [event time, case], which is too large to hold and is only ever multiplied by.
"""

from abc import ABC, abstractmethod

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.running_totals import running_totals

# The squares of sums of risks within this, and of their reciprocals, stay finite.
LARGEST_TOTAL = 1e130
# A running total that subtracts has enough digits left if it falls by less than this for each case.
MOST_CANCELLED = 1e3
NOBODY = -1e300


class Risks(ABC):
    """The sums of the relative risks, at one linear predictor.

    η is measured from the `origins` of the event times, so that nothing overflows. `own` is each case's risk
    at its last event time, and `totals` the risk in each event's risk set.
    """

    def __init__(self, sets: RiskSets, origins: Floats, own: Floats) -> None:
        self._sets, self.origins, self.own = sets, origins, own
        self.totals: Floats = self.at_risk(np.ones((len(own), 1)))[sets.tie, 0]
        if sets.ties_matter:
            self.totals -= sets.discounts * (sets.failures @ own)[sets.tie]

    @abstractmethod
    def at_risk(self, x: Floats) -> Floats:
        """For each event time, the sum of risk × x over its risk set."""

    @abstractmethod
    def over_time(self, values: Floats) -> Floats:
        """For each case, the sum of risk × these values over the event times at which it is at risk."""

    def failing(self, x: Floats) -> Floats:
        """For each event time, the sum of risk × x over its events."""
        return np.asarray(_scaled(self._sets.failures, self.own) @ x)


def risks_of(sets: RiskSets, eta: Floats) -> Risks:
    """The risks by running totals, or by a tree if they are so far apart that totals lose their digits."""
    quick = RunningRisks(sets, eta)
    return quick if keeps_digits(sets, quick.totals, len(eta)) else TreeRisks(sets, eta)


def keeps_digits(sets: RiskSets, totals: Floats, n: int) -> Mask:
    """Whether running totals of n cases gave these rightly. There may be a row of them for each fit."""
    least, most = totals.min(axis=-1), totals.max(axis=-1)
    in_range = (least > 1 / LARGEST_TOTAL) & (most < LARGEST_TOTAL)
    return np.asarray(in_range & (sets.is_nested | (most / MOST_CANCELLED / max(n, 100) < least)))


class RunningRisks(Risks):
    """Risks summed by running totals.

    Going back in time, a risk is added where its spell ends and subtracted where it starts.
    """

    def __init__(self, sets: RiskSets, eta: Floats) -> None:
        origin = eta[sets.spells.cases].max()
        own = np.exp(np.minimum(eta - origin, 0))
        self._changes = _scaled(sets.changes, own)
        super().__init__(sets, np.full(len(sets.times), origin), own)

    def at_risk(self, x: Floats) -> Floats:
        return _merged(running_totals(self._changes @ x)[::-1], self._sets.time_weights)

    def over_time(self, values: Floats) -> Floats:
        return np.asarray(self._changes.T @ running_totals(_split(values, self._sets.time_weights))[::-1])


class TreeRisks(Risks):
    """Risks summed by a segment tree over the event times, which only adds and has an origin in each node.

    Node j has the children 2j and 2j + 1. A spell is held by the few nodes that together cover it.
    """

    def __init__(self, sets: RiskSets, eta: Floats) -> None:
        spells, count = sets.spells, sets.time_weights.size
        first = 1 << (count - 1).bit_length()
        self._leaves = slice(first, first + count)
        self._levels = [np.arange(2**depth, 2 ** (depth + 1)) for depth in range(1, first.bit_length())]
        nodes, held = _cover(spells.starts + first, spells.ends + first)
        logs = (eta[spells.cases] + np.log(spells.weights))[held]
        highest = np.full(2 * first, NOBODY)
        np.maximum.at(highest, nodes, logs)
        for level in self._levels:
            highest[level] = np.maximum(highest[level], highest[level // 2])
        layout = np.exp(logs - highest[nodes]), (nodes, spells.cases[held])
        self._held = scipy.sparse.csr_array(layout, (2 * first, len(eta)))
        self._ratios = [np.exp(highest[level // 2] - highest[level])[:, None] for level in self._levels]
        logs = highest[self._leaves].reshape(sets.time_weights.shape) + np.log(sets.time_weights)
        origins = logs.max(axis=0)
        self._weights = np.exp(logs - origins)
        super().__init__(sets, origins, np.exp(np.where(sets.event, eta - origins[sets.leaves - 1], -np.inf)))

    def at_risk(self, x: Floats) -> Floats:
        sums = self._held @ x
        for level, ratios in zip(self._levels, self._ratios, strict=True):
            sums[level] += ratios * sums[level // 2]
        return _merged(sums[self._leaves], self._weights)

    def over_time(self, values: Floats) -> Floats:
        sums = np.zeros((self._held.shape[0], values.shape[1]))
        sums[self._leaves] = _split(values, self._weights)
        for level, ratios in zip(self._levels[::-1], self._ratios[::-1], strict=True):
            children = ratios * sums[level]
            sums[level[::2] // 2] = children[::2] + children[1::2]
        return np.asarray(self._held.T @ sums)


def _cover(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """The nodes that cover each range of leaves, and whose range each is."""
    nodes: list[Indices] = []
    owners: list[Indices] = []
    ranges = np.arange(len(starts))
    while len(ranges):
        left, right = starts % 2 == 1, ends % 2 == 1
        nodes += starts[left], ends[right] - 1
        owners += ranges[left], ranges[right]
        starts, ends = (starts + 1) // 2, ends // 2
        starts, ends, ranges = (each[starts < ends] for each in (starts, ends, ranges))
    return np.concatenate(nodes), np.concatenate(owners)


def _scaled(matrix: "scipy.sparse.csr_array", risk: Floats) -> "scipy.sparse.csr_array":
    layout = matrix.data * risk[matrix.indices], matrix.indices, matrix.indptr
    return scipy.sparse.csr_array(layout, matrix.shape)


def _merged(sums: Floats, weights: Floats) -> Floats:
    """The sums at each event time, from those of each kind of spell."""
    if len(weights) == 1:
        return sums
    return np.asarray(np.einsum("kt,ktj->tj", weights, sums.reshape(*weights.shape, -1)))


def _split(values: Floats, weights: Floats) -> Floats:
    """The transpose of `_merged`, as a new array."""
    return (weights[:, :, None] * values).reshape(weights.size, values.shape[1])
