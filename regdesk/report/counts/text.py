"""What the manuscript and the Residuals tab say of a count model alone."""

import math
from collections.abc import Iterator
from typing import cast

from regdesk.analysis.model_analysis import AnalysisOf
from regdesk.analysis.models.counts import CountModel
from regdesk.document.blocks import Block
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.likelihood import residuals, text
from regdesk.report.model.account import Account
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.words import p_clause, quantity


def outcome(account: Account) -> Text:
    design, events = account.analysis.fit.design, account.analysis.fit.events
    facts: dict[str, str | int] = {"outcome": names.outcome(design), "events": events}
    if design.person_time is None:
        message = _("The total count of {outcome} was {events} (mean {mean}).")
        return rich(message, **facts, mean=names.short(events / design.n))
    time, column = float(design.person_time.sum()), design.data[design.spec.roles["person_time"]]
    # A rate is told for the power of ten that gives it a whole digit.
    per = 10 ** max(0, -math.floor(math.log10(events / time)))
    message = _("In all, {outcome} came to {events} and {name} to {time}, a rate of {rate} per {units}.")
    units = _("unit") if per == 1 else _("{count} units").format(count=per)
    facts |= {"name": names.mid_sentence(names.variable(column)), "time": names.short(time), "units": units}
    return rich(message, **facts, rate=names.short(per * events / time))


def estimation(account: Account) -> Iterator[Text]:
    model = cast(CountModel, account.analysis.fit)
    if name := model.spec.roles.get("person_time"):
        yield _("The logarithm of {name} was the offset.").format(name=names.noun(model.design.data[name]))
    if model.tested:
        yield _(
            "The negative binomial distribution was used where a likelihood-ratio test showed overdispersion,"
            " and otherwise the Poisson."
        )
    yield from text.estimation(account)


def fit(account: Account) -> Iterator[Text]:
    model, decimals = cast(CountModel, account.analysis.fit), account.decimals
    if not model.residual_df:
        yield _("The model was saturated, so its fit could not be tested.")
    elif model.tested:
        message = (
            _("There was no clear evidence of overdispersion ({p}).")
            if math.isnan(model.theta)
            else _("The counts were overdispersed (<i>θ</i> = {theta}, {p}).")
        )
        yield rich(message, theta=quantity(model.theta, decimals), p=p_clause(model.tested.p, decimals))


def checks_and_plots(analysis: AnalysisOf[CountModel]) -> Iterator[Block]:
    note = _(
        "This is the likelihood-ratio test of the negative binomial against the Poisson. Its <i>P</i> is"
        " halved, since the Poisson is the limit of the negative binomial."
    )
    columns = residuals.test_columns([analysis.fit.overdispersion])
    table = Table(_("Test of overdispersion"), columns, (rich(note), *uncorrected_notes(analysis.fit.design)))
    return residuals.checks_and_plots(analysis, [table] if analysis.fit.residual_df else [])
