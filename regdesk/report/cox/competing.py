"""Cause-specific and Fine–Gray ratios side by side."""

import math
from collections.abc import Iterator

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Table
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.families import CAUSE_SPECIFIC
from regdesk.project.reports import ReportSpec
from regdesk.project.terms import Term
from regdesk.report.likelihood.ratios import counts_sentence
from regdesk.report.model import estimate_columns
from regdesk.report.model.cautions import inference_notes
from regdesk.report.model.coefficient_rows import Amounts, CoefficientRows, overall_p
from regdesk.report.terminology import effect_key, event_name, event_sentence
from regdesk.report.words import sentences


def table(analysis: CoxAnalysis, report: ReportSpec) -> Iterator[Block]:
    fit = analysis.fit
    if not fit.terms:
        return
    try:
        models = both_models(fit)
    except InputError as error:
        yield Paragraph(_("No subdistribution hazard ratios are given. {cause}").format(cause=error))
        return
    rows = CoefficientRows(Amounts.of(analysis), fit)
    columns = [rows.labels]
    for model, heading in zip(
        models, (_("Cause-specific (Cox)"), _("Subdistribution (Fine–Gray)")), strict=True
    ):
        cells = estimate_columns.adjusted_cells(model, rows)
        columns += estimate_columns.side(
            model, cells, rows.p_values(cells, overall_p(model)), report, heading
        )
    reading = _(
        "A cause-specific ratio compares the rate of the event among those still free of any event, and"
        " speaks to its causes. A subdistribution ratio compares how many have had the event by any time,"
        " and so also reflects the competing events."
    )
    errors = _("The Fine–Gray model has robust (sandwich) standard errors, as in R's cmprsk.")
    notes = (
        sentences(counts_sentence(fit), event_sentence(fit.design)),
        sentences(*(effect_key(m.design) for m in models), reading, errors),
    )
    title = _("Cause-specific and subdistribution hazard ratios of {event}").format(
        event=event_name(fit.design)
    )
    yield Table(title, tuple(columns), (*notes, *inference_notes(analysis)), indented=rows.indented)


def both_models(fit: CoxModel) -> tuple[CoxModel, CoxModel]:
    """The cause-specific one, and then Fine and Gray's. Raises InputError if there is no other."""
    return (fit, fit.counterpart) if fit.family is CAUSE_SPECIFIC else (fit.counterpart, fit)


def disagreements(fit: CoxModel) -> list[Term]:
    """The terms for which only one model finds an association, or the two find opposite ones."""

    def verdict(model: CoxModel, regressor: Regressor) -> float:
        found = model.estimates.get(regressor)
        return math.copysign(1, found.value) if found and found.p < model.alpha else 0

    differing = (each.term for each in fit.estimates if verdict(fit, each) != verdict(fit.counterpart, each))
    return list(dict.fromkeys(differing))
