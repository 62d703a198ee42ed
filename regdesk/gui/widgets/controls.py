"""Small input widgets. Each emits `edited` for the user's changes only, and `display` never emits."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from regdesk.data.cells import parse_number
from regdesk.i18n import _

# What Qt hands to a model or a delegate.
Index = QModelIndex | QPersistentModelIndex
_Key = QKeySequence.StandardKey
PROBLEM_COLOUR = "#d55e00"


def tip(*lines: str) -> str:
    """A tool tip that wraps, and that never reads users' text as HTML."""
    return f"<p>{'<br>'.join(escape(line) for line in lines if line)}</p>" if any(lines) else ""


def select_rows(view: QAbstractItemView, rows: Iterable[int], last_column: int = 0) -> None:
    """Neighbours make one range, since Qt is slow with thousands."""
    chosen, model, selection = set(rows), view.model(), QItemSelection()
    firsts = sorted(row for row in chosen if row - 1 not in chosen)
    lasts = sorted(row for row in chosen if row + 1 not in chosen)
    for first, last in zip(firsts, lasts, strict=True):
        selection.select(model.index(first, 0), model.index(last, last_column))
    view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def button(text: str, act: Callable[[], object], explanation: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip(explanation))
    made.clicked.connect(lambda: act())
    return made


def menu_button(text: str, fill: Callable[[QMenu], None], explanation: str = "") -> QPushButton:
    """Its menu is filled each time that it opens."""
    made = QPushButton(text)
    made.setToolTip(tip(explanation))
    menu = QMenu(made)

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    made.setMenu(menu)
    return made


def caption(text: str, buddy: QWidget, *, bold: bool = False) -> QLabel:
    """A label whose shortcut leads to `buddy`, and which names it for screen readers."""
    label = QLabel(textFormat=Qt.TextFormat.PlainText)
    label.setToolTip(buddy.toolTip())
    label.setBuddy(buddy)
    set_caption(label, text)
    font = label.font()
    font.setBold(bold)
    label.setFont(font)
    return label


def problem_label() -> QLabel:
    """A label in which a dialog says why it cannot accept."""
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setStyleSheet(f"color: {PROBLEM_COLOUR}")
    return label


def set_caption(label: QLabel, text: str) -> None:
    """Change a caption, and with it the name of its control."""
    label.setText(text)
    label.buddy().setAccessibleName(text.replace("&", ""))


def captioned(text: str, control: QWidget) -> tuple[QLabel, QWidget]:
    return caption(text, control), control


class Choice(QComboBox):
    edited = Signal(object)

    def __init__(self, labels: Mapping[Any, str] | None = None, letters: int = 12) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=letters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._values: list[Any] = []
        self._labels: Mapping[Any, str] = {}
        self.offer(labels or {})
        self.activated.connect(self._emit)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, labels: Mapping[Any, str]) -> None:
        if list(labels.items()) != list(self._labels.items()):
            self._values, self._labels = list(labels), labels
            self.clear()
            self.addItems(list(labels.values()))

    def display(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._labels else -1)

    def showPopup(self) -> None:
        # A list that scrolls, where the default is a menu as tall as the screen.
        self.setStyleSheet("QComboBox { combobox-popup: 0 }")
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        # A widget with a style sheet keeps its colours when the theme changes.
        self.setStyleSheet("")

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past the box must not change the model."""
        event.ignore()

    def _emit(self) -> None:
        self.edited.emit(self.value)


class Switch(QCheckBox):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.clicked.connect(self._emit)

    def display(self, value: object) -> None:
        self.setChecked(bool(value))

    def _emit(self) -> None:
        self.edited.emit(self.isChecked())


@dataclass(frozen=True)
class NumberRule:
    """The numbers that a field takes, and a sentence that asks for one. `scale` is 100 for a percentage."""

    accepts: Callable[[float], bool]
    request: str
    whole: bool = False
    scale: int = 1


def whole_numbers(least: int, most: int) -> NumberRule:
    request = _("Type a whole number from {least:,} to {most:,}.").format(least=least, most=most)
    return NumberRule(lambda number: least <= number <= most and number.is_integer(), request, whole=True)


class TypedField(QLineEdit):
    """A field that is committed by Enter, by leaving it, and before the project is saved or exported."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        """Unless something is being typed, Undo and Redo are the window's."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undoing = event.matches(_Key.Undo) or event.matches(_Key.Redo)
            if undoing and not self.isModified():
                return False
        return super().event(event)


class NumberField(TypedField):
    """A field for one number. With `blank`, the text that stands for none, it may be left empty."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, allowed: NumberRule, blank: str = "") -> None:
        super().__init__(blank)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 10) + 8)
        self._allowed = allowed
        self._value: float | None = None
        self._shown = ""

    def display(self, value: float | None) -> None:
        """The same value again leaves alone what is being typed."""
        if value != self._value:
            self._value = value
            self._shown = "" if value is None else f"{value * self._allowed.scale:.15g}"
            self.setText(self._shown)

    def commit(self) -> None:
        typed, allowed = self.text().strip(), self._allowed
        self.setText(self._shown)
        if typed == self._shown:
            return
        number = parse_number(typed.rstrip("%％") if allowed.scale == 100 else typed)
        if not typed and self.placeholderText():
            self.edited.emit(None)
        elif number is not None and allowed.accepts(number):
            self.edited.emit(int(number) if allowed.whole else number / allowed.scale)
        else:
            message = _("“{text}” was not taken. {request}").format(text=typed, request=allowed.request)
            self.refused.emit(message if typed else allowed.request)
