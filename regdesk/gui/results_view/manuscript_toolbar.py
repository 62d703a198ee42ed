"""The Manuscript tab's controls: its model, its tables and figures, and the words that its text lacks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QPushButton, QWidget

from regdesk.gui.results_view.exhibits_dialog import ExhibitsDialog
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, button, captioned, tip
from regdesk.i18n import _
from regdesk.project.edits.report_edits import set_main_model
from regdesk.report.manuscript.wording import Word, words

MOST_ASKED = 5
# Of a question, and of its field, in pixels.
_WIDEST = 320


class ManuscriptToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results, export: Callable[[], None]) -> None:
        super().__init__(editor, results)
        self._export = button(_("Export to Word…"), export)
        about = _("Move any table or figure between the manuscript and the appendix.")
        self._arrange = button(_("Tables and figures…"), self._choose_exhibits, about)
        self._reword = QPushButton(_("Wording"))
        self._reword.setCheckable(True)
        self._reword.setToolTip(tip(_("What the text calls the event, and the unit of time.")))
        self._reword.toggled.connect(self.follow)
        self._model = Choice()
        self._model.edited.connect(self._set_model)
        self._choosing = captioned(_("The paper is about"), self._model)
        self._form = WordsForm(editor)
        hint = QLabel(_("Right-click a paragraph to copy it."))
        hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.lay_out(
            [self._export, self._arrange, self._reword, *self._choosing, hint], "wording", below=self._form
        )

    def follow(self) -> None:
        project, study = self._editor.project, self._results.exportable
        self._export.setEnabled(study is not None)
        self._arrange.setEnabled(study is not None)
        models: dict[int | None, str] = {each.id: project.name_of(each) for each in project.complete_models}
        for control in self._choosing:
            control.setVisible(len(models) > 1)
        if len({project.peers(each)[0].id for each in project.complete_models}) > 1:
            models[None] = _("Each outcome")
        self._model.offer(models)
        detailed = project.detailed_models
        self._model.display(detailed[0].id if len(detailed) == 1 else None)
        if study:
            every = words(study)
            self._reword.setVisible(any(not word.is_lacking for word in every))
            asked = [word for word in every if word.is_lacking or self._reword.isChecked()]
            self._form.display(asked[:MOST_ASKED])

    def _set_model(self, model_id: int | None) -> None:
        self._editor.apply(_("Choose the paper's model"), partial(set_main_model, model_id=model_id))

    def _choose_exhibits(self) -> None:
        if study := self._results.exportable:
            dialogs.show(ExhibitsDialog(self, self._editor, study))


class WordsForm(QWidget):
    """A field for each word. One that is still asked keeps its field, and so what is being typed there."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._words: dict[str, Word] = {}
        self._fields: dict[str, QLineEdit] = {}
        self._lead = QLabel(_("The text lacks these words. Type each once, and press Enter."))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow(self._lead)
        self.hide()

    def display(self, asked: list[Word]) -> None:
        self._words = {word.question: word for word in asked}
        for question, word in self._words.items():
            field = self._fields.get(question) or self._add(question)
            field.setPlaceholderText(word.example)
            if not field.isModified():
                field.setText(word.given)
        for question, field in self._fields.items():
            self._rows.setRowVisible(field, question in self._words)
        self._rows.setRowVisible(self._lead, any(word.is_lacking for word in asked))
        self.setVisible(bool(asked))

    def _add(self, question: str) -> QLineEdit:
        field = self._fields[question] = QLineEdit(maxLength=100)
        field.setMaximumWidth(_WIDEST)
        field.setAccessibleName(question)
        field.editingFinished.connect(partial(self._answer, question))
        label = self.fontMetrics().elidedText(question, Qt.TextElideMode.ElideMiddle, _WIDEST)
        self._rows.addRow(QLabel(label, textFormat=Qt.TextFormat.PlainText), field)
        return field

    def _answer(self, question: str) -> None:
        field, word = self._fields[question], self._words.get(question)
        if word and field.isModified():
            field.setModified(False)
            text = field.text()
            self._editor.apply(_("Change the wording"), lambda project: word.edit(project, text), "wording")
