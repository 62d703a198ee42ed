"""The plots that check a logistic or Cox model."""

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.violations import Nonlinearity, NonProportionalHazards, Violation
from regdesk.analysis.plot_guides import smooth
from regdesk.arrays import Floats
from regdesk.data.dataset import Column
from regdesk.document.figure import Axis, Intervals, Line, Plot, Points, Role, Rule
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.findings.scale import Scale
from regdesk.report.model.cases import most_influential_named
from regdesk.report.thinning import FEW_POINTS, MANY_POINTS, scatter, thinned

_ZERO = Rule(0, role=Role.REFERENCE)


def of_violation(fit: LikelihoodModel, violation: Violation) -> Plot:
    if isinstance(violation, NonProportionalHazards):
        assert isinstance(fit, CoxModel)
        regressor = violation.changes[0].regressor
        return (schoenfeld if regressor.term.has_spline else ratio_over_time)(fit, regressor)
    assert isinstance(violation, Nonlinearity)
    assert violation.power
    return binned_residuals(LikelihoodDiagnostics(fit), fit.design.data[violation.power.columns[0]])


def binned_residuals(diagnostics: LikelihoodDiagnostics, column: Column) -> Plot:
    """Single residuals of events fall in two bands, which hide a curve. Their means show it."""
    x, mean, margin = diagnostics.binned_residuals(column.name)
    marks = _ZERO, Intervals(x, mean, mean - margin, mean + margin, horizontal=False)
    return Plot(Axis(names.variable(column)), Axis(_("Observed − expected")), marks)


def influence(fit: LikelihoodModel, diagnostics: LikelihoodDiagnostics) -> tuple[Plot, Plot]:
    cases, rows = diagnostics.cases, fit.design.rows

    def named(x: Floats, y: Floats) -> Points:
        shown = thinned(x, y, MANY_POINTS)
        return Points(
            x[shown], y[shown], rows[shown], most_influential_named(rows[shown], cases.cooks_d[shown])
        )

    return (
        Plot(
            Axis(_("Leverage")),
            Axis(_("Deviance residual")),
            (_ZERO, named(cases.leverage, cases.deviance_residual)),
        ),
        Plot(
            Axis(_("Row"), whole_numbers=True),
            Axis(_("Cook's distance")),
            (named(rows.astype(float) + 1, cases.cooks_d),),
        ),
    )


def schoenfeld(fit: CoxModel, regressor: Regressor) -> Plot:
    axis, times, residuals = _over_time(fit, regressor)
    marks = (
        Rule(fit.estimates[regressor].value, role=Role.REFERENCE),
        scatter(times, residuals, fit.design.rows[fit.likelihood.event_rows], FEW_POINTS),
        Line(*smooth(times, residuals), role=Role.SMOOTH),
    )
    return Plot(axis, Axis(_("Scaled residual")), marks, names.coefficient(fit.design, regressor))


def ratio_over_time(fit: CoxModel, regressor: Regressor) -> Plot:
    axis, times, residuals = _over_time(fit, regressor)
    marks = (
        _ZERO,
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
