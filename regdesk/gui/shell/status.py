"""What the status bar says of the results: the rows used, and the work under way."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QStatusBar

from regdesk.data.inclusion import Inclusion
from regdesk.gui.state.cases import RowStatusWatcher
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.results import Results
from regdesk.gui.state.runs import ResamplingRun
from regdesk.gui.widgets.activity import Activity
from regdesk.i18n import _, listed, ngettext
from regdesk.report.dataset.preparation import formula_text
from regdesk.report.selection.methods import underway


class ResultStatus(QObject):
    stop_requested = Signal()

    def __init__(self, bar: QStatusBar, controller: Controller, results: Results) -> None:
        super().__init__(bar)
        self._controller, self._results = controller, results
        self._tab_busy = False
        self._tab_share: float | None = None
        self._rows = QLabel(indent=8, textFormat=Qt.TextFormat.PlainText)
        self._rows.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row_status = RowStatusWatcher(self)
        self._row_status.changed.connect(self._follow)
        self._activity = Activity()
        self._activity.stop_requested.connect(results.stop)
        self._activity.stop_requested.connect(self.stop_requested)
        bar.addWidget(self._rows, 1)
        bar.addPermanentWidget(self._activity)
        # A message takes its place, and Qt would paint the two over each other.
        bar.messageChanged.connect(lambda message: self._rows.setVisible(not message))
        results.changed.connect(self._follow)

    def set_tab_work(self, busy: bool, share: float | None) -> None:
        """Say whether the tab in sight is being worked out, and how far its bootstrap has come."""
        self._tab_busy, self._tab_share = busy, share
        self._follow()

    def _follow(self) -> None:
        self._row_status.follow(self._results.project, self._results.model.spec)
        self._rows.setText(self._rows_text())
        self._rows.setEnabled(self._results.active.current)
        working = next((r for r in self._results.each() if r.can_stop), self._results.active)
        selecting, resampling, validating = working.selecting, working.resampling, working.validating
        if selecting.busy and (reached := selecting.underway):
            self._activity.report(underway(reached), reached.share or None, _("Stop"))
        elif selecting.busy and selecting.selection:
            share = selecting.selection.progress
            self._activity.report(_("Searching… {share:.0%}").format(share=share), share, _("Stop"))
        elif selecting.busy and selecting.steps:
            text = _("Selecting variables… step {count}").format(count=selecting.steps + 1)
            self._activity.report(text, None, _("Stop"))
        elif selecting.busy:
            self._activity.report(_("Selecting variables…"), None, _("Stop"))
        elif (done := working.imputation_share) is not None:
            self._activity.report(_("Imputing… {share:.0%}").format(share=done), done, _("Stop"))
        elif validating.busy:
            self._report(_("Validating…"), validating)
        elif resampling.busy:
            self._report(_("Checking stability…"), resampling)
        elif self._tab_share is not None:
            text = _("Validating the compared models… {share:.0%}").format(share=self._tab_share)
            self._activity.report(text, self._tab_share or None, _("Stop"))
        elif self._results.pending or self._tab_busy:
            self._activity.report(_("Working…"))
        else:
            self._activity.end()

    def _report(self, activity: str, run: ResamplingRun[Any]) -> None:
        minutes = round((run.seconds_left or 0) / 60)
        left = _("about {minutes} min left").format(minutes=minutes) if minutes else f"{run.share:.0%}"
        self._activity.report(f"{activity} {left}", run.share or None, _("Stop"))

    def _rows_text(self) -> str:
        project, analysis = self._controller.project, self._results.analysis
        if project is None:
            return ""
        rows = project.data.rows
        if self._row_status.found:
            text = self._cases_text(self._row_status.found.inclusion)
        elif analysis and analysis.project.data.rows == rows:
            text = _("{used:,} of {rows:,} rows used").format(used=len(analysis.use.rows), rows=rows)
        else:
            text = ngettext("{rows:,} row", "{rows:,} rows", rows).format(rows=rows)
        if analysis and (aside := analysis.use.inclusion.division):
            text = _("{rows}; {count:,} set aside for validation").format(rows=text, count=aside.failed)
        if project.excluded:
            return _("{rows} ({count:,} excluded by you)").format(rows=text, count=len(project.excluded))
        return text

    def _cases_text(self, inclusion: Inclusion) -> str:
        analysis, counts, kept = self._results.analysis, self._results.project.data.counts, inclusion.count()
        text = (
            _("{kept:,} of {total:,} cases, counted by {name}") if counts else _("{kept:,} of {total:,} rows")
        )
        text = text.format(kept=kept, total=inclusion.total, name=counts.name if counts else "")
        if rules := [formula_text(step.rule) for step in inclusion.steps]:
            text = _("{rows}: {rules}").format(rows=text, rules=listed(rules, most=4))
        if analysis and self._results.active.current and len(analysis.use.rows) != kept:
            return _("{rows}; {used:,} used by the model").format(rows=text, used=len(analysis.use.rows))
        return text
