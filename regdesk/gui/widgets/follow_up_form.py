"""The design of a survival time: its entry, subjects, strata, late predictors and censoring."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from regdesk.data.dataset import Dataset, Kind
from regdesk.data.outcomes import codes_of, is_censoring
from regdesk.gui.widgets.controls import Choice, caption, tip
from regdesk.gui.widgets.menu_items import literal
from regdesk.gui.widgets.tick_list import TickList
from regdesk.i18n import _
from regdesk.project.outcomes import Survival
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import columns_of

MOST_STARTS, MOST_LISTED = 12, 6


class FollowUpForm(QWidget):
    """The controls of the design. They edit nothing: `outcome` is the spec's with what has been chosen."""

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

        about = _("A level of the status that is not ticked is a competing event.")
        levels = (*_undecided_levels(data, outcome), *spec.competing_in(data), *outcome.censored)
        self.censored = self._ticks(_("Also censored"), levels, outcome.censored, about)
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

    def _ticks(self, label: str, names: Sequence[str], ticked: Collection[str], about: str) -> TickList[str]:
        ticks = TickList({name: name for name in names}, ticked)
        rows = min(ticks.count(), MOST_LISTED)
        ticks.setFixedHeight(rows * ticks.sizeHintForRow(0) + 2 * ticks.frameWidth() + 4)
        ticks.setToolTip(tip(about))
        self._rows.addRow(caption(label, ticks), ticks)
        self._rows.setRowVisible(ticks, bool(names))
        return ticks


def _undecided_levels(data: Dataset, outcome: Survival) -> list[str]:
    """The levels of the status that could be either a competing event or censoring."""
    status = data.by_name.get(outcome.status or "")
    if not (status and outcome.events):
        return []
    others = [level for level in codes_of(status) if level not in outcome.events]
    return [level for level in others if not is_censoring(status, level)] if len(others) > 1 else []
