"""Recognising rows of totals and means, which must never be fitted as cases.

A label alone is not always enough: Total is also a kind of resection, Average a grade and Max a patient.
"""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from regdesk.arrays import Mask
from regdesk.data.readers.grid import Cells, CellType, CellTypes
from regdesk.data.readers.inference.arithmetic import EXTREMES, MEAN, MOMENTS, SUM, NumericColumns


def _label(words: str) -> re.Pattern[str]:
    return re.compile(rf"({words}) ?([(（].*[)）])? ?[:：]?", re.IGNORECASE)


# From the labels that never name a case to those that often do.
_CERTAIN = _label(
    r"(grand|column) totals?|(mean|x\W?|均[数值]) ?±.*|standard (deviation|error)"
    r"|std\.? ?dev(iation|\.)?|stdev"
    r"|(.* )?([合总總小共累] ?[计計]|[汇彙][总總])|[总總求] ?和"
    r"|平?均[值数數]|中位[数數]|[标標][准準][差误誤]"
)
_LIKELY = _label(
    r"(sub-? ?)?totals?|sum|summe|(ins)?gesamt|somme|suma|totale|totaal|means?|mittelwert|moyenne|median"
    r"|variance|平 ?均|方差|最[大小]值"
)
_COMPOUND = _label(
    r"average|avg\.?|(total|mean|average|sum) .+|.+( total| mean| average|平均值?|[合总總小][计計])"
)
_EXTREME = re.compile(r"min(imum)?|max(imum)?|n|count|最[大小]|[例总總][数數]", re.IGNORECASE)
_POSSIBLE = _label(
    rf"{_EXTREME.pattern}|overall|all|m|media|s\.?d\.?|std|sem?|σ|var"
    r"|cv ?%?|range|iqr|q[13]|p(25|50|75)|p([- ]value)?"
    r"|95% ?ci|skewness|kurtosis|missing|全部|极差|变异系数|p值"
)
_SPREAD = re.compile(r".*\d.*[±(（].*|[(（].*|n ?=.*", re.IGNORECASE)
_STRENGTHS = (_CERTAIN, _LIKELY, _COMPOUND, _POSSIBLE)
_HINTS = ("total", "mean", "sum", "average", *"计計总總均")

_FEWEST_CASES = 4
_LAST_ROWS = 20
_MANY_WORDS = 500
# Each check that fails has read the rows since the last subtotal, so their number is bounded.
_MOST_FAILURES = 10


@dataclass(frozen=True)
class _Label:
    text: str
    column: int
    strength: re.Pattern[str]
    is_unique: bool


def summary_rows(columns: Sequence[Cells], types: CellTypes, valued: Mask) -> dict[int, str]:
    """The rows that sum up others, each with its label. The columns hold no header, notes or blank rows."""
    table = _Table(columns, types.T, valued)
    found = table.labelled_summaries()
    return found | dict.fromkeys(table.unlabelled_summaries(found), "")


class _Table:
    def __init__(self, columns: Sequence[Cells], rows: CellTypes, valued: Mask) -> None:
        self._columns, self._rows, self._valued = columns, rows, valued
        self._numeric = list(compress(columns, valued))

    def labelled_summaries(self) -> dict[int, str]:
        labels = self._labels()
        numbers = NumericColumns(self._numeric, labels)
        end = self._end_before(labels)
        found: dict[int, str] = {}
        proven: defaultdict[str, list[int]] = defaultdict(list)
        levels: set[str] = set()
        start = 0
        for row, label in sorted(labels.items()):
            given_up = row < end and len(levels) >= _MOST_FAILURES
            if label.text in levels or (given_up and label.strength is _COMPOUND):
                continue
            if self._label_suffices(row, label, is_last=row >= end, follows=row - 1 in found):
                found[row] = label.text
            elif not given_up and self._is_proven(numbers, row, label, start, end):
                found[row] = label.text
                proven[label.text].append(row)
            else:
                levels.add(label.text)
            if row in found and row + 1 not in labels:
                start = row + 1
        by_chance = {row for text in levels for row in proven[text]}
        return {row: text for row, text in found.items() if row not in by_chance}

    def unlabelled_summaries(self, found: dict[int, str]) -> range:
        """The last rows, with no known label, whose every number is its column's sum or mean."""
        numbers, end = NumericColumns(self._numeric, found), self._end_before(found)
        for first in (end - 2, end - 1):
            rows, cases = range(first, end), range(first)
            types = self._rows[max(0, first) : end]
            if first < _FEWEST_CASES or (types[:, 1:] == CellType.WORD).any() or CellType.DATE in types:
                continue
            # A case may equal a sum or a mean by chance or by design, but then it leaves no cell blank.
            gapped = self._has_blank(first)
            totals = {row for row in rows if numbers.all_are(SUM, row, cases, 1 if gapped else 2)}
            means = (numbers.all_are(MEAN, row, cases, 2) for row in rows if row not in totals)
            if (totals or gapped) and all(means):
                return rows
        return range(0)

    def _end_before(self, summaries: Container[int]) -> int:
        end = len(self._rows)
        while end - 1 in summaries:
            end -= 1
        return end

    def _labels(self) -> dict[int, _Label]:
        labels: dict[int, _Label] = {}
        for column, cells in enumerate(self._columns):
            counts, last = cells.counts(), cells.codes[-_LAST_ROWS:].tolist()
            of_code = {}
            for code in _worth_trying(cells, (cells.text_types == CellType.WORD) & (counts > 0)):
                text, is_unique = cells.texts[code], bool(counts[code] == 1)
                strength = next((each for each in _STRENGTHS if each.fullmatch(text)), None)
                if strength and (strength is not _POSSIBLE or (is_unique and code in last)):
                    of_code[code] = _Label(text, column, strength, is_unique)
            for row in np.flatnonzero(np.isin(cells.codes, list(of_code))).tolist() if of_code else ():
                labels.setdefault(row, of_code[int(cells.codes[row])])
        return labels

    def _label_suffices(self, row: int, label: _Label, is_last: bool, follows: bool) -> bool:
        if self._rows[row, : label.column].any():
            return label.strength is _CERTAIN and is_last
        if label.strength is _CERTAIN:
            return True
        if self._valued[label.column]:
            return is_last or not self._has_levels(row, label.column)
        if not label.is_unique or self._has_levels(row, label.column):
            return False
        among_names = self._columns[label.column].counts().max() == 1 and " " not in label.text
        is_plain = label.strength is _COMPOUND and (among_names or self._has_blank(row))
        return label.strength is _LIKELY or (is_last and (follows or is_plain))

    def _is_proven(self, numbers: NumericColumns, row: int, label: _Label, start: int, end: int) -> bool:
        """The last rows may be any statistic. A subtotal, or a total on top, must agree in full."""
        if label.text[-1].isdigit():  # P25 and Q1 are as often codes
            return False
        if row >= end:
            statistics = EXTREMES if _EXTREME.fullmatch(label.text) else MOMENTS
            groups = {range(end), range(start, end)}
            return any(numbers.mostly_are(statistics, row, cases) for cases in groups)
        cases = range(start, row) if row else range(end)
        return numbers.all_are(SUM, row, cases, 1) or numbers.all_are(MEAN, row, cases, 1)

    def _has_blank(self, row: int) -> bool:
        return bool(((self._rows[row - 1] != CellType.BLANK) & (self._rows[row] == CellType.BLANK)).any())

    def _has_levels(self, row: int, label: int) -> bool:
        """Whether the row has more than a label and statistics, as a case with a sex or a band has."""
        others = np.flatnonzero(np.isin(self._rows[row], (CellType.WORD, CellType.ALMOST))).tolist()
        texts = [self._columns[at].text(row) for at in others if at != label]
        return not all(map(_SPREAD.fullmatch, texts))


def _worth_trying(cells: Cells, words: Mask) -> list[int]:
    """Of a million names, only the last ones need be tried, and those that hint at a subtotal."""
    if np.count_nonzero(words) <= _MANY_WORDS:
        return [int(code) for code in np.flatnonzero(words)]
    codes = {code for code in cells.codes[-_LAST_ROWS:].tolist() if code >= 0}
    everything = " ".join(cells.texts).lower()
    for hint in _HINTS:
        if hint in everything:
            codes.update(code for code, text in enumerate(cells.texts) if hint in text.lower())
    return [code for code in codes if words[code]]
