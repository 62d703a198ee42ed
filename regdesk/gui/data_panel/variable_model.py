"""The columns of the data as the lines of a table, each with its settings and a few facts."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.level_names import few_cells
from regdesk.gui.data_panel.style import muted
from regdesk.gui.widgets.column_figures import figure
from regdesk.gui.widgets.controls import Index, tip
from regdesk.i18n import _, listed, pgettext
from regdesk.project.edits.cleaning_edits import Setting

Role = Qt.ItemDataRole

SETTINGS = tuple(Setting)

_ROOT = QModelIndex()
_SHOWN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_NUMBERS_FROM = len(SETTINGS) + 1


class VariableModel(QAbstractTableModel):
    """The facts of a column are worked out when it comes into sight."""

    typed = Signal(int, int, str)  # line, position, text

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: tuple[Column, ...] = ()
        self._facts: WeakKeyDictionary[Column, tuple[str, str, str]] = WeakKeyDictionary()
        self.titles = (
            *(
                pgettext("variable", "Name"),
                _("Kind"),
                pgettext("variable", "Label"),
                pgettext("variable", "Unit"),
            ),
            *(_("Level names"), _("Missing codes"), pgettext("variable", "Values"), "n", _("Missing")),
        )

    def show(self, data: Dataset) -> None:
        """The selection stays unless columns have come or gone."""
        if len(data.columns) != len(self.columns):
            self.beginResetModel()
            self.columns = data.columns
            self.endResetModel()
        elif data.columns != self.columns:
            self.columns = data.columns
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def text(self, line: int, position: int) -> str:
        column = self.columns[line]
        if position < len(SETTINGS):
            return SETTINGS[position].text(column)
        if column not in self._facts:
            gaps = int(np.count_nonzero(column.missing))
            self._facts[column] = _values(column), f"{len(column) - gaps - len(column.strays):,}", f"{gaps:,}"
        return self._facts[column][position - len(SETTINGS)]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _SHOWN | Qt.ItemFlag.ItemIsEditable if index.column() < len(SETTINGS) else _SHOWN

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.ToolTipRole:
            return tip(self.text(index.row(), index.column()), self.columns[index.row()].formula)
        if role == Role.ForegroundRole and index.column() >= len(SETTINGS):
            return muted(QGuiApplication.palette())
        if role == Role.TextAlignmentRole and index.column() >= _NUMBERS_FROM:
            return Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self.titles[section] if orientation is Qt.Orientation.Horizontal else str(section + 1)


def _values(column: Column) -> str:
    """The cells if they are few, or else their range."""
    if (cells := few_cells(column)) is not None and (len(cells) <= 6 or column.kind is not Kind.NUMERIC):
        return listed(cells)
    if column.kind is Kind.NUMERIC and not np.isnan(low := np.fmin.reduce(column.values)):
        return f"{figure(low, 6)} … {figure(np.fmax.reduce(column.values), 6)}"
    return listed([*column.texts[:3], "…"])
