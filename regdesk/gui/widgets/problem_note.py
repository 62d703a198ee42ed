"""A problem with the model, shown beside the control that causes it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QVBoxLayout, QWidget

from regdesk.data.detection_limits import Substitution
from regdesk.errors import InputError
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import PROBLEM_COLOUR, button, menu_button
from regdesk.gui.widgets.flow_layout import FlowLayout
from regdesk.gui.widgets.limit_menu import fill_limit_menu
from regdesk.i18n import _
from regdesk.project.edits.cleaning_edits import set_below_limit
from regdesk.project.edits.data_edits import mark_missing, mark_strays_missing

_WARNING = QColor(PROBLEM_COLOUR)


class ProblemNote(QWidget):
    """Visible only while one of its fields has a problem. A stray cell comes with the ways to mend it."""

    def __init__(self, editor: Editor, *fields: str) -> None:
        super().__init__()
        self.problem: InputError | None = None
        self._cell: tuple[str, int] | None = None
        self._editor, self._fields = editor, fields
        self._message = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._message.setMinimumWidth(1)
        self._show = button(_("Show"), self._show_cell)
        self._limit = menu_button(_("Use the limit"), self._list_substitutions)
        self._mark = button(_("Mark missing"), self._mark_cell)
        self._mark_all = button("", self._mark_column)
        self._buttons = QWidget()
        self._buttons.setLayout(row := FlowLayout())
        row.setContentsMargins(0, 0, 0, 0)
        for each in (self._show, self._limit, self._mark, self._mark_all):
            row.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(11, 6, 6, 6)
        column.addWidget(self._message)
        column.addWidget(self._buttons)
        self.hide()
        editor.problems_changed.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        tint = QColor(_WARNING)
        tint.setAlpha(36)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint)
            painter.fillRect(0, 0, 3, self.height(), _WARNING)

    def _follow(self) -> None:
        problem = next((each for each in self._editor.problems if self._is_mine(each)), None)
        self.problem, self._cell = problem, self._cell_of(problem) if problem else None
        if problem:
            strays = self._strays(*self._cell) if self._cell else 0
            self._message.setText(str(problem))
            self._mark_all.setText(_("Mark all {count}").format(count=strays))
            self._buttons.setVisible(self._cell is not None)
            self._limit.setVisible(bool(strays and self._cell and self._is_beyond_limit(*self._cell)))
            self._mark.setVisible(strays > 0)
            self._mark_all.setVisible(strays > 1)
        self.setVisible(problem is not None)

    def _is_mine(self, problem: InputError) -> bool:
        return (problem.field or ("predictors" if problem.cell else "")) in self._fields

    def _cell_of(self, problem: InputError) -> tuple[str, int] | None:
        """The cell of the open table that the problem names, if it names one."""
        cell = None if problem.field == "new_cases" else problem.cell
        return cell if cell and cell[0] in self._editor.project.data else None

    def _strays(self, name: str, row: int) -> int:
        """How many strays the cell's column has, or 0 unless the cell is still one of them."""
        strays = self._editor.project.data[name].strays
        return len(strays) if row in strays else 0

    def _is_beyond_limit(self, name: str, row: int) -> bool:
        column = self._editor.project.data[name]
        return column.cell(row) in column.limits

    def _list_substitutions(self, menu: QMenu) -> None:
        if self._cell:
            fill_limit_menu(menu, [self._editor.project.data[self._cell[0]]], self._substitute)

    def _substitute(self, names: list[str], choice: Substitution | None) -> None:
        self._editor.apply(_("Values beyond a limit"), lambda p: set_below_limit(p, names, choice))

    def _show_cell(self) -> None:
        if self._cell:
            self._editor.cell_requested.emit(*self._cell)

    def _mark_cell(self) -> None:
        if cell := self._cell:
            self._editor.apply(_("Mark missing"), lambda project: mark_missing(project, *cell))

    def _mark_column(self) -> None:
        if cell := self._cell:
            self._editor.apply(_("Mark missing"), lambda project: mark_strays_missing(project, cell[0]))
