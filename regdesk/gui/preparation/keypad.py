"""Names, values, signs and functions to click into a formula."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas.functions import FUNCTIONS
from regdesk.data.formulas.syntax import name_literal
from regdesk.gui.preparation import choices
from regdesk.gui.preparation.formula_field import FormulaField
from regdesk.gui.widgets.controls import caption, menu_button, tip
from regdesk.gui.widgets.icons import list_icon
from regdesk.gui.widgets.menu_items import add_command, add_remark, literal
from regdesk.i18n import _
from regdesk.report.dataset.preparation import formula_text

_KEYS = ("7 8 9 / ( ) < <=", "4 5 6 * ^ , > >=", "1 2 3 - = != and or", "0 . ⌫ + not")
_TIGHT = "0123456789.^()"


class Keypad(QWidget):
    def __init__(self, columns: Sequence[Column], field: FormulaField) -> None:
        super().__init__()
        self._columns, self._field = columns, field
        self.names, self.functions = QListWidget(), QListWidget()
        self.names.setIconSize(QSize(14, 14))
        for column in columns:
            QListWidgetItem(list_icon("term" if column.formula else column.kind), column.name, self.names)
        for function in FUNCTIONS.values():
            QListWidgetItem(function.usage, self.functions).setToolTip(tip(_(function.purpose)))
        self._purpose = QLabel(
            _("Click names, signs and functions to put them in the formula."), wordWrap=True
        )
        self._purpose.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.functions.setMouseTracking(True)
        self.functions.entered.connect(lambda index: self._explain(index.row()))
        for view, write in ((self.names, self._write_name), (self.functions, self._write_function)):
            view.clicked.connect(lambda index, write=write: write(index.row()))
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """In a list, Enter does what a click does."""
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        view = next((view for view in (self.names, self.functions) if view.hasFocus()), None)
        if entered and view and view.currentRow() >= 0:
            view.clicked.emit(view.currentIndex())
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        keys = QGridLayout()
        keys.setSpacing(2)
        for row, line in enumerate(_KEYS):
            for position, key in enumerate(line.split()):
                made = QToolButton()
                made.setText(formula_text(key).replace("/", "÷").replace("⌫", "←"))
                made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                made.clicked.connect(partial(self._press, key))
                keys.addWidget(made, row, position)
                keys.setColumnStretch(position, 1)
        levels = menu_button(_("Levels"), self._list_levels, _("Of the categorical variable last clicked."))
        keys.addWidget(levels, 3, 5, 1, 3)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(caption(_("&Variables"), self.names), 0, 0)
        grid.addWidget(caption(_("F&unctions"), self.functions), 0, 1)
        grid.addWidget(self.names, 1, 0)
        grid.addWidget(self.functions, 1, 1)
        grid.addWidget(self._purpose, 2, 0, 1, 2)
        grid.addLayout(keys, 3, 0, 1, 2)

    def _press(self, key: str) -> None:
        cursor = self._field.textCursor()
        if key == "⌫":
            cursor.deletePreviousChar()
        elif key == ")" and self._closes(cursor):
            self._field.moveCursor(QTextCursor.MoveOperation.Right)
        elif key == "(":
            self._field.write("(", ")")
        else:
            self._field.write(key if key in _TIGHT else ", " if key == "," else f" {key} ")

    def _closes(self, cursor: QTextCursor) -> bool:
        """Whether the cursor stands before a closing bracket, which came with its opening one."""
        return self._field.document().characterAt(cursor.position()) == ")"

    def _write_name(self, row: int) -> None:
        self._field.write(name_literal(self._columns[row].name))

    def _write_function(self, row: int) -> None:
        self._explain(row)
        self._field.write(f"{[*FUNCTIONS][row]}(", ")")

    def _explain(self, row: int) -> None:
        self._purpose.setText(_([*FUNCTIONS.values()][row].purpose))

    def _list_levels(self, menu: QMenu) -> None:
        column = self._columns[row] if (row := self.names.currentRow()) >= 0 else None
        for level in choices.few_levels(column) if column and column.kind is Kind.FACTOR else ():
            assert column
            add_command(
                menu, literal(level), partial(self._field.write, choices.level_literal(column, level))
            )
        if menu.isEmpty():
            add_remark(menu, _("Click a categorical variable first."))
