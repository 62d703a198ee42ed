"""Each family's words: for its method, its effect and its scale, in the tables and texts that all have."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.cells import parse_number
from regdesk.data.outcomes import codes_of, is_harm
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, alternatives, listed
from regdesk.project.families import (
    CAUSE_SPECIFIC,
    CONDITIONAL,
    COX,
    FINE_GRAY,
    LINEAR,
    LOGISTIC,
    NEGATIVE_BINOMIAL,
    ORDINAL,
    POISSON,
    RISK_RATIO,
)
from regdesk.project.outcomes import Ordered, Survival
from regdesk.records.inference import JointTest
from regdesk.report import names, stats
from regdesk.report.stats import Statistic
from regdesk.report.words import p_clause, statistic

_NAMES_SURVIVAL = re.compile(r"(?i:surviv)|生存|\b(OS|PFS|DFS|RFS|EFS)\b")
_AIC = N_("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln <i>n</i> for the 2.")


@dataclass(frozen=True, kw_only=True)
class Terminology:
    """The texts are untranslated, and as they stand in the middle of a sentence."""

    method: str
    # Its full name in the methods, for one predictor and for several, if that is another.
    procedures: tuple[str, str] | None = None
    # Of the model's table, for one variable and for several.
    titles: tuple[str, str] = (
        N_("Univariable {method} of {response}"),
        N_("Multivariable {method} of {response}"),
    )
    # It stands under every table of estimates.
    note: str = ""
    effect: Statistic
    # What the effect is called, in the singular and the plural.
    nouns: tuple[str, str]
    coefficient: Statistic = stats.LOG_RATIO
    # What the effect acts on, and that it was higher and lower.
    quantity: str
    claims: tuple[str, str] = "", ""
    # The linear predictor, in words and as the left side of the equation.
    scale: str = ""
    equation: str = ""
    # The title and the column of adjusted means, and the column of their differences.
    means: tuple[str, str, str] = "", "", ""
    # The column of predictions, what a title says is predicted, and the title of their figure.
    predicted: Statistic = stats.EXPECTED
    predictions: tuple[str, str] = "", ""
    # What the precision depends on.
    units: str = N_("events")
    # How one term separates, and how several do together.
    separation: tuple[str, str] = (
        N_("All the events fall at one extreme of {names}."),
        N_("All the events fall at one extreme of some combination of {names}."),
    )
    # The statistic of a joint test, and what selection's tests are called.
    test: Statistic = stats.CHI2
    tests: str = N_("likelihood-ratio tests")
    # Keys of `stats.CRITERIA`: all, and those for a narrow table.
    criteria: tuple[str, ...] = ("deviance", "aic", "bic")
    brief: tuple[str, ...] = ("deviance",)
    aic: str = _AIC
    # What must be said of its selection.
    selection: str = ""
    performance: Statistic
    # The performance of a model that knows nothing.
    chance: float = 0.5


_LOGISTIC = Terminology(
    method=N_("logistic regression"),
    effect=stats.OR,
    nouns=(N_("odds ratio"), N_("odds ratios")),
    quantity=N_("the odds of {outcome}"),
    claims=(N_("the odds of {outcome} were higher"), N_("the odds of {outcome} were lower")),
    scale=N_("logit"),
    equation="logit P({outcome})",
    means=(N_("Adjusted risk of {response} by {name}"), N_("Risk, %"), N_("Risk difference, %")),
    predicted=stats.RISK,
    predictions=(N_("risk of {event}"), N_("Predicted risk of {event} against {name}")),
    units=N_("events or non-events"),
    separation=(
        N_("A cut-off in {names} divides the rows with the event from the others."),
        N_("Some combination of {names} divides the rows with the event from the others."),
    ),
    performance=stats.AUC,
)
_POISSON = Terminology(
    method=N_("Poisson regression"),
    effect=stats.IRR,
    nouns=(N_("incidence rate ratio"), N_("incidence rate ratios")),
    quantity=N_("the rate of {outcome}"),
    claims=(N_("the rate of {outcome} was higher"), N_("the rate of {outcome} was lower")),
    scale=N_("log rate"),
    equation="ln λ({outcome})",
    means=(N_("Adjusted rate of {response} by {name}"), N_("Rate"), N_("Rate difference")),
    predictions=(N_("count of {event}"), N_("Expected count of {event} against {name}")),
    performance=stats.DEVIANCE_EXPLAINED,
    chance=0,
)
_COX = Terminology(
    method=N_("Cox regression"),
    procedures=(N_("Cox proportional hazards regression"),) * 2,
    effect=stats.HR,
    nouns=(N_("hazard ratio"), N_("hazard ratios")),
    quantity=N_("the hazard of {outcome}"),
    claims=(N_("the hazard of {outcome} was higher"), N_("the hazard of {outcome} was lower")),
    scale=N_("log hazard"),
    equation="ln[h(t)/h₀(t)]",
    means=(N_("Adjusted hazard of {response} by {name}"), "", ""),
    separation=(
        N_("At every event, the case had the most extreme value of {names} among those still at risk."),
        N_(
            "At every event, the case had the most extreme value of some combination of {names}"
            " among those at risk."
        ),
    ),
    aic=N_("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients; BIC has ln(events) for the 2."),
    performance=stats.C_INDEX,
)
WORDS = {
    LINEAR: Terminology(
        method=N_("linear regression"),
        procedures=(N_("Simple linear regression"), N_("Multiple linear regression")),
        titles=(N_("Simple {method} of {response}"), N_("Multiple {method} of {response}")),
        effect=stats.B,
        nouns=(N_("coefficient"), N_("coefficients")),
        coefficient=stats.B,
        quantity="{outcome}",
        units=N_("observations"),
        test=stats.F,
        tests=N_("partial <i>F</i> tests"),
        criteria=("rss", "r2", "mse", "adj_r2", "cp", "aic", "bic"),
        brief=("r2", "adj_r2", "cp"),
        performance=stats.R2,
        chance=0,
    ),
    LOGISTIC: _LOGISTIC,
    RISK_RATIO: replace(
        _LOGISTIC,
        method=N_("modified Poisson regression"),
        note=N_("Risk ratios are from Poisson regression with robust (sandwich) standard errors."),
        effect=stats.RR,
        nouns=(N_("risk ratio"), N_("risk ratios")),
        quantity=N_("the risk of {outcome}"),
        claims=(N_("the risk of {outcome} was higher"), N_("the risk of {outcome} was lower")),
        scale=N_("log risk"),
        equation="ln P({outcome})",
        separation=_POISSON.separation,
        criteria=(),
        aic="",
    ),
    POISSON: _POISSON,
    NEGATIVE_BINOMIAL: replace(
        _POISSON,
        method=N_("negative binomial regression"),
        note=N_("Each fit is negative binomial if its counts are overdispersed, and otherwise Poisson."),
        aic=N_(
            "AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> parameters, <i>θ</i> among them;"
            " BIC has ln <i>n</i> for the 2."
        ),
    ),
    ORDINAL: replace(
        _LOGISTIC,
        method=N_("ordinal logistic regression"),
        procedures=(N_("Ordinal logistic regression (proportional odds)"),) * 2,
        quantity=N_("the odds of a higher level of {outcome}"),
        claims=(
            N_("the odds of a higher level of {outcome} were higher"),
            N_("the odds of a higher level of {outcome} were lower"),
        ),
        equation="logit P({outcome} > j) + θ(j)",
        means=(N_("Adjusted odds of a higher level of {response} by {name}"), "", ""),
        units=N_("observations"),
        separation=(
            N_("The levels of the outcome do not overlap along {names}."),
            N_("The levels of the outcome do not overlap along some combination of {names}."),
        ),
        aic=N_(
            "AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> coefficients and thresholds; BIC has ln <i>n</i>"
            " for the 2."
        ),
        performance=replace(
            stats.C_INDEX, help=N_("How often the case of higher level has the higher score.")
        ),
    ),
    CONDITIONAL: replace(
        _LOGISTIC,
        method=N_("conditional logistic regression"),
        equation="ln OR({outcome})",
        means=(N_("Adjusted odds of {response} by {name}"), "", ""),
        separation=(
            N_("In every set, those with the event lie at one extreme of {names}."),
            N_("In every set, those with the event lie at one extreme of some combination of {names}."),
        ),
        aic=_COX.aic,
        performance=replace(
            stats.C_INDEX, help=N_("How often, within a set, the case with the event has the higher score.")
        ),
    ),
    COX: _COX,
    CAUSE_SPECIFIC: replace(
        _COX,
        method=N_("cause-specific Cox regression"),
        procedures=None,
        effect=stats.CAUSE_SPECIFIC_HR,
        nouns=(N_("cause-specific hazard ratio"), N_("cause-specific hazard ratios")),
        quantity=N_("the cause-specific hazard of {outcome}"),
        claims=(
            N_("the cause-specific hazard of {outcome} was higher"),
            N_("the cause-specific hazard of {outcome} was lower"),
        ),
    ),
    FINE_GRAY: replace(
        _COX,
        method=N_("Fine–Gray regression"),
        procedures=None,
        effect=stats.SUBDISTRIBUTION_HR,
        nouns=(N_("subdistribution hazard ratio"), N_("subdistribution hazard ratios")),
        quantity=N_("the subdistribution hazard of {outcome}"),
        claims=(
            N_("the subdistribution hazard of {outcome} was higher"),
            N_("the subdistribution hazard of {outcome} was lower"),
        ),
        selection=N_("Selection used the weighted partial likelihood, as if it were an ordinary one."),
    ),
}


def terminology(design: Design) -> Terminology:
    """Those of the family asked for. A count's fit may settle on another, whose are `WORDS[fit.family]`."""
    words = WORDS[design.family]
    if words.effect is stats.B and len(design.terms) == 1:
        return replace(words, coefficient=stats.SLOPE, effect=stats.SLOPE)
    return words


def effect_key(design: Design) -> str:
    """Such as "OR, odds ratio."."""
    words = terminology(design)
    return _("{symbol}, {effect}.").format(symbol=words.effect.name, effect=_(words.nouns[0]))


def rate_unit(design: Design) -> str:
    """Empty with no person-time."""
    name = design.spec.roles.get("person_time")
    return (
        _("Rates are per unit of {name}, and weighted by it.").format(name=names.variable(design.data[name]))
        if name
        else ""
    )


def subject(design: Design) -> str:
    """What a title says the model is of: the response with its unit, or the event if that has a name."""
    if design.event_column is None:
        return names.response_noun(design)
    event, response = names.outcome(design), names.term_noun(design.data, design.response)
    if event != _("the event"):
        # A title says whose level it is.
        return event_name(design) if "“" in event else event
    if isinstance(design.outcome, Survival):
        return response if _NAMES_SURVIVAL.search(response) else _("time to the event")
    return event if names.is_vague(response) else response


def model_title(fit: FittedModel, template: str = "") -> str:
    """By default, that of its table of coefficients."""
    design, words = fit.design, WORDS[fit.family]
    several = len(design.values) > 1 if fit.family.is_ratio else design.coding.width > 1
    return (template or _(words.titles[several])).format(method=_(words.method), response=subject(design))


def event_name(design: Design) -> str:
    """Such as "low birth weight", "death", "tumour (malignant)" or "status = 2". A count's is its own."""
    if design.event_column is None or names.has_named_event(design):
        return names.outcome(design)
    column, event = design.data[design.event_column], alternatives(design.outcome.events)
    if any(parse_number(each) is not None for each in design.outcome.events):
        return f"{names.noun(column)} = {event}"
    speaks = names.is_vague(names.noun(column)) and all(map(is_harm, design.outcome.events))
    return event if speaks else names.qualified(names.noun(column), event)


def event_sentence(design: Design) -> str:
    """Which code is the event, unless its name says it all; or else the order of the levels."""
    if isinstance(design.outcome, Ordered):
        return _("The odds are of a higher level, in the order {levels}.").format(levels=order_of(design))
    if (name := design.event_column) is None:
        return ""
    column, competing = design.data[name], design.competing_levels
    others = [level for level in codes_of(column) if level not in (*design.outcome.events, *competing)]
    if competing:
        message = (
            _("The event is {event}; competing: {competing}.")
            if others in ([], ["censored"], ["删失"])
            else _("The event is {event}; competing: {competing}; censored: {others}.")
        )
    elif not others:
        message = _("The event is {event}, and no time is censored.")
    elif len(others) == 1 and names.has_named_event(design):
        return ""
    elif isinstance(design.outcome, Survival):
        message = _("The event is {event}; censored: {others}.")
    else:
        message = _("The event is {event}, against {others}.")
    rest = {"others": levels_of_status(design, others), "competing": levels_of_status(design, competing)}
    return message.format(event=event_name(design), **rest)


def levels_of_status(design: Design, levels: Sequence[str]) -> str:
    """Such as "alive, lost", or "status = 0, 1"."""
    if all(parse_number(level) is not None for level in levels):
        return f"{names.noun(design.data[design.event_column or ''])} = {listed(levels)}"
    return listed(levels)


def order_of(design: Design) -> str:
    """Of an ordered response, such as "mild < moderate < severe"."""
    levels = design.response_column.factor.levels
    return " < ".join(levels[code] for code in np.unique(design.y).astype(int))


def joint_clause(design: Design, test: JointTest, decimals: int = 3) -> Text:
    """Such as F(2, 30) = 4.100, P = 0.027. A clustered or pooled χ² is written as the F that gives its P."""
    linear, clustered = design.family.least_squares, design.spec.cluster is not None
    if (clustered or test.pooled) and math.isnan(test.p):
        return _("no cluster-robust test is possible") if clustered else _("no pooled test is possible")
    by_f = clustered or test.pooled
    return rich(
        _("<i>F</i>({df}, {residual_df}) = {f}, {p}")
        if linear or by_f
        else _("<i>χ</i><sup>2</sup>({df}) = {f}, {p}"),
        df=test.df,
        residual_df=test.residual_df,
        f=statistic(test.statistic / (test.df if by_f and not linear else 1), decimals),
        p=p_clause(test.p, decimals),
    )


def aic_note(fit: FittedModel, bic: bool = True) -> Text:
    if "aic_form" in fit.family.settings:
        return stats.aic_note(fit.conventions.aic_form)
    if not (note := WORDS[fit.family].aic):
        return ""
    return rich(_(note) if bic else _("AIC = −2 ln <i>L</i> + 2<i>k</i> for <i>k</i> parameters."))
