"""A column in a few lines and a picture, over the cases that the project includes."""

import math
from dataclasses import dataclass

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Column, Kind
from regdesk.data.edits import with_counts
from regdesk.data.inclusion import include
from regdesk.data.summary import ColumnSummary, bin_counts, summarise
from regdesk.errors import InputError
from regdesk.i18n import _, ngettext
from regdesk.project.imputing import original_cases
from regdesk.project.specification import Project
from regdesk.report.dataset.preparation import formula_text

_LISTED_TEXTS = 10_000


@dataclass(frozen=True, eq=False)
class Summary:
    """`rows` marks those included, `cases` repeats each by its count, and `excluded` counts the rest."""

    column: Column
    figures: ColumnSummary
    bins: tuple[int, ...]
    rows: Mask
    cases: Indices
    excluded: int
    fault: bool

    def lines(self) -> list[str]:
        summary = self.figures
        counts = (
            _("n = {n:,}, {missing:,} missing, {excluded:,} excluded")
            if self.excluded
            else _("n = {n:,}, {missing:,} missing")
        )
        lines = [counts.format(n=summary.n, missing=summary.missing, excluded=self.excluded)]
        if self.bins:
            figures = {name: figure(getattr(summary, name)) for name in ("mean", "sd", "median", "q1", "q3")}
            lines.append(_("Mean {mean}, SD {sd}").format(**figures))
            lines.append(_("Median {median}, quartiles {q1} and {q3}").format(**figures))
        elif summary.levels:
            count = len(summary.levels)
            levels = ngettext(
                "{count:,} level, reference {level}", "{count:,} levels, reference {level}", count
            )
            names = [name for name, _count in summary.levels]
            reference = self.column.references(names)[0]
            lines.append(levels.format(count=count, level=str(reference)[:40]))
        if self.fault:
            lines.append(_("A criterion or the counts are at fault, so none is applied here."))
        return lines


def summary_of(column: Column, project: Project) -> Summary:
    data, fault = project.data, False
    try:
        inclusion = original_cases(project, project.rules)
    except InputError:
        inclusion, fault = include(with_counts(data, None), project.excluded), True
    cases = inclusion.cases()
    kept = column if inclusion.counts is None and len(cases) == len(column) else column.take(cases)
    if column.kind is Kind.FACTOR and len(column.texts) > _LISTED_TEXTS:
        missing = int(kept.missing.sum())
        figures = ColumnSummary(len(kept) - missing, missing, 0)
    else:
        figures = summarise(kept)
    return Summary(
        column, figures, bin_counts(kept), inclusion.rows, cases, inclusion.total - len(cases), fault
    )


def formula_caption(column: Column) -> str:
    return column.formula and f"ƒ = {formula_text(column.formula)}"


def figure(number: float, digits: int = 4) -> str:
    if not math.isfinite(number):
        return "—"
    whole_digits = len(str(int(abs(number))))
    return f"{number:.{max(digits, whole_digits) if whole_digits < 13 else digits}g}".replace("-", "−")
