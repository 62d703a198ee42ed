"""A list with a tick box for each item."""

from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

K = TypeVar("K")


class TickList(QListWidget, Generic[K]):
    """Items that are known by keys, which keep the order in which they were added."""

    def __init__(self, labels: Mapping[K, str] | None = None, ticked: Collection[K] = ()) -> None:
        super().__init__()
        self._items: dict[K, QListWidgetItem] = {}
        for key, label in (labels or {}).items():
            self.add(key, label, key in ticked)

    @property
    def ticked(self) -> tuple[K, ...]:
        return tuple(key for key, item in self._items.items() if item.checkState() is Qt.CheckState.Checked)

    def add(self, key: K, label: str, ticked: bool) -> None:
        self._items[key] = QListWidgetItem(label, self)
        self.tick(key, ticked)

    def tick(self, key: K, on: bool = True) -> None:
        self._items[key].setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)

    def hide_only(self, keys: Collection[K]) -> None:
        """Hide these items and show the others. A hidden one keeps its tick."""
        for key, item in self._items.items():
            item.setHidden(key in keys)
