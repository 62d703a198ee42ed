"""Asks which of the report's tables and figures stand in the manuscript."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QVBoxLayout, QWidget

from regdesk.analysis.study import Study
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.gui.state.editor import Editor
from regdesk.gui.tasks.jobs import Worker
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.tick_list import TickList
from regdesk.i18n import _
from regdesk.project.edits.report_edits import move_exhibits
from regdesk.report.placement import Placed
from regdesk.report.registry import exhibits


class ExhibitsDialog(QDialog):
    """A tick for each table and figure. A worker lists them, since that builds the whole appendix."""

    def __init__(self, parent: QWidget, editor: Editor, study: Study) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Tables and figures"))
        self.resize(620, 520)
        self._editor = editor
        self._first_ticked: set[str] = set()
        self._about = QLabel(_("Working…"), textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.list: TickList[str] = TickList()
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAccessibleName(self.windowTitle())
        column = QVBoxLayout(self)
        for widget in (self._about, self.list, dialogs.ok_and_cancel(self)):
            column.addWidget(widget)
        self._worker = Worker(self)
        self._worker.start(lambda _report: exhibits(study), self._show, self._fail)
        self.finished.connect(self._worker.cancel)

    def accept(self) -> None:
        ticked = set(self.list.ticked)
        moved = {name: name in ticked for name in sorted(ticked ^ self._first_ticked)}
        self._editor.apply(_("Move tables and figures"), partial(move_exhibits, in_manuscript=moved))
        super().accept()

    def _show(self, found: list[Placed]) -> None:
        self._about.setText(_("Those that are ticked stand in the manuscript, and the rest in the appendix."))
        for each in sorted(found, key=lambda each: not each.in_manuscript):
            assert isinstance(each.block, Table | Figure)
            label = _("Table: {title}") if isinstance(each.block, Table) else _("Figure: {title}")
            self.list.add(each.name, label.format(title=plain(each.block.title)), each.in_manuscript)
        self._first_ticked = set(self.list.ticked)

    def _fail(self, error: InputError) -> None:
        self._about.setText(str(error))
