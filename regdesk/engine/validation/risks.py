"""The measures of predicted risks that a yes/no outcome shares with survival to a time."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.validation.measures import ByMetric
from regdesk.engine.validation.ranking import Ranking, pairs_in_order, totals_below
from regdesk.records.performance import Metric

# A risk that would equal a threshold but for rounding is at it.
ROUNDING = 1e-12


def net_benefit(true: Floats | float, false: Floats | float, thresholds: Floats) -> Floats:
    """TP − FP·p/(1 − p), from the shares of all cases that are true and false positives."""
    return true - false * thresholds / (1 - thresholds)


def ranks_of(thresholds: Floats, ordered_risks: Floats) -> Indices:
    """For each row of rising risks, how many lie below each threshold."""
    lowered = thresholds - ROUNDING
    return np.array([risks.searchsorted(lowered) for risks in ordered_risks])


class Tallies:
    """The weights of the cases with the event and of the controls, along each of many rankings."""

    def __init__(self, ranking: Ranking, cases: Floats, controls: Floats) -> None:
        self._cases, self._controls = ranking.tally(cases), ranking.tally(controls)
        self.cases_below, self.controls_below = totals_below(self._cases), totals_below(self._controls)
        self.cases, self.controls = self.cases_below[:, -1:], self.controls_below[:, -1:]

    def below(self, ranks: Indices) -> tuple[Floats, Floats]:
        cells = ranks + self.cases_below.shape[1] * np.arange(len(ranks))[:, None]
        return self.cases_below.take(cells), self.controls_below.take(cells)

    def measured(self, risks: Floats, thresholds: Floats, ranks: Indices, usual_risk: float) -> ByMetric:
        """The AUC, the Brier score and the net benefit.

        The `risks` are in rising order, and the `ranks` are those of the thresholds. Net benefit is taken
        beyond that of treating all, at thresholds under the `usual_risk`. That strategy has no optimism, and
        so the noise of the resamples' own shares of events cancels.
        """
        total, (missed, spared) = self.cases + self.controls, self.below(ranks)
        true, false = (thresholds >= usual_risk) * self.cases, (thresholds >= usual_risk) * self.controls
        errors = np.vecdot(self._cases, (1 - risks) ** 2) + np.vecdot(self._controls, risks**2)
        pairs = pairs_in_order(self._cases, self._controls, self.controls_below)
        return {
            Metric.AUC: pairs / (self.cases * self.controls)[:, 0],
            Metric.BRIER: errors / total[:, 0],
            Metric.NET_BENEFIT: net_benefit(true - missed, false - spared, thresholds) / total,
        }

    def miscalibration(self, risks: Floats, ranks: Indices) -> tuple[Floats, Floats]:
        """The events less those expected, and the weight, in each group that these ranks part."""
        expected = totals_below((self._cases + self._controls) * risks)
        edges = np.pad(ranks, ((0, 0), (1, 1)), constant_values=(0, risks.shape[1]))
        cases, controls = map(np.diff, self.below(edges))
        return cases - np.diff(np.take_along_axis(expected, edges, 1)), cases + controls
