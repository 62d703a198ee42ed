"""Expected values are R 4.2's, with pROC, rms, riskRegression 2022.11.28 and cmprsk."""

import math
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.errors import InputError
from regdesk.project.outcomes import Survival
from regdesk.records.performance import Metric
from regdesk.records.rules import Ties
from tests.projects import analyse, example
from tests.validated import bootstrapped, every_third, predicting, simulated

pytestmark = pytest.mark.filterwarnings("error")


def assessed(*arguments, **settings):
    return assessment_of(analyse(predicting(*arguments, **settings)))


def with_limits(measured):
    return measured.estimate, measured.low, measured.high


def test_logistic_measures_are_rs():
    found = assessed(every_third(example("birthwt")), "low ~ lwt + race + smoke + ht").validation
    assert with_limits(found.of(Metric.AUC, 0)) == pytest.approx((0.537209302, 0.383139814, 0.691278791))
    assert with_limits(found.of(Metric.SLOPE)) == pytest.approx(
        (0.140509668, -0.3475051, 0.6285244), abs=1e-5
    )
    assert with_limits(found.of(Metric.INTERCEPT)) == pytest.approx(
        (0.13372179, -0.450707, 0.718151), abs=2e-5
    )
    # R's variance of a mean has the divisor n − 1.
    assert astuple(found.of(Metric.BRIER, 0))[:2] == pytest.approx(
        (0.243377049, 0.0324833214 * (62 / 63) ** 0.5)
    )
    ends = found.metrics[Metric.CALIBRATION][0, [0, -1]]
    assert [*ends[:, 0], *ends[:, 2]] == pytest.approx(
        [0.249786122, 0.401146577, 0.0466988, 0.094062], abs=1e-5
    )


def test_weighted_linear_measures_are_rs():
    found = assessed(every_third(example("birthwt")), "bwt ~ lwt + race + smoke", weights="age").validation
    assert with_limits(found.of(Metric.SLOPE)) == pytest.approx((0.951590939, 0.338015257, 1.56516662))
    assert (found.of(Metric.R2).estimate, found.of(Metric.RMSE).estimate) == pytest.approx(
        (0.135347814, 682.841114)
    )


def test_cox_measures_are_rs():
    found = assessed(
        every_third(example("veteran")),
        "time ~ karno + celltype",
        status="status",
        ties=Ties.BRESLOW,
        times=(30, 100),
        thresholds=(0.5,),
    ).validation
    divisor = np.array([1, (44 / 45) ** 0.5])
    assert found.metrics[Metric.AUC][:, :2] / divisor == pytest.approx(
        np.array([[0.8545258621, 0.06341716], [0.8162539683, 0.06650064]]), rel=1e-3
    )
    assert found.metrics[Metric.AUC][:, 0] == pytest.approx([0.8545258621, 0.8162539683])
    assert found.metrics[Metric.BRIER][:, 0] == pytest.approx([0.1632621214, 0.1650954601])
    assert found.metrics[Metric.BRIER][:, 1] / divisor[1] == pytest.approx([0.02490502, 0.02565489], rel=1e-3)
    assert with_limits(found.of(Metric.SLOPE)) == pytest.approx((1.19723933, 0.625613978, 1.76886468))
    assert astuple(found.of(Metric.CONCORDANCE))[:2] == pytest.approx((0.708376963, 0.0389249577))
    assert with_limits(found.of(Metric.OBSERVED, 1)) == pytest.approx((0.648148148, 0.475427482, 0.763998835))
    assert found.of(Metric.EXPECTED, 1).estimate == pytest.approx(0.633898929)
    assert found.of(Metric.NET_BENEFIT, 1, 0).estimate == pytest.approx(0.4)


def test_measures_with_competing_events_are_rs():
    table = every_third(example("pbc")[:312])
    found = assessed(
        table, "time ~ age + bili + albumin", status="status", events=("death",), times=(1000, 2500)
    ).validation
    assert found.metrics[Metric.AUC][:, 0] == pytest.approx([0.8577404482, 0.8925590945])
    assert found.metrics[Metric.BRIER][:, 0] == pytest.approx([0.09394650681, 0.12516034974], rel=1e-5)
    errors = np.r_[found.metrics[Metric.AUC][:, 1], found.metrics[Metric.BRIER][:, 1]] * (104 / 103) ** 0.5
    assert errors == pytest.approx([0.06516142, 0.04285811, 0.02283547, 0.02234484], rel=2e-3)
    assert astuple(found.of(Metric.SLOPE))[:2] == pytest.approx((0.661118773, 0.0807603893), rel=1e-4)
    assert astuple(found.of(Metric.OBSERVED, 1))[:2] == pytest.approx((0.302091913, 0.0480834999))
    assert found.of(Metric.EXPECTED, 1).estimate == pytest.approx(0.398556416, rel=1e-5)


def test_the_errors_of_survival_measures_are_the_jackknifes():
    table = simulated(400).assign(aside=np.arange(400) >= 250)
    stated = {"status": "cause", "events": ("relapse",), "times": (8,), "thresholds": (0.4,)}
    whole = assessed(table, "time ~ a + b", **stated).validation
    without = [assessed(table.drop(row), "time ~ a + b", **stated).validation for row in range(250, 400)]
    for metric, place in (Metric.AUC, (0,)), (Metric.BRIER, (0,)), (Metric.NET_BENEFIT, (0, 0)):
        spread = np.std([each.of(metric, *place).estimate for each in without]) * math.sqrt(149)
        assert whole.of(metric, *place).se == pytest.approx(spread, rel=0.02)


SURVIVAL = {"status": "died", "times": (4, 9), "thresholds": (0.4,)}
COMPETING = {**SURVIVAL, "status": "cause", "events": ("relapse",)}
STRATA = {"times": (4, 9), "outcome": Survival("died", strata=("centre",))}
MODELS = {
    "linear": ("y", {"weights": "w"}),
    "logistic": ("yes", {"thresholds": (0.3, 0.6)}),
    "cox": ("time", SURVIVAL),
    "strata": ("time", STRATA),
    "competing": ("time", COMPETING),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_counted_row_is_so_many_cases(name):
    response, stated = MODELS[name]
    table = every_third(simulated(90)).assign(cases=np.tile([1, 2, 3, 1, 2], 18))
    repeated = predicting(
        table.loc[table.index.repeat(table.cases)], f"{response} ~ a + g", bootstraps=20, **stated
    )
    counted = predicting(table, f"{response} ~ a + g", bootstraps=20, **stated)
    counted = replace(counted, data=counted.data.with_column(replace(counted.data["cases"], counts=True)))
    one, other = (assessment_of(bootstrapped(each)) for each in (repeated, counted))
    for part in ("apparent", "corrected", "validation"):
        for metric, values in getattr(one, part).metrics.items():
            assert getattr(other, part).metrics[metric] == pytest.approx(values, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("name", MODELS)
def test_copies_of_a_case_in_one_cluster_add_no_precision(name):
    response, stated = MODELS[name]
    stated = {**stated, "ties": Ties.BRESLOW} if name == "cox" else stated
    table = every_third(simulated()).assign(ward=range(150))
    once, thrice = (
        assessed(pd.concat([table] * copies), f"{response} ~ a + g", cluster="ward", **stated).validation
        for copies in (1, 3)
    )
    for metric in once.metrics.keys() & {Metric.R2, Metric.SLOPE, Metric.AUC, Metric.BRIER, Metric.OBSERVED}:
        assert thrice.metrics[metric][..., 1] == pytest.approx(
            once.metrics[metric][..., 1], rel=0.1 if name == "strata" else 1e-6
        )


@pytest.mark.parametrize("name", MODELS)
@settings(max_examples=4, deadline=None)
@given(seed=st.integers(1, 10**6), method=st.sampled_from(["enter", "backward"]))
def test_a_validation_rows_values_change_nothing_about_the_model(name, seed, method):
    response, stated = MODELS[name]
    table, stated = every_third(simulated()), {**stated, "times": ()}
    changed = table.copy()
    changed.loc[table.aside == 1] = every_third(simulated(seed=seed)).loc[table.aside == 1]
    changed.loc[table.aside == 1, "a"] *= 50
    one, other = (
        assessment_of(
            bootstrapped(
                predicting(each, f"{response} ~ spline(a) + b + c + g", method, bootstraps=10, **stated)
            )
        )
        for each in (table, changed)
    )
    assert np.array_equal(one.equation.slopes, other.equation.slopes)
    assert one.validation.grid.cutoff == other.validation.grid.cutoff == one.apparent.grid.cutoff
    for metric, values in one.corrected.metrics.items():
        assert np.array_equal(other.corrected.metrics[metric], values, equal_nan=True)


def test_validation_rows_that_cannot_be_predicted_are_named_and_counted():
    table = every_third(simulated()).assign(dose=np.arange(150) + 1.0)
    aside = table.index[table.aside == 1]
    table.loc[aside, "g"] = table.g[aside].replace("P", "S")
    table.loc[aside[table.g[aside] != "S"][:2], "dose"] = 0
    found, new = assessed(table, "yes ~ a + g + log(dose)").validated, int((table.g == "S").sum())
    assert astuple(found.mismatch) == ({"g": ("P",)}, {"g": {"S": new}}, {"dose": 2}, new + 2)
    assert found.performance.n == 50 - new - 2
    assert found.is_small


def test_validation_rows_with_no_events_leave_the_rest_of_the_assessment():
    table = every_third(simulated())
    found = assessed(table.assign(yes=table.yes * (1 - table.aside)), "yes ~ a")
    assert found.apparent.n == 100
    assert "validation rows cannot be used. There are no events" in str(found.problem)


def test_nothing_is_measured_past_the_follow_up():
    found = assessed(every_third(simulated()), "time ~ a", status="died", times=(5, 1000)).validation
    assert np.isfinite(found.metrics[Metric.AUC][0]).all()
    assert np.isnan(found.metrics[Metric.BRIER][1]).all()
    assert found.rocs[1] is None


def test_entry_times_are_refused_by_name():
    table = simulated().assign(start=0.5)
    with pytest.raises(InputError, match="entry times of start"):
        assessed(table, "time ~ a", outcome=Survival("died", entry="start"))
