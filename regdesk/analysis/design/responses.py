"""Each kind of outcome as the numbers that are fitted, and the settings that a family cannot honour."""

from dataclasses import dataclass
from typing import assert_never

import numpy as np

from regdesk.analysis.design.coding import transformed
from regdesk.analysis.design.numbers import (
    not_negative,
    refuse_first,
    require_defined,
    require_ordinary_size,
    values_at,
)
from regdesk.analysis.design.rows import response_of
from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.outcomes import MAX_CODES, codes_of
from regdesk.errors import InputError
from regdesk.i18n import _, alternatives, listed
from regdesk.project.outcomes import Binary, Continuous, Count, Outcome, Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term
from regdesk.rounding import equal, tied


@dataclass(frozen=True, eq=False)
class Response:
    """`events` holds each case's events, where the outcome has any, and `person_time` what they fell in."""

    y: Floats
    events: Floats | None = None
    person_time: Floats | None = None


def response_in(data: Dataset, spec: ModelSpec, outcome: Outcome, rows: Indices) -> Response:
    _require_supported(spec, outcome)
    term = response_of(spec)
    column = data[term.columns[0]]
    match outcome:
        case Continuous():
            return Response(_response_values(data, term, rows, spec.intercept))
        case Binary():
            events = _events(data, spec, outcome, rows).astype(float)
            return Response(events, events)
        case Count():
            counts = _counts(column, rows)
            time = _person_time(data[outcome.person_time], rows) if outcome.person_time else None
            return Response(counts, counts, time)
        case Survival():
            events = _events(data, spec, outcome, rows).astype(float)
            return Response(_times(column, rows), events)
    assert_never(outcome)


def _require_supported(spec: ModelSpec, outcome: Outcome) -> None:
    if isinstance(outcome, Survival) and not outcome.status:
        raise InputError(
            _("Choose the status: the column that tells an event from a censored time."), field="status"
        )
    twice = {
        "status": _("The time and the status must be two columns."),
        "person_time": _("The count and the person-time must be two columns."),
    }
    for role, name in outcome.columns.items():
        if name == str(spec.response):
            raise InputError(twice[role], field=role)
    refusals = {
        "transform": (
            spec.response and not spec.response.is_plain,
            _("{model} takes its response as it is, with no log or root."),
        ),
        "weights": (spec.weights, _("{model} cannot use precision weights. Remove the weights.")),
        "robust": (spec.robust, _("{model} has no HC3 errors. Turn robust errors off.")),
        "intercept": (
            not spec.intercept,
            _("{model} cannot be forced through the origin. Include the intercept."),
        ),
    }
    for setting, (stated, message) in refusals.items():
        if stated and setting not in outcome.family.settings:
            field = "response" if setting == "transform" else setting
            raise InputError(message.format(model=_(outcome.family.noun)), field=field)


def _events(data: Dataset, spec: ModelSpec, outcome: Outcome, rows: Indices) -> Mask:
    column, censored = data[spec.event_column(data) or ""], isinstance(outcome, Survival)
    setting, levels = "status" if censored else "response", codes_of(column)
    facts = {
        "name": column.name,
        "event": alternatives(outcome.events),
        "levels": listed(levels),
        "most": MAX_CODES,
    }
    if not levels:
        message = _("{name} has over {most} different values, so it does not say whether an event happened.")
        raise InputError(message.format(**facts), field=setting)
    if not outcome.events:
        message = _("{name} is {levels} in every row, so no event can be told from the other cases.")
        if len(levels) > 1:
            message = _("Choose which value of {name} is the event: {levels}.")
        raise InputError(message.format(**facts), field="event")
    if absent := [level for level in outcome.events if level not in levels]:
        message = _("There are no events: {name} is never {event}. Its values are: {levels}.")
        if len(absent) < len(outcome.events):
            message = _("{name} is never {event}, so that cannot be an event. Its values are: {levels}.")
        raise InputError(message.format(**facts | {"event": alternatives(absent)}), field="event")
    event = spec.occurred(data)[rows]
    if not event.any():
        message = _("There are no events: {name} is never {event} in the rows used.")
        raise InputError(message.format(**facts), field=setting)
    if event.all() and not censored:
        message = _(
            "Every row used has the event ({name} is {event}), so there is nothing to compare it with."
        )
        raise InputError(message.format(**facts), field=setting)
    return event


def _response_values(data: Dataset, response: Term, rows: Indices, intercept: bool) -> Floats:
    part = response.parts[0]
    column = data[part.column]
    if column.kind is not Kind.NUMERIC:
        message = _(
            "The response of a linear model must be a number, but {name} is categorical. Choose a numeric"
            " column, or a logistic model of one of its levels."
        )
        raise InputError(message.format(name=column.name), field="response")
    require_defined(column, part, rows, "response")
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
    return tied(not_negative(column, rows, "response", categorical, negative))


def _counts(column: Column, rows: Indices) -> Floats:
    categorical = _("A count must be a number, but {name} is categorical.")
    faulty = _("{name}, row {row}: {text} is no count. Counts must be whole numbers, zero or more.")
    numbers = not_negative(column, rows, "response", categorical, faulty)
    counts = np.rint(numbers)
    refuse_first(~equal(numbers, counts) | (counts > 2**53), faulty, column, rows, "response")
    if not counts.any():
        message = _("There are no events: {name} is 0 in all the rows used.")
        raise InputError(message.format(name=column.name), field="response")
    return counts


def _person_time(column: Column, rows: Indices) -> Floats:
    """The rows that have neither time nor events are not among these."""
    categorical = _("Person-time must be a number, but {name} is categorical.")
    negative = _("{name}, row {row}: the time {text} is negative. Times must be zero or more.")
    time = not_negative(column, rows, "person_time", categorical, negative)
    message = _(
        "{name}, row {row}: there are events, but the person-time is {text}. Correct or exclude the row."
    )
    refuse_first(time == 0, message, column, rows, "person_time")
    return time
