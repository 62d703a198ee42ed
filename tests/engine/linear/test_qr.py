import numpy as np
import pytest
from scipy.linalg import solve_triangular

from regdesk.engine.linear.qr import cholesky_of_each, triangular_inverse


@pytest.mark.parametrize("width", [1, 16, 17, 75])
def test_triangular_inverses_are_those_of_back_substitution(width):
    uppers = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 100, width)), mode="r")
    expected = [solve_triangular(upper, np.eye(width)) for upper in uppers]
    np.testing.assert_allclose(triangular_inverse(uppers), expected, atol=1e-14)


def test_only_the_factors_that_keep_their_digits_are_trusted():
    x = np.random.default_rng(0).normal(size=(4, 30, 3))
    x[1, :, 1] = 0
    x[2, :, 1] = x[2, :, 0] + 1e-5 * x[2, :, 1]
    products = x.mT @ x
    products[3, 2, 2] = 1e-9
    upper, trusted = cholesky_of_each(products, 1e-6)
    assert trusted.tolist() == [True, True, False, False]
    np.testing.assert_allclose(upper[:2].mT @ upper[:2], products[:2], rtol=1e-12)
