"""What a family finds wrong with its own fit, in words."""

import math

from regdesk.analysis.models.violations import (
    ChangingOdds,
    ChangingRatio,
    Nonlinearity,
    NonNormal,
    NonProportionalHazards,
    NonProportionalOdds,
    NotEstimable,
    Overdispersion,
    UnequalVariance,
    Violation,
)
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report.findings.scale import Scale
from regdesk.report.lists import enumeration
from regdesk.report.words import (
    as_given,
    sentences,
    statistic,
)

MOST_TOLD = 3


def statement(finding: Violation | NotEstimable, scale: Scale) -> tuple[str, Text]:
    match finding:
        case NotEstimable():
            return _not_estimable(finding, scale)
        case Nonlinearity():
            return _("The relation is curved"), _nonlinearity(finding, scale)
        case UnequalVariance():
            return _("Unequal variance"), _unequal_variance(finding, scale)
        case NonNormal():
            return _("The residuals are not normal"), _non_normal(finding)
        case NonProportionalHazards():
            return _("The hazards are not proportional"), _non_proportional(finding, scale)
        case NonProportionalOdds():
            return _("The odds are not proportional"), _non_proportional_odds(finding, scale)
        case Overdispersion():
            message = _(
                "The counts vary more than a Poisson model allows ({p}), so its intervals are too narrow and"
                " its <i>P</i> values too small. Negative binomial regression allows for this."
            )
            return _("The counts are overdispersed"), rich(message, p=scale.p(finding.check.p))


def _not_estimable(finding: NotEstimable, scale: Scale) -> tuple[str, Text]:
    names = {"name": scale.name(finding.term), "partners": scale.names(finding.partners, most=8)}
    if finding.whole:
        message = _(
            "{name} follows exactly from {partners}, so it has no coefficient. Its effect is mixed into the"
            " coefficients of {partners}, which are therefore not adjusted for it."
        )
    else:
        message = _(
            "Some levels of {name} and {partners} always occur together, so their coefficients depend on"
            " which level was left out, and are not adjusted effects. The test of each whole term still"
            " holds: it covers what the others cannot explain."
        )
    return _("{name} cannot be told apart from {partners}").format(**names), message.format(**names)


def _nonlinearity(finding: Nonlinearity, scale: Scale) -> Text:
    p = scale.p(finding.check.p)
    if finding.power is None:
        message = _(
            "The residuals curve along the fitted values (RESET, {p}), so the model misses the shape of the"
            " relation. A transformed response or an interaction may capture it."
        )
        return rich(message, p=p)
    names = {"name": scale.name(finding.power.columns[0]), "power": scale.name(finding.power)}
    if scale.is_ratio:
        message = _(
            "The effect of {name} is not the same all along its range: adding {power} would improve the fit"
            " ({p}). As it stands, the model expects too much in places and too little in others."
        )
        return rich(message, **names, p=p)
    message = _(
        "The residuals curve along {name}: adding {power} would explain {share}% of their variation ({p})."
        " As it stands, the model runs too high in places and too low in others."
    )
    share = statistic(100 * finding.check.share, 0)
    return rich(message, **names, share=share, p=p)


def _unequal_variance(finding: UnequalVariance, scale: Scale) -> Text:
    message = _(
        "The residuals scatter more for some cases than for others (Breusch–Pagan, {p}). The coefficients"
        " are still unbiased, but their standard errors may be wrong. Robust errors allow for this."
    )
    return rich(message, p=scale.p(finding.check.p))


def _non_normal(finding: NonNormal) -> Text:
    shape = {"skewness": statistic(finding.skewness, 2), "kurtosis": statistic(finding.kurtosis, 2)}
    found = rich(
        _("The residuals have skewness {skewness} and excess kurtosis {kurtosis}, where normal ones have 0."),
        **shape,
    )
    if finding.n >= 100:
        return sentences(
            found, _("With this many rows the tests usually hold up, but prediction intervals may not.")
        )
    return sentences(found, _("With so few rows, tests and intervals are then only approximate."))


def _non_proportional(finding: NonProportionalHazards, scale: Scale) -> Text:
    told = [_changing_ratio(change, finding.split, scale) for change in finding.changes[:MOST_TOLD]]
    meaning = _(
        "The ratio in the table is then an average over this follow-up, and a longer or shorter study would"
        " find another. Report it as an average, beside the survival curves."
    )
    return sentences(*told, _also_affected(finding, scale), meaning)


def _non_proportional_odds(finding: NonProportionalOdds, scale: Scale) -> Text:
    told = [_changing_odds(change, finding.levels, scale) for change in finding.changes[:MOST_TOLD]]
    meaning = _(
        "The ratio in the table is then an average over the cuts. Report it as one, or fit a logistic model"
        " at the cut that matters."
    )
    return sentences(*told, _also_affected(finding, scale), meaning)


def _also_affected(finding: NonProportionalHazards | NonProportionalOdds, scale: Scale) -> str:
    others = scale.names((change.regressor.term for change in finding.changes[MOST_TOLD:]), most=8)
    return _("Also affected: {names}.").format(names=others) if others else ""


def _changing_odds(change: ChangingOdds, levels: tuple[str, ...], scale: Scale) -> Text:
    """The test is of the whole term, and the ratios are of one of its coefficients."""
    message = _("The effect of {name} differs between the cuts of the outcome (Brant's {p}).")
    differs = rich(message, name=scale.name(change.regressor.term), p=scale.p(change.check.p))
    if change.regressor.term.has_spline:
        return differs
    scale = scale.suited_to(*change.values)
    ratios = [
        rich(_("{ratio} for being above {level}"), ratio=scale.value(value), level=level)
        for value, level in zip(change.values, levels, strict=True)
        if math.isfinite(value)
    ]
    message = _("The odds ratio of {name} is {ratios}.")
    return sentences(differs, rich(message, name=scale.name(change.regressor), ratios=enumeration(ratios)))


def _changing_ratio(change: ChangingRatio, split: float, scale: Scale) -> Text:
    """The test is of the whole term, and the ratios are of one of its coefficients."""
    early, late, scale = change.early, change.late, scale.suited_to(change.early, change.late)
    if change.regressor.term.has_spline:
        message = _("The curve of {name} changes with time ({p}).")
        return rich(message, name=scale.name(change.regressor.term), p=scale.p(change.check.p))
    if early * late < 0:
        direction = _("The effect of {name} changes with time, and may even reverse ({p}).")
    elif abs(late) < abs(early):
        direction = _("The effect of {name} fades with time ({p}).")
    else:
        direction = _("The effect of {name} grows with time ({p}).")
    halves = rich(
        _("The hazard ratio of {name} is roughly {early} up to time {time}, and {late} after that."),
        name=scale.name(change.regressor),
        early=scale.value(early),
        late=scale.value(late),
        time=as_given(float(f"{split:.3g}")),
    )
    return sentences(
        rich(direction, name=scale.name(change.regressor.term), p=scale.p(change.check.p)), halves
    )
