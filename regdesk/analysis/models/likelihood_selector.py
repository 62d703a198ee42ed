"""Selection among the candidates of a likelihood model, by their deviances."""

from collections.abc import Iterable, Iterator

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.models.likelihood import LikelihoodModel, score
from regdesk.analysis.models.selector import Selector
from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio, fit_subset
from regdesk.engine.likelihood.reselection import Reselection
from regdesk.engine.likelihood.subsets import search
from regdesk.engine.likelihood.univariable import UnivariableChiSquared
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.criteria import AicForm, Scores
from regdesk.records.rules import Candidates, LassoRules, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class LikelihoodSelector(Selector):
    def __init__(self, model: type[LikelihoodModel], design: Design, candidates: Candidates) -> None:
        self.sample, self.candidates = design.sample, candidates
        self._units, self._robust = units_of(design), model.always_robust or design.spec.cluster is not None
        self._likelihood = model.for_selection(design)
        self.holds_dispersion = self._likelihood.dispersion_parameters > 0

    @cached_property
    def _problem(self) -> tuple[Likelihood, ModelMatrix, Candidates]:
        return self._likelihood, self._likelihood.within_strata(self.sample), self.candidates

    def subset(self, terms: Iterable[int]) -> Subset:
        return fit_subset(*self._problem, terms)

    def tester(self) -> LikelihoodRatio:
        return LikelihoodRatio.of(*self._problem)

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return search(*self._problem, rules)

    def univariable(self) -> UnivariableChiSquared:
        return UnivariableChiSquared(*self._problem)

    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso:
        return Lasso(self._likelihood, self.sample, self.candidates, rules, self._units, folds)

    def reselector(self, rules: StepRules | SearchRules | None) -> Reselection:
        return Reselection(*self._problem, rules, self._units, self._robust)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return score(self._likelihood, subset.deviance, subset.size)
