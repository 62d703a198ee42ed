"""Rubin's rules and D1, against mice 3.15 (`pool.scalar`) and mitml (`testModels`)."""

import numpy as np
import pytest

from regdesk.engine.imputation.matching import match
from regdesk.engine.imputation.pooling import d1, pooled_concordance, pooled_r2, rubin
from regdesk.engine.imputation.sampling import Trace
from regdesk.records.performance import Concordance

VALUES = np.array([[0.5, 0.9, 0.7, 0.4, 0.8], [-0.2, 0.1, -0.3, 0.05, -0.1]]).T
COVARIANCES = np.array([[0.09, 0.02], [0.02, 0.04]]) * (0.9 + 0.05 * np.arange(1, 6))[:, None, None]


def test_rubins_rules():
    pooled = rubin(VALUES[:, 0], np.sqrt(COVARIANCES[:, 0, 0]), 40)
    found = pooled.value, pooled.se**2, pooled.df, pooled.fmi
    assert found == pytest.approx((0.66, 0.1461, 13.942973641918904, 0.429535021469761), rel=1e-12)


def test_identical_imputations_keep_their_error_and_nearly_all_their_df():
    pooled = rubin(np.full(7, 0.1), np.full(7, 0.3), 40)
    assert (pooled.se, pooled.df) == pytest.approx((0.3, 40 * 41 / 43))


def test_d1_has_reiters_df_or_else_lis():
    assert d1(VALUES, COVARIANCES, 40) == pytest.approx((1.769131334022751, 10.232747539338913))
    assert d1(VALUES[:3], COVARIANCES[:3], 40) == pytest.approx((2.054945054945055, 13.435911303407249))


def test_d1_in_a_tiny_sample_has_no_more_df_than_complete_data():
    assert 0 < d1(VALUES, COVARIANCES, 5)[1] <= 5


def test_d1_of_a_singular_covariance_is_undefined():
    assert np.isnan(d1(VALUES, np.ones((5, 2, 2)), 40)).all()


def test_auc_and_r_are_pooled_on_their_own_scales():
    found = pooled_concordance([Concordance(c, 0.02, 0, 1) for c in (0.5, 0.9)], 100, 0.95)
    assert found.estimate == pytest.approx(0.75)
    assert pooled_r2(np.tanh([0.2, 0.8]) ** 2) == pytest.approx(np.tanh(0.5) ** 2)


def test_a_donor_is_any_of_the_five_nearest():
    rng = np.random.default_rng(1)
    donors, recipients = rng.normal(size=(3, 40)), 2 * rng.normal(size=(3, 15))
    found = match(donors, recipients, 5, 300, rng)
    nearest = np.abs(recipients[..., None] - donors[:, None]).argsort(axis=2)[..., :5]
    assert [*map(set, found.reshape(45, -1).tolist())] == [*map(set, nearest.reshape(45, -1).tolist())]


def test_tied_donors_all_have_their_turn():
    donors = np.repeat([[0.0, 1.0]], 100, axis=1)
    found = match(donors, np.full((1, 500), 0.1), 5, 1, np.random.default_rng(1))
    assert found.max() < 100 and len(np.unique(found)) > 50


def test_chains_that_drift_or_stick_have_not_settled():
    noise = np.random.default_rng(1).normal(size=(10, 20))
    drifting, stuck = noise + np.arange(10)[:, None], noise[0] + 0.05 * noise
    assert [Trace(each, each).has_settled for each in (noise, drifting, stuck)] == [True, False, False]
