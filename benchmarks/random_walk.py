"""A seeded random walk through the real window: no fault, no stale result shown as current, no growth.

    python benchmarks/random_walk.py [--actions 3000] [--seed 1]

The seed fixes the choices. What there is to choose from also depends on how far the workers have got.
"""

import argparse
import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import (
    QApplication,
)

from memory import measure
from random_user import PATIENCE, RandomUser
from regdesk.analysis.model_analysis import analyse
from regdesk.analysis.study import Study
from regdesk.document.blocks import Document
from regdesk.export.text import render
from regdesk.gui.app import start
from regdesk.gui.preparation.draft_dialog import DraftDialog
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.report.entries import Subject
from regdesk.report.registry import tab

ROUNDS = 6


def print_warning(kind, context, message):
    # The offscreen platform says so of every dialog.
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def afresh(project, model, results):
    """A search or a resampling is not repeated, since it may have been stopped."""
    if results.problem:
        return results.problem
    kept = results.analysis.selection
    return analyse(project, model, kept if kept and kept.search else None, results.analysis.stability)


class Walk(RandomUser):
    """Each step runs from a timer, so the walk goes on inside a dialog's own event loop too."""

    def __init__(self, window, folder, seed, actions):
        super().__init__(window, folder, seed)
        self.actions, self.faults, self.sizes = actions, Counter(), []
        self.checked = None

    def step(self):
        QTimer.singleShot(3, self.step)
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, DraftDialog) and dialog.busy and self.random.random() < 0.8:
            return
        if self.waiting and not dialog and not self.settled():
            self.waiting -= 1
        elif self.done >= (len(self.sizes) + 1) * self.actions / ROUNDS:
            self.end_round(dialog)
        else:
            self.check_page()
            self.done += 1
            self.waiting = PATIENCE if self.random.random() < 0.3 else 0
            before = self.window.controller.project
            self.answer(dialog) if dialog else self.act()
            self.check_edit(before)

    def settled(self):
        workspace = self.window.workspace
        if workspace is None or self.window.opener.busy:
            return not self.window.opener.busy
        return not (workspace.results.pending or workspace.tabs.busy or self.page().busy or workspace.writing)

    def check_edit(self, before):
        project = self.window.controller.project
        if project and project is not before:
            results = self.window.workspace.results
            assert not results.exportable or results.exportable.project is project, "stale export"
            needs_data_only = self.window.workspace.tabs.key == "describe"
            assert results.active.current or needs_data_only or self.page().stale, (
                "stale results are not dimmed"
            )

    def check_page(self):
        """A page that passes for current must say what a fresh analysis says."""
        project = self.window.controller.project
        if not (project and self.settled()):
            return
        assert not self.page().stale, "the page stays dimmed"
        section, results = self.page().section, self.window.workspace.results
        if section and section is not self.checked and results.analysis:
            self.checked = section
            fresh = Study(
                project, {m.id: afresh(project, m, results.of(m)) for m in project.models if m.spec.response}
            )
            subject = Subject(project, results.model, fresh.outcomes[results.model.id], fresh)
            texts = {render(Document("", (each,))) for each in (section, tab(section.key, subject))}
            assert len(texts) == 1, "a stale result is shown as current"
            self.counts["pages compared with a fresh analysis"] += 1

    def end_round(self, dialog):
        """Close everything, and measure what is left."""
        if dialog:
            dialog.reject()
        elif popup := QApplication.activePopupWidget():
            popup.close()
        elif self.window.controller.project:
            self.window.controller.open(None)
            self.waiting = PATIENCE
        elif threads_ended(0) and self.settled():
            self.checked = None
            self.sizes.append({"After actions": self.done, **measure()})
            if len(self.sizes) == ROUNDS:
                QApplication.exit()

    def record_fault(self, kind, error, trace):
        text = "".join(traceback.format_exception(error))
        if not self.faults[text]:
            print(f"At action {self.done}, after {list(self.recent)}:\n{text}", file=sys.stderr)
        self.faults[text] += 1

    def print_report(self):
        print("|", " | ".join(self.sizes[0]), "| In use, against the round before |")
        print("|--:" * (len(self.sizes[0]) + 1) + "|")
        for before, size in zip([self.sizes[0], *self.sizes], self.sizes, strict=False):
            ratio = size["MB in use"] / before["MB in use"]
            print("|", " | ".join(f"{value:,.0f}" for value in size.values()), f"| {ratio:.2f} |")
        print(
            f"\nFaults: {self.faults.total()}.", ", ".join(f"{k}: {n}" for k, n in self.counts.most_common())
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(print_warning)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REGDESK_HOME"] = folder
        for form in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
            QSettings.setPath(form, QSettings.Scope.UserScope, folder)
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        app = QApplication([])
        walk = Walk(start(), Path(folder), arguments.seed, arguments.actions)
        sys.excepthook = walk.record_fault
        QTimer.singleShot(0, walk.step)
        app.exec()
        walk.window.close()
        app.clipboard().clear()
        walk.print_report()
    return bool(walk.faults)


if __name__ == "__main__":
    sys.exit(main())
