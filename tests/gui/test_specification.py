import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest

from regdesk.gui.model_panel.lists import DraggedTerms
from regdesk.project.specification import Expectation, ModelSpec
from regdesk.project.terms import Term
from regdesk.resources import RESOURCES
from tests.gui.user import wait_until


@pytest.fixture
def births(user):
    user.open(RESOURCES / "examples" / "birthwt.csv")
    user.choose("Response (Y)", "bwt")
    user.add("age", "lwt", "race")
    return user


def drop(widget, name, y=0):
    dragged = DraggedTerms([Term.of(name)])
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    widget.dropEvent(QDropEvent(QPointF(5, y), Qt.DropAction.CopyAction, dragged, *nothing))


def test_dragging_adds_reorders_and_sets_the_response(births):
    drop(births.terms.predictors, "smoke", y=1000)
    drop(births.terms.predictors, "race")
    drop(births.terms.response, "lwt")
    assert (str(births.project.models[-1].spec.response), births.predictors) == (
        "lwt",
        ["race", "age", "smoke"],
    )


def test_add_all_takes_the_filtered_variables_but_no_identifier(user, write_csv):
    columns = {"lab id": [1, 2, 3, 4], "lab a": [1, 2, 4, 3], "lab b": [5, 1, 2, 2], "y": [1, 2, 3, 5]}
    user.open(write_csv("lab.csv", columns))
    user.fill("Filter the variables", "LAB")
    user.click("Add all")
    assert user.predictors == ["lab a", "lab b"]


@pytest.mark.parametrize(
    ("selected", "path", "predictors"),
    [
        (["age"], ["Add the cube"], "age lwt race age^2 age^3"),
        (["lwt"], ["Use the logarithm instead"], "age log(lwt) race"),
        (["age", "lwt"], ["Use the square root instead"], "sqrt(age) sqrt(lwt) race"),
        (["lwt"], ["Add an interaction with", "race"], "age lwt race lwt:race"),
        (["age", "lwt", "race"], ["Add every two-way"], "age lwt race age:lwt age:race lwt:race"),
    ],
)
def test_terms_are_built_by_clicking(births, selected, path, predictors):
    births.select(births.terms.predictors, *selected)
    births.pick(*path, within="New term")
    assert births.predictors == predictors.split()
    assert births.problem().strip() == ""


def test_a_predictors_options_are_set_from_its_menu(births):
    race = Term.of("race")
    births.select(births.terms.predictors, "race")
    births.pick("Force into every model", within="Options")
    births.pick("Important", within="Options")
    births.pick("Reference level", "white", within="Options")
    births.pick("Expected coefficient", "Within a range", within="Options")
    births.fill("At least", "5")
    births.fill("At most", "−5")
    births.click("OK")
    assert "must not be above" in births.labels()
    births.fill("At least", "-500")
    births.click("OK")
    spec, queries = births.project.models[0].spec, births.project.models[0].queries
    assert (spec.selection.forced, queries.important) == ((race,), (race,))
    assert queries.expectations == {race: Expectation(-500, -5)}
    assert births.project.data["race"].reference == "white"


def test_options_reach_the_model_and_undo_brings_the_controls_back(births):
    births.choose("Transform", "Logarithm")
    births.click("More options")
    births.choose("Weights", "lwt")
    births.enter("Confidence (%)", "99%")
    births.click("Include the intercept")
    births.click("Robust standard errors (HC3)")
    spec = births.project.models[-1].spec
    assert (str(spec.response), spec.weights, births.project.conventions.level) == ("log(bwt)", "lwt", 0.99)
    assert (spec.intercept, spec.robust) == (False, True)
    births.find("More options (weighted, 99%, no intercept, robust)")

    while births.command("Edit", "Undo").isEnabled():
        births.pick("Edit", "Undo")
    assert births.project.models[-1].spec == ModelSpec()
    assert births.find("Confidence (%)").text() == "95"
    assert births.find("Include the intercept").isChecked()
    assert not births.window.isWindowModified()
    births.pick("Edit", "Redo")
    assert births.terms.response.currentText() == "bwt"


def test_a_text_response_is_asked_about(births):
    births.choose("Response (Y)", "race")
    assert "“race” is categorical" in births.read("summary")
    assert births.dialog is None
    assert not births.command("File", "Export PDF").isEnabled()
    assert "lwt" in births.read("describe")


def test_the_response_cannot_become_a_predictor(births):
    births.add("bwt")
    assert "bwt is the response" in births.problem()
    assert "bwt" not in births.predictors


def test_a_mistyped_or_unsound_level_is_explained(births):
    births.choose("Method", "Stepwise selection")
    births.enter("Enter if P <", "five")
    assert "“five” was not taken" in births.problem()
    assert births.find("Enter if P <").text() == "0.05"
    births.enter("Enter if P <", "0.2")
    assert "looser" in births.problem()
    births.enter("Remove if P >", "0.25")
    assert births.problem().strip() == ""


@pytest.mark.parametrize(
    ("method", "shown"),
    [
        ("Forward selection", {"Enter if P <"}),
        ("Backward elimination", {"Remove if P >"}),
        ("Stepwise selection", {"Enter if P <", "Remove if P >"}),
        ("Compare the methods", {"Enter if P <", "Remove if P >"}),
    ],
)
def test_only_the_levels_that_a_method_uses_are_shown(births, method, shown):
    births.choose("Method", method)
    assert {label for label in births.labels().split(" | ") if " if P " in label} == shown


def test_undo_works_from_within_a_field(births):
    births.click("More options")
    births.enter("Confidence (%)", "90")
    field = births.find("Confidence (%)")
    births.window.activateWindow()
    field.setFocus()
    wait_until(field.hasFocus)
    QTest.keySequence(field, QKeySequence.StandardKey.Undo)
    assert (births.project.conventions.level, field.text()) == (0.95, "95")


def test_coded_numbers_can_be_treated_as_categories(births):
    births.add("ptl")
    births.select(births.terms.predictors, "ptl")
    births.pick("Treat as categorical", within="Options")
    births.pick("Reference level", "1", within="Options")
    assert births.project.data["ptl"].reference == "1"


def test_a_stray_cell_can_be_shown_and_marked_missing(user, write_csv):
    x = ["1", "2", "3", "52.5.1", "5", "6", "7", "8", "9", "10"]
    user.open(write_csv("stray.csv", {"x": x, "y": [2, 1, 4, 3, 7, 5, 8, 9, 8, 12]}))
    user.choose("Response (Y)", "y")
    user.add("x")
    assert "52.5.1" in user.problem()
    user.click("Show")
    assert user.workspace.data.table.currentIndex().row() == 3
    user.click("Mark missing")
    assert user.problem().strip() == ""
    assert user.results.analysis.fit.n == 9


def test_a_cell_with_no_logarithm_can_be_shown(births):
    births.select(births.terms.variables, "ptl")
    births.pick("Add the logarithm", within="New term")
    assert "ptl" in births.problem()
    births.click("Show")
    cell = births.workspace.data.table.currentIndex()
    assert births.project.data.columns[cell.column()].name == "ptl"
    assert cell.data() == "0"


def test_the_panel_fits_a_small_screen_with_every_method(births):
    births.choose("Method", "Compare the methods")
    births.wait()
    assert births.workspace.model_panel.verticalScrollBar().maximum() == 0
    assert births.window.minimumSizeHint().width() < 1100


def test_clicking_a_variable_shows_its_column_in_the_table(births):
    births.select(births.terms.variables, "smoke")
    data = births.workspace.data
    assert births.project.data.columns[data.table.currentIndex().column()].name == "smoke"
    assert not data.table.hasFocus()


def test_f8_finds_a_stray_cell_from_outside_the_table(user, write_csv):
    user.open(write_csv("typo.csv", {"x": [1, 2, 3, 4, 5, 6], "y": [4, 5, "6l", 9, 8, 12]}))
    user.window.activateWindow()
    wait_until(user.window.isActiveWindow)
    QTest.keyClick(user.terms.variables, Qt.Key.Key_F8)
    table = user.workspace.data.table
    assert (table.currentIndex().row(), table.currentIndex().column(), table.hasFocus()) == (2, 1, True)


def test_a_case_is_predicted_from_the_keyboard(births):
    births.read("intervals")
    births.window.activateWindow()
    wait_until(births.window.isActiveWindow)
    QTest.keyClick(births.terms.variables, Qt.Key.Key_C, Qt.KeyboardModifier.AltModifier)
    assert wait_until(lambda: births.dialog).windowTitle() == "Predict a case"
