from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from regdesk.engine.linear import least_squares
from regdesk.engine.linear.influence import influence
from regdesk.engine.linear.least_squares import factorize, solve
from regdesk.engine.linear.precision import long_arithmetic, refinement
from regdesk.engine.linear.precision.double_double import multiply
from regdesk.engine.model_matrix import ModelMatrix
from tests.engine.exact import exact_fit
from tests.engine.problems import cement, sample_of


@pytest.fixture(autouse=True, params=["small", "large"])
def route(request, monkeypatch):
    """Run each test as a small sample would be solved, and as a large one would."""
    monkeypatch.setattr(least_squares, "_is_small", lambda _sample: request.param == "small")


def digits(count, expected):
    return pytest.approx(np.asarray(expected, float), rel=10.0**-count, abs=0)


def standard_errors(solution):
    return solution.mse**0.5 * np.linalg.norm(solution.r_inverse, axis=1)


def assert_twelve_digits(sample):
    solution, exact = solve(sample), exact_fit(sample)
    assert solution.kept == tuple(range(len(sample.columns)))
    b = exact.coefficients.astype(float)
    # An estimate may fall anywhere near 0, so one below its SE is held to 12 digits of that.
    assert np.max(np.abs(solution.coefficients - b) / np.maximum(np.abs(b), exact.se)) < 1e-12
    assert standard_errors(solution) == digits(12, exact.se)
    assert solution.rss == digits(12, exact.rss)
    assert solution.tss == digits(12, exact_fit(sample.keep([])).rss)
    return solution, exact


@st.composite
def awkward_samples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p, intercept = draw(st.integers(12, 40)), draw(st.integers(1, 5)), draw(st.booleans())
    x = rng.normal(size=(p, n))
    if p > 1:
        x[1] = x[0] + 10 ** -draw(st.floats(0, 9)) * x[1]
    if p > 2:
        x[2] += draw(st.sampled_from([0, 2000, 1.7e9]))
    if p > 3:
        x[3] = np.arange(n) % 3 == 0
    y = rng.normal(size=p) @ (x - draw(st.booleans()) * x.mean(axis=1, keepdims=True))
    y += (np.abs(y).max() * 10 ** -draw(st.floats(-2, 12)) + np.spacing(x.max())) * rng.normal(size=n)
    units = 10.0 ** np.array(draw(st.lists(st.integers(-12, 12), min_size=p + 2, max_size=p + 2)))
    weights = units[-1] * 10 ** rng.uniform(-2, 2, n) if draw(st.booleans()) else None
    return ModelMatrix(tuple(x * units[:p, None]), y * units[p], weights, intercept)


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(awkward_samples())
def test_awkward_samples_are_solved_to_twelve_digits(sample):
    solution, exact = assert_twelve_digits(sample)
    rows = influence(sample, solution)
    residuals = exact.residuals.astype(float)
    assert rows.residual == pytest.approx(residuals, rel=0, abs=1e-8 * np.abs(residuals).max())
    assert rows.leverage == pytest.approx(exact.leverage, rel=0, abs=1e-10)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(awkward_samples())
def test_a_reduction_holds_the_fit_of_each_leading_set_of_columns(sample):
    qr = factorize(sample)
    roots = np.sqrt(1 if sample.weights is None else sample.weights)
    assert qr.norms == digits(12, [np.linalg.norm(c * roots) for c in (*sample.columns, sample.y)])
    for size in range(len(sample.columns) + 1):
        expected = float(exact_fit(sample.keep(range(size))).rss) ** 0.5
        residual = np.linalg.norm(qr.r_factor[size:, -1])
        assert residual == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize(("start", "span", "degree"), [(-9, 6, 10), (1990, 30, 4), (1.7e9, 1e6, 2)])
def test_powers_are_fitted_as_they_were_before_rounding(start, span, degree):
    rng = np.random.default_rng(0)
    x = start + span * rng.random(60)
    powers = [(x, np.zeros(60))]
    while len(powers) < degree:
        powers.append(multiply(powers[-1], powers[0]))
    high, low = zip(*powers, strict=True)
    assert_twelve_digits(
        ModelMatrix(high, np.sin(x / span) + rng.normal(size=60), remainders=dict(enumerate(low)))
    )


@pytest.mark.parametrize("vif", [3, 25, 500, 1e5, 1e8, 1e13])
def test_many_rows_of_few_distinct_values_keep_twelve_digits(vif):
    """Repeated values round alike, so their errors add up. Counts as weights give the same exact fit."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(40, 4))
    x[:, 1], x[:, 3] = x[:, 0] + x[:, 1] / vif**0.5, x[:, 3] > 0
    distinct = sample_of(x, x[:, 0] + rng.normal(size=40), np.full(40, 2500.0))
    solution = solve(replace(distinct, weights=None).take(np.repeat(np.arange(40), 2500)))
    exact = exact_fit(distinct)
    assert solution.coefficients == digits(12, exact.coefficients)
    assert np.sum(solution.r_inverse**2, axis=1) ** 0.5 == digits(
        12, np.diag(exact.inverse).astype(float) ** 0.5
    )


def test_cement_gives_the_published_fit():
    solution = solve(cement())
    assert solution.coefficients.round(4).tolist() == [62.4054, 1.5511, 0.5102, 0.1019, -0.1441]
    assert (round(solution.rss, 3), round(solution.tss, 3), solution.residual_df) == (47.864, 2715.763, 8)


def test_constant_and_redundant_columns_are_left_out_and_change_nothing():
    a, b, c, y = np.random.default_rng(2).normal(size=(4, 30))
    sample = ModelMatrix((np.zeros(30), a, np.full(30, 0.1), b, a / 2.2, a - b + 7, c, 1e13 + y), y)
    solution = solve(sample)
    assert solution.kept == (1, 3, 6)
    assert solution.coefficients == digits(12, exact_fit(sample.keep((1, 3, 6))).coefficients)


def test_a_small_exact_difference_of_large_columns_is_aliased():
    rng = np.random.default_rng(3)
    admitted, stay = rng.integers(10**8, size=50) * 1.0, rng.integers(1, 9, size=50) * 1.0
    sample = ModelMatrix((admitted, admitted + stay, stay), rng.normal(size=50))
    assert solve(sample).kept == (0, 1)
    assert abs(factorize(sample).r_factor[2, 2]) < 1e-13


@pytest.mark.parametrize("intercept", [True, False])
def test_a_reduction_keeps_the_cross_products_of_aliased_columns(intercept):
    a, b, y = np.random.default_rng(4).normal(2, size=(3, 30))
    data = np.array([np.zeros(30), a, 3 * a, b, y])
    r_factor = factorize(ModelMatrix(tuple(data[:-1]), y, intercept=intercept)).r_factor
    data -= intercept * data.mean(axis=1, keepdims=True)
    assert r_factor.T @ r_factor == pytest.approx(data @ data.T, rel=1e-12)
    assert not np.tril(r_factor, -1).any()


@pytest.mark.parametrize(("noise", "exact"), [(0, True), (1e-12, False)])
def test_an_exact_fit_has_an_rss_of_exactly_zero(noise, exact):
    a, b, c = np.random.default_rng(5).normal(size=(3, 30))
    solution = solve(ModelMatrix((a, b), 0.1 + 0.3 * a - 0.7 * b + noise * c))
    assert (solution.rss == 0) == exact
    assert solution.coefficients == digits(10, [0.1, 0.3, -0.7])


@pytest.mark.parametrize("value", [0, 0.1])
def test_a_constant_response_is_an_exact_fit(value):
    solution = solve(replace(cement(), y=np.full(13, value, float)))
    assert solution.rss == 0
    assert solution.coefficients.tolist() == [value, 0, 0, 0, 0]


def test_an_exact_fit_gives_exactly_zero_to_what_it_does_not_need():
    a, b = np.random.default_rng(5).normal(size=(2, 30))
    assert solve(ModelMatrix((a, b), 0.3 * a)).coefficients == digits(14, [0, 0.3, 0])


@pytest.mark.parametrize("intercept", [True, False])
def test_columns_beyond_the_rows_are_aliased(intercept):
    rng = np.random.default_rng(6)
    solution = solve(sample_of(rng.normal(size=(6, 9)), rng.normal(size=6), intercept=intercept))
    assert (solution.kept, solution.rss, solution.residual_df) == (tuple(range(6 - intercept)), 0, 0)


@pytest.mark.parametrize("intercept", [True, False])
def test_no_columns_leave_the_total_sum_of_squares(intercept):
    solution = solve(ModelMatrix((), np.array([1.0, 2, 6]), intercept=intercept))
    assert solution.coefficients.tolist() == pytest.approx([3] * intercept)
    assert (solution.rss, solution.ess) == pytest.approx((14 if intercept else 41, 0))


@pytest.mark.parametrize("route", ["as it comes"])
@pytest.mark.parametrize(("n", "gap"), [(300, 0), (300, 1e-2), (300, 1e-7), (40, 1)])
def test_wide_samples_need_no_long_arithmetic(n, gap, monkeypatch):
    monkeypatch.delattr(long_arithmetic, "cross_products")
    x = np.random.default_rng(7).normal(size=(n, 81))
    x[:, 1] = x[:, 0] + gap * x[:, 1]
    sample = sample_of(x[:, :-1], x[:, -1])
    assert solve(sample).size == min(n - 1, 80 - (gap == 0))
    assert factorize(sample).tss == pytest.approx(n * sample.y.var())


@pytest.mark.parametrize("route", ["large"], indirect=True)
@pytest.mark.parametrize("noise", [0, 1e-12])
def test_a_wide_fit_that_is_all_but_exact_needs_no_long_arithmetic(monkeypatch, noise):
    monkeypatch.setattr(refinement, "WIDE", 5)
    monkeypatch.delattr(long_arithmetic, "cross_products")
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8, 40))
    sample = ModelMatrix(tuple(x), 3 + np.arange(1, 9) @ x + 10 * noise * rng.normal(size=40), None, True)
    found, expected = solve(sample), exact_fit(sample)
    assert found.coefficients == digits(12, expected.coefficients)
    assert found.rss == (digits(8, expected.rss) if noise else 0)
    assert factorize(sample).r_factor[-1, -1] ** 2 == digits(8 if noise else 4, expected.rss)
