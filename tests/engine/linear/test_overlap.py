import numpy as np

from regdesk.engine.linear.least_squares import solve
from regdesk.engine.linear.overlap import overlapping
from tests.engine.problems import sample_of


def test_partners_of_any_width_are_found_strongest_first():
    x = np.random.default_rng(0).normal(size=(200, 9))
    x[:, 0] = 0.05 * x[:, 0] + 4 * (x[:, 4] + x[:, 5]) + 2 * x[:, 1] + x[:, 7]
    solution = solve(sample_of(x[:, :8], x[:, 8]))
    assert overlapping(solution, [1], [[2], [3, 4], [5, 6], [7], [8]]) == [2, 0, 4]
