"""Harrell's bootstrap estimate of optimism (Harrell, Lee and Mark 1996)."""

from collections.abc import Generator, Iterator

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.blas import one_blas_thread
from regdesk.engine.selection.resampling import POOLED_DRAWS, bootstraps, of_clusters
from regdesk.engine.validation.measures import Gaps, Measures
from regdesk.engine.validation.refitting import Refitter
from regdesk.records.performance import Grid, Optimism


def draws(n: int, clusters: Indices | None, resamples: int, seed: int, batch: int) -> Iterator[Indices]:
    """Batches of resamples of the rows, or of whole clusters."""
    rng = np.random.default_rng(seed)
    if clusters is None:
        return bootstraps(n, resamples, batch, rng)
    count = int(clusters.max()) + 1
    return of_clusters(bootstraps(count, resamples, max(1, POOLED_DRAWS // count), rng), clusters, batch)


def optimism(
    refitter: Refitter, measures: Measures, grid: Grid, batches: Iterator[Indices], resamples: int
) -> Iterator[float | Optimism]:
    """The share done, often, and last the result. Each mean is over the resamples in which it is defined."""
    done, counts, gaps = 0, np.zeros(3, np.intp), []
    yield 0.0
    for rows in batches:
        work = _assess(refitter, measures, grid, rows)
        while True:
            try:
                with one_blas_thread(), np.errstate(divide="ignore", invalid="ignore"):
                    next(work)
            except StopIteration as finished:
                own, found = finished.value
                break
            yield done / resamples
        counts += own
        gaps += [found] if found else []
        done += len(rows)
        yield done / resamples
    means = {
        metric: _mean(np.concatenate([each[metric] for each in gaps])) for metric in (gaps[0] if gaps else ())
    }
    yield Optimism(means, grid, resamples, *counts.tolist())


def _assess(
    refitter: Refitter, measures: Measures, grid: Grid, rows: Indices
) -> Generator[None, None, tuple[list[int], Gaps]]:
    """How many failed, were separated and lacked a level; and the gaps of those that did not fail."""
    refits = yield from refitter.run(rows)
    yield
    usable = ~refits.failed
    counts = [
        int(each.sum()) for each in (refits.failed, refits.separated & usable, refits.lost_level & usable)
    ]
    return counts, measures.gaps(rows[usable], refits.eta[usable], grid) if usable.any() else {}


def _mean(gaps: Floats) -> Floats:
    defined = np.isfinite(gaps)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(defined, gaps, 0).sum(axis=0) / defined.sum(axis=0))
