import numpy as np
import pytest
from scipy import optimize, stats

from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.records.rules import Ties
from tests.engine.likelihood.samples import (
    FAMILIES,
    awkward_problem,
    design,
    outcomes,
    peer,
    plain_deviance,
    undetermined,
)
from tests.engine.problems import indicators, sample_of

pytestmark = pytest.mark.filterwarnings("error")
families = pytest.mark.parametrize("family", FAMILIES)
both = pytest.mark.parametrize("family", FAMILIES[:2])


def regular(family, n=150, width=2, share=0.5):
    """Correlated numbers, and last a factor of three levels."""
    rng = np.random.default_rng(n)
    numbers = rng.normal(size=(n, width)) + rng.normal(size=(n, 1))
    x = np.column_stack([numbers, *indicators(rng.integers(3, size=n), 3)])
    return outcomes(family, x[:, 0] - x[:, 1] / 2 + x[:, -1], rng, share), x


def fitted(likelihood, x):
    return fit(likelihood, sample_of(x, likelihood.event), ())[0]


def peer_of(likelihood, x):
    return peer(likelihood, design(likelihood, sample_of(x, likelihood.event)))


@families
@pytest.mark.parametrize("share", [0.12, 0.5])
def test_estimates_and_tests_are_those_of_statsmodels(family, share):
    likelihood, x = regular(family, share=share)
    ours, theirs = fitted(likelihood, x), peer_of(likelihood, x)
    estimates = [ours.estimate(j, 0.9) for j in range(len(theirs.params))]
    assert [e.value for e in estimates] == pytest.approx(theirs.params, rel=1e-8)
    assert [e.se for e in estimates] == pytest.approx(theirs.bse, rel=1e-6)
    assert [e.p for e in estimates] == pytest.approx(theirs.pvalues, rel=1e-5)
    assert np.array([(e.low, e.high) for e in estimates]) == pytest.approx(theirs.conf_int(0.1), rel=1e-5)
    assert ours.deviance == pytest.approx(-2 * theirs.llf, abs=1e-9)

    first = int(likelihood.intercept)
    equal = np.column_stack([x[:, :2], x[:, 2] + x[:, 3]])
    hypotheses = [
        ([first], None),
        ([first + 2, first + 3], None),
        ([first + 2, first + 3], np.array([[1.0, -1]])),
    ]
    for test, smaller, df in zip(ours.tests(hypotheses), (x[:, 1:], x[:, :2], equal), (1, 2, 1), strict=True):
        chi2 = 2 * (theirs.llf - peer_of(likelihood, smaller).llf)
        assert (test.df, test.statistic, test.p) == pytest.approx(
            (df, chi2, stats.chi2.sf(chi2, df)), rel=1e-8
        )
    assert np.isnan(ours.test([]).p)


def test_the_intercept_can_be_tested():
    likelihood, x = regular("logistic")
    chi2 = 2 * (peer_of(likelihood, x).llf - peer(likelihood, x).llf)
    assert fitted(likelihood, x).test([0]).statistic == pytest.approx(chi2)


@families
def test_a_model_with_no_terms(family):
    likelihood, x = regular(family)
    eta = np.full(len(x), likelihood.null_predictor)
    assert fitted(likelihood, x[:, :0]).deviance == pytest.approx(plain_deviance(likelihood, eta))


@both
def test_a_large_fit_is_as_exact_as_a_small_one(family, monkeypatch):
    likelihood, x = regular(family, n=9000, width=22)
    quick = fitted(likelihood, x)
    monkeypatch.setattr("regdesk.engine.likelihood.fitting.MANY_CELLS", np.inf)
    plain = fitted(likelihood, x)
    assert quick.coefficients == pytest.approx(plain.coefficients, abs=1e-10)
    assert quick.standard_errors == pytest.approx(plain.standard_errors, rel=1e-8)
    assert quick.test([3]).statistic == pytest.approx(
        fitted(likelihood, np.delete(x, 3 - likelihood.intercept, 1)).deviance - plain.deviance, abs=1e-8
    )


@both
def test_units_origins_and_collinearity_cost_no_digits(family):
    likelihood, x = regular(family)
    year = np.round(5 * x[:, 0])
    tame = np.column_stack([year, year**2, year**3, x[:, 1:]])
    wild = np.column_stack([(year + 2000) ** power for power in (1, 2, 3)] + [x[:, 1:] * [1e-120, 1e120, 1]])
    ours, theirs, first = fitted(likelihood, wild), peer_of(likelihood, tame), likelihood.intercept
    assert not ours.infinite.any()
    assert ours.deviance == pytest.approx(-2 * theirs.llf, abs=1e-8)
    assert (ours.coefficients / ours.standard_errors)[first + 2 :] == pytest.approx(
        theirs.tvalues[first + 2 :], rel=1e-6
    )


@families
@pytest.mark.parametrize("seed", range(25))
def test_the_infinite_coefficients_are_those_that_linear_programming_finds(family, seed):
    likelihood, sample, candidates = awkward_problem(family, seed)
    ours = fit(likelihood, sample, candidates.columns)[0]
    expected = undetermined(likelihood, design(likelihood, sample.keep(ours.basis.kept)))
    assert ours.infinite.tolist() == expected.tolist()
    assert ours.firth == (expected.any() and likelihood.intercept)
    assert ours.deviance == pytest.approx(
        plain_deviance(likelihood, ours.z @ ours.ordinary.coefficients), abs=1e-5
    )


@both
@pytest.mark.parametrize(("n", "members"), [(150, 5), (60_000, 1), (60_000, 40_000)])
def test_a_level_with_no_event_leaves_the_fit_of_the_other_rows(family, n, members):
    likelihood, x = regular(family, n)
    level = np.arange(n) < members
    event = likelihood.event & ~level
    likelihood = (
        Bernoulli(event)
        if likelihood.intercept
        else PartialLikelihood(RiskSets(likelihood.sets.time, event, Ties.EFRON))
    )
    ours = fitted(likelihood, np.column_stack([x, level]))
    rest = fitted(likelihood.take(np.flatnonzero(~level)), x[~level])
    assert ours.infinite.tolist() == [False] * len(rest.coefficients) + [True]
    assert ours.deviance == pytest.approx(rest.deviance, abs=1e-7)
    if not ours.firth:
        assert np.isnan(ours.estimate(4, 0.95).value)
        assert ours.coefficients[:4] == pytest.approx(rest.coefficients)
        assert ours.standard_errors[:4] == pytest.approx(rest.standard_errors)


@both
@pytest.mark.parametrize("size", [1e3, 1e5, 1e7])
def test_one_enormous_value_is_not_separation(family, size):
    likelihood, x = regular(family)
    if likelihood.intercept:
        row = likelihood.event.argmax()
    else:
        row = likelihood.sets.event_rows[0]
        likelihood = PartialLikelihood(
            RiskSets(
                np.where(np.arange(len(x)) == row, 0, likelihood.sets.time + 1), likelihood.event, Ties.EFRON
            )
        )
    x[row, 0], others = size, np.delete(np.arange(len(x)), row)
    ours, theirs = fitted(likelihood, x), peer_of(likelihood.take(others), x[others])
    assert not ours.ordinary.diverges
    assert ours.coefficients == pytest.approx(theirs.params, rel=1e-5)
    assert ours.standard_errors == pytest.approx(theirs.bse, rel=1e-3)


@pytest.mark.parametrize("n", [10, 1000, 20_000])
def test_one_pair_out_of_order_makes_the_maximum_finite(n):
    x, event = np.arange(n, dtype=float)[:, None], np.arange(n) >= n // 2
    separated = fitted(Bernoulli(event), x)
    assert separated.firth and separated.infinite.all() and separated.deviance == 0
    event[[n // 2 - 1, n // 2]] = True, False
    likelihood = Bernoulli(event)
    best = optimize.minimize_scalar(lambda b: plain_deviance(likelihood, b * (x[:, 0] - x.mean())), (0, 1))
    ours = fitted(likelihood, x)
    assert not ours.firth
    assert ours.coefficients[1] == pytest.approx(best.x, rel=1e-6)


def test_hazard_ratios_may_span_more_than_doubles_can_hold():
    time = np.arange(400.0)
    likelihood, x = PartialLikelihood(RiskSets(time, time >= 0, Ties.EFRON)), -time[:, None]
    monotone = fitted(likelihood, x)
    assert monotone.infinite.all() and monotone.deviance == 0
    x[[7, 8]] = x[[8, 7]]
    ours = fitted(likelihood, x)
    assert np.ptp(ours.eta) > 2000 and not ours.infinite.any()
    below, at, above = (plain_deviance(likelihood, ours.eta * scale) for scale in (0.999, 1, 1.001))
    assert ours.deviance == pytest.approx(at) and at < min(below, above)
    curvature = (below - 2 * at + above) / (0.001 * ours.coefficients[0]) ** 2
    assert ours.standard_errors[0] == pytest.approx((2 / curvature) ** 0.5, rel=1e-3)


def test_a_column_that_varies_only_before_the_first_event_has_no_estimate():
    likelihood, x = regular("efron")
    early = np.arange(len(x)) < 3
    likelihood = PartialLikelihood(
        RiskSets(np.where(early, 0, likelihood.sets.time + 1), likelihood.event & ~early, Ties.EFRON)
    )
    ours = fitted(likelihood, np.column_stack([x, early]))
    assert ours.infinite.tolist() == [False] * 4 + [True]
    assert ours.coefficients[:4] == pytest.approx(peer_of(likelihood, x).params)


@both
def test_an_aliased_term_is_left_out(family):
    likelihood, x = regular(family)
    sample = sample_of(np.column_stack([x, x[:, 0] - x[:, 1]]), likelihood.event)
    ours, aliasing = fit(likelihood, sample, [(0,), (1,), (2, 3), (4,)])
    assert aliasing.dropped == ((3, (0, 1)),)
    assert ours.coefficients == pytest.approx(peer_of(likelihood, x).params)
    assert ours.coordinates(sample.take(np.arange(5))) == pytest.approx(ours.z[:5])


@pytest.mark.parametrize("family", FAMILIES[::2])
def test_residuals_are_the_slopes_of_the_log_likelihood(family):
    likelihood, x = regular(family, n=30)
    eta, nudges = x[:, 0], 1e-6 * np.eye(30)
    slopes = [plain_deviance(likelihood, eta - h) - plain_deviance(likelihood, eta + h) for h in nudges]
    assert likelihood.residuals(eta) == pytest.approx(np.array(slopes) / 4e-6, abs=1e-7)
    assert likelihood.score_residuals(x, eta).sum(axis=0) == pytest.approx(likelihood.residuals(eta) @ x)
