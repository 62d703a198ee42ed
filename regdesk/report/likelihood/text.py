"""What the manuscript says of any model that gives ratios."""

import math
from collections.abc import Iterator

from regdesk.analysis.models.interface import FittedModel
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.report import names
from regdesk.report.dataset.summary_cells import counted_share
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.terminology import terminology
from regdesk.report.words import percent, statistic


def occurred(fit: FittedModel) -> Text:
    """A clause: how many had the event."""
    message, name = _("{outcome} occurred in {events} ({share})"), names.outcome(fit.design)
    if fit.cluster_count:
        message = _("{outcome} was recorded in {events} observations ({share})")
    return rich(message, outcome=name, events=fit.events, share=counted_share(fit.events, fit.n))


def outcome(account: Account) -> Text:
    return phrases.sentence(occurred(account.analysis.fit))


def estimation(account: Account) -> Iterator[Text]:
    fit, words = account.analysis.fit, terminology(account.analysis.fit.design)
    message = (
        _("Because of separation, {ratios} were estimated by Firth's penalised likelihood.")
        if fit.firth
        else _("Associations are given as {ratios}.")
    )
    yield message.format(ratios=names.qualified(_(words.nouns[1]), str(words.effect.name)))


def concordance(account: Account, cited: Text = "") -> Iterator[Text]:
    fit, decimals = account.analysis.fit, account.decimals
    if (found := fit.concordance) and not math.isnan(found.low):
        yield rich(
            _("In these data, the model's {measure} was {value} ({level} CI {low} to {high}{figure})."),
            measure=terminology(fit.design).performance.name,
            level=percent(fit.level),
            figure=joined(["", cited], pgettext("between clauses", "; ")) if cited else "",
            value=statistic(found.estimate, decimals),
            low=statistic(found.low, decimals),
            high=statistic(found.high, decimals),
        )
