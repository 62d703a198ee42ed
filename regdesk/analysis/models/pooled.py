"""A model fitted to each imputed set, with its estimates and tests pooled by Rubin's rules."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from statistics import fmean
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.imputed import imputed_designs
from regdesk.analysis.models.interface import FittedModel, Recoding
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.data.dataset import Dataset
from regdesk.engine.distributions import f_p
from regdesk.engine.imputation import pooling
from regdesk.project.families import Link
from regdesk.project.specification import Conventions, ModelSpec
from regdesk.project.terms import Term
from regdesk.records.criteria import Scores
from regdesk.records.inference import Estimate, JointTest

Member = TypeVar("Member", bound=FittedModel)
# In a contrast of standardized columns, a smaller weight is rounding.
NO_WEIGHT = 1e-9


class Source(Protocol):
    """Where the imputed sets come from."""

    @property
    def observed(self) -> Dataset: ...

    @property
    def sets(self) -> Sequence[Dataset]: ...

    def compatible_with(self, terms: tuple[Term, ...], /) -> "Source": ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled(FittedModel, Generic[Member]):
    """A pooled model: a mixin that goes before a family's model, and takes over all inference.

    That model's own fields, and so whatever it says of single cases, are those of the first imputation.
    """

    members: tuple[Member, ...]
    source: Source

    @classmethod
    def of(cls, members: Sequence[Member], source: Source) -> Self:
        own: dict[str, Any] = {field.name: getattr(members[0], field.name) for field in fields(members[0])}
        return cls(**own, members=tuple(members), source=source)

    @classmethod
    def fit_each(
        cls, model: type[Member], designs: Sequence[Design], conventions: Conventions, source: Source
    ) -> Self:
        first = model.fit(designs[0], conventions)
        rest = (
            replace(first, design=design)
            if design.sample is first.design.sample
            else model.fit(design, conventions)
            for design in designs[1:]
        )
        return cls.of([first, *rest], source)

    @property
    def fits(self) -> Sequence[FittedModel]:
        return self.members

    @property
    def observed_data(self) -> Dataset:
        return self.source.observed

    @property
    def has_wald_tests(self) -> bool:
        return True

    @cached_property
    def complete_df(self) -> int:
        """The residual df, the clusters less one, or in a Cox model the events less the coefficients."""
        if self.cluster_count:
            return self.cluster_count - 1
        by_events = self.family.link is Link.RELATIVE and self.events
        return max(self.events - self.size if by_events else self.residual_df, 1)

    def refit(
        self,
        terms: Sequence[Term],
        rows: Indices,
        spec: ModelSpec | None = None,
        recode: Recoding | None = None,
    ) -> Self:
        sets = [recode(fit.design.data) if recode else fit.design.data for fit in self.members]
        return self._fitted_to(self.source, sets, spec or self.spec, terms, rows)

    def compatible_with(self, terms: Sequence[Term]) -> Self:
        source = self.source.compatible_with(tuple(terms))
        if source is self.source:
            return self
        return self._fitted_to(source, source.sets, self.spec, self.design.terms, self.design.rows)

    def on_cases(self, included: Mask) -> Self | None:
        return self.where(lambda _design: included)

    def where(self, included: Callable[[Design], Mask]) -> Self | None:
        return self._each(lambda fit: fit.where(included))

    def with_ordinary_errors(self) -> Self:
        return self.of([fit.with_ordinary_errors() for fit in self.members], self.source)

    @cached_property
    def with_intercept(self) -> Self | None:
        return self._each(lambda fit: fit.with_intercept)

    def pool(self, estimates: Sequence[Estimate]) -> Estimate:
        values, errors = np.array([(each.value, each.se) for each in estimates]).T
        return pooling.rubin(values, errors, self.complete_df).estimate(self.level)

    def estimate(self, position: int, against: float = 0.0) -> Estimate:
        return _one_of(self._coefficients, position).estimate(self.level, against)

    def combination(self, weights: Floats) -> Estimate:
        return _one_of(self._combined(weights[None]), 0).estimate(self.level)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        pooled = self._combined(weights)
        return pooled.value, pooled.margin(self.level)

    def covariance(self, weights: Floats) -> Floats:
        values, within = self._moments(weights)
        return np.asarray(within.mean(axis=0) + (1 + 1 / len(values)) * np.cov(values.T))

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        """D1. Outside least squares its statistic is given as k·F, on the scale of a χ²."""
        weights = np.eye(self.size + self.has_constant)[positions]
        weights = weights if contrasts is None else contrasts @ weights
        k = len(weights)
        f, rest = pooling.d1(*self._moments(weights), self.complete_df)
        statistic = f if self.family.least_squares else f * k
        return JointTest(k, round(np.nan_to_num(rest)), math.nan, statistic, f_p(f, k, rest), pooled=True)

    def test_against(self, smaller: FittedModel) -> JointTest | None:
        """D1 of the contrasts that vanish in the span of the smaller model's columns."""
        own, other = ((fit.design.outcome, fit.spec.weights, fit.spec.intercept) for fit in (self, smaller))
        if self.size <= smaller.size or own != other or not self.diagnosed.contains(smaller.diagnosed):
            return None
        columns, nested = (_columns(fit) for fit in (self, smaller))
        scales = np.linalg.norm(columns, axis=0)
        spanned = np.linalg.lstsq(columns / scales, nested / np.linalg.norm(nested, axis=0))[0]
        contrasts = np.linalg.qr(spanned, mode="complete").Q[:, smaller.size :].T
        return self.test(
            [*self.positions.values()], np.where(abs(contrasts) > NO_WEIGHT, contrasts, 0) * scales
        )

    @cached_property
    def scores(self) -> Scores:
        """The mean deviance. There is no one likelihood, and so no AIC or BIC."""
        return Scores(self.size, math.nan, math.nan, fmean(fit.scores.deviance for fit in self.members))

    @cached_property
    def concordance(self) -> Any:
        """A Concordance just where the family has one."""
        found = [each for fit in self.members if (each := fit.concordance)]
        return pooling.pooled_concordance(found, self.complete_df, self.level) if found else None

    @cached_property
    def performance(self) -> float:
        return self.concordance.estimate if self.concordance else fmean(f.performance for f in self.members)

    @cached_property
    def measures(self) -> Mapping[str, float]:
        return _means(fit.measures for fit in self.members)

    @cached_property
    def standardizing_scales(self) -> Mapping[Regressor, float]:
        return _means(fit.standardizing_scales for fit in self.members)

    @property
    def firth(self) -> bool:
        return any(fit.firth for fit in self.members)

    @cached_property
    def infinite(self) -> list[Regressor]:
        found = {regressor for fit in self.members for regressor in fit.infinite}
        return [regressor for regressor in self.positions if regressor in found]

    def _fitted_to(
        self, source: Source, sets: Sequence[Dataset], spec: ModelSpec, terms: Sequence[Term], rows: Indices
    ) -> Self:
        references = self.design.coding.references
        designs = imputed_designs(source.observed, sets, spec, terms, rows, references=references)
        return self.fit_each(type(self.members[0]), designs, self.conventions, source)

    def _each(self, make: Callable[[Member], Member | None]) -> Self | None:
        made = [each for each in map(make, self.members) if each]
        return self.of(made, self.source) if len(made) == len(self.members) else None

    def _rubin(self, values: Floats, margins: Floats) -> pooling.PooledValues:
        """Rubin's rules, for values that each fit gives with its own margins of error."""
        errors = (margins.T / [fit.critical for fit in self.members]).T
        return pooling.rubin(values, errors, self.complete_df)

    @cached_property
    def _coefficients(self) -> pooling.PooledValues:
        return self._combined(np.eye(self.size + self.has_constant))

    def _combined(self, weights: Floats) -> pooling.PooledValues:
        found = np.array([fit.combinations(self._weights_in(fit, weights)) for fit in self.members])
        return self._rubin(found[:, 0], found[:, 1])

    def _moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each fit's values of these combinations, and their covariance."""
        pairs = [(fit, self._weights_in(fit, weights)) for fit in self.members]
        values = np.array([fit.combinations(own)[0] for fit, own in pairs])
        return values, np.array([fit.covariance(own) for fit, own in pairs])

    def _weights_in(self, fit: FittedModel, weights: Floats) -> Floats:
        """A rare level may be absent from some imputations. What needs it has no estimate there."""
        if tuple(fit.kept) == tuple(self.kept):
            return weights
        rows = np.zeros((len(weights), self.design.coding.width))
        rows[:, list(self.kept)] = weights[:, self.has_constant :]
        return fit.weights_of(rows, weights[:, :1] if self.has_constant else 0.0)


def _one_of(pooled: pooling.PooledValues, position: int) -> pooling.PooledValues:
    return pooling.PooledValues(*(each[position] for each in vars(pooled).values()))


def _columns(fit: FittedModel) -> Floats:
    """The columns of its coefficients, centred if it has an intercept or a baseline."""
    sample = fit.design.sample.keep(fit.kept)
    return sample.centred_block(slice(None), sample.centre())[:, 1:-1]


def _means(found: Iterable[Mapping[Any, float]]) -> dict[Any, float]:
    """The mean of each key that the first mapping has."""
    tables = list(found)
    return {key: fmean(table[key] for table in tables if key in table) for key in tables[0]}
