"""How the response is modelled: its scale or family, and then its status and event."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from regdesk.data.outcomes import codes_of, status_columns
from regdesk.gui.model_panel.events_dialog import EventsDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, caption, tip
from regdesk.gui.widgets.dialogs import show
from regdesk.i18n import _, alternatives
from regdesk.project.edits.model_edits import set_family, set_status
from regdesk.project.specification import FamilyName, Model
from regdesk.project.terms import Term, Transform


class OutcomeForm(QWidget):
    """A linear model shows only the first row."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        kinds = {
            "": _("As measured"),
            "log": _("Logarithm"),
            "sqrt": _("Square root"),
            FamilyName.LOGISTIC: _("Yes/no (logistic)"),
            FamilyName.COX: _("Survival time (Cox)"),
        }
        self.kind, self.status, self.event_level = Choice(kinds, 6), Choice(letters=4), Choice(letters=4)
        about = _(
            "Linear regression of the response, its natural logarithm or its square root; logistic regression"
            " of an event; or Cox regression of the time to one."
        )
        self.kind.setToolTip(tip(about))
        self.kind.setAccessibleName(_("Kind of response"))
        self.status.setToolTip(tip(_("The column that tells an event from a censored time.")))
        self.event_level.setToolTip(tip(_("The value that is the event. Every other counts as no event.")))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(4)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.addRow(self.kind)
        self._rows.addRow(caption(_("Status"), self.status), self.status)
        self._rows.addRow(caption(_("Event"), self.event_level), self.event_level)
        self.kind.edited.connect(self._set_kind)
        self.status.edited.connect(self._set_status)
        self.event_level.edited.connect(self._set_event)
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        data, outcome = self._editor.project.data, self._editor.outcome
        response, linear = outcome.response, outcome.family is FamilyName.LINEAR
        self.kind.display((response.parts[0].transform if response else "") if linear else outcome.family)
        self.kind.setEnabled(response is not None)
        self._rows.setRowVisible(self.status, outcome.family is FamilyName.COX)
        self._rows.setRowVisible(self.event_level, outcome.event_column is not None)
        if outcome.family is FamilyName.COX:
            names = (*status_columns(str(response), data), *data.by_name)
            self.status.offer({None: _("Choose…")} | {name: name for name in names if name != str(response)})
            self.status.display(outcome.status)
        if name := outcome.event_column:
            levels = codes_of(data[name])
            offers: dict[tuple[str, ...] | None, str] = {(level,): level for level in levels}
            if outcome.events not in offers:
                offers = {outcome.events: alternatives(outcome.events) or _("Choose…")} | offers
            if len(levels) > 2:
                offers[None] = _("Several…")
            self.event_level.offer(offers)
            self.event_level.display(outcome.events)

    def _set_kind(self, kind: FamilyName | Transform) -> None:
        before = self._editor.outcome.family

        def edit(model: Model) -> Model:
            if isinstance(kind, FamilyName):
                return model if kind is before else set_family(model, kind)
            model = model if before is FamilyName.LINEAR else set_family(model, FamilyName.LINEAR)
            response = model.spec.response and Term.of(model.spec.response.columns[0], kind)
            return replace(model, spec=replace(model.spec, response=response))

        self._editor.edit(_("Change the response"), edit, "response")

    def _set_status(self, name: str | None) -> None:
        if name != self._editor.spec.status:
            self._editor.edit(_("Change the status"), partial(set_status, status=name), "status")

    def _set_event(self, events: tuple[str, ...] | None) -> None:
        outcome = self._editor.outcome
        if events is None:
            self.event_level.display(outcome.events)
            levels = codes_of(self._editor.project.data[outcome.event_column or ""])
            show(EventsDialog(self, levels, outcome.events, self._set_event))
        elif events != outcome.events:
            edit = partial(set_family, family=outcome.family, events=events)
            self._editor.edit(_("Change the event"), edit, "event")
