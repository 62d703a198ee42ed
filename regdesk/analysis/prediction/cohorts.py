"""The development and the validation cases of a model, with what it predicts for them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Self, TypeVar

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.rows import RowUse, in_validation_rows, validation_rows
from regdesk.analysis.imputation.fitting import imputations_of
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.pooled import Pooled
from regdesk.analysis.models.refusals import require_cutoff
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.equation import Equation, equation_of
from regdesk.analysis.prediction.times import times_of
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.data.dataset import Dataset
from regdesk.data.groups import group_numbers
from regdesk.engine.imputation.pooling import rubin
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fine_gray import FineGray
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.validation.errors import Errors
from regdesk.engine.validation.linear import LinearMeasures
from regdesk.engine.validation.logistic import LogisticMeasures
from regdesk.engine.validation.measures import Measures, Predicted
from regdesk.engine.validation.pooling import pooled
from regdesk.engine.validation.survival import SurvivalMeasures
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Project
from regdesk.records.inference import Estimate
from regdesk.records.performance import Grid, Metric, Performance
from regdesk.records.rules import Ties

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Cohort:
    """The cases of a design, of which only the outcome is read, with their predictions in each imputed set.

    Results are pooled as if complete data had `df` degrees of freedom.
    """

    design: Design
    sets: tuple[Predicted, ...]
    level: float
    df: float

    @cached_property
    def measures(self) -> Measures:
        return measures_of(self.design, self.level)

    @cached_property
    def predicted(self) -> Predicted:
        """Each case's mean."""
        eta, risks = zip(*((each.eta, each.risks) for each in self.sets), strict=True)
        return Predicted(np.mean(eta, axis=0), np.mean(risks, axis=0))

    def grid(self, asked: Grid) -> Grid:
        return self.measures.grid(self.predicted, asked)

    def performance(self, grid: Grid) -> Performance:
        found = pooled([self.measures.performance(each, grid) for each in self.sets], self.df, self.level)
        if self.sets[1:] and found.deciles and grid.cutoff is None and (curve := found.rocs[0]):
            # One cut-off must serve all the sets, whose many risks would give it needless digits.
            return self.performance(replace(grid, cutoff=float(f"{curve.best_cutoff:.3g}")))
        return found

    def differences(self, earlier: "Cohort", grid: Grid) -> Mapping[Metric, list[Estimate]]:
        """The paired tests of its discrimination less that of another model in the same cases."""
        count = max(len(self.sets), len(earlier.sets))
        pairs = islice(zip(cycle(self.sets), cycle(earlier.sets)), count)
        found = [self.measures.differences(own, other, grid) for own, other in pairs]
        if count == 1:
            return found[0]
        return {
            metric: [
                self._pooled_test(tests) for tests in zip(*(each[metric] for each in found), strict=True)
            ]
            for metric in found[0]
        }

    def _pooled_test(self, tests: Sequence[Estimate]) -> Estimate:
        values, errors = np.array([(each.value, each.se) for each in tests]).T
        return rubin(values, errors, self.df).estimate(self.level)


@dataclass(frozen=True)
class Mismatch:
    """How the validation rows differ from what the model knows. Every number counts cases.

    By column: the levels that they lack, those that are new, and the values whose log or root is undefined.
    `unpredicted` counts all that have no prediction, which may also be for a new combination of strata.
    """

    absent: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    new: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    undefined: Mapping[str, int] = field(default_factory=dict)
    unpredicted: int = 0


def measurable(analysis: Analysis) -> Equation:
    """The model's equation. Raises InputError if it has none, or if its risks cannot be checked."""
    spec = analysis.model.spec
    if analysis.fit.design.observed.entry is not None:
        message = _(
            "A prediction model needs every case to be followed from time 0, with predictors known by then."
            " It cannot use the entry times of {name}."
        )
        if spec.starts:
            message = _(
                "A prediction model needs predictors that are known at time 0, but {name} starts during"
                " follow-up. Leave it out, or keep the aim of explaining."
            )
        name = next(iter(spec.starts), spec.roles.get("entry"))
        raise InputError(message.format(name=name), field="aim")
    return equation_of(analysis)


def asked_of(equation: Equation, analysis: Analysis) -> Grid:
    queries = analysis.model.queries
    if not all(0 < each < 1 for each in queries.thresholds):
        raise InputError(_("A threshold is a risk between 0 and 1, such as 0.3."), field="thresholds")
    require_cutoff(queries.cutoff)
    times = stated_times(equation.design, times_of(analysis)) if equation.is_survival else np.empty(0)
    return Grid(times, queries.thresholds, queries.cutoff)


def development(fit: FittedModel, equation: Equation, times: Floats) -> Cohort:
    """The development cohort, in which each imputed set is predicted by its own fit."""
    design, equations = equation.design, equation.imputations or (equation,)
    sets = tuple(_predicted(each, each.eta, times, design.observed.strata) for each in equations)
    return Cohort(design, sets, fit.level, fit.complete_df if isinstance(fit, Pooled) else math.inf)


@dataclass(frozen=True, eq=False)
class SetAside:
    """The validation rows that a model could `use`, in each of the `tables` that their imputation gave."""

    equation: Equation
    use: RowUse
    tables: Sequence[Dataset]

    @classmethod
    def of(cls, project: Project, equation: Equation) -> Self | None:
        """The project's validation rows, or None if it has none. Raises InputError if they cannot be used."""
        design = equation.design
        if (use := validation_rows(project, design.spec, design.terms)) is None:
            return None
        has_gaps = any(project.data[name].missing[use.rows].any() for name in design.inputs)
        with in_validation_rows():
            imputed = imputations_of(project, design.spec, validating=True) if has_gaps else None
        return cls(equation, use, imputed.sets if imputed else [project.data])

    @cached_property
    def predictable(self) -> Indices:
        rows = self.use.rows
        known = [np.isfinite(eta) & (strata >= 0) for eta, strata in self._read(rows)]
        return np.asarray(rows[np.all(known, axis=0)])

    @cached_property
    def mismatch(self) -> Mismatch:
        design, rows, absent, new, undefined = self.equation.design, self.use.rows, {}, {}, {}
        for name, values in self.equation.values_in(rows, self.tables[0]).items():
            if not (levels := design.levels_of(name)):
                undefined[name] = int(np.isnan(values).sum())
                continue
            factor = self.tables[0][name].factor
            absent[name] = tuple(level for code, level in enumerate(levels) if code not in values)
            codes, counts = np.unique(factor.codes[rows[np.isnan(values)]], return_counts=True)
            new[name] = {
                factor.levels[code]: count for code, count in zip(codes, counts.tolist(), strict=True)
            }
        return Mismatch(
            _not_empty(absent), _not_empty(new), _not_empty(undefined), len(rows) - len(self.predictable)
        )

    def cohort(self, rows: Indices, times: Floats, level: float) -> Cohort:
        """The cohort of these rows, which must be predictable."""
        with in_validation_rows():
            if not len(rows):
                message = _(
                    "The model can predict none of them, since it has not seen their values of {names}."
                )
                names = [*self.mismatch.new, *self.mismatch.undefined] or [_("the strata")]
                raise InputError(message.format(names=listed(names)))
            design = build_design(self.tables[0], self.equation.design.spec, (), rows)
        sets = tuple(_predicted(self.equation, eta, times, strata) for eta, strata in self._read(rows))
        clusters = _clusters(design)
        return Cohort(design, sets, level, max(design.n - 1 if clusters is None else int(clusters.max()), 1))

    def _read(self, rows: Indices) -> Iterator[tuple[Floats, Indices]]:
        """In each table, the rows' linear predictors and strata."""
        for values in (self.equation.values_in(rows, table) for table in self.tables):
            yield self.equation.eta_at(values, len(rows)), self.equation.strata_at(values, len(rows))


def measures_of(design: Design, level: float) -> Measures:
    errors, likelihood = Errors(level, _clusters(design)), likelihood_of(design)
    if likelihood is None:
        return LinearMeasures(design.y, design.weights, errors)
    if isinstance(likelihood, PartialLikelihood):
        return SurvivalMeasures(likelihood, errors)
    return LogisticMeasures(likelihood.event, errors)


def likelihood_of(design: Design) -> Likelihood | None:
    """The one by which its outcome is predicted, and none for least squares."""
    if not isinstance(design.outcome, Survival):
        return None if design.family.least_squares else Bernoulli(design.has_event)
    if not design.competing_count:
        return PartialLikelihood(design.risk_sets)
    return FineGray(replace(design.risk_sets, ties=Ties.BRESLOW, competing=design.observed.competing))


def _predicted(equation: Equation, eta: Floats, times: Floats, strata: Indices | None) -> Predicted:
    risks = equation.risks(eta, times, strata).T if equation.is_survival else equation.means(eta)[None]
    return Predicted(eta, risks)


def _clusters(design: Design) -> Indices | None:
    """Validation rows may well be one centre's, and are then taken as independent."""
    if (name := design.spec.cluster) is None:
        return None
    clusters = group_numbers(design.data[name], design.rows)
    return clusters if clusters.any() else None


def _not_empty(by_column: Mapping[str, T]) -> dict[str, T]:
    return {name: each for name, each in by_column.items() if each}
