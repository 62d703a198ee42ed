import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from regdesk.engine.likelihood.calibration import brier_score, calibration, nagelkerke_r2
from regdesk.engine.likelihood.concordance import auc, auc_difference, harrell_c, roc_curve
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.resources import RESOURCES
from tests.engine.likelihood.samples import FAMILIES, outcomes, plain_pairs

pytestmark = pytest.mark.filterwarnings("error")


def tied_scores(family, n):
    rng = np.random.default_rng(n)
    score = np.round(rng.normal(size=n), 1)
    return outcomes(family, score, rng, 0.3), score


@pytest.mark.parametrize("family", FAMILIES[:2])
@pytest.mark.parametrize("n", [7, 60, 320])
def test_concordance_is_a_count_of_every_pair(family, n):
    likelihood, score = tied_scores(family, n)
    concordant, comparable = plain_pairs(likelihood, score)
    assert likelihood.held_out(np.arange(likelihood.n), score).tolist() == [concordant, comparable]
    event = likelihood.event
    found = auc(score, event, 0.95) if likelihood.intercept else harrell_c(score, likelihood.sets, 0.95)
    assert found.estimate == pytest.approx(concordant / comparable)


def test_delongs_interval_comes_from_each_cases_share_of_pairs_in_order():
    likelihood, score = tied_scores("logistic", 80)
    wins = (1 + np.sign(score[likelihood.event, None] - score[~likelihood.event])) / 2
    se = np.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    found = auc(score, likelihood.event, 0.9)
    assert (found.se, found.low, found.high) == pytest.approx(
        (se, *stats.norm.interval(0.9, wins.mean(), se))
    )


def test_scores_that_differ_by_rounding_are_tied():
    assert auc(np.array([0.1 + 0.2, 0.3, 0, 1]), np.array([True, False, False, True]), 0.95).estimate == 0.875


def test_there_is_no_concordance_without_a_comparable_pair():
    assert np.isnan(harrell_c(np.arange(3.0), RiskSets(np.arange(3.0), np.arange(3) == 2), 0.95).estimate)


def test_each_point_of_the_roc_curve_is_a_two_by_two_table():
    likelihood, score = tied_scores("logistic", 80)
    curve = roc_curve(score, likelihood.event)
    positive = score >= curve.cutoffs[:, None]
    assert curve.cutoffs.tolist() == sorted(set(score), reverse=True)
    assert curve.sensitivity == pytest.approx(positive[:, likelihood.event].mean(axis=1))
    assert curve.specificity == pytest.approx(1 - positive[:, ~likelihood.event].mean(axis=1))


def test_hosmer_and_lemeshows_test_is_pearsons_on_the_deciles():
    rng = np.random.default_rng(0)
    risk = np.sort(special.expit(rng.normal(size=200)))
    event = rng.random(200) < risk
    observed, expected = (each.reshape(10, 20).sum(axis=1) for each in (event, risk))
    chi2 = stats.chisquare([observed, 20 - observed], [expected, 20 - expected]).statistic.sum()
    found = calibration(risk, event, 0.95)
    assert (found.hosmer_lemeshow.statistic, found.hosmer_lemeshow.p) == pytest.approx(
        (chi2, stats.chi2.sf(chi2, 8))
    )
    assert np.array([found.low, found.high]) == pytest.approx(
        np.array(proportion_confint(observed, 20, method="wilson"))
    )


def test_equal_risks_stay_in_one_group():
    found = calibration(np.repeat([0.2, 0.6], [30, 10]), np.arange(40) % 3 == 0, 0.95)
    assert found.cases.tolist() == [30, 10] and np.isnan(found.hosmer_lemeshow.p)


def test_brier_and_nagelkerke():
    assert brier_score(np.array([0.9, 0.3]), np.array([True, False])) == pytest.approx(0.05)
    null = 200 * np.log(2)
    assert nagelkerke_r2(0, null, 100) == pytest.approx(1)
    assert nagelkerke_r2(null / 2, null, 100) == pytest.approx(0.5 / 0.75)


def test_delongs_paired_test_is_that_of_proc():
    data = pd.read_csv(RESOURCES / "examples" / "birthwt.csv")
    weight, age, low = -data.lwt.to_numpy(float), -data.age.to_numpy(float), data.bwt.to_numpy() < 2500
    found = auc_difference(weight, age, low, 0.95)
    assert (found.statistic, found.p, found.low, found.high) == pytest.approx(
        (1.0364561795615, 0.2999893727170, -0.0539609987545, 0.1750822503842)
    )
    assert auc_difference(weight, np.exp(weight / 50), low, 0.95).p == 1
