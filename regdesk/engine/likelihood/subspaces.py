"""The subspaces, of a batch's coefficients, within which many fits are made."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.interface import Batch

# Keeps a covariance finite where separation has left no information.
RIDGE = 1e-13


class Subspaces(ABC):
    """A subspace of the coefficients for each of many fits.

    Each has a basis D, whose columns are orthonormal or zero and span the null model too.
    """

    @abstractmethod
    def take(self, fits: Mask) -> Self: ...

    @abstractmethod
    def basis(self, fit: int) -> Floats: ...

    @abstractmethod
    def expand(self, coordinates: Floats) -> Floats:
        """Da, for each fit's a."""

    @abstractmethod
    def project(self, vectors: Floats) -> Floats:
        """Dᵀv, for each fit's v."""

    @abstractmethod
    def restrict(self, matrix: Floats) -> Floats:
        """DᵀMD."""

    def information(self, batch: Batch, samples: Indices, coordinates: Floats) -> Floats:
        return self.restrict(batch.derivatives(samples, self.expand(coordinates))[1])

    def coordinates(self, coefficients: Floats) -> Floats:
        """Of coefficients in the subspaces. A resample's bases are orthonormal only in its own rows."""
        products = self.restrict(np.eye(coefficients.shape[-1]))
        return np.asarray(np.matvec(inverse(products), self.project(coefficients)))


@dataclass(frozen=True, eq=False)
class Dense(Subspaces):
    """Subspaces whose `bases` are held in full, by [fit, coefficient, coordinate]."""

    bases: Floats

    def take(self, fits: Mask) -> Self:
        return type(self)(self.bases[fits])

    def basis(self, fit: int) -> Floats:
        return np.asarray(self.bases[fit])

    def expand(self, coordinates: Floats) -> Floats:
        return np.asarray(np.matvec(self.bases, coordinates))

    def project(self, vectors: Floats) -> Floats:
        return np.asarray(np.vecmat(vectors, self.bases))

    def restrict(self, matrix: Floats) -> Floats:
        return np.asarray(self.bases.mT @ matrix @ self.bases)

    def restrict_padded(self, matrix: Floats) -> Floats:
        """DᵀMD with 1 on the diagonal for each column of zeros in D, which would make it singular."""
        padding = np.eye(self.bases.shape[2]) * ~self.bases.any(axis=1, keepdims=True)
        return np.asarray(self.restrict(matrix) + padding)


@dataclass(frozen=True, eq=False)
class Bordered(Subspaces):
    """Subspaces in one resample: a model's `shared` columns, then a few of each fit's `own`, as rows."""

    shared: Floats
    own: Floats

    def take(self, fits: Mask) -> Self:
        return replace(self, own=self.own[fits])

    def basis(self, fit: int) -> Floats:
        return np.hstack([self.shared, self.own[fit].T])

    def expand(self, coordinates: Floats) -> Floats:
        common, own = np.hsplit(coordinates, [self.shared.shape[1]])
        return np.asarray(common @ self.shared.T + np.einsum("fi,fij->fj", own, self.own))

    def project(self, vectors: Floats) -> Floats:
        return np.hstack([vectors @ self.shared, np.matvec(self.own, vectors)])

    def restrict(self, matrix: Floats) -> Floats:
        weighted = np.tensordot(self.own, matrix, 1)
        border, common = np.tensordot(weighted, self.shared, 1), self.shared.T @ matrix @ self.shared
        common = np.broadcast_to(common, (len(border), *common.shape))
        return np.block([[common, border.mT], [border, weighted @ self.own.mT]])

    def information(self, batch: Batch, samples: Indices, coordinates: Floats) -> Floats:
        """From each fit's few columns alone."""
        likelihood, z = batch.likelihood_of(samples[0]), batch.z[batch.rows[samples[0]]]
        shared, own = z @ self.shared, np.tensordot(self.own, z.T, 1)
        designs = (np.hstack([shared, each.T]) for each in own)
        return np.array([at.information for at in map(likelihood.derivatives, designs, coordinates)])


def inverse(information: Floats, ridge: float = RIDGE) -> Floats:
    return np.asarray(np.linalg.inv(information + ridge * np.eye(information.shape[-1])), float)


def covariance_of(directions: Floats, information: Floats, ridge: float = RIDGE) -> Floats:
    return inverse(Dense(directions).restrict(information), ridge)
