"""The R factors of many resamples at once."""

from collections.abc import Generator, Iterator

import numpy as np

from regdesk.arrays import Floats, Indices, spans
from regdesk.engine.model_matrix import ModelMatrix

# A batch is as large as these allow, which bounds its memory and the time between progress reports.
BATCH_CELLS = 2**20
BATCH_UPDATES = 2**22
# Cross-products cost an R factor as many digits as this has zeros, which a resample can spare.
SMALLEST_TOLERANCE = 1e-6


def batch_size(sample: ModelMatrix) -> int:
    width = len(sample.columns) + 2
    return max(1, min(BATCH_CELLS // (sample.n * width), BATCH_UPDATES // width**3))


def r_factors_of(sample: ModelMatrix, rows: Indices) -> Generator[None, None, Floats]:
    """The uncentred R factor of the weighted [1 X y] for each resample, pausing after every block of rows.

    Without an intercept, the first row and column are zero.
    """
    # Measured from one of its own rows, a column that is constant in a resample is exactly zero.
    origin = _unweighted(sample, rows[:, :1]) * sample.intercept
    origin[:, :, 0] = not sample.intercept
    width = origin.shape[2]
    products = np.zeros((len(rows), width, width))
    for block in _blocks(sample, rows, origin):
        products += block.mT @ block
        yield
    upper = _cholesky(products, sample.intercept)
    if upper is None:
        upper, used = np.zeros_like(products), slice(not sample.intercept, None)
        for block in _blocks(sample, rows, origin):
            stacked = np.concatenate([upper[:, used, used].mT, block[:, :, used].mT], axis=2).mT
            upper[:, used, used] = np.linalg.qr(stacked, mode="r")
            yield
    upper[:, 0] += upper[:, 0, :1] * origin[:, 0]
    return upper


def _cholesky(products: Floats, intercept: bool) -> Floats | None:
    """None if any resample of the batch is too near singular for its cross-products to do."""
    upper, used = np.zeros_like(products), slice(not intercept, None)
    try:
        upper[:, used, used] = np.linalg.cholesky(products[:, used, used], upper=True)
    except np.linalg.LinAlgError:
        return None
    pivots, squares = np.linalg.diagonal(upper), np.linalg.diagonal(products)
    return upper if np.all(pivots**2 >= SMALLEST_TOLERANCE * squares) else None


def _blocks(sample: ModelMatrix, rows: Indices, origin: Floats) -> Iterator[Floats]:
    for span in spans(rows.shape[1]):
        chosen = rows[:, span]
        block = _unweighted(sample, chosen)
        block -= origin
        if sample.weights is not None:
            block *= np.sqrt(sample.weights[chosen])[:, :, None]
        yield block


def _unweighted(sample: ModelMatrix, rows: Indices) -> Floats:
    """[1 X y], indexed [resample, row, column]."""
    block = np.empty((len(sample.columns) + 2, *rows.shape))
    block[0] = 1
    for j, column in enumerate((*sample.columns, sample.y), start=1):
        block[j] = column.take(rows)
    return block.transpose(1, 2, 0)
