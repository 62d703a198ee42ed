"""Likelihoods that are a product over the cases, as those of generalized linear models are."""

from abc import abstractmethod
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.interface import Batch, Likelihood
from regdesk.engine.likelihood.newton import Derivatives, cross_products


class IndependentCases(Likelihood):
    """A likelihood that is a product over the cases.

    The functions of η give a value for each row, and take several fits' η at once as rows of a matrix. With
    `counts`, each row stands for so many cases.
    """

    intercept = True

    @abstractmethod
    def unit_deviances(self, eta: Floats) -> Floats:
        """Each case's −2 ln L, less that of the saturated model."""

    @abstractmethod
    def curvatures(self, eta: Floats) -> Floats:
        """−∂² ln L/∂η²."""

    def deviance(self, eta: Floats) -> float:
        return float(self.weighted(self.unit_deviances(eta)).sum()) + self.saturated_deviance

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        eta = x @ coefficients
        information = cross_products(x, self.weighted(self.curvatures(eta)))
        return Derivatives(self.deviance(eta), self.weighted(self.residuals(eta)) @ x, information)

    def counted(self, rows: Indices, counts: Indices) -> Self:
        return self._with_counts(rows, counts)

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return IndependentBatch(self, z, rows)

    def variances(self, eta: Floats) -> Floats:
        return self.curvatures(eta)

    def deviance_residuals(self, eta: Floats) -> Floats:
        return np.asarray(np.copysign(np.sqrt(self.unit_deviances(eta).clip(0)), self.residuals(eta)))


class IndependentBatch(Batch):
    """The likelihoods of many fits to independent cases, from matrix products."""

    def __init__(self, likelihood: IndependentCases, z: Floats, rows: Indices | None) -> None:
        super().__init__(likelihood, z, rows)
        self._cases = likelihood
        # Each resample's null model costs a copy of its rows, which gives these at the same time.
        parts = [self.likelihood_of(sample) for sample in range(len(self.rows))]
        self._saturated = np.array([part.saturated_deviance for part in parts])
        self.sample_sizes = np.array([part.sample_size for part in parts])
        self.null_coefficients = np.array([part.null_coefficients(z) for part in parts])

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        eta, counts = coefficients @ self.z.T, self._counts[samples]
        deviances = np.vecdot(counts, self._cases.unit_deviances(eta)) + self._saturated[samples]
        return np.column_stack([deviances, (counts * self._cases.residuals(eta)) @ self.z])

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        eta, counts = coefficients @ self.z.T, self._counts[samples]
        score = (counts * self._cases.residuals(eta)) @ self.z
        return np.hstack([score[:, None], self._cross_products(counts * self._cases.curvatures(eta))])
