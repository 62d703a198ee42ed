"""Every feature, for each family, through the command line and the window, as the data grow.

    python benchmarks/features.py [--features fit pdf ...] [--families cox ...] [--data 300x25 pbc ...]

Each cell is a process of its own: seconds (CPU seconds), and peak memory. A command is timed from its launch.
The window is timed from the moment that it is given the work, until the results are on the page. Then it
shows every other tab, and names the slowest.
"""

import argparse
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from measuring import REGDESK, Cost, cost_of, print_header, print_row
from studies import OUTCOMES, REAL, study_of, write_study

SIZES = ("300x25", "3000x25", "30000x25", "300x250")
PREDICTIVE = ("linear", "logistic", "cox")


@dataclass(frozen=True)
class Feature:
    """A command, and the tab that shows the same. With no `families`, it is alike for all."""

    command: str
    tab: str = "summary"
    families: tuple[str, ...] = tuple(OUTCOMES)


FEATURES = {
    "read": Feature("describe", families=()),
    "formulas": Feature("describe --compute ratio={first}/{second} --where {extra}>35", families=()),
    "table": Feature("table --by {binary} --smd -x {predictors}", "describe", ()),
    "correlate": Feature("correlate --method spearman", "describe", ()),
    "markers": Feature("roc -y {binary} -x {first} {second} {extra}", "describe", ()),
    "curves": Feature("survival {outcome} --by {factor}", "describe", ("cox",)),
    "fit": Feature("fit {model}"),
    "effects": Feature(
        "fit {model} spline({extra}) --exposure {first} --subgroups {factor} --per {second}=sd", "effects"
    ),
    "clusters": Feature("fit {model} --cluster {cluster}", families=(*PREDICTIVE, "count", "risk-ratio")),
    "models": Feature("fit {model} --block {extra} --block {first}:{second}", "models"),
    "screening": Feature("select {model} --screen 0.1 --method enter", "selection"),
    "stepwise": Feature("select {model} --method stepwise", "selection"),
    "subsets": Feature("select {model} --method subsets", "selection"),
    "lasso": Feature("select {model} --method lasso", "selection"),
    "stability": Feature("select {model} --method stepwise --resamples 100", "selection"),
    "prediction": Feature("fit {model} --aim predict", "prediction", PREDICTIVE),
    "validation": Feature("select {model} --method backward --split 0.3", "prediction", PREDICTIVE),
    "imputation": Feature("fit {model} --impute"),
    "pooled-stepwise": Feature("select {model} --impute --method stepwise", "selection"),
    "project": Feature("fit {model} --save {out}.regdesk", families=PREDICTIVE),
    "pdf": Feature("fit {model} --report {out}.pdf"),
    "word": Feature("fit {model} --report {out}.docx", families=PREDICTIVE),
    "excel": Feature("fit {model} --report {out}.xlsx", families=PREDICTIVE),
    "html": Feature("fit {model} --report {out}.html", families=PREDICTIVE),
}


def arguments_of(feature: str, family: str, path: Path) -> list[str]:
    study = study_of(path.stem)
    outcome = study.outcomes.get(family, "")
    parts = {"outcome": outcome, "predictors": study.predictors, "model": f"{outcome} -x {study.predictors}"}
    name, *words = FEATURES[feature].command.format(**parts, **study.roles, out="{out}").split()
    return [name, str(path), *(word.format(out=path.with_name("out")) for word in words)]


def work_in_window(feature: str, family: str, path: Path) -> None:
    """Print the seconds, the CPU seconds, the longest stall, and the slowest other tab with its seconds."""
    from PySide6.QtWidgets import QApplication

    from regdesk.cli.arguments import parser
    from regdesk.cli.projects import build_project
    from regdesk.gui.app import start
    from window import is_settled, run_until

    given = parser().parse_args(arguments_of(feature, family, path))
    project = build_project(given)
    app, window, warmed = QApplication([]), start(), []
    window.opener.warmed.connect(lambda: warmed.append(True))
    run_until(app.processEvents, lambda: warmed)

    def steps():
        if feature == "read":
            yield partial(window.opener.open, path)
        else:
            yield partial(window.controller.open, project, given.save)
        yield partial(window.workspace.tabs.show_tab, FEATURES[feature].tab)
        if feature == "stability":
            yield window.workspace.results.active.resampling.start
        if given.save:
            yield window.saver.save
        for report in given.report:
            yield partial(window.workspace.exporter.export, report)

    def settled() -> bool:
        resampling = feature == "stability" and window.workspace.results.active.resampling.busy
        return is_settled(window) and not (window.saver.busy or resampling)

    began = time.process_time()
    seconds, stalls = zip(*(run_until(step, settled) for step in steps()), strict=True)
    cpu_seconds, tabs = time.process_time() - began, window.workspace.tabs
    others = {key: run_until(partial(tabs.show_tab, key), settled) for key in tabs.pages}
    slowest, stall = max(others, key=others.get), max(*stalls, *(stall for _time, stall in others.values()))
    print(slowest, others[slowest][0], sum(seconds), cpu_seconds, stall, flush=True)
    if problem := window.workspace.results.problem or app.activeModalWidget():
        print(problem, file=sys.stderr, flush=True)
    os._exit(bool(problem))


def measure(way: str, feature: str, family: str, path: Path, limit: float) -> str:
    if family not in (*study_of(path.stem).outcomes, "any"):
        return ""
    with tempfile.TemporaryDirectory() as home:
        os.environ["REGDESK_HOME"] = home
        for written in path.parent.glob("out.*"):
            written.unlink()
        if way == "command":
            cost = cost_of(*REGDESK, *arguments_of(feature, family, path), limit=limit)
        else:
            cost = cost_of(sys.executable, __file__, "--measure", feature, family, path, limit=limit)
    if cost.failure or way == "command":
        return str(cost)[:70]
    tab, *figures = cost.printed.split()
    tab_seconds, seconds, cpu_seconds, stall = map(float, figures)
    return f"{Cost(seconds, cpu_seconds, *cost[2:])}, {tab} {tab_seconds:.1f} s, stall {stall:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--features", nargs="+", choices=FEATURES, default=list(FEATURES))
    parser.add_argument("--families", nargs="+", choices=OUTCOMES, default=list(OUTCOMES))
    parser.add_argument("--data", nargs="+", default=SIZES, help=f"ROWSxCOLUMNS, or {', '.join(REAL)}")
    parser.add_argument("--ways", nargs="+", choices=["command", "window"], default=["command", "window"])
    parser.add_argument("--limit", type=float, default=60, help="seconds for each cell")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if given.measure:
        work_in_window(*given.measure[:2], Path(given.measure[2]))
    with tempfile.TemporaryDirectory() as folder:
        small, *paths = (write_study(folder, name) for name in ("200x14", *given.data))
        for way in given.ways:  # fills the caches of bytecode and kernels
            for feature, family in product(("word", "subsets", "lasso"), PREDICTIVE[:2]):
                measure(way, feature, family, small, 600)
        print_header("Feature", "Family", "Through", *(name.replace("x", " × ") for name in given.data))
        for feature in given.features:
            own = FEATURES[feature].families
            families = [family for family in given.families if family in own] if own else ["any"]
            for family, way in product(families, given.ways):
                cells = (measure(way, feature, family, path, given.limit) for path in paths)
                print_row(feature, family, way, *cells)


if __name__ == "__main__":
    main()
