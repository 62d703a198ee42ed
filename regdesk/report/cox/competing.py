"""Cause-specific and Fine–Gray ratios side by side."""

import math
from collections.abc import Iterator

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.table import Table
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.families import CAUSE_SPECIFIC
from regdesk.project.reports import ReportSpec
from regdesk.report import names
from regdesk.report.likelihood.ratios import counts_sentence
from regdesk.report.lists import some_of
from regdesk.report.model import estimate_columns
from regdesk.report.model.cautions import inference_notes
from regdesk.report.model.coefficient_rows import Amounts, CoefficientRows, overall_p
from regdesk.report.terminology import effect_key, event_name, event_sentence, terminology
from regdesk.report.words import p_clause, ratio_interval, ratio_texts, sentences

MOST_TOLD = 8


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
        "A cause-specific ratio compares the rate of the event among those still free of any event."
        " A subdistribution ratio compares how many have had the event by any time,"
        " and so also reflects the competing events."
    )
    errors = _("The Fine–Gray model has robust (sandwich) standard errors.")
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


def other_conclusions(analysis: CoxAnalysis, decimals: int) -> Text:
    """The other model's estimates, where only one finds an association or the two find opposite ones."""
    fit, other, amounts = analysis.fit, analysis.fit.counterpart, Amounts.of(analysis)

    def verdict(model: CoxModel, regressor: Regressor) -> float:
        found = model.estimates.get(regressor)
        return math.copysign(1, found.value) if found and found.p < model.alpha else 0

    def told(regressor: Regressor) -> Text:
        estimate = amounts.scaled(regressor, other.estimates[regressor])
        message = _("{name} ({symbol}\u00a0=\u00a0{value}, {interval}, {p})")
        return rich(
            message,
            name=names.coefficient_noun(fit.design, regressor),
            symbol=terminology(other.design).effect.name,
            value=ratio_texts(estimate, decimals)[0],
            interval=ratio_interval(estimate, fit.level, decimals),
            p=p_clause(estimate.p, decimals),
        )

    differing = [told(each) for each in other.estimates if verdict(fit, each) != verdict(other, each)]
    message = _(
        "The {effects} led to another conclusion for {names}, as they can where a variable also bears on the"
        " competing events."
    )
    effects = _(terminology(other.design).nouns[1])
    return rich(message, effects=effects, names=some_of(differing, MOST_TOLD)) if differing else ""
