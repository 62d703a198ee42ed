"""Refitting a model with one of its variables in another form."""

from collections.abc import Sequence
from dataclasses import replace

from regdesk.analysis.design.building import build_design
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.data.dataset import Column
from regdesk.project.terms import Term


def refit_with(fit: FittedModel, column: Column, terms: Sequence[Term], rows: Indices) -> FittedModel:
    """The column takes the place of the one of its name."""
    data = fit.design.data
    data = replace(data, columns=tuple(column if each.name == column.name else each for each in data.columns))
    return fit.fit(build_design(data, fit.spec, terms, rows), fit.conventions)
