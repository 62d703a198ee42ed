"""Cox's proportional-hazards model of a time to an event."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.concordance import harrell_c
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.proportional_hazards import ProportionalHazards
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import BaselineHazard
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.project.outcomes import Survival
from regdesk.project.terms import Term
from regdesk.records.inference import Check
from regdesk.records.performance import Concordance


@dataclass(frozen=True, eq=False)
class CoxModel(LikelihoodModel):
    @classmethod
    def likelihood_of(cls, design: Design) -> PartialLikelihood:
        assert isinstance(design.outcome, Survival)
        return PartialLikelihood(RiskSets(design.y, np.asarray(design.events == 1), design.outcome.ties))

    @property
    def event(self) -> Mask:
        return self.likelihood.event

    @property
    def likelihood(self) -> PartialLikelihood:
        assert isinstance(self.result.likelihood, PartialLikelihood)
        return self.result.likelihood

    def survival(self, points: ModelMatrix, times: Floats) -> tuple[Floats, Floats, Floats]:
        """Survival and its confidence limits, indexed [point, time]."""
        return self._baseline.survival(self.result.coordinates(points), times, self.level)

    @property
    def event_times(self) -> Floats:
        return self._baseline.times

    @property
    def event_rows(self) -> Indices:
        """The data rows of the events, in order of time."""
        return np.asarray(self.design.rows[self.likelihood.sets.event_rows])

    @cached_property
    def concordance(self) -> Concordance:
        return harrell_c(self.result.eta, self.design.y, self.event, self.level, self.clusters)

    @cached_property
    def schoenfeld(self) -> ProportionalHazards:
        return ProportionalHazards(self.result, self.likelihood)

    @cached_property
    def proportional_hazards(self) -> Check:
        return self.schoenfeld.test(list(self.positions.values()))

    @cached_property
    def proportional_hazards_by_term(self) -> Mapping[Term, Check]:
        return {term: self.schoenfeld.test(positions) for term, positions in self.terms.items()}

    @cached_property
    def _baseline(self) -> BaselineHazard:
        return BaselineHazard(self.result, self.likelihood, self._robust.sandwich if self._robust else None)
