from PySide6.QtCore import Qt

from tests.gui.user import wait_until
from tests.projects import example_path


def lung(user):
    user.open(example_path("veteran"))
    user.choose("Response (Y)", "status")
    user.add("karno", "age")
    assert "Censoring is ignored" in user.read("summary")
    user.click("Fit Cox regression")
    assert "relate the event to" in user.read("manuscript")
    return user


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
