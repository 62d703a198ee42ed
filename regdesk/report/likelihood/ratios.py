"""A likelihood model's ratios, unadjusted beside adjusted, and their forest plot."""

import math
from collections.abc import Iterable, Iterator

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.arrays import Indices, Mask
from regdesk.document.figure import Figure, SideColumn
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import _, pgettext
from regdesk.project.reports import ReportSpec
from regdesk.records.inference import Estimate
from regdesk.records.rules import Ties
from regdesk.report import names, stats
from regdesk.report.effects.forest import forest_plot
from regdesk.report.effects.measure import Measure
from regdesk.report.findings.marks import with_marks
from regdesk.report.model import estimate_columns
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.model.coefficient_rows import (
    Amounts,
    Cell,
    CoefficientRows,
    Row,
    adjusted,
    has_unadjusted,
    is_exposure,
    overall_p,
    unadjusted,
    whole_term_notes,
)
from regdesk.report.styling import figure_key
from regdesk.report.terminology import effect_key, event_sentence, model_title, terminology
from regdesk.report.words import (
    RATIO_DIGITS,
    first_only,
    sentences,
)

MOST_IN_FOREST = 40
_FURTHEST = RATIO_DIGITS * math.log(10)


def table(analysis: LikelihoodAnalysis, report: ReportSpec, *, marked: bool = False) -> Iterator[Table]:
    """The table for a manuscript. Beside the findings, it is `marked` with them."""
    fit, passed_over = analysis.fit, analysis.passed_over
    if not (fit.terms or passed_over):
        return
    rows = CoefficientRows(Amounts.of(analysis, *passed_over), fit, *passed_over)
    owners = {term: each for each in (fit, *passed_over) for term in each.terms}
    columns, title = [rows.labels], model_title(fit)
    if any(counts := [_events(owners[row.term], row) for row in rows.rows]):
        about = _(
            "The level's events, out of its cases or person-time. For two numbers: the higher vs the lower."
        )
        header = _("Events/<i>n</i>") if fit.design.person_time is None else _("Events/person-time")
        columns.append(TableColumn(rich(header), counts, Format.COUNT, help=about))
    cells, overall = estimate_columns.adjusted_cells(fit, rows), overall_p(fit)
    p, group = rows.p_values(cells, overall), ""
    said = [counts_sentence(fit), event_sentence(fit.design)]
    if has_unadjusted(analysis):
        estimates, tests = unadjusted(analysis)
        crude, group, overall = rows.cells(estimates), pgettext("each variable", "Adjusted"), overall | tests
        columns += estimate_columns.side(
            fit, crude, rows.p_values(crude, tests), report, pgettext("each variable", "Unadjusted")
        )
        said += (*estimate_columns.sides_notes(analysis, report), *_penalised(analysis))
        title = model_title(fit, _("Univariable and multivariable {method} of {response}"))
    columns += estimate_columns.side(fit, cells, p, report, group)
    key = [*reading(fit, cells), *whole_term_notes(fit, rows.rows, overall)]
    if report.collinearity and len(fit.terms) > 1:
        columns += estimate_columns.collinearity(fit, rows)
        key += estimate_columns.vif_notes(fit)
    notes = sentences(*said), sentences(*key), *aliasing_notes(fit), *inference_notes(analysis)
    made = Table(title, tuple(columns), notes, indented=rows.indented)
    yield with_marks(made, rows.rows, analysis) if marked else made


def counts_sentence(fit: LikelihoodModel) -> Text:
    message = _("<i>n</i> = {n}, with {events} events.") if fit.events else _("<i>n</i> = {n}.")
    return rich(message, n=fit.n, events=fit.events)


def reading(fit: LikelihoodModel, cells: Iterable[Cell]) -> Iterator[Text]:
    yield effect_key(fit.design)
    if fit.is_pooled or not fit.firth:
        yield rich(_("Intervals and <i>P</i> values are Wald's."))
    if fit.spec.ties is Ties.EFRON:
        yield _("Tied times are handled by Efron's method.")
    if any(len(group) > 1 for group in fit.term_groups):
        yield _("A variable with a power or an interaction has no single ratio: read its terms together.")
    if fit.infinite and not fit.firth:
        yield _("Not estimable: the ratio is 0 or infinite, as for a level with no events.")
    if any(isinstance(cell, Estimate) and abs(cell.value) > _FURTHEST for cell in cells):
        yield _("Where one unit is too large a step to give a readable ratio, use a smaller unit.")


def forest(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Figure]:
    fit = analysis.fit
    amounts = Amounts.of(analysis)
    shown = [each for each, e in adjusted(fit).items() if not (each.term.has_spline or math.isnan(e.value))]
    shown.sort(key=lambda each: not is_exposure(fit, each.term))
    if not shown:
        return
    measure = Measure(fit.design, fit.level, decimals)
    estimates = [amounts.scaled(each, fit.estimates[each]) for each in shown[:MOST_IN_FOREST]]
    labels = tuple(names.coefficient(fit.design, each, amounts.texts) for each in shown[:MOST_IN_FOREST])
    columns = (
        SideColumn(stats.VARIABLE.name, labels, before=True),
        SideColumn(measure.header, tuple(map(measure.cell, estimates))),
    )
    title = _("Forest plot of the {effects}").format(effects=_(terminology(fit.design).nouns[1]))
    note = sentences(
        _("Each ratio is adjusted for the other variables.") if len(fit.term_groups) > 1 else "",
        _("A spline has no single estimate: its curve has a figure of its own.")
        if any(term.has_spline for term in fit.terms)
        else "",
        _("The axis is logarithmic."),
        first_only(MOST_IN_FOREST, len(shown)),
        *inference_notes(analysis),
    )
    yield Figure(
        title, (forest_plot(measure, columns, estimates),), note=note, key=figure_key(fit.design, "forest")
    )


def _events(fit: LikelihoodModel, row: Row) -> Value:
    if not row.term.is_plain or row.is_whole or not fit.events:
        return None
    design, name, versus = fit.design, row.term.columns[0], _("{one} vs {zero}")
    # One imputation's counts would contradict Table 1.
    if fit.is_pooled and fit.observed_data[name].missing[design.rows].any():
        return None

    def totals(groups: Indices | Mask) -> list[str]:
        return [f"{events}/{names.short(size)}" for events, size in design.totals(groups)]

    if row.level is not None:
        counts = dict(zip(design.coding.levels[name], totals(design.values[name]), strict=True))
        reference = None if row.indented else design.coding.reference_of(row.term)
        own = counts[row.level]
        return own if reference is None else versus.format(one=own, zero=counts[reference])
    if design.is_grouping(name):
        zero, one = totals(design.values[name] > design.values[name].min())
        return versus.format(one=one, zero=zero)
    return None


def _penalised(analysis: LikelihoodAnalysis) -> Iterator[str]:
    fit = analysis.fit
    penalised = [term for group in fit.term_groups if fit.is_firth_alone(group) for term in group]
    penalised += [term for alone in analysis.passed_over if alone.firth for term in alone.terms]
    if penalised:
        message = _("The unadjusted ratio of {names} is by Firth's method, because of separation.")
        yield message.format(names=names.terms(fit.design.data, penalised, most=10))
