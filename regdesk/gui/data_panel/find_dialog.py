"""Find and replace, in a small window that leaves the table in use."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout

from regdesk.arrays import Mask
from regdesk.data.dataset import Column
from regdesk.data.searching import Search, matches
from regdesk.gui.data_panel.bulk_editor import BulkEditor
from regdesk.gui.data_panel.style import plain_label
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.state.controller import Controller
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.gui.widgets.controls import button
from regdesk.i18n import _, ngettext
from regdesk.project.edits.cleaning_edits import replace_cells
from regdesk.project.specification import Project
from regdesk.report.words import sentences

Found = Mapping[Column, Mask]


class FindDialog(QDialog):
    """The search runs on a worker, and a button that is pressed meanwhile acts when it ends."""

    def __init__(self, controller: Controller, model: TableModel, table: Table) -> None:
        super().__init__(table)
        self.setWindowTitle(_("Find and replace"))
        self._model, self._table = model, table
        self._worker, self._editor = Worker(self), BulkEditor(controller, self)
        self._asked: tuple[Search, tuple[Column, ...]] | None = None
        self._found: Found = {}
        self._waiting: Callable[[], None] | None = None
        self._outcome = ""
        self.text, self.new = QLineEdit(), QLineEdit()
        self.scope = QComboBox()
        self.scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scope.addItems(["", _("All columns")])
        # On by default, or replacing 99 would also change 199.
        self.whole = QCheckBox(_("&Whole cell"))
        self.whole.setChecked(True)
        self.match_case = QCheckBox(_("Match &case"))
        self.status = plain_label()
        self.next = button(_("Find &next"), lambda: self._when_found(self._go_to_next))
        self.one = button(_("&Replace"), lambda: self._when_found(self._replace_one))
        self.all = button(_("Replace &all"), lambda: self._when_found(self._replace_all))
        self._lay_out()
        for changed in (
            self.text.textChanged,
            self.scope.currentIndexChanged,
            self.whole.toggled,
            self.match_case.toggled,
        ):
            changed.connect(self._restart)
        self._editor.refused.connect(self.status.setText)
        controller.opened.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._worker.busy or self._editor.busy

    def begin(self) -> None:
        self.text.setFocus()
        self.text.selectAll()
        self._restart()

    def follow(self) -> None:
        """Count again if the search, the cells or the cursor's column has changed."""
        if not self.isVisible():
            return
        current = self._model.column(self._table.currentIndex().column())
        self.scope.setItemText(0, _("This column: {name}").format(name=current.name if current else "—"))
        columns = self._model.dataset.columns if self.scope.currentIndex() else (current,) if current else ()
        search = self._search()
        if (search, columns) == self._asked:
            return
        self._asked, self._waiting, self._outcome = (search, columns), None, ""

        def work(report: Report) -> tuple[Found, str]:
            found = _find(columns, search, report)
            inside = (
                _find(columns, Search(search.text, False, search.match_case), report)
                if search.whole and not found
                else {}
            )
            return found, _summary(search, found, inside)

        self.status.setText(_("Searching…"))
        self._worker.start(work, self._show, lambda error: self._show(({}, str(error))))

    def _lay_out(self) -> None:
        options, buttons, form = QHBoxLayout(), QHBoxLayout(), QFormLayout()
        options.addWidget(self.whole)
        options.addWidget(self.match_case, 1)
        form.addRow(_("&Find:"), self.text)
        form.addRow(_("Re&place with:"), self.new)
        form.addRow(_("&In:"), self.scope)
        form.addRow("", options)
        for each in (self.next, self.one, self.all, button(_("Close"), self.close)):
            each.setAutoDefault(False)
            buttons.addWidget(each)
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.status)
        layout.addLayout(buttons)
        self.next.setDefault(True)
        # Above the table, so that it hides no cell that it finds.
        top = max(
            self._table.mapToGlobal(QPoint()).y() - self.sizeHint().height() - 40, self._table.window().y()
        )
        self.move(self._table.mapToGlobal(QPoint()).x(), top)

    def _search(self) -> Search:
        return Search(self.text.text(), self.whole.isChecked(), self.match_case.isChecked())

    def _restart(self) -> None:
        self._asked = None
        self.follow()

    def _show(self, result: tuple[Found, str]) -> None:
        self._found, summary = result
        self.status.setText(str(sentences(self._outcome, summary)))
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting()

    def _when_found(self, act: Callable[[], None]) -> None:
        self._table.commit_edit()
        if self._worker.busy:
            self._waiting = act
        else:
            act()

    def _go_to_next(self) -> None:
        self._table.go_to_next(lambda column: np.flatnonzero(self._found.get(column, ())))

    def _replace_one(self) -> None:
        """Only a cell that the user has seen: elsewhere, this goes to the next."""
        cell = self._model.cell(self._table.currentIndex())
        if cell and not cell[0].formula and cell[0] in self._found and self._found[cell[0]][cell[1]]:
            only = np.arange(len(cell[0])) == cell[1]
            self._replace({cell[0]: only}, lambda: self._when_found(self._go_to_next))
        else:
            self._go_to_next()

    def _replace_all(self) -> None:
        found = {column: rows for column, rows in self._found.items() if not column.formula}
        count = _count(found)

        def tell() -> None:
            self._restart()
            self._outcome = ngettext("{count:,} cell replaced.", "{count:,} cells replaced.", count).format(
                count=count
            )

        if found:
            self._replace(found, tell)

    def _replace(self, found: Found, done: Callable[[], None]) -> None:
        search, new = self._search(), self.new.text()

        def edit(project: Project, progress: Report) -> Project:
            rows = {column.name: np.flatnonzero(mask) for column, mask in found.items()}
            return replace_cells(project, rows, search, new, progress)

        self._editor.apply(_("Replace"), len(found), edit, done)


def _find(columns: tuple[Column, ...], search: Search, report: Report) -> Found:
    found = {}
    for column in columns:
        report(None)
        if (rows := matches(column, search)).any():
            found[column] = rows
    return found


def _count(found: Found) -> int:
    return sum(int(np.count_nonzero(rows)) for rows in found.values())


def _summary(search: Search, found: Found, inside: Found) -> str:
    """`inside` holds the cells that only contain the text."""
    if count := _count(inside):
        return ngettext(
            "No whole cell matches, but {count:,} contains this text.",
            "No whole cell matches, but {count:,} contain this text.",
            count,
        ).format(count=count)
    count = _count(found)
    if not search.text.strip() and search.whole:
        message = ngettext("{count:,} cell is empty.", "{count:,} cells are empty.", count)
    else:
        message = ngettext("{count:,} cell matches.", "{count:,} cells match.", count)
    computed = _count({column: rows for column, rows in found.items() if column.formula})
    remark = ngettext(
        "{count:,} is computed, and cannot be replaced.",
        "{count:,} are computed, and cannot be replaced.",
        computed,
    )
    return str(sentences(message.format(count=count), remark.format(count=computed) if computed else ""))
