"""Dealing cases into folds, and judging each λ by them."""

from collections.abc import Generator

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.lasso.paths import Paths
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.records.selection import CrossValidation

# The path ends once the loss has stayed an SE above its least for so many steps.
PATIENCE = 10
# A brief fit also ends if the loss would have to fall this much more steeply than it has lately moved.
STEEPER = 2


def deal(outcomes: Floats, units: Indices, count: int, seed: int) -> Indices:
    """Each row's fold, at random, with every unit whole and the folds balanced in the units' mean outcomes.

    The units are ranked by that, and each run of `count` of them gives one to every fold.
    """
    rng, sizes = np.random.default_rng(seed), np.bincount(units)
    present = rng.permutation(np.flatnonzero(sizes))
    ranked = present[np.argsort(-np.bincount(units, outcomes)[present] / sizes[present], kind="stable")]
    count = min(count, len(ranked))
    folds = np.zeros(len(sizes), np.intp)
    folds[ranked] = rng.random((len(ranked) // count + 1, count)).argsort().ravel()[: len(ranked)]
    return folds[units]


def cross_validate(
    paths: Paths, grid: Floats, sizes: Floats, unit: float, stride: int, brief: bool
) -> Generator[float, None, CrossValidation]:
    """The folds' mean loss at each λ, weighted by their sizes, and its SE = √(weighted variance/(K − 1)).

    The paths have the response in this `unit`, and take at most `stride` steps between pauses. A `brief` one
    ends as soon as the choice of λ is plain.
    """
    done = above = 0
    while done < len(grid) and above < PATIENCE:
        yield done / len(grid)
        done = min(done + min(PATIENCE - above, stride), len(grid))
        paths.advance(range(1, len(sizes) + 1), done)
        # The forced terms may separate a training set, which then has no fit to judge.
        if (count := int((used := paths.converged).sum())) < 2:
            raise NotConverged
        losses, shares = paths.losses[used, :done] / sizes[used, None], sizes[used] / sizes[used].sum()
        loss = shares @ losses
        se, least = np.sqrt(shares @ (losses - loss) ** 2 / (count - 1)), int(loss.argmin())
        within = loss <= loss[least] + se[least]
        above = int(within[::-1].argmax())
        if brief and least < done - PATIENCE and _cannot_recover(grid[:done], loss):
            break
    return CrossValidation(
        grid[:done] * unit, loss * unit**2, se * unit**2, least, int(within.argmax()), count
    )


def _cannot_recover(lambdas: Floats, loss: Floats) -> bool:
    """Whether the loss could not regain its least by λ = 0, at a multiple of its steepest recent slope."""
    slopes = np.diff(loss[-PATIENCE - 1 :]) / np.diff(lambdas[-PATIENCE - 1 :])
    return bool(loss[-1] - loss.min() > STEEPER * np.abs(slopes).max() * lambdas[-1])
