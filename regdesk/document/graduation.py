"""The round numbers that have room on a scale, whether it is even or not."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from regdesk.document.numbers import MINUS

# A gap that takes more steps than this is too flat for them to be told apart.
_MOST_STEPS = 25
# Below this, an end keeps all its whole digits.
_MOST_WHOLE = 1e7


@dataclass(frozen=True)
class Graduation:
    """A scale of the numbers from `low` to `high`, whose `places` along it only rise or only fall.

    The `preferred` ones are the first to be given room.
    """

    low: float
    high: float
    places: Callable[[NDArray[np.float64]], NDArray[np.float64]]
    whole: bool = False
    preferred: tuple[float, ...] = ()

    def place(self, value: float) -> float:
        return float(self.places(np.array([value], float))[0])

    def text(self, value: float) -> str:
        if value in (self.low, self.high):
            value = round(value, self._decimals(value))
        return f"{value:z.12g}".replace("-", MINUS)

    def rounded_outward(self) -> "Graduation":
        """The scale widened so that its ends are just as they are printed."""
        low, high = (
            float(Decimal(f"{end:.12g}").quantize(Decimal(1).scaleb(-self._decimals(end)), way, Context(999)))
            for end, way in ((self.low, ROUND_FLOOR), (self.high, ROUND_CEILING))
        )
        return replace(self, low=low, high=high)

    def round_values(
        self, pitch: float, room: Callable[[str], float], taken: tuple[float, float] = (0, 0)
    ) -> list[float]:
        """The ticks between the ends that have the `room` for their texts, the roundest first served.

        Each place has the least step that is as long as the `pitch` there. The ends' own
        texts have `taken` so much of the scale.
        """
        ends = {self.low: taken[0], self.high: taken[1]}
        kept = {end: (self.place(end), reach) for end, reach in ends.items()}

        def offer(values: list[float]) -> None:
            for value, place in zip(values, self.places(np.array(values, float)).tolist(), strict=True):
                reach = room(self.text(value)) / 2
                if all(abs(place - other) >= reach + own for other, own in kept.values()):
                    kept[value] = place, reach

        def needed(step: Decimal) -> float:
            return max(pitch, *(room(self.text(float(Decimal(end) // step * step + step))) for end in ends))

        offer([value for value in self.preferred if self.low < value < self.high])
        for steps in self._decades():
            gaps = [
                (a, b)
                for a, b in pairwise(sorted(kept))
                if b - a <= _MOST_STEPS * float(steps[0])
                and abs(kept[a][0] - kept[b][0]) > kept[a][1] + kept[b][1] + room("0")
            ]
            if not gaps:
                break
            for rank, step in enumerate(steps):
                values = np.array([value for gap in gaps for value in _multiples(step, *gap)])
                *finer, own = (self._lengths(values, float(s)) >= needed(s) for s in steps[: rank + 1])
                offer(values[own & ~np.any(finer, axis=0)].tolist())
        return sorted(kept.keys() - ends.keys())

    def _decimals(self, end: float) -> int:
        """The decimals of an end: enough for three digits, and more where the range is narrow."""
        size = min(filter(None, (abs(end), self.high - self.low)), default=1)
        decimals = 2 - math.floor(math.log10(size))
        return max(decimals, 0) if size < _MOST_WHOLE else decimals

    def _decades(self) -> Iterator[list[Decimal]]:
        """The steps 1, 2 and 5 of each power of ten, from one that spans it all."""
        for exponent in count(math.floor(math.log10(self.high - self.low or 1)), -1):
            if self.whole and exponent < 0:
                return
            yield [Decimal(digit).scaleb(exponent) for digit in (1, 2, 5)]

    def _lengths(self, values: NDArray[np.float64], step: float) -> NDArray[np.float64]:
        """The length of one step at each of these values."""
        low, high = np.maximum(values - step / 2, self.low), np.minimum(values + step / 2, self.high)
        return np.asarray(np.abs(self.places(high) - self.places(low)) * step / (high - low))


def _multiples(step: Decimal, low: float, high: float) -> Iterator[float]:
    first, last = math.floor(Decimal(low) / step), math.ceil(Decimal(high) / step)
    return (value for multiple in range(first, last) if low < (value := float(step * multiple)) < high)
