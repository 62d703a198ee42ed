"""One estimate in words, and in the figures that its table prints."""

import math
from dataclasses import replace

from regdesk.data.units import unit_of
from regdesk.document.text import Text, rich
from regdesk.i18n import _, pgettext
from regdesk.records.inference import Estimate
from regdesk.report import names
from regdesk.report.effects.measure import Measure
from regdesk.report.terminology import terminology
from regdesk.report.words import estimate_texts, p_clause, percent, ratio_texts

SPOKEN_DIGITS = 3


def figures(
    measure: Measure, estimate: Estimate, per: str = "", coefficient: bool = True, bracketed: bool = False
) -> Text:
    """Such as "OR = 1.36 per 10 kg, 95% CI 1.20 to 1.54, P < 0.001"."""
    texts = (ratio_texts if measure.is_ratio else estimate_texts)(measure.shown(estimate), measure.decimals)
    value, low, high = (rich("{text}%", text=text) if measure.is_percentage else text for text in texts)
    if measure.is_ratio or (coefficient and not measure.is_percentage):
        symbol = measure.name if measure.is_ratio else rich("<i>B</i>")
        named = rich("{symbol}\u00a0=\u00a0{value}", symbol=symbol, value=value)
    else:
        named = rich(_("difference {value}"), value=value)
    if bracketed:
        named = rich("{value}", value=value)
    if per:
        named = rich(pgettext("an estimate per an amount", "{estimate} {per}"), estimate=named, per=per)
    if math.isnan(estimate.low):
        return named
    return rich(
        _("{estimate} ({level} CI {low} to {high}, {p})")
        if bracketed
        else _("{estimate}, {level} CI {low} to {high}, {p}"),
        estimate=named,
        level=percent(measure.level),
        low=low,
        high=high,
        p=p_clause(estimate.p, measure.decimals),
    )


def claim(measure: Measure, estimate: Estimate, brief: bool = False) -> Text:
    """Such as "mean birth weight was 364 g lower". A `brief` one follows another about the same outcome."""
    design, higher = measure.design, estimate.value > 0
    if measure.is_ratio:
        direction: Text = _("higher") if higher else _("lower")
        message = _(terminology(design).claims[not higher])
    else:
        direction = rich(
            _("{amount} higher") if higher else _("{amount} lower"), amount=_size(measure, estimate)
        )
        message = (
            _("geometric mean {outcome} was {direction}")
            if measure.is_percentage
            else _("mean {outcome} was {direction}")
        )
    return (
        direction
        if brief and names.is_english()
        else rich(message, outcome=explained(measure), direction=direction)
    )


def explained(measure: Measure) -> str:
    design = measure.design
    rooted = design.response_transform == "sqrt"
    return names.term_noun(design.data, design.response) if rooted else names.outcome(design)


def _size(measure: Measure, estimate: Estimate) -> Text:
    """As one would say it: to three digits, or to fewer if the table has fewer."""
    shown, design = measure.shown(estimate), measure.design
    exact = estimate_texts(shown, measure.decimals)[0]
    size: Text
    if isinstance(exact, str):
        decimals = SPOKEN_DIGITS - 1 - math.floor(math.log10(abs(shown.value)))
        size = f"{abs(shown.value):.{max(0, min(decimals, len(exact.partition('.')[2])))}f}"
    else:
        size = estimate_texts(replace(shown, value=abs(shown.value)), measure.decimals)[0]
    unit = unit_of(design.response_column) if design.response.is_plain else ""
    if unit == "%":
        return rich(_("{size} percentage points"), size=size)
    return rich("{size}{unit}", size=size, unit=names.with_unit("", "%" if measure.is_percentage else unit))


def effect_name(measure: Measure) -> Text:
    """As in "the OR was 2.02"."""
    return measure.name if measure.is_ratio else pgettext("mid-sentence", "difference")
