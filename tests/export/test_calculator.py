import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from PySide6.QtQml import QJSEngine

from regdesk.errors import InputError
from regdesk.export.calculator import write_calculator
from regdesk.report.prediction.calculator import calculator
from tests.prediction_models import AWKWARD, BIRTHS, EVERY_MODEL, VETERANS, analysis_of, predictions
from tests.projects import analyse, project

pytestmark = pytest.mark.usefixtures("qapp")


class Page(HTMLParser):
    """The file as a browser would read it, with its own script to run."""

    def __init__(self, analysis, folder, language=None):
        super().__init__()
        write_calculator(calculator(analysis, language), folder / "c.html")
        self.source, self.tags, self.texts = (folder / "c.html").read_text("utf-8"), [], {}
        self.feed(self.source)
        self._model, script = self.texts["script"]
        self._engine = QJSEngine()
        assert not self._engine.evaluate(script).isError()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        if text.strip():
            self.texts.setdefault(self.tags[-1], []).append(text)

    def predict(self, *values):
        found = self._engine.evaluate(f"JSON.stringify(predict({self._model}, {json.dumps(values)}))")
        return json.loads(found.toString())


@EVERY_MODEL
def test_it_agrees_with_the_intervals_tab(model, tmp_path):
    analysis = analysis_of(model)
    page, rows = Page(analysis, tmp_path), np.arange(0, analysis.fit.n, 17)
    for row, expected in zip(rows, predictions(analysis, rows), strict=True):
        found = page.predict(*(float(values[row]) for values in analysis.fit.design.inputs.values()))
        assert [each["value"] for each in found["results"]] == pytest.approx(
            expected[~np.isnan(expected)], 1e-6
        )
        assert found["warnings"] == found["faults"] == []


def test_it_warns_outside_the_range_and_waits_for_usable_values(tmp_path):
    page = Page(analysis_of("logistic"), tmp_path)
    beyond, no_log, gap = (
        page.predict(age, weight, 0, 0) for age, weight in ((46, 99), (30, 0), (np.nan, 99))
    )
    assert (beyond["warnings"], len(beyond["results"])) == ([0], 1)
    assert (no_log["faults"], no_log["results"]) == ([1], [])
    assert (gap["message"], gap["results"]) == ("Fill in every value to see the prediction.", [])


def test_names_stay_text_and_nothing_is_fetched(tmp_path):
    page = Page(analysis_of("awkward"), tmp_path, "zh_CN")
    assert page.texts["span"] == AWKWARD
    assert set(page.texts["option"]) == set(AWKWARD)
    assert "b" not in page.tags
    assert '<html lang="zh-CN">' in page.source and "计算器" in page.texts["h1"][0]
    assert not re.search(r"https?:|src=|href=|url\(|@import", page.source)


def test_it_holds_no_cases_values(tmp_path):
    table = VETERANS.assign(time=VETERANS.time + 0.123456, age=VETERANS.age + 0.654321)
    page = Page(analyse(project(table, "time ~ age", status="status", times=(90,))), tmp_path)
    assert not re.search(r"\.(12345|65432)", page.source)
    assert [page.predict(age)["warnings"] for age in (34.5, 34.6, 81.7, 81.8)] == [[0], [], [], [0]]


def test_a_factor_of_peoples_names_is_refused():
    table = BIRTHS.assign(name=np.resize(["Ann Lee", "Bo Wu", "Cy Orr"], len(BIRTHS)))
    with pytest.raises(InputError, match="name seems to identify people"):
        calculator(analyse(project(table, "bwt ~ name + age")))


def test_levels_that_never_met_get_no_prediction_where_they_interact(tmp_path):
    table = BIRTHS[(BIRTHS.race != "other") | (BIRTHS.smoke == 0)].reset_index()
    page = Page(analyse(project(table, "bwt ~ race + smoke + race:smoke")), tmp_path)
    assert page.predict(1, 0)["results"][0]["value"] == pytest.approx(table.bwt[table.race == "other"].mean())
    assert (page.predict(1, 1)["results"], "too few such cases" in page.predict(1, 1)["message"]) == (
        [],
        True,
    )
