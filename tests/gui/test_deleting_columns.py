import pytest

from regdesk.project.edits.cluster_edits import set_cluster

VISITS = {"id": [1, 1, 2, 2, 3, 3, 4, 4], "x": [1, 2, 3, 5, 4, 7, 8, 9], "y": [2, 3, 3, 7, 5, 9, 8, 12]}


def delete(user, name):
    user.workspace.data.show_cell(name, 0)
    user.pick("Edit", "Delete columns")


@pytest.fixture
def fitted(user, write_csv):
    user.open(write_csv("visits.csv", VISITS | {"spare": range(8)}))
    user.choose("Response (Y)", "y")
    user.add("x")
    return user


@pytest.mark.parametrize("answered", [True, False])
def test_deleting_the_subjects_id_asks_first(fitted, answered):
    if answered:
        fitted.window.controller.apply("", lambda p: set_cluster(p, p.models[0].id, "id"))
    before = fitted.project
    delete(fitted, "id")
    assert "standard errors" in fitted.labels().lower()
    fitted.answer("Cancel")
    assert fitted.project is before
    delete(fitted, "id")
    fitted.answer("Delete")
    assert "id" not in fitted.project.data


def test_a_column_that_nothing_uses_goes_without_a_question(fitted):
    delete(fitted, "spare")
    assert fitted.dialog is None and "spare" not in fitted.project.data
