"""Choosing several levels as the event, as for an endpoint of relapse or death."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLabel, QVBoxLayout, QWidget

from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import _


class EventsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        levels: Sequence[str],
        events: Collection[str],
        then: Callable[[tuple[str, ...]], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Event"))
        self._boxes = {level: QCheckBox(literal(level)) for level in levels}
        self._buttons = ok_and_cancel(self)
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(_("Tick every value that counts as the event.")))
        for level, box in self._boxes.items():
            box.setChecked(level in events)
            box.toggled.connect(self._follow)
            layout.addWidget(box)
        layout.addWidget(self._buttons)
        self.accepted.connect(lambda: then(self._events))
        self._follow()

    @property
    def _events(self) -> tuple[str, ...]:
        return tuple(level for level, box in self._boxes.items() if box.isChecked())

    def _follow(self) -> None:
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self._events))
