"""Pearson's and Spearman's correlation of each pair, on the rows complete in both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.blas import one_blas_thread
from regdesk.engine.distributions import normal_critical, t_p
from regdesk.engine.linear.qr import EXACT
from regdesk.rounding import tied

NEARLY_ONE = 0.99
# Below this coefficient of variation, a column may be constant but for rounding.
SAFE_VARIATION = 1e-10
# Fieller, Hartley and Pearson: the variance of Fisher's z is this much larger for ranks.
RANK_VARIANCE = 1.06


@dataclass(frozen=True)
class SumsOfSquares:
    """l_xx = Σw(x − x̄)², l_xy = Σw(x − x̄)(y − ȳ) and l_yy, about the weighted means."""

    x_mean: float
    y_mean: float
    lxx: float
    lxy: float
    lyy: float


@dataclass(frozen=True)
class Correlation:
    n: int
    covariance: float = np.nan
    r: float = np.nan
    t: float = np.nan
    p: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def df(self) -> int:
        return max(self.n - 2, 0)


def sums_of_squares(x: Floats | Mask, y: Floats, weights: Floats | None = None) -> SumsOfSquares:
    dx, dy = _deviations(x, weights), _deviations(y, weights)
    wx, wy = (dx, dy) if weights is None else (weights * dx, weights * dy)
    means = float(np.average(x, weights=weights)), float(np.average(y, weights=weights))
    return SumsOfSquares(*means, float(wx @ dx), float(wx @ dy), float(wy @ dy))


def correlate(x: Floats, y: Floats, level: float) -> Correlation:
    """r = l_xy/√(l_xx·l_yy), t = r√((n − 2)/(1 − r²)), and the interval by Fisher's z."""
    complete = ~(np.isnan(x) | np.isnan(y))
    if not complete.all():
        x, y = x[complete], y[complete]
    n = len(x)
    if n < 2:
        return Correlation(n)
    dx, dy = _deviations(x, None), _deviations(y, None)
    lxx, lxy, lyy = float(dx @ dx), float(dx @ dy), float(dy @ dy)
    covariance = lxy / (n - 1)
    if not (lxx and lyy):
        return Correlation(n, covariance)
    r = lxy / (lxx**0.5 * lyy**0.5)
    # Near ±1, the residuals keep the digits that 1 − r² loses.
    rss = lyy * (1 - r * r) if abs(r) < NEARLY_ONE else float(np.sum((dy - lxy / lxx * dx) ** 2))
    # A line is exact if it is so either way round, since either column's rounding may be all that is left.
    if n == 2 or rss / lyy <= EXACT**2 * max(float(x @ x) / lxx, float(y @ y) / lyy):
        return Correlation(n, covariance, float(np.sign(r)))
    return _tested(n, covariance, min(max(r, -1.0), 1.0), rss / lyy, level)


def correlate_all(columns: Sequence[Floats], level: float) -> list[Correlation]:
    """Every pair, in order, from one pass over the rows. A pair that would lose digits is redone alone."""
    means = np.array([np.nansum(column) / (np.count_nonzero(~np.isnan(column)) or 1) for column in columns])
    counts, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    for rows in spans(len(columns[0])):
        block = np.array([column[rows] for column in columns]) - means[:, None]
        gaps = np.isnan(block)
        block[gaps] = 0
        # Entry [i, j] is of column i, on the rows where column j is present too.
        present = 1.0 - (gaps.T if gaps.any() else gaps.T[:, :1])
        with one_blas_thread():
            counts += present.T @ present
            sums += block @ present
            squares += block**2 @ present
            products += block @ block.T

    with np.errstate(divide="ignore", invalid="ignore"):
        spreads, products = squares - sums**2 / counts, products - sums * sums.T / counts
        r = products / np.sqrt(spreads) / np.sqrt(spreads.T)
        safe = (spreads > squares / 2) & (spreads > counts * (SAFE_VARIATION * means[:, None]) ** 2)
    safe &= safe.T & (np.abs(r) < NEARLY_ONE) & (counts > 2)
    pairs = []
    for i, j in combinations(range(len(columns)), 2):
        if safe[i, j]:
            n = int(counts[i, j])
            pairs.append(_tested(n, products[i, j] / (n - 1), r[i, j], 1 - r[i, j] ** 2, level))
        else:
            pairs.append(correlate(columns[i], columns[j], level))
    return pairs


def correlate_ranks(columns: Sequence[Floats], level: float) -> list[Correlation]:
    """Spearman's coefficient of every pair: Pearson's on the mid-ranks of the rows complete in both."""
    present = [~np.isnan(column) for column in columns]
    places = [np.unique(tied(column), return_inverse=True)[1] for column in columns]
    ranks = [np.where(has, _mid_ranks(place), np.nan) for has, place in zip(present, places, strict=True)]
    pairs = []
    for (i, j), pair in zip(combinations(range(len(columns)), 2), correlate_all(ranks, level), strict=True):
        if not np.array_equal(present[i], present[j]):
            both = present[i] & present[j]
            pair = correlate(_mid_ranks(places[i][both]), _mid_ranks(places[j][both]), level)
        low, high = _limits(pair.n, pair.t, level, RANK_VARIANCE)
        pairs.append(replace(pair, covariance=np.nan, low=low, high=high))
    return pairs


def _mid_ranks(places: Indices) -> Floats:
    """From each value's place among the distinct values."""
    ties = np.bincount(places)
    ranks: Floats = (np.cumsum(ties) - (ties - 1) / 2)[places]
    return ranks


def _tested(n: int, covariance: float, r: float, unexplained: float, level: float) -> Correlation:
    t = r * ((n - 2) / unexplained) ** 0.5
    return Correlation(n, covariance, r, t, float(t_p(t, n - 2)), *_limits(n, t, level))


def _limits(n: int, t: float, level: float, variance: float = 1) -> tuple[float, float]:
    if n <= 3:
        return np.nan, np.nan
    z, margin = np.arcsinh(t / (n - 2) ** 0.5), normal_critical(level) * (variance / (n - 3)) ** 0.5
    return np.tanh(z - margin), np.tanh(z + margin)


def _deviations(values: Floats | Mask, weights: Floats | None) -> Floats:
    """Shifting first makes a constant exactly zero, and keeps the digits of a timestamp."""
    deviations: Floats = np.subtract(values, values[0], dtype=float)
    deviations -= np.average(deviations, weights=weights)
    return deviations
