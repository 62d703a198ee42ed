"""Selection on resamples of the cases, each of which brings its rows in every imputed set."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.caching import cached_property
from regdesk.engine.imputation.pooling import rubin
from regdesk.engine.imputation.selection.estimates import LikelihoodEstimates, LinearEstimates
from regdesk.engine.imputation.selection.wald import PooledWald
from regdesk.engine.likelihood import reselection as likelihood
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.linear import reselection as linear
from regdesk.engine.selection import stepwise
from regdesk.engine.selection.resampling import Level
from regdesk.engine.selection.stability import Selections
from regdesk.records.rules import SearchRules, StepRules
from regdesk.records.selection import Subset

Member = linear.Reselection | likelihood.Reselection


@dataclass(eq=False)
class PooledReselection:
    """A reselector that chooses one model for all the imputed sets.

    `members` refit each set, and the slopes are their means. A search is of the `stacked` sets.
    """

    members: Sequence[Member]
    rules: StepRules | SearchRules | None
    stacked: Member | None = None

    def __post_init__(self) -> None:
        first = self.members[0]
        self.n, self.clusters, self.candidates = first.n, first.clusters, first.candidates
        # Stepping holds every set's fits at once.
        self.batch = max(1, 2 * first.batch // len(self.members)) if self.rules else first.batch

    @cached_property
    def rare_levels(self) -> list[Level]:
        return self.members[0].rare_levels

    def full_model(self) -> tuple[Floats, Floats]:
        estimates, errors = np.swapaxes([member.full_model() for member in self.members], 0, 1)
        pooled = rubin(estimates, errors, self.n)
        return pooled.value, pooled.se

    def performance(self, held_out_error: Floats) -> float:
        return self.members[0].performance(held_out_error)

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        return self.members[0].held_out(rows, eta)

    def seconds_each(self, search_seconds: float) -> float:
        fits = len(self.candidates.columns) ** 2 if isinstance(self.rules, StepRules) else 1
        return search_seconds + len(self.members) * fits * self.members[0].seconds_each(0)

    def tester(
        self, rows: Indices, eligible: Mask, subset_of: Callable[[Iterable[int]], Subset] | None = None
    ) -> Generator[None, None, PooledWald]:
        sets: list[LinearEstimates] = []
        for member in self.members:
            models = yield from member.least_squares(rows, eligible)
            if isinstance(member, likelihood.Reselection):
                sets.append(LikelihoodEstimates(member.design, rows, models))
            else:
                sets.append(LinearEstimates(models))
        return PooledWald(sets, self.candidates, subset_of)

    def run(
        self, rows: Indices, validate: bool = False, eligible: Mask | None = None
    ) -> Generator[None, None, Selections]:
        terms = (
            np.ones((len(rows), len(self.candidates.columns)), bool) if eligible is None else eligible.copy()
        )
        failed = ~self.members[0].is_informative(rows)
        if isinstance(self.rules, StepRules):
            yield from self._step(self.rules, rows, np.flatnonzero(~failed), terms, failed)
        if self.stacked:
            for part in spans(len(rows), self.stacked.batch):
                copies = np.hstack([rows[part] + number * self.n for number in range(len(self.members))])
                found = yield from self.stacked.run(copies)
                terms[part], failed[part] = found.terms, found.failed
        refits = []
        for member in self.members:
            refits.append((yield from member.run(rows, validate, terms)))
        return Selections(
            terms,
            np.mean([each.slopes for each in refits], axis=0),
            reduce(np.logical_or, (each.lost_level for each in refits)),
            reduce(np.logical_or, (each.failed for each in refits), failed),
            np.mean([each.held_out_error for each in refits], axis=0),
        )

    def _step(
        self, rules: StepRules, rows: Indices, some: Indices, terms: Mask, failed: Mask
    ) -> Generator[None, None, None]:
        """In some of the resamples, replace the eligible terms by those selected, or mark a failure."""
        if not len(some):
            return
        try:
            models = yield from self.tester(rows[some], terms[some])
            possible = stepwise.begin(models, rules)
            for _round in stepwise.walk(models, rules):
                yield
            terms[some], failed[some] = models.terms, ~possible
        except NotConverged:
            failed[some] = True
            if len(some) > 1:
                for half in np.array_split(some, 2):
                    yield from self._step(rules, rows, half, terms, failed)
