"""A node's three smallest sizes, settled by trying every way to add no, one or two free columns.

Adding columns a and b lowers RSS by N/Δ, where
N = g_a²G_bb − 2g_a·g_b·G_ab + g_b²G_aa and Δ = G_aa·G_bb − G_ab².
"""

import math

from regdesk.arrays import Floats
from regdesk.engine.linear.subsets.kernel.layout import (
    CANDIDATES,
    ENOUGH_CANDIDATES,
    NO_COLUMN,
    Parameters,
    Stack,
)
from regdesk.engine.selection.subsets.kernel.layout import DIAGONAL, LANES, MATRIX, VECTOR, Cutoffs
from regdesk.engine.selection.subsets.kernel.limits import lower
from regdesk.engine.selection.subsets.kernel.simd import (
    compiled,
    if_less,
    larger,
    largest,
    load,
    places,
    spread,
)

SETTLED = 2


@compiled
def settle(stack: Stack, depth: int, parameters: Parameters, cutoffs: Cutoffs) -> int:
    """Report the additions that may reach the limit, and close their sizes.

    Vector tests pass over nearly all; `_examine` takes the rest one at a time. Gives how many it took.
    """
    frame, gram = stack.frames[depth], stack.grams[depth]
    fixed, free = frame["fixed"], frame["free"]
    tolerance = frame["noise"] * parameters.total
    examined = 0
    for size in range(max(frame["low"], fixed), min(frame["high"], fixed + SETTLED) + 1):
        added = size - fixed
        for start in range(0, free if added else 1, LANES):
            wanted = max(frame["rss"] - parameters.margin - cutoffs.limits[size], -parameters.total)
            if added == 1 and _best_single(gram, start, wanted) < -tolerance:
                continue
            if added == 2 and _best_pair(gram, start, free, wanted) < -tolerance:
                continue
            for a in range(start, min(start + LANES, free)) if added else range(NO_COLUMN, 0):
                for b in range(a + 1, free) if added == 2 else range(NO_COLUMN, 0):
                    _examine(stack, depth, a, b, size, parameters, cutoffs)
                    examined += 1
    frame["low"] = max(frame["low"], fixed + SETTLED + 1)
    return examined


@compiled
def _best_single(gram: Floats, start: int, wanted: float) -> float:
    """The largest g_a² − wanted·G_aa for a in one vector of columns. It is negative if none gains enough."""
    g = load(gram, VECTOR, start)
    return largest(g * g - spread(wanted) * load(gram, DIAGONAL, start))


@compiled
def _best_pair(gram: Floats, start: int, free: int, wanted: float) -> float:
    """The largest N − wanted·Δ for a in one vector of columns and any later b."""
    g_a, aa, gain = load(gram, VECTOR, start), load(gram, DIAGONAL, start), spread(wanted)
    surplus_a, twice_g_a = g_a * g_a - gain * aa, g_a + g_a
    best = never = spread(-math.inf)
    for b in range(start + 1, free):
        g_b, ab = spread(gram[VECTOR, b]), load(gram, MATRIX + b, start)
        surplus = surplus_a * spread(gram[DIAGONAL, b]) + g_b * g_b * aa + ab * (gain * ab - twice_g_a * g_b)
        if b < start + LANES:
            surplus = if_less(places(start - b), spread(0.0), surplus, never)
        best = larger(best, surplus)
    return largest(best)


@compiled
def _examine(
    stack: Stack, depth: int, a: int, b: int, size: int, parameters: Parameters, cutoffs: Cutoffs
) -> None:
    frame = stack.frames[depth]
    explained, determinant = _explained(stack.grams[depth], VECTOR, a, b)
    rss, error = 0.0, math.inf
    if determinant > frame["noise"]:
        rss = frame["rss"] - explained / determinant
        error = parameters.margin + frame["noise"] * parameters.total / determinant
    if rss - error > cutoffs.limits[size] or (
        parameters.linked and _lacks_a_column(stack, depth, a, b, parameters)
    ):
        return
    _report(stack, depth, a, b, size, rss - error)
    lower(cutoffs, size, rss, error)


@compiled
def _explained(gram: Floats, row: int, a: int, b: int) -> tuple[float, float]:
    """N and Δ, for the response or the column whose products with the free columns are in `row`."""
    if a == NO_COLUMN:
        return 0.0, 1.0
    g_a, aa = gram[row, a], gram[DIAGONAL, a]
    if b == NO_COLUMN:
        return g_a * g_a, aa
    g_b, bb, ab = gram[row, b], gram[DIAGONAL, b], gram[MATRIX + b, a]
    return g_a * g_a * bb - 2 * g_a * g_b * ab + g_b * g_b * aa, aa * bb - ab * ab


@compiled
def _lacks_a_column(stack: Stack, depth: int, a: int, b: int, parameters: Parameters) -> bool:
    """Whether a or b needs another free column, which would surely raise the rank."""
    frame, gram, columns = stack.frames[depth], stack.grams[depth], stack.columns[depth]
    for added in (a, b):
        for k in range(0 if added == NO_COLUMN else frame["free"]):
            if k != a and k != b and parameters.needs[columns[added], columns[k]]:
                explained, determinant = _explained(gram, MATRIX + k, a, b)
                if parameters.bounded or gram[DIAGONAL, k] * determinant - explained > 2 * frame["noise"]:
                    return True
    return False


@compiled
def _report(stack: Stack, depth: int, a: int, b: int, size: int, least: float) -> None:
    count, columns = stack.counts[CANDIDATES], stack.columns[depth]
    # Candidates past ENOUGH_CANDIDATES all come from one node, and so can share a base.
    base = min(count, ENOUGH_CANDIDATES)
    for column in range(len(stack.path)):
        stack.bases[base, column] = False
    for place in range(stack.frames[depth]["fixed"]):
        stack.bases[base, stack.path[place]] = True
    find = stack.found[count]
    find["base"], find["size"], find["least"] = base, size, least
    find["first"] = NO_COLUMN if a == NO_COLUMN else columns[a]
    find["second"] = NO_COLUMN if b == NO_COLUMN else columns[b]
    stack.counts[CANDIDATES] += 1
