"""A fitted model of some columns for each resample of a batch, and the fits of models near it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.fitting import coordinates
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import infinite_coefficients, precision
from regdesk.engine.likelihood.quasi_newton import maximize_all
from regdesk.engine.likelihood.subspaces import Bordered, Dense, covariance_of, inverse
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.linear.updating import UpdatedQR
from regdesk.engine.model_matrix import ModelMatrix

# A ridge that keeps the rounding of an infinite coefficient's variance out of the others' statistics.
STEADYING = 1e-10


@dataclass(frozen=True, eq=False)
class Design:
    """The centred columns of the sample are z @ `columns`. z is orthonormal, and leads with any intercept."""

    likelihood: Likelihood
    z: Floats
    columns: Floats

    @classmethod
    def of(cls, likelihood: Likelihood, sample: ModelMatrix) -> Self:
        basis, first = solve(sample, as_basis=True), not likelihood.intercept
        columns = basis.projector.coordinates(sample, sample)[first:, 1:]
        return cls(likelihood, coordinates(basis, sample, likelihood.intercept), columns)


class Submodels:
    """`fits` are least-squares fits of the same models, which settle aliasing and give orthonormal bases.

    The coefficients, score and information are those of all of z, whichever columns a model has.
    """

    def __init__(self, design: Design, rows: Indices, fits: UpdatedQR, tolerance: float) -> None:
        self._design, self._fits, self.tolerance = design, fits, max(tolerance, precision(len(design.z)))
        self._rows = rows
        self.batch, everyone = design.likelihood.batch(design.z, rows), np.arange(len(rows))
        self.coefficients = self.batch.null_coefficients.copy()
        self.deviance = self.batch.null_deviances.copy()
        self._score, self._information = self.batch.derivatives(everyone, self.coefficients)

    def fit(self, models: Indices, columns: Mask, tolerance: float | None = None) -> tuple[Floats, Floats]:
        """The coefficients and deviance that each of these models would have with these columns."""
        fits = self._fits.take(models)
        fits.refit(columns)
        near = self.coefficients[models], self._score[models], self._information[models]
        spaces = Dense(self._bases(fits, slice(None))[0])
        return maximize_all(self.batch, models, spaces, near, tolerance or self.tolerance)

    def fit_with(self, model: int, columns: Indices) -> tuple[Floats, Floats]:
        """The same for one model with each row of further columns, none of them aliased."""
        shared = np.linalg.qr(self._bases(self._fits, np.array([model]))[0][0]).Q
        own = self._design.columns.T[columns]
        own = np.linalg.qr((own - own @ shared @ shared.T).mT).Q.mT
        near = self.coefficients[model], self._score[model], self._information[model]
        spaces = Bordered(shared, np.ascontiguousarray(own))
        return maximize_all(self.batch, np.full(len(own), model), spaces, near, self.tolerance)

    def fit_without(self, model: int, columns: Indices) -> tuple[Floats, Floats]:
        """The same for one model less each row of its columns, for which no other can stand in."""
        (basis,), (duals,) = self._bases(self._fits, np.array([model]))
        batch = self._design.likelihood.batch(self._design.z @ basis, self._rows[[model]])
        free = np.linalg.qr(duals[columns].mT, mode="complete").Q[..., columns.shape[1] :]
        whole = Dense(basis)
        near = (
            whole.coordinates(self.coefficients[model]),
            whole.project(self._score[model]),
            whole.restrict(self._information[model]),
        )
        found, deviances = maximize_all(
            batch, np.zeros(len(free), np.intp), Dense(free), near, self.tolerance
        )
        return found @ basis.T, deviances

    def move(self, models: Indices, coefficients: Floats, deviance: Floats) -> None:
        self.coefficients[models], self.deviance[models] = coefficients, deviance
        self._score[models], self._information[models] = self.batch.derivatives(models, coefficients)

    def newton_steps(
        self, models: Indices, groups: list[Indices], entering: bool
    ) -> list[tuple[Floats, Floats]]:
        """The score or Wald statistic of each term, and the step that would take it in or put it out.

        A group holds the columns of terms of one width. Either step is along the vectors that the term alone
        adds to the larger model, which are orthogonal to the smaller one in the metric of the information.
        """
        information, (directions, duals) = self._information[models], self._bases(self._fits, models)
        covariance = covariance_of(directions, information, STEADYING)
        if entering:
            columns, target = self._design.columns.T, self._score[models]
            vectors = columns - columns @ (information @ directions) @ covariance @ directions.mT
        else:
            vectors = duals @ covariance @ directions.mT
            target = -np.matvec(information, self.coefficients[models])
        lengths = np.linalg.norm(vectors, axis=2, keepdims=True)
        vectors /= np.where(lengths > 0, lengths, 1)
        weighted, along = vectors @ information, np.matvec(vectors, target)
        found = []
        for group in groups:
            own = vectors[:, group]
            inner = weighted[:, group] @ own.mT + 1e-15 * np.eye(group.shape[1])
            right = along[:, group, None]
            amounts = (right / inner if group.shape[1] == 1 else np.linalg.solve(inner, right))[..., 0]
            found.append((np.vecdot(amounts, along[:, group]), np.vecmat(amounts, own)))
        return found

    def slopes(self) -> Floats:
        """In the data's units: 0 for a column that is out or aliased, and NaN for one that is infinite."""
        slopes = self._slopes(np.arange(len(self.deviance)))
        # Beside an enormous value, a finite maximum takes further steps to tell from none.
        for _attempt in range(2):
            if len(doubtful := np.flatnonzero(np.isnan(slopes).any(axis=1))):
                tolerance = precision(len(self._design.z))
                self.move(doubtful, *self.fit(doubtful, self._fits.wanted[doubtful], tolerance))
                slopes[doubtful] = self._slopes(doubtful)
        return slopes

    def _slopes(self, models: Indices) -> Floats:
        """After one more Newton step."""
        directions, duals = self._bases(self._fits, models)
        spaces = Dense(directions)
        score = spaces.project(self._score[models])
        information = spaces.restrict_padded(self._information[models])
        infinite = infinite_coefficients(duals, score, information)
        infinite |= self._fits.basis[models, :-1] & (self.deviance[models, None] == 0)
        step = np.matvec(inverse(information, STEADYING), score)
        return np.where(
            infinite, np.nan, np.matvec(duals, spaces.coordinates(self.coefficients[models]) + step)
        )

    def _bases(self, fits: UpdatedQR, models: Indices | slice) -> tuple[Floats, Floats]:
        """Each model's basis, padded with zeros, as coefficients of z and as slopes of the columns."""
        basis, first = fits.basis[models], int(self._design.likelihood.intercept)
        # The response's axis is never used, so it makes room for the intercept.
        axes = np.argsort(~basis, axis=1, kind="stable")[:, : basis.sum(axis=1).max()]
        axes = np.column_stack([np.full((len(axes), first), -1), axes])
        duals = fits.duals[np.arange(len(fits))[models, None], :-1, axes].mT / fits.norms[models, :-1, None]
        directions = self._design.columns @ duals
        directions[:, :first, :first] = 1
        return directions, duals
