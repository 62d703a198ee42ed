"""The Summary tab: the equation, the ratios, the findings and the rows used."""

import math
from collections.abc import Iterator

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.document.blocks import Block, Equation, Heading, Paragraph
from regdesk.document.table import Format, Table
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.project.specification import ReportSpec
from regdesk.report import names, stats
from regdesk.report.findings import codes
from regdesk.report.likelihood import findings, ratios
from regdesk.report.likelihood.coefficients import coefficient_table
from regdesk.report.model import rows
from regdesk.report.model.cautions import cautions, inference_notes
from regdesk.report.model.coefficient_rows import MOST_IN_EQUATION, MOST_ROWS_ABOVE_FINDINGS
from regdesk.report.stats import Statistic
from regdesk.report.terminology import aic_note, event_name, joint_clause, terminology
from regdesk.report.words import sentences

NAGELKERKE = Statistic(
    N_("Nagelkerke <i>R</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("The gain in likelihood over a model with no terms, on a scale from 0 to 1."),
)
BRIER = Statistic(
    N_("Brier score"), Format.STATISTIC, N_("The mean squared error of the predicted risks. Lower is better.")
)


def blocks(analysis: LikelihoodAnalysis, report: ReportSpec) -> Iterator[Block]:
    decimals = report.decimals
    if analysis.fit.size <= MOST_IN_EQUATION:
        yield from _equation(analysis)
    yield from cautions(analysis)
    table = ratios.table(analysis, report)
    found: tuple[Block, ...] = (
        Heading(_("Findings")),
        *findings.blocks(analysis, report.decimals),
        *codes.group_codes(analysis),
    )
    yield from (*found, *table) if analysis.fit.size > MOST_ROWS_ABOVE_FINDINGS else (*table, *found)
    yield from ratios.forest(analysis, decimals)
    yield _fit_table(analysis, decimals)
    yield from rows.blocks(analysis)


def draft(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    """It waits for no refit."""
    yield from cautions(analysis)
    yield Paragraph(_("Working…"))
    yield from coefficient_table(analysis, draft=True)


def details(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Block]:
    """What a report's appendix adds to the model's table."""
    yield from _equation(analysis)
    yield from cautions(analysis)
    yield from ratios.forest(analysis, decimals)
    yield _fit_table(analysis, decimals)


def _equation(analysis: LikelihoodAnalysis) -> Iterator[Equation]:
    """A Cox model with an infinite coefficient has none."""
    fit = analysis.fit
    terms = [(e.value, "") for e in [fit.constant] if e]
    terms += [(e.value, names.coefficient(fit.design, regressor)) for regressor, e in fit.estimates.items()]
    left = f"logit P({event_name(fit.design)})" if fit.has_constant else "ln[h(t)/h₀(t)]"
    if not any(math.isnan(value) for value, _name in terms):
        yield Equation(left, tuple(terms), hat=False)


def _fit_table(analysis: LikelihoodAnalysis, decimals: int) -> Table:
    fit, words = analysis.fit, terminology(analysis.fit.design)
    found = fit.concordance
    columns = [stats.N([fit.n]), stats.EVENTS([fit.events]), *stats.criteria([fit.scores], words.criteria)]
    if isinstance(fit, LogisticModel):
        columns += NAGELKERKE([fit.nagelkerke_r2]), BRIER([fit.brier_score])
    columns += (
        words.performance([found.estimate]),
        *stats.limits([found.low], [found.high], stats.confidence_interval(fit.level)),
    )
    message = (
        _("Wald test of the model: {test}.")
        if fit.cluster_count
        else _("Likelihood-ratio test of the model: {test}.")
    )
    overall = rich(message, test=joint_clause(fit.design, fit.overall, decimals))
    limiting = _("Under separation, the deviance, AIC and BIC are the limits of the ordinary ones.")
    notes = sentences(
        overall if fit.terms and not analysis.selection else "",
        aic_note(fit),
        _("Performance on the rows that fitted the model is optimistic."),
        limiting if fit.infinite else "",
    )
    return Table(_("Model summary"), tuple(columns), (notes, *inference_notes(analysis)))
