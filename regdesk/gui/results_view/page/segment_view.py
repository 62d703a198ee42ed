"""One part of a table, with no scroll bars. Its header is its first rows, so the keyboard reaches it."""

import html
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from regdesk.document.action import Action
from regdesk.document.segments import PlacedCell, TableSegment
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.gui.results_view.page.style import PageStyle, SortState, is_copy
from regdesk.gui.widgets.controls import Index
from regdesk.i18n import _
from regdesk.plotting.label import CENTRE, LEFT, RIGHT, Label, bold, measurer
from regdesk.plotting.theme import pen

_SIDES = {"left": LEFT, "center": CENTRE, "right": RIGHT}
_BLANK = PlacedCell("", "left", 0, 0)
_ACTIVATING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


@dataclass(frozen=True)
class ShownSegment:
    """A column `action_width` wide follows the segment, for the buttons of its rows."""

    table: Table
    segment: TableSegment
    order: SortState
    action_width: int

    def cell(self, line: int, place: int) -> PlacedCell:
        heads = len(self.segment.head)
        if place == len(self.segment.columns):
            return _BLANK
        if line >= heads:
            return self.segment.body[line - heads][place]
        spread = [each for cell in self.segment.head[line] for each in (cell, *[_BLANK] * (cell.span - 1))]
        return spread[place]

    def row(self, line: int) -> int | None:
        return self.segment.rows[line - len(self.segment.head)] if line >= len(self.segment.head) else None

    def headed_column(self, line: int, place: int) -> int | None:
        """The table's column, where this is its header."""
        is_header = line == len(self.segment.head) - 1 and place < len(self.segment.columns)
        return self.segment.columns[place] if is_header else None

    def action(self, line: int, place: int) -> Action | None:
        row = self.row(line)
        return self.table.row_actions[row] if row is not None and place == len(self.segment.columns) else None


class SegmentView(QTableView):
    sort_requested = Signal(int)
    copy_requested = Signal()

    def __init__(self, shown: ShownSegment, style: PageStyle) -> None:
        super().__init__()
        self.shown, self._style = shown, style
        self.setAccessibleName(plain(shown.table.title))
        self.setModel(_Model(shown, self))
        self.setItemDelegate(_CellDelegate(shown, style, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        self._fit()
        self.clicked.connect(self._activate)
        self.entered.connect(self._point_at)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_copy(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_copy(event):
            self.copy_requested.emit()
        elif event.key() in _ACTIVATING:
            self._activate(self.currentIndex())
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        else:
            super().keyPressEvent(event)
            self._reveal_current()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._reveal_current()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _reveal_current(self) -> None:
        centre = self.visualRect(self.currentIndex()).center()
        self._style.requests.reveal.emit(self.viewport().mapToGlobal(centre))

    def _fit(self) -> None:
        segment, font = self.shown.segment, self._style.theme.font
        measure, leading = measurer(font), round(0.55 * self._style.em)
        edges = [round(sum(segment.widths[:place])) for place in range(len(segment.widths) + 1)]
        for place in range(len(segment.widths)):
            self.setColumnWidth(place, edges[place + 1] - edges[place])
        self.setColumnWidth(len(segment.widths), self.shown.action_width)
        for line, cells in enumerate([*segment.head, *segment.body]):
            height, place = float(QFontMetrics(font).height()), 0
            for cell in cells:
                if cell.span > 1:
                    self.setSpan(line, place, 1, cell.span)
                width = edges[place + cell.span] - edges[place]
                if measure(cell.text) * 1.2 + cell.before + cell.after > width:
                    height = max(height, _label(cell, width, self._style).height)
                place += cell.span
            rule = 2 if line < len(segment.head) or cells is segment.body[-1] else 0
            self.setRowHeight(line, round(height) + leading + rule)
        self.setFixedSize(self.horizontalHeader().length(), self.verticalHeader().length())

    def _point_at(self, index: QModelIndex) -> None:
        shown, line, place = self.shown, index.row(), index.column()
        sorts = shown.table.sortable and shown.headed_column(line, place) is not None
        is_case = shown.table.data_rows is not None and shown.row(line) is not None
        live = sorts or is_case or shown.action(line, place)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if live else Qt.CursorShape.ArrowCursor)

    def _activate(self, index: QModelIndex) -> None:
        shown, line, place = self.shown, index.row(), index.column()
        if action := shown.action(line, place):
            self._style.requests.acted.emit(action)
        elif shown.table.sortable and (column := shown.headed_column(line, place)) is not None:
            self.sort_requested.emit(column)
        elif shown.table.data_rows is not None and (row := shown.row(line)) is not None:
            self._style.requests.rows_chosen.emit((int(shown.table.data_rows[row]),))


def _label(cell: PlacedCell, width: float, style: PageStyle) -> Label:
    font = bold(style.theme.font) if cell.bold else style.theme.font
    room = width - cell.before - cell.after
    # A bold number is wider than its column allowed for, but is never broken.
    is_number = cell.bold and cell.side == "right" and " " not in str(cell.text)
    return Label(cell.text, font, room * 1.3 if is_number else room, _SIDES[cell.side])


class _Model(QAbstractTableModel):
    def __init__(self, shown: ShownSegment, parent: QTableView) -> None:
        super().__init__(parent)
        self._shown = shown

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._shown.segment.head) + len(self._shown.segment.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._shown.segment.columns) + bool(self._shown.action_width)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        across = orientation == Qt.Orientation.Horizontal
        line, place = (len(self._shown.segment.head) - 1, section) if across else (section, 0)
        return plain(self._shown.cell(line, place).text)

    def data(self, index: Index, role: int = 0) -> Any:
        shown, line, place = self._shown, index.row(), index.column()
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            action = shown.action(line, place)
            return action.label if action else plain(shown.cell(line, place).text)
        explains = role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleDescriptionRole)
        if not explains or (column := shown.headed_column(line, place)) is None:
            return None
        hints = [shown.table.columns[column].help, _("Click to sort.") if shown.table.sortable else ""]
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return " ".join(hints).strip()
        return "".join(f"<p>{html.escape(hint)}</p>" for hint in hints if hint) or None


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, shown: ShownSegment, style: PageStyle, parent: QTableView) -> None:
        super().__init__(parent)
        self._shown, self._style = shown, style

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shown, theme, line, place = self._shown, self._style.theme, index.row(), index.column()
        box, cell = QRectF(option.rect), shown.cell(line, place)
        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(box, theme.tint(theme.accent, 0.16))
        self._paint_rules(painter, box, cell, line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if action := shown.action(line, place):
            self._paint_button(painter, box, action, bool(option.state & QStyle.StateFlag.State_MouseOver))
        side, label = _SIDES[cell.side], _label(cell, box.width(), self._style)
        x = box.left() + cell.before + side * (box.width() - cell.before - cell.after)
        sorts = shown.order.column is not None and shown.order.column == shown.headed_column(line, place)
        if line < len(shown.segment.head):
            label.draw(painter, theme.accent if sorts else theme.ink, x, box.bottom() - 5, side, 1)
        else:
            label.draw(painter, theme.ink, x, box.center().y(), side, CENTRE)
        if sorts:
            tip = min(x + label.width * (1 - side) + 6, box.right() - 3)
            self._paint_arrow(painter, QPointF(tip, box.bottom() - self._style.em))
        painter.restore()

    def _paint_rules(self, painter: QPainter, box: QRectF, cell: PlacedCell, line: int) -> None:
        heads, ink = len(self._shown.segment.head), self._style.theme.tint(self._style.theme.ink, 0.8)
        if line == 0:
            painter.fillRect(QRectF(box.left(), box.top(), box.width(), 2), ink)
        if line == heads + len(self._shown.segment.rows) - 1:
            painter.fillRect(QRectF(box.left(), box.bottom() - 2, box.width(), 2), ink)
        elif line == heads - 1:
            painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), ink)
        elif line < heads and str(cell.text):
            painter.fillRect(QRectF(box.left() + 4, box.bottom() - 1, box.width() - 8, 1), ink)

    def _paint_button(self, painter: QPainter, box: QRectF, action: Action, hovered: bool) -> None:
        theme, height = self._style.theme, min(box.height() - 5, 1.5 * self._style.em)
        painter.setPen(pen(theme.tint(theme.accent, 0.6)))
        painter.setBrush(theme.tint(theme.accent, 0.25 if hovered else 0.06))
        painter.drawRoundedRect(
            QRectF(box.left() + 3.5, box.center().y() - height / 2, box.width() - 7, height), 3, 3
        )
        Label(action.label, theme.font).draw(
            painter, theme.ink, box.center().x(), box.center().y(), CENTRE, CENTRE
        )

    def _paint_arrow(self, painter: QPainter, centre: QPointF) -> None:
        down = 2.5 if self._shown.order.descending else -2.5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._style.theme.accent)
        painter.drawPolygon([centre + QPointF(*step) for step in ((-3, -down), (3, -down), (0, down))])
