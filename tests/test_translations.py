"""The catalogue is whole and sound, and nothing reaches a Chinese reader in English."""

import re
from collections import Counter
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from babel.messages.mofile import read_mo

from regdesk import i18n
from regdesk.export.text import render
from regdesk.project.reports import Contents, ReportSpec
from regdesk.project.specification import Expectation
from regdesk.records.rules import StepCriterion
from regdesk.report.assembly import document
from regdesk.report.entries import Subject
from regdesk.report.registry import TABS, tab
from resources.translations import update
from tests.english import english_in, texts_in
from tests.projects import example, project, study

HOW = "Run `python resources/translations/update.py`, translate what it lists, and run it again."
STYLES = {"i", "b", "sub", "sup"}
CATALOGUES = [update.HERE / code / "LC_MESSAGES" / "regdesk.po" for code in i18n.LANGUAGES if code != "en"]


@pytest.fixture(scope="module", params=CATALOGUES, ids=lambda path: path.parents[1].name)
def path(request):
    return request.param


def keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def slots(text):
    """Placeholders with their formats, and the keyboard shortcut."""
    return set(re.findall(r"\{[^{}]*\}|&\w", re.sub(r"&\w", lambda key: key[0].upper(), text)))


def styled(text):
    return Counter(re.findall(r"</?\w+>", text))


def test_the_catalogue_holds_the_messages_in_the_code_and_no_others(path):
    catalogue = update.read(path)
    assert keys(catalogue) == keys(update.extracted()), HOW
    assert not catalogue.obsolete, HOW


def test_every_message_is_translated(path):
    assert not [message.id for message in update.untranslated(update.read(path))], HOW


def test_the_compiled_catalogue_is_in_step(path):
    compiled, fresh = path.with_suffix(".mo").read_bytes(), update.compiled(update.read(path))
    assert entries(compiled) == entries(fresh), HOW


def entries(compiled):
    """Without the header, which names the version of Babel."""
    return {(each.context, str(each.id)): each.string for each in read_mo(BytesIO(compiled)) if each.id}


def test_translations_keep_their_placeholders_shortcuts_and_markup(path):
    for message in filter(lambda message: message.id, update.read(path)):
        source = update.forms(message.id)[-1]
        for text in filter(None, update.forms(message.string)):
            assert slots(text) == slots(source), source
            tags = styled(text)
            assert all(tags[f"<{tag}>"] == tags[f"</{tag}>"] for tag in STYLES), source
            assert {tag.strip("</>") for tag in tags} <= STYLES, source
            # Only some messages are read as markup; in the rest a tag would be printed.
            assert not tags or styled(source), source
            assert text.count("<b>") == source.count("<b>"), source


def test_chinese_text_has_full_width_punctuation():
    texts = [text for each in update.read(CATALOGUES[0]) if each.id for text in update.forms(each.string)]
    assert not [text for text in texts if re.search(r"[一-鿿][,;:?!]|[一-鿿]\.( |$)", text)]


BIRTHS, CEMENT, ANSCOMBE = example("birthwt"), example("cement"), example("anscombe")
HALD = "y ~ x1 + x2 + x3 + x4"
GAPS = BIRTHS.assign(age=BIRTHS.age.where(BIRTHS.index % 9 > 0), twice=2 * BIRTHS.lwt, bwt=BIRTHS.bwt.shift())
MODELS = {
    "simple": project(example("cars"), "dist ~ speed", points=({"speed": "40"},), tests={"speed": 3}),
    "logged": project(example("cars"), "log(dist) ~ speed + speed^2", points=({"speed": "x"},)),
    "options": project(
        GAPS, "bwt ~ lwt + twice + race + lwt:smoke + smoke", excluded=[3], weights="age", robust=True
    ),
    "origin": project(CEMENT, HALD, intercept=False, earlier=[["x1"], ["x2"], ["x2", "x3"]]),
    "collinear": project(CEMENT, HALD, expectations={"x4": Expectation(low=0)}),
    "reversed": project(example("swiss"), "Fertility ~ Agriculture + Examination + Education + Catholic"),
    "curved": project(ANSCOMBE, "y2 ~ x2"),
    "outlying": project(ANSCOMBE, "y3 ~ x3"),
    "exact": project({"x": np.arange(9.0), "y": 2 * np.arange(9.0)}, "y ~ x"),
    "forward": project(CEMENT, HALD, "forward", {"step_criterion": StepCriterion.AIC}, resamples=20),
    "backward": project(CEMENT, HALD, "backward", important=["x4"], resamples=20),
    "stopped": project(BIRTHS, "bwt ~ ftv + age", "backward", resamples=20),
    "stepwise": project(GAPS, "bwt ~ age + lwt + race + smoke + ui", "stepwise", resamples=20),
    "subsets": project(CEMENT, HALD, "subsets", adopted=["x1"], resamples=20),
    "compare": project(CEMENT, HALD, "compare", {"forced": ["x3"]}, resamples=20),
    "logistic": project(
        BIRTHS, "low ~ lwt + race + smoke + age", "compare", earlier=[["smoke"]], resamples=20
    ),
    "separated": project(
        BIRTHS, "low ~ bwt + smoke", points=({"bwt": "2000", "smoke": "1"},), tests={"smoke": 1}
    ),
    "cox": project(
        example("veteran"),
        "time ~ celltype + karno",
        status="status",
        points=({"celltype": "large", "karno": "5"},),
    ),
}


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_chinese_reports_and_tabs_hold_no_english(model):
    i18n.set_language("zh_CN")
    whole, last = study(model, stability=True), model.models[-1]
    report, exercise = (
        document(whole.with_report(model.report.with_contents(each)))
        for each in (Contents.ALL, Contents.EXERCISE)
    )
    tabs = tuple(tab(key, Subject(model, last, whole.analysis(last), whole)) for key in TABS)
    assert "统计学方法" in render(report)
    assert not english_in([render(report), *texts_in((report, exercise, tabs))], model.data)


def test_a_chinese_report_from_an_english_window_reads_as_a_journal_does():
    model = project(CEMENT, HALD, "stepwise", {"enter": 0.1, "remove": 0.15})
    report = render(document(study(replace(model, report=ReportSpec(language="zh_CN")))), width=1000)
    text = "".join(report.split())
    assert "以y为结局，以x1、x2、x3和x4为候选自变量，进行多重线性回归分析。" in text
    assert "α入=0.10，α出=0.15" in text
    assert "x1和x2" in text
    assert "回归方程有统计学意义" not in text
    assert i18n.current_language() == "en"
