"""How a model's other columns bear on some of its coefficients, worked from its R factor alone."""

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.linear.qr import Factored

MOST_PARTNERS = 4
# The partners named account for this share of the log of the VIF.
ACCOUNTED = 0.75
# A term that by itself halves what is left of the columns is a partner too, whoever was chosen first.
CLOSE = np.log(2)


def shifts(solution: Factored, own: list[int]) -> Floats:
    """Entry [i, j] is b_j times the slope of x_j on the i-th of the `own` columns, given the others of them.

    Over the columns that are not `own`, a row adds up to the unadjusted estimate less the adjusted one.
    """
    first = int(solution.intercept)
    basis, r_factor = np.linalg.qr(solution.r_factor[:, [0] * first + own])
    slopes: Floats = np.linalg.solve(r_factor, basis.T @ solution.r_factor)[first:]
    return slopes * solution.coefficients


def overlapping(solution: Factored, own: list[int], others: list[list[int]]) -> list[int]:
    """Which of the `others` explain most of the `own` columns, chosen one at a time, strongest first."""
    columns = solution.r_factor[int(solution.intercept) :]
    start = _log_volume(columns[:, own])
    everything = -_log_volume(solution.r_inverse[own].T)
    left = _log_volumes_left(columns, own, others)
    close = [int(i) for i in np.argsort(start - left)[::-1] if start - left[i] >= CLOSE * len(own)]
    chosen: list[int] = []
    for _place in range(min(MOST_PARTNERS, len(others))):
        chosen.append(int(left.argmin()))
        if start - left.min() >= ACCOUNTED * (start - everything):
            break
        columns = _cleared(columns, columns[:, others[chosen[-1]]])
        left = _log_volumes_left(columns, own, others)
        left[chosen] = np.inf
    return list(dict.fromkeys(chosen + close))[:MOST_PARTNERS]


def _log_volumes_left(columns: Floats, own: list[int], others: list[list[int]]) -> Floats:
    """Of the `own` columns, cleared of each of the others in turn. Terms of one width go together."""
    left, widths = np.empty(len(others)), np.array([len(other) for other in others])
    for width in np.unique(widths):
        terms = np.flatnonzero(widths == width)
        blocks = columns.T[np.array([others[term] for term in terms])].mT
        left[terms] = _log_volume(_cleared(columns[:, own], blocks))
    return left


def _cleared(columns: Floats, of: Floats) -> Floats:
    basis = np.linalg.qr(of).Q
    cleared: Floats = columns - basis @ (basis.mT @ columns)
    return cleared


def _log_volume(columns: Floats) -> Floats:
    lengths = np.abs(np.linalg.diagonal(np.linalg.qr(columns, mode="r")))
    return np.asarray(np.log(lengths.clip(np.finfo(float).tiny)).sum(axis=-1))
