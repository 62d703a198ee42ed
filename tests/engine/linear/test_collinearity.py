from dataclasses import replace

import numpy as np
import pytest

from regdesk.engine.linear.collinearity import condition_indices, vif
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from tests.engine.exact import exact_fit
from tests.engine.problems import cement


def test_cement_has_its_published_vifs():
    assert [round(vif(solve(cement()), [j]), 2) for j in range(1, 5)] == [38.50, 254.42, 46.87, 282.51]


def test_a_factor_has_the_generalised_vif_of_its_determinants(model):
    sample = model.sample
    x = (np.column_stack(sample.columns) - sample.centre()[1:-1]) * model.roots[:, None]
    products, det = x.T @ x, np.linalg.det
    expected = det(products[2:, 2:]) * det(products[:2, :2]) / det(products)
    assert vif(model.solution, [j + sample.intercept for j in (2, 3)]) == pytest.approx(expected)


def test_a_huge_vif_keeps_twelve_digits():
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    sample = ModelMatrix((2000 + a, a + 1e-7 * b), y)
    column = replace(sample, y=sample.columns[0])
    expected = exact_fit(column.keep([])).rss / exact_fit(column.keep([1])).rss
    assert vif(solve(sample), [1]) == pytest.approx(float(expected), rel=1e-12)


def test_condition_indices_come_from_the_eigenvalues_of_unit_columns(model):
    x = model.peer.model.exog / np.linalg.norm(model.peer.model.exog, axis=0)
    values, vectors = np.linalg.eigh(x.T @ x)
    parts = (vectors**2 / values).T[::-1]
    found = condition_indices(model.solution)
    assert found.eigenvalues == pytest.approx(values[::-1])
    assert found.indices == pytest.approx(np.sqrt(values[-1] / values[::-1]))
    assert found.proportions == pytest.approx(parts / parts.sum(axis=0))
