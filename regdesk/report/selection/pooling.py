"""What the tables of a selection say where it is of imputed sets."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import Selection
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.specification import Method
from regdesk.report.terminology import aic_note
from regdesk.report.words import sentences


def stacked_notes(selection: Selection) -> Iterator[str]:
    messages = {
        Method.SUBSETS: _("Subsets were judged on the {m} imputed sets stacked, each row weighing 1/{m}."),
        Method.LASSO: _("The lasso was fitted to the {m} imputed sets stacked, each row weighing 1/{m}."),
    }
    return (
        messages[method].format(m=selection.imputations)
        for method in messages
        if method in selection.outcomes
    )


def criteria_note(analysis: Analysis, selection: Selection) -> Text:
    message = _("The criteria are those of the {m} imputed sets stacked, each row weighing 1/{m}.")
    return sentences(
        aic_note(analysis.fit), message.format(m=selection.imputations) if selection.imputations else ""
    )


def pooled_note(selection: Selection) -> Text:
    if not selection.imputations:
        return ""
    if selection.design.family.least_squares:
        return _("The tests are pooled (D1).")
    return rich(
        _(
            "The tests are pooled (D1), and their <i>F</i> is given times its <i>df</i>. A term with an"
            " infinite coefficient has the median of the imputations' likelihood-ratio tests."
        )
    )


def resampling_note(selection: Selection | None) -> str:
    if selection is None or selection.imputations == selection.imputations_per_resample:
        return ""
    message = _("Whenever the selection was repeated on a resample, it used {few} of the {m} imputed sets.")
    return message.format(few=selection.imputations_per_resample, m=selection.imputations)
