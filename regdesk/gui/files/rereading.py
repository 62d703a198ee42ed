"""Taking another reading of the data file, or another file, into the project, and asking first."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.gui.files.changes_dialog import ChangesDialog
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _
from regdesk.progress import Progress, part_of

if TYPE_CHECKING:
    from regdesk.data.dataset import Dataset
    from regdesk.data.source import ReadOptions
    from regdesk.project.edits.rereading import Replacement
    from regdesk.project.specification import Project


@dataclass(frozen=True)
class Reading:
    """A file's table, and what the project would become with it."""

    data: Dataset
    replacement: Replacement


def read_again(
    project: Project, options: ReadOptions, old_file: Dataset | None, progress: Progress
) -> Reading:
    """Read the project's data file again with these options. It runs on a worker."""
    # Not at the top: it brings numpy, which must wait until the start page is painted.
    from regdesk.project.edits import rereading

    source = project.data.source
    path, base = Path(source.path), None
    data = read(path, options, part_of(progress, 0, 0.45))
    if data.source.options != source.options:
        # The earlier options fail only on a file that has changed.
        with suppress(InputError):
            base = read(path, source.options, part_of(progress, 0.45, 0.9))
    return Reading(data, rereading.read_again(project, data, base, old_file))


def read_other(
    project: Project, path: Path, options: ReadOptions | None, old_file: Dataset | None, progress: Progress
) -> Reading:
    """Read another file in place of the project's. It runs on a worker."""
    from regdesk.project.edits import rereading

    data = read(path, options, part_of(progress, 0, 0.45))
    old_file = old_file or rereading.earlier_file(project, path, part_of(progress, 0.45, 0.9))
    return Reading(data, rereading.replace_data(project, data, old_file))


class Rereader(QObject):
    """Puts a Reading into the project, and remembers the file's table for comparing with the next."""

    def __init__(self, window: QMainWindow, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._last_read: Dataset | None = None
        controller.opened.connect(self._remember_opened)

    @property
    def old_file(self) -> Dataset | None:
        """The data file as it was read, if this window has seen it. It may have been overwritten since."""
        project, data = self._controller.project, self._last_read
        # Each reading has its own options, which tells it from one that undo has brought back.
        return data if project and data and data.source.options is project.data.source.options else None

    def remember(self, data: Dataset) -> None:
        self._last_read = data

    def apply(self, reading: Reading) -> None:
        """Take another reading of the same file, asking first only if work is at stake."""
        found, label = reading.replacement, _("Read the file again")
        if found.losses or found.unsure:
            self._ask(_("Read {file} again?"), label, reading)
        elif found.project is self._controller.project:
            self._window.statusBar().showMessage(_("The data file has not changed."), 10_000)
        else:
            self._take(label, reading.data, found.project)

    def offer_new_data(self, reading: Reading) -> None:
        self._ask(_("Repeat the analysis on {file}?"), _("Replace the data"), reading)

    def _remember_opened(self) -> None:
        self._last_read = None
        if project := self._controller.project:
            from regdesk.data.changes import as_read

            self._last_read = as_read(project.data)

    def _ask(self, headline: str, label: str, reading: Reading) -> None:
        found, take = reading.replacement, partial(self._take, label, reading.data)
        answers = [Answer(label, Role.AcceptRole, partial(take, found.project))]
        advice = _("You can undo this.")
        if found.uncorrected:
            advice = _(
                "Either way the file is read, and you can undo it. Taking its values gives up the cells that"
                " you typed and the rows that you added or deleted."
            )
            answers = [
                Answer(_("&Keep my changes"), Role.AcceptRole, partial(take, found.project)),
                Answer(_("&Take the file’s values"), Role.DestructiveRole, partial(take, found.uncorrected)),
            ]
        # Enter must not cost any work.
        answers.insert(0 if found.losses else len(answers), Answer(_("Cancel"), Role.RejectRole))
        headline = headline.format(file=Path(reading.data.source.path).name)
        dialogs.show(ChangesDialog(self._window, headline, found.sections, advice, answers))

    def _take(self, label: str, data: Dataset, project: Project) -> None:
        self.remember(replace(data, source=project.data.source))
        self._controller.apply(label, lambda _current: project)
