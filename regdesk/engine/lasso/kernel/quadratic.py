"""The lasso of a quadratic: coordinate descent, with Newton's steps where that is slow.

BETA is the point reached, and SCORE the quadratic's downhill gradient there.
"""

import math
from typing import NamedTuple

from regdesk.arrays import Floats, Indices
from regdesk.engine.lasso.kernel.layout import BETA, IMAGE, SCORE, STEP, Work
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import compiled, load, spread, store, total

MOST_SWEEPS = 2000
# What is assumed of the first sweep: that the next would move this much as far.
USUAL_RATE = 0.7
# A Newton step costs about a sweep for every so many columns, and a few more.
COLUMNS_PER_SWEEP, FEWEST_SWEEPS = 4, 6
# A term enters only if its score passes its penalty by more than rounding.
MARGIN = 1 + 1e-10
# A pivot is at least this share of its diagonal, so that aliased columns can be stepped along.
LEAST_PIVOT = 1e-11


class Members(NamedTuple):
    """A fit's working set: the first `size` terms of its `order`. `penalties` are by term."""

    order: Indices
    bounds: Indices
    size: int
    penalties: Floats


@compiled
def minimize(
    vectors: Floats,
    members: Members,
    penalty: float,
    work: Work,
    tolerance: float,
) -> None:
    """Minimize the penalized quadratic, to about the tolerance in the Hessian's squared distance."""
    patience = FEWEST_SWEEPS + members.bounds[members.size] // COLUMNS_PER_SWEEP
    last, waited = math.inf, 0
    for _sweep_number in range(MOST_SWEEPS):
        moved = _sweep(vectors, members, penalty, work)
        # Steps that shrink at a rate r have 1/(1 − r) of their length to go.
        rate = math.sqrt(moved / last) if waited else USUAL_RATE
        if not moved > tolerance * max(1 - rate, 0.01) ** 2:
            return
        last, waited = moved, waited + 1
        if waited == patience:
            _newton_step(vectors, members, penalty, work)
            waited = 0


@compiled
def norm(vector: Floats, start: int, stop: int) -> float:
    squares = 0.0
    for j in range(start, stop):
        squares += vector[j] * vector[j]
    return math.sqrt(squares)


@compiled
def add_row(table: Floats, row: int, amount: float, matrix: Floats, j: int, width: int) -> None:
    """Add a multiple of the matrix's row j, which ends in zeros, to a row of the table."""
    for k in range(0, width, LANES):
        store(table, row, k, load(table, row, k) + spread(amount) * load(matrix, j, k))


@compiled
def _sweep(
    vectors: Floats,
    members: Members,
    penalty: float,
    work: Work,
) -> float:
    """Move each term to its best, or for several columns to the best of a bound. Gives the squared move."""
    hessian, beta, score, target = work.hessian, vectors[BETA], vectors[SCORE], work.vectors[STEP]
    moved, width = 0.0, members.bounds[members.size]
    for m in range(members.size):
        start, stop, limit = (
            members.bounds[m],
            members.bounds[m + 1],
            penalty * members.penalties[members.order[m]],
        )
        if stop == start + 1:
            # Dividing here keeps the division off the chain from one column's move to the next.
            curvature, inverse = hessian[start, start], 1 / hessian[start, start]
            raw = score[start] + curvature * beta[start]
            best = (raw - math.copysign(limit, raw)) * inverse if abs(raw) > limit * MARGIN else 0.0
            if best != beta[start]:
                change, beta[start] = best - beta[start], best
                add_row(vectors, SCORE, -change, hessian, start, width)
                moved += curvature * change * change
            continue
        curvature = _largest_row_sum(hessian, start, stop)
        for j in range(start, stop):
            target[j] = score[j] + curvature * beta[j]
        length = norm(target, start, stop)
        share = (1 - limit / length) / curvature if length > limit * MARGIN else 0.0
        for j in range(start, stop):
            change, beta[j] = share * target[j] - beta[j], share * target[j]
            if change:
                add_row(vectors, SCORE, -change, hessian, j, width)
                moved += curvature * change * change
    return moved


@compiled
def _largest_row_sum(matrix: Floats, start: int, stop: int) -> float:
    """The largest absolute row sum of a diagonal block, which bounds its eigenvalues (Gershgorin)."""
    largest = 0.0
    for j in range(start, stop):
        row = 0.0
        for k in range(start, stop):
            row += abs(matrix[j, k])
        largest = max(largest, row)
    return largest


@compiled
def _newton_step(
    vectors: Floats,
    members: Members,
    penalty: float,
    work: Work,
) -> None:
    """Take a Newton step in the nonzero terms, cut where one reaches zero and halved until it gains."""
    beta, score, step, image = vectors[BETA], vectors[SCORE], work.vectors[STEP], work.vectors[IMAGE]
    count, width = 0, members.bounds[members.size]
    for m in range(members.size):
        start, stop, limit = (
            members.bounds[m],
            members.bounds[m + 1],
            penalty * members.penalties[members.order[m]],
        )
        length = norm(beta, start, stop)
        if limit and not length:
            continue
        shrink = limit / length if limit else 0.0
        for j in range(start, stop):
            work.active[count], image[count] = j, score[j] - shrink * beta[j]
            for k in range(count + 1):
                work.factor[count, k] = work.hessian[j, work.active[k]]
            for k in range(start, j + 1 if shrink and stop > start + 1 else start):
                work.factor[count, count - j + k] += shrink * ((j == k) - beta[j] * beta[k] / length**2)
            count += 1
    _solve(work.factor, count, image)
    for j in range(width):
        step[j] = 0.0
    for k in range(count):
        step[work.active[k]] = image[k]
    slope = curvature = 0.0
    for j in range(width):
        image[j] = 0.0
    for j in range(width):
        add_row(work.vectors, IMAGE, step[j], work.hessian, j, width)
    for j in range(width):
        slope, curvature = slope + step[j] * score[j], curvature + step[j] * image[j]

    share = 1.0
    for m in range(members.size):
        j = members.bounds[m]
        if members.bounds[m + 1] == j + 1 and members.penalties[members.order[m]] and beta[j] * step[j] < 0:
            share = min(share, -beta[j] / step[j])
    for _halving in range(20):
        rise = share * (share * curvature / 2 - slope)
        rise += penalty * penalty_change(beta, step, share, members)
        if rise <= 0:
            for j in range(width):
                beta[j], score[j] = beta[j] + share * step[j], score[j] - share * image[j]
            return
        share /= 2


@compiled
def penalty_change(beta: Floats, step: Floats, share: float, members: Members) -> float:
    """The change in Σ √df·‖β‖ over a share of the step, without the rounding of a difference of norms."""
    change = 0.0
    for m in range(members.size):
        before = after = gap = 0.0
        for j in range(members.bounds[m], members.bounds[m + 1]):
            move = share * step[j]
            before, after = before + beta[j] ** 2, after + (beta[j] + move) ** 2
            gap += move * (2 * beta[j] + move)
        if gap:
            change += members.penalties[members.order[m]] * gap / (math.sqrt(before) + math.sqrt(after))
    return change


@compiled
def _solve(lower: Floats, count: int, vector: Floats) -> None:
    """Solve in place by Cholesky's method, from the matrix's lower triangle."""
    for j in range(count):
        for k in range(j):
            lower[j, k] = (lower[j, k] - _product(lower, j, k, k)) * lower[k, k]
        # The diagonal is kept as its reciprocal.
        lower[j, j] = 1 / math.sqrt(max(lower[j, j] - _product(lower, j, j, j), LEAST_PIVOT * lower[j, j]))
        for k in range(j):
            vector[j] -= lower[j, k] * vector[k]
        vector[j] *= lower[j, j]
    for j in range(count - 1, -1, -1):
        vector[j] *= lower[j, j]
        for k in range(j):
            vector[k] -= lower[j, k] * vector[j]


@compiled
def _product(matrix: Floats, first: int, second: int, count: int) -> float:
    """The dot product of the first `count` entries of two rows."""
    whole, lanes = count - count % LANES, spread(0.0)
    for k in range(0, whole, LANES):
        lanes = lanes + load(matrix, first, k) * load(matrix, second, k)
    result = total(lanes)
    for k in range(whole, count):
        result += matrix[first, k] * matrix[second, k]
    return result
