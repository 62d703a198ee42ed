"""The Manuscript tab's controls: its model, its tables and figures, and the words that its text lacks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QLabel, QPushButton, QWidget

from regdesk.gui.results_view.exhibits_dialog import ExhibitsDialog
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, TypedField, button, captioned, tip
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
        study = self._results.exportable
        # The click itself may commit a word, whose refit must not disable the button under the pointer.
        self._export.setEnabled(study is not None or self._results.pending)
        self._arrange.setEnabled(study is not None)
        self._offer_models()
        if study:
            self._ask(words(study))

    def _offer_models(self) -> None:
        project = self._editor.project
        models: dict[int | None, str] = {each.id: project.name_of(each) for each in project.complete_models}
        for control in self._choosing:
            control.setVisible(len(models) > 1)
        if len({project.peers(each)[0].id for each in project.complete_models}) > 1:
            models[None] = _("Each outcome")
        self._model.offer(models)
        detailed = project.detailed_models
        self._model.display(detailed[0].id if len(detailed) == 1 else None)

    def _ask(self, every: list[Word]) -> None:
        lacking = [word for word in every if word.is_lacking][:MOST_ASKED]
        known = [word for word in every if not word.is_lacking][:MOST_ASKED]
        self._reword.setVisible(bool(known))
        self._form.display(lacking + known if self._reword.isChecked() else lacking)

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
        self._fields: dict[str, WordField] = {}
        self._lead = QLabel(_("The text lacks these words. Type each once, and press Enter."), wordWrap=True)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._rows.addRow(self._lead)
        self.hide()

    def display(self, asked: list[Word]) -> None:
        by_question = {word.question: word for word in asked}
        for question in by_question:
            if question not in self._fields:
                self._add(question)
        for question, field in self._fields.items():
            field.display(by_question.get(question))
            self._rows.setRowVisible(field, question in by_question)
        self._rows.setRowVisible(self._lead, any(word.is_lacking for word in asked))
        self.setVisible(bool(asked))

    def _add(self, question: str) -> None:
        field = self._fields[question] = WordField(self._editor)
        field.setAccessibleName(question)
        shortened = self.fontMetrics().elidedText(question, Qt.TextElideMode.ElideMiddle, _WIDEST)
        label = QLabel(shortened, textFormat=Qt.TextFormat.PlainText)
        label.setToolTip(tip(question))
        self._rows.addRow(label, field)


class WordField(TypedField):
    """The user's answer for one word."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._word: Word | None = None
        self.setMaxLength(100)
        self.setMaximumWidth(_WIDEST)

    def display(self, word: Word | None) -> None:
        """None while it is not asked."""
        self._word = word
        if word:
            self.setPlaceholderText(word.example)
            if not self.isModified():
                self.setText(word.given)

    def commit(self) -> None:
        if (word := self._word) and self.isModified():
            self.setModified(False)
            text = self.text()
            self._editor.apply(_("Change the wording"), lambda project: word.edit(project, text), "wording")
