"""Figures marked R are from R 4's glm and add1, and survival 3's coxph, residuals and cox.zph."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from tests.events import BOTH_FAMILIES, sound, study_of
from tests.projects import analyse, example, project

BIRTHS = "low ~ age + lwt + smoke"


def diagnostics(table, formula, **settings):
    return analyse(project(table, formula, **settings)).diagnostics


def veteran():
    return diagnostics(example("veteran"), "time ~ celltype + karno + age", status="status")


def statistics(checks):
    return {str(term): check.statistic for term, check in checks.items()}


def test_logistic_influence_agrees_with_statsmodels():
    cases = diagnostics(example("birthwt"), BIRTHS).cases
    fit = smf.glm(BIRTHS, example("birthwt"), family=sm.families.Binomial()).fit(tol=1e-13)
    expected = fit.get_influence()
    assert cases.deviance_residual == pytest.approx(fit.resid_deviance.to_numpy())
    assert cases.leverage == pytest.approx(expected.hat_matrix_diag)
    assert cases.cooks_d == pytest.approx(np.asarray(expected.cooks_distance[0]))
    assert cases.dfbetas(np.arange(189)) == pytest.approx(np.asarray(expected.dfbetas), abs=1e-7)


def test_cox_residuals_agree_with_r():
    cases, rows = veteran().cases, np.array([0, 9, 43])
    assert cases.residual[rows] == pytest.approx([0.6641438136, -0.3516861685, -7.3089650012])
    assert cases.deviance_residual[rows] == pytest.approx([0.9240437368, -0.8386729619, -3.2223066113])
    assert cases.dfbetas(rows)[:, 3] == pytest.approx(
        [-0.007362747149, -0.031417254667, 0.427362895905], rel=1e-5
    )


def test_cox_leverages_share_out_the_coefficients():
    assert veteran().cases.leverage.sum() == pytest.approx(5)


def test_linearity_is_raos_test_as_in_r():
    found = statistics(diagnostics(example("birthwt"), BIRTHS).linearity)
    assert list(found) == ["age^2", "log(age)", "lwt^2", "log(lwt)"]
    assert (found["age^2"], found["log(lwt)"]) == pytest.approx((1.0862050176, 0.4522388056))
    assert statistics(veteran().linearity)["karno^2"] == pytest.approx(0.57279371)


def test_early_and_late_ratios_are_means_of_rs_scaled_residuals():
    (found,) = veteran().violations
    karno = found.changes[0]
    assert (karno.early, karno.late, found.split) == pytest.approx((-0.05099114685, -0.01243753389, 63))


@BOTH_FAMILIES
def test_binned_residuals_are_means_over_equal_groups(family):
    table = sound(400)
    fit = analyse(study_of(family, table, "a + b")).fit
    x, means, _margins = LikelihoodDiagnostics(fit).binned_residuals("a")
    groups = np.argsort(table.a.to_numpy()).reshape(10, 40)
    assert x == pytest.approx(table.a.to_numpy()[groups].mean(axis=1))
    assert means == pytest.approx(LikelihoodDiagnostics(fit).residuals[groups].mean(axis=1))


def test_an_infinite_cox_coefficient_leaves_the_others_as_they_are_without_its_rows():
    table = sound(150)
    table.loc[table.f == "r", "died"] = 0
    kept = np.flatnonzero(table.f != "r")
    whole, rest = (
        LikelihoodDiagnostics(analyse(study_of("cox", t, "a + f")).fit) for t in (table, table.iloc[kept])
    )
    assert np.isnan(whole.cases.dfbetas(kept)[:, 2]).all()
    assert whole.cases.dfbetas(kept)[:, :2] == pytest.approx(rest.cases.dfbetas(np.arange(100)), abs=1e-6)
    assert statistics(whole.linearity) == pytest.approx(statistics(rest.linearity))
