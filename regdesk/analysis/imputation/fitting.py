"""Fitting a model to its imputed sets if it has any, and to the complete cases beside them."""

from collections.abc import Sequence

from regdesk.analysis.design.building import build_design
from regdesk.analysis.design.imputed import imputed_designs
from regdesk.analysis.imputation.sets import Imputations
from regdesk.analysis.imputation.stacked import read_stack
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.terms import Term


def imputations_of(project: Project, spec: ModelSpec, validating: bool = False) -> Imputations | None:
    """None if the model has none."""
    return read_stack(project, project.imputed, spec.columns) if project.imputed else None


def fit_model(project: Project, spec: ModelSpec, terms: Sequence[Term], rows: Indices) -> FittedModel:
    imputations = imputations_of(project, spec)
    if imputations is None:
        design = build_design(project.data, spec, terms, rows)
        return IMPLEMENTATIONS[design.family].model.fit(design, project.conventions)
    designs = imputed_designs(project.data, imputations.sets, spec, terms, rows)
    own = IMPLEMENTATIONS[designs[0].family]
    return own.pooled.fit_each(own.model, designs, project.conventions, imputations)
