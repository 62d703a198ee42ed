"""The manuscript: its numbers against its tables and statsmodels, and what it may and may not say."""

import re
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk import export
from regdesk.document.blocks import Division, Paragraph
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.grid import Grid
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.export.text import render
from regdesk.i18n import language
from regdesk.project.edits import data_edits, effect_edits, formula_edits
from regdesk.project.edits.report_edits import move_exhibits
from regdesk.project.specification import Per
from regdesk.project.terms import parse_term
from regdesk.report import assembly
from regdesk.report.manuscript.exhibits import EXHIBITS
from tests.english import english_in
from tests.projects import example, project, study

NAMES = {
    "en": {
        "bwt": "Birth weight (g)",
        "low": "Low birth weight",
        "lwt": "Maternal weight (lb)",
        "smoke": "Smoking",
    }
    | {"age": "Age (years)", "ht": "Hypertension"},
    "zh_CN": {
        "bwt": "出生体重(g)",
        "low": "低出生体重",
        "lwt": "孕前体重(lb)",
        "smoke": "吸烟",
        "age": "年龄(岁)",
    }
    | {"ht": "高血压"},
}
EVERY = "age + lwt + race + smoke + ptl + ht + ui + ftv"
STUDIES = {
    "linear": (
        "birthwt",
        "bwt ~ age + lwt + race + smoke + ht",
        {"per": {"lwt": Per(10)}, "means": ("race",)},
    ),
    "line": ("cars", "dist ~ speed", {}),
    "interaction": ("birthwt", "bwt ~ smoke + age + smoke:age + lwt + lwt^2", {}),
    "logs": ("birthwt", "log(bwt) ~ log(lwt) + smoke + race", {}),
    "selected": ("birthwt", f"bwt ~ {EVERY}", {"method": "stepwise"}),
    "reversed": ("swiss", "Fertility ~ Agriculture + Examination + Education + Catholic", {}),
    "logistic": (
        "birthwt",
        "low ~ lwt + race + smoke + ht",
        {"per": {"lwt": Per(of="sd")}, "trend": ("lwt",)},
    ),
    "exposure": (
        "birthwt",
        "low ~ smoke + age + race",
        {"exposure": "smoke", "earlier": [["smoke"], ["smoke", "age"]], "subgroups": ("race", "ui")},
    ),
    "selected exposure": ("birthwt", f"low ~ {EVERY}", {"method": "backward", "exposure": "age"}),
    "cox": ("veteran", "time ~ trt + celltype + karno + age", {"status": "status"}),
    "curved covariate": (
        "veteran",
        "time ~ trt + spline(karno)",
        {"status": "status", "exposure": "trt", "subgroups": ("celltype",)},
    ),
    "spline": (
        "veteran",
        "time ~ spline(karno) + age",
        {"status": "status", "exposure": "spline(karno)", "trend": ("karno",), "subgroups": ("trt",)},
    ),
}


def made(name, lang="en", **report):
    source, formula, settings = STUDIES[name]
    settings = dict(settings)
    exposure, found = settings.pop("exposure", None), project(example(source), formula, **settings)
    if exposure:
        found = effect_edits.set_exposure(found, 1, parse_term(exposure, found.data.by_name))
    labelled = (
        replace(found.data[n], description=text) for n, text in NAMES[lang].items() if n in found.data
    )
    found = data_edits.with_columns(found, *labelled)
    return replace(found, report=replace(found.report, language=lang, **{"appendix": False, **report}))


@cache
def manuscript(name, lang="en", **report):
    return assembly.document(study(made(name, lang, **report)))


def text(document, part=slice(None)):
    sections = [each for each in document.sections if each.key == "text"][part]
    paragraphs = (b for each in sections for b in each.blocks if isinstance(b, Paragraph))
    return " ".join(plain(block.text) for block in paragraphs).replace("\u00a0", " ")


def results(source):
    if not hasattr(source, "sections"):
        source = assembly.document(study(replace(source, report=replace(source.report, appendix=False))))
    return text(source, slice(1, 2))


def rows(document):
    """The printed rows of the manuscript's tables, and of the tables in its figures, and then their notes."""
    with language(document.language):
        for block in captions_of(document.sections):
            if isinstance(block, Table):
                grid = Grid(block, document.decimals)
                yield from (" ".join(plain(cell.text) for cell in row) for row in grid.rows(grid.printed))
                yield from map(plain, block.notes)
                continue
            for plot in filter(None, block.plots):
                yield from (
                    " ".join(map(plain, row)) for row in zip(*(c.cells for c in plot.y.columns), strict=True)
                )
                yield " ".join(plain(each) for each in (plot.title, *(mark.label for mark in plot.marks)))


def numbers(printed):
    return set(re.findall(r"−?\d+\.\d+", printed))


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize(
    ("lang", "settings"), [("en", {}), ("zh_CN", {"decimals": 2}), ("en", {"compact": True})]
)
def test_each_estimate_and_p_value_in_the_text_is_printed_so_in_a_table(name, lang, settings):
    document = manuscript(name, lang, **settings)
    printed = [numbers(row) for row in rows(document)]
    # These come from checks and observed curves, whose tables are in the appendix.
    untabled = "without which|Without adjustment|Hosmer|C index|proportional|change over time|curved|Breusch"
    untabled += (
        "|edian time|剔除后|未作调整时|未经调整时.*非线性|C指数|比例风险|随时间变化|存在非线性|中位时间"
    )
    told = [s for s in re.split(r"(?<=\.) |。", results(document)) if not re.search(untabled, s)]
    estimate = r"(−?\d+\.\d+)%?(?: per [^,]+)?[,，（( ]+95% CI[ ：](−?\d+\.\d+)%?(?: to |～)(−?\d+\.\d+)"
    intervals = [set(found) for sentence in told for found in re.findall(estimate, sentence)]
    assert len(intervals) == sum(sentence.count("95% CI") for sentence in told) > 0
    assert [each for each in intervals if not any(each <= row for row in printed)] == []
    stated = {found for sentence in told for found in re.findall(r"(?:P|R²|\)) ?= ?(\d+\.\d+)", sentence)}
    assert stated - set().union(*printed) == set()


@pytest.mark.parametrize("name", STUDIES)
def test_every_table_and_figure_is_cited_in_order_and_no_program_notation_is_printed(name):
    document = manuscript(name)
    labels = [caption.label for caption in captions_of(document.sections).values()]
    cited = list(dict.fromkeys(re.findall(r"(?:Table|Figure) \d+", text(document))))
    for series in ("Table", "Figure"):
        assert [each for each in cited if series in each] == [each for each in labels if series in each]
    assert not re.findall(r"\^|\w:[a-z]|spline\(|log\(|\b(?:lwt|bwt|smoke)\b", render(document))


@pytest.mark.parametrize("name", STUDIES)
def test_the_chinese_has_no_english(name):
    document = manuscript(name, "zh_CN")
    data = made(name).data
    assert not english_in([text(document)], data, allowed="lb " + " ".join(data.by_name).lower())


def test_it_reads_as_a_person_writes():
    fit = smf.ols("bwt ~ age + lwt + race + smoke + ht", example("birthwt")).fit()
    (b, ht), (low, high) = fit.params[["smoke", "ht"]], fit.conf_int().loc["smoke"]
    figures = f"(B = {b:.3f}, 95% CI {low:.3f} to {high:.3f}, P < 0.001)".replace("-", "−")
    assert f"{-b:.0f} g lower in smokers than in non-smokers {figures}" in results(manuscript("linear"))
    assert f"{10 * fit.params.lwt:.1f} g higher for each additional 10 lb of maternal weight" in results(
        manuscript("linear")
    )
    assert f"有高血压者出生体重平均低{-ht:.0f} g" in results(manuscript("linear", "zh_CN"))


def test_what_is_not_significant_keeps_its_estimate():
    fit = smf.ols("bwt ~ age + lwt + race + smoke + ht", example("birthwt")).fit()
    assert fit.pvalues.age > 0.05
    assert f"between birth weight and age (B = {fit.params.age:.3f} per year".replace("-", "−") in results(
        manuscript("linear")
    )


def test_an_interaction_gives_the_slope_in_each_group():
    table = example("birthwt")
    said = results(project(table, "bwt ~ smoke + age + smoke:age"))
    for group, part in zip(
        ("non-smokers", "smokers"), (table[table.smoke == 0], table[table.smoke == 1]), strict=True
    ):
        slope = f"{np.polyfit(part.age, part.bwt, 1)[0]:.3f}".replace("-", "−")
        assert re.search(rf"Among {group}, [^(]+\(difference {slope}", said)


def test_rows_that_reverse_a_sign_are_told_right_after_it():
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"x": rng.normal(10, 1, 40), "z": rng.normal(size=40)}).eval("y = x + z")
    table["y"] += rng.normal(0, 0.5, 40)
    table.loc[[4, 16], "x"] = [100, 110]
    table.loc[[4, 16], "y"] = [1, 2]
    without = smf.ols("y ~ x + z", table.drop([4, 16])).fit().params.x
    sentences = re.split(r"(?<=\.) ", results(project(table, "y ~ x + z")))
    (place,) = [
        place for place, sentence in enumerate(sentences) if "lower for each additional unit of x" in sentence
    ]
    assert "2 unusual observations, without which its direction was reversed" in sentences[place + 1]
    assert f"B = {without:.3f}" in sentences[place + 1]


def test_after_selection_no_overall_test_is_cited_and_the_exposure_is_the_full_models():
    assert not re.search(r"F\(\d|statistically significant", results(manuscript("selected")))
    full = smf.logit(f"low ~ {EVERY}", example("birthwt")).fit(disp=0)
    said = results(manuscript("selected exposure"))
    assert f"OR = {np.exp(full.params.age):.3f} per year" in said
    assert said.partition("The selected model")[2].count("OR =") == 1


def test_a_refit_gives_one_r_squared():
    table = example("birthwt")
    table.loc[:30, "ftv"] = np.nan
    refitted = project(table, f"bwt ~ {EVERY}", "stepwise", refit_on_all_rows=True, resamples=20)
    refitted = move_exhibits(refitted, {"stability.table2": True})
    said = results(assembly.document(study(refitted, stability=True)))
    assert (len(re.findall(r"\(R² =", said)), "apparent" in said, "cross-validated" in said) == (
        1,
        False,
        True,
    )


@pytest.mark.parametrize(
    ("name", "key", "word"),
    [
        ("exposure", "models", "Model 1"),
        ("exposure", "subgroups", "subgroup"),
        ("logistic", "trend", "quartile"),
        ("logistic", "roc", "AUC"),
        ("logistic", "describe", "median (Q1, Q3)"),
        ("linear", "univariable", "univariable analyses"),
        ("linear", "means", "Adjusted estimates"),
        ("cox", "survival", "Kaplan–Meier curves"),
    ],
)
def test_a_section_that_is_unticked_is_not_described(name, key, word):
    assert word in text(manuscript(name))
    assert word not in text(manuscript(name, omitted=(key,)))


def test_with_no_tables_nothing_is_cited():
    said = text(manuscript("exposure", omitted=tuple(entry.key for entry in EXHIBITS)))
    assert "OR =" in said
    assert not re.search("Table|Figure", said)


def test_models_side_by_side_share_their_cases_throughout_and_a_conclusion_that_differs_is_told():
    table = example("birthwt")
    table.loc[table.index % 5 != 2, "ftv"] = np.nan
    own, shared = (smf.ols("bwt ~ smoke", each).fit() for each in (table, table.dropna()))
    assert own.pvalues.smoke < 0.05 < shared.pvalues.smoke
    document = assembly.document(study(project(table, "bwt ~ smoke", earlier=[["ftv"]])))
    wider, narrower = (f"{fit.params.smoke:.3f}".replace("-", "−") for fit in (own, shared))
    assert narrower in set().union(*map(numbers, rows(document)))
    assert wider not in set().union(*map(numbers, rows(document)))
    assert f"own variables, the conclusion differed for smoke (B = {wider}" in results(document)


@pytest.mark.parametrize("order", [1, -1])
def test_two_outcomes_share_one_opening_and_each_has_its_univariable_analysis(order):
    table = example("birthwt")
    table.loc[:9, "lwt"] = np.nan
    linear, logistic = (project(table, f"{y} ~ lwt + smoke") for y in ("bwt", "low"))
    both = replace(linear, models=(linear.models[0], replace(logistic.models[0], id=2))[::order])
    document = assembly.document(study(both))
    said = results(document)
    assert said.startswith(
        "Of 189 participants, 10 had missing values, leaving 179 for analysis (Figure 1). Table 1 gives the"
        " characteristics by low."
    )
    assert said.count("missing values") == said.count("Figure 1") == said.count("Table 1") == 1
    assert re.search(r"univariable analyses \(Table \d\), bwt was associated with lwt and smoke \(", said)
    methods = re.split(r"(?<=\.) ", text(document, slice(0, 1)))
    assert len(set(methods)) == len(methods)


def test_follow_up_takes_its_unit_from_a_name_such_as_months():
    table = example("veteran").rename(columns={"time": "survival_months"})
    table.loc[::2, "status"] = 0
    said = results(project(table, "survival_months ~ karno", status="status"))
    assert re.search(r"median follow-up of [\d.]+ months", said)


def test_the_flow_accounts_for_every_case():
    table = example("birthwt")
    table.loc[:9, "lwt"] = np.nan
    table.loc[5:14, "ptl"] = np.nan
    ruled = formula_edits.set_rules(project(table, "bwt ~ lwt", excluded=[100, 101]), ["ptl = 0"])
    rest = table.drop([100, 101])
    failing, kept = (rest.ptl > 0).sum(), rest[rest.ptl == 0]
    assert results(ruled).startswith(
        f"Of 189 participants, 2 were excluded by the investigators, {failing} did not meet the inclusion"
        f" criteria, 10 lacked the data for the inclusion criteria and"
        f" {kept.lwt.isna().sum()} had missing values, leaving"
        f" {kept.lwt.count()} for analysis (Figure 1)."
    )


def test_repeated_measures_get_no_tests_that_ignore_them():
    table = example("birthwt").assign(ward=lambda t: t.index // 7)
    document = assembly.document(study(project(table, "low ~ smoke + age", cluster="ward")))
    (baseline,) = next(each for each in document.sections if each.key == "describe").blocks
    assert "P" not in [plain(column.header) for column in baseline.columns]
    assert "groups differed" not in results(document)


def test_the_appendix_counts_afresh_and_states_its_caveat_once():
    document = manuscript("selected", appendix=True)
    appendix = replace(
        document, sections=tuple(s for s in document.sections if s.division is Division.APPENDIX)
    )
    assert {caption.label for caption in captions_of(appendix.sections).values()} >= {"Table A1", "Figure A1"}
    notes = " ".join(
        plain(block.note) for block in captions_of(appendix.sections) if isinstance(block, Figure)
    )
    assert " ".join((render(appendix) + notes).split()).count("intervals are optimistic") == 1


def test_in_word_a_citation_is_a_reference_to_its_caption(qapp, tmp_path):
    export.write(manuscript("linear"), tmp_path / "paper.docx")
    xml = zipfile.ZipFile(tmp_path / "paper.docx").read("word/document.xml").decode()
    cited, marked = (set(re.findall(pattern, xml)) for pattern in (r"REF (_Ref\w+)", r'w:name="(_Ref\w+)"'))
    assert cited == marked
    assert len(marked) >= 4


def test_a_classification_coded_0_and_1_is_not_something_that_people_have():
    table = example("birthwt").rename(columns={"smoke": "sex", "ui": "irritability"})
    document = assembly.document(study(project(table, "bwt ~ sex + irritability")))
    assert "in those with sex 1 than in those with sex 0" in results(document)
    assert "in those with irritability than in those without" in results(document)
    (coding,) = next(each for each in document.sections if each.key == "variables").blocks
    assert [plain(code).replace("\u00a0", " ") for code in coding.columns[-1].values[1:]] == [
        "0, 1",
        "No = 0, Yes = 1",
    ]


def test_adjusted_means_cite_their_own_tables_after_some_that_cannot_be_given():
    asked = project(example("birthwt"), "bwt ~ ftv + race + smoke", means=("ftv", "race", "smoke"))
    document = assembly.document(study(asked))
    cited = {plain(b.title): plain(c.citation) for b, c in captions_of(document.sections).items()}
    for name in ("race", "smoke"):
        means, pairs = cited[f"Adjusted means of bwt by {name}"], cited[f"Pairwise comparisons of {name}"]
        sentence = f"{means} gives adjusted estimates by {name}, and {pairs} their pairwise comparisons."
        assert sentence.replace("\u00a0", " ") in results(document)


def test_the_overall_test_that_stops_elimination_has_the_decimals_of_the_report():
    table = example("birthwt")
    stopped = project(table, "bwt ~ age + ftv", "backward")
    said = results(replace(stopped, report=replace(stopped.report, decimals=2)))
    assert f"F(2, 186) = {smf.ols('bwt ~ age + ftv', table).fit().fvalue:.2f}, " in said


def test_a_covariate_does_not_stand_in_for_an_exposure_that_cannot_be_told_apart():
    table = example("birthwt")
    table["white"] = (table.race == "white").astype(int)
    asked = project(table, "bwt ~ race + white + age", subgroups=("smoke",), earlier=[["white", "age"]])
    said = results(effect_edits.set_exposure(asked, 1, parse_term("white", asked.data.by_name)))
    assert "in subgroups" not in said
    assert "For age" not in said
