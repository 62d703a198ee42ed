from itertools import product

import numpy as np
import pytest

from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio, fit_subset
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.likelihood.reselection import Reselection
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.selection.stability import resample
from regdesk.engine.selection.stepwise import step
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Direction, SearchRules, StepCriterion, StepRules, Ties
from tests.engine.likelihood.samples import FAMILIES, awkward_problem, design, outcomes, peer, plain_pairs
from tests.engine.problems import finish, sample_of, singles

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize("family", FAMILIES[:2])
WAYS = list(product(Direction, StepCriterion))
STEPWISE = StepRules(Direction.STEPWISE)


def simple(family, n, slopes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, len(slopes))) + rng.normal(size=(n, 1))
    likelihood = outcomes(family, x @ slopes, rng, 0.4)
    return likelihood, sample_of(x, likelihood.event), singles(len(slopes))


def assert_selects_as_alone(likelihood, sample, candidates, rules, count):
    rows = np.sort(np.random.default_rng(1).integers(sample.n, size=(count, sample.n)))
    found = finish(Reselection(likelihood, sample, candidates, rules).run(rows))
    for i in np.flatnonzero(~found.failed):
        own, drawn = likelihood.take(rows[i]), sample.take(rows[i])
        terms = step(LikelihoodRatio.of(own, drawn, candidates), rules).selected.terms
        assert tuple(np.flatnonzero(found.terms[i])) == terms
        columns = [j for term in terms for j in candidates.columns[term]]
        alone = fit(own, drawn.keep(columns), ())[0]
        if alone.basis.size == len(columns) and not found.lost_level[i]:
            slopes = np.where(alone.infinite, np.nan, alone.to_coefficients @ alone.ordinary.coefficients)
            assert found.slopes[i, columns] == pytest.approx(slopes[own.intercept :], 1e-5, 1e-6, nan_ok=True)
            assert not np.delete(found.slopes[i], columns).any()


@pytest.mark.parametrize("seed", range(2 * len(WAYS)))
def test_awkward_resamples_select_as_they_would_alone(seed):
    rules = StepRules(*WAYS[seed // 2], enter=0.15, remove=0.2)
    assert_selects_as_alone(*awkward_problem(FAMILIES[seed % 2], seed), rules, 2)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("direction", [Direction.BACKWARD, Direction.STEPWISE])
def test_the_bounds_never_rule_out_the_move_that_would_be_chosen(family, direction):
    problem = simple(family, 300, [0.4, -0.3, 0.25, 0.2, -0.2, 0.1, 0, 0])
    assert_selects_as_alone(*problem, StepRules(direction, StepCriterion.BIC), 5)


@both
def test_best_subsets_are_those_of_brute_force(family):
    likelihood, sample, candidates = simple(family, 60, [0.7, -0.4, 0])
    rows = np.sort(np.random.default_rng(1).integers(60, size=(4, 60)))
    found = finish(Reselection(likelihood, sample, candidates, SearchRules(Criterion.AIC)).run(rows))
    for drawn, terms in zip(rows, found.terms, strict=True):
        masks = product([False, True], repeat=3)
        fits = [
            fit_subset(likelihood.take(drawn), sample.take(drawn), candidates, np.flatnonzero(m))
            for m in masks
        ]
        assert tuple(np.flatnonzero(terms)) == min(fits, key=lambda f: f.deviance + 2 * f.size).terms


@both
def test_held_out_pairs_are_counted_within_each_fold(family):
    likelihood, sample, candidates = simple(family, 90, [1, -1, 0])
    folds = np.arange(90).reshape(3, 30)
    rows = np.array([np.delete(np.arange(90), fold) for fold in folds])
    reselection = Reselection(likelihood, sample, candidates, STEPWISE)
    found = finish(reselection.run(rows, validate=True))
    eta = found.slopes @ np.array(sample.columns)
    pairs = np.array([plain_pairs(likelihood.take(fold), eta[i, fold]) for i, fold in enumerate(folds)])
    assert found.held_out_error == pytest.approx(pairs)
    assert reselection.performance(pairs.sum(axis=0)) == pytest.approx(pairs[:, 0].sum() / pairs[:, 1].sum())


@both
def test_stability_of_a_clear_signal_and_of_noise(family, monkeypatch):
    monkeypatch.setattr("regdesk.engine.threads.SECONDS_PER_REPORT", 0)
    likelihood, sample, candidates = simple(family, 200, [1.5, 0, 0])
    *shares, found = resample(Reselection(likelihood, sample, candidates, STEPWISE), (0,), 30, seed=1)
    full = peer(likelihood, design(likelihood, sample))
    assert shares == sorted(shares) and len(shares) > 10
    assert found.inclusion_subsample[0] == 1 and found.validated > 0.75 and not found.failed
    assert np.array([found.estimate, found.se]) == pytest.approx(np.array([full.params, full.bse])[:, -3:])
    never = StepRules(Direction.FORWARD, enter=1e-9)
    assert [*resample(Reselection(*simple(family, 200, [0]), never), (), 10, seed=1)][-1].validated == 0.5


@pytest.mark.parametrize("cox", [False, True])
def test_a_resample_with_no_event_fails(cox):
    event = np.arange(30) < 2
    likelihood = PartialLikelihood(RiskSets(np.arange(30.0), event, Ties.EFRON)) if cox else Bernoulli(event)
    sample = sample_of(np.random.default_rng(0).normal(size=(30, 1)), event)
    reselection = Reselection(likelihood, sample, singles(1), STEPWISE)
    rows = np.array([np.arange(2, 17), np.arange(15)])
    assert finish(reselection.run(rows)).failed.tolist() == [True, False]
    assert finish(reselection.run(rows[:1])).failed.all()
    assert 0 < [*resample(reselection, (), 20, seed=1)][-1].failed < 40


@both
def test_an_infinite_coefficient_is_never_a_number(family):
    likelihood, sample, _candidates = simple(family, 120, [1])
    level = ~likelihood.event & (np.arange(120) < 60)
    sample = sample_of(np.column_stack([*sample.columns, level]), sample.y)
    *_, found = resample(
        Reselection(likelihood, sample, singles(2, forced=[1]), STEPWISE), (0, 1), 10, seed=1
    )
    for figures in (found.estimate, found.se, found.median, found.low, found.high):
        assert np.isnan(figures).tolist() == [False, True]


@both
@pytest.mark.parametrize("size", [-1e6, 1e4])
def test_one_enormous_value_misleads_no_resample(family, size):
    likelihood, sample, candidates = simple(family, 80, [1, 0.5, 0])
    first_event = likelihood.event.argmax() if likelihood.intercept else likelihood.sets.event_rows[0]
    sample.columns[0][first_event if size > 0 else likelihood.event.argmin()] = size
    assert_selects_as_alone(likelihood, sample, candidates, STEPWISE, 3)


def test_a_fit_that_does_not_converge_fails_only_its_own_resample(monkeypatch):
    def select(self, rows, eligible):
        if (rows == 0).any():
            raise NotConverged
        return original(self, rows, eligible)

    original = Reselection._select
    monkeypatch.setattr(Reselection, "_select", select)
    rows = np.arange(40) + np.array([[1], [0], [2]])
    found = finish(Reselection(*simple("logistic", 50, [2]), STEPWISE).run(rows))
    assert found.failed.tolist() == [False, True, False] and found.terms[::2].all()
