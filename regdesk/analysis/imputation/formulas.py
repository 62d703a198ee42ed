"""Computed columns, worked out from imputed parts with the cuts and means of the observed values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Indices
from regdesk.caching import cached_method
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.formulas.evaluation import evaluate_column, uses_sample
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.inclusion import include
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project


@dataclass(frozen=True, eq=False)
class Formulas:
    """A project's formulas in the `rows` that are imputed. The `outcome_columns` never are."""

    project: Project
    rows: Indices
    outcome_columns: frozenset[str]

    @cached_method
    def parts_of(self, name: str) -> tuple[str, ...]:
        """The variables that stand for a column in the imputation: its formula's, or else itself.

        A column is itself imputed if it has gaps that imputing its parts would not fill.
        """
        data = self.project.data
        column, gaps = data[name], data[name].missing[self.rows]
        if not (column.formula and gaps.any()):
            return (name,)
        named = [data[each] for each in columns_in(column.formula)]
        if (unexplained := gaps & ~np.any([each.missing[self.rows] for each in named], axis=0)).any():
            if column.computation and column.computation.undefined:
                raise undefined(name, int(self.rows[unexplained.argmax()]))
            return (name,)
        if any(each.kind is Kind.DATE or each.name in self.outcome_columns for each in named):
            return (name,)
        return tuple(dict.fromkeys(part for each in named for part in self.parts_of(each.name)))

    def is_passive(self, name: str) -> bool:
        """Whether it is computed from imputed parts."""
        return self.parts_of(name) != (name,)

    def computed(self, name: str, rows: Indices, donors: Mapping[str, Indices]) -> Column:
        """A computed column in copies of these data rows, whose parts take their donors' values.

        The cases are put after the table's rows, so that quantiles and means are taken of those alone.
        """
        data = self.project.data
        table, cases = np.arange(data.rows), data.rows + np.arange(len(rows))
        columns = {part: data[part].take(np.r_[table, donors[part]]) for part in self.parts_of(name)}
        for each in self._steps(name):
            found = evaluate_column(data[each], Dataset(tuple(columns.values())), self._sample(each))
            columns[each] = found.take(np.r_[table, np.where(data[each].missing[rows], cases, rows)])
        return columns[name].take(cases)

    @cached_method
    def _steps(self, name: str) -> list[str]:
        """The passive columns that lead to this one, and then itself."""
        named = columns_in(self.project.data[name].formula)
        earlier = (step for each in named if self.is_passive(each) for step in self._steps(each))
        return [*dict.fromkeys(earlier), name]

    @cached_method
    def _sample(self, name: str) -> Indices:
        project, data = self.project, self.project.data
        if not uses_sample(data[name].formula):
            return np.empty(0, np.intp)
        rules = (rule for rule in project.sample_rules if name not in sources(data, columns_in(rule)))
        return include(data, project.excluded, rules).cases()


def undefined(name: str, row: int) -> InputError:
    message = _(
        "{name}, row {row}: the formula has no result, as for the log of 0, and that is no gap to impute."
        " Change the formula, or exclude the row."
    )
    return InputError(message.format(name=name, row=row + 1), field="imputation", cell=(name, row))
