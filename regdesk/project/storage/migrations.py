"""Bringing a project of an earlier version up to this one, with nothing lost."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from regdesk.data.blanks import sole_answer
from regdesk.data.dataset import Blank, Column, Kind, is_control, number_text
from regdesk.data.level_order import MAX_ORDERED
from regdesk.data.source import Changes
from regdesk.project.outcomes import Continuous, Survival
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Project
from regdesk.project.storage import version_2
from regdesk.project.storage.codec import Malformed
from regdesk.project.terms import columns_of
from regdesk.rounding import is_inexact

# Sections of versions 1 and 2, with the others that now hold some of their tables.
_SPLIT_SINCE_1 = {"variables": ("describe", "univariable"), "model": ("details",), "intervals": ("figures",)}
_SPLIT_SINCE_2 = {"details": ("forest",), "coefficients": ("wald",)}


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
    models = (replace(model, spec=replace(model.spec, outcome=Continuous())) for model in project.models)
    return replace(project, models=tuple(models), report=_with_parts_omitted(project.report, _SPLIT_SINCE_1))


def _with_parts_omitted(report: ReportSpec, split: Mapping[str, tuple[str, ...]]) -> ReportSpec:
    parts = (key for old in report.omitted for key in split.get(old, ()))
    return replace(report, omitted=(*report.omitted, *parts))


def column_from_version_1(column: Column) -> Column:
    """Version 1 knew no scales. Its order is kept as the user's, so that no reference level moves."""
    if column.kind is not Kind.FACTOR or len(column.texts) > MAX_ORDERED:
        return column
    levels = column.factor_by_code_point().levels
    return column if levels == column.factor.levels else replace(column, order=levels)


def manifest_from_version_2(manifest: dict[str, Any]) -> dict[str, Any]:
    """Version 2 had the outcome as loose settings, with one level for the event."""
    models = manifest.get("models")
    for model in models if isinstance(models, list) else ():
        match model:
            case {"spec": dict(spec)}:
                family, status, event, ties = (
                    spec.pop(key, None) for key in ("family", "status", "event", "ties")
                )
                events = [] if event is None else [event]
                if family == "cox" or (status and not family):
                    spec["outcome"] = {
                        "kind": "survival",
                        "status": status,
                        "events": events,
                        "ties": ties or "efron",
                    }
                elif family == "logistic" or (events and not family):
                    spec["outcome"] = {"kind": "binary", "events": events}
                elif family is not None:
                    spec["outcome"] = {"kind": "continuous" if family == "linear" else family}
    return manifest


def project_from_version_2(project: Project) -> Project:
    """Later defaults must not move its levels, references or families, so those are stated."""
    data, specs = project.data, [model.spec for model in project.models]
    hazards = {
        name for spec in specs if isinstance(spec.outcome, Survival) for name in columns_of(spec.predictors)
    }
    for column in (column for column in data.columns if column.kind is Kind.FACTOR):
        inexact = map(number_text, np.unique(column.values[is_inexact(np.nan_to_num(column.values))]))
        if apart := {cell: cell for cell in inexact}:
            column = replace(column, labels=apart | dict(column.labels))
        column = version_2.with_its_order(column)
        levels = column.factor.levels if len(column.texts) <= MAX_ORDERED else ()
        if levels and column.reference is None and (column.name in hazards or any(map(is_control, levels))):
            column = replace(column, reference=levels[0])
        if not column.missing.any() and sole_answer(column):
            # Its dashes or 无 were a level, as they are by this answer.
            column = replace(column, blank=Blank.NO)
        data = data if column is data[column.name] else data.with_column(column)
    models = (
        replace(m, spec=replace(m.spec, outcome=version_2.outcome(m.spec, data))) for m in project.models
    )
    data = replace(data, source=replace(data.source, changes=Changes(complete=False)))
    report = _with_parts_omitted(project.report, _SPLIT_SINCE_2)
    return replace(project, data=data, models=tuple(models), report=report)
