"""The functions that a formula can call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count
from typing import Any

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.dates import DAYS_A_YEAR, completed_years
from regdesk.data.formulas import grouping, logic
from regdesk.data.formulas.values import (
    GAP,
    Condition,
    Dates,
    Value,
    as_condition,
    as_dates,
    as_numbers,
    gaps,
    is_constant,
    is_date,
)
from regdesk.errors import InputError
from regdesk.i18n import N_, _
from regdesk.rounding import equal, total


@dataclass(frozen=True)
class Function:
    """`readers` turn the operands into what `compute` takes, and the last serves any further ones.

    A function with no `compute` depends on the other rows, and is worked out by the evaluation itself.
    One that `streams` takes its operands as an iterator, so that few are in memory at once.
    """

    usage: str
    purpose: str
    compute: Callable[..., Value] | None
    readers: tuple[Callable[[Value], Any], ...] = (as_numbers,)
    fewest: int = 1
    most: float = 1
    streams: bool = False


def power(base: Floats, exponent: Floats) -> Floats:
    """IEEE arithmetic gives NaN⁰ = 1 and 1^NaN = 1, which would fill a gap."""
    if not exponent.ndim and float(exponent) and not np.isnan(exponent):
        return base ** float(exponent)
    return np.where(np.isnan(base) | np.isnan(exponent), np.nan, base**exponent)


def _constant(value: Value) -> float:
    if not is_constant(value) or np.isnan(as_numbers(value)):
        raise InputError(_("A plain number is needed here."))
    return float(as_numbers(value))


def _as_it_is(value: Value) -> Value:
    return value


def _floor(values: Floats) -> Floats:
    whole = np.rint(values)
    return np.where(equal(values, whole), whole, np.floor(values))


def _round(values: Floats, digits: float = 0) -> Floats:
    """Halves go away from zero, as in SPSS and Excel, also where binary arithmetic falls a hair short."""
    if digits % 1 or abs(digits) > 15:
        raise InputError(_("The number of decimals must be a whole number from −15 to 15."))
    up, down = 10.0 ** max(digits, 0), 10.0 ** max(-digits, 0)
    scaled = np.abs(values) * up / down
    rounded = np.copysign(np.floor(_floor(2 * scaled * (1 + 2**-51)) / 2 + 0.5), values) * down / up
    return np.where(scaled < 2**48, rounded, np.round(values, int(digits))) + 0.0


def _mean(values: Iterator[Floats]) -> Floats:
    counter = count()
    return total(value for value, _place in zip(values, counter, strict=False)) / next(counter)


def _extreme(pick: Callable[[Floats, Floats], Floats]) -> Callable[..., Value]:
    def of_two(a: Value, b: Value) -> Value:
        if is_date(a) or is_date(b):
            return Dates(pick(as_dates(a), as_dates(b)))
        return np.asarray(pick(as_numbers(a), as_numbers(b)))

    return partial(reduce, of_two)


def _missing(values: Iterator[Value]) -> Value:
    if (first := next(values, None)) is None:
        return GAP
    return Condition(reduce(np.logical_or, map(gaps, values), gaps(first)), np.array(False))


def _interval(days: float) -> Callable[[Floats, Floats], Floats]:
    return lambda start, end: (end - start) / days


_MANY: dict[str, Any] = {"fewest": 2, "most": np.inf}
_STREAM: dict[str, Any] = {**_MANY, "streams": True}
_TWO_DATES: dict[str, Any] = {"readers": (as_dates,), "fewest": 2, "most": 2}

FUNCTIONS = {
    "sum": Function(
        "sum(a, b, …)",
        N_("The total across a row; a gap if any part is one"),
        total,
        **_STREAM,
    ),
    "mean": Function(
        "mean(a, b, …)",
        N_("The average across a row; a gap if any part is one"),
        _mean,
        **_STREAM,
    ),
    "min": Function(
        "min(a, b, …)",
        N_("The least number or earliest date in a row"),
        _extreme(np.minimum),
        (_as_it_is,),
        **_STREAM,
    ),
    "max": Function(
        "max(a, b, …)",
        N_("The greatest number or latest date in a row"),
        _extreme(np.maximum),
        (_as_it_is,),
        **_STREAM,
    ),
    "log": Function("log(a)", N_("The natural logarithm"), np.log),
    "log10": Function("log10(a)", N_("The logarithm to base 10"), np.log10),
    "log2": Function("log2(a)", N_("The logarithm to base 2"), np.log2),
    "exp": Function("exp(a)", N_("The inverse of the natural logarithm"), np.exp),
    "sqrt": Function("sqrt(a)", N_("The square root"), np.sqrt),
    "abs": Function("abs(a)", N_("The size, without the sign"), np.abs),
    "round": Function(
        "round(a, 1)",
        N_("Rounded to so many decimals, or to a whole number"),
        _round,
        (as_numbers, _constant),
        most=2,
    ),
    "floor": Function("floor(a)", N_("Rounded down"), _floor),
    "if": Function(
        "if(a > 0, b, c)",
        N_("The second where the condition holds, and the third where it fails"),
        logic.choose,
        (as_condition, _as_it_is),
        3,
        3,
    ),
    "missing": Function(
        "missing(a)",
        N_("Whether it is a gap. With nothing in the brackets, a gap"),
        _missing,
        (_as_it_is,),
        0,
        np.inf,
        streams=True,
    ),
    "oneof": Function(
        "oneof(a, 1, 2, …)", N_("Whether it is one of these values"), logic.one_of, (_as_it_is,), **_STREAM
    ),
    "recode": Function(
        "recode(a, 1, 0, 2, 1, …)",
        N_("Each old value, then its new one. The rest stay, or take a last value with no pair"),
        logic.recode,
        (_as_it_is,),
        3,
        np.inf,
    ),
    "days": Function("days(a, b)", N_("The days from one date to another"), _interval(1), **_TWO_DATES),
    "months": Function(
        "months(a, b)",
        N_("The months from one date to another, each a twelfth of a year"),
        _interval(DAYS_A_YEAR / 12),
        **_TWO_DATES,
    ),
    "years": Function(
        "years(a, b)",
        N_("The years from one date to another, each 365.25 days"),
        _interval(DAYS_A_YEAR),
        **_TWO_DATES,
    ),
    "age": Function(
        "age(a, b)",
        N_("The whole years from one date to another, by the calendar"),
        completed_years,
        **_TWO_DATES,
    ),
    "cut": Function(
        "cut(a, 45, 60)",
        N_("Groups at these cut points. A value equal to one goes above it"),
        lambda values, *points: grouping.cut(values, points),
        (as_numbers, _constant),
        **_MANY,
    ),
    "ntile": Function(
        "ntile(a, 4)",
        N_("So many groups of equal size, such as quartiles"),
        None,
        (as_numbers, _constant),
        2,
        2,
    ),
    "z": Function("z(a)", N_("Standardized: less the mean, over the standard deviation"), None),
    "center": Function("center(a)", N_("Less the mean"), None),
}
_SYNONYMS = {"ln": "log", "lg": "log10", "lg10": "log10", "average": "mean", "centre": "center"}


def function_name(typed: str) -> str:
    return _SYNONYMS.get(typed.lower(), typed.lower())
