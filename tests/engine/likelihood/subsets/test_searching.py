"""The bound itself, and searches too large for brute force: against known answers and themselves."""

import itertools
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest

from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.subsets import NoWinner, kernel, search, searching, subtree, winner
from regdesk.engine.likelihood.subsets.compiled_problem import CompiledProblem
from regdesk.engine.likelihood.subsets.kernel import bounds
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.subsets import reporting
from regdesk.engine.selection.subsets.incumbents import Incumbents
from regdesk.engine.selection.subsets.kernel.layout import MATRIX, VECTOR
from regdesk.engine.selection.subsets.subtree import Node
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Candidates, SearchRules
from tests.engine.likelihood.subsets.plain_fits import FAMILIES, choices, outcome, plain_fit

AIC = SearchRules(Criterion.AIC)


def problem(likelihood, x):
    count = x.shape[1]
    candidates = Candidates(tuple((j,) for j in range(count)), (frozenset(),) * count)
    return likelihood, ModelMatrix(tuple(x.T), np.zeros(len(x))), candidates


def correlated(seed, family, n, count, rate=0.4):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, count)) + rng.normal(size=(n, 1))
    x[:, 1], x[:, 2] = np.exp(x[:, 1] / 2), x[:, 2] > 0.5
    return outcome(rng, family, x[:, ::3] @ rng.normal(0, 0.4, len(x.T[::3])), rate), x


def finish(asked, rules=AIC):
    *_, last = search(*asked, rules)
    return last


@pytest.fixture(autouse=True)
def loaded():
    kernel.load().result()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("n", "rate"), [(60, 0.5), (200, 0.08), (200, 0.5)])
def test_the_bound_is_below_every_deviance_and_is_not_idle(family, n, rate, monkeypatch):
    # The kernel's steps have no entry from Python, so their Python bodies serve here.
    monkeypatch.setattr(bounds, "inflation", bounds.inflation.py_func)
    likelihood, x = correlated(n, family, n, 6, rate)
    incumbents = Incumbents(CompiledProblem(*problem(likelihood, x), None), AIC)
    fixed = np.arange(6) < 1
    root = subtree.expand(incumbents, Node(fixed, ~fixed, 2, 6))
    frame, tableau = root.stack.frames[0], root.stack.inverses[0]
    while frame["steps"]:
        kernel.load().result()(root.stack, root.parameters, root.cutoffs, 1)
    factors, shares = choices(likelihood), []
    for dropped in (list(each) for r in range(1, 6) for each in itertools.combinations(range(1, 6), r)):
        places = np.add(dropped, likelihood.intercept)
        beta = tableau[VECTOR, places]
        wald = beta @ np.linalg.solve(tableau[np.ix_(MATRIX + places, places)], beta)
        deviance = plain_fit(np.delete(x, dropped, axis=1), likelihood.intercept, *factors)[1]
        bound = bounds._bound.py_func(frame, wald)
        assert max(bound, frame["floor"]) <= deviance
        shares.append((bound - frame["floor"]) / (deviance - frame["floor"]))
    assert max(shares) > 0.3


@pytest.mark.parametrize("family", FAMILIES[:2])
def test_pruning_loses_nothing_from_the_list_of_all_models(family):
    asked = problem(*correlated(1, family, 150, 11))
    everything = finish(asked, replace(AIC, best=1000)).subsets
    assert len(everything) == 2**11 - 1
    sizes = itertools.groupby(everything, key=lambda model: model.size)
    assert list(finish(asked).subsets) == [model for _, models in sizes for model in list(models)[:3]]


@pytest.mark.parametrize("family", FAMILIES[:2])
def test_the_answer_is_the_same_on_any_number_of_threads(family, monkeypatch):
    likelihood, x = correlated(2, family, 200, 18)
    x[:, 7] = 2 * x[:, 3]
    monkeypatch.setattr(subtree, "BUDGET", 1_000_000)
    monkeypatch.setattr(subtree, "LEAST_STEPS", 20)
    one, two, five = (finish(problem(likelihood, x), replace(AIC, threads=threads)) for threads in (1, 2, 5))
    assert one.proven
    assert one.subsets == two.subsets == five.subsets
    assert one.winners == two.winners == five.winners


def test_deviances_on_many_cases_are_those_of_statsmodels():
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.duration.hazard_regression import PHReg

    for family in FAMILIES:
        likelihood, x = correlated(3, family, 4500 if family == "logistic" else 700, 9)
        best = winner(*problem(likelihood, x), AIC)
        if likelihood.intercept:
            peer = Logit(likelihood.event, np.column_stack((np.ones(len(x)), x[:, best.terms]))).fit(disp=0)
        else:
            peer = PHReg(likelihood.sets.time, x[:, best.terms], likelihood.event, ties=family).fit()
        assert best.deviance == pytest.approx(-2 * peer.llf, rel=1e-11)


def test_a_column_that_separates_wins_and_larger_models_add_the_first_terms():
    likelihood, x = correlated(4, "logistic", 100, 24)
    x[:, 23] = likelihood.event
    found = finish(problem(likelihood, x), replace(AIC, best=1))
    assert found.proven
    assert found.winners[Criterion.BIC].terms == (23,)
    assert [(model.terms, model.deviance) for model in found.subsets] == [
        ((*range(size), 23), 0) for size in range(24)
    ]


def test_the_winner_comes_first_and_a_size_called_proven_never_changes(monkeypatch):
    monkeypatch.setattr(subtree, "BUDGET", 1_000_000)
    monkeypatch.setattr(subtree, "LEAST_STEPS", 20)
    monkeypatch.setattr(searching, "REPORT_SECONDS", 0)
    *reports, last = search(*problem(*correlated(5, "logistic", 200, 16)), replace(AIC, threads=1))
    assert any(report.proven_sizes for report in reports)
    for report, following in itertools.pairwise([*reports, last]):
        assert not report.proven
        assert report.progress <= following.progress
        assert report.proven_sizes <= following.proven_sizes
        assert not report.proven_sizes or report.winners == last.winners
        assert all(model in last.subsets for model in report.subsets if model.size in report.proven_sizes)


def test_a_search_that_runs_out_of_time_is_not_proven():
    found = finish(problem(*correlated(6, "logistic", 300, 70)), replace(AIC, time_limit=0))
    assert found.winners
    assert not found.proven


def test_there_is_no_winner_by_a_criterion_of_least_squares():
    with pytest.raises(NoWinner):
        winner(*problem(*correlated(7, "logistic", 50, 4)), SearchRules(Criterion.CP))


@pytest.mark.parametrize("family", FAMILIES[:2])
def test_good_models_are_shown_while_compiling_and_leave_no_trace(family, monkeypatch):
    asked = problem(*correlated(8, family, 200, 12))
    expected, ready, pending = finish(asked), kernel.load().result(), Future()
    monkeypatch.setattr(kernel.loader, "_kernel", pending)
    monkeypatch.setattr(reporting, "REPORT_SECONDS", 0)  # one guess to a report, on any machine
    reports, best = search(*asked, AIC), expected.winners[Criterion.BIC].terms
    shown = next(each for each in itertools.islice(reports, 500) if each.winners[Criterion.BIC].terms == best)
    assert not shown.proven
    pending.set_result(ready)
    assert list(reports)[-1].subsets == expected.subsets


def test_with_no_candidates_the_empty_model_wins():
    found = finish(problem(Bernoulli(np.arange(10) < 5), np.empty((10, 0))))
    assert found.winners[Criterion.AIC].deviance == pytest.approx(20 * np.log(2))


def test_a_small_search_does_not_import_numba():
    script = """
import sys
import numpy as np
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.subsets import search
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.rules import Candidates, SearchRules
from regdesk.engine.selection.subsets.reporting import NoWinner
from regdesk.engine.selection.subsets.reporting import NoWinner
y, *x = np.random.default_rng(0).normal(size=(6, 50))
candidates = Candidates(tuple((j,) for j in range(5)), (frozenset(),) * 5)
assert list(search(Bernoulli(y > 0), ModelMatrix(tuple(x), y), candidates, SearchRules()))[-1].proven
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
