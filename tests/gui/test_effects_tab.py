import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from regdesk.data.dataset import Kind
from regdesk.gui.results_view.page.table_block import TableBlock
from regdesk.project.edits import data_edits, effect_edits, model_edits
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Per, Queries
from tests.effects import cohort
from tests.gui.user import LEFT


@pytest.fixture
def user(user, write_csv):
    user.open(write_csv("cohort.csv", cohort().to_dict("list")))
    user.choose("Response (Y)", "y")
    user.add("bmi", "age", "stage")
    user.read("effects")
    return user


def queries(user):
    return user.workspace.editor.model.queries


def edit(user, change, *arguments):
    user.window.controller.apply("", lambda project: change(project, *arguments))
    return user.read("effects")


def ask_everything(user):
    user.choose("Exposure", "bmi")
    user.pick("bmi", within="Spline")
    user.pick("sex", within="Subgroups")
    user.pick("Quartiles of age", within="Trend")
    user.pick("age", "Per 10 units", within="Per")
    user.pick("stage", within="Adjusted means")
    return user.read("effects")


def test_the_menu_stays_open_while_subgroups_are_ticked(user):
    assert not user.command("First choose the exposure", within="Subgroups").isEnabled()
    user.choose("Exposure", "age")
    menu = user.find("Subgroups", QAbstractButton).menu()
    menu.popup(user.window.pos())
    actions = {action.text(): action for action in menu.actions()}
    for name in ("sex", "stage", "R&&D", "stage"):
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(actions[name]).center())
        user.wait()
        assert menu.isVisible()
    menu.close()
    assert queries(user).subgroups == ("sex", "R&D")
    assert "P for interaction" in user.read("effects")


def test_an_answer_below_the_fold_is_scrolled_to(user):
    user.pick("bmi", within="Spline")
    user.wait()
    user.pick("Quartiles of age", within="Trend")
    user.wait()
    table = user.page.widget().findChildren(TableBlock)[-2]
    assert user.page.verticalScrollBar().value() > 0
    assert table.visibleRegion().boundingRect().height() == table.height()


@pytest.mark.parametrize("response", ["y", "ill", "wait"])
def test_quartiles_stand_across_three_models(user, response):
    user.choose("Response (Y)", response)
    if response == "wait":
        user.workspace.editor.edit("", lambda model: model_edits.set_outcome(model, Survival("ended")))
    for name in ("sex", "noise"):
        user.read("summary")
        user.click("Add a model")
        user.add(name)
    user.read("effects")
    user.pick("Quartiles of bmi", within="Trend")
    text = user.read("effects")
    assert "Model 3" in text
    assert sum(len(line.split()) - 3 for line in text.splitlines() if line.startswith("P for trend ")) == 3


def test_the_finding_makes_a_spline_whose_knots_and_reference_can_be_set(user):
    assert "is curved" in user.read("summary")
    user.click("Use a spline of bmi")
    assert (user.workspace.tabs.key, user.predictors[0]) == ("effects", "spline(bmi)")
    user.pick("bmi", "5 knots", within="Spline")
    user.pick("bmi", "Reference value", within="Spline")
    user.fill("bmi", "23.5")
    user.click("OK")
    assert (user.predictors[0], queries(user).curve_references) == ("spline(bmi,5)", {"bmi": 23.5})
    user.wait()
    assert user.results.analysis.effects.curve("bmi").reference == 23.5
    user.pick("bmi", "Straight line", within="Spline")
    assert user.predictors[0] == "bmi"


def test_a_spline_is_added_beside_the_models_and_leaves_them_alone(user):
    for name in ("sex", "noise"):
        user.read("summary")
        user.click("Add a model")
        user.add(name)
    table, specs = user.read("models"), [model.spec for model in user.project.models]
    user.read("effects")
    user.pick("bmi", within="Spline")
    user.pick("bmi", "5 knots", within="Spline")
    assert "read from its spline" in user.read("effects")
    assert [model.queries.curves for model in user.project.models] == [{"bmi": 5}] * 3
    assert (user.read("models"), [model.spec for model in user.project.models]) == (table, specs)
    user.read("effects")
    user.pick("bmi", "No spline", within="Spline")
    assert "read from its spline" not in user.read("effects")


def test_the_knots_of_one_models_term_make_no_spline_of_anothers_line(user):
    user.read("summary")
    user.click("Add a model")
    user.workspace.editor.edit("", lambda model: effect_edits.use_spline(model, "bmi"))
    user.read("effects")
    user.pick("bmi", "5 knots", within="Spline")
    assert [str(model.spec.predictors[0]) for model in user.project.models] == ["bmi", "spline(bmi,5)"]


def test_an_amount_is_typed_and_must_be_above_zero(user):
    user.pick("age", "Another amount", within="Per")
    user.fill("age", "-5")
    user.click("OK")
    assert "above zero" in user.labels()
    user.fill("age", "5")
    user.click("OK")
    assert queries(user).per == {"age": Per(5)}


def test_each_choice_is_undone_in_one_step(user):
    before, text = user.project, ask_everything(user)
    for _step in range(6):
        user.pick("Edit", "Undo")
    assert user.project is before
    for _step in range(6):
        user.pick("Edit", "Redo")
    assert user.read("effects") == text


def test_effects_follow_their_columns_through_renaming_and_deletion(user):
    text = ask_everything(user)
    names = {"bmi": "BMI", "age": "AGE", "sex": "SEX", "stage": "STAGE"}
    for old, new in names.items():
        renamed = edit(user, data_edits.rename_column, old, new)
    assert renamed.lower() == text.lower()
    assert all(new in renamed for new in names.values())
    edit(user, data_edits.delete_columns, [*names.values()])
    assert queries(user) == Queries()


def test_a_change_of_kind_drops_only_what_it_makes_meaningless(user):
    ask_everything(user)
    edit(user, data_edits.set_kind, "age", Kind.FACTOR)
    assert (queries(user).per, queries(user).subgroups, queries(user).means) == ({}, ("sex",), ("stage",))
    assert "cannot be shown" not in user.read("effects")
