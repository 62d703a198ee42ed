"""The one click from a table of two numbers to its straight line."""

from collections.abc import Iterator
from functools import partial

from regdesk.data.summary import is_measurement
from regdesk.document.action import Action
from regdesk.document.blocks import Callout, Tone
from regdesk.i18n import _
from regdesk.project.edits.model_edits import add_predictors, edit_model, set_response
from regdesk.project.specification import Model
from regdesk.project.terms import Term
from regdesk.report.entries import Subject


def line_offer(subject: Subject) -> Iterator[Callout]:
    """A button for either way round, since only the user knows which is the response."""
    columns, model = subject.project.data.columns, subject.model
    if len(columns) != 2 or model.spec.predictors or not all(map(is_measurement, columns)):
        return
    first, second = (column.name for column in columns)
    actions = (_action(model, first, second), _action(model, second, first))
    yield Callout(Tone.NOTE, _("Fit a straight line"), actions=actions)


def _action(model: Model, x: str, y: str) -> Action:
    def edit(old: Model) -> Model:
        return add_predictors(set_response(old, Term.of(y)), [Term.of(x)])

    label = _("Predict {y} from {x}").format(y=y, x=x)
    return Action(label, partial(edit_model, model_id=model.id, edit=edit))
