"""Each kind of outcome as the numbers that are fitted, and the settings that a family cannot honour."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, assert_never

import numpy as np

from regdesk.analysis.design.coding import transformed
from regdesk.analysis.design.follow_up import intervals_of, strata_of, subject_of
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
from regdesk.data.groups import group_numbers
from regdesk.data.level_order import is_off_scale
from regdesk.data.levels import is_ordered
from regdesk.data.outcomes import MAX_CODES, codes_of
from regdesk.errors import InputError
from regdesk.i18n import _, alternatives, listed
from regdesk.project.outcomes import Binary, Continuous, Count, Matched, Ordered, Outcome, Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term
from regdesk.rounding import equal

# The exact conditional likelihood takes a step for each row and each event of the set that has most.
LARGEST_SET = 2000
MOST_CONDITIONAL_STEPS = 5_000_000


@dataclass(frozen=True, eq=False)
class Response:
    """A model's outcome as numbers.

    An entry for each case, or for each interval of one, in the data `rows`.

    `events` are there if the outcome has any, and `person_time` is what they fell in. `strata` numbers
    strata or matched sets, and `subjects` whose intervals they are, by the column `subject` if there is one.
    `sources` holds, for a predictor that starts during follow-up, a data row with its value in each interval.
    """

    rows: Indices
    y: Floats
    events: Floats | None = None
    person_time: Floats | None = None
    entry: Floats | None = None
    competing: Mask | None = None
    strata: Indices | None = None
    subjects: Indices | None = None
    subject: str | None = None
    sources: Mapping[str, Indices] = field(default_factory=dict)

    def take(self, included: Mask) -> "Response":
        arrays: dict[str, Any] = {
            name: each[included] for name, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        arrays |= {
            n: np.unique(arrays[n], return_inverse=True)[1] for n in ("strata", "subjects") if n in arrays
        }
        return replace(self, **arrays, sources={name: rows[included] for name, rows in self.sources.items()})


def response_in(data: Dataset, spec: ModelSpec, outcome: Outcome, rows: Indices) -> Response:
    _require_columns(spec, outcome)
    _require_supported(data, spec, outcome)
    term = response_of(spec)
    column = data[term.columns[0]]
    match outcome:
        case Continuous():
            return Response(rows, _response_values(data, term, rows, spec.intercept))
        case Binary():
            events = _events(data, spec, outcome, rows).astype(float)
            return Response(rows, events, events)
        case Matched():
            events = _events(data, spec, outcome, rows).astype(float)
            return Response(rows, events, events, strata=_sets(data[outcome.matched or ""], events, rows))
        case Ordered():
            return Response(rows, _grades(column, rows))
        case Count():
            counts = _counts(column, rows)
            time = _person_time(data[outcome.person_time], rows) if outcome.person_time else None
            return Response(rows, counts, counts, time)
        case Survival():
            return _follow_up(data, spec, outcome, rows)
    assert_never(outcome)


def _require_columns(spec: ModelSpec, outcome: Outcome) -> None:
    if isinstance(outcome, Survival) and not outcome.status:
        raise InputError(
            _("Choose the status: the column that tells an event from a censored time."), field="status"
        )
    if isinstance(outcome, Matched) and not outcome.matched:
        raise InputError(_("Choose the column that numbers the matched sets."), field="matched")
    twice = {
        "status": _("The time and the status must be two columns."),
        "person_time": _("The count and the person-time must be two columns."),
    }
    roles = [*outcome.columns.items(), *(("strata", name) for name in spec.strata)]
    roles += [("starts", name) for name in (*spec.starts, *dict.fromkeys(spec.starts.values()))]
    taken = {str(spec.response)}
    for role, name in roles:
        if name in taken:
            message = _("{name} has two roles in the outcome. Give it one.").format(name=name)
            raise InputError(twice.get(role, message), field=role)
        taken.add(name)


def _require_supported(data: Dataset, spec: ModelSpec, outcome: Outcome) -> None:
    if data.counts and (spec.starts or not {"matched", "subject"}.isdisjoint(outcome.columns)):
        message = _(
            "Matched sets, subjects and predictors that start late need a row for each case. Stop counting"
            " cases by {name}."
        )
        raise InputError(message.format(name=data.counts.name), field="counts")
    refusals = {
        "transform": (
            spec.response and not spec.response.is_plain,
            _("{model} takes its response as it is, with no log or root."),
        ),
        "weights": (spec.weights, _("{model} cannot use precision weights. Remove the weights.")),
        "robust": (spec.robust, _("{model} has no HC3 errors. Turn robust errors off.")),
        "entry": ("entry" in outcome.columns, _("{model} cannot use entry times. Use Cox regression.")),
        "subject": ("subject" in outcome.columns, _("{model} needs one row for each subject.")),
        "starts": (spec.starts, _("{model} cannot use a predictor that starts late. Use Cox regression.")),
        "intercept": (
            not spec.intercept,
            _("{model} cannot be forced through the origin. Include the intercept."),
        ),
    }
    for setting, (stated, message) in refusals.items():
        if stated and setting not in outcome.family.settings:
            control = "response" if setting == "transform" else setting
            raise InputError(message.format(model=_(outcome.family.noun)), field=control)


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
        message = _(
            "{name} has over {most} different values, so it does not say whether an event happened. Choose"
            " another column, or another kind of outcome."
        )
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


def _follow_up(data: Dataset, spec: ModelSpec, outcome: Survival, rows: Indices) -> Response:
    found = intervals_of(data, data[response_of(spec).columns[0]], outcome, rows)
    rows, status = found.rows, data[outcome.status or ""]
    events = _events(data, spec, outcome, rows) & found.last
    if wrong := [each for each in outcome.censored if each in outcome.events or each not in codes_of(status)]:
        message = _("{level} cannot be censoring: it is the event, or {name} never has it.")
        raise InputError(message.format(level=alternatives(wrong), name=status.name), field="censored")
    if outcome.fine_gray and not outcome.competing(status):
        message = _(
            "{name} has no competing event, so a Fine–Gray model is no different. Use Cox regression."
        )
        raise InputError(message.format(name=status.name), field="status")
    competing = status.factor.among(spec.competing_in(data))[rows] & found.last
    subject = None if spec.independent and not outcome.subject else subject_of(data, outcome, found)
    subjects = np.unique(rows, return_inverse=True)[1] if outcome.starts else None
    return Response(
        rows,
        found.time,
        events.astype(float),
        entry=found.entry,
        competing=competing,
        strata=strata_of(data, outcome.strata, rows),
        subjects=group_numbers(data[subject], rows) if subject else subjects,
        subject=subject,
        sources=found.sources,
    )


def _sets(column: Column, events: Floats, rows: Indices) -> Indices:
    sets = group_numbers(column, rows)
    sizes, counts = np.bincount(sets), np.bincount(sets, events)
    if not (rarer := np.minimum(counts, sizes - counts).max()):
        message = _("No set of {name} holds both outcomes, so there is nothing to compare within them.")
        raise InputError(message.format(name=column.name), field="matched")
    if sizes.max() > LARGEST_SET or rarer * len(rows) > MOST_CONDITIONAL_STEPS:
        message = _(
            "The sets of {name} are too large for the conditional likelihood: one has {count} rows. With"
            " sets so large, use logistic regression with {name} as a categorical predictor."
        )
        raise InputError(message.format(name=column.name, count=sizes.max()), field="matched")
    return sets


def _grades(column: Column, rows: Indices) -> Floats:
    """Each case's position among the column's levels."""
    levels = codes_of(column)
    unplaced = [level for level in levels if is_off_scale(level) and level not in column.order]
    if not levels:
        message = _("{name} has over {most} different values, which is too many levels for an ordinal model.")
    elif unplaced:
        message = _(
            "{level} has no place in the order of {name}. Mark it as missing, or put the levels in order."
        )
    elif not is_ordered(column) and len(levels) > 2:
        message = _("The levels of {name} have no known order. Put them in order, from the lowest, first.")
    elif not np.ptp(codes := column.factor.codes[rows]):
        message = _(
            "{name} is constant: it has one value in all the rows used, so there is nothing to explain."
        )
    else:
        return codes.astype(float)
    raise InputError(
        message.format(name=column.name, most=MAX_CODES, level=listed(unplaced)), field="response"
    )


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
