"""Which rows and columns were used, and why the others were not."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.design.rows import RowUse, most_first
from regdesk.analysis.model_analysis import Analysis
from regdesk.data.dataset import Dataset
from regdesk.data.designs import censoring_columns, is_graded
from regdesk.data.outcomes import is_count
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.document.text import Text
from regdesk.i18n import _, listed, ngettext
from regdesk.project.edits.model_edits import of_spec
from regdesk.project.specification import ModelSpec, Project
from regdesk.project.usable import Unusable, unused_columns
from regdesk.report import names
from regdesk.report.actions import model_action
from regdesk.report.dataset import preparation, sets
from regdesk.report.model.clusters import answer_sentence
from regdesk.report.model.design import design_sentences
from regdesk.report.model.pooled import imputed_sentence
from regdesk.report.words import sentences


def blocks(analysis: Analysis, opening: Text = "") -> Iterator[Block]:
    data, spec = analysis.project.data, analysis.model.spec
    yield Paragraph(
        sentences(
            opening,
            rows_used(analysis.project, spec, analysis.use),
            imputed_sentence(analysis.fit),
            *preparation.variables(data, analysis.use.inclusion, spec.columns),
            linear_choice_sentence(analysis),
            *design_sentences(analysis.project, analysis.fit.design),
            answer_sentence(analysis),
            *_unused_columns(data, spec),
            *sets.other_columns(analysis.project),
        )
    )
    yield from refit_offer(analysis)


def linear_choice_sentence(analysis: Analysis) -> str:
    """The answer "linear" to the question whether the response is a censored time, a count or a grade."""
    design = analysis.fit.design
    column = design.response_column
    if design.spec.outcome is None or not design.family.least_squares:
        return ""
    if censoring_columns(column, design.data):
        message = _(
            "By the user's choice, every value of {name} counts as fully observed, and none as censored."
        )
    elif design.response.is_plain and is_count(column, design.data, design.rows):
        message = _("By the user's choice, {name} was fitted as a measurement, and not as a count.")
    elif design.response.is_plain and is_graded(column, design.rows):
        message = _("By the user's choice, {name} was fitted as a measurement, and not as ordered grades.")
    else:
        return ""
    return message.format(name=names.noun(column))


def rows_used(project: Project, spec: ModelSpec, use: RowUse) -> Text:
    counted, every = project.data.counts, len(use.rows) == use.total
    if every:
        message = _("All {total} cases were used.") if counted else _("All {n} rows were used.")
    else:
        message = (
            _("{used} of {total} cases were used.") if counted else _("{used} of {total} rows were used.")
        )
    said = [
        message.format(n=use.total, used=len(use.rows), total=use.total),
        *preparation.cases(project, use.inclusion),
    ]
    if use.incomplete:
        gaps = listed(f"{name} {count}" for name, count in most_first(use.gaps))
        message = ngettext(
            "{count} had a missing value (by variable: {gaps}).",
            "{count} had missing values (by variable: {gaps}).",
            use.incomplete,
        )
        said.append(message.format(count=use.incomplete, gaps=gaps))
    if use.weightless:
        said.append(_("{statement}.").format(statement=weightless_clause(spec, use)))
    return sentences(*said)


def weightless_clause(spec: ModelSpec, use: RowUse) -> str:
    message = _("{count} had a weight of zero") if spec.weights else _("{count} had no person-time")
    return message.format(count=use.weightless)


def refit_offer(analysis: Analysis) -> Iterator[Callout]:
    """A selection uses rows complete in every candidate, so its winner can often use more."""
    if analysis.selection is None:
        return
    counts = {"fewer": len(analysis.selection.use.rows), "more": analysis.rows_within_reach}
    if counts["more"] == counts["fewer"]:
        return
    refitted = analysis.model.spec.refit_on_all_rows
    if refitted:
        text = (
            _("The model was selected on {fewer} cases, and refitted on all {more} that it can use.")
            if len(analysis.use.rows) == counts["more"]
            else _("The model was selected on {fewer} cases. By itself it can use {more}.")
        )
        label = _("Go back to the {fewer} cases")
    else:
        text = _("Selection used the {fewer} cases complete in all candidates. This model could use {more}.")
        label = _("Refit on all {more} cases")
    action = model_action(
        label.format(**counts), analysis, of_spec(lambda spec: replace(spec, refit_on_all_rows=not refitted))
    )
    yield Callout(Tone.NOTE, _("Gaps in the candidates"), (text.format(**counts),), actions=(action,))


def _unused_columns(data: Dataset, spec: ModelSpec) -> Iterator[str]:
    reasons = unused_columns(data, spec)
    messages = {
        Unusable.IDENTIFIER: _("Left out as identifiers: {names}."),
        Unusable.DATE: _("Left out as dates: {names}."),
        Unusable.FREQUENCY: _("Left out as frequencies: {names}."),
        Unusable.AFTER_BASELINE: _("Left out as coming from the follow-up: {names}."),
        Unusable.PREDICTION: _("Left out as a model's predictions: {names}."),
        Unusable.EMPTY: _("Left out as empty: {names}."),
    }
    for reason, message in messages.items():
        if unused := [name for name in reasons if reasons[name] is reason]:
            yield message.format(names=listed(unused, most=10))
