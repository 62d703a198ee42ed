"""The findings of a likelihood model, or what was checked if it has none."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.findings.causes import FEW_ROWS
from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.document.blocks import Callout
from regdesk.i18n import _
from regdesk.report.findings import statements
from regdesk.report.likelihood.residual_plots import of_violation
from regdesk.report.model.all_clear import nothing_unusual


def blocks(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Callout]:
    return statements.blocks(analysis, partial(of_violation, analysis.fit), all_clear(analysis.fit), decimals)


def all_clear(fit: LikelihoodModel, *remarks: str) -> Callout:
    few = fit.size > 0 and (fit.design.limiting_events or FEW_ROWS) < FEW_ROWS
    return nothing_unusual(
        fit, _("With so few events, only gross faults would show.") if few else "", *remarks
    )
