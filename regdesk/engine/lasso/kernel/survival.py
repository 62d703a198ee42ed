"""The partial likelihood, with strata, late entries, either rule for ties, and Fine and Gray's weights."""

import math

from regdesk.engine.lasso.kernel.layout import (
    AFTER,
    BEFORE,
    CURVATURE,
    ETA,
    LAST,
    RESIDUAL,
    RESPONSE,
    RISK,
    Outcomes,
    Work,
)
from regdesk.engine.selection.subsets.kernel.layout import LANES
from regdesk.engine.selection.subsets.kernel.simd import compiled, load, spread, total

# The rows of `Work.times`.
AT_RISK, FAILING, COMPETING, HAZARD, DISCOUNT = range(5)
# Logarithms are slow, so they are taken of products, once these are so far from 1.
EXTREME = 1e100


@compiled
def residuals(outcomes: Outcomes, fit: int, work: Work) -> None:
    """The curvatures are the events expected."""
    _sum_risks(outcomes, fit, work)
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
            times[HAZARD, t], times[DISCOUNT, t], times[COMPETING, t] = cumulative, discount, hazard
        if outcomes.competing:
            cumulative = 0.0
            for t in range(firsts[s + 1] - 1, firsts[s] - 1, -1):
                cumulative += times[COMPETING, t] * outcomes.uncensored[fit, t]
                times[COMPETING, t] = cumulative
    times[COMPETING, firsts[-1]] = 0.0
    for i in range(links.shape[1]):
        event, weight = outcomes.values[RESPONSE, i], outcomes.weights[fit, i]
        hazard = times[HAZARD, links[LAST, i]] - event * times[DISCOUNT, links[LAST, i]]
        if outcomes.late_entries:
            hazard -= times[HAZARD, links[BEFORE, i]]
        if outcomes.competing:
            hazard += times[COMPETING, links[AFTER, i]] / outcomes.by_case[fit, i]
        cases[CURVATURE, i] = weight * cases[RISK, i] * hazard
        cases[RESIDUAL, i] = weight * event - cases[CURVATURE, i]


@compiled
def deviance(outcomes: Outcomes, fit: int, work: Work) -> float:
    """Twice what ln L falls short of the saturated model's, in which each risk set holds only its events."""
    _sum_risks(outcomes, fit, work)
    times, own = work.times, spread(0.0)
    for i in range(0, work.cases.shape[1], LANES):
        own = own + load(outcomes.weights, fit, i) * load(outcomes.values, RESPONSE, i) * load(
            work.cases, ETA, i
        )
    logs, factors = -total(own), 1.0
    for t in range(outcomes.firsts[-1]):
        tied = outcomes.by_time[fit, t]
        for earlier in range(int(tied)):
            gone = earlier * outcomes.efron
            factors *= (tied * times[AT_RISK, t] - gone * times[FAILING, t]) / (tied * (tied - gone))
            if not 1 / EXTREME < factors < EXTREME:
                logs, factors = logs + math.log(factors), 1.0
    return 2 * (logs + math.log(factors))


@compiled
def _sum_risks(outcomes: Outcomes, fit: int, work: Work) -> None:
    """For each event time, over its risk set and over its events."""
    times, links, firsts = work.times, outcomes.links, outcomes.firsts
    weights, risks, events = outcomes.weights[fit], work.cases[RISK], outcomes.values[RESPONSE]
    for row in (AT_RISK, FAILING, COMPETING):
        for t in range(firsts[-1] + 1):
            times[row, t] = 0.0
    for i in range(links.shape[1]):
        risk = weights[i] * risks[i]
        times[AT_RISK, links[LAST, i]] += risk
        times[FAILING, links[LAST, i]] += risk * events[i]
        if outcomes.late_entries:
            times[AT_RISK, links[BEFORE, i]] -= risk
        if outcomes.competing:
            times[COMPETING, links[AFTER, i]] += risk / outcomes.by_case[fit, i]
    for s in range(len(firsts) - 1):
        running = 0.0
        for t in range(firsts[s + 1] - 1, firsts[s] - 1, -1):
            running += times[AT_RISK, t]
            # Subtracting late entries can leave less than the events' own risk, by rounding.
            times[AT_RISK, t] = max(running, times[FAILING, t])
        if outcomes.competing:
            running = 0.0
            for t in range(firsts[s], firsts[s + 1]):
                running += times[COMPETING, t]
                times[AT_RISK, t] += running * outcomes.uncensored[fit, t]
