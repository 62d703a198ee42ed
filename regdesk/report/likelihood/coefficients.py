"""The Coefficients tab: estimates on the model's own scale, and tests of the terms."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.document.blocks import Block
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import rich
from regdesk.i18n import N_, _, pgettext
from regdesk.records.inference import Estimate, JointTest
from regdesk.report import names, stats
from regdesk.report.likelihood import ratios
from regdesk.report.model import estimate_columns, pooled
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.model.coefficient_rows import (
    Amounts,
    CoefficientRows,
    of_each,
    overall_p,
    whole_term_notes,
)
from regdesk.report.model.stated_tests import stated_tests
from regdesk.report.stats import Statistic
from regdesk.report.terminology import model_title
from regdesk.report.words import sentences

WALD = Statistic(
    N_("Wald <i>χ</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("The square of the coefficient over its SE, as SPSS prints it."),
)


def blocks(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    yield from stated_tests(analysis)
    yield from coefficient_table(analysis)
    if analysis.fit.terms:
        yield _tests(analysis)


def details(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    """A report has the table of coefficients as a section of its own."""
    yield from stated_tests(analysis)
    if analysis.fit.terms:
        yield _tests(analysis)


def coefficient_table(analysis: LikelihoodAnalysis, draft: bool = False) -> Iterator[Table]:
    """B, SE, Wald χ², P and the ratio, as a thesis prints them. A draft waits for no test of a whole term."""
    fit = analysis.fit
    if not fit.size + fit.has_constant:
        return
    rows = CoefficientRows(Amounts.of(analysis), fit, constant=fit.constant, pieces=True)
    cells, overall = rows.cells(fit.estimates), {} if draft else overall_p(fit)
    # Neither the constant nor the piece of a spline is a ratio.
    as_ratios = [
        cell if row.term.parts and not row.term.has_spline and isinstance(cell, Estimate) else None
        for row, cell in zip(rows.rows, cells, strict=True)
    ]
    if fit.cluster_count or fit.is_pooled:
        statistic = stats.T(of_each(cells, lambda e: e.statistic))
    else:
        statistic = (stats.CHI2 if fit.firth else WALD)(of_each(cells, lambda e: e.statistic**2))
    coefficients, errors = estimate_columns.coefficients(fit, cells)
    columns = (
        rows.labels,
        replace(coefficients, header=rich(pgettext("of a ratio", "<i>B</i>"))),
        errors,
        statistic,
        stats.P(rows.p_values(cells, overall)),
        *estimate_columns.with_limits(fit, list(as_ratios)),
    )
    pieces = _("The pieces of a spline mean nothing singly: they serve to compute its curve.")
    notes = sentences(
        ratios.counts_sentence(fit),
        rich(pgettext("of a ratio", "<i>B</i>, coefficient; <i>SE</i>, standard error.")),
        *ratios.reading(fit, as_ratios),
        *whole_term_notes(fit, rows.rows, overall),
        pieces if any(term.has_spline for term in fit.terms) else "",
    )
    yield Table(
        _("{title}: coefficients").format(title=model_title(fit)),
        columns,
        (notes, *aliasing_notes(fit), *inference_notes(analysis)),
        indented=rows.indented,
    )


def _tests(analysis: LikelihoodAnalysis) -> Table:
    fit = analysis.fit
    tests = [*fit.tests.values(), fit.overall]
    columns = [
        stats.VARIABLE([*(names.term_name(fit.design.data, term) for term in fit.tests), _("Whole model")]),
        *(pooled.test_columns(fit, tests) if fit.is_pooled else _chi2_columns(tests)),
    ]
    several = len(fit.terms) > 1
    if fit.has_wald_tests:
        title = _("Wald tests and collinearity") if several else _("Wald tests")
        method = _("Each term is tested whole, given all the others.")
    else:
        title = _("Likelihood-ratio tests and collinearity") if several else _("Likelihood-ratio tests")
        method = _(
            "Each term is tested by refitting the model without it. In small samples this is more"
            " reliable than Wald's test."
        )
    notes = [method, pooled.d1_note() if fit.is_pooled else ""]
    if several:
        columns.append(stats.VIF([*fit.vifs.values(), None]))
        notes.append(
            _("VIFs come from the covariance of the estimates, and are generalised for a term with several.")
        )
        notes.append(pooled.first_imputation_note(fit))
    return Table(title, tuple(columns), (sentences(*notes), *inference_notes(analysis)))


def _chi2_columns(tests: list[JointTest]) -> tuple[TableColumn, ...]:
    return stats.CHI2(t.statistic for t in tests), stats.DF(t.df for t in tests), stats.P(t.p for t in tests)
