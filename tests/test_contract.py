"""Every family through every selection method, effect, finding and report, against plain refits.

The last family is written here, by the recipe in docs/developers/architecture.md.
"""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.special import expit

from regdesk.analysis.findings.facts import rows_named, with_causes
from regdesk.analysis.models.families import IMPLEMENTATIONS, by_likelihood
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.pooled_families import PooledLikelihood
from regdesk.analysis.selection_methods import PROCEDURES
from regdesk.cli import model_json
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import Derivatives
from regdesk.errors import InputError
from regdesk.export.text import render
from regdesk.i18n import language
from regdesk.project.edits.formula_edits import set_counts
from regdesk.project.families import POISSON
from regdesk.project.outcomes import MODELS, Count, stated
from regdesk.project.specification import Method
from regdesk.project.storage.file import load, save
from regdesk.project.terms import Term
from regdesk.records.criteria import Criterion
from regdesk.records.rules import StepCriterion
from regdesk.report import assembly, families, registry
from regdesk.report.likelihood import text
from regdesk.report.terminology import WORDS
from tests import refits
from tests.engine.problems import finish
from tests.projects import analyse, project, study, tab
from tests.refits import Refit

TOY = replace(POISSON, name="geometric", settings=frozenset())
TERMS = ("x", "arm", "g", "noise")


class Geometric(Likelihood):
    """Failures before a success, with the mean exp(η). It has only what no likelihood can do without."""

    intercept = True

    def __init__(self, y):
        self.event, self.events = y, int(y.sum())
        self.n = self.sample_size = len(y)

    def take(self, rows):
        return Geometric(self.event[rows])

    def deviance(self, eta):
        return float(2 * np.sum((self.event + 1) * np.logaddexp(0, eta) - self.event * eta))

    def residuals(self, eta):
        return self.event - (self.event + 1) * expit(eta)

    def derivatives(self, x, coefficients):
        eta = x @ coefficients
        curvatures = (self.event + 1) * expit(eta) * expit(-eta)
        return Derivatives(self.deviance(eta), self.residuals(eta) @ x, x.T @ (x * curvatures[:, None]))

    @property
    def null_predictor(self):
        return np.log(self.event.mean())


class GeometricModel(LikelihoodModel):
    @classmethod
    def likelihood_of(cls, design):
        return Geometric(design.y)


class Failures(Count):
    family = TOY


@dataclass(frozen=True)
class Family:
    model: str

    @property
    def table(self):
        return simulated(self.model)

    def project(self, terms=TERMS, table=None, **settings):
        own = {"status": "ended", "person_time": "span", "matched": "set"}
        own |= {"events": ("relapse",)} if self.model == "fine-gray" else {}
        outcome = Failures() if self.model == "toy" else stated(self.model, **own)
        table = self.table if table is None else table
        return project(table, "y ~ " + " + ".join(terms), outcome=outcome, **settings)

    def refit(self, terms=TERMS, table=None, theta=None):
        table = self.table if table is None else table
        formula, offset = "y ~ " + " + ".join(("1", *terms)), np.log(table.span)
        if self.model in RELATIVE:
            return RELATIVE[self.model](formula, table)
        if self.model == "linear":
            fit = smf.ols(formula, table).fit()
        elif self.model == "logistic":
            fit = smf.logit(formula, table).fit(disp=0, tol=1e-12)
        elif self.model == "risk-ratio":
            fit = smf.glm(formula, table, family=sm.families.Poisson()).fit(cov_type="HC0", tol=1e-13)
        elif self.model == "poisson":
            fit = smf.glm(formula, table, family=sm.families.Poisson(), offset=offset).fit(tol=1e-13)
        elif self.model == "toy":
            fit = smf.negativebinomial(formula, table, loglike_method="geometric").fit(
                method="newton", disp=0
            )
        else:
            fit = negative_binomial(formula, table, theta or self.theta(terms, table))
        return Refit(fit.params, fit.cov_params(), -2 * fit.llf)

    def theta(self, terms=TERMS, table=None):
        if self.model != "count":
            return None
        table, formula = self.table if table is None else table, "y ~ " + " + ".join(("1", *terms))
        profile = lambda log: -negative_binomial(formula, table, np.exp(log)).llf  # noqa: E731
        return np.exp(optimize.minimize_scalar(profile, bounds=(-2, 4), options={"xatol": 1e-8}).x)

    def p(self, smaller, larger, table=None):
        """Of what the larger model adds."""
        theta = self.theta(larger, table)
        small, large = (self.refit(terms, table, theta) for terms in (smaller, larger))
        added = large.params.index.difference(small.params.index)
        if self.model in ("linear", "risk-ratio", "fine-gray"):
            wald = large.params[added] @ np.linalg.solve(
                large.covariance.loc[added, added], large.params[added]
            )
            rest = len(self.table) - len(large.params) if self.model == "linear" else 1e12
            return stats.f.sf(wald / len(added), len(added), rest)
        return stats.chi2.sf(small.deviance - large.deviance, len(added))

    @cache  # noqa: B019
    def criteria(self, penalty):
        """Of every subset, as selection judges them."""
        judge, theta = Family("logistic") if self.model == "risk-ratio" else self, self.theta()
        subsets = (subset for size in range(len(TERMS) + 1) for subset in combinations(TERMS, size))
        fits = {frozenset(subset): judge.refit(subset, self.table, theta) for subset in subsets}
        return {subset: fit.deviance + penalty * len(fit.slopes) for subset, fit in fits.items()}


def cox(formula, table):
    if formula == "y ~ 1":
        model = sm.PHReg(table.y, table[["x"]], table.ended, ties="efron")
        return Refit(pd.Series(), pd.DataFrame(), -2 * model.loglike(np.zeros(1)))
    fit = smf.phreg(formula.replace("1 + ", ""), table, status=table.ended.to_numpy(), ties="efron").fit()
    names = fit.model.exog_names
    return Refit(pd.Series(fit.params, names), pd.DataFrame(fit.cov_params(), names, names), -2 * fit.llf)


RELATIVE = {
    "cox": cox,
    "ordinal": refits.ordinal,
    "conditional": refits.conditional,
    "fine-gray": refits.fine_gray,
}


def negative_binomial(formula, table, theta):
    family = sm.families.NegativeBinomial(alpha=1 / theta)
    return smf.glm(formula, table, family=family, offset=np.log(table.span)).fit(tol=1e-13)


@cache
def simulated(model, n=400):
    rng = np.random.default_rng(7)
    table = pd.DataFrame(
        {"x": rng.normal(size=n), "arm": rng.integers(2, size=n), "noise": rng.normal(size=n)}
    )
    table = table.assign(
        g=rng.choice([*"pqr"], n), span=rng.uniform(1, 3, n), ended=1 * (rng.random(n) < 0.8)
    )
    eta = 0.4 * table.x + 0.6 * table.arm + 0.3 * (table.g == "r")
    events = 1 * (rng.random(n) < expit(1.5 * eta - 1.3))
    y = {
        "linear": eta + rng.normal(size=n),
        "logistic": events,
        "risk-ratio": events,
        "poisson": rng.poisson(np.exp(eta) * table.span),
        "count": rng.poisson(np.exp(eta) * table.span * rng.gamma(1.5, 1, n)),
        "cox": np.ceil(20 * rng.exponential(np.exp(-eta))),
        "toy": rng.geometric(expit(-eta)) - 1,
    }
    latent = eta + rng.logistic(size=n)
    y |= {"ordinal": np.digitize(latent, [-0.5, 0.5, 2])}
    if model == "fine-gray":
        # The cumulative incidence is 1 − (1 − 0.6·t)^exp(η), for t up to 1.
        time = (1 - rng.random(n) ** np.exp(-eta)) / 0.6
        table["ended"] = np.where(time < 1, "relapse", "death")
        y[model] = np.ceil(40 * np.where(time < 1, time, rng.random(n)))
    if model == "conditional":
        table["set"] = np.arange(n) // 4
        noisy = 1.5 * eta + rng.gumbel(size=n)
        y[model] = 1 * (noisy == noisy.groupby(table.set).transform("max"))
    return table.assign(y=y[model])


@pytest.fixture(params=[*MODELS, "toy"])
def family(request, monkeypatch):
    monkeypatch.setitem(IMPLEMENTATIONS, TOY, by_likelihood(GeometricModel, PooledLikelihood))
    monkeypatch.setitem(WORDS, TOY, replace(WORDS[POISSON], method="geometric regression"))
    narrative = families.Narrative(lambda account: "", estimation=text.estimation)
    monkeypatch.setitem(families.SECTIONS, TOY, families.Sections(families.RATIOS, narrative))
    return Family(request.param)


def close(expected):
    return pytest.approx(expected, rel=2e-5, abs=1e-8)


def by_name(estimates):
    return {f"{r.term}[T.{r.level}]" if r.level else str(r.term): e for r, e in estimates.items()}


def without(terms, term):
    return tuple(each for each in terms if each != term)


def test_estimates_and_tests(family):
    analysis, refit = analyse(family.project()), family.refit()
    found = by_name(analysis.fit.estimates)
    assert {name: e.value for name, e in found.items()} == close(dict(refit.slopes))
    assert [e.se**2 for e in found.values()] == close([refit.covariance.loc[name, name] for name in found])
    assert [test.p for test in analysis.fit.tests.values()] == close(
        [family.p(without(TERMS, t), TERMS) for t in TERMS]
    )
    assert by_name(analysis.unadjusted)["x"].value == close(family.refit(("x",)).slopes["x"])


def test_models_side_by_side(family):
    made = family.project(earlier=[["x", "arm"]])
    assert study(made).comparison(made.models[-1]).steps[-1].p == close(family.p(("x", "arm"), TERMS))


@pytest.mark.parametrize("method", [m for m in PROCEDURES if m not in (Method.ENTER, Method.LASSO)])
def test_selection_and_its_stability(family, method):
    rules = {"step_criterion": StepCriterion.AIC, "subset_criterion": Criterion.AIC}
    made, aic = family.project(method=method, selection=rules, resamples=12), family.criteria(2)
    analysis = study(made, stability=True).analysis(made.models[0])
    chosen = frozenset(TERMS if method is Method.BACKWARD else ())
    for _step in TERMS:
        moves = (s for s in aic if len(s ^ chosen) <= 1 and (s >= chosen or method is not Method.FORWARD))
        chosen = min(aic if method is Method.SUBSETS else moves, key=aic.get)
    assert set(map(str, analysis.terms)) == chosen
    selection = analysis.selection
    scores = [analysis.score(each).aic for each in (selection.chosen(method), selection.selector.full)]
    assert scores[0] - scores[1] == pytest.approx(aic[chosen] - aic[frozenset(TERMS)], abs=1e-5)
    assert analysis.stability.validated == pytest.approx(analysis.apparent_performance, abs=0.06)


def test_screening(family):
    made = family.project(selection={"screen": 0.1}, resamples=12)
    analysis = study(made, stability=True).analysis(made.models[0])
    judge, theta = Family("logistic") if family.model == "risk-ratio" else family, family.theta()
    expected = []
    for term in TERMS:
        alone, null = (judge.refit(terms, family.table, theta) for terms in ([term], []))
        if family.model == "linear":
            expected.append(family.p((), (term,)))
        elif term == "g":
            expected.append(stats.chi2.sf(null.deviance - alone.deviance, 2))
        elif family.model == "fine-gray":
            # The refit has only the sandwich, and the two tests nearly agree.
            expected.append(stats.chi2.sf(null.deviance - alone.deviance, 1))
        else:
            expected.append(stats.chi2.sf(alone.params[term] ** 2 / alone.covariance.loc[term, term], 1))
    found = analysis.selection.screening.p
    assert np.log(found) == pytest.approx(np.log(expected), rel=0.05 if family.model == "fine-gray" else 1e-4)
    assert [*map(str, analysis.terms)] == [term for term, p in zip(TERMS, expected, strict=True) if p < 0.1]
    assert analysis.stability.validated == pytest.approx(analysis.apparent_performance, abs=0.06)


@pytest.mark.parametrize("shrunk", [False, True])
def test_the_lasso_and_its_stability(family, shrunk):
    made = family.project(method="lasso", selection={"penalty": 1e-9, "shrunk": shrunk}, resamples=12)
    if family.model == "toy":
        with pytest.raises(InputError, match="not available"):
            analyse(made)
        return
    analysis = study(made, stability=True).analysis(made.models[0])
    judge = Family("logistic") if family.model == "risk-ratio" else family
    design, _intercept, slopes = analysis.selection.shrunken()
    found = by_name(dict(zip(design.coding.regressors, slopes, strict=True)))
    assert found == close(dict(judge.refit(TERMS, family.table, family.theta()).slopes))
    assert analysis.stability.validated == pytest.approx(analysis.apparent_performance, abs=0.06)
    assert analysis.stability.median == pytest.approx(slopes, abs=0.25)


def test_a_resample_is_selected_from_as_its_rows_would_be(family):
    rows = np.random.default_rng(1).integers(400, size=(1, 400))
    if family.model == "conditional":
        rows = np.flatnonzero(family.table.set.isin(rows[0, :150] % 100))[None]
    made = family.project(method="subsets", selection={"subset_criterion": Criterion.AIC})
    found = finish(analyse(made).selection.procedure(Method.SUBSETS).reselector().run(rows))
    judge = Family("logistic") if family.model == "risk-ratio" else family
    table, theta = family.table.iloc[rows[0]].reset_index(), family.theta()
    fits = {subset: judge.refit(sorted(subset), table, theta) for subset in family.criteria(2)}
    best = min(fits, key=lambda subset: fits[subset].deviance + 2 * len(fits[subset].slopes))
    assert set(np.array(TERMS)[found.terms[0]]) == best
    assert found.slopes[0, 0] == close(fits[best].slopes["x"])


def test_effects(family):
    asked = {"subgroups": ("arm",), "trend": ("g",), "curves": {"x": 3}, "means": ("arm",)}
    effects, table = analyse(family.project(exposure=Term.of("x"), **asked)).effects, family.table
    (grouping,) = effects.subgroups.groupings
    within = [family.refit(without(TERMS, "arm"), own).slopes["x"] for _arm, own in table.groupby("arm")]
    assert [level.estimates[0].value for level in grouping.levels] == close(within)
    assert grouping.interaction.p == close(family.p(TERMS, (*TERMS, "x:arm")))
    ranked = table.assign(g=table.g.map({"p": 1, "q": 2, "r": 3}))
    assert effects.trend("g").per_rank.value == close(family.refit(table=ranked).slopes["g"])
    a, b, c = table.x.quantile([0.1, 0.5, 0.9])
    cubes = [(table.x - knot).clip(0) ** 3 for knot in (a, b, c)]
    bent = table.assign(bend=cubes[0] - cubes[1] * (c - a) / (c - b) + cubes[2] * (b - a) / (c - b))
    assert effects.spline("x").curve("x").nonlinear.p == close(family.p(TERMS, (*TERMS, "bend"), bent))
    if family.model not in RELATIVE:
        slopes = family.refit().params
        eta = slopes.Intercept + slopes.x * table.x + slopes.noise * table.noise
        eta += table.g.map({"p": 0, "q": slopes["g[T.q]"], "r": slopes["g[T.r]"]})
        mean = {"linear": np.asarray, "logistic": expit}.get(family.model, np.exp)
        weights = table.span if family.model in ("count", "poisson") else None
        expected = [np.average(mean(eta + arm * slopes.arm), weights=weights) for arm in (0, 1)]
        assert [each.estimate.value for each in effects.means("arm").means] == close(expected)


def test_findings(family):
    def found(terms, **columns):
        return with_causes(analyse(family.project(terms, family.table.assign(**columns))).findings)

    table = family.table
    assert not found(TERMS)
    assert "collinearity" in [each.code for each in found(("x", "twin"), twin=table.x + table.noise / 20)]
    # The rows with high outcomes stand at both ends.
    folded = np.where(table.noise > 0, 1, -1) * (2 + table.x + 2 * table.arm) / 2
    assert "nonlinearity" in [each.code for each in found(("folded",), folded=folded)]
    timed = "status" in family.project().models[0].spec.roles
    lowest = table.y.idxmax() if timed else table.y.idxmin()
    assert lowest in rows_named(found(TERMS, x=table.x.mask(table.index == lowest, 40)))
    if family.model != "linear":
        eventless = table.ended.isin([0, "death"]) if timed else table.y == 0
        rare = table.g.mask(eventless & (eventless.cumsum() < 9), "s")
        assert "separation" in [each.code for each in found(TERMS, g=rare)]


@pytest.mark.parametrize("code", ["en", "zh_CN"])
def test_reports(family, code):
    asked = {"subgroups": ("arm",), "trend": ("x",), "curves": {"x": 3}, "means": ("g",), "resamples": 10}
    case = {"x": "1", "arm": "1", "g": "q", "noise": "0"}
    points = () if family.model == "conditional" else (case,)
    made = family.project(method="compare", exposure=Term.of("x"), earlier=[["x"]], points=points, **asked)
    whole = study(made, stability=True)
    with language(code):
        printed = render(assembly.document(whole), width=400)
        tabs = [key for key, entry in registry.TABS.items() if entry.applies(made, made.models[-1])]
        assert all(tab(key, made).blocks for key in tabs)
    slope = family.refit().slopes["x"]
    assert f"{slope if family.model == 'linear' else np.exp(slope):.3f}" in printed
    assert not re.search(r"\b(nan|inf|None)\b|[{}]", printed)
    # Selection for risk ratios is that of the logistic model, and says so.
    odds, hazards = "odds|比值比|logit", "hazard|风险比"
    foreign = dict.fromkeys(("cox", "fine-gray"), odds) | dict.fromkeys(
        ("logistic", "ordinal", "conditional"), hazards
    )
    assert not re.search(foreign.get(family.model, f"{odds}|{hazards}"), printed)
    assert (
        model_json.fit(whole.analysis(made.models[-1]), True)["family"]
        == made.models[0].spec.outcome.family.name
    )


def test_case_counts_equal_repeated_rows(family):
    table = family.table[:120].assign(times=np.arange(120) % 4)
    counted = set_counts(family.project(table=table), "times")
    if family.model == "conditional":
        with pytest.raises(InputError, match="a row for each case"):
            analyse(counted)
        return
    fit = analyse(counted).fit
    repeated = table.loc[table.index.repeat(table.times)].reset_index()
    refit = family.refit(table=repeated)
    found = by_name(fit.estimates)
    assert {name: e.value for name, e in found.items()} == close(dict(refit.slopes))
    assert found["x"].se ** 2 == close(refit.covariance.loc["x", "x"])


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_project_keeps_its_outcome(model, tmp_path):
    made = Family(model).project()
    save(made, tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").models == made.models
