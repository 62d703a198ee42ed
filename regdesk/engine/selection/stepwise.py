"""Forward, backward and stepwise selection, by P or by an information criterion.

The rules move many models at once, so that one selection and a thousand resampled ones share them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.selection.term_tests import TermTester, TermTests
from regdesk.records.criteria import penalty
from regdesk.records.inference import JointTest
from regdesk.records.rules import TIE, Direction, StepCriterion, StepRules
from regdesk.records.selection import Move, Step, StepwiseResult

# Is told how many steps have been taken. It may raise, which cancels the rest.
Stepped = Callable[[int], None]


class TooFewRowsError(ValueError):
    """The model that the steps start from leaves no residual df."""


@dataclass(frozen=True, eq=False)
class Round:
    """The tests that were weighed, and the term, if any, that each model then took in or put out."""

    entries: TermTests | None
    removals: TermTests | None
    moved: Mask


def step(models: TermTester, rules: StepRules, stepped: Stepped | None = None) -> StepwiseResult:
    """Select on one sample, recording every test."""
    if not begin(models, rules)[0]:
        raise TooFewRowsError
    start = models.subset()
    overall = _overall_test(models.overall()) if _has_step_zero(rules) else None
    stopped = bool(_fails_step_zero(models, rules)[0])
    steps = []
    for taken in walk(models, rules):
        weighed = _moves("enter", taken.entries) + _moves("remove", taken.removals)
        by_term = {move.term: move for move in sorted(weighed, key=lambda move: move.term)}
        steps.append(Step(by_term[int(taken.moved.argmax())], tuple(by_term.values()), models.subset()))
        if stepped:
            stepped(len(steps))
    return StepwiseResult(
        start, tuple(steps), models.subset(), _moves("enter", models.entries()), overall, stopped
    )


def begin(models: TermTester, rules: StepRules) -> Mask:
    """Go to the starting models, and say which of them leave a residual df."""
    if rules.direction is Direction.BACKWARD:
        models.fill()
    return models.residual_df > 0


def walk(models: TermTester, rules: StepRules) -> Iterator[Round]:
    """Move the models a term at a time until none has a move left."""
    stopped = _fails_step_zero(models, rules)
    models.become(np.where(stopped[:, None], models.forced, models.terms))
    visited = models.terms[None]
    while models.terms.size:
        entries = None if rules.direction is Direction.BACKWARD else models.entries()
        removals = None if rules.direction is Direction.FORWARD else models.removals()
        onward = entries
        if entries and removals:
            onward = _without_returns(entries, models.terms, visited)
            visited = np.concatenate([visited, models.terms[None]])
        moved = _choose(onward, removals, rules, models)
        if not moved.any():
            return
        models.become(models.terms ^ moved)
        yield Round(entries, removals, moved)


def _choose(
    entries: TermTests | None, removals: TermTests | None, rules: StepRules, models: TermTester
) -> Mask:
    """By P, a term that no longer qualifies leaves before any enters. Otherwise the larger gain decides."""
    count, n = len(models.terms), models.n
    by_p = rules.criterion is StepCriterion.P
    nothing = np.zeros(count, np.intp), np.full(count, -np.inf)
    entering, support = _extreme(entries, 1, rules, n) if entries else nothing
    leaving, burden = _extreme(removals, -1, rules, n) if removals else nothing

    removes = (burden > threshold(rules, -1)) & (by_p | (burden > support + TIE))
    moved = np.zeros_like(models.terms)
    moved[np.arange(count), np.where(removes, leaving, entering)] = removes | (support > threshold(rules, 1))
    return moved


def threshold(rules: StepRules, sign: int) -> float:
    """The merit that an entry (sign 1) or a removal (−1) must exceed."""
    if rules.criterion is not StepCriterion.P:
        return TIE
    with np.errstate(divide="ignore"):
        return float(-sign * np.log(rules.enter if sign > 0 else rules.remove))


def merits(tests: TermTests, sign: int, rules: StepRules, n: Indices) -> Floats:
    """sign × the support for each allowed term, and −∞ for the others."""
    found = np.full(tests.statistic.shape, -np.inf)
    for df in np.flatnonzero(np.bincount(tests.df[tests.allowed])):
        models, terms = np.nonzero(tests.allowed & (tests.df == df))
        found[models, terms] = sign * _support(tests, (models, terms), int(df), rules.criterion, n[models])
    return found


def _extreme(tests: TermTests, sign: int, rules: StepRules, n: Indices) -> tuple[Indices, Floats]:
    """Each model's allowed term of most merit, and that merit.

    The strength ranks the terms of equal df, so support is worked out only for the best at each df.
    """
    best, models = np.zeros_like(tests.allowed), np.arange(len(n))
    for df in np.flatnonzero(np.bincount(tests.df[tests.allowed])):
        rivals = tests.allowed & (tests.df == df)
        at = models, _argbest(np.where(rivals, sign * tests.strength, -np.inf), sign)
        best[at] |= rivals[at]
    scores = merits(replace(tests, allowed=best), sign, rules, n)
    chosen = _argbest(scores, sign)
    return chosen, scores[models, chosen]


def _support(
    tests: TermTests, at: tuple[Indices, Indices], df: int, criterion: StepCriterion, n: Indices
) -> Floats:
    """−ln P, or how far the term lowers AIC or BIC. A term that adds no df has less than any other."""
    if not df:
        return np.full(len(at[0]), -np.inf)
    if criterion is StepCriterion.P:
        return -tests.log_p(at, df)
    sizes, each = np.unique(n, return_inverse=True)
    penalties = np.array([penalty(criterion, size) for size in sizes.tolist()])
    return np.asarray(tests.likelihood_ratio(at, df, n) - penalties[each] * df)


def _argbest(scores: Floats, sign: int) -> Indices:
    """Where each row is highest. Among ties, the first listed enters (sign 1) and the last leaves (−1)."""
    best = scores.max(axis=1, keepdims=True)
    tied = scores >= best - TIE * np.where(np.isfinite(best), np.maximum(np.abs(best), 1), 0)
    chosen: Indices = tied.argmax(axis=1) if sign > 0 else tied.shape[1] - 1 - tied[:, ::-1].argmax(axis=1)
    return chosen


def _without_returns(entries: TermTests, terms: Mask, visited: Mask) -> TermTests:
    """No entry may lead back to an earlier model, so the steps cannot cycle."""
    changes = visited ^ terms
    neighbours = np.count_nonzero(changes, axis=2) == 1
    return replace(entries, allowed=entries.allowed & ~np.any(changes & neighbours[:, :, None], axis=0))


def _has_step_zero(rules: StepRules) -> bool:
    return rules.direction is Direction.BACKWARD and rules.criterion is StepCriterion.P


def _fails_step_zero(models: TermTester, rules: StepRules) -> Mask:
    if not (_has_step_zero(rules) and rules.overall_test):
        return np.zeros(len(models.terms), bool)
    _statistic, p = _reported(models.overall())
    return p[:, 0] > rules.remove


def _reported(tests: TermTests) -> tuple[Floats, Floats]:
    """The statistic and P, NaN where they are undefined."""
    shown = tests.defined & tests.tested
    return np.where(shown, tests.statistic, np.nan), np.where(shown, tests.p(), np.nan)


def _overall_test(tests: TermTests) -> JointTest:
    statistic, p = _reported(tests)
    return JointTest(
        tests.df.item(), tests.residual_df.item(), tests.deviance.item(), statistic.item(), p.item()
    )


def _moves(action: Literal["enter", "remove"], tests: TermTests | None) -> tuple[Move, ...]:
    if tests is None:
        return ()
    terms = np.flatnonzero(tests.tested)
    columns = [each[0, terms].tolist() for each in (tests.df, *_reported(tests), tests.allowed)]
    return tuple(Move(action, *row) for row in zip(terms.tolist(), *columns, strict=True))
