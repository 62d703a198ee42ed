from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk.analysis.selection import selection_key
from regdesk.errors import InputError
from regdesk.project.edits.model_edits import of_selection, set_method
from regdesk.project.specification import Conventions, Method
from tests.projects import analyse, edited, example, project, respecified

BIRTHS, CEMENT = example("birthwt"), example("cement")
HALD = "y ~ x1 + x2 + x3 + x4"
WIDE = dict(zip("yabcdefgh", np.random.default_rng(3).normal(size=(9, 7)), strict=True))


def names(terms):
    return [str(term) for term in terms]


def test_the_four_methods_choose_halds_published_models():
    selection = analyse(project(CEMENT, HALD, "compare")).selection
    chosen = {method: names(selection.terms(selection.chosen(method))) for method in selection.outcomes}
    assert chosen["forward"] == ["x1", "x4"]
    assert chosen["backward"] == ["x1", "x2"]
    assert chosen["subsets"] == ["x1", "x2", "x4"]


def test_an_adopted_model_is_fitted_until_the_selection_changes():
    adopted = project(CEMENT, HALD, "backward", adopted=["x3", "x4"])
    assert names(analyse(adopted).terms) == ["x3", "x4"]
    assert names(analyse(respecified(adopted, robust=True)).terms) == ["x3", "x4"]
    assert names(analyse(edited(adopted, of_selection(lambda old: replace(old, remove=0.06)))).terms) == [
        "x1",
        "x2",
    ]


def test_selection_fixes_its_rows_and_the_winner_can_be_refitted_on_more():
    table = BIRTHS.assign(ftv=BIRTHS.ftv.where(BIRTHS.index % 3 > 0))
    model = project(table, "bwt ~ ui + ftv", "backward")
    for refit, rows in ((False, table.dropna()), (True, table)):
        analysis = analyse(respecified(model, refit_on_all_rows=refit))
        assert names(analysis.terms) == ["ui"]
        assert analysis.fit.solution.rss == pytest.approx(smf.ols("bwt ~ ui", rows).fit().ssr)


def test_forcing_an_interaction_forces_its_parts():
    model = project(BIRTHS, "bwt ~ age + ftv + ptl + age:ftv", "stepwise", {"forced": ["age:ftv"]})
    assert {"age", "ftv", "age:ftv"} <= set(names(analyse(model).terms))


def test_without_a_constant_every_listed_subset_has_the_rss_of_its_own_fit():
    table = BIRTHS.assign(smoke=BIRTHS.smoke.map({0: "no", 1: "yes"}))
    selection = analyse(project(table, "bwt ~ race + smoke + lwt", "subsets", intercept=False)).selection
    assert len(selection.search.subsets) == 7
    for subset in selection.search.subsets:
        expected = smf.ols("bwt ~ 0 + " + " + ".join(names(selection.terms(subset))), table).fit()
        assert (subset.deviance, subset.size) == pytest.approx((expected.ssr, len(expected.params)))


def test_only_what_a_selection_depends_on_restarts_it():
    model = project(CEMENT, HALD, "subsets")

    def key(project):
        return selection_key(project, project.models[0].spec)

    assert key(project(CEMENT, HALD, "subsets")) != key(model)
    assert key(replace(respecified(model, robust=True), conventions=Conventions(0.99))) == key(model)
    assert key(respecified(model, weights="x1")) != key(model)
    assert key(edited(model, partial(set_method, method=Method.ENTER))) is None


@pytest.mark.parametrize(
    ("method", "rules", "words"),
    [
        ("backward", {}, "7 rows are too few"),
        ("subsets", {}, "maximum size"),
        ("subsets", {"max_size": 2, "subset_criterion": "cp"}, "Cp is undefined"),
        ("subsets", {"max_size": 1, "forced": ["a", "b"]}, "forced terms alone"),
        ("stepwise", {"enter": 0.2}, "looser"),
    ],
)
def test_a_selection_that_cannot_run_says_why(method, rules, words):
    with pytest.raises(InputError, match=words):
        analyse(project(WIDE, "y ~ " + " + ".join("abcdefgh"), method, rules))


def test_a_comparison_goes_on_with_the_methods_that_can_run():
    selection = analyse(project(WIDE, "y ~ " + " + ".join("abcdefgh"), "compare")).selection
    assert set(selection.refused) == {Method.BACKWARD, Method.SUBSETS}
    assert list(selection.outcomes) == [Method.FORWARD, Method.STEPWISE, Method.LASSO]


def test_an_interaction_with_a_factor_has_no_test_ahead_of_its_parents():
    selection = analyse(project(BIRTHS, "bwt ~ ftv + race + ftv:race", "forward")).selection
    excluded = {move.term: move.statistic for move in selection.outcomes[Method.FORWARD].excluded}
    assert np.isfinite(excluded[0])
    assert np.isnan(excluded[2])


@pytest.mark.parametrize(
    ("method", "levels", "chosen"),
    [("forward", {"enter": 0.2}, ["x1", "x2", "x4"]), ("backward", {"remove": 0.01}, ["x1", "x2"])],
)
def test_the_level_that_a_method_does_not_use_does_not_limit_the_other(method, levels, chosen):
    """Hald's cement, whose paths are in Draper and Smith."""
    found = analyse(project(example("cement"), "y ~ x1 + x2 + x3 + x4", method, levels))
    assert sorted(map(str, found.terms)) == chosen
