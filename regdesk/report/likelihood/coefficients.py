"""The Coefficients tab: estimates on the model's own scale, and tests of the terms."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.document.blocks import Block
from regdesk.document.table import Format, Table
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.report import stats
from regdesk.report.likelihood import ratios
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.model.coefficient_rows import CoefficientRows
from regdesk.report.model.stated_tests import stated_tests
from regdesk.report.stats import Statistic
from regdesk.report.words import sentences

WALD = Statistic(
    N_("Wald <i>χ</i><sup>2</sup>"), Format.STATISTIC, N_("The square of z = B/SE, as SPSS prints it.")
)


def blocks(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    yield from stated_tests(analysis)
    yield from coefficient_table(analysis)
    if analysis.fit.terms:
        yield _tests(analysis)


def coefficient_table(analysis: LikelihoodAnalysis) -> Iterator[Table]:
    fit = analysis.fit
    if not fit.size + fit.has_constant:
        return
    rows, estimates = CoefficientRows(fit, constant=fit.constant), fit.estimates
    # The constant is no ratio.
    as_ratios = ratios.with_limits(fit, CoefficientRows(fit), estimates)
    if fit.cluster_count:
        statistic = stats.T(rows.of(estimates, lambda e: e.statistic))
    else:
        statistic = (stats.CHI2 if fit.firth else WALD)(rows.of(estimates, lambda e: e.statistic**2))
    columns = (
        rows.labels,
        stats.LOG_RATIO(rows.estimates(estimates)),
        stats.SE(rows.of(estimates, lambda e: e.se)),
        statistic,
        stats.P(rows.of(estimates, lambda e: e.p)),
        *(replace(column, values=[*[None] * fit.has_constant, *column.values]) for column in as_ratios),
    )
    names = rich(_("<i>B</i>, coefficient; <i>SE</i>, standard error."))
    notes = sentences(ratios.counts_sentence(fit), names, *ratios.reading(fit))
    yield Table(
        _("Coefficients"),
        columns,
        (notes, *aliasing_notes(fit), *inference_notes(analysis)),
        indented=rows.indented,
    )


def _tests(analysis: LikelihoodAnalysis) -> Table:
    fit = analysis.fit
    tests = [*fit.tests.values(), fit.overall]
    columns = [
        stats.VARIABLE([*map(str, fit.tests), _("Whole model")]),
        stats.CHI2(test.statistic for test in tests),
        stats.DF(test.df for test in tests),
        stats.P(test.p for test in tests),
    ]
    notes = [
        _(
            "Each term is tested by refitting the model without it. In small samples this is more"
            " reliable than Wald's test."
        )
    ]
    titles = _("Likelihood-ratio tests"), _("Likelihood-ratio tests and collinearity")
    if fit.cluster_count:
        titles = _("Wald tests"), _("Wald tests and collinearity")
        notes = [_("Each term is tested whole, given all the others.")]
    if len(fit.terms) > 1:
        columns.append(stats.VIF([*fit.vifs.values(), None]))
        notes.append(
            _("VIFs come from the covariance of the estimates, and are generalised for a term with several.")
        )
    return Table(titles[len(fit.terms) > 1], tuple(columns), (sentences(*notes), *inference_notes(analysis)))
