"""The Missing data tab: the gaps, and after imputation what was put in them and what that changed."""

from collections.abc import Iterator

from regdesk.analysis.imputation.chained import ChainedImputations
from regdesk.analysis.imputation.fitting import imputations_behind
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block, Callout, Heading, Paragraph, Tone
from regdesk.i18n import _
from regdesk.project.imputing import has_gaps
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import Model, Project
from regdesk.report.entries import imputes
from regdesk.report.imputation import complete_cases, gaps, text, values
from regdesk.report.imputation.offer import offer
from regdesk.report.model.pooled_cautions import limitations
from regdesk.report.words import sentences


def applies(project: Project, model: Model) -> bool:
    """Whether the model imputes, or any of its predictors has a gap."""
    return imputes(project, model) or has_gaps(project, model.spec)


def blocks(analysis: Analysis, report: ReportSpec) -> Iterator[Block]:
    if not analysis.fit.is_pooled:
        yield from _not_imputed(analysis)
        return
    yield from (Callout(Tone.WARNING, title, (said,)) for title, said in limitations(analysis))
    yield from complete_cases.table(analysis, report)
    if analysis.fit.terms:
        yield Paragraph(complete_cases.verdict(analysis, report.decimals))
    yield from (Heading(_("The imputation")), Paragraph(sentences(*text.methods(analysis))))
    yield from details(analysis)


def details(analysis: Analysis) -> Iterator[Block]:
    """What a report's appendix adds to the manuscript."""
    if found := gaps.gaps_before(analysis):
        yield from gaps.tables(analysis, found)
    if imputations := imputations_behind(analysis.fit):
        yield from values.blocks(analysis, imputations)
    if isinstance(imputations, ChainedImputations):
        yield values.chains(analysis, imputations)


def _not_imputed(analysis: Analysis) -> Iterator[Block]:
    if actions := tuple(offer(analysis)):
        said = _(
            "Leaving out the cases with gaps loses precision, and can bias the estimates. Multiple imputation"
            " keeps them, and allows for the uncertainty of what is filled in. Your data are not changed."
        )
        yield Callout(Tone.NOTE, _("Keep the cases with gaps"), (said,), actions=actions)
    elif analysis.model.spec.imputation:
        yield Paragraph(_("No predictor has a gap in the cases used, so nothing was imputed."))
    yield from [*details(analysis)] or [
        Paragraph(_("The model's variables have no gaps in the cases included."))
    ]
