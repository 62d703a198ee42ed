"""A prediction model in the window: its aim, its validation rows, and markers beside it."""

from itertools import repeat

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar

from regdesk.analysis.prediction import assessment
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.project.specification import Aim
from tests.gui.test_designs import opened, read
from tests.gui.user import wait_until
from tests.projects import example

BIRTHS = example("birthwt").sample(frac=1, random_state=0).reset_index(drop=True)


def predicting(user, write_csv, table=BIRTHS):
    opened(user, write_csv, table, "low", "lwt", "race", "smoke").read("summary")
    user.click("Predict (nomogram)")
    user.wait()
    return user


def test_the_aim_opens_the_tab_and_the_bootstrap_runs_once(user, write_csv):
    predicting(user, write_csv)
    assert user.workspace.tabs.key == "prediction"
    optimism = user.results.analysis.optimism
    assert optimism.resamples == 500
    user.read("prediction")
    user.enter("Risk groups", "4")
    user.wait()
    assert user.results.analysis.optimism is optimism
    user.click("Explain")
    assert user.workspace.tabs.key == "summary"


def test_a_random_split_is_two_clicks_and_one_undo(user, write_csv):
    predicting(user, write_csv).pick("A random split", within="Validate by")
    dialog = user.settled_dialog()
    assert "Development: 132 cases. Validation: 57 cases." in dialog.message.text()
    dialog.accept()
    assert "development and validation sets" in read(user, "describe")
    assert "A random 30% of the sample" in read(user, "manuscript")
    user.window.controller.undo()
    assert (user.project.aim, user.project.validation) == (Aim.PREDICT, None)
    assert "Set" not in user.project.data


def test_validation_rows_come_from_a_file_or_a_condition(user, write_csv):
    predicting(user, write_csv, BIRTHS[:120]).pick("Another file", within="Validate by")
    user.give_path(write_csv("b.csv", BIRTHS[120:].to_dict("list")))
    wait_until(lambda: user.project.validation)
    assert "69 were set aside for validation" in read(user, "summary")
    user.pick("Rows marked by a column", within="Validate by")
    wait_until(lambda: user.dialog).field.display("age > 27")
    user.settled_dialog().accept()
    assert user.project.data.rows == 120
    assert f"{sum(BIRTHS.age[:120] > 27)} were set aside" in read(user, "summary")


def test_markers_need_no_model(user, write_csv):
    user.open(write_csv("a.csv", BIRTHS.to_dict("list")))
    user.read("describe")
    user.click("ROC curves…")
    dialog = wait_until(lambda: user.dialog)
    user.choose("Outcome", "low")
    dialog.markers.findItems("lwt", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    assert "≤ 111" in read(user, "describe")
    user.click("ROC curves…")
    user.click("Remove")
    assert "≤ 111" not in read(user, "describe")


def test_the_bootstrap_shows_a_busy_bar_until_it_has_a_share_to_tell(user, write_csv):
    predicting(user, write_csv).results.active.validating.start()
    bars = user.window.statusBar().findChildren(QProgressBar)
    assert [bar.maximum() for bar in bars if bar.accessibleName().startswith("Validating")] == [0]


def test_a_bootstrap_that_is_run_again_for_the_comparison_is_shown_and_can_be_stopped(
    user, write_csv, monkeypatch
):
    predicting(user, write_csv, BIRTHS.assign(age=["", "", *BIRTHS.age[2:]])).click("Add a model")
    user.add("age")
    user.wait()
    monkeypatch.setattr(assessment, "validate", lambda _analysis: repeat(0.4))
    user.workspace.tabs.show_tab("models")
    wait_until(lambda: "Validating the compared models… 40%" in user.labels())
    user.click("Stop")
    user.wait()
    assert user.workspace.tabs.key == "prediction"
    wait_until(lambda: threads_ended(0))
