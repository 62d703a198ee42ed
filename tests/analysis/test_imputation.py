"""Chained equations: what they draw, what they keep, and what they refuse."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from threadpoolctl import threadpool_limits

from regdesk.analysis import model_analysis
from regdesk.analysis.imputation import chained
from regdesk.analysis.imputation.fitting import imputations_of, impute_ahead
from regdesk.analysis.imputation.stacking import stacked_table
from regdesk.engine import threads
from regdesk.engine.imputation import sampling
from regdesk.errors import InputError
from regdesk.project.edits.formula_edits import add_variable, set_counts
from regdesk.project.specification import Imputation, Project, Validation
from regdesk.project.terms import Term
from regdesk.report.findings import statements
from regdesk.report.imputation import complete_cases, gaps, text
from regdesk.report.model.cautions import cautions
from tests.projects import analyse, edited, example, project, respecified, tab

FEW = Imputation(5)


@pytest.fixture(autouse=True)
def nothing_remembered():
    chained._cache.clear()


def cohort(n=300, seed=1):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.normal(size=n), "z": rng.normal(size=n), "g": rng.integers(2, size=n)})
    return table.assign(kind=rng.choice([*"abc"], n), y=table.x + table.z + rng.normal(size=n)), rng


def with_gaps(table, rng, **shares):
    return table.assign(**{name: table[name].mask(rng.random(len(table)) < p) for name, p in shares.items()})


def usual(formula="y ~ x + z + kind", **settings):
    table, rng = cohort()
    return project(with_gaps(table, rng, x=0.2, kind=0.2), formula, **{"imputation": FEW} | settings)


def slopes(own):
    return {str(r.term) + (r.level or ""): e.value for r, e in analyse(own).fit.estimates.items()}


def titles(own):
    return [each.title for each in cautions(analyse(own))]


def test_imputed_values_occur_and_the_observed_stay():
    own = usual()
    x, source = own.data["x"].values, analyse(own).fit.source
    for data in source.sets:
        assert (
            np.array_equal(data["x"].values[~np.isnan(x)], x[~np.isnan(x)])
            and np.isin(data["x"].values, x).all()
        )
        assert data["z"] is own.data["z"] and not data["kind"].missing.any()
    assert source.cells["x"].donors.shape == (5, np.isnan(x).sum())


def test_m_is_the_percentage_of_incomplete_rows_and_a_missing_outcome_is_left_out():
    table = cohort(200)[0]
    table.loc[:60, "x"] = table.loc[196:, "y"] = np.nan
    fit = analyse(project(table, "y ~ x + z", imputation=Imputation())).fit
    assert (fit.n, len(fit.fits)) == (196, 32)
    assert len(analyse(project(table[55:], "y ~ x + z", imputation=Imputation())).fit.fits) == 20


def test_no_gaps_give_the_ordinary_model():
    assert not analyse(usual("y ~ z + g")).fit.is_pooled


def test_the_seed_alone_decides():
    with threadpool_limits(1):
        first = slopes(usual())
    chained._cache.clear()
    assert slopes(usual("y ~ kind + z + x")) == pytest.approx(first, rel=1e-12)
    assert slopes(usual(imputation=Imputation(5, seed=2)))["x"] != first["x"]


def test_a_query_label_or_reference_does_not_impute_again(monkeypatch):
    monkeypatch.setattr(threads, "SECONDS_PER_REPORT", 0)
    own = usual("y ~ x + z + kind + x:kind", exposure=Term.of("z"))
    shares = [*impute_ahead(own, own.models[0].spec)]
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] < 1
    relabelled = replace(own.data["kind"], labels={"a": "zz"}, reference="c", description="Kind")
    own = replace(own, data=own.data.with_column(relabelled))
    own = edited(own, lambda model: replace(model, queries=replace(model.queries, subgroups=("g",))))
    assert not [*impute_ahead(own, own.models[0].spec)]
    other = replace(own.data["z"], numbers=own.data["z"].numbers[::-1].copy())
    assert [*impute_ahead(replace(own, data=own.data.with_column(other)), own.models[0].spec)]


def test_models_side_by_side_share_their_imputations():
    own = usual(earlier=[("x",)])
    first, second = (imputations_of(own, model.spec) for model in own.models)
    assert first.plan.variables == ("x", "z", "kind")
    assert np.array_equal(first.cells["x"].donors, second.cells["x"].donors)


def test_validation_rows_touch_no_imputation_and_have_their_own():
    own = replace(usual(), validation=Validation("g = 1"))
    g, spec = own.data["g"].values, own.models[0].spec
    for validating in False, True:
        cells = imputations_of(own, spec, validating).cells["x"]
        assert (g[cells.rows] == validating).all() and (g[cells.donors] == validating).all()


def test_an_auxiliary_variable_recovers_information():
    table, rng = cohort(500)
    table = with_gaps(table.assign(near=table.x + 0.1 * rng.normal(size=500)), rng, x=0.4)
    fmi = [
        analyse(project(table, "y ~ x", imputation=Imputation(20, each))).fit.estimate(1).fmi
        for each in ((), ("near",))
    ]
    assert fmi[1] < 0.06 and fmi[0] > 0.15


@pytest.mark.parametrize("family", ["linear", "logistic", "cox"])
def test_an_interaction_and_a_curve_are_not_flattened(family):
    table, rng = cohort(4000)
    eta = table.x * table.g - 0.5 * table.x**2 + 0.5 * table.z + 0.5
    y = {
        "linear": eta + rng.normal(size=4000),
        "logistic": 1 * (rng.random(4000) < expit(eta)),
        "cox": rng.exponential(np.exp(-eta)),
    }
    table = table.assign(y=y[family], ended=1 * (rng.random(4000) < 0.9))
    formula, settings = "y ~ x + g + z + x:g + x^2", {"status": "ended"} if family == "cox" else {}
    lacking = with_gaps(table, rng, x=0.25 + 0.2 * (table.y > table.y.median()))
    found = slopes(project(lacking, formula, imputation=FEW, **settings))
    assert found == pytest.approx(slopes(project(table, formula, **settings)), abs=0.13)


def test_compatible_draws_do_not_pull_extreme_rows_towards_the_middle():
    errors = []
    for seed in range(6):
        table, rng = cohort(seed=seed)
        table = table.assign(x=table.z + 0.3 * table.x, y=rng.normal(size=len(table)))
        rows = table.z.nlargest(12).index[1::2]
        own = project(table.assign(x=table.x.drop(rows)), "y ~ x + x^2 + z", imputation=Imputation(20))
        imputed = [data["x"].values[rows] for data in analyse(own).fit.source.sets]
        errors.append(np.mean(imputed) - table.z[rows].mean())
    assert abs(np.mean(errors)) < 0.1


def test_skewed_variables_that_are_missing_together_do_not_run_away():
    rng = np.random.default_rng(0)
    logs = 0.5 * rng.normal(size=400) + 0.7 * rng.normal(size=(5, 400))
    table = pd.DataFrame(np.exp(logs).T, columns=[*"abcde"])
    time, gaps = rng.exponential(np.exp(-0.3 * logs.sum(axis=0))), table.index >= 270
    table = table.mask(np.tile(gaps[:, None], 5)).assign(time=time.clip(max=1), status=1 * (time < 1))
    own = project(table, "time ~ a + b + c + d + e", status="status", imputation=Imputation(20))
    sets = analyse(own).fit.source.sets
    for name in "abcde":
        imputed = np.array([data[name].values[gaps] for data in sets])
        assert imputed.mean() == pytest.approx(table[name].mean(), rel=0.15)
        assert imputed.std() == pytest.approx(table[name].std(), rel=0.3)


def test_a_point_mass_keeps_its_share():
    table, rng = cohort(1000)
    packs = np.where(table.z + table.x > 0, rng.gamma(1, 10, len(table)), 0)
    table = with_gaps(table.assign(packs=packs), rng, packs=0.3)
    sets = analyse(project(table, "y ~ packs + packs:g + z + x", imputation=Imputation(20))).fit.source.sets
    zeros = np.mean([data["packs"].values[table.packs.isna()] == 0 for data in sets])
    assert zeros == pytest.approx(np.mean(packs[table.packs.isna()] == 0), abs=0.05)


def test_groups_of_chains_give_the_same_values_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(sampling, "GROUP_CELLS", 2000)
    found = []
    for count in (1, 3):
        monkeypatch.setattr(sampling, "cores", lambda count=count: count)
        chained._cache.clear()
        found.append(slopes(usual("y ~ x + x^2 + z + kind")))
    assert found[0] == found[1]


def test_a_subgroup_effect_is_not_flattened():
    table, rng = cohort(3000)
    table = with_gaps(table.assign(y=2 * table.x * table.g + rng.normal(size=3000)), rng, x=0.45)
    own = project(table, "y ~ x + z", imputation=FEW, exposure=Term.of("x"), subgroups=("g",))
    levels = analyse(own).effects.subgroups.groupings[0].levels
    assert [each.estimates[0].value for each in levels] == pytest.approx([0, 2], abs=0.1)


def computed(**formulas):
    own = usual()
    for name, formula in formulas.items():
        own = add_variable(own, name, formula)
    return respecified(own, predictors=tuple(map(Term.of, formulas)))


def test_computed_columns_follow_their_parts_with_the_cuts_of_the_observed():
    own = computed(product="x * z", third="ntile(product, 3)")
    cuts = own.data["third"].computation.cuts
    for data in analyse(own).fit.source.sets:
        product = data["x"].values * data["z"].values
        assert np.array_equal(data["product"].values, product)
        assert np.array_equal(data["third"].factor.codes, np.searchsorted(cuts, product))


def test_a_subjects_constant_has_one_value():
    table, rng = cohort(400)
    ward = np.arange(400) // 4
    table = with_gaps(
        table.assign(ward=ward, x=pd.Series(rng.normal(size=100)[ward]).mask(ward < 20)), rng, x=0.2
    )
    for data in analyse(project(table, "y ~ x + z", imputation=FEW, cluster="ward")).fit.source.sets:
        assert not np.ptp(data["x"].values.reshape(100, 4), axis=1).any()


def test_the_exported_stack_pools_to_the_same_numbers():
    own = computed(third="ntile(x, 3)", twice="2 * z")
    table, plain = stacked_table(analyse(own).fit), respecified(own, imputation=None)
    assert table.rows == 6 * 300 and table["x"].missing.sum() == own.data["x"].missing.sum()
    assert slopes(Project(table, plain.models, imputed="Imputation_")) == pytest.approx(slopes(own))


def test_what_cannot_be_imputed_is_named():
    table, rng = cohort()
    table = with_gaps(
        table.assign(empty=np.nan, code=[f"c{i}" for i in range(300)], times=2), rng, x=0.2, code=0.1
    )
    wide = pd.DataFrame(rng.normal(size=(40, 60))).add_prefix("v").mask(rng.random((40, 60)) < 0.05)
    for own, cause in (
        (project(table, "y ~ x + empty", imputation=FEW), "empty has no values"),
        (project(table, "y ~ x + code", imputation=FEW), r"code has \d+ levels"),
        (project(table, "y ~ x", imputation=Imputation(1)), "from 2 to 1000, not 1"),
        (set_counts(project(table, "y ~ x", imputation=FEW), "times"), "Stop counting cases by times"),
        (computed(logged="log(x)"), "logged, row .*: the formula has no result"),
        (project(wide.assign(y=table.y), "y ~ " + " + ".join(wide), imputation=FEW), "too few rows"),
    ):
        with pytest.raises(InputError, match=cause):
            analyse(own)


def test_hard_cases_have_a_result_and_a_caution():
    table, rng = cohort()
    assert "Over half missing" in titles(project(with_gaps(table, rng, x=0.7), "y ~ x + z", imputation=FEW))
    twice = with_gaps(table.assign(w=2 * table.x), rng, x=0.2)
    assert "Collinear where observed" in titles(project(twice, "y ~ x + w", imputation=FEW))
    wide = pd.DataFrame(rng.normal(size=(300, 320))).add_prefix("v")
    own = project(pd.concat([twice, wide], axis=1), "y ~ x + z", imputation=Imputation(5, tuple(wide)))
    assert "Imputed from some of the variables" in titles(own)
    assert slopes(own) == pytest.approx({"x": 1, "z": 1}, abs=0.25)


def test_a_separated_variable_is_imputed_on_the_right_side():
    table, rng = cohort()
    own = project(
        with_gaps(table.assign(high=1 * (table.z > 0)), rng, high=0.3), "y ~ z + high", imputation=FEW
    )
    cells = analyse(own).fit.source.cells["high"]
    assert (own.data["high"].values[cells.donors] == (table.z.to_numpy()[cells.rows] > 0)).mean() > 0.9


def test_a_factor_of_fifty_levels():
    table, rng = cohort(600)
    table = with_gaps(table.assign(site=[f"s{i % 50}" for i in range(600)]), rng, site=0.15)
    fit = analyse(project(table, "y ~ x + z + site", imputation=Imputation(3))).fit
    assert fit.size == 51 and fit.estimate(1).value == pytest.approx(1, abs=0.15)


def pbc(**settings):
    table = example("pbc")
    table = table.assign(status=1 * (table.status == "death"), albumin=table.albumin.where(table.index < 312))
    return table, project(table, "time ~ age + bili + albumin + platelet", status="status", **settings)


def test_the_finding_offers_imputation():
    own = pbc()[1]
    offer = next(
        a
        for block in tab("summary", own).blocks
        for a in getattr(block, "actions", ())
        if "Impute" in a.label
    )
    assert offer.label == "Impute the gaps, to use 110 more cases"
    after = analyse(offer.edit(own))
    assert (after.fit.n, len(after.fit.fits)) == (418, 27)
    assert "missing_data" not in [each.code for each in statements.told(after)]


def test_the_gaps_and_their_patterns():
    table, own = pbc()
    analysis = analyse(own)
    by_variable, patterns = gaps.tables(analysis, gaps.gaps_before(analysis))
    assert [*by_variable.columns[2].values] == table[["albumin", "platelet"]].isna().sum().tolist()
    assert patterns.columns[0].values == ["None", "albumin", "albumin, platelet", "platelet"]
    assert patterns.columns[1].values == table[["albumin", "platelet"]].isna().value_counts().tolist()


def test_the_methods_say_what_a_reviewer_asks():
    said = " ".join(map(str, text.methods(analyse(pbc(imputation=Imputation(7, ("edema",)))[1]))))
    for fact in "albumin and platelet", "missing at random", "7 times", "chained equations", "edema", "Rubin":
        assert fact in said


def test_a_different_conclusion_is_told():
    """The gaps hide the very cases that would show no association."""
    table, rng = cohort(600)
    table = table.assign(y=table.z + rng.normal(size=600))
    table["z"] = table.z.mask((table.g == 1) & (table.y < -0.3) & (rng.random(600) < 0.8))
    analysis = analyse(project(table, "y ~ g + z", imputation=Imputation()))
    assert analysis.complete_cases.fit.estimate(1).p < 0.01 and analysis.fit.estimate(1).p > 0.05
    assert "the association with g was significant" in str(complete_cases.verdict(analysis, 3))
    assert "The complete cases disagree" in [each.title for each in cautions(analysis)]
    assert "same conclusions" in str(complete_cases.verdict(analyse(usual("y ~ x + z")), 3))


def test_a_variable_that_every_event_lacks_is_named():
    table = cohort()[0]
    table = table.assign(y=1 * (table.y > 1), x=table.x.mask(table.y > 1))
    own = project(table, "y ~ x + z", imputation=FEW, baseline=("x",))
    assert "Never observed with one outcome" in titles(own)


def test_a_model_with_no_imputed_term_claims_no_sensitivity_analysis():
    own = usual(earlier=[("z",)])
    analysis = model_analysis.analyse(own, own.models[0])
    assert analysis.fit.is_pooled and not [*complete_cases.table(analysis, own.report)]
    assert "had no missing values" in str(complete_cases.verdict(analysis, 3))
    assert "sensitivity" not in " ".join(map(str, text.methods(analysis)))
