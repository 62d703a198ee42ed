"""Which cases are one subject's: as the user has said, or as a repeated ID suggests."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.rows import first_cases, use_rows
from regdesk.arrays import Indices
from regdesk.data.dataset import Column
from regdesk.data.identifiers import is_identifier, subject_names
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


def group_numbers(column: Column, rows: Indices) -> Indices:
    """The values of these rows, none of which is a gap, numbered from 0 in their order."""
    values = column.factor.codes[rows] if len(column.text_rows) else column.values[rows]
    offsets = values - values.min()
    if offsets.max() > 10 * len(rows) or not np.array_equal(codes := offsets.astype(np.intp), offsets):
        return np.unique(values, return_inverse=True)[1]
    # Counting is many times quicker than sorting.
    numbers: Indices = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return numbers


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
    return clusters


def repeated_id(project: Project, spec: ModelSpec) -> RepeatedId | None:
    """The first subject's ID outside the model that repeats in the data rows which the model can use."""
    data = project.data
    named = (data[name] for name in subject_names(data) if name not in spec.columns)
    columns = [column for column in named if not column.counts and is_identifier(column, data)]
    # Whatever keeps the model from having rows is told when it is fitted.
    with suppress(InputError):
        cases = use_rows(project, spec, spec.predictors).rows if columns else np.empty(0, np.intp)
        used = cases[first_cases(cases)]
        for column in columns:
            rows = used[~column.missing[used]]
            subjects = int(group_numbers(column, rows).max()) + 1 if len(rows) else 0
            if subjects > 1 and len(rows) - subjects > REPEATED_SHARE * len(used):
                return RepeatedId(column.name, len(rows), subjects)
    return None
