"""A Table as finished cells: the one place where decimals, alignment and emphasis are decided."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.document.measure import printed_width
from regdesk.document.numbers import Notation, choose_notation, linked_notation
from regdesk.document.table import Format, Linked, Table, TableColumn, Value
from regdesk.document.text import Rich, Span, Text, printable, spans
from regdesk.i18n import _

# Enough cases to judge the scale of a column.
_SAMPLE = 1000
_WHOLE_PART = re.compile(r"[<>−]?\d+")


@dataclass(frozen=True)
class Cell:
    """`pad` is the space to leave on the right of a number, so that decimal points line up."""

    text: Text
    bold: bool = False
    indented: bool = False
    pad: float = 0


@dataclass(frozen=True)
class ColumnHeader:
    text: Text
    group: Text
    right_aligned: bool


class Grid:
    """Formats only the rows that are asked for, so a million rows cost no more than a page."""

    def __init__(self, table: Table, decimals: int) -> None:
        self.table, self._decimals = table, decimals
        self.headers = tuple(
            ColumnHeader(printable(field.header), printable(field.group), field.format is not Format.TEXT)
            for field in table.columns
        )
        # The two ends of an interval share their decimals.
        families: dict[object, list[TableColumn]] = {}
        for field in table.columns:
            families.setdefault((field.group, field.format) if field.group else field, []).append(field)
        notations: dict[TableColumn, Notation] = {}
        for family in families.values():
            notations |= dict.fromkeys(family, self._choose(family, decimals))
        self._notations = [notations[field] for field in table.columns]

    def notation(self, column: int, value: float) -> Notation:
        shared = self._notations[column]
        if isinstance(value, Linked):
            return linked_notation(value, shared.format, self._decimals)
        if isinstance(value, int) and shared.format in (Format.QUANTITY, Format.STATISTIC):
            return Notation(Format.COUNT, 0)
        return shared

    def rows(self, rows: Iterable[int], measure: Callable[[Text], float] = printed_width) -> list[list[Cell]]:
        """The cells of these rows. `measure` gives a text's width, in the unit wanted for `Cell.pad`."""
        chosen = [int(row) for row in rows]
        columns = [self._column(column, chosen, measure) for column in range(len(self.headers))]
        return [list(cells) for cells in zip(*columns, strict=True)]

    def value(self, row: int, column: int) -> Value:
        value = self.table.columns[column].values[row]
        return value.item() if isinstance(value, np.generic) else value

    @property
    def printed(self) -> Sequence[int]:
        """The rows that paged outputs show."""
        if isinstance(self.table.printed_rows, tuple):
            return self.table.printed_rows
        return range(min(len(self.table), self.table.printed_rows or len(self.table)))

    @property
    def printed_notes(self) -> tuple[Text, ...]:
        notes = tuple(printable(note) for note in self.table.notes)
        if len(self.printed) == len(self.table):
            return notes
        cut = _("The first {shown} of {count} rows are shown. The Excel report has them all.")
        if isinstance(self.table.printed_rows, tuple):
            cut = _("{shown} of {count} rows are shown. The Excel report has them all.")
        return (*notes, cut.format(shown=len(self.printed), count=len(self.table)))

    def sorted_rows(self, column: int, descending: bool, start: int, stop: int) -> NDArray[np.intp]:
        """Places `start` to `stop` in the order of a column. Ties keep their order, and gaps come last."""
        keys = _sort_keys(self.table.columns[column])
        keys = np.where(np.isfinite(keys), -keys if descending else keys, np.inf)
        # A stable sort of a million rows is slow, so only the wanted stretch gets one.
        low, high = np.sort(keys)[[start, stop - 1]]
        stretch = np.flatnonzero((keys >= low) & (keys <= high))
        before = np.count_nonzero(keys < low)
        return stretch[np.argsort(keys[stretch], kind="stable")][start - before : stop - before]

    def _choose(self, alike: list[TableColumn], decimals: int) -> Notation:
        cases, field = self.table.data_rows is not None, alike[0]
        stride = max(1, len(self.table) * len(alike) // _SAMPLE) if cases else 1
        values = [value for other in alike for value in other.values[::stride]]
        numbers = [float(value) for value in values if isinstance(value, int | float | np.number)]
        if field.format is Format.TEXT:
            return choose_notation(numbers, Format.QUANTITY, decimals)
        if cases and field.format is Format.QUANTITY and all(_is_whole(other) for other in alike):
            return Notation(Format.COUNT, 0)
        return choose_notation(numbers, field.format, decimals, one_unit=cases)

    def _column(self, column: int, rows: list[int], measure: Callable[[Text], float]) -> list[Cell]:
        texts: list[Text] = []
        tails: list[float | None] = []
        for row in rows:
            value = self.value(row, column)
            if value is None or isinstance(value, Text):
                texts.append(printable(value or ""))
                tails.append(None)
            else:
                texts.append(self.notation(column, value).write(value))
                aligned = self.headers[column].right_aligned and math.isfinite(value)
                tails.append(measure(_tail(texts[-1])) if aligned else None)
        longest = max((tail for tail in tails if tail is not None), default=0)
        return [
            Cell(
                text,
                bold=(row, column) in self.table.emphasised,
                indented=column == 0 and row in self.table.indented,
                pad=0 if tail is None else longest - tail,
            )
            for row, text, tail in zip(rows, texts, tails, strict=True)
        ]


def header_groups(headers: Sequence[ColumnHeader]) -> list[tuple[Text, int]]:
    """The upper header row as (text, columns spanned), or nothing where no column has a group."""
    if not any(header.group for header in headers):
        return []
    upper: list[tuple[Text, int]] = []
    for group, run in groupby(header.group for header in headers):
        count = len(list(run))
        upper += [(group, count)] if group else [("", 1)] * count
    return upper


def _tail(number: Text) -> Text:
    first, *rest = spans(number)
    return Rich((Span(_WHOLE_PART.sub("", first.text, count=1)), *rest))


def _is_whole(field: TableColumn) -> bool:
    def whole(values: Any) -> bool:
        return not np.any(values - np.floor(values) > 0)

    values = field.values
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "iuf":
        return False
    with np.errstate(invalid="ignore"):
        return whole(values[:_SAMPLE]) and whole(values)


def numbers_in(values: Sequence[Value] | NDArray[Any]) -> NDArray[np.float64]:
    """With NaN for texts and empty cells."""
    if _is_numeric(values):
        return np.asarray(values, dtype=float)
    return np.array([math.nan if each is None or isinstance(each, Text) else each for each in values], float)


def _is_numeric(values: Sequence[Value] | NDArray[Any]) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "biuf"


def _sort_keys(field: TableColumn) -> NDArray[np.float64]:
    if field.format is not Format.TEXT or _is_numeric(field.values):
        return numbers_in(field.values)
    texts = ["" if value is None else str(value).casefold() for value in field.values]
    ranks = {text: float(rank) for rank, text in enumerate(sorted(set(texts)))} | {"": math.nan}
    return np.array([ranks[text] for text in texts])
