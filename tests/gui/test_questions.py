from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPushButton

from tests.gui.user import wait_until
from tests.projects import example


def opened(user, write_csv, **changes):
    user.open(write_csv("births.csv", {**example("birthwt").to_dict("list"), **changes}))
    user.choose("Response (Y)", "bwt")
    return user


def test_a_question_comes_before_any_result_and_its_answer_can_be_changed(user, write_csv):
    opened(user, write_csv, lwt=[999, 999, *example("birthwt").lwt[2:]]).add("lwt")
    assert "lwt holds 999 in 2 rows" in user.read("summary")
    assert user.results.analysis is None
    assert not user.command("File", "Export PDF").isEnabled()
    user.click("Real")
    assert "confirmed to be real values: 999 in lwt" in " ".join(user.read("summary").split())
    user.workspace.data.edit_column("lwt")
    wait_until(lambda: user.dialog).real.clear()
    user.dialog.accept()
    assert "lwt holds 999" in user.read("summary")
    user.click("Missing")
    user.wait()
    assert user.results.analysis.fit.n == 187


def test_dragging_a_level_to_the_top_makes_it_the_reference(user, write_csv):
    opened(user, write_csv).add("race")
    user.select(user.terms.predictors, "race")
    user.pick("Reference level", "Reorder the levels", within="Options")
    table = wait_until(lambda: user.dialog).levels
    table.selectRow(2)
    mouse = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dragged = QMimeData()
    table.dropEvent(QDropEvent(QPointF(20, 2), Qt.DropAction.CopyAction, dragged, *mouse))
    assert [table.item(line, 0).text() for line in range(3)] == ["white", "black", "other"]
    table.selectRow(1)
    user.click("Move down")
    user.dialog.accept()
    user.wait()
    assert user.project.data["race"].factor.levels == ("white", "other", "black")
    assert [column.level for column in user.results.analysis.fit.estimates] == ["other", "black"]


def test_a_value_below_a_limit_is_settled_beside_its_refusal(user, write_csv):
    opened(user, write_csv, lwt=["<80", *example("birthwt").lwt[1:]]).add("lwt")
    assert "“<80” is not a number" in user.problem()
    menu = user.find("Use the limit", QPushButton).menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if "Half" in action.text()).trigger()
    assert user.problem().strip() == ""
    assert user.project.data["lwt"].values[0] == 40
