"""The grid: a spreadsheet's keys and selections, at a cost that does not grow with the cells selected."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QGuiApplication, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Column
from regdesk.gui.data_panel.cell_delegate import PADDING, CellDelegate, CellEditor
from regdesk.gui.data_panel.headers import HeaderView
from regdesk.gui.data_panel.table_model import TableModel, kind_caption
from regdesk.gui.widgets.cell_texts import brief_text
from regdesk.gui.widgets.controls import select_rows
from regdesk.i18n import _
from regdesk.plotting.label import bold

_Select = QItemSelectionModel.SelectionFlag
_Move: TypeAlias = QTableView.CursorAction
_Modifier = Qt.KeyboardModifier

# Fitting more would stall the window as a file opens. A double-click on a border fits any column.
_FITTED_COLUMNS = 200
_SAMPLE_CELLS = 2_500


class Table(QTableView):
    def __init__(self, model: TableModel, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = model
        self._names: list[str] = []
        self._blocks: list[tuple[range, range]] = []
        self._anchor = 0
        self._before_drag = QItemSelection()
        self._first_tabbed: int | None = None
        self._top = HeaderView(Qt.Orientation.Horizontal, model, self)
        self._side = HeaderView(Qt.Orientation.Vertical, model, self)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._side)
        self._side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._side.setMinimumSectionSize(1)
        self._side.setDefaultSectionSize(self.fontMetrics().height() + 5)
        self._top.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("8" * 10))
        self.setModel(model)
        self.setItemDelegate(CellDelegate(model, self))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName(_("Data table"))
        for header in (self._top, self._side):
            self._take_over_selecting(header)
        model.refreshed.connect(self._refresh)
        model.modelReset.connect(self._names.clear)
        model.modelReset.connect(self._blocks.clear)

    def blocks(self) -> list[tuple[range, range]]:
        """The lines and column positions of each selected rectangle, or else of the cursor."""
        if not self._blocks:
            # They are kept, since a plot can select tens of thousands.
            self._blocks += _as_ranges(self.selectionModel().selection().toList())
        return self._blocks.copy() or _as_ranges([QItemSelectionRange(self.currentIndex())])

    def selected_lines(self) -> Indices:
        """Without the spare ones."""
        return np.flatnonzero(self._touched(0)[: self._model.dataset.rows])

    def selected_rows(self) -> Indices:
        return self._model.rows(self.selected_lines())

    def selected_columns(self) -> list[Column]:
        return [
            c for c, touched in zip(self._model.dataset.columns, self._touched(1), strict=False) if touched
        ]

    def go_to(self, line: int, position: int) -> None:
        index = self._model.index(line, position)
        self.selectionModel().setCurrentIndex(index, _Select.ClearAndSelect)
        self.scrollTo(index)

    def go_to_next(self, rows_in: Callable[[Column], Indices]) -> bool:
        """Down the column, then on through the next ones, and round to the first. False if there is none."""
        current, columns = self.currentIndex(), self._model.dataset.columns
        start = max(0, current.column())
        for turn, position in enumerate([*range(start, len(columns)), *range(len(columns))]):
            if len(rows := rows_in(columns[position])):
                lines = self._model.lines(rows)
                lines = lines[lines > current.row()] if turn == 0 and position == start else lines
                if len(lines):
                    self.go_to(int(lines[0]), position)
                    return True
        return False

    def select_lines(self, lines: Indices) -> None:
        """Select whole lines, given from the top down, and bring the first into sight."""
        across = self.horizontalScrollBar().value()
        self.go_to(int(lines[0]), max(0, self.currentIndex().column()))
        select_rows(self, lines.tolist(), self._model.columnCount() - 1)
        self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
        self.horizontalScrollBar().setValue(across)

    def point_at(self, header: QHeaderView, section: int) -> None:
        """Before a header's menu: select its column or row, unless that is selected already."""
        axis = int(header is self._top)
        length = self._model.rowCount() if axis else self._model.columnCount()
        if section < 0:
            return
        if any(section in block[axis] and len(block[1 - axis]) == length for block in self.blocks()):
            self._put_cursor(header, section)
        else:
            self._press(header, section, _Modifier.NoModifier)

    def commit_edit(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            # Characters that an input method is still composing are not yet in the editor's text.
            QGuiApplication.inputMethod().commit()
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        """Qt's own lists every selected cell whenever a screen reader is running."""
        self._blocks.clear()
        self._mark_headers()
        self.viewport().update()

    def sizeHintForColumn(self, position: int) -> int:
        column = self._model.column(position)
        least = self._top.defaultSectionSize()
        if column is None:
            return least
        font = bold(self.font())
        sample = min(
            len(column), 200, _SAMPLE_CELLS // min(len(self._model.dataset.columns), _FITTED_COLUMNS)
        )
        longest = max((brief_text(column, row) for row in range(sample)), key=len, default="")
        widest = max(map(QFontMetrics(font).horizontalAdvance, (column.name, kind_caption(column), longest)))
        return min(max(least, widest + 3 * PADDING), 3 * least)

    def moveCursor(self, action: _Move, modifiers: _Modifier) -> QModelIndex:
        """With Ctrl, the arrows and End jump to the edge of the data."""
        data, current = self._model.dataset, self.currentIndex()
        line, position = current.row(), current.column()
        bottom, right = max(0, data.rows - 1), max(0, len(data.columns) - 1)
        edges = {
            _Move.MoveUp: (0, position),
            _Move.MoveDown: (bottom, position),
            _Move.MoveLeft: (line, 0),
            _Move.MoveRight: (line, right),
            _Move.MoveEnd: (bottom, right),
        }
        if modifiers & _Modifier.ControlModifier and action in edges:
            return self._model.index(*edges[action])
        if action is _Move.MoveEnd:
            return self._model.index(line, right)
        if action is _Move.MoveNext and self._first_tabbed is None:
            self._first_tabbed = position
        elif action not in (_Move.MoveNext, _Move.MovePrevious):
            self._first_tabbed = None
        return super().moveCursor(action, modifiers)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A cursor that was in sight stays so, as when the first results take the table's room."""
        cursor = self.visualRect(self.currentIndex())
        super().resizeEvent(event)
        if QRect(QPoint(), event.oldSize()).contains(cursor):
            self.scrollTo(self.currentIndex())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._first_tabbed = None
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers, current = event.key(), event.modifiers(), self.currentIndex()
        control, shift = (
            bool(modifiers & _Modifier.ControlModifier),
            bool(modifiers & _Modifier.ShiftModifier),
        )
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and current.isValid():
            self._enter(current.row() + (-1 if shift else 1), current.column())
        elif key == Qt.Key.Key_Space and control != shift and current.isValid():
            self._select_line(column=control)
        elif key == Qt.Key.Key_R and control and current.isValid():
            # Chinese input methods keep Ctrl+Space and Shift+Space for themselves.
            self._select_line(column=shift)
        else:
            super().keyPressEvent(event)
            if event.text() and isinstance(editor := self.indexWidget(current), CellEditor):
                editor.typed_over = True

    def _select_line(self, *, column: bool) -> None:
        current = self.currentIndex()
        header, section = (self._top, current.column()) if column else (self._side, current.row())
        self.selectionModel().select(self._band(header, section, section), _Select.ClearAndSelect)

    def _enter(self, line: int, position: int) -> None:
        """After a case typed across with Tab, Enter returns to the column where it began."""
        start, self._first_tabbed = self._first_tabbed, None
        self.commit_edit()
        self.go_to(min(max(line, 0), self._model.rowCount() - 1), position if start is None else start)

    def _take_over_selecting(self, header: HeaderView) -> None:
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionPressed.connect(
            lambda section: self._press(header, section, QGuiApplication.keyboardModifiers())
        )
        header.sectionEntered.connect(lambda section: self._extend(header, section))

    def _press(self, header: QHeaderView, section: int, modifiers: _Modifier) -> None:
        current, across = self.currentIndex(), header is self._top
        self.commit_edit()
        self._first_tabbed = None
        adding = modifiers & _Modifier.ControlModifier
        self._before_drag = self.selectionModel().selection() if adding else QItemSelection()
        if modifiers & _Modifier.ShiftModifier and current.isValid():
            self._anchor = current.column() if across else current.row()
        else:
            self._anchor = section
            self._put_cursor(header, section)
        self._extend(header, section)

    def _put_cursor(self, header: QHeaderView, section: int) -> None:
        cursor = (self.rowAt(0), section) if header is self._top else (section, self.columnAt(0))
        self.selectionModel().setCurrentIndex(self._model.index(*cursor), _Select.NoUpdate)

    def _extend(self, header: QHeaderView, section: int) -> None:
        selection = self._band(header, *sorted((self._anchor, section)))
        selection.merge(self._before_drag, _Select.Select)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _band(self, header: QHeaderView, first: int, last: int) -> QItemSelection:
        model = self._model
        if header is self._top:
            return QItemSelection(model.index(0, first), model.index(model.rowCount() - 1, last))
        return QItemSelection(model.index(first, 0), model.index(last, model.columnCount() - 1))

    def _touched(self, axis: int) -> Mask:
        touched = np.zeros(self._model.columnCount() if axis else self._model.rowCount(), bool)
        for block in self.blocks():
            touched[block[axis].start : block[axis].stop] = True
        return touched

    def _mark_headers(self) -> None:
        for axis, header in enumerate((self._side, self._top)):
            header.marked = self._touched(axis)
            header.viewport().update()

    def _refresh(self) -> None:
        """A column keeps its width when others come or go, and a new or renamed one is fitted."""
        self._blocks.clear()
        names = [column.name for column in self._model.dataset.columns]
        if names != self._names:
            widths = {name: self.columnWidth(position) for position, name in enumerate(self._names)}
            for position in range(self._model.columnCount()):
                kept = widths.get(names[position]) if position < len(names) else None
                fits = kept is None and position < _FITTED_COLUMNS
                width = self.sizeHintForColumn(position) if fits else kept
                self.setColumnWidth(position, width or self._top.defaultSectionSize())
            self._names[:] = names
        self.updateGeometries()
        if not self.currentIndex().isValid():
            self.go_to(0, 0)
        self._mark_headers()


def _as_ranges(blocks: list[QItemSelectionRange]) -> list[tuple[range, range]]:
    valid = filter(QItemSelectionRange.isValid, blocks)
    return [(range(each.top(), each.bottom() + 1), range(each.left(), each.right() + 1)) for each in valid]
