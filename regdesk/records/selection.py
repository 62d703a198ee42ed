"""What a selection answers. A model is the ascending positions of its terms; its size is its rank, P."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.records.criteria import Criterion
from regdesk.records.inference import JointTest
from regdesk.records.rules import Candidates

Stage = Literal["screening", "compiling", "lasso"]


@dataclass(frozen=True)
class Underway:
    """How far a selection is with work that has no result until it ends."""

    stage: Stage
    share: float


@dataclass(frozen=True)
class Subset:
    """A model and its deviance. For least squares that is the RSS, exactly 0 for an exact fit."""

    terms: tuple[int, ...]
    size: int
    deviance: float


@dataclass(frozen=True)
class Move:
    """The test of entering or removing one term.

    It is NaN for an aliased term (df 0), where no residual df would remain, and where the larger
    model fits exactly. `allowed` is false where hierarchy, forcing, aliasing or the df forbid the move.
    """

    action: Literal["enter", "remove"]
    term: int
    df: int
    statistic: float
    p: float
    allowed: bool


@dataclass(frozen=True)
class Step:
    """The move taken, every move weighed for it, and the model that it led to."""

    move: Move
    weighed: tuple[Move, ...]
    model: Subset


@dataclass(frozen=True)
class StepwiseResult:
    """The steps of a forward, backward or stepwise selection.

    `overall` is backward's step 0, and `excluded` tests each term left out.
    """

    start: Subset
    steps: tuple[Step, ...]
    selected: Subset
    excluded: tuple[Move, ...]
    overall: JointTest | None = None
    stopped_by_overall_test: bool = False


@dataclass(frozen=True)
class Search:
    """The best subsets so far, by size and then deviance. The empty model is not listed, but may win.

    `winners` lacks Cp where it is undefined, and with `winner_only` holds the one criterion asked for.
    `seconds` leaves out compiling.
    """

    subsets: tuple[Subset, ...]
    winners: Mapping[Criterion, Subset]
    proven: bool
    proven_sizes: frozenset[int]
    progress: float
    seconds: float

    def with_each(self, change: Callable[[Subset], Subset]) -> Self:
        winners = {criterion: change(model) for criterion, model in self.winners.items()}
        return replace(self, subsets=tuple(map(change, self.subsets)), winners=winners)


@dataclass(frozen=True, eq=False)
class Screening:
    """Each candidate's univariable test, which is NaN if it has none, and the terms that go on.

    `wald` marks Wald's χ². The others are likelihood-ratio χ², or for least squares F.
    """

    limit: float
    df: Indices
    statistic: Floats
    p: Floats
    wald: Mask
    kept: tuple[int, ...]

    @classmethod
    def of(
        cls, candidates: Candidates, limit: float, df: Indices, statistic: Floats, p: Floats, wald: Mask
    ) -> Self:
        return cls(limit, df, statistic, p, wald, candidates.with_parents(np.flatnonzero(p < limit).tolist()))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The loss at each λ, with its SE. `least` and `within_se` are the places that the rules choose."""

    lambdas: Floats
    loss: Floats
    se: Floats
    least: int
    within_se: int
    folds: int


@dataclass(frozen=True, eq=False)
class LassoPath:
    """The lasso's fits, a row for each λ from the largest. `slopes` are by column, in the data's units.

    `standardized` is by term: the norm of its coefficients on orthonormal columns, with a single one's sign.
    """

    lambdas: Floats
    chosen: int
    intercepts: Floats
    slopes: Floats
    standardized: Floats
    validation: CrossValidation | None

    @property
    def penalty(self) -> float:
        return float(self.lambdas[self.chosen])

    @property
    def terms(self) -> list[int]:
        """Those with any coefficient at the chosen λ."""
        return [int(term) for term in np.flatnonzero(self.standardized[self.chosen])]

    @property
    def sizes(self) -> Indices:
        """How many terms each λ keeps."""
        return np.asarray(np.count_nonzero(self.standardized, axis=1))


@dataclass(frozen=True)
class LassoResult:
    """A lasso's path, and as `selected` the ordinary refit of its terms and their parents."""

    path: LassoPath
    selected: Subset


@dataclass(frozen=True, eq=False)
class Stability:
    """A selection repeated on resamples. Inclusion is by term; the other arrays are by design column.

    `estimate` and `se` are the full model's. An undefined figure is NaN. `models` are the most frequent
    in the subsamples, with their shares. `lost_level` and `failed` count resamples of both kinds.
    `validated` is the family's measure of performance, cross-validated.
    """

    resamples: int
    inclusion_subsample: Floats
    inclusion_bootstrap: Floats
    models: tuple[tuple[tuple[int, ...], float], ...]
    selected_share: float
    estimate: Floats
    se: Floats
    median: Floats
    low: Floats
    high: Floats
    rmsd_ratio: Floats
    relative_bias: Floats
    validated: float
    folds: int
    repeats: int
    lost_level: int
    failed: int
    seconds: float
