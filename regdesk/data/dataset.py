"""The table of cases. Rows are indexed from 0 in code and numbered from 1 wherever a user sees them."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.data.detection_limits import Limit, Substitution, limits_in
from regdesk.data.level_order import scale_order
from regdesk.data.source import Source
from regdesk.data.unit_names import is_unit, split_unit
from regdesk.i18n import _, pgettext
from regdesk.rounding import representatives

Codes = NDArray[np.int32]

MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000

NO = "no"

_CONTROL = re.compile(r"(controls?|placebo)( (group|arm))?|([对對]照|安慰[剂劑])[组組]?", re.IGNORECASE)
_NUMBER_TEXT = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")


class Kind(StrEnum):
    NUMERIC = "numeric"
    FACTOR = "factor"
    DATE = "date"

    @property
    def label(self) -> str:
        match self:
            case Kind.NUMERIC:
                return pgettext("column kind", "Numeric")
            case Kind.FACTOR:
                return pgettext("column kind", "Categorical")
            case Kind.DATE:
                return pgettext("column kind", "Date")


class DateOrder(StrEnum):
    """How a column's dates are written. A serial number is a spreadsheet's count of days."""

    YMD = "ymd"
    DMY = "dmy"
    MDY = "mdy"
    SERIAL = "serial"

    @property
    def label(self) -> str:
        match self:
            case DateOrder.YMD:
                return _("year, month, day")
            case DateOrder.DMY:
                return _("day, month, year")
            case DateOrder.MDY:
                return _("month, day, year")
            case DateOrder.SERIAL:
                return _("a spreadsheet's day numbers")


class Blank(StrEnum):
    """What the blanks mean in a column that marks only one answer."""

    NO = "no"
    MISSING = "missing"


def number_text(number: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(number) + 0.0).removesuffix(".0")


def is_control(level: str) -> bool:
    return _CONTROL.fullmatch(level) is not None


@dataclass(frozen=True, eq=False)
class Factor:
    """Each row's position in `levels`, or −1 where it is missing."""

    codes: Codes
    levels: tuple[str, ...]

    def among(self, levels: Container[str]) -> Mask:
        """The rows that have one of these levels."""
        return np.array([*(level in levels for level in self.levels), False])[self.codes]

    def positions_among(self, levels: Sequence[str]) -> Floats:
        """Each row's position among these levels, and NaN for a gap or any other level."""
        positions = {level: position for position, level in enumerate(levels)}
        return np.array([*(positions.get(level, np.nan) for level in self.levels), np.nan])[self.codes]

    def reordered(self, first: Sequence[str]) -> "Factor":
        """With these levels first, as far as they occur, and the others after them as before."""
        if not first:
            return self
        positions = {level: position for position, level in enumerate(self.levels)}
        levels = tuple(level for level in dict.fromkeys((*first, *self.levels)) if level in positions)
        recoded = np.append(np.argsort([positions[level] for level in levels]), -1).astype(np.int32)
        return Factor(recoded[self.codes], levels)


@dataclass(frozen=True, eq=False)
class Computation:
    """What came of a column's formula. It is worked out again when its `inputs` are no longer these.

    `undefined` counts the rows with no result, as for log 0. `cuts` are the quantiles that were found for so
    many `groups`, and `mean` and `sd` those that it was standardized by.
    """

    inputs: object = None
    failed: bool = False
    undefined: int = 0
    ordered: bool = False
    cuts: tuple[float, ...] = ()
    groups: int = 0
    mean: float = np.nan
    sd: float = np.nan


@dataclass(frozen=True, eq=False)
class Column:
    """Cells, and how to understand them. Changing the kind, labels or missing codes loses no cell.

    A cell holds a finite number (`numbers`, else NaN), a text (`text_codes` into `texts`, else −1) or
    nothing. Dates are texts. A text in a numeric column is a stray. `labels` gives a cell's text another
    level name, and cells that share a label are one level. `missing_codes` are cell texts, such as "999",
    and `real_values` those that look like one but that the user has confirmed. `order` holds the levels
    as the user has arranged them. A column with a `formula` is computed, and one that `counts` says how many
    cases each row stands for. With no `unit` stated, the name may hold one. With `below_limit`, a text
    such as <0.5 in a numeric column stands for a number. `source_name` is its name in the data file, if the
    user has renamed it, and "" if the user has added it. Where `blank` says no, an empty cell is 0, or
    among words the text `NO`. One that is `predicted` holds a model's predictions. `event_names`
    has the user's words for levels that are an event, such as death for 1.
    """

    name: str
    kind: Kind
    numbers: Floats
    text_codes: Codes | None = None
    texts: tuple[str, ...] = ()
    missing_codes: frozenset[str] = frozenset()
    labels: Mapping[str, str] = field(default_factory=dict)
    reference: str | None = None
    description: str = ""
    order: tuple[str, ...] = ()
    real_values: frozenset[str] = frozenset()
    unit: str | None = None
    counts: bool = False
    formula: str = ""
    computation: Computation | None = None
    below_limit: Substitution | None = None
    source_name: str | None = None
    date_order: DateOrder | None = None
    blank: Blank | None = None
    predicted: bool = False
    event_names: Mapping[tuple[str, ...], str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.numbers.setflags(write=False)
        if self.text_codes is not None:
            self.text_codes.setflags(write=False)

    def __len__(self) -> int:
        return len(self.numbers)

    def cell(self, row: int) -> str:
        """The cell as the user would type it."""
        if self.text_codes is not None and self.text_codes[row] >= 0:
            return self.texts[int(self.text_codes[row])]
        return "" if np.isnan(self.numbers[row]) else number_text(self.numbers[row])

    @property
    def shown_labels(self) -> Mapping[str, str]:
        """Only a factor's labels show, though a column of any kind keeps them."""
        return self.labels if self.kind is Kind.FACTOR else {}

    def take(self, rows: Indices) -> "Column":
        codes = None if self.text_codes is None else self.text_codes[rows]
        taken = replace(self, numbers=self.numbers[rows], text_codes=codes)
        if self.below_limit:
            # The scale of a limit is told from the other numbers, which these rows may lack.
            vars(taken)["limits"] = self.limits
        return taken

    @cached_property
    def shown_unit(self) -> str:
        """As stated, or else as the label or the name holds it."""
        if self.unit is not None:
            return self.unit
        label = self.description
        return label if is_unit(label) else split_unit(label)[1] or split_unit(self.name)[1]

    @cached_property
    def limits(self) -> Mapping[str, Limit]:
        """The texts such as <0.5 that are not missing codes."""
        found = limits_in(self.texts, self.shown_unit, self.measured) if self.texts else {}
        return {text: limit for text, limit in found.items() if text not in self.missing_codes}

    @cached_property
    def substitutes(self) -> Mapping[str, float]:
        """The number that each such text stands for, if the user has chosen."""
        if self.below_limit is None or self.kind is not Kind.NUMERIC:
            return {}
        return {text: limit.substitute(self.below_limit) for text, limit in self.limits.items()}

    @property
    def measured(self) -> Floats:
        """The numbers, with NaN for gaps, missing codes and all texts."""
        if not self.missing_codes:
            return self.numbers
        declared = [float(code) for code in self.missing_codes if _NUMBER_TEXT.fullmatch(code)]
        return np.where(np.isin(self.numbers, declared), np.nan, self.numbers)

    @cached_property
    def values(self) -> Floats:
        """The numbers and substitutes, with NaN for gaps, missing codes and other texts."""
        if self.blank is Blank.NO and not self._blanks_are_words:
            return np.where(self.empty, 0, self.measured)
        if not self.substitutes:
            return self.measured
        of_texts = np.array([*(self.substitutes.get(text, np.nan) for text in self.texts), np.nan])
        return np.where(np.isnan(self.numbers), of_texts[self.text_codes], self.measured)

    @property
    def empty(self) -> Mask:
        empty: Mask = np.isnan(self.numbers)
        return empty if self.text_codes is None else empty & (self.text_codes < 0)

    @property
    def dense_text_codes(self) -> Codes:
        """`text_codes` as an array, even in a column with no texts."""
        return np.full(len(self), -1, np.int32) if self.text_codes is None else self.text_codes

    def holding(self, texts: Container[str]) -> Mask:
        """The rows whose cell is one of these texts."""
        if self.text_codes is None:
            return np.zeros(len(self), bool)
        return np.array([*(text in texts for text in self.texts), False])[self.text_codes]

    @property
    def _blanks_are_words(self) -> bool:
        return self.blank is Blank.NO and self.kind is Kind.FACTOR and bool(np.isnan(self.measured).all())

    @cached_property
    def text_rows(self) -> Indices:
        """The rows that hold a text which is no missing code and has no substitute."""
        if self.text_codes is None:
            return np.empty(0, np.intp)
        understood = self.missing_codes.union(self.substitutes)
        is_plain_text = np.array([*(text not in understood for text in self.texts), False])
        return np.flatnonzero(is_plain_text[self.text_codes])

    @property
    def strays(self) -> Indices:
        return self.text_rows if self.kind is Kind.NUMERIC else np.empty(0, np.intp)

    @cached_property
    def missing(self) -> Mask:
        """Gaps and missing codes. A stray is not missing until the user says so."""
        missing: Mask = np.isnan(self.values)
        missing[self.text_rows] = False
        return missing & ~self.empty if self._blanks_are_words else missing

    @cached_property
    def factor(self) -> Factor:
        """The levels that occur, in the user's order, or else in that of their scale if they lie on one."""
        plain = self.factor_by_code_point()
        if self.computation and self.computation.ordered:
            return plain.reordered([self.labels.get(text, text) for text in self.texts]).reordered(self.order)
        # Numbers carry their own order, whatever their labels say.
        by_number = not len(self.text_rows) or any(_NUMBER_TEXT.fullmatch(cell) for cell in self.labels)
        return plain.reordered((not by_number and scale_order(plain.levels)) or ()).reordered(self.order)

    def references(self, levels: Sequence[str]) -> list[str]:
        """These of its levels, the best reference first: the user's choice, a control group, or the first."""
        return sorted(
            levels, key=lambda level: (level != self.reference, bool(self.order) or not is_control(level))
        )

    def factor_by_code_point(self) -> Factor:
        """Numbers in numeric order, then texts in code-point order."""
        codes = np.full(len(self), -1, np.int32)
        positions: dict[str, int] = {}

        def position(cell: str) -> int:
            return positions.setdefault(self.labels.get(cell, cell), len(positions))

        if self._blanks_are_words and self.empty.any():
            codes[self.empty] = position(NO)
        numeric = ~np.isnan(self.values)
        numbers, inverse = np.unique(self.values[numeric], return_inverse=True)
        # A number that has a label of its own keeps it, whatever it equals.
        cells = (
            own if self.labels and (own := number_text(number)) in self.labels else number_text(decimal)
            for number, decimal in zip(numbers, representatives(numbers), strict=True)
        )
        codes[numeric] = np.array([position(cell) for cell in cells], np.int32)[inverse]
        if self.text_codes is not None:
            used = self.text_codes[self.text_rows]
            names = [self.labels.get(text, text) for text in self.texts] if self.labels else self.texts
            order = sorted(np.flatnonzero(np.bincount(used)).tolist(), key=names.__getitem__)
            of_text = np.zeros(len(names), np.int32)
            of_text[order] = [positions.setdefault(names[code], len(positions)) for code in order]
            codes[self.text_rows] = of_text[used]
        return Factor(codes, tuple(positions))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns of equal length and distinct names."""

    columns: tuple[Column, ...]
    source: Source = field(default_factory=Source)

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def by_name(self) -> Mapping[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def formulas(self) -> Mapping[str, str]:
        return {column.name: column.formula for column in self.columns if column.formula}

    @cached_property
    def counts(self) -> Column | None:
        return next((column for column in self.columns if column.counts), None)

    def cases_in(self, column: Column) -> float:
        """How many cases have a value in the column."""
        present = ~column.missing
        present[column.strays] = False
        return float(np.nansum(self.counts.values[present]) if self.counts else present.sum())

    def with_column(self, column: Column) -> "Dataset":
        return self.with_columns([column])

    def with_columns(self, columns: Iterable[Column]) -> "Dataset":
        """The table with each of these in place of the column of its name."""
        new = {column.name: column for column in columns}
        return replace(self, columns=tuple(new.get(column.name, column) for column in self.columns))

    def __getitem__(self, name: str) -> Column:
        return self.by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self.by_name
