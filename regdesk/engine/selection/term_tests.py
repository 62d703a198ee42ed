"""What stepwise selection needs of a family: the test of each term's entry and removal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices, Mask
from regdesk.records.rules import Candidates
from regdesk.records.selection import Subset


@dataclass(frozen=True, eq=False)
class TermTests(ABC):
    """Indexed [model, term]. `strength` ranks terms of equal df, also where its test is not `defined`.

    `tested` marks the terms that the move applies to, and `allowed` those that may make it.
    """

    df: Indices
    residual_df: Indices
    deviance: Floats
    statistic: Floats
    defined: Mask
    tested: Mask
    allowed: Mask

    @property
    def strength(self) -> Floats:
        return self.statistic

    @abstractmethod
    def p(self) -> Floats: ...

    @abstractmethod
    def log_p(self, at: tuple[Indices, Indices], df: int) -> Floats:
        """ln P of these tests, which all have this df. It stays finite where P underflows."""

    @abstractmethod
    def likelihood_ratio(self, at: tuple[Indices, Indices], df: int, n: int | Indices) -> Floats:
        """How far these terms lower −2 ln L."""


class TermTester(ABC):
    """A model of whole terms for each of `count` samples. `terms` says what is in each; `n` is BIC's.

    A model takes only its `eligible` terms.
    """

    def __init__(self, candidates: Candidates, count: int, n: int | Indices) -> None:
        terms = len(candidates.columns)
        self.n = np.full(count, n)
        self.forced = np.isin(np.arange(terms), list(candidates.forced))
        self.needs = np.zeros((terms, terms), np.float32)
        for term, parents in enumerate(candidates.parents):
            self.needs[term, list(parents)] = 1
        self.terms: Mask = np.tile(self.forced, (count, 1))
        self.eligible: Mask = np.ones_like(self.terms)

    @property
    def may_enter(self) -> Mask:
        return ~self.terms & ~linked(~self.terms, self.needs.T)

    @property
    def may_leave(self) -> Mask:
        return self.terms & ~self.forced & ~linked(self.terms, self.needs)

    @property
    @abstractmethod
    def residual_df(self) -> Indices: ...

    @abstractmethod
    def become(self, terms: Mask) -> None: ...

    @abstractmethod
    def fill(self) -> None:
        """Take every eligible term but those wholly aliased by earlier ones, unless another needs them."""

    @abstractmethod
    def entries(self) -> TermTests: ...

    @abstractmethod
    def removals(self) -> TermTests: ...

    @abstractmethod
    def overall(self) -> TermTests:
        """The test of each whole model, as its one term."""

    @abstractmethod
    def subset(self) -> Subset:
        """The first model."""


def linked(marks: Mask, links: NDArray[np.float32]) -> Mask:
    """The columns of `links` that a marked row reaches. Floats, because BLAS does not multiply booleans."""
    reached: Mask = marks.astype(np.float32) @ links > 0
    return reached
