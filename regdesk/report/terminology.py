"""The names and columns that differ between families in tables that all of them have."""

import math
from dataclasses import dataclass, replace

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.cells import parse_number
from regdesk.data.outcomes import codes_of
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, alternatives, listed
from regdesk.project.specification import FamilyName
from regdesk.records.inference import JointTest
from regdesk.report import names, stats
from regdesk.report.stats import Statistic
from regdesk.report.words import p_clause, statistic


@dataclass(frozen=True)
class Terminology:
    """`test` is the statistic of a joint test, and `criteria` and `brief` are keys of `stats.CRITERIA`.

    `title` is the report's, and `titles` are the table's for one variable and for several.
    """

    title: str
    titles: tuple[str, str]
    coefficient: Statistic
    effect: Statistic
    test: Statistic
    tests: str
    criteria: tuple[str, ...]
    brief: tuple[str, ...]
    performance: Statistic


_LOGISTIC = Terminology(
    N_("Logistic regression of {response}"),
    (
        N_("Univariable logistic regression of {response}"),
        N_("Multivariable logistic regression of {response}"),
    ),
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
        (N_("Simple linear regression of {response}"), N_("Multiple linear regression of {response}")),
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
        _LOGISTIC,
        title=N_("Cox regression of {response}"),
        titles=(
            N_("Univariable Cox regression of {response}"),
            N_("Multivariable Cox regression of {response}"),
        ),
        effect=stats.HR,
        performance=stats.C_INDEX,
    ),
}


def terminology(design: Design) -> Terminology:
    words = _FAMILIES[design.outcome.family]
    if words.effect is stats.B and len(design.terms) == 1:
        return replace(words, coefficient=stats.SLOPE, effect=stats.SLOPE)
    return words


def subject(design: Design) -> str:
    """What a title says the model is of: the response with its unit, or the event if that has a name."""
    if design.event is None:
        return names.response_noun(design)
    event = names.outcome(design)
    if event == _("the event"):
        return names.term_noun(design.data, design.response)
    # A title says whose level it is.
    return event_name(design) if "“" in event else event


def model_title(design: Design) -> str:
    several = design.coding.width > 1 if design.event is None else len(design.values) > 1
    return _(terminology(design).titles[several]).format(response=subject(design))


def event_name(design: Design) -> str:
    """Such as "low birth weight", "death", "tumour (malignant)" or "status = 2"."""
    column, event = design.data[design.outcome.event_column or ""], alternatives(design.outcome.events)
    name = names.without_question(names.noun(column))
    if any(parse_number(each) is not None for each in design.outcome.events):
        return f"{names.noun(column)} = {event}"
    if names.answer(column, event) and not names.is_vague(name):
        return name
    return _("death") if names.outcome(design) == _("death") else names.qualified(names.noun(column), event)


def event_sentence(design: Design) -> str:
    """Which code is the event, and what became of the others. A linear model has none."""
    if (name := design.outcome.event_column) is None:
        return ""
    column, event = design.data[name], alternatives(design.outcome.events)
    others = [level for level in codes_of(column) if level not in design.outcome.events]
    if not others:
        message = _("The event is {event}, and no time is censored.")
    elif parse_number(event) is None and names.answer(column, event):
        message = _("The event is {event}.")
    elif design.outcome.status:
        message = _("The event is {event}; censored: {others}.")
    else:
        message = _("The event is {event}, against {others}.")
    coded = all(parse_number(level) is not None for level in others)
    rest = f"{names.noun(column)} = {listed(others)}" if coded else listed(others)
    return message.format(event=event_name(design), others=rest)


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


def aic_note(fit: FittedModel, bic: bool = True) -> Text:
    if fit.family is FamilyName.LINEAR:
        return stats.aic_note(fit.conventions.aic_form)
    if not bic:
        return rich(_("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients."))
    if fit.family is FamilyName.COX:
        return rich(
            _("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln(events) for the 2.")
        )
    return rich(
        _("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln <i>n</i> for the 2.")
    )
