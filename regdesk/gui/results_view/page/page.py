"""The scrolling page. A new section is built out of sight, in slices, and then takes the old one's place."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QLayout, QScrollArea, QStyle, QWidget

from regdesk.document.blocks import Block, Section
from regdesk.gui.results_view.page.blocks import add_block
from regdesk.gui.results_view.page.style import PageStyle, Requests, SortState, TextLabel
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.tasks.slices import Slices
from regdesk.gui.widgets.layouts import column_in
from regdesk.plotting.fonts import load_bundled
from regdesk.plotting.theme import screen_theme

_MARGIN = 20
# In lines of text. Longer lines are hard to read.
_WIDEST, _NARROWEST = 80, 18
_RESTYLING = (QEvent.Type.PaletteChange, QEvent.Type.FontChange)


class Page(QScrollArea):
    acted = Signal(object)  # an Action
    rows_chosen = Signal(object)  # a tuple of data rows
    exclude_requested = Signal(object)  # a tuple of data rows
    shown = Signal(object)  # a Section, or None for a message
    hidden = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_bundled()
        self.section: Section | None = None
        self._wanted: tuple[Section | str, int] = ("", 0)
        self._stale = False
        self._built_width = 0
        self._answering = False
        self._scrolled: dict[str, int] = {}
        self._orders: dict[tuple[str, ...], SortState] = {}
        self._draft: QWidget | None = None
        self._drafted: tuple[Section | str, int] = self._wanted
        self._building = Slices(self)
        self._building.ended.connect(self._catch_up)
        self._refit = QTimer(self, singleShot=True, interval=60)
        self._refit.timeout.connect(self._build)
        self.requests, self.selection = Requests(self), RowSelection(self)
        self.requests.acted.connect(self._act)
        self.requests.rows_chosen.connect(self.rows_chosen)
        self.requests.exclude_requested.connect(self._exclude)
        self.requests.reveal.connect(self._reveal)
        self._veil = _Overlay(self.viewport())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)

    @property
    def busy(self) -> bool:
        """Whether the page has yet to show what it was last given."""
        return self._building.busy or self._refit.isActive()

    @property
    def stale(self) -> bool:
        """Whether the page is dimmed."""
        return not self._veil.isHidden()

    def show_section(self, section: Section, decimals: int) -> None:
        if (earlier := self._wanted[0]) is section and self._wanted[1] == decimals:
            return
        self._wanted = section, decimals
        # A search sends sections faster than a long one can be built, so the one under way is finished first.
        if not (self._building.busy and isinstance(earlier, Section) and earlier.key == section.key):
            self._build()

    def expect_answer(self) -> None:
        """The next section is scrolled to its first new table or figure, which might lie out of sight."""
        self._answering = True

    def show_message(self, text: str) -> None:
        self._wanted, self._built_width = (text, 0), 0
        # A hidden page with no results to let go of is built when it is shown.
        if self.isVisible() or self.section or self.busy:
            self._build()

    def set_stale(self, stale: bool) -> None:
        """Dim the page and ignore its buttons. It stays so until a section being built has replaced it."""
        self._stale = stale
        if stale or not self._building.busy:
            self._veil.setVisible(not self._is_current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._veil.resize(self.size())
        if self._text_width() != self._built_width:
            self._refit.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._text_width() != self._built_width:
            self._build()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        # Not when the window is minimised.
        if not event.spontaneous():
            self.hidden.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in _RESTYLING and self._built_width:
            self._refit.start()

    def _text_width(self) -> int:
        """Room is always left for the scroll bar, so that its coming and going moves nothing."""
        line = self.fontMetrics().height()
        room = (
            self.width() - self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent) - 2 * _MARGIN - 2
        )
        return min(max(room, _NARROWEST * line), _WIDEST * line)

    def _page_height(self) -> int:
        """The height that plots are sized for. It goes by the window's, which the data table leaves alone."""
        return round(0.75 * self.window().height())

    def _build(self) -> None:
        self._refit.stop()
        if self._draft:
            self._draft.deleteLater()
        # Its parent owns it, so it never falls to the garbage collector.
        self._draft = QWidget(self)
        self._draft.hide()
        self._drafted, self._built_width = self._wanted, self._text_width()
        self._building.start(self._fill(self._draft, *self._drafted))

    def _fill(self, sheet: QWidget, content: Section | str, decimals: int) -> Iterator[None]:
        theme = screen_theme(self.palette(), self.font())
        style = PageStyle(
            theme,
            decimals,
            self._built_width,
            self.requests,
            self._orders,
            self.selection,
            self._page_height(),
        )
        column = column_in(sheet, style.em)
        column.setContentsMargins(_MARGIN, _MARGIN * 2 // 3, _MARGIN, _MARGIN)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.addStrut(style.width)
        known, first_new = [*map(_title, self.section.blocks if self.section else ())], None
        if isinstance(content, str):
            message = TextLabel(content, theme.scaled(1.1).font, theme.muted, style.width)
            message.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addSpacing(4 * style.em)
            column.addWidget(message)
        else:
            for block in content.blocks:
                yield from add_block(column, block, style)
                if not first_new and _title(block) not in (None, *known):
                    first_new = column.itemAt(column.count() - 1)
        answered = self._answering and content is not self.section
        self._swap_in(sheet, content if isinstance(content, Section) else None)
        if answered:
            self._answering = False
            if first_new:
                self.verticalScrollBar().setValue(first_new.geometry().top() - style.em // 2)

    def _swap_in(self, sheet: QWidget, section: Section | None) -> None:
        bar, old = self.verticalScrollBar(), self.widget()
        if self.section:
            self._scrolled[self.section.key] = bar.value()
        if old is not None:
            if (focused := QApplication.focusWidget()) and old.isAncestorOf(focused):
                self.setFocus()
            # One of its buttons may be what led here, so it must outlive this call.
            self.takeWidget()
            old.setParent(self)
            old.deleteLater()
        self.section, self._draft = section, None
        self.setAccessibleName(section.title if section else "")
        self.setWidget(sheet)
        sheet.show()
        bar.setValue(self._scrolled.get(section.key, 0) if section else 0)
        self._veil.raise_()
        self._chain_focus(sheet)
        self.shown.emit(section)

    def _chain_focus(self, sheet: QWidget) -> None:
        """Tab goes down the page; new widgets would otherwise come last in the whole window."""
        stops = [each for each in sheet.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        stops = [each for each in stops if each.isVisibleTo(sheet) and each.focusProxy() is None]
        stops.sort(key=lambda each: each.mapTo(sheet, QPoint()).y())
        for before, after in pairwise([self, *stops]):
            QWidget.setTabOrder(before, after)

    def _catch_up(self) -> None:
        if self._drafted is not self._wanted:
            self._build()
        else:
            self._veil.setVisible(not self._is_current)

    @property
    def _is_current(self) -> bool:
        wanted = self._wanted[0]
        return not self._stale and self.section is (wanted if isinstance(wanted, Section) else None)

    def _act(self, action: object) -> None:
        if self._is_current:
            self.acted.emit(action)

    def _exclude(self, rows: object) -> None:
        if self._is_current:
            self.exclude_requested.emit(rows)

    def _reveal(self, on_screen: QPoint) -> None:
        if (sheet := self.widget()) is not None:
            point = sheet.mapFromGlobal(on_screen)
            self.ensureVisible(point.x(), point.y())


def _title(block: Block) -> object:
    return getattr(block, "title", None)


class _Overlay(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().color(QPalette.ColorRole.Base)
        colour.setAlphaF(0.6)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour)
