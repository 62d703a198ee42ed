"""What the methods of selection ask of a family."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.imputation.selection.reselection import Member
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.stability import RestrictedReselector
from regdesk.engine.selection.term_tests import TermTester
from regdesk.engine.selection.univariable import Screener
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, LassoRules, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class Selector(ABC):
    """A family's selection among some candidates. It fits the model of them all only when it must."""

    sample: ModelMatrix
    candidates: Candidates
    holds_dispersion = False
    imputations = 0

    @cached_property
    def full(self) -> Subset:
        return self.subset(range(len(self.candidates.columns)))

    @cached_property
    def criteria(self) -> frozenset[Criterion]:
        """The criteria that are defined for these candidates."""
        return frozenset({Criterion.AIC, Criterion.BIC})

    def in_groups(self) -> list[Self]:
        """Selectors on a few imputed sets each, where there are too many for every resample."""
        return []

    @abstractmethod
    def among(self, terms: Sequence[int]) -> Self:
        """A selector among only these terms, numbered anew."""

    @abstractmethod
    def subset(self, terms: Iterable[int]) -> Subset: ...

    @abstractmethod
    def tester(self) -> TermTester: ...

    @abstractmethod
    def search(self, rules: SearchRules) -> Iterator[Search]: ...

    @abstractmethod
    def screener(self) -> Screener: ...

    @abstractmethod
    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso: ...

    @abstractmethod
    def reselector(self, rules: StepRules | SearchRules | None) -> RestrictedReselector: ...

    @abstractmethod
    def score(self, subset: Subset, form: AicForm) -> Scores: ...


class SingleSelector(Selector):
    """A selector on one sample. The rows of each of the `units` are resampled together."""

    units: Indices | None

    def of(self, sample: ModelMatrix, candidates: Candidates) -> Self:
        """A selector of the same outcome among other candidates, with nothing cached."""
        other = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        other.sample, other.candidates = sample, candidates
        return other

    def among(self, terms: Sequence[int]) -> Self:
        return self.of(self.sample.keep(self.candidates.columns_of(terms)), self.candidates.among(terms))

    def stacked(self, samples: Sequence[ModelMatrix]) -> Self:
        """A selector on m imputed sets stacked, each row weighing 1/m."""
        other = self.of(ModelMatrix.stacked(samples), self.candidates)
        other.units = np.tile(np.arange(self.sample.n) if self.units is None else self.units, len(samples))
        return other

    @abstractmethod
    def reselector(self, rules: StepRules | SearchRules | None) -> Member: ...
