import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from regdesk.data.writing import write
from regdesk.project.examples import EXAMPLES
from tests.gui.user import wait_until


@pytest.fixture
def workbook(user, tmp_path):
    path = tmp_path / "cars.xlsx"
    write(EXAMPLES[-1].load().data, path)
    user.open(path)
    user.choose("Response (Y)", "dist")
    user.add("speed")
    user.wait()
    return path


def test_a_report_never_overwrites_the_workbook_that_it_reports_on(user, workbook):
    before = workbook.read_bytes()
    user.workspace.exporter.export(workbook)
    user.wait()
    assert workbook.read_bytes() == before
    assert "never changed" in user.labels()


def test_exported_data_never_replace_the_file_of_cases_to_predict(user, workbook, write_csv):
    cases = write_csv("cases.csv", {"speed": [10, 20]})
    user.window.opener.choose_new_cases()
    user.give_path(cases)
    user.wait()
    user.pick("File", "Export data")
    user.dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.give_path(cases)
    user.wait()
    assert cases.read_text().split() == ["speed", "10", "20"]
    assert "never changed" in user.labels()


def test_a_missing_folder_is_refused_without_waiting_for_a_search(searching, tmp_path):
    searching.workspace.exporter.export(tmp_path / "gone" / "report.html")
    assert "folder does not exist" in searching.labels()


def test_a_report_that_still_waits_when_its_project_closes_is_not_dropped_in_silence(
    user, workbook, tmp_path
):
    user.set_level(0.9)
    user.workspace.exporter.export(tmp_path / "report.html")
    user.window.controller.open(None)
    assert "The report was not exported" in user.labels()


def test_the_name_offered_for_a_report_is_not_the_workbooks(user, workbook):
    user.pick("File", "Report")
    dialog = wait_until(lambda: user.dialog)
    assert dialog.path.stem == "cars (report)"
    dialog.reject()


@pytest.mark.parametrize("command", ["Export PDF", "Report"])
def test_an_aim_that_the_model_cannot_have_is_refused_before_a_file_is_named(user, write_csv, command):
    user.open(write_csv("visits.csv", {"y": [0, 1, 3, 2, 5, 4] * 5, "x": range(30), "z": [1, 4, 2] * 10}))
    user.choose("Response (Y)", "y")
    user.choose("Kind of outcome", "Count (Poisson only)")
    user.add("x", "z")
    user.click("Predict (nomogram)")
    user.wait()
    user.pick("File", command)
    assert isinstance(user.dialog, QMessageBox)
    assert "A Poisson model cannot have the aim of prediction" in user.labels()
