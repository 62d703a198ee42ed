"""The data table under a bar that folds it away."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from regdesk.gui.widgets.controls import tip
from regdesk.gui.widgets.layouts import column_in
from regdesk.i18n import _


class DataFold(QWidget):
    """The table and its bar. The `notes` on the data share the bar, and so stay in sight."""

    clicked = Signal()

    def __init__(self, table: QWidget, notes: QWidget) -> None:
        super().__init__()
        self._table = table
        self._button = QToolButton(
            autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        self._button.setText(_("Data table"))
        self._button.setToolTip(tip(_("Show or hide the data (F9).")))
        self._button.setIconSize(QSize(10, 10))
        self._button.clicked.connect(self.clicked)
        bar = QHBoxLayout()
        bar.addWidget(self._button, 0, Qt.AlignmentFlag.AlignLeft)
        bar.addWidget(notes, 1)
        column = column_in(self, 0)
        column.addLayout(bar)
        column.addWidget(table, 1)
        self.set_folded(False)

    @property
    def folded(self) -> bool:
        return not self._table.isVisibleTo(self)

    def set_folded(self, folded: bool) -> None:
        self._table.setVisible(not folded)
        self._button.setArrowType(Qt.ArrowType.RightArrow if folded else Qt.ArrowType.DownArrow)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Fixed if folded else policy.Preferred)
