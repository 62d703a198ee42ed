"""Where the curves of calibration and of net benefit are computed."""

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine import splines
from regdesk.engine.likelihood.concordance import dense_ranks

CURVE_POINTS = 50
# The curves leave out this share of the cases at either end, where they would rest on too few.
TAIL = 0.01
THRESHOLDS = 99
THRESHOLD_STEPS = np.array([1e-5, 1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 1e-2])
# With fewer different predictions a smooth calibration curve is straight.
FEWEST_FOR_SPLINE = 10
EVENTS_FOR_FOUR_KNOTS = 100
EVENTS_FOR_FIVE_GROUPS = 75


def thresholds_for(risks: Floats, stated: tuple[float, ...]) -> Floats:
    """For each row of risks: the stated ones, and then round steps that reach nearly all the risks."""
    highest = np.nan_to_num(np.quantile(risks, 1 - TAIL, axis=1), nan=1)
    steps = THRESHOLD_STEPS.take(np.searchsorted(THRESHOLDS * THRESHOLD_STEPS, highest), mode="clip")
    return np.array([np.r_[stated, np.round(step * np.arange(1, THRESHOLDS + 1), 5)] for step in steps])


def span_of(predictions: Floats) -> Floats:
    low, high = np.quantile(predictions, [TAIL, 1 - TAIL])
    return np.asarray(np.linspace(low, high, CURVE_POINTS))


def knots_for(eta: Floats, events: int) -> tuple[float, ...]:
    """The knots of a smooth calibration curve, and none for a straight line."""
    knots = splines.place_knots(eta, 4 if events >= EVENTS_FOR_FOUR_KNOTS else 3)
    return knots if len(knots) > 2 and dense_ranks(eta).max() + 1 >= FEWEST_FOR_SPLINE else ()


def curve_basis(eta: Floats, knots: tuple[float, ...]) -> Floats:
    """A constant and a restricted cubic spline, by [..., column, case]."""
    return np.stack([np.ones_like(eta), *(splines.basis(eta, knots) if knots else [eta])], axis=-2)


def cuts_between(scores: Floats, groups: int) -> Floats:
    """The cuts that make groups as equal as ties allow, each midway between neighbouring scores."""
    ordered = np.sort(scores)
    # Each place at which the ordered scores can be parted, as the number of cases before it.
    breaks = np.flatnonzero(np.diff(dense_ranks(ordered))) + 1
    if not len(breaks):
        return np.empty(0)
    nearest = [np.abs(breaks - len(scores) * k / groups).argmin() for k in range(1, groups)]
    at = np.unique(breaks[nearest])
    return np.asarray((ordered[at - 1] + ordered[at]) / 2)


def calibration_cuts(risks: Floats, events: int) -> Floats:
    """For each row of risks, the cuts of its groups. Those that ties leave over are infinite."""
    groups = 5 if events >= EVENTS_FOR_FIVE_GROUPS else 3
    return np.array([np.r_[cuts_between(own, groups), [np.inf] * groups][: groups - 1] for own in risks])
