"""Edits of a project's list of models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.model_edits import edit_model
from regdesk.project.specification import MAX_MODELS, Model, Project, SelectionSpec
from regdesk.project.terms import Term

# The results that are specified as a model is, and need no fit.
Unfitted = Literal["curves", "markers"]


def add_model(project: Project, model: Model, position: int) -> Project:
    """Insert a copy of the model, with an id of its own and no name."""
    if len(project.models) >= MAX_MODELS:
        raise InputError(_("A project can hold at most {most} models.").format(most=MAX_MODELS))
    copy = replace(model, id=max(each.id for each in project.models) + 1, name="")
    return replace(project, models=(*project.models[:position], copy, *project.models[position:]))


def add_simpler_model(project: Project, model_id: int, terms: Sequence[Term]) -> Project:
    """Just before a model, one that enters these terms and is otherwise fitted alike."""
    model = project.model(model_id)
    spec = replace(model.spec, predictors=tuple(terms), selection=SelectionSpec(), adopted=None)
    return add_model(project, Model(spec), project.models.index(model))


def delete_model(project: Project, model_id: int) -> Project:
    """The last one stays."""
    models = tuple(model for model in project.models if model.id != model_id)
    report = replace(
        project.report, detailed=tuple(each for each in project.report.detailed if each != model_id)
    )
    return replace(project, models=models, report=report) if models else project


def move_model(project: Project, model_id: int, position: int) -> Project:
    models = [model for model in project.models if model.id != model_id]
    models.insert(max(position, 0), project.model(model_id))
    return project if tuple(models) == project.models else replace(project, models=tuple(models))


def rename_model(project: Project, model_id: int, name: str) -> Project:
    """An empty name goes back to the model's position."""
    name = " ".join(name.split())
    if name in (project.name_of(model) for model in project.models if model.id != model_id):
        raise InputError(_("There is already a model named “{name}”.").format(name=name))
    if name == project.name_of(project.model(model_id)):
        return project
    return edit_model(project, model_id, lambda model: replace(model, name=name))


def show_terms(project: Project, terms: Sequence[Term]) -> Project:
    """Choose the terms of the table of models; none means all."""
    report = replace(project.report, shown_terms=tuple(terms))
    return project if report == project.report else replace(project, report=report)


def set_curves(project: Project, curves: Model | None) -> Project:
    return project if curves == project.curves else replace(project, curves=curves)


def set_markers(project: Project, markers: Model | None) -> Project:
    return project if markers == project.markers else replace(project, markers=markers)


def as_only_model(project: Project, part: Unfitted) -> Project:
    """The project whose only model is its survival curves, or its markers."""
    return replace(project, models=(getattr(project, part),))


def edit_as_model(part: Unfitted) -> Callable[..., Project]:
    """What applies an edit of `as_only_model` to the project itself."""

    def apply(project: Project, edit: Callable[[Project], Project]) -> Project:
        if getattr(project, part) is None:
            return project
        edited = edit(as_only_model(project, part))
        own: dict[str, Any] = {part: edited.models[0]}
        return replace(edited, models=project.models, **own)

    return apply
