"""Observed survival, in groups: Kaplan–Meier curves, or with competing events cumulative incidence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal, localcontext
from itertools import combinations

import numpy as np

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.follow_up import strata_of
from regdesk.analysis.design.rows import RowUse, inclusion_of, require_readable, use_rows
from regdesk.analysis.models.refusals import require_confidence
from regdesk.analysis.questions import require_answers, require_baseline_groups
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.identifiers import is_private
from regdesk.engine.likelihood.incidence import aalen_johansen, gray
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import kaplan_meier, log_rank
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.study_edits import as_only_model, edit_as_model
from regdesk.project.specification import Project
from regdesk.project.terms import Term, columns_of
from regdesk.questions import Unanswered
from regdesk.records.inference import Check
from regdesk.records.performance import StepCurve
from regdesk.rounding import tied

# A number with more values than this is split at its median.
MOST_NUMERIC_GROUPS = 5
MAX_GROUPS = 100
MOST_COMPARED_IN_PAIRS = 12


@dataclass(frozen=True, eq=False)
class Group:
    """`n` counts the subjects who were ever in it, and `censored` holds the times at which any were lost.

    Those at risk at time 0 are counted at `origin`, just after it if the first entries are at 0.
    """

    curve: StepCurve
    sets: RiskSets
    n: int
    competing: int
    censored: Floats
    origin: float

    @property
    def events(self) -> int:
        return len(self.sets.event_rows)

    def at_risk(self, times: Floats) -> Indices:
        entries, exits = self._in_order
        entered = len(exits) if entries is None else np.searchsorted(entries, np.maximum(times, self.origin))
        return entered - np.searchsorted(exits, times)

    @cached_property
    def _in_order(self) -> tuple[Floats | None, Floats]:
        return None if self.sets.entry is None else np.sort(self.sets.entry), np.sort(self.sets.time)


@dataclass(frozen=True)
class Pair:
    """The test of two groups by themselves. `bonferroni` is its P times the number of pairs."""

    first: str
    second: str
    test: Check
    bonferroni: float


@dataclass(frozen=True, eq=False)
class ObservedSurvival:
    """Of the design's rows, in the groups of the column `by`. A number is split at `cut`, its median.

    `members` is each row's position among the `names`. `lacking` counts the subjects who have no group.
    """

    design: Design
    level: float
    times: Floats
    by: str | None
    cut: float | None
    names: list[str]
    members: Indices
    lacking: int = 0

    @property
    def is_incidence(self) -> bool:
        return self.design.competing_count > 0

    @property
    def test_is_refused(self) -> bool:
        """Gray's test has no form for late entry."""
        return self.is_incidence and self.design.observed.entry is not None

    @property
    def strata(self) -> tuple[str, ...]:
        """Those within which the groups are compared."""
        return tuple(name for name in self.design.spec.strata if name != self.by)

    @cached_property
    def groups(self) -> Mapping[str, Group]:
        design, found = self.design, {}
        sets, competing = replace(design.risk_sets, strata=None), self._competing
        lost = ~sets.event & ~competing & design.last_intervals
        origin = float(np.finfo(float).tiny) if sets.entry is not None and sets.entry.min() == 0 else 0
        for place, (name, n) in enumerate(
            zip(self.names, design.subjects_by(self.members).tolist(), strict=True)
        ):
            own = self.members == place
            part = sets.take(own)
            curve = (
                aalen_johansen(part, competing[own], self.level)
                if self.is_incidence
                else kaplan_meier(part, self.level)
            )
            found[name] = Group(curve, part, n, int(competing[own].sum()), sets.time[own & lost], origin)
        return found

    @cached_property
    def test(self) -> Check:
        """The log-rank test, or with competing events Gray's."""
        return self._test(np.ones(self.design.n, bool))

    @cached_property
    def pairs(self) -> list[Pair]:
        if self.test_is_refused or not 2 < len(self.names) <= MOST_COMPARED_IN_PAIRS:
            return []
        places = list(combinations(range(len(self.names)), 2))
        tests = [self._test(np.isin(self.members, pair)) for pair in places]
        return [
            Pair(self.names[a], self.names[b], test, float(np.minimum(test.p * len(tests), 1)))
            for (a, b), test in zip(places, tests, strict=True)
        ]

    @property
    def _competing(self) -> Mask:
        assert self.design.observed.competing is not None
        return self.design.observed.competing

    def _test(self, rows: Mask) -> Check:
        if self.test_is_refused or len(self.names) < 2:
            return Check()
        design, groups = self.design, np.unique(self.members[rows], return_inverse=True)[1]
        sets = replace(design.risk_sets, strata=strata_of(design.data, self.strata, design.rows)).take(rows)
        return gray(sets, self._competing[rows], groups) if self.is_incidence else log_rank(sets, groups)


def observe(project: Project, design: Design, by: str | None, times: tuple[float, ...]) -> ObservedSurvival:
    level, stated = project.conventions.level, stated_times(design, times)
    if by is None:
        return ObservedSurvival(design, level, stated, None, None, [_("All")], np.zeros(design.n, np.intp))
    column = project.data[by]
    require_readable(project, by, inclusion_of(project, design.spec).rows, "along")
    require_baseline_groups(project, design.spec, [by])
    if is_private(column, project.data):
        message = _("{name} seems to identify people, so it cannot form groups.")
        raise InputError(message.format(name=by), field="along")
    rows = design.observed.sources.get(by, design.rows)
    present = ~column.missing[rows]
    cut = _median_cut(column, rows[present])
    names, members = _groups(column, rows[present], cut)
    if not 0 < len(names) <= MAX_GROUPS:
        message = _("{name} makes {count} groups of the rows used. Survival curves need from 1 to {most}.")
        raise InputError(message.format(name=by, count=len(names), most=MAX_GROUPS), field="along")
    grouped = design if present.all() else design.take(present)
    lacking = design.subject_count - grouped.subject_count
    return ObservedSurvival(grouped, level, stated, by, cut, names, members, lacking)


def on_all_rows(project: Project, observed: ObservedSurvival) -> ObservedSurvival | None:
    """The same groups in every row that has the curves' columns. None if no others can be used."""
    spec, by = replace(observed.design.spec, cluster=None), observed.by
    try:
        rows = use_rows(project, spec, [Term.of(by)] if by else []).rows
        # Curves are of the observed values, although a model may impute the others.
        rows = rows[~project.data[by].missing[rows]] if by else rows
        design = build_design(project.data, spec, (), rows)
    except InputError:
        return None
    if by is None or design.n == observed.design.n:
        return None
    names, members = _groups(project.data[by], design.observed.sources.get(by, design.rows), observed.cut)
    return replace(observed, design=design, names=names, members=members, lacking=0)


def curves_alone(project: Project) -> tuple[ObservedSurvival, RowUse]:
    """The project's curves that need no model, on every row that has their columns."""
    alone = as_only_model(project, "curves")
    (model,) = alone.models
    try:
        require_confidence(project.conventions.level)
        require_answers(alone, model.spec.columns, [model.spec])
    except Unanswered as open_:
        raise Unanswered([each.applied_by(edit_as_model("curves")) for each in open_.questions]) from None
    use = use_rows(alone, model.spec, model.spec.predictors)
    design = build_design(project.data, model.spec, (), use.rows)
    return observe(
        alone, design, next(iter(columns_of(model.spec.predictors)), None), model.queries.times
    ), use


def stated_times(design: Design, times: tuple[float, ...]) -> Floats:
    """The user's, or else the quartiles of the event times, rounded down to two digits."""
    if times:
        return np.array(times, float)
    quartiles = np.quantile(design.y[design.events == 1], [0.25, 0.5, 0.75]).tolist()
    with localcontext(prec=2, rounding=ROUND_DOWN):
        return np.unique([float(+Decimal(repr(time))) for time in quartiles])


def median_follow_up(design: Design, level: float) -> float:
    """Of each subject's time at risk, by the reverse Kaplan–Meier method. NaN if it is not reached."""
    own = design.observed
    assert own.competing is not None
    subjects = np.arange(design.n) if own.subjects is None else own.subjects
    time = np.bincount(subjects, own.y if own.entry is None else own.y - own.entry)
    ended = np.bincount(subjects, (design.risk_sets.event | own.competing) & design.last_intervals)
    return kaplan_meier(RiskSets(tied(time.astype(float)), np.asarray(ended == 0)), level).median[0]


def _median_cut(column: Column, rows: Indices) -> float | None:
    values = tied(column.values[rows])
    if column.kind is not Kind.NUMERIC or len(np.unique(values)) <= MOST_NUMERIC_GROUPS:
        return None
    median = float(np.quantile(values, 0.5, method="lower"))
    return median if median < values.max() else float(values[values < median].max())


def _groups(column: Column, rows: Indices, cut: float | None) -> tuple[list[str], Indices]:
    if cut is not None:
        above = tied(column.values[rows]) > cut
        return [f"≤ {number_text(cut)}", f"> {number_text(cut)}"], above.astype(np.intp)
    codes, groups = np.unique(column.factor.codes[rows], return_inverse=True)
    return [column.factor.levels[code] for code in codes], groups
