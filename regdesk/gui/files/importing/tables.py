"""The two views of a preview: the table as it would be read, and the cells as they are written."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from regdesk.data.dataset import Dataset, Kind
from regdesk.data.readers.grid import Grid
from regdesk.gui.widgets.controls import Index
from regdesk.plotting.label import bold

Role = Qt.ItemDataRole

SHOWN_ROWS = 200
_FITTED_COLUMNS = 40
_WIDEST = 240
_ROOT = QModelIndex()
_STRAY = QColor(213, 94, 0, 70)
_HEADER = QColor(0, 114, 178, 50)
_GAP = QColor(128, 128, 128)


class AsRead(QAbstractTableModel):
    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self._data = data

    def rowCount(self, parent: Index = _ROOT) -> int:
        return min(self._data.rows, SHOWN_ROWS)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._data.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or orientation == Qt.Orientation.Vertical:
            return super().headerData(section, orientation, role)
        column = self._data.columns[section]
        return f"{column.name}\n({column.kind.label})"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self._data.columns[index.column()], index.row()
        is_numeric = column.kind is Kind.NUMERIC
        if role == Role.DisplayRole:
            text = column.cell(row)
            return text if is_numeric else column.labels.get(text, text)
        if role == Role.TextAlignmentRole and is_numeric:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole and column.missing[row]:
            return _GAP
        if role == Role.BackgroundRole and is_numeric and np.isin(row, column.strays):
            return _STRAY
        return None


class AsWritten(QAbstractTableModel):
    """Its rows are numbered as in the file."""

    def __init__(self, grid: Grid, header_row: int | None) -> None:
        super().__init__()
        self._grid, self._header_row = grid, header_row

    def rowCount(self, parent: Index = _ROOT) -> int:
        return min(self._grid.rows, SHOWN_ROWS)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._grid.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Vertical:
            return section + self._grid.first_row
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self._grid.columns[index.column()].text(index.row())
        if index.row() + self._grid.first_row != self._header_row:
            return None
        if role == Role.FontRole:
            return bold(QFont())
        return _HEADER if role == Role.BackgroundRole else None


class PreviewTable(QTableView):
    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self._shown: QAbstractTableModel | None = None
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setResizeContentsPrecision(30)

    def show_model(self, model: QAbstractTableModel | None) -> None:
        self.setModel(model)
        self._shown = model  # the view does not keep its model alive
        for column in range(min(model.columnCount() if model else 0, _FITTED_COLUMNS)):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 16, _WIDEST))
