"""Multiple imputation in the window: its switch, its tab, Stop and the export."""

import time

import pandas as pd

from regdesk.gui.state import model_results
from regdesk.project.specification import Imputation
from tests.gui.test_designs import opened, read
from tests.gui.user import wait_until
from tests.projects import example

BIRTHS = example("birthwt")
GAPPED = BIRTHS.assign(lwt=BIRTHS.lwt.mask(BIRTHS.index % 4 == 0))


def imputing(user, write_csv):
    opened(user, write_csv, GAPPED, "low", "lwt", "smoke").read("summary")
    user.click("Impute missing values")
    return user


def test_the_switch_appears_with_gaps_and_keeps_every_row(user, write_csv):
    opened(user, write_csv, GAPPED, "low", "age", "smoke").read("summary")
    assert not user.workspace.model_panel.gaps.isVisible()
    user.add("lwt")
    assert "n = 141" in read(user, "summary")
    user.click("Impute missing values")
    assert "n = 189" in read(user, "summary")
    assert user.project.data["lwt"].missing.sum() == 48
    assert "imputed 26 times by chained equations" in read(user, "manuscript")


def test_the_settings_and_the_export_are_on_the_tab(user, write_csv, tmp_path):
    imputing(user, write_csv).read("missing")
    user.enter("Imputations", "3")
    user.pick("age", within="Auxiliary variables")
    assert user.results.model.spec.imputation == Imputation(3, ("age",))
    user.wait()
    user.click("Export the imputed sets…")
    user.give_path(path := tmp_path / "sets.csv")
    wait_until(lambda: path.exists() and not user.workspace.writing)
    assert pd.read_csv(path).groupby("Imputation_").lwt.count().tolist() == [141, 189, 189, 189]


def test_an_imputation_can_be_stopped_and_begun_again(user, write_csv, monkeypatch):
    def endless(project, spec):
        while spec.imputation:
            time.sleep(0.01)
            yield 0.25

    monkeypatch.setattr(model_results, "impute_ahead", endless)
    imputing(user, write_csv)
    wait_until(lambda: "Imputing… 25%" in user.labels())
    user.click("Stop")
    assert "The imputation was stopped" in user.problem()
    monkeypatch.undo()
    user.click("Impute again")
    assert "n = 189" in read(user, "summary")


def test_a_model_can_have_more_tabs_than_there_are_digits(user, write_csv):
    imputing(user, write_csv).click("Add a model")
    user.read("effects")
    user.choose("Exposure", "smoke")
    user.click("Predict (nomogram)")
    shown = [action for action in user.workspace.view_actions if action and action.isVisible()]
    assert len(shown) > 10
    assert "Corrected" in read(user, "prediction")
