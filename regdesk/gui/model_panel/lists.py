"""The list of variables and the list of predictors, between which terms are dragged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from regdesk.gui.widgets.controls import Choice, Index, select_rows, tip
from regdesk.gui.widgets.icons import list_icon
from regdesk.project.terms import Term

Role = Qt.ItemDataRole

_MIME_TYPE = "application/x-regdesk-terms"
# Past the icon.
_TEXT_INDENT = 23


@dataclass(frozen=True)
class Entry:
    """`note` is shown in grey beside the name, `label` under it, and `about` in the tool tip.

    A `short_note` takes the note's place where the name needs the room.
    """

    term: Term
    icon: str
    note: str = ""
    about: str = ""
    label: str = ""
    dropped: bool = False
    short_note: str = ""


class TermList(QListView):
    chosen = Signal()  # by a double-click or Enter
    deleted = Signal()
    dropped = Signal(object, int)  # the terms, and the position that they were dropped at
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setIconSize(QSize(14, 14))
        self.placeholder = ""
        self._entries = _Entries(self)
        self.setModel(self._entries)
        self.setItemDelegate(_EntryDelegate(self))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.DragDrop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(110, 90)
        self.doubleClicked.connect(self.chosen)
        self.selectionModel().selectionChanged.connect(self.selected)

    @property
    def terms(self) -> list[Term]:
        return [entry.term for entry in self._entries.entries]

    @property
    def selection(self) -> list[Term]:
        spans = self.selectionModel().selection()
        rows = sorted(
            {row for i in range(spans.count()) for row in range(spans.at(i).top(), spans.at(i).bottom() + 1)}
        )
        return [self._entries.entries[row].term for row in rows]

    def display(self, entries: Sequence[Entry]) -> None:
        """The selection, the keyboard's place and the scroll position stay as far as they can."""
        # Rows of one height are laid out faster, which tells with thousands.
        self.setUniformItemSizes(not any(entry.label for entry in entries))
        if [entry.term for entry in entries] == self.terms:
            self._entries.entries = entries
            self.doItemsLayout()
            return
        selection, row, scrolled = self.selection, self.currentIndex().row(), self.verticalScrollBar().value()
        self._entries.replace(entries)
        current = self._entries.index(min(row, len(entries) - 1))
        self.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.select(selection)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.selected.emit()

    def select(self, terms: Sequence[Term]) -> None:
        wanted = set(terms)
        select_rows(self, (row for row, term in enumerate(self.terms) if term in wanted))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered or event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if not self.selection:
                self.setCurrentIndex(self.currentIndex())
            (self.chosen if entered else self.deleted).emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._entries.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(10, 0, -10, 0), flags, self.placeholder)

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(dragged := event.mimeData(), DraggedTerms):
            below = event.position().toPoint()
            below.setY(below.y() + self.sizeHintForRow(0) // 2)
            row = self.indexAt(below).row()
            event.accept()
            self.dropped.emit(dragged.terms, row if row >= 0 else len(self.terms))
        self.stopAutoScroll()
        self.setState(QListView.State.NoState)
        self.viewport().update()


class TermBox(Choice):
    """A choice of one column that also takes a dragged variable."""

    dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__(letters=6)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(isinstance(event.mimeData(), DraggedTerms))

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(dragged := event.mimeData(), DraggedTerms):
            event.accept()
            self.dropped.emit(dragged.terms)


class DraggedTerms(QMimeData):
    def __init__(self, terms: Sequence[Term]) -> None:
        super().__init__()
        self.terms = terms
        self.setData(_MIME_TYPE, b"")


class _Entries(QAbstractListModel):
    entries: Sequence[Entry] = ()

    def replace(self, entries: Sequence[Entry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        match role:
            case Role.DisplayRole:
                return str(entry.term)
            case Role.DecorationRole:
                return list_icon(entry.icon)
            case Role.UserRole:
                return entry
            case Role.AccessibleDescriptionRole:
                return f"{entry.label} {entry.about} {entry.note}"
            case Role.ToolTipRole:
                return tip(str(entry.term), entry.label, entry.about, entry.note)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.ItemIsDropEnabled
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled

    def mimeTypes(self) -> list[str]:
        return [_MIME_TYPE]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return DraggedTerms([self.entries[row].term for row in sorted(index.row() for index in indexes)])


class _EntryDelegate(QStyledItemDelegate):
    """A long name is shortened to leave room for its note. A dropped term is struck out."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 2 if index.data(Role.UserRole).label else 1
        return QSize(1, lines * option.fontMetrics.height() + 6)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """The style draws all but the texts."""
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        entry, metrics, palette = index.data(Role.UserRole), option.fontMetrics, option.palette
        ink, grey = palette.text(), palette.placeholderText()
        if option.state & QStyle.StateFlag.State_Selected:
            ink = grey = palette.highlightedText()
        line = option.rect.adjusted(_TEXT_INDENT, 3, -4, 0)
        line.setHeight(metrics.height())
        name, note = fitted_texts(entry, metrics, line.width())
        label = metrics.elidedText(entry.label, Qt.TextElideMode.ElideRight, line.width())
        painter.save()
        painter.setPen(grey.color())
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, note)
        painter.drawText(line.translated(0, line.height()), Qt.TextFlag.TextSingleLine, label)
        font = painter.font()
        font.setStrikeOut(entry.dropped)
        painter.setFont(font)
        painter.setPen((grey if entry.dropped else ink).color())
        painter.drawText(line, Qt.TextFlag.TextSingleLine, name)
        painter.restore()


def fitted_texts(entry: Entry, metrics: QFontMetrics, width: int) -> tuple[str, str]:
    """The name and the note that share this width. The name keeps a third of it, if it needs as much."""
    name, gap = str(entry.term), metrics.horizontalAdvance(" ") * 2
    crowded = metrics.horizontalAdvance(name + entry.note) + gap > width
    note = entry.short_note if crowded and entry.short_note else entry.note
    kept = min(metrics.horizontalAdvance(name), width // 3)
    note = metrics.elidedText(note, Qt.TextElideMode.ElideRight, width - kept - gap)
    room = width - metrics.horizontalAdvance(note) - gap if note else width
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room + 1), note
