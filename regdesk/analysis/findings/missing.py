"""What listwise deletion cost, and how the rows that it left out differ from those used."""

import math
from collections.abc import Iterator

import numpy as np

from regdesk.analysis.descriptive.tables import FEWEST_COMPARED, against_lost, lost_cases
from regdesk.analysis.design.building import Design
from regdesk.analysis.design.rows import RowUse, most_first
from regdesk.analysis.findings.facts import Difference, MissingData
from regdesk.arrays import Indices
from regdesk.errors import InputError
from regdesk.project.specification import Project
from regdesk.project.tables import Shown

NOTABLE_LOSS = 0.1
DIFFERENT_P = 0.05


def missing_data(project: Project, use: RowUse, design: Design) -> Iterator[MissingData]:
    data, total = project.data, use.inclusion.count()
    if use.incomplete <= NOTABLE_LOSS * total:
        return
    gaps, lost = most_first(use.gaps), lost_cases(project, use)
    lacking = sum(data[name].missing.astype(np.int32) for name in use.gaps)
    spec, time = design.spec, design.response.columns[0]
    others = (spec.weights, spec.cluster, *spec.design_columns)
    known = {name: lost[~data[name].missing[lost]] for name in use.columns if name not in others}
    if status := spec.roles.get("status"):
        known[time] = known[time][~data[status].missing[known[time]]]
    enough = (name for name, rows in known.items() if min(len(rows), len(use.rows)) >= FEWEST_COMPARED)
    compared = [found for name in enough if (found := _difference(project, design, name, known[name]))]
    yield MissingData(
        rows=tuple(lost.tolist()),
        total=total,
        gaps=tuple(gaps),
        regained=use.inclusion.count((lacking == 1) & data[gaps[0][0]].missing),
        compared=tuple(each.column for each in compared),
        differences=tuple(
            sorted((each for each in compared if each.p < DIFFERENT_P), key=lambda each: each.p)
        ),
    )


def _difference(project: Project, design: Design, name: str, lost: Indices) -> Difference | None:
    """How a column differs in the rows left out, as their table has it. None if that has no test."""
    # A mean of censored times means nothing, so the time and the status are compared as one.
    status = design.spec.roles.get("status") if name in design.response.columns else None
    try:
        found = against_lost(project, design.spec, status or name, design.rows, lost)
    except InputError:
        return None
    if found.test is None:
        return None
    p, (used, left_out) = found.test.p, found.groups
    if status:
        return Difference(name, None, _rate(design, lost), _rate(design, design.rows), p, censored=True)
    if found.shown is Shown.MEAN:
        return Difference(name, None, left_out.mean, used.mean, p)
    if found.shown is Shown.MEDIAN:
        return Difference(name, None, left_out.median, used.median, p, median=True)
    shares = (
        Difference(name, level, some / left_out.n, others / used.n, p)
        for (level, some), (_level, others) in zip(left_out.levels, used.levels, strict=True)
    )
    return max(shares, key=lambda each: each.left_out - each.used)


def _rate(design: Design, rows: Indices) -> float:
    """Events for each unit of time."""
    time = float(design.response_column.values[rows].sum())
    if entry := design.spec.roles.get("entry"):
        time -= float(np.nansum(design.data[entry].values[rows]))
    return int(design.spec.occurred(design.data)[rows].sum()) / (time or math.nan)
