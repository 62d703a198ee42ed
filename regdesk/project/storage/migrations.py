"""Bringing a project of an earlier version up to this one, with nothing lost."""

from dataclasses import replace
from typing import Any

from regdesk.data.dataset import Column, Kind
from regdesk.data.level_order import MAX_ORDERED
from regdesk.project.specification import FamilyName, Project
from regdesk.project.storage.codec import Malformed

# Sections of version 1, with the others that now hold some of their tables.
_SPLIT_SECTIONS = {"variables": ("describe", "univariable"), "model": ("details",), "intervals": ("figures",)}


def manifest_from_version_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held one model in `spec`, and in that the terms of a pinned one."""
    spec = manifest.pop("spec", {})
    if not isinstance(spec, dict):
        raise Malformed("spec")

    def taken(*keys: str) -> dict[str, Any]:
        return {key: spec.pop(key) for key in keys if key in spec}

    conventions, pinned = taken("level", "aic_form"), spec.pop("pinned", None)
    queries = taken("tests", "points", "along", "held", "expectations", "important")
    models = [{**taken("resamples", "seed"), "spec": spec, "queries": queries}]
    if pinned is not None:
        alike = {key: spec[key] for key in ("response", "weights", "intercept", "robust") if key in spec}
        # It goes first, since a report is about the last model.
        models.insert(0, {"id": 2, "spec": alike | {"predictors": pinned}})
    return manifest | {"models": models, "conventions": conventions}


def project_from_version_1(project: Project) -> Project:
    """Every model was linear, also where the response has two values. An omitted section's parts stay out."""
    models = (
        model
        if model.spec.outcome(project.data).family is FamilyName.LINEAR
        else replace(model, spec=replace(model.spec, family=FamilyName.LINEAR))
        for model in project.models
    )
    omitted = project.report.omitted
    offshoots = (key for old in omitted for key in _SPLIT_SECTIONS.get(old, ()))
    return replace(
        project, models=tuple(models), report=replace(project.report, omitted=(*omitted, *offshoots))
    )


def column_from_version_1(column: Column) -> Column:
    """Version 1 knew no scales. Its order is kept as the user's, so that no reference level moves."""
    if column.kind is not Kind.FACTOR or len(column.texts) > MAX_ORDERED:
        return column
    levels = column.factor_by_code_point().levels
    return column if levels == column.factor.levels else replace(column, order=levels)


def manifest_from_version_2(manifest: dict[str, Any]) -> dict[str, Any]:
    """Version 2 took one level for the event."""
    models = manifest.get("models")
    for model in models if isinstance(models, list) else ():
        match model:
            case {"spec": {"event": event} as spec}:
                del spec["event"]
                spec["events"] = [] if event is None else [event]
    return manifest
