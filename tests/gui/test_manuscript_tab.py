import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.gui.files.report_dialog.dialog import ReportDialog
from tests.gui.user import LEFT, wait_until
from tests.projects import example_path


def lung(user):
    user.open(example_path("veteran"))
    user.choose("Response (Y)", "status")
    user.add("karno", "age")
    assert "Censoring is ignored" in user.read("summary")
    user.click("Fit Cox regression")
    assert "relate the event to" in user.read("manuscript")
    return user


def focus(field):
    field.activateWindow()
    field.setFocus()
    wait_until(field.hasFocus)


def test_lacking_words_are_asked_until_they_are_given_and_can_be_changed(user):
    lung(user).enter("What happened if status is 1", "death")
    user.wait()
    user.enter("The unit of time", "days")
    assert "Median survival was 80 days (95% CI 52 to 105)" in " ".join(user.read("manuscript").split())
    assert "The text lacks" not in user.labels()
    user.click("Wording")
    user.enter("What happened if status is 1", "<b>relapse")
    assert "<b>relapse" in user.read("manuscript")
    user.pick("Edit", "Undo")
    user.wait()
    assert user.find("What happened if status is 1").text() == "death"


def test_the_forest_plot_moves_to_the_manuscript(user):
    lung(user).click("Tables and figures…")
    listed = wait_until(lambda: user.dialog).list
    (item,) = wait_until(lambda: listed.findItems("Figure: Forest plot", Qt.MatchFlag.MatchStartsWith))
    item.setCheckState(Qt.CheckState.Checked)
    user.dialog.accept()
    assert user.project.report.in_manuscript == {"forest.figure1": True}
    assert "Table 2 and Figure 2" in user.read("manuscript")


def test_the_paper_is_about_the_model_chosen(user):
    lung(user).pick("Edit", "Models", "Add a model")
    user.add("diagtime")
    assert "karno, age and diagtime" in " ".join(user.read("manuscript").split())
    user.choose("The paper is about", "Model 1")
    assert "to karno and age." in " ".join(user.read("manuscript").split())


def test_a_word_that_is_still_being_typed_is_saved(user, tmp_path):
    lung(user).pick("File", "Save")
    user.give_path(tmp_path / "lung.regdesk")
    user.wait()
    focus(user.fill("The unit of time", "days"))
    user.pick("File", "Save")
    user.wait()
    assert user.project.data["time"].unit == "days"
    assert not user.window.controller.modified


@pytest.mark.parametrize("button", ["Export to Word…", "Report…"])
def test_a_click_that_commits_a_word_opens_the_report_once_it_has_it(user, button):
    focus(lung(user).fill("What happened if status is 1", "relapse"))
    QTest.mouseClick(user.find(button), LEFT)
    user.wait()
    assert isinstance(user.dialog, ReportDialog)
    assert user.results.analysis.project.data["status"].event_names == {("1",): "relapse"}


def test_undo_works_from_the_field_of_the_next_word(user):
    lung(user).enter("What happened if status is 1", "death")
    user.wait()
    focus(field := user.find("The unit of time"))
    QTest.keyClick(field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert not user.project.data["status"].event_names


def test_known_words_do_not_displace_those_that_are_lacking(user, write_csv):
    groups = {f"g{i}": codes for i, codes in enumerate(np.random.default_rng(0).integers(1, 3, (5, 80)))}
    user.open(write_csv("groups.csv", {"death": [0, 1] * 40, **groups}))
    user.choose("Response (Y)", "death")
    user.add(*groups)
    user.read("manuscript")
    user.click("Wording")
    assert "What happened if death is 1" in user.labels() and "The groups of g4" in user.labels()
