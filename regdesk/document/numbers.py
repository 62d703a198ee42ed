"""How numbers are written: decimals, significant digits, true minus signs and powers of ten."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral

from regdesk.document.table import Format, Linked, Value
from regdesk.document.text import Rich, Span, Text

UNDEFINED = "—"
MINUS = "−"

# Outside these magnitudes, zeros are too many to count by eye.
_SMALLEST_FIXED = 1e-4
_LARGEST_FIXED = 1e12
# Beyond so many whole digits decimals are clutter, and an estimate takes no more digits than so many.
_MOST_WHOLE, _MOST_DIGITS = 6, 9


@dataclass(frozen=True)
class Notation:
    """With `digits`, a number too small to show two significant digits takes more decimals, to show these."""

    format: Format
    decimals: int
    digits: int = 0
    scientific: bool = False

    def fitted_to(self, value: float) -> "Notation":
        """The notation of one finite value, which differs from its column's only at the extremes."""
        size = abs(value)
        if size == 0:
            return replace(self, decimals=0, scientific=False) if self.scientific else self
        if self.scientific:
            return self
        if size >= _LARGEST_FIXED or (self.digits and size < _SMALLEST_FIXED):
            return Notation(self.format, max(self.digits or self.decimals, 2), scientific=True)
        return replace(self, decimals=_enough(size, self.decimals, self.digits)) if self.digits else self

    def write(self, value: float) -> Text:
        if not math.isfinite(value):
            return UNDEFINED
        if self.format is Format.P:
            return _proportion(value, 1, self.decimals, exact_zero=False)
        if self.format is Format.SHARE:
            return _proportion(100 * value, 100, self.decimals, exact_zero=True) + "%"
        own = self.fitted_to(value)
        if not own.scientific:
            return _fixed(value, own.decimals)
        mantissa, exponent = f"{value:.{own.decimals}e}".split("e")
        return times_ten(mantissa.replace("-", MINUS), int(exponent))


def format_value(value: Value, format: Format, decimals: int = 3) -> Text:
    """One number, for prose. An `int` is written whole."""
    if value is None or isinstance(value, Text):
        return value or ""
    if isinstance(value, Linked):
        return linked_notation(value, format, decimals).write(value)
    if isinstance(value, Integral) and format in (Format.QUANTITY, Format.STATISTIC):
        format = Format.COUNT
    return choose_notation([value], format, decimals).write(value)


def choose_notation(
    values: Iterable[float], format: Format, decimals: int, one_unit: bool = False
) -> Notation:
    """The notation that a column shares.

    Each quantity keeps its significant digits, unless all are in `one_unit`: a residual near zero
    needs no more decimals than its neighbours.
    """
    if format is Format.COUNT:
        return Notation(format, 0)
    if format is Format.P:
        return Notation(format, max(decimals, 3))
    if format is Format.SHARE:
        return Notation(format, 1)
    if format is Format.RATIO:
        return Notation(format, decimals, max(decimals, 2))
    sizes = sorted(abs(value) for value in values if value and math.isfinite(value))
    ordinary = [size for size in sizes if _SMALLEST_FIXED <= size < _LARGEST_FIXED]
    whole_digits = _exponent(ordinary[-1]) + 1 if ordinary else 1
    if format is Format.STATISTIC:
        return Notation(format, decimals if whole_digits <= _MOST_WHOLE else min(decimals, 1))
    digits = max(decimals, 2)
    plain = decimals if whole_digits <= _MOST_WHOLE else 0
    if one_unit and sizes:
        typical = sizes[len(sizes) // 2]
        if not _SMALLEST_FIXED <= typical < _LARGEST_FIXED:
            return Notation(format, digits, scientific=True)
        return Notation(format, _enough(typical, plain, digits))
    return Notation(format, plain, digits)


def linked_notation(number: Linked, format: Format, decimals: int) -> Notation:
    """That of its estimate, unless a standard error or a ratio would then pass for zero."""
    shared, size = _estimate_notation(*number.estimate, format, decimals), abs(number)
    positive = format is Format.RATIO or number not in number.estimate
    if positive and size and not shared.scientific and round(size, shared.decimals) == 0:
        return Notation(format, shared.decimals, 2)
    return shared


def _estimate_notation(value: float, low: float, high: float, format: Format, decimals: int) -> Notation:
    """The stated decimals, or the fewest more with which the estimate and its limits keep their meaning.

    The largest shows two significant digits, and half the interval is at least one unit of the last place.
    One more may keep a limit that excludes the null from reading as it, and two a ratio from reading as 0.
    """
    ratio = format is Format.RATIO
    sizes = [abs(each) for each in (value, low, high) if math.isfinite(each)]
    if not (largest := max(sizes, default=0)):
        return Notation(format, decimals)
    if not _SMALLEST_FIXED <= largest < _LARGEST_FIXED:
        return Notation(format, max(decimals, 2), scientific=True)
    places = max(decimals if largest < 10**_MOST_WHOLE else 0, _decimals_for(largest, 2))
    margin = (high - low) / 2
    if 0 < margin < math.inf and -_exponent(margin) <= _decimals_for(largest, _MOST_DIGITS):
        places = max(places, -_exponent(margin))
    null = float(ratio)
    if (gap := max(low - null, null - high)) > 0 and not round(gap, places) and round(gap, places + 1):
        places += 1
    if ratio:
        places = next((more for more in range(places, places + 3) if round(min(sizes), more)), places)
    return Notation(format, places)


def times_ten(mantissa: str, exponent: int) -> Rich:
    return Rich((Span(f"{mantissa}×10"), Span(str(exponent).replace("-", MINUS), frozenset({"sup"}))))


def _exponent(size: float) -> int:
    return math.floor(math.log10(size))


def _enough(size: float, decimals: int, digits: int) -> int:
    """`decimals`, unless that leaves fewer than two significant digits: 0.070 will do, but not 0.004."""
    return decimals if _decimals_for(size, 2) <= decimals else _decimals_for(size, digits)


def _decimals_for(size: float, digits: int) -> int:
    return digits - 1 - _exponent(float(f"{size:.{digits - 1}e}"))


def _fixed(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", MINUS)


def _proportion(value: float, whole: int, decimals: int, exact_zero: bool) -> str:
    """Rounding never turns "nearly none" into none, or "nearly all" into all."""
    step = 10.0**-decimals
    if 0 <= value < step and not (exact_zero and value == 0):
        return "<" + _fixed(step, decimals)
    if value < whole == round(value, decimals):
        return ">" + _fixed(whole - step, decimals)
    return _fixed(value, decimals)
