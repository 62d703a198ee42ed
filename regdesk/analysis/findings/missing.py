"""What listwise deletion cost, and how the rows that it left out differ from those used."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.descriptive.tables import FEWEST_COMPARED, is_counted
from regdesk.analysis.design.building import Design
from regdesk.analysis.design.rows import RowUse, most_first
from regdesk.analysis.findings.facts import Difference, MissingData
from regdesk.arrays import Indices
from regdesk.data.dataset import Column
from regdesk.engine.group_tests import compare_counts, compare_means
from regdesk.engine.likelihood.survival import log_rank
from regdesk.project.specification import Project

NOTABLE_LOSS = 0.1
DIFFERENT_P = 0.05


def missing_data(project: Project, use: RowUse, design: Design) -> Iterator[MissingData]:
    data, total = project.data, use.inclusion.count()
    if use.incomplete <= NOTABLE_LOSS * total:
        return
    gaps = most_first(use.gaps)
    lacking = sum(data[name].missing.astype(np.int32) for name in use.gaps)
    lost = use.inclusion.cases(np.asarray(lacking) > 0)
    status, time = design.outcome.status, design.response.columns[0]
    known = {n: lost[~data[n].missing[lost]] for n in use.columns if n not in (design.spec.weights, status)}
    if status:
        known[time] = known[time][~data[status].missing[known[time]]]
    compared = [name for name, rows in known.items() if min(len(rows), len(use.rows)) >= FEWEST_COMPARED]
    differences = (_difference(project, design, data[name], known[name]) for name in compared)
    yield MissingData(
        rows=tuple(lost.tolist()),
        total=total,
        gaps=tuple(gaps),
        regained=use.inclusion.count((lacking == 1) & data[gaps[0][0]].missing),
        compared=tuple(compared),
        differences=tuple(
            sorted((each for each in differences if each.p < DIFFERENT_P), key=lambda each: each.p)
        ),
    )


def _survival(design: Design, lost: Indices) -> Difference:
    """A mean of censored times means nothing, so the time and the status are compared as one."""
    column, rows = design.response_column, np.r_[lost, design.rows]
    times, event = column.values[rows], design.outcome.occurred(design.data)[rows]
    group = (np.arange(len(rows)) >= len(lost)).astype(np.intp)
    with np.errstate(divide="ignore", invalid="ignore"):
        left_out, used = (np.bincount(group, event) / np.bincount(group, times)).tolist()
    return Difference(column.name, None, left_out, used, log_rank(times, event, group).p, censored=True)


def _difference(project: Project, design: Design, column: Column, lost: Indices) -> Difference:
    """Of the means, or of the level whose share differs most, by the tests of the descriptive tables."""
    used, outcome = design.rows, design.outcome
    if outcome.status and column.name in design.response.columns:
        return _survival(design, lost)
    if column.name != outcome.event_column and not is_counted(project, column, [lost, used]):
        a, b = column.values[lost], column.values[used]
        return Difference(column.name, None, float(a.mean()), float(b.mean()), compare_means([a, b]).p)
    codes, levels = column.factor.codes, column.factor.levels
    counts = np.array([np.bincount(codes[rows], minlength=len(levels)) for rows in (lost, used)])
    shares = counts / counts.sum(axis=1, keepdims=True)
    level = int(np.argmax(shares[0] - shares[1]))
    return Difference(
        column.name, levels[level], shares[0, level], shares[1, level], compare_counts(counts).p
    )
