"""The sizes a node can still win, from Wald statistics made into true bounds (docs/developers/search.md)."""

import math
from typing import Any

from regdesk.arrays import Floats
from regdesk.engine.likelihood.subsets.kernel.layout import (
    BLOCK,
    DOWN,
    DROPPED,
    FIRST,
    FREE,
    STEP,
    UP,
    Parameters,
    Stack,
)
from regdesk.engine.likelihood.subsets.kernel.products import combine, predict
from regdesk.engine.selection.subsets.kernel.layout import DIAGONAL, LANES, SCORES, VECTOR, WEIGHTS
from regdesk.engine.selection.subsets.kernel.limits import drop_costs, take_largest
from regdesk.engine.selection.subsets.kernel.simd import compiled, larger, largest, load, spread

# A tilt beyond 1 would make a probability negative. Separation brings it to 1 exactly, so keep well clear.
MOST_TILT = 0.9


@compiled
def narrow(stack: Stack, depth: int, parameters: Parameters, limits: Floats) -> None:
    """Close the sizes, at either end of the node's range, at which it can take no place."""
    frame, tableau, width = stack.frames[depth], stack.inverses[depth], stack.frames[depth]["width"]
    bounded, wald, gain = frame["reach"] < math.inf, frame["wald"], 0.0
    if bounded:
        for j in range(width + -width % LANES):
            is_free = j < width and stack.roles[depth, j] == FREE
            stack.scratch[WEIGHTS, j] = tableau[VECTOR, j] / tableau[DIAGONAL, j] if is_free else 0.0
            if is_free:
                gain = max(gain, stack.grams[depth, VECTOR, j] ** 2 / stack.grams[depth, DIAGONAL, j])
        frame["floor"] = max(frame["floor"], _bound(frame, wald))
        wald += drop_costs(tableau, stack.scratch, width)
        pool_scores(stack, depth, parameters, True)
    low, high = frame["high"] + 1, -1
    for size in range(frame["fixed"], frame["high"] + 1):
        limit = limits[size] + parameters.margin
        if size >= frame["low"] and frame["floor"] <= limit:
            # For keeping no free column or one, G gives the least Wald statistic exactly.
            kept = size - frame["fixed"]
            least = frame["wald_of_all"] - kept * gain if kept <= 1 else wald
            # The bound is never above the quadratic, and takes longer.
            closed = bounded and frame["deviance"] + least > limit and _bound(frame, least) > limit
            if not closed and (not parameters.tied[size] or _may_precede(stack, depth, size, parameters)):
                low, high = min(low, size), size
        if bounded:
            wald -= take_largest(stack.scratch, width)
    frame["low"], frame["high"] = low, high


@compiled
def pool_scores(stack: Stack, depth: int, parameters: Parameters, mean: bool) -> None:
    """A factor's columns, which stand together, come and go as one. Give each their total or mean score."""
    columns, scores, width = stack.columns[depth], stack.scratch[SCORES], stack.frames[depth]["width"]
    start, whole = 0, 0.0
    for j in range(width if parameters.linked else 0):
        whole += scores[j]
        following = columns[min(j + 1, width - 1)]
        if j + 1 == width or not (
            parameters.needs[columns[j], following] and parameters.needs[following, columns[j]]
        ):
            for k in range(start, j + 1):
                scores[k] = whole / (j + 1 - start if mean else 1)
            start, whole = j + 1, 0.0


@compiled
def _bound(frame: Any, wald: float) -> float:
    """The least deviance of a model whose dropped columns have at least this Wald statistic.

    Any `length` of step towards the model is valid if it tilts by less than 1. This one is nearly the best.
    """
    distance = math.sqrt(max(wald, 0.0))
    added = (1 - frame["tilt"]) * -math.expm1(-frame["reach"] * distance) * (1 - 1e-9)
    length = added / frame["reach"]
    excess = (inflation(frame["tilt"] + added) - 1) * (math.sqrt(frame["decrement"]) + length) ** 2
    return float(frame["deviance"] - 1.001 * frame["decrement"] + length * (2 * distance - length) - excess)


@compiled
def inflation(tilt: float) -> float:
    """κ, the most by which twice a tilt's Kullback–Leibler divergence can exceed its χ², as a ratio."""
    return 1 + tilt if tilt < 1e-4 else 2 * ((1 - tilt) * math.log1p(-tilt) + tilt) / (tilt * tilt)


@compiled
def tilt(stack: Stack, depth: int, parameters: Parameters) -> float:
    """The largest share of any outcome's probability that the Newton step takes away, to first order."""
    cases, n = stack.cases, parameters.outcomes.status.shape[1]
    predict(
        parameters.x, stack.columns[depth], stack.frames[depth]["width"], stack.vectors, STEP, n, cases, FIRST
    )
    zero = up = down = spread(0.0)
    for i in range(0, n, LANES):
        up = larger(up, load(cases, UP, i) * load(cases, FIRST, i))
        down = larger(down, zero - load(cases, DOWN, i) * load(cases, FIRST, i))
    return largest(up) + largest(down) if parameters.outcomes.cox else largest(larger(up, down))


@compiled
def reach(stack: Stack, depth: int, parameters: Parameters) -> float:
    """The largest tilt of a step of unit length that drops free columns, from their part of the leverage."""
    frame, cases, most = stack.frames[depth], stack.cases, spread(0.0)
    for i in range(0, parameters.outcomes.status.shape[1], BLOCK):
        p = q = r = s = spread(0.0)
        for j in range(frame["width"] - frame["free"], frame["width"]):
            a, b, c, d = combine(parameters.x, stack.columns[depth], j + 1, stack.root, j, i)
            p, q, r, s = p + a * a, q + b * b, r + c * c, s + d * d
        for part, leverage in enumerate((p, q, r, s)):
            share = larger(load(cases, UP, i + part * LANES), load(cases, DOWN, i + part * LANES))
            most = larger(most, share * share * leverage)
    return math.sqrt(largest(most)) * (2 if parameters.outcomes.cox else 1)


@compiled
def _may_precede(stack: Stack, depth: int, size: int, parameters: Parameters) -> bool:
    """Whether a model of the node could win a tie for the last place. None comes before the one with all."""
    for column in range(len(parameters.inside)):
        present = parameters.inside[column]
        for j in range(stack.frames[depth]["width"]):
            present |= stack.roles[depth, j] != DROPPED and parameters.needs[stack.columns[depth, j], column]
        if present != parameters.rivals[size, column]:
            return bool(present)
    return False
