"""Resampling a selection with only a few of the imputed sets at a time."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from regdesk.arrays import Floats, Indices
from regdesk.engine.selection.stability import Reselector, Selections

# Many resamples average the imputations' noise away, so each needs only so many sets.
SETS_PER_RESAMPLE = 5
# Batches are no larger, so that the groups of sets get their turns.
LARGEST_BATCH = 64


@dataclass(eq=False)
class InTurns:
    """A reselector that gives each batch of resamples to one group of the imputed sets.

    `whole` has all the sets, and each of the `groups` a few. A batch's own rows decide which it gets.
    """

    whole: Reselector
    groups: Sequence[Reselector]

    def __post_init__(self) -> None:
        self.n, self.clusters, self.candidates = self.whole.n, self.whole.clusters, self.whole.candidates
        self.batch = min(LARGEST_BATCH, self.groups[0].batch)

    def run(self, rows: Indices, validate: bool = False) -> Generator[None, None, Selections]:
        return self.groups[int(rows.sum()) % len(self.groups)].run(rows, validate)

    def full_model(self) -> tuple[Floats, Floats]:
        return self.whole.full_model()

    def performance(self, held_out_error: Floats) -> float:
        return self.whole.performance(held_out_error)

    def seconds_each(self, search_seconds: float) -> float:
        return self.groups[0].seconds_each(search_seconds)
