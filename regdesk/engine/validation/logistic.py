"""The performance of a model of a yes/no outcome."""

from collections.abc import Mapping
from dataclasses import astuple, replace

import numpy as np
from scipy.special import expit, logit

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood import calibration, concordance
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.validation import grids, recalibration
from regdesk.engine.validation.errors import Errors, without_interval
from regdesk.engine.validation.measures import (
    ByMetric,
    Measures,
    Predicted,
    counts_of,
    regression,
    where_varied,
)
from regdesk.engine.validation.ranking import Ranking
from regdesk.engine.validation.risks import ROUNDING, Tallies, net_benefit, ranks_of
from regdesk.records.inference import Estimate
from regdesk.records.performance import Grid, Metric, Performance, RocCurve

# The log odds of a smooth curve's points stay within this.
EXTREME = 1e-15


class LogisticMeasures(Measures):
    """The measures of predicted risks of a yes/no outcome.

    The slope is that of the outcome on η, and the intercept is fitted with that slope fixed at 1. The smooth
    calibration curve is the logistic regression on a restricted cubic spline of η.
    """

    def __init__(self, event: Mask, errors: Errors) -> None:
        self._event, self._likelihood, self.errors = event, Bernoulli(event), errors

    def grid(self, predicted: Predicted, asked: Grid) -> Grid:
        events = self._likelihood.events
        return replace(
            asked,
            thresholds=grids.thresholds_for(predicted.risks, asked.stated),
            points=grids.span_of(predicted.risks[0]).clip(EXTREME, 1 - EXTREME),
            knots=grids.knots_for(predicted.eta, min(events, len(self._event) - events)),
        )

    def performance(self, predicted: Predicted, grid: Grid) -> Performance:
        event, errors, eta, (risks,) = self._event, self.errors, predicted.eta, predicted.risks
        roc, everyone = self._roc(eta), np.ones(len(eta), bool)
        cutoff = roc.best_cutoff if grid.cutoff is None else grid.cutoff
        positive, squares = risks >= cutoff - ROUNDING, (event - risks) ** 2
        by_time = {
            Metric.AUC: self._auc(eta),
            Metric.BRIER: errors.positive(squares.mean(), (squares - squares.mean()) / len(eta)),
            Metric.OBSERVED: errors.share(event, everyone),
            Metric.EXPECTED: without_interval(risks.mean()),
            Metric.CALIBRATION: self._curve(eta, grid),
            Metric.NET_BENEFIT: np.array([self._net_benefit(risks, each) for each in grid.thresholds[0]]),
            Metric.SENSITIVITY: errors.share(positive, event),
            Metric.SPECIFICITY: errors.share(~positive, ~event),
            Metric.PPV: errors.share(event, positive),
            Metric.NPV: errors.share(~event, ~positive),
        }
        metrics = {
            Metric.SLOPE: regression(self._likelihood, eta[None], np.array([[0.0, 1]]), errors)[0],
            Metric.INTERCEPT: self._intercept(eta),
            **{metric: values[None] for metric, values in by_time.items()},
        }
        groups = calibration.calibration(risks, event, errors.level)
        grid = replace(grid, cutoff=cutoff)
        return Performance(len(eta), int(event.sum()), metrics, grid, grid.points[None], (roc,), groups)

    def observed(self, members: Mask, grid: Grid) -> Floats:
        return self.errors.share(self._event, members)[None]

    def optimism(self, rows: Indices, eta: Floats, grid: Grid) -> ByMetric:
        event, ranking, counts = self._event, Ranking(eta), counts_of(rows, eta.shape[1])
        risks = recalibration.risks_at(ranking.in_order(eta))
        own, original = (
            Tallies(ranking, each * event, each * ~event) for each in (counts, np.ones(len(event)))
        )
        at_cutoff = _youden(own) if grid.cutoff is None else ranks_of(np.array([grid.cutoff]), risks)
        ranks, basis = ranks_of(grid.thresholds[0], risks), grids.curve_basis(eta, grid.knots)
        points = logit(grid.points)

        def measured(tallies: Tallies, counts: Floats) -> ByMetric:
            (intercept, _settled), (line, finite), (curve, _bounded) = (
                recalibration.logistic(each, eta, event, counts)
                for each in (basis[:, :1], basis[:, :2], basis)
            )
            missed, spared = (each[:, 0] for each in tallies.below(at_cutoff))
            found, alarms = tallies.cases[:, 0] - missed, tallies.controls[:, 0] - spared
            by_time = {
                **tallies.measured(risks, grid.thresholds[0], ranks, float(event.mean())),
                Metric.CALIBRATION: where_varied(
                    eta, expit(points + curve @ grids.curve_basis(points, grid.knots))
                ),
                Metric.SENSITIVITY: found / (found + missed),
                Metric.SPECIFICITY: spared / (spared + alarms),
                Metric.PPV: found / (found + alarms),
                Metric.NPV: spared / (spared + missed),
            }
            return {
                Metric.SLOPE: where_varied(eta, np.where(finite, 1 + line[:, 1], np.nan)),
                Metric.INTERCEPT: intercept[:, 0],
                **{metric: values[:, None] for metric, values in by_time.items()},
            }

        first, second = measured(own, counts), measured(original, np.ones_like(counts))
        return {metric: first[metric] - second[metric] for metric in first}

    def differences(self, first: Predicted, second: Predicted, grid: Grid) -> Mapping[Metric, list[Estimate]]:
        if self.errors.clusters is None:
            paired = concordance.auc_difference(first.eta, second.eta, self._event, self.errors.level)
            return {Metric.AUC: [paired]}
        one, other = (concordance.c_influence(each.eta, self._likelihood.sets) for each in (first, second))
        return {Metric.AUC: [self.errors.test(one[0] - other[0], one[1] - other[1])]}

    def _auc(self, eta: Floats) -> Floats:
        level, clusters = self.errors.level, self.errors.clusters
        if clusters is None:
            return np.array(astuple(concordance.auc(eta, self._event, level)))
        return np.array(astuple(concordance.harrell_c(eta, self._likelihood.sets, level, clusters)))

    def _roc(self, eta: Floats) -> RocCurve:
        curve = concordance.roc_curve(eta, self._event)
        return replace(curve, cutoffs=expit(curve.cutoffs))

    def _intercept(self, eta: Floats) -> Floats:
        """The calibration intercept, by bisection, which no extreme prediction can lead astray."""
        null = self._likelihood.null_predictor
        low, high = null - eta.max(), null - eta.min()
        while low + ROUNDING < (intercept := (low + high) / 2) < high:
            too_low = recalibration.risks_at(eta + intercept).sum() < self._likelihood.events
            low, high = (intercept, high) if too_low else (low, intercept)
        information = self._likelihood.curvatures(eta + intercept).sum()
        if self.errors.clusters is None:
            return self.errors.around(intercept, information**-0.5)
        return self.errors.symmetric(intercept, self._likelihood.residuals(eta + intercept) / information)

    def _curve(self, eta: Floats, grid: Grid) -> Floats:
        columns = grids.curve_basis(eta, grid.knots)[1:]
        at = grids.curve_basis(logit(grid.points), grid.knots)
        log_odds = regression(self._likelihood, columns, at.T, self.errors)
        curve: Floats = expit(log_odds)
        curve[:, 1] = log_odds[:, 1] * curve[:, 0] * (1 - curve[:, 0])
        return curve

    def _net_benefit(self, risks: Floats, threshold: Floats) -> Floats:
        positive = risks >= threshold - ROUNDING
        gains = positive * np.where(self._event, 1, net_benefit(0, 1, threshold))
        return self.errors.symmetric(gains.mean(), (gains - gains.mean()) / len(gains))


def _youden(tallies: Tallies) -> Indices:
    """The rank of each resample's own best cut-off, which is the highest among equals."""
    index = tallies.controls_below[:, :-1] / tallies.controls - tallies.cases_below[:, :-1] / tallies.cases
    highest = index.shape[1] - 1 - index[:, ::-1].round(12).argmax(axis=1)
    return np.asarray(highest[:, None])
