"""Dealing cases into folds."""

import numpy as np

from regdesk.arrays import Floats, Indices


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
