"""The design of a survival time: its entry, subjects, strata, late predictors and censoring."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from regdesk.data.dataset import Dataset, Kind
from regdesk.data.outcomes import codes_of, is_censoring
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, caption, tip
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import _, listed
from regdesk.project.edits.model_edits import edit_peers, set_outcome
from regdesk.project.outcomes import Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import columns_of

MOST_STARTS, MOST_LISTED = 12, 6


class FollowUpForm(QWidget):
    """It changes nothing by itself: `outcome` is the spec's with what has been chosen."""

    def __init__(self, data: Dataset, spec: ModelSpec) -> None:
        super().__init__()
        outcome = spec.outcome_in(data)
        assert isinstance(outcome, Survival)
        self._outcome = outcome
        free = [
            c for c in data.columns if c.name not in (str(spec.response), outcome.status) and not c.counts
        ]
        times = {c.name: c.name for c in free if c.kind is Kind.NUMERIC or c.name in spec.design_columns}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)

        about = _("The time from which each row is at risk, for late entry or for start and stop times.")
        self.entry = self._choice(_("Entry time"), {None: _("From time 0")} | times, outcome.entry, about)
        about = _("The ID that tells whose intervals the rows are. By default RegDesk looks for one.")
        everyone = {None: _("Automatic")} | {c.name: c.name for c in free}
        self.subject = self._choice(_("Subject"), everyone, outcome.subject, about)

        about = _("A treatment or an event during follow-up counts only from the time in this column.")
        answers = (n for n in columns_of(spec.predictors) if len(codes_of(data[n])) == 2)
        self.starts = {
            name: self._choice(
                _("{name} starts").format(name=literal(name)),
                {None: _("At baseline")} | {time: time for time in times if time != name},
                spec.starts.get(name),
                about,
            )
            for name in dict.fromkeys((*spec.starts, *islice(answers, MOST_STARTS)))
        }

        groups = [c.name for c in free if c.kind is Kind.FACTOR or codes_of(c) or c.name in outcome.strata]
        about = _("Each stratum has its own baseline hazard, and the ticked variables get no ratio.")
        self.strata = self._ticks(_("Strata"), groups, outcome.strata, about)

        status = data.by_name.get(outcome.status or "")
        others = (
            [level for level in codes_of(status) if level not in outcome.events]
            if status and outcome.events
            else []
        )
        undecided = [level for level in others if status and others[1:] and not is_censoring(status, level)]
        about = _("A level of the status that is not ticked is a competing event.")
        self.censored = self._ticks(
            _("Also censored"),
            list(dict.fromkeys((*undecided, *spec.competing_in(data), *outcome.censored))),
            outcome.censored,
            about,
        )
        if self.censored.count():
            self._rows.addRow(QLabel(about, textFormat=Qt.TextFormat.PlainText))

    @property
    def outcome(self) -> Survival:
        return replace(
            self._outcome,
            entry=self.entry.value,
            subject=self.subject.value,
            starts=tuple((name, choice.value) for name, choice in self.starts.items() if choice.value),
            strata=self.strata.ticked,
            censored=self.censored.ticked,
        )

    def _choice(self, label: str, offers: Mapping[Any, str], value: str | None, about: str) -> Choice:
        choice = Choice(offers)
        choice.display(value)
        choice.setToolTip(tip(about))
        self._rows.addRow(caption(label, choice), choice)
        return choice

    def _ticks(self, label: str, names: Sequence[str], ticked: Collection[str], about: str) -> "TickList":
        ticks = TickList(names, ticked)
        ticks.setToolTip(tip(about))
        self._rows.addRow(caption(label, ticks), ticks)
        self._rows.setRowVisible(ticks, bool(names))
        return ticks


class TickList(QListWidget):
    def __init__(self, names: Sequence[str], ticked: Collection[str]) -> None:
        super().__init__()
        self._items = {name: QListWidgetItem(name, self) for name in names}
        for name in names:
            self.tick(name, name in ticked)
        self.setFixedHeight(min(len(names), MOST_LISTED) * self.sizeHintForRow(0) + 2 * self.frameWidth() + 4)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name, item in self._items.items() if item.checkState() is Qt.CheckState.Checked)

    def tick(self, name: str, on: bool = True) -> None:
        self._items[name].setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)


class FollowUpDialog(QDialog):
    """For the active model and those beside it, so that they stay comparable."""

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
