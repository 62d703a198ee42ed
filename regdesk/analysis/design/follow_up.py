"""A survival time's intervals: entries, predictors that start late, strata and subjects."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.numbers import not_negative, refuse_first, values_at
from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.groups import combinations_of, group_numbers
from regdesk.data.identifiers import is_identifier, subject_names
from regdesk.data.outcomes import codes_of, plain_event
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Survival
from regdesk.rounding import tied

# With no entry column, a case is at risk from here, and so at time 0.
JUST_BEFORE_ZERO = -1e-300


@dataclass(frozen=True, eq=False)
class Intervals:
    """The intervals of follow-up.

    Each of `rows` is at risk on (entry, time]. A row is split where a predictor starts.

    Only its `last` interval ends as the row does. `sources` holds, for each predictor that starts, a data row
    that has its value in each interval.
    """

    rows: Indices
    entry: Floats | None
    time: Floats
    last: Mask
    sources: Mapping[str, Indices]


def intervals_of(data: Dataset, column: Column, outcome: Survival, rows: Indices) -> Intervals:
    rows = np.unique(rows) if outcome.starts else rows
    categorical = _("The time of a Cox model must be a number, but {name} is categorical.")
    negative = _("{name}, row {row}: the time {text} is negative. Times must be zero or more.")
    times = [not_negative(column, rows, "response", categorical, negative)]
    times += [_numbers(data[outcome.entry], rows, "entry")] if outcome.entry else []
    starting = {
        name: _starting(data[name], data[start], rows, times[0].max() + 1) for name, start in outcome.starts
    }
    times += [starts for starts, _absent in starting.values()]
    time, *others = tied(np.concatenate(times)).reshape(len(times), -1)
    entry = others.pop(0) if outcome.entry else None
    if outcome.entry and entry is not None:
        message = _(
            "{name}, row {row}: the entry {text} is not before the row's time, so it was never at risk."
            " Correct or exclude the row."
        )
        refuse_first(entry >= time, message, data[outcome.entry], rows, "entry")
    if not starting:
        return Intervals(rows, entry, time, np.ones(len(rows), bool), {})

    entry = np.full(len(rows), JUST_BEFORE_ZERO) if entry is None else entry
    edges = np.sort(np.column_stack([entry, *(np.clip(each, entry, time) for each in others), time]))
    cases, places = np.nonzero(np.diff(edges) > 0)
    begins, ends = edges[cases, places], edges[cases, places + 1]
    sources = {
        name: np.where(starts[cases] <= begins, rows[cases], absent)
        for (name, (_raw, absent)), starts in zip(starting.items(), others, strict=True)
    }
    return Intervals(rows[cases], begins, ends, ends == time[cases], sources)


def _numbers(column: Column, rows: Indices, setting: str) -> Floats:
    if column.kind is not Kind.NUMERIC:
        message = _("{name} must hold times in the unit of the follow-up, but is categorical.")
        raise InputError(message.format(name=column.name), field=setting)
    return values_at(column, rows)


def _starting(predictor: Column, start: Column, rows: Indices, never: float) -> tuple[Floats, int]:
    """When it starts in each row, which is `never` where it is no; and a data row in which it is no."""
    factor, levels, starts = predictor.factor, codes_of(predictor), _numbers(start, rows, "starts")
    timed = [level for level in levels if not start.missing[factor.among([level])].all()]
    level = timed[0] if len(timed) == 1 else plain_event(predictor)
    if len(levels) != 2 or level is None:
        message = _("Only a yes/no predictor can start during follow-up, and {name} is not one.")
        raise InputError(message.format(name=predictor.name), field="starts")
    yes = factor.among([level])
    message = _(
        "{name}, row {row}: the time at which the predictor started is missing. Enter it, or exclude the row."
    )
    refuse_first(yes[rows] & np.isnan(starts), message, start, rows, "starts")
    return np.where(yes[rows], starts, never), int(np.argmax(~yes & factor.among(levels)))


def strata_of(data: Dataset, names: tuple[str, ...], rows: Indices) -> Indices | None:
    return combinations_of([group_numbers(data[name], rows) for name in names]) if names else None


def subject_of(data: Dataset, outcome: Survival, found: Intervals) -> str | None:
    """The user's column, or else the first ID that repeats in intervals which do not overlap."""
    if name := outcome.subject:
        message = _(
            "{name}, row {row}: this interval of subject {text} overlaps an earlier one. A subject's rows"
            " need entry times, each at or after the time of the row before."
        )
        refuse_first(_overlaps(data[name], found), message, data[name], found.rows, "subject")
        return name
    for column in (data[name] for name in subject_names(data) if outcome.entry and not data.counts):
        if is_identifier(column, data) and not column.missing[found.rows].any():
            repeats = group_numbers(column, found.rows).max() + 1 < len(np.unique(found.rows))
            if repeats and not _overlaps(column, found).any():
                return column.name
    return None


def _overlaps(subject: Column, found: Intervals) -> Mask:
    subjects = group_numbers(subject, found.rows)
    entry = np.full(len(subjects), -np.inf) if found.entry is None else found.entry
    order, overlaps = np.lexsort((found.time, subjects)), np.zeros(len(subjects), bool)
    overlaps[order[1:]] = (np.diff(subjects[order]) == 0) & (entry[order[1:]] < found.time[order[:-1]])
    return overlaps
