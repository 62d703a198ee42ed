"""The linear map from a row of data to its place in a fitted model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, spans
from regdesk.engine.linear.precision.double_double import exact_sum, matrix_product, multiply
from regdesk.engine.model_matrix import ModelMatrix


@dataclass(frozen=True, eq=False)
class Projector:
    """Maps a row of [1 X y], less the `centre`, to its orthonormal coordinates z and its residual.

    zᵀz = xᵀ(XᵀWX)⁻¹x. The map is `matrix` + `low`, and is applied with bits to spare if it `cancels`.
    """

    matrix: Floats
    low: Floats
    centre: Floats
    cancels: bool

    def blocks(self, sample: ModelMatrix) -> Iterator[tuple[slice, Floats, Floats]]:
        """Each run of rows, with its coordinates and its residuals, both unweighted."""
        for rows in spans(sample.n):
            mapped = self.apply(sample, rows)
            yield rows, mapped[:, :-1], mapped[:, -1]

    def coordinates(self, sample: ModelMatrix, other: ModelMatrix) -> Floats:
        """ZᵀW[1 X], for the centred columns X of another matrix of the same rows."""
        centre, weights = other.centre(), np.ones(sample.n) if sample.weights is None else sample.weights
        products = (
            z.T @ (other.centred_block(rows, centre)[:, :-1] * weights[rows, None])
            for rows, z, _e in self.blocks(sample)
        )
        return np.asarray(sum(products))

    def apply(self, sample: ModelMatrix, rows: slice) -> Floats:
        if not self.cancels:
            return sample.centred_block(rows, self.centre) @ self.matrix
        high, low = exact_sum(sample.block(rows), -self.centre)
        if sample.remainders:
            high, low = exact_sum(high, low + sample.remainder_block(rows))
        return matrix_product((high, low), (self.matrix, self.low))

    def uncentred(self) -> Floats:
        """The matrix that maps [1 X y] itself."""
        origin = np.r_[1, -self.centre[1:]][:, None]
        high, low = multiply((origin, np.zeros_like(origin)), (self.matrix, self.low))
        matrix = self.matrix.copy()
        matrix[0] = [math.fsum(parts) for parts in np.vstack([high, low.sum(axis=0)]).T.tolist()]
        return matrix
