"""Taking a new reading of the data file into the project, and asking first if that costs any work."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.files import checksum
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _
from regdesk.progress import Progress, part_of

if TYPE_CHECKING:
    from regdesk.data.dataset import ReadOptions
    from regdesk.project.edits.rereading import Reread
    from regdesk.project.specification import Project


@dataclass(frozen=True)
class Reading:
    """The project with its edits `merged` into the new reading, and with the file's cells alone."""

    merged: Reread
    reloaded: Project
    checksum: str


def read_again(project: Project, options: ReadOptions, progress: Progress) -> Reading:
    """For a worker. The imports bring numpy, which must wait until the start page is painted."""
    from regdesk.project.edits.rereading import reread, with_reread_data

    source = project.data.source
    path = Path(source.path)
    base = data = read(path, options, part_of(progress, 0, 0.45))
    if options != source.options:
        # The earlier options fail only on a file that has changed, which the checksum will show.
        with suppress(InputError):
            base = read(path, source.options, part_of(progress, 0.45, 0.9))
    return Reading(reread(project, base, data), with_reread_data(project, data), checksum(path))


class Rereader(QObject):
    def __init__(self, window: QMainWindow, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self.source_checksum = ""  # of the data file, if this window has read the project from it
        controller.opened.connect(self._forget_source)

    def apply(self, reading: Reading) -> None:
        merged = reading.merged
        if merged.edited and reading.checksum != self.source_checksum:
            self._ask_which_values(reading)
        else:
            self._take_merged(merged)

    def offer_new_data(self, old: Project, new: Project) -> None:
        detail = _(
            "The number of rows goes from {old:,} to {new:,}. The models, labels, formulas and inclusion "
            "criteria stay. Cells that you typed or corrected here are replaced too. You can undo this."
        )
        take = partial(self._controller.apply, _("Replace the data"), lambda _current: new)
        dialogs.ask(
            self._window,
            _("Repeat the analysis on {file}?").format(file=Path(new.data.source.path).name),
            detail.format(old=old.data.rows, new=new.data.rows),
            [Answer(_("Replace the data"), Role.AcceptRole, take), Answer(_("Cancel"), Role.RejectRole)],
        )

    def _forget_source(self) -> None:
        self.source_checksum = ""

    def _ask_which_values(self, reading: Reading) -> None:
        """A difference may be a correction made here or one made in the file, and only the user knows."""
        dialogs.ask(
            self._window,
            _("The table differs from its data file."),
            _(
                "If you corrected the table here, keep your changes. If the file has been changed, take its "
                "values: that discards the corrections made here, and includes changed rows again."
            ),
            [
                Answer(_("&Keep my changes"), Role.AcceptRole, lambda: self._take_merged(reading.merged)),
                Answer(_("&Take the file’s values"), Role.DestructiveRole, self._taker(reading.reloaded)),
                Answer(_("Cancel"), Role.RejectRole),
            ],
        )

    def _take_merged(self, merged: Reread) -> None:
        take = self._taker(merged.project)
        if not merged.losses:
            take()
            return
        dialogs.ask(
            self._window,
            _("Some of your work does not fit the file when it is read this way."),
            "\n".join(merged.losses),
            [Answer(_("Cancel"), Role.RejectRole), Answer(_("Read it this way"), Role.DestructiveRole, take)],
        )

    def _taker(self, project: Project) -> Callable[[], None]:
        return lambda: self._controller.apply(_("Read the file again"), lambda _current: project)
