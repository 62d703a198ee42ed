"""Regressions of the outcome on a linear predictor, for the predictors of many resamples at once."""

from collections.abc import Callable

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.cox_batch import CoxBatch
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT

MAX_ITERATIONS = 30
# A step that moves no linear predictor further than this is the last, and errs by under half its square.
LAST_REACH = 0.05
# One that moves some further than this may overshoot, and is cut to a length that cannot.
SAFE_REACH = 1.5
# Keeps the step of a coefficient that the cases do not determine at 0.
RIDGE = 1e-9

# The score and information of these fits, at these changes in their linear predictors.
Derivatives = Callable[[Indices | slice, Floats], tuple[Floats, Floats]]


def least_squares(basis: Floats, y: Floats, weights: Floats) -> Floats:
    """The coefficients of each `basis`, which are indexed [fit, column, case]."""
    weighted = basis * weights[:, None]
    return _solve(weighted @ basis.mT, weighted @ y)


def logistic(basis: Floats, offsets: Floats, event: Mask, counts: Floats) -> tuple[Floats, Mask]:
    """The coefficients of each basis beside its offset, and whether they are finite."""

    def derivatives(fits: Indices | slice, changes: Floats) -> tuple[Floats, Floats]:
        own, risks = basis[fits], risks_at(offsets[fits] + changes)
        variances = counts[fits] * risks * (1 - risks)
        return np.matvec(own, counts[fits] * (event - risks)), (own * variances[:, None]) @ own.mT

    return _newton(derivatives, basis)


def cox_slopes(batch: CoxBatch, samples: Indices, eta: Floats) -> Floats:
    """The coefficient of each centred linear predictor in its sample of the batch, or NaN if infinite."""

    def derivatives(fits: Indices | slice, changes: Floats) -> tuple[Floats, Floats]:
        own, x = samples[fits], eta[fits]
        risk = relative_risks(x + changes)
        totals, first, second = batch.sums(own, risk, risk * x, risk * x * x)
        real, means = batch.real[own], first / totals
        score = np.vecdot(real, np.take_along_axis(x, batch.event_cases[own], 1) - means)
        return score[:, None], np.vecdot(real, second / totals - means**2)[:, None, None]

    changes, finite = _newton(derivatives, eta[:, None])
    return np.where(finite, 1 + changes[:, 0], np.nan)


def risks_at(log_odds: Floats) -> Floats:
    """The logistic function, which this way takes a third of the time of scipy's."""
    return 1 / (1 + relative_risks(-log_odds))


def relative_risks(eta: Floats) -> Floats:
    return np.asarray(np.exp(eta.clip(-LARGEST_EXPONENT / 2, LARGEST_EXPONENT / 2)))


def _newton(derivatives: Derivatives, basis: Floats) -> tuple[Floats, Mask]:
    """From 0. Information changes by at most exp(r) over a step of reach r, so ln(1 + r)/r of it gains."""
    coefficients, changes = np.zeros(basis.shape[:2]), np.zeros(basis.shape[::2])
    going = np.ones(len(basis), bool)
    for _iteration in range(MAX_ITERATIONS):
        fits = slice(None) if going.all() else np.flatnonzero(going)
        score, information = derivatives(fits, changes[fits])
        step = _solve(information, score)
        moves = np.einsum("fk,fkc->fc", step, basis[fits])
        reach = np.abs(moves).max(axis=1, keepdims=True)
        length = np.where(reach > SAFE_REACH, np.log1p(reach) / reach.clip(SAFE_REACH), 1)
        coefficients[fits] += length * step
        going[fits] = reach[:, 0] > LAST_REACH
        if not going.any():
            break
        changes[fits] += length * moves
    return coefficients, ~going


def _solve(information: Floats, score: Floats) -> Floats:
    identity = np.eye(score.shape[1])
    steadied = information * (1 + RIDGE * identity) + RIDGE**3 * identity
    return np.asarray(np.linalg.solve(steadied, score[..., None])[..., 0])
