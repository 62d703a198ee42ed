"""What the manuscript says and draws of a linear model alone."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.model_analysis import Analysis, LinearAnalysis
from regdesk.analysis.profile import along_column
from regdesk.data.units import unit_of
from regdesk.document.blocks import Block
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.project.reports import ReportSpec
from regdesk.project.tables import Shown
from regdesk.report import names
from regdesk.report.dataset.summary_cells import measured, notation_of
from regdesk.report.linear.predictions import fitted_line
from regdesk.report.model.account import Account
from regdesk.report.terminology import joint_clause
from regdesk.report.words import share, statistic


def outcome(account: Account) -> Text:
    """The response's mean or median, as Table 1 gives it."""
    fit, study = account.analysis.fit, account.study
    column, name = fit.design.response_column, names.outcome(fit.design)
    described = account.cite("describe") and np.array_equal(study.cases.rows, fit.design.rows)
    variables = study.baseline.variables if described and not study.baseline.ungrouped else ()
    own = next((v for v in variables if v.column is column and v.shown is not Shown.COUNT), None)
    if own is None:
        return ""
    value = measured(own.overall, own.shown, notation_of(own, own.groups))
    unit = names.with_unit("", unit_of(column))
    spread = (
        pgettext("a mean ± SD with its unit", "{value}{unit}")
        if unit and own.shown is Shown.MEAN
        else "{value}{unit}"
    )
    value = rich(spread, value=value, unit=unit)
    return rich(
        _("Mean {outcome} was {value}.") if own.shown is Shown.MEAN else _("Median {outcome} was {value}."),
        outcome=name,
        value=value,
    )


def fit(account: Account) -> Iterator[Text]:
    """The sentences on the fit. A study of one exposure needs no R², and a prediction model has its own."""
    if account.analysis.fit.terms and not (account.model.spec.exposure or account.predicts):
        yield _explained(account.analysis, account.decimals)
    if cited := account.cite("figures"):
        yield rich(_("{figure} shows the fitted line."), figure=cited)


def _explained(analysis: Analysis, decimals: int) -> Text:
    """The sentence on R², with the overall test unless selection has made that no evidence."""
    fit = analysis.fit
    r2 = (
        _("<i>R</i><sup>2</sup> = {r2}, adjusted <i>R</i><sup>2</sup> = {adjusted}")
        if fit.spec.intercept
        else _("uncentred <i>R</i><sup>2</sup> = {r2}")
    )
    figures: list[Text] = [
        rich(r2, r2=statistic(fit.scores.r2, decimals), adjusted=statistic(fit.scores.adj_r2, decimals))
    ]
    if not analysis.selection and fit.size > 1 and fit.overall.p >= 0:
        figures.append(joint_clause(fit.design, fit.overall, decimals))
    message = (
        _("The model accounted for {share} of the variation in {outcome} ({figures}).")
        if fit.spec.intercept
        else _("The model accounted for {share} of the sum of squares of {outcome} about zero ({figures}).")
    )
    outcome = names.term_noun(fit.design.data, fit.design.response)
    return rich(
        message,
        share=share(fit.scores.r2),
        outcome=outcome,
        figures=joined(figures, pgettext("between clauses", "; ")),
    )


def figure(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Block]:
    """The fitted line of a single measurement, or of one whose slope differs between groups."""
    design, along = analysis.fit.design, along_column(analysis)
    drawn = along and not design.is_grouping(along) and along not in analysis.effects.curved
    if along and drawn and (len(design.values) == 1 or contrasts.modifiers(design, along)):
        yield from fitted_line(analysis)
