"""The lasso's solutions meet their optimality conditions, judged by the likelihoods that fit the models."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.lasso.cases import FAMILIES, path_of, problem, violation
from tests.engine.problems import mixed_problem

SHAPES = st.sampled_from([(120, 6), (40, 6), (300, 20), (60, 90)])


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=15)
@given(st.integers(0, 10**6), SHAPES, st.sampled_from([0.3, 0.7, 2]), st.booleans())
def test_the_chosen_fit_is_optimal(family, seed, shape, strength, within_se):
    likelihood, sample, candidates, units = problem(family, seed, *shape, strength)
    path = path_of(likelihood, sample, candidates, units, within_se=within_se)
    assert violation(likelihood, sample, candidates, path, path.chosen) < 1e-6


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=10)
@given(st.integers(0, 10**6), st.floats(-3.5, 0.3))
def test_so_is_that_of_any_stated_penalty(family, seed, depth):
    *fitted, units = problem(family, seed)
    penalty = path_of(*fitted, units).lambdas[0] * 10**depth
    path = path_of(*fitted, units, penalty=penalty)
    assert path.penalty == pytest.approx(penalty)
    assert violation(*fitted, path, path.chosen) < 1e-6
    assert max(violation(*fitted, path, step) for step in range(0, len(path.lambdas), 9)) < 0.01


@pytest.mark.parametrize("seed", range(30))
def test_aliased_terms_and_empty_cells(seed):
    sample, candidates = mixed_problem(seed)
    path = path_of(None, sample, candidates, penalty=0.01)
    assert violation(None, sample, candidates, path, path.chosen) < 1e-6


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("numbers", "depth"), [(6, 1e-4), (150, 1e-2)])
def test_the_grid_starts_at_the_least_penalty_that_keeps_nothing(family, numbers, depth):
    likelihood, sample, candidates, units = problem(family, 3, numbers=numbers)
    path = path_of(likelihood, sample, candidates, units)
    assert set(np.flatnonzero(path.standardized[0])) <= candidates.forced
    below = path_of(likelihood, sample, candidates, units, penalty=path.lambdas[0] * (1 - 1e-6))
    assert set(below.terms) - candidates.forced
    assert path.lambdas[1:] / path.lambdas[:-1] == pytest.approx(depth ** (1 / 99))


@pytest.mark.parametrize("family", ["poisson", "negative binomial"])
@pytest.mark.parametrize("seed", [1003, 1018, 1023])
def test_counts_from_none_to_millions(family, seed):
    *fitted, _units = problem(family, seed, n=200, strength=4)
    path = path_of(*fitted)
    assert violation(*fitted, path, path.chosen) < 1e-5
