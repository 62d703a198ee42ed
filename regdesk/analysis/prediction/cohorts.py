"""The development and the validation cases of a model, with what it predicts for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.rows import RowUse, validation_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.equation import Equation, equation_of
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.data.designs import group_numbers
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fine_gray import FineGray
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.validation.errors import Errors
from regdesk.engine.validation.linear import LinearMeasures
from regdesk.engine.validation.logistic import LogisticMeasures
from regdesk.engine.validation.measures import Measures, Predicted
from regdesk.engine.validation.survival import SurvivalMeasures
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Project, Queries
from regdesk.records.performance import Grid, Performance
from regdesk.records.rules import Ties

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Cohort:
    """The cases of a design, of which only the outcome is read."""

    design: Design
    predicted: Predicted
    level: float

    @cached_property
    def measures(self) -> Measures:
        return measures_of(self.design, self.level)

    def grid(self, asked: Grid) -> Grid:
        return self.measures.grid(self.predicted, asked)

    def performance(self, grid: Grid) -> Performance:
        return self.measures.performance(self.predicted, grid)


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
    """Its equation. Raises InputError if it has none, or if its risks cannot be set against outcomes."""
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


def asked_of(equation: Equation, queries: Queries) -> Grid:
    if not all(0 < each < 1 for each in queries.thresholds):
        raise InputError(_("A threshold is a risk between 0 and 1, such as 0.3."), field="thresholds")
    if queries.cutoff is not None and not 0 < queries.cutoff < 1:
        raise InputError(_("The cut-off is a risk between 0 and 1, such as 0.3."), field="cutoff")
    times = stated_times(equation.design, queries.times) if equation.is_survival else np.empty(0)
    return Grid(times, queries.thresholds, queries.cutoff)


def development(equation: Equation, times: Floats, level: float) -> Cohort:
    design = equation.design
    return Cohort(design, _predicted(equation, equation.eta, times, design.observed.strata), level)


def validation(project: Project, equation: Equation, times: Floats) -> tuple[RowUse, Mismatch, Cohort] | None:
    """Of the rows that were set aside, if any were. Raises InputError if they cannot be used."""
    design = equation.design
    if (use := validation_rows(project, design.spec, design.terms)) is None:
        return None
    known = predictable(equation, use.rows)
    mismatch = _mismatch(equation, use.rows, len(use.rows) - len(known))
    return use, mismatch, cohort_of(equation, known, times, project.conventions.level, mismatch)


def predictable(equation: Equation, rows: Indices) -> Indices:
    values = equation.values_in(rows)
    known = np.isfinite(equation.eta_at(values, len(rows))) & (equation.strata_at(values, len(rows)) >= 0)
    return rows[known]


def cohort_of(
    equation: Equation, rows: Indices, times: Floats, level: float, mismatch: Mismatch | None = None
) -> Cohort:
    """Of validation rows that can all be predicted."""
    try:
        if not len(rows):
            raise InputError(_none_predicted(mismatch or Mismatch()))
        design = build_design(equation.design.data, equation.design.spec, (), rows)
    except InputError as error:
        message = _("The validation rows cannot be used. {cause}").format(cause=error)
        raise InputError(message, field="validation", cell=error.cell) from None
    values = equation.values_in(rows)
    eta, strata = equation.eta_at(values, len(rows)), equation.strata_at(values, len(rows))
    return Cohort(design, _predicted(equation, eta, times, strata), level)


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
        return None if design.family.least_squares else Bernoulli(np.asarray(design.y == 1))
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


def _mismatch(equation: Equation, rows: Indices, unpredicted: int) -> Mismatch:
    design, absent, new, undefined = equation.design, {}, {}, {}
    for name, values in equation.values_in(rows).items():
        unknown, factor = np.isnan(values), design.data[name].factor if design.levels_of(name) else None
        if factor is None:
            undefined[name] = int(unknown.sum())
            continue
        absent[name] = tuple(level for code, level in enumerate(design.levels_of(name)) if code not in values)
        codes, counts = np.unique(factor.codes[rows[unknown]], return_counts=True)
        new[name] = {factor.levels[code]: count for code, count in zip(codes, counts.tolist(), strict=True)}
    return Mismatch(_stated(absent), _stated(new), _stated(undefined), unpredicted)


def _stated(by_column: Mapping[str, T]) -> dict[str, T]:
    return {name: each for name, each in by_column.items() if each}


def _none_predicted(mismatch: Mismatch) -> str:
    message = _("The model can predict none of them, since it has not seen their values of {names}.")
    return message.format(names=listed([*mismatch.new, *mismatch.undefined] or [_("the strata")]))
