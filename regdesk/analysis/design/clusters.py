"""Which cases are one subject's: as the user has said, or as a repeated ID suggests."""

from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.rows import first_cases, use_rows
from regdesk.arrays import Indices
from regdesk.data.groups import group_numbers
from regdesk.data.identifiers import is_identifier, subject_names
from regdesk.engine.sandwich import is_nested
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import ModelSpec, Project

# An ID repeats if over this share of the rows have a value that an earlier row has.
REPEATED_SHARE = 0.1


@dataclass(frozen=True)
class RepeatedId:
    """The data rows that have a value in the column, and how many different values those are."""

    name: str
    rows: int
    subjects: int


def clusters_of(design: Design) -> Indices | None:
    """Each case's cluster, if the model has any. Raises InputError unless there are two or more."""
    if (name := design.spec.cluster) is None:
        return None
    if name in design.spec.outcome_columns:
        message = _("{name} is the outcome, so it cannot mark the clusters too. Choose the subjects' ID.")
        raise InputError(message.format(name=name), field="cluster")
    clusters = group_numbers(design.data[name], design.rows)
    if not clusters.any():
        message = _(
            "{name} has one value in all the rows used, and robust errors need at least two clusters."
        )
        raise InputError(message.format(name=name), field="cluster")
    if (matched := design.spec.roles.get("matched")) and not is_nested(design.observed.strata, clusters):
        message = _("Each matched set of {matched} must lie within one cluster of {name}.")
        raise InputError(message.format(matched=matched, name=name), field="cluster")
    return clusters


def units_of(design: Design) -> Indices | None:
    """What is drawn whole in resampling, unless single rows: clusters, subjects or matched sets."""
    if design.spec.cluster:
        return clusters_of(design)
    return design.observed.strata if "matched" in design.spec.roles else design.observed.subjects


def repeated_id(project: Project, spec: ModelSpec) -> RepeatedId | None:
    """The first subject's ID that repeats in the data rows which the model can use.

    A subject's intervals are no repeats, unless they hold several events.
    """
    data = project.data
    named = (data[name] for name in subject_names(data) if name not in spec.columns)
    columns = [data[name] for name in filter(None, [spec.roles.get("subject")])]
    columns += [column for column in named if not column.counts and is_identifier(column, data)]
    if not columns:
        return None
    try:
        cases = use_rows(project, spec, spec.predictors).rows
        design = build_design(data, spec, (), cases) if {"entry", "subject"} & spec.roles.keys() else None
    except InputError:
        # Whatever keeps the model from having rows is told when it is fitted.
        return None
    used = cases[first_cases(cases)]
    if design and design.observed.subject and design.observed.subjects is not None:
        if np.bincount(design.observed.subjects, design.events).max() > 1:
            return RepeatedId(design.observed.subject, len(used), design.subject_count)
        columns.remove(data[design.observed.subject])
    for column in columns:
        rows = used[~column.missing[used]]
        subjects = int(group_numbers(column, rows).max()) + 1 if len(rows) else 0
        if subjects > 1 and len(rows) - subjects > REPEATED_SHARE * len(used):
            return RepeatedId(column.name, len(rows), subjects)
    return None
