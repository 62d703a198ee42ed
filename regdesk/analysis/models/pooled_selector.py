"""Selection of one model for all the imputed sets: by pooled tests, or on the sets stacked."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from regdesk.analysis.models.selector import Selector, SingleSelector
from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.imputation.selection.reselection import PooledReselection
from regdesk.engine.imputation.selection.turns import SETS_PER_RESAMPLE
from regdesk.engine.imputation.selection.univariable import PooledScreener
from regdesk.engine.imputation.selection.wald import PooledWald
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.pausing import finished
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, LassoRules, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class PooledSelector(Selector):
    """Deviances and criteria are those of the stacked sets, in which each row weighs 1/m."""

    def __init__(self, first: SingleSelector, samples: Sequence[ModelMatrix]) -> None:
        self._first, self._samples = first, samples
        self.sample, self.candidates = first.sample, first.candidates
        self.holds_dispersion, self.imputations = first.holds_dispersion, len(samples)

    @cached_property
    def _stacked(self) -> SingleSelector:
        return self._first.stacked(self._samples)

    @cached_property
    def criteria(self) -> frozenset[Criterion]:
        return self._stacked.criteria

    def in_groups(self) -> list[Self]:
        count, twice = self.imputations, [*self._samples] * 2
        starts = range(0, count, SETS_PER_RESAMPLE) if count > SETS_PER_RESAMPLE else ()
        groups = (twice[start : start + SETS_PER_RESAMPLE] for start in starts)
        return [type(self)(self._first.of(group[0], self.candidates), group) for group in groups]

    def among(self, terms: Sequence[int]) -> Self:
        return self._narrowed(terms, self.candidates.among(terms))

    def _narrowed(self, terms: Sequence[int], candidates: Candidates) -> Self:
        samples = [sample.keep(self.candidates.columns_of(terms)) for sample in self._samples]
        return type(self)(self._first.of(samples[0], candidates), samples)

    def subset(self, terms: Iterable[int]) -> Subset:
        return self._stacked.subset(terms)

    def tester(self) -> PooledWald:
        rows, eligible = np.arange(self.sample.n)[None], np.ones((1, len(self.candidates.columns)), bool)
        return finished(self.reselector(None).tester(rows, eligible, self.subset))

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return self._stacked.search(rules)

    def screener(self) -> PooledScreener:
        cost = self.imputations * self._first.screener().cost
        return PooledScreener(
            self.candidates,
            self.sample.n,
            cost,
            lambda terms, own: self._narrowed(terms, own).reselector(None),
        )

    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso:
        return self._stacked.lasso(rules, None if folds is None else np.tile(folds, self.imputations))

    def reselector(self, rules: StepRules | SearchRules | None) -> PooledReselection:
        members = [self._first.of(sample, self.candidates).reselector(None) for sample in self._samples]
        stacked = self._stacked.reselector(rules) if isinstance(rules, SearchRules) else None
        return PooledReselection(members, rules, stacked)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return self._stacked.score(subset, form)
