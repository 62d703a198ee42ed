"""Imputed sets, of which only the imputed cells are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.data.dataset import Dataset
from regdesk.project.terms import Term


@dataclass(frozen=True, eq=False)
class Cells:
    """A column's gaps: their `rows`, and by [imputation, gap] the rows whose values they take."""

    rows: Indices
    donors: Indices


@dataclass(frozen=True, eq=False)
class Imputations:
    """The `m` imputations of a table.

    `cells` is by column. A completed set has the first `length` rows of the `observed` table.
    """

    observed: Dataset
    m: int
    cells: Mapping[str, Cells]
    length: int

    @cached_property
    def sets(self) -> Sequence[Dataset]:
        """The completed tables, which share the columns that have no imputed cell."""
        data = self.observed
        if self.length < data.rows:
            data = replace(
                data, columns=tuple(column.take(np.arange(self.length)) for column in data.columns)
            )
        return [self._completed(data, number) for number in range(self.m)]

    def observed_and_donors(self, name: str, rows: Indices) -> tuple[Indices, Indices]:
        """Among these rows: those with a value of a column, and by [imputation, gap] the others' donors."""
        cells = self.cells[name]
        return rows[~self.observed[name].missing[rows]], cells.donors[:, np.isin(cells.rows, rows)]

    def compatible_with(self, terms: tuple[Term, ...], /) -> "Imputations":
        """Sets that suit a model with these terms too. Those of a file are as they are."""
        return self

    def _completed(self, data: Dataset, number: int) -> Dataset:
        return data.with_columns(self.observed[n].take(self._donor_rows(n, number)) for n in self.cells)

    def _donor_rows(self, name: str, number: int) -> Indices:
        """For each row, that whose value it has in one imputation."""
        rows = np.arange(self.length)
        if cells := self.cells.get(name):
            rows[cells.rows] = cells.donors[number]
        return rows
