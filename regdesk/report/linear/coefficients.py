"""The Coefficients tab: estimates, tests against stated values, unadjusted estimates and collinearity."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from regdesk.analysis.effects.contrasts import Shape, shape_of
from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Block
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed, pgettext
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Aim
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.report import names, stats
from regdesk.report.effects.measure import Measure
from regdesk.report.findings.marks import with_marks
from regdesk.report.linear.worked import worked_calculation
from regdesk.report.model import estimate_columns, pooled
from regdesk.report.model.cautions import aliasing_notes, inference_notes, intercept_notes
from regdesk.report.model.coefficient_rows import (
    Amounts,
    Cell,
    CoefficientRows,
    of_each,
    overall_p,
    unadjusted,
    whole_term_notes,
)
from regdesk.report.model.stated_tests import stated_tests
from regdesk.report.stats import Statistic
from regdesk.report.terminology import joint_clause, model_title, subject
from regdesk.report.words import sentences, statistic

MOST_PROPORTIONS = 12

EIGENVALUE = Statistic(
    N_("Eigenvalue"), Format.QUANTITY, N_("Near 0, some combination of the predictors hardly varies.")
)
CONDITION_INDEX = Statistic(
    N_("Condition index"),
    Format.STATISTIC,
    N_("Above 30, the variables with large proportions in this row are nearly dependent."),
)


def blocks(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Block]:
    yield from stated_tests(analysis)
    yield from coefficient_table(analysis, report)
    yield from _background(analysis, report)


def details(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Block]:
    """All but the main table, which a report prints with the model."""
    yield from stated_tests(analysis)
    yield from _background(analysis, report)


def _background(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Block]:
    fit = analysis.fit
    yield from worked_calculation(analysis)
    if any(term.has_spline for term in fit.terms):
        rows = CoefficientRows(Amounts.of(analysis), fit, constant=fit.constant, pieces=True)
        columns = _columns(fit, rows, rows.cells(fit.estimates), {}, replace(report, compact=False))
        notes = _("The pieces of a spline mean nothing singly: they serve to compute its curve.")
        yield Table(_("Coefficients"), columns, (notes, *inference_notes(analysis)), indented=rows.indented)
    if len(fit.term_groups) + len(analysis.passed_over) > 1:
        yield unadjusted_table(analysis, report)
    if len(fit.terms) > 1:
        yield from pooled.with_note([_inflation(fit), _conditioning(fit)], pooled.first_imputation_note(fit))


def coefficient_table(
    analysis: LinearAnalysis, report: ReportSpec, *, marked: bool = False
) -> Iterator[Table]:
    """The table for a manuscript. Beside the findings, it is `marked` with them."""
    fit = analysis.fit
    if not fit.size + fit.spec.intercept:
        return
    rows = CoefficientRows(Amounts.of(analysis), fit, constant=fit.constant)
    cells, overall = rows.cells(fit.estimates), overall_p(fit)
    columns = list(_columns(fit, rows, cells, overall, report))
    key = (
        _("<i>B</i>, coefficient; <i>SE</i>, standard error; <i>β</i>, standardized coefficient.")
        if len(fit.terms) > 1
        else _(
            "<i>B</i>, regression coefficient; <i>SE</i>, standard error; <i>β</i>, standardized <i>B</i>."
        )
    )
    reading: list[Text] = [rich(key), *whole_term_notes(fit, rows.rows, overall)]
    if any(len(term.columns) > 1 for term in fit.terms):
        reading.append(
            _("Each part of an interaction is given with its partner at zero or at the reference level.")
        )
    if (measure := Measure(fit.design, fit.level, report.decimals)).is_percentage:
        columns.append(_percentages(measure, rows, cells))
        reading.append(measure.meaning)
    if report.collinearity and fit.terms:
        columns += estimate_columns.collinearity(fit, rows)
        reading += estimate_columns.vif_notes(fit)
    notes = (
        sentences(*_fit_notes(analysis, report)),
        sentences(*reading),
        *aliasing_notes(fit),
        *inference_notes(analysis),
        *intercept_notes(analysis),
    )
    table = Table(model_title(fit), tuple(columns), notes, indented=rows.indented)
    yield with_marks(table, rows.rows, analysis) if marked else table


def _columns(
    fit: LinearModel,
    rows: CoefficientRows,
    cells: list[Cell],
    overall: Mapping[Term, float],
    report: ReportSpec,
) -> tuple[TableColumn, ...]:
    b, se = estimate_columns.coefficients(fit, cells)
    beta = (stats.BETA if len(fit.terms) > 1 else stats.SIMPLE_BETA)(rows.by_regressor(fit.betas))
    tests = stats.T(of_each(cells, lambda e: e.statistic)), stats.P(rows.p_values(cells, overall))
    if report.compact:
        return rows.labels, estimate_columns.in_one_cell(fit, cells, report.decimals), se, beta, *tests
    return rows.labels, b, se, beta, *tests, *estimate_columns.with_limits(fit, cells)[1:]


def _percentages(measure: Measure, rows: CoefficientRows, cells: list[Cell]) -> TableColumn:
    """Neither the constant nor one term of a curve is a difference."""

    def is_difference(term: Term) -> bool:
        shapes = {shape_of(measure.design, name) for name in term.columns}
        return bool(shapes) and Shape.CURVE not in shapes and term != measure.design.coding.cell_means_term

    pairs = zip(rows.rows, cells, strict=True)
    return measure.columns(
        [cell if isinstance(cell, Estimate) and is_difference(row.term) else None for row, cell in pairs]
    )[0]


def _fit_notes(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Text]:
    """After a selection the overall test is no evidence, since noise passes it more often than not."""
    fit, decimals = analysis.fit, report.decimals
    if not fit.terms or analysis.project.aim is Aim.PREDICT:
        message = _("<i>n</i> = {n}.")
    elif analysis.selection:
        message = _("<i>n</i> = {n}; <i>R</i><sup>2</sup> = {r2}; adjusted <i>R</i><sup>2</sup> = {adj_r2}.")
    else:
        message = _(
            "<i>n</i> = {n}; <i>R</i><sup>2</sup> = {r2}; adjusted <i>R</i><sup>2</sup> = {adj_r2}; {test}."
        )
    yield rich(
        message,
        n=fit.n,
        r2=statistic(fit.scores.r2, decimals),
        adj_r2=statistic(fit.scores.adj_r2, decimals),
        test=joint_clause(fit.design, fit.overall, decimals) if fit.terms else "",
    )
    serial = report.collinearity and not (fit.exact or fit.is_pooled)
    if serial and not math.isnan(d := fit.checks.durbin_watson.statistic):
        yield rich(_("Durbin–Watson <i>d</i> = {value}."), value=statistic(d, decimals))


def unadjusted_table(analysis: LinearAnalysis, report: ReportSpec) -> Table:
    fit, passed_over = analysis.fit, analysis.passed_over
    rows = CoefficientRows(Amounts.of(analysis, *passed_over), fit, *passed_over)
    estimates, overall = unadjusted(analysis)
    columns = [rows.labels]
    for cells, tests, group in (
        (rows.cells(estimates), overall, pgettext("each variable", "Unadjusted")),
        (estimate_columns.adjusted_cells(fit, rows), overall_p(fit), pgettext("each variable", "Adjusted")),
    ):
        columns += estimate_columns.side(fit, cells, rows.p_values(cells, tests), report, group)
    note = sentences(
        rich(_("<i>n</i> = {n}."), n=fit.n),
        *estimate_columns.sides_notes(analysis, report),
        *whole_term_notes(fit, rows.rows, overall),
    )
    return Table(
        _("Univariable and multivariable linear regression of {response}").format(
            response=subject(fit.design)
        ),
        tuple(columns),
        (note, *aliasing_notes(fit), *inference_notes(analysis)),
        indented=rows.indented,
    )


def _inflation(fit: LinearModel) -> Table:
    columns = (
        stats.VARIABLE(names.term_name(fit.design.data, term) for term in fit.terms),
        stats.DF(len(positions) for positions in fit.terms.values()),
        stats.TOLERANCE(1 / vif for vif in fit.vifs.values()),
        stats.VIF(fit.vifs.values()),
    )
    return Table(_("Collinearity"), columns, tuple(estimate_columns.vif_notes(fit)))


def _conditioning(fit: LinearModel) -> Table:
    found = fit.condition_indices
    labels = names.coefficients(fit)
    columns = [
        TableColumn(_("Dimension"), range(1, len(labels) + 1), Format.COUNT),
        EIGENVALUE(found.eigenvalues),
        CONDITION_INDEX(found.indices),
    ]
    if len(labels) <= MOST_PROPORTIONS:
        group = _("Variance proportions")
        columns += [
            TableColumn(name, found.proportions[:, j], Format.STATISTIC, group)
            for j, name in enumerate(labels)
        ]
    else:
        involved = [[labels[j] for j in (row > 0.5).nonzero()[0]] for row in found.proportions]
        columns.append(TableColumn(_("Variance proportion above 0.5"), [listed(each) for each in involved]))
    note = _("From uncentred columns of unit length, as in SPSS.")
    return Table(_("Condition indices"), tuple(columns), (note,))
