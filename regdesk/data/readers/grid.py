"""Every cell of a sheet or text file, held by column, before the table in it has been found."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, compress, count, zip_longest

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.cells import is_date, is_missing_mark, readings, tidy_all
from regdesk.data.dataset import Codes, number_text
from regdesk.data.source import Source
from regdesk.progress import Progress, part_of, unwatched

CellTypes = NDArray[np.int8]
Area = tuple[tuple[int, int], tuple[int, int]]

# The first rows, which are enough to find the header and to fill a preview.
HEAD_ROWS = 250

_BATCH = 20_000
_ALMOST = re.compile(r"([<>≤≥＜＞≦≧~≈]=? ?|[(（↑↓])?[-+−$]?[.,]*\d[\d.,]* ?[-%)）↑↓*]{0,2}")
# A quick look that spares most words and identifiers the slower tests.
_MAY_BE_VALUE = re.compile(r"[\W\d]|[A-Za-z]{3,9}\.?[-/ ]\d|Err:|\D{1,7}$")


class CellType(IntEnum):
    """What a cell looks like by itself. ALMOST is nearly a number, such as <0.5, 5..2 or 6.1↑."""

    BLANK = 0
    NUMBER = 1
    ALMOST = 2
    DATE = 3
    MARK = 4
    WORD = 5


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is a sure number (`numbers`, else NaN), a text (`codes`, else −1) or blank.

    For each text, `text_types` holds its CellType and `readings` its values with a decimal point and with a
    decimal comma. `decimal` is the mark with which the sure numbers were written, if they were.
    """

    numbers: Floats
    codes: Codes
    texts: Sequence[str]
    text_types: CellTypes
    readings: Floats
    decimal: str | None = None

    def take(self, rows: Indices | slice) -> "Cells":
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])

    def text(self, row: int) -> str:
        if self.codes[row] >= 0:
            return self.texts[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def texts_where(self, chosen: Mask) -> list[str]:
        return list(map(self.texts.__getitem__, np.flatnonzero(chosen).tolist()))

    def types(self) -> CellTypes:
        types: CellTypes = (~np.isnan(self.numbers)).view(np.int8)
        rows = np.flatnonzero(self.codes >= 0)
        types[rows] = self.text_types[self.codes[rows]]
        return types

    def counts(self) -> Indices:
        """How many cells hold each text."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))

    def values(self, of_texts: Floats) -> Floats:
        """Each row's number, given a number or NaN for each text."""
        if np.isnan(of_texts).all():
            return self.numbers
        values = self.numbers.copy()
        rows = np.flatnonzero(self.codes >= 0)
        values[rows] = of_texts[self.codes[rows]]
        return values


class CellCollector:
    """Gathers a column a stretch at a time, and keeps each distinct text once."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self.decimal: str | None = None
        self._numbers: list[Floats] = []
        self._codes: list[Codes] = []
        self._positions = defaultdict(count().__next__, {"": -1})
        self.add_texts(texts)

    def add_texts(self, texts: Sequence[str], codes: Indices | slice = slice(None)) -> None:
        """With `codes`, the texts are the distinct ones and each row has the position of its own."""
        self._codes.append(self._encode(texts)[codes])
        self._numbers.append(np.broadcast_to(np.nan, len(self._codes[-1])))

    def add_numbers(self, numbers: Floats, text_rows: Indices, texts: Sequence[str]) -> None:
        self._numbers.append(numbers)
        self._codes.append(np.broadcast_to(np.int32(-1), len(numbers)))
        if len(text_rows):
            numbers[text_rows] = np.nan
            self._codes[-1] = self._codes[-1].copy()
            self._codes[-1][text_rows] = self._encode(texts)

    def _encode(self, texts: Sequence[str]) -> Codes:
        return np.fromiter(map(self._positions.__getitem__, tidy_all(texts)), np.int32, len(texts))

    def finish(self, progress: Progress = unwatched) -> Cells:
        texts = list(self._positions)[1:]
        facts = np.tile(_WORD, (len(texts), 1))
        for start in range(0, len(texts), _BATCH):
            progress(start / len(texts))
            unsure = list(compress(count(start), map(_MAY_BE_VALUE.match, texts[start : start + _BATCH])))
            examined = chain.from_iterable(_examine(texts[code]) for code in unsure)
            facts[unsure] = np.fromiter(examined, float).reshape(-1, 3)
        numbers, codes = np.concatenate(self._numbers), np.concatenate(self._codes)
        self._numbers, self._codes = [], []
        self._positions.clear()
        return Cells(numbers, codes, texts, facts[:, 0].astype(np.int8), facts[:, 1:], self.decimal)


_NUMBER = float(CellType.NUMBER)
_WORD = (float(CellType.WORD), math.nan, math.nan)
_TESTS = ((CellType.DATE, is_date), (CellType.MARK, is_missing_mark), (CellType.ALMOST, _ALMOST.fullmatch))


def _examine(text: str) -> tuple[float, float, float]:
    point, comma = readings(text)
    if not (math.isnan(point) and math.isnan(comma)):
        return _NUMBER, point, comma
    for cell_type, test in _TESTS:
        if test(text):
            return float(cell_type), math.nan, math.nan
    return _WORD


def cells_from_texts(texts: Sequence[str]) -> Cells:
    return CellCollector(texts).finish()


def columns_of(rows: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    return list(zip_longest(*rows, fillvalue=""))


def finish_all(collectors: Sequence[CellCollector], progress: Progress) -> list[Cells]:
    total = len(collectors)
    return [
        each.finish(part_of(progress, at / total, (at + 1) / total)) for at, each in enumerate(collectors)
    ]


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns of equal length, whose first row is row `first_row` of the sheet.

    `field_counts` tells how many fields the first rows of a text file have, `merged` lists the corners of
    merged cells, and `hidden` the rows that a sheet does not show. `source` holds what has been inferred.
    """

    columns: Sequence[Cells]
    source: Source
    first_row: int = 1
    field_counts: Sequence[int] = ()
    merged: Sequence[Area] = ()
    hidden: Sequence[int] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0].numbers) if self.columns else 0

    def row(self, row: int) -> list[str]:
        return [cells.text(row) for cells in self.columns]

    def types(self) -> CellTypes:
        """The CellType of every cell, indexed by column and then by row."""
        types = np.empty((len(self.columns), self.rows), np.int8)
        for index, cells in enumerate(self.columns):
            types[index] = cells.types()
        return types
