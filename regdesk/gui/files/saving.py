"""Saving the project, and asking before unsaved work is let go."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow, QMessageBox

from regdesk.errors import InputError
from regdesk.files import checksum, real_path, require_target
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.activity import Activity
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _
from regdesk.project import SUFFIX

Then = Callable[[], object]


def offered_path(controller: Controller, preferences: Preferences, suffix: str) -> Path:
    """A name like the open file's, in the folder last used."""
    stem = re.sub(r'[\\/:*?"<>|]', " ", Path(controller.name).stem)
    return (controller.path.parent if controller.path else preferences.folder) / f"{stem}{suffix}"


class Saver(QObject):
    about_to_read = Signal()  # whatever is still being typed must reach the project now

    def __init__(self, window: QMainWindow, controller: Controller, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._controller, self._preferences = window, controller, preferences
        self._worker = Worker(self)
        self._afterwards: Then | None = None
        self._activity = Activity()
        window.statusBar().addPermanentWidget(self._activity)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def save(self, then: Then | None = None) -> None:
        if self._controller.path:
            self._write(self._controller.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        self._choose(offered_path(self._controller, self._preferences, SUFFIX), then)

    def when_safe(self, then: Then) -> None:
        """Call `then` once the work is saved or the user gives it up. Never, if they cancel."""
        self.about_to_read.emit()
        if self.busy:
            self._afterwards = lambda: self.when_safe(then)
        elif not self._controller.modified:
            then()
        else:
            dialogs.ask(
                self._window,
                _("Save your work on {file}?").format(file=self._controller.name),
                _("A project keeps the data, your edits and the model. Your data file is never changed."),
                [
                    Answer(_("&Save"), Role.AcceptRole, lambda: self.save(lambda: self.when_safe(then))),
                    Answer(_("&Don’t save"), Role.DestructiveRole, then),
                    Answer(_("Cancel"), Role.RejectRole),
                ],
            )

    def _choose(self, offered: Path, then: Then | None) -> None:
        dialogs.choose_target(
            self._window, _("Save project"), offered, _("RegDesk projects"), lambda p: self._write(p, then)
        )

    def _ask_about_conflict(self, path: Path, then: Then | None) -> None:
        copy = path.with_stem(_("{name} (copy)").format(name=path.stem))
        dialogs.ask(
            self._window,
            _("{file} has changed since this window opened or saved it.").format(file=path.name),
            _("Another window or another person may have saved it. Replacing it discards their changes."),
            [
                Answer(_("&Save a copy…"), Role.AcceptRole, lambda: self._choose(copy, then)),
                Answer(_("Replace"), Role.DestructiveRole, lambda: self._write(path, then, overwrite=True)),
                Answer(_("Cancel"), Role.RejectRole),
            ],
            QMessageBox.Icon.Warning,
        )

    def _write(self, path: Path, then: Then | None, *, overwrite: bool = False) -> None:
        from regdesk.project.storage.conflicts import WriteConflict, save_if_unchanged

        self.about_to_read.emit()
        project = self._controller.project
        if project is None:
            return
        if self.busy:
            self._afterwards = lambda: self._write(path, then, overwrite=overwrite)
            return
        own, known = self._controller.path, self._controller.checksum

        def write(report: Report) -> str:
            require_target(path, *project.source_files)
            # The file chooser has already asked about replacing any other file.
            guarded = not overwrite and own is not None and real_path(own) == real_path(path)
            return save_if_unchanged(project, path, known if guarded else checksum(path), report)

        def written(saved: str) -> None:
            self._activity.end()
            self._preferences.add_recent(path)
            self._controller.mark_saved(project, path, saved)
            self._window.statusBar().showMessage(_("Saved {file}").format(file=path), 5000)
            afterwards, self._afterwards = self._afterwards, None
            if afterwards:
                afterwards()

        def failed(error: InputError) -> None:
            self._activity.end()
            self._afterwards = None
            if isinstance(error, WriteConflict):
                self._ask_about_conflict(path, then)
                return
            elsewhere = Answer(_("Save elsewhere…"), Role.AcceptRole, lambda: self.save_as(then))
            dialogs.warn(self._window, _("The project was not saved."), str(error), elsewhere)

        def progress(share: float | None) -> None:
            self._activity.report(_("Saving {file}…").format(file=path.name), share)

        self._afterwards = then
        progress(None)
        self._worker.start(write, written, failed, progress)
