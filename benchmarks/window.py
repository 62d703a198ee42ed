"""How fast the window starts, how long it ever stalls, and how soon Stop is obeyed.

    python benchmarks/window.py

It draws off screen unless QT_QPA_PLATFORM says otherwise.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from regdesk.gui.app import start
from regdesk.gui.tasks.jobs import threads_ended

LAUNCHES = 9
ROWS, COLUMNS = 200_000, 60
# The delay at which a response stops feeling instant.
INSTANT = 0.1

EMPTY_WINDOW = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        QTimer.singleShot(0, lambda: os._exit(0))
app = QApplication([])
window = Window()
window.show()
app.exec()
"""
OUR_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
from regdesk.gui.app import start
app = QApplication([])
window = start()
window.first_painted.connect(lambda: os._exit(0))
app.exec()
"""


def launch_seconds(script):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    return time.perf_counter() - began


def compare_launches(folder):
    # Both start from cached bytecode, as an installed program does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = folder
    launch_seconds(OUR_WINDOW)
    pairs = [(launch_seconds(EMPTY_WINDOW), launch_seconds(OUR_WINDOW)) for _ in range(LAUNCHES)]
    empty, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print("| Launch to first paint | Empty PySide6 window | RegDesk | Ratio |\n|---|--:|--:|--:|")
    print(f"| Median of {LAUNCHES} | {empty:.2f} s | {ours:.2f} s | {ours / empty:.2f} |\n")


def is_settled(window):
    workspace = window.workspace
    if window.opener.busy or workspace is None:
        return not window.opener.busy
    page = workspace.tabs.pages[workspace.tabs.key]
    return not (workspace.results.pending or workspace.tabs.busy or page.busy or workspace.writing)


def run_until(act, done):
    """How long the work took, and the longest gap between the ticks of a 2 ms timer."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if done():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    act()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def watch(name, act, done):
    seconds, stall = run_until(act, done)
    print(f"| {name} | {seconds:.2f} s | {1000 * stall:.0f} ms | {stall / INSTANT:.1f} |", flush=True)


def write_table(path, rows, columns, signal):
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns))
    y = signal * x[:, :5].sum(axis=1) + random.normal(size=rows)
    header = ",".join(["y", *(f"x{j}" for j in range(columns))])
    np.savetxt(path, np.column_stack([y, x]), "%.4f", ",", header=header, comments="")
    return path


def measure_stalls(folder):
    large = write_table(folder / "large.csv", ROWS, COLUMNS, signal=1)
    hard = write_table(folder / "hard.csv", 300, 120, signal=0)
    wide = write_table(folder / "wide.csv", 50, 4999, signal=1)
    window = start()
    settled = partial(is_settled, window)

    def after(seconds):
        end = time.perf_counter() + seconds
        return lambda: time.perf_counter() > end

    def open_afresh(path):
        window.controller.mark_saved(window.controller.project, None)
        window.opener.open(path)

    def set_model(columns, method):
        from regdesk.project.specification import Method, ModelSpec, SelectionSpec
        from regdesk.project.terms import Term

        predictors = tuple(Term.of(f"x{j}") for j in range(columns))
        selection = SelectionSpec(Method(method))
        spec = ModelSpec(Term.of("y"), predictors, selection=selection)
        window.workspace.editor.edit("", lambda model: replace(model, spec=spec))

    print(f"| Work | Takes | Longest stall | Ratio to {1000 * INSTANT:.0f} ms |\n|---|--:|--:|--:|")
    watch("Warming up after the first paint", lambda: None, after(3))
    watch(f"Loading {ROWS:,} × {COLUMNS + 1}", lambda: open_afresh(large), settled)
    workspace = window.workspace
    watch(f"Fitting {COLUMNS} predictors", lambda: set_model(COLUMNS, "enter"), settled)
    for key in list(workspace.tabs.pages)[1:]:
        watch(f"Showing the {key} tab", lambda key=key: workspace.tabs.show_tab(key), settled)
    watch("Stepwise selection", lambda: set_model(COLUMNS, "stepwise"), settled)
    watch("Exporting a PDF", lambda: workspace.exporter.export(folder / "report.pdf"), settled)
    watch("Loading 50 × 5,000", lambda: open_afresh(wide), settled)
    watch("Forward selection among 900", lambda: set_model(900, "forward"), settled)
    watch("Loading 300 × 121", lambda: open_afresh(hard), settled)
    watch(
        "Starting a search of 120 candidates",
        lambda: set_model(120, "subsets"),
        lambda: workspace.results.analysis,
    )
    watch("Searching while the kernel compiles", lambda: None, after(12))
    watch(
        "Stop, until the search has ended",
        workspace.results.stop,
        lambda: not workspace.results.active.selecting.busy,
    )
    watch(
        "Stop, until the best so far is shown and every worker is idle",
        lambda: None,
        lambda: settled() and threads_ended(0),
    )
    window.controller.open(None)
    window.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REGDESK_HOME"] = folder
        os.environ["NUMBA_CACHE_DIR"] = folder
        compare_launches(folder)
        app = QApplication([])
        measure_stalls(Path(folder))
        threads_ended(10)
        app.shutdown()


if __name__ == "__main__":
    main()
