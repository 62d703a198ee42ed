"""The model of a count: Poisson, or negative binomial where it is overdispersed."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.refusals import converging
from regdesk.caching import cached_property
from regdesk.engine.likelihood.counts import NegativeBinomial, Poisson, overdispersed
from regdesk.engine.likelihood.fitting import refitted
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.project.families import NEGATIVE_BINOMIAL, POISSON, Family
from regdesk.project.specification import Conventions
from regdesk.records.inference import Check, Prediction

OVERDISPERSED_P = 0.05


@dataclass(frozen=True, eq=False)
class CountModel(LikelihoodModel):
    """A model of counts. `tested` is the test of overdispersion, where that chose the distribution."""

    tested: Check | None = None

    @classmethod
    def likelihood_of(cls, design: Design) -> Poisson:
        time = design.person_time
        return Poisson(design.y, np.zeros(design.n) if time is None else np.log(time))

    @classmethod
    def may_saturate(cls, design: Design) -> bool:
        """A table of rates by group has a row for each, with many events in it."""
        return design.coding.width + 1 == design.n > 1 and all(map(design.is_grouping, design.values))

    @classmethod
    def fit(cls, design: Design, conventions: Conventions) -> Self:
        poisson = super().fit(design, conventions)
        if design.family is POISSON:
            return poisson
        if not poisson.residual_df:
            return replace(poisson, tested=Check())
        with converging():
            result, test = overdispersed(poisson.result, design.counts)
        return replace(poisson, result=result if test.p < OVERDISPERSED_P else poisson.result, tested=test)

    def decided_by(self, test: Check) -> Self:
        """The model with the distribution that another test of overdispersion chooses."""
        is_poisson, result = self.family is POISSON, self.result
        with converging():
            if is_poisson and test.p < OVERDISPERSED_P:
                result = overdispersed(result, self.design.counts)[0]
            elif not is_poisson and not test.p < OVERDISPERSED_P:
                result = refitted(result, self.likelihood_of(self.design), self.design.counts)
        return replace(self, result=result, tested=test)

    @classmethod
    def for_selection(cls, design: Design) -> Likelihood:
        """The likelihood at the θ of the full model, or with too few rows at that of the forced terms."""
        with suppress(InputError):
            return cls.fit(design, Conventions()).result.likelihood
        forced = build_design(design.data, design.spec, design.spec.forced, design.rows)
        return cls.fit(forced, Conventions()).result.likelihood

    @property
    def theta(self) -> float:
        """NaN for a Poisson model."""
        likelihood = self.result.likelihood
        return likelihood.theta if isinstance(likelihood, NegativeBinomial) else math.nan

    @property
    def family(self) -> Family:
        return POISSON if math.isnan(self.theta) else NEGATIVE_BINOMIAL

    @cached_property
    def overdispersion(self) -> Check:
        """The likelihood-ratio test of the negative binomial against the Poisson, with its P halved."""
        if not self.residual_df:
            return Check()
        with converging():
            return self.tested or overdispersed(self.result, self.design.counts)[1]

    @property
    def measures(self) -> Mapping[str, float]:
        return {"theta": self.theta, "deviance_explained": self.performance}

    def predict(self, points: ModelMatrix) -> Prediction:
        """The count expected in each point's person-time, which is its weight, or else in one unit."""
        rate, time = super().predict(points), 1.0 if points.weights is None else points.weights
        return replace(
            rate, fit=rate.fit * time, mean_low=rate.mean_low * time, mean_high=rate.mean_high * time
        )
