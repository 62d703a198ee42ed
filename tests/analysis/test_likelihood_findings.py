import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.duration.survfunc import survdiff

from regdesk.errors import InputError
from regdesk.project.specification import Expectation
from tests.events import BOTH_FAMILIES, predictors, sound, study_of, with_outcomes
from tests.projects import analyse, example, project

POSITIVE = {"a": Expectation(low=0)}


def found(*study, **settings):
    return {finding.code: finding for finding in analyse(study_of(*study, **settings)).findings}


def refitted(family, table, terms):
    """The first term's coefficient, by statsmodels."""
    if family == "cox":
        return smf.phreg(f"time ~ {terms}", table, status=table.died.to_numpy(), ties="efron").fit().params[0]
    return smf.logit(f"event ~ {terms}", table).fit(disp=0).params.iloc[1]


def names(terms):
    return [*map(str, terms)]


@BOTH_FAMILIES
@pytest.mark.parametrize("n", [150, 5000])
def test_sound_data_raise_nothing(family, n):
    assert not found(family, sound(n), "a + b + c + f", expectations=POSITIVE)


@BOTH_FAMILIES
def test_a_reversal_is_traced_by_refits(family):
    table = predictors(600)
    table["a"] += table.b
    table = with_outcomes(table, 2 * table.b - 0.5 * table.a + 0.5 * table.c)
    finding = found(family, table, "a + b + c")["sign_reversed"]
    crude = refitted(family, table, "a")
    expected = {name: crude - refitted(family, table, f"a + {name}") for name in "bc"}
    assert {str(term): amount for term, amount in finding.shifts} == pytest.approx(expected, abs=1e-6)
    assert [(cause.code, names(cause.terms)) for cause in finding.causes] == [("confounding", ["b"])]


@BOTH_FAMILIES
@pytest.mark.parametrize("bad", [[7], [7, 8, 9, 10, 11]])
def test_a_wrong_sign_is_traced_to_remote_rows(family, bad):
    table = sound(200)
    table.loc[bad, ["a", "event", "time", "died"]] = 5 + 90 / len(bad), 0, 390, 0
    cause = found(family, table, "a + b", expectations=POSITIVE)["unexpected_sign"].causes[0]
    assert cause.rows == tuple(bad)
    assert cause.after.value == pytest.approx(refitted(family, table.drop(bad), "a + b"))


@BOTH_FAMILIES
def test_collinearity_hides_every_term_and_displaces_an_important_one(family):
    table = sound(300).assign(d=lambda t: t.a + t.c / 50)
    findings = found(family, table, "a + d")
    assert findings["no_coefficient_significant"].causes[0].code == "collinearity"
    assert "collinearity" in findings
    finding = found(family, table, "a + d", "forward", important=["a", "d"])["important_not_selected"]
    assert {str(finding.term), *names(finding.causes[0].partners)} == {"a", "d"}


@BOTH_FAMILIES
def test_a_curve_is_given_the_power_or_log_that_fits_it(family):
    table = predictors(1500).assign(d=lambda t: np.exp(t.c))
    for eta, term in (0.5 * (table.a - 5) ** 2, "a^2"), (table.c, "log(d)"):
        curved = with_outcomes(table, eta)
        assert str(found(family, curved, "a + d")["nonlinearity"].power) == term
        assert "nonlinearity" not in found(family, curved, f"a + d + {term}")


def test_a_small_sample_is_counted_in_the_rarer_outcome():
    births = example("birthwt").assign(normal=lambda t: 1 - t.ht)
    for response in "ht", "normal":
        findings = analyse(project(births, f"{response} ~ age + smoke")).findings
        assert [(f.events, f.n, f.needed) for f in findings if f.code == "small_sample"] == [(12, 189, 480)]


@BOTH_FAMILIES
def test_a_reference_with_no_event_is_named_with_a_better_one(family):
    table = sound(150)
    table.loc[table.f == "p", ["event", "died"]] = 0
    findings = found(family, table, "a + f", expectations={"f": Expectation(high=0)}, important=["f"])
    (level,) = findings["separation"].levels
    # In a Cox model it has given way already.
    best = None if family == "cox" else table.groupby("f")["event"].sum().idxmax()
    assert (level.level, level.events, len(level.rows), level.other_reference) == ("p", 0, 50, best)
    assert ("unexpected_sign" in findings) == (family == "logistic")


def test_complete_separation_names_the_fewest_terms():
    table = predictors(80)
    alone = found("logistic", table.assign(event=1 * (table.a > 5)), "a + b + c")["separation"]
    assert (names(alone.terms), alone.jointly, len(alone.infinite)) == (["a"], False, 3)
    pair = found("logistic", table.assign(event=1 * (table.a + table.c > 5)), "a + b + c + f")["separation"]
    assert (names(pair.terms), pair.jointly) == (["a", "c"], True)


def test_an_empty_cell_is_laid_to_the_interaction():
    table = sound(240).assign(g=lambda t: 1 * (t.c > 0))
    table.loc[(table.f == "q") & (table.g == 1), "event"] = 1
    (level,) = found("logistic", table, "f + g + f:g")["separation"].levels
    assert (str(level.term), level.level, level.events) == ("f:g", "q:1", len(level.rows))


def test_rows_left_out_of_a_cox_model_are_compared_by_the_log_rank_test():
    table = sound(400)
    table.loc[table.b > 5.5, "c"] = np.nan
    differences = {each.column: each for each in found("cox", table, "a + c")["missing_data"].differences}
    lost = table[table.c.isna()]
    assert "died" not in differences
    assert differences["time"].left_out == pytest.approx(lost.died.sum() / lost.time.sum())
    assert differences["time"].p == pytest.approx(
        survdiff(table.time, table.died, table.c.isna())[1], abs=1e-15
    )


@pytest.mark.parametrize(
    ("response", "code"),
    [
        (lambda r: r.integers(1, 3, 200), "binary_response"),
        (lambda r: r.integers(1, 4, 200), "ordinal_response"),
        (lambda r: r.integers(0, 4, 200), "ordinal_response"),
        (lambda r: r.poisson(2, 200), "count_response"),
        (lambda r: r.negative_binomial(1, 0.2, 200), "count_response"),
        (lambda r: r.normal(120, 15, 200).round(), None),
        (lambda r: r.integers(0, 11, 200), None),
        (lambda r: r.integers(0, 90, 200), None),
        (lambda r: r.choice([10, 20, 50], 200), None),
        (lambda r: r.exponential(2, 200), None),
    ],
)
def test_a_linear_models_response_is_called_what_it_is(response, code):
    table = predictors(200).assign(y=response(np.random.default_rng(0)))
    findings = analyse(project(table, "y ~ a", family="linear")).findings
    assert [each.code for each in findings if each.code.endswith("response")] == [code] * bool(code)


@pytest.mark.parametrize(("response", "settings"), [("event", {}), ("time", {"status": "event"})])
def test_a_large_model_with_more_coefficients_than_events_is_refused(response, settings):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(150, 120))).add_prefix("x")
    formula = f"{response} ~ {' + '.join(table)}"
    table = table.assign(event=np.arange(150) < 30, time=rng.exponential(size=150))
    with pytest.raises(InputError, match="120 coefficients are too many to estimate from 30 events in 150"):
        analyse(project(table, formula, **settings))
