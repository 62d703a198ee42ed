"""How well a selection repeats (Heinze, Wallisch and Dunkler 2018; Wallisch et al. 2021)."""

import math
import time
import warnings
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import compress
from typing import Protocol

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.selection.pausing import pausing
from regdesk.engine.selection.resampling import (
    POOLED_DRAWS,
    Level,
    bootstraps,
    halves,
    of_clusters,
    training_sets,
)
from regdesk.engine.threads import in_threads
from regdesk.records.rules import Candidates
from regdesk.records.selection import Stability

FOLDS = 10
MOST_REPEATS = 10
LISTED_MODELS = 10


@dataclass(frozen=True, eq=False)
class Selections:
    """By resample: the terms chosen, and their slopes, which are NaN where they refer to a lost level.

    `held_out_error` is the loss on the rows left out, if that was asked for: a sum, or a row of sums.
    """

    terms: Mask
    slopes: Floats
    lost_level: Mask
    failed: Mask
    held_out_error: Floats

    @classmethod
    def join(cls, batches: Sequence["Selections"]) -> "Selections":
        names = (field.name for field in fields(cls))
        return cls(*(np.concatenate([getattr(batch, name) for batch in batches]) for name in names))

    def columns(self, candidates: Candidates) -> Mask:
        """By resample, the design columns of the terms chosen."""
        columns = np.zeros(self.slopes.shape, bool)
        for term, own in enumerate(candidates.columns):
            columns[:, own] = self.terms[:, term, None]
        return columns


class Reselector(Protocol):
    """One family's selection, done again on resamples of `n` rows, `batch` of them at once.

    With `clusters`, each resample and fold takes a cluster whole or not at all.
    """

    n: int
    clusters: Indices | None
    batch: int
    candidates: Candidates

    def run(self, rows: Indices, validate: bool = False) -> Generator[None, None, Selections]:
        """Select on each resample, pausing often."""

    def full_model(self) -> tuple[Floats, Floats]:
        """The estimate and SE of each design column, NaN where they are undefined."""

    def performance(self, held_out_error: Floats) -> float:
        """The validated measure, from the loss on every row when it was left out."""

    def seconds_each(self, search_seconds: float) -> float:
        """A high guess at the time of one resample, given how long the search took, if it was one."""


class RestrictedReselector(Reselector, Protocol):
    """A reselector that can also keep each resample to its own `eligible` terms."""

    @property
    def rare_levels(self) -> list[Level]: ...

    def run(
        self, rows: Indices, validate: bool = False, eligible: Mask | None = None
    ) -> Generator[None, None, Selections]: ...

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        """The loss of these predictions for these rows."""


def resample(
    reselection: Reselector, selected: tuple[int, ...], resamples: int, seed: int, threads: int = 1
) -> Iterator[float | Stability]:
    """Select again on bootstrap samples, half-size subsamples and the training sets of cross-validation.

    Yields the share done, often, and last the result. Failed resamples are counted, then left out.
    """
    started = time.perf_counter()
    yield 0.0
    n, clusters = _units(reselection), reselection.clusters
    batch = reselection.batch if clusters is None else max(1, POOLED_DRAWS // n)
    folds, repeats = _validation(n, resamples)
    streams = np.random.default_rng(seed % 2**64).spawn(3)
    plans = (
        (bootstraps(n, resamples, batch, streams[0]), False),
        (halves(n, resamples, batch, streams[1]), False),
        (training_sets(n, folds, repeats, batch, streams[2]), True),
    )
    jobs = (
        reselection.run(rows, validate)
        for batches, validate in plans
        for rows in (batches if clusters is None else of_clusters(batches, clusters, reselection.batch))
    )
    total, work = 2 * resamples + folds * repeats, in_threads(jobs, threads)
    found = yield from pausing(work, lambda done: sum(len(each.failed) for each in done) / total)
    kinds = np.minimum((np.cumsum([len(each.failed) for each in found]) - 1) // resamples, 2)
    bootstrap, subsample, validation = (Selections.join([*compress(found, kinds == k)]) for k in range(3))
    yield 1.0
    yield _summarise(reselection, selected, bootstrap, subsample, validation, started)


def expected_seconds(reselection: Reselector, resamples: int, search_seconds: float = 0) -> float:
    count = 2 * resamples + math.prod(_validation(_units(reselection), resamples))
    return count * reselection.seconds_each(search_seconds)


def _units(reselection: Reselector) -> int:
    """How many rows or clusters there are to draw from."""
    return reselection.n if reselection.clusters is None else int(reselection.clusters.max()) + 1


def _validation(n: int, resamples: int) -> tuple[int, int]:
    """Folds and repeats. With one row to a fold, a repeat would be the same."""
    return (FOLDS, min(MOST_REPEATS, math.ceil(resamples / FOLDS))) if n > FOLDS else (n, 1)


def _summarise(
    reselection: Reselector,
    selected: tuple[int, ...],
    bootstrap: Selections,
    subsample: Selections,
    validation: Selections,
    started: float,
) -> Stability:
    """With b and SE from the full model, and b* from the bootstrap, 0 where the term was not selected:

    RMSD ratio = √mean((b* − b)²)/SE; relative conditional bias = mean(b* where selected)/b − 1.
    """
    estimate, se = reselection.full_model()
    se = _nonzero(se)
    terms, slopes = bootstrap.terms[~bootstrap.failed], bootstrap.slopes[~bootstrap.failed]
    chosen = bootstrap.columns(reselection.candidates)[~bootstrap.failed]
    shares = _shares(subsample.terms[~subsample.failed])
    folds, repeats = _validation(_units(reselection), len(bootstrap.failed))
    error = validation.held_out_error.sum(axis=0) / repeats

    # A figure with no resamples behind it is NaN, which numpy would warn of.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        low, median, high = (np.nanpercentile(slopes, percent, axis=0) for percent in (2.5, 50, 97.5))
        return Stability(
            resamples=len(bootstrap.failed),
            inclusion_subsample=subsample.terms[~subsample.failed].mean(axis=0),
            inclusion_bootstrap=terms.mean(axis=0),
            models=tuple(shares.items())[:LISTED_MODELS],
            selected_share=shares.get(selected, 0.0) if shares else np.nan,
            estimate=estimate,
            se=se,
            median=median,
            low=low,
            high=high,
            rmsd_ratio=np.sqrt(np.nanmean((slopes - estimate) ** 2, axis=0)) / se,
            relative_bias=np.nanmean(np.where(chosen, slopes, np.nan), axis=0) / _nonzero(estimate) - 1,
            validated=np.nan if validation.failed.any() else reselection.performance(error),
            folds=folds,
            repeats=repeats,
            lost_level=int(bootstrap.lost_level.sum() + subsample.lost_level.sum()),
            failed=int(bootstrap.failed.sum() + subsample.failed.sum()),
            seconds=time.perf_counter() - started,
        )


def _shares(terms: Mask) -> dict[tuple[int, ...], float]:
    """Each model's share of the resamples: the most frequent first, and among equals the smallest."""
    counts = Counter(row.tobytes() for row in terms)
    models = {tuple(np.flatnonzero(np.frombuffer(key, bool)).tolist()): n for key, n in counts.items()}
    ranked = sorted(models, key=lambda model: (-models[model], len(model), model))
    return {model: models[model] / len(terms) for model in ranked}


def _nonzero(values: Floats) -> Floats:
    return np.where(values == 0, np.nan, values)
