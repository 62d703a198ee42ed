import json

import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk.__main__ import main
from tests.projects import example

MODEL = ("-y", "bwt", "-x", "lwt", "smoke")


@pytest.fixture
def table():
    table = example("birthwt")
    table.loc[[2, 40], "lwt"] = [888, 999]
    table.loc[7, "smoke"] = 9
    return table


@pytest.fixture
def coded(table, tmp_path):
    table.to_csv(tmp_path / "coded.csv", index=False)
    return tmp_path / "coded.csv"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([*map(str, arguments)])
        output = capsys.readouterr()
        return status, output.err if status else output.out

    return run


@pytest.mark.parametrize("command", [("fit",), ("select", "--method", "forward"), ("compare",)])
def test_every_question_is_asked_at_once_with_its_options(run, coded, command):
    status, said = run(command[0], coded, *MODEL, *command[1:])
    assert status == 2
    for option in (
        "--missing lwt=888 lwt=999",
        "--real lwt=888 lwt=999",
        "--missing smoke=9",
        "--real smoke=9",
    ):
        assert option in said


def test_only_the_columns_and_rows_in_use_are_asked_about(run, coded):
    assert run("fit", coded, "-y", "bwt", "-x", "age")[0] == 0
    assert run("fit", coded, *MODEL, "--exclude-rows", 3, 8, 41)[0] == 0
    assert run("describe", coded)[0] == 0
    assert run("correlate", coded, "-x", "bwt", "lwt")[0] == 2


def test_the_answers_are_used_saved_stated_and_can_be_changed(run, coded, table, tmp_path):
    saved = tmp_path / "a.regdesk"
    answers = ("--missing", "lwt=888", "lwt=999.0", "--real", "smoke=9")
    text = " ".join(run("fit", coded, *MODEL, *answers, "--save", saved)[1].split())
    assert (
        "treated as missing: 888, 999 in lwt. These entries were confirmed to be real values: 9 in smoke."
        in text
    )
    for change, dropped in (
        ((), [2, 40]),
        (("--data", coded), [2, 40]),
        (("--missing", "smoke=9"), [2, 7, 40]),
    ):
        found = json.loads(run("run", saved, *change, "--json")[1])
        expected = smf.ols("bwt ~ lwt + smoke", table.drop(dropped)).fit().params
        assert [c["estimate"] for c in found["coefficients"]] == pytest.approx(list(expected))


def test_contrary_answers_are_refused(run, coded):
    status, said = run("describe", coded, "--missing", "lwt=999", "--real", "lwt=999")
    assert (status, "both missing and real" in said) == (2, True)


def test_levels_with_commas_can_be_ordered_and_an_unknown_one_is_named(run, tmp_path):
    table = example("birthwt").assign(band=lambda t: np.where(t.age > 22, "(22,45]", "(0,22]"))
    table.to_csv(path := tmp_path / "bands.csv", index=False)
    found = json.loads(
        run("fit", path, "-y", "bwt", "-x", "band", "--order", "band=(22,45],(0,22]", "--json")[1]
    )
    assert found["coefficients"][0]["estimate"] == pytest.approx(table.bwt[table.age > 22].mean())
    assert "no level “purple”" in run("describe", path, "--order", "race=white,purple")[1]
