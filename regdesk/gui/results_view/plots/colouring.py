"""A figure whose cases are coloured by a variable."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.data.dataset import Column, Dataset, Factor, Kind
from regdesk.data.formulas.grouping import cut, quantile_cuts
from regdesk.data.outcomes import codes_of
from regdesk.document.figure import Figure, Mark, Points
from regdesk.gui.results_view.plots.cases import are_cases
from regdesk.i18n import _
from regdesk.records.figures import LegendPlace
from regdesk.report import names

MOST_COLOURS = 7


def colourable(data: Dataset) -> list[Column]:
    """Numbers, and categories with no more levels than there are colours."""
    return [
        column
        for column in data.columns
        if column.kind is Kind.NUMERIC
        or (column.kind is Kind.FACTOR and 0 < len(codes_of(column)) <= MOST_COLOURS)
    ]


def coloured(figure: Figure, column: Column) -> Figure:
    """The figure with its cases coloured by the column, in colours that none of its curves has."""
    factor = _groups(column)
    first = 1 + max((m.group for m in figure.marks if m.group is not None and not are_cases(m)), default=-1)

    def split(mark: Mark) -> Iterator[Mark]:
        whole = (mark.population or mark) if isinstance(mark, Points) else None
        if whole is None or whole.rows is None:
            yield mark
            return
        codes = factor.codes[whole.rows]
        for code, level in [*enumerate(factor.levels), (-1, _("Missing"))]:
            if (own := codes == code).any():
                label, group = names.legend(column, level), first + code if code >= 0 else None
                yield Points(whole.x[own], whole.y[own], whole.rows[own], label=label, group=group)

    plots = (p and replace(p, marks=tuple(each for m in p.marks for each in split(m))) for p in figure.plots)
    look = replace(figure.look, greyscale=False)
    return replace(figure, plots=tuple(plots), legend=LegendPlace.ABOVE, look=look)


def _groups(column: Column) -> Factor:
    """The column's levels. A number with many values is cut near its quartiles."""
    values = column.values[~np.isnan(column.values)]
    if column.kind is Kind.FACTOR or not len(values) or 0 < len(codes_of(column)) <= MOST_COLOURS:
        return column.factor
    points = sorted({float(f"{point:.3g}") for point in quantile_cuts(values, 4)} or {values[0]})
    levels = cut(column.values, points)
    return Factor(levels.codes, levels.names)
