"""What a selection is asked to do. Terms are known by their positions among the candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count, islice

from regdesk.records.criteria import Criterion

# Values this close, relatively, are tied; a tie favours the term listed first.
TIE = 1e-10


@dataclass(frozen=True)
class Candidates:
    """Each term's design columns, the terms that it needs beside it, and the terms that are always in.

    `parents` is transitive, and `forced` includes the parents of its members.
    """

    columns: tuple[tuple[int, ...], ...]
    parents: tuple[frozenset[int], ...]
    forced: frozenset[int] = frozenset()

    def with_parents(self, terms: Iterable[int]) -> tuple[int, ...]:
        """These, the terms that they need, and the forced ones, in order."""
        terms = set(terms)
        return tuple(sorted(terms.union(self.forced, *(self.parents[term] for term in terms))))

    def columns_of(self, terms: Iterable[int]) -> list[int]:
        return [j for term in terms for j in self.columns[term]]

    def among(self, terms: Sequence[int]) -> "Candidates":
        """Only these, which hold their parents and the forced terms. Terms and columns are numbered anew."""
        places, columns = {term: place for place, term in enumerate(terms)}, count()
        return Candidates(
            tuple(tuple(islice(columns, len(self.columns[term]))) for term in terms),
            tuple(frozenset(places[parent] for parent in self.parents[term]) for term in terms),
            frozenset(places[term] for term in self.forced),
        )


class Ties(StrEnum):
    """How a Cox model treats events at one time."""

    EFRON = "efron"
    BRESLOW = "breslow"


class Direction(StrEnum):
    FORWARD = "forward"
    BACKWARD = "backward"
    STEPWISE = "stepwise"


class StepCriterion(StrEnum):
    P = "p"
    AIC = "aic"
    BIC = "bic"


@dataclass(frozen=True)
class StepRules:
    direction: Direction
    criterion: StepCriterion = StepCriterion.P
    enter: float = 0.05
    remove: float = 0.10
    overall_test: bool = True


@dataclass(frozen=True)
class SearchRules:
    """`best` subsets are kept for each size. None means no limit, and every core."""

    criterion: Criterion = Criterion.ADJ_R2
    best: int = 3
    max_size: int | None = None
    winner_only: bool = False
    time_limit: float | None = None
    threads: int | None = None


@dataclass(frozen=True)
class LassoRules:
    """How the lasso chooses λ.

    `penalty` is λ. Otherwise that has the least cross-validated loss, or is the largest `within_se` of it. No
    `threads` means every core.
    """

    penalty: float | None = None
    within_se: bool = True
    folds: int = 10
    seed: int = 1
    threads: int | None = None
