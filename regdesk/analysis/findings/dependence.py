"""Rows that are not independent, and clusters too few to allow for it."""

import math
from collections.abc import Iterator

import numpy as np

from regdesk.analysis.design.clusters import REPEATED_SHARE
from regdesk.analysis.findings.facts import FewClusters, RepeatedRows
from regdesk.analysis.models.families import diagnostics_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Floats, Indices
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Kind
from regdesk.data.groups import group_numbers
from regdesk.data.identifiers import may_name_clusters, subject_names
from regdesk.engine.intraclass import resemblance
from regdesk.engine.sandwich import is_nested

ENOUGH_CLUSTERS = 20
STRONG_CORRELATION = 0.25
# Less will do in a column that is named like an ID.
NOTABLE_CORRELATION = 0.1
IDENTIFIER_P = 0.01
# The other columns share this level.
RESEMBLANCE_P = 0.001
# With fewer groups a column is more likely a factor: if named like an ID, if laid out like one, or else.
FEWEST_NAMED, FEWEST_LAID_OUT, FEWEST_OTHERWISE = 4, 10, 30
EVEN_SIZES = 0.25
# The columns tried hold at most this many cells, and those named like a subject's ID come first.
MOST_CELLS = 10_000_000


def few_clusters(fit: FittedModel) -> Iterator[FewClusters]:
    if (name := fit.spec.cluster) and (count := fit.cluster_count) and not fit.exact:
        infinite = {regressor.term for regressor, e in fit.estimates.items() if math.isnan(e.value)}
        untested = tuple(t for t, test in fit.tests.items() if math.isnan(test.p) and t not in infinite)
        if untested or count < ENOUGH_CLUSTERS:
            yield FewClusters(name, count, count < ENOUGH_CLUSTERS, untested)


def repeated_rows(fit: FittedModel) -> Iterator[RepeatedRows]:
    """The unused column within whose groups the residuals are most alike, an ID before any other."""
    if fit.exact or not (columns := _unused(fit)):
        return
    cases = fit.design.distinct
    # A few wild residuals would make their groups seem to differ.
    residuals = diagnostics_of(fit).residuals
    residuals = residuals[cases].clip(*np.quantile(residuals, [0.02, 0.98]))
    found = [each for column in columns for each in _within(fit, column, cases, residuals, len(columns))]
    if found:
        yield max(found, key=lambda each: (each[0], round(each[1].correlation, 9)))[1]


def _unused(fit: FittedModel) -> list[Column]:
    """With clusters, only another ID is suspected: anything that a subject's rows share resembles it."""
    data, spec, subjects = fit.design.data, fit.spec, subject_names(fit.design.data)
    outcome = set(spec.outcome_columns)
    used = {
        *sources(data, fit.design.values),
        *outcome,
        *spec.design_columns,
        fit.design.observed.subject,
        spec.weights,
        spec.cluster,
    }
    names = dict.fromkeys(subjects if spec.cluster else (*subjects, *data.by_name))
    columns = [
        column
        for column in (data[name] for name in names)
        if column.name not in used
        and column.kind is not Kind.DATE
        and not (column.counts or (column.values[:1000] % 1 > 0).any())
        and outcome.isdisjoint(sources(data, [column.name]))
    ]
    return columns[: max(1, MOST_CELLS // fit.n)]


def _within(
    fit: FittedModel, column: Column, cases: Indices, residuals: Floats, tried: int
) -> Iterator[tuple[bool, RepeatedRows]]:
    """With whether the column is named like an ID."""
    present = ~column.missing[fit.design.rows[cases]]
    if not present.any():
        return
    cases, residuals = cases[present], residuals[present]
    groups = group_numbers(column, fit.design.rows[cases])
    sizes = np.bincount(groups)
    shared, count = sizes[groups] > 1, np.count_nonzero(sizes > 1)
    if count < FEWEST_NAMED or len(groups) - len(sizes) <= REPEATED_SHARE * len(present):
        return
    if fit.clusters is not None and is_nested(groups, fit.clusters[cases]):
        return
    whole, local = resemblance(residuals[shared], (np.cumsum(sizes > 1) - 1)[groups[shared]])
    if not (whole.correlation >= NOTABLE_CORRELATION and whole.p < IDENTIFIER_P):
        return
    named = may_name_clusters(column, fit.design.data)
    # A variable that was merely left out moves the residuals smoothly along its values.
    strong = min(whole.correlation, local.correlation) >= STRONG_CORRELATION
    abrupt = strong and local.p < RESEMBLANCE_P / tried
    fewest = FEWEST_LAID_OUT if _is_laid_out(groups, sizes) else FEWEST_OTHERWISE
    measured = _is_cut_into(column.values[fit.design.rows[cases]], fit.design.y[cases])
    if named or (abrupt and count >= fewest and not measured):
        yield named, RepeatedRows(column.name, len(sizes), whole.correlation, whole.p)


def _is_cut_into(values: Floats, outcome: Floats) -> bool:
    """Whether the outcome is classes of this measurement, as low birth weight is of the weight.

    Subjects' numbers may follow the outcome too, but they leave few gaps.
    """
    steps = np.diff(outcome[values.argsort()])
    is_sparse = np.ptp(values) > 2 * len(np.unique(values))
    return bool(is_sparse and ((steps >= 0).all() or (steps <= 0).all()))


def _is_laid_out(groups: Indices, sizes: Indices) -> bool:
    """As subjects are: each one's rows together, or about as many for each."""
    return bool(np.count_nonzero(np.diff(groups)) < len(sizes) or sizes.std() <= EVEN_SIZES * sizes.mean())
