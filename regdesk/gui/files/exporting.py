"""Exporting the report. Only results that belong to the open project are ever written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow, QToolButton

from regdesk.analysis.prediction.cohorts import measurable
from regdesk.analysis.study import Study
from regdesk.errors import InputError
from regdesk.files import require_target
from regdesk.gui.files.report_dialog.dialog import ReportDialog
from regdesk.gui.files.report_dialog.report_job import ReportJob
from regdesk.gui.files.saving import offered_path
from regdesk.gui.files.viewer import open_in_viewer
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.activity import Activity
from regdesk.i18n import _
from regdesk.project.edits.data_edits import empty_project
from regdesk.project.specification import Aim, Project
from regdesk.report.assembly import document
from regdesk.report.contents import offered_contents
from regdesk.report.registry import appendix_keys, report_sections


class Exporter(QObject):
    def __init__(
        self, window: QMainWindow, controller: Controller, preferences: Preferences, results: Results
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._preferences = window, controller, preferences
        self._results = results
        # What was asked for while the results were behind the last edit.
        self._waiting: Callable[[], None] | None = None
        self._written: Path | None = None
        self._suffix = ".pdf"
        self._writer = ReportJob(self)
        self._writer.changed.connect(self._show_progress)
        self._writer.finished.connect(self._finish)
        self._writer.failed.connect(self._fail)
        self._activity = Activity()
        self._activity.stop_requested.connect(self.cancel)
        self._open = QToolButton()
        self._open.setObjectName("open_report")
        self._open.clicked.connect(self._open_written)
        window.statusBar().addPermanentWidget(self._activity)
        window.statusBar().addPermanentWidget(self._open)
        self._open.hide()
        controller.project_changed.connect(self._open.hide)
        results.changed.connect(self._continue_when_ready)
        controller.opened.connect(self._give_up_waiting)

    @property
    def busy(self) -> bool:
        return self._writer.busy or self._waiting is not None

    def choose_pdf(self) -> None:
        """Ask for the PDF's file. Results that are still being worked out are checked later."""
        if not self._results.pending and self._reportable() is None:
            return
        dialogs.choose_target(self._window, _("Export PDF"), self._offered(), _("PDF documents"), self.export)

    def choose_report(self, *, manuscript: bool = False) -> None:
        """Open the report's dialog. For the `manuscript`, it starts at Word with no appendix."""
        if self._results.pending and self._results.exportable is None:
            # An export that already waits is not displaced.
            self._when_ready(self._waiting or partial(self.choose_report, manuscript=manuscript))
            return
        if (study := self._reportable()) is None:
            return
        # Under the data file's own name, an Excel report would ask to replace that file.
        offered = self._offered().with_suffix(".docx" if manuscript else self._suffix)
        sections = report_sections(study.project)
        dialog = ReportDialog(
            self._window,
            replace(study.project.report, appendix=False) if manuscript else study.project.report,
            {entry.key: entry.title for entry in sections},
            lambda report: document(study.with_report(report)),
            offered.with_stem(_("{name} (report)").format(name=offered.stem)),
            _models(study.project),
            appendix_keys(study.project),
            offered_contents(study.project),
        )

        def accepted() -> None:
            report, self._suffix = dialog.report, dialog.path.suffix.lower()
            # That the preset leaves the appendix out is no choice of the user's, so it is not kept.
            if alone := manuscript and not report.appendix:
                kept = study.project.report
                report = replace(report, appendix=kept.appendix, exercise=kept.exercise)
            self._controller.apply(
                _("Change the report’s settings"),
                lambda p: p if p.report == report else replace(p, report=report),
            )
            self.export(dialog.path, manuscript_only=alone)

        dialog.accepted.connect(accepted)
        dialogs.show(dialog)

    def export(self, path: Path, *, manuscript_only: bool = False) -> None:
        """Write the report as soon as the results have caught up with the last edit."""
        try:
            require_target(path, *self._controller.protected_files)
        except InputError as error:
            self._fail(error)
            return
        self._open.hide()
        self._when_ready(partial(self._write, path, manuscript_only))

    def cancel(self) -> None:
        self._writer.cancel()
        self._waiting = None
        self._show_progress()

    def _offered(self) -> Path:
        offered = offered_path(self._controller, self._preferences, ".pdf")
        return self._written.parent / offered.name if self._written else offered

    def _give_up_waiting(self) -> None:
        if self._waiting:
            self._waiting = None
            self._fail(InputError(_("The project was closed before its results were ready.")))

    def _when_ready(self, step: Callable[[], None]) -> None:
        self._waiting = step
        self._continue_when_ready()
        self._show_progress()

    def _continue_when_ready(self) -> None:
        if self._waiting is None or self._results.pending or self._writer.busy:
            return
        step, self._waiting = self._waiting, None
        step()
        self._show_progress()

    def _write(self, path: Path, manuscript_only: bool) -> None:
        if study := self._reportable():
            if manuscript_only:
                study = study.with_report(replace(study.project.report, appendix=False))
            self._writer.export(partial(document, study), path)

    def _reportable(self) -> Study | None:
        try:
            study = self._results.study or Study(empty_project(), {})
            study.require_reportable()
            _require_possible_aim(study)
        except InputError as error:
            self._fail(error)
            return None
        return study

    def _show_progress(self) -> None:
        if self.busy:
            self._activity.report(_("Exporting the report…"), self._writer.progress, _("Cancel"))
        else:
            self._activity.end()

    def _finish(self, path: Path) -> None:
        self._written = path
        self._window.statusBar().showMessage(_("Exported {file}").format(file=path), 15_000)
        self._open.setText(_("Open the report"))
        self._open.show()
        self._continue_when_ready()

    def _fail(self, error: InputError) -> None:
        dialogs.warn(self._window, _("The report was not exported."), str(error))
        self._continue_when_ready()
        self._show_progress()

    def _open_written(self) -> None:
        if self._written:
            open_in_viewer(self._written)


def _require_possible_aim(study: Study) -> None:
    """Raise InputError if the aim is to predict, and a model of the report cannot."""
    if study.project.aim is Aim.PREDICT:
        for model in study.project.detailed_models:
            measurable(study.analysis(model))


def _models(project: Project) -> dict[int, tuple[str, bool]]:
    """By id, the name of each model that could be reported in full, and whether it is."""
    detailed = project.detailed_models
    return {model.id: (project.name_of(model), model in detailed) for model in project.complete_models}
