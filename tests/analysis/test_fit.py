import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from regdesk.errors import InputError
from tests.projects import analyse, example, project

BIRTHS = example("birthwt")


def estimates(fit):
    return [e for e in (fit.constant, *fit.estimates.values()) if e]


@pytest.mark.parametrize(
    ("ours", "theirs", "intercept"),
    [
        ("bwt ~ race + lwt", "bwt ~ race + lwt", True),
        ("log(bwt) ~ sqrt(lwt) + age + age^2", "np.log(bwt) ~ np.sqrt(lwt) + age + I(age**2)", True),
        ("bwt ~ race + lwt + lwt:race", "bwt ~ race + lwt + lwt:race", True),
        ("bwt ~ race + lwt:race", "bwt ~ race + lwt:race", True),
        ("bwt ~ race + lwt", "bwt ~ 0 + race + lwt", False),
    ],
)
@pytest.mark.parametrize("weights", [None, "age"])
@pytest.mark.parametrize("robust", [False, True])
def test_coefficients_match_statsmodels(ours, theirs, intercept, weights, robust):
    fit = analyse(project(BIRTHS, ours, intercept=intercept, weights=weights, robust=robust)).fit
    model = smf.wls(theirs, BIRTHS, weights=BIRTHS[weights] if weights else 1.0)
    expected = model.fit(cov_type="HC3" if robust else "nonrobust", use_t=True)
    assert [e.value for e in estimates(fit)] == pytest.approx(list(expected.params), rel=1e-9)
    assert [e.se for e in estimates(fit)] == pytest.approx(list(expected.bse), rel=1e-9)
    assert [e.p for e in estimates(fit)] == pytest.approx(list(expected.pvalues), rel=1e-7)


def test_a_factor_is_tested_whole():
    fit = analyse(project(BIRTHS, "bwt ~ race + lwt")).fit
    expected = anova_lm(smf.ols("bwt ~ race + lwt", BIRTHS).fit(), typ=2)
    assert [test.df for test in fit.tests.values()] == [2, 1]
    assert [test.statistic for test in fit.tests.values()] == pytest.approx(list(expected.F[:2]))


def test_unadjusted_estimates_use_the_rows_of_the_whole_model():
    table = BIRTHS.assign(age=BIRTHS.age.where(BIRTHS.index % 5 > 0))
    crude = analyse(project(table, "bwt ~ lwt + age")).unadjusted
    expected = smf.ols("bwt ~ lwt", table.dropna()).fit()
    first = next(iter(crude.values()))
    assert (first.value, first.se) == pytest.approx((expected.params["lwt"], expected.bse["lwt"]))


def test_gaps_exclusions_and_zero_weights_are_counted_apart():
    table = {"y": [1, 3, 2, np.nan, 5, 4, 8], "x": [1, 2, 3, 4, np.nan, 6, 7], "w": [1, 1, 2, 1, 1, 0, 1]}
    use = analyse(project(table, "y ~ x", weights="w", excluded=[0])).use
    assert use.rows.tolist() == [1, 2, 6]
    assert (use.excluded, use.incomplete, use.gaps, use.weightless) == ((0,), 2, {"y": 1, "x": 1}, 1)


def test_a_level_found_only_in_excluded_rows_gets_no_coefficient():
    fit = analyse(project(BIRTHS, "bwt ~ race", excluded=BIRTHS.index[BIRTHS.race == "black"])).fit
    means = BIRTHS.groupby("race").bwt.mean()
    assert {s.level: e.value for s, e in fit.estimates.items()} == {
        "white": pytest.approx(means.white - means.other)
    }
    assert not fit.aliased


def test_constant_and_redundant_columns_are_named():
    fit = analyse(project(BIRTHS.assign(kg=BIRTHS.lwt * 0.4536, site="A"), "bwt ~ lwt + kg + site")).fit
    assert [str(regressor.term) for regressor in fit.aliased] == ["kg", "site"]


@pytest.mark.parametrize(
    ("formula", "settings", "words", "field"),
    [
        ("race ~ age", {"family": "linear"}, "race is categorical", "response"),
        ("bwt ~ log(ftv)", {}, "ftv, row 1: 0 has no logarithm", "predictors"),
        ("bwt ~ race^2", {}, "race is categorical", "predictors"),
        ("bwt ~ age:bwt", {}, "bwt is the response", "predictors"),
        ("one ~ age", {}, "one is constant", "response"),
        ("bwt ~ age", {"weights": "negative"}, "negative, row 1", "weights"),
        ("bwt ~ huge", {}, "too large or too small", "predictors"),
        ("bwt ~ name", {}, "too few rows", "predictors"),
        ("bwt ~ name:race:other", {}, "the limit", "predictors"),
        ("bwt ~ gaps", {}, "gaps 189", "predictors"),
        ("bwt ~ age + lone", {"robust": True}, "row 8 alone", "robust"),
        ("bwt ~ age", {"level": 95}, "between 0 and 1", "level"),
    ],
)
def test_bad_input_is_refused_by_name(formula, settings, words, field):
    table = BIRTHS.assign(
        one=1, negative=-BIRTHS.age, huge=1e200 * BIRTHS.age, gaps=np.nan, other=BIRTHS.race
    )
    table = table.assign(name=[f"p{row}" for row in table.index], lone=(table.index == 7) * 1)
    with pytest.raises(InputError, match=words) as refusal:
        analyse(project(table, formula, **settings))
    assert refusal.value.field == field


def test_slopes_split_by_two_factors_leave_nothing_aliased():
    table = example("birthwt").assign(smoke=lambda t: t.smoke.map({0: "no", 1: "yes"}))
    fit = analyse(project(table, "bwt ~ lwt:race + lwt:smoke")).fit
    assert not fit.aliased
    expected = smf.ols("bwt ~ lwt:race + lwt:smoke", table).fit().params
    assert fit.solution.coefficients == pytest.approx(list(expected))


def test_with_groups_in_place_of_a_constant_an_unadjusted_difference_is_still_a_difference():
    table = example("birthwt").assign(smoke=lambda t: t.smoke.map({0: "no", 1: "yes"}))
    *_races, smoke = analyse(project(table, "bwt ~ race + smoke", intercept=False)).unadjusted.values()
    assert smoke.value == pytest.approx(smf.ols("bwt ~ smoke", table).fit().params.iloc[1])


def test_weights_that_are_all_zero_are_named_as_the_cause():
    with pytest.raises(InputError, match="Every weight in w is zero"):
        analyse(project(example("cars").assign(w=0), "dist ~ speed", weights="w"))
