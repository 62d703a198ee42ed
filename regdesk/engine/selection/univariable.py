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
    """Of one term in each resample, as in a `Screening`."""

    df: Indices
    statistic: Floats
    p: Floats
    wald: Mask


class Univariable(ABC):
    cost: float = 1

    def __init__(self, sample: ModelMatrix, candidates: Candidates) -> None:
        self._sample, self._candidates = sample, candidates

    @abstractmethod
    def tests(self, z: Floats, lower: int, rows: Indices) -> Tests:
        """Of the columns of z after the first `lower`. They are orthonormal, and lead with any constant."""

    @property
    def seconds(self) -> float:
        """A high guess at the time of one resample."""
        return len(self._candidates.columns) * (PER_TEST + self._sample.n * PER_ROW * self.cost)

    def screening(self, limit: float) -> Generator[float, None, Screening]:
        """Of the sample itself. Yields the share done."""
        found, count = [], len(self._candidates.columns)
        for term in range(count):
            yield term / count
            found.append(self._of(term, np.arange(self._sample.n)[None]))
        return Screening.of(self._candidates, limit, *map(np.concatenate, zip(*found, strict=True)))

    def passing(self, limit: float, rows: Indices) -> Generator[None, None, Mask]:
        """By [resample, term], whether its P is under the limit."""
        passes = np.zeros((len(rows), len(self._candidates.columns)), bool)
        for term in sorted(set(range(passes.shape[1])) - self._candidates.forced):
            yield
            passes[:, term] = self._of(term, rows).p < limit
        return passes

    def _of(self, term: int, rows: Indices) -> Tests:
        sample, candidates = self._sample, self._candidates
        roots = np.ones(sample.n) if sample.weights is None else np.sqrt(sample.weights)
        basis = _extended(np.zeros((sample.n, 0)), [roots] * sample.intercept)
        for terms in sorted(candidates.parents[term]), [term]:
            lower = basis.shape[1]
            basis = _extended(basis, [sample.columns[j] * roots for j in candidates.columns_of(terms)])
        if basis.shape[1] == lower:
            undefined = np.full(len(rows), np.nan)
            return Tests(np.zeros(len(rows), np.intp), undefined, undefined, np.zeros(len(rows), bool))
        return self.tests(basis, lower, rows)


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
