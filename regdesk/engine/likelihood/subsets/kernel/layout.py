"""The arrays of a depth-first search, so that the kernel allocates nothing and can pause at any step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.selection.subsets.kernel.layout import LANES, MATRIX, Cutoffs, aligned, most_tableaux

# Cases are taken four vectors at a time, and padded with zeros to a whole number of such blocks.
BLOCK = 4 * LANES
# Below 2 ln 2 every outcome is predicted rightly, so larger coefficients take the deviance to 0.
SEPARATED = 1.0
# A fit whose next step promises less than this has reached its minimum, or under separation its limit.
CONVERGED = 1e-11
# The kernel pauses when it has this many candidates.
ENOUGH_CANDIDATES = 256

# What a column is to a node.
FIXED, FREE, DROPPED = 0, 1, 2

# A node. It has `fixed` and `free` columns, besides any intercept, among the `width` of its last fit.
# Sizes from `low` to `high` are still open, and no model has a deviance below `floor`.
FRAME = np.dtype(
    [
        ("fixed", np.intp),
        ("free", np.intp),
        ("width", np.intp),
        ("low", np.intp),
        ("high", np.intp),
        ("floor", float),
        ("stale", bool),  # the node is to be fitted before it is split
        ("steps", np.intp),  # the step that a fit in progress has come to, or else 0
        ("deviance", float),  # at the last fit's coefficients
        ("decrement", float),  # λ², the fall in deviance that the Newton step from there promises
        ("tilt", float),  # the largest share of a probability that this step takes away
        ("reach", float),  # the most that dropping columns can add to the tilt, per √(Wald statistic)
        ("wald", float),  # the Wald statistic of the columns dropped since, less its rounding error
        ("wald_of_all", float),  # the same if all the free columns were dropped too
    ]
)
CANDIDATE = np.dtype([("size", np.intp), ("least", float)])

# Places in `Stack.counts`.
TOP, CANDIDATES, STEPS = 0, 1, 2
# Rows of `Stack.cases`. A change t in η takes the shares UP·t and −DOWN·t of a case's probabilities.
ETA, RESIDUAL, WEIGHT, UP, DOWN, FIRST, SECOND, TOTALS, CASE_ROWS = range(9)
# Rows of `Stack.vectors`.
SCORE, STEP, SQUARES, VECTOR_ROWS = range(4)


class Outcomes(NamedTuple):
    """For a Cox model, cases come latest first, so that each risk set is the cases before its `end`.

    The events at its own time begin at its `start`, and count for 1 − `discounts` each.
    """

    cox: bool
    cases: int  # without the padding
    status: Floats  # one row: 1 for an event, −1 for a logistic non-event, and otherwise 0
    offset: float  # η in the model with no terms
    null_deviance: float
    start: Indices
    end: Indices
    discounts: Floats


class Stack(NamedTuple):
    """One entry for each waiting node, and then the room that a fit needs."""

    frames: NDArray[np.void]
    inverses: Floats  # the coefficients β, and H, the inverse of their information
    grams: Floats  # G, the free columns' information with the fixed ones projected out, and g = Gβ
    columns: Indices  # which column of the problem stands at each place of the tableaux
    roles: Indices  # by place
    found: NDArray[np.void]
    members: Mask  # the columns of each find
    counts: Indices
    splits: Floats  # how many nodes were split, by the most columns that they could still add
    scratch: Floats
    cases: Floats
    vectors: Floats
    information: Floats
    root: Floats  # the inverse of the information's lower Cholesky factor
    means: Floats  # of each column over each risk set


class Parameters(NamedTuple):
    """What holds throughout a descent. The intercept is the column after the problem's last."""

    x: Floats  # a row for each column
    outcomes: Outcomes
    needs: Mask
    linked: bool  # some column needs another
    margin: float  # the most that a computed deviance can be wrong by
    tolerance: float  # the decrement at which a single model's fit is near enough
    inside: Mask  # the columns that every model has
    tied: Mask  # the sizes whose places are all held by models of deviance 0
    rivals: Mask  # for each of those sizes, the columns of the model in the last place


Kernel = Callable[[Stack, Parameters, Cutoffs, int], int]


def new_stack(outcomes: Outcomes, columns: int, width: int) -> Stack:
    """Room to search `width` of a problem's `columns`, the intercept included in both."""
    rows = MATRIX + width + 1
    depths = min(width + 2, most_tableaux(2 * rows, width))
    stack = Stack(
        frames=np.zeros(depths, FRAME),
        inverses=aligned(depths, rows, width),
        grams=aligned(depths, rows, width),
        columns=np.zeros((depths, width), np.intp),
        roles=np.zeros((depths, width), np.intp),
        found=np.empty(ENOUGH_CANDIDATES, CANDIDATE),
        members=np.empty((ENOUGH_CANDIDATES, columns), bool),
        counts=np.zeros(3, np.intp),
        splits=np.zeros(columns + 1),
        scratch=zeros(2, width),
        cases=zeros(CASE_ROWS, outcomes.status.shape[1] + LANES),
        vectors=zeros(VECTOR_ROWS, width),
        information=zeros(width + 1, width + 1),
        root=zeros(width, width),
        means=zeros(columns, len(outcomes.end)),
    )
    stack.inverses[0] = stack.grams[0] = 0
    stack.cases[UP : DOWN + 1] = 1
    return stack


def zeros(rows: int, columns: int) -> Floats:
    table: Floats = aligned(1, rows, columns)[0]
    table[:] = 0
    return table
