"""The data: their source and their descriptive statistics."""

from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import PureWindowsPath

from regdesk.analysis.descriptive.choices import MOST_LEVELS
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import is_identifying
from regdesk.data.inclusion import Inclusion
from regdesk.data.notes import describe, standing
from regdesk.data.summary import summarise
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.project.specification import Project
from regdesk.report import stats
from regdesk.report.dataset import preparation
from regdesk.report.words import sentences


def file_name(data: Dataset) -> str:
    """Without its folders, which may name the user. Either kind of slash separates them."""
    return PureWindowsPath(data.source.path).name


def quotable(data: Dataset, columns: Iterable[str]) -> list[str]:
    """Of the columns that a report analyses, those whose cells it may quote."""
    quoted = {note.quoted_column for note in data.source.notes}
    return [name for name in columns if name in quoted and not is_identifying(data[name], data)]


def source(data: Dataset, shown: Container[str]) -> Text:
    """Cells are quoted only from the columns `shown`."""
    name, sheet = file_name(data), data.source.options.sheet
    if not name:
        origin = _("The data were entered in RegDesk.")
    elif sheet and len(data.source.sheets) > 1:
        origin = _("The data come from {file}, sheet “{sheet}”.").format(file=name, sheet=sheet)
    else:
        origin = _("The data come from {file}.").format(file=name)
    notes = (note for note in standing(data) if note.quoted_column is None or note.quoted_column in shown)
    inferred = pgettext("between clauses", "; ").join(describe(note).rstrip(".。") for note in notes)
    return sentences(origin, _("On reading: {notes}.").format(notes=inferred) if inferred else "")


def overview(project: Project, inclusion: Inclusion) -> Iterator[Block]:
    """Every column, on the cases included."""
    data, cases = project.data, inclusion.cases()
    yield Paragraph(
        sentences(source(data, data.by_name), preparation.statement(project, inclusion, data.by_name))
    )
    taken = [column.take(cases) for column in data.columns]
    columns = [
        stats.VARIABLE(column.name for column in taken),
        TableColumn(_("Kind"), [column.kind.label for column in taken]),
        TableColumn(_("Missing"), [int(column.missing.sum()) for column in taken], Format.COUNT),
    ]
    strays = [_strays(column, inclusion) for column in data.columns]
    if any(strays):
        columns.append(TableColumn(_("Not numbers"), strays))
    title = _("Columns ({rows} cases)") if data.counts else _("Columns ({rows} rows)")
    yield Table(title.format(rows=len(cases)), tuple(columns))
    if numeric := [column for column in taken if column.kind is Kind.NUMERIC]:
        yield _numeric(numeric)
    if factors := [column for column in taken if column.kind is Kind.FACTOR]:
        yield _categorical(factors)


def _strays(column: Column, inclusion: Inclusion) -> str:
    cell, rows = _("“{text}” in row {row}"), column.strays[inclusion.rows[column.strays]]
    shown = [cell.format(text=column.cell(row), row=row + 1) for row in rows[:3]]
    return listed([*shown, *rows[3:]], most=3)


def _numeric(columns: Sequence[Column]) -> Table:
    summaries = [summarise(column) for column in columns]
    headers: dict[str, Text] = {
        "mean": _("Mean"),
        "sd": rich(_("<i>SD</i>")),
        "minimum": _("Minimum"),
        "q1": rich("<i>Q</i><sub>1</sub>"),
        "median": _("Median"),
        "q3": rich("<i>Q</i><sub>3</sub>"),
        "maximum": _("Maximum"),
    }
    table = (
        stats.VARIABLE(column.name for column in columns),
        stats.N(summary.n for summary in summaries),
        *(
            TableColumn(header, [_tidy(getattr(s, key), s.sd) for s in summaries], Format.QUANTITY)
            for key, header in headers.items()
        ),
    )
    note = rich(_("Quartiles lie at position (<i>n</i> + 1)<i>p</i>, as in SPSS."))
    return Table(_("Descriptive statistics"), table, (note,))


def _tidy(value: float, sd: float) -> float:
    """A whole number shows no decimals, and the mean of a centred column no rounding noise."""
    value = 0.0 if abs(value) < 1e-13 * sd else value
    return int(value) if value.is_integer() and abs(value) < 1e12 else value


def _categorical(columns: Sequence[Column]) -> Table:
    rows: list[tuple[str, Value, Value]] = []
    for column in columns:
        summary = summarise(column)
        levels = list(summary.levels)
        if len(levels) > MOST_LEVELS:
            # So many levels may be names or record numbers, which do not belong in a report.
            levels = [(_("{count} levels").format(count=len(levels)), summary.n)]
        rows += [(column.name, None, None), *((level, count, count / summary.n) for level, count in levels)]
    table = (
        stats.VARIABLE(row[0] for row in rows),
        stats.N(row[1] for row in rows),
        TableColumn(_("Share"), [row[2] for row in rows], Format.SHARE),
    )
    return Table(
        _("Frequencies"), table, indented=frozenset(i for i, row in enumerate(rows) if row[1] is not None)
    )
