"""The Survival tab: Kaplan–Meier curves with the numbers at risk, medians and the log-rank test."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.profile import MAX_LINES
from regdesk.analysis.survival import ObservedSurvival, log_rank_of_all, observed_survival, stated_times
from regdesk.data.units import label_of, unit_of
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Figure, Mark, Plot, Points, Role, Texts
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.cox.curves import MOST_BANDS, steps, time_axis
from regdesk.report.dataset import questions
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.terminology import event_sentence
from regdesk.report.words import as_given, first_only, p_clause, percent, sentences, statistic

MOST_CENSORING_MARKS = 300

MEDIAN = Statistic(
    N_("Median survival"), Format.QUANTITY, N_("The time by which half of the cases have had the event.")
)
SURVIVAL = Statistic(N_("Survival"), Format.SHARE, N_("The chance of being free of the event at this time."))
AT_RISK = Statistic(
    N_("At risk"), Format.COUNT, N_("The cases still followed and free of the event at this time.")
)


def blocks(analysis: CoxAnalysis, decimals: int) -> Iterator[Block]:
    try:
        observed = observed_survival(analysis)
    except InputError as error:
        yield from questions.in_place_of_result(error, _("The curves cannot be drawn"))
    else:
        about = sentences(*_about(analysis, observed, decimals))
        yield _figure(analysis, observed, decimals)
        yield _medians(analysis, observed, about)
        yield _at_times(analysis, observed)


def curves(analysis: CoxAnalysis, decimals: int) -> Iterator[Figure]:
    """Nothing where they cannot be drawn."""
    with suppress(InputError):
        yield _figure(analysis, observed_survival(analysis), decimals)


def on_all_rows(analysis: CoxAnalysis, decimals: int) -> Text:
    """For the results, of curves that can be drawn."""
    return _other_conclusion(analysis, observed_survival(analysis), decimals)


def _other_conclusion(analysis: CoxAnalysis, observed: ObservedSurvival, decimals: int) -> Text:
    """Nothing, unless the rows that the model's gaps cost would change the verdict of the log-rank test."""
    if (found := log_rank_of_all(analysis, observed)) is None:
        return ""
    (count, test), own, alpha = found, observed.log_rank, analysis.fit.alpha
    if (test.p < alpha) == (own.p < alpha):
        return ""
    message = (
        _(
            "The curves are of the {n} in the model (log-rank {own}); among all {count} with follow-up and"
            " {name} recorded, the groups differed ({p})."
        )
        if test.p < alpha
        else _(
            "The curves are of the {n} in the model (log-rank {own}); among all {count} with follow-up and"
            " {name} recorded, the groups did not clearly differ ({p})."
        )
    )
    figures = {"own": p_clause(own.p, decimals), "p": p_clause(test.p, decimals)}
    return rich(message, n=observed.n, count=count, name=_by(analysis, observed), **figures)


def _by(analysis: CoxAnalysis, observed: ObservedSurvival) -> str:
    return names.noun(analysis.project.data[observed.by]) if observed.by else ""


def _group_header(analysis: CoxAnalysis, observed: ObservedSurvival) -> str:
    return names.variable(analysis.project.data[observed.by]) if observed.by else _("Group")


def _label(analysis: CoxAnalysis, observed: ObservedSurvival, level: str) -> str:
    if observed.by is None:
        return ""
    column = analysis.project.data[observed.by]
    if observed.split:
        return f"{label_of(column)} {names.with_unit(level, unit_of(column))}"
    return names.legend(column, level)


def _about(analysis: CoxAnalysis, observed: ObservedSurvival, decimals: int) -> Iterator[Text]:
    if (test := observed.log_rank).df:
        message = _("Log-rank <i>χ</i><sup>2</sup>({df}) = {value}, {p}.")
        yield rich(
            message, df=test.df, value=statistic(test.statistic, decimals), p=p_clause(test.p, decimals)
        )
        yield _("The groups are not adjusted for other variables.")
    yield _other_conclusion(analysis, observed, decimals)
    if observed.split:
        yield _("{name} is split at its median.").format(name=_by(analysis, observed))
    if gaps := analysis.fit.n - observed.n:
        yield _("Rows left out for lack of {name}: {count}.").format(name=_by(analysis, observed), count=gaps)
    yield event_sentence(analysis.fit.design)
    yield from uncorrected_notes(analysis.fit)


def _figure(analysis: CoxAnalysis, observed: ObservedSurvival, decimals: int) -> Figure:
    fit, groups = analysis.fit, dict(list(observed.groups.items())[:MAX_LINES])
    time = time_axis(names.response(fit.design), float(fit.design.y.max()))
    banded, ticks = len(groups) <= MOST_BANDS, np.array(time.ticks)
    ticked = all(len(np.unique(each.censored)) <= MOST_CENSORING_MARKS for each in groups.values())
    marks: list[Mark] = []
    counts, labels = [], []
    for place, (level, each) in enumerate(groups.items()):
        label = _label(analysis, observed, level)
        labels.append(label or level)
        marks += steps(each.curve, label, place, banded)
        if ticked:
            censored = np.unique(each.censored)
            marks.append(Points(censored, each.curve.at(censored)[0], role=Role.CENSORED, group=place))
        counts.append(Texts(ticks, np.full(len(ticks), float(place)), tuple(map(str, each.at_risk(ticks)))))
    test = rich(_("Log-rank {p}"), p=p_clause(observed.log_rank.p, decimals)) if observed.log_rank.df else ""
    plots = (
        Plot(time, Axis(_("Survival probability"), span=(0, 1)), tuple(marks), test),
        Plot(
            Axis(span=time.span, hidden=True),
            Axis(categories=tuple(labels), hidden=True),
            tuple(counts),
            _("Number at risk"),
        ),
    )
    note = sentences(
        *_about(analysis, observed, decimals),
        _("Bands are {level} confidence intervals.").format(level=percent(fit.level)) if banded else "",
        _("Crosses mark censored times.") if ticked and fit.events < fit.n else "",
        first_only(MAX_LINES, len(observed.groups)),
    )
    title = (
        _("Kaplan–Meier curves by {name}").format(name=_by(analysis, observed))
        if observed.by
        else _("Kaplan–Meier curve")
    )
    return Figure(title, plots, note=note)


def _medians(analysis: CoxAnalysis, observed: ObservedSurvival, about: Text) -> Table:
    def reached(time: float) -> Value:
        return _("NR") if math.isnan(time) else as_given(time)

    groups = observed.groups.values()
    times = [[reached(time) for time in (g.median, g.median_low, g.median_high)] for g in groups]
    medians, lows, highs = zip(*times, strict=True)
    columns = (
        TableColumn(_group_header(analysis, observed), list(observed.groups)),
        stats.N(group.n for group in groups),
        stats.EVENTS(group.events for group in groups),
        MEDIAN(medians),
        *stats.limits(lows, highs, stats.confidence_interval(analysis.fit.level)),
    )
    method = _("The limits are where the curve's confidence band crosses 50%, as in R.")
    unreached = _("NR, not reached.") if any(_("NR") in row for row in times) else ""
    return Table(_("Median survival time"), columns, (sentences(about, method, unreached),))


def _at_times(analysis: CoxAnalysis, observed: ObservedSurvival) -> Table:
    times, groups = stated_times(analysis), observed.groups
    survival, low, high = np.hstack([group.curve.at(times) for group in groups.values()])
    limits = stats.limits(low, high, stats.confidence_interval(analysis.fit.level), Format.SHARE)
    columns = (
        TableColumn(
            _group_header(analysis, observed),
            [name for level in groups for name in [level, *[""] * (len(times) - 1)]],
        ),
        TableColumn(
            names.response(analysis.fit.design), [*map(as_given, times)] * len(groups), Format.QUANTITY
        ),
        AT_RISK(np.concatenate([group.at_risk(times) for group in groups.values()])),
        SURVIVAL(survival),
        *limits,
    )
    note = _(
        "Kaplan–Meier estimates, with Greenwood's limits on the log scale. There is none past a group's"
        " follow-up."
    )
    return Table(_("Observed survival at stated times"), columns, (note, *uncorrected_notes(analysis.fit)))
