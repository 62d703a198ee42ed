"""A change of the kind of outcome, in which the response and the status may change places."""

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.designs import is_follow_up
from regdesk.data.outcomes import is_binary, is_status
from regdesk.project.edits.model_edits import set_outcome, set_response
from regdesk.project.outcomes import Survival, YesNo, as_model, with_column, with_events
from regdesk.project.specification import Model
from regdesk.project.terms import Term


def set_kind(model: Model, data: Dataset, kind: str) -> Model:
    """Change the kind of outcome. A response that says what happened becomes the status, and back again."""
    before, response = model.spec.outcome_in(data), model.spec.response
    outcome = as_model(before, kind)
    column = data.by_name.get(response.columns[0]) if response else None
    if isinstance(outcome, Survival) and column is not None and _cannot_be_time(column, data):
        model = set_response(model, _sole_time(column, data))
        # The event of a yes/no model may be survival itself, so it is decided afresh.
        outcome = with_column(outcome, "status", column.name)
    elif isinstance(before, Survival) and before.status and isinstance(outcome, YesNo):
        model = set_response(model, Term.of(before.status))
        outcome = with_events(outcome, before.events)
    return set_outcome(model, outcome)


def _cannot_be_time(column: Column, data: Dataset) -> bool:
    return column.kind is Kind.FACTOR or is_binary(column, data) or is_status(column)


def _sole_time(status: Column, data: Dataset) -> Term | None:
    """The status's follow-up time, unless none or several columns look like it."""
    times = [column.name for column in data.columns if is_follow_up(column, status)]
    return Term.of(times[0]) if len(times) == 1 else None
