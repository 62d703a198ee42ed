from dataclasses import replace

import numpy as np
import pytest

from regdesk.data.codes import looks_like_groups, suspected_missing_codes
from regdesk.data.dataset import Kind
from tests.projects import column

SCALE = [1, 2, 3, 4, 5] * 8
PRESSURE = list(range(58, 110, 2))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([21.5, 24, 30, 999, 19, 26, np.nan, 999], [(999,)]),
        ([150, 340, 550, 300, 410, 999], [(999,)]),
        ([*PRESSURE, 888], [(888,)]),
        ([*PRESSURE, 888, 999, 999], [(888, 999)]),
        ([*PRESSURE, 999.9], [(999.9,)]),
        ([*PRESSURE, 0, 0, -99, 9999], [(9999,), (-99,), (0,)]),
        ([*range(18, 86), 99, 99, 99, 99], [(99,)]),
        ([*range(18, 86), 0], [(0,)]),
        ([*range(18, 86), -3], [(-3,)]),
        ([*SCALE, 9], [(9,)]),
        ([*SCALE, 8, 9, 9], [(8, 9)]),
        ([*SCALE, 77, 88, 99], [(77, 88, 99)]),
        ([*SCALE, 98, 99, -99], [(98, 99), (-99,)]),
        ([*SCALE, -2, -3], [(-3, -2)]),
        ([*SCALE, -1], [(-1,)]),
        ([0, 1] * 20 + [9], [(9,)]),
        ([0, 1, 1, 0, 1, -9], [(-9,)]),
    ],
)
def test_codes_that_stand_apart_are_suspected(values, codes):
    assert suspected_missing_codes(column("x", values)) == codes


@pytest.mark.parametrize(
    "values",
    [
        [30, 45, 62, 71, 85, 99],
        [120, 480, 999, 760, 900, 300],
        [1, 2, 3, 4, 5, 1000],
        [1, 2, 999],
        [*range(10, 50), 77],
        [0] * 40 + [1] * 20 + [2] * 8 + [3] * 3 + [4, 5, 9],
        list(range(10)) * 5,
        list(range(0, 300, 10)),
        [-3, -2, -1, 0, 1, 2, 3] * 5,
        [-2, -1, 1, 2] * 5,
        [-1, 1] * 10,
        [-2, 0, 1, 3, 4, 6, 7, 10],
        [0, 0, 10, 10, 20, 20, 40, 40],
        [0] * 60 + PRESSURE,
        [np.nan] * 6,
        list("abcdef"),
    ],
)
def test_counts_doses_signed_scales_and_ordinary_extremes_are_not(values):
    assert suspected_missing_codes(column("x", values)) == []


def test_a_confirmed_value_or_a_labelled_level_is_not_suspected():
    coded = column("x", [*SCALE, 8, 9])
    assert suspected_missing_codes(replace(coded, real_values=frozenset("8"))) == [(9,)]
    assert suspected_missing_codes(replace(coded, kind=Kind.FACTOR, labels={"8": "Other"})) == [(9,)]


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        ([1, 2, 3, np.nan] * 6, True),
        ([1, 2] * 10, False),
        ([0, 1, 2] * 10, True),
        ([0] * 60 + [1] * 28 + [2] * 12, True),
        ([0, 1, 2, 3] * 10, True),
        ([0] * 80 + [1] * 17 + [2] * 3, False),
        ([0] * 37 + [1] * 37 + [2] * 18 + [3] * 8, False),
        ([0, 1] * 10, False),
        ([0, 1, 3] * 10, False),
        ([1, 2.5, 3] * 10, False),
        ([1, 2, 3, 4, 5], False),
        ([np.nan] * 20, False),
    ],
)
def test_a_few_repeated_numbers_from_zero_or_one_look_like_groups(values, groups):
    assert looks_like_groups(column("x", values)) is groups


@pytest.mark.parametrize("name", ["parity", "n_falls", "No. of lesions", "产次", "住院次数", "stay (days)"])
def test_numbers_from_zero_that_are_named_as_a_count_are_no_groups(name):
    assert not looks_like_groups(column(name, [0, 1, 2] * 10))


@pytest.mark.parametrize(("top", "code"), [(3, 8), (3, 9), (4, 9)])
def test_an_8_or_9_five_past_the_rest_is_suspected_though_they_thin_out(top, code):
    values = [0] * 15 + [1] * 27 + [2] * 14 + [top, code]
    assert suspected_missing_codes(column("score", values)) == [(code,)]
