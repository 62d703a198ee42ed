"""Coefficients tested against the user's values."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Format, Table, TableColumn
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.model.cautions import inference_notes
from regdesk.report.stats import Statistic
from regdesk.report.terminology import terminology
from regdesk.report.words import linked

Z = Statistic(N_("<i>z</i>"), Format.STATISTIC, stats.T.help)


def stated_tests(analysis: Analysis) -> Iterator[Block]:
    fit = analysis.fit
    if analysis.tests:
        regressors, values, tests = zip(*analysis.tests, strict=True)
        statistics = [test.statistic for test in tests]
        by_t = fit.family.least_squares or fit.cluster_count or fit.is_pooled
        df = [round(test.df) if test.df > 0 else None for test in tests] if by_t else []
        columns = (
            stats.VARIABLE(names.coefficient(fit.design, each) for each in regressors),
            terminology(fit.design).coefficient(linked(test.value, test.low, test.high)[0] for test in tests),
            TableColumn(_("Value tested"), list(values), Format.QUANTITY),
            *((stats.T(statistics), stats.DF(df)) if df else [Z(statistics)]),
            stats.P(test.p for test in tests),
        )
        scale = [_("The value tested is the natural logarithm of a ratio.")] if fit.family.is_ratio else []
        yield Table(
            _("Coefficients tested against stated values"), columns, (*scale, *inference_notes(analysis))
        )
    if absent := analysis.untested:
        yield Paragraph(
            _("Not tested, since the model has no such coefficient: {names}.").format(
                names=names.terms(fit.design.data, absent)
            )
        )
