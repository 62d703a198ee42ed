"""A dialog that tries its edit as the user works, off the GUI thread, and shows what comes of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLabel, QPushButton, QWidget

from regdesk.errors import InputError
from regdesk.gui.tasks.jobs import Worker
from regdesk.gui.widgets.controls import button
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.project.specification import Project
from regdesk.questions import Answer, Unanswered

T = TypeVar("T")
Edit = Callable[[Project], Project]


class Owner(Protocol):
    """Of the open project: the Controller, or an Editor."""

    @property
    def project(self) -> Project | None: ...
    def apply(self, label: str, edit: Edit) -> None: ...


class DraftDialog(QDialog):
    """OK applies the last edit that was tried, as one step to undo."""

    def __init__(self, parent: QWidget, owner: Owner, title: str) -> None:
        super().__init__(parent)
        assert owner.project
        self.setWindowTitle(title)
        self.project, self._owner = owner.project, owner
        self._worker = Worker(self)
        self._edit: Edit | None = None
        self._accepting = False
        self.message = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.answers = QHBoxLayout()
        self._retry: Callable[[], None] = lambda: None
        self.buttons = ok_and_cancel(self)
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def open(self) -> None:
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(each is self.ok)
        self.ok.setDefault(True)
        super().open()

    def try_edit(self, edit: Edit, examine: Callable[[Project], T], show: Callable[[T], None]) -> None:
        """`edit` and `examine` run on a worker, and must touch no widget."""
        before = self.project
        self._retry = partial(self.try_edit, edit, examine, show)

        def done(found: tuple[Project, T]) -> None:
            self._edit = lambda project: found[0] if project is before else edit(project)
            self.message.clear()
            show(found[1])
            if self._accepting:
                self.accept()

        self._edit, self._accepting = None, False
        self.ok.setEnabled(True)
        self._offer(())
        self._worker.start(lambda _report: (draft := edit(before), examine(draft)), done, self.refuse)

    def refuse(self, error: InputError) -> None:
        self._worker.cancel()
        self._edit = None
        self.ok.setEnabled(False)
        question = error.questions[0] if isinstance(error, Unanswered) else None
        self.message.setText(question.text if question else str(error))
        self._offer(question.answers if question else ())

    def _offer(self, answers: Sequence[Answer]) -> None:
        while item := self.answers.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for answer in answers:
            self.answers.addWidget(made := button(answer.label, partial(self._answer, answer)))
            made.setAutoDefault(False)
            made.show()
        self.answers.addStretch()

    def _answer(self, answer: Answer) -> None:
        """Apply the answer and try again. It is about the data, so it stands even after Cancel."""
        self._owner.apply(answer.label, answer.edit)
        self.project = self._owner.project or self.project
        self._retry()

    def accept(self) -> None:
        """Pressed while the edit is still being tried, OK waits for it."""
        self._accepting = self.busy
        if self._edit:
            self.commit(self.windowTitle(), self._edit)

    def commit(self, label: str, edit: Edit) -> None:
        self._worker.cancel()
        super().accept()
        self._owner.apply(label, edit)

    def reject(self) -> None:
        self._worker.cancel()
        super().reject()
