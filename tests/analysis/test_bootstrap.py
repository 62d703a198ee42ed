"""The bootstrap against its definition: a whole analysis of each resample, validated on the original rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.analysis.prediction.bootstrap import optimism_key, validate
from regdesk.engine.validation.bootstrap import draws
from regdesk.errors import InputError
from regdesk.project.specification import Aim
from regdesk.records.performance import Metric
from tests.analysis.test_performance import MODELS
from tests.projects import analyse, edited, example
from tests.validated import bootstrapped, predicting, simulated

pytestmark = pytest.mark.filterwarnings("error")

RESAMPLES = 6
EXACT = Metric.R2, Metric.RMSE, Metric.SLOPE, Metric.INTERCEPT, Metric.CONCORDANCE, Metric.AUC, Metric.BRIER


def by_definition(table, formula, method, **stated):
    analysis = bootstrapped(predicting(table, formula, method, bootstraps=RESAMPLES, **stated))
    pairs = []
    for batch in draws(len(table), units_of(analysis.fit.design), RESAMPLES, 1, RESAMPLES):
        for rows in batch:
            both = pd.concat([table.iloc[rows].assign(aside=0), table.assign(aside=1)], ignore_index=True)
            found = assessment_of(
                analyse(
                    predicting(both, formula, method, **stated | {"cluster": None, "baseline": ("a", "b")})
                )
            )
            pairs.append((found.apparent.metrics, found.validation.metrics))
    gaps = {m: np.ma.masked_invalid([own[m] - original[m] for own, original in pairs]) for m in pairs[0][0]}
    gaps = {metric: each.mean(axis=0)[..., 0].filled(np.nan) for metric, each in gaps.items()}
    return analysis.optimism, gaps


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("method", "cluster"), [("enter", None), ("backward", None), ("subsets", None), ("enter", "ward")]
)
def test_optimism_is_that_of_repeating_the_whole_analysis(name, method, cluster):
    response, stated = MODELS[name]
    optimism, gaps = by_definition(
        simulated(), f"{response} ~ a + b + c + d + g", method, cluster=cluster, **stated
    )
    assert optimism.failed == 0
    for metric in optimism.means.keys() & {*EXACT, Metric.SENSITIVITY, Metric.NPV}:
        assert optimism.means[metric] == pytest.approx(gaps[metric], abs=3e-4 if metric in EXACT else 0.01), (
            metric
        )


def test_net_benefit_is_corrected_by_its_gain_over_the_default_strategy():
    optimism, gaps = by_definition(simulated(), "yes ~ a + b + c", "enter", thresholds=(0.2, 0.7))
    treating_all = gaps[Metric.OBSERVED][0] / (1 - 0.2)
    assert optimism.means[Metric.NET_BENEFIT][0, :2] == pytest.approx(
        gaps[Metric.NET_BENEFIT][0, :2] - [treating_all, 0]
    )


def test_many_cases_have_their_pairs_counted_in_halves():
    optimism, gaps = by_definition(simulated(1500), "time ~ g + centre", "enter", **MODELS["competing"][1])
    assert optimism.means[Metric.CONCORDANCE] == pytest.approx(gaps[Metric.CONCORDANCE])


def with_rare_level():
    """Of its eight cases, one has the event."""
    table = simulated()
    for outcome in "yes", "died":
        table.loc[:7, outcome] = [1, 0, 0, 0, 0, 0, 0, 0]
    table.loc[:7, "g"] = "S"
    return table


@pytest.mark.parametrize("method", ["enter", "backward"])
def test_a_separated_resample_is_fitted_by_firths_method_as_the_model_would_be(method):
    optimism, gaps = by_definition(with_rare_level(), "yes ~ a + g", method, selection={"remove": 0.99})
    assert optimism.separated > 0
    for metric in (Metric.SLOPE, Metric.INTERCEPT, Metric.BRIER):
        assert optimism.means[metric] == pytest.approx(gaps[metric], abs=3e-4)


def test_a_level_with_no_events_in_a_resample_does_not_spoil_a_survival_models_slope():
    analysis = bootstrapped(predicting(with_rare_level(), "time ~ a + g", status="died", bootstraps=100))
    # Its one event is missing from (149/150)¹⁵⁰ = 37% of the resamples.
    assert 25 < analysis.optimism.separated < 50
    assert analysis.optimism.failed == 0
    assert 0.75 < assessment_of(analysis).corrected.of(Metric.SLOPE).estimate < 1


@pytest.mark.parametrize("name", MODELS)
def test_resamples_that_lack_a_level_are_counted_and_kept(name):
    response, stated = MODELS[name]
    table = simulated()
    table.loc[
        table.index[(table.yes == 1) & (table.died == 1)][:1].union(table.index[table.yes == 0][:1]), "g"
    ] = "S"
    analysis = bootstrapped(predicting(table, f"{response} ~ a + g", bootstraps=40, **stated))
    drawn = next(draws(150, None, 40, 1, 40))
    assert analysis.optimism.lost_level == sum("S" not in set(table.g[rows]) for rows in drawn) > 0
    assert np.isfinite(analysis.optimism.means[Metric.SLOPE])


def test_resamples_without_an_event_fail():
    table = simulated(30).assign(yes=[1, 1] + [0] * 28)
    drawn = next(draws(30, None, 60, 1, 60))
    assert (
        bootstrapped(predicting(table, "yes ~ a", bootstraps=60)).optimism.failed
        == (drawn.min(axis=1) > 1).sum()
    )


def test_the_corrected_figures_are_those_of_rms():
    """Those of rms::validate, which are themselves subject to chance."""
    formula = "time ~ trt + celltype + karno + diagtime + age + prior"
    found = assessment_of(
        bootstrapped(predicting(example("veteran"), formula, status="status", bootstraps=2000))
    )
    assert found.corrected.of(Metric.CONCORDANCE).estimate == pytest.approx(0.7165, abs=0.003)
    assert found.corrected.of(Metric.SLOPE).estimate == pytest.approx(0.815, abs=0.02)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_with_no_predictors_has_no_optimism_in_its_discrimination(name):
    response, stated = MODELS[name]
    analysis = bootstrapped(
        predicting(
            simulated(), f"{response} ~ c + d", "forward", selection={"enter": 1e-6}, bootstraps=20, **stated
        )
    )
    corrected = assessment_of(analysis).corrected
    assert not analysis.terms
    assert np.isnan(corrected.of(Metric.SLOPE).estimate)
    if name != "linear":
        assert corrected.metrics[Metric.AUC if name == "logistic" else Metric.CONCORDANCE][
            ..., 0
        ] == pytest.approx(0.5)


def test_progress_rises_to_the_end():
    *shares, optimism = validate(analyse(predicting(simulated(), "yes ~ a + b", "backward", bootstraps=300)))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1], optimism.resamples) == (0, 1, 300)


def test_the_key_follows_only_what_changes_the_bootstrap():
    project = predicting(simulated(), "yes ~ a + b")

    def key(**changes):
        queries = {name: changes.pop(name) for name in ("risk_groups", "thresholds") if name in changes}
        edit = lambda model: replace(model, queries=replace(model.queries, **queries), **changes)  # noqa: E731
        return optimism_key(analyse(edited(project, edit)))

    assert key() == key(risk_groups=4) == key(resamples=7)
    assert key() not in (key(seed=2), key(bootstraps=9), key(thresholds=(0.2,)))
    assert optimism_key(analyse(replace(project, aim=Aim.EXPLAIN))) is None


@pytest.mark.parametrize(
    ("stated", "word"), [({"bootstraps": 0}, "resamples"), ({"thresholds": (30,)}, "threshold")]
)
def test_bad_settings_are_refused(stated, word):
    with pytest.raises(InputError, match=word):
        bootstrapped(predicting(simulated(), "yes ~ a", **stated))


@pytest.mark.parametrize("method", ["enter", "backward", "subsets", "lasso"])
def test_the_threads_change_nothing(method):
    one, several = (
        bootstrapped(
            predicting(
                simulated(80),
                "time ~ a + b + c",
                method,
                selection={"threads": threads},
                status="died",
                bootstraps=260,
            )
        ).optimism
        for threads in (1, 3)
    )
    for metric, mean in one.means.items():
        assert np.array_equal(several.means[metric], mean, equal_nan=True)


@pytest.mark.parametrize("name", MODELS)
def test_the_screening_is_repeated_too(name):
    response, stated = MODELS[name]
    optimism, gaps = by_definition(
        simulated(), f"{response} ~ a + b + c + d + g", "enter", selection={"screen": 0.3}, **stated
    )
    assert optimism.means[Metric.SLOPE] == pytest.approx(gaps[Metric.SLOPE], abs=3e-4)


@pytest.mark.parametrize("name", ["linear", "logistic", "cox"])
def test_shrunken_coefficients_are_validated_as_they_predict(name):
    response, stated = MODELS[name]
    selection = {"penalty": 0.03, "shrunk": True}
    optimism, gaps = by_definition(
        simulated(), f"{response} ~ a + b + c + d + g", "lasso", selection=selection, **stated
    )
    for metric in optimism.means.keys() & EXACT:
        assert optimism.means[metric] == pytest.approx(gaps[metric], abs=2e-3), metric
