"""Edits that may take long, made as one step to undo."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regdesk.errors import InputError
from regdesk.gui.data_panel.progress_dialog import ProgressDialog
from regdesk.gui.state.controller import Controller
from regdesk.progress import Progress, unwatched
from regdesk.project.specification import Project

_QUICK_CELLS = 200_000
_QUICK_COLUMNS = 200


class BulkEditor(QObject):
    refused = Signal(str)

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self._progress = ProgressDialog(parent)
        self._progress.failed.connect(lambda error: self.refused.emit(str(error)))

    @property
    def busy(self) -> bool:
        return self._progress.busy

    def apply(
        self,
        label: str,
        columns: int,
        edit: Callable[[Project, Progress], Project],
        done: Callable[[], None] = lambda: None,
    ) -> None:
        """Off the GUI thread if so many columns are much to work through."""
        if (before := self._controller.project) is None or self.busy:
            return

        def take(edited: Project) -> None:
            if self._controller.project is before:
                self._controller.apply(label, lambda _project: edited)
                done()

        if columns > _QUICK_COLUMNS or columns * before.data.rows > _QUICK_CELLS:
            self._progress.start(label + "…", lambda report: edit(before, report), take)
            return
        try:
            take(edit(before, unwatched))
        except InputError as error:
            self.refused.emit(str(error))
