"""Constants are from R 4: sandwich::vcovCL, and survival's coxph and concordance times G/(G − 1)."""

import math

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from regdesk.analysis.findings.facts import FewClusters, RepeatedRows
from regdesk.engine.selection import resampling
from regdesk.engine.selection.stability import resample
from regdesk.errors import InputError
from regdesk.project.usable import usable_predictors
from regdesk.questions import Unanswered
from regdesk.records.rules import Ties
from tests.projects import analyse, example, project, study
from tests.repeated import FAMILIES, visits

VISITS = visits()
UNNAMED = VISITS.rename(columns={"id": "unit"})
FROM_R = {
    "linear": ("y", {}, [0.3622173024, 0.1720324693, 0.5654455338, 0.5893884113], 5.09969228843),
    "weighted": (
        "y",
        {"weights": "w"},
        [0.3582086951, 0.1693491173, 0.5554215674, 0.5422354835],
        6.523400956,
    ),
    "logistic": ("ill", {}, [0.2927457062, 0.2158845917, 0.4573314652, 0.5446410041], 0.105364050896),
    "efron": ("t", {"status": "dead"}, [0.1507975373, 0.3382990995, 0.3704153910], 3.35837614047),
    "breslow": (
        "t",
        {"status": "dead", "ties": Ties.BRESLOW},
        [0.1435110984, 0.3330981809, 0.3582122327],
        3.32480199855,
    ),
}
every_family = pytest.mark.parametrize(("response", "settings"), FAMILIES.values(), ids=FAMILIES)


def clustered(formula, table=VISITS, **settings):
    return analyse(project(table, formula, cluster="id", **settings))


def found(analysis, kind):
    return [finding for finding in analysis.findings if isinstance(finding, kind)]


@pytest.mark.parametrize(("response", "settings", "errors", "wald"), FROM_R.values(), ids=FROM_R)
def test_errors_and_tests_are_those_of_r(response, settings, errors, wald):
    fit = clustered(f"{response} ~ x + arm", **settings).fit
    estimates = [fit.estimate(position) for position in range(len(errors))]
    assert [e.se for e in estimates] == pytest.approx(errors, rel=1e-7)
    last = estimates[-1]
    assert last.p == pytest.approx(2 * stats.t.sf(abs(last.value) / errors[-1], 23), rel=1e-6)
    margin = stats.t.isf(0.025, 23) * errors[-1]
    assert last.high - last.value == pytest.approx(margin)
    assert fit.combinations(np.eye(len(errors)))[1][-1] == pytest.approx(margin)
    x, arm = fit.terms
    for test in fit.tests[arm], fit.test_against(fit.refit([x], fit.design.rows)):
        assert test.statistic == pytest.approx(wald / 2 if response == "y" else wald, rel=1e-6)
        assert test.p == pytest.approx(stats.f.sf(wald / 2, 2, 23), rel=1e-6)


def test_the_intervals_of_auc_and_c_allow_for_clusters():
    assert clustered("ill ~ x + arm").fit.concordance.se == pytest.approx(0.060564865017)
    assert clustered("t ~ x + arm", status="dead").fit.concordance.se == pytest.approx(0.0501347058779)


def test_unadjusted_estimates_and_predictions_are_robust_too():
    analysis = clustered("y ~ x + arm", points=({"x": "1", "arm": "b"},))
    options = {"cov_type": "cluster", "cov_kwds": {"groups": VISITS.id}, "use_t": True}
    alone = smf.ols("y ~ x", VISITS).fit(**options)
    assert next(iter(analysis.unadjusted.values())).p == pytest.approx(alone.pvalues["x"])
    limits = smf.ols("y ~ x + arm", VISITS).fit(**options).t_test([1, 1, 0, 1]).conf_int()[0]
    prediction = analysis.predictions[0].prediction
    assert [*prediction.mean_low, *prediction.mean_high] == pytest.approx(limits)


def test_a_predicted_risk_has_the_robust_limits_of_its_logit():
    analysis = clustered("ill ~ x + arm", points=({"x": "0", "arm": "a"},))
    high = analysis.fit.constant.value + stats.t.isf(0.025, 23) * 0.2927457062
    assert analysis.predictions[0].prediction.mean_high == pytest.approx([stats.logistic.cdf(high)])


@every_family
def test_a_level_that_lies_in_one_cluster_has_no_standard_error(response, settings):
    table = VISITS.assign(rare=(VISITS.id == 105) * 1.0)
    analysis = clustered(f"{response} ~ x + rare", table, **settings)
    x, rare = analysis.fit.estimates.values()
    assert x.se > 0
    assert math.isfinite(rare.value)
    assert np.isnan([rare.se, rare.p, rare.low, analysis.fit.overall.p]).all()
    assert [*map(str, found(analysis, FewClusters)[0].untested)] == ["rare"]


@every_family
def test_a_test_of_more_coefficients_than_the_clusters_allow_is_undefined(response, settings):
    analysis = clustered(f"{response} ~ x + other + w", VISITS.assign(id=VISITS.id % 3), **settings)
    assert math.isnan(analysis.fit.overall.p)
    assert all(0 < test.p < 1 for test in analysis.fit.tests.values())
    assert found(analysis, FewClusters)[0].count == 3


def test_separation_does_not_make_robust_errors_vanish():
    table = VISITS.assign(ill=VISITS.ill.where(VISITS.arm != "c", 0))
    robust, plain = (
        clustered("ill ~ x + arm", table).fit,
        analyse(project(table, "ill ~ x + arm", independent=True)).fit,
    )
    assert robust.firth
    assert all(e.se >= plain.estimates[each].se * (1 - 1e-9) for each, e in robust.estimates.items())


def test_an_infinite_hazard_ratio_costs_only_its_own_test():
    table = VISITS.assign(dead=VISITS.dead.where(VISITS.arm != "c", 0))
    x, arm = clustered("t ~ x + arm", table, status="dead").fit.tests.values()
    without = clustered("t ~ x + arm", table[table.arm != "c"], status="dead").fit
    assert x.statistic * 24 / 23 == pytest.approx(
        next(iter(without.tests.values())).statistic * 16 / 15, rel=1e-4
    )
    assert math.isnan(arm.p)


@every_family
@pytest.mark.parametrize("method", ["enter", "stepwise"])
def test_one_cluster_is_refused(response, settings, method):
    with pytest.raises(InputError, match="at least two clusters"):
        clustered(f"{response} ~ x", VISITS.assign(id=1), method=method, **settings)


def test_gaps_cost_their_rows_and_clusters_take_the_place_of_hc3():
    analysis = clustered("y ~ x", VISITS.assign(id=VISITS.id.where(VISITS.id > 101)), robust=True)
    assert (analysis.use.gaps, analysis.fit.cluster_count) == ({"id": 3}, 23)
    assert analysis.fit.estimates == clustered("y ~ x", VISITS[3:]).fit.estimates


def test_the_cluster_is_no_default_predictor():
    model = project(UNNAMED, "y ~ x", cluster="unit")
    assert "unit" not in map(str, usable_predictors(model.data, model.models[0].spec))


@pytest.mark.parametrize(
    "name", ["ID", "PatientID", "subject", "mouse_id", "USUBJID", "住院号", "患者编号", "编号"]
)
def test_a_repeated_id_is_asked_about_once_for_all_models(name):
    asked = project(VISITS.rename(columns={"id": name}), "y ~ x + arm", earlier=[["x"]])
    with pytest.raises(Unanswered) as open_:
        study(asked)
    (question,) = open_.value.questions
    one_subject, independent = (study(answer.edit(asked)).outcomes.values() for answer in question.answers)
    assert [each.fit.cluster_count for each in one_subject] == [24, 24]
    assert [each.fit.cluster_count for each in independent] == [None, None]


@pytest.mark.parametrize(
    "name", ["visit_id", "sample no", "centre_id", "SiteID", "hospital_id", "中心编号", "样本编号"]
)
def test_what_is_no_subject_is_not_asked_about(name):
    assert analyse(project(VISITS.rename(columns={"id": name}), "y ~ x")).fit.n == len(VISITS)


def test_only_the_rows_used_can_repeat_an_id():
    later = np.flatnonzero(VISITS.id.duplicated()).tolist()
    assert analyse(project(VISITS, "y ~ x", excluded=later)).fit.n == 24
    assert analyse(project(VISITS, "y ~ x + id")).fit.n == len(VISITS)


def test_resembling_rows_are_found_with_their_intraclass_correlation():
    table = UNNAMED.sample(frac=1, random_state=1).groupby("unit").head(3)
    analysis = analyse(project(table, "y ~ x"))
    (finding,) = found(analysis, RepeatedRows)
    residuals = smf.ols("y ~ x", table).fit().resid
    f = stats.f_oneway(
        *(each for _, each in residuals.clip(*residuals.quantile([0.02, 0.98])).groupby(table.unit))
    )
    assert (finding.column, finding.groups) == ("unit", 24)
    assert (finding.correlation, finding.p) == pytest.approx(
        ((f.statistic - 1) / (f.statistic + 2), f.pvalue)
    )
    assert not found(analyse(project(table, "y ~ x", cluster="unit")), RepeatedRows)


def test_a_variable_left_out_is_no_cluster():
    rng = np.random.default_rng(0)
    age, x = rng.integers(20, 80, 600), rng.normal(size=600)
    table = {"age": age, "x": x, "y": x + age / 5 + rng.normal(size=600)}
    assert not found(analyse(project(table, "y ~ x")), RepeatedRows)
    assert not found(analyse(project(example("birthwt"), "bwt ~ smoke")), RepeatedRows)


def test_drawn_clusters_bring_all_their_rows():
    batches = resampling.of_clusters([np.array([[0, 0, 2], [1, 1, 2], [0, 1, 1]])], np.array([0, 1, 0, 2]), 5)
    assert [each.tolist() for each in batches] == [[[1, 1, 3]], [[0, 1, 1, 2]], [[0, 0, 2, 2, 3]]]


@every_family
def test_every_resample_and_fold_holds_whole_clusters(response, settings, monkeypatch):
    analysis = clustered(f"{response} ~ x + other + arm", method="stepwise", **settings)
    selection, clusters, drawn = analysis.selection, analysis.fit.clusters, []
    again = selection.procedure(selection.method).reselector()
    run = again.run
    monkeypatch.setattr(again, "run", lambda rows, validate: drawn.extend(rows) or run(rows, validate))
    *_, stability = resample(again, (0,), 10, seed=1)
    assert len(drawn) == 30
    for rows in drawn:
        times = np.bincount(rows, minlength=len(clusters))
        assert all(np.ptp(times[clusters == each]) == 0 for each in range(24))
    assert stability.se == pytest.approx([e.se for e in analysis.full_model.fit.estimates.values()])
