"""Predictive mean matching: a gap takes the value of a row whose prediction is near its own."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from regdesk.arrays import Floats, Indices

# Predictions that agree to so many decimals are tied.
DECIMALS = 9
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def match(donors: Floats, recipients: Floats, nearest: int, draws: int, rng: Generator) -> Indices:
    """By [chain, recipient, draw], the position of one of the `nearest` donors. Each row is a chain's."""
    order = donors.argsort(axis=1)
    ranked = np.take_along_axis(donors, order, axis=1).round(DECIMALS)
    count = min(nearest, ranked.shape[1])
    # A run of donors gives way to the next once the recipient is past the middle of their two ends.
    middles = (ranked[:, :-count] + ranked[:, count:]) / 2
    starts = np.array([*map(np.searchsorted, middles, recipients)])
    places = starts[..., None] + rng.integers(count, size=(*starts.shape, draws))
    for chain in np.flatnonzero((ranked[:, 1:] == ranked[:, :-1]).any(axis=1)):
        # Only a stable sort puts tied donors in the same order on every processor.
        order[chain] = donors[chain].round(DECIMALS).argsort(kind="stable")
        places[chain] = _among_ties(ranked[chain], places[chain], rng)
    return np.asarray(order[np.arange(len(order))[:, None, None], places])


def _among_ties(ranked: Floats, places: Indices, rng: Generator) -> Indices:
    """Any of the donors tied with each, by Rubin and Schenker's approximate Bayesian bootstrap.

    With only categorical predictors, all the gaps of a group would otherwise share the same few donors.
    """
    first, end = (np.searchsorted(ranked, ranked, side) for side in _SIDES)
    resampled = rng.integers(first, end)
    return np.asarray(resampled[rng.integers(first[places], end[places])])
