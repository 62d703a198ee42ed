"""What the manuscript and the tabs say of a conditional logistic model alone."""

from collections.abc import Iterator
from typing import cast

from regdesk.analysis.model_analysis import AnalysisOf
from regdesk.analysis.models.conditional import ConditionalModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Format, Table
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed
from regdesk.report.likelihood import residuals, text
from regdesk.report.model.account import Account
from regdesk.report.stats import Statistic

MOST_SHAPES = 3
EXPECTED = Statistic(
    N_("Expected"), Format.STATISTIC, N_("The row's chance of the event, given how many in its set had it.")
)


def outcome(account: Account) -> Text:
    """The share with the event was fixed by the design, so it is not told."""
    model = cast(ConditionalModel, account.analysis.fit)
    shapes = [
        _("{count} of {ratio}").format(count=count, ratio=f"{events}:{others}")
        for (events, others), count in model.set_shapes.items()
    ]
    message = _("The {events} cases and {others} controls formed {count} matched sets ({shapes}).")
    counts = {
        "events": model.events,
        "others": model.n - model.events,
        "count": sum(model.set_shapes.values()),
    }
    return rich(message, shapes=listed(shapes, MOST_SHAPES), **counts)


def estimation(account: Account) -> Iterator[Text]:
    yield _("The exact conditional likelihood was used.")
    yield from text.estimation(account)


def predictions(analysis: AnalysisOf[ConditionalModel]) -> Iterator[Block]:
    yield Paragraph(analysis.fit.why_no_predictions)


def cases(analysis: AnalysisOf[ConditionalModel]) -> Iterator[Table]:
    fit, diagnostics = analysis.fit, LikelihoodDiagnostics(analysis.fit)
    own = (EXPECTED, fit.design.y - diagnostics.residuals), (residuals.RESIDUAL, diagnostics.residuals)
    note = _("Leverage and Cook's distance compare each row with the others of its set.")
    return residuals.case_tables(fit, diagnostics, [(residuals.EVENT, fit.design.y.astype(int))], own, note)
