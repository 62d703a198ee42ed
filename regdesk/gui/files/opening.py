"""Opening files and examples off the GUI thread. A failure leaves what was open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from regdesk.data.readers import SUFFIXES, read
from regdesk.errors import InputError
from regdesk.files import checksum
from regdesk.gui.files.rereading import Reading, Rereader, read_again, read_other
from regdesk.gui.files.saving import Saver
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.activity import Activity
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _
from regdesk.project import SUFFIX

if TYPE_CHECKING:
    from regdesk.data.dataset import Dataset
    from regdesk.data.source import ReadOptions
    from regdesk.project.examples import Example
    from regdesk.project.specification import Project

T = TypeVar("T")


class Opener(QObject):
    """Modules that bring numpy are imported where they are used, since this one precedes the first paint."""

    warmed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        preferences: Preferences,
        saver: Saver,
        prepare: Callable[[Report], None],
        rehearse: Callable[[Report], None],
    ) -> None:
        """`prepare` imports what showing a project needs, and `rehearse` what a first result does."""
        super().__init__(window)
        self._window, self._controller, self._preferences = window, controller, preferences
        self._saver, self._prepare, self._rehearse = saver, prepare, rehearse
        self._worker = Worker(self)
        self._warming = self._warm = False
        self._hand_over: Callable[[], None] | None = None
        self._rereader = Rereader(window, controller)
        self._activity = Activity()
        self._activity.stop_requested.connect(self.cancel)
        window.statusBar().addPermanentWidget(self._activity)

    @property
    def busy(self) -> bool:
        return (self._worker.busy and not self._warming) or self._hand_over is not None

    def warm_up(self) -> None:
        """On this worker, so that two threads never import the same library at once."""
        if not (self._worker.busy or self._warm):
            self._warming = True
            self._worker.start(self._rehearse, self._note_warm, self._note_warm)

    def cancel(self) -> None:
        self._hand_over = None
        self._worker.cancel()
        self._activity.end()

    def choose(self) -> None:
        filters = [dialogs.file_filter(_("Data files and projects"), [*SUFFIXES, SUFFIX])]
        dialogs.choose_file(self._window, _("Open"), self._preferences.folder, filters, self.open)

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        path = path.absolute()
        is_project = path.suffix.lower() == SUFFIX

        def load(report: Report) -> tuple[str, Project]:
            from regdesk.project.specification import Project
            from regdesk.project.storage import file

            # The checksum comes first, so that a change during the read counts as one after it.
            found = checksum(path) if is_project else ""
            return found, file.load(path, report) if is_project else Project(read(path, options, report))

        def take(loaded: tuple[str, Project]) -> None:
            found, project = loaded
            self._preferences.add_recent(path)
            if is_project:
                self._controller.open(project, path, checksum=found)
            else:
                self._controller.open(project)
                self._rereader.remember(project.data)

        offers = [] if is_project else self._other_options(path, options, lambda new: self.open(path, new))
        self.replace_project(path.name, load, take, *offers)

    def open_example(self, example: Example) -> None:
        self.replace_project(
            _(example.title),
            lambda _report: example.load(),
            lambda project: self._controller.open(project, title=_(example.title)),
        )

    def new_table(self, then: Callable[[], None] = lambda: None) -> None:
        def load(_report: Report) -> Project:
            from regdesk.project.edits.data_edits import empty_project

            return empty_project()

        def take(project: Project) -> None:
            self._controller.open(project)
            then()

        self.replace_project(_("Untitled"), load, take)

    def choose_reread(self) -> None:
        if project := self._controller.project:
            self._choose_options(Path(project.data.source.path), project.data.source.options, self.reread)

    def reread(self, options: ReadOptions) -> None:
        """Read the source again, as one undoable edit that keeps the model and the user's corrections."""
        project = self._controller.project
        if project is None:
            return
        path = Path(project.data.source.path)

        def take(reading: Reading) -> None:
            self._saver.about_to_read.emit()
            if self._controller.project is project:
                self._rereader.apply(reading)
            elif (now := self._controller.project) and now.data.source.path == project.data.source.path:
                self.reread(options)

        offers = self._other_options(path, options, self.reread)
        self._load(path.name, partial(read_again, project, options, self._rereader.old_file), take, *offers)

    def choose_new_data(self) -> None:
        self._choose_data_file(_("Replace the data"), self._new_data)

    def choose_new_cases(self) -> None:
        self._choose_data_file(_("Open the cases to predict"), self._new_cases)

    def choose_validation_file(self) -> None:
        self._choose_data_file(_("Open the validation data"), self._validation_file)

    def replace_project(
        self, name: str, load: Callable[[Report], T], take: Callable[[T], None], *offers: Answer
    ) -> None:
        """Ask about unsaved work, load on the worker, and hand the project to `take`."""

        def start() -> None:
            given_up = self._controller.project

            def loaded(project: T) -> None:
                self._saver.about_to_read.emit()
                if self._controller.project is given_up and not self._saver.busy:
                    take(project)
                else:
                    self._saver.when_safe(lambda: take(project))

            self._load(name, load, loaded, *offers)

        self._saver.when_safe(start)

    def _hand_over_when_free(self) -> None:
        """An open dialog or menu is about the project as it was, which must not change beneath it."""
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            QTimer.singleShot(50, self, self._hand_over_when_free)
        elif hand_over := self._hand_over:
            self._hand_over = None
            hand_over()
            self.warm_up()

    def _note_warm(self, _outcome: object) -> None:
        self._warm = True
        self.warmed.emit()

    def _choose_data_file(self, title: str, then: Callable[[Path], None]) -> None:
        filters = [dialogs.file_filter(_("Data files"), list(SUFFIXES))]
        dialogs.choose_file(self._window, title, self._preferences.folder, filters, then)

    def _new_data(self, path: Path, options: ReadOptions | None = None) -> None:
        """The same analysis of another file, such as a corrected one."""
        if (project := self._controller.project) is None:
            return

        def take(reading: Reading) -> None:
            self._saver.about_to_read.emit()
            if self._controller.project is project:
                self._rereader.offer_new_data(reading)
            else:
                self._new_data(path, options)

        offers = self._other_options(path, options, lambda new: self._new_data(path, new))
        self._load(
            path.name, partial(read_other, project, path, options, self._rereader.old_file), take, *offers
        )

    def _new_cases(self, path: Path, options: ReadOptions | None = None) -> None:
        def take(cases: Dataset) -> None:
            self._controller.apply(_("Predict a file of cases"), lambda p: replace(p, new_cases=cases))

        offers = self._other_options(path, options, lambda new: self._new_cases(path, new))
        self._load(path.name, partial(read, path, options), take, *offers)

    def _validation_file(self, path: Path, options: ReadOptions | None = None) -> None:
        from regdesk.project.edits.validation_edits import validate_on

        if (project := self._controller.project) is None:
            return

        def take(validated: Project) -> None:
            if self._controller.project is project:
                self._controller.apply(_("Choose the validation rows"), lambda _project: validated)
            else:
                self._validation_file(path, options)

        offers = self._other_options(path, options, lambda new: self._validation_file(path, new))
        self._load(path.name, lambda report: validate_on(project, read(path, options, report)), take, *offers)

    def _other_options(
        self, path: Path, options: ReadOptions | None, retry: Callable[[ReadOptions], None]
    ) -> list[Answer]:
        choose = partial(self._choose_options, path, options, retry)
        return [Answer(_("Choose how to read it…"), Role.AcceptRole, choose)] if path.is_file() else []

    def _choose_options(
        self, path: Path, options: ReadOptions | None, then: Callable[[ReadOptions], None]
    ) -> None:
        from regdesk.data.source import ReadOptions
        from regdesk.gui.files.importing.dialog import PreviewDialog

        dialog = PreviewDialog(self._window, path, options or ReadOptions())
        dialog.accepted.connect(lambda: then(dialog.options))
        dialogs.show(dialog)

    def _load(
        self, name: str, load: Callable[[Report], T], take: Callable[[T], None], *offers: Answer
    ) -> None:
        prepare = self._prepare

        def work(report: Report) -> T:
            prepare(report)
            return load(report)

        def done(result: T) -> None:
            self._activity.end()
            self._hand_over = partial(take, result)
            self._hand_over_when_free()

        def failed(error: InputError) -> None:
            self._activity.end()
            dialogs.warn(self._window, _("{file} was not opened.").format(file=name), str(error), *offers)

        def progress(share: float | None) -> None:
            self._activity.report(_("Opening {file}…").format(file=name), share, _("Cancel"))

        self._warming, self._hand_over = False, None
        progress(None)
        self._worker.start(work, done, failed, progress)
