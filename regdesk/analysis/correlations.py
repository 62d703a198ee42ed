"""Correlations among numeric columns, each pair on its own complete rows."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.coding import transformed
from regdesk.analysis.design.numbers import require_ordinary_size, values_at
from regdesk.analysis.design.rows import inclusion_of, require_readable
from regdesk.analysis.models.refusals import require_confidence
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Dataset, Kind
from regdesk.engine.correlation import Correlation, correlate_all, correlate_ranks
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.terms import Part
from regdesk.project.usable import why_unusable

MAX_VARIABLES = 200
# Pairs times rows.
MOST_RANKED = 20_000_000


@dataclass(frozen=True, eq=False)
class Correlations:
    """`values` holds each variable at `rows`, with NaN for gaps. `pairs` are Spearman's or Pearson's."""

    columns: tuple[str, ...]
    rows: Indices
    values: Mapping[str, Floats]
    pairs: Mapping[tuple[str, str], Correlation]
    spearman: bool
    level: float

    def by_other_method(self) -> list[Correlation] | None:
        """None where ranks that were not asked for would take long."""
        if not self.spearman and len(self.pairs) * len(self.rows) > MOST_RANKED:
            return None
        return (correlate_all if self.spearman else correlate_ranks)(list(self.values.values()), self.level)


def described_numbers(project: Project, spec: ModelSpec) -> list[Part]:
    """The numbers among the variables that the user chose to describe, if any were chosen."""
    table = project.table
    if not table.variables:
        return correlated_variables(project.data, spec)
    names = dict.fromkeys(filter(None, (table.response, *table.variables)))
    return [Part(name) for name in names if project.data[name].kind is Kind.NUMERIC]


def correlated_variables(data: Dataset, spec: ModelSpec) -> list[Part]:
    """The model's numeric variables, or before there are two of those, all usable numeric columns."""
    # A censored time or an event has no correlation worth the name.
    linear = spec.outcome_in(data).family.least_squares
    terms = ([spec.response] if spec.response and linear else []) + list(spec.predictors)
    parts = dict.fromkeys(Part(part.column, part.transform) for term in terms for part in term.parts)
    numeric = [part for part in parts if data[part.column].kind is Kind.NUMERIC]
    if len(numeric) > 1 or not linear:
        return numeric
    return [
        Part(c.name)
        for c in data.columns
        if c.kind is Kind.NUMERIC and not c.counts and why_unusable(c, data) is None
    ]


def correlations(project: Project, variables: Sequence[Part]) -> Correlations:
    if len(variables) < 2:
        raise InputError(_("A correlation needs at least two numeric columns."))
    if len(variables) > MAX_VARIABLES:
        message = _("{count} variables are too many to correlate; the limit is {most}. Choose fewer.")
        raise InputError(message.format(count=len(variables), most=MAX_VARIABLES))
    require_confidence(project.conventions.level)
    columns = tuple(dict.fromkeys(part.column for part in variables))
    require_answers(project, columns)
    inclusion = inclusion_of(project)
    rows = inclusion.cases()
    values = {}
    for part in variables:
        column = project.data[part.column]
        require_readable(project, column.name, inclusion.rows)
        if column.kind is not Kind.NUMERIC:
            raise InputError(_("{name} is categorical, so it has no correlation.").format(name=column.name))
        numbers = values_at(column, rows)
        values[str(part)] = transformed(numbers, part.transform)
        if np.any(~np.isfinite(values[str(part)]) & ~np.isnan(numbers)):
            raise InputError(
                _("{term} is undefined for some values of {name}.").format(term=part, name=column.name)
            )
        require_ordinary_size(values[str(part)][~np.isnan(numbers)], part)
    spearman, level = project.table.spearman, project.conventions.level
    found = (correlate_ranks if spearman else correlate_all)(list(values.values()), level)
    pairs = dict(zip(itertools.combinations(values, 2), found, strict=True))
    return Correlations(columns, rows, values, pairs, spearman, level)
