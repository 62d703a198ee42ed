"""What the manuscript and the Summary tab say of a logistic model alone."""

from collections.abc import Iterator
from typing import cast

from regdesk.analysis.model_analysis import Analysis, LogisticAnalysis
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.outcomes import Binary
from regdesk.project.reports import ReportSpec
from regdesk.report.findings.actions import outcome_action
from regdesk.report.likelihood import text
from regdesk.report.logistic import performance
from regdesk.report.model.account import Account
from regdesk.report.words import p_clause, share

# Where more have the event, an odds ratio is no stand-in for the risk ratio.
COMMON_EVENT = 0.1


def checks(account: Account) -> Iterator[Text]:
    if account.tells_performance("roc"):
        yield (
            _(
                "Discrimination was measured by the area under the ROC curve (AUC), and calibration by the"
                " Hosmer–Lemeshow test."
            )
            if cast(LogisticModel, account.analysis.fit).calibration.hosmer_lemeshow.df
            else _("Discrimination was measured by the area under the ROC curve (AUC).")
        )


def fit(account: Account) -> Iterator[Text]:
    model = cast(LogisticModel, account.analysis.fit)
    if not account.tells_performance("roc"):
        return
    yield from text.concordance(account, account.cite("figures"))
    if model.is_saturated:
        yield _("The model was saturated, so its fit could not be tested.")
    elif (test := model.calibration.hosmer_lemeshow).df:
        message = (
            _("The Hosmer–Lemeshow test showed a lack of fit ({p}).")
            if test.p < model.alpha
            else _("The Hosmer–Lemeshow test found no evidence of a lack of fit ({p}).")
        )
        yield rich(message, p=p_clause(test.p, account.decimals))
        if model.is_pooled:
            yield _("That test was of the first imputation, and was not pooled.")


def risk_ratio_estimation(account: Account) -> Iterator[Text]:
    if not account.analysis.fit.cluster_count:
        yield _("Standard errors were robust (sandwich), with Wald tests, as Zou (2004) proposed.")
    yield from text.estimation(account)


def risk_ratio_offer(analysis: Analysis) -> Iterator[Callout]:
    model = analysis.fit
    if model.terms and model.events > COMMON_EVENT * model.n:
        message = _(
            "{share} had the event, so an odds ratio is further from 1 than the ratio of the risks, and must"
            " not be read as one. A cohort or cross-sectional study can give risk ratios; a case-control"
            " study cannot."
        )
        action = outcome_action(_("Give risk ratios"), analysis, Binary(model.design.outcome.events, True))
        said = rich(message, share=share(model.events / model.n))
        yield Callout(Tone.NOTE, _("The event is common"), (said,), actions=(action,))


def figure(analysis: LogisticAnalysis, report: ReportSpec) -> Iterator[Block]:
    """The ROC curve, except in a study of one exposure, which is not about prediction."""
    if analysis.fit.terms and not analysis.model.spec.exposure and "roc" not in report.omitted:
        yield from performance.roc(analysis, report.decimals)
