import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.linalg import hadamard

from regdesk.engine.linear.least_squares import factorize
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.selection.stepwise import TooFewRowsError, step
from regdesk.records.rules import Direction, StepCriterion, StepRules
from tests.engine.exact import exact_fit
from tests.engine.problems import assemble, cement, indicators, mixed_problem, sample_of, singles
from tests.engine.selection.plain_stepping import PlainStepping

FORWARD, BACKWARD, STEPWISE = (StepRules(direction) for direction in Direction)
EVERY_RULE = [StepRules(*choice) for choice in product(Direction, StepCriterion)]
every_rule = pytest.mark.parametrize("rules", EVERY_RULE, ids=lambda r: f"{r.direction}-{r.criterion}")


def run(sample, rules, candidates=None):
    return step(PartialF.of(factorize(sample), candidates or singles(len(sample.columns))), rules)


def moves(path):
    return [(taken.move.action, taken.move.term) for taken in path.steps]


def assert_agrees(path, plain, rel=1e-8):
    models = [path.start, *(taken.model for taken in path.steps)]
    expected = plain.models()
    stop = [path.selected] * path.stopped_by_overall_test
    assert [set(model.terms) for model in models + stop] == expected
    assert path.selected == (models + stop)[-1]
    assert {move.term for move in path.excluded} == plain.everything - expected[-1]
    weighings = [*zip(models, (s.weighed for s in path.steps), strict=False), (path.selected, path.excluded)]
    for model, weighed in weighings:
        terms = frozenset(model.terms)
        k, rss = plain.fit(terms)
        assert (model.size + plain.sample.intercept, model.deviance) == pytest.approx(
            (k, float(rss)), rel=rel
        )
        for move in weighed:
            assert move.action == ("remove" if move.term in terms else "enter")
            assert move.allowed == plain.allowed(terms, move.term)
            test = pytest.approx(plain.test(terms, move.term), rel=rel, abs=rel, nan_ok=True)
            assert (move.df, move.statistic, move.p) == test


def test_stepwise_on_cement_follows_draper_and_smith():
    path = run(cement(), replace(STEPWISE, enter=0.10, remove=0.15))
    assert moves(path) == [("enter", 3), ("enter", 0), ("enter", 1), ("remove", 3)]
    assert [round(s.move.statistic, 2) for s in path.steps] == [22.80, 108.22, 5.03, 1.86]
    assert [round(move.statistic, 2) for move in path.steps[0].weighed] == [12.60, 21.96, 4.40, 22.80]
    assert [round(s.model.deviance, 2) for s in path.steps] == [883.87, 74.76, 47.97, 57.90]
    assert [(move.term, round(move.statistic, 2)) for move in path.excluded] == [(2, 1.83), (3, 1.86)]


def test_backward_on_cement_begins_with_the_overall_test():
    path = run(cement(), BACKWARD)
    assert (round(path.overall.statistic, 2), path.overall.df, path.overall.residual_df) == (111.48, 4, 8)
    assert moves(path) == [("remove", 2), ("remove", 3)]
    assert not path.stopped_by_overall_test


def test_backward_by_aic_on_cement_has_no_overall_test():
    path = run(cement(), StepRules(Direction.BACKWARD, StepCriterion.AIC))
    assert (path.selected.terms, path.overall) == ((0, 1, 3), None)


@every_rule
@pytest.mark.parametrize("trouble", ["none", "empty level", "no reference", "aliased level", "near twin"])
def test_steps_with_a_factor_of_many_levels_agree_with_refitting(rules, trouble):
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=(5, 200)), rng.integers(trouble == "no reference", 20, size=200)
    if trouble in ("aliased level", "near twin"):
        x[0] = (codes == 3) + (trouble == "near twin") * 1e-4 * x[0]
    terms = [
        *x[:, None],
        indicators(codes, 20 + (trouble == "empty level")),
        indicators(np.arange(200) % 12, 12),
    ]
    sample, candidates = assemble(terms, 5 * x[0] + x[1] + codes % 2 + rng.normal(size=200))
    assert_agrees(run(sample, rules, candidates), PlainStepping(sample, candidates, rules))


@every_rule
def test_every_step_agrees_with_refitting_from_the_rows(rules):
    for seed in range(40):
        sample, candidates = mixed_problem(seed)
        assert_agrees(run(sample, rules, candidates), PlainStepping(sample, candidates, rules))


def test_a_term_just_removed_is_still_weighed_as_one_that_may_enter():
    (sample, candidates), rules = mixed_problem(108), replace(STEPWISE, enter=0.3, remove=0.3)
    path = run(sample, rules, candidates)
    assert [action for action, _term in moves(path)[-2:]] == ["remove", "enter"]
    assert_agrees(path, PlainStepping(sample, candidates, rules))


@every_rule
def test_row_order_units_and_the_scale_of_weights_change_nothing(rules):
    for seed in range(10):
        sample, candidates = mixed_problem(seed)
        rng = np.random.default_rng(seed)
        changed = replace(
            sample,
            columns=tuple((c + 100 * sample.intercept) * 10 ** rng.uniform(-12, 12) for c in sample.columns),
            y=sample.y * -1e9,
            weights=None if sample.weights is None else sample.weights * 1e-6,
        ).take(rng.permutation(sample.n))
        before, after = run(sample, rules, candidates), run(changed, rules, candidates)
        assert moves(after) == moves(before)
        expected = pytest.approx([s.move.statistic for s in before.steps], rel=1e-7, nan_ok=True)
        assert [s.move.statistic for s in after.steps] == expected


def fraction_fit(sample):
    return len(sample.columns) + 1, exact_fit(sample).rss


@pytest.mark.parametrize("rules", [BACKWARD, replace(STEPWISE, enter=0.6, remove=0.7)])
@pytest.mark.parametrize("seed", range(3))
def test_nearly_collinear_columns_keep_the_digits_that_their_triangle_has(rules, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 6))
    x[:, 1] = x[:, 0] + 1e-9 * x[:, 1]
    x[:, 2] = 1.7e9 + 100 * x[:, 2]
    sample = sample_of(x, x[:, 0] + 0.01 * x[:, 2] + rng.normal(size=30))
    assert_agrees(run(sample, rules), PlainStepping(sample, singles(6), rules, fraction_fit), rel=1e-5)


def test_digits_return_once_a_nearly_collinear_column_has_left():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(30, 5))
    y = 3 * x[:, 1] + rng.normal(size=30)
    others = np.column_stack([np.ones(30), x[:, 1:], y])
    unrelated = x[:, 0] - others @ np.linalg.lstsq(others, x[:, 0])[0]
    x[:, 0] = x[:, 1] + 1e-9 * unrelated
    sample = sample_of(x, y)
    first, second, *_rest = run(sample, BACKWARD).steps
    plain = PlainStepping(sample, singles(5), BACKWARD, fraction_fit)
    assert first.move.term in (0, 1)
    expected = [plain.test(frozenset(first.model.terms), move.term)[1] for move in second.weighed]
    assert [move.statistic for move in second.weighed] == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("stronger", ["number", "factor"])
def test_p_values_that_underflow_still_rank_across_df(stronger):
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=20_000), rng.integers(3, size=20_000)
    number, factor = (1.1, 1.0) if stronger == "number" else (1.0, 1.1)
    y = number * x + factor * (codes - 1) / codes.std()
    terms = [[x], indicators(codes, 3)]
    sample, candidates = assemble(terms[::-1] if stronger == "number" else terms, y + rng.normal(size=20_000))
    first = run(sample, FORWARD, candidates).steps[0]
    assert [move.p for move in first.weighed] == [0, 0]
    assert first.move.term == 1


@pytest.mark.parametrize("criterion", StepCriterion)
def test_ties_favour_entering_and_keeping_the_term_listed_first(criterion):
    x = hadamard(16)[:, 1:] * 0.3
    sample = sample_of(x[:, :6], x[:, :3].sum(axis=1) + 0.1 * x[:, 9])
    forward, backward = (run(sample, replace(rules, criterion=criterion)) for rules in (FORWARD, BACKWARD))
    assert moves(forward) == [("enter", 0), ("enter", 1), ("enter", 2)]
    assert moves(backward) == [("remove", 5), ("remove", 4), ("remove", 3)]


@every_rule
def test_an_exact_fit_ends_with_the_terms_that_it_needs_and_no_test(rules):
    x = np.random.default_rng(2).normal(size=(30, 5))
    path = run(sample_of(x, 1 + 2 * x[:, 1] - x[:, 3]), rules)
    assert (path.selected.terms, path.selected.deviance) == ((1, 3), 0)
    assert all(math.isnan(m.statistic) and math.isnan(m.p) for m in (path.steps[-1].move, *path.excluded))


def test_an_exact_difference_of_large_columns_is_an_exact_fit():
    rng = np.random.default_rng(3)
    admitted, stay = rng.integers(10**6, size=40), rng.integers(1, 9, size=40)
    path = run(
        sample_of(np.column_stack([admitted, admitted + stay, *rng.normal(size=(4, 40))]), stay), BACKWARD
    )
    assert (path.selected.terms, path.selected.deviance) == ((0, 1), 0)


def test_a_small_exact_difference_of_large_columns_is_aliased_by_them():
    rng = np.random.default_rng(3)
    admitted, stay = rng.integers(10**8, size=40), rng.integers(1, 9, size=40)
    sample = sample_of(np.column_stack([stay, admitted, admitted + stay]), stay + rng.normal(size=40))
    for rules in (FORWARD, BACKWARD):
        path = run(sample, rules, singles(3, forced=[1, 2]))
        assert (path.selected.size, [(move.term, move.df) for move in path.excluded]) == (2, [(0, 0)])


def test_step_zero_leaves_only_the_forced_terms_unless_it_is_waived():
    rng = np.random.default_rng(5)
    x = rng.normal(size=(40, 15))
    sample, candidates = sample_of(x, 0.45 * x[:, 0] + rng.normal(size=40)), singles(15, forced=[4])
    stopped = run(sample, BACKWARD, candidates)
    assert stopped.stopped_by_overall_test and stopped.overall.p > 0.1
    assert (stopped.steps, stopped.selected.terms, len(stopped.excluded)) == ((), (4,), 14)
    waived = run(sample, replace(BACKWARD, overall_test=False), candidates)
    assert waived.overall == stopped.overall and not waived.stopped_by_overall_test
    assert {0, 4} <= set(waived.selected.terms)


@pytest.mark.parametrize("intercept", [True, False])
def test_with_more_candidates_than_rows_one_residual_df_remains(intercept):
    rng = np.random.default_rng(4)
    sample = sample_of(rng.normal(size=(8, 20)), rng.normal(size=8), intercept=intercept)
    rules = replace(FORWARD, enter=0.9, remove=0.95)
    path = run(sample, rules)
    assert path.selected.size == 7 - intercept
    assert_agrees(path, PlainStepping(sample, singles(20), rules), rel=1e-6)


def test_a_start_without_residual_df_is_refused():
    rng = np.random.default_rng(4)
    sample = sample_of(rng.normal(size=(5, 6)), rng.normal(size=5))
    with pytest.raises(TooFewRowsError):
        run(sample, BACKWARD)
    with pytest.raises(TooFewRowsError):
        run(sample, FORWARD, singles(6, forced=range(4)))


def test_a_column_aliased_in_the_full_model_may_still_enter_alone():
    rng = np.random.default_rng(6)
    a, b = rng.normal(size=(2, 50))
    sample = sample_of(np.column_stack([a, b, a + b]), a + b + 0.3 * rng.normal(size=50))
    assert run(sample, FORWARD).selected.terms == (2,)
    assert run(sample, BACKWARD).start.terms == (0, 1)


def test_a_term_that_a_later_factor_contains_leaves_first_with_no_df():
    rng = np.random.default_rng(7)
    codes = rng.integers(4, size=60)
    sample, candidates = assemble([[codes == 2], indicators(codes, 4)], codes + rng.normal(size=60))
    (only,) = run(sample, BACKWARD, candidates).steps
    assert (only.move.term, only.move.df, only.move.allowed, only.model.size) == (0, 0, True, 3)


def test_stepwise_ends_even_where_its_levels_would_make_it_cycle():
    path = run(cement(), replace(STEPWISE, enter=0.9, remove=0.01))
    entered = [s.model.terms for s in path.steps if s.move.action == "enter"]
    assert len(entered) == len(set(entered)) > 2


@every_rule
def test_no_candidates_select_the_mean(rules):
    path = run(cement().keep([]), rules)
    assert (path.selected.terms, round(path.selected.deviance, 2)) == ((), 2715.76)
