"""How each of a model's variables is coded."""

from collections.abc import Iterator, Sequence

from regdesk.analysis.descriptive.choices import MOST_LEVELS
from regdesk.analysis.model_analysis import Analysis
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.summary import summarise
from regdesk.document.blocks import Block
from regdesk.document.table import Table, TableColumn
from regdesk.i18n import _, listed
from regdesk.project.terms import columns_of
from regdesk.report import stats
from regdesk.report.terminology import event_sentence
from regdesk.report.words import as_given


def blocks(analysis: Analysis) -> Iterator[Block]:
    """The model's variables and candidates, on the rows used."""
    project, rows = analysis.project, analysis.use.rows
    outcome, spec = analysis.fit.design.outcome, analysis.model.spec
    roles = {analysis.fit.design.response.columns[0]: _("Time") if outcome.status else _("Response")}
    roles |= {outcome.status: _("Status")} if outcome.status else {}
    predictor = _("Candidate predictor") if analysis.selection else _("Predictor")
    roles |= dict.fromkeys(columns_of(spec.predictors), predictor)
    columns = [project.data[name] for name in roles]
    if len(rows) < project.data.rows or project.data.counts:
        columns = [column.take(rows) for column in columns]
    yield _coding(analysis, columns, [*roles.values()])


def _coding(analysis: Analysis, columns: Sequence[Column], roles: list[str]) -> Table:
    table = [
        stats.VARIABLE(column.name for column in columns),
        TableColumn(_("Role"), roles),
        TableColumn(_("Coding"), [_coding_of(analysis, column) for column in columns]),
    ]
    if any(column.description for column in columns):
        table.insert(1, TableColumn(_("Meaning"), [column.description for column in columns]))
    return Table(_("Variable coding"), tuple(table))


def _coding_of(analysis: Analysis, column: Column) -> str:
    if column.name == analysis.fit.design.outcome.event_column:
        return event_sentence(analysis.fit.design)
    if column.kind is Kind.NUMERIC:
        summary, values = summarise(column), column.values
        ends = (values == summary.minimum) | (values == summary.maximum) | column.missing
        if ends.all() and summary.minimum < summary.maximum:
            codes = (_labelled(column, end) for end in (summary.minimum, summary.maximum))
            return _("Two values: {values}").format(values=listed(codes))
        return _("Continuous, as measured")
    design = analysis.fit.design
    coding = (
        design.coding
        if column.name in design.values or not analysis.selection
        else analysis.selection.design.coding
    )
    reference, levels = coding.references[column.name], coding.levels[column.name]
    if any(
        regressor.levels == (reference,) and regressor.term.columns == (column.name,)
        for regressor in coding.regressors
    ):
        return _("An indicator (1 or 0) for each of {levels}").format(levels=listed(levels, MOST_LEVELS))
    others = listed((level for level in levels if level != reference), MOST_LEVELS)
    return _("Reference: {reference}. An indicator (1 or 0) for {levels}").format(
        reference=reference, levels=others
    )


def _labelled(column: Column, code: float) -> str:
    label = column.labels.get(number_text(code))
    return as_given(code) if label is None else f"{as_given(code)} = {label}"
