"""The grid of the sheet of variables: typing, copying and pasting settings."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from regdesk.data import readers
from regdesk.data.names import folded
from regdesk.errors import InputError
from regdesk.gui.data_panel import clipboard
from regdesk.gui.data_panel.style import kind_box
from regdesk.gui.data_panel.variable_model import SETTINGS, VariableModel
from regdesk.gui.widgets.controls import Index, select_rows
from regdesk.i18n import _
from regdesk.project.edits.cleaning_edits import Setting
from regdesk.spreadsheets import inert

_WIDTHS = (20, 11, 20, 9, 22, 13, 16, 9, 8)  # in digits


class VariableTable(QTableView):
    edited = Signal(object)  # the text for each line and position
    refused = Signal(str)

    def __init__(self, model: VariableModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName(_("All variables"))
        self.setWordWrap(False)
        self.setItemDelegate(_TextDelegate(self))
        self.setItemDelegateForColumn(SETTINGS.index(Setting.KIND), _KindDelegate(self))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        for position, width in enumerate(_WIDTHS):
            self.setColumnWidth(position, self.fontMetrics().horizontalAdvance("8" * width))
        model.typed.connect(self._type)

    def cells(self) -> list[tuple[int, int]]:
        """The line and position of each selected cell."""
        return sorted(
            (line, position)
            for block in self.selectionModel().selection().toList()
            for line in range(block.top(), block.bottom() + 1)
            for position in range(block.left(), block.right() + 1)
        )

    def lines(self) -> list[int]:
        return list(dict.fromkeys(line for line, _position in self.cells()))

    def go_to(self, line: int, position: int) -> None:
        """Qt's own setCurrentIndex would add to the selection while Ctrl is held."""
        index = self._model.index(line, position)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def select_lines(self, lines: Iterable[int]) -> None:
        select_rows(self, lines, self._model.columnCount() - 1)

    def copy(self) -> None:
        lines, positions = self.lines(), sorted({position for _line, position in self.cells()})
        rows = ([inert(self._model.text(line, position)) for position in positions] for line in lines)
        QGuiApplication.clipboard().setText(clipboard.tab_separated(rows))

    def paste(self) -> None:
        """One value fills the selection. A block starts at its corner, and may bring our own titles along."""
        cells, text = self.cells(), clipboard.pasted_text()
        if not cells or not text:
            return
        try:
            rows = [[_unguarded(cell) for cell in row] for row in readers.split_cells(text)]
        except InputError as error:
            self.refused.emit(str(error))
            return
        top, left = cells[0]
        if len(rows) > 1 and all(
            folded(a) == folded(b) for a, b in zip(rows[0], self._model.titles[left:], strict=False)
        ):
            del rows[0]
        if len(rows) == 1 and len(rows[0]) == 1:
            self._put(dict.fromkeys(cells, rows[0][0]))
        elif top + len(rows) > self._model.rowCount():
            message = _("The clipboard holds {count:,} lines, and there is room for {room:,} from here.")
            self.refused.emit(message.format(count=len(rows), room=self._model.rowCount() - top))
        else:
            tops = self.lines() if len(rows) == 1 else [top]
            block = [(down, across, cell) for down, row in enumerate(rows) for across, cell in enumerate(row)]
            self._put({(at + down, left + across): cell for at in tops for down, across, cell in block})

    def clear_cells(self) -> None:
        self._put(dict.fromkeys(self.cells(), ""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        for key, act in ((keys.Copy, self.copy), (keys.Paste, self.paste), (keys.Delete, self.clear_cells)):
            if event.matches(key):
                act()
                return
        super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Enter goes down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if (
            hint is QStyledItemDelegate.EndEditHint.SubmitModelCache
            and below.isValid()
            and len(self.lines()) == 1
        ):
            self.go_to(below.row(), below.column())

    def _put(self, texts: Mapping[tuple[int, int], str]) -> None:
        """What is pasted back unchanged states nothing."""
        settable = (cell for cell in texts if cell[1] < len(SETTINGS))
        self.edited.emit({cell: texts[cell] for cell in settable if texts[cell] != self._model.text(*cell)})

    def _type(self, line: int, position: int, text: str) -> None:
        """What is typed goes to every selected line, unless it is a name."""
        lines = self.lines()
        if line not in lines or SETTINGS[position] is Setting.NAME:
            lines = [line]
        self.edited.emit({(each, position): text for each in lines})


def _unguarded(cell: str) -> str:
    """Without the apostrophe that copying put before a text such as =1+1."""
    return cell[1:] if inert(cell[1:]) == cell else cell


class _TextDelegate(QStyledItemDelegate):
    """An empty cell shows, once it is opened, what to type."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        examples = {Setting.LEVEL_NAMES: _("1=Male, 2=Female"), Setting.MISSING_CODES: "999, -1"}
        return QLineEdit(parent, placeholderText=examples.get(SETTINGS[index.column()], ""))


class _KindDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = kind_box()
        box.setParent(parent)
        box.activated.connect(lambda: self.commitData.emit(box))
        box.activated.connect(lambda: self.closeEditor.emit(box))
        QTimer.singleShot(0, box, box.showPopup)
        return box

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        model.setData(index, editor.currentText())
