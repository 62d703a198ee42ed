"""The commands that change many cells or columns at once."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from regdesk.gui.data_panel.commands import Commands
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.state.controller import Controller


class Cleaning(QObject):
    """`menu` heads the Data menu."""

    def __init__(self, controller: Controller, commands: Commands, table: Table) -> None:
        super().__init__(table)
        self.menu: list[QAction | None] = []

    def update(self, is_open: bool) -> None:
        """Enable those that can do something where the cursor is."""

    def for_strays(self) -> dict[QAction, bool]:
        """The stray bar's actions, and whether each applies now."""
        return {}
