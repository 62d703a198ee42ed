from unittest.mock import Mock

import docx

from regdesk.gui.state import model_results
from tests.gui.user import wait_until


def tabs(user):
    bar = user.workspace.model_panel.models.tabs
    return [bar.tabText(position) for position in range(bar.count())]


def switch(user, position):
    user.workspace.model_panel.models.tabs.setCurrentIndex(position)


def two_models(user):
    user.open_example("Stopping distance")
    assert tabs(user) == ["Model 1"]
    user.click("Add a model")
    user.select(user.terms.predictors, "speed")
    user.pick("Add the square", within="New term")
    return user


def test_a_second_model_starts_as_a_copy_and_is_compared_with_the_first(user):
    assert tabs(two_models(user)) == ["Model 1", "Model 2"]
    assert "2.296" in user.read("models")  # F of anova(lm(dist ~ speed), lm(dist ~ speed + I(speed^2))) in R
    switch(user, 0)
    assert user.predictors == ["speed"]
    assert "speed^2" not in user.read("summary")


def test_models_are_renamed_moved_and_deleted_and_each_step_is_undone(user):
    two_models(user).pick("Edit", "Models", "Rename")
    wait_until(lambda: user.dialog).setTextValue("R&D <b>")
    user.dialog.accept()
    user.pick("Edit", "Models", "Move the model left")
    assert (tabs(user), len(user.predictors)) == (["R&&D <b>", "Model 2"], 2)
    assert "R&D <b>" in user.read("models")
    user.pick("Edit", "Models", "Delete")
    assert (tabs(user), user.predictors, user.workspace.tabs.key) == (["Model 1"], ["speed"], "summary")
    for _step in range(3):
        user.pick("Edit", "Undo")
    assert (tabs(user), len(user.predictors)) == (["Model 1", "Model 2"], 2)


def test_switching_refits_nothing_and_an_edit_refits_only_its_model(user, monkeypatch):
    two_models(user).wait()
    monkeypatch.setattr(model_results, "analyse", fits := Mock(wraps=model_results.analyse))
    switch(user, 0)
    assert user.results.active.current and not user.results.pending
    user.click("More options")
    user.click("Robust standard errors (HC3)")
    user.wait()
    assert [call.args[1].id for call in fits.call_args_list] == [user.project.models[0].id]


def test_a_search_goes_on_while_its_model_is_copied_and_another_is_edited(searching):
    run = searching.results.active.selecting
    searching.pick("Edit", "Models", "Add a model")
    assert searching.results.active.selecting is run
    searching.choose("Method", "Enter all predictors")
    switch(searching, 0)
    assert searching.results.active.selecting is run and run.busy and run.selection


def test_a_button_in_a_result_edits_the_model_that_it_is_about(user):
    user.open_example("Swiss fertility")
    user.click("Compare with a model without Education")
    assert (user.workspace.tabs.key, tabs(user)) == ("models", ["Model 1", "Model 2"])
    assert "Model 2 added education" in " ".join(user.read("models").split())


def test_another_models_problem_is_named_in_the_table_and_on_export(user, tmp_path):
    user.open_example("Birth weight")
    user.click("Add a model")
    user.choose("Method", "Enter all predictors")
    user.select(user.terms.predictors, "ftv")
    user.pick("Use the logarithm", within="New term")
    switch(user, 0)
    assert "Model 2: ftv, row 1" in " ".join(user.read("models").split())
    user.workspace.exporter.export(tmp_path / "a.docx")
    assert "Model 2: ftv" in user.labels(wait_until(lambda: user.dialog))


def test_the_models_are_saved_and_their_table_reaches_word(user, launch, tmp_path):
    two_models(user).read("models")
    user.pick("speed^2", within="Terms shown")
    user.pick("File", "Save")
    user.give_path(tmp_path / "a.regdesk")
    user.wait()
    again = launch()
    again.open(tmp_path / "a.regdesk")
    assert again.read("models") == user.read("models")
    again.workspace.exporter.export(tmp_path / "a.docx")
    again.wait()
    rows = [
        [cell.text for cell in row.cells] for t in docx.Document(tmp_path / "a.docx").tables for row in t.rows
    ]
    assert ["speed²", "", "", "0.100 (−0.033\u00a0to\u00a00.233)", "0.136"] in rows
