"""Deciding whether a column holds numbers, dates or levels. No cell is dropped without a note."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.blanks import sole_answer
from regdesk.data.cells import is_gap, parse_range
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.level_order import scale_order
from regdesk.data.readers.grid import Cells, CellType, cells_from_texts
from regdesk.data.readers.inference.decimals import MARKS, evidence_in
from regdesk.data.readers.inference.spellings import MOST_LEVELS, gaps_among, merge_spellings
from regdesk.data.source import Note
from regdesk.rounding import without_single_noise

Inferred = tuple[Column, list[Note]]

# This many distinct numbers are a measurement, not the names of groups.
_VARIED = 8
_SAMPLE = 1_000
_QUANTITY = re.compile(r"([-+−]?\d[\d.,]*) ?((?:[^\W\d_]|[°℃℉])[^\d\s]{0,9}[23]?)")
_GRADE = re.compile(r"\d?[+＋±]+")
_CHOICES = re.compile(r"\d\d?(,\d\d?){2,}")
_PADDED = re.compile(r"'?0\d+")
_LONG_CODE = re.compile(r"\d{15,}[\dXx]")
_DATE_NAME = re.compile(
    r"(?<![a-z])(date|dob|datum|fecha|birthday)(?![a-z])|birthdate|日期|生日", re.IGNORECASE
)
_SERIAL_DAYS = (3_654, 73_051)  # 1910 to 2100, as a spreadsheet counts days


def column_from_texts(name: str, texts: Sequence[str]) -> Column:
    cells = cells_from_texts(texts)
    return infer_column(name, cells, evidence_in(cells).leader or ".")[0]


def infer_column(name: str, cells: Cells, decimal: str | None, are_codes: bool = False) -> Inferred:
    """With no decimal mark, the cells that depend on it become strays. `are_codes` says so of any numbers."""
    counts = cells.counts()
    of_texts = _text_values(cells, decimal)
    of_type = np.bincount(cells.text_types, counts, len(CellType))
    of_type[CellType.NUMBER] += np.count_nonzero(~np.isnan(cells.numbers))
    numbers, almost, dates, words = of_type[[CellType.NUMBER, CellType.ALMOST, CellType.DATE, CellType.WORD]]
    if _marks_are_answers(cells, counts, bool(numbers + dates)):
        words += of_type[CellType.MARK]
    if (dates > numbers and dates >= words) or (
        dates and _are_serials(name, cells.values(of_texts), dates, words)
    ):
        column, notes = _without_marks(name, Kind.DATE, cells, counts, np.full(len(counts), np.nan))
        return column, [Note("dates", {"column": name}), *notes]
    if are_codes or _holds_codes(cells, counts, of_texts) or _holds_answers(cells, counts, of_texts):
        return _factor(name, cells, counts, of_texts)
    if (numbers and numbers + almost >= words + dates) or not (numbers or almost or words):
        return _numeric(name, cells, counts, of_texts)
    if unit := _read_quantities(cells, counts, of_texts):
        column, notes = _numeric(name, cells, counts, of_texts)
        return replace(column, unit=unit), [Note("unit", {"column": name, "unit": unit}), *notes]
    if numbers and _numbers_vary(cells, counts, of_texts):
        return _numeric(name, cells, counts, of_texts)
    return _factor(name, cells, counts, of_texts)


def _text_values(cells: Cells, decimal: str | None) -> Floats:
    if decimal:
        return cells.readings[:, MARKS.index(decimal)].copy()
    point, comma = cells.readings.T
    return np.where(point == comma, point, np.nan)


def _marks_are_answers(cells: Cells, counts: Indices, has_values: bool) -> bool:
    """A dash beside + and ++ is a result, and so is a column that says 无 throughout."""
    if not has_values:
        return not all(map(is_gap, cells.texts_where((counts > 0) & (cells.text_types == CellType.MARK))))
    words = cells.texts_where((counts > 0) & (cells.text_types == CellType.WORD))
    return bool(words) and all(map(_GRADE.fullmatch, words))


def _numbers_vary(cells: Cells, counts: Indices, of_texts: Floats) -> bool:
    """A measurement stays one even if most cells say "not detected"."""
    values = cells.values(of_texts)
    words = int(np.count_nonzero((counts > 0) & (cells.text_types == CellType.WORD)))
    return len(np.unique(values[~np.isnan(values)])) >= max(_VARIED, 2 * words)


def _holds_codes(cells: Cells, counts: Indices, of_texts: Floats) -> bool:
    """Zero-padded numbers are codes, and so are those of one length with more digits than a number keeps."""
    codes = np.flatnonzero((counts > 0) & (cells.text_types != CellType.MARK)).tolist()
    if len(codes) and all(_LONG_CODE.fullmatch(cells.texts[code]) for code in codes):
        texts = [cells.texts[code] for code in codes]
        rounded = any(not text.isdecimal() or int(text) != float(text) for text in texts)
        return rounded and len(set(map(len, texts))) == 1 and bool(np.isnan(cells.numbers).all())
    whole = np.flatnonzero((counts > 0) & (of_texts % 1 == 0)).tolist()
    if not (padded := [code for code in whole if _PADDED.fullmatch(cells.texts[code])]):
        return False
    values = cells.values(of_texts)
    width = min(len(cells.texts[code]) for code in padded)
    # A rare 07 beside 7 and 8 is a slip of the hand.
    unpadded = np.count_nonzero(values < 10.0 ** min(width - 1, 99)) - counts[padded].sum()
    return bool(unpadded <= counts[padded].sum() and not ((values % 1 > 0) | (values < 0)).any())


def _holds_answers(cells: Cells, counts: Indices, of_texts: Floats) -> bool:
    """Beside 1,2,4 the answer 1,2 is no decimal. Beside 1-2 and ≥3, a 0 that recurs is one more band."""
    used = counts > 0
    almost = cells.texts_where(used & (cells.text_types == CellType.ALMOST))
    if len(almost) > 1 and all(map(_CHOICES.fullmatch, almost)):
        return True
    others = almost + cells.texts_where(used & (cells.text_types == CellType.WORD))
    ranges = list(takewhile(bool, map(parse_range, others)))
    if not 0 < len(ranges) == len(others):
        return False
    values = cells.values(of_texts)
    numbers, uses = np.unique(values[~np.isnan(values)], return_counts=True)
    overlap = any(((low <= numbers) & (numbers <= high)).any() for low, high in filter(None, ranges))
    few = len(numbers) <= max(1, min(_VARIED - 1, uses.sum() / 2))
    return bool(few and not overlap and (numbers % 1 == 0).all())


def _read_quantities(cells: Cells, counts: Indices, of_texts: Floats) -> str:
    """If most cells are varied numbers with one unit, such as 45岁, put them in `of_texts` and name it."""
    is_word = (counts > 0) & (cells.text_types == CellType.WORD)
    words = cells.texts_where(is_word)
    sample = [_QUANTITY.fullmatch(word) for word in words[:: len(words) // _SAMPLE + 1]]
    units = Counter(match[2] for match in sample if match)
    unit, uses = units.most_common(1)[0] if units else ("", 0)
    if uses < max(min(_VARIED, 0.8 * len(cells.codes)), len(sample) / 2, _VARIED / 2):
        return ""
    matches = map(_QUANTITY.fullmatch, words)
    amounts = cells_from_texts([match[1] if match and match[2] == unit else "" for match in matches])
    of_texts[is_word] = amounts.values(_text_values(amounts, evidence_in(amounts).leader or "."))
    return unit


def _numeric(name: str, cells: Cells, counts: Indices, of_texts: Floats) -> Inferred:
    notes = _check_percents(name, cells, counts, of_texts)
    column, marks = _without_marks(name, Kind.NUMERIC, cells, counts, of_texts)
    if _are_dates(name, column.numbers):
        return replace(column, kind=Kind.DATE), [Note("dates", {"column": name}), *marks]
    column = replace(column, numbers=without_single_noise(column.numbers))
    if len(strays := column.strays):
        first = int(strays[0])
        notes.append(
            Note(
                "strays", {"column": name, "count": len(strays), "row": first + 1, "text": column.cell(first)}
            )
        )
    return column, notes + marks


def _check_percents(name: str, cells: Cells, counts: Indices, of_texts: Floats) -> list[Note]:
    """Where 58.9% stands beside 61.2, the two are on different scales: the rarer form becomes strays."""
    used = (counts > 0) & ~np.isnan(of_texts)
    percent = np.zeros(len(counts), bool)
    percent[used] = [text[-1] in "%％" for text in cells.texts_where(used)]
    if not percent.any():
        return []
    plain = np.abs(cells.values(np.where(percent, np.nan, of_texts)))
    plain = plain[plain > 0]
    if len(plain) and np.median(plain) > max(1, 10 * np.median(np.abs(of_texts[percent]))):
        if len(plain) >= counts[percent].sum() or not np.isnan(cells.numbers).all():
            of_texts[percent] = np.nan
            return []
        of_texts[~percent & (of_texts != 0)] = np.nan
    return [Note("percent", {"column": name})]


def _is_named_as_date(name: str) -> bool:
    return _DATE_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) is not None


def _are_serials(name: str, numbers: Floats, dates: float, words: float) -> bool:
    """Whether the numbers among some dates are dates too, and not a measurement that Excel took for one."""
    numbers = numbers[~np.isnan(numbers)]
    serial = (_SERIAL_DAYS[0] <= numbers) & (numbers <= _SERIAL_DAYS[1])
    enough = 10 * dates >= len(numbers) or _is_named_as_date(name)
    return bool(
        enough and dates + len(numbers) >= words and (serial.all() or _are_dates("date", numbers[~serial]))
    )


def _are_dates(name: str, numbers: Floats) -> bool:
    """Dates written as 20240131, or as a spreadsheet's count of days under a name that says date."""
    low, high = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    named = _is_named_as_date(name)
    if named and _SERIAL_DAYS[0] <= low <= high <= _SERIAL_DAYS[1]:
        return True
    if not 1900_01_01 <= low <= high <= 2100_12_31:
        return False
    days = np.unique(numbers[~np.isnan(numbers)])
    month, day = days // 100 % 100, days % 100
    valid = (days % 1 == 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool(valid.all()) and (named or len(days) >= 3)


def _without_marks(name: str, kind: Kind, cells: Cells, counts: Indices, of_texts: Floats) -> Inferred:
    marks = (counts > 0) & (cells.text_types == CellType.MARK)
    kept = (counts > 0) & ~marks & np.isnan(of_texts)
    column, texts = _column(name, kind, cells, of_texts, kept), cells.texts_where(marks)
    if (gaps := frozenset(filter(is_gap, texts))) and sole_answer(column):
        # Where the blanks may mean no, an NA beside them must not.
        kept[marks] = [text in gaps for text in texts]
        column = replace(_column(name, kind, cells, of_texts, kept), missing_codes=gaps)
    return column, _marks_note(texts)


def _marks_note(marks: Sequence[str]) -> list[Note]:
    return [Note("missing_marks", {"marks": "\n".join(marks)})] if marks else []


def _factor(name: str, cells: Cells, counts: Indices, of_texts: Floats) -> Inferred:
    # A level keeps its spelling: 007 stays 007, and only a text such as 7 is stored as a number.
    for code in np.flatnonzero(~np.isnan(of_texts)).tolist():
        if _PADDED.fullmatch(text := cells.texts[code]) or number_text(cells.readings[code, 0]) != text:
            of_texts[code] = np.nan
    kept = (counts > 0) & np.isnan(of_texts)
    column = _column(name, Kind.FACTOR, cells, of_texts, kept)
    if len(column.texts) > MOST_LEVELS:
        marks = cells.texts_where(kept & (cells.text_types == CellType.MARK))
        return replace(column, missing_codes=frozenset(filter(is_gap, marks))), []
    uses = dict(zip(column.texts, counts[kept].tolist(), strict=True))
    gaps = gaps_among(uses)
    uses = {text: count for text, count in uses.items() if text not in gaps}
    numbers = np.unique(column.numbers[~np.isnan(column.numbers)])[:3]
    labels, notes = merge_spellings(name, uses | dict.fromkeys(map(number_text, numbers), 0))
    column = replace(column, missing_codes=gaps, labels=labels)
    if labels.keys() - uses.keys():
        # A 1 among the yeses must not put them first, as a number would.
        column = replace(column, order=tuple(scale_order(column.factor.levels) or ()))
    return column, notes + _marks_note(sorted(gaps))


def _column(name: str, kind: Kind, cells: Cells, of_texts: Floats, kept: Mask) -> Column:
    """The column in which only the `kept` texts are still texts."""
    if not kept.any():
        return Column(name, kind, cells.values(of_texts))
    new_codes = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.int32)
    texts = tuple(cells.texts_where(kept))
    return Column(name, kind, cells.values(of_texts), new_codes[cells.codes], texts)
