"""Harrell's bootstrap estimate of optimism (Harrell, Lee and Mark 1996)."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.selection.pausing import pausing
from regdesk.engine.selection.resampling import POOLED_DRAWS, bootstraps, of_clusters
from regdesk.engine.threads import in_threads
from regdesk.engine.validation.measures import ByMetric, Measures, varies
from regdesk.engine.validation.refitting import Refitter
from regdesk.records.performance import Grid, Optimism


@dataclass(frozen=True, eq=False)
class Assessed:
    """A batch: the optimism of each resample that did not fail, and the `counts` that end an `Optimism`."""

    optimism: ByMetric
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
    """Every batch, in order, alike on any number of threads. Yields how many resamples are done."""
    work = in_threads((_assess(measures, grid, *batch) for batch in batches), threads)
    return pausing(work, lambda done: sum(each.counts[0] for each in done))


def optimism(batches: Sequence[Assessed], grid: Grid, n: int) -> Optimism:
    """Each measure's mean optimism, over the resamples in which it is defined."""
    found = [each.optimism for each in batches if each.optimism]
    metrics = found[0] if found else {}
    means = {metric: _mean(np.concatenate([each[metric] for each in found])) for metric in metrics}
    return Optimism(means, grid, n, *np.sum([each.counts for each in batches], axis=0).tolist())


def _assess(
    measures: Measures, grid: Grid, refitter: Refitter, rows: Indices
) -> Generator[None, None, Assessed]:
    refits = yield from refitter.run(rows)
    yield
    usable = ~refits.failed
    found = measures.optimism(rows[usable], refits.eta[usable], grid) if usable.any() else {}
    flags = refits.separated, refits.lost_level, ~varies(refits.eta)
    counts = len(rows), int(refits.failed.sum()), *(int(each[usable].sum()) for each in flags)
    return Assessed(found, counts)


def _mean(values: Floats) -> Floats:
    defined = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(defined, values, 0).sum(axis=0) / defined.sum(axis=0))
