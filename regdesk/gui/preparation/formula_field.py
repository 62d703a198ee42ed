"""Where a formula is typed, and its fault marked."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from regdesk.data.formulas.syntax import FormulaError
from regdesk.errors import InputError

_FAULT = QColor(213, 94, 0, 90)


class FormulaField(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 14)

    @property
    def formula(self) -> str:
        return self.toPlainText()

    def display(self, formula: str) -> None:
        self.setPlainText(formula)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def write(self, text: str, closing: str = "") -> None:
        """At the cursor, which stays before `closing`. Those two go around anything selected."""
        cursor = self.textCursor()
        cursor.insertText(text + (cursor.selectedText() + closing if closing else ""))
        cursor.setPosition(cursor.position() - len(closing))
        self.setTextCursor(cursor)
        self.setFocus()

    def mark(self, error: InputError | None) -> None:
        marks = []
        if isinstance(error, FormulaError) and (formula := self.formula):
            # What is missing at the end has no character of its own.
            span = min(error.span[0], len(formula.rstrip()) - 1), error.span[1]
            # Qt counts in UTF-16.
            start, end = (len(formula[:place].encode("utf-16-le", "replace")) // 2 for place in span)
            cursor, style = QTextCursor(self.document()), QTextCharFormat()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            style.setBackground(_FAULT)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor, mark.format = cursor, style
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter is the dialog's."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        else:
            super().keyPressEvent(event)
