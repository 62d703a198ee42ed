"""The commands that change many cells or columns at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from regdesk.data.dataset import Column, Kind
from regdesk.data.detection_limits import Substitution
from regdesk.gui.data_panel.bulk_editor import BulkEditor
from regdesk.gui.data_panel.commands import Commands
from regdesk.gui.data_panel.find_dialog import FindDialog
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.data_panel.variable_sheet import VariableSheet
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.limit_menu import fill_limit_menu
from regdesk.i18n import _
from regdesk.project.edits.cleaning_edits import set_below_limit, takes_limits


class Cleaning(QObject):
    """`menu` heads the Data menu. Its two windows are made when they are first asked for."""

    def __init__(self, controller: Controller, commands: Commands, model: TableModel, table: Table) -> None:
        super().__init__(table)
        self._controller, self._commands, self._table, self._model = controller, commands, table, model
        self._editor = BulkEditor(controller, table)
        self._editor.refused.connect(partial(dialogs.warn, table, _("Values beyond a limit")))
        self.sheet: VariableSheet | None = None
        self.finder: FindDialog | None = None
        self.variables = self._action(_("All varia&bles…"), "Ctrl+L", self._show_sheet)
        self.find = self._action(_("Find and re&place…"), "Ctrl+F; Ctrl+H", self._show_finder)
        self.limits = QAction(_("Values be&yond a limit"), self)
        self.limits.setIconText(_("Use the limit"))
        self._choices = QMenu(table)
        self._choices.aboutToShow.connect(self._list_choices)
        self.limits.setMenu(self._choices)
        self.menu: list[QAction | None] = [self.variables, self.find, self.limits, None]

    def update(self, is_open: bool) -> None:
        """Enable those that can do something where the cursor is."""
        for action in (self.variables, self.find):
            action.setEnabled(is_open and bool(self._model.dataset.columns))
        self.limits.setEnabled(bool(self._with_limits()))
        if self.finder:
            self.finder.follow()

    def for_strays(self) -> dict[QAction, bool]:
        """The stray bar's actions, and whether each applies now."""
        return {self.limits: any(c.kind is Kind.NUMERIC and not c.below_limit for c in self._with_limits())}

    def _with_limits(self) -> list[Column]:
        """The selected columns that have such cells, or else those still to be settled, or else all."""
        numeric = [c for c in self._model.dataset.columns if c.texts and c.kind is Kind.NUMERIC and c.limits]
        selected = [c for c in self._table.selected_columns() if c.kind is Kind.NUMERIC and c.limits]
        if not selected and (c := self._commands.column) and c.limits and not c.formula and takes_limits(c):
            return [c]
        return selected or [column for column in numeric if not column.below_limit] or numeric

    def _list_choices(self) -> None:
        self._choices.clear()
        fill_limit_menu(self._choices, self._with_limits(), self._substitute)

    def _substitute(self, names: list[str], choice: Substitution | None) -> None:
        self._table.commit_edit()
        self._editor.apply(
            _("Values beyond a limit"), len(names), lambda p, _progress: set_below_limit(p, names, choice)
        )

    def _show_sheet(self) -> None:
        self.sheet = self.sheet or VariableSheet(self._controller, self._table)
        _raise(self.sheet)
        if column := self._commands.column:
            self.sheet.go_to(column.name)

    def _show_finder(self) -> None:
        self.finder = self.finder or FindDialog(self._controller, self._model, self._table)
        _raise(self.finder)
        self.finder.begin()

    def _action(self, text: str, keys: str, show: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.setShortcuts(QKeySequence.listFromString(keys))
        action.triggered.connect(self._table.commit_edit)
        action.triggered.connect(show)
        self._table.addAction(action)
        return action


def _raise(window: QDialog) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
