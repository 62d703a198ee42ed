"""Many fits at once, each from a good guess at its covariance, which BFGS updates then improve.

A score costs a small part of what an information matrix does, so that is found only where progress is slow.
Each fit moves within the span of its `directions`, which are orthonormal or zero and hold the null model.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.interface import Batch
from regdesk.engine.likelihood.newton import SEPARATED, maximize, shortened

# Fits are made this many cells of their covariances at a time.
MOST_CELLS = 2**19
MAX_ITERATIONS = 60
# Progress is slow when a step is expected to gain this share of what the last one was.
SLOW = 0.3
# A smaller share than this says more about a wild start than about convergence.
FASTEST = 1e-4
# With this much left to gain, new information would be out of date long before the maximum.
DISTANT = 100
# Information changes by at most the exponential of the reach. Up to the first of these it is a fair guide,
# and up to the second it is one if a fit converges further to make up for that.
NEAR, FAR = 3, 10
# Steps are lengthened and shortened by this factor. A fit whose step must be shorter still is made alone.
STRIDE = 4
SHORTEST = STRIDE**-3
# Keeps a covariance finite where separation has left no information.
RIDGE = 1e-13


@dataclass(eq=False)
class _Fits:
    """The fits under way, in the coordinates of their directions. `origin` is where information was found."""

    position: Indices
    sample: Indices
    directions: Floats
    origin: Floats
    covariance: Floats
    here: Floats
    deviance: Floats
    score: Floats
    last_gain: Floats
    length: Floats
    stale: Mask

    def take(self, chosen: Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def evaluate(self, batch: Batch, point: Floats) -> tuple[Floats, Floats]:
        deviance, score = batch.evaluate(self.sample, np.matvec(self.directions, point))
        return deviance, np.vecmat(score, self.directions)

    def next_step(self, tolerance: float | Floats) -> tuple[Floats, Floats, Mask]:
        """The step, its expected gain, and whether that can be trusted: it errs by about √(rate of fall)."""
        step = np.matvec(self.covariance, self.score)
        gain = np.vecdot(self.score, step)
        rate = np.fmin(np.abs(gain / self.last_gain), 1).clip(FASTEST)
        return step, gain, np.abs(gain) * np.sqrt(rate) < tolerance

    def refresh(self, batch: Batch, stale: Mask) -> None:
        directions = self.directions[stale]
        self.origin[stale] = np.matvec(directions, self.here[stale])
        _score, information = batch.derivatives(self.sample[stale], self.origin[stale])
        self.covariance[stale] = covariance_of(directions, information)
        # A diverging fit gains little with each step, and would go on at a reach of 1 for dozens of them.
        step = np.matvec(self.covariance[stale], self.score[stale])
        gain, reach = np.vecdot(step, self.score[stale]), batch.reach(np.matvec(directions, step))
        diverging = (gain < 1) & (reach > 0.9)
        self.length[stale] *= np.where(diverging & (self.length[stale] == 1), STRIDE, 1)

    def try_step(self, batch: Batch, step: Floats, gain: Floats) -> None:
        """Take each step that lowers the deviance. The others are to be tried shorter."""
        step = shortened(step, self.here, batch.rows.shape[1]) * self.length[:, None]
        deviance, score = self.evaluate(batch, self.here + step)
        better = deviance <= self.deviance * (1 + 1e-13)
        _update(self.covariance, step, np.where(better[:, None], self.score - score, 0))
        self.here[better] += step[better]
        self.deviance[better], self.score[better] = deviance[better], score[better]
        # The covariance is out of date after a stride, and suspect when a plain step first fails.
        self.stale = self.length == np.where(better, STRIDE, 1)
        self.last_gain = np.where(better, gain, np.nan)
        self.length = np.where(better, 1, self.length / STRIDE)


def covariance_of(directions: Floats, information: Floats, ridge: float = RIDGE) -> Floats:
    own = directions.mT @ information @ directions
    return np.asarray(np.linalg.inv(own + ridge * np.eye(own.shape[-1])), float)


def maximize_all(
    batch: Batch,
    samples: Indices,
    directions: Floats,
    near: tuple[Floats, Floats, Floats],
    tolerance: float,
    checked: bool = True,
) -> tuple[Floats, Floats]:
    """Each fit's coefficients, and its deviance to about the tolerance: the limit, if it diverges.

    It starts at the best of the quadratic that is given `near` it by some coefficients, their score and their
    information. If `checked`, a fit that ends far from there is confirmed by its own information.
    """
    fits = _start(batch, samples, directions, *near)
    coefficients, deviances = np.empty(directions.shape[:2]), np.full(len(samples), np.nan)
    for _iteration in range(MAX_ITERATIONS):
        step, gain, converged = fits.next_step(tolerance)
        stale = fits.stale | ((gain > SLOW * fits.last_gain) & (gain < DISTANT)) | (gain < 0)
        if checked and converged.any():
            travelled = np.matvec(fits.directions, fits.here) - fits.origin
            reach = np.zeros(len(gain))
            reach[converged] = batch.reach(travelled[converged])
            stale |= reach > FAR
            converged = fits.next_step(tolerance * np.exp(NEAR - reach.clip(NEAR, FAR)))[2]
        if stale.any():
            fits.refresh(batch, stale)
            step, gain, confirmed = fits.next_step(tolerance)
            converged = np.where(stale, confirmed, converged)
        separated = fits.deviance < SEPARATED
        solved = converged | separated
        if solved.any():
            ends = np.matvec(fits.directions, fits.here + step * ~separated[:, None])
            coefficients[fits.position[solved]] = ends[solved]
            deviances[fits.position[solved]] = np.where(separated, 0, fits.deviance - gain)[solved]
        going = ~solved & (fits.length >= SHORTEST)
        if not going.any():
            break
        fits = fits if going.all() else fits.take(going)
        fits.try_step(batch, step[going], gain[going])
    for i in np.flatnonzero(np.isnan(deviances)):
        coefficients[i], deviances[i] = _alone(batch, samples[i], directions[i])
    return coefficients, deviances


def _start(
    batch: Batch, samples: Indices, directions: Floats, origin: Floats, score: Floats, information: Floats
) -> _Fits:
    count, covariance = len(samples), covariance_of(directions, information)
    pull = np.matvec(information, origin) + RIDGE * origin + score
    here = np.matvec(covariance, np.vecmat(pull, directions))
    origin = np.broadcast_to(origin, directions.shape[:2]).copy()
    deviance, score = batch.evaluate(samples, np.matvec(directions, here))
    state = here, deviance, np.vecmat(score, directions), np.full(count, np.nan), np.ones(count)
    fits = _Fits(np.arange(count), samples, directions, origin, covariance, *state, np.zeros(count, bool))
    if (astray := ~(deviance <= batch.null_deviances[samples] + 1)).any():
        fits.here[astray] = within(directions[astray], batch.null_coefficients[samples[astray]])
        fits.deviance[astray], fits.score[astray] = fits.take(astray).evaluate(batch, fits.here[astray])
        fits.stale = astray
    return fits


def within(directions: Floats, coefficients: Floats) -> Floats:
    """The coordinates of coefficients that the directions span. These are orthonormal only in a resample."""
    inverse = covariance_of(directions, np.eye(directions.shape[-2]))
    return np.asarray(np.matvec(inverse, np.vecmat(coefficients, directions)))


def _update(covariance: Floats, step: Floats, fall: Floats) -> None:
    """BFGS, in place: the least change after which this fall in the score would call for this step."""
    curvature = np.vecdot(step, fall)
    scale = 1 / np.where(curvature > 0, curvature, np.inf)[:, None]
    called_for = np.matvec(covariance, fall)
    other = scale * (step * (1 + scale * np.vecdot(fall, called_for)[:, None]) / 2 - called_for)
    covariance += np.stack([step, other], axis=2) @ np.stack([other, step], axis=1)


def _alone(batch: Batch, sample: int, directions: Floats) -> tuple[Floats, float]:
    """Newton's method, for the rare fit that needs the range or the digits that a batch gives up."""
    rows, basis = batch.rows[sample], directions[:, directions.any(axis=0)]
    start = within(basis, batch.null_coefficients[sample])
    best = maximize(batch.likelihood_of(sample), batch.z[rows] @ basis, start)
    return basis @ best.coefficients, best.limit
