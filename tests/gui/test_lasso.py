import threading

import pytest

from regdesk.engine.lasso import kernel
from regdesk.engine.selection.subsets.kernel import Loader
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.project.specification import LambdaRule
from regdesk.resources import RESOURCES
from tests.gui.user import wait_until


@pytest.fixture
def births(user):
    user.open(RESOURCES / "examples" / "birthwt.csv")
    user.choose("Response (Y)", "bwt")
    user.add("age", "lwt", "race")
    return user


def panel(user):
    return user.labels(user.workspace.model_panel)


def test_screening_alone_opens_the_selection_with_every_candidate(births):
    births.choose("Screening", "Univariable P < 0.05")
    births.wait()
    assert births.workspace.tabs.key == "selection"
    said = births.read("selection")
    assert "Univariable screening" in said and "Left out" in said


def test_the_controls_of_the_lasso_show_only_with_it(births):
    assert "λ" not in panel(births)
    births.choose("Method", "Lasso")
    births.choose("Lasso’s λ", "λ min (least loss)")
    births.click("Predict by shrunken coefficients")
    selection = births.project.models[0].spec.selection
    assert (selection.penalty, selection.shrunk) == (LambdaRule.MIN, True)
    said = births.read("selection")
    assert "least loss in 10-fold cross-validation" in said and "Refit" in said


def test_a_first_use_says_why_it_is_slow_and_can_be_stopped(births, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(kernel, "loader", Loader(lambda: compiled.wait(30)))
    births.choose("Method", "Lasso")
    wait_until(lambda: "only the first time" in births.labels(births.window.statusBar()), 10)
    births.results.stop()
    assert threads_ended(10)
    compiled.set()
