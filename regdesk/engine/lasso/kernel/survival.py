"""The partial likelihood, with strata, late entries, either rule for ties, and Fine and Gray's weights."""

import math

from regdesk.engine.lasso.kernel.layout import (
    AFTER,
    BEFORE,
    CURVATURE,
    ETA,
    FAILED,
    LAST,
    RESIDUAL,
    RESPONSE,
    RISK,
    Outcomes,
    Work,
)
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import compiled, load, spread, store, total

# The rows of `Work.times`. The row for a case that failed follows the row for one that did not.
AT_RISK, FAILING, COMPETING, HAZARD, DISCOUNTED = range(5)
# Logarithms are slow, so they are taken of products, once these are so far from 1.
EXTREME = 1e100


@compiled
def residuals(outcomes: Outcomes, fit: int, work: Work) -> None:
    """Write the martingale residuals, and as curvatures the events expected."""
    sum_risks(outcomes, fit, work)
    times, cases, links, firsts = work.times, work.cases, outcomes.links, outcomes.firsts
    for s in range(len(firsts) - 1):
        cumulative = 0.0
        for t in range(firsts[s], firsts[s + 1]):
            tied, hazard, discount = outcomes.by_time[fit, t], 0.0, 0.0
            if outcomes.efron and tied > 1:
                for earlier in range(int(tied)):
                    share = 1 / (tied * times[AT_RISK, t] - earlier * times[FAILING, t])
                    hazard, discount = hazard + tied * share, discount + earlier * share
            elif tied:
                hazard = tied / times[AT_RISK, t]
            cumulative += hazard
            times[HAZARD, t], times[DISCOUNTED, t], times[COMPETING, t] = (
                cumulative,
                cumulative - discount,
                hazard,
            )
        if outcomes.competing:
            cumulative = 0.0
            for t in range(firsts[s + 1] - 1, firsts[s] - 1, -1):
                cumulative += times[COMPETING, t] * outcomes.uncensored[fit, t]
                times[COMPETING, t] = cumulative
    times[COMPETING, firsts[-1]] = 0.0
    hazards = times[HAZARD:]
    for i in range(links.shape[1]):
        cases[CURVATURE, i] = hazards[links[FAILED, i], links[LAST, i]]
    for i in range(links.shape[1] * outcomes.late_entries):
        cases[CURVATURE, i] -= times[HAZARD, links[BEFORE, i]]
    for i in range(links.shape[1] * outcomes.competing):
        cases[CURVATURE, i] += times[COMPETING, links[AFTER, i]] / outcomes.by_case[fit, i]
    for i in range(0, cases.shape[1], LANES):
        weight = load(outcomes.weights, fit, i)
        expected = weight * load(cases, RISK, i) * load(cases, CURVATURE, i)
        store(cases, CURVATURE, i, expected)
        store(cases, RESIDUAL, i, weight * load(outcomes.values, RESPONSE, i) - expected)


@compiled
def deviance(outcomes: Outcomes, fit: int, work: Work) -> float:
    """The deviance, after `sum_risks`. The saturated model's risk sets hold only their events."""
    times, own = work.times, spread(0.0)
    for i in range(0, work.cases.shape[1], LANES):
        own = own + load(outcomes.weights, fit, i) * load(outcomes.values, RESPONSE, i) * load(
            work.cases, ETA, i
        )
    logs, factors = -total(own), 1.0
    for t in range(outcomes.firsts[-1]):
        tied = outcomes.by_time[fit, t]
        for earlier in range(int(tied)):
            # Efron's rule takes the earlier of the tied events out of the risk set.
            removed = earlier * outcomes.efron
            factors *= (tied * times[AT_RISK, t] - removed * times[FAILING, t]) / (tied * (tied - removed))
            if not 1 / EXTREME < factors < EXTREME:
                logs, factors = logs + math.log(factors), 1.0
    return 2 * (logs + math.log(factors))


@compiled
def sum_risks(outcomes: Outcomes, fit: int, work: Work) -> None:
    """Sum the risks at each event time, over its risk set and over its events."""
    times, links, firsts = work.times, outcomes.links, outcomes.firsts
    weights, risks = outcomes.weights[fit], work.cases[RISK]
    for t in range(0, firsts[-1] + 1, LANES):
        for row in (AT_RISK, FAILING, COMPETING):
            store(times, row, t, spread(0.0))
    # AT_RISK has only the censored at first, so that each case is added once.
    for i in range(links.shape[1]):
        times[links[FAILED, i], links[LAST, i]] += weights[i] * risks[i]
    for i in range(links.shape[1] * outcomes.late_entries):
        times[AT_RISK, links[BEFORE, i]] -= weights[i] * risks[i]
    for i in range(links.shape[1] * outcomes.competing):
        times[COMPETING, links[AFTER, i]] += weights[i] * risks[i] / outcomes.by_case[fit, i]
    for s in range(len(firsts) - 1):
        running = 0.0
        for t in range(firsts[s + 1] - 1, firsts[s] - 1, -1):
            running += times[AT_RISK, t] + times[FAILING, t]
            # Subtracting late entries can leave less than the events' own risk, by rounding.
            times[AT_RISK, t] = max(running, times[FAILING, t])
        if outcomes.competing:
            running = 0.0
            for t in range(firsts[s], firsts[s + 1]):
                running += times[COMPETING, t]
                times[AT_RISK, t] += running * outcomes.uncensored[fit, t]
