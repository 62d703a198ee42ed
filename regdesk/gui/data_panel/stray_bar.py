"""The bar that offers the ways to deal with stray cells, for as long as there are any."""

from collections.abc import Iterable, Mapping

from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from regdesk.data.dataset import Column, Dataset
from regdesk.gui.data_panel.style import plain_label, stray_fill
from regdesk.gui.data_panel.table_model import is_stray
from regdesk.i18n import _, listed, ngettext


class StrayBar(QWidget):
    def __init__(self, actions: Iterable[QAction], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.label = plain_label()
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons = {action: QToolButton() for action in actions}
        self._box, self._row = QHBoxLayout(self), QHBoxLayout()
        self._box.setContentsMargins(8, 2, 4, 2)
        self._box.addWidget(self.label, 1)
        self._box.addLayout(self._row)
        for action, button in self.buttons.items():
            button.setDefaultAction(action)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            self._row.addWidget(button)
        self.hide()

    def show_strays(
        self, data: Dataset, cursor: tuple[Column, int] | None, offered: Mapping[QAction, bool]
    ) -> None:
        counts = {column.name: len(column.strays) for column in data.columns if len(column.strays)}
        self.setVisible(bool(counts))
        for action, button in self.buttons.items():
            button.setVisible(offered[action])
        if cursor and is_stray(*cursor):
            column, row = cursor
            message = _("“{cell}” in row {row} is not a number. Type over it, or mark it as missing.")
            if column.cell(row) in column.limits:
                message = _("“{cell}” in row {row} is beyond a limit.")
            self.label.setText(message.format(cell=" ".join(column.cell(row)[:30].split()), row=row + 1))
        else:
            total = sum(counts.values())
            message = ngettext(
                "{count:,} cell in {columns} is not a number.",
                "{count:,} cells in {columns} are not numbers.",
                total,
            )
            self.label.setText(message.format(count=total, columns=listed(counts, most=3)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the buttons would leave the message little room, they go under it."""
        wide = self.width() >= self.fontMetrics().horizontalAdvance("0" * 80)
        direction = QHBoxLayout.Direction
        self._box.setDirection(direction.LeftToRight if wide else direction.TopToBottom)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), stray_fill(self.palette()))
