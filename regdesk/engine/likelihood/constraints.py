"""The best fits in which some combinations of a fitted model's coefficients are held at 0."""

from collections.abc import Sequence

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import Maximum, Objective, maximize, precision
from regdesk.engine.likelihood.quasi_newton import MOST_CELLS, maximize_all
from regdesk.engine.likelihood.subspaces import Dense, covariance_of


def constrained_deviances(
    likelihood: Likelihood, z: Floats, objective: Objective, best: Maximum, constraints: Sequence[Floats]
) -> Floats:
    """Each of the constraints has a row for each combination, and these are independent."""
    deviances, null = np.full(len(constraints), best.deviance), likelihood.null_coefficients(z)
    at, together = best.derivatives, []
    for i, rows in enumerate(constraints):
        if not len(rows):
            continue
        # A batch has no penalty, and relies on the null model's being among those allowed.
        if objective is likelihood and not (likelihood.intercept and rows[:, 0].any()):
            together.append(i)
            continue
        free = _free(rows)[:, len(rows) :]
        starts = (
            free @ (covariance_of(free, at.information) @ (best.coefficients @ at.information @ free)),
            free @ (null @ free),
        )
        start = min(starts, key=lambda each: likelihood.deviance(z @ each))
        deviances[i] = maximize(objective, z, start, free).deviance
    if together:
        batch, size = likelihood.batch(z), max(1, MOST_CELLS // z.shape[1] ** 2)
        for done in range(0, len(together), size):
            some = together[done : done + size]
            directions = np.array([_free(constraints[i]) for i in some])
            near = best.coefficients, at.score, at.information
            deviances[some] = maximize_all(
                batch, np.zeros(len(some), np.intp), Dense(directions), near, precision(likelihood.n)
            )[1]
    return deviances


def _free(rows: Floats) -> Floats:
    """A column of zeros for each row, and then an orthonormal basis of what the rows leave free."""
    basis: Floats = np.linalg.qr(rows.T, mode="complete").Q
    basis[:, : len(rows)] = 0
    return basis
