"""Starts the window. Nothing heavy is imported until it has been painted."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from regdesk import __version__
from regdesk.gui.main_window import MainWindow
from regdesk.gui.shell import appearance
from regdesk.gui.shell.faults import FaultReporter
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.gui.widgets.icons import icon

COLLECT_MS = 500


def run(path: Path | None, language: str | None = None) -> int:
    app = QApplication(sys.argv[:1])
    window = start(path, language)
    if sys.platform == "darwin":
        finder = FileOpenFilter(app)
        finder.opened.connect(window.opener.open)
        app.installEventFilter(finder)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = app.exec()
    sys.excepthook = sys.__excepthook__
    threads_ended(1)
    # This hands the clipboard over to the system, so that a copied table outlives the program.
    app.shutdown()
    if threading.active_count() > 1:
        # A library call that cannot be interrupted could crash while Python takes its modules apart.
        os._exit(status)
    return status


def start(path: Path | None = None, language: str | None = None) -> MainWindow:
    """Set the process up for the window, and show it. There must be a QApplication."""
    QApplication.setApplicationName("RegDesk")
    QApplication.setApplicationVersion(__version__)
    QApplication.setDesktopFileName("regdesk")
    QApplication.setWindowIcon(icon("regdesk"))
    if sys.platform != "darwin":
        # The style of Windows 10 has no dark form.
        QApplication.setStyle("Fusion")
    # Each call from Qt into Python waits this long for a busy worker, and a repaint makes hundreds.
    sys.setswitchinterval(0.0002)

    preferences = Preferences()
    appearance.apply_language(language or preferences.language)
    if preferences.theme:
        appearance.apply_theme(preferences.theme)
    window = MainWindow(preferences)
    sys.excepthook = FaultReporter(window).report
    _collect_garbage_on_timer(window)

    def carry_on() -> None:
        if path:
            window.opener.open(path)
        window.opener.warm_up()
        window.autosave.offer_abandoned(window.opener)

    window.first_painted.connect(carry_on, Qt.ConnectionType.SingleShotConnection)
    window.show()
    return window


class FileOpenFilter(QObject):
    """macOS hands over a double-clicked file as an event to the application, not as an argument."""

    opened = Signal(object)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.opened.emit(Path(event.file()))
            return True
        return False


def _collect_garbage_on_timer(window: MainWindow) -> None:
    """Python's own collector runs on any thread, and a widget destroyed on a worker crashes Qt."""

    def collect() -> None:
        if window.workspace is None:
            # So far there are only modules, which stay. Scanning them again and again would stall.
            gc.freeze()
        due = [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]
        if due:
            gc.collect(max(due))

    gc.disable()
    window.controller.opened.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)
    timer = QTimer(window, interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
