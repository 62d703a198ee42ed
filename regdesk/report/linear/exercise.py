"""A linear regression as a student hands it in: data, plot, worked calculation, tests and intervals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.document.blocks import Block, Heading, Section
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.reports import ReportSpec
from regdesk.report import names
from regdesk.report.findings.codes import group_codes
from regdesk.report.linear import anova, predictions, summary
from regdesk.report.linear.coefficients import coefficient_table
from regdesk.report.linear.residuals import FITTED, RESIDUAL
from regdesk.report.linear.worked import worked_calculation
from regdesk.report.model import rows
from regdesk.report.model.cautions import cautions
from regdesk.report.model.pooled import first_only_note, with_note
from regdesk.report.model.predictions import PRINTED_ROWS, value_columns
from regdesk.report.model.stated_tests import stated_tests

# A straight line's longer table is set in two halves, side by side.
MOST_ROWS_UNDIVIDED = 12


def sections(analysis: LinearAnalysis, report: ReportSpec, source: Text) -> Iterator[Section]:
    worked = (block for block in worked_calculation(analysis) if not isinstance(block, Heading))
    table = coefficient_table(analysis, report, marked=True)
    data = with_note([_data(analysis)], first_only_note(analysis.fit))
    findings = summary.findings(analysis, report.decimals)
    parts: tuple[tuple[str, str, Iterable[Block]], ...] = (
        ("data", _("Data"), (*rows.blocks(analysis, source), *data)),
        ("figures", _("Fitted line"), (summary.equation(analysis), *predictions.fitted_line(analysis))),
        ("worked", _("Worked calculation"), worked),
        ("anova", _("Analysis of variance"), anova.tests(analysis)),
        ("coefficients", _("Coefficients"), (*table, *stated_tests(analysis))),
        ("intervals", _("Intervals and predictions"), predictions.both_intervals(analysis)),
        ("findings", _("Findings"), (*cautions(analysis), *findings, *group_codes(analysis))),
    )
    return (Section(key, title, tuple(blocks)) for key, title, blocks in parts)


def _data(analysis: LinearAnalysis) -> Table:
    design, cases = analysis.fit.design, analysis.fit.cases
    others = filter(None, [design.response_column.name, design.spec.weights])
    given = {**design.values, **{name: design.data[name].values[design.rows] for name in others}}
    columns = [
        TableColumn(_("Row"), design.rows + 1, Format.COUNT),
        *value_columns(analysis, given),
        FITTED(cases.fitted),
        RESIDUAL(cases.residual),
    ]
    if len(given) == 2 and MOST_ROWS_UNDIVIDED < design.n <= PRINTED_ROWS:
        columns = _in_halves(columns)
    note = _("The fitted values and residuals are those of {response}.").format(
        response=names.response_noun(design)
    )
    notes = (note,) if design.response_transform else ()
    return Table(
        _("The data, with fitted values and residuals"), tuple(columns), notes, printed_rows=PRINTED_ROWS
    )


def _in_halves(columns: list[TableColumn]) -> list[TableColumn]:
    half, odd = divmod(len(columns[0].values), 2)
    first = [replace(each, values=each.values[: half + odd]) for each in columns]
    return first + [replace(each, values=[*each.values[half + odd :], *[None] * odd]) for each in columns]
