"""The tables and figures of a model, as a journal prints them."""

from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from regdesk import export, i18n
from regdesk.document.blocks import Document, Section, Working
from regdesk.document.grid import Grid
from regdesk.document.segments import lay_out_table
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.project.families import LINEAR
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Per
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.report import registry, words
from regdesk.report.cox import survival_tab
from regdesk.report.likelihood import coefficients as likelihood_coefficients
from regdesk.report.likelihood import ratios
from regdesk.report.linear import coefficients, residuals, summary, worked
from regdesk.report.linear.predictions import fitted_line
from regdesk.report.logistic import performance
from regdesk.report.selection import full_model
from tests.english import texts_in
from tests.projects import analyse, example, project, study, tab

BIRTHS = example("birthwt")
LABELS = {
    "bwt": "Birth weight (g)",
    "age": "Age (years)",
    "lwt": "Weight (lb)",
    "race": "Race",
    "smoke": "Smoking",
}
NAMED = BIRTHS.assign(smoke=BIRTHS.smoke.map({0: "no", 1: "yes"}))
TWO = ReportSpec(decimals=2)
# A4 between its margins, in ems of a table's type.
A4 = 52


def labelled(formula, table=NAMED, labels=LABELS, **settings):
    made = project(table, formula, **settings)
    columns = tuple(replace(each, description=labels.get(each.name, "")) for each in made.data.columns)
    return replace(made, data=replace(made.data, columns=columns))


def rows_of(table, decimals=2):
    cells = Grid(table, decimals).rows(range(len(table)))
    lines = [[plain(cell.text).replace("\u00a0", " ") for cell in row] for row in cells]
    return {label: rest for label, *rest in lines}


def main_table(made, report=TWO):
    analysis = analyse(made)
    build = coefficients.coefficient_table if analysis.fit.family is LINEAR else ratios.table
    (table,) = build(analysis, report)
    return table


def fixed(*values, decimals=2):
    return [f"{value:.{decimals}f}".replace("-", "−") for value in values]


def said(value):
    return " ".join(texts_in(value)).replace("\u00a0", " ")


def estimate(value, low, high):
    return Estimate(value, (high - low) / 4, np.nan, np.inf, np.nan, low, high)


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ((34.3012, 30.66399, 37.9384), "34.30 30.66 37.94"),
        ((0.004, -1.2, 1.208), "0.00 −1.20 1.21"),
        ((0.00423, 0.0011, 0.00736), "0.0042 0.0011 0.0074"),
        ((5.0012, 4.9991, 5.0033), "5.001 4.999 5.003"),
        ((0.5, 0.002, 0.998), "0.500 0.002 0.998"),
        ((2e-9, 1e-9, 3e-9), "2.00×10⁻⁹ 1.00×10⁻⁹ 3.00×10⁻⁹"),
    ],
)
def test_an_estimate_takes_more_decimals_only_to_keep_its_meaning(numbers, expected):
    assert " ".join(map(plain, words.estimate_texts(estimate(*numbers), 2))) == expected


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ((2.022, 1.081, 3.783), "2.02 1.08 3.78"),
        ((1.00021, 1.00008, 1.00034), "1.0002 1.0001 1.0003"),
        ((0.986, 0.974, 0.998), "0.986 0.974 0.998"),
        ((0.03, 0.002, 0.45), "0.030 0.002 0.450"),
    ],
)
def test_a_ratio_never_reads_as_one_or_as_zero_by_rounding(numbers, expected):
    assert " ".join(map(plain, words.ratio_texts(estimate(*np.log(numbers)), 2))) == expected


@pytest.mark.parametrize("decimals", [1, 2, 4])
@pytest.mark.parametrize("unit", [1e-4, 1, 1e3, 1e9])
def test_text_and_table_print_the_same_strings(decimals, unit):
    table = BIRTHS.assign(lwt=BIRTHS.lwt * unit)
    for response, texts, places in (
        ("bwt", words.estimate_texts, (0, 5, 6)),
        ("low", words.ratio_texts, (4, 5, 6)),
    ):
        made = project(table, f"{response} ~ lwt + age")
        rows = rows_of(main_table(made), decimals)
        for regressor, found in analyse(made).fit.estimates.items():
            row = rows[str(regressor.term)]
            assert [row[place] for place in places] == [*map(plain, texts(found, decimals))]


def test_excel_shows_the_decimals_of_each_row(tmp_path):
    table = main_table(project(BIRTHS.assign(lwt=BIRTHS.lwt * 1000), "bwt ~ lwt + age"))
    export.write(
        Document("", sections=(Section("model", "Model", (table,)),), decimals=2), tmp_path / "a.xlsx"
    )
    lines = (row for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx") for row in sheet.iter_rows())
    formats = {row[0].value: {row[j].number_format for j in (1, 2, 6, 7)} for row in lines if len(row) > 7}
    assert formats["lwt"] == {"0.0000"} and formats["age"] == {"0.00"}


def test_the_linear_table_needs_no_retyping():
    made = labelled("bwt ~ age + lwt + race + smoke", per={"lwt": Per(amount=10)}, exposure=Term.of("smoke"))
    table, fit = main_table(made), smf.ols("bwt ~ age + lwt + race + smoke", NAMED).fit()
    rows = rows_of(table)
    assert table.title == "Multiple linear regression of birth weight (g)"
    assert [*rows][:3] == ["Smoking (yes vs no)", "Age (years)", "Weight (per 10 lb)"]
    assert [*rows][3:] == ["Race", "black", "other", "white", "Constant"]
    weight = rows["Weight (per 10 lb)"]
    assert weight[:2] + weight[5:] == fixed(
        10 * fit.params.lwt, 10 * fit.bse.lwt, *10 * fit.conf_int().loc["lwt"]
    )
    assert table.columns[5].values[3] == pytest.approx(sm.stats.anova_lm(fit, typ=2)["PR(>F)"]["race"])


def test_a_factor_has_an_overall_p_both_alone_and_adjusted():
    rows = rows_of(main_table(labelled("low ~ race + lwt")))
    likelihood = {
        f: smf.logit(f"low ~ {f}", NAMED).fit(disp=0).llf for f in ("1", "race", "lwt", "race + lwt")
    }
    gains = likelihood["race"] - likelihood["1"], likelihood["race + lwt"] - likelihood["lwt"]
    assert [cell for cell in rows["Race"] if cell] == fixed(
        *stats.chi2.sf(2 * np.array(gains), 2), decimals=3
    )


def test_products_and_powers_name_their_levels():
    rows = rows_of(main_table(labelled("bwt ~ age + age^2 + smoke + race + age:smoke + smoke:race")))
    assert {"Age²", "Age × Smoking (yes)", "Smoking × Race", "Smoking (yes) × white"} <= rows.keys()


def test_an_amount_scales_every_table_and_the_forest_plot():
    made = labelled("low ~ lwt + smoke", earlier=[["lwt"]], per={"lwt": Per(amount=10)})
    fit = smf.logit("low ~ lwt + smoke", NAMED).fit(disp=0)
    cell = "{} ({} to {})".format(
        *fixed(*np.exp(10 * np.r_[fit.params.lwt, fit.conf_int().loc["lwt"]]), decimals=3)
    )
    compact = ReportSpec(compact=True)
    assert cell in rows_of(main_table(made, compact))["Weight (per 10 lb)"]
    assert cell in rows_of(tab("models", made).blocks[0])["Weight (per 10 lb)"]
    forest = said(tuple(ratios.forest(analyse(made), 3)))
    assert cell in forest and "Weight (per 10 lb)" in forest
    selected = labelled(
        "low ~ lwt + smoke", method="forward", selection={"enter": 1e-6}, per={"lwt": Per(amount=10)}
    )
    assert cell in rows_of(next(full_model.blocks(analyse(selected), compact)))["Weight (per 10 lb)"]


def test_a_spline_has_one_row_and_no_ratio():
    made = labelled("low ~ spline(lwt) + smoke")
    rows = rows_of(main_table(made))
    assert [*rows] == ["Weight (spline)", "Smoking (yes vs no)"] and "See curve" in rows["Weight (spline)"]
    assert "piece" not in said(tuple(ratios.forest(analyse(made), 2)))
    (detailed,) = likelihood_coefficients.coefficient_table(analyse(made))
    assert [plain(each.header) for each in detailed.columns[1:6]] == ["B", "SE", "Wald χ²", "P", "OR"]
    piece = rows_of(detailed)["Weight (spline piece 2)"]
    assert all(piece[:4]) and not any(piece[4:])


def test_a_log_response_has_its_percentage_too():
    fit = smf.ols("np.log(bwt) ~ smoke", BIRTHS).fit()
    percentages = 100 * np.expm1(np.r_[fit.params.smoke, fit.conf_int().loc["smoke"]])
    rows = rows_of(main_table(project(BIRTHS, "log(bwt) ~ smoke")))
    assert rows["smoke"][-1] == "{} ({} to {})".format(*fixed(*percentages)) and not rows["Constant"][-1]


def test_collinearity_adds_tolerance_vif_and_durbin_watson():
    table = main_table(project(BIRTHS, "bwt ~ age + lwt"), replace(TWO, collinearity=True))
    fit = smf.ols("bwt ~ age + lwt", BIRTHS).fit()
    vif = variance_inflation_factor(fit.model.exog, 1)
    assert rows_of(table)["age"][-2:] == fixed(1 / vif, vif)
    assert f"Durbin–Watson d = {durbin_watson(fit.resid):.2f}." in said(table.notes)


def test_only_a_model_that_was_not_selected_cites_its_overall_test():
    assert "F(" in said(main_table(project(BIRTHS, "bwt ~ age + lwt")).notes)
    assert "F(" not in said(main_table(project(BIRTHS, "bwt ~ age + lwt", "stepwise")).notes)


def test_findings_use_labels_and_the_stated_decimals():
    table = pd.DataFrame({"x": np.arange(20.0), "y": np.arange(20.0) + np.sin(np.arange(20))})
    table.loc[19] = 90, -40
    analysis = analyse(labelled("y ~ x", table, {"x": "Daily dose"}))
    slope = fixed(np.polyfit(table.x, table.y, 1)[0])[0]
    told = said(tuple(summary.findings(analysis, 2)))
    assert "coefficient of daily dose" in told and f"instead of {slope}." in told


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_three_models_fit_a_page_and_break_every_interval_before_its_bracket(language):
    i18n.set_language(language)
    made = labelled("bwt ~ lwt + age + race", earlier=[["lwt"], ["lwt", "age"]], trend=("lwt",))
    quartiles = next(block for block in tab("effects", made).blocks if isinstance(block, Table))
    for table in tab("models", made).blocks[0], quartiles:
        (part,) = lay_out_table(Grid(table, 3), range(len(table)), A4)
        texts = [str(line[-2].text) for line in part.body]
        bracketed = [text for text in texts if "to" in text or "～" in text]
        assert len(table.columns) >= 7 and bracketed
        assert all(text.startswith("\u00a0") and text.count(" ") == 1 for text in bracketed)


def test_a_long_table_of_subsets_prints_its_winners_and_keeps_the_rest():
    made = project(BIRTHS, "bwt ~ age + lwt + smoke + ptl + ht + ui + ftv", "subsets")
    table = max((each for each in tab("selection", made).blocks if isinstance(each, Table)), key=len)
    grid = Grid(table, 3)
    assert len(grid.printed) == 15 < len(table)
    assert {row for row, _column in table.emphasised} <= set(grid.printed)
    assert {table.columns[1].values[row] for row in grid.printed} == set(table.columns[1].values)
    assert f"15 of {len(table)} rows" in str(grid.printed_notes[-1])


def test_the_histogram_counts_every_case_and_the_pp_plot_follows_blom():
    histogram, pp = residuals.distribution(analyse(project(BIRTHS, "bwt ~ lwt")).fit).plots
    bars, curve = histogram.marks
    assert bars.end.sum() == 189
    assert curve.y.max() == pytest.approx(189 * np.diff(bars.positions)[0] * stats.norm.pdf(0))
    fit = smf.ols("bwt ~ lwt", BIRTHS).fit()
    assert pp.marks[1].y == pytest.approx(stats.norm.cdf(np.sort(fit.resid) / fit.scale**0.5))
    assert pp.marks[1].x[0] == pytest.approx(0.625 / 189.25)


@pytest.mark.parametrize("weights", [None, "age"])
@pytest.mark.parametrize(("points", "x"), [((), 140), (({"lwt": "175"},), 175)])
def test_the_worked_calculation_reaches_both_intervals(weights, points, x):
    analysis = analyse(project(BIRTHS, "bwt ~ lwt", points=points, weights=weights))
    lines = [
        line
        for each in worked.worked_calculation(analysis)
        if isinstance(each, Working)
        for line in each.lines
    ]
    text, w = " ".join(map(str, lines)), BIRTHS.age if weights else np.ones(189)
    fit = smf.wls("bwt ~ lwt", BIRTHS, weights=w).fit()
    at = fit.get_prediction(pd.DataFrame({"lwt": [x]}), weights=np.mean(w))
    for low, high in fit.conf_int().loc["lwt"], at.conf_int()[0], at.conf_int(obs=True)[0]:
        assert f"({low:.7g}, {high:.7g})" in text
    assert f"= {stats.t.ppf(0.975, 187):.7g}" in text and f"x = {np.dot(w, BIRTHS.lwt):.0f}," in text


@pytest.mark.parametrize(("language", "partial"), [("en", "held fixed"), ("zh_CN", "偏回归")])
def test_a_simple_slope_is_not_called_partial(language, partial):
    i18n.set_language(language)
    assert partial not in said(tuple(tab(key, project(BIRTHS, "bwt ~ lwt")) for key in registry.TABS))
    assert partial in said(tab("summary", project(BIRTHS, "bwt ~ lwt + age")))


def test_each_family_offers_one_figure_for_a_paper():
    (line,) = fitted_line(analyse(labelled("bwt ~ lwt + smoke + lwt:smoke")))
    assert (line.plots[0].x.label, line.plots[0].y.label) == ("Weight (lb)", "Birth weight (g)")
    (curves,) = survival_tab.figure(analyse(labelled("bwt ~ smoke", status="ht")), 2)
    assert curves.plots[1].y.categories == ("Smoking: no", "Smoking: yes")
    (roc,) = performance.roc(analyse(labelled("low ~ lwt")), 2)
    auc = stats.mannwhitneyu(BIRTHS.lwt[BIRTHS.low == 0], BIRTHS.lwt[BIRTHS.low == 1]).statistic / (59 * 130)
    assert f"AUC = {auc:.2f} (" in said(roc)


@pytest.mark.parametrize(("response", "settings"), [("bwt", {}), ("low", {}), ("bwt", {"status": "low"})])
@pytest.mark.parametrize("method", ["enter", "stepwise"])
def test_awkward_labels_stay_text_and_no_typed_term_is_printed(response, settings, method):
    awkward = {"age": "age<65", "lwt": "R&D <b>", "smoke": "=1+1", "race": "#x_1 $ {a}", "bwt": "年龄"}
    terms = "age + age^2 + log(lwt) + smoke + race + age:smoke"
    by_label = labelled(f"{response} ~ {terms}", labels=awkward, method=method, **settings)
    renamed = project(
        NAMED.rename(columns=awkward),
        f"{awkward.get(response, response)} ~ age<65 + R&D <b> + =1+1 + #x_1 $ {{a}}",
        method,
        **settings,
    )
    for made in by_label, renamed:
        whole = study(made)
        subject = registry.Subject(made, made.models[0], whole.analysis(made.models[0]), whole)
        blocks = [block for key in registry.TABS for block in registry.tab(key, subject).blocks]
        text = said(tuple(replace(each, actions=()) if hasattr(each, "actions") else each for each in blocks))
        assert all(awkward[name] in text for name in ("age", "lwt", "smoke", "race"))
        assert [typed for typed in ("^2", "log(", "lwt", "smoke", "bwt", "race") if typed in text] == []
