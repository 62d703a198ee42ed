"""Refitting a model with one of its variables in another form, or without it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.data.dataset import Column, Kind
from regdesk.project.terms import Term


def refit_with(
    fit: FittedModel, name: str, recode: Callable[[Column], Column], terms: Sequence[Term], rows: Indices
) -> FittedModel:
    """The model of these terms and rows, with the column of that name recoded.

    A factor's levels may stand in for the intercept, which must not be lost when the factor is.
    """
    design = fit.design
    unchanged = name not in design.values or recode(design.data[name]) is design.data[name]
    if unchanged and tuple(terms) == design.terms and len(rows) == design.n:
        return fit
    spec = replace(fit.spec, intercept=True) if design.coding.cell_means_term else fit.spec
    return fit.refit(terms, rows, spec, lambda data: data.with_column(recode(data[name])))


def as_factor(column: Column) -> Column:
    return column if column.kind is Kind.FACTOR else replace(column, kind=Kind.FACTOR)


def distinct(terms: Iterable[Term]) -> list[Term]:
    """Each once, however it is spelt, and without the constant."""
    return list({term.identity: term for term in terms if term.parts}.values())
