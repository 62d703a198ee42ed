import csv

import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from regdesk.gui.main_window import MainWindow
from regdesk.gui.shell import appearance
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.tasks.jobs import threads_ended
from tests.gui.user import User, wait_until


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps our settings, and those of Qt's file dialog, away from the real user's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("REGDESK_HOME", str(folder))
    for form in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(form, QSettings.Scope.UserScope, str(folder))
    return folder


@pytest.fixture(autouse=True)
def qt_dialogs():
    """A test cannot type into the system's own."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture
def launch(qtbot):
    """Starts windows. pytest-qt fails a test in which a slot or a worker raised."""
    windows = []

    def start():
        window = MainWindow(Preferences())
        windows.append(window)
        window.showNormal()
        window.resize(1366, 700)
        window.activateWindow()
        wait_until(window.isActiveWindow)
        return User(window)

    yield start
    for window in windows:
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        window.controller.open(None)
        wait_until(window.close)
        window.deleteLater()
    wait_until(lambda: threads_ended(0))
    QApplication.clipboard().clear()
    appearance.apply_language("en")


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def write_csv(tmp_path):
    def write(name, columns):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([columns, *zip(*columns.values(), strict=True)])
        return tmp_path / name

    return write


@pytest.fixture
def searching(user, write_csv):
    """A user in the midst of a search that would take years."""
    values = np.random.default_rng(0).normal(size=(121, 200)).round(3)
    user.open(write_csv("noise.csv", {f"x{i}": column for i, column in enumerate(values)}))
    user.choose("Response (Y)", "x0")
    user.click("Add all")
    user.choose("Method", "Best subsets")
    wait_until(lambda: user.results.active.current and user.results.analysis)
    assert user.results.active.selecting.busy
    return user
