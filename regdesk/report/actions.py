"""Buttons that edit the model which a result is about, or show its rows."""

from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.action import Action
from regdesk.i18n import ngettext
from regdesk.project.edits.model_edits import ModelEdit, edit_model


def model_action(label: str, analysis: Analysis, edit: ModelEdit) -> Action:
    return Action(label, partial(edit_model, model_id=analysis.model.id, edit=edit))


def show_rows(rows: tuple[int, ...]) -> Action:
    """A row that stands for several cases may be named as often."""
    rows = tuple(dict.fromkeys(rows))
    return Action(ngettext("Show this row", "Show these rows", len(rows)), rows=rows)
