"""What new data would change, shown before they do."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QScrollArea, QVBoxLayout, QWidget

from regdesk.gui.widgets.dialogs import Answer

_WIDTH = 640
_TALLEST = 420


class ChangesDialog(QDialog):
    """Lists the changes under headings, above the answers, of which the first is the default.

    A line that begins with a space is a detail of the one above.
    """

    def __init__(
        self,
        parent: QWidget,
        headline: str,
        sections: Mapping[str, Sequence[str]],
        advice: str,
        answers: Sequence[Answer],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("RegDesk")
        body = _label("".join(_section(heading, lines) for heading, lines in sections.items()))
        body.setMargin(10)
        body.setAlignment(Qt.AlignmentFlag.AlignTop)
        body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        area = QScrollArea(widgetResizable=True)
        area.setAccessibleName(headline)
        area.setWidget(body)
        area.setMinimumSize(_WIDTH, min(body.heightForWidth(_WIDTH - 30) + 10, _TALLEST))
        box = QDialogButtonBox()
        column = QVBoxLayout(self)
        column.addWidget(_label(f"<b>{escape(headline)}</b>"))
        column.addWidget(area, 1)
        column.addWidget(_label(escape(advice)))
        column.addWidget(box)
        for answer in answers:
            button = box.addButton(answer.label, QDialogButtonBox.ButtonRole(answer.role.value))
            button.clicked.connect(self.accept)
            button.clicked.connect(lambda _checked=False, then=answer.then: then())
            if answer is answers[0]:
                button.setDefault(True)
                button.setFocus()


def _label(html: str) -> QLabel:
    return QLabel(html, textFormat=Qt.TextFormat.RichText, wordWrap=True)


def _section(heading: str, lines: Sequence[str]) -> str:
    items = (
        f"<div style='margin-left: {32 if line[0] == ' ' else 12}px'>{escape(line)}</div>" for line in lines
    )
    return f"<div><b>{escape(heading)}</b></div>{''.join(items)}<div style='font-size: 6px'>&nbsp;</div>"
