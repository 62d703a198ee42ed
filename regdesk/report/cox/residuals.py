"""The checks of a Cox model: proportional hazards, and each row's martingale residual."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.follow_up import JUST_BEFORE_ZERO
from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.violations import PROPORTIONAL_P, NonProportionalHazards, Violation
from regdesk.analysis.plot_guides import smooth
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Callout
from regdesk.document.figure import Axis, Figure, Line, Plot, Role, Rule
from regdesk.document.table import Format, Table
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.findings import statements
from regdesk.report.findings.scale import Scale
from regdesk.report.likelihood import residuals
from regdesk.report.likelihood.findings import all_clear
from regdesk.report.likelihood.residual_plots import of_violation
from regdesk.report.likelihood.residuals import test_columns
from regdesk.report.model.cases import MOST_PLOTS, Measures
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.thinning import FEW_POINTS, scatter, thinning_note
from regdesk.report.words import first_only, sentences

TIME = Statistic(N_("Time"), Format.QUANTITY)
ENTRY = Statistic(N_("Entry time"), Format.QUANTITY)
LINEAR_PREDICTOR = Statistic(
    N_("Linear predictor"),
    Format.STATISTIC,
    N_("The log of this row's hazard ratio against a case at the mean of every predictor."),
)
MARTINGALE = Statistic(
    N_("Martingale residual"),
    Format.STATISTIC,
    N_("The event, as 1 or 0, less the events expected in this row's follow-up."),
)


def checks_and_plots(analysis: CoxAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    own = _proportional_hazards(fit) if fit.size and fit.proportional_hazards.df else ()
    return residuals.checks_and_plots(analysis, own)


def cases(analysis: CoxAnalysis) -> Iterator[Table]:
    fit, diagnostics = analysis.fit, LikelihoodDiagnostics(analysis.fit)
    own: Measures = [(MARTINGALE, diagnostics.cases.residual)]
    if (eta := diagnostics.linear_predictors) is not None:
        own = (LINEAR_PREDICTOR, eta), *own
    note = _("Leverage is the row's share of the information. Cook's distance is from its score residuals.")
    observed: Measures = (TIME, fit.design.y), (residuals.EVENT, fit.event.astype(int))
    if (entry := fit.design.observed.entry) is not None:
        observed = (ENTRY, np.where(entry == JUST_BEFORE_ZERO, 0, entry)), *observed
    return residuals.case_tables(fit, diagnostics, observed, own, note)


def findings(analysis: CoxAnalysis, decimals: int) -> Iterator[Callout]:
    fit = analysis.fit
    return statements.blocks(analysis, partial(_of_violation, fit), all_clear(fit, *_remarks(fit)), decimals)


def _of_violation(fit: CoxModel, violation: Violation) -> Plot:
    if not isinstance(violation, NonProportionalHazards):
        return of_violation(fit, violation)
    regressor = violation.changes[0].regressor
    return (schoenfeld if regressor.term.has_spline else ratio_over_time)(fit, regressor)


def _remarks(fit: CoxModel) -> Iterator[str]:
    """A test too weak to raise a finding still shows a small P in its table."""
    if doubted := [
        term for term, check in fit.proportional_hazards_by_term.items() if check.p < PROPORTIONAL_P
    ]:
        message = _(
            "There is a slight sign that the effect of {names} changes with time: see the Schoenfeld plots."
        )
        yield message.format(names=names.terms(fit.design.data, doubted, most=8))
    yield _("Censoring is taken to be unrelated to prognosis.")


def _proportional_hazards(fit: CoxModel) -> Iterator[Block]:
    tests = fit.proportional_hazards_by_term
    labels = stats.VARIABLE([*(names.term_name(fit.design.data, term) for term in tests), _("Overall")])
    note = _(
        "A small <i>P</i> says that the hazard ratio changes with time. These are Grambsch and Therneau's"
        " score tests on the Kaplan–Meier time scale, as in R's cox.zph."
    )
    if fit.always_robust:
        note += " " + _("They are made on the weighted risk sets, and are approximate.")
    columns = labels, *test_columns([*tests.values(), fit.proportional_hazards])
    yield Table(_("Tests of proportional hazards"), columns, (rich(note), *uncorrected_notes(fit.design)))
    finite = [regressor for regressor, estimate in fit.estimates.items() if not math.isnan(estimate.value)]
    plots = tuple(schoenfeld(fit, regressor) for regressor in finite[:MOST_PLOTS])
    reading = _(
        "Each point is an event, and the smooth estimates the log of the hazard ratio at each time. If"
        " hazards are proportional, it keeps near the dashed line, which is the model's estimate."
    )
    notes = sentences(reading, first_only(MOST_PLOTS, len(finite)), thinning_note(fit.events, FEW_POINTS))
    yield Figure(
        _("Scaled Schoenfeld residuals"),
        plots,
        min(len(plots), 3),
        notes,
        key=figure_key(fit.design, "schoenfeld", *fit.design.values),
    )


def schoenfeld(fit: CoxModel, regressor: Regressor) -> Plot:
    axis, times, residuals = _over_time(fit, regressor)
    marks = (
        Rule(fit.estimates[regressor].value, role=Role.REFERENCE),
        scatter(times, residuals, fit.design.rows[fit.schoenfeld.event_rows], FEW_POINTS),
        Line(*smooth(times, residuals), role=Role.SMOOTH),
    )
    return Plot(axis, Axis(_("Scaled residual")), marks, names.coefficient(fit.design, regressor))


def ratio_over_time(fit: CoxModel, regressor: Regressor) -> Plot:
    axis, times, residuals = _over_time(fit, regressor)
    marks = (
        Rule(0, role=Role.REFERENCE),
        Line(times[[0, -1]], np.full(2, fit.estimates[regressor].value), role=Role.FIT, label=_("Reported")),
        Line(*smooth(times, residuals), role=Role.SMOOTH, label=_("At each time")),
    )
    return Plot(axis, Scale.of(fit).axis(names.coefficient_noun(fit.design, regressor)), marks)


def _over_time(fit: CoxModel, regressor: Regressor) -> tuple[Axis, Floats, Floats]:
    """Where most events are early, a log scale spreads them out."""
    times = fit.schoenfeld.times
    logarithmic = bool(times[0] > 0 and np.median(times) < times[-1] / 4)
    axis = Axis(names.response(fit.design), logarithmic=logarithmic)
    return (
        axis,
        np.log(times) if logarithmic else times,
        fit.schoenfeld.scaled_residuals(fit.positions[regressor]),
    )
