from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.data.readers import read
from regdesk.document.blocks import Block, Equation, Heading
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table
from regdesk.document.text import plain
from regdesk.project.edits.data_edits import set_cells
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import Term
from regdesk.report.linear import summary
from tests.projects import analyse, example, project
from tests.report.test_sections import BIRTHS, actions, prose, shown

EXERCISE = {"x": range(100, 200, 10), "y": [45, 51, 54, 61, 66, 70, 74, 78, 85, 89]}


def test_numbered_groups_can_be_made_categorical_from_the_summary():
    table = BIRTHS.assign(race=BIRTHS.race.factorize()[0] + 1)
    model = project(table, "bwt ~ race")
    mended = actions("summary", model)["Make race categorical"].edit(model)
    assert analyse(mended).fit.solution.coefficients[0] == pytest.approx(table.bwt[table.race == 1].mean())
    assert "Make race categorical" not in actions("summary", mended)


@pytest.mark.parametrize("count", [3, 20])
@pytest.mark.parametrize("binary", [False, True])
def test_the_main_table_comes_first(count, binary):
    names = [f"x{i}" for i in range(count)]
    table = dict(zip(["y", *names], np.random.default_rng(0).normal(size=(count + 1, 300)), strict=True))
    table["y"] = (table["y"] > 0).astype(int) if binary else table["y"]
    first = shown("summary", project(table, "y ~ " + " + ".join(names)), Block)[0]
    assert list(first.columns[0].values)[-count:] == names


def test_a_finding_marks_the_row_that_it_concerns():
    swiss = project(example("swiss"), "Fertility ~ Agriculture + Examination + Education + Catholic")
    table = shown("summary", swiss, Table)[0]
    labels = [plain(label) for label in table.columns[0].values]
    assert labels == ["Constant", "Agriculture ᵃ", "Examination", "Education", "Catholic"]
    assert plain(table.notes[0]).startswith("See the findings: ᵃ ")
    assert "Agriculture" in plain(table.notes[0])


def test_one_measured_predictor_has_its_line_on_the_summary():
    kinds = [type(block) for block in shown("summary", project(EXERCISE, "y ~ x"), Block)]
    assert kinds[:4] == [Equation, Figure, Table, Heading]
    assert not shown("summary", project(BIRTHS, "bwt ~ age + lwt"), Figure)


def test_the_all_clear_does_not_vouch_for_normality_that_a_test_doubts():
    assert "The checks found no serious sign of" in prose(project(example("cars"), "dist ~ speed"))


def test_the_worked_calculation_goes_on_to_r_and_the_test_of_the_slope():
    text = prose(project(EXERCISE, "y ~ x"))
    assert f"3985 / √(8250 × 1932.1) = {3985 / (8250 * 1932.1) ** 0.5:.7g}" in text
    error = ((1932.1 - 3985**2 / 8250) / 8 / 8250) ** 0.5
    assert f"/ {error:.7g} = {3985 / 8250 / error:.7g}" in text
    assert "x is x" not in text
    assert "√8250" not in prose(project(EXERCISE, "y ~ x", robust=True))


def test_a_corrected_typo_is_no_longer_reported(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,4\n2,6l\n3,5\n4,9\n5,8\n6,12\n")
    model = Project(read(tmp_path / "a.csv"), (Model(ModelSpec(Term.of("y"), (Term.of("x"),))),))
    assert "6l" in prose(replace(model, excluded=frozenset({1})))
    assert "6l" not in prose(set_cells(model, np.array([1]), {1: ["6"]}))


def test_the_heading_of_a_group_of_columns_is_not_the_meaning_of_its_first(tmp_path):
    (tmp_path / "a.csv").write_text("Body,,,Blood,\nage,height,weight,hb,tc\n" + "30,170,65,130,4.5\n" * 5)
    assert [column.description for column in read(tmp_path / "a.csv").columns] == [""] * 5


@pytest.mark.parametrize("key", ["summary", "anova", "coefficients", "intervals", "describe"])
def test_every_statistic_of_a_straight_line_has_help(key):
    model = project(EXERCISE, "y ~ x", points=({"x": "125"},))
    columns = [field for table in shown(key, model, Table) for field in table.columns]
    bare = {str(field.header) for field in columns if field.format is not Format.TEXT and not field.help}
    assert columns
    assert bare <= {"Case", "x"}


@pytest.mark.parametrize(("count", "written"), [(80, True), (81, False)])
def test_an_equation_that_would_fill_the_screen_is_left_to_the_table(count, written):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, count + 1))).add_prefix("x")
    model = project(table, "x0 ~ " + " + ".join(table.columns[1:]))
    blocks = summary.blocks(analyse(model), model.report, draft=True)
    assert any(isinstance(block, Equation) for block in blocks) is written
