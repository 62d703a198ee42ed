"""How well a score orders the outcomes: the ROC curve, its area, and Harrell's C."""

import math

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import normal_critical, t_critical, t_p
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.sandwich import influence_se, is_nested
from regdesk.records.inference import Estimate
from regdesk.records.performance import Concordance, RocCurve

# Scores closer than this share of their range differ by rounding alone, and are tied.
ROUNDING = 1e-12
# Up to this many cases, it is quickest to look at every pair.
FEW_CASES = 300


def dense_ranks(score: Floats) -> Indices:
    order = np.argsort(score)
    ranks = np.empty(len(score), np.intp)
    ranks[order] = np.r_[0, np.cumsum(np.diff(score[order]) > ROUNDING * np.ptp(score))]
    return ranks


def roc_curve(score: Floats, event: Mask) -> RocCurve:
    """At each distinct score, from the highest, the cases at or above it are called positive."""
    return weighted_roc_curve(score, event, ~event)


def weighted_roc_curve(score: Floats, cases: Floats | Mask, controls: Floats | Mask) -> RocCurve:
    """With each case's weight as one with the event, and as one without."""
    ranks = dense_ranks(score)
    cutoffs = np.full(ranks.max() + 1, np.inf)
    np.minimum.at(cutoffs, ranks, score)
    events, others = (np.bincount(ranks, part)[::-1].cumsum() for part in (cases, controls))
    return RocCurve(cutoffs[::-1], events / events[-1], 1 - others / others[-1])


def auc(score: Floats, event: Mask, level: float) -> Concordance:
    """The share of event and non-event pairs in order, ties counting half, with DeLong's interval."""
    placed = placements(score, event)
    return _with_interval(float(placed[event].mean()), _delong_se(placed, event), normal_critical(level))


def auc_difference(first: Floats, second: Floats, event: Mask, level: float) -> Estimate:
    """The AUC of one score less that of another on the same cases, with DeLong's paired z test."""
    gained = placements(first, event) - placements(second, event)
    return wald(float(gained[event].mean()), _delong_se(gained, event), level)


def placements(score: Floats, event: Mask) -> Floats:
    """For each case, the share of those with the other outcome that it is in order with, ties as half."""
    placed: Floats = np.where(event, *weighted_placements(score, event, ~event))
    return placed


def weighted_placements(
    score: Floats, cases: Floats | Mask, controls: Floats | Mask
) -> tuple[Floats, Floats]:
    """For each score, the share of the controls' weight below it, and of the cases' weight above it."""
    ranks = dense_ranks(score)
    events, others = (np.bincount(ranks, part) for part in (cases, controls))
    below = (others.cumsum() - others / 2) / others.sum()
    above = 1 - (events.cumsum() - events / 2) / events.sum()
    return below[ranks], above[ranks]


def _delong_se(placed: Floats, event: Mask) -> float:
    groups = placed[event], placed[~event]
    return math.sqrt(sum(np.var(each, ddof=1) / len(each) if len(each) > 1 else math.nan for each in groups))


def wald(value: float, se: float, level: float, df: float = math.inf) -> Estimate:
    """Against 0. A difference of 0 with no error, as of two scores in the same order, has P = 1."""
    with np.errstate(divide="ignore"):
        statistic = float(np.divide(value, se)) if value else 0.0
    margin = t_critical(level, df) * se
    return Estimate(value, se, statistic, df, float(t_p(statistic, df)), value - margin, value + margin)


def harrell_c(score: Floats, sets: RiskSets, level: float, clusters: Indices | None = None) -> Concordance:
    """The share of comparable pairs in which the event has the higher score, ties counting half.

    An event is compared with the others in its risk set, but for the events at its own time. A competing case
    is so with every event, unweighted (Wolbers and others 2009). The SE is the infinitesimal jackknife's, as
    in R. With G clusters it is summed by cluster, times G/(G − 1), and the interval is on G − 1 df.
    """
    estimate, influence = c_influence(score, sets)
    se = influence_se(influence, clusters)
    if clusters is None:
        return _with_interval(estimate, se, normal_critical(level))
    # Where every pair lies within one cluster, both its members have brought it into the same total.
    if sets.strata is not None and is_nested(sets.strata, clusters):
        se /= 2
    return _with_interval(estimate, se, t_critical(level, int(clusters.max())))


def c_influence(score: Floats, sets: RiskSets) -> tuple[float, Floats]:
    """Harrell's C, and each case's influence on it. Both are NaN if no pair is comparable."""
    cases, when, signs, event = in_time(sets)
    ranks = dense_ranks(score)[cases]
    as_first = _later_and_lower(when, ranks, signs) * event
    as_second = _later_and_lower(when.max() - when, ranks.max() - ranks, event.astype(np.intp)) * signs
    concordant, comparable = (np.bincount(cases, each) for each in as_first + as_second)
    pairs = comparable.sum() / 2 or math.nan
    estimate = float(concordant.sum() / 2 / pairs)
    return estimate, (concordant - estimate * comparable) / pairs


def pair_counts(score: Floats, sets: RiskSets) -> Floats:
    """The numerator and denominator of Harrell's C, which is the AUC if the times are all the same."""
    cases, when, signs, event = in_time(sets)
    ranks = dense_ranks(score)[cases]
    if len(cases) > FEW_CASES:
        return _later_and_lower(when, ranks, signs) @ event
    comparable = (when[event, None] < when) * signs
    return np.array([np.sum((1 + np.sign(ranks[event, None] - ranks)) * comparable) / 2, comparable.sum()])


def in_time(sets: RiskSets) -> tuple[Indices, Indices, Indices, Mask]:
    """Each case where it leaves, and with a sign of −1 where it enters late; and which are events."""
    late, n = np.flatnonzero(sets.enters), len(sets.time)
    leaves = (
        sets.leaves
        if sets.competing is None
        else np.where(sets.competing, sets.positions(np.inf), sets.leaves)
    )
    event = np.r_[sets.event, np.zeros(len(late), bool)]
    when = 2 * np.r_[leaves, sets.enters[late]] + ~event
    return np.r_[np.arange(n), late], when, np.repeat([1, -1], [n, len(late)]), event


def _later_and_lower(when: Indices, ranks: Indices, counted: Indices) -> Floats:
    """For each case, `counted` summed over the later ones: those of lower rank (ties as half), and all.

    A radix sort on the ranks' bits keeps each group in order of time, so that this takes n log n.
    """
    order = np.argsort(-when, kind="stable")
    when, ranks, counted, lower = when[order], ranks[order], counted[order], np.zeros_like(when, float)
    places = np.arange(len(when))

    def later(groups: Indices, marked: Indices) -> Indices:
        new_group = np.r_[True, groups[1:] != groups[:-1]]
        new_time = new_group | np.r_[True, when[1:] != when[:-1]]
        before = marked.cumsum() - marked
        own_time, own_group = (np.maximum.accumulate(places * new) for new in (new_time, new_group))
        counts: Indices = before[own_time] - before[own_group]
        return counts

    found = np.empty((2, len(when)))
    found[1, order] = later(np.zeros_like(ranks), counted)
    for bit in reversed(range(int(ranks.max()).bit_length())):
        high = (ranks >> bit & 1).astype(bool)
        lower += high * later(ranks >> (bit + 1), counted * ~high)
        moved = np.argsort(high, kind="stable")
        when, ranks, counted = when[moved], ranks[moved], counted[moved]
        lower, order = lower[moved], order[moved]
    found[0, order] = lower + later(ranks, counted) / 2
    return found


def _with_interval(estimate: float, se: float, critical: float) -> Concordance:
    low, high = np.clip(estimate + critical * se * np.array([-1, 1]), 0, 1).tolist()
    return Concordance(estimate, se, low, high)
