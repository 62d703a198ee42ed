from itertools import combinations, product

import numpy as np
import pytest

from regdesk.engine.linear import reselection
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.linear.reselection import Reselection
from regdesk.engine.selection.resampling import bootstraps, halves, training_sets
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Direction, SearchRules, StepCriterion, StepRules
from tests.engine.problems import assemble, finish, indicators, matrix, mixed_problem, sample_of, singles
from tests.engine.selection.plain_stepping import PlainStepping


def chosen(outcomes):
    return [set(np.flatnonzero(terms)) for terms in outcomes.terms]


@pytest.mark.parametrize(("direction", "criterion"), list(product(Direction, StepCriterion)))
def test_a_batch_selects_what_each_resample_would_alone(direction, criterion):
    rules = StepRules(direction, criterion)
    for seed in range(8):
        sample, candidates = mixed_problem(seed)
        (rows,) = bootstraps(sample.n, 6, 6, np.random.default_rng(seed))
        outcomes = finish(Reselection(sample, candidates, rules).run(rows))
        assert outcomes.failed.sum() < 3
        for i in np.flatnonzero(~outcomes.failed):
            assert chosen(outcomes)[i] == PlainStepping(sample.take(rows[i]), candidates, rules).models()[-1]


@pytest.mark.parametrize("direction", Direction)
def test_long_resamples_that_lose_levels_of_a_wide_factor_are_fitted_as_each_would_be_alone(direction):
    rng, rules = np.random.default_rng(4), StepRules(direction)
    x, codes = rng.normal(1000, size=(3, 9000)), np.r_[0, 1, rng.integers(2, 15, size=8998)]
    y = x[0] + codes % 2 + 5 * rng.normal(size=9000)
    sample, candidates = assemble([*x[:, None], indicators(codes, 15)], y, weights=rng.uniform(1, 3, 9000))
    (rows,) = halves(sample.n, 12, 12, rng)
    assert len({(0 in drawn, 1 in drawn) for drawn in rows}) == 4
    outcomes = finish(Reselection(sample, candidates, rules).run(rows))
    for drawn, terms, slopes in zip(rows, chosen(outcomes), outcomes.slopes, strict=True):
        assert terms == PlainStepping(sample.take(drawn), candidates, rules).models()[-1]
        kept = sample.take(drawn).keep([j for term in sorted(terms) for j in candidates.columns[term]])
        assert slopes[0] == pytest.approx(solve(kept).coefficients[1], rel=1e-11)


@pytest.mark.parametrize("quick_terms", [0, 24])
def test_subsets_choose_what_brute_force_would(quick_terms, monkeypatch):
    monkeypatch.setattr(reselection, "QUICK_SEARCH_TERMS", quick_terms)
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=(4, 40)), rng.integers(3, size=40)
    y = 0.5 * x[0] + 0.4 * codes + rng.normal(size=40)
    terms = [*x[:, None], indicators(codes, 3)]
    sample, candidates = assemble(terms, y, forced=[1], weights=rng.uniform(1, 3, 40))
    (rows,) = halves(40, 10, 10, rng)
    outcomes = finish(Reselection(sample, candidates, SearchRules(Criterion.AIC)).run(rows))
    models = [frozenset(terms) for size in range(6) for terms in combinations(range(5), size) if 1 in terms]
    aic = StepRules(Direction.FORWARD, StepCriterion.AIC)
    plain = (PlainStepping(sample.take(drawn), candidates, aic) for drawn in rows)
    assert chosen(outcomes) == [min(models, key=each.information) for each in plain]


@pytest.mark.parametrize("intercept", [True, False])
def test_slopes_and_held_out_errors_are_those_of_refitting_the_chosen_terms(intercept):
    rng = np.random.default_rng(1)
    x, weights = rng.normal(3, size=(40, 5)), rng.uniform(0.5, 4, 40)
    sample = sample_of(x, x[:, 0] - 0.4 * x[:, 2] + rng.normal(size=40), weights, intercept)
    (rows,) = training_sets(40, 10, 1, 10, rng)
    outcomes = finish(Reselection(sample, singles(5), StepRules(Direction.STEPWISE)).run(rows, validate=True))
    for i, training in enumerate(rows):
        kept = sample.keep(np.flatnonzero(outcomes.terms[i]))
        b = solve(kept.take(training)).coefficients
        assert outcomes.slopes[i, outcomes.terms[i]] == pytest.approx(b[intercept:])
        assert not outcomes.slopes[i, ~outcomes.terms[i]].any()
        squares = weights * (sample.y - matrix(kept) @ b) ** 2
        assert outcomes.held_out_error[i] == pytest.approx(np.delete(squares, training).sum())


def test_a_lost_level_is_counted_and_has_no_coefficient_nor_do_any_without_their_reference():
    rng = np.random.default_rng(2)
    codes = np.repeat([0, 1, 2], 10)
    sample, candidates = assemble([indicators(codes, 3)], 9 * codes + rng.normal(size=30))
    rows = np.array([np.arange(5, 25), np.arange(20), np.arange(10, 30)])
    outcomes = finish(Reselection(sample, candidates, StepRules(Direction.BACKWARD)).run(rows))
    assert outcomes.lost_level.tolist() == [False, True, True]
    assert outcomes.terms.all() and not outcomes.failed.any()
    assert np.isnan(outcomes.slopes).tolist() == [[False, False], [False, True], [True, True]]


@pytest.mark.parametrize("rules", [StepRules(Direction.BACKWARD), SearchRules(Criterion.CP)])
def test_a_resample_with_too_few_distinct_rows_fails(rules):
    rng = np.random.default_rng(3)
    sample = sample_of(rng.normal(size=(12, 3)), rng.normal(size=12))
    again = Reselection(sample, singles(3), rules)
    assert finish(again.run(np.array([range(8), [0, 0, 1, 1, 2, 2, 3, 3]]))).failed.tolist() == [False, True]
    assert finish(again.run(np.array([range(4)]))).failed.all()
