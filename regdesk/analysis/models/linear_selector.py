"""Selection among the candidates of a linear model, all from one R factor."""

from collections.abc import Iterable, Iterator

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import clusters_of
from regdesk.caching import cached_method
from regdesk.engine.linear.least_squares import factorize
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.linear.reselection import Reselection
from regdesk.engine.linear.scores import CriterionScale
from regdesk.engine.linear.subsets import search
from regdesk.engine.linear.subsets.problem import Problem
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class LinearSelector:
    holds_dispersion = False

    def __init__(self, design: Design, candidates: Candidates) -> None:
        self._clusters = clusters_of(design)
        sample = design.sample
        self._sample, self._candidates, self._qr = sample, candidates, factorize(sample)
        self._problem = Problem(self._qr, candidates, None)
        self.full = self.subset(range(len(candidates.columns)))
        self.criteria = frozenset(c for c in Criterion if c is not Criterion.CP or self._problem.full_mse > 0)

    def subset(self, terms: Iterable[int]) -> Subset:
        return self._problem.fit(terms)

    def tester(self) -> PartialF:
        return PartialF.of(self._qr, self._candidates)

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return search(self._qr, self._candidates, rules)

    def reselector(self, rules: StepRules | SearchRules) -> Reselection:
        return Reselection(self._sample, self._candidates, rules, self._clusters)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return self._scale(form).score(subset.deviance, subset.size)

    @cached_method
    def _scale(self, form: AicForm) -> CriterionScale:
        return CriterionScale.of(self._sample, self._qr.tss, form, self._problem.full_mse)
