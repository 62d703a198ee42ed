"""Asks for a few named values, each a number or one of some levels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QFrame,
    QLabel,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regdesk.data.cells import parse_number
from regdesk.errors import InputError
from regdesk.gui.widgets.controls import Choice, problem_label
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.i18n import _


@dataclass(frozen=True)
class Prompt:
    """With no levels it takes a number. With a hint, which says what that means, it may be left empty."""

    label: str
    text: str = ""
    levels: tuple[str, ...] = ()
    hint: str = ""


class ValuesDialog(QDialog):
    """`take` gets the texts that are filled in. If it raises InputError, the dialog says why and stays."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        about: str,
        prompts: Mapping[str, Prompt],
        take: Callable[[dict[str, str]], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(380)
        self._prompts, self._take = prompts, take
        self._inputs = {key: _input(prompt) for key, prompt in prompts.items()}
        self._problem = problem_label()
        self._problem.hide()

        sheet = QWidget()
        form = QFormLayout(sheet)
        form.setContentsMargins(0, 6, 0, 6)
        for key, prompt in prompts.items():
            self._inputs[key].setAccessibleName(prompt.label)
            form.addRow(QLabel(prompt.label, textFormat=Qt.TextFormat.PlainText), self._inputs[key])
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(sheet)
        buttons = ok_and_cancel(self)
        column = QVBoxLayout(self)
        column.addWidget(QLabel(about, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        for widget in (scroller, self._problem, buttons):
            column.addWidget(widget)
        if isinstance(first := next(iter(self._inputs.values()), None), QLineEdit):
            first.selectAll()

    def accept(self) -> None:
        try:
            self._take({key: text for key in self._prompts if (text := self._checked_text(key))})
        except InputError as error:
            self._problem.setText(str(error))
            self._problem.show()
        else:
            super().accept()

    def _checked_text(self, key: str) -> str:
        field, prompt = self._inputs[key], self._prompts[key]
        if isinstance(field, Choice):
            return str(field.value or "")
        text = field.text().strip()
        if parse_number(text) is None and (text or not prompt.hint):
            field.setFocus()
            field.selectAll()
            raise InputError(_("Type a number for “{name}”.").format(name=prompt.label))
        return text


def _input(prompt: Prompt) -> Choice | QLineEdit:
    if not prompt.levels:
        return QLineEdit(prompt.text, placeholderText=prompt.hint)
    choice = Choice(({"": prompt.hint} if prompt.hint else {}) | {level: level for level in prompt.levels})
    choice.display(prompt.text)
    return choice
