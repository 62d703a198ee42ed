"""Selection among the candidates of a likelihood model, by their deviances."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.models.likelihood import LikelihoodModel, score
from regdesk.analysis.models.selector import SingleSelector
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


class LikelihoodSelector(SingleSelector):
    def __init__(self, model: type[LikelihoodModel], design: Design, candidates: Candidates) -> None:
        self.sample, self.candidates = design.sample, candidates
        self.units, self._robust = units_of(design), model.always_robust or design.spec.cluster is not None
        self._likelihood = self._of_cases = model.for_selection(design)
        self.holds_dispersion = self._likelihood.dispersion_parameters > 0

    @cached_property
    def _problem(self) -> tuple[Likelihood, ModelMatrix, Candidates]:
        return self._likelihood, self._likelihood.within_strata(self.sample), self.candidates

    def stacked(self, samples: Sequence[ModelMatrix]) -> Self:
        other = super().stacked(samples)
        other._likelihood = self._likelihood.take(np.tile(np.arange(self.sample.n), len(samples)))
        return other

    def subset(self, terms: Iterable[int]) -> Subset:
        return self._per_copy(fit_subset(*self._problem, terms))

    def _per_copy(self, model: Subset) -> Subset:
        """The subset with the deviance of one of the m stacked sets.

        Stacked sets lower the cases' null deviance by 1/m of what they lower their own.
        """
        if self.sample.copies == 1:
            return model
        stacked, cases = self._null_deviances
        return replace(model, deviance=max(cases - (stacked - model.deviance) / self.sample.copies, 0.0))

    @cached_property
    def _null_deviances(self) -> tuple[float, float]:
        return self._likelihood.null_deviance, self._of_cases.null_deviance

    def tester(self) -> LikelihoodRatio:
        return LikelihoodRatio.of(*self._problem)

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return (found.with_each(self._per_copy) for found in search(*self._problem, rules))

    def screener(self) -> UnivariableChiSquared:
        return UnivariableChiSquared(*self._problem)

    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso:
        return Lasso(self._likelihood, self.sample, self.candidates, rules, self.units, folds)

    def reselector(self, rules: StepRules | SearchRules | None) -> Reselection:
        return Reselection(*self._problem, rules, self.units, self._robust)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return score(self._of_cases, subset.deviance, subset.size)
