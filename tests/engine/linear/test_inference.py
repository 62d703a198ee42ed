from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy import stats

from regdesk.engine.linear.inference import hc3, ordinary, standard_deviation, standardizing_scales
from regdesk.engine.linear.influence import influence
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from tests.engine.exact import exact_fit
from tests.engine.problems import cement


@pytest.fixture(params=["ordinary", "robust"])
def pair(request, model):
    if request.param == "ordinary":
        return ordinary(model.solution, 0.9), model.peer
    return hc3(model.influence, 0.9), model.peer.get_robustcov_results("HC3", use_t=True)


def test_estimates_tests_and_intervals_agree_with_statsmodels(pair):
    inference, peer = pair
    expected = np.column_stack(
        [
            peer.params,
            peer.bse,
            peer.tvalues,
            0 * peer.params + peer.df_resid,
            peer.pvalues,
            peer.conf_int(0.1),
        ]
    )
    # The last field is for pooled estimates.
    found = np.array([astuple(inference.estimate(j))[:-1] for j in range(len(expected))])
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_coefficient_is_tested_against_a_stated_value(pair):
    inference, peer = pair
    expected = peer.t_test((np.eye(len(peer.params))[1], 0.7))
    found = inference.estimate(1, against=0.7)
    assert (found.statistic, found.p) == pytest.approx((expected.tvalue.item(), expected.pvalue.item()))


@pytest.mark.parametrize("positions", [[1], [2, 3], [3, 2], [0, 1, 2, 3], "overall"])
def test_f_tests_agree_with_statsmodels(pair, positions):
    inference, peer = pair
    if positions == "overall":
        positions = list(range(len(peer.params)))[-4:]
    found = inference.test(positions)
    expected = peer.f_test(np.eye(len(peer.params))[positions])
    assert (found.df, found.statistic, found.p) == pytest.approx(
        (expected.df_num, expected.fvalue, expected.pvalue)
    )


def test_partial_sums_of_squares_keep_twelve_digits_beside_a_timestamp_and_collinearity():
    a, b, c, d, y = np.random.default_rng(1).normal(size=(5, 30))
    sample = ModelMatrix((1.7e9 + 10 * a, b, b + 1e-7 * c, d), y + d)
    inference, rss = ordinary(solve(sample), 0.95), exact_fit(sample).rss
    for dropped in ([0], [2], [0, 3], [0, 1, 2, 3]):
        rise = exact_fit(sample.keep([j for j in range(4) if j not in dropped])).rss - rss
        assert inference.test([j + 1 for j in dropped]).deviance == pytest.approx(float(rise), rel=1e-12)


def test_error_variance_follows_chi_square(model):
    rss, df = model.peer.ssr, model.peer.df_resid
    expected = (rss / df, rss / model.sample.n, *rss / stats.chi2.ppf([0.95, 0.05], df))
    assert astuple(ordinary(model.solution, 0.9).error_variance) == pytest.approx(expected)


@pytest.mark.parametrize("n", [2, 6])
@pytest.mark.filterwarnings("error")
def test_an_exact_fit_has_estimates_but_no_tests(n):
    x = np.arange(n, dtype=float)
    inference = ordinary(solve(ModelMatrix((x,), 1 + 2 * x)), 0.95)
    slope = inference.estimate(1)
    assert slope.value == 2
    assert np.isnan(
        [
            slope.statistic,
            slope.p,
            slope.low,
            slope.high,
            inference.test([1]).statistic,
            inference.test([1]).p,
        ]
    ).all()


def test_robust_errors_of_an_exact_fit_give_no_tests():
    sample = ModelMatrix((np.arange(6.0),), 2 * np.arange(6.0))
    inference = hc3(influence(sample, solve(sample)), 0.95)
    assert np.isnan([inference.estimate(1).statistic, inference.test([1]).statistic]).all()


def test_the_mean_alone_has_no_overall_test():
    overall = ordinary(solve(cement().keep([])), 0.95).test([])
    assert (overall.df, overall.deviance) == (0, 0) and np.isnan(overall.p)


def test_standardized_coefficients_are_the_slopes_of_standardized_columns():
    sample = replace(cement(), weights=np.arange(1.0, 14))
    data = np.array([*sample.columns, sample.y])
    *columns, y = data / np.sqrt(np.diag(np.cov(data, aweights=sample.weights)))[:, None]
    expected = solve(ModelMatrix(tuple(columns), y, sample.weights)).coefficients[1:]
    assert solve(sample).coefficients[1:] * standardizing_scales(sample, solve(sample)) == pytest.approx(
        expected
    )


def test_standard_deviation_takes_indicators_and_timestamps():
    assert standard_deviation(np.array([True, False, False, False])) == 0.5
    assert standard_deviation(1.7e9 + np.array([0.0, 1, 3])) == pytest.approx((7 / 3) ** 0.5, rel=1e-12)
