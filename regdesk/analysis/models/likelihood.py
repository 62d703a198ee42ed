"""A fit by maximum likelihood and its tests, for any likelihood."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import clusters_of
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.links import means
from regdesk.analysis.models.refusals import converging, may_fit, require_confidence, too_few_rows
from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_method, cached_property
from regdesk.engine.distributions import normal_critical, t_critical
from regdesk.engine.likelihood import fitting
from regdesk.engine.likelihood.clustered import ClusteredFit
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.linear import collinearity
from regdesk.engine.linear.inference import standard_deviation
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Conventions
from regdesk.project.terms import Term
from regdesk.records.criteria import Criterion, Scores, penalty
from regdesk.records.inference import Estimate, JointTest, Prediction

# Beyond this, a separated model with more coefficients than events takes minutes, and estimates nothing.
MOST_OVERFITTED = 100


def score(likelihood: Likelihood, deviance: float, size: int) -> Scores:
    """AIC = deviance + 2k, and BIC = deviance + k ln n, where a Cox model's n is its events."""
    k = size + likelihood.intercept + likelihood.thresholds + likelihood.dispersion_parameters
    aic, bic = (deviance + k * penalty(c, likelihood.sample_size) for c in (Criterion.AIC, Criterion.BIC))
    return Scores(size, aic, bic, deviance)


@dataclass(frozen=True, eq=False)
class LikelihoodModel(FittedModel):
    """Coefficients are logs of ratios. An infinite one has an Estimate of NaN, unless the fit is Firth's.

    Joint tests are by likelihood ratio, or with robust errors Wald's.
    """

    result: fitting.LikelihoodFit
    # Whether its errors are the sandwich's even with no clusters.
    always_robust: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def likelihood_of(cls, design: Design) -> Likelihood: ...

    @classmethod
    def for_selection(cls, design: Design) -> Likelihood:
        """The one that judges all the subsets of these candidates."""
        return cls.likelihood_of(design)

    @classmethod
    def may_saturate(cls, design: Design) -> bool:
        """Whether it can have a coefficient for each row."""
        return False

    @classmethod
    def fit(cls, design: Design, conventions: Conventions) -> Self:
        require_confidence(conventions.level)
        if not may_fit(design):
            raise too_few_rows(design)
        clusters_of(design)  # refuses unusable clusters before the fit
        with converging():
            columns = [*design.coding.columns.values()]
            result, aliasing = fitting.fit(cls.likelihood_of(design), design.sample, columns, design.counts)
        if result.basis.residual_df < 1 and not cls.may_saturate(design):
            raise too_few_rows(design)
        fit = cls(design, conventions, aliasing, result)
        most = max(design.limiting_events or design.n // 2, MOST_OVERFITTED)
        if result.ordinary.diverges and fit.size > most:
            message = _(
                "{count} coefficients are too many to estimate from {events} events in {rows} cases. Use"
                " fewer predictors, or merge rare levels."
            )
            raise InputError(
                message.format(count=fit.size, events=fit.events, rows=fit.n), field="predictors"
            )
        return fit

    @property
    def performance(self) -> float:
        """The concordance, or else the share of the deviance that it explains."""
        if self.concordance:
            return self.concordance.estimate
        explained, whole = self.result.likelihood.held_out(np.arange(self.n), self.result.eta)
        return float(explained / whole) if whole > 0 else math.nan

    def on_cases(self, included: Mask) -> Self | None:
        if not self.result.likelihood.is_informative(np.flatnonzero(included)):
            return None
        try:
            return self.fit(self.design.take(included), self.conventions)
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
    def has_wald_tests(self) -> bool:
        return self.always_robust or super().has_wald_tests

    @property
    def firth(self) -> bool:
        return self.result.firth

    @property
    def null_deviance(self) -> float:
        return self.result.likelihood.null_deviance

    @cached_property
    def infinite(self) -> list[Regressor]:
        return [regressor for regressor, position in self.positions.items() if self.result.infinite[position]]

    @cached_property
    def scores(self) -> Scores:
        return score(self.result.likelihood, self.result.deviance, self.size)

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
        if self.has_wald_tests:
            return super().tests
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
        return values, self.critical * errors

    def covariance(self, weights: Floats) -> Floats:
        own = self._robust.sandwich.root if self._robust else self.result.covariance_root
        root = weights @ self.result.to_coefficients @ own
        return np.where(np.isnan(self._inference.combinations(weights)[1]), np.nan, root @ root.T)

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        with converging():
            return self._inference.test(positions, contrasts)

    def test_against(self, smaller: Self) -> JointTest | None:
        """Without robust errors, by the ordinary deviances, which under separation are their limits."""
        df = self.size - smaller.size
        if df < 1 or smaller.design.outcome != self.design.outcome or not self.contains(smaller):
            return None
        if self._robust:
            return self._robust.test_against(smaller.result)
        deviance = smaller.scores.deviance
        if smaller.result.likelihood.dispersion_parameters or self.result.likelihood.dispersion_parameters:
            # As in the tests of terms, the dispersion is held at the larger model's.
            with converging():
                deviance = fitting.refitted(
                    smaller.result, self.result.likelihood, self.design.counts
                ).deviance
        return self.result.ratio_test(deviance - self.scores.deviance, df)

    def unadjusted(self, terms: tuple[Term, ...], /) -> Mapping[Regressor, Estimate]:
        return self._unadjusted(terms)[0]

    def is_firth_alone(self, terms: tuple[Term, ...]) -> bool:
        return self._unadjusted(terms)[1]

    @cached_method
    def _unadjusted(self, terms: tuple[Term, ...], /) -> tuple[Mapping[Regressor, Estimate], bool]:
        """The fit itself is let go, since one for each term would take many times the data's memory."""
        alone = self.alone(terms)
        return alone.estimates, alone.firth

    def predict(self, points: ModelMatrix) -> Prediction:
        """The mean, by the inverse of the link. One case's outcome has no interval."""
        eta, limits, distance = self._linear_predictor(points)
        mean, low, high = (means(self.family.link, each) for each in (eta, *limits))
        undefined = np.full(len(eta), np.nan)
        return Prediction(mean, low, high, undefined, undefined, distance)

    def _linear_predictor(self, points: ModelMatrix) -> tuple[Floats, Floats, Floats]:
        """η with its confidence limits [low, high], and the points' distances from the data."""
        z = self.result.coordinates(points)
        eta = z @ self.result.reported.coefficients
        if self._robust:
            se = self._robust.sandwich.errors(z)
        else:
            se = np.linalg.norm(z @ self.result.covariance_root, axis=1)
        return eta, eta + self.critical * np.outer([-1, 1], se), np.vecdot(z, z)

    @cached_property
    def _robust(self) -> ClusteredFit | None:
        return ClusteredFit(self.result, self.clusters) if self.has_wald_tests else None

    @property
    def _inference(self) -> ClusteredFit | fitting.LikelihoodFit:
        return self._robust or self.result

    @property
    def critical(self) -> float:
        count = self.cluster_count
        return t_critical(self.level, count - 1) if count else normal_critical(self.level)
