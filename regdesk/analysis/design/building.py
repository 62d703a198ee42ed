"""From a model's terms and rows to the numbers that the engine fits, refusing what cannot be fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.analysis.design.coding import Coding, Regressor, Values, splines_in, transformed
from regdesk.analysis.design.events import events, require_supported
from regdesk.analysis.design.rows import response_of
from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.splines import place_knots
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import FamilyName, ModelSpec, Outcome
from regdesk.project.terms import KNOT_COUNTS, Part, Term, Transform, columns_of
from regdesk.rounding import tied

MAX_COEFFICIENTS = 1000
MAX_DESIGN_CELLS = 500_000_000
# Beyond this magnitude or its reciprocal, sums of squares and their products leave the range of a double.
MAX_MAGNITUDE = 1e100


@dataclass(frozen=True, eq=False)
class Design:
    """`rows` are the data rows behind the sample, and `values` their predictors before any transform.

    In a logistic or Cox model, `event` marks the cases that had the event.
    """

    data: Dataset
    spec: ModelSpec
    coding: Coding
    rows: Indices
    values: Values
    sample: ModelMatrix
    outcome: Outcome
    event: Mask | None = None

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
        values = self.values[name]
        return name in self.coding.levels or bool(np.all((values == values.min()) | (values == values.max())))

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

    def take(self, kept: Mask) -> "Design":
        """Fewer rows, coded as before."""
        sample = self.sample.take(kept)
        # A plain numeric term's column is its values, and is not copied twice.
        taken = dict(zip(map(id, self.sample.columns), sample.columns, strict=True))
        values = {name: taken[id(v)] if id(v) in taken else v[kept] for name, v in self.values.items()}
        event = None if self.event is None else self.event[kept]
        return replace(self, rows=self.rows[kept], values=values, sample=sample, event=event)


def build_design(
    data: Dataset,
    spec: ModelSpec,
    terms: Sequence[Term],
    rows: Indices,
    selecting: bool = False,
    references: Mapping[str, str] | None = None,
) -> Design:
    """A refit gives the `references` of its model, which stay wherever they occur in these rows."""
    response = response_of(spec)
    outcome = spec.outcome(data)
    require_supported(spec, outcome)
    event = None if outcome.family is FamilyName.LINEAR else events(data, outcome, rows)
    if event is None:
        y = _response_values(data, response, rows, spec.intercept)
    else:
        y = _times(data[response.columns[0]], rows) if outcome.status else event.astype(float)
    for term in terms:
        if spec.status in term.columns:
            message = _("{name} is the status, so it cannot be a predictor too.")
            raise InputError(message.format(name=spec.status), field="predictors")
        if response.columns[0] in term.columns:
            message = _("{name} is the response, so it cannot be a predictor too.")
            raise InputError(message.format(name=response.columns[0]), field="predictors")
        for part in term.parts:
            power = part.power * term.parts.count(part)
            _require_defined(data[part.column], replace(part, power=power), rows, "predictors")

    values: dict[str, NDArray[Any]] = {}
    levels, references = {}, dict(references or {})
    for name in columns_of(terms):
        column = data[name]
        if column.kind is Kind.FACTOR:
            values[name], levels[name] = _levels_in_use(column, rows)
            if references.get(name) not in levels[name]:
                with_events = values[name][event] if outcome.status else None
                references[name] = _reference(column, levels[name], with_events)
        else:
            values[name] = values_at(column, rows)

    knots = {part: _knots(part, values[part.column]) for term in terms for part in splines_in(term)}
    references = {name: references[name] for name in levels}
    coding = Coding(tuple(terms), levels, references, spec.intercept, selecting, knots)
    _require_within_limits(coding, len(rows))
    columns, remainders = coding.encode(values)
    for regressor, numbers in zip(coding.regressors, columns, strict=True):
        require_ordinary_size(numbers, regressor.term, "predictors")
    weights = None if spec.weights is None else _weights(data[spec.weights], rows)
    sample = ModelMatrix(columns, y, weights, spec.intercept, remainders)
    return Design(data, spec, coding, rows, values, sample, outcome, event)


def values_at(column: Column, rows: Indices) -> Floats:
    """The column itself where every row is used, so that large data are not copied."""
    every_row_once = len(rows) == len(column) and bool((np.diff(rows) == 1).all())
    return column.values if every_row_once else column.values[rows]


def _levels_in_use(column: Column, rows: Indices) -> tuple[Indices, tuple[str, ...]]:
    codes, levels = column.factor.codes[rows], column.factor.levels
    occurs = np.bincount(codes, minlength=len(levels)) > 0
    return (np.cumsum(occurs) - 1)[codes], tuple(levels[code] for code in np.flatnonzero(occurs))


def _reference(column: Column, levels: tuple[str, ...], with_events: Indices | None) -> str:
    """Against a level with no events every hazard ratio is infinite, so only the user can choose it."""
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


def _response_values(data: Dataset, response: Term, rows: Indices, intercept: bool) -> Floats:
    part = response.parts[0]
    column = data[part.column]
    if column.kind is not Kind.NUMERIC:
        message = _(
            "The response of a linear model must be a number, but {name} is categorical. Choose a numeric"
            " column, or a logistic model of one of its levels."
        )
        raise InputError(message.format(name=column.name), field="response")
    _require_defined(column, part, rows, "response")
    y = transformed(values_at(column, rows), part.transform)
    require_ordinary_size(y, response, "response")
    if len(y) > 1 and y.min() == y.max() and (intercept or not y[0]):
        message = _(
            "{name} is constant: it has one value in all the rows used, so there is nothing to explain."
        )
        raise InputError(message.format(name=column.name), field="response")
    return y


def _times(column: Column, rows: Indices) -> Floats:
    categorical = _("The time of a Cox model must be a number, but {name} is categorical.")
    negative = _("{name}, row {row}: the time {text} is negative. Times must be zero or more.")
    return tied(_not_negative(column, rows, "response", categorical, negative))


def _weights(column: Column, rows: Indices) -> Floats:
    categorical = _("Weights must be numbers, but {name} is categorical.")
    negative = _("{name}, row {row}: the weight {text} is negative. Weights must be zero or more.")
    return _not_negative(column, rows, "weights", categorical, negative)


def _not_negative(column: Column, rows: Indices, setting: str, categorical: str, negative: str) -> Floats:
    if column.kind is not Kind.NUMERIC:
        raise InputError(categorical.format(name=column.name), field=setting)
    numbers = values_at(column, rows)
    _refuse_first(numbers < 0, negative, column, rows, setting)
    require_ordinary_size(numbers, Term.of(column.name), setting)
    return numbers


def _require_defined(column: Column, part: Part, rows: Indices, setting: str) -> None:
    if column.kind is Kind.FACTOR and part != Part(column.name):
        message = _("{name} is categorical, so {term} has no meaning. Make it numeric, or use it as it is.")
        raise InputError(message.format(name=column.name, term=part), field=setting)
    if part.transform == "log":
        message = _("{name}, row {row}: {text} has no logarithm. A log needs values above zero.")
        _refuse_first(values_at(column, rows) <= 0, message, column, rows, setting)
    if part.transform == "sqrt":
        message = _("{name}, row {row}: {text} has no square root. A root needs values of zero or more.")
        _refuse_first(values_at(column, rows) < 0, message, column, rows, setting)


def _refuse_first(faulty: Mask, message: str, column: Column, rows: Indices, setting: str) -> None:
    if faulty.any():
        row = int(rows[faulty.argmax()])
        text = message.format(name=column.name, row=row + 1, text=column.cell(row))
        raise InputError(text, field=setting, cell=(column.name, row))


def require_ordinary_size(numbers: Floats | Mask, term: Term | Part, setting: str = "") -> None:
    largest = max(float(numbers.max(initial=0)), -float(numbers.min(initial=0)))
    if largest and not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
        message = _("The values of {term} are too large or too small to compute with. Change their unit.")
        raise InputError(message.format(term=term), field=setting)


def _require_within_limits(coding: Coding, rows: int) -> None:
    most = min(MAX_COEFFICIENTS, MAX_DESIGN_CELLS // rows)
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
