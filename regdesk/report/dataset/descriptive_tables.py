"""Table 1, the response across each variable, and the cases analysed against those left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regdesk.analysis.descriptive.tables import Across, ByGroup, Described
from regdesk.data.units import label_of
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, ngettext, pgettext
from regdesk.project.tables import Shown, TableSpec
from regdesk.report import names, stats
from regdesk.report.dataset.group_tests import Footnotes
from regdesk.report.dataset.summary_cells import (
    counted,
    form_of,
    measured,
    notation_of,
    single_row,
)
from regdesk.report.words import sentences


@dataclass(frozen=True)
class _Row:
    """A variable's first row holds it. The rows of its levels do not."""

    title: str
    cells: Sequence[Value]
    variable: Described | None = None


def baseline_table(found: ByGroup, spec: TableSpec, whose: Text = "") -> Table:
    """`whose` says which cases these are."""
    if found.by is None:
        return _by_group(_("Characteristics of the sample"), found, spec, [whose])
    name = label_of(found.by)
    notes = [
        whose,
        _left_out(found.ungrouped, name),
        _("There is only one group, so nothing is compared.") if len(found.groups) == 1 else "",
    ]
    return _by_group(
        _("Characteristics of the sample, by {name}").format(name=names.grouping(found.by)),
        found,
        spec,
        notes,
    )


def lost_table(found: ByGroup, spec: TableSpec) -> Table:
    title = _("Cases analysed and cases left out for missing values")
    return _by_group(title, found, spec, [], overall=False)


def sets_table(found: ByGroup, spec: TableSpec) -> Table:
    return _by_group(_("Characteristics of the development and validation sets"), found, spec, [])


def univariable_table(found: Across, spec: TableSpec, whose: Text = "") -> Table:
    response = found.response
    notation = notation_of(response, [group for variable in found.variables for group in variable.groups])
    rows = []
    for variable in found.variables:
        rows.append(_Row(_title(variable), [None if variable.levels else variable.overall.n, None], variable))
        rows += [
            _Row(names.in_words(variable.column, level), [group.n, measured(group, response.shown, notation)])
            for level, group in zip(variable.levels, variable.groups, strict=True)
        ]
    name, gaps = label_of(response.column), response.overall.missing
    columns = [
        stats.N(row.cells[0] for row in rows),
        TableColumn(names.variable(response.column), [row.cells[1] for row in rows], Format.QUANTITY),
    ]
    overall = rich(
        _("Values are {form}; in all {count} cases, {value}."),
        form=form_of(response.shown),
        count=response.overall.n,
        value=measured(response.overall, response.shown, notation),
    )
    title = _("Univariable analysis of {name}").format(name=names.noun(response.column))
    grouped = any(variable.levels for variable in found.variables)
    return _table(
        title,
        rows,
        columns if grouped else columns[:1],
        spec,
        [overall if grouped else "", whose, _left_out(gaps, name)],
    )


def _left_out(count: int, name: str) -> str:
    message = ngettext(
        "{count} case with no value of {name} is left out.",
        "{count} cases with no value of {name} are left out.",
        count,
    )
    return message.format(count=count, name=name) if count else ""


def _by_group(title: str, found: ByGroup, spec: TableSpec, notes: list[Text], overall: bool = True) -> Table:
    rows = [row for variable in found.variables for row in _rows(variable)]
    groups = [(names.in_words(found.by, level) if found.by else level, n) for level, n in found.groups]
    heads = [(pgettext("all cases", "Total"), found.n), *groups]
    spanning = names.heading(found.by) if found.by else ""
    columns = [
        TableColumn(
            rich(_("{group} (<i>n</i>\u00a0=\u00a0{count})"), group=level, count=n),
            [row.cells[place] for row in rows],
            Format.QUANTITY,
            spanning if place else "",
            _("Mean ± SD, median with quartiles, or the number of cases with their percentage."),
        )
        for place, (level, n) in enumerate(heads)
    ]
    forms = [form_of(shown) for shown in Shown if any(v.shown is shown for v in found.variables)]
    first = joined(forms[:-1], pgettext("list separator", ", "))
    message = _("Values are {forms} or {last}.") if forms[:-1] else _("Values are {last}.")
    gaps = any(v.overall.missing and v.shown is Shown.COUNT for v in found.variables)
    said: list[Text] = [
        rich(message, forms=first, last=forms[-1]),
        _("Percentages are of the cases with a value.") if gaps else "",
    ]
    return _table(title, rows, columns if overall else columns[1:], spec, [*said, *notes])


def _rows(variable: Described) -> Iterator[_Row]:
    column, summaries = variable.column, (variable.overall, *variable.groups)
    if variable.shown is not Shown.COUNT:
        notation = notation_of(variable, variable.groups)
        yield _Row(
            _title(variable), [measured(each, variable.shown, notation) for each in summaries], variable
        )
    elif not variable.withheld and (single := single_row(column)):
        yield _Row(single[0], [counted(each, single[1]) for each in summaries], variable)
    else:
        yield _Row(_title(variable), [None] * len(summaries), variable)
        for level, _count in variable.overall.levels:
            yield _Row(level, [counted(each, level) for each in summaries])


def _title(variable: Described) -> str:
    name = names.variable(variable.column)
    message = _("{name} ({count} levels, not listed)") if variable.withheld else "{name}"
    return message.format(name=name, count=variable.withheld)


def _table(
    title: str, rows: Sequence[_Row], summaries: Sequence[TableColumn], spec: TableSpec, notes: list[Text]
) -> Table:
    variables = [row.variable for row in rows]
    tests = Footnotes([v.test if v and spec.tests else None for v in variables])
    columns = [stats.VARIABLE(tests.marked([row.title for row in rows])), *summaries]
    if any(v and v.overall.missing for v in variables):
        columns.append(
            TableColumn(_("Missing"), [v.overall.missing if v else None for v in variables], Format.COUNT)
        )
    columns += tests.columns()
    notes = [*notes, *tests.sentences()]
    if spec.smd and (most := max(len(v.groups) for v in variables if v)) > 1:
        values = [v.smd if v and len(v.groups) > 1 else None for v in variables]
        meaning = _("SMD is the absolute standardized difference.")
        columns.append(TableColumn("SMD", values, Format.STATISTIC, help=meaning))
        notes += [
            meaning,
            _("Of more than two groups, the largest between any two is given.") if most > 2 else "",
        ]
    indented = frozenset(place for place, variable in enumerate(variables) if variable is None)
    return Table(title, tuple(columns), (sentences(*notes),), indented=indented)
