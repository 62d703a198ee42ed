"""Harrell's bootstrap estimate of optimism (Harrell, Lee and Mark 1996)."""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.blas import one_blas_thread
from regdesk.engine.selection.resampling import POOLED_DRAWS, bootstraps, of_clusters
from regdesk.engine.validation.measures import Gaps, Measures, varies
from regdesk.engine.validation.refitting import Refitter
from regdesk.records.performance import Grid, Optimism

SECONDS_PER_REPORT = 0.25
# More would only wait for the interpreter's lock.
MOST_THREADS = 4
# Once a block this large has been freed, glibc keeps the pages of smaller ones. Fetching them again and again
# took a third of the time.
RETAINED_BYTES = 30 * 2**20


@dataclass(frozen=True, eq=False)
class Assessed:
    """A batch: the gaps of the resamples that did not fail, and `counts` in the order that `Optimism` has."""

    gaps: Gaps
    counts: tuple[int, ...]


def draws(n: int, clusters: Indices | None, resamples: int, seed: int, batch: int) -> Iterator[Indices]:
    """Batches of resamples of the rows, or of whole clusters."""
    rng = np.random.default_rng(seed)
    if clusters is None:
        return bootstraps(n, resamples, batch, rng)
    count = int(clusters.max()) + 1
    return of_clusters(bootstraps(count, resamples, max(1, POOLED_DRAWS // count), rng), clusters, batch)


def assess(
    measures: Measures, grid: Grid, batches: Iterator[tuple[Refitter, Indices]], threads: int = 1
) -> Generator[int, None, list[Assessed]]:
    """Every batch, in order, which is the same on any number of threads. Yields how many resamples are done.

    A refitter that limits the threads of BLAS by itself must be given only one.
    """
    found: dict[int, Assessed] = {}
    numbered, drawing = enumerate(batches), threading.Lock()

    def work() -> Iterator[None]:
        while True:
            with drawing:
                place, batch = next(numbered, (0, None))
            if batch is None:
                return
            found[place] = yield from _assess(measures, grid, *batch)
            yield

    np.empty(RETAINED_BYTES, np.uint8)
    workers = [work() for _thread in range(min(threads, MOST_THREADS))]
    with ThreadPoolExecutor(len(workers), "regdesk-bootstrap") as pool:
        while workers:
            with one_blas_thread():
                helping = [pool.submit(_work_a_while, each) for each in workers[1:]]
                going = [_work_a_while(workers[0]), *(each.result() for each in helping)]
            workers = list(compress(workers, going))
            yield sum(each.counts[0] for each in found.values())
    return [found[place] for place in sorted(found)]


def optimism(batches: Sequence[Assessed], grid: Grid, n: int) -> Optimism:
    """Each mean is over the resamples in which its measure is defined."""
    gaps = [each.gaps for each in batches if each.gaps]
    means = (
        {metric: _mean(np.concatenate([each[metric] for each in gaps])) for metric in gaps[0]} if gaps else {}
    )
    return Optimism(means, grid, n, *np.sum([each.counts for each in batches], axis=0).tolist())


def _work_a_while(work: Iterator[None]) -> bool:
    """Whether there is more to do."""
    deadline = time.monotonic() + SECONDS_PER_REPORT
    with np.errstate(divide="ignore", invalid="ignore"):
        return any(time.monotonic() > deadline for _pause in work)


def _assess(
    measures: Measures, grid: Grid, refitter: Refitter, rows: Indices
) -> Generator[None, None, Assessed]:
    refits = yield from refitter.run(rows)
    yield
    usable = ~refits.failed
    gaps = measures.gaps(rows[usable], refits.eta[usable], grid) if usable.any() else {}
    flags = refits.separated, refits.lost_level, ~varies(refits.eta)
    return Assessed(gaps, (len(rows), int(refits.failed.sum()), *(int(each[usable].sum()) for each in flags)))


def _mean(gaps: Floats) -> Floats:
    defined = np.isfinite(gaps)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(defined, gaps, 0).sum(axis=0) / defined.sum(axis=0))
