"""The accurate maximum-likelihood fit of any model that a search may choose."""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import scipy  # It loads `linalg` on first use, which other work need not wait for.

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import Maximum, NotConverged, maximize
from regdesk.engine.likelihood.subsets.kernel.layout import SEPARATED
from regdesk.engine.likelihood.subspaces import covariance_of
from regdesk.engine.linear.qr import ALIASED, drop_aliased, r_factor_of
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.subsets.space import ModelSpace
from regdesk.records.criteria import Criterion, penalty
from regdesk.records.rules import Candidates
from regdesk.records.selection import Subset

# In the quadratic that guides local search, no direction has less than this share of the most information.
LEAST_INFORMATION = 1e-8
# With fewer, the full model's quadratic is a poor start for the other fits.
EVENTS_PER_COLUMN = 3


class Problem(ModelSpace):
    """`q` is orthonormal: a constant, then the columns in which `matrix` gives the centred candidates.

    The response in `matrix` is 0, since only its columns are used.
    """

    def __init__(
        self, likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, max_size: int | None
    ) -> None:
        super().__init__(candidates, sample.n - 1, max_size)
        self.likelihood, self._copies = likelihood, sample.copies
        block = sample.keep(self.design_columns).block()[:, :-1]
        self.floors = ALIASED * np.sqrt(np.einsum("ij,ij->j", block, block)[1:])
        block[:, 1:] -= block[:, 1:].mean(axis=0)
        self.q, r_factor = scipy.linalg.qr(block, overwrite_a=True, mode="economic", check_finite=False)
        self.matrix = np.column_stack((r_factor[1:, 1:], np.zeros(len(r_factor) - 1)))
        self._fits: dict[tuple[int, ...], Subset] = {}
        self._bounds: dict[tuple[int, ...], float] = {}

    def fit(self, terms: Iterable[int]) -> Subset:
        terms = tuple(terms)
        if terms not in self._fits:
            basis = self._basis(terms)
            if len(basis) > self.largest:
                # It cannot be listed, and with so many columns it could take long.
                return Subset(terms, len(basis), math.inf)
            deviance = self.deviance(basis) if len(basis) else self.likelihood.null_deviance
            self._fits[terms] = Subset(terms, len(basis), deviance if deviance > SEPARATED else 0.0)
        return self._fits[terms]

    def bound(self, columns: Mask) -> float:
        """The deviance of all these columns together, or 0 where they cannot be fitted."""
        terms = self.terms(columns)
        if len(basis := self._basis(terms)) <= self.largest:
            return self.fit(terms).deviance
        if terms not in self._bounds:
            self._bounds[terms] = 0.0
            with suppress(NotConverged):
                self._bounds[terms] = self._maximize(basis)[1].limit
        return self._bounds[terms]

    @cached_property
    def importance(self) -> Floats:
        """For each column, the deviance of the full model without its term."""
        by_term = [
            self.bound(~self.needs[:, first]) for first in np.unique(self.term_of, return_index=True)[1]
        ]
        return np.array(by_term)[self.term_of]

    def deviance(self, basis: Indices) -> float:
        return self._maximize(basis)[1].deviance

    def directions(self, basis: Indices) -> Floats:
        """Orthonormal combinations of q's later columns that span these candidates."""
        return np.asarray(np.linalg.qr(self.matrix[:, basis]).Q)

    def rank(self, terms: Iterable[int]) -> int:
        return len(self._basis(terms))

    def scale(self, criterion: Criterion) -> tuple[Floats, Floats] | None:
        if criterion not in (Criterion.AIC, Criterion.BIC):
            return None
        sizes = np.arange(self.largest + 1.0)
        # Stacked copies of the cases multiply the deviance.
        each = self._copies * penalty(criterion, self.likelihood.sample_size // self._copies)
        return np.ones_like(sizes), each * sizes

    def matrix_near(self, terms: tuple[int, ...]) -> Floats:
        """The least-squares form of the deviance's quadratic at this model's fit, less the intercept."""
        first = int(not self.likelihood.intercept)
        directions, fitted = self._maximize(self._basis(terms))
        coefficients = (directions @ fitted.coefficients)[first:]
        here = self.likelihood.derivatives(self.q[:, first:], coefficients)
        values, vectors = np.linalg.eigh(here.information)
        roots = np.sqrt(values.clip(LEAST_INFORMATION * values.max(initial=1e-8)))
        response = roots * (coefficients @ vectors) + here.score @ vectors / roots
        r_factor = r_factor_of(np.column_stack(((vectors * roots).T, response)))[1 - first :, 1 - first :]
        return np.column_stack((r_factor[:, :-1] @ self.matrix[:, :-1], r_factor[:, -1]))

    @cached_property
    def _is_clear(self) -> bool:
        """Whether no column is aliased in the full model, and so none in any other."""
        pivots = np.abs(self.matrix[:, :-1].diagonal())
        return len(pivots) == len(self.floors) and bool(np.all(pivots > 2 * self.floors))

    def _basis(self, terms: Iterable[int]) -> Indices:
        """The columns of these terms that are not aliased with those before them."""
        columns = self.columns(terms).nonzero()[0]
        if self._is_clear:
            return columns
        return columns[drop_aliased(r_factor_of(self.matrix[:, columns]), self.floors[columns])[0]]

    def _maximize(self, basis: Indices) -> tuple[Floats, Maximum]:
        """The directions with any intercept, in all of q, and the fit on them."""
        directions, first = np.eye(self.q.shape[1], len(basis) + 1), int(not self.likelihood.intercept)
        directions[1:, 1:] = self.directions(basis)
        directions = directions[:, first:]
        z = self.q @ directions
        if full := self._full:
            # The best of these coefficients by the quadratic approximation at the full model.
            free, information = directions[first:], full.derivatives.information
            start = covariance_of(free, information) @ (full.coefficients @ information @ free)
        else:
            start = self.likelihood.null_coefficients(z)
        return directions, maximize(self.likelihood, z, start, deviance_only=True)

    @cached_property
    def _full(self) -> Maximum | None:
        """The fit on all of q, if it is finite and rests on enough events to guide the others."""
        z = self.q[:, int(not self.likelihood.intercept) :]
        if self._is_clear and z.shape[1] * EVENTS_PER_COLUMN < self.likelihood.events:
            with suppress(NotConverged):
                full = maximize(self.likelihood, z, self.likelihood.null_coefficients(z))
                return None if full.diverges else full
        return None
