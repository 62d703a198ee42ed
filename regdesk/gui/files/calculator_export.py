"""Saving the active model's calculator."""

from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QMessageBox

from regdesk.errors import InputError
from regdesk.export.calculator import write_calculator
from regdesk.files import require_target
from regdesk.gui.files.saving import offered_path
from regdesk.gui.files.viewer import open_in_viewer
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.i18n import _
from regdesk.report.prediction.calculator import calculator


def export_calculator(
    window: QMainWindow, controller: Controller, preferences: Preferences, results: Results
) -> None:
    """Ask where, write it, and offer to open it."""

    def fail(error: InputError) -> None:
        dialogs.warn(window, _("The calculator was not saved."), str(error))

    def write(path: Path) -> None:
        try:
            require_target(path, *controller.protected_files)
            write_calculator(made, path)
        except InputError as error:
            fail(error)
            return
        about = _("It opens in any browser, works offline, and holds the model but no patient’s data.")
        show = dialogs.Answer(_("Open the calculator"), dialogs.Role.AcceptRole, lambda: open_in_viewer(path))
        answers = [show, dialogs.Answer(_("Close"), dialogs.Role.RejectRole)]
        dialogs.ask(
            window, _("Exported {file}").format(file=path.name), about, answers, QMessageBox.Icon.Information
        )

    assert results.analysis
    try:
        made = calculator(results.analysis, results.project.report.language)
    except InputError as error:
        fail(error)
        return
    offered = offered_path(controller, preferences, ".html")
    offered = offered.with_stem(_("{name} (calculator)").format(name=offered.stem))
    dialogs.choose_target(window, _("Save the calculator"), offered, _("Web pages"), write)
