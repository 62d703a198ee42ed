"""The Prediction tab: the nomogram, how well the model predicts, and its equation."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Heading
from regdesk.i18n import _
from regdesk.report.prediction import equation, nomogram


def blocks(analysis: Analysis, decimals: int) -> Iterator[Block]:
    yield from nomogram.figure(analysis)
    yield Heading(_("Points and equation"))
    yield from nomogram.tables(analysis)
    yield from equation.blocks(analysis)
