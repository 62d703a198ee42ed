"""Newton's method with step halving, for any concave log-likelihood."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from regdesk.arrays import Floats, Mask, spans

BLOCK_ROWS = 2048
MAX_ITERATIONS = 200
MAX_HALVINGS = 40
# A step is the last if it is expected to lower the deviance by less than this for each case.
CONVERGED = 1e-13
# The information of orthonormal columns has rounding errors up to this size.
NOISE = 1e-14
# Below 2 ln 2 every outcome is predicted rightly, so larger coefficients take the deviance to 0.
SEPARATED = 1.0
# A diverging fit gains only a factor of e with each step, so it takes this many at once.
STRIDE = 4


class NotConverged(ArithmeticError):
    """The deviance was still falling after the last iteration."""


@dataclass(frozen=True, eq=False)
class Derivatives:
    """−2 ln L, with the gradient of ln L and the negative of its Hessian."""

    deviance: float
    score: Floats
    information: Floats


class Objective(Protocol):
    n: int

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives: ...


@dataclass(frozen=True, eq=False)
class Maximum:
    """If it `diverges`, no finite maximum exists, and the deviance is the limit that it approaches."""

    coefficients: Floats
    derivatives: Derivatives
    diverges: bool

    @property
    def deviance(self) -> float:
        return self.derivatives.deviance

    @property
    def limit(self) -> float:
        """The deviance, and exactly 0 under complete separation."""
        return self.deviance if self.deviance >= SEPARATED else 0.0


def precision(n: int) -> float:
    """The error allowed in the deviance of n cases."""
    return CONVERGED * max(n, 100)


def maximize(
    objective: Objective,
    x: Floats,
    start: Floats,
    directions: Floats | None = None,
    deviance_only: bool = False,
) -> Maximum:
    """Move from `start` within the span of `directions`, or freely. They and x have orthonormal columns.

    Along a direction in which the likelihood rises for ever, the information is at most the gain that
    Newton's step expects. So a maximum is finite if every eigenvalue exceeds that gain. At a finite one the
    gain soon falls below them all, while under separation it only falls by a factor of e at each step.

    For `deviance_only`, the information may be that of a step earlier.
    """
    basis = np.eye(len(start)) if directions is None else directions
    coefficients, here, gain = start, objective.derivatives(x, start), math.inf
    tolerance = precision(objective.n)
    for _iteration in range(MAX_ITERATIONS):
        values, vectors = np.linalg.eigh(basis.T @ here.information @ basis)
        moves = here.score @ basis @ vectors / np.abs(values).clip(NOISE / 100)
        step = basis @ (vectors @ moves)
        gain, last_gain = float(here.score @ step), gain
        least = values.min(initial=math.inf)
        diverges = bool(least <= 4 * gain + NOISE)
        if least > NOISE:
            last = gain < tolerance and (not diverges or gain > last_gain / 10)
        else:
            # Once rounding hides the information, steps soon stop making headway.
            last = gain < tolerance or last_gain * 0.8 < gain < math.sqrt(CONVERGED)
        # The information changes by about the step's reach in η, and the gain errs by that share of itself.
        reach = np.abs(x @ step).max() if last or deviance_only else math.inf
        if (last and reach < 50 * tolerance) or (deviance_only and not diverges and gain * reach < tolerance):
            there = Derivatives(here.deviance - gain, here.score - here.information @ step, here.information)
            return Maximum(coefficients + step, there, diverges)
        if diverges and max(last_gain / 10, math.exp(STRIDE) * tolerance) < gain < min(last_gain, SEPARATED):
            moves[(values > NOISE) & (values <= 4 * gain)] *= STRIDE
            step = basis @ (vectors @ moves)
        step = shortened(step, coefficients, objective.n)
        rounding = 1e-14 * here.deviance + 1e-16 * math.sqrt(objective.n) * np.linalg.norm(coefficients)
        for length in 0.5 ** np.arange(1 if last else MAX_HALVINGS):
            there = objective.derivatives(x, coefficients + length * step)
            # With enormous counts, rounding hides the last gains from the deviance but not from the score.
            arrived = gain < math.sqrt(CONVERGED) and abs(there.score @ step) < gain / 100
            if arrived or there.deviance <= here.deviance + rounding + tolerance:
                coefficients, here = coefficients + length * step, there
                break
        else:
            last = True
        if last:
            return Maximum(coefficients, here, diverges)
    raise NotConverged


def shortened(step: Floats, coefficients: Floats, n: int) -> Floats:
    """Where information is all but gone, a step is cut to about what doubles the linear predictors."""
    longest = 2 * math.sqrt(n) + np.linalg.norm(coefficients, axis=-1, keepdims=True)
    cut: Floats = step * (longest / np.maximum(np.linalg.norm(step, axis=-1, keepdims=True), longest))
    return cut


def infinite_coefficients(combinations: Floats, score: Floats, information: Floats) -> Mask:
    """Which combinations of a converged fit's coefficients owe variance to directions in which it diverges.

    Fits may be stacked.
    """
    values, vectors = np.linalg.eigh(information)
    values = values.clip(NOISE)
    gain = np.sum(np.vecmat(score, vectors) ** 2 / values, axis=-1, keepdims=True)
    variances = (combinations @ vectors) ** 2 / values[..., None, :]
    infinite: Mask = np.matvec(variances, values <= 100 * gain + NOISE) > 1e-3 * variances.sum(axis=-1)
    return infinite


def cross_products(x: Floats, weights: Floats) -> Floats:
    """XᵀWX, for weights that are not negative."""
    total, used = np.zeros((x.shape[1],) * 2), np.flatnonzero(weights != 0)
    roots = np.sqrt(weights[used], dtype=x.dtype)[:, None]
    for rows in spans(len(used), BLOCK_ROWS):
        block = x[rows] * roots[rows] if len(used) == len(x) else x.take(used[rows], axis=0) * roots[rows]
        total += block.T @ block
    return total
