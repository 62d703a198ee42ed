import warnings
from dataclasses import replace

import numpy as np
import pytest

from regdesk.document.blocks import Callout
from regdesk.document.figure import Figure, Points
from regdesk.document.table import Table
from regdesk.errors import InputError
from regdesk.export.text import render
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Expectation, Method
from regdesk.records.criteria import Criterion
from regdesk.records.rules import StepCriterion
from regdesk.report import registry
from regdesk.report.assembly import document
from regdesk.report.entries import Subject
from regdesk.report.registry import SECTIONS, TABS
from regdesk.report.thinning import MANY_POINTS
from tests.projects import analyse, example, project, study, tab

BIRTHS, CEMENT = example("birthwt"), example("cement")
HALD = "y ~ x1 + x2 + x3 + x4"


def prose(model):
    model = replace(model, report=replace(model.report, appendix=True))
    return " ".join(render(document(study(model))).replace("\u00a0", " ").split())


def shown(key, model, kind):
    return [block for block in tab(key, model).blocks if isinstance(block, kind)]


def actions(key, model):
    return {a.label: a for block in shown(key, model, Callout | Table) for a in block.actions}


def test_with_robust_errors_the_all_clear_does_not_vouch_for_an_even_spread():
    x = np.linspace(1, 3, 300)
    table = {"x": x, "y": x + x * np.random.default_rng(0).normal(size=300)}
    assert "Unequal variance" in prose(project(table, "y ~ x"))
    text = prose(project(table, "y ~ x", robust=True))
    assert "Nothing unusual" in text
    assert "unequal variance" not in text


def test_the_test_that_all_group_means_are_zero_is_not_told_as_a_result():
    assert "The term race" not in prose(project(BIRTHS, "bwt ~ race + lwt", intercept=False))


def test_the_results_paragraph_tells_the_published_line():
    text = prose(project(example("cars"), "dist ~ speed"))
    assert "Simple linear regression was used to relate dist to speed." in text
    assert "F(1, 48) = 89.567, P < 0.001" in text
    assert (
        "3.93 higher for each additional unit of speed (B = 3.932, 95% CI 3.097 to 4.768, P < 0.001)" in text
    )
    assert "5387.4 / 1370 = 3.932409" in text


@pytest.mark.parametrize(
    ("method", "rules", "words"),
    [
        ("forward", {"enter": 0.1}, "Forward selection entered terms at P < 0.10"),
        ("backward", {}, "removed terms at P > 0.10"),
        ("stepwise", {"step_criterion": StepCriterion.BIC}, "the move that lowered BIC most"),
        ("subsets", {"subset_criterion": Criterion.CP}, "chose the model with the lowest Cp"),
        ("compare", {"forced": ["x3"]}, "Every model contained x3."),
    ],
)
def test_the_methods_paragraph_follows_the_method_and_warns_of_optimism(method, rules, words):
    text = prose(project(CEMENT, HALD, method, rules))
    assert words in text.split("Statistical methods")[1].split("Results")[0]
    assert "P values and intervals are optimistic" in text


def test_an_empty_selection_is_told_as_a_result():
    assert "No predictor was selected (Table" in prose(project(BIRTHS, "bwt ~ ftv + age", "forward"))


def test_excluded_rows_are_listed_whatever_sections_are_left_out():
    model = project(BIRTHS, "bwt ~ lwt", excluded=[2, 3, 4, 9])
    assert "4 rows (3–5, 10)" in prose(
        replace(model, report=ReportSpec(omitted=tuple(entry.key for entry in SECTIONS)))
    )


def test_the_coefficient_table_has_a_row_for_the_reference():
    table = shown("summary", project(BIRTHS, "bwt ~ race"), Table)[0]
    means = BIRTHS.groupby("race").bwt.mean()
    assert list(table.columns[0].values) == ["Constant", "race", "black", "other", "white"]
    differences = [pytest.approx(means[level] - means.black) for level in ("other", "white")]
    assert list(table.columns[1].values) == [pytest.approx(means.black), None, "Reference", *differences]


def test_a_logged_response_is_also_predicted_as_a_median():
    model = project(example("cars"), "log(dist) ~ speed", points=({"speed": "10"},))
    on_the_log, back = (table.columns[2] for table in shown("intervals", model, Table))
    assert back.header == "Predicted median"
    assert back.values == pytest.approx(np.exp(on_the_log.values))


def test_each_subset_but_the_current_one_can_be_adopted():
    model = project(CEMENT, HALD, "subsets")
    table, _full_model = shown("selection", model, Table)
    assert len(table) == 15
    for name, action in zip(table.columns[0].values, table.row_actions, strict=True):
        assert ", ".join(map(str, analyse(action.edit(model) if action else model).terms)) == name


def test_a_findings_next_step_resolves_it():
    outlying, curved = (project(example("anscombe"), f"y{i} ~ x{i}") for i in (3, 2))
    assert actions("summary", outlying)["Refit without it"].edit(outlying).excluded == {2}
    assert analyse(actions("summary", curved)["Add x2^2"].edit(curved)).fit.scores.r2 > 0.9999
    displaced = project(CEMENT, HALD, "backward", important=["x4"])
    assert "x4" in map(str, analyse(actions("summary", displaced)["Force x4 in"].edit(displaced)).terms)


def test_residuals_added_to_the_data_land_on_their_own_rows():
    model = project(BIRTHS, "bwt ~ lwt", excluded=[1])
    data = shown("residuals", model, Table)[1].actions[0].edit(model).data
    kept = BIRTHS.drop(1)
    expected = (kept.bwt - np.polyval(np.polyfit(kept.lwt, kept.bwt, 1), kept.lwt)).reindex(BIRTHS.index)
    assert data["Residual"].values == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_many_points_are_thinned_but_the_extreme_one_stays():
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    y[12_345] = 9
    figure = shown("residuals", project({"x": x, "y": y}, "y ~ x"), Figure)[0]
    for points in (mark for plot in figure.plots for mark in plot.marks if isinstance(mark, Points)):
        assert len(points.rows) <= MANY_POINTS
        assert 12_345 in points.rows
    assert "Of 30000 points" in str(figure.note)


def awkward_project(random):
    """Small tables with ties, gaps, constants, copies and exact fits, under any mix of settings."""
    n = int(random.choice([2, 3, 4, 6, 9, 15, 40]))
    a = random.integers(1, 9, n) * 10.0 ** random.integers(-6, 7)
    table = {
        "a": a,
        "copy": 2 * a,
        "one": np.ones(n),
        "flag": random.integers(0, 2, n),
        "w": random.integers(0, 4, n),
    }
    table |= {"b": np.where(random.random(n) < 0.1, np.nan, random.normal(size=n))}
    table |= {name: random.choice(["u", "v", "z"], n, p=[0.6, 0.3, 0.1]) for name in ("f", "g")}
    table["y"] = [3 * a + 1, random.lognormal(size=n), a / a.max() + random.random(n) / 9][random.integers(3)]
    pool = ["a", "b", "copy", "one", "flag", "f", "g", "a^2", "log(a)", "a:f", "f:g", "a:b", "flag:f"]
    terms = random.choice(pool, random.integers(1, 6), replace=False).tolist()

    def sometimes(value, otherwise=None):
        return value if random.random() < 0.25 else otherwise

    return project(
        table,
        f"{sometimes('log(y)', 'y')} ~ {' + '.join(terms)}",
        random.choice([Method.ENTER] * 2 + list(Method)),
        {"forced": sometimes(terms[:1], []), "max_size": sometimes(2), "winner_only": sometimes(True, False)},
        intercept=sometimes(False, True),
        robust=sometimes(True, False),
        weights=sometimes("w"),
        important=terms[-1:],
        expectations={terms[0]: Expectation(high=0)},
        tests={terms[0]: 1.0},
        points=({"a": "2", "b": "0", "copy": "4", "one": "1", "flag": "1", "f": "u", "g": "z"},),
        earlier=[["a"]],
        resamples=8,
    )


@pytest.mark.parametrize("seed", range(6))
def test_awkward_data_give_a_report_or_a_refusal_and_never_a_fault(seed):
    random, reported = np.random.default_rng(seed), 0
    for _ in range(25):
        model = awkward_project(random)
        with warnings.catch_warnings(action="error"):
            try:
                whole = study(model, stability=True)
                whole.require_reportable()
            except InputError:
                continue
            subject = Subject(model, model.models[-1], whole.analysis(model.models[-1]), whole)
            assert all(
                registry.tab(key, subject).blocks for key in TABS if TABS[key].applies(model, subject.model)
            )
            assert "nan" not in render(document(whole)).split()
            reported += 1
    assert reported >= 5


def test_variables_left_out_by_selection_keep_their_unadjusted_estimates():
    table = shown("coefficients", project(BIRTHS, "bwt ~ age + ui", "forward"), Table)[-1]
    assert list(table.columns[0].values) == ["ui", "age"]
    assert table.columns[1].values[1] == pytest.approx(np.polyfit(BIRTHS.age, BIRTHS.bwt, 1)[0])
    assert table.columns[5].values[1] is None


def test_a_confounder_can_be_compared_away_in_a_model_of_its_own():
    model = project(example("swiss"), "Fertility ~ Agriculture + Examination + Education + Catholic")
    simpler, own = actions("summary", model)["Compare with a model without Education"].edit(model).models
    assert [str(term) for term in simpler.spec.predictors] == ["Agriculture", "Examination", "Catholic"]
    assert own == model.models[0]


def test_a_band_that_is_transformed_back_is_labelled_as_the_medians():
    plot = shown("intervals", project(example("cars"), "log(dist) ~ speed"), Figure)[0].plots[0]
    assert "95% CI of the median" in [mark.label for mark in plot.marks]


@pytest.mark.parametrize("method", ["compare", "backward"])
def test_a_comparison_says_whose_stability_it_shows(method):
    model = project(BIRTHS, "bwt ~ lwt + ui", method, resamples=8)
    text = " ".join(render(document(study(model, stability=True))).split())
    assert ("Stability was checked for stepwise selection." in text) == (method == "compare")
