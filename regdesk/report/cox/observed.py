"""Observed survival or cumulative incidence: curves with the numbers at risk, tables and tests."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analysis.observed_survival import Group, ObservedSurvival
from regdesk.analysis.profile import MAX_LINES
from regdesk.data.units import label_of, unit_of
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Counts, Figure, Plot, Points, Role
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.figures import FigureKey
from regdesk.report import names, stats
from regdesk.report.cox.curves import share_axis, share_of, steps, time_axis
from regdesk.report.likelihood.residuals import test_columns
from regdesk.report.lists import nouns
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.terminology import event_name, event_sentence
from regdesk.report.thinning import along_curve
from regdesk.report.words import as_given, first_only, p_clause, sentences, statistic

MOST_CENSORING_MARKS = 300

MEDIAN = Statistic(
    N_("Median survival"), Format.QUANTITY, N_("The time by which half of the cases have had the event.")
)
AT_RISK = Statistic(
    N_("At risk"), Format.COUNT, N_("The cases still followed and free of the event at this time.")
)
COMPETING = Statistic(
    N_("Competing events"),
    Format.COUNT,
    N_("The cases who first had another event, which rules this one out."),
)


def blocks(
    observed: ObservedSurvival, stated: Iterable[float], decimals: int, remark: Text = ""
) -> Iterator[Block]:
    about = sentences(*_about(observed, decimals, remark))
    yield figure(observed, stated, decimals, remark)
    yield _groups(observed, about)
    yield _at_times(observed)
    if observed.pairs:
        yield _pairs(observed)


def grouping(observed: ObservedSurvival) -> str:
    return names.noun(observed.design.data[observed.by]) if observed.by else ""


def test_clause(observed: ObservedSurvival, decimals: int) -> Text:
    """Such as "log-rank P = 0.012"."""
    message = _("Gray's {p}") if observed.is_incidence else _("log-rank {p}")
    return rich(message, p=p_clause(observed.test.p, decimals))


def _header(observed: ObservedSurvival) -> str:
    return names.variable(observed.design.data[observed.by]) if observed.by else _("Group")


def _label(observed: ObservedSurvival, level: str) -> str:
    if observed.by is None:
        return "" if level == _("All") else level
    column = observed.design.data[observed.by]
    if observed.cut is not None:
        return f"{label_of(column)} {names.with_unit(level, unit_of(column))}"
    return names.legend(column, level)


def _about(observed: ObservedSurvival, decimals: int, remark: Text) -> Iterator[Text]:
    design, name = observed.design, grouping(observed)
    if (test := observed.test).df:
        message = (
            _("Gray's test: <i>χ</i><sup>2</sup>({df}) = {value}, {p}.")
            if observed.is_incidence
            else _("Log-rank <i>χ</i><sup>2</sup>({df}) = {value}, {p}.")
        )
        yield rich(
            message, df=test.df, value=statistic(test.statistic, decimals), p=p_clause(test.p, decimals)
        )
        if observed.strata:
            message = _("The test is within the strata of {names}, and the curves are not adjusted.")
            yield rich(message, names=nouns(design.data, observed.strata))
        else:
            yield _("The groups are not adjusted for other variables.")
    elif observed.by and observed.test_is_refused:
        yield _("Gray's test cannot be made with entry times or predictors that start late.")
    yield remark
    if observed.cut is not None:
        yield _("{name} is split at its median.").format(name=name)
    if observed.lacking:
        yield _("Rows left out for lack of {name}: {count}.").format(name=name, count=observed.lacking)
    yield event_sentence(design)
    if sum(group.n for group in observed.groups.values()) > design.subject_count:
        message = _(
            "A subject changes group when {name} changes, and so may count in several (Simon and Makuch)."
        )
        yield message.format(name=name)
    elif entry := design.spec.roles.get("entry"):
        message = _("Each case is at risk from its {name}, so a curve is unsteady where few have entered.")
        yield message.format(name=names.noun(design.data[entry]))
    yield from uncorrected_notes(design)


def plots(
    observed: ObservedSurvival, stated: Iterable[float], decimals: int, colours: Sequence[int] | None = None
) -> tuple[Plot, Plot]:
    """The curves, and below them the numbers at risk. Groups that are given `colours` are all drawn."""
    design, groups = (
        observed.design,
        dict(list(observed.groups.items())[: len(colours) if colours else MAX_LINES]),
    )
    time = time_axis(design, stated)
    labelled = [(_label(observed, level), each.curve) for level, each in groups.items()]
    labels = [label or level for (label, _curve), level in zip(labelled, groups, strict=True)]
    marks = *steps(design, labelled, observed.level), *_censoring(list(groups.values()))
    counts = (Counts(place, each.at_risk) for place, each in enumerate(groups.values()))
    test = _("Gray's {p}") if observed.is_incidence else _("Log-rank {p}")
    curves = Plot(
        time,
        share_axis(design, [each.curve for each in groups.values()]),
        tuple(replace(mark, group=colours[mark.group or 0]) for mark in marks) if colours else marks,
        rich(test, p=p_clause(observed.test.p, decimals)) if observed.test.df else "",
    )
    hidden = replace(time, label="", hidden=True), Axis(categories=tuple(labels), hidden=True)
    return curves, Plot(*hidden, tuple(counts), _("Number at risk"))


def figure(observed: ObservedSurvival, stated: Iterable[float], decimals: int, remark: Text = "") -> Figure:
    design = observed.design
    note = sentences(*_about(observed, decimals, remark), first_only(MAX_LINES, len(observed.groups)))
    if observed.is_incidence:
        title = (
            _("Cumulative incidence of {event} by {name}")
            if observed.by
            else _("Cumulative incidence of {event}")
        )
    else:
        title = _("Kaplan–Meier curves by {name}") if observed.by else _("Kaplan–Meier curve")
    # The curves are the same with any model, or none.
    columns = *design.spec.outcome_columns, *filter(None, [observed.by])
    key = FigureKey("incidence" if observed.is_incidence else "survival", columns)
    return Figure(
        title.format(event=event_name(design), name=grouping(observed)),
        plots(observed, stated, decimals),
        note=note,
        key=key,
    )


def _censoring(groups: list[Group]) -> Iterator[Points]:
    times, note = [np.unique(each.censored) for each in groups], _("Crosses mark censored times.")
    few = all(len(each) <= MOST_CENSORING_MARKS for each in times)
    for place, (group, x) in enumerate(zip(groups, times, strict=True)):
        if len(x := x[along_curve(x)]):
            yield Points(x, group.curve.at(x)[0], role=Role.CENSORED, group=place, shown=few, note=note)


def _groups(observed: ObservedSurvival, about: Text) -> Table:
    def reached(time: float) -> Value:
        return _("NR") if math.isnan(time) else names.short(time)

    groups = observed.groups.values()
    counts = (
        TableColumn(_header(observed), list(observed.groups)),
        stats.N(group.n for group in groups),
        stats.EVENTS(group.events for group in groups),
    )
    if observed.is_incidence:
        competing = COMPETING(group.competing for group in groups)
        return Table(_("Events and competing events"), (*counts, competing), (about,))
    times = [[reached(time) for time in group.curve.median] for group in groups]
    medians, lows, highs = zip(*times, strict=True)
    columns = *counts, MEDIAN(medians), *stats.limits(lows, highs, stats.confidence_interval(observed.level))
    method = _("The limits are where the curve's confidence band crosses 50%, as in R.")
    unreached = _("NR, not reached.") if any(_("NR") in row for row in times) else ""
    return Table(_("Median survival time"), columns, (sentences(about, method, unreached),))


def _at_times(observed: ObservedSurvival) -> Table:
    design, times, groups = observed.design, observed.times, observed.groups
    values, low, high = np.hstack([group.curve.at(times) for group in groups.values()])
    columns = (
        TableColumn(
            _header(observed), [name for level in groups for name in [level, *[""] * (len(times) - 1)]]
        ),
        TableColumn(names.response(design), [*map(as_given, times)] * len(groups), Format.QUANTITY),
        AT_RISK(np.concatenate([group.at_risk(times) for group in groups.values()])),
        share_of(design)(values),
        *stats.limits(low, high, stats.confidence_interval(observed.level), Format.SHARE),
    )
    if observed.is_incidence:
        title = _("Observed cumulative incidence at stated times")
        note = _(
            "Aalen–Johansen estimates, which allow for the competing events, with limits on the log scale."
            " There is none past a group's follow-up."
        )
    else:
        title = _("Observed survival at stated times")
        note = _(
            "Kaplan–Meier estimates, with Greenwood's limits on the log scale. There is none past a group's"
            " follow-up."
        )
    return Table(title, columns, (note, *uncorrected_notes(design)))


def _pairs(observed: ObservedSurvival) -> Table:
    pairs, versus = observed.pairs, _("{one} vs {zero}")
    columns = (
        TableColumn(_header(observed), [versus.format(one=each.second, zero=each.first) for each in pairs]),
        *test_columns([each.test for each in pairs]),
        stats.BONFERRONI(each.bonferroni for each in pairs),
    )
    title = _("Pairwise Gray's tests") if observed.is_incidence else _("Pairwise log-rank tests")
    note = rich(_("Only Bonferroni's <i>P</i> allows for testing all {count} pairs."), count=len(pairs))
    return Table(title, columns, (note, *uncorrected_notes(observed.design)))
