"""Screening and the lasso among a model's terms: hierarchy, limits, refusals, and resamples."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from regdesk.analysis.selection import selection_key
from regdesk.errors import InputError
from regdesk.export.text import render
from regdesk.project.outcomes import stated
from regdesk.project.specification import LambdaRule, Method
from regdesk.report import assembly
from tests.engine.problems import finish
from tests.projects import analyse, example, example_path, project, study

BIRTHS = "bwt ~ age + lwt + race + smoke + ptl + ht + ui + ftv"


def simulated(n=150, count=8, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, count))).add_prefix("x")
    eta = table.x0 - 0.6 * table.x1 + 0.3 * table.x2
    outcomes = {"y": eta + rng.normal(size=n), "event": 1 * (rng.random(n) < expit(eta))}
    return table.assign(**outcomes, time=rng.exponential(np.exp(-eta)), g=rng.choice([*"abc"], n))


def formula(response, count=8):
    return f"{response} ~ " + " + ".join(f"x{j}" for j in range(count))


def names(terms):
    return [str(term) for term in terms]


def test_an_interaction_is_screened_beside_its_parents_and_brings_them():
    table = simulated().assign(y=lambda t: t.y + 2 * t.x5 * t.x6)
    selection = {"screen": 0.001, "forced": ["x7"]}
    analysis = analyse(project(table, "y ~ x4 + x5 + x6 + x7 + x5:x6", selection=selection))
    assert names(analysis.terms) == ["x5", "x6", "x7", "x5:x6"]
    expected = smf.ols("y ~ x5 * x6", table).fit().pvalues["x5:x6"]
    assert analysis.selection.screening.p[-1] == pytest.approx(expected)


def test_weighted_screening_uses_the_rows_complete_in_every_candidate():
    table = simulated().assign(w=lambda t: np.exp(t.x7), x3=lambda t: t.x3.mask(t.x4 > 1))
    found = analyse(project(table, "y ~ x2 + x3 + g", selection={"screen": 0.1}, weights="w")).selection
    rows = table.dropna()
    assert found.screening.p == pytest.approx(
        [smf.wls(f"y ~ {name}", rows, weights=rows.w).fit().f_pvalue for name in ("x2", "x3", "g")]
    )


def test_a_predictor_that_separates_passes_the_screening():
    table = simulated().assign(sign=lambda t: t.event * (t.x3 > 0), constant=1.0)
    found = analyse(project(table, "event ~ sign + x5 + constant", selection={"screen": 0.05})).selection
    rest = table[table.sign == 0]
    ratio = 2 * (smf.logit("event ~ 1", rest).fit(disp=0).llf - smf.logit("event ~ 1", table).fit(disp=0).llf)
    assert found.screening.p[0] == pytest.approx(stats.chi2.sf(ratio, 1), rel=1e-4)
    assert found.screening.wald.tolist() == [False, True, False]
    assert found.screening.kept == (0,)


@pytest.mark.parametrize("response", ["y", "event"])
@pytest.mark.parametrize("method", list(Method))
def test_nothing_may_pass(method, response):
    made = project(simulated(), f"{response} ~ x5 + x6", method, {"screen": 1e-6}, resamples=5)
    whole = study(made, stability=True)
    assert whole.analysis(made.models[0]).terms == ()
    assert "No predictor was selected" in render(assembly.document(whole), width=400)


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "subsets", "lasso"])
def test_a_method_after_screening_has_only_what_passed(method):
    table = example("birthwt")
    screened = analyse(project(table, BIRTHS, method, {"screen": 0.03}))
    passed = names(screened.selection.terms(screened.selection.screening.kept))
    assert passed == ["lwt", "race", "smoke", "ui"]
    alone = analyse(project(table, "bwt ~ " + " + ".join(passed), method))
    assert screened.terms == alone.terms
    chosen = (each.score(each.selection.chosen(Method(method))) for each in (screened, alone))
    assert next(chosen).cp == pytest.approx(next(chosen).cp)


@pytest.mark.parametrize("response", ["y", "event", "time"])
@pytest.mark.parametrize("method", ["enter", "backward", "stepwise", "subsets", "lasso"])
def test_a_resample_is_screened_and_selected_from_as_its_rows_would_be(method, response):
    table, settings = simulated(), {"status": "event"} if response == "time" else {}
    selection, terms = {"screen": 0.3, "penalty": 0.05}, formula(response) + " + g"
    rows = np.sort(np.random.default_rng(1).integers(len(table), size=(6, len(table))))
    whole = analyse(project(table, terms, method, selection, **settings)).selection
    found = finish(whole.procedure(Method(method)).reselector().run(rows))
    assert len(np.unique(found.terms, axis=0)) > 1
    for drawn, chosen, slopes in zip(rows, found.terms, found.slopes, strict=True):
        expected = analyse(project(table.iloc[drawn], terms, method, selection, **settings))
        assert whole.terms(tuple(np.flatnonzero(chosen))) == expected.terms
        assert slopes[0] == pytest.approx(next(iter(expected.fit.estimates.values())).value, rel=1e-5)


def test_the_lasso_brings_the_parents_of_its_terms():
    table = simulated().assign(y=lambda t: t.y + 3 * t.x5 * t.x6)
    analysis = analyse(project(table, "y ~ x4 + x5 + x6 + x5:x6", "lasso", {"penalty": 1.5, "shrunk": True}))
    assert names(analysis.terms) == ["x5", "x6", "x5:x6"]
    design, intercept, slopes = analysis.selection.shrunken()
    product = table.x5 * table.x6
    assert slopes == pytest.approx(
        [0, 0, (table.y.cov(product, ddof=0) / product.std(ddof=0) - 1.5) / product.std(ddof=0)]
    )
    assert intercept + slopes[2] * design.sample.columns[2].mean() == pytest.approx(table.y.mean())


@pytest.mark.parametrize(
    ("method", "selection"), [("lasso", {"penalty": 0.4}), ("forward", {"screen": 0.0005})]
)
def test_candidates_may_be_more_than_a_model_could_hold(method, selection):
    made = project(simulated(100, 1100), formula("y", 1100), method, selection, resamples=3)
    analysis = study(made, stability=True).analysis(made.models[0])
    assert names(analysis.terms)[0] == "x0"
    assert analysis.stability.failed == 0
    assert analysis.stability.inclusion_bootstrap[0] == 1
    with pytest.raises(InputError, match="the limit is 1000"):
        analyse(project(simulated(100, 1100), formula("y", 1100), "forward"))


@pytest.mark.parametrize(
    ("selection", "settings", "cause"),
    [
        ({"screen": 5}, {}, "between 0 and 1"),
        ({"penalty": 0.0}, {}, "above 0"),
        ({"folds": 1}, {}, "from 3 to 100 folds, not 1"),
        ({"folds": "x0"}, {}, "not 150"),
        ({"folds": "gappy"}, {}, "no value in row 4"),
        ({"folds": "g"}, {"cluster": "pair"}, "within one fold of g"),
    ],
)
def test_refusals(selection, settings, cause):
    table = simulated().assign(gappy=lambda t: t.g.mask(t.index == 3), pair=np.arange(150) // 2)
    with pytest.raises(InputError, match=cause):
        analyse(project(table, formula("y"), "lasso", selection, **settings))


def test_shrunken_predictions_with_competing_events_need_fine_and_gray():
    table = simulated().assign(
        status=lambda t: np.where(t.g == "a", "death", np.where(t.event, "relapse", "alive"))
    )
    selection, own = {"shrunk": True, "penalty": LambdaRule.MIN}, {"status": "status", "events": ("relapse",)}
    with pytest.raises(InputError, match="Fine–Gray"):
        analyse(project(table, formula("time"), "lasso", selection, outcome=stated("cox", **own)))
    assert analyse(
        project(table, formula("time"), "lasso", selection, outcome=stated("fine-gray", **own))
    ).terms


def test_the_column_of_the_folds_is_in_the_key():
    first = project(simulated(), formula("y"), "lasso", {"folds": "g"})
    assert first.data["g"] in selection_key(first, first.models[0].spec)[0]


def test_json(answer):
    given = example_path("birthwt"), "-y", "bwt", "-x", "age", "lwt", "race", "smoke", "--screen", 0.1
    found = answer("compare", *given)
    assert [each["method"] for each in found["methods"]] == ["forward", "backward", "stepwise", "subsets"]
    alone = answer("select", *given, "--method", "lasso")
    assert alone["lasso"] == found["lasso"]["lasso"]
    assert [(each["term"], each["kept"]) for each in alone["screening"]["terms"]] == [
        ("age", False),
        ("lwt", True),
        ("race", True),
        ("smoke", True),
    ]
    lasso = alone["lasso"]
    assert [each["level"] for each in lasso["coefficients"]] == [None, None, "other", "white", None]
    assert lasso["lambda"] == lasso["lambda_1se"]
    assert min(lasso["path"], key=lambda step: step["loss"])["lambda"] == lasso["lambda_min"]
    assert [lasso["path"][step]["size"] for step in (0, -1)] == [0, 3]
