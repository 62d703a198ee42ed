"""Keeping formulas and computed columns true when a column's levels get new names."""

from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.data.computed import in_order
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.formulas import rewriting
from regdesk.data.formulas.evaluation import evaluate_column
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.levels import find_level, in_place, renamed_levels
from regdesk.errors import InputError


class Relabelling:
    """New names for one column's levels, followed through the computed columns.

    `data` is the table `before`, once one column has its new labels and the computed ones have followed.

    `names` gives the new names of the levels, for each column that has any.
    """

    def __init__(self, before: Dataset, column: Column) -> None:
        self.before, self.data = before, before.with_column(column)
        self.names = {column.name: renamed_levels(before[column.name], column)}
        # Merging or splitting levels is meant to change results.
        self._regroups = not _same_groups(before[column.name], column)
        for name in in_order(before, ()):
            if not self.names.keys().isdisjoint(columns_in(before[name].formula)):
                self.data = self.data.with_column(self._followed(before[name]))

    def level(self, name: str, typed: str) -> str:
        """What a typed level of this column is called now."""
        return self.names[name].get(find_level(self.before[name], typed) or "", typed)

    def formula(self, formula: str) -> str:
        """The formula with the new names, or with the old where the new would change its result."""
        followed, columns = formula, [name for name in columns_in(formula) if name in self.names]
        for name in columns:
            followed = rewriting.relabelled(followed, name, partial(self.level, name))
        if not columns or self._regroups or (old := _result(formula, self.before)) is None:
            return followed
        new = _result(followed, self.data)
        if (
            new is not None
            and np.array_equal(old.numbers, new.numbers, equal_nan=True)
            and (old.kind is Kind.NUMERIC or _same_groups(old, new))
        ):
            return followed
        for name in columns:
            if old_names := {now: was for was, now in self.names[name].items() if now != was}:
                formula = rewriting.under_old_names(formula, name, old_names)
        return formula

    def _followed(self, column: Column) -> Column:
        """The computed column, whose own labels, order and reference follow the levels that it passes on."""
        formula = self.formula(column.formula)
        old, new = _result(column.formula, self.before), _result(formula, self.data)
        if old is None or new is None or not old.kind is new.kind is Kind.FACTOR:
            return replace(column, formula=formula)
        cells = renamed_levels(old, new)
        old = replace(column, text_codes=old.text_codes, texts=old.texts)
        new = replace(
            column,
            formula=formula,
            text_codes=new.text_codes,
            texts=new.texts,
            computation=new.computation,
            labels={cells.get(cell, cell): label for cell, label in column.labels.items()},
            missing_codes=frozenset(cells.get(cell, cell) for cell in column.missing_codes),
        )
        if not self._regroups and not _same_groups(old, new):
            new = replace(new, labels={now: column.labels.get(was, was) for was, now in cells.items()})
        self.names[column.name] = names = renamed_levels(old, new)
        return in_place(old, new, (*names.values(), *new.factor.levels))


def _result(formula: str, data: Dataset) -> Column | None:
    blank = Column("", Kind.NUMERIC, np.empty(0), formula=formula)
    try:
        return evaluate_column(blank, data, np.arange(data.rows))
    except InputError:
        return None


def _same_groups(old: Column, new: Column) -> bool:
    first, second = old.factor.codes, new.factor.codes
    pairs = first.astype(np.int64) * (len(new.factor.levels) + 1) + second
    return len(np.unique(pairs)) == len(np.unique(first)) == len(np.unique(second))
