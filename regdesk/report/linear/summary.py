"""The Summary tab: a lone predictor's line, the coefficients, the equation, the findings and the rows."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph
from regdesk.document.table import Format, Table
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.project.reports import ReportSpec
from regdesk.report import names, stats
from regdesk.report.findings import codes, statements
from regdesk.report.linear.all_clear import all_clear
from regdesk.report.linear.coefficients import coefficient_table
from regdesk.report.linear.predictions import fitted_line
from regdesk.report.linear.residual_plots import of_violation
from regdesk.report.model import rows
from regdesk.report.model.cautions import cautions, intercept_notes
from regdesk.report.model.coefficient_rows import MOST_IN_EQUATION
from regdesk.report.model.pooled import pooling_notes
from regdesk.report.stats import Statistic

R = Statistic(
    N_("<i>R</i>"), Format.STATISTIC, N_("The multiple correlation, between observed and fitted responses.")
)
S = Statistic(
    N_("<i>s</i>"), Format.QUANTITY, N_("The residual standard deviation: the typical size of an error.")
)
PRESS = Statistic(
    N_("PRESS"), Format.QUANTITY, N_("The sum of squared errors in predicting each row from all the others.")
)


def blocks(analysis: LinearAnalysis, report: ReportSpec, *, draft: bool = False) -> Iterator[Block]:
    """A draft does not wait for the findings, which take several refits."""
    design = analysis.fit.design
    is_simple = len(analysis.model.spec.predictors) == len(design.values) == 1
    table = coefficient_table(analysis, report, marked=not draft)
    if is_simple and not design.is_grouping(*design.values):
        yield equation(analysis)
        yield from fitted_line(analysis)
        yield from table
    else:
        yield from table
        yield from [equation(analysis)] if analysis.fit.size <= MOST_IN_EQUATION else ()
    yield Heading(_("Findings"))
    yield from cautions(analysis)
    yield from [Paragraph(_("Working…"))] if draft else findings(analysis, report.decimals)
    yield from codes.group_codes(analysis)
    yield _fit_table(analysis)
    yield from rows.blocks(analysis)


def details(analysis: LinearAnalysis) -> Iterator[Block]:
    """What a report's appendix adds to the model's table."""
    yield equation(analysis)
    yield from cautions(analysis)
    yield _fit_table(analysis)


def equation(analysis: LinearAnalysis) -> Equation:
    fit = analysis.fit
    terms = [(e.value, names.coefficient(fit.design, regressor)) for regressor, e in fit.estimates.items()]
    return Equation(
        names.product(fit.design, Regressor(fit.design.response), {}),
        (*[(e.value, "") for e in [fit.constant] if e], *terms),
    )


def findings(analysis: LinearAnalysis, decimals: int) -> Iterator[Callout]:
    return statements.blocks(analysis, partial(of_violation, analysis.fit), all_clear(analysis.fit), decimals)


def _fit_table(analysis: LinearAnalysis) -> Table:
    fit = analysis.fit
    columns = [
        stats.N([fit.n]),
        R([max(fit.scores.r2, 0) ** 0.5]),
        *stats.criteria([fit.scores], ["r2", "adj_r2"]),
        S([fit.sigma]),
    ]
    if fit.is_pooled:
        notes = [*pooling_notes(fit), rich(_("<i>R</i> is pooled by Fisher's <i>z</i>."))]
    else:
        columns += [*stats.criteria([fit.scores], ["aic", "bic"]), PRESS([fit.cases.press])]
        notes = [stats.aic_note(fit.conventions.aic_form)]
    return Table(_("Model summary"), tuple(columns), (*notes, *intercept_notes(analysis)))
