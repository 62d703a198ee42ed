"""The performance of a model of a time to an event, overall and at stated times."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood import concordance
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.cox_batch import CoxBatch
from regdesk.engine.validation import grids, recalibration
from regdesk.engine.validation.censoring import FollowUp
from regdesk.engine.validation.errors import UNDEFINED, Errors, without_interval
from regdesk.engine.validation.measures import (
    ByMetric,
    Measures,
    Predicted,
    counts_of,
    regression,
    where_varied,
)
from regdesk.engine.validation.ranking import ComparablePairs, Ranking
from regdesk.engine.validation.risks import ROUNDING, Tallies, net_benefit, ranks_of
from regdesk.records.inference import Estimate
from regdesk.records.performance import Grid, Metric, Performance, RocCurve


class SurvivalMeasures(Measures):
    """The measures of predicted risks of an event in time.

    Harrell's C and the slope compare cases within their strata. The measures at a time compare all.

    At time t, the AUC sets the cases with the event by t against those who outlast t or had a competing
    event. It and the Brier score are weighted by the inverse Kaplan–Meier estimate of censoring. The observed
    risk, overall, in groups and among the positives, is Kaplan and Meier's, or the cumulative incidence.
    """

    def __init__(self, likelihood: PartialLikelihood, errors: Errors) -> None:
        self._likelihood, self.errors, sets = likelihood, errors, likelihood.sets
        self._competes, censored = sets.competing is not None, sets.censoring.event
        self._order = order = np.lexsort((censored, sets.time))
        self._follow_up = FollowUp(sets.time[order], sets.event[order], censored[order])
        self._ordered_errors = replace(
            errors, clusters=None if errors.clusters is None else errors.clusters[order]
        )
        self._once = np.ones(likelihood.n)
        self._inverse = self._follow_up.inverse_chances(self._once)

    def grid(self, predicted: Predicted, asked: Grid) -> Grid:
        return replace(
            asked,
            thresholds=grids.thresholds_for(predicted.risks, asked.stated),
            cuts=grids.calibration_cuts(predicted.risks, self._likelihood.events),
        )

    def performance(self, predicted: Predicted, grid: Grid) -> Performance:
        likelihood, errors, eta = self._likelihood, self.errors, predicted.eta
        risks = predicted.risks[:, self._order]
        found = [self._at_time(own, place, grid) for place, own in enumerate(risks)]
        c = concordance.harrell_c(eta, likelihood.sets, errors.level, errors.clusters)
        metrics = {
            Metric.CONCORDANCE: np.array(astuple(c)),
            Metric.SLOPE: regression(likelihood, eta[None], np.ones((1, 1)), errors, self._competes)[0],
            **{metric: np.array([each[metric] for each in found]) for metric in found[0]},
        }
        means = [
            [own[group].mean() if group.any() else np.nan for group in _groups(own, cuts)]
            for own, cuts in zip(risks, grid.cuts, strict=True)
        ]
        rocs = tuple(map(self._roc, risks, grid.times))
        return Performance(likelihood.n, likelihood.events, metrics, grid, np.array(means), rocs)

    def observed(self, members: Mask, grid: Grid) -> Floats:
        return np.array([self._observed(members[self._order], time) for time in grid.times])

    def optimism(self, rows: Indices, eta: Floats, grid: Grid) -> ByMetric:
        """The optimism of each resample's model, which has the baseline hazard of that resample.

        Net benefit and the groups use the censoring weights of all the cases, and not those of each subset,
        which would take a Kaplan–Meier curve for every threshold of every resample.
        """
        likelihood, n = self._likelihood, self._likelihood.n
        eta, counts, each = eta - eta.mean(axis=1, keepdims=True), counts_of(rows, n), np.arange(len(rows))
        batch = CoxBatch(likelihood, likelihood.sets, np.empty((n, 0)), rows)
        own_slopes = recalibration.cox_slopes(batch, each, eta)
        slopes = own_slopes - recalibration.cox_slopes(self._original, 0 * each, eta)
        by_time = list(self._optimism_by_time(batch, counts, eta, grid))
        return {
            Metric.CONCORDANCE: np.subtract(*self._pairs.concordances(eta, counts)),
            Metric.SLOPE: where_varied(eta, slopes),
            **{metric: np.stack([own[metric] for own in by_time], axis=1) for metric in by_time[0]},
        }

    def differences(self, first: Predicted, second: Predicted, grid: Grid) -> Mapping[Metric, list[Estimate]]:
        one, other = (concordance.c_influence(each.eta, self._likelihood.sets) for each in (first, second))
        overall, at_times = self.errors.test(one[0] - other[0], one[1] - other[1]), []
        for time, *risks in zip(grid.times, first.risks, second.risks, strict=True):
            one, other = (self._auc(each[self._order], time) for each in risks)
            at_times.append(self._ordered_errors.test(one[0] - other[0], one[1] - other[1]))
        return {Metric.CONCORDANCE: [overall], Metric.AUC: at_times}

    @cached_property
    def _original(self) -> CoxBatch:
        return CoxBatch(self._likelihood, self._likelihood.sets, np.empty((self._likelihood.n, 0)), None)

    @cached_property
    def _pairs(self) -> ComparablePairs:
        return ComparablePairs(self._likelihood.sets)

    def _weights(self, time: float) -> tuple[Floats, Floats]:
        return self._follow_up.weights(self._once, self._inverse, time)

    def _is_measurable(self, risks: Floats, time: float) -> bool:
        """Whether every case has a risk, and the follow-up reaches the time."""
        return bool(np.isfinite(risks).all() and time < self._follow_up.time[-1])

    def _at_time(self, risks: Floats, place: int, grid: Grid) -> Mapping[Metric, Floats]:
        time, thresholds = float(grid.times[place]), grid.thresholds[place]
        errors, (cases, controls), n = self._ordered_errors, self._weights(time), len(risks)
        terms = (cases * (1 - risks) ** 2 + controls * risks**2) / n
        influence = terms - terms.sum() / n + self._follow_up.through_censoring(terms, self._once, time)
        auc = errors.symmetric(*self._auc(risks, time))
        found = {
            Metric.AUC: auc.clip(0, 1),
            Metric.BRIER: errors.positive(terms.sum(), influence),
            Metric.OBSERVED: self._observed(np.ones(n, bool), time),
            Metric.EXPECTED: without_interval(risks.mean()),
            Metric.CALIBRATION: np.array(
                [self._observed(own, time) for own in _groups(risks, grid.cuts[place])]
            ),
            Metric.NET_BENEFIT: np.array(
                [self._net_benefit(risks, time, each, each in grid.stated) for each in thresholds]
            ),
        }
        return found if self._is_measurable(risks, time) else {m: v * np.nan for m, v in found.items()}

    def _auc(self, risks: Floats, time: float) -> tuple[float, Floats]:
        """The AUC at this time, and each case's influence on it."""
        cases, controls = self._weights(time)
        if not (cases.any() and self._is_measurable(risks, time)):
            return np.nan, self._once * np.nan
        cases, controls = cases / cases.sum(), controls / controls.sum()
        below, above = concordance.weighted_placements(risks, cases, controls)
        auc = float(cases @ below)
        terms = cases * (below - auc) + controls * (above - auc)
        return auc, terms + self._follow_up.through_censoring(terms, self._once, time)

    def _roc(self, risks: Floats, time: float) -> RocCurve | None:
        cases, controls = self._weights(time)
        if not (cases.any() and self._is_measurable(risks, time)):
            return None
        return concordance.weighted_roc_curve(risks, cases, controls)

    def _observed(self, members: Mask, time: float) -> Floats:
        """The risk among these cases by this time.

        Its limits are on the log scale of survival, or of the cumulative incidence, as the curves' are.
        """
        if not members.any():
            return UNDEFINED
        risk, influence = self._follow_up.risk(members, time)
        if time > self._follow_up.time[members][-1] and self._follow_up.censored[members][-1]:
            return UNDEFINED
        if self._competes:
            return self._ordered_errors.positive(risk, influence).clip(0, 1)
        survival, se, low, high = self._ordered_errors.positive(round(1 - risk, 14), influence)
        return np.array([1 - survival, se, 1 - high, 1 - low]).clip(0, 1)

    def _net_benefit(self, risks: Floats, time: float, threshold: Floats, with_interval: bool) -> Floats:
        positive = risks >= threshold - ROUNDING
        share, risk = positive.mean(), self._follow_up.shares_of_risk(positive, time).sum()
        gain = float(net_benefit(risk, 1 - risk, threshold))
        if not with_interval:
            return without_interval(share * gain)
        of_risk = self._follow_up.risk(positive, time)[1]
        influence = (positive - share) * gain / len(risks) + share * of_risk / (1 - threshold)
        return self._ordered_errors.symmetric(share * gain, influence)

    def _optimism_by_time(
        self, batch: CoxBatch, counts: Floats, eta: Floats, grid: Grid
    ) -> Iterator[ByMetric]:
        sets, follow_up, relative = self._likelihood.sets, self._follow_up, recalibration.relative_risks(eta)
        jumps = batch.real / batch.sums(np.arange(len(eta)), relative)[0]
        counts, relative = counts.take(self._order, axis=1), relative.take(self._order, axis=1)
        inverse, event_times = follow_up.inverse_chances(counts), sets.time[batch.event_cases]
        if sets.strata is None:
            ranking = Ranking(eta.take(self._order, axis=1))
            relative = ranking.in_order(relative)
        for time, thresholds, cuts in zip(grid.times, grid.thresholds, grid.cuts, strict=True):
            so_far = jumps * (event_times <= time)
            if sets.strata is None:
                risks = 1 - np.exp(relative * -so_far.sum(axis=1, keepdims=True))
            else:
                hazards = np.zeros((len(eta), sets.strata.max() + 1))
                np.add.at(hazards, (np.arange(len(eta))[:, None], sets.strata[batch.event_cases]), so_far)
                risks = 1 - np.exp(-relative * hazards[:, sets.strata[self._order]])
                ranking = Ranking(risks)
                risks = ranking.in_order(risks)
            original = self._weights(time)
            ranks, groups = np.hsplit(ranks_of(np.r_[thresholds, cuts], risks), [len(thresholds)])
            found = []
            for weights in (follow_up.weights(counts, inverse, time), original):
                tallies = Tallies(ranking, *weights)
                excess, sizes = tallies.miscalibration(risks, groups)
                shared = tallies.measured(risks, thresholds, ranks, original[0].mean())
                found.append(
                    {**shared, Metric.CALIBRATION: np.where(sizes > ROUNDING, excess / sizes, np.nan)}
                )
            yield {metric: found[0][metric] - found[1][metric] for metric in found[0]}


def _groups(risks: Floats, cuts: Floats) -> Mask:
    return np.asarray(np.searchsorted(cuts, risks, side="right") == np.arange(len(cuts) + 1)[:, None])
