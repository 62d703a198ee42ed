"""Cutting numbers into ordered groups."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.dataset import number_text
from regdesk.data.formulas.values import Levels
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.rounding import representatives, snapped

MAX_GROUPS = 100


def cut(values: Floats, points: Sequence[float]) -> Levels:
    """A value equal to a cut point goes above it."""
    if len(points) >= MAX_GROUPS:
        raise _group_count()
    if any(low >= high for low, high in pairwise(points)):
        raise InputError(_("The cut points must rise from each to the next."))
    ends = [number_text(point) for point in points]
    names = (f"<{ends[0]}", *(f"{low}–<{high}" for low, high in pairwise(ends)), f"≥{ends[-1]}")
    return _grouped(values, np.searchsorted(points, snapped(values, np.array(points)), side="right"), names)


def quantile_cuts(sample: Floats, groups: float) -> tuple[float, ...]:
    """The quantiles at positions (n + 1)p, less those that would leave a group of the sample empty."""
    if groups % 1 or not 2 <= groups <= MAX_GROUPS:
        raise _group_count()
    ordered, n = representatives(np.sort(sample)), len(sample)
    if not n:
        return ()
    # In whole numbers, so that a quantile which falls on a value is exactly that value.
    whole, rest = np.divmod((n + 1) * np.arange(1, int(groups)), int(groups))
    below, above = ordered[(whole - 1).clip(0, n - 1)], ordered[whole.clip(0, n - 1)]
    # Halves, so that the distance between two neighbours cannot overflow.
    between = 2 * (below / 2 + rest / groups * (above / 2 - below / 2))
    points = between.clip(below, np.maximum(np.nextafter(above, below), below))
    sizes, first = np.unique(np.searchsorted(ordered, points, side="right"), return_index=True)
    return tuple(points[first[sizes < n]].tolist())


def ntile(values: Floats, points: Sequence[float], groups: float) -> Levels:
    """A value equal to a cut goes below it. Thirds are T1 to T3, as journals call them."""
    names = tuple(f"{'T' if groups == 3 else 'Q'}{rank}" for rank in range(1, len(points) + 2))
    return _grouped(values, np.searchsorted(points, snapped(values, np.array(points))), names)


def _grouped(values: Floats, positions: np.ndarray, names: tuple[str, ...]) -> Levels:
    return Levels(np.where(np.isnan(values), np.int32(-1), positions.astype(np.int32)), names, ordered=True)


def _group_count() -> InputError:
    return InputError(
        _("The number of groups must be a whole number from 2 to {most}.").format(most=MAX_GROUPS)
    )
