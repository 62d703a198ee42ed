"""Selection among the candidates of a linear model, all from one R factor."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from regdesk.analysis.design.building import MAX_COEFFICIENTS, Design
from regdesk.analysis.design.clusters import clusters_of
from regdesk.analysis.models.selector import SingleSelector
from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.linear.least_squares import factorize
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.linear.qr import QRFactor
from regdesk.engine.linear.reselection import Reselection
from regdesk.engine.linear.scores import CriterionScale
from regdesk.engine.linear.subsets import search
from regdesk.engine.linear.subsets.problem import Problem
from regdesk.engine.linear.univariable import UnivariableF
from regdesk.records.criteria import AicForm, Criterion, Scores
from regdesk.records.rules import Candidates, LassoRules, SearchRules, StepRules
from regdesk.records.selection import Search, Subset


class LinearSelector(SingleSelector):
    def __init__(self, design: Design, candidates: Candidates) -> None:
        self.sample, self.candidates, self.units = design.sample, candidates, clusters_of(design)

    @cached_property
    def _qr(self) -> QRFactor:
        qr, copies = factorize(self.sample), self.sample.copies
        return QRFactor(qr.r_factor / copies**0.5, qr.norms / copies**0.5, qr.n // copies, qr.intercept)

    @cached_property
    def _problem(self) -> Problem:
        return Problem(self._qr, self.candidates, None)

    @cached_property
    def criteria(self) -> frozenset[Criterion]:
        return frozenset(c for c in Criterion if c is not Criterion.CP or self._problem.full_mse > 0)

    def subset(self, terms: Iterable[int]) -> Subset:
        return self._problem.fit(terms)

    def tester(self) -> PartialF:
        return PartialF.of(self._qr, self.candidates)

    def search(self, rules: SearchRules) -> Iterator[Search]:
        return search(self._qr, self.candidates, rules)

    def screener(self) -> UnivariableF:
        return UnivariableF(self.sample, self.candidates)

    def lasso(self, rules: LassoRules, folds: Indices | None) -> Lasso:
        return Lasso(None, self.sample, self.candidates, rules, self.units, folds)

    def reselector(self, rules: StepRules | SearchRules | None) -> Reselection:
        return Reselection(self.sample, self.candidates, rules, self.units)

    def score(self, subset: Subset, form: AicForm) -> Scores:
        return self._scales[form].score(subset.deviance, subset.size)

    @cached_property
    def _scales(self) -> dict[AicForm, CriterionScale]:
        cases = self.sample.keep([]).take(np.arange(self.sample.n // self.sample.copies))
        if len(self.sample.columns) > MAX_COEFFICIENTS:
            tss, full_mse = factorize(cases).tss, math.nan
        else:
            tss, full_mse = self._qr.tss, self._problem.full_mse
        return {form: CriterionScale.of(cases, tss, form, full_mse) for form in AicForm}
