"""Changing the kind of outcome, where the response and the status change places."""

from tests.gui.test_designs import opened
from tests.projects import example

VETERANS = example("veteran")


def test_a_yes_no_response_becomes_the_status_of_its_time_and_back(user, write_csv):
    opened(user, write_csv, VETERANS, "status", "trt")
    user.choose("Kind of outcome", "Survival time (Cox)")
    assert [user.find(name).currentText() for name in ("Survival time (Y)", "Status")] == ["time", "status"]
    assert "1.018" in user.read("summary")  # coxph(Surv(time, status) ~ trt) in R
    user.choose("Event", "0")
    user.choose("Kind of outcome", "Yes/no (logistic)")
    assert [user.find(name).currentText() for name in ("Response (Y)", "Event")] == ["status", "0"]


def test_a_time_that_cannot_be_guessed_is_left_to_be_chosen(user, write_csv):
    opened(user, write_csv, VETERANS.rename(columns={"time": "span"}), "status", "trt")
    user.choose("Kind of outcome", "Survival time (Cox)")
    assert [user.find(name).currentText() for name in ("Survival time (Y)", "Status")] == [
        "Choose…",
        "status",
    ]
    user.choose("Survival time (Y)", "span")
    assert "1.018" in user.read("summary")


def test_a_response_of_several_endings_becomes_the_status_of_competing_risks(user, write_csv):
    endings = ["censored", "progression", "death", "death"] * 30
    opened(user, write_csv, VETERANS[:120].assign(status=endings), "status", "trt")
    user.choose("Kind of outcome", "Competing risks (Fine–Gray)")
    user.choose("Event", "progression")
    assert "Fine–Gray" in user.read("summary")
    assert str(user.project.models[0].spec.response) == "time"


def test_the_times_are_asked_for_in_the_unit_of_the_follow_up(user, write_csv):
    opened(user, write_csv, VETERANS.rename(columns={"time": "Follow-up (days)"}), "status", "trt")
    user.choose("Kind of outcome", "Survival time (Cox)")
    user.read("survival")
    user.enter("Times (days)", "90")
    assert user.project.models[0].queries.times == (90,)


def test_the_follow_up_design_says_which_levels_compete(user):
    user.open_example("Liver disease")
    user.workspace.model_panel.terms.outcome.design.click()
    assert "not ticked is a competing event" in user.labels()
