"""Least squares at the speed of doubles: an approximate R factor, corrected by a second pass over the rows.

That factor's inverse maps the rows to nearly orthonormal coordinates, where normal equations are
harmless. Only that mapping can lose digits: as many as the parts that it sums exceed their sum.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, spans
from regdesk.caching import cached_property
from regdesk.engine.linear.precision.double_double import exact_sum, matrix_product
from regdesk.engine.linear.precision.projector import Projector
from regdesk.engine.linear.qr import ALIASED, EXACT, drop_aliased, r_factor_of
from regdesk.engine.model_matrix import ModelMatrix

# Normal equations in doubles lose up to log10(VIF) + 2 digits. Up to the first VIF only the coefficients and
# RSS need correcting, and past the second they are not good enough even for an approximate R.
SAFE_VIF = 30
MAX_CHOLESKY_VIF = 1e10
# The cancellation that leaves 12 digits in doubles, and with the spare bits of `matrix_product`.
SAFE_CANCELLATION = 1e3
MOST_CANCELLATION = 1e9
# Long arithmetic grows as the cube of the width. Past this it is not worth the last digits of a residual
# that is under a billionth of the response, and so is only the rounding of the data.
WIDE = 100


@dataclass(frozen=True, eq=False)
class ApproximateQR:
    """The R factor of the weighted [1 X y] less its `centre`. `vif` is infinite after Householder QR."""

    sample: ModelMatrix
    centre: Floats
    r_factor: Floats
    vif: float

    @cached_property
    def norms(self) -> Floats:
        return _lengths(_uncentred(self.r_factor, self.centre))

    @cached_property
    def independent(self) -> tuple[Indices, Floats]:
        """The columns that are not aliased, with y last, and their own R factor."""
        kept, r_factor = drop_aliased(self.r_factor, ALIASED * self.norms[:-1])
        return np.append(kept, len(self.norms) - 1), r_factor

    @cached_property
    def inverse(self) -> Floats:
        """[[R⁻¹, −b], [0, 1]]."""
        return _inverse(self.independent[1])

    @cached_property
    def parts(self) -> Floats:
        """The size of what is summed to make each coordinate, which has size 1, and the residual."""
        return _lengths(_lengths(self.independent[1])[:, None] * self.inverse)

    @property
    def rank(self) -> int:
        return len(self.independent[0]) - 1

    @property
    def residual(self) -> float:
        return float(self.independent[1][-1, -1])

    @property
    def cancels(self) -> bool:
        return not self.cancels_within(SAFE_CANCELLATION, self.residual)

    @property
    def is_safe(self) -> bool:
        """Whether all but the last column already have their 12 digits."""
        return self.vif <= SAFE_VIF and not self.cancels

    @property
    def is_wide(self) -> bool:
        return len(self.sample.columns) > WIDE

    def cancels_within(self, limit: float, residual: float) -> bool:
        return bool(np.all(self.parts[:-1] <= limit) and self.parts[-1] <= limit * residual)


def solve(sample: ModelMatrix) -> tuple[Floats, Projector] | None:
    """The R factor of [1 X y], with zero rows where aliased, and its projector. None if digits are lost."""
    return _refine(_by_cross_products(sample) or _by_reflections(sample))


def factorize(sample: ModelMatrix) -> Floats | None:
    """The R factor of [1 X y] with every column. None if rounding could hide aliasing or an exact fit."""
    approximate = _by_cross_products(sample)
    full_rank = approximate and approximate.rank == len(sample.columns) + sample.intercept
    if approximate and full_rank and (approximate.is_wide or not approximate.cancels):
        refined = _refine(approximate)
        return refined[0] if refined else None
    approximate = _by_reflections(sample)
    saturated = approximate.rank == sample.n
    trusted = approximate.cancels_within(MOST_CANCELLATION, np.inf if saturated else approximate.residual)
    return _uncentred(approximate.r_factor, approximate.centre) if trusted else None


def _refine(approximate: ApproximateQR) -> tuple[Floats, Projector] | None:
    if not approximate.cancels_within(MOST_CANCELLATION, np.inf):
        return None
    (used, square), width = approximate.independent, len(approximate.centre)
    matrix = np.zeros((width, len(used)))
    matrix[used] = approximate.inverse
    projector = Projector(matrix, np.zeros_like(matrix), approximate.centre, approximate.cancels)
    correction = _cholesky(_mapped_products(approximate, projector))
    residual = correction[-1, -1]
    exact = residual <= EXACT * approximate.norms[-1] / 2
    if not (exact or approximate.is_wide or approximate.cancels_within(MOST_CANCELLATION, residual)):
        return None

    # The rounded inverse has an exact inverse of its own, which is what the correction applies to.
    square = _with_unit_corner(square)
    if not approximate.is_safe:
        near_identity, none = np.eye(len(used)), np.zeros_like(square)
        near_identity[:-1] = matrix_product((square[:-1], none[:-1]), (approximate.inverse, none))
        square = _inverse(near_identity) @ square
    r_factor = np.zeros((width, width))
    r_factor[np.ix_(used, used)] = correction @ square
    change = _inverse(correction) - np.eye(len(used))
    high, low = exact_sum(matrix, matrix @ change)
    return _uncentred(r_factor, approximate.centre), Projector(
        high, low, approximate.centre, approximate.cancels
    )


def _mapped_products(approximate: ApproximateQR, projector: Projector) -> Floats:
    """The cross-products of the coordinates and residuals: nearly a diagonal matrix."""
    sample, matrix = approximate.sample, projector.matrix
    if approximate.is_safe:
        rss, gradient = 0.0, np.zeros(len(matrix))
        for block in _centred_blocks(sample, approximate.centre):
            residuals = block @ matrix[:, -1]
            rss += float(residuals @ residuals)
            gradient += residuals @ block
        products = np.eye(matrix.shape[1])
        products[-1] = products[:, -1] = np.r_[gradient @ matrix[:, :-1], rss]
        return products
    blocks = (_weighted(projector.apply(sample, rows), sample, rows) for rows in spans(sample.n))
    return _cross_products(blocks)


def _by_cross_products(sample: ModelMatrix) -> ApproximateQR | None:
    centre, used = sample.centre(), slice(not sample.intercept, None)
    if len(centre) > sample.n:
        return None
    r_factor = np.zeros((len(centre), len(centre)))
    products = _cross_products(_centred_blocks(sample, centre))[used, used]
    try:
        r_factor[used, used] = upper = _cholesky(products)
    except np.linalg.LinAlgError:
        return None
    vif = np.max(np.diag(products)[:-1] * np.sum(np.linalg.inv(upper[:-1, :-1]) ** 2, axis=1), initial=1)
    return ApproximateQR(sample, centre, r_factor, vif) if vif <= MAX_CHOLESKY_VIF else None


def _by_reflections(sample: ModelMatrix) -> ApproximateQR:
    centre, first = sample.centre(), int(not sample.intercept)
    upper: Floats = np.zeros((0, len(centre) - first))
    for block in _centred_blocks(sample, centre):
        upper = r_factor_of(np.hstack([upper.T, block.T[first:]]).T)
    r_factor = np.zeros((len(centre), len(centre)))
    r_factor[first : first + len(upper), first:] = upper * np.copysign(1, np.diag(upper))[:, None]
    return ApproximateQR(sample, centre, r_factor, np.inf)


def _cholesky(products: Floats) -> Floats:
    """The last column, y, may depend on the others."""
    upper = np.zeros_like(products)
    upper[:-1, :-1] = np.linalg.cholesky(products[:-1, :-1], upper=True)
    upper[:-1, -1] = effects = np.linalg.solve(upper[:-1, :-1].T, products[:-1, -1])
    upper[-1, -1] = max(products[-1, -1] - effects @ effects, 0) ** 0.5
    return upper


def _cross_products(blocks: Iterator[Floats]) -> Floats:
    return np.asarray(sum(block.T @ block for block in blocks))


def _centred_blocks(sample: ModelMatrix, centre: Floats) -> Iterator[Floats]:
    return (_weighted(sample.centred_block(rows, centre), sample, rows) for rows in spans(sample.n))


def _weighted(block: Floats, sample: ModelMatrix, rows: slice) -> Floats:
    if sample.weights is not None:
        block *= np.sqrt(sample.weights[rows])[:, None]
    return block


def _uncentred(r_factor: Floats, centre: Floats) -> Floats:
    return np.vstack([r_factor[0] + r_factor[0, 0] * centre, r_factor[1:]])


def _lengths(columns: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(columns, axis=0)
    return lengths


def _inverse(r_factor: Floats) -> Floats:
    return np.linalg.inv(_with_unit_corner(r_factor)).astype(float, copy=False)


def _with_unit_corner(r_factor: Floats) -> Floats:
    square = r_factor.copy()
    square[-1, -1] = 1
    return square
