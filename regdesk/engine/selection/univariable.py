"""Univariable screening: each candidate's test by itself, or beside the lower terms that it needs."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.rules import Candidates
from regdesk.records.selection import Screening

# A direction with less than this share of its length, or of its information, is aliased.
ALIASED = 1e-10
# Rough costs of one term's test in seconds, about twice those on a fast desktop processor.
PER_TEST = 1e-5
PER_ROW = 1e-7


class Tests(NamedTuple):
    """The tests that a `Screening` holds, for each resample."""

    df: Indices
    statistic: Floats
    p: Floats
    wald: Mask

    @classmethod
    def undefined(cls, shape: tuple[int, ...]) -> "Tests":
        return cls(
            np.zeros(shape, np.intp), np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape, bool)
        )


class Screener(ABC):
    """The univariable tests of every candidate, in the sample or in its resamples.

    `cost` is the rough time of a fit, against a logistic one's.
    """

    def __init__(self, candidates: Candidates, n: int, cost: float) -> None:
        self._candidates, self._n, self.cost = candidates, n, cost

    @abstractmethod
    def tests(self, rows: Indices) -> Generator[float, None, Tests]:
        """The tests by [resample, term]. Yields the share done."""

    @property
    def seconds(self) -> float:
        """A high guess at the time of one resample."""
        return len(self._candidates.columns) * (PER_TEST + self._n * PER_ROW * self.cost)

    def screening(self, limit: float) -> Generator[float, None, Screening]:
        """Screen the sample itself. Yields the share done."""
        df, statistic, p, wald = yield from self.tests(np.arange(self._n)[None])
        return Screening.of(self._candidates, limit, df[0], statistic[0], p[0], wald[0])


class Univariable(Screener):
    """A screener that tests a term at a time, in one set of data."""

    def __init__(self, sample: ModelMatrix, candidates: Candidates, cost: float) -> None:
        super().__init__(candidates, sample.n, cost)
        self._sample = sample

    @abstractmethod
    def of_columns(self, z: Floats, lower: int, rows: Indices) -> Tests:
        """Test the columns of z after the first `lower`. All are orthonormal, and any constant leads."""

    def tests(self, rows: Indices) -> Generator[float, None, Tests]:
        found, count = [], len(self._candidates.columns)
        for term in range(count):
            yield term / count
            found.append(self._of(term, rows))
        return Tests(*map(np.column_stack, zip(*found, strict=True)))

    def _of(self, term: int, rows: Indices) -> Tests:
        sample, candidates = self._sample, self._candidates
        roots = np.ones(sample.n) if sample.weights is None else np.sqrt(sample.weights)
        basis = _extended(np.zeros((sample.n, 0)), [roots] * sample.intercept)
        for terms in sorted(candidates.parents[term]), [term]:
            lower = basis.shape[1]
            basis = _extended(basis, [sample.columns[j] * roots for j in candidates.columns_of(terms)])
        return (
            self.of_columns(basis, lower, rows) if basis.shape[1] > lower else Tests.undefined((len(rows),))
        )


def _extended(basis: Floats, columns: list[Floats]) -> Floats:
    """With the direction that each column adds, by Gram and Schmidt's method done twice."""
    for column in columns:
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)
        if (length := np.linalg.norm(rest)) > ALIASED * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / length])
    return basis


def spanned(products: Floats, count: int) -> tuple[Floats, Floats]:
    """For each matrix, the eigenvalues and vectors of its first rows and columns; 1 and zeros if aliased."""
    values, vectors = np.linalg.eigh(products[:, :count, :count])
    real = values > ALIASED * np.linalg.trace(products)[:, None]
    padding = (0, 0), (0, products.shape[1] - count), (0, 0)
    return np.where(real, values, 1), np.pad(vectors * real[:, None], padding)
