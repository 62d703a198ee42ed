"""The open project: the model on the left, and the results above the data on the right."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from regdesk.gui.data_panel.panel import DataPanel
from regdesk.gui.files.calculator_export import export_calculator
from regdesk.gui.files.exporting import Exporter
from regdesk.gui.files.figure_export import FigureExporter
from regdesk.gui.files.importing.source_bar import SourceBar
from regdesk.gui.files.opening import Opener
from regdesk.gui.model_panel.panel import ModelPanel
from regdesk.gui.results_view.figures import Figures
from regdesk.gui.results_view.result_tabs import ResultTabs
from regdesk.gui.shell.data_fold import DataFold
from regdesk.gui.shell.status import ResultStatus
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.state.results import Results
from regdesk.gui.widgets.controls import TypedField
from regdesk.gui.widgets.layouts import column_in
from regdesk.i18n import _
from regdesk.project.specification import Aim, Method, Model
from regdesk.questions import Unanswered
from regdesk.report.entries import Needs, Place
from regdesk.report.registry import TABS

PANEL_WIDTH = 415
# Of the window's width, so that a narrow window keeps most of it for the results.
MOST_PANEL_SHARE = 0.45
# The data table's share of the height: beside a model, and before there is one.
DATA_SHARE = 0.28
DATA_SHARE_WITHOUT_MODEL = 0.7


def _method_of(model: Model) -> tuple[Method, bool]:
    """The method of selection, and whether screening comes first."""
    return model.spec.selection.method, model.spec.selection.screen is not None


class Workspace(QWidget):
    """It outlives the projects that it shows, and its results outlive a change of language."""

    def __init__(
        self, window: QMainWindow, controller: Controller, preferences: Preferences, opener: Opener
    ) -> None:
        super().__init__()
        self._controller, self._preferences, self._opener = controller, preferences, opener
        self.results = Results(controller, self)
        self.editor = Editor(controller, self.results, self)
        self.exporter = Exporter(window, controller, preferences, self.results)
        self.figure_exporter = FigureExporter(window, controller, preferences, self.results)
        self._export_calculator = partial(export_calculator, window, controller, preferences, self.results)
        self.figures = Figures(window, self.editor, self.figure_exporter)
        self.figures.undo_requested.connect(controller.undo)
        self._status = ResultStatus(window.statusBar(), controller, self.results)
        self._status.stop_requested.connect(self._stop_tab)
        self._methods: dict[int, tuple[Method, bool]] = {}
        self._aim = Aim.EXPLAIN
        self._usual_heights: QByteArray | None = None
        self._frame = column_in(self)
        self._build()
        self.editor.changed.connect(self._follow)
        self.results.changed.connect(self._make_room_for_results)
        self.editor.cell_requested.connect(self._show_cell)
        self.editor.column_requested.connect(lambda name: self.data.edit_column(name))

    @property
    def writing(self) -> bool:
        return self.exporter.busy or self.figure_exporter.busy or self.data.busy

    def begin(self) -> None:
        """Make ready for another project, or for none."""
        self.figures.close()
        self.results.begin()
        self.tabs.clear()
        self.tabs.show_tab("summary")
        self.model_panel.terms.filter.clear()
        self._methods = {model.id: _method_of(model) for model in self.editor.project.models}
        if self._controller.project:
            self._make_room_for_data(roomy := self.editor.spec.response is None)
            self._fold.set_folded(self._preferences.data_folded and not roomy)
            (self.model_panel.terms if self.editor.project.data.columns else self.data).setFocus()

    def commit_typing(self) -> None:
        QGuiApplication.inputMethod().commit()
        self.data.commit_edit()
        if isinstance(field := QApplication.focusWidget(), TypedField):
            field.commit()

    def retranslate(self) -> None:
        self.commit_typing()
        key, roomy, folded = self.tabs.key, self._usual_heights is not None, self._fold.folded
        self._keep_layout()
        self.tabs.shut_down()
        self._across.hide()
        self._across.deleteLater()
        self._build()
        self._make_room_for_data(roomy)
        self._fold.set_folded(folded)
        self.tabs.show_tab(key)
        self.results.switched.emit()
        self.results.retranslate()

    def shut_down(self) -> None:
        self._keep_layout()
        self.tabs.shut_down()
        self.results.shut_down()

    def resizeEvent(self, event: QResizeEvent) -> None:
        least = self.model_panel.minimumSizeHint().width()
        self.model_panel.setMaximumWidth(max(least, round(MOST_PANEL_SHARE * self.width())))

    def _build(self) -> None:
        self.model_panel = ModelPanel(self.editor, self.results, self._opener.choose_validation_file)
        self.tabs = ResultTabs(
            self.editor,
            self.results,
            self._opener.choose_new_cases,
            partial(self.exporter.choose_report, manuscript=True),
            self._export_calculator,
            self._export_imputed,
        )
        self.tabs.rows_chosen.connect(self._show_rows)
        self.tabs.changed.connect(self._show_tab_work)
        self.tabs.switched.connect(self._make_room_for_results)
        for page in self.tabs.pages.values():
            self.figures.serve(page)
        self.data = DataPanel(self._controller)
        self.data.rows_selected.connect(self.figures.selection.set_rows)
        self.model_panel.terms.column_selected.connect(self.data.show_column)
        self._source = SourceBar()
        self._source.reread.connect(self._opener.reread)
        self._fold = DataFold(self.data, self._source)
        self._fold.clicked.connect(self._toggle_data)
        # These commands act on the table's selection, which must not be out of sight.
        for action in filter(None, (*self.data.edit_actions, *self.data.data_actions)):
            action.triggered.connect(self._reveal_data)

        self._down = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._down.addWidget(self.tabs)
        self._down.addWidget(self._fold)
        self._across = QSplitter(childrenCollapsible=False)
        self._across.addWidget(self.model_panel)
        self._across.addWidget(self._down)
        self._across.setStretchFactor(1, 1)
        self._frame.addWidget(self._across)
        if not self._across.restoreState(self._preferences.layout("across")):
            self._across.setSizes([PANEL_WIDTH, 2 * PANEL_WIDTH])
        if not self._down.restoreState(self._preferences.layout("heights")):
            self._give_data(DATA_SHARE)
        self.view_actions = self._view_actions()

    def _view_actions(self) -> list[QAction | None]:
        def action(text: str, keys: str, act: Callable[[], None]) -> QAction:
            made = QAction(text, self._across, shortcut=QKeySequence(keys))
            made.triggered.connect(lambda: act())
            return made

        tabs = [action(_(entry.title), "", partial(self.tabs.show_tab, key)) for key, entry in TABS.items()]
        data = action(_("Show or hide the &data"), "F9", self._toggle_data)
        pane = action(_("&Next pane"), "F6", self._focus_next_pane)
        return [*tabs, None, data, pane, None]

    def _keep_layout(self) -> None:
        self._make_room_for_data(False)
        self._preferences.keep_layout("across", self._across.saveState())
        self._preferences.keep_layout("heights", self._down.saveState())

    def _give_data(self, share: float) -> None:
        # Sizes beyond the real height are taken as proportions.
        self._down.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])

    def _make_room_for_data(self, roomy: bool) -> None:
        """Until there is a model to show, the data get most of the height."""
        if roomy and self._usual_heights is None:
            self._usual_heights = self._down.saveState()
            self._give_data(DATA_SHARE_WITHOUT_MODEL)
        elif not roomy and self._usual_heights is not None:
            self._down.restoreState(self._usual_heights)
            self._usual_heights = None

    def _export_imputed(self) -> None:
        assert self.results.analysis
        self.data.export(self.results.analysis.fit)

    def _make_room_for_results(self) -> None:
        results = self.results
        shown = results.analysis or isinstance(results.problem, Unanswered)
        wanted = TABS[self.tabs.key].needs is Needs.DATA or (results.active.current and shown)
        if wanted and self._usual_heights is not None:
            self._make_room_for_data(False)
            self._fold.set_folded(self._preferences.data_folded)

    def _follow(self) -> None:
        project, model = self.editor.project, self.editor.model
        self._source.show_source(project.data)
        method = _method_of(model)
        changed = method != self._methods.get(model.id, method)
        if changed and model.spec.selection.selects and self.tabs.key == "summary":
            self.tabs.show_tab("selection")
        if project.aim is not self._aim and Place.TAB in TABS[self.tabs.key].place:
            self.tabs.show_tab("prediction")
        self._methods = {each.id: _method_of(each) for each in project.models}
        self._aim = project.aim
        self._number_tabs()

    def _number_tabs(self) -> None:
        """Give the first ten tabs that apply their shortcuts."""
        keys = (f"Ctrl+{digit}" for digit in "1234567890")
        for entry, action in zip(TABS.values(), filter(None, self.view_actions), strict=False):
            action.setVisible(applies := entry.applies(self.editor.project, self.editor.model))
            action.setShortcut(QKeySequence(next(keys, "") if applies else ""))

    def _show_tab_work(self) -> None:
        self._status.set_tab_work(self.tabs.busy, self.tabs.share)

    def _stop_tab(self) -> None:
        """Stop the bootstrap of the tab in sight, by leaving that tab."""
        if self.tabs.share is not None:
            self.tabs.show_tab("prediction")

    def _toggle_data(self) -> None:
        self._preferences.data_folded = folded = not self._fold.folded
        self._fold.set_folded(folded)

    def _reveal_data(self) -> None:
        self._fold.set_folded(False)

    def _show_rows(self, rows: Sequence[int]) -> None:
        self._reveal_data()
        self.data.show_rows(rows)

    def _show_cell(self, name: str, row: int) -> None:
        self._reveal_data()
        self.data.show_cell(name, row)

    def _focus_next_pane(self) -> None:
        focused = QApplication.focusWidget()
        if focused and self.model_panel.isAncestorOf(focused):
            self.tabs.setFocus(Qt.FocusReason.TabFocusReason)
        elif focused and self.tabs.isAncestorOf(focused) and not self._fold.folded:
            self.data.setFocus()
        else:
            self.model_panel.terms.setFocus()
