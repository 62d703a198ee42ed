"""The Prediction tab: the nomogram, how well the model predicts, and its equation."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Heading
from regdesk.i18n import _
from regdesk.report.entries import or_why_not
from regdesk.report.prediction import equation, nomogram, performance


def blocks(analysis: Analysis, decimals: int) -> Iterator[Block]:
    yield from nomogram.figure(analysis)
    yield Heading(_("Performance"))
    yield from or_why_not(partial(performance.blocks, analysis, decimals))
    yield Heading(_("Points and equation"))
    yield from nomogram.tables(analysis)
    yield from equation.blocks(analysis)
