"""Sentences and labels that are false unless they are computed from the fact that they state."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.duration.survfunc import survdiff

from regdesk.analysis.findings.facts import rows_named
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.text import plain
from regdesk.export.text import render
from regdesk.project.edits import effect_edits
from regdesk.project.edits.report_edits import move_exhibits
from regdesk.project.tables import Shown
from regdesk.project.terms import Term
from regdesk.report import assembly
from tests.projects import analyse, example, project, study, tab
from tests.report.test_manuscript import EVERY, results, text


def report(made, stability=False):
    return assembly.document(study(made, stability))


def printed(made, stability=False):
    return " ".join(render(report(made, stability)).split())


def plots(blocks):
    return [plot for block in blocks if isinstance(block, Figure) for plot in filter(None, block.plots)]


def exposed(made, name):
    return effect_edits.set_exposure(made, 1, Term.of(name))


def with_gaps():
    table = example("birthwt")
    table.loc[:59, "ftv"] = np.nan
    table.loc[100:102, "lwt"] = np.nan
    return table


@pytest.mark.parametrize("values", ["yes or no", "mostly zero"])
def test_the_rare_outcome_is_not_unusual(values):
    random = np.random.default_rng(0)
    x = random.normal(size=2000)
    y = (0.5 * x + random.logistic(size=2000) > 3) * (
        1.0 if values == "yes or no" else 9 + random.random(2000)
    )
    made = project(pd.DataFrame({"x": x, "y": y}), "y ~ x", family="linear")
    assert not rows_named(analyse(made).findings)
    assert "unusual" not in results(made)


def test_an_interaction_that_rests_on_one_row_is_told():
    random = np.random.default_rng(1)
    table = pd.DataFrame({"x": random.normal(size=80), "g": np.resize(["p", "q"], 80)})
    table["y"] = table.x + random.normal(0, 0.5, 80)
    table.loc[0, ["x", "y"]] = 3, 11
    before, after = (smf.ols("y ~ x * g", t).fit().pvalues["x:g[T.q]"] for t in (table, table[1:]))
    assert before < 0.05 < after
    assert f"the interaction was no longer clear (P = {after:.3f})" in results(
        project(table, "y ~ x + g + x:g")
    )


def test_a_selected_model_beside_another_keeps_its_selection_and_counts_only_its_own_gaps():
    made = project(with_gaps(), f"bwt ~ {EVERY}", "backward", earlier=[["age"]], refit_on_all_rows=True)
    made = replace(made, models=made.models[::-1])
    document = report(made)
    (flow,) = next(each for each in document.sections if each.key == "flow").blocks
    assert "3 had missing values (lwt)" in [plain(t) for mark in flow.plots[0].marks for t in mark.texts]
    methods = text(document, slice(0, 1))
    assert "The terms of Model 1 were selected from age, lwt, race," in methods
    assert "Selection used the 126 participants complete in all the candidates" in methods
    assert "any of these variables" not in methods
    assert "the 186 of 189 cases that all the models can use" in printed(made)
    assert "Missing values cost" not in printed(made)


def test_a_selection_is_told_with_its_rows_where_another_model_narrows_them():
    table = with_gaps().assign(extra=lambda t: t.age.where(t.index < 120) % 7)
    made = project(table, f"bwt ~ {EVERY}", "backward", earlier=[["extra"]], refit_on_all_rows=True)
    said = printed(made)
    assert (
        "Selection used the 126 participants complete in all the candidates, and the model was then" in said
    )
    assert "refitted on 117." in said
    assert "refitted on all" not in said


def test_each_auc_names_its_rows():
    made = project(with_gaps(), f"low ~ {EVERY}", "backward", refit_on_all_rows=True, resamples=10)
    said = printed(move_exhibits(made, {"stability": True}), stability=True)
    assert "Among the 126 participants used for selection, with selection repeated in each fold" in said
    assert re.search("Both are of the 126 cases used for selection, not of the 18[69] ", said)


def test_an_exposure_from_the_full_model_names_its_rows():
    made = exposed(project(with_gaps(), f"low ~ {EVERY}", "backward", refit_on_all_rows=True), "smoke")
    assert "every candidate, fitted to the 126 participants who had them all, " in results(made)
    assert "who had them all, the checks found the following." in results(made)


def test_an_adopted_model_is_not_called_selected():
    said = results(project(example("birthwt"), f"bwt ~ {EVERY}", "subsets", adopted=["age", "ftv"]))
    assert "The adopted model contained age and ftv" in said


@pytest.mark.parametrize("shown", [None, Shown.MEAN])
def test_those_left_out_have_one_p_in_the_finding_and_in_the_table(shown):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"y": random.normal(size=200), "x": random.lognormal(size=200), "z": np.arange(200.0)}
    )
    table.loc[:59, "z"] = np.nan
    table.loc[:59, "x"] *= 0.4
    made = project(table, "y ~ x + z")
    made = replace(made, table=replace(made.table, shown={"x": shown} if shown else {}))
    parts = table.x[:60], table.x[60:]
    test = (
        stats.ttest_ind(*parts, equal_var=False)
        if shown
        else stats.mannwhitneyu(*parts, use_continuity=False)
    )
    (found,) = next(each for each in analyse(made).findings if each.code == "missing_data").differences
    (lost,) = next(each for each in report(made).sections if each.key == "lost").blocks
    assert [found.p, lost.columns[-1].values[0]] == pytest.approx([test.pvalue] * 2)
    assert f"{'mean' if shown else 'median'} x is " in printed(made)


def test_the_table_of_those_left_out_compares_survival_by_the_log_rank_test():
    table = example("veteran")
    table.loc[:39, "karno"] = np.nan
    document = report(project(table, "time ~ karno", status="status"))
    (lost,) = next(each for each in document.sections if each.key == "lost").blocks
    expected = survdiff(table.time, table.status, table.karno.isna())[1]
    assert lost.columns[-1].values[-1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("terms", "saturated"), [("race", True), ("race + smoke + race:smoke", True), ("race + smoke", False)]
)
def test_a_saturated_model_has_no_test_of_fit(terms, saturated):
    said = printed(project(example("birthwt"), f"low ~ {terms}"))
    assert ("was saturated" in said, "Hosmer" in said) == (saturated, not saturated)


@pytest.mark.parametrize(
    ("name", "levels", "events", "expected"),
    [
        ("rebleed", [0, 1], (), "the odds of rebleed were"),
        ("result", ["well", "rebleed"], ("rebleed",), "the odds of “rebleed” were"),
        ("result", ["well", "dead"], ("dead",), "the odds of death were"),
        ("grade", [1, 2], ("2",), "the odds of grade = 2 were"),
    ],
)
def test_no_grammar_is_guessed_from_the_outcomes_name(name, levels, events, expected):
    table = example("birthwt")
    table[name] = np.array(levels)[table.low]
    assert expected in results(project(table, f"{name} ~ lwt", events=events)).replace("The odds", "the odds")


@pytest.mark.parametrize(
    ("levels", "expected"),
    [(["well", "relapse", "died"], "Relapse or death"), ([0, 1, 2], "Course = 1 or 2")],
)
def test_an_event_of_several_levels_names_each(levels, expected):
    table = example("birthwt")
    table["course"] = np.array(levels)[table.low * (1 + table.smoke)]
    made = project(table, "course ~ lwt", events=tuple(map(str, levels[1:])))
    assert f"{expected} occurred in 59" in results(made)


def test_a_vague_name_is_not_the_event():
    table = example("birthwt").assign(type=lambda t: np.where(t.low, "Yes", "No"))
    assert "The event is type (Yes), against No." in printed(project(table, "type ~ lwt"))


def test_few_without_the_event_are_not_few_events():
    table = example("birthwt").assign(normotensive=lambda t: 1 - t.ht)
    said = results(project(table, "normotensive ~ age + lwt"))
    assert ("Few were free of the outcome" in said, "few events" in said) == (True, False)


@pytest.mark.parametrize(
    "columns", [{"age": np.arange(40) % 9}, {"sex": ["F", "M"] * 20, "id": np.arange(40) // 2}]
)
def test_rows_are_not_participants_for_an_age_alone_or_where_an_id_repeats(columns):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["x", "y"]).assign(**columns)
    assert results(project(table, "y ~ x", independent=True)).startswith(
        "The analysis included 40 observations"
    )


def test_with_no_constant_r_squared_is_no_share_of_the_variation():
    assert "of the sum of squares of dist about zero" in results(
        project(example("cars"), "dist ~ speed", intercept=False)
    )


def test_a_curve_is_told_on_the_scale_that_was_fitted():
    said = results(project(example("cars"), "log(dist) ~ spline(log(speed))"))
    assert "association between ln(speed) and ln(dist)" in said


def test_a_cut_off_says_that_it_is_a_probability():
    made = project(example("birthwt"), "low ~ age + lwt", cutoff=0.36)
    labels = [plain(mark.label) for plot in plots(captions_of(report(made).sections)) for mark in plot.marks]
    assert "Cut-off: predicted probability 0.36" in labels
    assert "Probability cut-off" in printed(made)


def test_axes_name_what_they_show():
    def axes(key, formula):
        return [plain(p.y.label) for p in plots(tab(key, project(example("birthwt"), formula)).blocks)]

    assert "Frequency" in axes("residuals", "bwt ~ lwt")
    assert (axes("intervals", "bwt ~ lwt")[0], axes("intervals", "bwt ~ lwt + age")[0]) == (
        "bwt",
        "bwt, adjusted",
    )


def test_the_exposures_hazards_are_checked_at_the_usual_level():
    """R's cox.zph gives P = 0.032 for celltype."""
    made = project(example("veteran"), "time ~ age + celltype", status="status")
    assert "not proportional" not in results(made)
    assert "Hazards were not proportional for celltype (P = 0.032)" in results(exposed(made, "celltype"))


def test_a_variable_is_not_collinear_with_its_own_square():
    said = results(project(example("cars"), "dist ~ speed + speed^2", weights="speed", robust=True))
    assert "collinearity" not in said


def test_the_methods_name_each_check_that_the_results_tell():
    said = text(report(project(example("cars"), "dist ~ speed + speed^2", weights="speed", robust=True)))
    assert "not normally distributed" in said
    assert "non-normal residuals" in said


def test_an_exposure_is_not_adjusted_for_a_covariate_that_has_no_estimate():
    said = results(exposed(project(example("birthwt").assign(one=1.0), "bwt ~ lwt + one"), "lwt"))
    assert "No estimate was possible for one" in said
    assert "After adjustment" not in said


def test_a_variable_and_its_copy_have_no_separate_estimates():
    table = example("birthwt").assign(kg=lambda t: t.lwt / 2)
    assert "No separate estimate was possible for lwt." in results(project(table, "bwt ~ lwt + smoke + kg"))


@pytest.mark.parametrize("response", ["y", "event"])
def test_the_exposures_curve_is_told_before_a_covariates(response):
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.normal(size=(2000, 2)), columns=["x", "z"])
    table["y"] = table.eval("x + 0.1 * x**2 + 0.7 * z**2") + random.logistic(size=2000)
    table["event"] = (table.y > 0.5) * 1
    made = project(table, f"{response} ~ z + x")
    assert re.findall(r"with (\w) is curved", results(made)) == ["z"]
    assert re.findall(r"with (\w) is curved", results(exposed(made, "x"))) == ["x", "z"]


@pytest.mark.parametrize("terms", ["race", "race + smoke + race:smoke"])
def test_what_cannot_be_tested_is_not_called_unclear(terms):
    table = example("birthwt").assign(ward=lambda t: t.index // 2)
    table.loc[:1, "race"] = "rare"
    table.loc[:1, "smoke"] = 0, 1
    said = results(project(table, f"bwt ~ {terms}", cluster="ward"))
    assert re.search("No test was possible of the association with race|with smoke could not be tested", said)
    assert not re.search(r"(no clear evidence|did not clearly)[^.]*P undefined", said)


def test_a_table_of_three_outcomes_is_not_said_to_compare_two_groups():
    table = example("birthwt").assign(
        course=lambda t: t.ftv.clip(upper=2).map({0: "well", 1: "relapse", 2: "died"})
    )
    said = results(project(table, "course ~ age", events=("relapse", "died")))
    assert "Table 1 gives the characteristics by course" in said


def test_a_row_that_hides_an_interaction_between_subgroups_is_said_to():
    random = np.random.default_rng(0)
    x, w = random.normal(size=120), np.arange(120) % 2
    table = pd.DataFrame({"x": x, "w": w, "y": 4 * x + 0.6 * x * w + random.normal(size=120)})
    table.loc[1, ["x", "y"]] = 2.5, -3
    p = [smf.ols("y ~ x * w", rows).fit().pvalues["x:w"] for rows in (table, table.drop(1))]
    assert p[1] < 0.05 < p[0]
    said = results(project(table, "y ~ x", exposure=Term.of("x"), subgroups=("w",)))
    assert "1 unusual observation, without which it differed by w (interaction" in said
