"""Findings in plain sentences, each with its causes, a picture where one helps, and next steps."""

from collections.abc import Callable, Iterator

from regdesk.analysis.findings.facts import (
    BinaryResponse,
    Cause,
    Collinearity,
    CompetingCodes,
    CountResponse,
    FewClusters,
    Finding,
    IgnoredCensoring,
    InfluentialRows,
    MissingData,
    NothingSignificant,
    NotSelected,
    OrdinalResponse,
    RepeatedRows,
    SignReversed,
    SmallSample,
    Unexpected,
    UnusedStrata,
    causes_of,
)
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.violations import (
    Separation,
    Violation,
)
from regdesk.document.blocks import Callout, Tone
from regdesk.document.figure import Plot
from regdesk.document.text import Text, rich
from regdesk.i18n import _, ngettext
from regdesk.report.findings import anomalies, dependence, design, missing, response, separation, violations
from regdesk.report.findings.actions import actions
from regdesk.report.findings.causes import cause_text
from regdesk.report.findings.pictures import picture
from regdesk.report.findings.scale import Scale
from regdesk.report.model.cautions import cautions
from regdesk.report.model.pooled import first_imputation_note
from regdesk.report.words import (
    sentences,
    statistic,
)


def blocks(
    analysis: Analysis, plot: Callable[[Violation], Plot], checked: Callout, decimals: int = 3
) -> Iterator[Callout]:
    """The family draws the `plot` of a violation, and says what was `checked` if there is no finding."""
    scale = Scale.in_print(analysis.fit, decimals)
    for finding in told(analysis):
        title, text = statement(finding, analysis, scale)
        explained = [cause_text(cause, scale) for cause in causes_of(finding)]
        buttons = {action.label: action for action in actions(finding, analysis)}
        figure = picture(finding, scale, plot)
        yield Callout(Tone.WARNING, title, (text, *explained), figure, tuple(buttons.values()))
    if not analysis.findings and (analysis.fit.size or analysis.fit.constant):
        yield checked
    if note := first_imputation_note(analysis.fit):
        yield Callout(Tone.NOTE, _("Imputed data"), (note,))


def told(analysis: Analysis) -> list[Finding]:
    """The findings that each get a statement of their own."""
    causes = {_identity(cause) for finding in analysis.findings for cause in causes_of(finding)}
    return [finding for finding in analysis.findings if _identity(finding) not in causes]


def warning_count(analysis: Analysis) -> int:
    """How many warnings stand under the Summary's findings."""
    return len([*cautions(analysis), *told(analysis)])


def statement(finding: Finding, analysis: Analysis, scale: Scale | None = None) -> tuple[str, Text]:
    """A finding's title, and what it says before its causes."""
    scale = scale or Scale.of(analysis.fit)
    match finding:
        case Unexpected() | SignReversed() | NothingSignificant() | NotSelected():
            return anomalies.statement(finding, scale)
        case BinaryResponse() | OrdinalResponse() | CountResponse():
            return response.statement(finding, scale.name(analysis.fit.design.response.columns[0]))
        case Separation():
            return separation.statement(finding, scale, analysis.fit.firth)
        case RepeatedRows() | FewClusters():
            return dependence.statement(finding, scale)
        case UnusedStrata() | CompetingCodes() | IgnoredCensoring():
            return design.statement(finding, scale)
        case MissingData():
            return missing.statement(finding, scale)
        case InfluentialRows(residual_test=(residual, p)):
            message = _("The largest studentized deleted residual is {residual} (Bonferroni {p}).")
            tested = rich(message, residual=statistic(residual, 1), p=scale.p(p))
            title = ngettext("An outlying row", "Outlying rows", len(finding.rows))
            return title, sentences(tested, cause_text(finding, scale))
        case InfluentialRows():
            return _("Influential rows"), cause_text(finding, scale)
        case Collinearity():
            harmless = _("Predictions do not suffer from it, but single coefficients do.")
            return _("Collinearity"), sentences(cause_text(finding, scale), harmless)
        case SmallSample():
            title = _("Small sample") if finding.events is None else _("Too few events")
            return title, cause_text(finding, scale)
        case _:
            return violations.statement(finding, scale)


def _identity(found: Finding | Cause) -> tuple[str, object]:
    """What identifies a finding, so that one told as another's cause is not told again."""
    if isinstance(found, InfluentialRows):
        return found.code, found.rows
    return found.code, found.term if isinstance(found, Collinearity) else None
