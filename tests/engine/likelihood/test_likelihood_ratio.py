import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats

from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio, fit_subset
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.selection.stepwise import TooFewRowsError, step
from regdesk.records.rules import Direction, StepCriterion, StepRules
from tests.engine.likelihood.samples import FAMILIES, awkward_problem, design, outcomes, peer
from tests.engine.problems import sample_of, singles
from tests.engine.selection.plain_stepping import PlainStepping

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize("family", FAMILIES[:2])
WAYS = list(product(Direction, StepCriterion))


class PlainRatios(PlainStepping):
    """With every model fitted from the rows by Newton's method."""

    def __init__(self, likelihood, sample, candidates, rules):
        super().__init__(sample, candidates, rules, self.newton)
        self.likelihood = likelihood

    def newton(self, sample):
        columns = range(len(sample.columns))
        found = fit_subset(self.likelihood, sample, singles(len(columns)), columns)
        return found.size + 1, found.deviance

    def compare(self, smaller, larger):
        (small_k, small_deviance), (k, deviance) = self.fit(smaller), self.fit(larger)
        if k in (small_k, self.sample.n):
            return k - small_k, math.nan, math.nan
        chi2 = max(small_deviance - deviance, 0)
        return k - small_k, chi2, stats.chi2.sf(chi2, k - small_k)

    def information(self, model):
        k, deviance = self.fit(model)
        n = self.sample.n if self.likelihood.intercept else self.likelihood.event.sum()
        return deviance + k * (2 if self.rules.criterion is StepCriterion.AIC else math.log(n))


@both
@pytest.mark.parametrize("seed", range(len(WAYS)))
@pytest.mark.parametrize("shared_basis", [False, True])
def test_every_step_and_test_is_that_of_a_plain_loop(family, seed, shared_basis, monkeypatch):
    if shared_basis:
        monkeypatch.setattr("regdesk.engine.likelihood.likelihood_ratio.SHARING_CELLS", 0)
    problem, rules = awkward_problem(family, seed), StepRules(*WAYS[seed], enter=0.15, remove=0.2)
    result, plain = step(LikelihoodRatio.of(*problem), rules), PlainRatios(*problem, rules)
    models = [result.start, *(taken.model for taken in result.steps)]
    assert [frozenset(model.terms) for model in models] == plain.models()[: len(models)]
    assert frozenset(result.selected.terms) == plain.models()[-1]
    weighed = [*(taken.weighed for taken in result.steps), result.excluded]
    for model, moves in zip([*models[:-1], result.selected], weighed, strict=True):
        terms = frozenset(model.terms)
        assert (model.size + 1, model.deviance) == pytest.approx(plain.fit(terms), abs=1e-8)
        for move in moves:
            assert (move.df, move.statistic) == pytest.approx(
                plain.test(terms, move.term)[:2], abs=1e-7, nan_ok=True
            )
            assert move.allowed == plain.allowed(terms, move.term)


def simple(family, n, slopes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, len(slopes)))
    likelihood = outcomes(family, x @ slopes, rng)
    return likelihood, sample_of(x, likelihood.event), singles(len(slopes))


@both
def test_a_subset_is_fitted_as_statsmodels_fits_it(family):
    likelihood, sample, candidates = simple(family, 80, [1, 0, 1])
    found = fit_subset(likelihood, sample, candidates, [2, 0])
    assert (found.terms, found.size) == ((0, 2), 2)
    assert found.deviance == pytest.approx(-2 * peer(likelihood, design(likelihood, sample.keep([0, 2]))).llf)


@both
def test_backward_elimination_stops_at_step_zero_on_noise(family):
    likelihood, sample, candidates = simple(family, 80, [0, 0, 0])
    result = step(LikelihoodRatio.of(likelihood, sample, candidates), StepRules(Direction.BACKWARD))
    assert result.stopped_by_overall_test and result.selected.terms == ()
    assert result.selected.deviance == pytest.approx(likelihood.null_deviance)
    assert result.overall.statistic == pytest.approx(likelihood.null_deviance - result.start.deviance)


@both
def test_more_columns_than_rows(family):
    problem = simple(family, 20, [4] + [0] * 29)
    assert fit_subset(*problem, range(30)).size == 19
    assert step(LikelihoodRatio.of(*problem), StepRules(Direction.STEPWISE)).steps[0].move.term == 0
    with pytest.raises(TooFewRowsError):
        step(LikelihoodRatio.of(*problem), StepRules(Direction.BACKWARD))


def test_terms_are_ranked_where_p_underflows():
    likelihood, sample, _candidates = simple("logistic", 4000, [8, 1])
    strong, other = sample.columns
    sample = replace(sample, columns=(strong + other**2 / 4, strong))
    first = step(LikelihoodRatio.of(likelihood, sample, singles(2)), StepRules(Direction.FORWARD)).steps[0]
    assert [move.p for move in first.weighed] == [0, 0] and first.move.term == 1


@both
def test_a_term_that_predicts_perfectly_leaves_nothing_for_the_others(family):
    likelihood, sample, candidates = simple(family, 60, [0, 0, 0])
    if not likelihood.intercept:
        likelihood = type(likelihood)(RiskSets(np.arange(60.0), likelihood.event, likelihood.sets.ties))
    perfect = likelihood.event if likelihood.intercept else likelihood.sets.time
    sample = replace(sample, columns=(*sample.columns[:2], perfect))
    for direction in Direction:
        selected = step(LikelihoodRatio.of(likelihood, sample, candidates), StepRules(direction)).selected
        assert (selected.terms, selected.deviance) == ((2,), 0)


@both
@pytest.mark.parametrize("size", [1e4, 1e7])
def test_one_enormous_value_does_not_hide_a_term(family, size):
    likelihood, sample, candidates = simple(family, 100, [1, 1, 0])
    row = np.flatnonzero(~likelihood.event)[0]
    sample.columns[0][row] = -size
    for direction in Direction:
        selected = step(LikelihoodRatio.of(likelihood, sample, candidates), StepRules(direction)).selected
        others = np.delete(np.arange(100), row)
        rest = peer(likelihood.take(others), design(likelihood, sample.keep([0, 1]).take(others)))
        assert (selected.terms, selected.deviance) == ((0, 1), pytest.approx(-2 * rest.llf))
