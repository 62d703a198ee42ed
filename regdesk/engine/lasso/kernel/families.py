"""Each family's residuals, curvatures and deviance at the linear predictors in ETA.

A residual is ∂ ln L/∂η times the case's weight. A curvature need only be near −∂² ln L/∂η².
"""

import math

from regdesk.arrays import Floats
from regdesk.engine.lasso.kernel import survival
from regdesk.engine.lasso.kernel.layout import (
    COUNT,
    CURVATURE,
    ETA,
    LINEAR,
    LOGISTIC,
    MATCHED,
    OFFSET,
    ORDINAL,
    RESIDUAL,
    RESPONSE,
    RISK,
    SURVIVAL,
    Outcomes,
    Work,
)
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import compiled, exp, if_less, larger, load, spread, store

# Exponents are cut off here, which keeps the squares of risks finite.
LARGEST_EXPONENT = 300.0
MOST_THRESHOLD_STEPS = 100
SETTLED_THRESHOLDS = 1e-11


@compiled
def evaluate(outcomes: Outcomes, fit: int, work: Work) -> None:
    cases, family = work.cases, outcomes.family
    if family != LINEAR:
        _exponentiate(outcomes, cases)
    if family == SURVIVAL:
        survival.residuals(outcomes, fit, work)
    elif family == ORDINAL:
        _ordinal(outcomes, fit, work)
    elif family == MATCHED:
        _matched(outcomes, fit, work, False)
    else:
        one = spread(1.0)
        dispersion = spread(outcomes.dispersion)
        for i in range(0, cases.shape[1], LANES):
            weight, y = load(outcomes.weights, fit, i), load(outcomes.values, RESPONSE, i)
            risk = load(cases, RISK, i)
            if family == LINEAR:
                residual, curvature = y - load(cases, ETA, i), one
            elif family == LOGISTIC:
                no_event = one / (one + risk)
                residual, curvature = (y - (one - y) * risk) * no_event, risk * no_event * no_event
            else:
                share = one / (one + dispersion * risk)
                residual, curvature = (y - risk) * share, risk * (one + dispersion * y) * share * share
            store(cases, RESIDUAL, i, weight * residual)
            store(cases, CURVATURE, i, weight * curvature)


@compiled
def held_out_deviance(outcomes: Outcomes, fit: int, work: Work, moved: bool) -> float:
    """The deviance of the rows that a fit leaves out. For survival it is all rows' less the fit's own.

    Unless η has `moved`, what the last evaluation left is used again.
    """
    cases, family = work.cases, outcomes.family
    if moved and family >= SURVIVAL:
        _exponentiate(outcomes, cases)
    if family == SURVIVAL:
        difference = 0.0
        for rows in (fit, 0):
            if moved or not rows:
                survival.sum_risks(outcomes, rows, work)
            difference = survival.deviance(outcomes, rows, work) - difference
        return difference
    if family == MATCHED:
        return _matched(outcomes, fit, work, True)
    if moved and family == ORDINAL:
        _ordinal(outcomes, fit, work)
    deviance = 0.0
    for i in range(cases.shape[1]):
        weight = outcomes.weights[0, i] - outcomes.weights[fit, i]
        if weight:
            deviance += weight * _unit_deviance(outcomes, fit, i, cases[ETA, i])
    return deviance


@compiled
def _unit_deviance(outcomes: Outcomes, fit: int, i: int, eta: float) -> float:
    y, eta = float(outcomes.values[RESPONSE, i]), float(eta + outcomes.values[OFFSET, i])
    if outcomes.family == LINEAR:
        return (y - eta) * (y - eta)
    if outcomes.family == LOGISTIC:
        return 2 * _softplus(-eta if y else eta)
    if outcomes.family == COUNT:
        eta = min(eta, LARGEST_EXPONENT)
        excess, dispersion = math.exp(eta) - y, outcomes.dispersion
        if dispersion:
            excess = (y + 1 / dispersion) * math.log1p(excess / (y + 1 / dispersion))
        return 2 * (excess + y * (math.log(max(y, 1.0)) - eta))
    # A level that the fit has never seen is as unlikely at every λ, and is passed over.
    level = int(outcomes.by_case[fit, i])
    if level < 0:
        return 0.0
    lower, upper = outcomes.by_time[fit, level], outcomes.by_time[fit, level + 1]
    return 2 * (_softplus(eta - upper) + _softplus(lower - eta) - math.log(-math.expm1(lower - upper)))


@compiled
def _softplus(value: float) -> float:
    return max(value, 0.0) + math.log(1 + math.exp(-abs(value)))


@compiled
def _exponentiate(outcomes: Outcomes, cases: Floats) -> None:
    most, least = spread(LARGEST_EXPONENT), spread(-LARGEST_EXPONENT)
    for i in range(0, cases.shape[1], LANES):
        eta = larger(load(cases, ETA, i) + load(outcomes.values, OFFSET, i), least)
        store(cases, RISK, i, exp(if_less(eta, most, eta, most)))


@compiled
def _ordinal(outcomes: Outcomes, fit: int, work: Work) -> None:
    """The residuals at the best thresholds, by Newton's method. Level k lies between edges k and k + 1."""
    cases, edges, times = work.cases, outcomes.by_time[fit], work.times
    odds, scores, diagonal, beside, sizes = times[0], times[1], times[2], times[3], times[4]
    top = 1
    while edges[top] < math.inf:
        top += 1
    for _step in range(MOST_THRESHOLD_STEPS):
        for k in range(top + 1):
            odds[k], scores[k], diagonal[k], sizes[k] = math.exp(edges[k]), 0.0, 1e-12, 0.0
        for i in range(cases.shape[1]):
            weight, risk = outcomes.weights[fit, i], cases[RISK, i]
            k = max(int(outcomes.by_case[fit, i]), 0)
            above, below = risk / (risk + odds[k + 1]), odds[k] / (risk + odds[k])
            upper, lower = weight * above * (1 - above), weight * below * (1 - below)
            cases[RESIDUAL, i], cases[CURVATURE, i] = weight * (below - above), upper + lower
            scores[k], scores[k + 1] = scores[k] - weight * below, scores[k + 1] + weight * above
            diagonal[k], diagonal[k + 1], sizes[k] = (
                diagonal[k] + lower,
                diagonal[k + 1] + upper,
                sizes[k] + weight,
            )
        # Each gap adds to the tridiagonal information, and is eliminated at once.
        for k in range(1, top - 1):
            gap_score = 1 / math.expm1(edges[k + 1] - edges[k])
            beside[k] = sizes[k] * gap_score * (1 + gap_score)
            scores[k], diagonal[k] = scores[k] - sizes[k] * gap_score, diagonal[k] + beside[k]
            scores[k + 1] += sizes[k] * gap_score + beside[k] * scores[k] / diagonal[k]
            diagonal[k + 1] += beside[k] * (1 - beside[k] / diagonal[k])
        scores[top - 1] /= diagonal[top - 1]
        longest, closing = abs(scores[top - 1]), 0.0
        for k in range(top - 2, 0, -1):
            scores[k] = (scores[k] + beside[k] * scores[k + 1]) / diagonal[k]
            longest = max(longest, abs(scores[k]))
            closing = max(closing, (scores[k] - scores[k + 1]) / (edges[k + 1] - edges[k]))
        if not longest > SETTLED_THRESHOLDS:
            return
        # No threshold moves by more than 1, and no gap loses more than half of its width.
        for k in range(1, top):
            edges[k] += scores[k] / max(1.0, longest, 2 * closing)


@compiled
def _matched(outcomes: Outcomes, fit: int, work: Work, held_out: bool) -> float:
    """The residuals of the fit's own sets, or else the deviance of those that it leaves out.

    With e(k) the sum of the products of any k risks, the recursion keeps e(k)/e(k − 1), which stays finite.
    """
    cases, y, ratios, chances, deviance = (
        work.cases,
        outcomes.values[RESPONSE],
        work.times[0],
        work.times[1],
        0.0,
    )
    for s in range(len(outcomes.firsts) - 1):
        start, stop, events = outcomes.firsts[s], outcomes.firsts[s + 1], 0
        weight = outcomes.weights[fit, start]
        weight = outcomes.weights[0, start] - weight if held_out else weight
        for i in range(start, stop):
            events, cases[RESIDUAL, i], cases[CURVATURE, i] = events + int(y[i]), 0.0, 0.0
        if not weight or events == 0 or events == stop - start:
            continue
        for k in range(events):
            ratios[k] = chances[k] = 0.0
        for i in range(start, stop):
            risk, unmarked = cases[RISK, i], 1.0
            for k in range(events):
                both = ratios[k] + risk
                work.shares[(i - start) * events + k] = risk / both
                ratios[k], unmarked = both * unmarked, ratios[k] / both
        if held_out:
            for k in range(events):
                deviance += 2 * weight * math.log(ratios[k])
            for i in range(start, stop):
                deviance -= 2 * weight * y[i] * cases[ETA, i]
            continue
        chances[events - 1] = 1.0
        for i in range(stop - 1, start - 1, -1):
            expected = 0.0
            for k in range(events):
                marked = chances[k] * work.shares[(i - start) * events + k]
                expected, chances[k] = expected + marked, chances[k] - marked
                if k:
                    chances[k - 1] += marked
            cases[RESIDUAL, i] = weight * (y[i] - expected)
            cases[CURVATURE, i] = (
                weight * abs(expected * (1 - expected)) * (stop - start) / (stop - start - 1)
            )
    return deviance
