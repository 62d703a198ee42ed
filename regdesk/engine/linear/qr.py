"""The R factor of the QR decomposition, from which every submodel's fit follows, and its numerical rank."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask

# A column is aliased when its residual on the columns before it is below this share of its norm.
ALIASED = 1e-11
# A fit is exact when its residual is below this share of the response's norm.
EXACT = 1e-14
# Up to this width, a triangular matrix is inverted like any other.
NARROW = 16


@dataclass(frozen=True, eq=False)
class QRFactor:
    """The R factor of the weighted [X y], centred if there is an intercept: RᵀR = [X y]ᵀW[X y].

    R is (p + 1) × (p + 1) and unscaled. An aliased column keeps its place with a tiny or zero diagonal,
    and, as in any QR, the rest of its row need not be zero.
    `norms` are the p + 1 weighted, uncentred column norms, which ALIASED and EXACT refer to.
    """

    r_factor: Floats
    norms: Floats
    n: int
    intercept: bool

    @property
    def tss(self) -> float:
        return float(self.r_factor[:, -1] @ self.r_factor[:, -1])


@dataclass(frozen=True, eq=False)
class Factored:
    """Coefficients, with R such that RᵀR is their information up to a scale, and the inverse of R.

    The arrays start with the intercept if there is one.
    """

    intercept: bool
    coefficients: Floats
    r_factor: Floats
    r_inverse: Floats


def r_factor_of(matrix: Floats) -> Floats:
    """R of Householder's QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def cholesky_of_each(products: Floats, tolerance: float) -> tuple[Floats, Mask]:
    """The R factors of a stack of cross-products, and which of them can be trusted.

    One can if every column keeps more than `tolerance` of its sum of squares, given the columns before it.
    It has then lost about as many digits as that share has zeros. A column of zeros stays one.
    """
    squares, diagonal = np.linalg.diagonal(products), np.arange(products.shape[-1])
    padded = products.copy()
    padded[:, diagonal, diagonal] += squares == 0
    try:
        upper = np.linalg.cholesky(padded).mT
    except np.linalg.LinAlgError:
        # numpy does not say which failed.
        upper = np.zeros_like(padded)
        for each, matrix in zip(upper, padded, strict=True):
            with suppress(np.linalg.LinAlgError):
                each[:] = np.linalg.cholesky(matrix).T
    trusted = np.all(np.linalg.diagonal(upper) ** 2 > tolerance * squares, axis=1)
    upper[:, diagonal, diagonal] *= squares > 0
    return np.asarray(upper), trusted


def triangular_inverse(upper: Floats) -> Floats:
    """Of one or many, by halves. numpy's own inverse would not know of the zeros, and take far longer."""
    if (width := upper.shape[-1]) <= NARROW:
        return np.asarray(np.linalg.inv(upper))
    head, tail, inverse = slice(width // 2), slice(width // 2, None), np.zeros(upper.shape)
    inverse[..., head, head] = first = triangular_inverse(upper[..., head, head])
    inverse[..., tail, tail] = last = triangular_inverse(upper[..., tail, tail])
    inverse[..., head, tail] = -first @ upper[..., head, tail] @ last
    return inverse


def drop_aliased(r_factor: Floats, floors: Floats) -> tuple[Indices, Floats]:
    """Leave out each of the first `len(floors)` columns whose residual norm is at most its floor.

    Gives which of those were kept, and the R factor of them and all later columns. From the first aliased
    column on, Householder reflections make the factor triangular again in one pass.
    """
    pivots = np.abs(r_factor.diagonal()[: len(floors)])
    aliased = np.flatnonzero(pivots <= floors[: len(pivots)])
    if not len(aliased) and len(pivots) == len(floors):
        return np.arange(len(floors)), r_factor
    work, used = r_factor.copy(), list(range(aliased[0] if len(aliased) else len(pivots)))
    for j in range(len(used), work.shape[1]):
        rest = work[len(used) : j + 1, j:]
        length = np.linalg.norm(rest[:, 0])
        if j < len(floors) and length <= floors[j]:
            continue
        if rest[1:, 0].any():
            mirror = rest[:, 0] / length
            mirror[0] += np.copysign(1, mirror[0])
            rest -= np.outer(mirror, mirror @ rest / abs(mirror[0]))
        rest[:1] *= np.copysign(1, rest[:1, :1])
        used.append(j)
    return np.array([j for j in used if j < len(floors)], np.intp), np.triu(work[: len(used), used])
