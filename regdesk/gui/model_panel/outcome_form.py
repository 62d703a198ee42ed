"""How the response is modelled: its scale or family, and then the outcome's other columns and its event."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from regdesk.data.dataset import Dataset
from regdesk.data.outcomes import codes_of, person_time_columns, status_columns
from regdesk.gui.model_panel.events_dialog import EventsDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, button, caption, tip
from regdesk.gui.widgets.dialogs import show
from regdesk.gui.widgets.follow_up_form import FollowUpDialog, design_in_force
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import N_, _, alternatives
from regdesk.project.edits.model_edits import set_outcome
from regdesk.project.outcomes import MODELS, ROLES, Continuous, as_model, model_of, with_column, with_events
from regdesk.project.specification import Model
from regdesk.project.terms import Term, Transform

# For each role: its help, its words for no column, and the columns that are named like it.
_COLUMNS: dict[str, tuple[str, str, Callable[[str, Dataset], list[str]]]] = {
    "status": (N_("The column that tells an event from a censored time."), N_("Choose…"), status_columns),
    "person_time": (
        N_("The time in which each count was made, if it varies."),
        N_("None"),
        person_time_columns,
    ),
    "matched": (N_("The column that numbers the matched sets."), N_("Choose…"), lambda response, data: []),
}


class OutcomeForm(QWidget):
    """A linear model shows only the first row."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        scales = {"": _("As measured"), "log": _("Logarithm"), "sqrt": _("Square root")}
        models = {
            name: _(label)
            for name, (each, label) in MODELS.items()
            if "transform" not in each.family.settings
        }
        self.kind, self.event_level = Choice(scales | models, 6), Choice(letters=4)
        self.columns = {role: Choice(letters=4) for role in _COLUMNS}
        about = _(
            "Linear regression of the response, its natural logarithm or its square root; or a model of an"
            " event, of ordered levels, of a count, or of the time to an event."
        )
        self.kind.setToolTip(tip(about))
        self.kind.setAccessibleName(_("Kind of response"))
        self.event_level.setToolTip(tip(_("The value that is the event.")))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(4)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.addRow(self.kind)
        for role, choice in self.columns.items():
            choice.setToolTip(tip(_(_COLUMNS[role][0])))
            self._rows.addRow(caption(_(ROLES[role]), choice), choice)
            choice.edited.connect(partial(self._set_column, role))
        self._rows.addRow(caption(_("Event"), self.event_level), self.event_level)
        self.design = button("", lambda: show(FollowUpDialog(self.window(), editor)))
        self.design.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows.addRow(self.design)
        self.kind.edited.connect(self._set_kind)
        self.event_level.edited.connect(self._set_event)
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        data, spec, outcome = self._editor.project.data, self._editor.spec, self._editor.outcome
        response, settings = spec.response, outcome.family.settings
        scale = response.parts[0].transform if response else ""
        self.kind.display(scale if "transform" in settings else model_of(outcome))
        self.kind.setEnabled(response is not None)
        for role, choice in self.columns.items():
            self._rows.setRowVisible(choice, role in settings)
            if role in settings:
                _help, none, likely = _COLUMNS[role]
                names = (*likely(str(response), data), *data.by_name)
                choice.offer({None: _(none)} | {name: name for name in names if name != str(response)})
                choice.display(spec.roles.get(role))
        lines = design_in_force(spec, data)
        self.design.setText(literal("\n".join(lines)))
        self.design.setToolTip(tip(*lines, _("Click to change the follow-up design.")))
        self._rows.setRowVisible(self.design, bool(lines))
        self._rows.setRowVisible(self.event_level, spec.event_column(data) is not None)
        if name := spec.event_column(data):
            levels = codes_of(data[name])
            offers: dict[tuple[str, ...] | None, str] = {(level,): level for level in levels}
            if outcome.events not in offers:
                offers = {outcome.events: alternatives(outcome.events) or _("Choose…")} | offers
            if len(levels) > 2:
                offers[None] = _("Several…")
            self.event_level.offer(offers)
            self.event_level.display(outcome.events)

    def _set_kind(self, kind: str) -> None:
        before = self._editor.outcome

        def edit(model: Model) -> Model:
            if kind in MODELS:
                return model if kind == model_of(before) else set_outcome(model, as_model(before, kind))
            model = model if isinstance(before, Continuous) else set_outcome(model, Continuous())
            response = model.spec.response and Term.of(model.spec.response.columns[0], cast(Transform, kind))
            return replace(model, spec=replace(model.spec, response=response))

        self._editor.edit(_("Change the response"), edit, "response")

    def _set_column(self, role: str, name: str | None) -> None:
        if name != self._editor.spec.roles.get(role):
            edit = partial(set_outcome, outcome=with_column(self._editor.outcome, role, name))
            self._editor.edit(_("Change the outcome"), edit, role)

    def _set_event(self, events: tuple[str, ...] | None) -> None:
        data, outcome = self._editor.project.data, self._editor.outcome
        if events is None:
            self.event_level.display(outcome.events)
            levels = codes_of(data[self._editor.spec.event_column(data) or ""])
            show(EventsDialog(self, levels, outcome.events, self._set_event))
        elif events != outcome.events:
            edit = partial(set_outcome, outcome=with_events(outcome, events))
            self._editor.edit(_("Change the event"), edit, "event")
