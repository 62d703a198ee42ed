"""Following the lasso's path by a proximal quasi-Newton method, on a working set of terms.

Each λ starts from a quadratic whose gradient is extrapolated from the last three. That is so near the truth
that one or two evaluations of the likelihood mostly suffice. Its Hessian is a Gram matrix that is renewed
only when progress is slow, and that BFGS updates correct in between.
"""

import math
from typing import cast

from numba import njit

from regdesk.arrays import Floats, Indices
from regdesk.engine.lasso.kernel.families import evaluate, held_out_deviance
from regdesk.engine.lasso.kernel.layout import (
    BETA,
    CURVATURE,
    FRESH,
    GRADIENT,
    GUESSED,
    IMAGE,
    LAMBDA,
    LINEAR,
    MEMBERS,
    OLDER_BETA,
    OLDEST_BETA,
    ORIGIN,
    RAW,
    RESIDUAL,
    SCORE,
    STALLED,
    STEP,
    STEPS,
    TOLERANCE,
    Fits,
    Outcomes,
    Terms,
    Work,
)
from regdesk.engine.lasso.kernel.passes import extend_gram, predict, project
from regdesk.engine.lasso.kernel.quadratic import MARGIN, Members, add_row, minimize, norm, penalty_change
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import Function, compiled, load, store

MOST_ITERATIONS = 200
# The Gram matrix is renewed after so many iterations at one λ, and one more for every so many columns.
PATIENCE, COLUMNS_PER_ITERATION = 3, 32
# A term joins the working set when its score is expected to reach this share of its penalty.
ADMITTING_SHARE = 0.98
# A step went too far if the slope at its end undoes more than half of that at its start.
OVERSHOT = 1.5
# A step moves the standardized coefficients by at most this, and a quarter of their norm.
LONGEST_STEP = 0.5
# The quadratic is solved to this share of the tolerance.
INNER_SHARE = 0.1
# A last step below this share of the tolerance leaves the loss as it was evaluated.
NEGLIGIBLE = 0.01
# A fit that ends with a larger step than this has not converged.
UNSETTLED = 1e-8


def _inlined(function: Function) -> Function:
    """Compile only as part of the caller. Otherwise all that it calls would be optimised once more."""
    return cast(Function, njit(inline="always")(function))


def follow(
    terms: Terms, outcomes: Outcomes, fits: Fits, work: Work, steps: Floats, first: int, last: int, until: int
) -> int:
    """Take these fits along the steps, of which the first is at an infinite λ.

    Gives 0, or else the capacity that a Gram matrix needs before they can go on.
    """
    for fit in range(first, last):
        while fits.counts[fit, STEPS] < until:
            step = fits.counts[fit, STEPS]
            needed, gain = _solve(terms, outcomes, fits, fit, work, steps, step)
            if needed:
                return needed
            moved = not fit or gain > NEGLIGIBLE * steps[TOLERANCE, step]
            if moved:
                predict(terms, fits, fit, work)
            if fit:
                fits.losses[fit, step] = held_out_deviance(outcomes, fit, work, moved)
            else:
                for j in range(fits.bounds[fit, fits.counts[fit, MEMBERS]]):
                    fits.path[step, work.active[j]] += work.vectors[RAW, j]
            fits.counts[fit, STEPS] += 1
    return 0


@_inlined
def _solve(
    terms: Terms, outcomes: Outcomes, fits: Fits, fit: int, work: Work, steps: Floats, step: int
) -> tuple[int, float]:
    """Fit one λ, admitting terms until none is wanted. Gives any capacity needed, and the last gain."""
    vectors, counts, scale = fits.vectors[fit], fits.counts[fit], 1 / outcomes.totals[fit]
    penalty, tolerance = steps[LAMBDA, step], steps[TOLERANCE, step]
    if counts[GUESSED] < step:
        _extrapolate(vectors, step, penalty / steps[LAMBDA, step - 1])
        counts[GUESSED] = step
    guessed, gain = True, 0.0
    while True:
        known = counts[MEMBERS]
        needed = _admit(terms, fits, fit, penalty * (ADMITTING_SHARE if guessed else MARGIN))
        if step and counts[MEMBERS] > known:
            extend_gram(terms, fits, fit, work, known, scale)
        if needed or (not guessed and counts[MEMBERS] == known):
            return needed, gain
        gain = _fit_members(terms, outcomes, fits, fit, work, penalty, tolerance, step == 0)
        project(
            terms, fits, fit, work, counts[MEMBERS], len(fits.order[fit]), RESIDUAL, scale, vectors[SCORE]
        )
        guessed = False


@_inlined
def _fit_members(
    terms: Terms,
    outcomes: Outcomes,
    fits: Fits,
    fit: int,
    work: Work,
    penalty: float,
    tolerance: float,
    cold: bool,
) -> float:
    """Fit the working set, and give the last step's gain. A `cold` start has no score or Gram matrix."""
    vectors = fits.vectors[fit]
    members = Members(fits.order[fit], fits.bounds[fit], fits.counts[fit, MEMBERS], terms.penalties[fit])
    beta, score, origin, gradient = vectors[BETA], vectors[SCORE], vectors[ORIGIN], vectors[GRADIENT]
    fresh, move = work.vectors[FRESH], work.vectors[STEP]
    width, scale = members.bounds[members.size], 1 / outcomes.totals[fit]
    patience = PATIENCE + width // COLUMNS_PER_ITERATION
    waited, gain, renewed = patience if cold else 0, 0.0, True
    for iteration in range(cold, MOST_ITERATIONS):
        if iteration:
            if outcomes.family != LINEAR:
                _shorten(beta, origin, width)
            predict(terms, fits, fit, work)
            evaluate(outcomes, fit, work)
            project(terms, fits, fit, work, 0, members.size, RESIDUAL, scale, fresh)
            if iteration > 1:
                slope = curvature = 0.0
                for j in range(width):
                    move[j] = beta[j] - origin[j]
                    slope += move[j] * gradient[j]
                    curvature += move[j] * (gradient[j] - fresh[j])
                slope -= penalty * penalty_change(origin, move, 1.0, members)
                if not curvature <= OVERSHOT * slope + tolerance:
                    share = slope / curvature if slope > 0.1 * curvature else 0.1
                    for j in range(width):
                        beta[j] = origin[j] + share * move[j]
                    waited = patience
                    continue
                _bfgs_update(work, gradient, width, curvature)
            waited += 1
            renewed = waited > patience and (cold or outcomes.family != LINEAR)
            if renewed:
                for i in range(0, terms.x.shape[1], LANES):
                    store(fits.frozen, fit, i, load(work.cases, CURVATURE, i))
                extend_gram(terms, fits, fit, work, 0, scale)
                waited = 0
            for j in range(width):
                score[j] = gradient[j] = fresh[j]
                origin[j] = beta[j]
        if renewed:
            gram = fits.gram[fit]
            for j in range(width):
                for k in range(0, width, LANES):
                    store(work.hessian, j, k, load(gram, j, k))
        minimize(vectors, members, penalty, work, INNER_SHARE * tolerance)
        gain = 0.0
        for j in range(width):
            gain += (beta[j] - origin[j]) * (gradient[j] - score[j])
        if iteration and gain < tolerance:
            return gain
    fits.counts[fit, STALLED] += not gain < UNSETTLED
    return gain


@compiled
def _shorten(beta: Floats, origin: Floats, width: int) -> None:
    """Cut a long step: the quadratic says nothing far away, and the slope alone may not show that."""
    squares = 0.0
    for j in range(width):
        squares += (beta[j] - origin[j]) ** 2
    if squares > LONGEST_STEP**2:
        share = min(1.0, (LONGEST_STEP + norm(origin, 0, width) / 4) / math.sqrt(squares))
        for j in range(width):
            beta[j] = origin[j] + share * (beta[j] - origin[j])


@compiled
def _bfgs_update(work: Work, gradient: Floats, width: int, curvature: float) -> None:
    """BFGS: the least change to the Hessian after which it explains the fall in the score along STEP."""
    move, image, fall = work.vectors[STEP], work.vectors[IMAGE], work.vectors[RAW]
    for j in range(width + -width % LANES):
        image[j], fall[j] = 0.0, gradient[j] - work.vectors[FRESH, j] if j < width else 0.0
    for j in range(width):
        add_row(work.vectors, IMAGE, move[j], work.hessian, j, width)
    expected = 0.0
    for j in range(width):
        expected += move[j] * image[j]
    # A step that is lost in rounding says nothing.
    if curvature > 1e-4 * expected > 1e-32:
        for j in range(width):
            add_row(work.hessian, j, fall[j] / curvature, work.vectors, RAW, width)
            add_row(work.hessian, j, -image[j] / expected, work.vectors, IMAGE, width)


@compiled
def _extrapolate(vectors: Floats, step: int, ratio: float) -> None:
    """The coefficients and scores at the next λ, by a polynomial through those at up to three finite ones."""
    # The weights of the values one, two and three steps back.
    w1, w2, w3 = 1.0, 0.0, 0.0
    if step == 3:
        w1, w2 = 1 + ratio, -ratio
    elif step > 3:
        w1 = 1 + ratio + ratio**2
        w2, w3 = -ratio * w1, ratio**3
    for kind in (BETA, SCORE):
        last, older, oldest = vectors[kind], vectors[OLDER_BETA + kind], vectors[OLDEST_BETA + kind]
        for j in range(len(last)):
            last[j], older[j], oldest[j] = w1 * last[j] + w2 * older[j] + w3 * oldest[j], last[j], older[j]


@compiled
def _admit(terms: Terms, fits: Fits, fit: int, limit: float) -> int:
    """Add the forced terms and those whose scores pass the limit. Gives the capacity needed, if it lacks."""
    order, bounds, vectors = fits.order[fit], fits.bounds[fit], fits.vectors[fit]
    for m in range(fits.counts[fit, MEMBERS], len(order)):
        start, stop, members = bounds[m], bounds[m + 1], fits.counts[fit, MEMBERS]
        own = terms.penalties[fit, order[m]]
        if own and not norm(vectors[SCORE], start, stop) > limit * own:
            continue
        front = bounds[members]
        if front + stop - start > fits.gram.shape[1]:
            return int(front + stop - start)
        for j in range(start, stop):
            _bring_forward(fits.columns[fit], j, front + j - start)
            for row in range(ORIGIN):
                _bring_forward(vectors[row], j, front + j - start)
        _bring_forward(order, m, members)
        for later in range(m, members, -1):
            bounds[later] = bounds[later - 1] + stop - start
        fits.counts[fit, MEMBERS] += 1
    return 0


@compiled
def _bring_forward(values: Floats | Indices, source: int, target: int) -> None:
    value = values[source]
    for j in range(source, target, -1):
        values[j] = values[j - 1]
    values[target] = value
