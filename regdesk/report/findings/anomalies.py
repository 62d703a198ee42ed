"""Strange coefficients in words, before their causes."""

import math

from regdesk.analysis.findings.facts import (
    Anomaly,
    NothingSignificant,
    NotSelected,
    SignReversed,
    Unexpected,
)
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.specification import Expectation
from regdesk.report.findings.scale import Scale
from regdesk.report.words import (
    as_given,
    sentences,
)


def statement(finding: Anomaly, scale: Scale) -> tuple[str, Text]:
    match finding:
        case Unexpected():
            title, text = _unexpected(finding, scale)
        case SignReversed():
            title, text = _sign_reversed(finding, scale)
        case NothingSignificant():
            title, text = _nothing_significant(finding, scale)
        case NotSelected():
            title, text = _not_selected(finding, scale)
    return title, sentences(text, "" if finding.causes else _("No particular cause was found in these data."))


def _unexpected(finding: Unexpected, scale: Scale) -> tuple[str, Text]:
    name, estimate = scale.name(finding.regressor), finding.estimate
    scale = scale.suited_to(estimate.low, estimate.high)
    if not finding.expectation.is_sign:
        title = _("{name} has an unexpected size")
    elif scale.is_ratio:
        title = _("{name} acts in an unexpected direction")
    else:
        title = _("{name} has an unexpected sign")
    found = rich(
        _("The {measure} of {name} is {value} ({interval}), but was expected to be {expected}."),
        name=name,
        measure=scale.measure,
        value=scale.estimate(estimate),
        interval=scale.interval(estimate),
        expected=_expected(finding.expectation, scale),
    )
    chance = _("The interval reaches the expected values, so this may be chance.")
    return title.format(name=name), sentences(found, chance if finding.by_chance else "")


def _expected(expectation: Expectation, scale: Scale) -> Text:
    write = scale.value if scale.is_ratio else as_given
    ends = {"low": write(expectation.low), "high": write(expectation.high)}
    if expectation.is_sign and scale.is_ratio:
        return _("above 1") if expectation.low == 0 else _("below 1")
    if expectation.is_sign:
        return _("positive") if expectation.low == 0 else _("negative")
    if math.isinf(expectation.low):
        return rich(_("at most {high}"), **ends)
    return rich(
        _("at least {low}") if math.isinf(expectation.high) else _("between {low} and {high}"), **ends
    )


def _sign_reversed(finding: SignReversed, scale: Scale) -> tuple[str, Text]:
    name = scale.name(finding.regressor)
    message = _(
        "By itself the {measure} of {name} is {crude} ({crude_p}), but in the model it is {adjusted}"
        " ({adjusted_p}). The second compares cases that are alike in the other predictors, so both can"
        " be true."
    )
    title = _("The sign of {name} reverses on adjustment")
    if scale.is_ratio:
        title = _("The effect of {name} reverses on adjustment")
    return title.format(name=name), rich(
        message,
        name=name,
        measure=scale.measure,
        crude=scale.estimate(finding.crude),
        crude_p=scale.p(finding.crude.p),
        adjusted=scale.estimate(finding.adjusted),
        adjusted_p=scale.p(finding.adjusted.p),
    )


def _nothing_significant(finding: NothingSignificant, scale: Scale) -> tuple[str, Text]:
    message = _(
        "Together the predictors explain the response ({overall}), yet none adds significantly to the others"
        " (at best {smallest})."
    )
    text = rich(message, overall=scale.p(finding.overall_p), smallest=scale.p(finding.smallest_p))
    return _("The equation is significant, but no variable is"), text


def _not_selected(finding: NotSelected, scale: Scale) -> tuple[str, Text]:
    name = scale.name(finding.term)
    if math.isnan(finding.p):
        text: Text = _("{name} was marked as important, but cannot be tested in this model.").format(
            name=name
        )
    else:
        message = _(
            "{name} was marked as important, but was left out. Added to this model, it would have {p}."
        )
        text = rich(message, name=name, p=scale.p(finding.p))
    return _("{name} was not selected").format(name=name), text
