"""What the manuscript of a prediction model has besides that of any other, in TRIPOD's order."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report.lists import enumeration
from regdesk.report.model.account import Account
from regdesk.report.prediction import equation, manuscript
from regdesk.report.words import sentences


def methods(account: Account) -> Iterator[Text]:
    if not account.predicts:
        return
    if account.cite("nomogram"):
        yield _("The model was presented as a nomogram and as its full equation.")
    yield from manuscript.methods(account)
    if account.cite("compared"):
        yield _("The models' performance was compared on the same cases.")


def specification(account: Account) -> Iterator[Block]:
    message = _("{figure} gives the model as a nomogram.")
    nomogram = rich(message, figure=figure) if (figure := account.cite("nomogram")) else ""
    if str(said := sentences(_sample_size(account), nomogram)):
        yield Paragraph(said)
    if account.is_ticked("equation"):
        yield from (block for block in equation.blocks(account.analysis) if not isinstance(block, Table))
    if table := account.cite("equation"):
        yield Paragraph(rich(_("{table} gives each stratum's baseline."), table=table))


def performance(account: Account) -> Iterator[Block]:
    yield from map(Paragraph, manuscript.results(account))
    if cited := [*filter(str, account.citations.get("compared", ()))]:
        yield Paragraph(
            rich(_("The models' performance is compared in {citations}."), citations=enumeration(cited))
        )


def baselines(analysis: Analysis) -> Iterator[Table]:
    """The part of the equation that stands among the tables."""
    return (block for block in equation.blocks(analysis) if isinstance(block, Table))


def _sample_size(account: Account) -> Text:
    """Every candidate counts, since selection spends the data on those that it drops too."""
    analysis = account.analysis
    design = (analysis.selection or analysis.fit).design
    events, count = design.limiting_events, design.coding.width if analysis.selection else analysis.fit.size
    if not count:
        return ""
    size = design.subject_count if events is None else events
    if events is None:
        message = _("There were {ratio} cases for each candidate coefficient ({size}/{count}).")
    elif events == design.event_count:
        message = _("There were {ratio} events for each candidate coefficient ({size}/{count}).")
    else:
        message = _(
            "There were {ratio} cases without the event for each candidate coefficient ({size}/{count})."
        )
    return message.format(ratio=f"{size / count:.1f}", size=size, count=count)
