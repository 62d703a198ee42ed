"""Observed survival or cumulative incidence in words: medians, rates at stated times, and the test."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analysis.observed_survival import ObservedSurvival, curves_alone
from regdesk.analysis.prediction.times import usual_times
from regdesk.data.units import unit_of
from regdesk.document.text import Text, rich
from regdesk.i18n import _, pgettext
from regdesk.records.performance import StepCurve
from regdesk.report import names
from regdesk.report.cox import observed
from regdesk.report.lists import Items, enumeration
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.words import percent, share

MOST_GROUPS = 4
# With more groups, rates are told at the middle time alone.
MOST_GROUPS_AT_EACH_TIME = 2


def without_model(account: Account) -> Iterator[Text]:
    """Of the curves that the user asked for beside the model."""
    curves = account.project.curves
    if curves and (figure := account.cite("observed", 1)):
        yield rich(_("{figure} shows the observed curves of all who had their variables."), figure=figure)
        yield from sentences(curves_alone(account.project)[0], curves.queries.times, account.decimals)


def sentences(found: ObservedSurvival, stated: Sequence[float], decimals: int) -> Iterator[Text]:
    """With no times stated, rates are told at the usual ones, or else where there is no median to tell."""
    if len(found.groups) <= MOST_GROUPS:
        medians = "" if found.is_incidence else _medians(found)
        times = stated or usual_times(found.design) or (() if medians else found.times.tolist())
        yield medians
        yield _rates(
            found, times if len(found.groups) <= MOST_GROUPS_AT_EACH_TIME else times[len(times) // 2 :][:1]
        )
    if found.test.df and found.test.p >= 0:
        message = (
            _("The curves differed by {name} ({test}).")
            if found.test.p < 1 - found.level
            else _("The curves did not clearly differ by {name} ({test}).")
        )
        name = names.without_question(observed.grouping(found))
        yield rich(message, name=name, test=observed.test_clause(found, decimals))


def _medians(found: ObservedSurvival) -> Text:
    """Nothing if none was reached."""
    medians = {level: group.curve.median for level, group in found.groups.items()}
    if all(math.isnan(median) for median, _low, _high in medians.values()):
        return ""
    told = [_in_group(found, level, _median(found, *median)) for level, median in medians.items()]
    message = (
        _("Median survival was {values}.")
        if names.is_of_death(found.design)
        else _("The median time to {outcome} was {values}.")
    )
    return rich(message, outcome=names.outcome(found.design), values=enumeration(told, Items.CLAUSES))


def _median(found: ObservedSurvival, median: float, *limits: float) -> Text:
    if math.isnan(median):
        return _("not reached")
    low, high = (_("not reached") if math.isnan(each) else names.short(each) for each in limits)
    return _with_interval(found, names.duration(found.design.response_column, median), low, high)


def _rates(found: ObservedSurvival, times: Sequence[float]) -> Text:
    """At each time at which some group was still followed."""
    design, clauses = found.design, list[Text]()
    if found.is_incidence:
        opening = _("at {time}, the cumulative incidence of {outcome} was {values}")
    elif names.is_of_death(design):
        opening = _("at {time}, survival was {values}")
    else:
        opening = _("at {time}, the proportion free of {outcome} was {values}")
    for time in times:
        rates = {level: _rate(found, group.curve, time) for level, group in found.groups.items()}
        if told := [_in_group(found, level, rate) for level, rate in rates.items() if rate]:
            message = _("at {time}, it was {values}") if clauses else opening
            when, values = names.time(design, time), enumeration(told, Items.CLAUSES)
            clauses.append(rich(message, time=when, outcome=names.outcome(design), values=values))
    return phrases.sentence(phrases.in_turn(clauses)) if clauses else ""


def _rate(found: ObservedSurvival, curve: StepCurve, time: float) -> Text:
    value, low, high = curve.at(np.array([float(time)]))[:, 0].tolist()
    if math.isnan(value):
        return ""
    return _with_interval(found, share(value), share(low), share(high)) if low < high else share(value)


def _with_interval(found: ObservedSurvival, value: Text, low: Text, high: Text) -> Text:
    message = _("{value} ({level} CI {low} to {high})")
    return rich(message, value=value, level=percent(found.level), low=low, high=high)


def _in_group(found: ObservedSurvival, level: str, figures: Text) -> Text:
    if found.by is None:
        return figures
    column = found.design.data[found.by]
    group = phrases.level(column, level)
    if found.cut is not None:
        group = _("those with {name} {level}").format(
            name=names.noun(column), level=names.with_unit(level, unit_of(column))
        )
    return rich(pgettext("a rate in a group", "{figures} in {group}"), figures=figures, group=group)
