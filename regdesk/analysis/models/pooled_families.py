"""Each family's model when pooled, with the results that only that family has."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self, TypeVar

import numpy as np
from scipy.special import expit, logit

from regdesk.analysis.design.coding import Regressor, Values
from regdesk.analysis.design.imputed import imputed_designs
from regdesk.analysis.models.binary import RiskRatioModel
from regdesk.analysis.models.conditional import ConditionalModel
from regdesk.analysis.models.counts import CountModel
from regdesk.analysis.models.cox import CoxModel, FineGrayModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.linear import Anova, LinearModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.models.pooled import Pooled, Source
from regdesk.arrays import Floats
from regdesk.caching import cached_method, cached_property
from regdesk.engine.distributions import normal_critical
from regdesk.engine.imputation.pooling import pooled_r2, rubin
from regdesk.engine.linear.inference import ErrorVariance
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.project.terms import Term, columns_of
from regdesk.records.criteria import Scores
from regdesk.records.inference import Estimate, Prediction

ByLikelihood = TypeVar("ByLikelihood", bound=LikelihoodModel)


@dataclass(frozen=True, eq=False)
class PooledLinear(Pooled[LinearModel], LinearModel):
    """Sums of squares are averaged over the imputations."""

    @cached_property
    def anova(self) -> Anova:
        return Anova(*np.mean([[*vars(fit.anova).values()] for fit in self.members], axis=0).tolist())

    @property
    def sigma(self) -> float:
        return math.sqrt(self.anova.mse)

    @property
    def error_variance(self) -> ErrorVariance:
        return ErrorVariance(self.anova.mse, self.anova.rss / self.n, math.nan, math.nan)

    @property
    def sums_of_squares(self) -> None:
        """No one set of sums gives the pooled line."""

    @cached_property
    def scores(self) -> Scores:
        r2, sums = pooled_r2(np.array([fit.scores.r2 for fit in self.members])), self.anova
        adjusted = 1 - (1 - r2) * (self.residual_df + self.size) / self.residual_df
        return Scores(self.size, math.nan, math.nan, rss=sums.rss, r2=r2, mse=sums.mse, adj_r2=adjusted)

    @cached_property
    def performance(self) -> float:
        return self.scores.r2

    @cached_method
    def unadjusted(self, terms: tuple[Term, ...], /) -> Mapping[Regressor, Estimate]:
        imputed = any(self.observed_data[name].missing[self.design.rows].any() for name in columns_of(terms))
        found, pooled = [(fit if imputed else self.members[0]).unadjusted(terms) for fit in self.members], {}
        for regressor, first in found[0].items():
            pairs = [(e.value, e.se) if (e := own.get(regressor)) else (math.nan,) * 2 for own in found]
            values, errors = np.array(pairs).T
            pooled[regressor] = rubin(values, errors, first.df).estimate(self.level)
        return pooled

    def predict(self, points: ModelMatrix) -> Prediction:
        found = [fit.predict(points) for fit in self.members]
        values, of_mean, of_case = np.array([(p.fit, p.mean_high, p.high) for p in found]).swapaxes(0, 1)
        mean, case = (self._rubin(values, high - values).limits(self.level) for high in (of_mean, of_case))
        return Prediction(mean[0], mean[1], mean[2], case[1], case[2], found[0].distance)


@dataclass(frozen=True, eq=False)
class PooledLikelihood(Pooled[ByLikelihood], LikelihoodModel):
    def _linear_predictor(self, points: ModelMatrix) -> tuple[Floats, Floats, Floats]:
        found = [fit._linear_predictor(points) for fit in self.members]
        values, highs = np.array([(eta, limits[1]) for eta, limits, _distance in found]).swapaxes(0, 1)
        pooled = self._rubin(values, highs - values).limits(self.level)
        return pooled[0], pooled[1:], found[0][2]


@dataclass(frozen=True, eq=False)
class PooledLogistic(PooledLikelihood[LogisticModel], LogisticModel):
    pass


@dataclass(frozen=True, eq=False)
class PooledRiskRatio(PooledLikelihood[RiskRatioModel], RiskRatioModel):
    pass


@dataclass(frozen=True, eq=False)
class PooledConditional(PooledLikelihood[ConditionalModel], ConditionalModel):
    pass


@dataclass(frozen=True, eq=False)
class PooledCount(PooledLikelihood[CountModel], CountModel):
    @classmethod
    def of(cls, members: Sequence[CountModel], source: Source) -> Self:
        """The median test of overdispersion chooses one distribution for all the imputations."""
        tests = sorted((fit.tested for fit in members if fit.tested), key=lambda test: test.p)
        return super().of(
            [fit.decided_by(tests[len(tests) // 2]) for fit in members] if tests else members, source
        )

    @cached_property
    def theta(self) -> float:
        """The reciprocal of the mean dispersion 1/θ."""
        return 1 / (fmean(np.nan_to_num(1 / fit.theta) for fit in self.members) or math.nan)

    @cached_property
    def measures(self) -> Mapping[str, float]:
        return {**super().measures, "theta": self.theta}


@dataclass(frozen=True, eq=False)
class PooledOrdinal(PooledLikelihood[OrdinalModel], OrdinalModel):
    @cached_property
    def complete_df(self) -> int:
        if self.cluster_count:
            return super().complete_df
        return max(self.residual_df - self.likelihood.thresholds, 1)

    @cached_property
    def thresholds(self) -> Mapping[str, Estimate]:
        levels = self.members[0].thresholds
        return {level: self.pool([fit.thresholds[level] for fit in self.members]) for level in levels}

    def chances(self, points: ModelMatrix) -> Floats:
        """Their means, which add up to 1, with limits on the logit scale."""
        shares, lows, _highs = np.array([fit.chances(points) for fit in self.members]).swapaxes(0, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            pooled = self._rubin(shares, (logit(shares) - logit(lows)) * shares * (1 - shares))
            share = pooled.value
            margin = pooled.margin(self.level) / (share * (1 - share))
            return np.array([share, expit(logit(share) - margin), expit(logit(share) + margin)])


@dataclass(frozen=True, eq=False)
class PooledCox(PooledLikelihood[CoxModel], CoxModel):
    @cached_property
    def counterpart(self) -> CoxModel:
        design, sets = self.design, [fit.design.data for fit in self.members]
        spec, references = self.counterpart_spec, design.coding.references
        designs = imputed_designs(
            self.observed_data, sets, spec, design.terms, design.rows, False, references
        )
        if isinstance(self, FineGrayModel):
            return PooledCox.fit_each(CoxModel, designs, self.conventions, self.source)
        return PooledFineGray.fit_each(FineGrayModel, designs, self.conventions, self.source)

    def survival(self, points: ModelMatrix, values: Values, times: Floats) -> Floats:
        """Pooled as ln(−ln S) (Marshall and others 2009). Where it is 0 or 1, its limits are averaged."""
        found = np.array([fit.survival(points, values, times) for fit in self.members])
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            hazards, highest = -np.log(found[:, 0]), -np.log(found[:, 1])
            errors = (highest / hazards - 1) / normal_critical(self.level)
            limits = rubin(np.log(hazards), errors, self.complete_df).limits(self.level)
            pooled = np.exp(-np.exp(limits[[0, 2, 1]]))
        return np.where(np.isfinite(limits).all(axis=0), pooled, found.mean(axis=0))


@dataclass(frozen=True, eq=False)
class PooledFineGray(PooledCox, FineGrayModel):
    pass
