"""From a model's terms and rows to the numbers that the engine fits, refusing what cannot be fitted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.analysis.design.coding import Coding, Regressor, Values, splines_in, transformed
from regdesk.analysis.design.numbers import not_negative, require_defined, require_ordinary_size, values_at
from regdesk.analysis.design.responses import Response, response_in
from regdesk.analysis.design.rows import first_cases, response_of
from regdesk.arrays import Floats, Indices, Mask, has_at_most_two_values
from regdesk.caching import cached_property
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.splines import place_knots
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.families import CAUSE_SPECIFIC, COX, Family, Link
from regdesk.project.outcomes import Outcome, YesNo
from regdesk.project.specification import Method, ModelSpec
from regdesk.project.terms import KNOT_COUNTS, Part, Term, Transform, columns_of
from regdesk.records.rules import Ties

MAX_COEFFICIENTS = 1000
MAX_DESIGN_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Design:
    """A model's terms and outcome as numbers, in the rows used.

    `observed` is each row's outcome, and `values` its predictors before any transform.
    """

    data: Dataset
    spec: ModelSpec
    coding: Coding
    values: Values
    sample: ModelMatrix
    outcome: Outcome
    observed: Response

    @cached_property
    def family(self) -> Family:
        return CAUSE_SPECIFIC if self.outcome.family is COX and self.competing_count else self.outcome.family

    @cached_property
    def event_column(self) -> str | None:
        return self.spec.event_column(self.data)

    @property
    def rows(self) -> Indices:
        """The data row behind each row of the sample."""
        return self.observed.rows

    @property
    def events(self) -> Floats | None:
        return self.observed.events

    @property
    def has_event(self) -> Mask:
        """The rows that have the event, of a yes/no outcome or a survival time."""
        return np.asarray(self.events == 1)

    @property
    def person_time(self) -> Floats | None:
        return self.observed.person_time

    @property
    def n(self) -> int:
        """The rows of the sample, of which a subject may have several."""
        return len(self.rows)

    @cached_property
    def subject_count(self) -> int:
        return self.n if self.observed.subjects is None else int(self.observed.subjects.max()) + 1

    def subjects_by(self, groups: Indices | Mask) -> Indices:
        """How many subjects are ever in each group."""
        if (subjects := self.observed.subjects) is None:
            return np.bincount(groups)
        return np.bincount(np.unique(groups * self.n + subjects) // self.n)

    @cached_property
    def distinct(self) -> Indices:
        """The rows of the sample that are not copies of the one before."""
        return np.arange(self.n) if self.spec.starts else first_cases(self.rows)

    @cached_property
    def counts(self) -> Indices | None:
        """How many cases each of the `distinct` rows stands for, if any stands for several."""
        return np.diff(self.distinct, append=self.n) if len(self.distinct) < self.n else None

    @cached_property
    def competing_count(self) -> int:
        return 0 if self.observed.competing is None else int(self.observed.competing.sum())

    @property
    def competing_levels(self) -> tuple[str, ...]:
        """The levels of the status that are competing events in these rows."""
        if self.observed.competing is None:
            return ()
        factor = self.data[self.event_column or ""].factor
        return tuple(
            factor.levels[code] for code in np.unique(factor.codes[self.rows[self.observed.competing]])
        )

    @cached_property
    def first_intervals(self) -> Indices:
        """The rows of the sample that begin a subject's follow-up."""
        if (subjects := self.observed.subjects) is None:
            return np.arange(self.n)
        order = np.lexsort((self.y, subjects))
        return order[first_cases(subjects[order])]

    @cached_property
    def last_intervals(self) -> Mask:
        """The rows of the sample that end a subject's follow-up."""
        if (subjects := self.observed.subjects) is None:
            return np.ones(self.n, bool)
        ends = np.zeros(self.subject_count)
        np.maximum.at(ends, subjects, self.y)
        return np.asarray(self.y == ends[subjects])

    @cached_property
    def risk_sets(self) -> RiskSets:
        """The risk sets of a survival time. A competing event ends the follow-up, as censoring does."""
        observed, ties = self.observed, self.spec.ties or Ties.BRESLOW
        return RiskSets(observed.y, self.has_event, ties, observed.entry, observed.strata)

    @cached_property
    def stratum_columns(self) -> Mapping[str, tuple[Indices, tuple[str, ...]]]:
        """For each column of the strata, each row's position among its levels, and those."""
        return {name: _levels_in_use(self.data[name], self.rows) for name in self.spec.strata}

    def levels_of(self, name: str) -> tuple[str, ...]:
        """The levels in use of a factor or a column of the strata, and none for a number."""
        return self.stratum_columns[name][1] if name in self.spec.strata else self.coding.levels.get(name, ())

    @cached_property
    def inputs(self) -> Values:
        """What a prediction needs: the predictors, and the columns of the strata as factors."""
        return {**self.values, **{name: codes for name, (codes, _levels) in self.stratum_columns.items()}}

    @cached_property
    def event_count(self) -> int | None:
        return None if self.events is None else int(self.events.sum())

    @property
    def limiting_events(self) -> int | None:
        """What precision depends on, unless the rows: the events, or a binary outcome's rarer answer."""
        count = self.event_count
        return min(count, self.n - count) if count and isinstance(self.outcome, YesNo) else count

    @property
    def limiting_sample_size(self) -> int:
        """Those events, or the rows where the outcome has none."""
        return self.n if self.limiting_events is None else self.limiting_events

    def totals(self, groups: Indices | Mask) -> list[tuple[int, float]]:
        """The events in each group, and its person-time or else its cases."""
        time, events = self.person_time, np.bincount(groups, self.events).tolist()
        sizes = (self.subjects_by(groups) if time is None else np.bincount(groups, time)).tolist()
        return list(zip(map(int, events), sizes, strict=True))

    @property
    def response(self) -> Term:
        return response_of(self.spec)

    @property
    def response_column(self) -> Column:
        return self.data[self.response.columns[0]]

    @property
    def response_transform(self) -> Transform:
        return self.response.parts[0].transform

    @property
    def y(self) -> Floats:
        return self.sample.y

    @property
    def weights(self) -> Floats | None:
        return self.sample.weights

    def values_of(self, regressor: Regressor) -> Floats:
        place = next(j for j in self.coding.columns[regressor.term] if self.coding.regressors[j] == regressor)
        return self.sample.columns[place].astype(float, copy=False)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.coding.terms

    def is_grouping(self, name: str) -> bool:
        """A factor, or a number with only two values, such as 0 and 1."""
        return bool(self.levels_of(name)) or has_at_most_two_values(self.inputs[name])

    def is_indicator(self, term: Term) -> bool:
        """Whether it is a number that is only ever 0 or 1."""
        values = self.values[term.columns[0]]
        return (
            term.is_plain and not self.coding.factors_in(term) and bool(((values == 0) | (values == 1)).all())
        )

    def with_intercept(self) -> "Design":
        coding = replace(self.coding, intercept=True)
        columns, remainders = coding.encode(self.values)
        sample = ModelMatrix(columns, self.sample.y, self.sample.weights, True, remainders)
        return replace(self, spec=replace(self.spec, intercept=True), coding=coding, sample=sample)

    def take(self, included: Mask) -> "Design":
        """Fewer rows, coded as before."""
        sample = self.sample.take(included)
        # A plain numeric term's column is its values, and is not copied twice.
        taken = dict(zip(map(id, self.sample.columns), sample.columns, strict=True))
        values = {name: taken[id(v)] if id(v) in taken else v[included] for name, v in self.values.items()}
        return replace(self, values=values, sample=sample, observed=self.observed.take(included))


def build_design(
    data: Dataset,
    spec: ModelSpec,
    terms: Sequence[Term],
    rows: Indices,
    selecting: bool = False,
    references: Mapping[str, str] | None = None,
) -> Design:
    """The design of these terms in these rows.

    A refit gives the `references` of its model, which stay wherever they occur in these rows.
    """
    outcome = spec.outcome_in(data)
    response = response_in(data, spec, outcome, rows)
    rows = response.rows
    for term in terms:
        if refusal := why_no_predictor(spec, term):
            raise InputError(refusal, field="predictors")
        for part in term.parts:
            power = part.power * term.parts.count(part)
            require_defined(data[part.column], replace(part, power=power), rows, "predictors")

    values: dict[str, NDArray[Any]] = {}
    levels, references = {}, dict(references or {})
    for name in columns_of(terms):
        column, own = data[name], response.sources.get(name, rows)
        if column.kind is Kind.FACTOR or name in spec.strata:
            values[name], levels[name] = _levels_in_use(column, own)
            if references.get(name) not in levels[name]:
                # Firth's method keeps an odds ratio finite, and a difference always is.
                events = response.events if outcome.family.link in (Link.LOG, Link.RELATIVE) else None
                with_events = None if events is None else values[name][events > 0]
                references[name] = _reference(column, levels[name], with_events)
        else:
            values[name] = column.values[own] if name in response.sources else values_at(column, rows)

    knots = {part: _knots(part, values[part.column]) for term in terms for part in splines_in(term)}
    references = {name: references[name] for name in levels}
    coding = Coding(tuple(terms), levels, references, spec.intercept, selecting, knots)
    # Screening and the lasso fit no model of all their candidates.
    unlimited = selecting and (spec.selection.screen is not None or spec.selection.method is Method.LASSO)
    require_within_limits(coding, len(rows), math.inf if unlimited else MAX_COEFFICIENTS)
    columns, remainders = coding.encode(values)
    for regressor, numbers in zip(coding.regressors, columns, strict=True):
        require_ordinary_size(numbers, regressor.term, "predictors")
    weights = None if spec.weights is None else _weights(data[spec.weights], rows)
    sample = ModelMatrix(columns, response.y, weights, spec.intercept, remainders)
    return Design(data, spec, coding, values, sample, outcome, response)


def why_no_predictor(spec: ModelSpec, term: Term) -> str:
    """The refusal of a term that has one of the outcome's columns, or else nothing."""
    messages = {
        "status": _("{name} is the status, so it cannot be a predictor too."),
        "person_time": _("{name} is the person-time, so it cannot be a predictor too."),
        "entry": _("{name} is the entry time, so it cannot be a predictor too."),
        "starts": _("{name} is when a predictor starts, so it cannot be a predictor too."),
        "response": _("{name} is the response, so it cannot be a predictor too."),
    }
    for name in spec.outcome_columns:
        if name in term.columns:
            return messages[spec.design_columns.get(name, "response")].format(name=name)
    return ""


def _levels_in_use(column: Column, rows: Indices) -> tuple[Indices, tuple[str, ...]]:
    codes, levels = column.factor.codes[rows], column.factor.levels
    occurs = np.bincount(codes, minlength=len(levels)) > 0
    return (np.cumsum(occurs) - 1)[codes], tuple(levels[code] for code in np.flatnonzero(occurs))


def _reference(column: Column, levels: tuple[str, ...], with_events: Indices | None) -> str:
    """Against a level with no events every ratio is infinite, so only the user can choose it."""
    best = column.references(levels)
    if with_events is None or best[0] == column.reference:
        return best[0]
    eventful = {levels[code] for code in np.unique(with_events)}
    return next(level for level in best if level in eventful)


def _knots(part: Part, values: Floats) -> tuple[float, ...]:
    require_ordinary_size(values, part, "predictors")
    knots = place_knots(transformed(values, part.transform), part.knots)
    if len(knots) < KNOT_COUNTS[0] or len(np.unique(values)) < KNOT_COUNTS[0]:
        message = _("{name} has too few different values for {term}. Use it as it is, or as categorical.")
        raise InputError(message.format(name=part.column, term=part), field="predictors")
    return knots


def _weights(column: Column, rows: Indices) -> Floats:
    categorical = _("Weights must be numbers, but {name} is categorical.")
    negative = _("{name}, row {row}: the weight {text} is negative. Weights must be zero or more.")
    return not_negative(column, rows, "weights", categorical, negative)


def require_within_limits(coding: Coding, rows: int, coefficients: float = MAX_COEFFICIENTS) -> None:
    most = int(min(coefficients, MAX_DESIGN_CELLS // rows))
    if any(len(levels) > MAX_COEFFICIENTS for levels in coding.levels.values()):
        most = min(most, MAX_COEFFICIENTS)
    if coding.width <= most:
        return
    message = _("The model would have {count} coefficients, and the limit is {most}. Use fewer predictors.")
    text = message.format(count=coding.width, most=most)
    widest = max(coding.levels, key=lambda name: len(coding.levels[name]), default=None)
    if widest is not None and len(coding.levels[widest]) > most // 10:
        text += " " + _("{name} alone has {count} levels.").format(
            name=widest, count=len(coding.levels[widest])
        )
    raise InputError(text, field="predictors")
