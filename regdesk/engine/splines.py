"""Restricted cubic splines: cubic between the knots, and straight beyond the outer ones."""

from collections.abc import Sequence

import numpy as np

from regdesk.arrays import Floats

# Harrell, Regression Modeling Strategies, table 2.3.
_QUANTILES = {
    3: (0.1, 0.5, 0.9),
    4: (0.05, 0.35, 0.65, 0.95),
    5: (0.05, 0.275, 0.5, 0.725, 0.95),
    6: (0.05, 0.23, 0.41, 0.59, 0.77, 0.95),
    7: (0.025, 0.1833, 0.3417, 0.5, 0.6583, 0.8167, 0.975),
}


def place_knots(values: Floats, count: int) -> tuple[float, ...]:
    """At Harrell's quantiles, interpolated as R does by default. Tied ones count once."""
    knots = np.quantile(values, _QUANTILES[count])
    # A quantile that falls on a value may miss it by a rounding error.
    apart = np.diff(knots, prepend=-np.inf) > 1e-9 * (knots[-1] - knots[0])
    return tuple(knots[apart].tolist())


def basis(x: Floats, knots: Sequence[float]) -> list[Floats]:
    """x itself, and for each knot t but the last two, s and e, in units of x:

    [(x − t)₊³ − (x − s)₊³(e − t)/(e − s) + (x − e)₊³(s − t)/(e − s)] / (e − t₁)².
    """
    span = knots[-1] - knots[0]
    u, (*inner, second_last, _last) = (x - knots[0]) / span, (np.array(knots) - knots[0]) / span
    # Beyond the last knot the cubes would cancel, so the straight line is written out.
    within, beyond = np.minimum(u, 1), np.maximum(u - 1, 0)
    late = np.maximum(within - second_last, 0) ** 3 / (1 - second_last)
    return [
        x,
        *(
            span * (np.maximum(within - t, 0) ** 3 + (1 - t) * (3 * (second_last - t) * beyond - late))
            for t in inner
        ),
    ]
