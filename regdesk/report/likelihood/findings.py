"""The findings of a logistic or Cox model, or what was checked if it has none."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.findings.causes import FEW_ROWS
from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import PROPORTIONAL_P
from regdesk.document.blocks import Callout
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.findings import statements
from regdesk.report.likelihood.residual_plots import of_violation
from regdesk.report.model.all_clear import nothing_unusual


def blocks(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Callout]:
    return statements.blocks(
        analysis, partial(of_violation, analysis.fit), _all_clear(analysis.fit), decimals
    )


def _all_clear(fit: LikelihoodModel) -> Callout:
    few = fit.size > 0 and fit.limiting_events < FEW_ROWS
    remarks = [_("With so few events, only gross faults would show.")] if few else []
    return nothing_unusual(fit, *remarks, *(_of_cox(fit) if isinstance(fit, CoxModel) else ()))


def _of_cox(fit: CoxModel) -> Iterator[str]:
    """A test too weak to raise a finding still shows a small P in its table."""
    if doubted := [
        term for term, check in fit.proportional_hazards_by_term.items() if check.p < PROPORTIONAL_P
    ]:
        message = _(
            "There is a slight sign that the effect of {names} changes with time: see the Schoenfeld plots."
        )
        yield message.format(names=names.terms(fit.design.data, doubted, most=8))
    yield _("Censoring is taken to be unrelated to prognosis.")
