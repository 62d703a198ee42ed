import numpy as np
import pytest

from regdesk import i18n
from regdesk.export.text import render
from regdesk.report.assembly import document
from tests.english import english_in
from tests.projects import example, project, study
from tests.repeated import FAMILIES, visits

VISITS = visits()
every_family = pytest.mark.parametrize(("response", "settings"), FAMILIES.values(), ids=FAMILIES)
HARD = {
    "two clusters": VISITS.assign(id=VISITS.id % 2),
    "a level in one cluster": VISITS.assign(arm=VISITS.arm.where(VISITS.id != 105, "A")),
    "separation": VISITS.assign(
        **{name: VISITS[name].where(VISITS.arm != "c", 0) for name in ("ill", "dead")}
    ),
}


def report(model):
    return " ".join(render(document(study(model, stability=True)), width=2000).split())


@every_family
def test_no_sentence_speaks_of_the_ordinary_tests(response, settings):
    model = project(
        VISITS, f"{response} ~ x + arm", cluster="id", earlier=[["x"]], tests={"x": 1}, **settings
    )
    text = report(model)
    assert "cluster-robust, by id (24 clusters), with t on 23 df" in text
    assert "ignore the clusters of id" in text
    for wrong in "ikelihood-ratio", "DeLong", "HC3", "Nothing unusual", "Partial F":
        assert wrong not in text


@every_family
@pytest.mark.parametrize("table", HARD.values(), ids=HARD)
@pytest.mark.parametrize("method", ["enter", "compare"])
def test_hard_cases_give_a_whole_report_in_chinese(response, settings, table, method):
    i18n.set_language("zh_CN")
    model = project(table, f"{response} ~ x + arm + other", method, cluster="id", resamples=5, **settings)
    text = report(model)
    assert "聚类稳健" in text
    assert not english_in([text], model.data)


def test_selection_says_that_its_steps_ignore_the_clusters():
    text = report(project(VISITS, "y ~ x + other", "stepwise", cluster="id", resamples=10))
    assert "Selection used the ordinary tests" in text
    assert "drawn as whole clusters" in text


def test_rows_declared_independent_are_stated_and_still_checked():
    text = report(project(VISITS, "y ~ x", independent=True))
    assert "the rows count as independent, although id repeats" in text
    assert "Rows with the same id resemble each other" in text


def test_the_full_model_stands_beside_the_selected_one():
    formula = "bwt ~ age + lwt + race + smoke + ptl + ht + ui + ftv"
    text = report(project(example("birthwt"), formula, "stepwise", resamples=5))
    table = text[text.index("The selected model beside the full model") :]
    assert "-352.0" in table.replace("−", "-")
    assert "The full model holds every candidate" in " ".join(table.split())


def test_a_full_model_that_cannot_be_fitted_is_said_to_be_absent():
    table = dict(zip("yabcdefgh", np.random.default_rng(0).normal(size=(9, 7)), strict=True))
    model = project(table, "y ~ " + " + ".join("abcdefgh"), "forward", resamples=5)
    assert study(model).analysis(model.models[0]).full_model is None
    assert "every candidate cannot be fitted" in report(model)


def test_a_large_full_model_that_predicts_every_outcome_is_not_fitted():
    table = {f"x{j}": x for j, x in enumerate(np.random.default_rng(0).normal(size=(15, 40)))}
    model = project({**table, "y": (table["x0"] > 0) * 1}, "y ~ " + " + ".join(table), "forward")
    assert study(model).analysis(model.models[0]).full_model is None
