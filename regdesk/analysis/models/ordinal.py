"""The proportional-odds model of an ordered outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.refusals import converging
from regdesk.arrays import Floats
from regdesk.caching import cached_property
from regdesk.engine.distributions import t_p
from regdesk.engine.likelihood.concordance import harrell_c
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.likelihood.proportional_odds import ProportionalOdds
from regdesk.engine.likelihood.thresholds import FittedThresholds
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.project.terms import Term
from regdesk.records.inference import Check, Estimate
from regdesk.records.performance import Concordance


@dataclass(frozen=True, eq=False)
class OrdinalModel(LikelihoodModel):
    """logit P(Y ≤ j) = θⱼ − xβ, as in R's clm, so a coefficient is the log odds ratio of a higher level."""

    @classmethod
    def likelihood_of(cls, design: Design) -> CumulativeLogit:
        return CumulativeLogit(design.y)

    @property
    def likelihood(self) -> CumulativeLogit:
        assert isinstance(self.result.likelihood, CumulativeLogit)
        return self.result.likelihood

    @cached_property
    def level_counts(self) -> Mapping[str, int]:
        """The response's levels that occur, from the lowest, each with its cases."""
        codes, counts = np.unique(self.design.y.astype(int), return_counts=True)
        levels = self.design.response_column.factor.levels
        return {levels[code]: count for code, count in zip(codes, counts.tolist(), strict=True)}

    @cached_property
    def thresholds(self) -> Mapping[str, Estimate]:
        """For each level but the highest, the logit of being at it or below where every column is 0."""
        zero = ModelMatrix(tuple(np.zeros(1) for _column in self.design.sample.columns), np.zeros(1))
        values, errors = (each[0].tolist() for each in self._thresholds.at(self.result.coordinates(zero)))
        df = self.cluster_count - 1 if self.cluster_count else np.inf
        found = {}
        for level, b, se in zip(self.level_counts, values, errors, strict=False):
            margin = self.critical * se
            found[level] = Estimate(b, se, b / se, df, float(t_p(b / se, df)), b - margin, b + margin)
        return found

    def chances(self, points: ModelMatrix) -> Floats:
        """Each level's, with its confidence limits, by [which, point, level]."""
        return self._thresholds.chances(self.result.coordinates(points), self.critical)

    @cached_property
    def concordance(self) -> Concordance:
        return harrell_c(self.result.eta, self.likelihood.sets, self.level, self.clusters)

    @cached_property
    def cuts(self) -> ProportionalOdds:
        """The logistic model of being above each level."""
        with converging():
            return ProportionalOdds(self.result, self.likelihood.level, self.design.counts)

    @cached_property
    def proportional_odds(self) -> Check:
        return self.cuts.test(list(self.positions.values())) if self.size else Check()

    @cached_property
    def proportional_odds_by_term(self) -> Mapping[Term, Check]:
        return {term: self.cuts.test(positions) for term, positions in self.terms.items()}

    @cached_property
    def _thresholds(self) -> FittedThresholds:
        return FittedThresholds(self.result, self.likelihood, self.clusters)
