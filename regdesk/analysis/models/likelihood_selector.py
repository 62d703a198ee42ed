"""Selection among the candidates of a likelihood model, by their deviances."""

from collections.abc import Iterable, Iterator

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.models.likelihood import LikelihoodModel, score
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio, fit_subset
from regdesk.engine.likelihood.reselection import Reselection
from regdesk.engine.likelihood.subsets import search
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class LikelihoodSelector:
    criteria = frozenset({Criterion.AIC, Criterion.BIC})

    def __init__(self, model: type[LikelihoodModel], design: Design, candidates: Candidates) -> None:
        self._units, self._robust = units_of(design), model.always_robust or design.spec.cluster is not None
        self._likelihood = model.for_selection(design)
        self.holds_dispersion = self._likelihood.dispersion_parameters > 0
        self._problem = self._likelihood, self._likelihood.within_strata(design.sample), candidates
        self.full = self.subset(range(len(candidates.columns)))

    def subset(self, terms: Iterable[int]) -> Subset:
        return fit_subset(*self._problem, terms)

    def tester(self) -> LikelihoodRatio:
        return LikelihoodRatio.of(*self._problem)

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return search(*self._problem, rules)

    def reselector(self, rules: StepRules | SearchRules) -> Reselection:
        return Reselection(*self._problem, rules, self._units, self._robust)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return score(self._likelihood, subset.deviance, subset.size)
