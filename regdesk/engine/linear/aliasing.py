"""Exact linear dependence among a design's columns: which terms it costs, and what can still be tested."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Floats, Mask
from regdesk.engine.linear.least_squares import Solution, solve
from regdesk.engine.linear.qr import ALIASED
from regdesk.engine.model_matrix import ModelMatrix

Columns = Sequence[int]

# A column's part in a dependence is rounding if it is below this share of the aliased column's spread.
NEGLIGIBLE_PART = 1e-9


@dataclass(frozen=True, eq=False)
class Aliasing:
    """Each column of `null_space` is a combination of the design's columns, over `scales`, that is constant.

    `dropped` pairs each term that was left out with the other terms that span it. `remaining` is the
    null space of the model without those.
    """

    scales: Floats
    null_space: Floats
    remaining: Floats
    dropped: tuple[tuple[int, tuple[int, ...]], ...]

    def estimable(self, columns: Columns, kept: Container[int]) -> Floats | None:
        """L, over the kept columns, such that L·b = 0 if the other terms suffice; None for the identity."""
        block = self.remaining[list(columns)]
        if not block.any():
            return None
        left, _singular, _right = np.linalg.svd(block)
        contrasts: Floats = left[:, len(_pivots(block.copy(), range(len(block)))) :].T
        return (contrasts * self.scales[list(columns)])[:, [j in kept for j in columns]]


def solve_terms(
    sample: ModelMatrix, terms: Sequence[Columns], as_basis: bool = False
) -> tuple[Solution, Aliasing]:
    """Fit without the terms that lie wholly in the span of the others, dropping the last listed first."""
    solution = solve(sample, as_basis)
    scales, null_space = _null_space(sample, solution)
    remaining, dropped = null_space, []
    for term in reversed(range(len(terms) if null_space.size else 0)):
        if not remaining[list(terms[term])].any(axis=1).all():
            continue
        reduced = remaining.copy()
        pivots = _pivots(reduced, terms[term])
        if len(pivots) == len(terms[term]):
            spanning = involved(np.count_nonzero(reduced[:, pivots], axis=1) > 0, terms)
            dropped.append((term, tuple(other for other in spanning if other != term)))
            remaining = np.delete(reduced, pivots, axis=1)
    omitted = {j for term, _others in dropped for j in terms[term]}
    if not omitted.isdisjoint(solution.kept):
        # A column of zeros is aliased wherever it stands, and keeps the others in their places.
        columns = (np.zeros(sample.n, bool) if j in omitted else x for j, x in enumerate(sample.columns))
        remainders = {j: remainder for j, remainder in sample.remainders.items() if j not in omitted}
        solution = solve(replace(sample, columns=tuple(columns), remainders=remainders), as_basis)
    return solution, Aliasing(scales, null_space, remaining, tuple(reversed(dropped)))


def involved(columns: Mask, terms: Sequence[Columns]) -> list[int]:
    """The terms that have any of these columns."""
    marked = set(np.flatnonzero(columns).tolist())
    return [term for term, own in enumerate(terms) if not marked.isdisjoint(own)]


def _null_space(sample: ModelMatrix, solution: Solution) -> tuple[Floats, Floats]:
    """Each aliased column less its regression on those that were kept, all in units of their spread."""
    width, first, kept = len(sample.columns), int(sample.intercept), list(solution.kept)
    aliased = np.setdiff1d(np.arange(width), kept)
    scales, null_space = np.ones(width), np.zeros((width, len(aliased)))
    if not len(aliased):
        return scales, null_space
    scales[kept] = np.linalg.norm(solution.r_factor[first:, first:], axis=0)
    own = sample.keep(aliased.tolist())
    total_weight = sample.n if sample.weights is None else sample.weights.sum()
    explained = solution.projector.coordinates(sample, own)[:, 1:]
    spreads = np.linalg.norm(explained[first:], axis=0)
    floors = np.maximum(NEGLIGIBLE_PART * spreads, ALIASED * np.abs(own.centre()[1:-1]) * total_weight**0.5)
    slopes = (solution.r_inverse @ explained)[first:]
    # What the aliased column would keep as its residual if this one column were gone.
    slopes[np.abs(slopes) <= np.linalg.norm(solution.r_inverse[first:], axis=1)[:, None] * floors] = 0
    scales[aliased] = np.where(spreads > floors, spreads, 1)
    null_space[kept] = -slopes * scales[kept, None] / scales[aliased]
    null_space[aliased] = np.eye(len(aliased))
    return scales, null_space


def _pivots(vectors: Floats, rows: Columns) -> list[int]:
    """Gauss–Jordan elimination of these rows, in place. The vectors that are no pivots end up zero there."""
    free, pivots = np.ones(vectors.shape[1], bool), []
    for row in rows:
        pivot = int(np.argmax(np.abs(vectors[row]) * free))
        if not (free[pivot] and vectors[row, pivot]):
            continue
        others = np.flatnonzero(vectors[row] * (np.arange(len(free)) != pivot))
        taken = np.outer(vectors[:, pivot], vectors[row, others] / vectors[row, pivot])
        left = vectors[:, others] - taken
        vectors[:, others] = np.where(np.abs(left) > NEGLIGIBLE_PART * np.abs(taken), left, 0)
        free[pivot] = False
        pivots.append(pivot)
    return pivots
