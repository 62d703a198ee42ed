"""Installs this system's installer from dist/, puts the program through its main jobs, and removes it.

On Linux it needs a display with a window manager, and xdotool; packaging/run provides the first two.
"""

import argparse
import json
import math
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from pypdf import PdfReader

import boxes
import samples
from product import VERSION
from systems import Installation, this_system

MAX_MEBIBYTES = 500
PATIENCE_SECONDS = 180


class Trial:
    """The installed program, in a scratch folder with a Chinese name and with no Python on the path."""

    def __init__(self, installation: Installation, folder: Path, *, from_pip: bool) -> None:
        self.installation, self.folder, self.from_pip = installation, folder, from_pip
        self.home = folder / "settings"
        self.data = folder / "病例 数据.csv"
        self.outcomes = folder / "outcomes.csv"
        self.project = folder / "研究 1.regdesk"
        self.environment = {
            **{name: value for name, value in os.environ.items() if not re.match("PYTHON|QT_|LD_", name)},
            "PATH": str(folder),
            "REGDESK_HOME": str(self.home),
            "XDG_CACHE_HOME": str(folder / "cache"),
            # Empty, so that nothing compiled earlier can stand in for an installer's kernels.
            "NUMBA_CACHE_DIR": str(folder / "compiled"),
        }
        samples.save_search_problem(self.data)
        samples.save_outcomes(self.outcomes)

    def run(self, *arguments: str | Path, cwd: Path | None = None, status: int = 0, **variables: str) -> str:
        done = subprocess.run(
            [self.installation.console, *arguments],
            cwd=cwd or self.folder,
            env=self.environment | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def run_kernel(self, *arguments: str | Path, first_use: bool, cwd: Path | None = None) -> Any:
        """The JSON of a command that must compile nothing, except on a kernel's first use after pip."""
        # numba then prints the bytecode of whatever it compiles.
        output = self.run(*arguments, "--json", cwd=cwd, NUMBA_DUMP_BYTECODE="1")
        compiled, brace, answer = output.partition("{")
        assert bool(compiled) == (self.from_pip and first_use), f"compiled: {bool(compiled)}, in {arguments}"
        return json.loads(brace + answer)

    def select(self, family: str, *options: str) -> list[str | Path]:
        return ["select", self.outcomes, *samples.FAMILIES[family], "-x", *samples.CANDIDATES, *options]

    def search(self) -> list[str | Path]:
        return ["select", self.data, "-y", samples.RESPONSE, "--method", "subsets", "--criterion", "bic"]


def check_contents(trial: Trial) -> str:
    files = _sizes(trial.installation.folder)
    mebibytes = sum(files.values()) / 2**20
    assert mebibytes < MAX_MEBIBYTES, f"{mebibytes:.0f} MiB"
    names = {file.name for file in files}
    missing = {"licences.txt", "qtbase_zh_CN.qm", "wqy-microhei.ttc", "swiss.csv"} - names
    assert not missing, missing
    licences = next(file for file in files if file.name == "licences.txt").read_text(encoding="utf-8")
    assert all(words in licences for words in ("ICU License", "SIL OPEN FONT LICENSE", "typst-pdf"))
    assert not [name for name in names if re.search("Qt6?Network|^_ssl", name)]
    assert trial.run("--version").strip() == f"RegDesk {VERSION}"
    return f"{mebibytes:.0f} MiB"


def check_formats(trial: Trial) -> str:
    files = samples.save_in_every_format(trial.folder / "formats")
    for file in files:
        slope = json.loads(trial.run("fit", file, "-y", samples.NAMES[1], "--json"))["coefficients"][1]
        assert slope["term"] == samples.NAMES[0], file.name
        assert math.isclose(slope["estimate"], samples.SLOPE), file.name
    assert "没有.csv" in trial.run("describe", "没有.csv", status=2)
    return ", ".join(file.name for file in files)


def check_models(trial: Trial) -> str:
    """Each is also written up, since the parts of a report are loaded only as they are needed."""
    report = trial.folder / "manuscript.pdf"
    manuscript = ["--lang", "zh_CN", "--sections", "manuscript", "--report", report]
    for name, (example, options, expected) in samples.MODELS.items():
        answer = trial.run("fit", samples.EXAMPLES / f"{example}.csv", *options, *manuscript, "--json")
        first = next(each for each in json.loads(answer)["coefficients"] if each["term"] != "(Intercept)")
        assert math.isclose(first["estimate"], expected, rel_tol=1e-6), (name, first)
        _check_pdf(report, ["统计", first["term"]])
        report.unlink()
    return ", ".join(samples.MODELS) + ", each with its manuscript"


def check_linear_search(trial: Trial) -> str:
    for start in (trial.folder, trial.folder.parent):
        found = trial.run_kernel(*trial.search(), first_use=start == trial.folder, cwd=start)
        assert found["proven"] and found["selected"] == samples.PLANTED, found["selected"]
    return "proven, from two folders"


def check_likelihood_search(trial: Trial) -> str:
    for family in ("logistic", "Cox"):
        command = trial.select(family, "--method", "subsets", "--criterion", "bic", "--max-size", "3")
        found = trial.run_kernel(*command, "--winner-only", first_use=family == "logistic")
        assert found["proven"] and found["selected"] == samples.PLANTED, (family, found["selected"])
    return "proven, logistic and Cox"


def check_lasso(trial: Trial) -> str:
    """With one predictor, the lasso takes λ/SD off the least-squares slope."""
    file, penalty = samples.EXAMPLES / "cars.csv", 5
    cars = pd.read_csv(file)
    slope = np.polyfit(cars["speed"], cars["dist"], 1)[0] - penalty / cars["speed"].std(ddof=0)
    options = "-y", "dist", "--method", "lasso", "--lambda", str(penalty)
    (found,) = trial.run_kernel("select", file, *options, first_use=True)["lasso"]["coefficients"]
    assert math.isclose(found["estimate"], slope, rel_tol=1e-6), found
    for family in samples.FAMILIES:
        selected = trial.run_kernel(*trial.select(family, "--method", "lasso"), first_use=False)["selected"]
        assert set(samples.PLANTED) <= set(selected) and len(selected) < 10, (family, selected)
    return ", ".join(samples.FAMILIES)


def check_prediction(trial: Trial) -> str:
    example, options, _ = samples.MODELS["logistic"]
    calculator, report = trial.folder / "计算器.html", trial.folder / "nomogram.pdf"
    outputs = "--resamples", "50", "--calculator", calculator, "--report", report, "--lang", "zh_CN", "--json"
    answer = json.loads(trial.run("fit", samples.EXAMPLES / f"{example}.csv", *options, *outputs))
    points = {each["term"]: each["points"] for each in answer["nomogram"]["terms"]}
    assert all(math.isclose(points[term], each, rel_tol=1e-6) for term, each in samples.POINTS.items()), (
        points
    )
    page = calculator.read_text(encoding="utf-8")
    assert all(words in page for words in ("<script", "smoke", "-0.04977")), "the calculator lacks its model"
    return "a calculator, and a nomogram in " + _check_pdf(report, ["列线图"])


def check_imputation(trial: Trial) -> str:
    """The pooled coefficients are the means of those of the imputed sets."""
    file, stacked = samples.EXAMPLES / "pbc.csv", trial.folder / "imputed.csv"
    options = "-y", "albumin", "-x", "platelet", "--impute", "5", "--export-imputed", stacked, "--json"
    answer = json.loads(trial.run("fit", file, *options))
    sets = [rows for number, rows in pd.read_csv(stacked).groupby("Imputation_") if number]
    assert [len(rows) for rows in sets] == [answer["n"]] * 5 and answer["n"] == len(pd.read_csv(file))
    slope = np.mean([np.polyfit(rows["platelet"], rows["albumin"], 1)[0] for rows in sets])
    assert math.isclose(answer["coefficients"][1]["estimate"], slope), answer["coefficients"]
    return f"{len(sets)} sets of {answer['n']} rows"


def check_chinese_reports(trial: Trial) -> str:
    reports = {suffix: trial.folder / f"报告.{suffix}" for suffix in ("pdf", "docx", "xlsx", "html")}
    targets = [part for path in reports.values() for part in ("--report", path)]
    trial.run(*trial.search(), "--lang", "zh_CN", "--save", trial.project, *targets)
    for suffix in ("docx", "xlsx"):
        with zipfile.ZipFile(reports[suffix]) as archive:
            assert any(samples.RESPONSE.encode() in archive.read(name) for name in archive.namelist())
    assert samples.RESPONSE in reports["html"].read_text(encoding="utf-8")
    assert json.loads(trial.run("run", trial.project, "--json"))["selected"] == samples.PLANTED
    return _check_pdf(reports["pdf"])


def check_figures(trial: Trial) -> str:
    for kind, start in (("tiff", b"II*"), ("svg", b"<?xml")):
        folder, line = trial.folder / kind, ["-y", "dist", "--dpi", "100"]
        trial.run("fit", samples.EXAMPLES / "cars.csv", *line, "--figures", folder, "--figure-format", kind)
        assert next(folder.iterdir()).read_bytes().startswith(start), kind
    return "TIFF and SVG"


def check_window(trial: Trial) -> str:
    """The window opens the project. On Linux, it is also made to export the search's report."""
    trial.home.mkdir()
    settings, faults = trial.home / "settings.ini", trial.home / "faults.log"
    settings.write_text("[General]\nlanguage=zh_CN\n", encoding="ascii")
    command = [*trial.installation.window, trial.project]
    process = subprocess.Popen(command, env=trial.environment, cwd=trial.folder, start_new_session=True)
    try:
        _wait(lambda: b"recent=" in settings.read_bytes(), "the project to open")
        if sys.platform == "linux":
            outcome = _export_by_keyboard(trial.folder / "window.pdf")
        else:
            time.sleep(20)
            assert process.poll() is None, "the window has closed"
            outcome = "opened the project"
    finally:
        if sys.platform == "linux":
            # The desktop's launcher has ended by now, and the window is in its group.
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        if faults.exists():
            raise AssertionError(faults.read_text(encoding="utf-8"))
    return outcome


def _export_by_keyboard(target: Path) -> str:
    def active() -> str:
        return _xdotool("getactivewindow", "getwindowname")

    def asks_for_a_name() -> bool:
        # The command is disabled until the search has ended.
        _xdotool("key", "ctrl+e")
        time.sleep(2)
        return "PDF" in active()

    _wait(lambda: "RegDesk" in active(), "the window")
    _wait(asks_for_a_name, "the Export PDF dialog")
    _xdotool("key", "ctrl+a")
    _xdotool("type", target.name)
    _xdotool("key", "Return")
    _wait(target.exists, "the PDF")
    return _check_pdf(target)


def _xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, encoding="utf-8").stdout


def _check_pdf(path: Path, words: Sequence[str] = (samples.RESPONSE, *samples.PLANTED)) -> str:
    pages = PdfReader(path).pages
    text = "".join(page.extract_text() for page in pages)
    assert all(word in text for word in words), f"{path.name} lacks one of {words}"
    assert "回归" in text, "the report is not in Chinese"
    assert not boxes.count(path), f"{path.name} shows boxes in place of characters"
    return f"a Chinese PDF of {len(pages)} pages"


def _wait(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)


def _sizes(folder: Path) -> dict[Path, int]:
    return {
        path: path.stat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", type=Path, help="try this `regdesk`, from pip, instead")
    command = parser.parse_args().command
    checks = [
        check_formats,
        check_models,
        check_linear_search,
        check_likelihood_search,
        check_lasso,
        check_prediction,
        check_imputation,
        check_chinese_reports,
        check_figures,
        check_window,
    ]
    if command:
        command = command.absolute()
        installed = nullcontext(Installation(command.parent, command, (command,)))
    else:
        installed = this_system().installed()
        checks.insert(0, check_contents)
    with (
        installed as installation,
        TemporaryDirectory(prefix="试用 ", ignore_cleanup_errors=True) as folder,
    ):
        before = _sizes(installation.folder)
        trial = Trial(installation, Path(folder), from_pip=bool(command))
        for check in checks:
            print(f"{check.__name__}: {check(trial)}", flush=True)
        assert _sizes(installation.folder) == before, "the program wrote to its own folder"
    print("Passed.")


if __name__ == "__main__":
    main()
