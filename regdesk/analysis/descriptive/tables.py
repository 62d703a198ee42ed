"""Each variable by group, the response across each variable, and the rows used against those lost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.descriptive.choices import (
    MOST_GROUPS,
    MOST_LEVELS,
    Cases,
    default_variables,
    first_intervals,
    grouping_of,
    variables_of,
)
from regdesk.analysis.design.numbers import require_ordinary_size
from regdesk.analysis.design.rows import RowUse, require_readable, response_of, validation_rows
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.identifiers import is_private
from regdesk.data.summary import ColumnSummary
from regdesk.engine import standardized_differences
from regdesk.engine.correlation import correlate, correlate_ranks
from regdesk.engine.group_tests import compare_counts, compare_means, compare_ranks, within_skewness
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import log_rank
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Ordered
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.tables import Shown
from regdesk.project.terms import Part, Term
from regdesk.records.group_tests import GroupTest, GroupTestName

SKEWED = 1
FEWEST_COMPARED = 5


@dataclass(frozen=True, eq=False)
class Described:
    """A variable, overall and in each group. `withheld` counts its levels, if they are not to be shown."""

    column: Column
    shown: Shown
    overall: ColumnSummary
    groups: tuple[ColumnSummary, ...] = ()
    test: GroupTest | None = None
    smd: float = np.nan
    withheld: int = 0
    # Where the response is described across this variable, its levels, which are then the groups.
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ByGroup:
    """`groups` holds each level of `by` with its cases. `ungrouped` cases have none, and are not in `n`."""

    n: int
    variables: tuple[Described, ...]
    by: Column | None = None
    groups: tuple[tuple[str, int], ...] = ()
    ungrouped: int = 0


@dataclass(frozen=True, eq=False)
class Across:
    """Each variable holds the summaries of the response, and counts its own gaps among the cases with one."""

    response: Described
    variables: tuple[Described, ...]


def by_group(project: Project, cases: Cases) -> ByGroup:
    """Table 1. Each variable uses the cases that have it and a group."""
    by = grouping_of(project)
    names = [name for name in variables_of(project) if name != by and not _comes_later(project, cases, name)]
    _require(project, cases, [*names, *filter(None, [by])])
    if not names:
        raise InputError(_("Choose at least one variable to describe."))
    groups = _groups(project, project.data[by], cases.described) if by else {}
    parts = list(groups.values()) or [cases.described]
    n = sum(map(len, parts))
    return ByGroup(
        n,
        tuple(_described(project, project.data[name], parts) for name in names),
        project.data[by] if by else None,
        tuple((level, len(rows)) for level, rows in groups.items()),
        len(cases.described) - n,
    )


def _comes_later(project: Project, cases: Cases, name: str) -> bool:
    """Whether subjects' first intervals say nothing of it: the outcome, or what nobody has at first."""
    if cases.model is None or cases.first_intervals is None or name not in project.data:
        return False
    codes = project.data[name].factor.codes
    alike = np.ptp(codes[cases.described]) == 0 < np.ptp(codes[cases.rows])
    return name in cases.model.spec.outcome_columns or bool(alike)


def used_and_lost(project: Project, cases: Cases) -> ByGroup | None:
    """The cases that the model can use against those that gaps cost it, unless either are very few."""
    use = cases.use
    if use is None or cases.model is None or min(use.incomplete, len(use.rows)) < FEWEST_COMPARED:
        return None
    lost = lost_cases(project, use)
    own = (name for name in default_variables(project) if name in use.columns)
    names = list(dict.fromkeys((*project.table.variables, *own)))
    _require(project, replace(cases, inclusion=use.inclusion), names)
    return ByGroup(
        len(use.rows) + len(lost),
        tuple(against_lost(project, cases.model.spec, name, use.rows, lost) for name in names),
        groups=((_("Analysed"), len(use.rows)), (_("Left out"), len(lost))),
    )


def by_set(project: Project, cases: Cases, terms: Sequence[Term] | None = None) -> ByGroup | None:
    """The development cases against the validation cases that have these terms, or else every candidate."""
    model, use = cases.model, cases.use
    if model is None or use is None or project.validation is None:
        return None
    aside = validation_rows(project, model.spec, model.spec.predictors if terms is None else terms)
    assert aside
    firsts = (first_intervals(project, model, rows) for rows in (use.rows, aside.rows))
    parts = [each.rows if first is None else first for each, first in zip((use, aside), firsts, strict=True)]
    dividing = columns_in(project.validation.condition)
    outcome = model.spec.event_column(project.data) or response_of(model.spec).columns[0]
    names = [
        name
        for name in dict.fromkeys((*variables_of(project), outcome))
        if name not in dividing and not _comes_later(project, cases, name)
    ]
    for inclusion in (use.inclusion, aside.inclusion):
        _require(project, replace(cases, inclusion=inclusion), names)
    return ByGroup(
        sum(map(len, parts)),
        tuple(against_lost(project, model.spec, name, *parts) for name in names),
        groups=((_("Development"), len(parts[0])), (_("Validation"), len(parts[1]))),
    )


def lost_cases(project: Project, use: RowUse) -> Indices:
    """Those that gaps cost the model, which must have some."""
    return use.inclusion.cases(np.logical_or.reduce([project.data[name].missing for name in use.gaps]))


def against_lost(project: Project, spec: ModelSpec, name: str, used: Indices, lost: Indices) -> Described:
    """One variable in the cases used and those lost. A count of events ignores follow-up, unlike its test."""
    data = project.data
    described = _described(project, data[name], [used, lost])
    if name != spec.roles.get("status"):
        return described
    time, entry = data[response_of(spec).columns[0]].values, None
    known = ~np.isnan(time) & ~data[name].missing
    if column := spec.roles.get("entry"):
        entry = data[column].values
        known &= entry < time
    rows = np.r_[used, lost[known[lost]]]
    groups = (np.arange(len(rows)) >= len(used)).astype(np.intp)
    test = log_rank(RiskSets(time, spec.occurred(data), entry=entry).take(rows), groups)
    return replace(described, test=GroupTest(GroupTestName.LOG_RANK, test.statistic, (test.df,), test.p))


def across(project: Project, cases: Cases, response: str, model: Model | None = None) -> Across:
    """The response is shown in one way throughout, which its own skewness decides."""
    column = project.data[response]
    names = [name for name in variables_of(project, model) if name != response]
    _require(project, cases, [response, *names])
    if column.kind is not Kind.NUMERIC:
        raise InputError(
            _("{name} is categorical, so it has no mean. Group by it instead.").format(name=response)
        )
    if not names:
        raise InputError(_("Choose at least one variable to describe."))
    rows = cases.described[~column.missing[cases.described]]
    if not len(rows):
        raise InputError(_("{name} has no values in these rows.").format(name=response))
    whole = _measured(project, column, [cases.described], project.table.shown.get(response))
    return Across(whole, tuple(_related(project, whole, project.data[name], rows) for name in names))


def _require(project: Project, cases: Cases, names: Sequence[str]) -> None:
    require_answers(project, names)
    for name in names:
        require_readable(project, name, cases.inclusion.rows)


def _groups(project: Project, column: Column, rows: Indices) -> dict[str, Indices]:
    occurring = np.unique(column.factor.codes[rows])
    if not (count := np.count_nonzero(occurring >= 0)):
        raise InputError(_("{name} has no values in these rows.").format(name=column.name))
    if count > MOST_GROUPS:
        message = _(
            "{name} has {count} values, and a table takes at most {most} groups. Cut it into groups first."
        )
        raise InputError(message.format(name=column.name, count=count, most=MOST_GROUPS))
    if is_private(column, project.data):
        raise InputError(
            _("{name} seems to identify people, so it cannot form groups.").format(name=column.name)
        )
    return _split(column, rows)


def _split(column: Column, rows: Indices) -> dict[str, Indices]:
    codes = column.factor.codes[rows]
    occurring = np.flatnonzero(np.bincount(codes + 1)[1:])
    return {column.factor.levels[code]: rows[codes == code] for code in occurring}


def _described(project: Project, column: Column, parts: Sequence[Indices]) -> Described:
    if is_counted(project, column, parts):
        return _counted(project, column, parts)
    return _measured(project, column, parts, project.table.shown.get(column.name))


def is_counted(project: Project, column: Column, parts: Sequence[Indices]) -> bool:
    """A factor, a model's event, or a column of two values. One of 0 and 1 may have lost the other."""
    if column.kind is Kind.FACTOR:
        return True
    if chosen := project.table.shown.get(column.name):
        return chosen is Shown.COUNT
    specs = [model.spec for model in project.models]
    graded = (str(spec.response) for spec in specs if isinstance(spec.outcome, Ordered))
    if column.name in (*(spec.roles.get("status") for spec in specs), *graded):
        return True
    # A glance at the top spares a measurement from being sorted whole.
    if len(_distinct(column, (rows[:500] for rows in parts))) > 2:
        return False
    values = _distinct(column, parts)
    return len(values) == 2 or values.tolist() in ([0], [1])


def _distinct(column: Column, parts: Iterable[Indices]) -> Floats:
    return np.unique(np.concatenate([_sample(column, rows) for rows in parts]))


def _sample(column: Column, rows: Indices) -> Floats:
    values = column.values[rows]
    return values[~np.isnan(values)]


def _counted(project: Project, column: Column, parts: Sequence[Indices]) -> Described:
    factor = column.factor
    tallies = np.array(
        [np.bincount(factor.codes[rows] + 1, minlength=len(factor.levels) + 1) for rows in parts]
    )
    occurring = np.flatnonzero(tallies[:, 1:].any(axis=0))
    withheld = len(occurring) if _withholds(project, column, len(occurring)) else 0

    def summary(tally: Indices) -> ColumnSummary:
        levels = () if withheld else tuple((factor.levels[code], int(tally[code + 1])) for code in occurring)
        return ColumnSummary(int(tally[1:].sum()), int(tally[0]), 0, levels=levels)

    found = Described(
        column, Shown.COUNT, summary(tallies.sum(axis=0)), tuple(map(summary, tallies)), withheld=withheld
    )
    if withheld or len(parts) < 2:
        return found
    counts = tallies[:, occurring + 1]
    return replace(found, test=compare_counts(counts), smd=standardized_differences.of_counts(counts))


def _withholds(project: Project, column: Column, levels: int) -> bool:
    return levels > MOST_LEVELS or is_private(column, project.data)


def _measured(project: Project, column: Column, parts: Sequence[Indices], shown: Shown | None) -> Described:
    samples = [np.sort(_sample(column, rows)) for rows in parts]
    whole = np.sort(np.concatenate(samples), kind="stable")
    require_ordinary_size(whole, Part(column.name))
    if shown not in (Shown.MEAN, Shown.MEDIAN):
        shown = Shown.MEDIAN if abs(within_skewness(samples)) > SKEWED else Shown.MEAN
    overall = _summary(whole, sum(map(len, parts)))
    if len(parts) == 1:
        return Described(column, shown, overall, (overall,))
    groups = tuple(_summary(sample, len(rows)) for sample, rows in zip(samples, parts, strict=True))
    test = (
        compare_ranks(samples)
        if shown is Shown.MEDIAN
        else compare_means(samples, project.table.equal_variance)
    )
    return Described(column, shown, overall, groups, test, standardized_differences.of_means(samples))


def _summary(ordered: Floats, cases: int) -> ColumnSummary:
    """As `summarise`, but several times faster, since the values are sorted and of ordinary size."""
    if not (n := len(ordered)):
        return ColumnSummary(0, cases, 0)
    places = np.clip((n + 1) * np.linspace(0, 1, 5) - 1, 0, n - 1)
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    middle = ordered[n // 2]
    shifted = ordered - middle
    mean, sd = float(middle + shifted.mean()), float(shifted.std(ddof=1)) if n > 1 else np.nan
    return ColumnSummary(n, cases - n, 0, mean, sd, *(below + places % 1 * (above - below)).tolist())


def _related(project: Project, response: Described, column: Column, rows: Indices) -> Described:
    known = rows[~column.missing[rows]]
    blank = Described(column, response.shown, ColumnSummary(len(known), len(rows) - len(known), 0))
    if not len(known):
        return blank
    if not is_counted(project, column, [known]):
        x, y, level = column.values[known], response.column.values[known], project.conventions.level
        require_ordinary_size(x, Part(column.name))
        if Shown.MEDIAN in (response.shown, project.table.shown.get(column.name)):
            name, pair = GroupTestName.SPEARMAN, correlate_ranks([x, y], level)[0]
        else:
            name, pair = GroupTestName.PEARSON, correlate(x, y, level)
        return replace(blank, test=GroupTest(name, pair.t, (pair.df,), pair.p, pair.r))
    if _withholds(project, column, count := len(np.unique(column.factor.codes[known]))):
        return replace(blank, withheld=count)
    groups = _split(column, known)
    found = _measured(project, response.column, list(groups.values()), response.shown)
    return replace(found, column=column, overall=blank.overall, levels=tuple(groups))
