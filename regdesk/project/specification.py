"""Everything that the user has chosen. An edit makes a new Project."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Literal

from regdesk.arrays import Mask
from regdesk.data.computed import recomputed
from regdesk.data.dataset import Dataset
from regdesk.data.formulas.syntax import name_literal
from regdesk.data.levels import find_level
from regdesk.data.outcomes import is_binary, is_scale, plain_event
from regdesk.i18n import _
from regdesk.project.outcomes import (
    GROUPING,
    Binary,
    Continuous,
    Ordered,
    Outcome,
    Survival,
    YesNo,
    roles_by_column,
    with_levels,
)
from regdesk.project.reports import ReportSpec
from regdesk.project.tables import TableSpec
from regdesk.project.terms import Term, columns_of
from regdesk.records.criteria import AicForm, Criterion
from regdesk.records.rules import StepCriterion, Ties

MAX_MODELS = 20
MAX_BEST = 1000
MAX_RESAMPLES = 100_000


class Method(StrEnum):
    ENTER = "enter"
    FORWARD = "forward"
    BACKWARD = "backward"
    STEPWISE = "stepwise"
    SUBSETS = "subsets"
    LASSO = "lasso"
    COMPARE = "compare"


class LambdaRule(StrEnum):
    """The largest λ within one SE of the least cross-validated loss, or the λ of that loss."""

    ONE_SE = "1se"
    MIN = "min"


class Aim(StrEnum):
    EXPLAIN = "explain"
    PREDICT = "predict"


@dataclass(frozen=True)
class SelectionSpec:
    """How to choose among the predictors. No `best` lists all subsets up to six terms, else 3 a size.

    No `subset_criterion` means the family's own: the first of its criteria.
    """

    method: Method = Method.ENTER
    forced: tuple[Term, ...] = ()
    step_criterion: StepCriterion = StepCriterion.P
    enter: float = 0.05
    remove: float = 0.10
    overall_test: bool = True
    subset_criterion: Criterion | None = None
    best: int | None = None
    max_size: int | None = None
    winner_only: bool = False
    time_limit: float | None = None
    threads: int | None = None
    # Only candidates whose univariable P is under this go on to the method.
    screen: float | None = None
    # The lasso's λ, its number of folds or the column that gives them, and the seed of random ones.
    penalty: LambdaRule | float = LambdaRule.ONE_SE
    folds: int | str = 10
    seed: int = 1
    # Predict by the lasso's shrunken coefficients, and not by the refit's.
    shrunk: bool = False

    @property
    def selects(self) -> bool:
        """Whether any predictor can be left out."""
        return self.method is not Method.ENTER or self.screen is not None


@dataclass(frozen=True)
class Imputation:
    """Multiple imputation. By default `m` is the percentage of incomplete rows, and at least 20."""

    m: int | None = None
    auxiliary: tuple[str, ...] = ()
    seed: int = 1


@dataclass(frozen=True)
class Validation:
    """The rows that meet the condition are set aside. The model is developed on those known not to.

    A random split, or another file's rows, are marked in a `column` that was added for the purpose.
    """

    condition: str
    column: str | None = None
    share: float | None = None
    seed: int = 1
    file: str | None = None
    # The table's columns that the file lacked, and the file's that the table lacked.
    lacking: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()

    @property
    def development(self) -> str:
        return f"not ({self.condition})"


@dataclass(frozen=True)
class Expectation:
    """The range in which the user expects a coefficient. A sign is a range from zero to infinity."""

    low: float = -math.inf
    high: float = math.inf

    @property
    def is_sign(self) -> bool:
        return (self.low, self.high) in ((0, math.inf), (-math.inf, 0))


@dataclass(frozen=True)
class Per:
    """So many of a column's own units, standard deviations or interquartile ranges."""

    amount: float = 1.0
    of: Literal["unit", "sd", "iqr"] = "unit"


@dataclass(frozen=True)
class ModelSpec:
    """All that changes a model's fit, besides the data."""

    response: Term | None = None
    predictors: tuple[Term, ...] = ()
    weights: str | None = None
    intercept: bool = True
    robust: bool = False
    selection: SelectionSpec = SelectionSpec()
    # A model that the user took from the selection's tables in place of its winner.
    adopted: tuple[Term, ...] | None = None
    # Fit the selected model on every row that it can use, not only those complete in all candidates.
    refit_on_all_rows: bool = False
    # What the user has said of the outcome. The data decide the rest.
    outcome: Outcome | None = None
    # Conditions that its rows must meet, after the project's.
    rules: tuple[str, ...] = ()
    # The predictor that the study is about. Selection always keeps it.
    exposure: Term | None = None
    # The column that tells which rows are one subject's, or else the user's word that they are independent.
    cluster: str | None = None
    independent: bool = False
    # The predictors that the user has said were known at baseline.
    baseline: tuple[str, ...] = ()
    imputation: Imputation | None = None

    def outcome_in(self, data: Dataset) -> Outcome:
        """With what the data decide: whether a response is binary or ordered, and a plain event."""
        outcome = self._stated_or_inferred(data)
        column = data.by_name.get(self._event_column(outcome) or "")
        if column is None:
            return outcome
        outcome = with_levels(outcome, partial(find_level, column))
        if outcome.events:
            return outcome
        plain = plain_event(column, isinstance(outcome, Survival))
        return (
            replace(outcome, events=(plain,)) if plain and isinstance(outcome, YesNo | Survival) else outcome
        )

    def event_column(self, data: Dataset) -> str | None:
        """The column whose levels say who had the event."""
        return self._event_column(self._stated_or_inferred(data))

    def occurred(self, data: Dataset) -> Mask:
        """The rows that have the event."""
        return data[self.event_column(data) or ""].factor.among(self.outcome_in(data).events)

    def competing_in(self, data: Dataset) -> tuple[str, ...]:
        """The levels of the status that are competing events."""
        outcome, status = self.outcome_in(data), data.by_name.get(self.roles.get("status", ""))
        if not isinstance(outcome, Survival) or not outcome.events or status is None:
            return ()
        return outcome.competing(status) or ()

    def _stated_or_inferred(self, data: Dataset) -> Outcome:
        column = data.by_name.get(str(self.response)) if self.response and self.response.is_plain else None
        if self.outcome or column is None:
            return self.outcome or Continuous()
        return Binary() if is_binary(column, data) else Ordered() if is_scale(column) else Continuous()

    def _event_column(self, outcome: Outcome) -> str | None:
        if isinstance(outcome, YesNo) and self.response:
            return self.response.columns[0]
        return outcome.columns.get("status")

    @property
    def roles(self) -> Mapping[str, str]:
        """The outcome's columns besides the response, by their settings."""
        return self.outcome.columns if self.outcome else {}

    @property
    def design_columns(self) -> Mapping[str, str]:
        """All the outcome's columns besides the response, each with its role."""
        return roles_by_column(self.outcome) if self.outcome else {}

    @property
    def ties(self) -> Ties | None:
        if not isinstance(self.outcome, Survival):
            return None
        return Ties.BRESLOW if self.outcome.fine_gray else self.outcome.ties

    @property
    def starts(self) -> Mapping[str, str]:
        """Each predictor that starts during follow-up, with the column of its times."""
        return dict(self.outcome.starts) if isinstance(self.outcome, Survival) else {}

    @property
    def strata(self) -> tuple[str, ...]:
        return self.outcome.strata if isinstance(self.outcome, Survival) else ()

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        """Those that tell how the cases fared."""
        own = (name for name, role in self.design_columns.items() if role not in GROUPING)
        return (*(self.response.columns if self.response else ()), *own)

    @property
    def columns(self) -> tuple[str, ...]:
        terms = filter(None, (self.response, *self.predictors))
        others = *self.design_columns, *self.starts, self.weights, self.cluster
        return tuple(dict.fromkeys((*columns_of(terms), *filter(None, others))))

    @property
    def forced(self) -> tuple[Term, ...]:
        """The terms that selection must keep."""
        return tuple(dict.fromkeys((*self.selection.forced, *filter(None, [self.exposure]))))

    @property
    def before_selection(self) -> "ModelSpec":
        """Without what acts only once the terms are selected."""
        return replace(self, robust=False, adopted=None, refit_on_all_rows=False)


@dataclass(frozen=True)
class Queries:
    """What the user asks of a fitted model."""

    # Values to test coefficients against.
    tests: Mapping[Term, float] = field(default_factory=dict)
    # Cases to predict, each as column name -> typed text.
    points: tuple[Mapping[str, str], ...] = ()
    # The column that the fitted line is drawn along, and typed values that hold the others.
    along: str | None = None
    held: Mapping[str, str] = field(default_factory=dict)
    expectations: Mapping[Term, Expectation] = field(default_factory=dict)
    important: tuple[Term, ...] = ()
    # The risk from which a logistic model calls a case positive; by default, that of the best Youden index.
    cutoff: float | None = None
    # The times at which a Cox model predicts survival; by default, three within the follow-up.
    times: tuple[float, ...] = ()
    # The columns within whose levels the exposure is estimated.
    subgroups: tuple[str, ...] = ()
    # Ordered factors to test for a trend, and factors whose levels get adjusted means.
    trend: tuple[str, ...] = ()
    means: tuple[str, ...] = ()
    # By column, the knots of a spline that is fitted beside the model; 0 for the usual number.
    curves: Mapping[str, int] = field(default_factory=dict)
    # By column, the amount that its effect is given for.
    per: Mapping[str, Per] = field(default_factory=dict)
    # By column, the value that its curve is drawn against; by default, the median.
    curve_references: Mapping[str, float] = field(default_factory=dict)
    # The risks at which a prediction model's net benefit is stated, and its number of risk groups.
    thresholds: tuple[float, ...] = ()
    risk_groups: int = 3


@dataclass(frozen=True)
class Model:
    """`id` stays the same through every edit. With no name, a model is called by its position."""

    spec: ModelSpec = ModelSpec()
    queries: Queries = field(default_factory=Queries)
    id: int = 1
    name: str = ""
    # The resamples of a selection's stability, and those of a prediction model's validation.
    resamples: int = 1000
    bootstraps: int = 500
    seed: int = 1


@dataclass(frozen=True)
class Conventions:
    """They hold for every model, so that models can stand side by side."""

    level: float = 0.95
    aic_form: AicForm = AicForm.SPSS


@dataclass(frozen=True, eq=False)
class Project:
    """`excluded` holds row indices, `rules` inclusion criteria, and `new_cases` cases to predict."""

    data: Dataset
    models: tuple[Model, ...] = (Model(),)
    excluded: frozenset[int] = frozenset()
    new_cases: Dataset | None = None
    report: ReportSpec = field(default_factory=ReportSpec)
    conventions: Conventions = Conventions()
    rules: tuple[str, ...] = ()
    table: TableSpec = field(default_factory=TableSpec)
    # The user's word that each row is one case, although a column looks like a frequency.
    no_counts: bool = False
    # Survival curves that need no fit. Any predictor forms their groups.
    curves: Model | None = None
    # ROC curves that need no fit, of each predictor as a marker of the yes/no response.
    markers: Model | None = None
    aim: Aim = Aim.EXPLAIN
    validation: Validation | None = None
    # The column that numbers stacked imputations, or else the user's word that none does.
    imputed: str | None = None
    no_imputed: bool = False

    def __post_init__(self) -> None:
        """No edit can leave a computed column outdated."""
        object.__setattr__(self, "data", recomputed(self.data, self.excluded, self.sample_rules))

    @property
    def sample_rules(self) -> tuple[str, ...]:
        """Those that keep the cases behind a formula's means and quantiles. Validation rows touch none."""
        rules = (*self.rules, self.validation.development) if self.validation else self.rules
        return (*rules, f"{name_literal(self.imputed)} = 0") if self.imputed else rules

    @property
    def conditions(self) -> tuple[str, ...]:
        """Every rule of the project and its models, and the condition of the validation rows."""
        rules = (rule for model in self.models for rule in self.rules_of(model.spec))
        return tuple(dict.fromkeys((*rules, *([self.validation.condition] if self.validation else []))))

    def rules_of(self, spec: ModelSpec | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.rules, *(spec.rules if spec else ()))))

    def model(self, model_id: int) -> Model:
        return next(model for model in self.models if model.id == model_id)

    def with_each_model(self, edit: Callable[[Model], Model]) -> "Project":
        """The curves and the markers are edited too."""
        curves, markers = (each and edit(each) for each in (self.curves, self.markers))
        return replace(self, models=tuple(map(edit, self.models)), curves=curves, markers=markers)

    def name_of(self, model: Model) -> str:
        position = [each.id for each in self.models].index(model.id)
        return self.models[position].name or _("Model {number}").format(number=position + 1)

    def peers(self, model: Model) -> tuple[Model, ...]:
        """The models of this one's outcome and rules, itself among them."""
        return tuple(each for each in self.models if self._subject(each) == self._subject(model))

    def _subject(self, model: Model) -> Hashable:
        outcome = model.spec.outcome_in(self.data)
        if isinstance(outcome, Survival):
            outcome = replace(outcome, ties=Ties.EFRON, no_entry=False)
        return model.spec.response, outcome, frozenset(self.rules_of(model.spec))

    @property
    def complete_models(self) -> tuple[Model, ...]:
        return tuple(model for model in self.models if model.spec.response and model.spec.predictors)

    @property
    def detailed_models(self) -> tuple[Model, ...]:
        complete = self.complete_models
        chosen = [model for model in complete if model.id in self.report.detailed]
        return tuple(chosen or {self._subject(model): model for model in complete}.values())

    @property
    def described_model(self) -> Model | None:
        """The one whose cases Table 1 describes: the last, and by preference one with a yes/no outcome."""
        models = self.detailed_models
        binary = [each for each in models if isinstance(each.spec.outcome_in(self.data), YesNo)]
        return next(reversed(binary or models), None)

    @property
    def used_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for model in self.models for name in model.spec.columns))

    @property
    def source_files(self) -> list[str]:
        """The files that its tables were read from, which nothing may overwrite."""
        paths = [data.source.path for data in (self.data, self.new_cases) if data]
        return list(filter(None, (*paths, self.validation.file if self.validation else None)))
