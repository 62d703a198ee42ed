"""How long the data table takes to answer and repaint, at a thousand rows and at a million.

Run: python benchmarks/table.py
"""

import os
import statistics
import time
from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from measuring import print_header, print_row
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.gui.data_panel.panel import DataPanel
from regdesk.gui.state.controller import Controller
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.project.specification import Project

SIZES = (1_000, 1_000_000)
COLUMNS = 20
REPEATS = 5


def project(rows: int) -> Project:
    random = np.random.default_rng(1)
    numbers = [Column(f"x{n}", Kind.NUMERIC, random.normal(size=rows)) for n in range(COLUMNS - 1)]
    codes = random.integers(3, size=rows, dtype=np.int32)
    return Project(
        Dataset((*numbers, Column("arm", Kind.FACTOR, np.full(rows, np.nan), codes, ("a", "b", "c"))))
    )


def milliseconds(prepare: Callable[[], object], act: Callable[[], object]) -> float:
    """The median time from the action to the end of the repaint that it causes."""
    times = []
    for _repeat in range(REPEATS):
        prepare()
        threads_ended(60)
        QTest.qWait(10)
        start = time.perf_counter()
        act()
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def measure(rows: int) -> dict[str, float]:
    controller, opened = Controller(), project(rows)
    panel = DataPanel(controller)
    panel.setFixedSize(1366, 700)
    panel.show()
    QTest.qWaitForWindowActive(panel)
    panel.setFocus()
    table = panel.table

    def press(*keys: str) -> Callable[[], object]:
        return lambda: [QTest.keySequence(panel.windowHandle(), QKeySequence(key)) for key in keys]

    def fresh(*keys: str) -> Callable[[], object]:
        return lambda: (controller.open(opened), press(*keys)())

    def drag() -> None:
        table.verticalScrollBar().setValue(rows // 2)

    def type_cell() -> None:
        QTest.keyClicks(table, "7")
        press("Return")()

    steps = {
        "Open": (lambda: controller.open(None), lambda: controller.open(opened)),
        "Page down": (fresh("PgDown"), press("PgDown")),
        "Scroll to the middle": (fresh(), drag),
        "Go to the last cell": (fresh(), press("Ctrl+End")),
        "Select all": (fresh(), press("Ctrl+A")),
        "Scroll with all selected": (fresh("Ctrl+A"), drag),
        "Select a column": (fresh(), press("Ctrl+Space")),
        "Sort numbers": (fresh(), press("Alt+Up")),
        "Sort levels": (fresh("End"), press("Alt+Up")),
        "Scroll when sorted": (fresh("Alt+Up"), drag),
        "Type a cell": (fresh(), type_cell),
        "Exclude a row": (fresh(), press("Ctrl+K")),
        "Delete a row": (fresh(), press("Ctrl+Del")),
    }
    times = {name: milliseconds(*step) for name, step in steps.items()}
    panel.close()
    return times


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    small, large = map(measure, SIZES)
    print_header(f"Action, {COLUMNS} columns", *(f"{rows:,} rows (ms)" for rows in SIZES), "Ratio")
    for name in small:
        print_row(name, f"{small[name]:.0f}", f"{large[name]:.0f}", f"{large[name] / small[name]:.1f}")
    threads_ended(60)
    application.quit()


if __name__ == "__main__":
    main()
