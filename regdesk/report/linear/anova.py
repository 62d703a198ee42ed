"""The ANOVA tab: the overall test, each term's partial test, and the error variance."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.document.blocks import Block
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.model import pooled
from regdesk.report.model.cautions import inference_notes, intercept_notes
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.words import sentences

MS = Statistic(
    N_("<i>MS</i>"), Format.QUANTITY, N_("Mean square: a sum of squares over its degrees of freedom.")
)
PARTIAL_SS = Statistic(
    N_("Partial <i>SS</i>"),
    Format.QUANTITY,
    N_("How much the residual sum of squares would rise if this term alone were dropped."),
)


def blocks(analysis: LinearAnalysis) -> Iterator[Block]:
    yield from tests(analysis)
    if not analysis.fit.is_pooled:
        yield _error_variance(analysis)


def tests(analysis: LinearAnalysis) -> Iterator[Table]:
    if analysis.fit.is_pooled:
        yield _pooled(analysis)
        return
    yield _overall(analysis)
    if len(analysis.fit.terms) > 1:
        yield _partial(analysis)


def _pooled(analysis: LinearAnalysis) -> Table:
    """Sums of squares do not give the pooled tests."""
    fit = analysis.fit
    labels = [*(names.term_name(fit.design.data, term) for term in fit.tests), _("Whole model")]
    columns = stats.VARIABLE(labels), *pooled.test_columns(fit, [*fit.tests.values(), fit.overall])
    note = sentences(_("Each term is tested whole, given all the others."), pooled.d1_note())
    return Table(_("Wald tests"), columns, (note, *inference_notes(analysis)))


def _overall(analysis: LinearAnalysis) -> Table:
    sums, test = analysis.fit.anova, analysis.fit.overall
    size, rest = analysis.fit.size, analysis.fit.residual_df
    columns = (
        TableColumn(_("Source"), [_("Regression"), _("Residual"), _("Total")]),
        stats.SS([sums.ess, sums.rss, sums.tss]),
        stats.DF([size, rest, size + rest]),
        MS([sums.ess / size if size else None, sums.mse, None]),
        stats.F([test.statistic, None, None]),
        stats.P([test.p, None, None]),
    )
    return Table(_("Analysis of variance"), columns, (*inference_notes(analysis), *intercept_notes(analysis)))


def _partial(analysis: LinearAnalysis) -> Table:
    tests = analysis.fit.tests
    columns = (
        stats.VARIABLE(names.term_name(analysis.fit.design.data, term) for term in tests),
        PARTIAL_SS(test.deviance for test in tests.values()),
        stats.DF(test.df for test in tests.values()),
        stats.F(test.statistic for test in tests.values()),
        stats.P(test.p for test in tests.values()),
    )
    title = _("Wald tests") if analysis.fit.cluster_count else _("Partial <i>F</i> tests")
    notes = [_("Each term is tested whole, given all the others.")]
    if any(len(term.parts) > 1 for term in tests):
        notes.append(
            _("A part of an interaction is tested with its partner at zero or at the reference level.")
        )
    return Table(rich(title), columns, (*notes, *inference_notes(analysis)))


def _error_variance(analysis: LinearAnalysis) -> Table:
    variance = analysis.fit.error_variance

    def both(value: float) -> list[float]:
        return [value, value**0.5]

    columns = (
        TableColumn("", [rich(_("Variance, <i>σ</i><sup>2</sup>")), rich(_("Standard deviation, <i>σ</i>"))]),
        TableColumn(
            _("Usual estimate"),
            both(variance.unbiased),
            Format.QUANTITY,
            help=_("From the residual mean square, which ordinary tests and intervals use."),
        ),
        TableColumn(
            _("Maximum likelihood"),
            both(variance.maximum_likelihood),
            Format.QUANTITY,
            help=_("Divides by the number of rows, and so runs a little low."),
        ),
        *stats.limits(both(variance.low), both(variance.high), stats.confidence_interval(analysis.fit.level)),
    )
    note = _(
        "The usual, unbiased variance is RSS/(<i>n</i> − <i>k</i>) for <i>k</i> coefficients, and the"
        " maximum-likelihood one RSS/<i>n</i>. The interval is from the <i>χ</i><sup>2</sup> distribution."
    )
    return Table(_("Error variance"), columns, (rich(note), *uncorrected_notes(analysis.fit.design)))
