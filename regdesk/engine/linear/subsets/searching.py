"""The two ways to ask for best subsets, and the choice between enumeration and the tree."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

from regdesk.engine.linear.qr import QRFactor
from regdesk.engine.linear.subsets import kernel
from regdesk.engine.linear.subsets.enumeration import enumerate_subsets, enumeration_work
from regdesk.engine.linear.subsets.expansion import expand
from regdesk.engine.linear.subsets.local_search import local_search
from regdesk.engine.linear.subsets.problem import Problem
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
from regdesk.records.rules import Candidates, SearchRules
from regdesk.records.selection import Search, Subset

# The most enumeration work for one search (16 plain terms), and for one of many winners (13).
SEARCH_WORK = 5_000_000
WINNER_WORK = 500_000


def search(qr: QRFactor, candidates: Candidates, rules: SearchRules) -> Iterator[Search]:
    """The best subsets so far, again and again. The last is proven, unless time ran out."""
    started = time.perf_counter()
    incumbents = Incumbents(Problem(qr, candidates, rules.max_size), rules)
    if not incumbents.scales or incumbents.problem.largest < 0:
        yield report(incumbents, time.perf_counter() - started)
    elif enumeration_work(incumbents.problem) <= SEARCH_WORK:
        enumerate_subsets(incumbents.problem, incumbents)
        yield report(incumbents, time.perf_counter() - started)
    else:
        improving = local_search(incumbents)
        yield from while_compiling(incumbents, improving, kernel.loader)
        yield from _by_tree(incumbents, improving, rules)


def winner(qr: QRFactor, candidates: Candidates, rules: SearchRules) -> Subset:
    """The proven winner by the rules' criterion, found on this thread and with no time limit."""
    incumbents = Incumbents(Problem(qr, candidates, rules.max_size), replace(rules, winner_only=True))
    if not incumbents.scales or incumbents.problem.largest < 0:
        raise NoWinner
    if enumeration_work(incumbents.problem) <= WINNER_WORK:
        enumerate_subsets(incumbents.problem, incumbents)
    else:
        for _step in Tree(incumbents, expand, threads=1).grow():
            pass
    if not (winners := incumbents.winners()):
        raise NoWinner
    return winners[rules.criterion]


def _by_tree(
    incumbents: Incumbents[Problem], improving: Iterator[None], rules: SearchRules
) -> Iterator[Search]:
    started, progress = time.perf_counter(), 0.0
    deadline = started + (math.inf if rules.time_limit is None else rules.time_limit)
    tree = Tree(incumbents, expand, rules.threads or cores())
    steps = tree.grow()
    while advance(steps, REPORT_SECONDS) and (sizes := tree.open_sizes()):
        advance(improving, LOCAL_SEARCH_SHARE * REPORT_SECONDS)
        progress = max(progress, tree.progress())
        now = time.perf_counter()
        yield report(incumbents, now - started, sizes, progress)
        if now >= deadline:
            return
    yield report(incumbents, time.perf_counter() - started)
