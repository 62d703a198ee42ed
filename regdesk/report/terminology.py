"""The names and columns that differ between families in tables that all of them have."""

import math
from dataclasses import dataclass, replace

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.outcomes import codes_of
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed
from regdesk.project.specification import FamilyName
from regdesk.records.inference import JointTest
from regdesk.report import stats
from regdesk.report.stats import Statistic
from regdesk.report.words import p_clause, statistic


@dataclass(frozen=True)
class Terminology:
    """`test` is the statistic of a joint test, and `criteria` and `brief` are keys of `stats.CRITERIA`."""

    title: str
    coefficient: Statistic
    effect: Statistic
    test: Statistic
    tests: str
    criteria: tuple[str, ...]
    brief: tuple[str, ...]
    performance: Statistic


_LOGISTIC = Terminology(
    N_("Logistic regression of {response}"),
    stats.LOG_RATIO,
    stats.OR,
    stats.CHI2,
    N_("likelihood-ratio tests"),
    ("deviance", "aic", "bic"),
    ("deviance",),
    stats.AUC,
)
_FAMILIES = {
    FamilyName.LINEAR: Terminology(
        N_("Linear regression of {response}"),
        stats.B,
        stats.B,
        stats.F,
        N_("partial <i>F</i> tests"),
        ("rss", "r2", "mse", "adj_r2", "cp", "aic", "bic"),
        ("r2", "adj_r2", "cp"),
        stats.R2,
    ),
    FamilyName.LOGISTIC: _LOGISTIC,
    FamilyName.COX: replace(
        _LOGISTIC, title=N_("Cox regression of {response}"), effect=stats.HR, performance=stats.C_INDEX
    ),
}


def terminology(design: Design) -> Terminology:
    return _FAMILIES[design.outcome.family]


def model_title(design: Design) -> str:
    return _(terminology(design).title).format(response=design.response)


def event_name(design: Design) -> str:
    """Such as "status = dead"."""
    return f"{design.outcome.event_column} = {design.outcome.event}"


def event_sentence(design: Design) -> str:
    """Which code is the event, and what became of the others. A linear model has none."""
    if (name := design.outcome.event_column) is None:
        return ""
    others = [level for level in codes_of(design.data[name]) if level != design.outcome.event]
    if not others:
        message = _("The event is {event}, and no time is censored.")
    elif design.outcome.status:
        message = _("The event is {event}, and {name} = {others} counts as censored.")
    else:
        message = _("The event is {event}, against {name} = {others}.")
    return message.format(event=event_name(design), name=name, others=listed(others))


def joint_clause(design: Design, test: JointTest, decimals: int = 3) -> Text:
    """Such as F(2, 30) = 4.100, P = 0.027. With clusters, a Wald χ² is written as the F that gives its P."""
    linear, clustered = design.outcome.family is FamilyName.LINEAR, design.spec.cluster is not None
    if clustered and math.isnan(test.p):
        return _("no cluster-robust test is possible")
    return rich(
        _("<i>F</i>({df}, {residual_df}) = {f}, {p}")
        if linear or clustered
        else _("<i>χ</i><sup>2</sup>({df}) = {f}, {p}"),
        df=test.df,
        residual_df=test.residual_df,
        f=statistic(test.statistic / (test.df if clustered and not linear else 1), decimals),
        p=p_clause(test.p, decimals),
    )


def aic_note(fit: FittedModel) -> Text:
    if fit.family is FamilyName.LINEAR:
        return stats.aic_note(fit.conventions.aic_form)
    if fit.family is FamilyName.COX:
        return rich(
            _("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln(events) for the 2.")
        )
    return rich(
        _("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln <i>n</i> for the 2.")
    )
