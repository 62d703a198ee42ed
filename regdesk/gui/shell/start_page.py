"""What the window shows before there is any data."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from regdesk.gui.files.opening import Opener
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.widgets.icons import icon
from regdesk.i18n import _
from regdesk.project.examples import EXAMPLES

WIDTH = 1120
RECENT_SHOWN = 4


class StartPage(QScrollArea):
    def __init__(self, opener: Opener, preferences: Preferences, paste: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        own = [
            _Entry("open", _("Open a file…"), _("Excel, CSV, SPSS, Stata or a project"), opener.choose),
            _Entry("table", _("Type in data"), _("Start with an empty table"), opener.new_table),
            _Entry("paste", _("Paste data"), _("Cells copied from a spreadsheet"), paste),
        ]
        recent = [
            _Entry("report", path.name, str(path.parent), partial(opener.open, path), one_line=True)
            for path in preferences.recent[:RECENT_SHOWN]
        ]
        examples = [
            _Entry("example", _(each.title), _(each.description), partial(opener.open_example, each))
            for each in EXAMPLES
        ]

        sheet = QWidget()
        sheet.setMaximumWidth(WIDTH)
        grid = QGridLayout(sheet)
        grid.setHorizontalSpacing(36)
        grid.addLayout(_masthead(), 0, 0, 1, 2)
        grid.addLayout(_column({_("Your data"): own, _("Recent"): recent}), 1, 0)
        grid.addLayout(_column({_("Examples"): examples}), 1, 1)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)
        self.setWidget(_centred(sheet))
        self.setFocusProxy(own[0])


class _Entry(QToolButton):
    """A flat button with a title and a line that explains it."""

    def __init__(
        self, picture: str, title: str, detail: str, act: Callable[[], None], *, one_line: bool = False
    ) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.setAutoRaise(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: act())

        mark = QLabel(pixmap=icon(picture).pixmap(QSize(22, 22), self.devicePixelRatio()))
        if one_line:
            title = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 250)
            detail = self.fontMetrics().elidedText(detail, Qt.TextElideMode.ElideMiddle, 280)
        explanation = _label(detail, role=QPalette.ColorRole.PlaceholderText)
        explanation.setWordWrap(not one_line)
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 8, 8, 8)
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(12)
        grid.addWidget(mark, 0, 0, 2, 1)
        grid.addWidget(_label(title, 1.15), 0, 1)
        grid.addWidget(explanation, 1, 1)
        grid.setColumnStretch(1, 1)
        self._grid = grid

    def sizeHint(self) -> QSize:
        return self._grid.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._grid.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # The style draws no focus frame round a flat button with no text of its own.
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(self.palette().highlight().color())
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def _label(text: str, scale: float = 1, role: QPalette.ColorRole = QPalette.ColorRole.Text) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    label.setForegroundRole(role)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if scale > 1.2 else QFont.Weight.Normal)
    label.setFont(font)
    return label


def _masthead() -> QGridLayout:
    logo = QLabel()
    logo.setPixmap(icon("regdesk").pixmap(QSize(64, 64), logo.devicePixelRatio()))
    purpose = _("Regression and variable selection. Drop a data file here to begin.")
    grid = QGridLayout()
    grid.setContentsMargins(4, 0, 0, 4)
    grid.setHorizontalSpacing(16)
    grid.addWidget(logo, 0, 0, 2, 1)
    grid.addWidget(_label("RegDesk", 2.2), 0, 1)
    grid.addWidget(_label(purpose, 1.1, QPalette.ColorRole.PlaceholderText), 1, 1)
    grid.setColumnStretch(1, 1)
    return grid


def _column(groups: dict[str, list[_Entry]]) -> QVBoxLayout:
    column = QVBoxLayout()
    column.setSpacing(2)
    for title, entries in groups.items():
        if entries:
            heading = _label(title, 1.3)
            heading.setContentsMargins(8, 16, 0, 4)
            for widget in (heading, *entries):
                column.addWidget(widget)
    column.addStretch()
    return column


def _centred(sheet: QWidget) -> QWidget:
    row = QHBoxLayout()
    row.addStretch(1)
    row.addWidget(sheet, 100)
    row.addStretch(1)
    page = QWidget()
    page.setBackgroundRole(QPalette.ColorRole.Base)
    column = QVBoxLayout(page)
    column.addStretch(2)
    column.addLayout(row)
    column.addStretch(3)
    return page
