"""Normal equations without rounding trouble: exact cross-products, factorised in 76 decimal digits.

The data are written as 100-bit fixed-point integers and cut into slices so short that BLAS multiplies
them without error. The only rounding left is of the data themselves, some 30 digits down.
"""

from decimal import Context, Decimal, localcontext

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, spans
from regdesk.engine.linear.precision.double_double import Pair, exact_sum, multiply, power_of_two
from regdesk.engine.model_matrix import ModelMatrix

Decimals = NDArray[np.object_]

# Products of two slices sum exactly in a double over a block of rows, and in an int64 over 8 million.
SLICE_BITS = 20
SLICES = 5
CONTEXT = Context(prec=76)


def cross_products(sample: ModelMatrix) -> Decimals:
    """[1 X y]ᵀW[1 X y]."""
    width = len(sample.columns) + 2
    largest = np.array([1.0, *(np.abs(column).max() for column in (*sample.columns, sample.y))])
    scale = power_of_two(largest * (1 if sample.weights is None else np.sqrt(sample.weights.max())))
    sums = np.zeros((SLICES * width, SLICES * width), np.int64)
    for rows in spans(sample.n):
        slices = _slices(*_weighted_block(sample, rows), scale)
        used = slices.shape[1]
        sums[:used, :used] += (slices.T @ slices).astype(np.int64)

    by_slice = sums.reshape(SLICES, width, SLICES, width)
    integers = np.zeros((width, width), object)
    for a, b in np.ndindex(SLICES, SLICES):
        if by_slice[a, :, b].any():
            integers += by_slice[a, :, b].astype(object) << SLICE_BITS * (2 * SLICES - 2 - a - b)
    with localcontext(CONTEXT):
        units = _decimals(scale) / 2 ** (SLICE_BITS * SLICES)
        products: Decimals = np.outer(units, units) * integers
    return products


def cholesky(products: Decimals, intercept: bool, negligible: float) -> Decimals:
    """The Cholesky factor R, with RᵀR = products.

    A column of X whose residual is below `negligible` of its norm gets a row of zeros, and so do the ones
    without an intercept.
    """
    width = len(products)
    r_factor = np.zeros((width, width), object)
    with localcontext(CONTEXT):
        for j in range(0 if intercept else 1, width):
            above = r_factor[np.flatnonzero(r_factor[:j, j]), j:]
            square = products[j, j] - above[:, 0] @ above[:, 0]
            if square > (0 if j == width - 1 else products[j, j] * Decimal(negligible) ** 2):
                r_factor[j, j:] = (products[j, j:] - above[:, 0] @ above) / square.sqrt()
    return r_factor


def invert(r_factor: Decimals, centre: Floats) -> Pair:
    """The inverse of an R factor, once `centre` times its first column is taken from its columns."""
    inverse = np.zeros(r_factor.shape, object)
    with localcontext(CONTEXT):
        for j in reversed(range(len(r_factor))):
            inverse[j, j] = 1 / Decimal(r_factor[j, j])
            for column in range(j + 1, len(r_factor)):
                between = slice(j + 1, column + 1)
                inverse[j, column] = -(r_factor[j, between] @ inverse[between, column]) * inverse[j, j]
        inverse[0] += _decimals(centre) @ inverse
        high = inverse.astype(float)
        return high, (inverse - _decimals(high)).astype(float)


def _weighted_block(sample: ModelMatrix, rows: slice) -> tuple[Floats, Floats | None]:
    if sample.weights is None:
        return sample.block(rows), sample.remainder_block(rows) if sample.remainders else None
    roots = np.sqrt(sample.weights[rows])[:, None]
    return multiply((sample.block(rows), sample.remainder_block(rows)), (roots, np.zeros_like(roots)))


def _slices(high: Floats, low: Floats | None, scale: Floats) -> Floats:
    """Whole numbers [S₁ S₂ …] with (high + low)/scale = Σ Sᵢ·2^(−20i). Short numbers need fewer."""
    width = high.shape[1]
    slices = np.empty((len(high), SLICES * width), order="F")
    rest = high / scale
    low = None if low is None else low / scale
    for count in range(1, SLICES + 1):
        rest *= 2.0**SLICE_BITS
        rest -= np.rint(rest, out=slices[:, (count - 1) * width : count * width])
        if low is not None:
            rest, low = exact_sum(rest, low * 2.0**SLICE_BITS)
        if not rest.any():
            break
    return slices[:, : count * width]


def _decimals(numbers: Floats) -> Decimals:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(numbers), object)
