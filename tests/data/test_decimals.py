"""Numbers that are equal as decimals, against the same arithmetic in whole tenths."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg

from regdesk.data.inclusion import include
from regdesk.data.readers import read, read_text
from regdesk.engine.correlation import correlate_ranks
from regdesk.engine.group_tests import compare_ranks
from regdesk.project.edits.formula_edits import add_variable
from regdesk.project.specification import Project
from regdesk.project.terms import Term
from regdesk.rounding import tied
from tests.projects import analyse, dataset, project

RNG = np.random.default_rng(0)
START, TENTHS, OTHER = RNG.integers(400, 900, 300), RNG.integers(1, 12, 300), RNG.normal(size=300)
TABLE = pd.DataFrame({"before": (START + TENTHS) / 10, "after": START / 10})
NOISY = (TABLE.before - TABLE.after).to_numpy()


def computed(formula, table=TABLE):
    return add_variable(Project(dataset(table)), "new", formula).data["new"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("before - after >= 0.5", TENTHS >= 5),
        ("before - after > 0.3", TENTHS > 3),
        ("0.3 < before - after <= 0.7", (TENTHS > 3) & (TENTHS <= 7)),
        ("before - after != 0.1", TENTHS != 1),
        ("before = after + 0.3", TENTHS == 3),
        ("oneof(before - after, 0.2, 0.9)", np.isin(TENTHS, (2, 9))),
        ("before - after - 0.3 = 0", TENTHS == 3),
        ("sum(before, -after, -0.7) > 0", TENTHS > 7),
        ("floor((before - after) * 10)", TENTHS),
        ("round(before - after)", TENTHS >= 5),
        ("recode(before - after, 0.3, 1, 0)", TENTHS == 3),
    ],
)
def test_a_formula_gives_what_decimal_arithmetic_does(formula, expected):
    assert np.array_equal(computed(formula).values, expected)


def test_a_body_mass_index_on_a_cut_goes_above_it():
    table = pd.DataFrame({"kg": [64, 81, 72.25, 56.25, 63.9], "cm": [160, 180, 170, 150, 160]})
    assert computed("cut(kg / (cm / 100)^2, 25)", table).factor.codes.tolist() == [1, 1, 1, 1, 0]


def test_equal_differences_share_a_quantile_group_and_a_level():
    exact = computed("ntile(tenths, 4)", pd.DataFrame({"tenths": TENTHS}))
    assert np.array_equal(computed("ntile(before - after, 4)").factor.codes, exact.factor.codes)
    assert computed("before - after").factor.levels == tuple(f"{n / 10:g}" for n in range(1, 12))


def test_a_value_at_the_mean_is_centred_to_zero():
    assert computed("center(a)", pd.DataFrame({"a": [0.1, 0.2, 0.3]})).values[1] == 0


def test_whole_numbers_and_long_typed_numbers_stay_distinct():
    table = pd.DataFrame({"a": [320_101_199_001_011, 1_700_000_000.25, 1.0000000001, 100_000_000.15]})
    table["b"] = [320_101_199_001_012, 1_700_000_000.5, 1.0000000002, 100_000_000.16]
    assert not computed("a = b", table).values.any()
    assert computed("b - a", table).values.all()


def test_close_measurements_are_not_chained_into_one_tie():
    assert len(np.unique(tied(1 + np.pi * 1e-10 * np.arange(1000)))) > 990


def test_ranks_tie():
    assert correlate_ranks([NOISY, OTHER], 0.95)[0].r == pytest.approx(stats.spearmanr(TENTHS, OTHER)[0])
    assert compare_ranks(np.split(NOISY, 3)).p == pytest.approx(stats.kruskal(*np.split(TENTHS, 3)).pvalue)


def test_times_tie_with_each_other_and_with_a_stated_time():
    table = pd.DataFrame({"t": NOISY, "died": START % 2, "x": OTHER})
    fit = analyse(project(table, "t ~ x", status="died")).fit
    expected = PHReg(TENTHS, table[["x"]], table.died, ties="efron").fit().params
    assert [each.value for each in fit.estimates.values()] == pytest.approx(expected)
    assert np.array_equal(fit.design.y, TENTHS / 10)


def test_single_precision_is_read_as_its_shortest_decimal(tmp_path):
    values = np.array([5.6, 7.1, 0.003, 1234.567, np.pi, 2**30, np.nan], np.float32)
    pd.DataFrame({"x": values}).to_stata(tmp_path / "a.dta", write_index=False)
    data = read(tmp_path / "a.dta")
    assert data["x"].values[:-1].tolist() == [5.6, 7.1, 0.003, 1234.567, 3.1415927, 2**30]
    assert include(data, (), ["x >= 5.6"]).count() == 4


def test_so_is_a_column_that_once_was_single(tmp_path):
    typed = [5.6, 7.1, 6.25, 11.3]
    widened = np.array(typed, np.float32).astype(float)
    pyreadstat.write_sav(pd.DataFrame({"x": widened}), tmp_path / "a.sav")
    assert read(tmp_path / "a.sav")["x"].values.tolist() == typed
    assert read_text("x\n" + "\n".join(f"{x:.15g}" for x in widened))["x"].values.tolist() == typed
    exact = [n / 2**16 for n in range(70_001, 70_021)]
    assert read_text("x\n" + "\n".join(map(repr, exact)))["x"].values.tolist() == exact


def test_rounding_errors_make_no_further_groups_for_a_trend_or_subgroups():
    rng = np.random.default_rng(0)
    steps, base = rng.integers(7, size=200) / 10, rng.integers(1000, size=200) / 10
    table = {"q": (base + steps) - base, "x": rng.normal(size=200), "y": rng.normal(size=200)}
    effects = analyse(project(table, "y ~ x + q", exposure=Term.of("x"), subgroups=("q",))).effects
    assert len(effects.trend("q").effects) == 6
    assert len(effects.subgroups.groupings[0].levels) == 7
