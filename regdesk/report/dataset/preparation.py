"""How the cases were chosen and the variables made, for every section that rests on them."""

import math
import re
from collections.abc import Iterable, Iterator

from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Computation, Dataset
from regdesk.data.formulas.rewriting import printed
from regdesk.data.formulas.syntax import (
    Chain,
    Constant,
    Name,
    Node,
    Span,
    columns_in,
    name_literal,
    nodes,
    walk,
)
from regdesk.data.identifiers import is_identifying
from regdesk.data.inclusion import Inclusion
from regdesk.data.units import label_of
from regdesk.document.text import Text
from regdesk.i18n import _, listed, ngettext, pgettext
from regdesk.project.specification import Project
from regdesk.report import names
from regdesk.report.dataset import limits
from regdesk.report.dataset.questions import answers
from regdesk.report.words import as_given, runs, sentences

MOST_RUNS = 2000


def statement(project: Project, inclusion: Inclusion, columns: Iterable[str]) -> Text:
    """All that was done to the file before these columns were analysed."""
    return sentences(*cases(project, inclusion), *variables(project.data, inclusion, columns))


def cases(project: Project, inclusion: Inclusion) -> Iterator[str]:
    if counts := project.data.counts:
        message = _("Each row stands for as many cases as {name} says, {total} in all.")
        yield message.format(name=counts.name, total=inclusion.total)
    if count := inclusion.uncounted:
        yield ngettext(
            "{count} row has no count, and stands for no cases.",
            "{count} rows have no count, and stand for no cases.",
            count,
        ).format(count=count)
    yield excluded_rows(project)
    for step in inclusion.steps:
        message = _("The criterion {rule} left n = {kept} ({failed} did not meet it).")
        if step.unknown:
            message = _("The criterion {rule} left n = {kept} ({failed} did not meet it, {unknown} unknown).")
        yield message.format(
            rule=formula_text(step.rule, project.data),
            kept=step.kept,
            failed=step.failed,
            unknown=step.unknown,
        )
    if sets := inclusion.division:
        yield _("{count} were set aside for validation.").format(count=sets.failed)
        if sets.unknown:
            yield _("{count} could be assigned to neither set.").format(count=sets.unknown)


def excluded_rows(project: Project) -> str:
    count, rows = len(project.excluded), runs(sorted(row + 1 for row in project.excluded))
    message = ngettext(
        "Excluded by the user: row {rows}.", "Excluded by the user: {count} rows ({rows}).", count
    )
    return message.format(count=count, rows=listed(rows, MOST_RUNS)) if count else ""


def variables(data: Dataset, inclusion: Inclusion, columns: Iterable[str]) -> Iterator[str]:
    used = sources(data, (*columns, *(name for step in inclusion.steps for name in columns_in(step.rule))))
    yield from answers(data, used)
    for column in (data[name] for name in used):
        yield from limits.substitutions(column, inclusion)
        if column.computation:
            yield _("{name} was computed as {formula}.").format(
                name=label_of(column), formula=formula_text(column.formula, data)
            )
            yield from particulars(column, data)


def particulars(column: Column, data: Dataset) -> Iterator[str]:
    """As `outcome_of`, unless the formula draws on a column that may identify a person."""
    if column.computation and not _identifies(data, columns_in(column.formula)):
        yield from outcome_of(column, column.computation)


def outcome_of(column: Column, computation: Computation) -> Iterator[str]:
    """What the formula alone does not tell."""
    if computation.cuts:
        message = _("Its cut points were {cuts}, and a value equal to one went below it.")
        yield message.format(cuts=listed(_short(cut) for cut in computation.cuts))
    if computation.groups and len(computation.cuts) + 1 < computation.groups:
        message = _("Because of tied values, only {count} of the {groups} groups could be formed.")
        yield message.format(count=len(computation.cuts) + 1, groups=computation.groups)
    if not math.isnan(computation.sd):
        message = _("The mean was {mean} and the standard deviation {sd}.")
        yield message.format(mean=_short(computation.mean), sd=_short(computation.sd))
    elif not math.isnan(computation.mean):
        yield _("The mean was {mean}.").format(mean=_short(computation.mean))
    if count := computation.undefined:
        message = ngettext(
            "{name} is undefined in {count} row, as for 1/0 or log 0, and is missing there.",
            "{name} is undefined in {count} rows, as for 1/0 or log 0, and is missing there.",
            count,
        )
        yield message.format(name=column.name, count=count)


def formula_text(formula: str, data: Dataset | None = None) -> str:
    """With the `data` it is for a report: columns go by their labels, and identifying values are withheld."""
    words = {"and": pgettext("logic", "and"), "or": pgettext("logic", "or"), "not": pgettext("logic", "not")}
    if data is None:
        return printed(formula, words.__getitem__)
    withheld = _("[withheld]")
    for start, end in sorted(_identifying_constants(nodes(formula)[:1], data), reverse=True):
        formula = formula[:start] + name_literal(withheld) + formula[end:]
    text = printed(formula, words.__getitem__, lambda name: names.noun(data[name]) if name in data else name)
    return re.sub(rf"({re.escape(withheld)})(\s*[,，、]\s*\1)+", r"\1", text)


def _identifying_constants(parts: Iterable[Node], data: Dataset) -> Iterator[Span]:
    """All those of each condition or calculation that draws on an identifying column."""
    for part in parts:
        if isinstance(part, Chain) and part.operators[0] in ("and", "or"):
            yield from _identifying_constants(part.operands, data)
        elif _identifies(data, (each.name for each in walk(part) if isinstance(each, Name))):
            yield from (each.span for each in walk(part) if isinstance(each, Constant))


def _identifies(data: Dataset, columns: Iterable[str]) -> bool:
    return any(name in data and is_identifying(data[name], data) for name in columns)


def _short(value: float) -> str:
    return as_given(float(f"{value:.6g}"))
