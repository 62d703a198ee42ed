"""Weighted least squares to 12 digits or more.

A small sample takes long arithmetic, which costs it only milliseconds. A large one is solved in doubles and
refined, and takes long arithmetic only where that would still lose digits (but see `refinement.WIDE`).
"""

import math
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.linear.precision import long_arithmetic, refinement
from regdesk.engine.linear.precision.projector import Projector
from regdesk.engine.linear.qr import ALIASED, EXACT, Factored, QRFactor
from regdesk.engine.model_matrix import ModelMatrix

SMALL_CELLS = 50_000
SMALL_COLUMNS = 32
# A QR factor keeps every real difference between columns, since aliasing is judged within each model.
ARITHMETIC_NOISE = 1e-20


@dataclass(frozen=True, eq=False)
class Solution(Factored):
    """The fit of the `kept` columns, those not aliased, with RᵀR = XᵀWX.

    `effects` = R·b are the response's orthonormal coordinates. `rss` is exactly 0 for an exact fit.
    """

    n: int
    kept: tuple[int, ...]
    effects: Floats
    rss: float
    projector: Projector

    @property
    def size(self) -> int:
        return len(self.kept)

    @property
    def residual_df(self) -> int:
        return self.n - len(self.coefficients)

    @property
    def ess(self) -> float:
        """The regression sum of squares."""
        return float(np.sum(self.effects[self.intercept :] ** 2))

    @property
    def tss(self) -> float:
        return self.rss + self.ess

    @property
    def mse(self) -> float:
        """s² = RSS/(n − k)."""
        return self.rss / self.residual_df if self.residual_df else np.nan

    @property
    def sigma(self) -> float:
        """s, the residual standard deviation."""
        return math.sqrt(self.mse)


def solve(sample: ModelMatrix, as_basis: bool = False) -> Solution:
    """One that serves only `as_basis` for a likelihood's fit is refined in doubles, however small it is."""
    refined = None if _is_small(sample) and not as_basis else refinement.solve(sample)
    r_factor, projector = refined or _in_long_arithmetic(sample)
    fitted = np.flatnonzero(np.diag(r_factor)[:-1])
    inverse = projector.uncentred()[fitted]
    norms, residual_norm = np.linalg.norm(r_factor, axis=0), r_factor[-1, -1]
    exact = len(fitted) == sample.n or residual_norm <= EXACT * norms[-1]
    coefficients = 0.0 - inverse[:, -1]
    if exact:
        # A part of an exact fit that is as small as its rounding is no part of it.
        coefficients[np.abs(coefficients) * norms[fitted] <= EXACT * norms[-1]] = 0
    return Solution(
        n=sample.n,
        intercept=sample.intercept,
        kept=tuple(int(j) - 1 for j in fitted if j),
        coefficients=coefficients,
        r_factor=r_factor[np.ix_(fitted, fitted)],
        r_inverse=inverse[:, :-1],
        effects=r_factor[fitted, -1],
        rss=0.0 if exact else float(residual_norm**2),
        projector=projector,
    )


def factorize(sample: ModelMatrix) -> QRFactor:
    r_factor = None if _is_small(sample) else refinement.factorize(sample)
    if r_factor is None:
        products = long_arithmetic.cross_products(sample)
        r_factor = long_arithmetic.cholesky(products, sample.intercept, ARITHMETIC_NOISE).astype(float)
    norms = np.linalg.norm(r_factor[:, 1:], axis=0)
    return QRFactor(r_factor[1:, 1:].copy(), norms, sample.n, sample.intercept)


def _is_small(sample: ModelMatrix) -> bool:
    width = len(sample.columns) + 2
    return width <= SMALL_COLUMNS and sample.n * width <= SMALL_CELLS


def _in_long_arithmetic(sample: ModelMatrix) -> tuple[Floats, Projector]:
    r_factor = long_arithmetic.cholesky(long_arithmetic.cross_products(sample), sample.intercept, ALIASED)
    used = [*np.flatnonzero(np.diag(r_factor)[:-1]), len(r_factor) - 1]
    # With a 1 in its corner, the R factor's inverse is [[R⁻¹, −b], [0, 1]].
    square = r_factor[np.ix_(used, used)]
    square[-1, -1] = 1
    centre, (high, low) = sample.centre(), np.zeros((2, len(r_factor), len(used)))
    high[used], low[used] = long_arithmetic.invert(square, centre[used])
    return r_factor.astype(float), Projector(high, low, centre, cancels=True)
