"""Cells such as <0.5 and >100, which a laboratory writes for a value beyond what it can measure."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.cells import readings
from regdesk.data.unit_names import is_unit
from regdesk.i18n import _

_BELOW, _ABOVE = (
    ("<", "＜", "﹤", "≤", "≦", "⩽", "小于", "低于"),
    (">", "＞", "﹥", "≥", "≧", "⩾", "大于", "高于"),
)
_SIGNS = _BELOW + _ABOVE
_LIMIT = re.compile(rf"(?:{'|'.join(_SIGNS)})[=＝]? ?(?P<rest>.+)")
_QUANTITY = re.compile(r"(?P<amount>[-−]?[\d.,．]+(?:(?:[eE]| ?[×x*] ?10\^)[-+]?\d+)?) ?(?P<unit>.*)")


class Substitution(StrEnum):
    """What stands for a value below a limit. One above a limit is always the limit."""

    HALF = "half"
    LIMIT = "limit"


@dataclass(frozen=True)
class Limit:
    value: float
    below: bool

    def substitute(self, substitution: Substitution) -> float:
        """Half of a negative limit would lie above it."""
        halved = self.below and substitution is Substitution.HALF and self.value > 0
        return self.value / 2 if halved else self.value


def limits_in(texts: Sequence[str], unit: str, numbers: Floats) -> Mapping[str, Limit]:
    """The texts that are limits on the scale of a column with this unit and these numbers.

    Nothing is converted, so a limit in another unit is none. Nor are those whose units disagree.
    """
    found = {text: parts for text in texts if text.startswith(_SIGNS) and (parts := _parts(text, unit))}
    if not found:
        return {}
    units = {_folded(own) for _amount, own in found.values()} - {""}
    allowed = {"", _folded(unit)} | (units if not unit and len(units) == 1 else set())
    least = float(np.fmin.reduce(numbers, initial=np.inf))
    greatest = float(np.fmax.reduce(numbers, initial=0))
    limits = {}
    for text, (amount, own) in found.items():
        below, percent = text.startswith(_BELOW), _folded(own) == "%"
        forms = [amount + "%", amount] if percent else [amount]
        values = [x for form in forms for x in readings(form) if not math.isnan(x)]
        if values and (percent or _folded(own) in allowed):
            limits[text] = Limit(_nearest(values, least if below else greatest), below)
    return limits


def advice() -> str:
    """For the refusal of such a cell."""
    message = _(
        "To use the limit or half of it, choose Data > Values beyond a limit (in a command, {option})."
    )
    return message.format(option="--below-limit")


def _parts(text: str, unit: str) -> tuple[str, str] | None:
    """The amount and its unit, which may be empty."""
    if not (limit := _LIMIT.fullmatch(text)):
        return None
    rest = limit["rest"] if unit in "%％" else limit["rest"].removesuffix(unit)
    if not (found := _QUANTITY.fullmatch(rest.strip())):
        return None
    own = found["unit"]
    # A power of ten before a unit may belong to either.
    known = not own or (is_unit(own) and not re.match(r"[x×*/\d]", own))
    return (found["amount"], own) if known else None


def _nearest(values: Sequence[float], edge: float) -> float:
    """Whether 5% is 0.05 or 5, and 1,000 one or a thousand, shows at the edge of the other numbers."""
    if not 0 < edge < math.inf or min(values) <= 0:
        return values[0]
    return min(values, key=lambda value: abs(math.log(value) - math.log(edge)))


def _folded(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit).casefold().replace(" ", "").replace("μ", "u")
