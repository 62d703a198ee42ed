"""Which columns can be predictors without the user asking for them by name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from regdesk.data import designs
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import is_identifier
from regdesk.data.stacks import is_bookkeeping
from regdesk.project.outcomes import Binary, Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term


class Unusable(StrEnum):
    """Why a column is never a predictor unless the user asks for it."""

    IDENTIFIER = "identifier"
    DATE = "date"
    EMPTY = "empty"
    FREQUENCY = "frequency"
    AFTER_BASELINE = "after_baseline"
    PREDICTION = "prediction"


@dataclass(frozen=True)
class AfterBaseline:
    """Why a column seems to come from the follow-up.

    A column is follow-up, or the status of the other endpoint's `time`, or else has telling gaps.

    Those cost nearly all the events if `events_lost` is true, and nearly all the others if it is false.
    """

    time: str | None = None
    events_lost: bool | None = None


def why_unusable(column: Column, data: Dataset) -> Unusable | None:
    if column.kind is Kind.DATE:
        return Unusable.DATE
    if column.missing.all():
        return Unusable.EMPTY
    if is_identifier(column, data):
        return Unusable.IDENTIFIER
    return Unusable.FREQUENCY if designs.is_frequency(column, data) else None


def after_baseline(data: Dataset, spec: ModelSpec, names: Iterable[str]) -> dict[str, AfterBaseline]:
    """Those of these columns that seem to come from the follow-up, where the user has not said otherwise."""
    outcome, status = spec.outcome_in(data), data.by_name.get(spec.event_column(data) or "")
    if not spec.response or status is None or data.rows < designs.FEWEST_ROWS:
        return {}
    follow_up = [c.name for c in data.columns if designs.is_follow_up(c, status)]
    times = [data[name] for name in (spec.response.columns if isinstance(outcome, Survival) else follow_up)]
    endpoints = {n: t for time in times for n, t in designs.other_endpoints(time, status.name, data).items()}
    endpoints |= {name: name for name in follow_up}
    occurred, found = spec.occurred(data), {}
    settled = {*spec.baseline, *spec.outcome_columns, *spec.starts, *spec.design_columns}
    for column in (data[name] for name in names if name in data and name not in settled):
        if column.name in endpoints:
            found[column.name] = AfterBaseline(endpoints[column.name])
        elif (lost := designs.class_lost_to_gaps(column, occurred, ~status.missing)) is not None:
            found[column.name] = AfterBaseline(events_lost=lost)
        elif any(designs.is_onset(column, time, data) for time in times):
            found[column.name] = AfterBaseline(column.name)
    return found


def suspected_sets(data: Dataset, spec: ModelSpec) -> str | None:
    """The column that seems to number matched sets, in a model of a yes/no response that has none."""
    if not spec.response or not isinstance(spec.outcome_in(data), Binary):
        return None
    known = ~data[spec.response.columns[0]].missing
    found = (column.name for column in designs.matched_sets(spec.occurred(data), known, data))
    return min(found, key=lambda name: name in spec.columns, default=None)


def usable_predictors(data: Dataset, spec: ModelSpec) -> tuple[Term, ...]:
    """Every usable column but the counts, those that the model has in other roles, and their sources."""
    bare = replace(spec, predictors=())
    taken = {*sources(data, [n for n in bare.columns if n not in spec.starts]), *unused_columns(data, bare)}
    return tuple(
        Term.of(c.name) for c in data.columns if not (c.name in taken or c.counts or is_bookkeeping(c.name))
    )


def unused_columns(data: Dataset, spec: ModelSpec) -> dict[str, Unusable]:
    """The unusable columns that the user has not put in the model all the same."""
    used = set(spec.columns)
    reasons = {c.name: why_unusable(c, data) for c in data.columns if c.name not in used and not c.counts}
    if predicted := {column.name for column in data.columns if column.predicted}:
        reasons |= {n: Unusable.PREDICTION for n in reasons if predicted & set(sources(data, [n]))}
    later = after_baseline(data, spec, (name for name, why in reasons.items() if why is None))
    reasons |= dict.fromkeys(later, Unusable.AFTER_BASELINE)
    return {name: why for name, why in reasons.items() if why}
