from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.analysis.descriptive.choices import cases_of, grouping_of
from regdesk.analysis.descriptive.tables import by_group
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.project.specification import Project
from regdesk.project.tables import Shown, TableSpec
from regdesk.project.terms import Term
from regdesk.report import assembly, registry
from regdesk.report.dataset import describing
from tests.projects import dataset, example, example_path, project, study

BIRTHS = example("birthwt")


def text(value):
    return plain(str(value) if isinstance(value, int | float) else value or "").replace("\u00a0", " ")


def rows_of(table):
    return {
        text(row[0]): [text(v) for v in row[1:]]
        for row in zip(*(c.values for c in table.columns), strict=True)
    }


def table_one(whole):
    return next(block for block in describing.blocks(whole) if isinstance(block, Table))


def described(frame, **choices):
    return table_one(Project(dataset(frame), table=TableSpec(**choices)))


def tables_in(whole):
    blocks = (block for section in assembly.document(study(whole)).sections for block in section.blocks)
    return [block for block in blocks if isinstance(block, Table)]


def test_table_one_reads_as_in_a_journal():
    frame = BIRTHS.assign(smoke=BIRTHS.smoke.map({0: "no", 1: "yes"})).rename(columns={"age": "Age (years)"})
    table = described(frame, variables=("Age (years)", "smoke", "ht", "lwt", "race"), by="low")
    assert [text(c.header) for c in table.columns[1:]] == [
        "Total (n = 189)",
        "No (n = 130)",
        "Yes (n = 59)",
        "t/χ²/Z",
        "P",
    ]
    rows = rows_of(table)
    assert rows["Age (years) ᵃ"][:3] == ["23.2 ± 5.3", "23.7 ± 5.6", "22.3 ± 4.5"]
    assert rows["smoke"][:3] == ["74 (39.2)", "44 (33.8)", "30 (50.8)"]
    assert rows["ht ᵇ"][0] == "12 (6.3)"
    assert rows["lwt ᶜ"][0] == "121 (110, 141)"
    assert "unless marked: ᵃ Welch's t test; ᵇ Fisher's exact test; ᶜ the Mann" in text(table.notes[0])


def test_names_never_appear():
    frame = pd.DataFrame({"id": range(12), "姓名": ["张三", "李四", "王五"] * 4, "x": np.arange(12.0)})
    assert list(rows_of(described(frame))) == ["x"]
    assert list(rows_of(described(frame, variables=("姓名",)))) == ["姓名 (3 levels, not listed)"]
    with pytest.raises(InputError, match="identify people"):
        described(frame, by="姓名")


def test_what_cannot_be_tested_is_a_dash():
    frame = pd.DataFrame({"g": list("aaaab"), "x": [1.0, 2, 3, 4, 5], "flat": 7.0, "gaps": np.nan})
    table = described(frame, variables=("x", "flat", "gaps"), by="g", smd=True)
    assert np.isnan(table.columns[-2].values).all()
    assert rows_of(table)["gaps"][:4] == ["—", "—", "—", "5"]
    assert "too few cases" in text(table.notes[0])
    assert "only one group" in text(described(frame[:4], by="g").notes[0])


def test_the_tables_lead_a_report_on_the_rows_of_its_model():
    frame = BIRTHS.assign(lwt=BIRTHS.lwt.where(BIRTHS.index % 6 > 0))
    whole = project(frame, "low ~ lwt + race", earlier=[["lwt"]])
    first, *rest = tables_in(whole)
    (second,) = (table for table in rest if "left out" in str(table.title))
    assert text(first.columns[1].header) == "Total (n = 157)"
    assert "157 of 189 cases" in text(first.notes[0])
    assert [text(c.header) for c in second.columns[1:3]] == ["Analysed (n = 157)", "Left out (n = 32)"]
    assert not {first.title, "Descriptive statistics"} & {table.title for table in rest}
    everyone = tables_in(replace(whole, table=TableSpec(all_rows=True)))[0]
    assert "(n = 157) are not the same" in text(everyone.notes[0])


@pytest.mark.parametrize(("exposure", "by"), [("race", "race"), ("smoke", "smoke"), ("age", None)])
def test_a_categorical_exposure_forms_the_groups(exposure, by):
    assert grouping_of(project(BIRTHS, "bwt ~ age + race + smoke", exposure=Term.of(exposure))) == by


def test_the_scatter_matrix_skips_variables_of_two_values():
    whole = project(BIRTHS, "bwt ~ smoke + ht + age")
    blocks = registry.tab("describe", registry.Subject(whole, whole.models[0])).blocks
    (figure,) = (block for block in blocks if hasattr(block, "plots"))
    assert len(figure.plots) == 1


@pytest.mark.parametrize(
    "command",
    [
        ["table", "-x", "age", "lwt", "race", "ht", "--by", "low"],
        ["table", "-x", "age", "race", "ht", "-y", "bwt", "--median", "bwt"],
        ["correlate", "-x", "age", "lwt", "--method", "spearman"],
        ["describe"],
    ],
)
def test_rules_and_counts_act_as_deleting_and_repeating_rows(answer, tmp_path, command):
    frame = BIRTHS.assign(f=BIRTHS.index % 4, age=BIRTHS.age.where(BIRTHS.index % 9 > 0))
    kept = frame[frame.age > 19]
    frame.to_csv(tmp_path / "a.csv", index=False)
    kept.loc[kept.index.repeat(kept.f)].to_csv(tmp_path / "b.csv", index=False)
    name, *options = [*command, "--compute", "kg = lwt / 2"]
    ruled = answer(name, tmp_path / "a.csv", *options, "--where", "age > 19", "--counts", "f")
    plainly = answer(name, tmp_path / "b.csv", *options)
    assert ruled | {"filtered": None} == plainly | {"filtered": None}


def test_a_saved_table_is_run_again(answer, tmp_path):
    saved, report = tmp_path / "t.regdesk", tmp_path / "t.html"
    first = answer("table", example_path("birthwt"), "--by", "race", "--median", "age", "--save", saved)
    assert answer("run", saved, "--report", report)["variables"] == first["variables"]
    assert "Kruskal–Wallis" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize("n", [1, 2, 3, 6, 41])
def test_summaries_are_those_of_numpy(n):
    x = np.random.default_rng(n).normal(size=n)
    whole = Project(dataset({"x": x}), table=TableSpec(shown={"x": Shown.MEDIAN}))
    found = by_group(whole, cases_of(whole)).variables[0].overall
    expected = [x.mean(), pd.Series(x).std(), *np.quantile(x, [0.25, 0.5, 0.75], method="weibull")]
    assert [found.mean, found.sd, found.q1, found.median, found.q3] == pytest.approx(expected, nan_ok=True)


def test_a_hint_turns_codes_into_counts():
    whole = Project(dataset(BIRTHS[["age", "ptl"]]))
    hint = registry.tab("describe", registry.Subject(whole, whole.models[0])).blocks[0]
    (action,) = hint.actions
    counted = action.edit(whole)
    assert rows_of(table_one(counted))["1"] == ["24 (12.7)"]
