"""Special designs in the window: their questions, their controls and the findings that offer them."""

from PySide6.QtWidgets import QApplication

from regdesk.project.edits.data_edits import delete_columns
from regdesk.project.outcomes import Binary, Matched, Survival
from tests.analysis.test_design_questions import PAIRS, TABLE, TREATED
from tests.gui.user import wait_until
from tests.projects import example, example_path


def read(user, tab):
    return " ".join(user.read(tab).split())


def opened(user, write_csv, table, response, *predictors):
    user.open(write_csv("a.csv", table.astype(object).fillna("").to_dict("list")))
    user.choose("Response (Y)", response)
    user.add(*predictors)
    return user


def test_a_treatment_that_starts_late_is_two_clicks_from_its_model(user, write_csv):
    opened(user, write_csv, TREATED, "time", "treated").read("summary")
    user.click("Cox, with “status” as the status")
    assert "did that begin then" in read(user, "summary")
    user.click("It starts at “wait”")
    assert "Time-dependent: treated" in read(user, "summary")
    assert "Simon and Makuch" in read(user, "survival")
    user.click("Starts late: treated")
    user.choose("treated starts", "At baseline")
    user.dialog.accept()
    assert "did that begin then" in read(user, "summary")


def test_a_question_is_dropped_when_the_column_that_raised_it_goes(user, write_csv):
    opened(user, write_csv, PAIRS, "ill", "x").select(user.terms.predictors, "x")
    user.pick("Add the square", within="New term")
    user.choose("Method", "Stepwise selection")
    assert "are those matched sets" in read(user, "summary")
    user.window.controller.apply("", lambda project: delete_columns(project, ["no"]))
    assert "Selected" in read(user, "selection")


def test_matched_sets(user, write_csv):
    opened(user, write_csv, PAIRS, "ill", "x").read("summary")
    user.click("Yes, matched sets")
    assert "conditional logistic regression" in read(user, "summary")
    assert user.results.model.spec.outcome == Matched("no", ("1",))
    assert "predicts no risks" in read(user, "intervals")
    user.choose("Matched sets", "Choose…")
    assert "numbers the matched sets" in user.problem()


def test_a_frequency_table_is_asked_about_before_it_is_described(user, write_csv):
    user.open(write_csv("a.csv", TABLE.to_dict("list")))
    assert "looks like a frequency" in read(user, "describe")
    user.click("Yes, count the cases")
    assert "n = 115" in read(user, "describe")


def test_non_proportional_hazards_offer_strata_which_can_be_taken_back(user):
    user.open_example("Lung cancer survival")
    assert user.terms.outcome.design.isHidden()
    user.read("summary")
    user.click("Stratify by celltype")
    assert "Stratified by celltype" in read(user, "summary")
    assert "celltype" not in user.predictors
    user.click("Strata: celltype")
    user.dialog.form.strata.tick("celltype", False)
    user.dialog.accept()
    assert "Stratified" not in read(user, "summary")


def test_competing_events_and_what_fine_gray_cannot_honour(user):
    user.open_example("Liver disease and transplants")
    assert "Subdistribution" in read(user, "summary")
    assert "Gray's test" in read(user, "survival")
    user.choose("Kind of outcome", "Competing risks (Fine–Gray)")
    assert "Fine–Gray regression" in read(user, "summary")
    user.click("Competing: transplant")
    user.choose("Entry time", "edema")
    user.dialog.accept()
    assert "cannot use entry times" in user.problem()
    user.pick("Edit", "Undo")
    user.choose("Kind of outcome", "Survival time (Cox)")
    user.click("Competing: transplant")
    user.dialog.form.censored.tick("transplant")
    user.dialog.accept()
    assert "Median survival time" in read(user, "survival")


def test_a_failure_of_proportional_odds_offers_each_cut(user, write_csv):
    table = example("birthwt").assign(grade=lambda t: ["low", "medium", "high"] * 63)
    table["ends"] = 1 * ((table.grade != "medium") ^ (table.index % 7 == 0))
    opened(user, write_csv, table, "grade", "ends")
    assert "The odds are not proportional" in read(user, "summary")
    assert "Brant's Wald tests" in read(user, "residuals")
    user.read("summary")
    user.click("Logistic: above low")
    user.wait()
    assert user.results.model.spec.outcome == Binary(("medium", "high"))


def test_curves_need_no_model_and_ask_what_they_must(user, write_csv):
    user.open(write_csv("a.csv", example("pbc").astype(object).fillna("").to_dict("list")))
    user.read("describe")
    user.click("Survival curves…")
    dialog = wait_until(lambda: user.dialog)
    assert (dialog.time.value, dialog.status.value) == ("time", "status")
    user.choose("Group by", "sex")
    user.fill("Times", "2000")
    dialog.accept()
    assert "which is the event" in read(user, "describe")
    user.click("status = death")
    assert "28.5%" in read(user, "describe")
    assert user.project.curves.spec.outcome == Survival("status", ("death",))
    assert user.project.models[0].spec.response is None
    user.click("Survival curves…")
    user.click("Remove")
    assert "28.5%" not in read(user, "describe")


def test_a_variables_own_menu_makes_it_the_status(user):
    user.open(example_path("veteran"))
    user.choose("Response (Y)", "time")
    view = user.terms.variables
    user.select(view, "status")
    view.customContextMenuRequested.emit(user.place(view, "status"))
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "Use as the status (Cox)").trigger()
    menu.close()
    assert user.project.models[0].spec.outcome.status == "status"
