"""Small widgets of the data panel, and colours that suit a light or a dark palette."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QComboBox, QLabel

from regdesk.data.dataset import Kind
from regdesk.plotting.theme import mixed

_COMPUTED = QColor("#a069c9")
_WARNING = QColor("#e69f00")


def kind_box() -> QComboBox:
    """Its items are in the order of `Kind`."""
    box = QComboBox()
    box.addItems([kind.label for kind in Kind])
    return box


def plain_label(*, wrap: bool = True) -> QLabel:
    return QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


def muted(palette: QPalette) -> QColor:
    return mixed(palette.base().color(), palette.text().color(), 0.62)


def gap_fill(palette: QPalette) -> QColor:
    return mixed(palette.base().color(), palette.text().color(), 0.1)


def computed_fill(palette: QPalette) -> QColor:
    return mixed(palette.base().color(), _COMPUTED, 0.09)


def stray_fill(palette: QPalette) -> QColor:
    return mixed(palette.base().color(), _WARNING, 0.4)
