"""Guides for reading residual plots."""

import numpy as np
from scipy import special

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import normal_scores

SMOOTH_SPAN = 0.75
SMOOTH_POINTS = 40
SMOOTH_ROWS = 20_000


def smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Local straight lines with tricube weights over the nearest 75% of the points (loess of degree 1)."""
    if len(x) > SMOOTH_ROWS:
        chosen = np.random.default_rng(0).choice(len(x), SMOOTH_ROWS, replace=False)
        x, y = x[chosen], y[chosen]
    # Only at observed values: in a gap, a local line would run far from every point.
    grid = np.unique(np.quantile(x, np.linspace(0, 1, SMOOTH_POINTS), method="nearest"))
    offsets = x - grid[:, None]
    reach = np.quantile(np.abs(offsets), SMOOTH_SPAN, axis=1, method="higher", keepdims=True)
    # Where most points share one x, they alone are its neighbours.
    offsets /= np.maximum(1.001 * reach, 1e-9 * (np.ptp(x) or 1))
    weights = (1 - np.abs(offsets).clip(max=1) ** 3) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centre = np.sum(weights * offsets, axis=1)
    deviations = offsets - centre[:, None]
    # The small ridge levels the line where the neighbours share one x.
    slope = (weights * deviations) @ y / (np.sum(weights * deviations**2, axis=1) + 1e-6)
    return grid, weights @ y - slope * centre


def normal_envelope(ranks: Floats, n: int, level: float) -> tuple[Floats, Floats]:
    """The pointwise range of each order statistic of n normal values, from its beta distribution."""
    low, high = (
        special.ndtri(special.betaincinv(ranks, n + 1 - ranks, area))
        for area in ((1 - level) / 2, (1 + level) / 2)
    )
    return low, high


def normal_positions(n: int, most: int) -> tuple[Floats, Indices]:
    """The n normal scores, and which to show. Beyond `most` those are evenly spaced, so tails stay whole."""
    scores = normal_scores(np.arange(1.0, n + 1), n)
    if n <= most:
        return scores, np.arange(n)
    shown = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], most)).clip(max=n - 1))
    return scores, shown
