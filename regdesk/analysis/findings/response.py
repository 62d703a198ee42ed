"""A response that a linear model takes for a measurement, though it is not one."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.findings.facts import BinaryResponse, CountResponse, OrdinalResponse, ResponseKind
from regdesk.arrays import Floats, Indices
from regdesk.data.outcomes import codes_of, is_binary

MOST_CODES = 4
ROWS_PER_CODE = 5
FEWEST_COUNTS = 20
# A count has at least this share of its values at 0, 1 or 2, and at most this share at its greatest.
LOW_COUNTS = 0.2
THIN_TAIL = 0.03


def response_kind(design: Design) -> Iterator[ResponseKind]:
    if not design.family.least_squares:
        return
    column = design.response_column
    if is_binary(column, design.data):
        yield BinaryResponse(codes_of(column))
    elif design.response.is_plain and design.y.min() in (0, 1) and np.array_equal(design.y, design.y.round()):
        values, counts = np.unique(design.y, return_counts=True)
        if _is_ordinal(values, counts):
            yield OrdinalResponse(int(values[0]), int(values[-1]))
        elif _is_count(values, counts):
            yield CountResponse(int(values[-1]), float(counts[0] / counts.sum()))


def _is_ordinal(values: Floats, counts: Indices) -> bool:
    consecutive = np.ptp(values) == len(values) - 1
    return bool(consecutive and 2 < len(values) <= min(MOST_CODES, counts.sum() / ROWS_PER_CODE))


def _is_count(values: Floats, counts: Indices) -> bool:
    """It heaps up at 0, 1 and 2 and thins out. A score ends abruptly, and a measurement starts higher."""
    n = counts.sum()
    if n < FEWEST_COUNTS or values[:3].tolist() != [0, 1, 2]:
        return False
    skewed = counts @ (values - counts @ values / n) ** 3 > 0
    return bool(skewed and counts[:3].sum() >= LOW_COUNTS * n and counts[-1] <= max(2, THIN_TAIL * n))
