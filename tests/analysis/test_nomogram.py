import numpy as np
import pytest

from regdesk.analysis.prediction.equation import equation_of
from regdesk.analysis.prediction.nomogram import Nomogram
from regdesk.analysis.prediction.outputs import outputs_of
from regdesk.cli.nomogram_json import nomogram as as_json
from tests.prediction_models import BIRTHS, EVERY_MODEL, VETERANS, analysis_of, predictions
from tests.projects import analyse, project

# From R's rms 6.5: nomogram() of lrm() and of cph(). The keys are values or levels.
RMS_POINTS = {
    "logistic": [
        {14: 99.7381915, 20: 87.8536298, 30: 86.1951886, 45: 0},
        {80: 35.6582705, 100: 28.6750568, 150: 15.9861420, 250: 0},
        {0: 24.1477121, 1: 16.9547158, 2: 0},
        {0: 0, 1: 21.3890494},
    ],
    "cox": [
        {10: 100, 50: 55.0561798, 99: 0},
        {0: 41.1284321, 1: 11.2976684, 2: 25.4135361, 3: 0},
        {34: 9.95303134, 81: 0},
    ],
}
RMS_TOTALS = {
    "logistic": (0, {0.1: 105.836328, 0.5: 147.397456}),
    "cox": (1, {0.2: 94.4066053, 0.5: 64.8423213}),
}


def nomogram_of(model):
    return Nomogram(equation_of(analysis_of(model)))


@pytest.mark.parametrize("model", RMS_POINTS)
def test_points_are_those_of_rms(model):
    nomogram = nomogram_of(model)
    for scale, points in zip(nomogram.scales, RMS_POINTS[model], strict=True):
        assert scale.points(np.array([*points], float)) == pytest.approx([*points.values()], abs=1e-4)
    place, totals = RMS_TOTALS[model]
    output = outputs_of(nomogram.equation, analysis_of(model).model.queries.times)[place]
    # It interpolates these on a grid.
    assert nomogram.totals(output.eta(np.array([*totals]))) == pytest.approx([*totals.values()], abs=0.01)


def test_an_interaction_has_an_axis_for_each_level_as_in_rms():
    table = VETERANS.assign(trt=VETERANS.trt.map({1: "a", 2: "b"}))
    made = project(table, "time ~ age + trt + age:trt + celltype", status="status")
    first, second, _cells = Nomogram(equation_of(analyse(made))).scales
    found = np.r_[first.points(np.array([35.0, 81])), second.points(np.array([35.0, 81]))]
    assert (first.stretches, second.stretches) == ([(34, 81)], [(35, 81)])
    assert found - found[0] == pytest.approx([0, 19.2303037, 19.5883416, 30.5592567], abs=1e-4)


@EVERY_MODEL
def test_a_cases_points_add_up_to_its_prediction(model):
    nomogram, analysis = nomogram_of(model), analysis_of(model)
    equation, design = nomogram.equation, nomogram.equation.design
    points = np.array(
        [(c.at(design.values) - c.limits[0]) / nomogram.per_point for c in nomogram.contributions]
    )
    assert (points.min(axis=1).max(), points.max()) == (0, pytest.approx(100))
    expected, times = predictions(analysis, np.arange(design.n)), analysis.model.queries.times
    strata = equation.strata_at(design.inputs, design.n)
    for output in outputs_of(equation, times):
        own, time = strata == output.stratum, times.index(output.time) if times else 0
        found = output.values(nomogram.eta(points.sum(axis=0)))
        assert found[own] == pytest.approx(expected[own, time], rel=1e-6, abs=1e-6)


@EVERY_MODEL
def test_a_stretch_never_turns_back_by_more_than_a_point(model):
    for scale in (each for each in nomogram_of(model).scales if not each.is_discrete):
        for low, high in scale.stretches:
            points = scale.points(np.linspace(low, high, 999))
            points = points if points[-1] > points[0] else points[::-1]
            assert np.all(np.maximum.accumulate(points) - points < 1.5)
            assert -1 < points.min() <= points.max() < 101


def test_a_parabola_turns_at_its_vertex():
    x = np.linspace(0, 10, 41)
    made = project({"x": x, "y": (x - 3) ** 2 + np.resize([1e-6, -1e-6], 41)}, "y ~ x + x^2")
    (scale,) = Nomogram(equation_of(analyse(made))).scales
    assert scale.stretches == [(0, 3), (3, 10)]


def test_interactions_with_one_variable_stay_apart():
    terms = [each["term"] for each in as_json(analysis_of("interactions"))["terms"]]
    assert terms == ["spline(age,3) + race + spline(age,3):race", "smoke + race:smoke", "lwt + lwt:smoke"]


def test_an_aliased_term_has_no_axis():
    made = project(BIRTHS.assign(kg=BIRTHS.lwt / 2), "low ~ lwt + kg")
    assert as_json(analyse(made))["terms"] == [{"term": "lwt", "points": 100}]


@pytest.mark.parametrize("y", [np.repeat([0.1, 0.7, 1.3], 12), np.repeat([0, 1, 1], 12)])
def test_a_slope_of_rounding_error_has_no_axis(y):
    made = project(
        {"y": y, "x": np.resize([0.3, 1.1, 2.9], 36), "f": np.resize(list("abcd"), 36)}, "y ~ x + f"
    )
    assert as_json(analyse(made))["terms"] == []


@EVERY_MODEL
def test_every_level_is_on_the_scale_of_points(model):
    for scale in (each for each in nomogram_of(model).scales if each.is_discrete):
        assert np.all(np.abs(scale.points(scale.values) - 50) < 50 + 1e-6)
