"""The observed curves of a model's rows, and those that need no model."""

from collections.abc import Iterator
from contextlib import suppress

from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.observed_survival import ObservedSurvival, curves_alone, on_all_rows
from regdesk.analysis.prediction.times import times_of
from regdesk.analysis.survival import observed_survival
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.report.cox import observed
from regdesk.report.dataset import preparation, questions
from regdesk.report.model import rows
from regdesk.report.model.design import design_sentences
from regdesk.report.words import p_clause, sentences


def blocks(analysis: CoxAnalysis, decimals: int) -> Iterator[Block]:
    try:
        found = observed_survival(analysis)
    except InputError as error:
        yield from questions.in_place_of_result(error, _("The curves cannot be drawn"))
    else:
        remark = other_conclusion(analysis, found, decimals)
        yield from observed.blocks(found, times_of(analysis), decimals, remark)


def figure(analysis: CoxAnalysis, decimals: int) -> Iterator[Figure]:
    """Nothing where the curves cannot be drawn."""
    with suppress(InputError):
        found = observed_survival(analysis)
        remark = other_conclusion(analysis, found, decimals)
        yield observed.figure(found, times_of(analysis), decimals, remark)


def other_conclusion(analysis: CoxAnalysis, own: ObservedSurvival, decimals: int) -> Text:
    """Nothing, unless the rows that the model's gaps cost would change the verdict of the test."""
    wider, alpha = on_all_rows(analysis.project, own) if analysis.use.incomplete else None, analysis.fit.alpha
    if wider is None or (wider.test.p < alpha) == (own.test.p < alpha):
        return ""
    message = (
        _(
            "The curves are of the {n} in the model ({own}); among all {count} with follow-up and {name}"
            " recorded, the groups differed ({p})."
        )
        if wider.test.p < alpha
        else _(
            "The curves are of the {n} in the model ({own}); among all {count} with follow-up and {name}"
            " recorded, the groups did not clearly differ ({p})."
        )
    )
    figures = {"own": observed.test_clause(own, decimals), "p": p_clause(wider.test.p, decimals)}
    counts = {"n": own.design.subject_count, "count": wider.design.subject_count}
    return rich(message, name=observed.grouping(own), **counts, **figures)


def without_model(project: Project) -> Iterator[Block]:
    """The project's own curves, after the words that say whose they are."""
    if project.curves is None:
        return
    found, use = curves_alone(project)
    design = found.design
    yield Paragraph(
        sentences(
            rows.rows_used(project, design.spec, use),
            *preparation.variables(project.data, use.inclusion, design.spec.columns),
            *design_sentences(project, design),
        )
    )
    yield from observed.blocks(found, project.curves.queries.times, project.report.decimals)
