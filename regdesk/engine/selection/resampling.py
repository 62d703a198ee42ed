"""Drawing resamples in batches, and what every family does with them."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.term_tests import TermTester
from regdesk.records.rules import Candidates, SearchRules
from regdesk.records.selection import Search, Subset

Resample = TypeVar("Resample")

# A level with more rows or clusters than this is missed by fewer than one resample in 10¹².
RARE_ROWS = 40
# So many draws of clusters are held at once, while resamples of one size are gathered.
POOLED_DRAWS = 2**22


@dataclass(frozen=True, eq=False)
class Level:
    """A level's rows, and the columns whose coefficients mean nothing without them."""

    term: int
    rows: Indices
    columns: tuple[int, ...]

    def is_lost(self, present: Mask) -> Mask:
        """Whether each resample lacks it."""
        return np.asarray(~present[:, self.rows].any(axis=1))


def bootstraps(n: int, count: int, batch: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Batches of n rows drawn with replacement, indexed [resample, draw]."""
    for done in range(0, count, batch):
        rows = rng.integers(n, size=(min(batch, count - done), n), dtype=np.intp)
        rows.sort()
        yield rows


def halves(n: int, count: int, batch: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Batches of n/2 rows, rounded down, drawn without replacement."""
    for done in range(0, count, batch):
        keys = (rng.random(n) for _ in range(min(batch, count - done)))
        yield np.array([np.sort(np.argpartition(each, n // 2)[: n // 2]) for each in keys])


def training_sets(
    n: int, folds: int, repeats: int, batch: int, rng: np.random.Generator
) -> Iterator[Indices]:
    """Batches of the rows outside each fold. Folds of one size go together."""
    labels = np.array([rng.permutation(np.arange(n) % folds).astype(np.int8) for _ in range(repeats)])
    for equal in (range(n % folds), range(n % folds, folds)):
        pairs = [(repeat, fold) for repeat in range(repeats) for fold in equal]
        for done in range(0, len(pairs), batch):
            yield left_out(np.array([labels[r] == fold for r, fold in pairs[done : done + batch]]))


def of_clusters(draws: Iterable[Indices], clusters: Indices, batch: int) -> Iterator[Indices]:
    """Turn batches of drawn clusters into batches of all their rows. Resamples of one size go together."""
    sizes = np.bincount(clusters)
    for drawn in draws:
        totals = sizes[drawn].sum(axis=1)
        for total in np.unique(totals):
            equal = drawn[totals == total]
            for done in range(0, len(equal), batch):
                times = (np.bincount(each, minlength=len(sizes)) for each in equal[done : done + batch])
                yield np.array([np.repeat(np.arange(len(clusters)), each[clusters]) for each in times])


def presence(rows: Indices, n: int) -> Mask:
    """Whether each resample holds each row."""
    present = np.zeros((len(rows), n), bool)
    np.put_along_axis(present, rows, True, axis=1)
    return present


def is_saturated(present: Mask, coefficients: int | Indices) -> Mask:
    """Whether a model of each resample has a coefficient for each distinct row, so that it fails."""
    return np.asarray(present.sum(axis=1) <= coefficients)


def left_out(present: Mask) -> Indices:
    """The rows that each set lacks, of which all lack equally many."""
    rows = np.flatnonzero(~present).reshape(len(present), -1)
    rows %= present.shape[1]
    return rows


def rare_levels(
    sample: ModelMatrix, candidates: Candidates, clusters: Indices | None = None
) -> Iterator[Level]:
    """The levels that a resample could miss, in every term whose columns hold only 0 and 1."""

    def units(rows: Indices) -> int:
        return len(rows) if clusters is None else len(np.unique(clusters[rows]))

    for term, columns in enumerate(candidates.columns):
        reference = np.ones(sample.n, bool)
        levels = []
        for j in columns:
            ones = sample.columns[j] == 1
            if not np.array_equal(ones, sample.columns[j]):
                break
            reference &= ~ones
            levels.append(Level(term, np.flatnonzero(ones), (j,)))
        else:
            levels.append(Level(term, np.flatnonzero(reference), columns))
            yield from (level for level in levels if 0 < units(level.rows) <= RARE_ROWS)


def blank_lost_levels(slopes: Floats, levels: Iterable[Level], present: Mask, terms: Mask) -> Mask:
    """Set to NaN the chosen slopes that refer to a level their resample lacks, and say which lack any."""
    lost_any = np.zeros(len(slopes), bool)
    for level in levels:
        lost = level.is_lost(present)
        slopes[np.flatnonzero(lost & terms[:, level.term])[:, None], level.columns] = np.nan
        lost_any |= lost
    return lost_any


def take_winners(
    models: TermTester,
    resamples: Iterable[Resample],
    winner: Callable[[Resample, SearchRules], Generator[None, None, Subset | None]],
    rules: SearchRules,
) -> Generator[None, None, Mask]:
    """Move each model to its best subset, and say which had one."""
    terms, found = np.zeros_like(models.terms), np.zeros(len(models.terms), bool)
    # A time limit would make the result depend on the machine.
    rules = replace(rules, winner_only=True, time_limit=None)
    for i, resample in enumerate(resamples):
        yield
        if best := (yield from winner(resample, rules)):
            terms[i, list(best.terms)] = found[i] = True
    models.become(terms)
    return found


def last_winner(search: Iterable[Search], rules: SearchRules) -> Generator[None, None, Subset | None]:
    """Follow a search to its end, pausing at each report."""
    for progress in search:
        best = progress.winners.get(rules.criterion)
        yield
    return best
