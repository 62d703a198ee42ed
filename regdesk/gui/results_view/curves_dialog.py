"""Choosing survival curves that need no model."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QFrame, QLineEdit, QVBoxLayout, QWidget

from regdesk.data.dataset import Dataset, Kind, number_text
from regdesk.data.outcomes import status_columns
from regdesk.gui.results_view.number_lists import parse_times
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, button, caption, tip
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.gui.widgets.event_choice import EventChoice
from regdesk.gui.widgets.follow_up_form import FollowUpForm
from regdesk.i18n import _
from regdesk.project.edits.study_edits import set_curves
from regdesk.project.outcomes import Survival, with_events
from regdesk.project.specification import Model, ModelSpec, Queries
from regdesk.project.terms import Term, columns_of


class CurvesDialog(QDialog):
    """Asks for the time, status and groups. What is left open, such as the event, is asked on the tab."""

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Survival curves"))
        self._editor, self._data = editor, editor.project.data
        self._start = start = editor.project.curves or _first_guess(self._data, editor.model)
        spec, names = start.spec, {name: name for name in self._data.by_name}
        numbers = {c.name: c.name for c in self._data.columns if c.kind is Kind.NUMERIC}
        self.time, self.status = (Choice({None: _("Choose…")} | each) for each in (numbers, names))
        self.event_level, self.by = EventChoice(), Choice({None: _("No groups")} | names)
        self.times = QLineEdit(
            ", ".join(map(number_text, start.queries.times)), placeholderText=_("automatic")
        )
        self.times.setToolTip(
            tip(_("When to state survival, in the unit of the time column, such as 12, 36, 60."))
        )
        self.time.display(spec.response and str(spec.response))
        self.status.display(spec.roles.get("status"))
        self.by.display(next(iter(columns_of(spec.predictors)), None))
        self.form: FollowUpForm | None = None
        self._buttons = ok_and_cancel(self)
        if editor.project.curves:
            self._buttons.addButton(button(_("Remove"), self._remove), QDialogButtonBox.ButtonRole.ResetRole)

        rows = QFormLayout()
        labels = _("Time"), _("Status"), _("Event"), _("Group by"), _("Times")
        for label, control in zip(
            labels, (self.time, self.status, self.event_level, self.by, self.times), strict=True
        ):
            rows.addRow(caption(label, control), control)
        self._layout = QVBoxLayout(self)
        self._layout.addLayout(rows)
        self._layout.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        self._layout.addWidget(self._buttons)
        self.setMinimumWidth(360)

        self.status.edited.connect(lambda: self._offer_events(()))
        for choice in (self.time, self.status, self.event_level, self.by):
            choice.edited.connect(self._follow)
        self.times.textChanged.connect(self._enable)
        self.accepted.connect(self._apply)
        self._offer_events(spec.outcome_in(self._data).events)
        self._follow()

    @property
    def _spec(self) -> ModelSpec:
        outcome = self.form.outcome if self.form else self._start.spec.outcome
        assert isinstance(outcome, Survival)
        if self.status.value != outcome.status:
            outcome = replace(outcome, status=self.status.value, censored=())
        starts = tuple(pair for pair in outcome.starts if pair[0] == self.by.value)
        return replace(
            self._start.spec,
            response=self.time.value and Term.of(self.time.value),
            predictors=(Term.of(self.by.value),) if self.by.value else (),
            outcome=with_events(replace(outcome, starts=starts), self.event_level.value or ()),
        )

    def _offer_events(self, events: tuple[str, ...]) -> None:
        status = self._data.by_name.get(self.status.value or "")
        self.event_level.offer_levels(status, events, is_status=True)

    def _follow(self) -> None:
        form = FollowUpForm(self._data, self._spec)
        if self.form:
            self.form.hide()
            self.form.deleteLater()
        self.form = form
        self._layout.insertWidget(2, form)
        self._enable()

    def _enable(self) -> None:
        ready = self.time.value and self.status.value and parse_times(self.times.text()) is not None
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(ready))

    def _apply(self) -> None:
        curves = Model(self._spec, Queries(times=parse_times(self.times.text()) or ()))
        self._editor.apply(_("Choose the survival curves"), partial(set_curves, curves=curves))

    def _remove(self) -> None:
        self._editor.apply(_("Remove the survival curves"), partial(set_curves, curves=None))
        self.reject()


def _first_guess(data: Dataset, model: Model) -> Model:
    """The active model's outcome if that is a survival time, or else two columns named like one."""
    if isinstance(outcome := model.spec.outcome, Survival):
        return Model(ModelSpec(model.spec.response, outcome=replace(outcome, fine_gray=False)))
    pairs = ((time, status) for time in data.by_name for status in status_columns(time, data))
    time, status = next(pairs, ("", None))
    return Model(ModelSpec(Term.of(time) if time else None, outcome=Survival(status)))
