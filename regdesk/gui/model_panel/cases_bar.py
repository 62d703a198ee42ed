"""The inclusion criteria and case counts in force, each a way into its dialog."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from regdesk.gui.preparation.counts_dialog import CountsDialog
from regdesk.gui.preparation.rules_dialog import RulesDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import button, tip
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.menu_items import literal
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _, listed
from regdesk.report.dataset.preparation import formula_text


class CasesBar(QWidget):
    """It takes no room while there are none."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._rules = button("", self._edit_rules)
        self._counts = button("", lambda: dialogs.show(CountsDialog(self, editor)))
        column = column_in(self, 4)
        for each in (self._rules, self._counts):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            column.addWidget(each)
        column.addWidget(ProblemNote(editor, "rules", "counts"))
        self.hide()
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        project = self._editor.project
        rules, counts = [*map(formula_text, project.rules_of(self._editor.spec))], project.data.counts
        for each, text in (
            (self._rules, _("Included: {rules}").format(rules=listed(rules)) if rules else ""),
            (self._counts, _("Cases counted by {name}").format(name=counts.name) if counts else ""),
        ):
            room = self.fontMetrics().horizontalAdvance("8" * 42)
            each.setText(literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)))
            each.setToolTip(tip(text))
            each.setVisible(bool(text))
        self.setVisible(bool(rules or counts))

    def _edit_rules(self) -> None:
        model = self._editor.model
        dialogs.show(RulesDialog(self, self._editor, model.id if model.spec.rules else None))
