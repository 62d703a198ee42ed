"""What the models of a yes/no outcome share, and the one that gives risk ratios."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.links import means
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood import calibration, concordance
from regdesk.engine.likelihood.counts import Poisson
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.records.criteria import Scores
from regdesk.records.performance import Concordance


def auc(score: Floats, event: Mask, level: float, clusters: Indices | None) -> Concordance:
    """The area under the ROC curve, with limits that allow for any clusters."""
    if clusters is None:
        return concordance.auc(score, event, level)
    # The AUC is Harrell's C where all the times are equal.
    return concordance.harrell_c(score, RiskSets(np.zeros(len(event)), event), level, clusters)


@dataclass(frozen=True, eq=False)
class BinaryModel(LikelihoodModel):
    @property
    def event(self) -> Mask:
        return self.design.has_event

    @cached_property
    def risks(self) -> Floats:
        return means(self.family.link, self.result.eta)

    @property
    def measures(self) -> Mapping[str, float]:
        return {"brier": calibration.brier_score(self.risks, self.event)}

    @cached_property
    def concordance(self) -> Concordance:
        return auc(self.result.eta, self.event, self.level, self.clusters)


@dataclass(frozen=True, eq=False)
class RiskRatioModel(BinaryModel):
    """Poisson regression of a yes/no outcome, with sandwich errors (Zou 2004)."""

    always_robust = True

    @classmethod
    def likelihood_of(cls, design: Design) -> Poisson:
        return Poisson(design.y, np.zeros(design.n))

    def on_cases(self, included: Mask) -> Self | None:
        return None if self.event[included].all() else super().on_cases(included)

    @cached_property
    def scores(self) -> Scores:
        """The outcomes are not Poisson's, so there is no AIC or BIC."""
        return Scores(self.size, math.nan, math.nan, self.result.deviance)
