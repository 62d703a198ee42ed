"""A tab bar whose tabs are known by keys."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStyle, QTabBar, QToolButton

from regdesk.gui.widgets.menu_items import add_check, context_menu
from regdesk.i18n import _


class TabBar(QTabBar):
    """Tabs, which a menu lists where they do not fit. `chosen` is emitted for the user's choices only."""

    chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(documentMode=True, expanding=False)
        self.setAccessibleName(name)
        self.titles: Mapping[str, str] = {}
        self.currentChanged.connect(lambda position: self.chosen.emit(list(self.titles)[position]))
        self._all = QToolButton(self, arrowType=Qt.ArrowType.DownArrow)
        self._all.hide()
        self._all.setToolTip(_("All tabs"))
        self._all.setAccessibleName(_("All tabs"))
        self._all.clicked.connect(self._list_tabs)

    def display(self, titles: Mapping[str, str], current: str) -> None:
        self.blockSignals(True)
        while self.count() > len(titles):
            self.removeTab(len(titles))
        for position, title in enumerate(titles.values()):
            if position == self.count():
                self.addTab(title)
            elif title != self.tabText(position):
                self.setTabText(position, title)
        self.titles = titles
        self.setCurrentIndex(list(titles).index(current))
        self.blockSignals(False)
        self._place_menu_button()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_menu_button()

    def _place_menu_button(self) -> None:
        """Put the menu's button over Qt's two scroll buttons."""
        width = 2 * self.style().pixelMetric(QStyle.PixelMetric.PM_TabBarScrollButtonWidth)
        self._all.setGeometry(self.width() - width, 0, width, self.height())
        self._all.setVisible(self.sizeHint().width() > self.width())

    def _list_tabs(self) -> None:
        menu = context_menu(self)
        for position, title in enumerate(self.titles.values()):
            add_check(menu, title, position == self.currentIndex(), partial(self.setCurrentIndex, position))
        menu.popup(self._all.mapToGlobal(self._all.rect().bottomLeft()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """In a dark palette, the style alone hardly tells the current tab from the others."""
        super().paintEvent(event)
        line = self.tabRect(self.currentIndex()).adjusted(1, 0, -1, 0)
        line.setHeight(2)
        with QPainter(self) as painter:
            painter.fillRect(line, self.palette().highlight())
