"""Choosing the column that says how many cases each row stands for."""

from functools import partial

from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from regdesk.data.inclusion import include
from regdesk.gui.preparation.choices import holds_numbers
from regdesk.gui.preparation.draft_dialog import DraftDialog, Owner
from regdesk.gui.widgets.controls import Choice, caption
from regdesk.i18n import _
from regdesk.project.edits.formula_edits import set_counts
from regdesk.project.specification import Project


class CountsDialog(DraftDialog):
    def __init__(self, parent: QWidget, owner: Owner) -> None:
        super().__init__(parent, owner, _("Case counts"))
        data = self.project.data
        names = {
            column.name: column.name for column in data.columns if column.counts or holds_numbers(column)
        }
        self.column = Choice({None: _("None: each row is one case"), **names}, 30)
        self.column.display(data.counts.name if data.counts else None)
        about = _(
            "For a frequency table, as Weight Cases in SPSS. A row counts as if it were repeated so often."
        )
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(about, wordWrap=True))
        for widget in (caption(_("&Column of counts"), self.column), self.column, self.message, self.buttons):
            layout.addWidget(widget)
        self.column.edited.connect(self._try)
        self._try()

    def _try(self) -> None:
        self.try_edit(partial(set_counts, name=self.column.value), _total, self.message.setText)


def _total(project: Project) -> str:
    total = include(project.data, project.excluded).total
    return _("Rows: {rows:,}. Cases: {cases:,}.").format(rows=project.data.rows, cases=total)
