import numpy as np
import pytest
from scipy import optimize, special, stats
from statsmodels.tools.numdiff import approx_hess

from regdesk.engine.likelihood.firth import Firth
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.logistic import Bernoulli
from tests.engine.likelihood.samples import awkward_problem
from tests.engine.problems import matrix, sample_of

pytestmark = pytest.mark.filterwarnings("error")


def penalised_deviance(b, x, event):
    eta = x @ b
    weights = special.expit(eta) * special.expit(-eta)
    return 2 * np.logaddexp(0, np.where(event, -eta, eta)).sum() - np.linalg.slogdet((x.T * weights) @ x)[1]


def profile(x, event, j, value):
    def held(others):
        return penalised_deviance(np.insert(others, j, value), x, event)

    return optimize.minimize(held, np.zeros(x.shape[1] - 1)).fun


def test_a_two_by_two_table_has_a_half_added_to_each_cell():
    exposed, event = np.repeat([0, 0, 1], [12, 8, 6]), np.repeat([False, True, True], [12, 8, 6])
    ours = fit(Bernoulli(event), sample_of(exposed[:, None], event), ())[0]
    assert ours.coefficients == pytest.approx(np.log([8.5 / 12.5, 6.5 / 0.5 * 12.5 / 8.5]))
    assert ours.deviance == pytest.approx(-2 * (12 * np.log(0.6) + 8 * np.log(0.4)))


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("exact_curvature", [False, True])
def test_estimates_limits_and_tests_are_those_of_a_general_optimiser(complete, exact_curvature, monkeypatch):
    if not exact_curvature:
        monkeypatch.setattr("regdesk.engine.likelihood.firth.MOST_PRODUCTS", [(0, 4)])
    rng = np.random.default_rng(1)
    number, level = rng.normal(size=40), np.arange(40) < 5
    event = level | (number + rng.logistic(size=40) * (not complete) > 0)
    sample = sample_of(np.column_stack([number, level]), event)
    ours, x = fit(Bernoulli(event), sample, ())[0], matrix(sample)
    best = optimize.minimize(penalised_deviance, np.zeros(3), (x, event))
    assert ours.coefficients == pytest.approx(best.x, rel=1e-3)
    for j in range(3):
        estimate = ours.estimate(j, 0.95)
        at_zero, *at_limits = (profile(x, event, j, b) - best.fun for b in (0, estimate.low, estimate.high))
        assert at_limits == pytest.approx([stats.chi2.isf(0.05, 1)] * 2, abs=1e-4)
        assert (estimate.p, ours.test([j]).p) == pytest.approx([stats.chi2.sf(at_zero, 1)] * 2, rel=1e-4)


@pytest.mark.parametrize("seed", [7, 10, 27])
def test_small_separated_samples_have_finite_limits(seed):
    likelihood, sample, candidates = awkward_problem("logistic", seed)
    ours = fit(likelihood, sample, candidates.columns)[0]
    assert ours.firth
    for j in range(0, len(ours.coefficients), 3):
        estimate = ours.estimate(j, 0.95)
        assert -1e3 < estimate.low < estimate.value < estimate.high < 1e3
        assert (estimate.p < 0.05) == (estimate.low * estimate.high > 0)


@pytest.mark.parametrize(("n", "k"), [(12, 4), (60, 3)])
def test_the_information_is_the_curvature_of_the_penalised_deviance(n, k):
    rng = np.random.default_rng(n)
    x, event, b = rng.normal(size=(n, k)), rng.random(n) < 0.4, rng.normal(size=k) / 2
    curvature = approx_hess(b, penalised_deviance, args=(x, event)) / 2
    assert Firth(Bernoulli(event)).derivatives(x, b).information == pytest.approx(curvature, abs=1e-4)


def test_limits_converge_with_two_rows_for_each_coefficient():
    rng = np.random.default_rng(120)
    x = rng.normal(size=(120, 60))
    event = x[:, :5].sum(axis=1) / 2 > rng.logistic(size=120)
    x[:, 1] = (rng.random(120) < 0.1) & ~event
    ours = fit(Bernoulli(event), sample_of(x, event), ())[0]
    assert all(
        -1e3 < each.low < each.value < each.high < 1e3 for each in (ours.estimate(j, 0.95) for j in range(8))
    )


@pytest.mark.parametrize("seed", [6, 8, 10])
def test_limits_converge_among_the_several_maxima_of_complete_separation(seed):
    rng = np.random.default_rng(seed)
    levels = [rng.choice(10, 250, p=rng.dirichlet(np.full(10, 2.0))) for _factor in range(3)]
    eta = sum(rng.normal(0, 1.5, 10)[each] for each in levels)
    x = np.hstack([each[:, None] == np.unique(each)[1:] for each in levels]).astype(float)
    event = eta > np.median(eta)
    ours = fit(Bernoulli(event), sample_of(x, event), ())[0]
    estimates = [ours.estimate(j, 0.95) for j in range(x.shape[1] + 1)]
    assert ours.deviance == 0 and all(-1e3 < each.low < each.value < each.high < 1e3 for each in estimates)
