"""The Summary tab: the ratios, the findings, the equation and the rows used."""

import math
from collections.abc import Iterable, Iterator

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.document.blocks import Block, Equation, Heading, Paragraph
from regdesk.document.table import Table
from regdesk.document.text import rich
from regdesk.i18n import _
from regdesk.project.reports import ReportSpec
from regdesk.report import names, stats
from regdesk.report.findings import codes
from regdesk.report.likelihood import ratios
from regdesk.report.likelihood.coefficients import coefficient_table
from regdesk.report.model import rows
from regdesk.report.model.cautions import cautions, inference_notes
from regdesk.report.model.coefficient_rows import MOST_IN_EQUATION
from regdesk.report.terminology import aic_note, event_name, joint_clause, terminology
from regdesk.report.words import sentences


def blocks(
    analysis: LikelihoodAnalysis, report: ReportSpec, findings: Iterable[Block], further: Iterable[Block]
) -> Iterator[Block]:
    """The family's `further` tables follow the findings."""
    decimals = report.decimals
    yield from ratios.table(analysis, report, marked=True)
    yield from (Heading(_("Findings")), *cautions(analysis), *findings, *codes.group_codes(analysis))
    yield from further
    yield from ratios.forest(analysis, decimals)
    if analysis.fit.size <= MOST_IN_EQUATION:
        yield from _equation(analysis)
    yield _fit_table(analysis, decimals)
    yield from rows.blocks(analysis)


def draft(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    """It waits for no refit."""
    yield from coefficient_table(analysis, draft=True)
    yield from cautions(analysis)
    yield Paragraph(_("Working…"))


def details(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Block]:
    """What a report's appendix adds to the model's table."""
    yield from _equation(analysis)
    yield from cautions(analysis)
    yield _fit_table(analysis, decimals)


def _equation(analysis: LikelihoodAnalysis) -> Iterator[Equation]:
    """A model with no coefficient, or an infinite one, has none."""
    fit = analysis.fit
    terms = [(e.value, "") for e in [fit.constant] if e]
    terms += [(e.value, names.coefficient(fit.design, regressor)) for regressor, e in fit.estimates.items()]
    left = terminology(fit.design).equation.format(outcome=event_name(fit.design))
    if terms and not any(math.isnan(value) for value, _name in terms):
        yield Equation(left, tuple(terms), hat=False)


def _fit_table(analysis: LikelihoodAnalysis, decimals: int) -> Table:
    fit, words = analysis.fit, terminology(analysis.fit.design)
    columns = [stats.N([fit.n])] + [stats.EVENTS([fit.events])] * bool(fit.events)
    if (time := fit.design.person_time) is not None:
        columns.append(stats.PERSON_TIME([names.short(float(time.sum()))]))
    criteria = () if fit.is_pooled else words.criteria
    columns += stats.criteria([fit.scores], criteria)
    columns += (stats.MEASURES[key]([value]) for key, value in fit.measures.items() if not math.isnan(value))
    if found := fit.concordance:
        columns += (
            words.performance([found.estimate]),
            *stats.limits([found.low], [found.high], stats.confidence_interval(fit.level)),
        )
    message = (
        _("Wald test of the model: {test}.")
        if fit.has_wald_tests
        else _("Likelihood-ratio test of the model: {test}.")
    )
    overall = rich(message, test=joint_clause(fit.design, fit.overall, decimals))
    limiting = _("Under separation, the deviance, AIC and BIC are the limits of the ordinary ones.")
    notes = sentences(
        overall if fit.terms and not analysis.selection else "",
        "" if fit.is_pooled else aic_note(fit),
        _("Performance is not corrected for optimism."),
        limiting if fit.infinite and criteria else "",
    )
    return Table(_("Model summary"), tuple(columns), (notes, *inference_notes(analysis)))
