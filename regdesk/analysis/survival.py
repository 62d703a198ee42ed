"""The survival that goes with a Cox model: as observed in groups, and as predicted for cases."""

import math
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal, localcontext

import numpy as np

from regdesk.analysis.design.building import build_design
from regdesk.analysis.design.coding import Values
from regdesk.analysis.design.rows import require_readable, use_rows
from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.predictions import complete_cases, design_points, spread
from regdesk.analysis.profile import MAX_LINES, HeldValue, along_column, profile_columns, typical_groups
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.identifiers import is_private
from regdesk.engine.likelihood.survival import kaplan_meier, log_rank
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import Term, columns_of
from regdesk.records.inference import Check
from regdesk.records.performance import KaplanMeier, SurvivalCurve
from regdesk.rounding import tied

# A number with more values than this is split at its median.
MOST_NUMERIC_GROUPS = 5
MAX_GROUPS = 100


@dataclass(frozen=True, eq=False)
class ObservedSurvival:
    """Of the model's rows, in the groups of the column `by`. A number is split at `cut`, its median."""

    by: str | None
    cut: float | None
    groups: dict[str, KaplanMeier]
    log_rank: Check

    @property
    def split(self) -> bool:
        return self.cut is not None

    @property
    def n(self) -> int:
        return sum(group.n for group in self.groups.values())


def observed_survival(analysis: CoxAnalysis) -> ObservedSurvival:
    fit, by = analysis.fit, grouping_column(analysis)
    time, event = fit.design.y, fit.event
    if by is None:
        return ObservedSurvival(None, None, {_("All"): kaplan_meier(time, event, fit.level)}, Check())
    column = analysis.project.data[by]
    require_readable(analysis.project, column.name, analysis.use.inclusion.rows, "along")
    require_answers(analysis.project, [by])
    if is_private(column, analysis.project.data):
        message = _("{name} seems to identify people, so it cannot form groups.")
        raise InputError(message.format(name=by), field="along")
    present = ~column.missing[fit.design.rows]
    cut = _median_cut(column, fit.design.rows[present])
    names, groups = _groups(column, fit.design.rows[present], cut)
    if not 0 < len(names) <= MAX_GROUPS:
        message = _("{name} makes {count} groups of the rows used. Survival curves need from 1 to {most}.")
        raise InputError(message.format(name=by, count=len(names), most=MAX_GROUPS), field="along")
    time, event = time[present], event[present]
    curves = {n: kaplan_meier(time[groups == i], event[groups == i], fit.level) for i, n in enumerate(names)}
    return ObservedSurvival(by, cut, curves, log_rank(time, event, groups))


def log_rank_of_all(analysis: CoxAnalysis, observed: ObservedSurvival) -> tuple[int, Check] | None:
    """The same groups in every row that has the curves' columns: their number, and their test.

    None if the model has all those rows, or if the others cannot be used.
    """
    if observed.by is None or not analysis.use.incomplete:
        return None
    project, spec = analysis.project, replace(analysis.model.spec, cluster=None)
    try:
        rows = use_rows(project, spec, [Term.of(observed.by)]).rows
        design = build_design(project.data, spec, (), rows)
    except InputError:
        return None
    if len(rows) == observed.n:
        return None
    groups = _groups(project.data[observed.by], rows, observed.cut)[1]
    return len(rows), log_rank(design.y, np.asarray(design.events == 1), groups)


def median_follow_up(fit: CoxModel) -> float:
    """By the reverse Kaplan–Meier method, with censoring as the event. NaN if it is not reached."""
    return kaplan_meier(fit.design.y, ~fit.event, fit.level).median


def grouping_column(analysis: CoxAnalysis) -> str | None:
    """The user's choice, or else the exposure or the model's first column, if it has a few groups."""
    design = analysis.fit.design
    few = (
        n
        for n in columns_of((*filter(None, [design.spec.exposure]), *design.terms))
        if n in design.values and design.is_grouping(n) and len(design.coding.levels.get(n, ())) <= MAX_LINES
    )
    return analysis.model.queries.along or next(few, None)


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


def round_times(end: float, most: int) -> Floats:
    """Multiples of a round step, from 0 up to the end."""
    if not end > 0:
        return np.zeros(1)
    unit = 10.0 ** math.floor(math.log10(end / most))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if end / (unit * multiple) < most)
    return np.array([float(f"{step * i:.12g}") for i in range(int(end / step + 1e-9) + 1)])


def stated_times(analysis: CoxAnalysis) -> Floats:
    """The user's, or else the quartiles of the event times, rounded down to two digits."""
    if times := analysis.model.queries.times:
        return np.array(times, float)
    fit = analysis.fit
    quartiles = np.quantile(fit.design.y[fit.event], [0.25, 0.5, 0.75]).tolist()
    with localcontext(prec=2, rounding=ROUND_DOWN):
        return np.unique([float(+Decimal(repr(time))) for time in quartiles])


def predicted_survival(fit: CoxModel, values: Values, count: int, times: Floats) -> Floats:
    """Survival and its two limits, indexed [which, case, time]; NaN for a case with a gap."""
    usable, complete, known = complete_cases(values, count)
    found = fit.survival(design_points(fit, complete, known), times)
    return np.array([spread(each, usable, np.nan) for each in found])


def adjusted_curves(
    analysis: CoxAnalysis,
) -> tuple[str | None, dict[str, HeldValue], dict[str, SurvivalCurve]]:
    """The column that varies, where the others are held, and the curve at each of its typical values."""
    fit, along = analysis.fit, grouping_column(analysis)
    along = along if along in fit.design.values else along_column(analysis)
    held = {name: value for name, value in profile_columns(analysis).items() if name != along}
    groups = typical_groups(analysis, along) if along else [HeldValue(0, "")]
    values = {name: np.full(len(groups), each.value) for name, each in held.items()}
    values |= {along: np.array([group.value for group in groups])} if along else {}
    found = predicted_survival(fit, values, len(groups), fit.event_times).swapaxes(0, 1)
    end = float(fit.design.y.max())
    return (
        along,
        held,
        {
            g.text: SurvivalCurve(fit.event_times, s, low, high, end)
            for g, (s, low, high) in zip(groups, found, strict=True)
        },
    )
