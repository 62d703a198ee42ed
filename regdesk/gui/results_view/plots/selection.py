"""The rows that are selected in the data table, which every plot marks."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from regdesk.arrays import Indices
from regdesk.data.dataset import Dataset


class RowSelection(QObject):
    """The selected `rows`. Pointing at a case tells its values in these `columns` of the `data`."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Indices = np.zeros(0, np.intp)
        self.data = Dataset(())
        self.columns: tuple[str, ...] = ()

    def set_rows(self, rows: Indices) -> None:
        if not np.array_equal(rows, self.rows):
            self.rows = rows
            self.changed.emit()
