"""Fitting a model: to its imputed sets if it has any, and else to the data."""

from collections.abc import Iterator, Sequence

from regdesk.analysis.design.building import build_design
from regdesk.analysis.design.imputed import imputed_designs
from regdesk.analysis.imputation.chained import chained, imputing
from regdesk.analysis.imputation.plan import Plan
from regdesk.analysis.imputation.sets import Imputations
from regdesk.analysis.imputation.stacked import read_stack
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.pooled import Pooled
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Indices
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.terms import Term


def imputations_of(project: Project, spec: ModelSpec, validating: bool = False) -> Imputations | None:
    """The imputations of the development or the validation rows. None if nothing is imputed."""
    if project.imputed:
        return read_stack(project, project.imputed, spec.columns)
    if spec.imputation is None:
        return None
    plan = Plan(project, spec, validating)
    require_answers(project, plan.auxiliary)
    return chained(plan)


def imputations_behind(fit: FittedModel) -> Imputations | None:
    """The imputations that a fit is pooled over, if it is."""
    return fit.source if isinstance(fit, Pooled) and isinstance(fit.source, Imputations) else None


def impute_ahead(project: Project, spec: ModelSpec) -> Iterator[float]:
    """The share done, again and again. Once it has ended, a fit of the model waits for no imputation."""
    if spec.imputation and spec.response and not project.imputed:
        require_answers(project, spec.columns, [spec])
        yield from imputing(Plan(project, spec))


def fit_model(project: Project, spec: ModelSpec, terms: Sequence[Term], rows: Indices) -> FittedModel:
    imputations = imputations_of(project, spec)
    if imputations is None:
        design = build_design(project.data, spec, terms, rows)
        return IMPLEMENTATIONS[design.family].model.fit(design, project.conventions)
    designs = imputed_designs(project.data, imputations.sets, spec, terms, rows)
    own = IMPLEMENTATIONS[designs[0].family]
    return own.pooled.fit_each(own.model, designs, project.conventions, imputations)
