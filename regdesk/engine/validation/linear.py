"""The performance of a linear model."""

from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import t_critical
from regdesk.engine.likelihood.concordance import dense_ranks
from regdesk.engine.validation import grids, recalibration
from regdesk.engine.validation.errors import UNDEFINED, Errors
from regdesk.engine.validation.measures import ByMetric, Measures, Predicted, counts_of, where_varied
from regdesk.records.performance import Grid, Metric, Performance


class LinearMeasures(Measures):
    """The measures of predictions of a continuous outcome.

    R² = 1 − SSE/SST about the cases' own mean, RMSE = √(SSE/n), the slope of y on ŷ, and mean(y − ŷ). With
    precision weights, every mean is weighted.
    """

    def __init__(self, y: Floats, weights: Floats | None, errors: Errors) -> None:
        self._y, self.errors = y, errors
        self._weights = np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
        self._centre = float(self._weights @ y)

    def grid(self, predicted: Predicted, asked: Grid) -> Grid:
        eta = predicted.eta
        return replace(asked, points=grids.span_of(eta), knots=grids.knots_for(eta - self._centre, len(eta)))

    def performance(self, predicted: Predicted, grid: Grid) -> Performance:
        weights, errors, residuals = self._weights, self.errors, self._y - predicted.eta
        squares = (self._y - self._centre) ** 2
        bias, mse, variance = (float(weights @ each) for each in (residuals, residuals**2, squares))
        unexplained = mse / variance if variance else np.nan
        unexplained_influence = weights * (residuals**2 - unexplained * squares) / (variance or np.nan)
        share, se, low, high = errors.positive(unexplained, unexplained_influence)
        rmse = np.sqrt(mse)
        eta, points = predicted.eta - self._centre, grid.points - self._centre
        curve = self._regression(eta, grid.knots, grids.curve_basis(points, grid.knots).T)
        metrics = {
            Metric.R2: np.array([1 - share, se, 1 - high, 1 - low]),
            Metric.RMSE: errors.positive(rmse, weights * (residuals**2 - mse) / (2 * rmse or np.nan)),
            Metric.SLOPE: self._regression(eta, (), np.array([[0.0, 1]]))[0],
            Metric.INTERCEPT: errors.symmetric(bias, weights * (residuals - bias)),
            Metric.CALIBRATION: curve[None] + self._centre * np.array([1, 0, 1, 1]),
        }
        return Performance(len(eta), None, metrics, grid, grid.points[None])

    def optimism(self, rows: Indices, eta: Floats, grid: Grid) -> ByMetric:
        eta, y = eta - self._centre, self._y - self._centre
        basis, residuals = grids.curve_basis(eta, grid.knots), y - eta
        points = grids.curve_basis(grid.points - self._centre, grid.knots)

        def measured(weights: Floats) -> ByMetric:
            weights = weights / weights.sum(axis=1, keepdims=True)
            mse, variance = np.vecdot(weights, residuals**2), weights @ y**2 - (weights @ y) ** 2
            line, curve = (recalibration.least_squares(each, y, weights) for each in (basis[:, :2], basis))
            return {
                Metric.R2: 1 - mse / variance,
                Metric.RMSE: np.sqrt(mse),
                Metric.SLOPE: where_varied(eta, line[:, 1]),
                Metric.INTERCEPT: np.vecdot(weights, residuals),
                Metric.CALIBRATION: where_varied(eta, curve @ points)[:, None],
            }

        own, original = measured(counts_of(rows, len(y)) * self._weights), measured(self._weights[None])
        return {metric: own[metric] - original[metric] for metric in own}

    def _regression(self, eta: Floats, knots: tuple[float, ...], at: Floats) -> Floats:
        """Combinations of the coefficients of y on a spline of η, with t intervals."""
        roots, errors = np.sqrt(self._weights), self.errors
        x, y = (grids.curve_basis(eta, knots) * roots).T, (self._y - self._centre) * roots
        if not dense_ranks(eta).any() or (df := len(y) - x.shape[1]) < 1:
            return np.tile(UNDEFINED, (len(at), 1))
        q, r = np.linalg.qr(x)
        along, residuals = np.linalg.solve(r.T, at.T).T, y - q @ (y @ q)
        estimates = along @ (y @ q)
        if errors.clusters is not None:
            return errors.around(estimates, np.array([errors.se(q @ each * residuals) for each in along]))
        se = np.linalg.norm(along, axis=1) * np.linalg.norm(residuals) / np.sqrt(df)
        margin = t_critical(errors.level, df) * se
        return np.column_stack([estimates, se, estimates - margin, estimates + margin])
