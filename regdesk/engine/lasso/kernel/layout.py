"""The arrays that the kernel works on. It allocates nothing.

Several fits share one design and differ in the weights of its rows. Fit 0 has all the rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.subsets.kernel.layout import BLOCK, zeros
from regdesk.engine.selection.subsets.kernel.layout import LANES

LINEAR, LOGISTIC, COUNT, SURVIVAL, ORDINAL, MATCHED = range(6)

# The rows of `Outcomes.values`.
RESPONSE, OFFSET = range(2)
# The rows of `Outcomes.links`: a case's last event time at risk, the last before it enters, and the first
# after its competing event. Where there is none, it is one past the last. Then 1 if it has the event.
LAST, BEFORE, AFTER, FAILED = range(4)
# The rows of `Fits.vectors`: the coefficients and the score at the last three λ, and at the last evaluation.
BETA, SCORE, OLDER_BETA, OLDER_SCORE, OLDEST_BETA, OLDEST_SCORE, ORIGIN, GRADIENT = range(8)
# The columns of `Fits.counts`: the members, the steps taken and begun, and those that did not converge.
MEMBERS, STEPS, GUESSED, STALLED = range(4)
# The rows of `Work.cases` and of `Work.vectors`, and the rows of the table of steps.
ETA, RISK, RESIDUAL, CURVATURE, SPARE = range(5)
RAW, FRESH, STEP, IMAGE = range(4)
LAMBDA, TOLERANCE = range(2)

FIRST_CAPACITY = 64


class Terms(NamedTuple):
    """`x` is by [column, case], and term t has its columns from `starts[t]`. Term 0 is the constant.

    In each fit, a term's columns times a square matrix are orthonormal. That is at `squares[t]` in its row of
    `transforms`. A penalty is √df, 0 for a forced term, and infinite for one that may not enter.
    """

    x: Floats
    starts: Indices
    squares: Indices
    transforms: Floats
    penalties: Floats


class Outcomes(NamedTuple):
    """`weights` are by [fit, case], and `totals` their sums. A count's variance is μ + `dispersion`·μ².

    `firsts` are each stratum's first event time, or each matched set's first case, and then the end.
    `by_case` holds each fit's levels of an ordered outcome, or its G(T−) where events compete.
    `by_time` holds each fit's thresholds, or its events at each time, and `uncensored` its G(t−).
    """

    family: int
    values: Floats
    weights: Floats
    totals: Floats
    dispersion: float = 0.0
    efron: bool = False
    late_entries: bool = False
    competing: bool = False
    links: NDArray[np.uint32] = np.zeros((4, 0), np.uint32)
    firsts: Indices = np.zeros(1, np.intp)
    by_case: Floats = np.zeros((0, 0))
    by_time: Floats = np.zeros((0, 0))
    uncensored: Floats = np.zeros((0, 0))
    # The most cases times events of any matched set.
    largest_set: int = 0


class Fits(NamedTuple):
    """Each fit has the terms in its own `order`, the members of its working set first.

    The m-th has its `columns` from `bounds[m]`, and `vectors` follow these. `gram` is the members' ZᵀWZ for
    `frozen` curvatures W. `losses` are the deviances of the rows left out, and `path` holds fit 0's
    coefficients.
    """

    order: Indices
    bounds: Indices
    columns: Indices
    counts: Indices
    vectors: Floats
    frozen: Floats
    gram: Floats
    losses: Floats
    path: Floats


class Work(NamedTuple):
    """One thread's scratch space."""

    cases: Floats
    vectors: Floats
    times: Floats
    shares: Floats
    hessian: Floats
    factor: Floats
    active: Indices


Kernel = Callable[[Terms, Outcomes, Fits, Work, Floats, int, int, int], int]


def padded(count: int, unit: int = BLOCK) -> int:
    return count + -count % unit


def new_fits(terms: Terms, steps: int = 1) -> Fits:
    (count, width), (columns, cases) = terms.penalties.shape, terms.x.shape
    capacity = min(FIRST_CAPACITY, padded(columns, LANES))
    return Fits(
        np.arange(width)[None].repeat(count, 0),
        terms.starts[None].repeat(count, 0),
        np.arange(columns)[None].repeat(count, 0),
        np.zeros((count, 4), np.intp),
        np.zeros((count, 8, padded(columns, LANES))),
        zeros(count, cases),
        np.zeros((count, capacity, capacity)),
        np.zeros((count, steps)),
        np.zeros((steps, columns)),
    )


def new_work(terms: Terms, outcomes: Outcomes, fits: Fits) -> Work:
    capacity = fits.gram.shape[1]
    return Work(
        zeros(5, terms.x.shape[1]),
        np.zeros((4, fits.vectors.shape[2])),
        np.zeros((5, padded(outcomes.by_time.shape[1] + 2))),
        np.zeros(outcomes.largest_set),
        np.zeros((capacity, capacity)),
        np.zeros((capacity, capacity)),
        np.zeros(capacity, np.intp),
    )
