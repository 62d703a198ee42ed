"""Regressions of many chains at once, each with a draw from the posterior of its coefficients.

`x` is by [chain, column, row]. Its first column is the constant, and the others are standardized.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from regdesk.arrays import Floats

# The prior is worth so many rows, which gives each independent direction an SD of 2.
PRIOR_ROWS = 0.25
CONSTANT_PRECISION = 0.01
# For each row. It lets collinear columns share a coefficient.
LEAST_RIDGE = 1e-8
MOST_STEPS = 25
LONGEST_STEP = 2.0
LARGEST_EXPONENT = 30

# From the linear predictor, each row's mean and variance.
Moments = Callable[[Floats], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Draw:
    """A regression's coefficients by [chain, column]: the posterior's mode, and those drawn."""

    mode: Floats
    drawn: Floats


def prior_precision(covariance: Floats, informative: float, rows: int) -> Floats:
    """A weak normal prior, as Zellner's, that keeps estimates finite under separation.

    Its ridge matters only where the `informative` rows or events are about as few as the columns.
    """
    size = len(covariance)
    ridge = (size / max(informative, 1)) ** 2 + LEAST_RIDGE * rows
    precision = PRIOR_ROWS * covariance + ridge * np.eye(size)
    precision[0, 0] = CONSTANT_PRECISION
    return precision


def predicted(x: Floats, coefficients: Floats) -> Floats:
    return np.asarray((coefficients[:, None] @ x)[:, 0])


def draw_linear(x: Floats, y: Floats, count: int, prior: Floats, rng: Generator) -> tuple[Draw, Floats]:
    """Draw a linear regression's coefficients and variance.

    With σ² = RSS/χ², and b from N(b̂, σ²(XᵀX)⁻¹). All but `count` rows are zero in x and y.
    """
    products = np.matvec(x, y)
    mode, noise = _solved(x @ x.mT + prior, products, rng)
    rss = (np.vecdot(y, y) - np.vecdot(mode, products)).clip(LEAST_RIDGE)
    variance = rss / rng.chisquare(max(count - x.shape[1], 1), len(x))
    return Draw(mode, mode + np.sqrt(variance)[:, None] * noise), variance


def draw_generalized(
    x: Floats, y: Floats, moments: Moments, start: Floats, prior: Floats, rng: Generator
) -> Draw:
    """Draw a canonical-link model's coefficients, from the normal approximation at the mode.

    Newton's method stops after a step that is no longer than a draw is likely to be. From the mode of the
    round before, the first step usually is.
    """
    mode = start
    for _step in range(MOST_STEPS):
        mean, variance = moments(predicted(x, mode))
        score = np.matvec(x, y - mean) - mode @ prior
        weighted = x * np.sqrt(variance)[:, None]
        step, noise = _solved(weighted @ weighted.mT + prior, score, rng)
        mode = mode + step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / LONGEST_STEP, 1)
        if np.vecdot(step, score).max() < x.shape[1]:
            break
    return Draw(mode, mode + noise)


def draw_logistic(
    x: Floats, event: Floats, included: Floats, last: Draw | None, covariance: Floats, rng: Generator
) -> Draw:
    """Draw a logistic regression's coefficients.

    The `included` rows have 1 where the others have 0. An `event` is 1, and always included.
    """

    def moments(eta: Floats) -> tuple[Floats, Floats]:
        risks = expit(eta) * included
        return risks, risks * (1 - risks)

    events, others = (each.sum(axis=-1).mean() + 0.5 for each in (event, included - event))
    start = last.mode if last else constant_only(x, np.log(events / others))
    prior = prior_precision(covariance, min(events, others), x.shape[2])
    return draw_generalized(x, event, moments, start, prior, rng)


def constant_only(x: Floats, constant: float) -> Floats:
    coefficients = np.zeros(x.shape[:2])
    coefficients[:, 0] = constant
    return coefficients


def bounded_exp(eta: Floats) -> Floats:
    return np.asarray(np.exp(eta.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT)))


def _solved(precision: Floats, vector: Floats, rng: Generator) -> tuple[Floats, Floats]:
    """P⁻¹v, and a draw from N(0, P⁻¹), which is P⁻¹Lz where P = LLᵀ."""
    noise = np.matvec(np.linalg.cholesky(precision), rng.standard_normal(vector.shape))
    both = np.asarray(np.linalg.solve(precision, np.stack([vector, noise], axis=2)), float)
    return both[..., 0], both[..., 1]
