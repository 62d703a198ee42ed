"""Correlations among numeric columns, each pair on its own complete rows."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import require_ordinary_size, values_at
from regdesk.analysis.design.coding import transformed
from regdesk.analysis.design.rows import inclusion_of, require_readable
from regdesk.analysis.models.interface import require_confidence
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Dataset, Kind
from regdesk.engine.correlation import Correlation, correlate_all
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import FamilyName, ModelSpec, Project
from regdesk.project.terms import Part
from regdesk.project.usable import why_unusable

MAX_VARIABLES = 200


@dataclass(frozen=True, eq=False)
class Correlations:
    """`values` holds each variable at `rows`, with NaN for gaps."""

    columns: tuple[str, ...]
    rows: Indices
    values: Mapping[str, Floats]
    pairs: Mapping[tuple[str, str], Correlation]


def correlated_variables(data: Dataset, spec: ModelSpec) -> list[Part]:
    """The model's numeric variables, or before there are two of those, all usable numeric columns."""
    # A censored time or an event has no correlation worth the name.
    linear = spec.outcome(data).family is FamilyName.LINEAR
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
    found = correlate_all(list(values.values()), project.conventions.level)
    pairs = dict(zip(itertools.combinations(values, 2), found, strict=True))
    return Correlations(columns, rows, values, pairs)
