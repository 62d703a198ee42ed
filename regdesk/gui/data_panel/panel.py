"""The data table, with the summary of the current column beside it."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QMessageBox, QVBoxLayout, QWidget

from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.errors import InputError
from regdesk.gui.data_panel.actions import Actions, Command, Menu
from regdesk.gui.data_panel.cleaning import Cleaning
from regdesk.gui.data_panel.column_summary import ColumnSummaryPane
from regdesk.gui.data_panel.commands import Commands
from regdesk.gui.data_panel.exporting import ask_and_export
from regdesk.gui.data_panel.preparing import Preparing, is_formula
from regdesk.gui.data_panel.progress_dialog import ProgressDialog
from regdesk.gui.data_panel.stray_bar import StrayBar
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.menu_items import add_all, context_menu
from regdesk.i18n import _


class DataPanel(QWidget):
    """`edit_actions` and `data_actions` fill the Edit and Data menus, and `export_action` is for File."""

    rows_selected = Signal(object)

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self.model = TableModel(self)
        self.table = Table(self.model)
        self._progress = ProgressDialog(self)
        self._commands = Commands(controller, self.model, self.table, self._progress)
        self._preparing = Preparing(controller, self._commands, self.model, self.table)
        self.offers = Actions(self._commands, self._preparing, self.model, self.table, self._run)
        self.cleaning = Cleaning(controller, self._commands, self.model, self.table)
        self.edit_actions = self.offers.edit_menu
        self.data_actions = [*self.cleaning.menu, *self.offers.data_menu]
        self.export_action = QAction(_("Export &data…"), self)
        self.side = ColumnSummaryPane(self.offers.settings)
        self.stray_bar = StrayBar(self._for_strays())
        self._lay_out()
        self._connect()
        self._follow_project()

    @property
    def busy(self) -> bool:
        """Whether an export or a large paste is under way."""
        return self._progress.busy

    def show_rows(self, rows: Iterable[int]) -> None:
        """Select these rows of the data, and scroll to the first."""
        given = np.fromiter(rows, np.intp)
        if len(present := given[(given >= 0) & (given < self.model.dataset.rows)]):
            self.table.select_lines(self.model.lines(present))
        else:
            self.table.clearSelection()

    def show_cell(self, name: str, row: int) -> None:
        """Put the cursor on a cell, ready for its correction to be typed."""
        data = self.model.dataset
        if name in data and 0 <= row < data.rows:
            self.table.go_to(int(self.model.lines(np.array([row]))[0]), data.columns.index(data[name]))
            self.table.setFocus()

    def show_column(self, name: str) -> None:
        """Bring a column and its summary into sight, and leave the keyboard where it is."""
        data = self.model.dataset
        if name in data:
            self.table.go_to(max(0, self.table.rowAt(0)), data.columns.index(data[name]))

    def edit_column(self, name: str) -> None:
        self.show_column(name)
        self.offers.settings.trigger()

    def paste(self) -> None:
        self._run(self._commands.paste)

    def commit_edit(self) -> None:
        """Store a cell that is still being typed."""
        self.table.commit_edit()

    def sizeHint(self) -> QSize:
        return QSize(1000, 220)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The summary gives way where it would leave the table less room than itself."""
        self.side.setVisible(self.width() >= 2 * self.side.width())

    def _lay_out(self) -> None:
        grid = QVBoxLayout()
        grid.addWidget(self.table, 1)
        # Below the table, so that the cells do not move under the pointer when it appears.
        grid.addWidget(self.stray_bar)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(grid, 1)
        layout.addWidget(self.side)
        self.setFocusProxy(self.table)
        self.setMinimumWidth(self.side.width())

    def _connect(self) -> None:
        do, table = self._commands, self.table
        self._controller.opened.connect(self.model.reset)
        self._controller.project_changed.connect(self._follow_project)
        self.model.typed.connect(self._type_cell)
        table.doubleClicked.connect(self.offers.formula.trigger)
        # Only a repaint, since dataChanged would reset a cell that is being typed.
        for view in (table, table.verticalHeader()):
            self.model.row_status.changed.connect(view.viewport().update)
        self.model.refreshed.connect(self._follow_cursor)
        table.selectionModel().currentChanged.connect(self._follow_cursor)
        table.selectionModel().selectionChanged.connect(self._follow_cursor)
        table.horizontalHeader().sectionDoubleClicked.connect(self.offers.settings.trigger)
        self.side.kind_chosen.connect(lambda kind: self._run(lambda: do.set_kind(kind)))
        self.export_action.triggered.connect(lambda: self.export())
        self._progress.failed.connect(self._complain)
        self._offer_menu(table, self.offers.cell_menu)
        self._offer_menu(table.horizontalHeader(), self.offers.column_menu)
        self._offer_menu(table.verticalHeader(), self.offers.row_menu)

    def _type_cell(self, row: int, position: int, text: str) -> None:
        store = partial(self._attempt, partial(self._commands.type_cell, row, position, text))
        if is_formula(text):
            self._preparing.offer_formula(position, text, store)
        else:
            store()

    def _follow_project(self) -> None:
        self.model.show(self._controller.project)
        self.export_action.setEnabled(bool(self.model.dataset.columns))
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        self.offers.update(is_open=self._controller.project is not None)
        self.cleaning.update(is_open=self._controller.project is not None)
        self.side.show_column(self._commands.column, self._controller.project)
        self.stray_bar.show_strays(self.model.dataset, self._commands.cell, self._for_strays())
        self.rows_selected.emit(self._chosen_rows())

    def _chosen_rows(self) -> Indices:
        """None for whole columns, nor for a cursor that the user did not put there."""
        table, rows = self.table, self.table.selected_rows()
        whole_rows = any(len(positions) == self.model.columnCount() for _lines, positions in table.blocks())
        in_cells = table.hasFocus() and len(rows) < self.model.dataset.rows
        return rows if table.selectionModel().hasSelection() and (whole_rows or in_cells) else rows[:0]

    def _for_strays(self) -> dict[QAction, bool]:
        return self.cleaning.for_strays() | self.offers.for_strays()

    def _offer_menu(self, widget: Table | QHeaderView, actions: Menu) -> None:
        def pop_up(point: QPoint) -> None:
            if isinstance(widget, QHeaderView):
                self.table.point_at(widget, widget.logicalIndexAt(point))
            menu = context_menu(self)
            add_all(menu, (action for action in actions if action is None or action.isEnabled()))
            menu.popup(widget.viewport().mapToGlobal(point))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(pop_up)

    def export(self, pooled: FittedModel | None = None) -> None:
        self.commit_edit()
        if project := self._controller.project:
            ask_and_export(self, project, self._controller.path, self._progress, pooled)

    def _run(self, command: Command) -> None:
        self.commit_edit()
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            self._attempt(command)
        finally:
            QGuiApplication.restoreOverrideCursor()

    def _attempt(self, command: Command) -> None:
        try:
            command()
        except InputError as error:
            self._complain(error)

    def _complain(self, error: InputError) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, _("Data table"), str(error), parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        dialogs.show(box)
