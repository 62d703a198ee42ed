"""Likelihoods that depend only on the differences between the cases' linear predictors."""

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.concordance import pair_counts
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.risk_sets import RiskSets


class ShiftInvariant(Likelihood):
    """A likelihood with no intercept, since adding a constant to every η changes nothing.

    Its performance is the concordance among the pairs of cases that `sets` make comparable.
    """

    intercept = False
    sets: RiskSets

    @property
    def null_predictor(self) -> float:
        return 0.0

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        return pair_counts(eta, self.sets.take(rows))
