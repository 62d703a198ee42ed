"""Who is in the study, as the data table and the status bar show it, and a column's summary over them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from regdesk.data import stacks
from regdesk.data.dataset import Codes
from regdesk.data.formulas.evaluation import evaluate_condition
from regdesk.data.inclusion import Inclusion
from regdesk.gui.tasks.jobs import Worker
from regdesk.i18n import _
from regdesk.project.imputing import original_cases
from regdesk.project.specification import ModelSpec, Project
from regdesk.report.dataset.preparation import formula_text


@dataclass(frozen=True, eq=False)
class RowStatus:
    """`codes` holds each row's position in `reasons`, or −1 if it is included."""

    inclusion: Inclusion
    codes: Codes
    reasons: tuple[str, ...]

    def reason(self, row: int) -> str:
        return self.reasons[self.codes[row]] if row < len(self.codes) and self.codes[row] >= 0 else ""


def row_status_of(project: Project, spec: ModelSpec | None = None) -> RowStatus:
    """Which rows are left out, each for the first reason that applies."""
    data, rules = project.data, project.rules_of(spec)
    inclusion = original_cases(project, rules)
    none = np.array(False)
    copies = ~stacks.originals(data[project.imputed]) if project.imputed else none
    out = {
        _("An imputed copy of another row"): copies,
        _("Excluded by you"): np.isin(np.arange(data.rows), list(project.excluded)),
        _("Its count is zero or missing"): none if inclusion.counts is None else inclusion.counts == 0,
    }
    for rule in rules:
        met, text = evaluate_condition(rule, data), formula_text(rule)
        out.setdefault(_("Does not meet {rule}").format(rule=text), met.false)
        out.setdefault(_("Not known to meet {rule}").format(rule=text), met.unknown)
    codes = np.select([*out.values()], [*range(len(out))], -1).astype(np.int32)
    return RowStatus(inclusion, codes, tuple(out))


def row_status_key(project: Project, spec: ModelSpec | None = None) -> object:
    """All that the status depends on, or None if there are no rules, counts or imputed copies."""
    rules = project.rules_of(spec)
    return (
        (project.data, project.excluded, rules, project.imputed)
        if rules or project.data.counts or project.imputed
        else None
    )


class RowStatusWatcher(QObject):
    """`found` is None with no rules, counts or copies, or with faulty ones. It lags an edit by a moment."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.found: RowStatus | None = None
        self._key: object = None
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def follow(self, project: Project | None, spec: ModelSpec | None = None) -> None:
        if (key := project and row_status_key(project, spec)) == self._key:
            return
        self._key = key
        if project and key:
            self._worker.start(
                lambda _report: row_status_of(project, spec), self._take, lambda _e: self._take(None)
            )
        else:
            self._worker.cancel()
            self._take(None)

    def _take(self, found: RowStatus | None) -> None:
        self.found = found
        self.changed.emit()
