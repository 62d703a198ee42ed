"""The table of risk groups, and their curves of survival."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.analysis.prediction.risk_groups import Grouped, RiskGroups, risk_groups
from regdesk.analysis.prediction.times import times_of
from regdesk.document.blocks import Block
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.records.performance import Measured, Metric
from regdesk.report import names, stats
from regdesk.report.cox import observed
from regdesk.report.lists import enumeration
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.prediction import equation_words
from regdesk.report.prediction.measures import DEVELOPMENT, STATISTICS, VALIDATION, texts_of
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_name, event_sentence
from regdesk.report.words import percent, sentences, statistic, with_limits


def blocks(analysis: Analysis, decimals: int) -> Iterator[Block]:
    if groups := groups_of(analysis):
        sets = sets_of(groups)
        yield _table(groups, sets)
        if groups.time is not None:
            yield _figure(groups, sets, times_of(analysis), decimals)


def groups_of(analysis: Analysis) -> RiskGroups | None:
    return risk_groups(assessment_of(analysis), analysis.model.queries.risk_groups)


def sets_of(groups: RiskGroups) -> dict[str, Grouped]:
    found = groups.assessment
    cohorts = {DEVELOPMENT: found.development, VALIDATION: found.validated and found.validated.cohort}
    return {name: own for name, cohort in cohorts.items() if cohort and (own := groups.of(cohort))}


def names_of(groups: RiskGroups) -> list[str]:
    count = len(groups.cuts) + 1
    named = {2: [_("Low risk"), _("High risk")], 3: [_("Low risk"), _("Intermediate risk"), _("High risk")]}
    return named.get(count) or [_("Group {number}").format(number=place + 1) for place in range(count)]


def definition(groups: RiskGroups) -> Text:
    """Where the groups were cut."""
    design, time = groups.assessment.equation.design, groups.time
    cuts = enumeration([*map(percent, groups.cuts.tolist())])
    if time is None:
        message = _(
            "Risk groups were cut at predicted risks of {cuts}, which divide the development set as equally"
            " as possible."
        )
        return rich(message, cuts=cuts)
    message = _(
        "Risk groups were cut at predicted risks of {cuts} by {time}, which divide the development set as"
        " equally as possible."
    )
    return rich(message, cuts=cuts, time=names.time(design, time))


def _ranges(cuts: list[Text]) -> list[Value]:
    between = (rich(_("{low} to < {high}"), low=low, high=high) for low, high in pairwise(cuts))
    return [rich("< {cut}", cut=cuts[0]), *between, rich("≥ {cut}", cut=cuts[-1])]


def _table(groups: RiskGroups, sets: dict[str, Grouped]) -> Table:
    design, place, level = (
        groups.assessment.equation.design,
        groups.place,
        groups.assessment.development.level,
    )
    points = None if groups.points is None else _ranges([statistic(each, 1) for each in groups.points])
    rows: list[list[Value]] = []
    for name, own in sets.items():
        rows.append([_(name), *[None] * 5])
        for group, label in enumerate(names_of(groups)):
            measured = Measured(*own.observed[group, place].tolist())
            value, *limits = texts_of(measured, Format.SHARE, 0)
            risk = with_limits(value, *limits) if measured.low < measured.high else value
            counts = int(own.n[group]), int(own.events[group])
            rows.append(
                [label, points[group] if points else None, *counts, float(own.predicted[group, place]), risk]
            )
    labels, totals, n, events, predicted, risks = zip(*rows, strict=True)
    when = "" if groups.time is None else equation_words.risk_by(design, groups.time)
    columns = (
        TableColumn(_("Risk group"), labels),
        *([TableColumn(_("Total points"), totals)] if points else []),
        stats.N(n),
        stats.EVENTS(events, _("Whole follow-up") if when else ""),
        STATISTICS[Metric.EXPECTED](predicted, when),
        TableColumn(stats.with_interval(STATISTICS[Metric.OBSERVED].name, level), risks, group=when),
    )
    averaged = (
        _("Each case has its mean risk over the imputations.")
        if groups.assessment.equation.imputations
        else ""
    )
    indented = frozenset(row for row, count in enumerate(n) if count is not None)
    return Table(
        _("Risk groups"),
        columns,
        (sentences(definition(groups), _optimistic(), averaged),),
        indented=indented,
    )


def _optimistic() -> str:
    return _("In the development set, the groups are likely to lie further apart than in new cases.")


def _figure(groups: RiskGroups, sets: dict[str, Grouped], times: tuple[float, ...], decimals: int) -> Figure:
    """A test would be void in the rows that chose the groups, so only the validation set has one."""
    design, labels, curves, counts = groups.assessment.equation.design, names_of(groups), [], []
    # The theme's second colour is its red.
    colours = dict(zip(labels, [0, *range(2, len(labels)), 1], strict=True))
    for name, own in sets.items():
        survival = own.survival(labels)
        above, below = observed.plots(survival, times, decimals, [colours[each] for each in survival.names])
        title: Text = _(name) if len(sets) > 1 else ""
        if name == VALIDATION and survival.test.df:
            title = rich(_("{name} ({text})"), name=title, text=observed.test_clause(survival, decimals))
        curves.append(replace(above, title=title))
        counts.append(below)
    title = _("Kaplan–Meier curves by risk group")
    if design.competing_count:
        title = _("Cumulative incidence of {event} by risk group").format(event=event_name(design))
    note = sentences(definition(groups), _optimistic(), event_sentence(design), *uncorrected_notes(design))
    return Figure(title, (*curves, *counts), len(sets), note, figure_key(design, "risk groups"))
