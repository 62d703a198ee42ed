"""A row of controls that goes on in a new line where the width runs out."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QLabel, QLayout, QLayoutItem


class FlowLayout(QLayout):
    """A row that wraps. A caption stays on the line of the control that follows it."""

    def __init__(self) -> None:
        super().__init__(spacing=6)
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _item, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, self._line_height())

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _line_height(self) -> int:
        return max((item.sizeHint().height() for item in self._items), default=0)

    def _places(self, room: int) -> Iterator[tuple[QLayoutItem, QRect]]:
        items = [item for item in self._items if not item.isEmpty()]
        widths = [item.sizeHint().width() + self.spacing() for item in items]
        x, y, height = 0, 0, self._line_height()
        for i, item in enumerate(items):
            is_caption = isinstance(label := item.widget(), QLabel) and label.buddy()
            if x and x + sum(widths[i : i + 2 if is_caption else i + 1]) > room + self.spacing():
                x, y = 0, y + height + self.spacing()
            yield item, QRect(x, y, item.sizeHint().width(), height)
            x += widths[i]
