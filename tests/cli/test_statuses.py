"""Statuses whose codes are in the header, or which mark only the events."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.__main__ import main
from regdesk.data.codebook import split_codes
from regdesk.data.dataset import Dataset
from regdesk.data.outcomes import plain_event, status_columns
from tests.projects import column, example

VETERAN = example("veteran")
# coxph(Surv(time, status) ~ karno, veteran) in R
KARNO = -0.0334234


@pytest.fixture
def fit(tmp_path):
    def arguments(events, other, name="status", time="time"):
        status = np.where(VETERAN.status, np.resize(events, len(VETERAN)), other)
        table = VETERAN[["karno"]].assign(**{time: VETERAN.time, name: status})
        table.to_csv(tmp_path / "a.csv", index=False)
        return ["fit", str(tmp_path / "a.csv"), "-y", time, "-x", "karno"]

    return arguments


@pytest.fixture
def asked(capsys):
    def said(*arguments):
        assert main(arguments) == 2
        return capsys.readouterr().err

    return said


def is_right(fit):
    estimate = fit["coefficients"][0]["estimate"]
    return (fit["n"], fit["events"]) == (137, 128) and estimate == pytest.approx(KARNO, rel=1e-4)


@pytest.mark.parametrize(
    "name",
    [
        "状态（0为死亡，1为存活）",
        "状态（0是死亡，1是存活）",
        "状态(0代表死亡；1代表存活)",
        "状态(死亡记为0，存活记为1)",
        "状态(0=死亡/1=存活)",
        "死亡(否1是0)",
        "结局0=死亡，1=存活",
        "结局0死亡1存活",
        "status 0-dead 1-alive",
        "status (dead 0, alive 1)",
    ],
)
def test_codes_in_a_header_say_that_0_is_the_event(fit, answer, name):
    assert is_right(answer(*fit("0", "1", name), "--status", name))


@pytest.mark.parametrize(
    "name",
    [
        "status (1=censored)",
        "status (censored=1)",
        "状态(1=存活)",
        "状态(1存活)",
        "status(0=死亡)",
        "死亡(0=是)",
        "状态(0=因癌死亡,1=其他)",
        "status (0=other, 1=still alive)",
        "结局(赋值：0=死亡,1=其他)",
        "5年生存",
        "stillalive",
        "isalive",
        "survival_5y",
        "eventfree",
    ],
)
def test_a_header_that_casts_doubt_on_1_is_asked_about(fit, asked, name):
    assert "which is the event" in asked(*fit("0", "1", name), "--status", name)


@pytest.mark.parametrize(
    "name",
    ["status (1=dead)", "状态(0=存活)", "生存状态", "生存情况", "survival status", "status (0=no event)"],
)
def test_one_that_does_not_is_not(fit, answer, name):
    assert is_right(answer(*fit("1", "0", name), "--status", name))


def test_a_label_counts_as_a_name_does():
    status = replace(column("v7", [0, 1] * 10), description="Alive at last follow-up")
    assert plain_event(status, status=True) is None
    assert plain_event(replace(status, labels={"0": "Relapse", "1": "No relapse"}), status=True) == "Relapse"
    assert status_columns("time", Dataset((column("time", range(20)), status))) == ["v7"]


@pytest.mark.parametrize(
    "codes",
    [
        "(1=男/2=女)",
        "(1=男2=女)",
        "(男=1 女=2)",
        "(男1女2)",
        "（１＝男。２＝女。）",
        "1=男，2=女",
        " 男=1 女=2",
        "：1男 2女",
    ],
)
def test_codes_are_found_however_they_are_parted(codes):
    assert split_codes("性别" + codes) == ("性别", {"1": "男", "2": "女"})


@pytest.mark.parametrize(
    "header",
    ["stage (T1N0)", "PS (ECOG 0 or 1)", "评分(得分0或1)", "分期(1期2期)", "第1天第2次", "H1N1", "(CD4/CD8)"],
)
def test_other_digits_are_no_codes(header):
    assert split_codes(header) == (header, {})


@pytest.mark.parametrize("events", [["relapse", "died"], ["1", "2"], ["复发", "转移", "死亡"]])
def test_blanks_beside_several_events_are_asked_about(fit, asked, answer, tmp_path, events):
    arguments = *fit(events, ""), "--status", "status", "--event", *events
    assert "--blank status=no" in asked(*arguments)
    assert is_right(answer(*arguments, "--blank", "status=no", "--save", tmp_path / "a.regdesk"))
    assert is_right(answer("run", tmp_path / "a.regdesk", "--data", tmp_path / "a.csv"))
    assert answer(*arguments, "--blank", "status=missing")["n"] == 128


@pytest.mark.parametrize("other", ["不详", "失访", "复发"])
def test_so_are_blanks_beside_a_code_that_is_not_for_the_living(fit, asked, answer, other):
    arguments = *fit(["死亡", other], ""), "--status", "status", "--event", "死亡"
    assert "--blank status=no" in asked(*arguments)
    assert answer(*arguments, "--blank", "status=no")["n"] == 137


def test_and_those_of_a_yes_no_response(fit, asked):
    assert "--blank status=no" in asked(*fit(["relapse", "died"], ""), "-y", "status", "--event", "died")


@pytest.mark.parametrize("codes", [["alive", "dead"], ["0", "1"], ["1", "2"]])
def test_a_few_gaps_beside_a_code_for_censoring_are_missing(fit, answer, codes):
    assert answer(*fit(codes, ""), "--status", "status", "--event", codes[1])["n"] == 128


@pytest.mark.parametrize(
    ("name", "events", "other"),
    [
        ("status", "1", ""),
        ("status", "死亡", ""),
        ("status", ["复发", "死亡", "失访"], "存活"),
        ("生存情况(1=死亡,0=存活)", "1", "0"),
        ("结局(死亡1,存活0)", "1", "0"),
        ("结局1=死亡，0=存活", "1", "0"),
        ("结局1=死亡", "1", "0"),
        ("随访结果", "死亡", "存活"),
        ("5年生存", "0", "1"),
        ("isalive", "0", "1"),
    ],
)
def test_a_time_beside_a_status_is_not_fitted_as_linear_unasked(fit, asked, name, events, other):
    assert "Cox regression" in asked(*fit(events, other, name, "随访时间(月)"))
