"""What the pages of the New variable dialog have in common."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from regdesk.data.dataset import Column
from regdesk.gui.preparation.preview import FormulaPreview
from regdesk.gui.widgets.controls import Choice, caption
from regdesk.gui.widgets.layouts import form_in

W = TypeVar("W", bound=QWidget)


class Form(QWidget):
    """It builds a formula from these columns, and starts on the one that is `wanted`."""

    changed = Signal()

    def __init__(self, columns: Sequence[Column], wanted: str | None) -> None:
        super().__init__()
        self.rows = form_in(self)
        self.build(columns, wanted)

    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        raise NotImplementedError

    def definition(self) -> tuple[str, str]:
        """A name and a formula. An InputError says what is still to be chosen."""
        raise NotImplementedError

    def traits(self) -> dict[str, object]:
        """Fields of the new column that its formula does not settle."""
        return {}

    def remarks(self, preview: FormulaPreview) -> list[str]:
        """On the result, which the form may also draw."""
        return []

    def add(self, label: str, control: W) -> W:
        self.rows.addRow(caption(label, control), control)
        if isinstance(control, Choice):
            control.edited.connect(self.changed)
        return control

    def explain(self, text: str) -> None:
        self.rows.addRow(label := QLabel(text, wordWrap=True))
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
