"""Least squares on many R factors at once, updated as columns come and go.

Each fit turns its axes by reflections so that column j, while it is in the fit, owns axis j. The owned axes
span the model, and what any column has on the other axes is its residual. Each column in the fit also has a
dual: the vector in the model's span that has product 1 with it and 0 with the others, a row of R⁻¹.
Cross-products are never formed, so ill-conditioned data keep their digits.
"""

import copy

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.linear.qr import ALIASED, EXACT, r_factor_of, triangular_inverse

# A dual that shrinks this far has lost as much to cancellation, so its fit is made afresh.
SHRINKAGE = 100
# What rounding can leave of an exact fit, as a share of the parts that sum to it.
ROUNDING = 1e-15
# When more columns than this come or go, a fit is quicker made afresh.
FEW_CHANGES = 8
# A column that keeps this share of its norm, given all the others, is aliased in no order of entry.
DISTINCT = 1e-8


class UpdatedQR:
    """Arrays are indexed [fit, column, axis]. The response is the last column; all have unit norm."""

    def __init__(self, r_factors: Floats, norms: Floats, n: int, intercept: bool) -> None:
        self.n = n
        self.total_df = n - intercept
        self.norms = np.where(norms > 0, norms, 1.0)
        self._original = np.ascontiguousarray(r_factors.mT) / self.norms[:, :, None]
        self._spreads = lengths(self._original)
        self.columns = self._original.copy()
        self.duals = np.zeros_like(self.columns)
        self._longest_duals = np.zeros_like(self.norms)
        self.wanted = np.zeros(norms.shape, bool)
        self.basis = np.zeros(norms.shape, bool)

    def __len__(self) -> int:
        return len(self.basis)

    @property
    def rank(self) -> Indices:
        rank: Indices = self.basis.sum(axis=1)
        return rank

    @property
    def residual_df(self) -> Indices:
        return self.total_df - self.rank

    @property
    def response(self) -> Floats:
        return self.columns[:, -1]

    @property
    def noise(self) -> Floats:
        """The largest RSS that is an exact fit."""
        parts = np.vecdot(np.abs(np.matvec(self.duals, self.response)), self._spreads)
        noise: Floats = np.maximum(EXACT, ROUNDING * parts) ** 2
        return noise

    @property
    def rss(self) -> Floats:
        """As a share of the response's squared norm; exactly 0 for an exact fit."""
        rss = lengths(self.response * ~self.basis) ** 2
        return np.where(rss > self.noise, rss, 0.0)

    @property
    def slopes(self) -> Floats:
        """In the data's units, and 0 for a column that is out or aliased."""
        slopes: Floats = np.matvec(self.duals, self.response) * self.norms[:, -1:] / self.norms
        return slopes[:, :-1]

    def residuals(self) -> Floats:
        return self.columns * ~self.basis[:, None, :]

    def negligible(self) -> Floats:
        """The largest residual that leaves each column aliased.

        It is ALIASED, unless the column is a small difference of large parts, whose rounding is more.
        """
        if ROUNDING * np.vecdot(lengths(self.duals), self._spreads).max() <= ALIASED:
            return np.full_like(self.norms, ALIASED)
        parts = np.matvec(np.abs(self.columns @ self.duals.mT), self._spreads)
        negligible: Floats = np.maximum(ALIASED, ROUNDING * parts)
        return negligible

    def take(self, fits: Indices) -> "UpdatedQR":
        taken = copy.copy(self)
        for name, held in vars(self).items():
            if isinstance(held, np.ndarray):
                setattr(taken, name, held[fits])
        return taken

    def refit(self, wanted: Mask) -> None:
        """Fit the wanted columns. `basis` becomes those of them that are not aliased."""
        changes, self.wanted = np.count_nonzero(wanted ^ self.wanted, axis=1), wanted
        if len(changed := np.flatnonzero(changes > FEW_CHANGES)):
            self._fit_afresh(changed)
        while (leaving := self.basis & ~wanted).any():
            self._release(*_first(leaving))
        waiting = wanted & ~self.basis
        if waiting.any():
            waiting &= lengths(self.residuals()) > ALIASED
        while waiting.any():
            fits, column = _first(waiting)
            waiting[fits, column] = False
            self._admit(fits, column)

    def _fit_afresh(self, fits: Indices) -> None:
        """By one QR with the wanted columns first. A fit that may have aliasing is left as it was."""
        basis = self.wanted[fits] & (self._spreads[fits] > ALIASED)
        order = np.argsort(~basis, axis=1, kind="stable")
        upper = r_factor_of(self._original[fits[:, None], order].mT)
        inside = np.take_along_axis(basis, order, axis=1)
        clear = np.all(~inside | (np.abs(np.linalg.diagonal(upper)) > DISTINCT), axis=1)
        inside &= clear[:, None]
        inverse = (
            triangular_inverse(np.where(inside[:, None], upper, np.eye(basis.shape[1]))) * inside[:, None]
        )
        clear &= lengths(inverse).max(axis=1) * DISTINCT < 1

        fits, places = fits[clear], np.argsort(order[clear], axis=1)
        back = np.flatnonzero(clear)[:, None, None], places[:, :, None], places[:, None]
        self.columns[fits], self.duals[fits] = upper.mT[back], inverse[back]
        self.basis[fits], self._longest_duals[fits] = basis[clear], 0

    def _admit(self, fits: Indices, column: Indices) -> None:
        """Turn the column's residual onto its own axis, unless it has none."""
        residual = self.columns[fits, column] * ~self.basis[fits]
        admitted = np.zeros_like(self.norms)
        admitted[fits] = self.columns[fits, column]
        slopes = np.matvec(self.duals, admitted)[fits]
        parts = np.vecdot(np.abs(slopes), self._spreads[fits])
        free = lengths(residual) > np.maximum(ALIASED, ROUNDING * parts)
        fits, column = fits[free], column[free]
        _reflect(self.columns, self._mirrors(fits, column, residual[free]))
        self.basis[fits, column] = True
        self.columns[fits, column] *= self.basis[fits]

        pivot = self.columns[fits, column, column]
        self.duals[fits, :, column] = -slopes[free] / pivot[:, None]
        self.duals[fits, column, column] = 1 / pivot

    def _release(self, fits: Indices, column: Indices) -> None:
        """Turn the column's dual, the direction that it alone adds, onto its own axis, and give that up."""
        np.maximum(self._longest_duals, lengths(self.duals), out=self._longest_duals)
        mirrors = self._mirrors(fits, column, self.duals[fits, column])
        _reflect(self.columns, mirrors)
        _reflect(self.duals, mirrors)
        self.basis[fits, column] = False
        self.columns[fits, :, column] *= ~self.basis[fits]
        self.duals[fits, :, column] = self.duals[fits, column] = self._longest_duals[fits, column] = 0

        worn = np.any(lengths(self.duals) * SHRINKAGE < self._longest_duals, axis=1)
        self.columns[worn] = self._original[worn]
        self.duals[worn] = self._longest_duals[worn] = self.basis[worn] = 0

    def _mirrors(self, fits: Indices, axis: Indices, vectors: Floats) -> Floats:
        """Householder vectors of length √2 that send `vectors` onto their axes; 0 for the other fits."""
        mirrors = np.zeros_like(self.norms)
        mirrors[fits] = vectors / lengths(vectors)[:, None]
        mirrors[fits, axis] += np.copysign(1, mirrors[fits, axis])
        mirrors[fits] /= np.sqrt(np.abs(mirrors[fits, axis]))[:, None]
        return mirrors


def lengths(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return result


def _reflect(vectors: Floats, mirrors: Floats) -> None:
    vectors -= np.einsum("fc,fa->fca", np.matvec(vectors, mirrors), mirrors)


def _first(marks: Mask) -> tuple[Indices, Indices]:
    """The fits that have a marked column, and the first such column of each."""
    fits = np.flatnonzero(marks.any(axis=1))
    return fits, marks[fits].argmax(axis=1)
