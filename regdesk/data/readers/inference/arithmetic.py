"""Checking whether a row's numbers are totals, means or the like of other rows."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from regdesk.arrays import Mask
from regdesk.data.readers.grid import Cells

# Positions among the statistics: the sum, mean, variance, SD, standard error, count, minimum and maximum.
SUM, MEAN, MOMENTS, EXTREMES = 0, 1, slice(5), slice(5, 8)
_SAMPLE_TEXTS = 500


class NumericColumns:
    """The numeric columns of a table. The rows that are `set_aside` count in no statistic."""

    def __init__(self, columns: Sequence[Cells], set_aside: Iterable[int]) -> None:
        self._columns, self._set_aside = columns, np.array(list(set_aside), np.intp)

    def mostly_are(self, statistics: slice, row: int, cases: range) -> bool:
        """Whether most of the row's numbers are one of these. A lone extreme may well be a case."""
        agreed = [each[statistics] for each, _varies in self._agreements(row, cases, zero_counts=False)]
        most = 2 * np.sum(agreed, axis=0) > len(agreed)
        return len(agreed) > (statistics is EXTREMES) and bool(most.any())

    def all_are(self, statistic: int, row: int, cases: range, fewest: int) -> bool:
        """Every number must agree, and at least `fewest` of them in columns that vary."""
        for agreed, varies in self._agreements(row, cases, zero_counts=True):
            if not agreed[statistic]:
                return False
            fewest -= varies
        return fewest <= 0

    def _agreements(self, row: int, cases: range, zero_counts: bool) -> Iterator[tuple[Mask, bool]]:
        """For each number in the row: which statistics round to it, and whether its column varies."""
        rows = np.setdiff1d(np.arange(cases.start, cases.stop), self._set_aside, assume_unique=True)
        for cells in self._columns:
            # The decimal mark is not settled yet, so take the one that suits more cells, or else the other.
            point, comma = np.count_nonzero(np.isnan(cells.readings[:_SAMPLE_TEXTS]), axis=0)
            likely, other = cells.readings.T[:: -1 if comma < point else 1]
            values = cells.take(np.append(rows, row)).values(np.where(np.isnan(likely), other, likely))
            shown, values = values[-1], values[:-1][~np.isnan(values[:-1])]
            if np.isnan(shown):
                continue
            if (count := len(values)) < 2 or not (shown or zero_counts):
                yield np.zeros(8, bool), False
                continue
            decimals = len(np.format_float_positional(shown).partition(".")[2])
            with np.errstate(all="ignore"):
                variance, low, high = values.var(ddof=1), values.min(), values.max()
                spreads = [variance, np.sqrt(variance), np.sqrt(variance / count)]
                exact = [values.sum(), values.mean(), *spreads, count, low, high]
                agreed = np.isclose(shown, exact, rtol=1e-9, atol=0.5001 * 10.0**-decimals if decimals else 0)
            yield agreed, bool(np.count_nonzero(values) >= 2 and low < high)
