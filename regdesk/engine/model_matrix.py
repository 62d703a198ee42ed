"""The numbers that a model is fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class ModelMatrix:
    """Complete rows of a design, kept as separate columns so that large data are never copied whole.

    Indicator columns may be boolean. The intercept has no column. `remainders[j]` is what rounding to
    doubles took from column j, for powers and products. Imputed sets that are stacked are `copies` of the
    same cases, one after another.
    """

    columns: tuple[Floats | Mask, ...]
    y: Floats
    weights: Floats | None = None
    intercept: bool = True
    remainders: Mapping[int, Floats] = field(default_factory=dict)
    copies: int = 1

    @classmethod
    def stacked(cls, sets: Sequence["ModelMatrix"]) -> "ModelMatrix":
        first, columns = sets[0], zip(*(each.columns for each in sets), strict=True)
        weights = None if first.weights is None else np.tile(first.weights, len(sets))
        y = np.tile(first.y, len(sets))
        return cls(tuple(map(np.concatenate, columns)), y, weights, first.intercept, copies=len(sets))

    @property
    def n(self) -> int:
        return len(self.y)

    def centre(self) -> Floats:
        """What centring takes from a row of [1 X y]: the weighted means, or nothing without an intercept."""
        centre = np.zeros(len(self.columns) + 2)
        if self.intercept:
            centre[1:] = [np.average(column, weights=self.weights) for column in (*self.columns, self.y)]
        return centre

    def take(self, rows: Indices | Mask) -> "ModelMatrix":
        return ModelMatrix(
            tuple(column[rows] for column in self.columns),
            self.y[rows],
            None if self.weights is None else self.weights[rows],
            self.intercept,
            {j: remainder[rows] for j, remainder in self.remainders.items()},
            self.copies,
        )

    def keep(self, columns: Sequence[int]) -> "ModelMatrix":
        remainders = {new: self.remainders[old] for new, old in enumerate(columns) if old in self.remainders}
        return replace(self, columns=tuple(self.columns[j] for j in columns), remainders=remainders)

    def within(self, groups: Indices, informative: Mask) -> "ModelMatrix":
        """Each column with its overall mean in every group, and constant where it is not `informative`."""
        _names, first, groups, sizes = np.unique(
            groups, return_index=True, return_inverse=True, return_counts=True
        )

        def centred(column: Floats) -> Floats:
            # From a member's value first, which leaves exact zeros where the column is constant.
            gaps = (column - column[first][groups]) * informative
            return np.asarray(gaps - (np.bincount(groups, gaps) / sizes)[groups] + column.mean())

        return replace(
            self, columns=tuple(centred(each.astype(float)) for each in self.columns), remainders={}
        )

    def joined(self, other: "ModelMatrix") -> "ModelMatrix":
        """With another's columns after its own."""
        later = {len(self.columns) + j: remainder for j, remainder in other.remainders.items()}
        return replace(self, columns=self.columns + other.columns, remainders={**self.remainders, **later})

    def block(self, rows: slice = slice(None)) -> Floats:
        """A new matrix [1 X y] of these rows, unweighted. The ones are there with or without an intercept."""
        y = self.y[rows]
        block = np.empty((len(y), len(self.columns) + 2), order="F")
        block[:, 0] = 1
        for j, column in enumerate(self.columns, start=1):
            block[:, j] = column[rows]
        block[:, -1] = y
        return block

    def centred_block(self, rows: slice, centre: Floats) -> Floats:
        """`block(rows)` less the centre, which makes room for the remainders."""
        block = self.block(rows)
        block -= centre
        for j, remainder in self.remainders.items():
            block[:, j + 1] += remainder[rows]
        return block

    def remainder_block(self, rows: slice) -> Floats:
        """What rounding took from `block(rows)`."""
        block = np.zeros((len(self.y[rows]), len(self.columns) + 2), order="F")
        for j, remainder in self.remainders.items():
            block[:, j + 1] = remainder[rows]
        return block
