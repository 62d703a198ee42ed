"""What is to be imputed, and from what. A gap is filled by naming its donor: a row that has the value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.imputation.outcomes import Event, Measurement, Outcome

ROWS_PER_PREDICTOR = 3
MOST_PREDICTORS = 150
# A value that more than this share of the rows have is a point mass.
POINT_MASS = 0.1


@dataclass(frozen=True, eq=False)
class Variable:
    """A column that is imputed, or that predicts those that are.

    `values` has NaN for a gap. If it has `levels`, they are numbered from 0, and all occur. A variable that
    is constant within subjects has `leaders`: for each row, that of its subject to copy.
    """

    values: Floats
    levels: int = 0
    leaders: Indices | None = None

    @cached_property
    def gaps(self) -> Indices:
        return np.flatnonzero(np.isnan(self.values))

    @cached_property
    def known(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.values))

    @cached_property
    def examples(self) -> Indices:
        """A row of each level or value, in ascending order."""
        return self.known[np.unique(self.values[self.known], return_index=True)[1]]

    @cached_property
    def columns(self) -> Floats:
        """By [column, row], standardized: itself, or an indicator of each level but the first."""
        raw = (self.values == np.arange(1, self.levels)[:, None]) * 1.0 if self.levels else self.values[None]
        return Scale.of(raw[:, self.known]).applied(raw)

    def shifted(self, donors: Indices, shifts: Floats) -> Indices:
        """The rows whose values are nearest to the donors' plus these shifts, which are in SDs.

        This makes a local residual draw (Schenker and Taylor 1996) of a value that occurs. A point mass, such
        as the zeros of pack-years, is neither left nor entered.
        """
        values, rows = self.columns[0], self._continuous
        middles = (values[rows[1:]] + values[rows[:-1]]) / 2
        moved, movable = donors.copy(), self._is_continuous[donors]
        moved[movable] = rows[np.searchsorted(middles, (values[donors] + shifts)[movable])]
        return moved

    @cached_property
    def _is_continuous(self) -> Mask:
        return np.isin(self.values, self.values[self._continuous])

    @cached_property
    def _continuous(self) -> Indices:
        """A row of each value that is no point mass, in ascending order."""
        counts = np.unique(self.values[self.known], return_counts=True)[1]
        return self.examples[counts <= POINT_MASS * len(self.known)]


@dataclass(frozen=True, eq=False)
class Derived:
    """Columns of the analysis model that follow from some variables: a product, a curve or a formula.

    `compute` gives them by [column, case], from the cases' rows and each of the `parents`' donors.
    """

    parents: tuple[int, ...]
    compute: Callable[[Indices, Sequence[Indices]], Floats]


@dataclass(frozen=True, eq=False)
class Problem:
    """The variables, the columns derived from them, and the outcomes, whose likelihoods multiply."""

    variables: tuple[Variable, ...]
    derived: tuple[Derived, ...]
    outcomes: tuple[Outcome, ...]

    @property
    def n(self) -> int:
        return len(self.variables[0].values)

    @cached_property
    def incomplete(self) -> list[int]:
        return [v for v, variable in enumerate(self.variables) if len(variable.gaps)]

    @cached_property
    def outcome_columns(self) -> Floats:
        raw = np.array([column for outcome in self.outcomes for column in outcome.columns if np.ptp(column)])
        return Scale.of(raw := raw.reshape(-1, self.n)).applied(raw)

    @cached_property
    def compatible(self) -> frozenset[int]:
        """The variables that are drawn compatibly with the analysis model.

        A parent of a derived column must be. The outcome as a predictor also leaves a bias in a variable of
        several levels, and in any variable unless the model is linear or logistic in them all. So those are
        drawn compatibly too, if the rows are enough to fit the analysis model.
        """
        parents = frozenset(v for v in self.incomplete if self.derived_from(v))
        if not has_room(sum(len(each.columns) for each in self.variables), self.n):
            return parents
        plain = not parents and len(self.outcomes) == 1 and isinstance(self.outcomes[0], Measurement | Event)
        return frozenset(v for v in self.incomplete if not plain or self.variables[v].levels > 2)

    def derived_from(self, v: int) -> list[int]:
        return [d for d, derived in enumerate(self.derived) if v in derived.parents]


@dataclass(frozen=True, eq=False)
class Scale:
    """The means and SDs of some columns."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, columns: Floats) -> "Scale":
        """They are by [column, row]."""
        finite = np.where(np.isfinite(columns), columns, 0)
        varies = np.ptp(finite, axis=1, keepdims=True) > 0
        return cls(finite.mean(axis=1, keepdims=True), np.where(varies, finite.std(axis=1, keepdims=True), 1))

    def applied(self, columns: Floats) -> Floats:
        """A value that is undefined stands at the mean."""
        return np.where(np.isfinite(columns), (columns - self.centre) / self.spread, 0)


def has_room(predictors: int, rows: int) -> bool:
    """Whether a regression on so many rows can use them all."""
    return predictors <= min(rows // ROWS_PER_PREDICTOR, MOST_PREDICTORS)
