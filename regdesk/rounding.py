"""Numbers that are equal as decimals, though binary arithmetic has left them a hair apart."""

from collections.abc import Iterable

import numpy as np

from regdesk.arrays import Floats, Mask

TOLERANCE = 1e-9
# However large the numbers are, as amounts of money or times in seconds may be.
_GREATEST_ERROR = 1e-6
# No measurement is typed with more digits than this.
_TYPED_DIGITS = 13
_SHORT_DIGITS = 7


def significant(values: Floats, digits: int) -> Floats:
    """Rounded to so many significant digits."""
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(np.abs(values)))
        up, down = 10.0 ** places.clip(0), 10.0 ** (-places).clip(0)
        rounded = np.rint(values * up / down) * down / up
    return np.where(np.isfinite(rounded), rounded, values)


def is_inexact(values: Floats) -> Mask:
    """Whether a number has more digits than a typed one would. A whole number never has."""
    return np.asarray((values != np.rint(values)) & (values != significant(values, _TYPED_DIGITS)))


def equal(a: Floats, b: Floats) -> Mask:
    """The same, or within the tolerance of each other, relatively, where either is inexact."""
    with np.errstate(over="ignore", invalid="ignore"):
        close = np.asarray(np.abs(a - b) <= TOLERANCE * np.abs(b))
    if (doubtful := close & (a != b)).any():
        first, second = (np.broadcast_to(each, close.shape)[doubtful] for each in (a, b))
        close[doubtful] = _by_rounding(first - second, first, second)
    return close


def snapped(values: Floats, points: Floats) -> Floats:
    """The values, with each that equals one of these ascending points replaced by that point."""
    if not len(points):
        return values
    nearest = points[np.searchsorted(points[:-1] / 2 + points[1:] / 2, values)]
    return np.where(equal(values, nearest), nearest, values)


def representatives(distinct: Floats) -> Floats:
    """For each of these ascending numbers, the one decimal that stands for all those equal to it."""
    if not is_inexact(distinct).any():
        return distinct
    short = significant(distinct, _SHORT_DIGITS)
    values = np.where(equal(distinct, short), short, distinct)
    starts = np.r_[True, ~equal(values[1:], values[:-1])]
    run = np.cumsum(starts) - 1
    first, last = values[starts], values[np.r_[starts[1:], True]]
    # A run whose ends differ holds close measurements, and not one number's rounding errors.
    return np.where(equal(first, last)[run], first[run], values)


def tied(values: Floats) -> Floats:
    """The values, with equal numbers made the same."""
    distinct = np.unique(values)
    merged = representatives(distinct)
    return values if merged is distinct else merged[np.searchsorted(distinct, values)]


def total(terms: Iterable[Floats]) -> Floats:
    """Their sum, which is zero if it is only the rounding error of its largest term."""
    before = last = largest = result = np.array(0.0)
    for last in terms:
        before, result, largest = result, result + last, np.maximum(largest, np.abs(last))
    result = np.asarray(result)
    if (doubtful := (np.abs(result) < TOLERANCE * largest) & (result != 0)).any():
        small, *operands = (np.broadcast_to(each, result.shape)[doubtful] for each in (result, before, last))
        result[doubtful] = np.where(_by_rounding(small, *operands), 0, small)
    return result


def from_single(values: Floats) -> Floats:
    """The shortest decimals that round to these single-precision numbers. Whole numbers stay."""
    single, decimals = values.astype(np.float32), values.copy()
    rows = np.flatnonzero(np.abs(values - np.rint(values)) > 0)
    for digits in range(6, 10):
        short = significant(values[rows], digits)
        found = short.astype(np.float32) == single[rows]
        decimals[rows[found]] = short[found]
        rows = rows[~found]
    return decimals


def without_single_noise(values: Floats) -> Floats:
    """The values with their short decimals restored, if they went through single precision: 5.5999999."""
    # A glance spares nearly every column the whole test.
    if not len(_once_single(values[:: len(values) // 500 + 1])):
        return values
    noisy, restored = np.isin(values, _once_single(values)), values.copy()
    restored[noisy] = from_single(values[noisy])
    return restored


def _once_single(values: Floats) -> Floats:
    """The distinct numbers that are a short decimal's single-precision form, written to 8 digits or more.

    One true measurement of 8 digits in a hundred looks so. Hence nearly all the long numbers must.
    """

    def same(a: Floats, b: Floats) -> Mask:
        return np.isclose(a, b, rtol=1e-14, atol=0)

    values = np.unique(values[(np.abs(values) < 1e30) & (values != np.rint(values))])
    long = values[~same(values, significant(values, _SHORT_DIGITS))]
    if not len(long):
        return long
    inexact = is_inexact(long)
    short = np.where(inexact, significant(long, _SHORT_DIGITS), significant(long, _SHORT_DIGITS - 1))
    single = short.astype(np.float32).astype(float)
    found = np.any([same(long, significant(single, digits)) for digits in range(8, 16)], axis=0)
    # Fewer than three prove it only by their length, or by the shortness of their decimals.
    telling = found.sum() >= 3 or (found & (inexact | same(short, significant(long, 4)))).any()
    return long[found] if telling and (~found).sum() <= max(1, len(long) / 10) else long[:0]


def _by_rounding(difference: Floats, a: Floats, b: Floats) -> Mask:
    return np.asarray((is_inexact(a) | is_inexact(b)) & (np.abs(difference) < _GREATEST_ERROR))
