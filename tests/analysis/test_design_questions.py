"""The designs that are noticed in the data, their answers, and the look-alikes that are left alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.analysis.questions import require_answers
from regdesk.data.readers import read
from regdesk.project.edits import data_edits
from regdesk.project.outcomes import Binary, Matched, Ordered, Survival
from regdesk.project.usable import usable_predictors
from regdesk.questions import Unanswered
from regdesk.report.model.design import design_sentences
from tests.projects import analyse, example, project

LUNG, BIRTHS = example("veteran"), example("birthwt")
TABLE = pd.DataFrame({"smokes": [0, 0, 1, 1], "ill": [0, 1, 0, 1], "例数": [50, 10, 30, 25]})
TREATED = LUNG.assign(treated=LUNG.prior // 10, wait=(LUNG.time // 3).where(LUNG.prior > 0))
RELAPSED = LUNG.assign(back=LUNG.prior // 10, other=LUNG.time.mask(LUNG.prior > 0, LUNG.time / 2))
PAIRS = pd.DataFrame({"no": [*range(15)] * 2, "ill": [1] * 15 + [0] * 15, "x": np.sin(np.arange(30))})
COX = {"status": "status"}


def asked(made):
    """Each open question's answers, by their options."""
    try:
        require_answers(made, made.used_columns, [model.spec for model in made.models])
    except Unanswered as open_:
        return [{" ".join(each.arguments): each for each in question.answers} for question in open_.questions]
    return []


def answered(made, option):
    return next(answers[option] for answers in asked(made) if option in answers).edit(made)


CASES = {
    "frequency": (TABLE, "ill ~ smokes", {}, ["--counts 例数", "--no-counts"]),
    "grades": (
        BIRTHS.assign(grade=1 + BIRTHS.bwt // 2000),
        "grade ~ age",
        {},
        ["--model ordinal", "--event 1", "--event 2", "--event 3", "--model linear"],
    ),
    "categories": (
        BIRTHS,
        "race ~ age",
        {},
        ["--event black", "--event other", "--event white", "--model ordinal --order race=black,other,white"],
    ),
    "a stem": (
        LUNG.rename(columns={"time": "pgtime", "status": "pgstat"}),
        "pgtime ~ age",
        {},
        ["--status pgstat", "--model linear"],
    ),
    "the end of a study": (
        LUNG.assign(free=LUNG.time.clip(upper=100), caught=1 * (LUNG.time < 100))[["free", "caught", "age"]],
        "free ~ age",
        {},
        ["--status caught", "--model linear"],
    ),
    "matched pairs": (PAIRS, "ill ~ x", {}, ["--matched no", "--independent"]),
    "a named entry": (
        LUNG.assign(入组时间=LUNG.time / 3),
        "time ~ age",
        COX,
        ["--entry 入组时间", "--no-entry"],
    ),
    "the previous time": (
        pd.concat([LUNG.assign(a=0, status=0), LUNG.assign(a=LUNG.time, time=2 * LUNG.time)]).reset_index(
            names="id"
        ),
        "time ~ age",
        COX,
        ["--entry a"],
    ),
    "a start": (TREATED, "time ~ treated", COX, ["--starts treated=wait", "--baseline treated"]),
    "another time": (RELAPSED, "time ~ age + other", COX, ["", "--baseline other"]),
    "its status": (RELAPSED, "time ~ age + back", COX, ["", "--starts back=other", "--baseline back"]),
    "follow-up": (
        LUNG.rename(columns={"time": "随访时间"}),
        "status ~ age + 随访时间",
        {},
        ["", "-y 随访时间 --status status", "--baseline 随访时间"],
    ),
    "gaps": (BIRTHS.assign(care=BIRTHS.age.where(BIRTHS.low == 1)), "low ~ lwt + care", {}, [""]),
    "status codes": (
        LUNG.assign(status=1 + np.arange(137) % 3),
        "time ~ age",
        {"outcome": Survival("status", ("2",))},
        ["--censored 1", "--censored 3", "--censored 1 3"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_design_is_asked_about_once_and_each_answer_settles_it_in_every_model(case):
    table, formula, settings, options = CASES[case]
    made = project(table, formula, earlier=[formula.split("~")[1].split("+")], **settings)
    (answers,) = asked(made)
    assert list(answers)[: len(options)] == options
    for option in options:
        settled = answered(made, option)
        assert not asked(settled)
        assert analyse(settled).fit.n >= 4


@pytest.mark.parametrize(
    ("table", "formula", "settings"),
    [
        (TABLE, "例数 ~ smokes", {}),
        (pd.concat([TABLE] * 2), "ill ~ smokes", {}),
        (BIRTHS.assign(grade=1 + BIRTHS.bwt // 2000)[:19], "grade ~ age", {}),
        (BIRTHS.assign(grade=1 + BIRTHS.bwt // 2000), "log(grade) ~ age", {}),
        (
            PAIRS.assign(no=[*range(15), *range(15)][::-1], ill=[1, 0] * 7 + [1] + [1, 0] * 7 + [1]),
            "ill ~ x",
            {},
        ),
        (LUNG, "time ~ diagtime + prior", COX),
        (LUNG.assign(age_at_entry=LUNG.age, time=LUNG.time + 100), "time ~ karno", COX),
        (TREATED.assign(wait=None, dose=LUNG.karno.where(LUNG.prior > 0)), "time ~ treated", COX),
        (BIRTHS.assign(week=BIRTHS.age), "low ~ week", {}),
        (BIRTHS.assign(lab=BIRTHS.age.where(BIRTHS.index % 3 == 0)), "low ~ lab", {}),
        (example("pbc"), "time ~ age", {"outcome": Survival("status", ("death",))}),
    ],
)
def test_look_alikes_are_not_asked_about(table, formula, settings):
    assert not asked(project(table, formula, **settings))


@pytest.mark.parametrize(
    ("case", "left_out"),
    [
        ("frequency", {"例数"}),
        ("its status", {"other", "back"}),
        ("follow-up", {"随访时间"}),
        ("gaps", {"care"}),
    ],
)
def test_what_comes_from_the_follow_up_is_no_default_predictor(case, left_out):
    table, formula, settings, _options = CASES[case]
    made = project(table, formula, **settings)
    spec = made.models[0].spec
    unused = set(table) - {*map(str, usable_predictors(made.data, spec)), *spec.outcome_columns}
    assert unused == left_out
    if case != "frequency":
        assert left_out <= {*map(str, usable_predictors(made.data, replace(spec, baseline=tuple(left_out))))}


@pytest.mark.parametrize(
    ("case", "option", "words"),
    [
        ("frequency", "--no-counts", "each row was one case"),
        ("matched pairs", "--independent", "not taken as matched by no"),
        ("a named entry", "--no-entry", "at risk from time 0"),
        ("a start", "--baseline treated", "known at baseline: treated"),
        ("a start", "--starts treated=wait", "absent up to wait"),
        ("status codes", "--censored 3", "status = 3 counted as censored"),
    ],
)
def test_each_answer_is_stated(case, option, words):
    table, formula, settings, _options = CASES[case]
    made = answered(project(table, formula, **settings), option)
    assert words in " ".join(map(str, design_sentences(made, analyse(made).fit.design)))


def test_a_start_on_a_date_is_counted_from_the_date_that_follow_up_is(tmp_path):
    admitted = pd.Timestamp("2020-01-01") + pd.to_timedelta(LUNG.age, "D")
    dates = {
        name: admitted + pd.to_timedelta(TREATED[days], "D")
        for name, days in (("ended", "time"), ("surgery", "wait"))
    }
    TREATED.drop(columns="wait").assign(admitted=admitted, **dates).to_csv(tmp_path / "a.csv", index=False)
    by_time = project(TREATED, "time ~ treated", **COX)
    by_date = replace(by_time, data=read(tmp_path / "a.csv"))
    ((answer, _at_baseline),) = (answers.values() for answers in asked(by_date))
    expected = analyse(answered(by_time, "--starts treated=wait")).fit.scores.deviance
    assert analyse(answer.edit(by_date)).fit.scores.deviance == pytest.approx(expected)


@pytest.mark.parametrize(
    ("levels", "outcome"),
    [
        (("轻度", "中度", "重度"), Ordered),
        (("<40", "40-59", "≥60"), Ordered),
        (("yes", "no"), Binary),
        (("type 1", "type 2", "type 3"), None),
        (("low", "high", "unknown"), None),
    ],
)
def test_only_words_of_one_scale_are_ordinal_unasked(levels, outcome):
    made = project(BIRTHS.assign(y=np.resize(levels, 189)), "y ~ age")
    assert isinstance(made.models[0].spec.outcome_in(made.data), outcome) if outcome else asked(made)


def test_the_design_follows_renamed_columns_and_levels():
    table = TREATED.assign(status=LUNG.status.mask(LUNG.age > 70, 2))
    outcome = Survival("status", ("1",), censored=("2",), strata=("celltype",), starts=(("treated", "wait"),))
    made = project(table, "time ~ treated", outcome=outcome)
    before = analyse(made).fit.scores.deviance
    for name in ("status", "celltype", "treated", "wait"):
        made = data_edits.rename_column(made, name, name.upper())
    made = data_edits.set_labels(made, "STATUS", {"0": "well", "1": "ill", "2": "moved"})
    fit = analyse(made).fit
    assert (fit.scores.deviance, fit.design.competing_count) == (pytest.approx(before), 0)
    matched = data_edits.rename_column(project(PAIRS, "ill ~ x", outcome=Matched("no")), "no", "pair")
    assert matched.models[0].spec.outcome == Matched("pair")
