"""The first paragraph of the results: who was analysed, and what they were like."""

import math
from collections.abc import Iterator

from regdesk.analysis.follow_up import median_follow_up
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.data.units import unit_of
from regdesk.document.text import Text, rich
from regdesk.i18n import _, pgettext
from regdesk.project.tables import Shown
from regdesk.report import names
from regdesk.report.dataset import describing
from regdesk.report.dataset.summary_cells import counted_share, measured, notation_of
from regdesk.report.lists import nouns
from regdesk.report.manuscript import flow, phrases
from regdesk.report.manuscript.account import Account
from regdesk.report.words import as_given


def sentences(account: Account) -> Iterator[Text]:
    yield flow.sentence(account.analysis, account.cite("flow"))
    yield _outcome(account)
    yield from _description(account)


def _outcome(account: Account) -> Text:
    fit, study = account.analysis.fit, account.study
    column, outcome = fit.design.data[fit.design.response.columns[0]], names.outcome(fit.design)
    if isinstance(fit, LikelihoodModel):
        vague = outcome == _("the event")
        message = (
            _("{outcome} occurred in {events} ({share})")
            if vague
            else _("the outcome, {outcome}, occurred in {events} ({share})")
        )
        said = rich(message, outcome=outcome, events=fit.events, share=counted_share(fit.events, fit.n))
        if isinstance(fit, CoxModel) and not math.isnan(time := median_follow_up(fit)):
            message = _("over a median follow-up of {time} (reverse Kaplan–Meier method), {statement}")
            said = rich(message, time=names.measured(column, time), statement=said)
        return phrases.sentence(said)
    variables = study.baseline.variables if account.cite("describe") and study.baseline.n == fit.n else ()
    if (
        own := next((v for v in variables if v.column is column and v.shown is not Shown.COUNT), None)
    ) is None:
        return ""
    value, unit = (
        measured(own.overall, own.shown, notation_of(own, own.groups)),
        names.with_unit("", unit_of(column)),
    )
    spread = (
        pgettext("a mean ± SD with its unit", "{value}{unit}")
        if unit and own.shown is Shown.MEAN
        else "{value}{unit}"
    )
    value = rich(spread, value=value, unit=unit)
    return rich(
        _("Mean {outcome} was {value}.") if own.shown is Shown.MEAN else _("Median {outcome} was {value}."),
        outcome=outcome,
        value=value,
    )


def _description(account: Account) -> Iterator[Text]:
    study, fit = account.study, account.analysis.fit
    data, alpha = study.project.data, fit.alpha
    bound = rich("<i>P</i>\u00a0<\u00a0{alpha}", alpha=as_given(round(alpha, 10)))
    if table := account.cite("describe"):
        by = study.baseline.by
        if by is None:
            message = _("{table} gives the characteristics of the sample.")
        elif by.name == fit.design.outcome.event_column:
            message = _("{table} compares the characteristics of those with and without the outcome.")
        else:
            message = _("{table} gives the characteristics by {name}.")
        yield rich(message, table=table, name=names.without_question(names.noun(by)) if by else "")
        differing = [v.column.name for v in study.baseline.variables if v.test and v.test.p < alpha]
        if differing and describing.printed_spec(study.project).tests:
            yield rich(
                _("The groups differed in {names} ({bound})."), names=nouns(data, differing), bound=bound
            )
    if (table := account.cite("univariable")) and (found := study.univariable):
        related = [v.column.name for v in found.variables if v.test and v.test.p < alpha]
        message = (
            _("In univariable analyses ({table}), {outcome} was associated with {names} ({bound}).")
            if related and describing.printed_spec(study.project).tests
            else _("{table} gives the univariable analyses of {outcome}.")
        )
        yield rich(
            message,
            table=table,
            outcome=names.noun(found.response.column),
            names=nouns(data, related),
            bound=bound,
        )
