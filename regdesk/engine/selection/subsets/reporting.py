"""Running a search a little at a time, and saying how it stands."""

import time
from collections.abc import Collection, Iterator
from concurrent.futures import wait
from typing import Any

from regdesk.engine.selection.subsets.incumbents import Incumbents
from regdesk.engine.selection.subsets.kernel import Loader
from regdesk.engine.selection.subsets.space import ModelSpace
from regdesk.records.selection import Search

REPORT_SECONDS = 0.03
# Local search has the interpreter to itself for this long before compiling starts.
HEAD_START = 0.2
# The share of a long search's time that local search may take.
LOCAL_SEARCH_SHARE = 0.2


class NoWinner(ValueError):
    """Cp is undefined, or the forced terms alone are too many for the rows or the maximum size."""


def while_compiling(
    incumbents: Incumbents[ModelSpace], improving: Iterator[None], kernel: Loader[Any]
) -> Iterator[Search]:
    started = time.perf_counter()
    while not kernel.is_loaded():
        busy = advance(improving, REPORT_SECONDS)
        yield report(incumbents, 0.0, range(incumbents.problem.largest + 1), 0.0)
        if not busy or time.perf_counter() - started > HEAD_START:
            wait([kernel.load()], 0 if busy else REPORT_SECONDS)


def advance(steps: Iterator[object], seconds: float) -> bool:
    """Take steps for that long, and say whether there may be more."""
    deadline = time.perf_counter() + seconds
    return any(time.perf_counter() >= deadline for _step in steps)


def report(
    incumbents: Incumbents[ModelSpace],
    seconds: float,
    open_sizes: Collection[int] = (),
    progress: float = 1.0,
) -> Search:
    subsets, proven = incumbents.subsets(), not open_sizes
    closed = {model.size for model in subsets if model.size not in open_sizes}
    proven_sizes = frozenset(closed if proven or not incumbents.winner_only else ())
    return Search(subsets, incumbents.winners(), proven, proven_sizes, progress, seconds)
