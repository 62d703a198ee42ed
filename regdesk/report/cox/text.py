"""What the manuscript says and draws of a survival time alone."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from regdesk.analysis.model_analysis import Analysis, CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.violations import PROPORTIONAL_P, Fault, NonProportionalHazards
from regdesk.analysis.observed_survival import median_follow_up
from regdesk.analysis.prediction.times import times_of
from regdesk.analysis.survival import grouping_column, observed_survival
from regdesk.document.blocks import Block
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.families import FINE_GRAY
from regdesk.project.reports import ReportSpec
from regdesk.report import names
from regdesk.report.cox import competing, observed_text, survival_tab
from regdesk.report.dataset.summary_cells import counted_share
from regdesk.report.likelihood import text
from regdesk.report.lists import some_of
from regdesk.report.model import phrases
from regdesk.report.model.account import Account
from regdesk.report.model.all_clear import checked_for
from regdesk.report.words import p_clause


def outcome(account: Account) -> Text:
    model = account.analysis.fit
    design, said = model.design, _occurred(model)
    if count := design.competing_count:
        message = _("{statement}, and a competing event in {count} ({share})")
        said = rich(message, statement=said, count=count, share=counted_share(count, model.n))
    if not math.isnan(time := median_follow_up(design, model.level)):
        message = _("over a median follow-up of {time} (reverse Kaplan–Meier method), {statement}")
        said = rich(message, time=names.duration(design.response_column, time), statement=said)
    elif design.observed.entry is None:
        message = _("over a follow-up of up to {time}, {statement}")
        said = rich(message, time=names.duration(design.response_column, design.y.max()), statement=said)
    return phrases.sentence(said)


def _occurred(fit: FittedModel) -> Text:
    subjects = fit.design.observed.subjects
    count = fit.events if subjects is None else len(np.unique(subjects[fit.design.events == 1]))
    if count == fit.events:
        return text.occurred(fit)
    message = _("{outcome} occurred {events} times, in {count} ({share})")
    facts = {"events": fit.events, "count": count}
    return rich(message, outcome=names.outcome(fit.design), **facts, share=counted_share(count, fit.n))


def estimation(account: Account) -> Iterator[Text]:
    model = account.analysis.fit
    if model.family is FINE_GRAY:
        yield _(
            "Censoring was allowed for by Kaplan–Meier weights, with robust (sandwich) errors and Wald tests."
        )
    else:
        yield _("Tied times were handled by {name}'s method.").format(name=str(model.spec.ties).title())
    yield from text.estimation(account)


def further(account: Account) -> Iterator[Text]:
    design = account.analysis.fit.design
    if account.cite("competing"):
        yield (
            _("Cause-specific hazard ratios were also estimated, by Cox regression.")
            if design.family is FINE_GRAY
            else _("Subdistribution hazard ratios were also estimated, by the Fine–Gray model.")
        )
    if not account.cite("figures"):
        return
    yield (
        _("Cumulative incidence was estimated by the Aalen–Johansen method.")
        if design.competing_count
        else _("Survival was estimated by the Kaplan–Meier method.")
    )
    if (found := observed_survival(cast(CoxAnalysis, account.analysis))).test.df:
        yield (
            _("Groups were compared by Gray's test.")
            if found.is_incidence
            else _("Groups were compared by the log-rank test.")
        )


def checks(account: Account) -> Iterator[Text]:
    if account.tells_performance():
        yield rich(
            _("Discrimination was measured by the <i>C</i> index, as Wolbers adapted it to competing events.")
            if account.analysis.fit.family is FINE_GRAY
            else _("Discrimination was measured by Harrell's <i>C</i> index.")
        )


def fit(account: Account) -> Iterator[Text]:
    analysis = cast(CoxAnalysis, account.analysis)
    if cited := account.cite("competing"):
        yield rich(_("{table} gives the cause-specific and subdistribution hazard ratios."), table=cited)
        yield competing.other_conclusions(analysis, account.decimals)
    if account.tells_performance():
        yield from text.concordance(account)


def observed(account: Account) -> Iterator[Text]:
    analysis = cast(CoxAnalysis, account.analysis)
    if cited := account.cite("figures"):
        found = observed_survival(analysis)
        message = (
            _("{figure} shows the unadjusted cumulative incidence.")
            if found.is_incidence
            else _("{figure} shows the unadjusted Kaplan–Meier curves.")
        )
        yield rich(message, figure=cited)
        yield from observed_text.sentences(found, times_of(analysis), account.decimals)
        yield survival_tab.other_conclusion(analysis, found, account.decimals)


def checked(analysis: Analysis, decimals: int) -> Iterator[Text]:
    """The global test, and the terms whose small P was no finding once their number was allowed for."""
    fit = cast(CoxModel, analysis.fit.diagnosed)
    if Fault.NON_PROPORTIONAL not in checked_for(fit) or not fit.proportional_hazards.p >= 0:
        return
    yield rich(
        _("The global test of proportional hazards gave {p}."),
        p=p_clause(fit.proportional_hazards.p, decimals),
    )
    failed = (each for each in analysis.findings if isinstance(each, NonProportionalHazards))
    told = {change.regressor.term for each in failed for change in each.changes}
    weaker = [
        rich(
            _("{name} ({figures})"),
            name=names.term_noun(fit.design.data, term),
            figures=p_clause(check.p, decimals),
        )
        for term, check in fit.proportional_hazards_by_term.items()
        if check.p < PROPORTIONAL_P and term not in told
    ]
    if weaker:
        yield rich(_("There were slight signs of a change over time for {names}."), names=some_of(weaker))


def figure(analysis: CoxAnalysis, report: ReportSpec) -> Iterator[Block]:
    exposure, by = analysis.model.spec.exposure, grouping_column(analysis)
    wanted = not exposure or by in (*exposure.columns, analysis.model.queries.along or "")
    if wanted and "survival" not in report.omitted:
        yield from survival_tab.figure(analysis, report.decimals)
