"""The first paragraph of the results: who was analysed, and what they were like."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from regdesk.analysis.descriptive.tables import Described
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.survival import median_follow_up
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


def cases(account: Account) -> Text:
    return flow.sentence(account.analysis, account.cite("flow"))


def outcome(account: Account) -> Text:
    fit, study = account.analysis.fit, account.study
    column, name = fit.design.response_column, names.outcome(fit.design)
    if isinstance(fit, LikelihoodModel):
        vague = name == _("the event")
        message = (
            _("{outcome} occurred in {events} ({share})")
            if vague
            else _("the outcome, {outcome}, occurred in {events} ({share})")
        )
        said = rich(message, outcome=name, events=fit.events, share=counted_share(fit.events, fit.n))
        if isinstance(fit, CoxModel) and not math.isnan(time := median_follow_up(fit)):
            message = _("over a median follow-up of {time} (reverse Kaplan–Meier method), {statement}")
            said = rich(message, time=names.duration(column, time), statement=said)
        return phrases.sentence(said)
    described = account.cite("describe") and np.array_equal(study.cases.rows, fit.design.rows)
    variables = study.baseline.variables if described and not study.baseline.ungrouped else ()
    if (
        own := next((v for v in variables if v.column is column and v.shown is not Shown.COUNT), None)
    ) is None:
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


def baseline(account: Account) -> Iterator[Text]:
    study, fit = account.study, account.analysis.fit
    if not (table := account.cite("describe")):
        return
    if (by := study.baseline.by) is None:
        message = _("{table} gives the characteristics of the sample.")
    elif by.name == fit.design.outcome.event_column and len(study.project.detailed_models) == 1:
        message = _("{table} compares the characteristics of those with and without the outcome.")
    else:
        message = _("{table} gives the characteristics by {name}.")
    yield rich(message, table=table, name=names.without_question(names.noun(by)) if by else "")
    # A count of events ignores follow-up, so it is the Cox model that compares them.
    statuses = {model.spec.status for model in study.project.models}
    if differing := _significant(
        account, (v for v in study.baseline.variables if v.column.name not in statuses)
    ):
        yield rich(_("The groups differed in {names} ({bound})."), names=differing, bound=_bound(account))


def univariable(account: Account) -> Iterator[Text]:
    if (table := account.cite("univariable")) and (found := account.study.univariable(account.model)):
        related = _significant(account, found.variables)
        message = (
            _("In univariable analyses ({table}), {outcome} was associated with {names} ({bound}).")
            if related
            else _("{table} gives the univariable analyses of {outcome}.")
        )
        response = names.noun(found.response.column)
        yield rich(message, table=table, outcome=response, names=related, bound=_bound(account))


def _significant(account: Account, variables: Iterable[Described]) -> Text:
    """Empty if there are none, or if the table prints no tests."""
    found = [v.column.name for v in variables if v.test and v.test.p < account.analysis.fit.alpha]
    return (
        nouns(account.project.data, found) if found and describing.printed_spec(account.project).tests else ""
    )


def _bound(account: Account) -> Text:
    return rich("<i>P</i>\u00a0<\u00a0{alpha}", alpha=as_given(round(account.analysis.fit.alpha, 10)))
