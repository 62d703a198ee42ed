"""A form whose controls each show and change one setting."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from regdesk.gui.state.editor import Editor, undo_label
from regdesk.gui.widgets.controls import Choice, NumberField, Switch, caption, tip
from regdesk.gui.widgets.layouts import form_in
from regdesk.project.edits.model_edits import edit_model, set_outcome
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Conventions, Model, ModelSpec, Project, Queries, SelectionSpec

Control = TypeVar("Control", Choice, NumberField, Switch)
Record = TypeVar("Record")


@dataclass(frozen=True)
class Lens(Generic[Record]):
    """Where a record of settings is read from the project, and how a changed one is put back."""

    read: Callable[[Editor], Record]
    write: Callable[[Project, int, Record], Project]


def _of_model(put: Callable[[Model, Record], Model]) -> Callable[[Project, int, Record], Project]:
    return lambda project, model_id, record: edit_model(project, model_id, lambda model: put(model, record))


MODEL = Lens[Model](lambda editor: editor.model, _of_model(lambda _old, model: model))
SPEC = Lens[ModelSpec](lambda editor: editor.spec, _of_model(lambda model, spec: replace(model, spec=spec)))
# Only a survival time has settings of its own, so any other outcome reads as the defaults.
SURVIVAL = Lens[Survival](
    lambda editor: outcome if isinstance(outcome := editor.spec.outcome, Survival) else Survival(),
    _of_model(set_outcome),
)
QUERIES = Lens[Queries](lambda e: e.model.queries, _of_model(lambda model, new: replace(model, queries=new)))
SELECTION = Lens[SelectionSpec](
    lambda editor: editor.spec.selection,
    _of_model(lambda m, new: replace(m, spec=replace(m.spec, selection=new))),
)
CONVENTIONS = Lens[Conventions](
    lambda editor: editor.project.conventions,
    lambda p, _id, new: p if new == p.conventions else replace(p, conventions=new),
)


class SettingForm(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._settings: list[tuple[Lens[Any], Choice | NumberField | Switch]] = []
        self._conditions: dict[QWidget, Callable[[ModelSpec], bool]] = {}
        self.rows = form_in(self, 4)
        editor.changed.connect(self.follow)

    def add(
        self,
        record: Lens[Any],
        name: str,
        label: str,
        control: Control,
        explanation: str,
        when: Callable[[ModelSpec], bool] | None = None,
    ) -> Control:
        """The row is there only `when` it has an effect."""
        control.setToolTip(tip(explanation))
        control.setAccessibleDescription(explanation)
        if isinstance(control, Switch):
            control.setText(label)
            self.rows.addRow(control)
        else:
            self.rows.addRow(caption(label, control), control)
        bind(self._editor, record, name, label, control)
        self._settings.append((record, control))
        if when:
            self._conditions[control] = when
        return control

    def follow(self) -> None:
        for record, control in self._settings:
            control.display(getattr(record.read(self._editor), control.objectName()))
        for widget, when in self._conditions.items():
            self.rows.setRowVisible(widget, when(self._editor.spec))


def bind(
    editor: Editor, record: Lens[Any], name: str, label: str, control: Choice | NumberField | Switch
) -> None:
    """Make the user's changes to the control edits of the record's field of this name."""
    undo = undo_label(label.replace("&", ""))

    def change(value: object) -> None:
        changed = replace(record.read(editor), **{name: value})
        editor.apply(undo, lambda project: record.write(project, editor.model.id, changed), name)

    control.setObjectName(name)
    control.edited.connect(change)
    if isinstance(control, NumberField):
        control.refused.connect(lambda message: editor.refuse(message, name))
