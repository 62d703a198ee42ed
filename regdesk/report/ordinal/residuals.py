"""The checks of an ordinal model: proportional odds, and each row's residual."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analysis.model_analysis import AnalysisOf
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.models.violations import NonProportionalOdds, Violation
from regdesk.document.blocks import Block, Callout
from regdesk.document.figure import Axis, Intervals, Plot, Role, Rule
from regdesk.document.table import Format, Table
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.findings import statements
from regdesk.report.findings.scale import Scale
from regdesk.report.likelihood import residuals
from regdesk.report.likelihood.findings import all_clear
from regdesk.report.likelihood.residual_plots import of_violation
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.words import sentences

RESIDUAL = Statistic(
    N_("Residual"),
    Format.STATISTIC,
    N_("The model's chance of a lower level than this row's, less that of a higher one."),
)


def checks_and_plots(analysis: AnalysisOf[OrdinalModel]) -> Iterator[Block]:
    fit = analysis.fit
    return residuals.checks_and_plots(analysis, _proportional_odds(fit) if fit.proportional_odds.df else ())


def cases(analysis: AnalysisOf[OrdinalModel]) -> Iterator[Table]:
    fit, diagnostics = analysis.fit, LikelihoodDiagnostics(analysis.fit)
    levels = np.array(fit.design.response_column.factor.levels, object)[fit.design.y.astype(int)]
    observed = [(Statistic(N_("Level"), Format.TEXT), levels)]
    note = _("Leverage is the row's share of the information. Cook's distance is from its score residuals.")
    return residuals.case_tables(fit, diagnostics, observed, [(RESIDUAL, diagnostics.residuals)], note)


def findings(analysis: AnalysisOf[OrdinalModel], decimals: int) -> Iterator[Callout]:
    fit = analysis.fit
    return statements.blocks(analysis, partial(_of_violation, fit), all_clear(fit), decimals)


def _of_violation(fit: OrdinalModel, violation: Violation) -> Plot:
    """A violation's plot. That of proportional odds has the ratio at each cut, beside the model's."""
    if not isinstance(violation, NonProportionalOdds):
        return of_violation(fit, violation)
    change = violation.changes[0]
    values, margins = np.array(change.values), np.array(change.margins)
    reported = fit.estimates[change.regressor]
    centres = np.r_[values, reported.value]
    limits = np.r_[values - margins, reported.low], np.r_[values + margins, reported.high]
    marks = (
        Rule(0, horizontal=False, role=Role.REFERENCE),
        Intervals(np.arange(float(len(centres))), centres, *limits),
    )
    cuts = *(f"> {level}" for level in violation.levels), _("Reported")
    return Plot(
        Scale.of(fit).axis(names.coefficient_noun(fit.design, change.regressor)), Axis(categories=cuts), marks
    )


def _proportional_odds(fit: OrdinalModel) -> Iterator[Block]:
    tests = fit.proportional_odds_by_term
    labels = stats.VARIABLE([*(names.term_name(fit.design.data, term) for term in tests), _("Overall")])
    note = _(
        "A small <i>P</i> says that the odds ratio differs between the cuts of the outcome. These are"
        " Brant's Wald tests. SPSS's test of parallel lines is a likelihood-ratio test, and differs a"
        " little."
    )
    lost = _("A ratio that is infinite at a cut is tested among the other cuts.")
    columns = labels, *residuals.test_columns([*tests.values(), fit.proportional_odds])
    notes = sentences(rich(note), lost if np.isnan(fit.cuts.coefficients).any() else "")
    yield Table(_("Tests of proportional odds"), columns, (notes, *uncorrected_notes(fit.design)))
