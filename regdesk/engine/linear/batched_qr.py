"""The R factors of many resamples at once."""

from collections.abc import Generator

import numpy as np

from regdesk.arrays import Floats, Indices, spans
from regdesk.engine.linear.qr import cholesky_of_each, r_factor_of
from regdesk.engine.model_matrix import ModelMatrix

# A batch is as large as these allow, which bounds its memory and the time between progress reports.
BATCH_ROWS = 2**21
BATCH_CELLS = 2**17
# Cross-products cost an R factor as many digits as this has zeros, which a resample can spare.
SMALLEST_TOLERANCE = 1e-6
# Enough rows for their medians to lie in the bulk of each column.
TYPICAL_ROWS = 101


def batch_size(sample: ModelMatrix) -> int:
    return max(1, min(BATCH_ROWS // sample.n, BATCH_CELLS // (len(sample.columns) + 2) ** 2))


def r_factors_of(sample: ModelMatrix, rows: Indices) -> Generator[None, None, Floats]:
    """The uncentred R factor of the weighted [1 X y] for each resample, pausing after every block of rows.

    Each resample's rows are in order. Without an intercept, the first row and column are zero.
    """
    origin = _origin(sample, slice(None, None, max(1, sample.n // TYPICAL_ROWS)))
    products = np.zeros((len(rows), len(origin), len(origin)))
    for span in spans(sample.n):
        block = np.ascontiguousarray(_block(sample, span, origin))
        for total, drawn in zip(products, rows, strict=True):
            first, last = drawn.searchsorted((span.start, span.stop))
            taken = block.take(drawn[first:last] - span.start, axis=0)
            total += taken.T @ taken
        yield
    upper, trusted = cholesky_of_each(products, SMALLEST_TOLERANCE)
    upper[:, 0] += upper[:, 0, :1] * origin
    for i in np.flatnonzero(~trusted):
        upper[i] = yield from _by_reflections(sample, rows[i])
    return upper


def _by_reflections(sample: ModelMatrix, rows: Indices) -> Generator[None, None, Floats]:
    origin, used = _origin(sample, slice(rows[0], rows[0] + 1)), slice(not sample.intercept, None)
    upper = np.zeros((len(origin), len(origin)))
    for span in spans(len(rows)):
        block = _block(sample.take(rows[span]), slice(None), origin)
        upper[used, used] = r_factor_of(np.hstack([upper[used, used].T, block.T[used]]).T)
        yield
    upper[0] += upper[0, 0] * origin
    return upper


def _origin(sample: ModelMatrix, rows: slice) -> Floats:
    """A median of these rows. Measured from a value of its own, a constant column is exactly zero."""
    block = sample.block(rows)
    origin: Floats = np.sort(block, axis=0)[len(block) // 2] * sample.intercept
    origin[0] = not sample.intercept
    return origin


def _block(sample: ModelMatrix, rows: slice, origin: Floats) -> Floats:
    block = sample.block(rows)
    block -= origin
    if sample.weights is not None:
        block *= np.sqrt(sample.weights[rows])[:, None]
    return block
