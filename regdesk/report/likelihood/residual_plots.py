"""The plots that check a likelihood model."""

from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.violations import Nonlinearity, Violation
from regdesk.arrays import Floats
from regdesk.data.dataset import Column
from regdesk.document.figure import Axis, Intervals, Plot, Points, Role, Rule
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.terminology import terminology
from regdesk.report.thinning import FEW_POINTS, MANY_POINTS, most_influential_named, scatter

_ZERO = Rule(0, role=Role.REFERENCE)


def of_violation(fit: LikelihoodModel, violation: Violation) -> Plot:
    """The residuals along the predictor that is curved, or else along the fitted values."""
    diagnostics = LikelihoodDiagnostics(fit)
    if isinstance(violation, Nonlinearity) and violation.power:
        return binned_residuals(diagnostics, fit.design.data[violation.power.columns[0]])
    assert diagnostics.fitted is not None
    points = scatter(diagnostics.fitted, diagnostics.cases.deviance_residual, fit.design.rows, FEW_POINTS)
    usual = (Rule(limit, role=Role.REFERENCE) for limit in (-2, 2))
    return Plot(Axis(terminology(fit.design).predicted.name), Axis(_("Deviance residual")), (*usual, points))


def binned_residuals(diagnostics: LikelihoodDiagnostics, column: Column) -> Plot:
    """Single residuals of events fall in two bands, which hide a curve. Their means show it."""
    x, mean, margin = diagnostics.binned_residuals(column.name)
    marks = _ZERO, Intervals(x, mean, mean - margin, mean + margin, horizontal=False)
    return Plot(Axis(names.variable(column)), Axis(_("Observed − expected")), marks)


def influence(fit: LikelihoodModel, diagnostics: LikelihoodDiagnostics) -> tuple[Plot, Plot]:
    cases, rows = diagnostics.cases, fit.design.rows

    def named(x: Floats, y: Floats) -> Points:
        return most_influential_named(Points(x, y, rows), cases.cooks_d, MANY_POINTS)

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
