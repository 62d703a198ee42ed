"""Numbers that may be codes and not measurements. Only the user can tell, so no column is changed."""

import re
from collections.abc import Callable

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.data.codebook import split_codes
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.level_names import suggested_names

_NINES = re.compile(r"9{2,}|9+\.9+|8{3,}")
# Measurements hit these by chance more often than anybody uses them as codes.
_BESIDE_NINES = re.compile(r"9+[678]|6{2,}|7{2,}|88|8{2,}\.8+")
_FEWEST_OTHERS = 5
_LONGEST_SCALE = 11
_VARIED = 10
_MOST_GROUPS = 5
_ROWS_PER_GROUP = 5
_THIN_TAIL = 0.04
_COUNT_NAME = re.compile(
    r"(?<![a-z])(n|no|nr|num\w*|counts?|times|parity|gravidity|births|pregnancies|abortions|child(ren|s)|kids"
    r"|siblings|visits|admissions|episodes|falls|nodes|vessels|days|years)(?![a-z]|\s*[=,/)])"
    r"|(?<![分指系评])[数數]|[孕产產胎]次|[(（][次个個天年][)）]",
    re.IGNORECASE,
)


def suspected_missing_codes(column: Column) -> list[tuple[float, ...]]:
    """Groups of values that look like missing codes and stand apart from the rest.

    A level that has a label is taken at its word.
    """
    if column.kind is Kind.DATE or not len(column):
        return []
    measured = column.measured
    low, high = float(np.fmin.reduce(measured)), float(np.fmax.reduce(measured))
    if not (low == 0 or _is_low_code(low) or _is_high_code(high)):
        return []
    values, counts = np.unique(measured[~np.isnan(measured)], return_counts=True)
    groups = []
    # A code at one end widens the range, and so hides one at the other.
    while codes := _high_codes(values, counts) or _low_codes(values, counts) or _zero(values, counts):
        groups.append(codes)
        kept = ~np.isin(values, codes)
        values, counts = values[kept], counts[kept]
    settled = column.real_values | column.shown_labels.keys()
    groups = [tuple(code for code in codes if number_text(code) not in settled) for codes in groups]
    return [codes for codes in groups if codes]


def _is_long_code(value: float) -> bool:
    text = number_text(value)
    return bool(_NINES.fullmatch(text) or _BESIDE_NINES.fullmatch(text))


def _is_high_code(value: float) -> bool:
    return value in (7, 8, 9) or _is_long_code(value)


def _is_low_code(value: float) -> bool:
    return value in range(-9, 0) or _is_long_code(-value)


def _run(values: Floats, counts: Indices, is_code: Callable[[float], bool]) -> int:
    """How many of the last values are codes, leaving enough others to judge them by."""
    size = 0
    while (
        size < len(values) - 2 and is_code(values[-size - 1]) and counts[: -size - 1].sum() >= _FEWEST_OTHERS
    ):
        size += 1
    return size


def _high_codes(values: Floats, counts: Indices) -> tuple[float, ...]:
    for size in range(_run(values, counts, _is_high_code), 0, -1):
        codes, rest = values[-size:], values[:-size]
        if codes[0] > 9:
            apart = _stands_apart(values, counts, size)
        else:
            # The tail of a count thins out before it reaches 9, where a scale ends abruptly.
            abrupt = counts[-size - 1] >= max(3, 0.02 * counts.sum())
            gap = codes[0] - rest[-1]
            apart = (_is_scale(rest) and abrupt and gap >= 3 and codes[-1] > 7) or (gap >= 5 and codes[0] > 7)
        if apart:
            return tuple(codes.tolist())
    return ()


def _low_codes(values: Floats, counts: Indices) -> tuple[float, ...]:
    for size in range(_run(values[::-1], counts[::-1], _is_low_code), 0, -1):
        codes, rest = values[:size], values[size:]
        if codes[-1] < -9:
            apart = _stands_apart(-values[::-1], counts[::-1], size)
        elif rest[0] < 0 or np.array_equal(-codes[::-1], rest[rest > 0]):
            # Signed measurements, or a scale that runs both ways.
            apart = False
        else:
            surveyed = _is_scale(rest) and rest[0] - codes[-1] >= 2
            apart = surveyed or _starts_far_above_zero(rest, counts[size:]) or codes[-1] == -9 < -rest[-1] / 2
        if apart:
            return tuple(codes.tolist())
    return ()


def _zero(values: Floats, counts: Indices) -> tuple[float, ...]:
    """Where most rows are zero, they are the unexposed."""
    suspect = len(values) and values[0] == 0 and 2 * counts[0] < counts.sum()
    return (0.0,) if suspect and _starts_far_above_zero(values[1:], counts[1:]) else ()


def _stands_apart(values: Floats, counts: Indices, size: int) -> bool:
    """Whether the last values lie far beyond the range of the others, or heap up beyond it."""
    gap, span = values[-size] - values[-size - 1], values[-size - 1] - values[0]
    rows = counts[-size:].sum()
    if not any(_NINES.fullmatch(number_text(abs(code))) for code in values[-size:]):
        return bool(gap > (span if rows > 1 else 3 * span))
    heaped = counts[-size:].max() >= max(3, 2 * counts[-size - 1])
    return bool(gap > span / (10 if heaped else 2))


def _is_scale(values: Floats) -> bool:
    """A few whole numbers in a row, from 0 or 1."""
    steps = np.arange(len(values))
    return len(values) <= _LONGEST_SCALE and values[0] in (0, 1) and np.array_equal(values - values[0], steps)


def _starts_far_above_zero(values: Floats, counts: Indices) -> bool:
    """Varied values, the least of them over a quarter of their median and many steps from zero."""
    if len(values) < _VARIED or counts.sum() < 2 * _VARIED:
        return False
    median = values[np.searchsorted(np.cumsum(counts), counts.sum() / 2)]
    return bool(values[0] > max(median / 4, 5 * np.median(np.diff(values[:_VARIED]))))


def looks_like_groups(column: Column) -> bool:
    """Whether it holds only three to five whole numbers in a row, from 1, or from 0 and unlike a count."""
    if column.kind is not Kind.NUMERIC or not len(column):
        return False
    if not 2 <= np.fmax.reduce(column.values) <= _MOST_GROUPS:
        return False
    present, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if not (_is_scale(present) and 3 <= len(present) <= min(_MOST_GROUPS, len(column) / _ROWS_PER_GROUP)):
        return False
    return bool(present[0] == 1 or suggested_names(column) or not _is_count(column, counts))


def _is_count(column: Column, counts: Indices) -> bool:
    """Its name or unit says so, or its tail thins out. The longer the tail, the less thin it need be."""
    named = (
        _COUNT_NAME.search(f"{split_codes(column.name)[0]} {split_codes(column.description)[0]}")
        or column.shown_unit
    )
    thin = counts[-1] < _THIN_TAIL * (len(counts) - 1) * counts.sum() and counts[-1] <= counts[-2]
    return bool(named or thin)
