"""The columns of estimates with their intervals, in any family."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.table import Format, TableColumn, Value
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.reports import ReportSpec
from regdesk.records.inference import Estimate
from regdesk.report import stats
from regdesk.report.model.coefficient_rows import Cell, CoefficientRows, adjusted, of_each
from regdesk.report.terminology import terminology
from regdesk.report.words import (
    estimate_with_interval,
    linked,
    linked_ratios,
    percent,
    ratio_with_interval,
)


def coefficients(fit: FittedModel, cells: list[Cell]) -> tuple[TableColumn, TableColumn]:
    """B and its SE, on the model's own scale."""
    values = (_numbers(cell)[0] if isinstance(cell, Estimate) else cell for cell in cells)
    return terminology(fit.design).coefficient(values), stats.SE(of_each(cells, lambda e: _numbers(e)[3]))


def with_limits(fit: FittedModel, cells: list[Cell], group: Text = "") -> list[TableColumn]:
    """B, or else the ratio, and its two limits."""
    effect = terminology(fit.design).effect
    numbers = linked_ratios if fit.family.is_ratio else _numbers
    rows = [numbers(cell) if isinstance(cell, Estimate) else [cell, None, None] for cell in cells]
    values, lows, highs = ([row[place] for row in rows] for place in range(3))
    interval = group or stats.confidence_interval(fit.level)
    return [effect(values, group), *stats.limits(lows, highs, interval, effect.format)]


def in_one_cell(fit: FittedModel, cells: list[Cell], decimals: int, group: Text = "") -> TableColumn:
    effect = terminology(fit.design).effect
    write = ratio_with_interval if fit.family.is_ratio else estimate_with_interval
    header = stats.with_interval(effect.name, fit.level)
    values = [write(cell, decimals) if isinstance(cell, Estimate) else cell for cell in cells]
    return TableColumn(header, values, Format.QUANTITY, group, _(effect.help))


def side(
    fit: FittedModel, cells: list[Cell], p: list[Value], report: ReportSpec, group: Text = ""
) -> list[TableColumn]:
    """One model's part of a table."""
    if report.compact:
        return [in_one_cell(fit, cells, report.decimals, group), stats.P(p, group)]
    return [*with_limits(fit, cells, group), stats.P(p, group)]


def adjusted_cells(fit: FittedModel, rows: CoefficientRows) -> list[Cell]:
    return rows.cells(adjusted(fit), fit.terms)


def collinearity(fit: FittedModel, rows: CoefficientRows) -> tuple[TableColumn, TableColumn]:
    tolerances = {term: 1 / vif for term, vif in fit.vifs.items()}
    return stats.TOLERANCE(rows.by_term(tolerances)), stats.VIF(rows.by_term(fit.vifs))


def vif_notes(fit: FittedModel) -> Iterator[str]:
    if any(len(positions) > 1 for positions in fit.terms.values()):
        yield _("A term with several coefficients has the generalised VIF.")
    if not fit.spec.intercept:
        yield _("With no constant, VIFs are uncentred.")


def limits_note(fit: FittedModel, report: ReportSpec) -> str:
    """Where the columns' headers have no room to say it."""
    message = _("The limits are those of the {level} confidence interval.")
    return "" if report.compact else message.format(level=percent(fit.level))


def sides_notes(analysis: Analysis, report: ReportSpec) -> Iterator[str]:
    if any(len(group) > 1 for group in analysis.fit.term_groups):
        yield _("Unadjusted estimates are of each variable with only its powers and interactions.")
    else:
        yield _("Unadjusted estimates are of each variable alone.")
    yield limits_note(analysis.fit, report)
    if analysis.passed_over:
        yield _("A variable with no adjusted estimate was not selected.")


def _numbers(estimate: Estimate) -> list[Value]:
    return linked(estimate.value, estimate.low, estimate.high, estimate.se)
