"""Everything that the user has chosen. An edit makes a new Project."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

import numpy as np

from regdesk.arrays import Mask
from regdesk.data.computed import recomputed
from regdesk.data.dataset import Dataset
from regdesk.data.levels import find_level
from regdesk.data.outcomes import is_binary, plain_event
from regdesk.i18n import _
from regdesk.project.outcomes import Binary, Continuous, Outcome, Survival, with_events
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
    COMPARE = "compare"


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

    def outcome_in(self, data: Dataset) -> Outcome:
        """With what the data decide: a response of two values is binary, and its event may be plain."""
        outcome = self._stated_or_inferred(data)
        column = data.by_name.get(self._event_column(outcome) or "")
        if column is None:
            return outcome
        if outcome.events:
            return with_events(
                outcome, tuple(dict.fromkeys(find_level(column, e) or e for e in outcome.events))
            )
        plain = plain_event(column, isinstance(outcome, Survival))
        return with_events(outcome, (plain,) if plain else ())

    def event_column(self, data: Dataset) -> str | None:
        """The column whose levels say who had the event."""
        return self._event_column(self._stated_or_inferred(data))

    def occurred(self, data: Dataset) -> Mask:
        """The rows that have the event."""
        factor, events = data[self.event_column(data) or ""].factor, self.outcome_in(data).events
        return np.array([*(level in events for level in factor.levels), False])[factor.codes]

    def _stated_or_inferred(self, data: Dataset) -> Outcome:
        return self.outcome or (Binary() if self._is_binary(data) else Continuous())

    def _is_binary(self, data: Dataset) -> bool:
        column = data.by_name.get(str(self.response)) if self.response and self.response.is_plain else None
        return column is not None and is_binary(column, data)

    def _event_column(self, outcome: Outcome) -> str | None:
        if isinstance(outcome, Binary) and self.response:
            return self.response.columns[0]
        return outcome.columns.get("status")

    @property
    def roles(self) -> Mapping[str, str]:
        """The outcome's columns besides the response, by their settings."""
        return self.outcome.columns if self.outcome else {}

    @property
    def ties(self) -> Ties | None:
        return self.outcome.ties if isinstance(self.outcome, Survival) else None

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        return (*(self.response.columns if self.response else ()), *self.roles.values())

    @property
    def columns(self) -> tuple[str, ...]:
        terms = filter(None, (self.response, *self.predictors))
        others = *self.roles.values(), self.weights, self.cluster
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


@dataclass(frozen=True)
class Model:
    """`id` stays the same through every edit. With no name, a model is called by its position."""

    spec: ModelSpec = ModelSpec()
    queries: Queries = field(default_factory=Queries)
    id: int = 1
    name: str = ""
    resamples: int = 1000
    seed: int = 1


@dataclass(frozen=True)
class Conventions:
    """They hold for every model, so that models can stand side by side."""

    level: float = 0.95
    aic_form: AicForm = AicForm.SPSS


@dataclass(frozen=True)
class ReportSpec:
    """`omitted` holds section keys. An empty title and no language mean the defaults.

    `detailed` holds the ids of the models reported in full; by default, the last of each response.
    `shown_terms` are the terms in the table of models; by default, all.
    """

    title: str = ""
    author: str = ""
    omitted: tuple[str, ...] = ()
    paper: Literal["a4", "letter"] = "a4"
    decimals: int = 3
    language: str | None = None
    detailed: tuple[int, ...] = ()
    shown_terms: tuple[Term, ...] = ()
    # The model's table has each estimate with its interval in one cell.
    compact: bool = False
    # It also has the tolerance, the VIF and the Durbin–Watson statistic.
    collinearity: bool = False
    # Without it, the report is the manuscript alone.
    appendix: bool = True


@dataclass(frozen=True, eq=False)
class Project:
    """`excluded` holds row indices, `rules` inclusion criteria, and `new_cases` cases to predict."""

    data: Dataset
    models: tuple[Model, ...] = (Model(),)
    excluded: frozenset[int] = frozenset()
    new_cases: Dataset | None = None
    report: ReportSpec = ReportSpec()
    conventions: Conventions = Conventions()
    rules: tuple[str, ...] = ()
    table: TableSpec = field(default_factory=TableSpec)

    def __post_init__(self) -> None:
        """No edit can leave a computed column outdated."""
        object.__setattr__(self, "data", recomputed(self.data, self.excluded, self.rules))

    def rules_of(self, spec: ModelSpec | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.rules, *(spec.rules if spec else ()))))

    def model(self, model_id: int) -> Model:
        return next(model for model in self.models if model.id == model_id)

    def name_of(self, model: Model) -> str:
        position = [each.id for each in self.models].index(model.id)
        return self.models[position].name or _("Model {number}").format(number=position + 1)

    def peers(self, model: Model) -> tuple[Model, ...]:
        """The models of this one's outcome and rules, itself among them."""
        return tuple(each for each in self.models if self._subject(each) == self._subject(model))

    def _subject(self, model: Model) -> Hashable:
        outcome = model.spec.outcome_in(self.data)
        outcome = replace(outcome, ties=Ties.EFRON) if isinstance(outcome, Survival) else outcome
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
        binary = [each for each in models if isinstance(each.spec.outcome_in(self.data), Binary)]
        return next(reversed(binary or models), None)

    @property
    def used_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for model in self.models for name in model.spec.columns))

    @property
    def source_files(self) -> list[str]:
        """The files that its tables were read from, which nothing may overwrite."""
        return [data.source.path for data in (self.data, self.new_cases) if data and data.source.path]
