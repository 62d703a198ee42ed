"""Which points to draw when there are too many to tell apart."""

import math
from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.document.figure import Points
from regdesk.i18n import _

MANY_POINTS = 2500
FEW_POINTS = 700
_EXTREMES = 10


def thinned(x: Floats, y: Floats, most: int) -> Indices:
    """The extremes, a point from each occupied cell of a grid, and a random sample for the density."""
    usable = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(usable) <= most:
        return usable
    axes = (x, y) if len(usable) == len(x) else (x[usable], y[usable])
    side = math.isqrt(most // 2)
    across, up = (((v - v.min()) * ((side - 1) / (np.ptp(v) or 1))).astype(np.intp) for v in axes)
    occupant = np.full(side * side, -1)
    occupant[across * side + up] = np.arange(len(usable))
    chosen = [occupant[occupant >= 0]]
    for values in axes:
        order = np.argpartition(values, [_EXTREMES, -_EXTREMES])
        chosen += [order[:_EXTREMES], order[-_EXTREMES:]]
    chosen.append(np.random.default_rng(0).choice(len(usable), most - sum(map(len, chosen)), replace=False))
    shown: Indices = usable[np.unique(np.concatenate(chosen))]
    return shown


def along_curve(travelled: Floats) -> Indices:
    """The vertices of a long curve that are evenly spaced in the rising distance `travelled`."""
    if len(travelled) <= FEW_POINTS:
        return np.arange(len(travelled))
    after = np.searchsorted(travelled, np.linspace(travelled[0], travelled[-1], FEW_POINTS // 2))
    shown: Indices = np.unique(np.r_[after - 1, after, len(travelled) - 1].clip(0, len(travelled) - 1))
    return shown


def scatter(x: Floats, y: Floats, rows: Indices, most: int) -> Points:
    return sample(Points(x, y, rows), thinned(x, y, most))


def sample(points: Points, shown: Indices) -> Points:
    assert points.rows is not None
    population = points if len(shown) < len(points.x) else None
    return replace(
        points, x=points.x[shown], y=points.y[shown], rows=points.rows[shown], population=population
    )


def most_influential_named(points: Points, cooks_d: Floats, most: int) -> Points:
    """A sample, in which the three rows with the largest Cook's distances are numbered."""
    drawn = sample(points, shown := thinned(points.x, points.y, most))
    assert drawn.rows is not None
    first = np.unique(drawn.rows, return_index=True)[1]
    top = first[np.argsort(-cooks_d[shown][first])[:3]]
    return replace(
        drawn, names=tuple(str(row + 1) if case in top else "" for case, row in enumerate(drawn.rows))
    )


def thinning_note(n: int, most: int) -> str:
    if n <= most:
        return ""
    message = _("Of {n} points, up to {most} are drawn: the extreme and isolated ones, and a random sample.")
    return message.format(n=n, most=most)
