"""The proportional-hazards models of a time to an event: Cox's, and Fine and Gray's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.design.coding import Values
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_method, cached_property
from regdesk.engine.likelihood.concordance import harrell_c
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fine_gray import FineGray
from regdesk.engine.likelihood.proportional_hazards import ProportionalHazards
from regdesk.engine.likelihood.survival import BaselineHazard
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.i18n import _
from regdesk.project.families import CAUSE_SPECIFIC
from regdesk.project.outcomes import Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term
from regdesk.records.inference import Check
from regdesk.records.performance import Concordance


@dataclass(frozen=True, eq=False)
class CoxModel(LikelihoodModel):
    @classmethod
    def likelihood_of(cls, design: Design) -> PartialLikelihood:
        return PartialLikelihood(design.risk_sets)

    @property
    def event(self) -> Mask:
        return self.likelihood.event

    @property
    def likelihood(self) -> PartialLikelihood:
        assert isinstance(self.result.likelihood, PartialLikelihood)
        return self.result.likelihood

    @cached_property
    def counterpart(self) -> "CoxModel":
        """With competing events, the Fine–Gray model of a Cox model's terms, or the other way round.

        Raises InputError if that cannot honour the design.
        """
        design, spec = self.design, self.counterpart_spec
        other = build_design(
            design.data, spec, design.terms, design.rows, references=design.coding.references
        )
        return (CoxModel if isinstance(self, FineGrayModel) else FineGrayModel).fit(other, self.conventions)

    @property
    def counterpart_spec(self) -> ModelSpec:
        outcome = self.design.outcome
        assert isinstance(outcome, Survival)
        return replace(self.spec, outcome=replace(outcome, fine_gray=not outcome.fine_gray))

    @property
    def predictor(self) -> "CoxModel":
        """The model that predicts for it. One minus a cause-specific survival is nobody's risk."""
        return self.counterpart if self.family is CAUSE_SPECIFIC else self

    @property
    def why_no_predictions(self) -> str:
        message = _(
            "No risks are predicted: with competing events they come from a Fine–Gray model, which cannot use"
            " entry times or predictors that start late."
        )
        return message if self.family is CAUSE_SPECIFIC and self.design.observed.entry is not None else ""

    def survival(self, points: ModelMatrix, values: Values, times: Floats) -> Floats:
        """Survival and its confidence limits, by [which, point, time]. `values` give the points' strata.

        It is NaN in a stratum that has no event.
        """
        z, found = self.result.coordinates(points), np.full((3, points.n, len(times)), np.nan)
        codes = np.column_stack([np.zeros(points.n), *(values[name] for name in self.spec.strata)])
        for stratum in np.unique(codes, axis=0):
            if baseline := self._baseline(tuple(stratum[1:].tolist())):
                own = (codes == stratum).all(axis=1)
                found[:, own] = baseline.survival(z[own], times, self.level)
        return found

    @cached_property
    def concordance(self) -> Concordance:
        return harrell_c(self.result.eta, self.likelihood.sets, self.level, units_of(self.design))

    @cached_property
    def schoenfeld(self) -> ProportionalHazards:
        return ProportionalHazards(self.result, self.likelihood)

    @cached_property
    def proportional_hazards(self) -> Check:
        return self.schoenfeld.test(list(self.positions.values()))

    @cached_property
    def proportional_hazards_by_term(self) -> Mapping[Term, Check]:
        return {term: self.schoenfeld.test(positions) for term, positions in self.terms.items()}

    @cached_method
    def _baseline(self, stratum: tuple[float, ...]) -> BaselineHazard | None:
        own = np.ones(self.design.n, bool)
        for name, code in zip(self.spec.strata, stratum, strict=True):
            own &= self.design.inputs[name] == code
        if not self.event[own].any():
            return None
        likelihood = self.likelihood.take(np.flatnonzero(own))
        z = self.result.coordinates(self.design.sample.take(own))
        return BaselineHazard(self.result, likelihood, z, self._robust.sandwich if self._robust else None)


@dataclass(frozen=True, eq=False)
class FineGrayModel(CoxModel):
    """Proportional subdistribution hazards. Its `survival` is one minus the cumulative incidence."""

    always_robust = True

    @classmethod
    def likelihood_of(cls, design: Design) -> FineGray:
        return FineGray(replace(design.risk_sets, competing=design.observed.competing))
