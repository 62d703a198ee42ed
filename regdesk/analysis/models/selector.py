"""What the methods of selection ask of a family."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Self

from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.lasso.reselection import Reselection
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.term_tests import TermTester
from regdesk.engine.selection.univariable import Univariable
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, LassoRules, SearchRules, StepRules
from regdesk.records.selection import Screening, Search, Subset


class Selector(ABC):
    """A family's selection among some candidates. It fits the model of them all only when it must."""

    sample: ModelMatrix
    candidates: Candidates
    holds_dispersion = False

    @cached_property
    def full(self) -> Subset:
        return self.subset(range(len(self.candidates.columns)))

    @cached_property
    def criteria(self) -> frozenset[Criterion]:
        """Those that are defined."""
        return frozenset({Criterion.AIC, Criterion.BIC})

    def among(self, terms: Sequence[int]) -> Self:
        """Of only these terms, numbered anew. It keeps all else but what was computed from the others."""
        narrowed = copy.copy(self)
        for name in [
            name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)
        ]:
            delattr(narrowed, name)
        narrowed.sample = self.sample.keep(self.candidates.columns_of(terms))
        narrowed.candidates = self.candidates.among(terms)
        return narrowed

    @abstractmethod
    def subset(self, terms: Iterable[int]) -> Subset: ...

    @abstractmethod
    def tester(self) -> TermTester: ...

    @abstractmethod
    def search(self, rules: SearchRules) -> Iterator[Search]: ...

    @abstractmethod
    def univariable(self) -> Univariable: ...

    def screening(self, limit: float) -> Generator[float, None, Screening]:
        """Yields the share done."""
        return self.univariable().screening(limit)

    @abstractmethod
    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso: ...

    @abstractmethod
    def reselector(self, rules: StepRules | SearchRules | None) -> Reselection: ...

    @abstractmethod
    def score(self, subset: Subset, form: AicForm) -> Scores: ...
