"""Predictions for typed cases, a file of new cases, and the rows whose response is blank."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Values, transformed
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.design.rows import inclusion_of
from regdesk.analysis.models.families import diagnostics_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.links import means
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.data.cells import is_missing_mark, parse_number
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.levels import find_level
from regdesk.data.names import match_column
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.families import Link
from regdesk.project.specification import Project
from regdesk.records.inference import Prediction

# A fitted row, typed in again, must not become an extrapolation by rounding.
_ROUNDING = 1e-8
# In standard deviations of the aliased column. Typed values are rounded, so the fit need not be exact.
_OFF_DEPENDENCE = 5e-3


class Origin(StrEnum):
    TYPED = "typed"
    FILE = "file"
    BLANK = "blank_response"


@dataclass(frozen=True)
class PredictionProblem:
    """Why a case has no prediction: a column that is absent (no row), or a cell that cannot be used."""

    column: str
    row: int | None = None
    text: str = ""
    levels: tuple[str, ...] = ()
    undefined: str = ""
    weight: bool = False


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each of `rows`, which index the origin's table; NaN where a case cannot be predicted.

    `problems` holds the first of each column. `mean_weight` stood in wherever no weight was given.
    """

    origin: Origin
    rows: Indices
    values: Values
    prediction: Prediction
    extrapolation: Mask
    problems: tuple[PredictionProblem, ...]
    weights: Floats | None
    mean_weight: float | None


def predict_all(
    project: Project,
    points: tuple[Mapping[str, str], ...],
    fit: FittedModel,
    shrunken: LinearPredictor | None = None,
) -> tuple[Predictions, ...]:
    data, found = project.data, []
    if refusal := fit.why_no_predictions:
        if points or project.new_cases:
            raise InputError(refusal, field="points")
        return ()
    if points:
        typed = Dataset(tuple(_typed(name, points) for name in dict.fromkeys(n for p in points for n in p)))
        found.append(_predict(project, fit, shrunken, Origin.TYPED, typed, np.arange(len(points))))
    if cases := project.new_cases:
        found.append(_predict(project, fit, shrunken, Origin.FILE, cases, np.arange(cases.rows)))
    blank = data[fit.design.response.columns[0]].missing & inclusion_of(project, fit.spec).rows
    for name in fit.design.inputs:
        blank &= ~data[name].missing
    if blank.any():
        found.append(_predict(project, fit, shrunken, Origin.BLANK, data, np.flatnonzero(blank)))
    return tuple(found)


def predict_at(
    fit: FittedModel,
    values: Values,
    count: int,
    weights: Floats | None = None,
    shrunken: LinearPredictor | None = None,
) -> Prediction:
    """At complete values. With no weights given, a weighted model takes its mean weight.

    Coefficients that are `shrunken` take the place of the fit's, and give no limits.
    """
    if weights is None and fit.design.weights is not None:
        weights = np.full(count, fit.design.weights.mean())
    found = fit.predict(design_points(fit, values, count, weights))
    if shrunken is None:
        return found
    person_time = 1 if weights is None or fit.spec.weights else weights
    mean, none = means(fit.family.link, shrunken.at(values, count)) * person_time, np.full(count, np.nan)
    return Prediction(mean, none, none, none, none, found.distance)


def level_chances(
    fit: OrdinalModel, values: Values, count: int, shrunken: LinearPredictor | None = None
) -> Floats:
    """Each level's chance and its limits, by [which, case, level]; NaN for a case with a gap."""
    usable, complete, known = complete_cases(values, count)
    if shrunken is None:
        found = fit.chances(design_points(fit, complete, known))
    else:
        centre = shrunken.eta.mean()
        thresholds = fit.likelihood.best_for(shrunken.eta - centre).values + centre
        at_most = means(Link.LOGIT, thresholds - shrunken.at(complete, known)[:, None])
        found = without_limits(np.diff(at_most, prepend=0, append=1))
    return np.array([spread(each, usable, np.nan) for each in found])


def without_limits(values: Floats) -> Floats:
    """The values with NaN for their confidence limits, by [which, …]."""
    return np.array([values, *np.full((2, *values.shape), np.nan)])


def typed_value(fit: FittedModel, column: Column, text: str) -> float:
    """A typed number, or a level's position among those fitted."""
    values, problem = read_column(
        fit.design, column, _typed(column.name, ({column.name: text},)), np.arange(1)
    )
    if np.isnan(values[0]):
        raise InputError(explain(problem or PredictionProblem(column.name)), field="held")
    return float(values[0])


def explain(problem: PredictionProblem) -> str:
    facts = {"name": problem.column, "text": problem.text, "term": problem.undefined}
    if not problem.text:
        return _("A prediction needs a value for {name}.").format(**facts)
    if problem.levels:
        message = _("{name} has no level “{text}” in the fitted rows. Its levels are: {levels}.")
        return message.format(**facts, levels=listed(problem.levels, most=12))
    if problem.weight:
        return _("{name} cannot be “{text}”. Give a positive number, or none.").format(**facts)
    if problem.undefined:
        return _("{term} is undefined where {name} is {text}.").format(**facts)
    return _("{name} must be a number, not “{text}”.").format(**facts)


def _typed(name: str, points: tuple[Mapping[str, str], ...]) -> Column:
    texts = tuple(point.get(name, "").strip() for point in points)
    codes = np.array([row if text else -1 for row, text in enumerate(texts)], np.int32)
    return Column(name, Kind.FACTOR, np.full(len(texts), np.nan), codes, texts)


def _predict(
    project: Project,
    fit: FittedModel,
    shrunken: LinearPredictor | None,
    origin: Origin,
    table: Dataset,
    rows: Indices,
) -> Predictions:
    values, problems = {}, []
    for name in fit.design.inputs:
        values[name], problem = read_column(fit.design, project.data[name], _matching(table, name), rows)
        gaps = np.isnan(values[name])
        if problem is None and origin is Origin.TYPED and gaps.any():
            problem = PredictionProblem(name, int(gaps.argmax()))
        problems += [problem] if problem else []

    weights, mean_weight = None, None
    # A count's person-time is read as a weight is, and stands at one unit where none is given.
    if name := fit.spec.weights or fit.spec.roles.get("person_time", ""):
        given = _matching(table, name)
        weights, problem = read_column(fit.design, project.data[name], given, rows)
        if given is not None and np.any(weights < 0):
            row = int(rows[np.argmax(weights < 0)])
            problem = PredictionProblem(name, row, given.cell(row))
        problems += [replace(problem, weight=True)] if problem and problem.text else []
        if not np.all(stated := weights > 0 if fit.spec.weights else weights >= 0):
            mean_weight = 1.0 if fit.design.weights is None else float(fit.design.weights.mean())
            weights = np.where(stated, weights, mean_weight)
    usable, complete, count = complete_cases(values, len(rows))
    found = predict_at(fit, complete, count, None if weights is None else weights[usable], shrunken)
    prediction = Prediction(*(spread(getattr(found, f.name), usable, np.nan) for f in fields(found)))
    outside = spread(_beyond_the_data(fit, complete, found.distance), usable, False)
    return Predictions(origin, rows, values, prediction, outside, tuple(problems), weights, mean_weight)


def _matching(table: Dataset, name: str) -> Column | None:
    found = match_column(name, table.by_name)
    return None if found is None else table[found]


def read_column(
    design: Design, own: Column, given: Column | None, rows: Indices
) -> tuple[Floats, PredictionProblem | None]:
    """The given column, understood as the model's own is. NaN stands for gaps and unusable cells."""
    if given is None:
        return np.full(len(rows), np.nan), PredictionProblem(own.name)
    given = replace(given, missing_codes=given.missing_codes | own.missing_codes, below_limit=own.below_limit)
    levels = design.levels_of(own.name)
    if levels:
        factor = given.factor
        lookup = [_level_position(text, own, levels) for text in factor.levels]
        values = np.array([*lookup, np.nan])[factor.codes[rows]]
    else:
        values = given.values[rows].astype(float)
        if given.text_codes is not None:
            numbers = [None if text in given.missing_codes else parse_number(text) for text in given.texts]
            lookup = [np.nan if number is None else number for number in numbers]
            values = np.where(np.isnan(values), np.array([*lookup, np.nan])[given.text_codes[rows]], values)

    for row in rows[np.isnan(values) & ~given.missing[rows]]:
        if not is_missing_mark(given.cell(row)):
            return values, PredictionProblem(own.name, int(row), given.cell(row), levels)
    for part in (part for part in design.coding.parts_of(own.name) if part.transform):
        undefined = ~np.isfinite(transformed(values, part.transform)) & ~np.isnan(values)
        if undefined.any():
            row = int(rows[undefined.argmax()])
            problem = PredictionProblem(own.name, row, given.cell(row), undefined=str(part))
            return np.where(undefined, np.nan, values), problem
    return values, None


def _level_position(text: str, own: Column, levels: tuple[str, ...]) -> float:
    level = find_level(own, text)
    return levels.index(level) if level in levels else np.nan


def design_points(fit: FittedModel, values: Values, count: int, weights: Floats | None = None) -> ModelMatrix:
    columns, remainders = fit.design.coding.encode(values)
    return ModelMatrix(columns, np.zeros(count), weights, fit.spec.intercept, remainders)


def _beyond_the_data(fit: FittedModel, values: Values, distance: Floats) -> Mask:
    """Further out than every fitted row, outside a column's range, or off a dependence among the columns."""
    design = fit.design
    beyond: Mask = distance > diagnostics_of(fit).greatest_distance * (1 + _ROUNDING)
    for name, column in values.items():
        beyond |= (column < design.inputs[name].min()) | (column > design.inputs[name].max())
    if (null_space := fit.null_space).size and not design.spec.strata:
        points, origin = design_points(fit, values, len(distance)), design.sample.centre()
        for rows in spans(points.n):
            misfit = points.centred_block(rows, origin)[:, 1:-1] @ null_space
            beyond[rows] |= np.abs(misfit).max(axis=1) > _OFF_DEPENDENCE / fit.n**0.5
    return beyond


def complete_cases(values: Values, count: int) -> tuple[Mask, Values, int]:
    """Which of so many cases have no gap, their values, and their number."""
    usable = np.ones(count, bool)
    for column in values.values():
        usable &= ~np.isnan(column)
    return usable, {name: column[usable] for name, column in values.items()}, int(usable.sum())


def spread(values: NDArray[Any], usable: Mask, filler: float | bool) -> NDArray[Any]:
    """The usable cases' values in their places among all the cases."""
    found = np.full((len(usable), *values.shape[1:]), filler)
    found[usable] = values
    return found
