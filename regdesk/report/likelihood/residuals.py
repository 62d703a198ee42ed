"""The Residuals tab of a likelihood model: its checks, their plots, and each row's influence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.records.inference import Check
from regdesk.report import names, stats
from regdesk.report.likelihood import residual_plots
from regdesk.report.model.cases import COOK, MOST_PLOTS, CaseTables, Measures
from regdesk.report.model.cautions import firth_notes
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.terminology import terminology
from regdesk.report.thinning import MANY_POINTS, thinning_note
from regdesk.report.words import first_only, percent, sentences

ADDED = Statistic(N_("Term added"), Format.TEXT)
EVENT = Statistic(N_("Event"), Format.COUNT, N_("1 if the row had the event, and otherwise 0."))
RESIDUAL = Statistic(
    N_("Residual"), Format.STATISTIC, N_("The row's events, less those that the model expects.")
)
DEVIANCE = Statistic(
    N_("Deviance residual"), Format.STATISTIC, N_("How surprising this row's outcome is. Beyond ±3 is rare.")
)
LEVERAGE = Statistic(
    N_("Leverage"),
    Format.QUANTITY,
    N_(
        "This row's weight in the estimates. It is large for unusual predictors, if the outcome was in doubt."
    ),
)


def checks_and_plots(analysis: LikelihoodAnalysis, own: Iterable[Block] = ()) -> Iterator[Block]:
    """The family's `own` checks come first."""
    fit = analysis.fit
    if not fit.size:
        yield Paragraph(_("The model has no predictors, so there is nothing to check."))
        return
    diagnostics = LikelihoodDiagnostics(fit)
    yield from own
    if diagnostics.linearity:
        yield from _linearity(fit, diagnostics)
    reading = _(
        "A row has influence if its outcome is a surprise and its leverage is high. The three rows with the"
        " largest Cook's distances are numbered."
    )
    note = sentences(reading, thinning_note(fit.design.n, MANY_POINTS))
    yield Figure(
        _("Leverage and influence"),
        residual_plots.influence(fit, diagnostics),
        2,
        note,
        key=figure_key(fit.design, "influence"),
    )


def cases(analysis: LikelihoodAnalysis) -> Iterator[Table]:
    """In a family that predicts each row's mean."""
    fit, diagnostics = analysis.fit, LikelihoodDiagnostics(analysis.fit)
    assert diagnostics.fitted is not None
    observed = EVENT if fit.design.event_column else stats.EVENTS
    fitted = replace(terminology(fit.design).predicted, format=Format.QUANTITY)
    own = (fitted, diagnostics.fitted), (RESIDUAL, diagnostics.cases.residual)
    note = _("Leverage and Cook's distance are Pregibon's, as in R.")
    return case_tables(fit, diagnostics, [(observed, fit.design.y.astype(int))], own, note)


def case_tables(
    fit: LikelihoodModel, diagnostics: LikelihoodDiagnostics, observed: Measures, own: Measures, note: str
) -> Iterator[Table]:
    found = diagnostics.cases
    computed = *own, (DEVIANCE, found.deviance_residual), (LEVERAGE, found.leverage), (COOK, found.cooks_d)
    tables = CaseTables(fit, found.cooks_d)
    yield tables.measures(observed, computed, note, *firth_notes(fit))
    if fit.size:
        yield tables.dfbetas(found.dfbetas, _("They are approximated in one step, with no refit."))


def _linearity(fit: LikelihoodModel, diagnostics: LikelihoodDiagnostics) -> Iterator[Block]:
    tests = diagnostics.linearity
    title = _("Linearity of the {scale}").format(scale=_(terminology(fit.design).scale))
    note = _(
        "Score tests of adding each term to the model. A small <i>P</i> says that the variable's effect is"
        " curved, but among many tests a few are small by chance."
    )
    data = fit.design.data
    named = (
        stats.VARIABLE(names.variable(data[term.columns[0]]) for term in tests),
        ADDED(names.term_name(data, term) for term in tests),
    )
    yield Table(
        title,
        (*named, *test_columns([*tests.values()])),
        (rich(note), *uncorrected_notes(fit.design), *firth_notes(fit)),
    )
    drawn = list(dict.fromkeys(term.columns[0] for term in tests))
    plots = tuple(residual_plots.binned_residuals(diagnostics, data[name]) for name in drawn[:MOST_PLOTS])
    reading = _(
        "The rows are grouped by each predictor. A point is a group's mean residual,"
        " with its {level} limits. If the model has the right shape, the points scatter about zero with"
        " no bend."
    ).format(level=percent(fit.level))
    notes = sentences(reading, first_only(MOST_PLOTS, len(drawn)), *uncorrected_notes(fit.design))
    yield Figure(
        _("Binned residuals against each predictor"),
        plots,
        min(len(plots), 3),
        notes,
        key=figure_key(fit.design, "binned residuals", *drawn[:MOST_PLOTS]),
    )


def test_columns(checks: Sequence[Check]) -> tuple[TableColumn, ...]:
    return (
        stats.CHI2(check.statistic for check in checks),
        stats.DF(check.df or None for check in checks),
        stats.P(check.p for check in checks),
    )
