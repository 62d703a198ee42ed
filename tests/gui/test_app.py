import subprocess
import sys

from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from regdesk.gui.app import FileOpenFilter
from regdesk.gui.shell import appearance
from regdesk.gui.shell.faults import FaultReporter, log_path
from regdesk.resources import RESOURCES
from tests.gui.user import wait_until

CARS = RESOURCES / "examples" / "cars.csv"

START = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from regdesk.gui.app import start
app = QApplication([])
"""


def run(script, *arguments):
    command = [sys.executable, "-c", START + script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_nothing_heavy_is_imported_before_the_window_shows():
    modules = set(run("start(); print(*sys.modules)").stdout.split())
    assert "regdesk.gui.shell.start_page" in modules
    assert modules.isdisjoint({"numpy", "pandas", "scipy", "numba", "typst", "docx"})


def test_the_program_opens_its_argument_and_ends_cleanly():
    script = """
import sys
from pathlib import Path
from regdesk.gui import app
def start(*arguments, start=app.start):
    window = start(*arguments)
    window.controller.project_changed.connect(lambda: (print(window.windowTitle()), window.close()))
    return window
app.start = start
sys.exit(app.run(Path(sys.argv[1])))
"""
    ended = subprocess.run([sys.executable, "-c", script, CARS], capture_output=True, timeout=120)
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.startswith(b"cars.csv")


def test_work_is_offered_back_after_the_app_is_killed(launch):
    killed = run(
        """
window = start(Path(sys.argv[1]))
def edit_then_die():
    if window.workspace:
        from tests.gui.user import User
        User(window).set_level(0.8)
    if list(Path(os.environ["REGDESK_HOME"]).glob("recovery/*/about.json")):
        os._exit(9)
timer = QTimer(interval=20, timeout=edit_then_die)
timer.start()
app.exec()
""",
        str(CARS),
    )
    assert killed.returncode == 9, killed.stderr

    user = launch()
    user.window.autosave.offer_abandoned(user.window.opener)
    assert "cars.csv" in user.labels()
    user.answer("Recover")
    user.wait()
    assert (user.project.data.rows, user.project.conventions.level) == (50, 0.8)
    assert user.window.isWindowModified()

    user.window.close()
    user.answer("Don’t save")
    wait_until(lambda: not user.window.isVisible())
    later = launch()
    later.window.autosave.offer_abandoned(later.window.opener)
    assert later.dialog is None


def test_a_fault_is_shown_and_logged_without_its_message(user):
    reporter = FaultReporter(user.window)
    try:
        float("Zhang San")
    except ValueError as error:
        reporter.report(ValueError, error, error.__traceback__)
    wait_until(lambda: user.dialog)
    assert "fault of its own" in user.labels()
    log = log_path().read_text(encoding="utf-8")
    assert "ValueError" in log and "test_a_fault_is_shown" in log
    assert "Zhang" not in log


def test_a_file_handed_over_by_the_finder_opens(qtbot):
    finder = FileOpenFilter()
    with qtbot.waitSignal(finder.opened) as opened:
        finder.eventFilter(finder, QFileOpenEvent(str(CARS)))
    assert opened.args == [CARS]


def test_dark_and_back(user):
    user.open_example("Cement")
    user.choose("Method", "Forward selection")
    user.pick("View", "Appearance", "Dark")
    wait_until(lambda: appearance.is_dark(user.find("Method").palette()))
    user.pick("View", "Appearance", "Follow the system")
    assert not appearance.is_dark(QApplication.palette())
