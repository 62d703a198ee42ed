"""Effects against statsmodels, with splines from scipy's natural cubic interpolation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit, logit

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.asked import Effects
from regdesk.engine.splines import basis, place_knots
from regdesk.errors import InputError
from regdesk.project.edits import effect_edits, model_edits
from regdesk.project.specification import Per
from regdesk.project.terms import Term, parse_term
from regdesk.records.criteria import Criterion
from tests.oracle import RESPONSES, Oracle, cardinal, dummies
from tests.projects import analyse, edited, project


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(5)
    n = 240
    x, z, site = rng.gamma(4, 10, n).round(1), rng.normal(size=n), rng.choice(["a", "b", "c"], n)
    treated = rng.integers(2, size=n)
    eta = np.sin(x / 20) + 0.5 * z + treated * (0.4 + 0.5 * (site == "b"))
    return pd.DataFrame(
        {"x": x, "z": z, "site": site, "treated": treated, "y": 10 + eta + rng.normal(size=n)}
        | {"yes": (rng.random(n) < expit(eta - 1)) * 1, "wait": rng.exponential(np.exp(-eta))}
        | {"ended": (rng.random(n) < 0.75) * 1, "dose": rng.choice(["low", "medium", "high"], n)}
    )


@pytest.fixture(params=RESPONSES)
def family(request):
    return request.param


def effects(table, family, terms, exposure=None, **queries):
    status = {"status": "ended"} if family == "cox" else {}
    made = project(table, f"{RESPONSES[family]} ~ {terms}", **status, **queries)
    analysis = analyse(effect_edits.set_exposure(made, 1, exposure and Term.of(exposure)))
    return Effects(analysis.project, analysis.model.queries, analysis.fit)


def numbers(estimate):
    return pytest.approx((estimate.value, estimate.low, estimate.high, estimate.p), rel=1e-6)


class TestSplines:
    @pytest.mark.parametrize("count", range(3, 8))
    def test_the_basis_spans_the_natural_splines_even_far_outside(self, table, count):
        knots = place_knots(table.x.to_numpy(), count)
        x = np.r_[np.linspace(-50, 250, 80), 1e5]
        ours, theirs = np.column_stack([np.ones(len(x)), *basis(x, knots)]), cardinal(x, knots)
        assert len(knots) == count
        assert ours @ np.linalg.lstsq(ours, theirs)[0] == pytest.approx(theirs, abs=1e-6)

    def test_its_curve_and_tests(self, table, family):
        knots = np.quantile(table.x, [0.05, 0.35, 0.65, 0.95])
        curved, straight = (Oracle(table, family, x, table.z) for x in (cardinal(table.x, knots), table.x))
        curve = effects(table, family, "spline(x) + z", curve_references={"x": 30.0}).curve("x")
        assert curve.knots == pytest.approx(knots)
        assert curve.nonlinear.p == pytest.approx(curved.p_against(straight), rel=1e-5)
        assert curve.overall.p == pytest.approx(curved.p_against(Oracle(table, family, table.z)), rel=1e-5)
        (trace,) = curve.traces
        for place in (0, 90, -1):
            weights = np.diff(cardinal([30, curve.x[place]], knots), axis=0)[0]
            found = trace.value[place], trace.low[place], trace.high[place]
            assert found == pytest.approx(curved.of(*weights)[:3], rel=1e-6)
        assert [each[curve.x == 30] for each in (trace.value, trace.low, trace.high)] == [0, 0, 0]

    @pytest.mark.parametrize("terms", ["x + z", "x + x^2 + z", "spline(x,3) + z"])
    def test_one_beside_the_model_comes_from_a_refit(self, table, family, terms):
        knots = np.quantile(table.x, [0.05, 0.275, 0.5, 0.725, 0.95])
        curved, straight = (Oracle(table, family, x, table.z) for x in (cardinal(table.x, knots), table.x))
        found = effects(table, family, terms, curves={"x": 5})
        curve = found.spline("x").curve("x")
        assert (found.with_spline, " + ".join(map(str, found.fit.terms))) == (["x"], terms)
        assert curve.nonlinear.p == pytest.approx(curved.p_against(straight), rel=1e-5)
        weights = np.diff(cardinal([table.x.median(), curve.x[0]], knots), axis=0)[0]
        assert curve.traces[0].low[0] == pytest.approx(curved.of(*weights)[1], rel=1e-6)

    def test_the_models_own_is_not_drawn_twice(self, table):
        assert effects(table, "linear", "spline(x,4)", curves={"x": 0}).with_spline == []

    def test_the_reference_is_the_median_and_must_lie_among_the_data(self, table):
        assert effects(table, "linear", "spline(x)").curve("x").reference == table.x.median()
        with pytest.raises(InputError, match="outside the range of x"):
            effects(table, "linear", "spline(x)", curve_references={"x": -1.0}).curve("x")

    def test_a_square_is_a_curve_too(self, table, family):
        oracle = Oracle(table, family, table.x, table.x**2)
        curve = effects(table, family, "x + x^2").curve("x")
        x, reference = curve.x[0], curve.reference
        assert curve.traces[0].low[0] == pytest.approx(oracle.of(x - reference, x**2 - reference**2)[1])
        assert curve.nonlinear.p == pytest.approx(oracle.p_against(Oracle(table, family, table.x)), rel=1e-5)

    def test_selection_takes_or_leaves_it_whole(self, table):
        analysis = analyse(project(table, "y ~ spline(x,5) + z + dose", "stepwise"))
        moves = {
            str(analysis.selection.terms((s.move.term,))[0]): s.move.df
            for s in analysis.selection.outcomes["stepwise"].steps
        }
        assert moves["spline(x,5)"] == 4

    def test_tied_knots_count_once(self):
        x = np.r_[np.zeros(40), np.arange(1, 61)]
        assert place_knots(x, 4) == pytest.approx(np.quantile(x, [0.35, 0.65, 0.95]))

    @pytest.mark.parametrize(
        ("term", "cause"),
        [
            ("spline(x,2)", "from 3 to 7"),
            ("spline(x,0)", "from 3 to 7"),
            ("spline(x,8)", "from 3 to 7"),
            ("spline(x)^2", "no power"),
            ("spline(xx)", "no column named “xx”"),
            ("spline(site)", "categorical"),
            ("spline(treated)", "too few different values"),
        ],
    )
    def test_what_cannot_be_a_spline_is_refused(self, table, term, cause):
        with pytest.raises(InputError, match=cause):
            effects(table, "linear", term)

    @pytest.mark.parametrize("text", ["spline(x)", "spline(x,4)", "spline(log(x),3)", "spline(x):site"])
    def test_it_is_named_as_typed(self, table, text):
        assert str(parse_term(text, table.columns)) == text

    def test_it_takes_the_place_of_powers_and_keeps_the_exposure(self, table):
        made = effect_edits.set_exposure(project(table, "y ~ x + x^2 + site + x:site"), 1, Term.of("x"))
        spec = effect_edits.set_spline(made, 1, "x").models[0].spec
        assert [*map(str, spec.predictors)] == ["spline(x)", "site", "spline(x):site"]
        assert str(spec.exposure) == "spline(x)"


class TestSizes:
    @pytest.mark.parametrize("per", [Per(10), Per(of="sd"), Per(of="iqr")])
    def test_per_amount(self, table, family, per):
        quartiles = np.quantile(table.x, [0.25, 0.75], method="weibull")
        amount = {"unit": 10, "sd": table.x.std(), "iqr": quartiles[1] - quartiles[0]}[per.of]
        found = effects(table, family, "x + z", per={"x": per})
        (effect,) = contrasts.effects(found.fit, found.queries, "x")
        assert found.amounts == {Term.of("x"): pytest.approx(amount)}
        assert Oracle(table, family, table.x / amount, table.z).of(1) == numbers(effect.estimate)

    def test_a_log_is_per_doubling(self, table, family):
        found = effects(table, family, "log(x)")
        (effect,) = contrasts.effects(found.fit, found.queries, "x")
        assert Oracle(table, family, np.log2(table.x)).of(1) == numbers(effect.estimate)

    @pytest.mark.parametrize(("terms", "name"), [("log(x)", "x"), ("spline(x)", "x"), ("site", "site")])
    def test_only_a_straight_line_has_an_effect_per_amount(self, table, terms, name):
        with pytest.raises(InputError, match="no effect per amount"):
            effects(table, "linear", terms, per={name: Per(10)}).require_answerable()

    def test_the_slope_in_each_group(self, table, family):
        within = pd.get_dummies(table.site).to_numpy() * table.z.to_numpy()[:, None]
        oracle = Oracle(table, family, within, dummies(table.site))
        found = effects(table, family, "z + site + z:site")
        slopes = list(contrasts.effects(found.fit, found.queries, "z"))
        assert [oracle.of(*row) for row in np.eye(3)] == [numbers(each.estimate) for each in slopes]
        common = Oracle(table, family, table.z, dummies(table.site))
        assert contrasts.interaction_test(found.fit, "z").p == pytest.approx(
            oracle.p_against(common), rel=1e-5
        )

    def test_a_variable_that_another_repeats_has_no_effect(self, table):
        found = effects(table.assign(twice=2 * table.x), "linear", "x + twice + z")
        values = [next(contrasts.effects(found.fit, found.queries, name)).estimate.value for name in "xz"]
        assert np.isnan(values).tolist() == [True, False]


class TestSubgroups:
    def test_each_level_is_refitted_without_its_variable(self, table, family):
        found = effects(table, family, "treated + z + site", "treated", subgroups=("site",)).subgroups
        (grouping,) = found.groupings
        for level, (name, part) in zip(grouping.levels, table.groupby("site"), strict=True):
            assert (level.level, level.n) == (name, len(part))
            assert (
                level.events == {"linear": None, "logistic": part.yes.sum(), "cox": part.ended.sum()}[family]
            )
            assert Oracle(part, family, part.treated, part.z).of(1) == numbers(level.estimates[0])

    @pytest.mark.parametrize(
        "terms", ["treated + z", "treated + z + code", "treated + z + code + treated:code"]
    )
    def test_interaction_holds_the_group_as_a_factor_on_the_rows_that_have_it(self, table, family, terms):
        coded = table.assign(code=table.site.map({"a": 1, "b": 2, "c": 3}).where(table.index % 9 > 0))
        known = coded.dropna()
        base = known.treated, known.z, dummies(known.site)
        larger = Oracle(known, family, *base, dummies(known.site) * known.treated.to_numpy()[:, None])
        (grouping,) = effects(coded, family, terms, "treated", subgroups=("code",)).subgroups.groupings
        assert grouping.interaction.p == pytest.approx(
            larger.p_against(Oracle(known, family, *base)), rel=1e-5
        )
        assert grouping.unknown == (0 if "code" in terms else len(table) - len(known))

    def test_a_level_that_cannot_be_fitted_is_named(self, table, family):
        site = table.site.mask(table.index < 1, "tiny").mask(
            (table.index > 200) & (table.treated == 1), "uniform"
        )
        found = effects(table.assign(site=site), family, "treated + z", "treated", subgroups=("site",))
        levels = {
            each.level: np.isnan(each.estimates[0].value) for each in found.subgroups.groupings[0].levels
        }
        assert levels == {"a": False, "b": False, "c": False, "tiny": True, "uniform": True}

    def test_one_small_level_sends_every_level_to_the_interaction_model(self, table, family):
        small = table.assign(site=table.site.where(table.index >= 9, "d").where(table.index % 20 != 19))
        known = small.dropna()
        within = pd.get_dummies(known.site).to_numpy() * known.z.to_numpy()[:, None]
        oracle = Oracle(known, family, within, dummies(known.site), known.x)
        found = effects(small, family, "z + x", "z", subgroups=("site", "dose")).subgroups
        assert [each.from_interaction for each in found.groupings] == [True, False]
        levels = found.groupings[0].levels
        assert [oracle.of(*row) for row in np.eye(4)] == [numbers(each.estimates[0]) for each in levels]

    @pytest.mark.parametrize(("count", "small"), [(9, True), (10, False)])
    @pytest.mark.parametrize("scarce", ["linear", "logistic", "cox", "non-events"])
    def test_a_level_needs_five_for_each_coefficient(self, table, scarce, count, small):
        counted = {"logistic": table.yes == 1, "cox": table.ended == 1, "non-events": table.yes == 0}
        counted = counted.get(scarce, table.index >= 0)
        grouped = table.assign(part=np.where(counted & (np.cumsum(counted) > count), "rest", "few"))
        grouped.loc[~counted & (table.index > 100), "part"] = "rest"
        family = "logistic" if scarce == "non-events" else scarce
        (grouping,) = effects(grouped, family, "z + x", "z", subgroups=("part",)).subgroups.groupings
        assert grouping.from_interaction is small

    def test_the_interaction_model_may_lack_a_level_of_the_exposure(self, table):
        site = table.site.where(table.index >= 9, "d").where(table.dose != "medium")
        found = effects(table.assign(site=site), "linear", "dose + z + x", "dose", subgroups=("site",))
        known = table.assign(site=site).dropna()
        within = pd.get_dummies(known.site).to_numpy() * (known.dose == "high").to_numpy()[:, None]
        medium, high = found.subgroups.groupings[0].levels[1].estimates
        assert np.isnan(medium.value)
        assert Oracle(known, "linear", within, dummies(known.site), known.z, known.x).of(0, 1) == numbers(
            high
        )

    def test_a_level_with_no_events_gets_no_estimate_from_the_penalty(self, table):
        site = table.site.mask((table.yes == 0) & (table.index < 40), "d")
        found = effects(table.assign(site=site), "logistic", "z", "z", subgroups=("site",)).subgroups
        assert [np.isnan(each.estimates[0].value) for each in found.groupings[0].levels] == [0, 0, 0, 1]

    def test_a_factor_keeps_its_reference_where_a_subgroup_lacks_it(self, table):
        lacking = table[~((table.site == "a") & (table.dose == "low"))]
        levels = effects(lacking, "linear", "dose", "dose", subgroups=("site",)).subgroups.groupings[0].levels
        assert np.isnan([e.value for e in levels[0].estimates]).all()
        means = lacking[lacking.site == "b"].groupby("dose").y.mean()
        assert [e.value for e in levels[1].estimates] == pytest.approx(
            [means.medium - means.low, means.high - means.low]
        )

    @pytest.mark.parametrize(
        ("terms", "by", "cause"),
        [
            ("treated", "x", "Cut it into groups"),
            ("treated", "y", "exposure or the outcome"),
            ("treated + z + treated:z", "site", "interacts with z"),
        ],
    )
    def test_refusals(self, table, terms, by, cause):
        with pytest.raises(InputError, match=cause):
            effects(table, "linear", terms, "treated", subgroups=(by,)).require_answerable()


class TestTrend:
    def test_levels_become_their_ranks(self, table, family):
        ranks = table.dose.map({"low": 1, "medium": 2, "high": 3})
        trend = effects(table, family, "dose + z").trend("dose")
        assert Oracle(table, family, ranks, table.z).of(1) == numbers(trend.per_rank)

    @pytest.mark.parametrize("term", ["x", "spline(x)"])
    def test_a_measurement_is_cut_into_quartiles(self, table, family, term):
        cuts = np.quantile(table.x, [0.25, 0.5, 0.75], method="weibull")
        quartile = pd.cut(table.x, [-np.inf, *cuts, np.inf], labels=False)
        trend = effects(table, family, f"{term} + z").trend("x")
        assert trend.cuts == pytest.approx(cuts)
        assert Oracle(table, family, quartile, table.z).of(1) == numbers(trend.per_rank)
        assert Oracle(table, family, dummies(quartile), table.z).of(0, 0, 1) == numbers(
            trend.effects[2].estimate
        )
        assert (trend.continuous is None) == (term != "x")

    def test_levels_with_no_order_have_no_trend(self, table):
        with pytest.raises(InputError, match="no order"):
            effects(
                table.assign(site=table.site.map({"a": "red", "b": "blue", "c": "green"})), "linear", "site"
            ).trend("site")


class TestMeans:
    def test_linear_with_an_interaction(self, table):
        fit = sm.formula.ols("y ~ site * z + x", table).fit()
        found = effects(table, "linear", "site + z + site:z + x").means("site")
        centre = pd.DataFrame({"site": [*"abc"], "z": table.z.mean(), "x": table.x.mean()})
        wanted = fit.get_prediction(centre).summary_frame()[["mean", "mean_ci_lower", "mean_ci_upper"]]
        assert np.array(
            [(m.estimate.value, m.estimate.low, m.estimate.high) for m in found.means]
        ) == pytest.approx(wanted.to_numpy())
        test = fit.t_test(np.eye(7)[1] + np.eye(7)[4] * table.z.mean())
        assert (found.differences[0].estimate.p, found.differences[0].bonferroni) == pytest.approx(
            [float(test.pvalue), 3 * float(test.pvalue)]
        )

    def test_logistic_risks_and_their_difference(self, table):
        fit = sm.formula.logit("yes ~ treated + z", table).fit(disp=0)
        found = effects(table, "logistic", "treated + z").means("treated")
        for mean in found.means:
            wanted = fit.get_prediction(table.assign(treated=mean.value), average=True)
            risk, se = float(wanted.predicted), float(np.squeeze(wanted.se))
            low = expit(logit(risk) - stats.norm.isf(0.025) * se / risk / (1 - risk))
            assert (mean.estimate.value, mean.estimate.low) == pytest.approx((risk, low), rel=1e-6)
        margins, difference = fit.get_margeff(dummy=True), found.differences[0].estimate
        assert (difference.value, difference.se) == pytest.approx(
            (margins.margeff[0], margins.margeff_se[0]), rel=1e-6
        )

    def test_cox_levels_differ_by_their_hazard_ratio(self, table):
        oracle = Oracle(table, "cox", dummies(table.site), table.z)
        found = effects(table, "cox", "site + z").means("site")
        assert oracle.of(-1, 1) == numbers(found.differences[2].estimate)
        assert oracle.of(*-dummies(table.site).mean(axis=0)) == numbers(found.means[0].estimate)

    def test_a_measurement_has_none(self, table):
        with pytest.raises(InputError, match="categorical"):
            effects(table, "linear", "x").means("x")


class TestExposure:
    @pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "subsets"])
    def test_selection_keeps_it(self, table, method):
        made = project(table, "y ~ dose + z", method, {"subset_criterion": Criterion.BIC})
        assert [*map(str, analyse(made).terms)] == ["z"]
        assert [*map(str, analyse(effect_edits.set_exposure(made, 1, Term.of("dose"))).terms)] == [
            "dose",
            "z",
        ]

    def test_it_is_marked_in_every_model_that_has_it_and_goes_with_its_term(self, table):
        made = project(table, "y ~ spline(x) + z", earlier=[["x"], ["z"]])
        made = effect_edits.set_subgroup(effect_edits.set_exposure(made, 1, Term.of("x")), 1, "site", True)
        assert [(str(m.spec.exposure), m.queries.subgroups) for m in made.models] == [
            ("x", ("site",)),
            ("None", ()),
            ("spline(x)", ("site",)),
        ]
        last = edited(made, lambda m: model_edits.remove_predictors(m, [m.spec.exposure])).models[-1]
        assert (last.spec.exposure, last.queries.subgroups) == (None, ())
