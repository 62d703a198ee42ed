import json
import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest
import statsmodels.formula.api as smf
from pypdf import PdfReader

from regdesk.__main__ import main
from regdesk.analysis import model_analysis, selection, study
from regdesk.cli import json_text
from tests.projects import example, example_path

BIRTHS, CARS, CEMENT = (example_path(name) for name in ("birthwt", "cars", "cement"))


def test_fit_answers_at_full_precision(answer):
    found = answer("fit", BIRTHS, "-y", "bwt", "-x", "race", "lwt", "--reference", "race=white")
    expected = smf.ols("bwt ~ C(race, Treatment('white')) + lwt", example("birthwt")).fit()
    labels = [(c["term"], c["level"]) for c in found["coefficients"]]
    assert labels == [("(Intercept)", None), ("race", "black"), ("race", "other"), ("lwt", None)]
    assert [c["estimate"] for c in found["coefficients"]] == pytest.approx(list(expected.params), rel=1e-11)
    assert found["anova"]["f"] == pytest.approx(expected.fvalue, rel=1e-11)


def test_the_constant_can_be_tested_and_the_test_is_saved(answer, tmp_path):
    saved = tmp_path / "cars.regdesk"
    found = answer("fit", CARS, "-y", "dist", "--test", "(Intercept)=-10", "speed=3", "--save", saved)
    expected = smf.ols("dist ~ speed", example("cars")).fit().t_test("Intercept = -10, speed = 3")
    assert [test["term"] for test in found["tests"]] == ["(Intercept)", "speed"]
    assert [test["p"] for test in found["tests"]] == pytest.approx(list(expected.pvalue))
    assert answer("run", saved)["tests"] == found["tests"]


def test_a_term_that_was_not_selected_has_a_null_test(answer):
    found = answer("select", CEMENT, "-y", "y", "--method", "backward", "--test", "x3=1")
    assert [(test["term"], test["p"]) for test in found["model"]["tests"]] == [("x3", None)]


def test_each_compared_method_has_its_own_stability(answer):
    for method in answer("compare", CEMENT, "-y", "y", "--resamples", 20)["methods"]:
        alone = answer("select", CEMENT, "-y", "y", "--resamples", 20, "--method", method["method"])
        assert method["stability"]["terms"] == alone["stability"]["terms"]


def test_correlate_matches_pandas(answer):
    pairs, expected = answer("correlate", CEMENT)["pairs"], example("cement").corr()
    assert len(pairs) == 10
    assert [pair["r"] for pair in pairs] == pytest.approx([expected[p["a"]][p["b"]] for p in pairs])


def test_default_predictors_leave_out_identifiers_and_say_so(answer, tmp_path):
    table = example("cars").assign(ID=range(50), name=[f"car {i}" for i in range(50)], w=2)
    table.to_csv(tmp_path / "cars.csv", index=False)
    found = answer("fit", tmp_path / "cars.csv", "-y", "log(dist)", "--weights", "w")
    assert [term["term"] for term in found["terms"]] == ["speed"]
    assert [column["name"] for column in found["unused_columns"]] == ["ID", "name"]


def test_names_may_hold_the_signs_of_the_syntax(answer, tmp_path):
    (tmp_path / "odd.csv").write_text("=1+1,a:b,y\n1,2,3\n2,1,5\n3,5,4\n4,3,9\n5,9,8\n")
    found = answer("fit", tmp_path / "odd.csv", "-y", "y", "--test", "=1+1=2", "--at", "=1+1=3", "a:b=4")
    assert found["tests"][0]["term"] == "=1+1"
    assert found["predictions"][0]["fit"] == pytest.approx(5.8)


def test_a_saved_project_repeats_without_its_source(answer, tmp_path):
    source, saved = shutil.copy(BIRTHS, tmp_path / "b.csv"), tmp_path / "b.regdesk"
    options = "-y bwt -x age lwt race ui --method backward --exclude-rows 3 9 --robust --test lwt=2"
    first = answer("select", source, *options.split(), "--save", saved)
    source.unlink()
    assert answer("run", saved)["model"] == first["model"]


def test_compare_answers_for_each_method(answer):
    methods = answer("compare", CEMENT, "-y", "y")["methods"]
    assert [m["method"] for m in methods] == ["forward", "backward", "stepwise", "subsets"]
    assert [[t["term"] for t in m["model"]["terms"]] for m in methods] == [m["selected"] for m in methods]
    assert methods[3]["best_by"]["cp"] == ["x1", "x2"]


def test_an_interrupted_search_keeps_the_best_so_far(answer, monkeypatch):
    def interrupted(project, spec, _watch):
        yield next(selection.select(project, spec))
        raise KeyboardInterrupt

    monkeypatch.setattr(study, "select", interrupted)
    assert answer("select", CEMENT, "-y", "y", "--method", "subsets")["selected"] == ["x1", "x2", "x4"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("fit -y dist -x sped", "Did you mean speed?"),
        ("fit", "-y"),
        ("fit -y dist --level high", "“high” is not a number"),
        ("fit -y dist --at speed", "NAME=VALUE"),
        ("fit -y dist --at speed=fast", "“fast”"),
        ("fit -y dist --expect speed=3..1", "3..1"),
        ("fit -y dist --test dist=1", "not among the predictors"),
        ("fit -y dist -x speed^0.5", "whole number"),
        ("fit -y dist -x speed:speed --factor speed", "categorical"),
        ("fit -y dist --at speed=1 speed=2", "two values"),
        ("fit -y dist -x speed --weights dist --at speed=1 dist=-2", "“-2”"),
        ("correlate --level 95", "between 0 and 1"),
        ("select -y dist --method forward --resamples 0", "resamples"),
        ("fit -y dist --exclude-rows 51", "no row 51"),
        ("fit -y dist --report out.txt", ".pdf"),
        ("fit -y dist --report no/such/folder.html", "folder does not exist"),
        ("select -y dist --method forward --criterion cp", "cannot use the criterion cp"),
        ("select -y dist --method subsets --threads 0", "--threads"),
        ("select -y dist --method forward --resamples -5", "resamples"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(options, words, capsys, qapp):
    command, *rest = options.split()
    assert main([command, str(CARS), *rest]) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_the_source_is_never_overwritten(tmp_path, capsys):
    source = tmp_path / "cars.xlsx"
    example("cars").to_excel(source, index=False)
    before = source.read_bytes()
    assert main(["fit", str(source), "-y", "dist", "--report", str(source)]) == 2
    assert source.read_bytes() == before


def test_a_report_needs_no_display(tmp_path, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    command = [sys.executable, "-m", "regdesk", "fit", CARS, "-y", "dist", "--report", tmp_path / "r.pdf"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "3.932" in done.stdout
    assert "3.932" in "".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)


@pytest.mark.parametrize("command", ["fit", "compare"])
def test_cases_written_in_runs_are_each_row_once(answer, monkeypatch, command):
    monkeypatch.setattr(json_text, "CASES_AT_ONCE", 7)
    found = answer(command, CARS, "-y", "dist", "--cases")
    cases = (found if command == "fit" else found["methods"][0]["model"])["cases"]
    expected = smf.ols("dist ~ speed", example("cars")).fit().get_influence()
    assert [case["row"] for case in cases] == list(range(1, 51))
    assert [case["cooks_d"] for case in cases] == pytest.approx(list(expected.cooks_distance[0]))
    assert [case["dfbetas"][1] for case in cases] == pytest.approx(list(expected.dfbetas[:, 1]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows passes arguments as text")
def test_chinese_names_are_matched_under_an_ascii_locale(tmp_path):
    path = tmp_path / "数据.csv"
    path.write_text("体重,年龄\n1,1\n3,2\n2,3\n6,4\n", encoding="utf-8")
    files = ["--report", tmp_path / "报告.html", "--save", tmp_path / "项目.regdesk"]
    command = [sys.executable, "-m", "regdesk", "fit", path, "-y", "体重", "-x", "年龄", "--json", *files]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    slope = json.loads(subprocess.check_output(command, env=ascii_only))["coefficients"][1]
    assert (slope["term"], slope["estimate"]) == ("年龄", pytest.approx(1.4))
    assert "年龄" in files[1].read_text(encoding="utf-8")


def test_the_findings_are_worked_out_once_for_the_terminal_and_a_report(monkeypatch, tmp_path):
    detect = Mock(wraps=model_analysis.detect)
    monkeypatch.setattr(model_analysis, "detect", detect)
    assert main(["fit", str(CARS), "-y", "dist", "--report", str(tmp_path / "cars.html")]) == 0
    assert detect.call_count == 1
    assert "Nothing unusual" in (tmp_path / "cars.html").read_text(encoding="utf-8")
