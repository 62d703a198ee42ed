"""Footnote letters on the rows of a model's table that its findings concern."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from string import ascii_lowercase

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.findings.facts import (
    Collinearity,
    FewClusters,
    Finding,
    InfluentialRows,
    NotSelected,
    SignReversed,
    Unexpected,
)
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.violations import (
    Nonlinearity,
    NonProportionalHazards,
    NonProportionalOdds,
    NotEstimable,
    Separation,
)
from regdesk.document.table import Table
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.project.terms import Term
from regdesk.report.findings.statements import statement, told
from regdesk.report.model.coefficient_rows import Row


def with_marks(table: Table, rows: Sequence[Row], analysis: Analysis) -> Table:
    """The table with its letters, and a note that gives each letter's finding by its title."""
    concerned = [(each, found) for each in told(analysis) if (found := _rows_concerned(each, rows))]
    if not concerned:
        return table
    lettered = list(zip(ascii_lowercase, concerned, strict=False))
    labels: list[Text] = []
    for place, row in enumerate(rows):
        letters = ",".join(letter for letter, (_finding, found) in lettered if place in found)
        labels.append(
            rich("{label} <sup>{letters}</sup>", label=row.label, letters=letters) if letters else row.label
        )
    keys = (
        rich("<sup>{letter}</sup> {title}", letter=letter, title=statement(finding, analysis)[0])
        for letter, (finding, _found) in lettered
    )
    note = rich(_("See the findings: {keys}."), keys=joined(keys, pgettext("between clauses", "; ")))
    names, *others = table.columns
    return replace(table, columns=(replace(names, values=labels), *others), notes=(note, *table.notes))


def _rows_concerned(finding: Finding, rows: Sequence[Row]) -> set[int]:
    """The rows to mark: a coefficient's own, and a term's first."""
    about = _subjects(finding, [row.term for row in rows])
    return {
        i for i, row in enumerate(rows) if row.regressor in about or (row.term in about and not row.indented)
    }


def _subjects(finding: Finding, terms: Sequence[Term]) -> Collection[Term | Regressor]:
    """The terms or coefficients that a finding is about. One about the whole model has none."""
    match finding:
        case (
            Unexpected(regressor=regressor)
            | SignReversed(regressor=regressor)
            | InfluentialRows(regressor=Regressor() as regressor, residual_test=None)
        ):
            return [regressor]
        case NotSelected() | NotEstimable():
            return [finding.term]
        case Collinearity():
            return [finding.term, *finding.affected]
        case Separation():
            return finding.terms
        case FewClusters():
            return finding.untested
        case Nonlinearity(power=Term() as power):
            return [term for term in terms if term.columns == power.columns]
        case NonProportionalHazards() | NonProportionalOdds():
            return [change.regressor.term for change in finding.changes]
        case _:
            return []
