"""The manuscript's outline, what it says of curves and survival, and the words that it asks for."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.document.blocks import Heading
from regdesk.document.captions import GAP
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.export.text import render
from regdesk.i18n import language
from regdesk.project.edits import effect_edits, formula_edits
from regdesk.project.edits.cleaning_edits import Setting, set_settings
from regdesk.project.edits.report_edits import name_event
from regdesk.project.specification import Aim
from regdesk.project.terms import Term
from regdesk.report import assembly
from regdesk.report.dataset.conditions import in_words
from regdesk.report.manuscript.wording import words
from tests.projects import dataset, example, project, study
from tests.report.test_manuscript import made, manuscript, results, text


def subheadings(document):
    blocks = document.sections[1].blocks
    return [plain(each.text).replace(GAP, " ") for each in blocks if isinstance(each, Heading)]


def tables(document):
    return [block for each in document.sections for block in each.blocks if isinstance(block, Table)]


def lung(lang="en", **settings):
    table = example("veteran").rename(columns={"time": "days"})
    found = project(table, "days ~ trt + karno", status="status", **settings)
    return replace(found, report=replace(found.report, language=lang))


def test_the_chinese_form():
    document = manuscript("logistic", "zh_CN")
    assert subheadings(document)[:3] == ["2.1 一般资料", "2.2 单因素分析", "2.3 多因素分析"]
    _baseline, ratios, coding, coefficients, *_rest = tables(document)
    assert {plain(each.group) for each in ratios.columns} == {"", "单因素", "多因素"}
    assert coding.title == "变量赋值表"
    assert [plain(each.header) for each in coefficients.columns[1:6]] == ["β", "SE", "Wald χ²", "P", "OR"]
    assert "P<0.05" in text(document) and "偏度绝对值大于1" in text(document)
    assert not re.search("危险因素|影响因素|导致", text(document))


def test_english_follows_strobe_or_tripod():
    assert subheadings(manuscript("exposure"))[:4] == [
        "2.1 Participants",
        "2.2 Unadjusted associations",
        "2.3 Main results",
        "2.4 Other analyses",
    ]
    predicting = replace(project(example("birthwt"), "low ~ lwt + smoke", bootstraps=20), aim=Aim.PREDICT)
    assert subheadings(assembly.document(study(predicting)))[2:5] == [
        "2.3 Model development",
        "2.4 Model specification",
        "2.5 Model performance",
    ]


def test_the_variables_named_in_one_sentence_are_those_of_the_tests():
    table, names = example("birthwt"), ["age", "lwt", "smoke", "ht", "ui", "ftv"]
    said = results(project(table, f"low ~ {' + '.join(names)}"))
    together = smf.logit(f"low ~ {' + '.join(names)}", table).fit(disp=0).pvalues
    alone = {name: smf.logit(f"low ~ {name}", table).fit(disp=0).pvalues[name] for name in names}
    for pattern, p in (
        (r"In univariable .*? associated with (.*?) \(", alone),
        (r"regression, (.*?) were each independently associated", together),
    ):
        assert re.split(", | and ", re.search(pattern, said)[1]) == [n for n in names if p[n] < 0.05]


def test_a_table_that_lacks_some_candidates_is_not_summed_up():
    table = example("birthwt")
    table.loc[:30, "ftv"] = np.nan
    said = results(project(table, "low ~ lwt + ht + ui + ftv", "backward", refit_on_all_rows=True))
    assert "unadjusted estimates" in said and "In univariable" not in said


def test_an_exposure_has_its_unadjusted_estimate():
    crude = smf.logit("low ~ smoke", example("birthwt")).fit(disp=0).params.smoke
    told = re.search(r"Without adjustment, .*?OR = ([\d.]+),", results(manuscript("exposure")))
    assert told[1] == f"{np.exp(crude):.3f}"


def test_survival_is_told_as_r_gives_it():
    said = results(name_event(lung(times=(90.0, 180.0)), "status", ("1",), "death"))
    assert (
        "Median survival was 103 days (95% CI 59 to 132) in those with trt 1 and 52.5 days (95% CI 44 to 95)"
        " in those with trt 2. At 90 days, survival was 54.7% (95% CI 44.0% to 67.9%) in those with trt 1 and"
        " 38.0% (95% CI 28.0% to 51.6%) in those with trt 2; at 180 days, it was 21.2% (95% CI 13.2% to"
        " 34.1%) in those with trt 1 and 23.3% (95% CI 14.9% to 36.3%) in those with trt 2. The curves did"
        " not clearly differ by trt (log-rank P = 0.928)."
    ) in said


@pytest.mark.parametrize(
    ("truth", "shape"),
    [
        (lambda x: (x - 4) ** 2, "fell between 1 and 4 and rose between 4 and 9."),
        (lambda x: -((x - 6) ** 2), "rose between 1 and 6 and fell between 6 and 9."),
        (lambda x: x**2 + x, "rose between 1 and 9, more steeply at higher values."),
        (lambda x: (x - 11) ** 2, "fell between 1 and 9, more steeply at lower values."),
    ],
)
def test_a_clear_curve_is_described(truth, shape):
    x, noise = np.linspace(0, 10, 200), np.random.default_rng(1).normal(size=200)
    said = results(project(pd.DataFrame({"x": x, "y": truth(x) + noise}), "y ~ x + x^2"))
    assert f"Over the central 90% of x, the fitted curve {shape}" in said


def test_the_bars_under_a_curve_stand_on_a_few_values():
    x = np.tile(np.arange(8, 19) / 10, 10)
    found = project(pd.DataFrame({"x": x, "y": np.sin(5 * x) + np.arange(110) % 7}), "y ~ spline(x)")
    figures = (
        b for each in assembly.document(study(found)).sections for b in each.blocks if isinstance(b, Figure)
    )
    (bars,) = next(figures).plots[1].marks
    assert (bars.positions.round(9).tolist(), bars.end.tolist()) == (np.unique(x).tolist(), [10] * 11)


def test_a_straight_line_is_not_described_as_a_curve():
    x, noise = np.linspace(0, 10, 200), np.random.default_rng(1).normal(size=200)
    assert "fitted curve" not in results(project(pd.DataFrame({"x": x, "y": x + noise}), "y ~ spline(x)"))


def test_the_global_test_of_proportional_hazards_is_always_told():
    said = results(project(example("veteran"), "time ~ trt + age", status="status"))
    assert "The global test of proportional hazards gave P = 0.045." in said  # R's cox.zph


def test_a_calibration_curve_that_leaves_the_diagonal_is_said_to():
    def said(logit):
        rng = np.random.default_rng(1)
        x = rng.uniform(-2, 2, 3000)
        table = pd.DataFrame({"x": x, "died": (rng.logistic(size=3000) < logit(x)).astype(int)})
        return results(replace(project(table, "died ~ x", bootstraps=20), aim=Aim.PREDICT))

    assert "lay below the diagonal" in said(lambda x: x + 0.6 * x**2 - 1)
    assert "diagonal" not in said(lambda x: x)


def test_table_1_neither_tests_a_status_nor_prints_its_code():
    found = effect_edits.set_exposure(lung(), 1, Term.of("trt"))
    baseline = tables(assembly.document(study(name_event(found, "status", ("1",), "death"))))[0]
    row = [*map(plain, baseline.columns[0].values)].index("Death")
    assert baseline.columns[-1].values[row] is None and baseline.columns[-1].values[row - 1] > 0


def test_the_measurement_behind_a_yes_no_outcome_is_not_taken_for_an_id():
    assert "resembled each other" not in results(project(example("birthwt"), "low ~ smoke + age"))


def test_a_factor_past_those_told_in_full_keeps_its_overall_p():
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.normal(size=(200, 11)), columns=["y", *"abcdefghij"])
    table["ward"] = rng.choice(list("pqr"), 200)
    terms = " + ".join(table.columns[1:])
    p = smf.ols(f"y ~ {terms}", table).fit().wald_test_terms(scalar=True).table.pvalue["ward"]
    assert p > 0.05 and f"ward (overall P = {p:.3f})" in results(project(table, f"y ~ {terms}"))


def test_the_workshop_stays_in_the_appendix():
    table = example("birthwt")
    table.loc[0, "age"] = 99
    found = project(table, "bwt ~ age + lwt + smoke", "backward", excluded=[100], resamples=20)
    found = replace(found, data=found.data.with_column(replace(found.data["age"], real_values={"99"})))
    found = formula_edits.set_rules(found, ['oneof(race, "black", "white") and not missing(lwt)'])
    whole = assembly.document(study(found, stability=True))
    paper = replace(whole, sections=tuple(s for s in whole.sections if s.division.name != "APPENDIX"))
    for words_ in ("confirmed", "row 101", "oneof", "half-size"):
        assert words_ in render(whole) and words_ not in render(paper)
    assert "The inclusion criteria were: race black or white and lwt recorded." in text(paper)


@pytest.mark.parametrize(
    ("condition", "english", "chinese"),
    [
        ("18 <= [age (years)] < 65", "18 years ≤ age < 65 years", "18 years ≤ age < 65 years"),
        ('race != "other"', "race other than other", "race不为other"),
        (
            "ht = 0 and (ui = 1 or lwt > 100)",
            "no ht and (ui present or lwt > 100)",
            "无ht且(有ui或lwt > 100)",
        ),
        ('not oneof(race, "black", "white")', "race other than black or white", "race不为black或white"),
        ("lwt / bwt > 0.1", "lwt / bwt > 0.1", "lwt / bwt > 0.1"),
    ],
)
def test_a_condition_in_words(condition, english, chinese):
    data = dataset(example("birthwt").rename(columns={"age": "age (years)"}))
    for lang, expected in (("en", english), ("zh_CN", chinese)):
        with language(lang):
            assert in_words(condition, data).replace("\u00a0", " ") == expected


def test_a_condition_on_a_name_is_withheld():
    data = dataset(pd.DataFrame({"name": [f"Person {i}" for i in range(30)]}))
    assert "Person 7" not in in_words('name != "Person 7"', data)


@pytest.mark.parametrize(("lang", "event"), [("en", "relapse"), ("zh_CN", "复发")])
def test_lacking_words_are_asked_once_and_used_throughout(lang, event):
    found = project(example("veteran"), "time ~ trt + karno", status="status")
    found = replace(found, report=replace(found.report, language=lang, appendix=False))
    asked = [each for each in words(study(found)) if each.is_lacking]
    for word, answer in zip(asked, (event, "days", "1=standard, 2=test"), strict=True):
        found = word.edit(found, answer)
    assert not any(each.is_lacking for each in words(study(found)))
    document = assembly.document(study(found))
    assert event in document.title
    assert not re.search(r"of the event|to the event|发生结局事件|status\s=|trt [12]", render(document))


def test_nothing_is_asked_of_data_that_speak_for_themselves():
    assert not any(each.is_lacking for each in words(study(made("logistic"))))


def test_the_name_of_one_event_is_not_given_to_another():
    found = project(example("pbc"), "time ~ age", status="status", events=("transplant",))
    assert "demise" not in results(name_event(found, "status", ("death",), "demise"))


def test_units_are_typeset():
    found = project(example("pbc"), "bili ~ platelet + age")
    found = set_settings(found, {"platelet": {Setting.UNIT: "10^9/L"}, "bili": {Setting.UNIT: "umol/L"}})
    printed = render(assembly.document(study(found)))
    assert "×10⁹/L" in printed and "μmol/L" in printed and "10^9" not in printed
