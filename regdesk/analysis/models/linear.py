"""The linear model, fitted by weighted least squares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.rows import first_cases
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.refusals import may_fit, require_confidence, too_few_rows
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_method, cached_property
from regdesk.engine.correlation import SumsOfSquares, sums_of_squares
from regdesk.engine.distributions import f_p
from regdesk.engine.linear import checks, collinearity, inference, influence, prediction
from regdesk.engine.linear.aliasing import solve_terms
from regdesk.engine.linear.least_squares import Solution, solve
from regdesk.engine.linear.scores import CriterionScale
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Conventions
from regdesk.project.terms import Term
from regdesk.records.criteria import Scores
from regdesk.records.inference import Check, Estimate, JointTest, Prediction


@dataclass(frozen=True)
class Checks:
    shapiro_wilk: Check
    breusch_pagan: Check
    reset: Check
    durbin_watson: Check


@dataclass(frozen=True)
class Anova:
    """The regression, residual and total sums of squares, and the residual mean square."""

    ess: float
    rss: float
    tss: float
    mse: float


@dataclass(frozen=True, eq=False)
class LinearModel(FittedModel):
    solution: Solution

    @classmethod
    def fit(cls, design: Design, conventions: Conventions) -> Self:
        require_confidence(conventions.level)
        fit = cls._solved(design, conventions) if may_fit(design) else None
        if fit is None or fit.residual_df < 1:
            raise too_few_rows(design)
        if (
            fit.clusters is None
            and fit.spec.robust
            and not fit.exact
            and (alone := fit.cases.unit_leverage).any()
        ):
            message = _(
                "Robust errors are undefined here: row {row} alone settles a coefficient, as the only case of"
                " a level does. Merge that level with another, or use ordinary errors."
            )
            raise InputError(message.format(row=design.rows[alone.argmax()] + 1), field="robust")
        return fit

    @classmethod
    def _solved(cls, design: Design, conventions: Conventions) -> Self:
        solution, aliasing = solve_terms(design.sample, list(design.coding.columns.values()))
        return cls(design, conventions, aliasing, solution)

    def on_cases(self, included: Mask) -> Self | None:
        fit = self._solved(self.design.take(included), self.conventions)
        if fit.residual_df < 1 or (self.clusters is not None and not np.ptp(self.clusters[included])):
            return None
        return fit.with_ordinary_errors() if self.spec.robust and fit.cases.unit_leverage.any() else fit

    def with_ordinary_errors(self) -> Self:
        return replace(self, design=replace(self.design, spec=replace(self.spec, robust=False)))

    @cached_property
    def with_intercept(self) -> Self | None:
        if (term := self.design.coding.cell_means_term) is None:
            return None
        fit = self._solved(self.design.with_intercept(), self.conventions)
        alike = all(regressor in fit.positions or regressor.term == term for regressor in self.positions)
        return fit if alike and fit.terms.keys() == self.terms.keys() else None

    @property
    def kept(self) -> Sequence[int]:
        return self.solution.kept

    @property
    def exact(self) -> bool:
        return self.solution.rss == 0

    @property
    def has_wald_tests(self) -> bool:
        return self.spec.robust or self.clusters is not None

    @property
    def sigma(self) -> float:
        return self.solution.sigma

    @property
    def anova(self) -> Anova:
        return Anova(self.solution.ess, self.solution.rss, self.solution.tss, self.solution.mse)

    @property
    def error_variance(self) -> inference.ErrorVariance:
        return self._inference.error_variance

    @cached_property
    def scores(self) -> Scores:
        scale = CriterionScale.of(self.design.sample, self.solution.tss, self.conventions.aic_form)
        return scale.score(self.solution.rss, self.size)

    @cached_property
    def cases(self) -> influence.Influence:
        return influence.influence(self.design.sample, self.solution)

    @property
    def performance(self) -> float:
        return self.scores.r2

    @cached_property
    def checks(self) -> Checks:
        cases = self.cases
        # Neighbours are alike by design within a cluster, and among the cases that one row stands for.
        in_sequence = self.clusters is None and len(first_cases(self.design.rows)) == self.n
        serial = checks.durbin_watson(cases) if in_sequence else Check()
        return Checks(checks.shapiro_wilk(cases), checks.breusch_pagan(cases), checks.reset(cases), serial)

    @cached_property
    def standardizing_scales(self) -> Mapping[Regressor, float]:
        scales = inference.standardizing_scales(self.design.sample, self.solution)
        return dict(zip(self.positions, scales.tolist(), strict=True))

    @cached_property
    def vifs(self) -> Mapping[Term, float]:
        return {term: collinearity.vif(self.solution, positions) for term, positions in self.terms.items()}

    @property
    def condition_indices(self) -> collinearity.ConditionIndices:
        return collinearity.condition_indices(self.solution)

    @property
    def sums_of_squares(self) -> SumsOfSquares | None:
        """Those of a straight line: a model with an intercept and one slope."""
        if not self.spec.intercept or self.size != 1:
            return None
        return sums_of_squares(self.design.values_of(*self.positions), self.design.y, self.design.weights)

    def added_variables(self, regressors: Iterable[Regressor]) -> list[tuple[Floats, Floats]]:
        return influence.added_variable(self.cases, [self.positions[regressor] for regressor in regressors])

    def dfbetas(self, cases: Indices) -> Floats:
        """A row for each of these cases, and a column for each coefficient."""
        return self.cases.take(cases).dfbetas(list(range(self.size + self.spec.intercept)))

    def estimate(self, position: int, against: float = 0.0) -> Estimate:
        return self._inference.estimate(position, against)

    def combination(self, weights: Floats) -> Estimate:
        return self._inference.combination(weights)

    def combinations(self, weights: Floats) -> tuple[Floats, Floats]:
        values, errors = self._inference.combinations(weights)
        return values, self.critical * errors

    def covariance(self, weights: Floats) -> Floats:
        coordinates = weights @ self.solution.r_inverse
        root = coordinates @ self._inference.coordinate_root
        return np.where(np.isnan(self._inference.errors(coordinates)), np.nan, root @ root.T)

    @property
    def critical(self) -> float:
        return self._inference.critical

    def test(self, positions: list[int], contrasts: Floats | None = None) -> JointTest:
        return self._inference.test(positions, contrasts)

    def test_against(self, smaller: Self) -> JointTest | None:
        df, rest = self.size - smaller.size, self.residual_df
        alike = smaller.spec.weights == self.spec.weights and smaller.spec.intercept == self.spec.intercept
        if df < 1 or not alike or not self.contains(smaller):
            return None
        if self.has_wald_tests:
            return self._inference.test_against(self.design.sample, smaller.design.sample.keep(smaller.kept))
        gain = max(smaller.solution.rss - self.solution.rss, 0.0)
        f = np.nan if self.exact else gain / df / self.solution.mse
        return JointTest(df, rest, gain, f, f_p(f, df, rest))

    @cached_method
    def unadjusted(self, terms: tuple[Term, ...], /) -> Mapping[Regressor, Estimate]:
        coding, kept = self.design.coding, set(self.kept)
        if self.with_intercept and coding.cell_means_term not in terms:
            return self.with_intercept.unadjusted(terms)
        # A level that only another term makes redundant has an estimate of its own here.
        columns = sorted(
            (j for term in terms for j in coding.columns[term]), key=lambda j: (j not in kept, j)
        )
        sample = self.design.sample.keep(columns)
        solution = solve(sample)
        errors = self._errors(solution, lambda: influence.influence(sample, solution))
        found = enumerate(solution.kept, solution.intercept)
        return {coding.regressors[columns[j]]: errors.estimate(position) for position, j in found}

    def predict(self, points: ModelMatrix) -> Prediction:
        return prediction.predict(self._inference, points)

    @cached_property
    def _inference(self) -> inference.Inference:
        return self._errors(self.solution, lambda: self.cases)

    def _errors(self, solution: Solution, cases: Callable[[], influence.Influence]) -> inference.Inference:
        if self.exact or not self.has_wald_tests:
            return inference.ordinary(solution, self.level)
        if self.clusters is None:
            return inference.hc3(cases(), self.level)
        return inference.clustered(cases(), self.clusters, self.level)
