"""The cumulative incidence of an event that has competitors, and Gray's test of it between groups."""

from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import normal_critical
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import limits, quadratic_test
from regdesk.records.inference import Check
from regdesk.records.performance import StepCurve


def aalen_johansen(sets: RiskSets, competing: Mask, level: float) -> StepCurve:
    """F(t) = Σ S(s−)·d/n, for the survival S from every cause, with the delta method's variance."""
    anything = replace(sets, event=sets.event | competing)
    n, ended, own = anything.sizes(), anything.tied, anything.failures @ sets.event.astype(float)
    before = np.r_[1, np.cumprod(1 - ended / n)][:-1]
    incidence = np.cumsum(before * own / n)
    # Var F(t) = Σ a(F(t) − F(s))² − 2b(F(t) − F(s)) + c, over the times s up to t.
    a, b = ended / (n * np.maximum(n - ended, 1)), before * own / n**2
    c = b * before * (n - own) / n
    variance = incidence**2 * a.cumsum() - 2 * incidence * np.cumsum(a * incidence + b)
    variance += np.cumsum(a * incidence**2 + 2 * b * incidence + c)
    times, incidence, variance = anything.times[own > 0], incidence[own > 0], variance[own > 0].clip(0)
    bounds = limits(incidence, variance / incidence**2, normal_critical(level))
    return StepCurve(times, incidence, *bounds, float(sets.time.max()), start=0.0)


def gray(sets: RiskSets, competing: Mask, groups: Indices) -> Check:
    """Gray's (1988) test that the groups have one cumulative incidence, summed over any strata."""
    count = int(groups.max()) + 1
    score, covariance = np.zeros(count), np.zeros((count, count))
    strata = np.zeros_like(groups) if sets.strata is None else sets.strata
    order = np.argsort(strata, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(strata[order])) + 1):
        if sets.event[rows].any():
            own = _gray_score(sets.take(rows), competing[rows], groups[rows] == np.arange(count)[:, None])
            score, covariance = score + own[0], covariance + own[1]
    return quadratic_test(score, covariance)


def _gray_score(sets: RiskSets, competing: Mask, members: Mask) -> tuple[Floats, Floats]:
    """Each group's events less those expected, and their covariance. Arrays are by [group, time]."""
    anything = replace(sets, event=sets.event | competing)
    n = np.array([anything.sizes(each) for each in members])
    own, other = (
        (anything.failures @ (members & each).T.astype(float)).T for each in (sets.event, competing)
    )
    survival = np.cumprod(1 - _ratio(own + other, n), axis=1)
    before = np.column_stack([np.ones(len(n)), survival[:, :-1]])
    jumps, events = before * _ratio(own, n), own.sum(axis=0)
    # Those who would be at risk, had nobody failed; and those of them still free of the event.
    uncensored = _ratio(n, before)
    free, total = uncensored * (1 - jumps.cumsum(axis=1) + jumps), uncensored.sum(axis=0)
    score = (own - events * _ratio(free, free.sum(axis=0))).sum(axis=1)

    pooled = np.cumsum(events / total)
    hazard = _ratio(events / total, 1 - pooled + events / total)
    covariance = np.zeros((len(n), len(n)))
    for k in range(len(n)):
        direct = -uncensored * uncensored[k] / total
        direct[k] += uncensored[k]
        later = (direct * hazard).sum(axis=1, keepdims=True) - (direct * hazard).cumsum(axis=1)
        odds = _ratio(1 - pooled, survival[k])
        of_own, of_other = direct + (1 - odds) * later, odds * later
        # Each has the hypergeometric correction for ties.
        own_variance = _ratio(before[k] * events / total, n[k]) * (
            1 - _ratio(events - 1, total * before[k] - 1)
        )
        other_variance = _ratio(before[k] ** 2 * other[k], n[k] ** 2) * (1 - _ratio(other[k] - 1, n[k] - 1))
        covariance += (of_own * own_variance) @ of_own.T + (of_other * other_variance) @ of_other.T
    return score, covariance


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    """0 where nobody is left."""
    return np.where(denominator > 0, numerator / np.where(denominator > 0, denominator, 1), 0)
