"""The dataset as a Qt table, with spare rows and columns to type into.

A `line` is a position in the view, which sorting changes. A `row` is a row of the data, which it does not.
"""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal

from regdesk.arrays import Indices
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.sorting import sorted_rows
from regdesk.gui.state.cases import RowStatusWatcher
from regdesk.gui.widgets.cell_texts import shown_text
from regdesk.gui.widgets.column_figures import formula_caption
from regdesk.gui.widgets.controls import Index, tip
from regdesk.i18n import _, ngettext
from regdesk.project.specification import Project

Role = Qt.ItemDataRole

SPARE_ROWS = 40
SPARE_COLUMNS = 2
_LEAST_COLUMNS = 12

_ROOT = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


def is_missing(column: Column, row: int) -> bool:
    """From the one cell, so that painting never waits for a whole column."""
    cell = column.cell(row)
    return not cell or cell in column.missing_codes


def is_stray(column: Column, row: int) -> bool:
    is_text = column.text_codes is not None and column.text_codes[row] >= 0
    is_text = is_text and column.cell(row) not in column.substitutes
    return column.kind is Kind.NUMERIC and bool(is_text) and not is_missing(column, row)


def kind_caption(column: Column) -> str:
    if strays := len(column.strays):
        return ngettext("{count:,} stray cell", "{count:,} stray cells", strays).format(count=strays)
    if column.computation and column.computation.failed:
        return "ƒ " + _("Cannot be computed")
    caption = _("Case counts") if column.counts else column.kind.label
    return f"ƒ {caption}" if column.formula else caption


class TableModel(QAbstractTableModel):
    typed = Signal(int, int, str)  # row, column position, text
    refreshed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.dataset = Dataset(())
        self.excluded: frozenset[int] = frozenset()
        self.sorted_by: Column | None = None
        self.descending = False
        self._order: Indices | None = None
        self._lines, self._width = SPARE_ROWS, _LEAST_COLUMNS
        self.row_status = RowStatusWatcher(self)

    def reset(self) -> None:
        self.beginResetModel()
        self.dataset, self.excluded, self.sorted_by, self._order = Dataset(()), frozenset(), None, None
        self._lines, self._width = SPARE_ROWS, _LEAST_COLUMNS
        self.endResetModel()

    def show(self, project: Project | None) -> None:
        """Without a reset, so that the cursor, the selection and the scroll position stay."""
        data, excluded = (project.data, project.excluded) if project else (Dataset(()), frozenset[int]())
        if data is not self.dataset or excluded is not self.excluded:
            before, self.dataset, self.excluded = self.dataset, data, excluded
            self._follow_sort(before)
            self._resize_lines(data.rows + SPARE_ROWS)
            self._resize_columns(max(len(data.columns) + SPARE_COLUMNS, _LEAST_COLUMNS))
            self._announce()
        self.row_status.follow(project)

    def why_out(self, row: int) -> str:
        """Empty if the project includes the row."""
        if row in self.excluded:
            return _("This row is excluded from the analysis.")
        reason = self.row_status.found.reason(row) if self.row_status.found else ""
        return reason and _("This row is left out: {reason}").format(reason=reason)

    def sort_by(self, column: Column | None, descending: bool = False) -> None:
        self.sorted_by, self.descending = column, descending
        self._order = None if column is None else sorted_rows(column, descending)
        self._announce()

    def row(self, line: int) -> int:
        return int(self._order[line]) if self._order is not None and line < len(self._order) else line

    def rows(self, lines: Indices) -> Indices:
        rows = lines.copy()
        if self._order is not None:
            inside = lines < len(self._order)
            rows[inside] = self._order[lines[inside]]
        return rows

    def lines(self, rows: Indices) -> Indices:
        """The lines that show these rows, from the top down."""
        return np.unique(rows) if self._order is None else np.flatnonzero(np.isin(self._order, rows))

    def column(self, position: int) -> Column | None:
        return self.dataset.columns[position] if 0 <= position < len(self.dataset.columns) else None

    def cell(self, index: Index) -> tuple[Column, int] | None:
        """The column and row, unless the cell is a spare one."""
        column, row = self.column(index.column()), self.row(index.row())
        return (column, row) if column is not None and 0 <= row < len(column) else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._lines

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        column = self.column(index.column())
        return _FLAGS if column and column.formula else _FLAGS | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index)
        if role in (Role.DisplayRole, Role.EditRole):
            return shown_text(*cell) if cell else ""
        if cell and role == Role.AccessibleDescriptionRole:
            return " ".join(self._remarks(*cell))
        if cell and role == Role.ToolTipRole and (remarks := self._remarks(*cell)):
            return tip(*remarks)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index):
            self.typed.emit(self.row(index.row()), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            if role == Role.ToolTipRole:
                return tip(self.why_out(self.row(section))) or None
            return str(self.row(section) + 1) if role == Role.DisplayRole else None
        column = self.column(section)
        if column is not None and role == Role.DisplayRole:
            return column.name
        if column is not None and role == Role.AccessibleDescriptionRole:
            return kind_caption(column)
        if column is not None and role == Role.ToolTipRole:
            return tip(
                column.name,
                column.description,
                formula_caption(column),
                _("Double-click to rename or change it."),
            )
        return None

    def _remarks(self, column: Column, row: int) -> list[str]:
        cell, remarks = column.cell(row), []
        if is_stray(column, row):
            remarks.append(_("“{cell}” is not a number. Correct it, or mark it as missing."))
        elif is_missing(column, row):
            remarks.append(_("“{cell}” is marked as missing.") if cell else _("This value is missing."))
        elif cell in column.substitutes:
            remarks.append(_("“{cell}” is beyond a limit, and is analysed as {number}."))
        elif shown_text(column, row) != cell:
            remarks.append(_("The cell holds “{cell}”."))
        computed = column.formula and _("Double-click to edit the formula.")
        others = formula_caption(column), computed, self.why_out(row)
        number = f"{column.substitutes.get(cell, 0):.10g}"
        return [*(remark.format(cell=cell, number=number) for remark in remarks), *filter(None, others)]

    def _follow_sort(self, before: Dataset) -> None:
        """As in a spreadsheet, an edited row stays on its line. Only a change of rows sorts again."""
        old, data = self.sorted_by, self.dataset
        if old is None:
            return
        renamed = (column for column in data.columns if column.numbers is old.numbers)
        self.sorted_by = data[old.name] if old.name in data else next(renamed, None)
        if self.sorted_by is None or data.source.options is not before.source.options:
            self.sorted_by = self._order = None
        elif self._order is not None and _only_appends(before, data):
            self._order = np.append(self._order, np.arange(before.rows, data.rows))
        elif data.rows != before.rows:
            self._order = sorted_rows(self.sorted_by, self.descending)

    def _resize_lines(self, lines: int) -> None:
        if lines > self._lines:
            self.beginInsertRows(_ROOT, self._lines, lines - 1)
            self._lines = lines
            self.endInsertRows()
        elif lines < self._lines:
            self.beginRemoveRows(_ROOT, lines, self._lines - 1)
            self._lines = lines
            self.endRemoveRows()

    def _resize_columns(self, width: int) -> None:
        if width > self._width:
            self.beginInsertColumns(_ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()
        elif width < self._width:
            self.beginRemoveColumns(_ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()

    def _announce(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self._lines - 1, self._width - 1))
        self.refreshed.emit()


def _only_appends(before: Dataset, after: Dataset) -> bool:
    return after.rows > before.rows and all(
        np.array_equal(old.numbers, new.numbers[: before.rows], equal_nan=True)
        and (
            old.text_codes is None
            or (new.text_codes is not None and np.array_equal(old.text_codes, new.text_codes[: before.rows]))
        )
        for old, new in zip(before.columns, after.columns, strict=False)
    )
