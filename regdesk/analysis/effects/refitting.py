"""Refitting a model with one of its variables in another form, or without it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regdesk.analysis.design.building import build_design
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.data.dataset import Column
from regdesk.project.terms import Term


def refit_with(fit: FittedModel, column: Column, terms: Sequence[Term], rows: Indices) -> FittedModel:
    """The column takes the place of the one of its name.

    A factor's levels may stand in for the intercept, which must not be lost when the factor is.
    """
    design = fit.design
    data = design.data
    unchanged = column is data[column.name] or column.name not in design.values
    if unchanged and tuple(terms) == design.terms and len(rows) == design.n:
        return fit
    data = data.with_column(column)
    spec = replace(fit.spec, intercept=True) if design.coding.cell_means_term else fit.spec
    return fit.fit(
        build_design(data, spec, terms, rows, references=design.coding.references), fit.conventions
    )


def distinct(terms: Iterable[Term]) -> list[Term]:
    """Each once, however it is spelt, and without the constant."""
    return list({term.identity: term for term in terms if term.parts}.values())
