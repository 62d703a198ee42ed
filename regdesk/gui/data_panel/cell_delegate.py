"""How a cell is drawn and edited."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from regdesk.data.dataset import Column, Kind
from regdesk.gui.data_panel.style import computed_fill, gap_fill, muted, stray_fill
from regdesk.gui.data_panel.table_model import TableModel, is_missing, is_stray
from regdesk.gui.widgets.cell_texts import brief_text
from regdesk.gui.widgets.controls import Index
from regdesk.i18n import _

PADDING = 5

_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class CellEditor(QLineEdit):
    """As in a spreadsheet, Left and Right leave a cell that was typed over, but not one that was opened."""

    typed_over = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.typed_over and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
        else:
            super().keyPressEvent(event)


class CellDelegate(QStyledItemDelegate):
    """It paints a cell in one call, where Qt's own delegate asks the model seven times."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, rect = option.palette, option.rect
        cell = self._model.cell(index)
        painter.save()
        if cell and is_stray(*cell):
            painter.fillRect(rect, stray_fill(palette))
        elif cell and is_missing(*cell):
            painter.fillRect(rect, gap_fill(palette))
        else:
            painter.fillRect(rect, computed_fill(palette) if cell and cell[0].formula else palette.base())
        accent = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        # See-through, so that the marks of a selected cell still show.
        if option.state & QStyle.StateFlag.State_Selected:
            accent.setAlpha(70)
            painter.fillRect(rect, accent)
        if cell:
            self._paint_text(painter, option, *cell)
        if option.state & QStyle.StateFlag.State_HasFocus:
            accent.setAlpha(255)
            painter.setPen(accent)
            painter.drawRects([rect.adjusted(0, 0, -1, -1), rect.adjusted(1, 1, -2, -2)])
        painter.restore()

    def _paint_text(self, painter: QPainter, option: QStyleOptionViewItem, column: Column, row: int) -> None:
        stray, missing, excluded = (
            is_stray(column, row),
            is_missing(column, row),
            bool(self._model.why_out(row)),
        )
        font = painter.font()
        font.setBold(stray)
        font.setItalic(missing)
        font.setStrikeOut(excluded)
        painter.setFont(font)
        painter.setPen(muted(option.palette) if missing or excluded else option.palette.text().color())
        area = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        text = painter.fontMetrics().elidedText(
            brief_text(column, row), Qt.TextElideMode.ElideRight, area.width()
        )
        painter.drawText(area, _RIGHT if column.kind is Kind.NUMERIC and not stray else _LEFT, text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = CellEditor(parent)
        editor.setAccessibleName(_("Cell value"))
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Enter passes on to the table, which stores the text and moves the cursor."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        return super().eventFilter(editor, event)
