"""What the manuscript says of an ordinal model alone, and its thresholds."""

from collections.abc import Iterator
from typing import cast

from regdesk.analysis.model_analysis import AnalysisOf
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.models.violations import NonProportionalOdds
from regdesk.data.units import label_of
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names, stats
from regdesk.report.dataset.summary_cells import counted_share
from regdesk.report.likelihood import text
from regdesk.report.lists import enumeration
from regdesk.report.model.account import Account
from regdesk.report.model.cautions import inference_notes
from regdesk.report.terminology import event_sentence
from regdesk.report.words import p_clause

MOST_TOLD = 7


def outcome(account: Account) -> Text:
    model = cast(OrdinalModel, account.analysis.fit)
    if len(model.level_counts) > MOST_TOLD:
        return ""
    levels = [
        rich(_("{level} in {count} ({share})"), level=level, count=count, share=counted_share(count, model.n))
        for level, count in model.level_counts.items()
    ]
    message = _("The outcome, {outcome}, was {levels}.")
    return rich(message, outcome=names.outcome(model.design), levels=enumeration(levels))


def estimation(account: Account) -> Iterator[Text]:
    yield from text.estimation(account)
    yield event_sentence(account.analysis.fit.design)


def fit(account: Account) -> Iterator[Text]:
    """The sentence on Brant's test, unless a finding tells of its failure."""
    model = cast(OrdinalModel, account.analysis.fit)
    failed = any(isinstance(each, NonProportionalOdds) for each in account.analysis.findings)
    if (test := model.proportional_odds).df and not failed:
        message = (
            _("Brant's test showed a slight departure from proportional odds ({p}).")
            if test.p < model.alpha
            else _("Brant's test found no evidence against proportional odds ({p}).")
        )
        yield rich(message, p=p_clause(test.p, account.decimals))


def thresholds(analysis: AnalysisOf[OrdinalModel]) -> Iterator[Table]:
    model = analysis.fit
    name, found = label_of(model.design.response_column), model.thresholds
    limits = [each.low for each in found.values()], [each.high for each in found.values()]
    columns = (
        TableColumn(_("Threshold"), [f"{name} ≤ {level}" for level in found]),
        TableColumn(rich("<i>θ</i>"), [each.value for each in found.values()], Format.QUANTITY),
        stats.SE(each.se for each in found.values()),
        *stats.limits(*limits, stats.confidence_interval(model.level)),
    )
    note = _(
        "The logit of being at a level or below is its <i>θ</i> less the linear predictor, as in SPSS and"
        " R's clm."
    )
    yield Table(_("Thresholds"), columns, (rich(note), *inference_notes(analysis)))
