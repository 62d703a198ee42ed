"""Carries the controls' edits to the project, and any problem back to the control that caused it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from regdesk.data.dataset import Column
from regdesk.errors import InputError
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.results import Results
from regdesk.i18n import _
from regdesk.project.edits.model_edits import ModelEdit, edit_model
from regdesk.project.outcomes import Outcome
from regdesk.project.specification import Model, ModelSpec, Project


class Editor(QObject):
    changed = Signal()  # the project did, or another model is the active one
    problems_changed = Signal()
    cell_requested = Signal(str, object)
    column_requested = Signal(str)  # its settings

    def __init__(self, controller: Controller, results: Results, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._controller, self._results = controller, results
        self._refusal: InputError | None = None
        self._tab_problem: InputError | None = None
        results.switched.connect(self.follow)
        results.changed.connect(self.problems_changed)

    def reference_of(self, column: Column) -> str | None:
        """In the model as it was fitted, or else by default."""
        analysis = self._results.analysis if self._results.active.current else None
        fitted = analysis.fit.design.coding.references if analysis else {}
        return fitted.get(column.name, next(iter(column.references(column.factor.levels)), None))

    @property
    def project(self) -> Project:
        return self._results.project

    @property
    def model(self) -> Model:
        return self._results.model

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    @property
    def outcome(self) -> Outcome:
        return self.spec.outcome_in(self.project.data)

    @property
    def problems(self) -> list[InputError]:
        found = (
            self._refusal,
            self._results.problem,
            self._tab_problem,
            self._results.active.resampling.problem,
            self._results.active.validating.problem,
        )
        return [problem for problem in found if problem]

    def apply(self, label: str, edit: Callable[[Project], Project], field: str = "predictors") -> None:
        """Make an undoable edit. A refusal that names no field is shown at this one."""
        try:
            self._controller.apply(label, edit)
        except InputError as error:
            self.refuse(str(error), error.field or field)

    def edit(self, label: str, edit: ModelEdit, field: str = "predictors") -> None:
        """Make an undoable edit of the active model."""
        self.apply(label, partial(edit_model, model_id=self.model.id, edit=edit), field)

    def refuse(self, message: str, field: str) -> None:
        """Say why an entry was not taken, until the next edit."""
        self._refusal = InputError(message, field=field)
        self.problems_changed.emit()

    def set_tab_problem(self, problem: InputError | None) -> None:
        self._tab_problem = problem
        self.problems_changed.emit()

    def follow(self) -> None:
        self._refusal = self._tab_problem = None
        self.changed.emit()
        self.problems_changed.emit()


def undo_label(setting: str) -> str:
    return _("Change “{setting}”").format(setting=setting)
