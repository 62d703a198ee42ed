"""How the response is modelled: the kind of outcome, and its transformation, other columns and event."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from regdesk.data.dataset import Dataset
from regdesk.data.outcomes import codes_of, person_time_columns, status_columns
from regdesk.gui.model_panel.events_dialog import EventsDialog
from regdesk.gui.model_panel.follow_up import FollowUpDialog, design_in_force
from regdesk.gui.model_panel.outcome_kind import set_kind
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, button, caption, tip
from regdesk.gui.widgets.dialogs import show
from regdesk.gui.widgets.layouts import form_in
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import N_, _, alternatives
from regdesk.project.edits.model_edits import of_spec, set_outcome
from regdesk.project.outcomes import MODELS, ROLES, model_of, with_column, with_events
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
    """The form under the response. It has only the rows that the kind of outcome uses."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.kind = Choice({name: _(label) for name, (_outcome, label) in MODELS.items()}, 6)
        self.transform = Choice({"": _("None"), "log": _("Logarithm"), "sqrt": _("Square root")}, 4)
        self.event_level = Choice(letters=4)
        self.columns = {role: Choice(letters=4) for role in _COLUMNS}
        about = _(
            "It decides the model: of a measurement, an event, ordered levels, a count or a survival time."
        )
        self.kind.setToolTip(tip(about))
        self.transform.setToolTip(tip(_("Fit the response's natural logarithm or square root in its place.")))
        self.event_level.setToolTip(tip(_("The value that is the event.")))
        self._rows = form_in(self, 4)
        self._rows.setHorizontalSpacing(4)
        self._rows.addRow(caption(_("Kind of outcome"), self.kind))
        self._rows.addRow(self.kind)
        self._rows.addRow(caption(_("Transform"), self.transform), self.transform)
        for role, choice in self.columns.items():
            choice.setToolTip(tip(_(_COLUMNS[role][0])))
            self._rows.addRow(caption(_(ROLES[role]), choice), choice)
            choice.edited.connect(partial(self._set_column, role))
        self._rows.addRow(caption(_("Event"), self.event_level), self.event_level)
        self.design = button("", lambda: show(FollowUpDialog(self.window(), editor)))
        self.design.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows.addRow(self.design)
        self.kind.edited.connect(self._set_kind)
        self.transform.edited.connect(self._set_transform)
        self.event_level.edited.connect(self._set_event)
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        data, spec, outcome = self._editor.project.data, self._editor.spec, self._editor.outcome
        response, settings = spec.response, outcome.family.settings
        self.setVisible(response is not None or spec.outcome is not None)
        self.kind.display(model_of(outcome))
        self.transform.display(response.parts[0].transform if response else "")
        self._rows.setRowVisible(self.transform, "transform" in settings)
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
        if kind != model_of(self._editor.outcome):
            edit = partial(set_kind, data=self._editor.project.data, kind=kind)
            self._editor.edit(_("Change the outcome"), edit, "response")

    def _set_transform(self, transform: Transform) -> None:
        if before := self._editor.spec.response:
            response = Term.of(before.columns[0], transform)
            edit = of_spec(lambda spec: replace(spec, response=response))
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
