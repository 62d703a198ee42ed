"""Screening by pooled tests: those of entering each term beside only its parents."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import numpy as np

from regdesk.arrays import Indices, spans
from regdesk.engine.imputation.selection.reselection import PooledReselection
from regdesk.engine.selection.pausing import pausing
from regdesk.engine.selection.univariable import Screener, Tests
from regdesk.records.rules import Candidates

# So many terms are tested with one setting up.
TERMS_AT_ONCE = 12


class PooledScreener(Screener):
    """Univariable tests, pooled over the imputed sets.

    `among` sets up the sets with only these terms, as these candidates.
    """

    def __init__(
        self,
        candidates: Candidates,
        n: int,
        cost: float,
        among: Callable[[list[int], Candidates], PooledReselection],
    ) -> None:
        super().__init__(candidates, n, cost)
        self._among = among

    def tests(self, rows: Indices) -> Generator[float, None, Tests]:
        found, done = Tests.undefined((len(rows), len(self._candidates.columns))), 0
        for parents, terms in self._groups():
            used = sorted({*parents, *terms})
            own = replace(self._candidates, forced=parents).among(used)
            sets, places = self._among(used, own), np.searchsorted(used, terms)
            usable = np.flatnonzero(sets.members[0].is_informative(rows))
            for part in spans(len(usable), max(1, sets.batch // len(sets.members))):
                share, at = done / len(self._candidates.columns), (usable[part, None], terms)
                eligible = np.ones((len(usable[part]), len(used)), bool)
                models = yield from pausing(sets.tester(rows[usable[part]], eligible), lambda _pause: share)  # noqa: B023
                tests = models.entries()
                statistic, p = np.where(tests.defined, [tests.statistic, tests.p()], np.nan)
                for whole, each in zip(found, (tests.df, statistic, p, tests.wald), strict=True):
                    whole[at] = each[:, places]
            done += len(terms)
        return found

    def _groups(self) -> Iterator[tuple[frozenset[int], list[int]]]:
        by_parents: dict[frozenset[int], list[int]] = {}
        for term, parents in enumerate(self._candidates.parents):
            by_parents.setdefault(parents, []).append(term)
        for parents, terms in by_parents.items():
            yield from ((parents, terms[part]) for part in spans(len(terms), TERMS_AT_ONCE))
