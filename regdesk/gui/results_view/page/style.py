"""What every block of a page is built with, and the small widgets that they share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontInfo, QKeyEvent, QKeySequence, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMenu, QPushButton, QToolButton, QVBoxLayout

from regdesk.document.action import Action
from regdesk.document.text import Text, as_html, plain
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import _
from regdesk.plotting.label import Label, bold
from regdesk.plotting.theme import Theme


class Requests(QObject):
    """What the user asks of the window from within a page."""

    acted = Signal(object)
    rows_chosen = Signal(object)
    exclude_requested = Signal(object)
    enlarge = Signal(object, object)  # a Figure, and the place of one plot in it or None
    figure_settings = Signal(object)
    copy_figure = Signal(object)
    export_figure = Signal(object)
    reveal = Signal(QPoint)  # scroll to this point of the screen


@dataclass
class SortState:
    """How a table is sorted and paged. It outlives the table, so a refit does not lose the user's place."""

    column: int | None = None
    descending: bool = False
    page: int = 0


@dataclass(frozen=True)
class PageStyle:
    theme: Theme
    decimals: int
    width: int
    requests: Requests
    orders: dict[tuple[str, ...], SortState]
    selection: RowSelection
    # The height that plots are sized for.
    height: int

    @property
    def em(self) -> int:
        return QFontInfo(self.theme.font).pixelSize()


class TextLabel(QLabel):
    """Wrapped, selectable text of a fixed width."""

    def __init__(self, text: Text, font: QFont, colour: QColor, width: int) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setFont(font)
        # Left alone, a sentence that begins with an Arabic or Hebrew name would run from right to left.
        self.setText(f'<div dir="ltr" style="line-height:112%">{as_html(text)}</div>')
        self.setAccessibleName(plain(text))
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, colour)
        palette.setColor(QPalette.ColorRole.Text, colour)
        self.setPalette(palette)
        self.setFixedSize(width, self.heightForWidth(width))


def title_row(title: Text, tools: list[QToolButton], style: PageStyle) -> QHBoxLayout:
    """A title with its buttons beside it."""
    font = bold(style.theme.font)
    room = style.width - sum(each.sizeHint().width() + 4 for each in tools)
    label = TextLabel(title, font, style.theme.ink, min(room, round(Label(title, font).width) + style.em))
    # This puts it on the baseline of the buttons.
    label.setContentsMargins(0, 3, 0, 0)
    label.setFixedHeight(label.height() + 3)
    line = QHBoxLayout()
    line.setSpacing(4)
    line.addWidget(label)
    for each in tools:
        palette = each.palette()
        palette.setColor(QPalette.ColorRole.ButtonText, style.theme.accent)
        each.setPalette(palette)
        line.addWidget(each)
    line.addStretch()
    return line


def tool(text: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    """A quiet button. `name` says what it acts on, for those who cannot see what is beside it."""
    button = QToolButton(autoRaise=True)
    button.setAccessibleName(name)
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(clicked)
    return button


def note(text: Text, style: PageStyle) -> TextLabel:
    return TextLabel(text, style.theme.scaled(0.94).font, style.theme.muted, style.width)


def action_buttons(actions: tuple[Action, ...], style: PageStyle) -> QVBoxLayout:
    """Buttons in as many lines as they need."""
    lines, used = QVBoxLayout(), style.width
    lines.setSpacing(6)
    line = QHBoxLayout()
    for action in actions:
        button = _ActionButton(action, style)
        if (used := used + button.width() + 6) > style.width:
            line, used = QHBoxLayout(), button.width()
            line.addStretch()
            lines.addLayout(line)
        line.insertWidget(line.count() - 1, button)
    return lines


def offer_row(menu: QMenu, row: int, style: PageStyle) -> None:
    """Add to a menu what can be done with one data row."""
    requests = style.requests
    menu.addSeparator()
    show, exclude = _("Show row {row} in the data"), _("Exclude row {row} from the analysis")
    menu.addAction(show.format(row=row + 1), lambda: requests.rows_chosen.emit((row,)))
    menu.addAction(exclude.format(row=row + 1), lambda: requests.exclude_requested.emit((row,)))


def is_copy(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)


class _ActionButton(QPushButton):
    def __init__(self, action: Action, style: PageStyle) -> None:
        super().__init__()
        self.setAccessibleName(action.label)
        self._action, self._requests = action, style.requests
        shown = self.fontMetrics().elidedText(
            plain(action.label), Qt.TextElideMode.ElideMiddle, style.width - 40
        )
        self.setText(literal(shown))
        self.setFixedSize(self.sizeHint() + QSize(style.em, 0))
        self.clicked.connect(self._act)

    def _act(self) -> None:
        self._requests.acted.emit(self._action)
