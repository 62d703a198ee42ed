"""Whether two estimates of one effect lead to the same conclusion."""

from enum import IntEnum, auto

from regdesk.records.inference import Estimate

# Two significant estimates differ in size if the smaller is under this share of the larger.
SIMILAR_SIZE = 0.8


class Change(IntEnum):
    """What became of an estimate, the gravest first."""

    REVERSED = auto()
    LOST = auto()
    GAINED = auto()
    WEAKER = auto()
    STRONGER = auto()


def change(before: Estimate, after: Estimate, alpha: float) -> Change | None:
    was, now = before.p < alpha, after.p < alpha
    if not (was or now):
        return None
    if before.value * after.value < 0:
        return Change.REVERSED
    if was != now:
        return Change.LOST if was else Change.GAINED
    if abs(after.value) < SIMILAR_SIZE * abs(before.value):
        return Change.WEAKER
    return Change.STRONGER if abs(before.value) < SIMILAR_SIZE * abs(after.value) else None
