"""What the pages' figures ask of the window: to be enlarged, set, copied and exported."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.document.figure import Figure
from regdesk.gui.files.figure_export import FigureExporter
from regdesk.gui.results_view.page.page import Page
from regdesk.gui.results_view.plots.large import LargePlot
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.results_view.plots.settings_dialog import SettingsDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets import dialogs


class Figures(QObject):
    """Serves the pages' figures. The `large` plot closes when its page is left or loses the figure."""

    undo_requested = Signal()

    def __init__(self, window: QWidget, editor: Editor, exporter: FigureExporter) -> None:
        super().__init__(window)
        self._window, self._editor, self._exporter = window, editor, exporter
        self.selection = RowSelection(self)
        self.large: LargePlot | None = None
        editor.changed.connect(self._follow_project)

    def serve(self, page: Page) -> None:
        page.selection = self.selection
        page.requests.enlarge.connect(partial(self._enlarge, page))
        page.requests.figure_settings.connect(self._open_settings)
        page.requests.copy_figure.connect(self._exporter.copy)
        page.requests.export_figure.connect(self._exporter.choose)

    def close(self) -> None:
        if self.large:
            self.large.close()

    def _follow_project(self) -> None:
        self.selection.data = self._editor.project.data
        self.selection.columns = tuple(self._editor.spec.columns)

    def _enlarge(self, page: Page, figure: Figure, place: int | None) -> None:
        self.close()
        large = self.large = LargePlot(self._window, self.selection, figure, place)
        large.view.rows_chosen.connect(page.requests.rows_chosen)
        large.exclude_requested.connect(page.requests.exclude_requested)
        large.undo_requested.connect(self.undo_requested)
        large.settings_requested.connect(self._open_settings)
        large.export_requested.connect(self._exporter.choose)
        large.finished.connect(self._forget)
        page.shown.connect(large.follow)
        page.hidden.connect(large.close)
        large.show()

    def _forget(self) -> None:
        self.large = None

    def _open_settings(self, figure: Figure) -> None:
        if figure.key:
            dialogs.show(SettingsDialog(self.large or self._window, self._editor, figure.original or figure))
