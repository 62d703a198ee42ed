"""How smoothly the large plot pans, and how soon it answers the pointer, at 200,000 points.

    python benchmarks/plots.py

It draws off screen unless QT_QPA_PLATFORM says otherwise.
"""

import os
import statistics
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QApplication

from measuring import print_header, print_row, timings
from regdesk.gui.app import start
from regdesk.gui.results_view.page.plot import PagePlot
from regdesk.gui.widgets.controls import Choice
from regdesk.project.edits.model_edits import add_predictors, set_response
from regdesk.project.terms import Term
from window import is_settled, run_until, write_table

ROWS, FRAMES = 200_000, 60


def milliseconds(work, repeats=1):
    def painted():
        work()
        # The scene asks for its repaint in one round of events, and gets it in the next.
        for _round in range(3):
            QApplication.processEvents()

    return 1000 * statistics.mean(timings(painted, repeats))


def frame_rate(view):
    steps = cycle([3] * 10 + [-3] * 10)
    return (
        f"{1000 / milliseconds(lambda: view.boxes[0].translateBy(x=next(steps), y=1), FRAMES):.0f} a second"
    )


def measure(window, size):
    workspace = window.workspace
    plot = workspace.tabs.pages["residuals"].widget().findChild(PagePlot)
    workspace.tabs.pages["residuals"].requests.enlarge.emit(plot.figure, 0)
    large = workspace.figures.large
    large.resize(*size)
    run_until(lambda: None, lambda: large.view.boxes and not large.busy)
    view, centre = large.view, large.view.boxes[0].home.frame.area.center()
    found = [frame_rate(view), f"{milliseconds(lambda: view.point_at(view.under(centre)), 9):.0f} ms"]
    outline = QPolygonF(QRectF(centre, centre + QPointF(150, 100)))
    seconds = milliseconds(lambda: view.rows_chosen.emit(view.cases[0].inside(outline)))
    found.append(f"{seconds:.0f} ms for {len(workspace.figures.selection.rows):,} rows")
    view.rows_chosen.emit(())
    colour = large.findChild(Choice)
    colour.display("x1")
    colour.edited.emit("x1")
    found.append(frame_rate(view))
    view.boxes[0].scaleBy((0.03, 0.03))
    print_row("{} × {}".format(*size), *found, frame_rate(view))
    large.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REGDESK_HOME"] = folder
        _app, window = QApplication([]), start()
        settled = partial(is_settled, window)
        run_until(partial(window.opener.open, write_table(Path(folder) / "t.csv", ROWS, 5, 1)), settled)
        editor = window.workspace.editor
        editor.edit("", lambda model: add_predictors(set_response(model, Term.of("y")), [Term.of("x0")]))
        run_until(lambda: window.workspace.tabs.show_tab("residuals"), settled)
        print_header(
            "Window", "Panning", "Pointing", "Selecting", "Panning in four colours", "The same, zoomed in"
        )
        for size in ((1120, 600), (1900, 1000)):
            measure(window, size)
        window.controller.open(None)
        window.close()


if __name__ == "__main__":
    main()
