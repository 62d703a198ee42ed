"""Pooled models of every family, against plain refits of each imputed set and Rubin's rules by hand."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from regdesk import i18n
from regdesk.analysis.survival import predicted
from regdesk.errors import InputError
from regdesk.project.outcomes import MODELS
from regdesk.project.specification import Imputation
from regdesk.project.terms import Term
from regdesk.questions import Unanswered
from regdesk.report import assembly, registry
from regdesk.report.entries import Subject
from regdesk.report.imputation import tab, text
from tests.english import english_in, texts_in
from tests.projects import analyse, project, study
from tests.test_contract import TERMS, Family, by_name

M = 4


@cache
def imputed(model):
    """The table with gaps, and sets that are filled in with noise."""
    table, rng = Family(model).table, np.random.default_rng(3)
    gaps = table.assign(**{name: table[name].mask(rng.random(len(table)) < 0.15) for name in ("x", "g")})
    fillings = (
        {
            "x": table.x + rng.normal(size=len(table)),
            "g": table.g.sample(frac=1, random_state=rng).set_axis(table.index),
        }
        for _each in range(M)
    )
    return gaps, [gaps.fillna(each) for each in fillings]


def stack(model):
    gaps, sets = imputed(model)
    return pd.concat([each.assign(Imputation_=i) for i, each in enumerate([gaps, *sets])], ignore_index=True)


def stacked(model, terms=TERMS, table=None, **settings):
    table = stack(model) if table is None else table
    return replace(Family(model).project(terms, table, **settings), imputed="Imputation_")


@cache
def refits(model, terms):
    return [Family(model).refit(terms, each) for each in imputed(model)[1]]


def rubin(values, variances):
    return np.mean(values, axis=0), np.mean(variances, axis=0) + (1 + 1 / M) * np.var(values, axis=0, ddof=1)


def close(expected):
    return pytest.approx(expected, rel=1e-4)


def pair(estimate):
    return estimate.value, estimate.se**2


@pytest.mark.parametrize("model", MODELS)
def test_estimates_alone_and_adjusted(model):
    analysis = analyse(stacked(model))
    assert (analysis.fit.n, analysis.use.total) == (400, 400)
    for estimates, terms in (analysis.fit.estimates, TERMS), (analysis.unadjusted, ("g",)):
        own = refits(model, terms)
        for name in own[0].slopes.index:
            expected = rubin([r.params[name] for r in own], [r.covariance.loc[name, name] for r in own])
            assert pair(by_name(estimates)[name]) == close(expected)


@pytest.mark.parametrize("model", MODELS)
def test_complete_cases(model):
    found, refit = (
        analyse(stacked(model)).complete_cases,
        Family(model).refit(TERMS, imputed(model)[0].dropna()),
    )
    assert {name: e.value for name, e in by_name(found.fit.estimates).items()} == close(dict(refit.slopes))
    assert found.use.incomplete == 400 - len(imputed(model)[0].dropna())


@pytest.mark.parametrize("model", MODELS)
def test_a_block_is_tested_by_d1(model):
    whole = study(stacked(model, earlier=[("x", "arm", "noise")]))
    step = whole.comparison(whole.project.models[-1]).steps[1]
    own, levels = refits(model, TERMS), ["g[T.q]", "g[T.r]"]
    values = np.array([each.params[levels] for each in own])
    inverse = np.linalg.inv(np.mean([each.covariance.loc[levels, levels] for each in own], axis=0))
    r = (1 + 1 / M) * np.trace(np.cov(values.T) @ inverse) / 2
    f = values.mean(axis=0) @ inverse @ values.mean(axis=0) / (2 * (1 + r))
    assert step.statistic == close(f if model == "linear" else 2 * f)
    assert step.p == pytest.approx(stats.f.sf(f, 2, step.residual_df), rel=0.05)


def test_a_subgroup_has_its_own_members_in_each_imputation():
    found = analyse(stacked("linear", exposure=Term.of("arm"), subgroups=("g",))).effects.subgroups
    fits = [smf.ols("y ~ x + arm + noise", each[each.g == "q"]).fit() for each in imputed("linear")[1]]
    expected = rubin([fit.params.arm for fit in fits], [fit.bse.arm**2 for fit in fits])
    assert pair(found.groupings[0].levels[1].estimates[0]) == close(expected)


def test_knots_and_quartiles_are_those_of_the_observed_values():
    gaps, sets = imputed("linear")
    fit = analyse(stacked("linear", ("spline(x,3)", "arm"))).fit
    assert {knots for each in fit.fits for knots in each.design.coding.knots.values()} == {
        tuple(gaps.x.quantile([0.1, 0.5, 0.9]))
    }
    trend = analyse(stacked("linear", ("x", "arm"))).effects.trend("x")
    cuts = np.quantile(gaps.x.dropna(), [0.25, 0.5, 0.75], method="weibull")
    fits = [smf.ols("y ~ q + arm", each.assign(q=np.searchsorted(cuts, each.x))).fit() for each in sets]
    assert pair(trend.per_rank) == close(rubin([f.params.q for f in fits], [f.bse.q**2 for f in fits]))


def test_adjusted_risks_average_over_each_imputation():
    found, sets = analyse(stacked("logistic")).effects.means("arm"), imputed("logistic")[1]
    risks = [
        smf.logit("y ~ x + arm + g + noise", each).fit(disp=0).predict(each.assign(arm=1)).mean()
        for each in sets
    ]
    assert found.means[1].estimate.value == close(np.mean(risks))


def test_predictions():
    point = {"x": 1, "arm": 1, "g": "r", "noise": 0}
    points, case = ({name: str(value) for name, value in point.items()},), pd.DataFrame([point])
    own = analyse(stacked("linear", points=points)).predictions[0].prediction
    found = [
        smf.ols("y ~ x + arm + g + noise", each).fit().get_prediction(case) for each in imputed("linear")[1]
    ]
    for margin, variances in (own.mean_high, "se_mean"), (own.high, "se_obs"):
        mean, total = rubin(
            [p.predicted_mean[0] for p in found], [getattr(p, variances)[0] ** 2 for p in found]
        )
        assert own.fit[0] == close(mean) and 1.96 < (margin[0] - mean) / total**0.5 < 2.3
    risk = analyse(stacked("logistic", points=points)).predictions[0].prediction.fit[0]
    fits = [smf.logit("y ~ x + arm + g + noise", each).fit(disp=0) for each in imputed("logistic")[1]]
    assert risk == close(expit(np.mean([fit.predict(case, which="linear") for fit in fits])))


def test_survival_is_pooled_as_the_log_of_its_hazard():
    values, times = {"x": np.ones(1)}, np.array([0.0, 10.0])
    own = predicted(analyse(stacked("cox", ("x",))).fit, values, 1, times)[:, 0]
    fits = (analyse(Family("cox").project(("x",), each)).fit for each in imputed("cox")[1])
    logs = [np.log(-np.log(predicted(fit, values, 1, times)[0, 0, 1])) for fit in fits]
    assert own[:, 0].tolist() == [1, 1, 1] and own[1, 1] < own[0, 1] < own[2, 1]
    assert own[0, 1] == close(np.exp(-np.exp(np.mean(logs))))


def test_clusters_are_robust_within_each_imputation():
    table = stack("linear").assign(ward=np.tile(np.arange(400) // 10, M + 1))
    found = analyse(stacked("linear", ("x",), table, cluster="ward")).fit.estimate(1)
    groups = {"groups": np.arange(400) // 10}
    fits = [smf.ols("y ~ x", each).fit(cov_type="cluster", cov_kwds=groups) for each in imputed("linear")[1]]
    assert pair(found) == close(rubin([f.params.x for f in fits], [f.bse.x**2 for f in fits]))
    assert found.df < 39


def test_a_level_that_some_imputations_lack_has_no_estimate():
    table = stack("linear")
    table.loc[400 + imputed("linear")[0].g.isna().idxmax(), "g"] = "s"
    found = by_name(analyse(stacked("linear", table=table)).fit.estimates)
    assert [name for name, e in found.items() if np.isnan(e.value)] == ["g[T.s]"]


@pytest.mark.parametrize("name", ["Imputation_", ".imp", "_mi_m"])
def test_a_stacked_file_is_asked_about(name):
    plain = project(stack("linear").rename(columns={"Imputation_": name}), "y ~ arm + noise")
    with pytest.raises(Unanswered) as asked:
        analyse(plain)
    pooled, declined = (analyse(each.edit(plain)).fit for each in asked.value.questions[0].answers)
    assert (pooled.n, declined.n) == (400, 2000)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table[400:], "does not begin at 0"),
        (lambda table: table[:-1], "differ in their number of rows"),
        (lambda table: pd.concat([table[:1600], table[1600:][::-1]]), "row 1601: this does not repeat"),
    ],
)
def test_a_faulty_stack_is_refused(spoil, cause):
    with pytest.raises(InputError, match=cause):
        analyse(stacked("linear", table=spoil(stack("linear"))))


@pytest.mark.parametrize("model", MODELS)
def test_every_family_is_imputed_and_reported_in_chinese(model):
    queries = {"subgroups": ("g",), "trend": ("x",), "means": ("g",), "curves": {"x": 3}}
    own = Family(model).project(
        table=imputed(model)[0], imputation=Imputation(3), exposure=Term.of("arm"), **queries
    )
    own = replace(own, report=replace(own.report, language="zh_CN"))
    with i18n.language("zh_CN"):
        whole, last = study(own), own.models[-1]
        analysis = whole.analysis(last)
        tabs = [
            registry.tab(key, Subject(own, last, analysis, whole))
            for key, e in registry.TABS.items()
            if e.applies(own, last)
        ]
        said = [*tab.blocks(analysis, own.report), text.imputed(analysis), *text.sensitivity(analysis, 3)]
        texts = [*texts_in([assembly.document(whole), tabs, said])]
    assert analysis.fit.n == 400
    assert english_in(texts, own.data, "RR IRR") == {}
    assert any("此结果基于3个插补数据集中的第1个" in each for each in texts)
    assert not [each for each in texts if "nan" in each.lower()]
