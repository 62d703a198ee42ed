"""Asks which prediction to keep as a new variable, and by what name."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QLineEdit, QWidget

from regdesk.data.edits import unique_name
from regdesk.errors import InputError
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, caption, problem_label
from regdesk.i18n import _, pgettext
from regdesk.project.edits.data_edits import new_column_name
from regdesk.report.prediction.saving import Variable


class SavingDialog(QDialog):
    def __init__(self, parent: QWidget, editor: Editor, variables: Mapping[str, Variable]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Save as variable"))
        self.setMinimumWidth(420)
        self._editor = editor
        self._which = Choice({each: each.label for each in variables.values()}, letters=24)
        self._name = QLineEdit()
        self._problem = problem_label()
        about = _(
            "Every row that has the predictors gets a value, validation rows too. The values stay as they are"
            " if the model changes."
        )
        form = QFormLayout(self)
        form.addRow(QLabel(about, wordWrap=True))
        form.addRow(caption(_("Prediction"), self._which), self._which)
        form.addRow(caption(pgettext("variable", "Name"), self._name), self._name)
        form.addRow(self._problem)
        form.addRow(dialogs.ok_and_cancel(self))
        self._which.edited.connect(self._offer_name)
        self._offer_name()

    def accept(self) -> None:
        try:
            name = new_column_name(self._editor.project.data, self._name.text())
        except InputError as error:
            self._problem.setText(str(error))
            return
        self._editor.apply(self.windowTitle(), partial(self._which.value.added_to, name=name), "saved")
        self._editor.cell_requested.emit(name, 0)
        super().accept()

    def _offer_name(self) -> None:
        """Suggest a name for the chosen prediction, unless the user has typed one."""
        if not self._name.isModified():
            self._name.setText(unique_name(self._which.value.name, self._editor.project.data.by_name))
