"""Every feature, for each family, through the command line and the window, as the data grow.

    python benchmarks/features.py [--features fit pdf ...] [--families cox ...] [--sizes 300x25 ...]

Each cell is a process of its own: seconds (CPU seconds), and peak memory. A command is timed from its launch.
The window is timed from the moment that it is given the work, until the results are on the page.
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

import numpy as np

from measuring import REGDESK, Cost, cost_of, print_header, print_row

SIZES = ("300x25", "3000x25", "30000x25", "300x250")
FAMILIES = {"linear": "-y y", "logistic": "-y ill", "cox": "-y months --status died"}


@dataclass(frozen=True)
class Feature:
    """A command, and the tabs that show the same. Without `{model}`, it is alike for every family."""

    command: str
    tabs: str = "summary"


FEATURES = {
    "read": Feature("describe"),
    "formulas": Feature("describe --compute ratio=x1/x2 --compute older=x3>50 --where x6>35"),
    "table": Feature("table --by ill --smd", "describe"),
    "correlate": Feature("correlate --method spearman", "describe"),
    "fit": Feature("fit {model}", "summary anova roc survival coefficients intervals residuals"),
    "effects": Feature(
        "fit {model} spline(x0) --exposure x1 --subgroups f4 f9 --trend f14 --per x2=sd", "effects"
    ),
    "clusters": Feature("fit {model} --cluster ward"),
    "models": Feature("fit {model} --block x0 --block x1:x2", "models"),
    "stepwise": Feature("select {model} --method stepwise", "selection"),
    "subsets": Feature("select {model} --method subsets", "selection"),
    "stability": Feature("select {model} --method stepwise --resamples 100", "selection"),
    "project": Feature("fit {model} --save {out}.regdesk"),
    "pdf": Feature("fit {model} --report {out}.pdf"),
    "word": Feature("fit {model} --report {out}.docx"),
    "excel": Feature("fit {model} --report {out}.xlsx"),
    "html": Feature("fit {model} --report {out}.html"),
}


def predictors(columns: int) -> list[str]:
    """Every fifth is a factor."""
    return [f"{'f' if j % 5 == 4 else 'x'}{j}" for j in range(1, columns + 1)]


def write_study(path: Path, rows: int, columns: int) -> Path:
    """Correlated measurements, factors of two or three levels, gaps in five columns, and three outcomes."""
    import pandas as pd  # not at the top, where it would count towards the window's memory

    random = np.random.default_rng(1)
    x = 0.9 * random.normal(size=(rows, columns + 1)) + 0.4 * random.normal(size=(rows, 1))
    risk = x[:, :6] @ [0.3, 0.5, -0.4, 0.3, 0.3, 0.2]
    months, followed = random.exponential(30 * np.exp(-risk)), random.uniform(20, 90, rows)
    table = {
        "y": (120 + 10 * (risk + random.normal(size=rows))).round(1),
        "ill": (risk > random.logistic(size=rows)).astype(int),
        "months": np.minimum(months, followed).round(1) + 0.5,
        "died": (months < followed).astype(int),
        "ward": [f"W{ward}" for ward in random.integers(0, rows // 5, rows)],
    }
    for j, name in enumerate(["x0", *predictors(columns)]):
        levels = np.array(["low", "medium", "high"])[np.digitize(x[:, j], [0] if j % 2 else [-0.4, 0.4])]
        values = pd.Series(levels if name.startswith("f") else (50 + 10 * x[:, j]).round(2))
        table[name] = values.mask(random.random(rows) < 0.01) if 3 <= j < 8 else values
    pd.DataFrame(table).round(2).to_csv(path, index=False)
    return path


def arguments_of(feature: str, family: str, path: Path) -> list[str]:
    model = " ".join([FAMILIES.get(family, ""), "-x", *predictors(int(path.stem.split("x")[1]))])
    name, *words = FEATURES[feature].command.replace("{model}", model).split()
    return [name, str(path), *(word.format(out=path.with_name("out")) for word in words)]


def work_in_window(feature: str, family: str, path: Path) -> None:
    """Print the seconds, the CPU seconds and the longest stall."""
    from PySide6.QtWidgets import QApplication

    from regdesk.cli.arguments import parser
    from regdesk.cli.projects import build_project
    from regdesk.cli.tables import with_table
    from regdesk.gui.app import start
    from regdesk.gui.shell.warm_up import rehearse
    from window import is_settled, run_until

    given = parser().parse_args(arguments_of(feature, family, path))
    project = build_project(given)
    if given.command == "table":
        project = with_table(project, given)
    rehearse(lambda _news: None)
    app, window = QApplication([]), start()
    app.processEvents()

    def steps():
        if feature == "read":
            yield partial(window.opener.open, path)
        else:
            yield partial(window.controller.open, project, given.save)
        for tab in FEATURES[feature].tabs.split():
            yield partial(window.workspace.tabs.show_tab, tab)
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
    print(sum(seconds), time.process_time() - began, max(stalls), flush=True)
    if problem := window.workspace.results.problem or app.activeModalWidget():
        print(problem, file=sys.stderr, flush=True)
    os._exit(bool(problem))


def measure(way: str, feature: str, family: str, path: Path, limit: float) -> str:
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
    seconds, cpu_seconds, stall = map(float, cost.printed.split())
    return f"{Cost(seconds, cpu_seconds, *cost[2:])}, stall {stall:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--features", nargs="+", choices=FEATURES, default=list(FEATURES))
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument(
        "--sizes", nargs="+", metavar="ROWSxCOLUMNS", default=SIZES, help="14 columns or more"
    )
    parser.add_argument("--ways", nargs="+", choices=["command", "window"], default=["command", "window"])
    parser.add_argument("--limit", type=float, default=60, help="seconds for each cell")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if given.measure:
        work_in_window(*given.measure[:2], Path(given.measure[2]))
    with tempfile.TemporaryDirectory() as folder:
        paths = [write_study(Path(folder, f"{size}.csv"), *map(int, size.split("x"))) for size in given.sizes]
        small = write_study(Path(folder, "200x14.csv"), 200, 14)
        for way in given.ways:  # fills the cache of bytecode
            measure(way, "word", "linear", small, 600)
        print_header("Feature", "Family", "Through", *(size.replace("x", " × ") for size in given.sizes))
        for feature in given.features:
            families = given.families if "{model}" in FEATURES[feature].command else ["any"]
            for family, way in product(families, given.ways):
                cells = (measure(way, feature, family, path, given.limit) for path in paths)
                print_row(feature, family, way, *cells)


if __name__ == "__main__":
    main()
