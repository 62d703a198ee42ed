"""The Residuals tab of a logistic or Cox model: its checks, their plots, and each row's influence."""

import math
from collections.abc import Iterator, Sequence

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.logistic import LogisticModel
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
from regdesk.report.thinning import FEW_POINTS, MANY_POINTS, thinning_note
from regdesk.report.words import first_only, percent, sentences

ADDED = Statistic(N_("Term added"), Format.TEXT)
TIME = Statistic(N_("Time"), Format.QUANTITY)
EVENT = Statistic(N_("Event"), Format.COUNT, N_("1 if the row had the event, and otherwise 0."))
RISK = Statistic(
    N_("Predicted risk"),
    Format.QUANTITY,
    N_("The probability of the event that the model gives for this row."),
)
LINEAR_PREDICTOR = Statistic(
    N_("Linear predictor"),
    Format.STATISTIC,
    N_("The log of this row's hazard ratio against a case at the mean of every predictor."),
)
RESIDUAL = Statistic(N_("Residual"), Format.STATISTIC, N_("The event, as 1 or 0, less its predicted risk."))
MARTINGALE = Statistic(
    N_("Martingale residual"),
    Format.STATISTIC,
    N_("The event, as 1 or 0, less the events expected in this row's follow-up."),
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


def blocks(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    yield from checks_and_plots(analysis)
    yield from cases(analysis)


def checks_and_plots(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    if not fit.size:
        yield Paragraph(_("The model has no predictors, so there is nothing to check."))
        return
    diagnostics = LikelihoodDiagnostics(fit)
    if isinstance(fit, CoxModel) and fit.proportional_hazards.df:
        yield from _proportional_hazards(fit)
    if diagnostics.linearity:
        yield from _linearity(fit, diagnostics)
    reading = _(
        "A row has influence if its outcome is a surprise and its leverage is high. The three rows with the"
        " largest Cook's distances are numbered."
    )
    note = sentences(reading, thinning_note(fit.n, MANY_POINTS))
    yield Figure(_("Leverage and influence"), residual_plots.influence(fit, diagnostics), 2, note)


def cases(analysis: LikelihoodAnalysis) -> Iterator[Table]:
    fit = analysis.fit
    found = LikelihoodDiagnostics(fit).cases
    observed: Measures = [(EVENT, fit.event.astype(int))]
    if isinstance(fit, LogisticModel):
        own: Measures = (RISK, fit.risks), (RESIDUAL, found.residual)
        note = _("Leverage and Cook's distance are Pregibon's, as in R.")
    else:
        observed = (TIME, fit.design.y), *observed
        own = [(MARTINGALE, found.residual)]
        # With an infinite estimate, every row is infinitely far from the mean.
        if not fit.infinite:
            own = (LINEAR_PREDICTOR, fit.result.eta), *own
        note = _(
            "Leverage is the row's share of the information. Cook's distance is from its score residuals."
        )
    computed = *own, (DEVIANCE, found.deviance_residual), (LEVERAGE, found.leverage), (COOK, found.cooks_d)
    tables = CaseTables(fit, found.cooks_d)
    yield tables.measures(observed, computed, note, *firth_notes(fit))
    if fit.size:
        yield tables.dfbetas(found.dfbetas, _("They are approximated in one step, with no refit."))


def _proportional_hazards(fit: CoxModel) -> Iterator[Block]:
    tests = fit.proportional_hazards_by_term
    labels = stats.VARIABLE([*(names.term_name(fit.design.data, term) for term in tests), _("Overall")])
    note = _(
        "A small <i>P</i> says that the hazard ratio changes with time. These are Grambsch and Therneau's"
        " score tests on the Kaplan–Meier time scale, as in R's cox.zph."
    )
    columns = labels, *_tests([*tests.values(), fit.proportional_hazards])
    yield Table(_("Tests of proportional hazards"), columns, (rich(note), *uncorrected_notes(fit)))
    finite = [regressor for regressor, estimate in fit.estimates.items() if not math.isnan(estimate.value)]
    plots = tuple(residual_plots.schoenfeld(fit, regressor) for regressor in finite[:MOST_PLOTS])
    reading = _(
        "Each point is an event, and the smooth estimates the log of the hazard ratio at each time. If"
        " hazards are proportional, it keeps near the dashed line, which is the model's estimate."
    )
    notes = sentences(reading, first_only(MOST_PLOTS, len(finite)), thinning_note(fit.events, FEW_POINTS))
    yield Figure(_("Scaled Schoenfeld residuals"), plots, min(len(plots), 3), notes)


def _linearity(fit: LikelihoodModel, diagnostics: LikelihoodDiagnostics) -> Iterator[Block]:
    tests = diagnostics.linearity
    title = _("Linearity of the log hazard") if isinstance(fit, CoxModel) else _("Linearity of the logit")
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
        title, (*named, *_tests([*tests.values()])), (rich(note), *uncorrected_notes(fit), *firth_notes(fit))
    )
    drawn = list(dict.fromkeys(term.columns[0] for term in tests))
    plots = tuple(residual_plots.binned_residuals(diagnostics, data[name]) for name in drawn[:MOST_PLOTS])
    reading = _(
        "The rows are grouped by each predictor. A point is a group's events less those expected, for each"
        " row, with its {level} limits. If the model has the right shape, the points scatter about zero with"
        " no bend."
    ).format(level=percent(fit.level))
    notes = sentences(reading, first_only(MOST_PLOTS, len(drawn)), *uncorrected_notes(fit))
    yield Figure(_("Binned residuals against each predictor"), plots, min(len(plots), 3), notes)


def _tests(checks: Sequence[Check]) -> tuple[TableColumn, ...]:
    return (
        stats.CHI2(check.statistic for check in checks),
        stats.DF(check.df or None for check in checks),
        stats.P(check.p for check in checks),
    )
