"""Sharing jobs, such as batches of resamples, among the processor's cores."""

import os
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from itertools import compress
from typing import TypeVar

import numpy as np

from regdesk.engine.blas import LARGE, one_blas_thread

Result = TypeVar("Result")

SECONDS_PER_REPORT = 0.2
# More would only wait for the interpreter's lock.
MOST_THREADS = 4
# Once a block this large has been freed, glibc keeps the pages of smaller ones. Fetching them again and again
# took a third of the time.
np.empty(30 * 2**20, np.uint8)
_turn = threading.Lock()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_turn_for(cells: int) -> AbstractContextManager[object]:
    """One thread at a time on a small matrix, where they would only vie for the interpreter's lock."""
    return _turn if cells < LARGE else nullcontext()


def in_threads(
    jobs: Iterator[Generator[None, None, Result]], threads: int
) -> Generator[list[Result], None, list[Result]]:
    """The result of every job, in order. Yields those so far, and no thread works until it is resumed."""
    found: dict[int, Result] = {}
    numbered, drawing = enumerate(jobs), threading.Lock()

    def work() -> Iterator[None]:
        while True:
            with drawing:
                place, job = next(numbered, (0, None))
            if job is None:
                return
            found[place] = yield from job
            yield

    workers = [work() for _thread in range(min(threads, MOST_THREADS))]
    with ThreadPoolExecutor(len(workers), "regdesk-jobs") as pool:
        while workers:
            deadline = time.monotonic() + SECONDS_PER_REPORT
            with one_blas_thread():
                helping = [pool.submit(_work_until, deadline, each) for each in workers[1:]]
                going = [_work_until(deadline, workers[0]), *(each.result() for each in helping)]
            workers = list(compress(workers, going))
            yield list(found.values())
    return [found[place] for place in sorted(found)]


def _work_until(deadline: float, work: Iterator[None]) -> bool:
    """Whether there is more to do."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return any(time.monotonic() > deadline for _pause in work)
