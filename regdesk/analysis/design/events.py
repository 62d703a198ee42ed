"""Which cases had the event, and the settings that a logistic or Cox model cannot honour."""

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Dataset
from regdesk.data.outcomes import MAX_CODES, codes_of
from regdesk.errors import InputError
from regdesk.i18n import _, alternatives, listed
from regdesk.project.specification import FamilyName, ModelSpec, Outcome


def require_supported(spec: ModelSpec, outcome: Outcome) -> None:
    family = outcome.family
    if spec.status and family is not FamilyName.COX:
        raise InputError(_("Only a Cox model has a status column."), field="status")
    if family is FamilyName.LINEAR:
        if spec.events:
            raise InputError(_("A linear model has no event."), field="event")
        return
    if family is FamilyName.COX and not spec.status:
        raise InputError(
            _("Choose the status: the column that tells an event from a censored time."), field="status"
        )
    if spec.status and str(spec.response) == spec.status:
        raise InputError(_("The time and the status must be two columns."), field="status")
    refusals = {
        "response": (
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
    for setting, (refused, message) in refusals.items():
        if refused:
            name = _("A Cox model") if family is FamilyName.COX else _("A logistic model")
            raise InputError(message.format(model=name), field=setting)


def events(data: Dataset, outcome: Outcome, rows: Indices) -> Mask:
    column, cox = data[outcome.event_column or ""], outcome.family is FamilyName.COX
    setting, levels = "status" if cox else "response", codes_of(column)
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
    event = outcome.occurred(data)[rows]
    if not event.any():
        message = _("There are no events: {name} is never {event} in the rows used.")
        raise InputError(message.format(**facts), field=setting)
    if event.all() and not cox:
        message = _(
            "Every row used has the event ({name} is {event}), so there is nothing to compare it with."
        )
        raise InputError(message.format(**facts), field=setting)
    return event
