"""The Prediction tab's account of performance."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import ENOUGH_EVENTS, Assessment, Validated, assessment_of
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.i18n import _, pgettext
from regdesk.report.prediction import notes, risk_groups
from regdesk.report.prediction.exhibits import Exhibits
from regdesk.report.words import sentences


def blocks(analysis: Analysis, decimals: int) -> Iterator[Block]:
    """The corrected figures join the others once the analysis has its optimism."""
    found, exhibits = assessment_of(analysis), Exhibits(analysis, decimals)
    if not exhibits.shown:
        yield Paragraph(_("With no predictors, every case has the same prediction."))
        return
    yield from findings(found)
    for part in (exhibits.table, exhibits.roc, exhibits.calibration, exhibits.decisions, exhibits.cutoff):
        yield from part()
    yield from risk_groups.blocks(analysis, decimals)


def findings(found: Assessment) -> Iterator[Callout]:
    if found.problem:
        yield Callout(
            Tone.WARNING, _("The model was not validated in the rows set aside"), (str(found.problem),)
        )
    yield from _uncorrected(found)
    if found.is_undercorrected:
        tone = Tone.WARNING if found.is_fragile else Tone.NOTE
        yield Callout(tone, _("The selection often keeps nothing"), (notes.fragility(found),))
    if validated := found.validated:
        if said := list(notes.mismatches(found.equation.design.data, validated)):
            tone = Tone.WARNING if validated.mismatch.unpredicted else Tone.NOTE
            yield Callout(tone, _("The two sets have different values"), (sentences(*said),))
        if validated.is_small:
            advice = _(
                "A split also takes cases from the model. Unless these are from another place or time, use"
                " all the rows."
            )
            yield Callout(
                Tone.NOTE, _("The validation set is small"), (sentences(small_validation(validated), advice),)
            )


def in_appendix(analysis: Analysis) -> Iterator[Callout]:
    """Why a report has no performance, which without its manuscript it would not say."""
    if analysis.optimism:
        yield from _uncorrected(assessment_of(analysis))


def _uncorrected(found: Assessment) -> Iterator[Callout]:
    if found.optimism and not found.corrected:
        yield Callout(Tone.WARNING, _("Optimism cannot be estimated"), (bootstrap_failure(found),))


def bootstrap_failure(found: Assessment) -> str:
    assert found.optimism
    message = _(
        "No model could be fitted in {failed} of the {count} bootstrap resamples, so there are too few cases"
        " or events for this many predictors."
    )
    return message.format(failed=found.optimism.failed, count=found.optimism.resamples)


def small_validation(validated: Validated) -> str:
    count, events = validated.limiting_events, validated.performance.events
    kind = (
        pgettext("too few", "cases")
        if events is None
        else pgettext("too few", "cases free of the event")
        if count < events
        else pgettext("too few", "events")
    )
    message = _(
        "The validation set has fewer than {enough} {kind} ({count}), so its estimates are less precise than"
        " the bootstrap's."
    )
    return message.format(enough=ENOUGH_EVENTS, kind=kind, count=count)
