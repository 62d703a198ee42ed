"""Choosing markers whose ROC curves need no model."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from regdesk.analysis.markers import is_marker
from regdesk.data.dataset import Dataset
from regdesk.data.outcomes import is_binary
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, button, caption
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.gui.widgets.event_choice import EventChoice
from regdesk.gui.widgets.tick_list import TickList
from regdesk.i18n import _
from regdesk.project.edits.study_edits import set_markers
from regdesk.project.outcomes import Binary, YesNo
from regdesk.project.specification import Model, ModelSpec
from regdesk.project.terms import Term, columns_of
from regdesk.project.usable import why_unusable


class MarkersDialog(QDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("ROC curves"))
        self._editor, self._data = editor, editor.project.data
        self._start = start = (editor.project.markers or _first_guess(self._data, editor.spec)).spec
        self.outcome = Choice({None: _("Choose…")} | {name: name for name in self._data.by_name})
        self.outcome.display(start.response and str(start.response))
        self.event_level = EventChoice()
        chosen = columns_of(start.predictors)
        usable = (c for c in self._data.columns if not c.counts and not why_unusable(c, self._data))
        names = (*chosen, *(c.name for c in usable if is_marker(c, self._data)))
        self.markers = TickList({name: name for name in names}, chosen)
        self.markers.setSelectionMode(TickList.SelectionMode.NoSelection)
        self._buttons = ok_and_cancel(self)
        if editor.project.markers:
            self._buttons.addButton(button(_("Remove"), self._remove), QDialogButtonBox.ButtonRole.ResetRole)
        rows = QFormLayout(self)
        controls = {_("Outcome"): self.outcome, _("Event"): self.event_level, _("Markers"): self.markers}
        for label, control in controls.items():
            rows.addRow(caption(label, control), control)
        rows.addRow(self._buttons)
        self.resize(380, 420)
        self.outcome.edited.connect(lambda: self._offer_events(()))
        self.event_level.edited.connect(self._enable)
        self.markers.itemChanged.connect(self._enable)
        self.accepted.connect(self._apply)
        self._offer_events(start.outcome_in(self._data).events)

    @property
    def _ticked(self) -> list[str]:
        return [name for name in self.markers.ticked if name != self.outcome.value]

    def _offer_events(self, events: tuple[str, ...]) -> None:
        column = self._data.by_name.get(self.outcome.value or "")
        self.event_level.offer_levels(column, events, is_status=False)
        self.markers.hide_only([self.outcome.value])
        self._enable()

    def _enable(self) -> None:
        ready = self.outcome.value and self.event_level.value and self._ticked
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(ready))

    def _apply(self) -> None:
        spec = replace(
            self._start,
            response=Term.of(self.outcome.value),
            predictors=tuple(map(Term.of, self._ticked)),
            outcome=Binary(self.event_level.value),
        )
        self._editor.apply(_("Choose the markers"), partial(set_markers, markers=Model(spec)))

    def _remove(self) -> None:
        self._editor.apply(_("Remove the ROC curves"), partial(set_markers, markers=None))
        self.reject()


def _first_guess(data: Dataset, spec: ModelSpec) -> Model:
    """The active model's outcome if that is yes/no, or else the table's only such column."""
    if isinstance(outcome := spec.outcome_in(data), YesNo):
        own = ModelSpec(spec.response, outcome=Binary(outcome.events))
        return Model(replace(own, cluster=spec.cluster, independent=spec.independent))
    binary = [Term.of(column.name) for column in data.columns if is_binary(column, data)]
    return Model(ModelSpec(binary[0] if len(binary) == 1 else None, outcome=Binary()))
