"""Each family's deviance, residuals and weights at the linear predictors in `cases`."""

import math

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.subsets.kernel.layout import (
    DOWN,
    ETA,
    FIRST,
    RESIDUAL,
    SECOND,
    TOTALS,
    UP,
    WEIGHT,
    Outcomes,
)
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import (
    compiled,
    exp,
    if_less,
    larger,
    largest,
    last,
    load,
    product,
    running,
    spread,
    store,
    total,
)

# Logarithms are slow, so they are taken of products: of this many factors up to 2, or once one is extreme.
FACTORS = 512
EXTREME = 1e100
# A risk set whose total is below this has lost its digits.
UNDERFLOW = 1e-200


@compiled
def logistic(outcomes: Outcomes, cases: Floats) -> float:
    """With e = exp(−|η|), a case adds ln(1 + e) to −ln L, and |η| too if it is on the wrong side."""
    n, zero, one = outcomes.status.shape[1], spread(0.0), spread(1.0)
    logs, wrong = 0.0, zero
    for start in range(0, n, FACTORS):
        factors = one
        for i in range(start, min(start + FACTORS, n), LANES):
            sign, eta = load(outcomes.status, 0, i), load(cases, ETA, i) + spread(outcomes.offset)
            tail = exp(zero - larger(eta, zero - eta)) * sign * sign
            likely = one / (one + tail)
            unlikely = tail * likely
            factors, wrong = factors * (one + tail), wrong + larger(zero - sign * eta, zero)
            store(cases, RESIDUAL, i, sign * if_less(sign * eta, zero, likely, unlikely))
            store(cases, WEIGHT, i, likely * unlikely)
            store(cases, UP, i, if_less(eta, zero, unlikely, likely))
            store(cases, DOWN, i, if_less(eta, zero, likely, unlikely))
        logs += math.log(product(factors))
    return 2 * (logs + total(wrong))


@compiled
def cox(outcomes: Outcomes, cases: Floats) -> float:
    """The weights are the expected events. ETA is left holding the risks, and TOTALS 1/(each set's total)."""
    n, zero = outcomes.status.shape[1], spread(0.0)
    highest = own = zero
    for i in range(0, n, LANES):
        highest = larger(highest, load(cases, ETA, i))
    highest = spread(largest(highest))
    for i in range(0, n, LANES):
        eta = load(cases, ETA, i) - highest
        own = own + eta * load(outcomes.status, 0, i)
        store(cases, ETA, i, exp(eta))
        store(cases, SECOND, i + LANES, zero)
    _accumulate(cases, UP, cases, n)
    logs, factors = 0.0, 1.0
    for event in range(len(outcomes.end)):
        risk = _over_risk_set(outcomes, cases, event)
        if not risk > UNDERFLOW:
            return math.inf
        factors *= risk
        if not 1 / EXTREME < factors < EXTREME:
            logs, factors = logs + math.log(factors), 1.0
        share = cases[TOTALS, event] = 1 / risk
        cases[SECOND, outcomes.end[event] + LANES - 1] += share * (1 - outcomes.discounts[event])
        cases[SECOND, outcomes.start[event] + LANES - 1] += share * outcomes.discounts[event]
    hazard = 0.0
    for i in range(n - 1, -1, -1):
        hazard += cases[SECOND, i + LANES]
        cases[WEIGHT, i] = cases[ETA, i] * hazard
        cases[RESIDUAL, i] = outcomes.status[0, i] - cases[WEIGHT, i]
    return 2 * (logs + math.log(factors) - total(own))


@compiled
def risk_set_means(
    outcomes: Outcomes, x: Floats, columns: Indices, count: int, cases: Floats, means: Floats
) -> None:
    """After `cox`. Their products come off the information, so TOTALS is left holding weights of −1."""
    for j in range(count):
        column = columns[j]
        _accumulate(x, column, cases, outcomes.status.shape[1])
        for event in range(len(outcomes.end)):
            means[column, event] = _over_risk_set(outcomes, cases, event) * cases[TOTALS, event]
    for event in range(len(outcomes.end)):
        cases[TOTALS, event] = -1.0


@compiled
def _accumulate(table: Floats, row: int, cases: Floats, n: int) -> None:
    """The running sums of risk times this row go to FIRST, after a vector of zeros."""
    carried = spread(0.0)
    store(cases, FIRST, 0, carried)
    for i in range(0, n, LANES):
        terms = load(cases, ETA, i) * load(table, row, i)
        sums = running(terms)
        store(cases, FIRST, i + LANES, carried + sums)
        carried = carried + last(sums)


@compiled
def _over_risk_set(outcomes: Outcomes, cases: Floats, event: int) -> float:
    everyone = cases[FIRST, outcomes.end[event] + LANES - 1]
    survivors = cases[FIRST, outcomes.start[event] + LANES - 1]
    return float(everyone - outcomes.discounts[event] * (everyone - survivors))
