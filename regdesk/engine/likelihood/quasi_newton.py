"""Many fits at once, each from a good guess at its covariance, which BFGS updates then improve.

A score costs a small part of what an information matrix does, so that is found only where progress is slow.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.interface import Batch
from regdesk.engine.likelihood.newton import SEPARATED, STRIDE, maximize, shortened
from regdesk.engine.likelihood.subspaces import RIDGE, Dense, Subspaces, inverse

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
# A step that fails is shortened by a stride. A fit whose step must be shorter than this is made alone.
SHORTEST = STRIDE**-3


@dataclass(eq=False)
class _Fits:
    """The fits under way, in the coordinates of their subspaces. `origin` is where information was found."""

    spaces: Subspaces
    position: Indices
    sample: Indices
    origin: Floats
    covariance: Floats
    here: Floats
    deviance: Floats
    score: Floats
    last_gain: Floats
    length: Floats
    stale: Mask

    def take(self, chosen: Mask) -> Self:
        arrays = (getattr(self, field.name)[chosen] for field in fields(self)[1:])
        return type(self)(self.spaces.take(chosen), *arrays)

    def evaluate(self, batch: Batch, point: Floats) -> tuple[Floats, Floats]:
        deviance, score = batch.evaluate(self.sample, self.spaces.expand(point))
        return deviance, self.spaces.project(score)

    def next_step(self, tolerance: float | Floats) -> tuple[Floats, Floats, Mask]:
        """The step, its expected gain, and whether that can be trusted: it errs by about √(rate of fall)."""
        step = np.matvec(self.covariance, self.score)
        gain = np.vecdot(self.score, step)
        rate = np.fmin(np.abs(gain / self.last_gain), 1).clip(FASTEST)
        return step, gain, np.abs(gain) * np.sqrt(rate) < tolerance

    def refresh(self, batch: Batch, stale: Mask) -> None:
        spaces = self.spaces.take(stale)
        self.origin[stale] = spaces.expand(self.here[stale])
        self.covariance[stale] = inverse(spaces.information(batch, self.sample[stale], self.here[stale]))
        # A diverging fit gains little with each step, and would go on at a reach of 1 for dozens of them.
        step = np.matvec(self.covariance[stale], self.score[stale])
        gain, reach = np.vecdot(step, self.score[stale]), batch.reach(spaces.expand(step), 0.9)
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


def maximize_all(
    batch: Batch,
    samples: Indices,
    spaces: Subspaces,
    near: tuple[Floats, Floats, Floats],
    tolerance: float,
    checked: bool = True,
) -> tuple[Floats, Floats]:
    """Each fit's coefficients, and its deviance to about the tolerance: the limit, if it diverges.

    It starts at the best of the quadratic that is given `near` it by some coefficients, their score and their
    information. If `checked`, a fit that ends far from there is confirmed by its own information.
    """
    fits = _start(batch, samples, spaces, *near)
    coefficients, deviances = np.empty_like(fits.origin), np.full(len(samples), np.nan)
    for _iteration in range(MAX_ITERATIONS):
        step, gain, converged = fits.next_step(tolerance)
        stale = fits.stale | ((gain > SLOW * fits.last_gain) & (gain < DISTANT)) | (gain < 0)
        if checked and converged.any():
            travelled = fits.spaces.expand(fits.here) - fits.origin
            reach = np.zeros(len(gain))
            reach[converged] = batch.reach(travelled[converged], NEAR)
            stale |= reach > FAR
            converged = fits.next_step(tolerance * np.exp(NEAR - reach.clip(NEAR, FAR)))[2]
        if stale.any():
            fits.refresh(batch, stale)
            step, gain, confirmed = fits.next_step(tolerance)
            converged = np.where(stale, confirmed, converged)
        separated = fits.deviance < SEPARATED
        solved = converged | separated
        if solved.any():
            ends = fits.spaces.expand(fits.here + step * ~separated[:, None])
            coefficients[fits.position[solved]] = ends[solved]
            deviances[fits.position[solved]] = np.where(separated, 0, fits.deviance - gain)[solved]
        going = ~solved & (fits.length >= SHORTEST)
        if not going.any():
            break
        fits = fits if going.all() else fits.take(going)
        fits.try_step(batch, step[going], gain[going])
    for i in np.flatnonzero(np.isnan(deviances)):
        coefficients[i], deviances[i] = _alone(batch, samples[i], spaces.basis(int(i)))
    return coefficients, deviances


def _start(
    batch: Batch, samples: Indices, spaces: Subspaces, origin: Floats, score: Floats, information: Floats
) -> _Fits:
    count, covariance = len(samples), inverse(spaces.restrict(information))
    shape, pull = (count, batch.z.shape[1]), np.matvec(information, origin) + RIDGE * origin + score
    here = np.matvec(covariance, spaces.project(np.broadcast_to(pull, shape)))
    origin = np.broadcast_to(origin, shape).copy()
    deviance, score = batch.evaluate(samples, spaces.expand(here))
    state = here, deviance, spaces.project(score), np.full(count, np.nan), np.ones(count)
    fits = _Fits(spaces, np.arange(count), samples, origin, covariance, *state, np.zeros(count, bool))
    if (astray := ~(deviance <= batch.null_deviances[samples] + 1)).any():
        fits.here[astray] = spaces.take(astray).coordinates(batch.null_coefficients[samples[astray]])
        fits.deviance[astray], fits.score[astray] = fits.take(astray).evaluate(batch, fits.here[astray])
        fits.stale = astray
    return fits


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
    start = Dense(basis).coordinates(batch.null_coefficients[sample])
    best = maximize(batch.likelihood_of(sample), batch.z[rows] @ basis, start)
    return basis @ best.coefficients, best.limit
