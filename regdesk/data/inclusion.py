"""Who is in the study: the rows that exclusions and rules keep, each as many cases as its count."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import MAX_ROWS, Column, Dataset, Kind
from regdesk.data.formulas.evaluation import evaluate_condition
from regdesk.errors import InputError
from regdesk.i18n import _


@dataclass(frozen=True)
class Step:
    """What a rule made of the cases that reached it."""

    rule: str
    kept: int
    failed: int
    unknown: int


@dataclass(frozen=True, eq=False)
class Inclusion:
    """`counts` holds the cases that each row stands for, if that is not one. `total` counts all cases.

    `uncounted` is the number of rows, otherwise included, whose count is a gap. `division` is the last
    step, which parts the development cases from the validation cases.
    """

    rows: Mask
    counts: Indices | None
    total: int
    steps: tuple[Step, ...] = ()
    uncounted: int = 0
    division: Step | None = None

    def cases(self, among: Mask | None = None) -> Indices:
        """The included rows, each repeated as often as its count."""
        rows = np.flatnonzero(self.rows if among is None else self.rows & among)
        return rows if self.counts is None else np.repeat(rows, self.counts[rows])

    def count(self, among: Mask | None = None) -> int:
        rows = self.rows if among is None else self.rows & among
        return int(np.count_nonzero(rows) if self.counts is None else self.counts @ rows)

    @property
    def excluded(self) -> int:
        """The cases excluded one by one, before any rule."""
        steps = filter(None, (*self.steps, self.division))
        return self.total - self.count() - sum(step.failed + step.unknown for step in steps)

    def narrowed(self, rule: str, data: Dataset) -> "Inclusion":
        met = evaluate_condition(rule, data)
        step = Step(rule, self.count(met.true), self.count(met.false), self.count(met.unknown))
        return replace(self, rows=self.rows & met.true, steps=(*self.steps, step))

    def divided(self, rule: str, data: Dataset) -> "Inclusion":
        """One of the two sets of a validated model."""
        part = self.narrowed(rule, data)
        return replace(part, steps=self.steps, division=part.steps[-1])


def include(data: Dataset, excluded: Collection[int], rules: Iterable[str] = ()) -> Inclusion:
    rows = np.ones(data.rows, bool)
    rows[list(excluded)] = False
    if column := data.counts:
        counts = _counts(column, rows)
        uncounted = int(np.count_nonzero(column.missing & rows))
        inclusion = Inclusion(rows & (counts > 0), counts, int(counts.sum()), uncounted=uncounted)
    else:
        inclusion = Inclusion(rows, None, data.rows)
    for rule in rules:
        inclusion = inclusion.narrowed(rule, data)
    return inclusion


def _counts(column: Column, rows: Mask) -> Indices:
    """A faulty count in an excluded row is no count."""
    values = column.values
    sound = (values >= 0) & (values % 1 == 0)
    if column.kind is Kind.DATE or (faulty := rows & ~sound & ~column.missing).any():
        row = 0 if column.kind is Kind.DATE else int(faulty.argmax())
        message = _(
            "{name} holds the case counts, but row {row} has “{text}”. Counts must be whole numbers, zero or"
            " more. Correct it, or stop counting cases by this column."
        )
        text = message.format(name=column.name, row=row + 1, text=column.cell(row))
        raise InputError(text, field="counts", cell=(column.name, row))
    counts = np.where(sound, values, 0)
    if counts.max(initial=0) > MAX_ROWS or counts.sum() > MAX_ROWS:
        message = _("The counts in {name} add up to more than {most:,} cases, which is the limit.")
        raise InputError(message.format(name=column.name, most=MAX_ROWS), field="counts")
    return counts.astype(np.intp)
