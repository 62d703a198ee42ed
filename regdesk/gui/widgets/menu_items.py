"""Items of a menu."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

Key = QKeySequence.StandardKey


def literal(text: str) -> str:
    """Users' text for a menu or a button, where a lone & would make a shortcut."""
    return text.replace("&", "&&")


def context_menu(parent: QWidget) -> QMenu:
    """A menu that is deleted once it has been used."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def add_command(menu: QMenu, text: str, act: Callable[[], object], *keys: Key | str) -> QAction:
    action = menu.addAction(text)
    bindings = [
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys
    ]
    action.setShortcuts(list(dict.fromkeys(each for some in bindings for each in some)))
    action.triggered.connect(lambda: act())
    return action


def add_remark(menu: QMenu, text: str) -> None:
    """Add a greyed line that explains, and does nothing."""
    menu.addAction(text).setEnabled(False)


def add_all(menu: QMenu, actions: Iterable[QAction | None]) -> None:
    """None stands for a separator."""
    for action in actions:
        if action:
            menu.addAction(action)
        else:
            menu.addSeparator()


def add_check(menu: QMenu, label: str, ticked: bool, act: Callable[[], None]) -> None:
    action = add_command(menu, label, act)
    action.setCheckable(True)
    action.setChecked(ticked)


def add_tick(menu: QMenu, label: str, ticked: bool, act: Callable[[bool], None]) -> None:
    """One of several that may be wanted, so a click on it leaves the menu open. `act` is told its state."""
    action = menu.addAction(label)
    action.setCheckable(True)
    action.setChecked(ticked)
    action.triggered.connect(lambda: act(action.isChecked()))
    menu.installEventFilter(_StaysOpen(action))


class _StaysOpen(QObject):
    def __init__(self, action: QAction) -> None:
        super().__init__(action)
        self._action = action

    def eventFilter(self, menu: QObject, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.MouseButtonRelease:
            return False
        assert isinstance(menu, QMenu) and isinstance(event, QMouseEvent)
        if clicked := menu.actionAt(event.position().toPoint()) is self._action:
            self._action.trigger()
        return clicked
