"""What the rest of the program may ask of a fitted model, whatever its family."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.clusters import clusters_of
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.violations import NotEstimable
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.data.dataset import Dataset
from regdesk.engine.linear.aliasing import Aliasing, involved
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.project.families import Family
from regdesk.project.specification import Conventions, ModelSpec
from regdesk.project.terms import Term
from regdesk.records.criteria import Scores
from regdesk.records.inference import Estimate, JointTest, Prediction
from regdesk.records.performance import Concordance

# Gives a table with one of its columns in another form.
Recoding = Callable[[Dataset], Dataset]


@dataclass(frozen=True, eq=False)
class FittedModel(ABC):
    """Results at three grains: the model, its terms and their coefficients. Each is computed on demand.

    It says nothing of single cases, which is for the Diagnostics.
    """

    design: Design
    conventions: Conventions
    aliasing: Aliasing

    @classmethod
    @abstractmethod
    def fit(cls, design: Design, conventions: Conventions) -> Self:
        """Raises InputError if these rows cannot bear the model."""

    @abstractmethod
    def on_cases(self, included: Mask) -> Self | None:
        """Refitted to these of its cases and coded as before, or None if they are too few."""

    @property
    @abstractmethod
    def kept(self) -> Sequence[int]:
        """The columns of the design that are not aliased."""

    @property
    @abstractmethod
    def exact(self) -> bool:
        """Whether it fits every case, so that nothing can be tested."""

    @property
    @abstractmethod
    def scores(self) -> Scores: ...

    @property
    @abstractmethod
    def performance(self) -> float:
        """Its performance on its own cases, by the family's measure."""

    @property
    @abstractmethod
    def standardizing_scales(self) -> Mapping[Regressor, float]:
        """What turns each coefficient into a standardized one."""

    @property
    @abstractmethod
    def vifs(self) -> Mapping[Term, float]: ...

    @abstractmethod
    def estimate(self, position: int, against: float = 0.0) -> Estimate: ...

    @abstractmethod
    def combination(self, weights: Floats) -> Estimate:
        """Of Σ wⱼbⱼ, with a weight for each coefficient's position."""

    @abstractmethod
    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        """The values and Wald's margins of error of many of them, one for each row of weights."""

    @abstractmethod
    def covariance(self, weights: Floats) -> Floats:
        """The covariance of the combinations in the rows of weights; NaN where one has no standard error."""

    @property
    @abstractmethod
    def critical(self) -> float:
        """How many standard errors make a margin of error, in the fit of one set of data."""

    @abstractmethod
    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        """That these coefficients, or these contrasts of them, are all 0."""

    @abstractmethod
    def test_against(self, smaller: Self) -> JointTest | None:
        """Of what this model adds to another of the same cases; None unless that is nested in it."""

    @abstractmethod
    def unadjusted(self, terms: tuple[Term, ...], /) -> Mapping[Regressor, Estimate]:
        """The estimates of these terms by themselves, on the same cases."""

    @abstractmethod
    def predict(self, points: ModelMatrix) -> Prediction: ...

    @property
    def fits(self) -> Sequence["FittedModel"]:
        """The fit to each imputed set if it is pooled, and otherwise itself."""
        return (self,)

    @property
    def is_pooled(self) -> bool:
        return len(self.fits) > 1

    @property
    def diagnosed(self) -> "FittedModel":
        """The fit whose cases are checked: that of the first imputation, if it is pooled."""
        return self.fits[0]

    @property
    def observed_data(self) -> Dataset:
        """The table with its gaps, where the design's has imputed values."""
        return self.design.data

    def pool(self, estimates: Sequence[Estimate]) -> Estimate:
        """The pooled estimate of one quantity, from its estimate in each of the `fits`."""
        return estimates[0]

    def compatible_with(self, terms: Sequence[Term]) -> Self:
        """The same model, on imputations that allow for these terms too, before a refit adds them."""
        return self

    @property
    def predictor(self) -> "FittedModel":
        """The model that predicts for it."""
        return self

    @property
    def why_no_predictions(self) -> str:
        """Empty if it can predict."""
        return ""

    @property
    def concordance(self) -> Concordance | None:
        """The AUC or Harrell's C, in a family that has one."""
        return None

    @property
    def measures(self) -> Mapping[str, float]:
        """The family's further figures of the whole model, by their keys in JSON."""
        return {}

    @property
    def has_wald_tests(self) -> bool:
        """Whether its joint tests are Wald's, from robust errors."""
        return self.clusters is not None

    @property
    def firth(self) -> bool:
        return False

    def is_firth_alone(self, terms: tuple[Term, ...]) -> bool:
        """Whether the unadjusted estimates of these terms are Firth's."""
        return False

    @property
    def infinite(self) -> list[Regressor]:
        """The regressors with no finite estimate by ordinary maximum likelihood."""
        return []

    @property
    def with_intercept(self) -> Self | None:
        """The same model written with an intercept, if a factor's levels stand in for one."""
        return None

    def with_ordinary_errors(self) -> Self:
        """The same model without HC3 errors. Clusters stay."""
        return self

    def alone(self, terms: tuple[Term, ...]) -> Self:
        """The model of these terms by themselves."""
        return self if set(terms) == set(self.design.terms) else self.refit(terms, self.design.rows)

    def refit(
        self,
        terms: Sequence[Term],
        rows: Indices,
        spec: ModelSpec | None = None,
        recode: Recoding | None = None,
    ) -> Self:
        data = recode(self.design.data) if recode else self.design.data
        design = build_design(data, spec or self.spec, terms, rows, references=self.design.coding.references)
        return self.fit(design, self.conventions)

    def where(self, included: Callable[[Design], Mask]) -> Self | None:
        """As `on_cases`, for cases that are chosen by values which may have been imputed."""
        return self.on_cases(included(self.design))

    def without(self, cases: Indices) -> Self | None:
        included = np.ones(self.design.n, bool)
        included[cases] = False
        return self.on_cases(included)

    def contains(self, smaller: Self) -> bool:
        """One model is nested in another if its columns add nothing to the other's, whatever their names."""
        if set(smaller.terms) <= set(self.design.terms):
            return True
        return solve(self.design.sample.joined(smaller.design.sample.keep(smaller.kept))).size <= self.size

    @property
    def spec(self) -> ModelSpec:
        return self.design.spec

    @property
    def n(self) -> int:
        """The cases. A subject's intervals are one."""
        return self.design.subject_count

    @property
    def events(self) -> int:
        return self.design.event_count or 0

    @property
    def size(self) -> int:
        """The number of coefficients besides the intercept."""
        return len(self.kept)

    @property
    def residual_df(self) -> int:
        return self.design.n - self.size - self.has_constant

    @cached_property
    def clusters(self) -> Indices | None:
        """Each case's, numbered from 0. With them, every test and interval is cluster-robust."""
        return clusters_of(self.design)

    @cached_property
    def cluster_count(self) -> int | None:
        return None if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def has_constant(self) -> bool:
        return self.spec.intercept

    @property
    def family(self) -> Family:
        return self.design.family

    @property
    def level(self) -> float:
        return self.conventions.level

    @property
    def alpha(self) -> float:
        return 1 - self.level

    @cached_property
    def positions(self) -> Mapping[Regressor, int]:
        """Where each regressor that is not aliased stands among the coefficients."""
        regressors = self.design.coding.regressors
        return {regressors[j]: position for position, j in enumerate(self.kept, self.has_constant)}

    @cached_property
    def terms(self) -> Mapping[Term, list[int]]:
        """The positions of each term that has any coefficient."""
        terms: dict[Term, list[int]] = {}
        for regressor, position in self.positions.items():
            terms.setdefault(regressor.term, []).append(position)
        return terms

    def positions_of(self, terms: Iterable[Term]) -> list[int]:
        return [position for term in terms for position in self.terms[term]]

    @property
    def null_space(self) -> Floats:
        """The exact dependences among the design's columns, in those columns' own units."""
        return self.aliasing.null_space / self.aliasing.scales[:, None]

    def weights_of(self, rows: Floats, constant: Floats | float = 0.0) -> Floats:
        """Rows of the design as weights of the coefficients; NaN where aliasing leaves the result open."""
        found = rows[:, list(self.kept)]
        if self.has_constant:
            found = np.hstack([np.broadcast_to(constant, (len(rows), 1)), found])
        if (null_space := self.null_space).size:
            centred = rows - constant * self.design.sample.centre()[1:-1]
            size = (np.abs(centred) + np.abs(rows)) @ np.abs(null_space)
            found[(np.abs(centred @ null_space) > 1e-7 * size).any(axis=1)] = np.nan
        return found

    @cached_property
    def constant(self) -> Estimate | None:
        return self.estimate(0) if self.has_constant else None

    @cached_property
    def estimates(self) -> Mapping[Regressor, Estimate]:
        return {regressor: self.estimate(position) for regressor, position in self.positions.items()}

    @cached_property
    def betas(self) -> Mapping[Regressor, float]:
        return {each: self.estimates[each].value * scale for each, scale in self.standardizing_scales.items()}

    @cached_property
    def tests(self) -> Mapping[Term, JointTest]:
        """Each term against the model without it, on the degrees of freedom that the rank loses."""
        return {term: self.test(*self._hypothesis(term)) for term in self.terms}

    def test_of(self, term: Term) -> JointTest:
        """As in `tests`, which may take a refit for every term."""
        return self.tests[term] if self.aliased else self.test(self.terms[term])

    def _hypothesis(self, term: Term) -> tuple[list[int], Floats | None]:
        return self.terms[term], self.aliasing.estimable(self.design.coding.columns[term], set(self.kept))

    @cached_property
    def overall(self) -> JointTest:
        return self.test(list(self.positions.values()))

    @cached_property
    def aliased(self) -> list[Regressor]:
        return [regressor for regressor in self.design.coding.regressors if regressor not in self.positions]

    @cached_property
    def dependences(self) -> list[NotEstimable]:
        """Where a term lies in the span of others, wholly or in part."""
        terms, columns = self.design.terms, list(self.design.coding.columns.values())
        groups = dict.fromkeys(tuple(involved(vector != 0, columns)) for vector in self.aliasing.remaining.T)
        found = [(*pair, True) for pair in self.aliasing.dropped] + [(g[-1], g[:-1], False) for g in groups]
        return [
            NotEstimable(terms[t], tuple(terms[o] for o in others), whole)
            for t, others, whole in found
            if others
        ]

    @cached_property
    def not_estimable(self) -> list[NotEstimable]:
        """The dependences that involve a factor, whose coefficients then mix in another term's effect."""
        return [d for d in self.dependences if any(map(self.design.coding.factors_in, (d.term, *d.partners)))]

    @cached_property
    def inseparable(self) -> frozenset[Term]:
        return frozenset(term for each in self.not_estimable for term in (each.term, *each.partners))

    @cached_property
    def term_groups(self) -> list[tuple[Term, ...]]:
        """The terms in groups linked by shared columns, such as a, a², b and a:b."""
        groups: list[tuple[set[str], list[Term]]] = []
        for term in self.terms:
            columns, members = set(term.columns), [term]
            for group in [group for group in groups if group[0] & columns]:
                groups.remove(group)
                columns, members = columns | group[0], group[1] + members
            groups.append((columns, members))
        return [tuple(members) for _columns, members in groups]

    def group_of(self, term: Term) -> tuple[Term, ...]:
        return self._group_by_term[term]

    @cached_property
    def _group_by_term(self) -> Mapping[Term, tuple[Term, ...]]:
        return {term: group for group in self.term_groups for term in group}
