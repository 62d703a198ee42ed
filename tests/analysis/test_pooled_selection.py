"""One selection for all the imputed sets, against the pooled fits and against plain fits of the stack."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.errors import InputError
from regdesk.export.text import render
from regdesk.project.outcomes import stated
from regdesk.project.specification import Imputation, Method
from regdesk.records.criteria import Criterion
from regdesk.records.rules import StepCriterion
from regdesk.report import assembly
from tests.engine.problems import finish
from tests.projects import analyse, project, study
from tests.test_contract import TERMS, simulated

M = 4
FAMILIES = ["linear", "logistic", "poisson", "ordinal", "conditional", "cox"]


def sets_of(model):
    """The table with gaps, and then its imputations, which are merely plausible."""
    rng, table = np.random.default_rng(0), simulated(model)
    gaps = {name: rng.random(len(table)) < 0.3 for name in ("x", "g")}
    observed = table.assign(**{name: table[name].mask(own) for name, own in gaps.items()})
    drawn = (
        {name: table[name].mask(own, rng.permutation(table[name])) for name, own in gaps.items()}
        for _ in range(M)
    )
    return [observed, *(table.assign(**each) for each in drawn)]


def imputed(model, terms=TERMS, rows=slice(None), **settings):
    table = pd.concat([each.iloc[rows].assign(number=i) for i, each in enumerate(sets_of(model))])
    outcome = stated(model, status="ended", person_time="span", matched="set")
    return replace(project(table, "y ~ " + " + ".join(terms), outcome=outcome, **settings), imputed="number")


def pooled_p(model, terms, term):
    return {str(each): test.p for each, test in analyse(imputed(model, terms)).fit.tests.items()}[term]


@pytest.mark.parametrize("model", FAMILIES)
def test_screening_has_the_pooled_univariable_tests(model):
    found = analyse(imputed(model, (*TERMS, "x:arm"), selection={"screen": 0.1})).selection.screening
    expected = [
        *(pooled_p(model, [term], term) for term in TERMS),
        pooled_p(model, ["x", "arm", "x:arm"], "x:arm"),
    ]
    assert found.p == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("model", FAMILIES)
@pytest.mark.parametrize("method", [Method.BACKWARD, Method.STEPWISE])
def test_each_step_has_the_pooled_tests(model, method):
    path = analyse(imputed(model, method=method)).selection.outcomes[method]
    before = path.start
    for step in path.steps:
        for move in step.weighed:
            larger = [TERMS[term] for term in sorted({*before.terms, move.term})]
            assert move.p == pytest.approx(pooled_p(model, larger, TERMS[move.term]), rel=1e-4)
        rivals = [move.p for move in step.weighed if move.action == step.move.action]
        assert step.move.p == (min if step.move.action == "enter" else max)(rivals)
        before = step.model
    assert path.steps
    if method is Method.BACKWARD:
        assert path.overall.p == pytest.approx(analyse(imputed(model)).fit.overall.p, rel=1e-4)


def test_a_predictor_that_separates_is_not_dropped():
    table = pd.concat([each.assign(number=i) for i, each in enumerate(sets_of("logistic"))])
    table["sign"] = table.y * (table.noise > 0.5)
    made = replace(project(table, "y ~ x + sign + span", "backward", {"screen": 0.5}), imputed="number")
    assert "sign" in map(str, analyse(made).terms)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("criterion", [Criterion.AIC, Criterion.BIC])
def test_best_subsets_weigh_each_row_by_a_share(model, criterion):
    stack, n, scores = pd.concat(sets_of(model)[1:], ignore_index=True), len(simulated(model)), {}
    for subset in (each for size in range(1, 5) for each in combinations(TERMS, size)):
        formula = "y ~ " + " + ".join(subset)
        fit = smf.ols(formula, stack).fit() if model == "linear" else smf.logit(formula, stack).fit(disp=0)
        loss = n * np.log(fit.ssr / M / n) if model == "linear" else -2 * fit.llf / M
        scores[subset] = loss + len(fit.params) * (2 if criterion is Criterion.AIC else np.log(n))
    analysis = analyse(imputed(model, method="subsets", selection={"subset_criterion": criterion}))
    assert tuple(map(str, analysis.terms)) == min(scores, key=scores.get)
    for subset in analysis.selection.search.subsets:
        expected = scores[tuple(TERMS[term] for term in subset.terms)]
        assert getattr(analysis.score(subset), criterion) == pytest.approx(expected)


@pytest.mark.parametrize("model", ["linear", "logistic", "cox"])
def test_the_lasso_keeps_the_copies_of_a_case_in_one_fold(model):
    stack = pd.concat([each.assign(case=each.index) for each in sets_of(model)[1:]])
    outcome = stated(model, status="ended")
    plain = project(stack, "y ~ " + " + ".join(TERMS), "lasso", outcome=outcome, cluster="case")
    found, expected = (analyse(each).selection.lasso.path for each in (imputed(model, method="lasso"), plain))
    assert found.validation.loss == pytest.approx(expected.validation.loss)
    assert found.slopes[found.chosen] == pytest.approx(expected.slopes[expected.chosen])


@pytest.mark.parametrize("model", ["linear", "logistic", "cox"])
@pytest.mark.parametrize("method", ["enter", "stepwise", "backward", "subsets", "lasso"])
def test_a_resample_is_selected_from_as_its_cases_would_be(model, method):
    rows = np.sort(np.random.default_rng(1).integers(400, size=(3, 400)))
    settings = {
        "method": method,
        "selection": {"penalty": 0.03, "screen": None if method == "backward" else 0.4},
    }
    whole = analyse(imputed(model, **settings)).selection
    found = finish(whole.procedure(Method(method)).reselector().run(rows))
    for drawn, chosen, slopes in zip(rows, found.terms, found.slopes, strict=True):
        expected = analyse(imputed(model, rows=drawn, **settings))
        assert whole.terms(tuple(np.flatnonzero(chosen))) == expected.terms
        assert slopes[slopes != 0] == pytest.approx(
            [e.value for e in expected.fit.estimates.values()], rel=1e-4
        )


def test_stepping_by_a_criterion_is_refused():
    with pytest.raises(InputError, match="no AIC or BIC"):
        analyse(imputed("linear", method="forward", selection={"step_criterion": StepCriterion.AIC}))


@pytest.mark.parametrize("model", [*FAMILIES, "count", "risk-ratio", "fine-gray"])
def test_chained_imputation_then_every_method_with_stability(model):
    own = {"events": ("relapse",)} if model == "fine-gray" else {}
    outcome = stated(model, status="ended", person_time="span", matched="set", **own)
    settings = {"outcome": outcome, "imputation": Imputation(3), "resamples": 4}
    made = project(sets_of(model)[0], "y ~ " + " + ".join(TERMS), "compare", {"screen": 0.5}, **settings)
    whole = study(made, stability=True)
    analysis = whole.analysis(made.models[0])
    assert (analysis.selection.n, len(analysis.selection.outcomes)) == (400, 5)
    assert analysis.stability.validated == pytest.approx(analysis.apparent_performance, abs=0.06)
    assert "One model was selected for all 3 imputations" in render(assembly.document(whole), width=900)


@pytest.mark.parametrize("method", ["backward", "lasso"])
def test_a_resample_uses_five_of_many_sets_and_the_methods_say_so(method):
    settings = {"imputation": Imputation(12), "resamples": 4}
    made = project(sets_of("logistic")[0], "y ~ " + " + ".join(TERMS), method, **settings)
    whole = study(made, stability=True)
    analysis = whole.analysis(made.models[0])
    assert [group.imputations for group in analysis.selection.selector.in_groups()] == [5, 5, 5]
    assert analysis.stability.estimate[0] == pytest.approx(
        next(iter(analysis.full_model.fit.estimates.values())).value
    )
    assert analysis.stability.validated == pytest.approx(analysis.apparent_performance, abs=0.06)
    assert "it used 5 of the 12 imputed sets" in render(assembly.document(whole), width=2000)
