"""The printed equation, the tables of points and the saved variable."""

import re

import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk import i18n
from regdesk.document.blocks import Paragraph, Working
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.report.prediction import equation, nomogram
from regdesk.report.prediction.calculator import calculator
from regdesk.report.prediction.saving import variables, with_saved
from tests.english import english_in, texts_in
from tests.prediction_models import (
    BIRTHS,
    EVERY_MODEL,
    PROJECTS,
    VETERANS,
    analysis_of,
    labelled,
    predictions,
)
from tests.projects import analyse, project


def printed(analysis):
    blocks = [*equation.blocks(analysis)]
    texts = [t for b in blocks for t in (b.lines if isinstance(b, Working) else [getattr(b, "text", "")])]
    return [plain(text).replace("\u00a0", " ").replace("−", "-") for text in texts]


def worked_out(analysis):
    """The linear predictor of the fitted rows, as a reader would get it from the print alone."""
    design, texts = analysis.fit.design, printed(analysis)
    cells = {name: np.array([design.data[name].cell(row) for row in design.rows]) for name in design.values}
    prose = " ".join(texts)

    def spline(j, name, x):
        t = [*map(float, re.search(re.escape(name) + r" \(([-\d., ]+)\)", prose)[1].split(", "))]
        own, s, e = (np.maximum(x - knot, 0) ** 3 for knot in (t[j - 1], t[-2], t[-1]))
        apart = t[-1] - t[-2]
        return (own - s * (t[-1] - t[j - 1]) / apart + e * (t[-2] - t[j - 1]) / apart) / (t[-1] - t[0]) ** 2

    text = texts[1].removeprefix("LP = ").replace("²", "**2").replace("³", "**3")
    text = (
        re.sub(r"\[(\w+) = ([^]]+)]", r"(cells['\1'] == '\2')", text).replace("×", "*").replace("√", "sqrt")
    )
    text = re.sub(r"s(\d)\((ln\(\w+\)|\w+)\)", r"spline(\1, '\2', \2)", text)
    return eval(text, {**design.values, "cells": cells, "spline": spline, "ln": np.log, "sqrt": np.sqrt})


@pytest.mark.parametrize(
    "model, inverse",
    [
        ("logistic", "1/(1 + exp(-LP))"),
        ("interactions", "1/(1 + exp(-LP))"),
        ("numbers interact", "exp(LP)"),
        ("no main effect", "LP²"),
        ("powers", "LP"),
    ],
)
def test_a_reader_can_work_out_the_prediction(model, inverse):
    analysis = analysis_of(model)
    expected = predictions(analysis, np.arange(analysis.fit.n))[:, 0]
    found = eval(inverse.replace("²", "**2"), {"LP": worked_out(analysis), "exp": np.exp})
    assert f" is {inverse}, " in printed(analysis)[0]
    assert found == pytest.approx(expected, abs=2e-3 * expected.std())


@pytest.mark.parametrize("model", ["cox", "competing"])
def test_a_reader_can_work_out_survival(model):
    analysis, prose = analysis_of(model), " ".join(printed(analysis_of(model)))
    shift = float(re.search(r"\^exp\(LP ([-+] [\d.]+)\)", prose)[1].replace(" ", ""))
    baseline = np.array(re.findall(r"([\d.]+) at time", prose), float)
    found = baseline ** np.exp(worked_out(analysis) + shift)[:, None]
    expected = predictions(analysis, np.arange(analysis.fit.n))
    assert (1 - found if " is 1 - " in prose else found) == pytest.approx(expected, abs=5e-4)


def test_each_stratum_has_its_baseline_and_a_time_without_one_is_named():
    analysis = analysis_of("strata")
    (table,) = (block for block in equation.blocks(analysis) if isinstance(block, Table))
    assert table.columns[0].values[0] == "celltype: adeno, trt = 1"
    assert (len(table), table.columns[2].values[0]) == (8, None)
    assert "Nothing is predicted at time 365 in a stratum" in printed(analysis)[-1]


def test_units_codes_and_references_are_stated():
    made = labelled(project(BIRTHS, "low ~ lwt + race + smoke"), lwt=("Weight", "lb"))
    assert printed(analyse(made))[2].endswith(
        "The reference levels are: race (black). The units are: weight (lb). The codes of smoke are:"
        " No = 0, Yes = 1."
    )


def test_the_tables_of_points_give_the_prediction():
    points, totals = nomogram.tables(analyse(project(BIRTHS, "low ~ lwt + race")))
    of_value = dict(zip(points.columns[1].values, points.columns[2].values, strict=True))
    found = np.interp(of_value["120"] + of_value["other"], totals.columns[0].values, totals.columns[1].values)
    expected = smf.logit("low ~ lwt + race", BIRTHS).fit().predict({"lwt": [120], "race": ["other"]})
    assert found == pytest.approx(expected[0], abs=0.002)


def test_a_model_with_no_terms_has_an_equation_but_no_nomogram():
    analysis = analyse(project(BIRTHS, "low ~ ftv + age", "backward"))
    assert [type(block) for block in nomogram.blocks(analysis)] == [Paragraph]
    assert printed(analysis)[1] == f"LP = {np.log(59 / 130):.4f}"


@EVERY_MODEL
def test_nothing_is_left_in_english(model):
    analysis = analysis_of(model)
    with i18n.language("zh_CN"):
        made = calculator(analysis, "zh_CN")
        said = [made.title, made.notes, made.inputs, [each.label for each in made.results]]
        texts = list(texts_in([*nomogram.blocks(analysis), *equation.blocks(analysis), said]))
    labels = " ".join(f"{column.description} {column.unit}" for column in analysis.project.data.columns)
    assert not english_in(texts, analysis.project.data, labels + " highest")


def test_a_saved_risk_reaches_rows_that_were_not_fitted():
    table = BIRTHS.assign(low=BIRTHS.low.mask(BIRTHS.index == 3), lwt=BIRTHS.lwt.mask(BIRTHS.index == 5))
    made = project(table, "low ~ lwt + race", excluded=[7])
    fit = smf.logit("low ~ lwt + race", table.drop(7)).fit()
    risks, logits = (with_saved(made, analyse(made), "new", which).data["new"].values for which in ("", "lp"))
    assert risks == pytest.approx(fit.predict(table).to_numpy(), nan_ok=True)
    assert 1 / (1 + np.exp(-logits)) == pytest.approx(risks, nan_ok=True)


def test_a_saved_risk_is_one_less_the_survival_in_the_rows_stratum():
    made, analysis = PROJECTS["strata"](), analysis_of("strata")
    saved = with_saved(made, analysis, "new", "365").data["new"]
    assert saved.description == "Risk of the event by time 365"
    assert 1 - saved.values == pytest.approx(
        predictions(analysis, np.arange(len(VETERANS)))[:, 1], nan_ok=True
    )
    assert list(variables(analysis)) == ["90", "365", "lp"]


@pytest.mark.parametrize(
    "name, which, message",
    [
        ("new", "", "new=30, new=90, new=365, new=lp"),
        ("new", "7", "Say what"),
        ("age", "90", "already a column"),
    ],
)
def test_saving_is_refused_with_its_cause(name, which, message):
    with pytest.raises(InputError, match=message):
        with_saved(PROJECTS["cox"](), analysis_of("cox"), name, which)
