"""A tab bar whose tabs are known by keys."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar


class TabBar(QTabBar):
    """`chosen` is emitted for the user's choices only."""

    chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(documentMode=True, expanding=False)
        self.setAccessibleName(name)
        self.titles: Mapping[str, str] = {}
        self.currentChanged.connect(lambda position: self.chosen.emit(list(self.titles)[position]))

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

    def paintEvent(self, event: QPaintEvent) -> None:
        """In a dark palette, the style alone hardly tells the current tab from the others."""
        super().paintEvent(event)
        line = self.tabRect(self.currentIndex()).adjusted(1, 0, -1, 0)
        line.setHeight(2)
        with QPainter(self) as painter:
            painter.fillRect(line, self.palette().highlight())
