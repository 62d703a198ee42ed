"""What logistic and Cox models share: a fit by maximum likelihood, and its tests."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import clusters_of
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import (
    FittedModel,
    converging,
    may_fit,
    require_confidence,
    too_few_rows,
)
from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_method, cached_property
from regdesk.engine.distributions import normal_critical, t_critical
from regdesk.engine.likelihood import fitting
from regdesk.engine.likelihood.clustered import ClusteredFit
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.newton import Likelihood
from regdesk.engine.linear import collinearity
from regdesk.engine.linear.inference import standard_deviation
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Conventions
from regdesk.project.terms import Term
from regdesk.records.criteria import Criterion, Scores, penalty
from regdesk.records.inference import Estimate, JointTest
from regdesk.records.performance import Concordance

# Beyond this, a separated model with more coefficients than events takes minutes, and estimates nothing.
MOST_OVERFITTED = 100


def likelihood_of(design: Design) -> Likelihood:
    assert design.event is not None
    if design.outcome.status:
        return PartialLikelihood(design.y, design.event, design.spec.ties)
    return Bernoulli(design.event)


def score(likelihood: Likelihood, deviance: float, size: int) -> Scores:
    """AIC = deviance + 2k, and BIC = deviance + k ln n, where a Cox model's n is its events."""
    k = size + likelihood.intercept
    aic, bic = (deviance + k * penalty(c, likelihood.sample_size) for c in (Criterion.AIC, Criterion.BIC))
    return Scores(size, aic, bic, deviance)


@dataclass(frozen=True, eq=False)
class LikelihoodModel(FittedModel):
    """Coefficients are logs of ratios. One that is infinite in a Cox model has an Estimate of NaN.

    Joint tests are by likelihood ratio, or with clusters Wald's.
    """

    result: fitting.LikelihoodFit

    @classmethod
    def fit(cls, design: Design, conventions: Conventions) -> Self:
        require_confidence(conventions.level)
        if not may_fit(design):
            raise too_few_rows(design)
        clusters_of(design)
        with converging():
            result, aliasing = fitting.fit(
                likelihood_of(design), design.sample, [*design.coding.columns.values()]
            )
        if result.basis.residual_df < 1:
            raise too_few_rows(design)
        fit = cls(design, conventions, aliasing, result)
        if result.ordinary.diverges and fit.size > max(fit.limiting_events, MOST_OVERFITTED):
            message = _(
                "{count} coefficients are too many to estimate from {events} events in {rows} cases. Use"
                " fewer predictors, or merge rare levels."
            )
            raise InputError(
                message.format(count=fit.size, events=fit.events, rows=fit.n), field="predictors"
            )
        return fit

    @property
    @abstractmethod
    def concordance(self) -> Concordance:
        """The AUC, or Harrell's C."""

    def among(self, kept: Mask) -> Self | None:
        if not self.event[kept].any() or (self.has_constant and self.event[kept].all()):
            return None
        try:
            return self.fit(self.design.take(kept), self.conventions)
        except InputError:
            return None

    @property
    def kept(self) -> Sequence[int]:
        return self.result.basis.kept

    @property
    def exact(self) -> bool:
        return False

    @property
    def has_constant(self) -> bool:
        return self.result.likelihood.intercept

    @property
    def event(self) -> Mask:
        assert self.design.event is not None
        return self.design.event

    @property
    def events(self) -> int:
        return self.result.likelihood.events

    @property
    def limiting_events(self) -> int:
        """What precision depends on: the events, or in a logistic model the non-events if those are fewer."""
        return min(self.events, self.n - self.events) if self.has_constant else self.events

    @property
    def firth(self) -> bool:
        return self.result.firth

    @property
    def null_deviance(self) -> float:
        return self.result.likelihood.null_deviance

    @cached_property
    def infinite(self) -> list[Regressor]:
        """Those with no finite estimate by ordinary maximum likelihood."""
        return [regressor for regressor, position in self.positions.items() if self.result.infinite[position]]

    @cached_property
    def scores(self) -> Scores:
        return score(self.result.likelihood, self.result.deviance, self.size)

    @cached_property
    def residuals(self) -> Floats:
        return self.result.likelihood.residuals(self.result.eta)

    @cached_property
    def standardizing_scales(self) -> Mapping[Regressor, float]:
        columns = self.design.sample.columns
        return {
            each: standard_deviation(columns[j]) for each, j in zip(self.positions, self.kept, strict=True)
        }

    @cached_property
    def vifs(self) -> Mapping[Term, float]:
        return {term: collinearity.vif(self.result.factored, at) for term, at in self.terms.items()}

    @cached_property
    def tests(self) -> Mapping[Term, JointTest]:
        if self._clustered:
            return {term: self.test(*self._hypothesis(term)) for term in self.terms}
        with converging():
            found = self.result.tests([*map(self._hypothesis, self.terms)])
        return dict(zip(self.terms, found, strict=True))

    def estimate(self, position: int, against: float = 0.0) -> Estimate:
        weights = np.eye(1, self.size + self.has_constant, position)[0]
        with converging():
            return self._inference.combination(weights, self.level, against)

    def combination(self, weights: Floats) -> Estimate:
        with converging():
            return self._inference.combination(weights, self.level)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        values, errors = self._inference.combinations(weights)
        return values, self._critical * errors

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        with converging():
            return self._inference.test(positions, contrasts)

    def test_against(self, smaller: Self) -> JointTest | None:
        """Without clusters, by the ordinary deviances, which under separation are their limits."""
        df = self.size - smaller.size
        if df < 1 or smaller.spec.ties != self.spec.ties or not self.contains(smaller):
            return None
        if self._clustered:
            return self._clustered.test_against(smaller.result)
        return self.result.ratio_test(smaller.scores.deviance - self.scores.deviance, df)

    def alone(self, terms: tuple[Term, ...]) -> Self:
        """The model of these terms by themselves."""
        return self if set(terms) == set(self.design.terms) else self.refit(terms, self.design.rows)

    def unadjusted(self, terms: tuple[Term, ...], /) -> Mapping[Regressor, Estimate]:
        return self._unadjusted(terms)[0]

    def is_firth_alone(self, terms: tuple[Term, ...]) -> bool:
        return self._unadjusted(terms)[1]

    @cached_method
    def _unadjusted(self, terms: tuple[Term, ...], /) -> tuple[Mapping[Regressor, Estimate], bool]:
        """The fit itself is let go, since one for each term would take many times the data's memory."""
        alone = self.alone(terms)
        return alone.estimates, alone.firth

    def events_by_level(self, name: str) -> dict[str, tuple[int, int]]:
        """The events and the cases at each level of a factor."""
        codes, levels = self.design.values[name], self.design.coding.levels[name]
        events, cases = (
            np.bincount(each, minlength=len(levels)).tolist() for each in (codes[self.event], codes)
        )
        return dict(zip(levels, zip(events, cases, strict=True), strict=True))

    @property
    def greatest_distance(self) -> float:
        return float(np.vecdot(self.result.z, self.result.z).max())

    def _linear_predictor(self, points: ModelMatrix) -> tuple[Floats, Floats, Floats]:
        """η with its confidence limits [low, high], and the points' distances from the data."""
        z = self.result.coordinates(points)
        eta = z @ self.result.reported.coefficients
        if self._clustered:
            se = self._clustered.sandwich.errors(z)
        else:
            se = np.linalg.norm(z @ self.result.covariance_root, axis=1)
        return eta, eta + self._critical * np.outer([-1, 1], se), np.vecdot(z, z)

    @cached_property
    def _clustered(self) -> ClusteredFit | None:
        return None if self.clusters is None else ClusteredFit(self.result, self.clusters)

    @property
    def _inference(self) -> ClusteredFit | fitting.LikelihoodFit:
        return self._clustered or self.result

    @property
    def _critical(self) -> float:
        count = self.cluster_count
        return t_critical(self.level, count - 1) if count else normal_critical(self.level)
