"""The table's commands as actions, for the window's menus, the context menus and the buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from regdesk.data.dataset import Kind
from regdesk.gui.data_panel.commands import Commands
from regdesk.gui.data_panel.preparing import Preparing
from regdesk.gui.data_panel.table_model import TableModel, is_missing, is_stray
from regdesk.gui.data_panel.table_view import Table
from regdesk.i18n import _

Command = Callable[[], None]
Menu = list[QAction | None]

_Key = QKeySequence.StandardKey


class Actions:
    """`run` carries out a command and reports its error. None in a menu is a separator."""

    def __init__(
        self,
        do: Commands,
        prepare: Preparing,
        model: TableModel,
        table: Table,
        run: Callable[[Command], None],
    ) -> None:
        self._do, self._model, self._table, self._run = do, model, table, run
        add = self._add
        self.cut = add(_("Cu&t"), do.cut, _Key.Cut)
        self.copy = add(_("&Copy"), do.copy, _Key.Copy)
        self.copy_with_names = add(_("Copy with column &names"), lambda: do.copy(names=True), "Ctrl+Shift+C")
        self.paste = add(_("&Paste"), do.paste, _Key.Paste)
        self.clear = add(_("C&lear cells"), do.clear, "Del; Backspace")
        self.select_all = add(_("Select &all"), table.selectAll, _Key.SelectAll)
        self.insert_rows = add(_("&Insert rows"), do.insert_rows, "Ctrl+I")
        self.delete_rows = add(_("&Delete rows"), do.delete_rows, "Ctrl+Del")
        self.insert_column = add(_("In&sert column"), do.insert_column, "Ctrl+Shift+I")
        self.delete_columns = add(_("Delete c&olumns"), do.delete_columns, "Ctrl+Shift+Del")
        self.settings = add(_("&Column settings…"), do.open_settings, "Shift+F2", _("Settings…"))
        self.settings.setToolTip(_("Rename the column, or set its missing codes and levels"))
        self.reference = add(_("Use as &reference level"), do.use_as_reference)
        self.first_row = add(_("Use row &1 as column names"), do.use_first_row_as_names)
        self.ascending = add(_("Sort &ascending"), lambda: do.sort(descending=False), "Alt+Up")
        self.descending = add(_("Sort &descending"), lambda: do.sort(descending=True), "Alt+Down")
        self.unsort = add(_("&Original order"), lambda: model.sort_by(None), "Alt+Home")
        self.exclude = add(_("&Exclude rows"), do.exclude, "Ctrl+K")
        self.new_variable = add(_("New &variable…"), prepare.new_variable)
        self.formula = add(_("Edit &formula…"), prepare.edit_formula)
        self.keep_values = add(_("&Keep the values"), prepare.keep_values)
        self.rules = add(_("Inclusion cri&teria…"), prepare.edit_rules)
        self.counts = add(_("Case counts (&weight cases)…"), prepare.edit_counts)
        self.include = add(_("&Include rows"), do.include, "Ctrl+Shift+K")
        self.include_all = add(_("Include a&ll rows"), do.include_all)
        self.next_stray = add(_("Go to &next stray cell"), do.next_stray, "F8", _("Next"))
        self.next_stray.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        self.mark = add(_("&Mark value as missing"), do.mark_missing, "Shift+F8", _("Mark as missing"))
        self.mark.setToolTip(_("Treat this value as missing wherever it occurs in the column"))
        self.mark_all = add(
            _("Mark column's &stray cells as missing"), do.mark_strays_missing, "", _("Mark all in column")
        )

        copying: Menu = [self.cut, self.copy, self.copy_with_names, self.paste, self.clear]
        rows: Menu = [self.insert_rows, self.delete_rows]
        columns: Menu = [self.insert_column, self.delete_columns]
        sorting: Menu = [self.ascending, self.descending, self.unsort]
        computing: Menu = [self.new_variable, self.formula, self.keep_values]
        self.edit_menu = [*copying, self.select_all, None, *rows, *columns]
        self.data_menu = [
            *(*computing, None, self.rules, self.counts, None),
            *(self.settings, self.reference, self.first_row, None, *sorting, None),
            *(self.exclude, self.include, self.include_all, None),
            *(self.next_stray, self.mark, self.mark_all),
        ]
        self.row_menu = [*copying, None, self.exclude, self.include, None, *rows, self.first_row]
        self.column_menu = [
            self.settings,
            *computing,
            None,
            *sorting,
            None,
            *copying,
            None,
            *columns,
            self.rules,
        ]
        self.cell_menu = [
            *(*copying, None, self.exclude, self.include, self.mark, self.reference, None),
            *(*rows, None, *sorting, self.settings, self.formula),
        ]

    def update(self, is_open: bool) -> None:
        """Enable those that can do something where the cursor is."""
        data, column, cell = self._model.dataset, self._do.column, self._do.cell
        blocks = self._table.blocks()
        has_rows = any(lines.start < data.rows for lines, _positions in blocks)
        has_columns = any(positions.start < len(data.columns) for _lines, positions in blocks)
        has_value = cell is not None and not is_missing(*cell)
        enabled = {
            (self.paste, self.select_all, self.insert_rows, self.insert_column, self.settings): is_open,
            (self.cut, self.copy, self.copy_with_names, self.clear): has_rows and has_columns,
            (self.delete_rows, self.exclude): has_rows,
            (self.delete_columns,): has_columns,
            (self.first_row, self.new_variable, self.rules, self.counts): data.rows > 0,
            (self.formula, self.keep_values): column is not None and bool(column.formula),
            (self.ascending, self.descending): column is not None,
            (self.unsort,): self._model.sorted_by is not None,
            (self.include, self.include_all): bool(self._model.excluded),
            (self.next_stray,): any(len(each.strays) for each in data.columns),
            (self.mark,): has_value,
            (self.mark_all,): column is not None and len(column.strays) > 0,
            (self.reference,): has_value and column is not None and column.kind is Kind.FACTOR,
        }
        for actions, state in enabled.items():
            for action in actions:
                action.setEnabled(state)

    def for_strays(self) -> dict[QAction, bool]:
        """The stray bar's actions, and whether each applies now."""
        cell = self._do.cell
        columns = self._model.dataset.columns
        headed = any(len(column.strays) for column in columns) and all(
            column.text_rows[:1].tolist() == [0] or is_missing(column, 0) for column in columns
        )
        return {
            self.first_row: headed,
            self.mark: cell is not None and is_stray(*cell),
            self.mark_all: self._do.column is not None and len(self._do.column.strays) > 1,
            self.next_stray: True,
        }

    def _add(self, text: str, command: Command, keys: _Key | str = "", button_text: str = "") -> QAction:
        """The keys work only in the table, so that they leave other fields alone."""
        action = QAction(text, self._table)
        action.setShortcuts(
            QKeySequence.listFromString(keys) if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        )
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setIconText(button_text)
        action.triggered.connect(lambda: self._run(command))
        self._table.addAction(action)
        return action
