"""Which gaps imputation fills, and which models share their imputations."""

from collections.abc import Iterable

from regdesk.arrays import Mask
from regdesk.data import stacks
from regdesk.data.dataset import Column
from regdesk.data.inclusion import Inclusion, include
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import columns_of


def has_gaps(project: Project, spec: ModelSpec) -> bool:
    """Whether any of a model's predictors lacks a value in any row."""
    return any(project.data[name].missing.any() for name in columns_of(spec.predictors))


def original_cases(project: Project, rules: Iterable[str] = ()) -> Inclusion:
    """The cases that the exclusions and these rules keep. The copies in a stacked file are no cases."""
    inclusion = include(project.data, project.excluded)
    if project.imputed:
        inclusion = stacks.among_originals(inclusion, project.data[project.imputed])
    for rule in rules:
        inclusion = inclusion.narrowed(rule, project.data)
    return inclusion


def unfilled(project: Project, spec: ModelSpec, column: Column) -> Mask:
    """The gaps of a predictor that cost the model their rows."""
    if project.imputed:
        return stacks.unfilled(project.data[project.imputed], column)
    return column.missing & (spec.imputation is None)


def imputed_beside(project: Project, spec: ModelSpec) -> tuple[Model, ...]:
    """The other models whose variables this one's imputation uses, stripped of all but what they fit."""
    peers = project.peers(Model(spec)) if spec.imputation else ()
    return tuple(Model(each.spec, id=each.id) for each in peers if each.spec.imputation and each.spec != spec)
