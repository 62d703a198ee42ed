"""Decimals that went through single precision, and long measurements that did not."""

import numpy as np
import pytest

from regdesk.data.readers import read_text

DRAW = np.random.default_rng(0)
GLUCOSE = [5.6, *DRAW.uniform(4, 140, 60).round(1).tolist()]


def values(cells):
    return read_text("g\tx\n" + "".join(f"{cell}\ta\n" for cell in cells))["g"].values.tolist()


@pytest.mark.parametrize("form", [".8g", ".9g", ".12g", ".15g", ".17g", ".7f", ".10f"])
@pytest.mark.parametrize("retyped", [[], [6.1], [6.1, 7.25, 5.733333333333333]])
def test_they_are_restored_and_retyped_cells_stay(form, retyped):
    cells = [format(float(np.float32(number)), form) for number in GLUCOSE]
    assert values([*cells, *retyped]) == [*GLUCOSE, *retyped]


def test_one_is_enough_if_it_is_plain():
    assert values(["5.5999999", "5.5", "6"]) == [5.6, 5.5, 6]


@pytest.mark.parametrize("digits", [8, 9])
@pytest.mark.parametrize("size", [2, 5, 3000])
def test_true_measurements_are_not_changed(digits, size):
    for scale in (0.01, 10, 1e6):
        cells = [f"{number:.{digits}g}" for number in np.random.default_rng(size).uniform(0, scale, size)]
        assert values(cells) == list(map(float, cells))


def test_nor_is_one_among_them_that_looks_single():
    cells = [5.5999999, 5.1234568, 6.7712349, 4.9087123]
    assert values(cells) == cells
