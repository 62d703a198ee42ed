"""Taking figures out of the window, drawn as for paper whatever the window's colours."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QCursor, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QToolTip, QWidget

from regdesk.document.blocks import Document
from regdesk.document.figure import Figure
from regdesk.errors import InputError
from regdesk.export import figures
from regdesk.export.figures import Written
from regdesk.export.formats import FIGURE_SUFFIXES, FigureFormat
from regdesk.export.rendering import RenderedDocument
from regdesk.files import require_target
from regdesk.gui.files.figure_dialog import FigureDialog
from regdesk.gui.files.report_dialog.report_job import ReportJob
from regdesk.gui.files.saving import offered_path
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.state.results import Results
from regdesk.gui.tasks.jobs import Report
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.activity import Activity
from regdesk.i18n import _
from regdesk.report.assembly import document

_COPIED = FigureFormat(".png", 160, 300)


class FigureExporter(QObject):
    """Copies and saves figures, and remembers the last format and folder."""

    def __init__(
        self, window: QMainWindow, controller: Controller, preferences: Preferences, results: Results
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._preferences = window, controller, preferences
        self._results, self._format = results, FigureFormat()
        self._folder: Path | None = None
        self._job, self._activity = ReportJob(self), Activity()
        self._job.changed.connect(self._show_progress)
        self._job.finished.connect(self._finish)
        self._job.failed.connect(self._fail)
        self._activity.stop_requested.connect(self._job.cancel)
        window.statusBar().addPermanentWidget(self._activity)

    @property
    def busy(self) -> bool:
        return self._job.busy

    def copy(self, figure: Figure) -> None:
        self._run(
            partial(figures.alone, figure),
            _COPIED,
            lambda rendered, _report: figures.as_image(rendered.all_pictures[0], _COPIED.dpi),
        )

    def choose(self, figure: Figure | None = None) -> None:
        """Ask how and where to export a figure, or with none, all those of the report."""
        parent, study = QApplication.activeWindow() or self._window, self._results.exportable
        dialog = FigureDialog(parent, self._format, one=figure is not None, every=study is not None)

        def accepted() -> None:
            self._format = dialog.format
            if dialog.every and study:
                self._choose_folder(parent, partial(document, study))
            elif figure:
                self._choose_file(parent, figure)

        dialog.accepted.connect(accepted)
        dialogs.show(dialog)

    @property
    def _offered(self) -> Path:
        offered = offered_path(self._controller, self._preferences, self._format.suffix)
        return self._folder / offered.name if self._folder else offered

    def _choose_file(self, parent: QWidget, figure: Figure) -> None:
        """Ask for the figure's file. A name that ends like another format is given that one."""

        def chosen(path: Path) -> None:
            format = replace(self._format, suffix=path.suffix.lower())
            protected = self._controller.protected_files

            def write(rendered: RenderedDocument, _report: Report) -> Written:
                require_target(path, *protected)
                return figures.write_one(rendered, format, path)

            self._run(partial(figures.alone, figure), format, write)

        offered = self._offered.with_stem(figures.file_stem((figure.original or figure).title))
        dialogs.choose_target(parent, _("Save the figure"), offered, _("Figures"), chosen, FIGURE_SUFFIXES)

    def _choose_folder(self, parent: QWidget, build: Callable[[], Document]) -> None:
        """Ask where to make a new folder for the figures, so that none mixes with earlier ones."""

        def chosen(name: str) -> None:
            stem, format = _("{name} (figures)").format(name=self._offered.stem), self._format
            folders = (Path(name) / (f"{stem} {number}" if number > 1 else stem) for number in count(1))
            folder = next(each for each in folders if not each.exists())
            self._run(
                build,
                format,
                lambda rendered, report: figures.write_all(rendered, format, folder, (), report),
            )

        dialog = QFileDialog(
            parent, _("Choose where to put the folder of figures"), str(self._offered.parent)
        )
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(chosen)
        dialogs.show(dialog)

    def _run(
        self,
        build: Callable[[], Document],
        format: FigureFormat,
        finish: Callable[[RenderedDocument, Report], object],
    ) -> None:
        self._job.run(build, partial(figures.draw, format=format), finish)

    def _show_progress(self) -> None:
        if self.busy:
            self._activity.report(_("Exporting figures…"), self._job.progress, _("Cancel"))
        else:
            self._activity.end()

    def _finish(self, result: Written | QImage) -> None:
        if isinstance(result, QImage):
            QGuiApplication.clipboard().setImage(result)
            QToolTip.showText(QCursor.pos(), _("Copied. Paste it into Word or PowerPoint."))
            return
        self._folder, exported = result.path.parent, _("Exported {file}").format(file=result.path)
        self._window.statusBar().showMessage(exported, 15_000)
        if result.remark:
            dialogs.warn(self._window, exported, result.remark)

    def _fail(self, error: InputError) -> None:
        dialogs.warn(self._window, _("The figure was not exported."), str(error))
