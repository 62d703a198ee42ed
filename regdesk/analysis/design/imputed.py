"""One model's design in each of several imputed sets, all coded alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.analysis.design.building import MAX_DESIGN_CELLS, Design, build_design
from regdesk.analysis.design.coding import Coding, transformed
from regdesk.analysis.design.numbers import require_defined
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, Dataset
from regdesk.engine.splines import place_knots
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Part, Term


def imputed_designs(
    observed: Dataset,
    sets: Sequence[Dataset],
    spec: ModelSpec,
    terms: Sequence[Term],
    rows: Indices,
    selecting: bool = False,
    references: Mapping[str, str] | None = None,
) -> list[Design]:
    """The design in each imputed set.

    Knots are those of the observed values. Where no term has a gap, one design stands for all.
    """
    first = build_design(sets[0], spec, terms, rows, selecting, references)
    rows, coding = first.rows, first.coding
    imputed = [name for name in first.values if observed[name].missing[rows].any()]
    if len(sets) * len(rows) * coding.width > MAX_DESIGN_CELLS:
        message = _(
            "{m} imputations of {rows:,} rows and {count} coefficients would not fit in memory. Use fewer"
            " imputations or predictors."
        )
        raise InputError(message.format(m=len(sets), rows=len(rows), count=coding.width), field="imputation")
    levels = {name: _levels([data[name] for data in sets], rows) for name in imputed if name in coding.levels}
    knots = {
        part: found if len(found := observed_knots(part, observed[part.column].values[rows])) > 2 else own
        for part, own in coding.knots.items()
        if part.column in imputed
    }
    coding = replace(coding, levels={**coding.levels, **levels}, knots={**coding.knots, **knots})

    def design_in(data: Dataset) -> Design:
        if not imputed:
            return replace(first, data=data)
        values = {**first.values, **{name: _values(data[name], coding, rows) for name in imputed}}
        columns, remainders = coding.encode(values)
        sample = replace(first.sample, columns=columns, remainders=remainders)
        return replace(first, data=data, coding=coding, values=values, sample=sample)

    return [design_in(data) for data in sets]


def _levels(columns: Sequence[Column], rows: Indices) -> tuple[str, ...]:
    """The levels that occur in these rows of any of the columns."""
    factors = sorted((column.factor for column in columns), key=lambda factor: -len(factor.levels))
    occurring = {
        each.levels[code] for each in factors for code in np.flatnonzero(np.bincount(each.codes[rows]))
    }
    return tuple(dict.fromkeys(level for each in factors for level in each.levels if level in occurring))


def observed_knots(part: Part, values: Floats) -> tuple[float, ...]:
    known = transformed(values[~np.isnan(values)], part.transform)
    return place_knots(known, part.knots) if len(known) else ()


def _values(column: Column, coding: Coding, rows: Indices) -> NDArray[Any]:
    if column.name in coding.levels:
        places = {level: place for place, level in enumerate(coding.levels[column.name])}
        return np.array([places.get(level, -1) for level in column.factor.levels])[column.factor.codes[rows]]
    for part in coding.parts_of(column.name):
        require_defined(column, part, rows, "predictors")
    return column.values[rows]
