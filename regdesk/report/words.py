"""Numbers and names as they appear in sentences."""

import math
import re
from collections.abc import Iterable, Iterator

from regdesk.analysis.design.coding import Regressor
from regdesk.document.numbers import format_value
from regdesk.document.table import Format, Linked, Value
from regdesk.document.text import Rich, Text, joined, rich
from regdesk.i18n import _, listed, ngettext, pgettext
from regdesk.project.terms import CONSTANT
from regdesk.records.inference import Estimate

MOST_ROWS_NAMED = 10
RATIO_DIGITS = 6


def quantity(value: float, decimals: int = 3) -> Text:
    return format_value(float(value), Format.QUANTITY, decimals)


def statistic(value: float, decimals: int = 3) -> Text:
    return format_value(float(value), Format.STATISTIC, decimals)


def share(value: float) -> Text:
    return format_value(float(value), Format.SHARE)


def as_given(value: float) -> str:
    """A setting or a data value, without padding zeros."""
    return f"{value:z.10g}".replace("-", "−")


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def p_clause(p: float, decimals: int = 3) -> Rich:
    """P = 0.012, or P < 0.001."""
    if math.isnan(p):
        return rich(_("<i>P</i> undefined"))
    text = str(format_value(float(p), Format.P, decimals))
    relation, number = (text[0], text[1:]) if text[0] in "<>" else ("=", text)
    return rich("<i>P</i>\u00a0{relation}\u00a0{number}", relation=relation, number=number)


def interval(estimate: Estimate, level: float, decimals: int = 3) -> Rich:
    return _interval(estimate_texts(estimate, decimals), level)


def linked(value: float, low: float, high: float, *others: float) -> list[Value]:
    """For a table: an estimate, its limits and such as its SE, which will share their decimals."""
    return [Linked(each, (value, low, high)) for each in (value, low, high, *others)]


def linked_ratios(estimate: Estimate) -> list[Value]:
    """The ratio that the estimate is the log of, and its limits."""
    ratios = [ratio(each) for each in (estimate.value, estimate.low, estimate.high)]
    value, low, high = (each if isinstance(each, float) else math.nan for each in ratios)
    return [Linked(each, (value, low, high)) if isinstance(each, float) else each for each in ratios]


def estimate_texts(estimate: Estimate, decimals: int) -> tuple[Text, ...]:
    """The estimate and its two limits, exactly as every table prints them."""
    numbers = linked(estimate.value, estimate.low, estimate.high)
    return tuple(format_value(each, Format.QUANTITY, decimals) for each in numbers)


def ratio_texts(estimate: Estimate, decimals: int) -> tuple[Text, ...]:
    return tuple(format_value(each, Format.RATIO, decimals) for each in linked_ratios(estimate))


def estimate_with_interval(estimate: Estimate, decimals: int) -> Text:
    return _with_interval(estimate, estimate_texts(estimate, decimals))


def _with_interval(estimate: Estimate, texts: tuple[Text, ...]) -> Text:
    return texts[0] if math.isnan(estimate.low) else with_limits(*texts)


def with_limits(value: Text, low: Text, high: Text) -> Text:
    """Such as 2.60 (0.50 to 4.70). A line breaks only before the bracket."""
    template = re.sub(r" (?!\()", "\u00a0", _("{value} ({low} to {high})"))
    return rich(template, value=value, low=low, high=high)


def _interval(texts: tuple[Text, ...], level: float) -> Rich:
    return rich(_("{level} CI {low} to {high}"), level=percent(level), low=texts[1], high=texts[2])


def ratio(log_ratio: float) -> Value:
    """An odds or hazard ratio. Past a million either way, its digits would mean nothing."""
    if abs(log_ratio) > math.log(10**RATIO_DIGITS):
        return joined(
            [">", rich("10<sup>{n}</sup>", n=RATIO_DIGITS)]
            if log_ratio > 0
            else ["<", rich("10<sup>−{n}</sup>", n=RATIO_DIGITS)]
        )
    return math.exp(log_ratio)


def ratio_text(log_ratio: float, decimals: int = 3) -> Text:
    return format_value(ratio(log_ratio), Format.RATIO, decimals)


def ratio_interval(estimate: Estimate, level: float, decimals: int = 3) -> Rich:
    return _interval(ratio_texts(estimate, decimals), level)


def ratio_with_interval(estimate: Estimate, decimals: int) -> Text:
    return _with_interval(estimate, ratio_texts(estimate, decimals))


def sentences(*texts: Text) -> Text:
    """Chinese puts no space between sentences."""
    present = [text for text in texts if str(text)] or [""]
    if not (half := len(present) // 2):
        return present[0]
    template = pgettext("two sentences", "{first} {second}")
    return rich(template, first=sentences(*present[:half]), second=sentences(*present[half:]))


def regressor_name(regressor: Regressor | None) -> str:
    """As it was typed. For print, see `names.coefficient`."""
    if regressor is None or regressor.term == CONSTANT:
        return _("Constant")
    return str(regressor.term) if regressor.level is None else f"{regressor.term} [{regressor.level}]"


def first_only(most: int, count: int) -> str:
    """Nothing where all are shown."""
    message = _("The first {most} of {count} are shown.")
    return message.format(most=most, count=count) if count > most else ""


def row_numbers(rows: Iterable[int], most: int = MOST_ROWS_NAMED) -> str:
    """Such as "rows 3, 17"."""
    numbers = [row + 1 for row in rows]
    return ngettext("row {rows}", "rows {rows}", len(numbers)).format(rows=listed(numbers, most))


def runs(numbers: list[int]) -> Iterator[str]:
    """Ascending numbers, with neighbours joined as in 4–9."""
    first = 0
    for last, number in enumerate(numbers):
        if last + 1 == len(numbers) or numbers[last + 1] > number + 1:
            yield str(number) if first == last else f"{numbers[first]}–{number}"
            first = last + 1
