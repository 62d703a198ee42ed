"""Odds or hazard ratios, unadjusted beside adjusted, and their forest plot."""

import math
from collections.abc import Iterator, Mapping

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.document.figure import Figure, SideColumn
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed
from regdesk.project.specification import FamilyName
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.records.rules import Ties
from regdesk.report import stats
from regdesk.report.effects.forest import forest_plot
from regdesk.report.effects.measure import Measure
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.model.coefficient_rows import CoefficientRows
from regdesk.report.terminology import event_sentence, model_title, terminology
from regdesk.report.words import (
    RATIO_DIGITS,
    first_only,
    percent,
    ratio,
    regressor_name,
    sentences,
)

MOST_IN_FOREST = 40
_FURTHEST = RATIO_DIGITS * math.log(10)


def table(analysis: LikelihoodAnalysis) -> Iterator[Table]:
    """The table for a manuscript."""
    fit, passed_over = analysis.fit, analysis.passed_over
    if not (fit.terms or passed_over):
        return
    rows, owners = (
        CoefficientRows(fit, *passed_over),
        {t: each for each in (fit, *passed_over) for t in each.terms},
    )
    counts = rows.by_level(lambda term, level: _events(owners[term], term, level))
    columns = [rows.labels]
    if any(counts):
        about = _(
            "The cases with the event, out of all at this level. For two numbers: the higher vs the lower."
        )
        columns.append(TableColumn(rich(_("Events/<i>n</i>")), counts, Format.COUNT, help=about))
    adjusted = {each: e for each, e in fit.estimates.items() if each.term not in fit.inseparable}
    notes: list[Text] = [sentences(counts_sentence(fit), event_sentence(fit.design))]
    if len(fit.term_groups) + len(passed_over) > 1:
        left_out = {regressor: e for alone in passed_over for regressor, e in alone.estimates.items()}
        columns += side(fit, rows, {**analysis.unadjusted, **left_out}, _("Unadjusted"))
        columns += side(fit, rows, adjusted, _("Adjusted"))
        notes.append(sentences(*_sides(analysis)))
    else:
        columns += side(fit, rows, adjusted)
    notes += (sentences(*reading(fit)), *aliasing_notes(fit), *inference_notes(analysis))
    yield Table(model_title(fit.design), tuple(columns), tuple(notes), indented=rows.indented)


def side(
    fit: LikelihoodModel, rows: CoefficientRows, estimates: Mapping[Regressor, Estimate], group: str = ""
) -> list[TableColumn]:
    return [*with_limits(fit, rows, estimates, group), stats.P(rows.of(estimates, lambda e: e.p), group)]


def with_limits(
    fit: LikelihoodModel, rows: CoefficientRows, estimates: Mapping[Regressor, Estimate], group: str = ""
) -> list[TableColumn]:
    lows, highs = rows.of(estimates, lambda e: ratio(e.low)), rows.of(estimates, lambda e: ratio(e.high))
    return [
        terminology(fit.design).effect(rows.estimates(estimates, ratio), group),
        *stats.limits(lows, highs, group or stats.confidence_interval(fit.level), Format.RATIO),
    ]


def counts_sentence(fit: LikelihoodModel) -> Text:
    return rich(_("<i>n</i> = {n}, with {events} events."), n=fit.n, events=fit.events)


def reading(fit: LikelihoodModel) -> Iterator[Text]:
    cox = fit.family is FamilyName.COX
    yield (
        _("HR, hazard ratio for one unit or against the reference.")
        if cox
        else _("OR, odds ratio for one unit or against the reference.")
    )
    if not fit.firth:
        yield rich(_("Intervals and <i>P</i> values are Wald's."))
    if cox and fit.spec.ties is Ties.EFRON:
        yield _("Tied times are handled by Efron's method; SPSS uses Breslow's.")
    if any(len(group) > 1 for group in fit.term_groups):
        yield _("A variable with a power or an interaction has no single ratio: read its terms together.")
    if fit.infinite and not fit.firth:
        yield _("Not estimable: the ratio is 0 or infinite, as for a level with no events.")
    if extreme := [each for each, e in fit.estimates.items() if abs(e.value) > _FURTHEST]:
        message = _("One unit of {names} is too large a step to give a readable ratio. Use a smaller unit.")
        yield message.format(names=listed(map(regressor_name, extreme), most=5))


def forest(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Figure]:
    fit = analysis.fit
    shown = [
        each
        for each, e in fit.estimates.items()
        if each.term not in fit.inseparable and not math.isnan(e.value)
    ]
    if not shown:
        return
    measure = Measure(fit.design, fit.level, decimals)
    estimates = [fit.estimates[each] for each in shown[:MOST_IN_FOREST]]
    columns = (
        SideColumn(
            stats.VARIABLE.name, tuple(_compared(fit, each) for each in shown[:MOST_IN_FOREST]), before=True
        ),
        SideColumn(measure.header, tuple(map(measure.cell, estimates))),
    )
    title = (
        _("Forest plot of the hazard ratios")
        if fit.family is FamilyName.COX
        else _("Forest plot of the odds ratios")
    )
    adjusted = _("Each ratio is adjusted for the other variables.") * (len(fit.term_groups) > 1)
    note = sentences(
        adjusted,
        _("The axis is logarithmic."),
        first_only(MOST_IN_FOREST, len(shown)),
        *inference_notes(analysis),
    )
    yield Figure(title, (forest_plot(measure, columns, estimates),), note=note)


def _compared(fit: LikelihoodModel, regressor: Regressor) -> str:
    if (reference := fit.design.coding.reference_of(regressor.term)) is None:
        return regressor_name(regressor)
    message = _("{name}: {level} vs {reference}")
    return message.format(name=regressor.term, level=regressor.level, reference=reference)


def _events(fit: LikelihoodModel, term: Term, level: str | None) -> Value:
    if level is not None and term.is_plain:
        return "{}/{}".format(*fit.events_by_level(term.columns[0])[level])
    if term.is_plain and fit.design.is_grouping(term.columns[0]):
        values = fit.design.values[term.columns[0]]
        higher = values > values.min()
        one, zero = (f"{fit.event[part].sum()}/{part.sum()}" for part in (higher, ~higher))
        return _("{one} vs {zero}").format(one=one, zero=zero)
    return None


def _sides(analysis: LikelihoodAnalysis) -> Iterator[str]:
    fit = analysis.fit
    yield _(
        "Unadjusted: each variable by itself, with its powers and interactions if it has any. Adjusted: all"
        " together. Both use the same {n} cases. The limits are those of the {level} confidence interval."
    ).format(n=fit.n, level=percent(fit.level))
    if analysis.passed_over:
        yield _("A variable with no adjusted estimate was not selected.")
    penalised = [term for group in fit.term_groups if fit.is_firth_alone(group) for term in group]
    penalised += [term for alone in analysis.passed_over if alone.firth for term in alone.terms]
    if penalised:
        message = _("The unadjusted ratio of {names} is by Firth's method, because of separation.")
        yield message.format(names=listed(penalised, most=10))
