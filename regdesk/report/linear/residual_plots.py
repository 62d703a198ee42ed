"""The plots of a model's residuals."""

import numpy as np
from scipy import special

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.violations import Nonlinearity, UnequalVariance, Violation
from regdesk.analysis.plot_guides import normal_envelope, normal_positions, smooth
from regdesk.arrays import Floats
from regdesk.document.figure import Axis, Band, Bars, Line, Mark, Plot, Points, Role, Rule
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.thinning import FEW_POINTS, most_influential_named, sample, scatter
from regdesk.report.words import percent

COOK_CONTOURS = (0.5, 1.0)
_ZERO = Rule(0, role=Role.REFERENCE)
_SMOOTH_NEEDS_VALUES = 8


def of_violation(fit: LinearModel, violation: Violation) -> Plot:
    match violation:
        case Nonlinearity(power=power) if power:
            return against_predictor(fit, power.columns[0], FEW_POINTS)
        case Nonlinearity():
            return against_fitted(fit, FEW_POINTS)
        case UnequalVariance():
            return scale_location(fit, FEW_POINTS)
        case _:
            return normal_quantiles(fit, FEW_POINTS)


def against_fitted(fit: LinearModel, most: int) -> Plot:
    marks = _with_smooth(fit, fit.cases.fitted, fit.cases.weighted, most)
    return Plot(Axis(_("Fitted value")), _residual_axis(fit), (_ZERO, *marks))


def against_predictor(fit: LinearModel, name: str, most: int) -> Plot:
    values, levels = fit.design.values[name], fit.design.coding.levels.get(name, ())
    if levels:
        spread = values + np.random.default_rng(0).uniform(-0.15, 0.15, fit.n)
        marks: list[Mark] = [scatter(spread, fit.cases.weighted, fit.design.rows, most)]
    else:
        marks = _with_smooth(fit, values, fit.cases.weighted, most)
    return Plot(Axis(names.variable(fit.design.data[name]), levels), _residual_axis(fit), (_ZERO, *marks))


def scale_location(fit: LinearModel, most: int) -> Plot:
    marks = _with_smooth(fit, fit.cases.fitted, np.sqrt(np.abs(fit.cases.studentized)), most)
    return Plot(Axis(_("Fitted value")), Axis(_("√|Studentized residual|")), tuple(marks))


def normal_quantiles(fit: LinearModel, most: int) -> Plot:
    residuals = fit.cases.studentized
    order = np.argsort(residuals)[: np.count_nonzero(np.isfinite(residuals))]
    n = len(order)
    all_scores, shown = normal_positions(n, most)
    ranks, scores = shown.astype(float) + 1, all_scores[shown]
    points = Points(all_scores, residuals[order], fit.design.rows[order])
    note = _("Normal residuals mostly keep inside the {level} pointwise band of the Q-Q plot.")
    marks = (
        Band(
            scores,
            *normal_envelope(ranks, n, fit.level),
            role=Role.CONFIDENCE,
            note=note.format(level=percent(fit.level)),
        ),
        Line(scores[[0, -1]], scores[[0, -1]], role=Role.REFERENCE),
        sample(points, shown),
    )
    return Plot(Axis(_("Normal quantile")), Axis(_("Studentized residual")), marks)


def histogram(fit: LinearModel) -> Plot:
    """Of the standardized residuals, with the counts that the standard normal distribution expects."""
    residuals = fit.cases.standardized
    reach = max(float(np.abs(residuals).max()), 3.0)
    width = (1.0 if fit.n < 30 else 0.5 if fit.n < 1000 else 0.25) * np.ceil(reach / 10)
    edges = width * np.arange(-np.ceil(reach / width), np.ceil(reach / width) + 1)
    counts, x = np.histogram(residuals, edges)[0], np.linspace(edges[0], edges[-1], 401)
    marks = (
        Bars(edges[1:] - width / 2, 0.0 * counts, 1.0 * counts, 0.94 * width, False, role=Role.REFERENCE),
        Line(x, fit.n * width * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), role=Role.FIT),
    )
    return Plot(Axis(_("Standardized residual")), Axis(_("Frequency"), whole_numbers=True), marks)


def normal_probabilities(fit: LinearModel, most: int) -> Plot:
    """Φ of each standardized residual against Blom's share for its rank, (i − 3/8)/(n + 1/4)."""
    places = np.unique(np.linspace(0, fit.n - 1, min(fit.n, most)).round().astype(np.intp))
    order, ends = np.argsort(fit.cases.standardized), np.array([0.0, 1.0])
    shares, expected = (
        (np.arange(fit.n) + 5 / 8) / (fit.n + 1 / 4),
        special.ndtr(fit.cases.standardized[order]),
    )
    return Plot(
        Axis(_("Observed cumulative probability"), span=(0, 1)),
        Axis(_("Expected cumulative probability"), span=(0, 1)),
        (
            Line(ends, ends, role=Role.REFERENCE),
            sample(Points(shares, expected, fit.design.rows[order]), places),
        ),
    )


def leverage(fit: LinearModel, most: int) -> Plot:
    """A Cook's distance D lies where the studentized residual is ±√(Dk(1 − h)/h). The top three are named."""
    cases, k = fit.cases, fit.size + fit.spec.intercept
    h = np.linspace(0, min(1.2 * cases.leverage.max(), 1) or 1, 101)[1:]
    contours = [
        Line(h, sign * np.sqrt(distance * k * (1 - h) / h), role=Role.REFERENCE)
        for distance in COOK_CONTOURS
        for sign in (1, -1)
    ]
    points = most_influential_named(
        Points(cases.leverage, cases.studentized, fit.design.rows), cases.cooks_d, most
    )
    return Plot(Axis(_("Leverage")), Axis(_("Studentized residual")), (*contours, points))


def added_variables(fit: LinearModel, regressors: list[Regressor], most: int) -> list[Plot]:
    plots, others = [], _("{name} | others")
    pairs = fit.added_variables(regressors)
    for regressor, (x, y) in zip(regressors, pairs, strict=True):
        ends = np.array([x.min(), x.max()])
        marks = (
            scatter(x, y, fit.design.rows, most),
            Line(ends, fit.estimates[regressor].value * ends, role=Role.FIT),
        )
        labels = names.coefficient(fit.design, regressor), names.response(fit.design)
        axes = (Axis(others.format(name=label)) for label in labels)
        plots.append(Plot(next(axes), next(axes), marks))
    return plots


def _residual_axis(fit: LinearModel) -> Axis:
    return Axis(_("Weighted residual") if fit.spec.weights else _("Residual"))


def _with_smooth(fit: LinearModel, x: Floats, y: Floats, most: int) -> list[Mark]:
    points = scatter(x, y, fit.design.rows, most)
    # Equal fitted values can differ in their last bits.
    if len(np.unique(np.round((points.x - x.min()) / (np.ptp(x) or 1), 9))) < _SMOOTH_NEEDS_VALUES:
        return [points]
    defined = np.isfinite(y)
    return [points, Line(*smooth(x[defined], y[defined]), role=Role.SMOOTH)]
