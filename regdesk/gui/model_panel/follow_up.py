"""The follow-up design of a survival model: its dialog, and its summary in the panel."""

from functools import partial

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from regdesk.data.dataset import Dataset
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.gui.widgets.follow_up_form import FollowUpForm
from regdesk.i18n import _, listed
from regdesk.project.edits.model_edits import edit_peers, set_outcome
from regdesk.project.outcomes import Survival
from regdesk.project.specification import ModelSpec


class FollowUpDialog(QDialog):
    """Sets the design of the active model and of those beside it, so that they stay comparable."""

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Follow-up design"))
        self._editor, self.form = editor, FollowUpForm(editor.project.data, editor.spec)
        layout = QVBoxLayout(self)
        layout.addWidget(self.form)
        layout.addWidget(ok_and_cancel(self))
        self.setMinimumWidth(360)
        self.accepted.connect(self._apply)

    def _apply(self) -> None:
        if (outcome := self.form.outcome) != self._editor.outcome:
            edit = partial(
                edit_peers, model_id=self._editor.model.id, edit=partial(set_outcome, outcome=outcome)
            )
            self._editor.apply(_("Change the follow-up design"), edit, "status")


def design_in_force(spec: ModelSpec, data: Dataset) -> list[str]:
    """A line for each thing that sets a survival time apart from a plain one."""
    line, outcome = _("{name}: {text}"), spec.outcome
    if not isinstance(outcome, Survival):
        return []
    parts = {
        _("Entry time"): outcome.entry,
        _("Subject"): outcome.subject,
        _("Strata"): listed(outcome.strata),
        _("Starts late"): listed(spec.starts),
        _("Competing"): listed(spec.competing_in(data)),
        _("Also censored"): listed(outcome.censored),
    }
    return [line.format(name=name, text=text) for name, text in parts.items() if text]
