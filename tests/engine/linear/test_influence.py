from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from regdesk.engine.linear.influence import added_variable, influence
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from tests.engine.problems import cement

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_residuals_leverage_and_cooks_distance_agree_with_statsmodels(model):
    found, peer = model.influence, model.peer.get_influence()
    assert found.fitted * model.roots == pytest.approx(model.peer.fittedvalues)
    assert found.weighted == pytest.approx(model.peer.resid)
    assert found.standardized == pytest.approx(model.peer.resid_pearson)
    assert found.leverage == pytest.approx(peer.hat_matrix_diag)
    assert found.studentized == pytest.approx(peer.resid_studentized_internal)
    assert found.cooks_d == pytest.approx(peer.cooks_distance[0])
    assert found.press == pytest.approx(peer.ess_press)


def test_deleted_residuals_and_dfbetas_agree_with_refitting_without_the_row(model):
    sample, solution, found = model.sample, model.solution, model.influence
    dfbetas = found.dfbetas([1, 2])
    for row in (0, 17, sample.n - 1):
        without = solve(sample.take(np.arange(sample.n) != row))
        s = without.mse**0.5
        assert found.externally_studentized[row] == pytest.approx(
            found.weighted[row] / (s * (1 - found.leverage[row]) ** 0.5)
        )
        se = s * np.sqrt(np.diag(model.peer.normalized_cov_params))
        assert dfbetas[row] == pytest.approx(((solution.coefficients - without.coefficients) / se)[[1, 2]])


def test_joint_dfbetas_agrees_with_refitting_without_the_rows(model):
    rows, peer = np.array([0, 5, 17]), model.peer
    rest = sm.OLS(np.delete(peer.model.endog, rows), np.delete(peer.model.exog, rows, axis=0)).fit()
    se = np.sqrt(min(peer.scale, rest.scale) * peer.normalized_cov_params[1, 1])
    assert model.influence.joint_dfbetas(rows, 1) == pytest.approx((peer.params[1] - rest.params[1]) / se)


def test_joint_dfbetas_is_undefined_for_all_the_rows_of_a_level():
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    sample = ModelMatrix((x, np.arange(20) < 2), y)
    assert np.isnan(influence(sample, solve(sample)).joint_dfbetas(np.arange(2), 1))


def test_added_variable_points_are_residuals_on_the_other_columns(model):
    x, y = model.peer.model.exog, model.peer.model.endog
    others, pair = np.delete(x, 1, axis=1), np.column_stack([x[:, 1], y])
    expected = pair - others @ np.linalg.lstsq(others, pair)[0]
    assert np.array(added_variable(model.influence, [1])[0]) == pytest.approx(expected.T)


def test_a_row_alone_in_its_level_has_full_leverage_and_no_scaled_residual():
    sample = replace(cement(), columns=(cement().columns[0], np.arange(13) == 4))
    found = influence(sample, solve(sample))
    for values in (found.studentized, found.externally_studentized, found.cooks_d, found.dfbetas([1])[:, 0]):
        assert np.isnan(values).tolist() == found.unit_leverage.tolist() == (np.arange(13) == 4).tolist()
    assert np.isnan(found.press)


def test_the_one_row_off_a_line_has_an_infinite_deleted_residual():
    x = np.arange(8.0)
    sample = ModelMatrix((x,), 0.3 * x - (x == 5))
    externally_studentized = influence(sample, solve(sample)).externally_studentized
    assert externally_studentized[5] == -np.inf and np.isfinite(np.delete(externally_studentized, 5)).all()


def test_an_exact_fit_has_residuals_of_zero_and_no_scaled_ones():
    sample = ModelMatrix((np.arange(6.0),), 0.1 * np.arange(6.0))
    found = influence(sample, solve(sample))
    assert not found.residual.any() and found.press == 0
    assert np.isnan([found.standardized, found.externally_studentized, found.cooks_d]).all()


def test_a_model_without_coefficients_has_no_cooks_distance():
    sample = ModelMatrix((), cement().y, intercept=False)
    found = influence(sample, solve(sample))
    assert found.residual == pytest.approx(sample.y) and np.isnan(found.cooks_d).all()
