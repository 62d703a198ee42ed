"""What the manuscript says and draws of a Cox model alone."""

import math
from collections.abc import Iterator
from typing import cast

from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.survival import grouping_column, median_follow_up
from regdesk.document.blocks import Block
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.specification import ReportSpec
from regdesk.report import names
from regdesk.report.cox import kaplan_meier
from regdesk.report.likelihood import text
from regdesk.report.model import phrases
from regdesk.report.model.account import Account


def outcome(account: Account) -> Text:
    model = cast(CoxModel, account.analysis.fit)
    said = text.occurred(model)
    if not math.isnan(time := median_follow_up(model)):
        message = _("over a median follow-up of {time} (reverse Kaplan–Meier method), {statement}")
        said = rich(message, time=names.duration(model.design.response_column, time), statement=said)
    return phrases.sentence(said)


def estimation(account: Account) -> Iterator[Text]:
    ties = str(account.analysis.fit.spec.ties)
    yield _("Tied times were handled by {name}'s method.").format(name=ties.title())
    yield from text.estimation(account)


def further(account: Account) -> Iterator[Text]:
    if account.cite("figures"):
        yield _(
            "Survival was estimated by the Kaplan–Meier method, and any groups compared by the log-rank test."
        )


def checks(account: Account) -> Iterator[Text]:
    if account.tells_performance():
        yield rich(_("Discrimination was measured by Harrell's <i>C</i> index."))


def fit(account: Account) -> Iterator[Text]:
    if account.tells_performance():
        yield from text.concordance(account)
    if cited := account.cite("figures"):
        yield rich(_("{figure} shows the unadjusted Kaplan–Meier curves."), figure=cited)
        yield kaplan_meier.on_all_rows(cast(CoxAnalysis, account.analysis), account.decimals)


def figure(analysis: CoxAnalysis, report: ReportSpec) -> Iterator[Block]:
    exposure, by = analysis.model.spec.exposure, grouping_column(analysis)
    wanted = not exposure or by in (*exposure.columns, analysis.model.queries.along or "")
    if wanted and "survival" not in report.omitted:
        yield from kaplan_meier.curves(analysis, report.decimals)
