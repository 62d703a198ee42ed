"""What a column holds, in a few numbers."""

import math
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, has_at_most_two_values
from regdesk.data.dataset import Column, Kind

_MOST_BINS = 30


@dataclass(frozen=True)
class ColumnSummary:
    """`n`, `missing` and `strays` add up to the rows. A statistic that is undefined is NaN.

    `sd` divides by n − 1. Quartiles lie at position (n + 1)p of the sorted values, as in SPSS.
    `levels` holds each level of a factor with its count.
    """

    n: int
    missing: int
    strays: int
    mean: float = math.nan
    sd: float = math.nan
    minimum: float = math.nan
    q1: float = math.nan
    median: float = math.nan
    q3: float = math.nan
    maximum: float = math.nan
    levels: tuple[tuple[str, int], ...] = ()


def summarise(column: Column) -> ColumnSummary:
    missing, strays = int(column.missing.sum()), len(column.strays)
    n = len(column) - missing - strays
    if column.kind is Kind.FACTOR:
        codes, levels = column.factor.codes, column.factor.levels
        counts = np.bincount(codes[codes >= 0], minlength=len(levels)).tolist()
        return ColumnSummary(n, missing, strays, levels=tuple(zip(levels, counts, strict=True)))
    if column.kind is Kind.DATE or n == 0:
        return ColumnSummary(n, missing, strays)
    values = column.values[~np.isnan(column.values)]
    mean, sd = moments(values)
    # Halves, so that the distance between two neighbours cannot overflow.
    q1, median, q3 = (2 * np.quantile(values / 2, [0.25, 0.5, 0.75], method="weibull")).tolist()
    minimum, maximum = float(values.min()), float(values.max())
    return ColumnSummary(n, missing, strays, mean, sd, minimum, q1, median, q3, maximum)


def moments(values: Floats) -> tuple[float, float]:
    """The mean, and the standard deviation with divisor n − 1."""
    # Scaling by a power of two is exact, and keeps squares from overflowing or vanishing.
    exponent = math.frexp(np.abs(values).max())[1]
    scaled = np.ldexp(values, -exponent)
    mean = scaled.mean()
    mean += (scaled - mean).mean()
    sd = (scaled - mean).std(ddof=1) if len(values) > 1 else math.nan
    return float(np.ldexp(mean, exponent)), float(np.ldexp(sd, exponent))


def bin_counts(column: Column) -> tuple[int, ...]:
    """A histogram in equal bins from the least number to the greatest. Few whole numbers get a bin each."""
    values = column.values[~np.isnan(column.values)]
    if column.kind is not Kind.NUMERIC or not len(values):
        return ()
    # Halves, so that the span cannot overflow.
    offsets = values / 2 - values.min() / 2
    bins = min(_MOST_BINS, math.ceil(2 * len(values) ** (1 / 3)))
    if offsets.max() < 2**31 and (values == np.rint(values)).all():
        # A whole width, or bins would catch unequal numbers of possible values and look like a comb.
        span = int(2 * offsets.max()) + 1
        positions = (2 * offsets).astype(np.intp) // (1 if span <= 12 else math.ceil(span / bins))
    else:
        positions = np.minimum(offsets / (offsets.max() or 1) * bins, bins - 1).astype(np.intp)
    return tuple(np.bincount(positions).tolist())


def is_measurement(column: Column) -> bool:
    """Whether it is a number with more than two values."""
    values = column.values[~np.isnan(column.values)]
    return column.kind is Kind.NUMERIC and len(values) > 0 and not has_at_most_two_values(values)
