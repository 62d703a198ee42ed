"""Which columns can be predictors without the user asking for them by name."""

from dataclasses import replace
from enum import StrEnum

from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import is_identifier
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term


class Unusable(StrEnum):
    """Why a column is never a predictor unless the user asks for it."""

    IDENTIFIER = "identifier"
    DATE = "date"
    EMPTY = "empty"


def why_unusable(column: Column, data: Dataset) -> Unusable | None:
    if column.kind is Kind.DATE:
        return Unusable.DATE
    if column.missing.all():
        return Unusable.EMPTY
    return Unusable.IDENTIFIER if is_identifier(column, data) else None


def usable_predictors(data: Dataset, spec: ModelSpec) -> tuple[Term, ...]:
    """Every usable column but the counts, the outcome, the weights, the clusters and their sources."""
    taken = sources(data, replace(spec, predictors=()).columns)
    free = (c for c in data.columns if c.name not in taken and not c.counts)
    return tuple(Term.of(c.name) for c in free if not why_unusable(c, data))


def unused_columns(data: Dataset, spec: ModelSpec) -> dict[str, Unusable]:
    """The unusable columns that the user has not put in the model all the same."""
    used = set(spec.columns)
    return {c.name: why for c in data.columns if c.name not in used and (why := why_unusable(c, data))}
