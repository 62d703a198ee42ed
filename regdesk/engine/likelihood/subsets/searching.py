"""The two ways to ask for best subsets, and the order in which a search proves its results."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from regdesk.engine.blas import one_blas_thread
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.likelihood.subsets import kernel
from regdesk.engine.likelihood.subsets.compiled_problem import CompiledProblem, is_compiled
from regdesk.engine.likelihood.subsets.problem import Problem
from regdesk.engine.likelihood.subsets.subtree import expand, split_node
from regdesk.engine.linear.subsets.local_search import local_search
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.pausing import on_one_thread
from regdesk.engine.selection.subsets.incumbents import Incumbents
from regdesk.engine.selection.subsets.reporting import (
    LOCAL_SEARCH_SHARE,
    REPORT_SECONDS,
    NoWinner,
    advance,
    report,
    while_compiling,
)
from regdesk.engine.selection.subsets.tree import Tree
from regdesk.engine.threads import cores
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Candidates, SearchRules
from regdesk.records.selection import Search, Subset

# The most work, in models times cases, that is done by fitting every model and without the compiler:
# for one search (7 terms), and for one of many winners (2). A fit's fixed cost is counted as FIT_CASES.
SEARCH_WORK = 350_000
WINNER_WORK = 15_000
FIT_CASES = 2000
# Each thread has its own copy of the columns, and these may take this much together.
COPY_BYTES = 512 << 20
# Local search joins a search that has taken this many seconds.
LONG_SEARCH = 0.3
# The share of the progress that each winner stands for, before the lists.
WINNER_PROGRESS = 0.1


def search(
    likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, rules: SearchRules
) -> Iterator[Search]:
    """The best subsets so far, again and again. The last is proven, unless time ran out."""
    return on_one_thread(_search(likelihood, sample, candidates, rules))


def _search(
    likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, rules: SearchRules
) -> Generator[Search, None, None]:
    asked = likelihood, sample, candidates, rules.max_size
    small = _enumeration_work(sample, candidates) <= SEARCH_WORK
    if small or not is_compiled(likelihood):
        plain = Incumbents(Problem(*asked), rules)
        goals, improving = ([plain.goal], iter(())) if small else (_goals(plain, rules), _improving(plain))
        yield from _by_trees(plain, partial(Tree, plain, split_node, 1), goals, improving, rules)
        return
    incumbents = Incumbents(CompiledProblem(*asked), rules)
    if not kernel.loader.is_loaded() and _is_possible(incumbents):
        yield from _guess(Incumbents(Problem(*asked), rules), incumbents)
    threads = min(rules.threads or cores(), max(2, COPY_BYTES // incumbents.problem.q.nbytes))
    trees = partial(Tree, incumbents, expand, threads)
    yield from _by_trees(incumbents, trees, _goals(incumbents, rules), _improving(incumbents), rules)


def _goals(incumbents: Incumbents[Problem], rules: SearchRules) -> list[Criterion | None]:
    """The winners, that of the rules first, and then the lists."""
    criteria = sorted(incumbents.scales, key=lambda each: each != rules.criterion)
    return [*criteria] if rules.winner_only else [*criteria, None]


@one_blas_thread()
def winner(likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, rules: SearchRules) -> Subset:
    """The proven winner by the rules' criterion, found on this thread and with no time limit."""
    asked, rules = (likelihood, sample, candidates, rules.max_size), replace(rules, winner_only=True)
    tree: Tree[Any]
    if _enumeration_work(sample, candidates) <= WINNER_WORK or not is_compiled(likelihood):
        tree = Tree(Incumbents(Problem(*asked), rules), split_node, threads=1)
    else:
        tree = Tree(Incumbents(CompiledProblem(*asked), rules), expand, threads=1)
    incumbents: Incumbents[Problem] = tree.incumbents
    if _is_possible(incumbents):
        for _step in tree.grow():
            pass
    if not (winners := incumbents.winners()):
        raise NoWinner
    return winners[rules.criterion]


def _enumeration_work(sample: ModelMatrix, candidates: Candidates) -> int:
    return (sample.n + FIT_CASES) << (len(candidates.columns) - len(candidates.forced))


def _is_possible(incumbents: Incumbents[Problem]) -> bool:
    return bool(incumbents.scales) and incumbents.problem.largest >= 0


def _improving(incumbents: Incumbents[Problem]) -> Iterator[None]:
    """A guess that cannot be fitted ends the guessing. Only the tree can tell whether that model matters."""
    with suppress(NotConverged):
        yield from local_search(incumbents)


def _guess(guesses: Incumbents[Problem], incumbents: Incumbents[CompiledProblem]) -> Iterator[Search]:
    """Local search until the kernel is ready, which fits its models again so that all are fitted alike."""
    yield from while_compiling(guesses, _improving(guesses), kernel.loader)
    refitting = (
        incumbents.consider(model.terms) for model in (*guesses.winners().values(), *guesses.subsets())
    )
    while advance(refitting, REPORT_SECONDS):
        yield report(guesses, 0.0, range(guesses.problem.largest + 1), 0.0)


def _by_trees(
    incumbents: Incumbents[Problem],
    new_tree: Callable[[], Tree[Any]],
    goals: list[Criterion | None],
    improving: Iterator[None],
    rules: SearchRules,
) -> Iterator[Search]:
    """A tree for each goal in turn. Only the last one can prove a size."""
    started, every_size = time.perf_counter(), range(incumbents.problem.largest + 1)
    deadline = started + (math.inf if rules.time_limit is None else rules.time_limit)
    progress = local_seconds = 0.0
    for stage, goal in enumerate(goals if _is_possible(incumbents) else []):
        incumbents.goal, tree = goal, new_tree()
        steps, final, before = tree.grow(), stage == len(goals) - 1, stage * WINNER_PROGRESS
        while advance(steps, REPORT_SECONDS) and (sizes := tree.open_sizes()):
            now = time.perf_counter()
            # One fit can take longer than a report, so local search waits until it has earned the time.
            if (earned := LOCAL_SEARCH_SHARE * (now - started - LONG_SEARCH) - local_seconds) > 0:
                advance(improving, min(earned, REPORT_SECONDS))
                local_seconds += time.perf_counter() - now
            progress = max(progress, before + tree.progress() * (1 - before if final else WINNER_PROGRESS))
            yield report(incumbents, now - started, sizes if final else every_size, progress)
            if now >= deadline:
                return
    yield report(incumbents, time.perf_counter() - started)
