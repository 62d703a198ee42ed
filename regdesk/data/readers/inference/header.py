"""Finding the row that names the columns, among titles, group names and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.cells import parse_number, parse_range
from regdesk.data.readers.grid import CellType, CellTypes, Grid
from regdesk.data.unit_names import is_unit

_SAMPLE_ROWS = 200
_STEADY_ROWS = 3
_MOST_DETAILS = 20

_VALUES = (CellType.NUMBER, CellType.ALMOST, CellType.DATE)
_DIGITS = re.compile(r"\d+")
_NO_VALUE = re.compile(
    r"(not|no \w+|nd|lost|died|pending|below)\b|un(kno|det|ava)|withdr|refus|declin|drop|absent|exclu"
    r"|[未拒]|不[详詳]|退出|失[访訪]|脱落|死亡",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"#|(table|表) ?\d|.*[:：]", re.IGNORECASE)
_SIMPLE_UNIT = (
    r"[kmcdnpµμu]?(g|l|m|mol|eq|iu|u|s|pa|hz|v|w|j|cal|gy|bq)[23²³]?|fl|mm ?hg|cm ?h2o|lbs?|oz|in|ft"
    r"|mph|ppm|bpm"
    r"|y|yrs?|years?|mo|months?|wks?|weeks?|d|days?|h|hrs?|hours?|mins?|minutes?|sec|seconds?|beats|cells"
    r"|(kilo|milli|centi)?(grams?|met(er|re)s?|lit(er|re)s?)|pounds|inches|percent|points?|score|count|units?"
    r"|(°|º|deg(rees?)? ?)[cf]?|[℃℉%％‰$€£¥㎏㎝㎡]|usd|eur|cny|rmb|jahre|ans|[x×*]?10[\^e*]?[\d⁰-⁹¹²³]+"
    r"|[岁歲年月周天日次分秒度元克米升个人例]|周岁|个月|小时|分钟|万元|[千毫微]克|公[斤分]|[厘釐毫]米|毫升|毫米汞柱|单位"
)
_MEASURED_IN = re.compile(rf"({_SIMPLE_UNIT})( ?(/|·|per) ?\S+)*[.:：]?|\S+/({_SIMPLE_UNIT})", re.IGNORECASE)
_FORMAT = re.compile(r"(yes|y|m|0|1|男|是) ?[/=] ?\S.*|[ymd]{2,4}([-/.][ymd]{2,4})+", re.IGNORECASE)
_UNIT = re.compile(
    rf"[(（\[].*[)）\]]|{_MEASURED_IN.pattern}|:?-+:?|{_FORMAT.pattern}|\{{.ImportId.*", re.IGNORECASE
)


@dataclass(frozen=True)
class HeaderRows:
    """Rows of the grid. `names` is None if there is no header, and the cases begin at `start`."""

    start: int
    names: int | None = None
    groups: int | None = None
    units: int | None = None


class TopRows:
    """The first rows that hold anything, and what the columns below them are like.

    Its methods take positions among these rows; `rows` turns a position into a row of the grid.
    """

    def __init__(self, grid: Grid, types: CellTypes, filled_rows: Indices) -> None:
        self._grid = grid
        self.rows: list[int] = filled_rows[:_SAMPLE_ROWS].tolist()
        self._types = types[:, self.rows].T
        self._codes = np.array([cells.codes[self.rows] for cells in grid.columns]).T
        self._filled = self._types != CellType.BLANK
        self._widths = self._filled.sum(axis=1)
        self._usual_width = np.median(self._widths[len(self.rows) // 2 :])
        self._take_numbers_for_words(int(np.argmax(self._widths >= self._usual_width - 1)))
        is_value, is_word = np.isin(self._types, _VALUES), self._types == CellType.WORD
        cases = is_value.any(axis=1)
        values, words = is_value[cases].sum(axis=0), is_word[cases].sum(axis=0)
        self.valued: Mask = (values > 0) & (values >= words)
        self._values = is_value[:, self.valued].sum(axis=1)
        self._words = is_word[:, self.valued].sum(axis=1)

    def _take_numbers_for_words(self, at: int) -> None:
        """Numbers or dates that stand above columns of words name them."""
        own, below = np.isin(self._types[at], _VALUES), self._types[at + 1 :]
        worded = ((below == CellType.WORD).sum(axis=0) > 1) & ~np.isin(below, _VALUES).any(axis=0)
        recurs = ((self._codes[at + 1 :] == self._codes[at]) & (below == CellType.WORD)).any()
        if 2 * np.count_nonzero(own & worded) >= own.sum() and not recurs:
            self._types[at, own] = CellType.WORD

    def find_header(self) -> HeaderRows:
        names = self._worded_header() if self.valued.any() else self._header_of_text_table()
        if names is None:
            names = self._first_below_titles()
            if not self._numbers_are_names(names):
                return self.no_header()
        return self.header_at(names)

    def no_header(self) -> HeaderRows:
        return HeaderRows(self.rows[self._first_below_titles()])

    def header_at(self, names: int) -> HeaderRows:
        grouped = names > 0 and self._adjoins(names) and self._holds_groups(names - 1)
        units = self._holds_units(names + 1)
        return HeaderRows(
            self.rows[names + units] + 1,
            self.rows[names],
            self.rows[names - 1] if grouped else None,
            self.rows[names + 1] if units else None,
        )

    def _first_below_titles(self) -> int:
        return next((at for at in range(len(self.rows)) if not self._is_title(at)), 0)

    def _worded_header(self) -> int | None:
        """The first row of words above the cases, unless there is evidence for a later one."""
        is_case = (self._values > self._words) & (2 * self._widths > self._usual_width)
        names = None
        for at in range(self._end_of_details(), max(1, len(self.rows) - 1)):
            if is_case[at : at + _STEADY_ROWS].all():
                break
            if self._is_worded(at) and (names is None or self._displaces(at, names)):
                names = at
        return names

    def _is_worded(self, at: int) -> bool:
        """Words stand over the numbers, or nothing does, as over the row numbers of R and pandas."""
        if not self._filled[at, self.valued].any():
            return not (at or self._is_title(at) or self._recurs(at).any())
        return bool(self._words[at] >= max(1, self._values[at])) and not self._is_title(at)

    def _end_of_details(self) -> int:
        """Over a narrow table, lines like "Records, 63" pass for cases. A blank row and a header end them."""
        for at in range(1, min(_MOST_DETAILS, len(self.rows) // 2) + 1):
            first = self._types[at - 1, self._filled[at - 1].argmax()]
            if first != CellType.WORD or self._widths[at - 1] > 2:
                break
            is_header = self._words[at] > self._values[at] == 0 and self._widths[at] >= self._usual_width
            if is_header and not self._adjoins(at) and not self._recurs(at).any():
                return at
        return 0

    def _displaces(self, lower: int, upper: int) -> bool:
        """Whether the upper row of words is a title or groups, and the lower one no units, case or repeat."""
        above, below, widths = self._texts(upper), self._texts(lower), self._widths
        past_cases = (widths[upper + 1 : lower] >= min(widths[upper] + 1, widths[lower])).any()
        if lower == upper + 1 and self._holds_units(lower):
            return self._holds_units(lower + 1)
        if 2 * widths[upper] <= widths[lower] > 2 and not past_cases:
            return True
        if above == below or self._values[lower] or self._is_like_cases(lower):
            return False
        if self._values[upper] or past_cases:
            return bool(self._values[upper] or 2 * widths[upper] <= widths[lower])
        if (self._filled[lower] & ~self._filled[upper]).any():
            return True
        is_caption = _CAPTION.match(above[0]) or len(set(above)) < len(set(below)) or not self._adjoins(lower)
        return bool(widths[lower] >= widths[upper]) if is_caption else self._names_again(lower)

    def _names_again(self, at: int) -> bool:
        """A case may explain why it has no values, but hardly in three words that no other case uses."""
        later = np.sort(self._codes[at + 1 :], axis=0)
        has_levels = ((later[1:] == later[:-1]) & (later[1:] >= 0)).any(axis=0)
        is_word = self._types[at + 1 + self._holds_units(at + 1) :] == CellType.WORD
        telling = np.where(self.valued, 4 * is_word.sum(axis=0) <= len(is_word), has_levels)
        words = set(compress(self._texts(at), telling & self._filled[at]))
        return sum(not _is_answer(word) for word in words) >= min(3, int(self._widths[at - 1]))

    def _is_like_cases(self, at: int) -> bool:
        """Whether the row has a gap mark, a level, reasons for no value, or a code such as P00 above P01."""
        shapes = [[_DIGITS.sub("0", text) for text in self._texts(row)] for row in (at, at + 1)]
        coded = any("0" in own and own == other for own, other in zip(*shapes, strict=True))
        answers = sum(map(_is_answer, compress(self._texts(at), self.valued)))
        has_levels = CellType.MARK in self._types[at] or self._recurs(at).any()
        return bool(coded or has_levels or 2 * answers > self._words[at])

    def _header_of_text_table(self) -> int | None:
        broad = np.flatnonzero(self._widths >= self._usual_width - 1).tolist()
        first = next((at for at in broad if not self._is_title(at)), 0)
        return None if self._recurs(first)[self._filled[first]].all() else first

    def _numbers_are_names(self, at: int) -> bool:
        """Years, doses or dates across the top: beside a word over numbers, or unlike their columns."""
        if self._words[at]:
            return any(text[:1].isalpha() for text in np.array(self._texts(at))[self.valued])
        if len(self.rows) < at + 4 or self._recurs(at).any():
            return False
        dates = self._types[at] == CellType.DATE
        if dates.sum() > 1 and not (self._types[at + 1 :, dates] == CellType.DATE).any():
            return True
        columns = np.flatnonzero(self._types[at] == CellType.NUMBER).tolist()
        below = [self._grid.columns[column].take(np.array(self.rows[at:])) for column in columns]
        numbers = np.array([cells.values(np.fmin(*cells.readings.T)) for cells in below], ndmin=2)
        return len(columns) > 1 and _head_their_columns(numbers, labelled=columns[0] > 0)

    def _holds_groups(self, at: int) -> bool:
        details = any(text.endswith((":", "：")) or text.startswith("# ") for text in self._texts(at))
        return self._widths[at] > 1 and not details

    def _holds_units(self, at: int) -> bool:
        if at + 1 >= len(self.rows) or self._recurs(at).any():
            return False
        texts, above = self._texts(at), self._texts(at - 1)
        if any(parse_number(text) not in (None, 1) for text in texts) or self._values[at] > self._words[at]:
            return False
        if (self._filled[at] & ~self._filled[at - 1])[1:].any() or not self.valued.any():
            return False
        words = list(compress(texts, self._types[at] == CellType.WORD))
        if not words:
            return all(set(text) <= set("-–—/") for text in texts)
        units = sum(_UNIT.fullmatch(word) is not None for word in words)
        names = [text for text in above if text]
        if not self._words[at] or self._values[at] > units or 2 * len(set(names)) <= len(names):
            return False
        if 2 * units == len(words):
            return bool((self._filled[at - 1] & ~self._filled[at]).any())
        return 2 * units > len(words)

    def _recurs(self, at: int) -> Mask:
        """The columns in which this row's word comes again in a case, as a level would and a name not."""
        same = self._codes[at + 1 :] == self._codes[at]
        is_repeat = same.all(axis=1) & (self._values[at + 1 :] == 0)
        is_repeat &= self.valued.any() and self._widths[at] > 1
        recurs: Mask = same[~is_repeat].any(axis=0) & (self._types[at] == CellType.WORD)
        return recurs

    def _is_title(self, at: int) -> bool:
        """A single text over a table of several columns, unless it heads the second of two."""
        if self._widths[at] > 1 or self._usual_width < 2 or self._types[at].max() != CellType.WORD:
            return False
        used = np.flatnonzero(self._filled.any(axis=0))
        return not (len(used) == 2 and self._filled[at, used[1]])

    def _adjoins(self, at: int) -> bool:
        return self.rows[at] == self.rows[at - 1] + 1

    def _texts(self, at: int) -> list[str]:
        return self._grid.row(self.rows[at])


def _is_answer(word: str) -> bool:
    return bool(_NO_VALUE.match(word) or parse_range(word))


def _head_their_columns(numbers: Floats, labelled: bool) -> bool:
    """Whether the first number of each column is one of a rising series, and unlike the rest."""
    names, rest = numbers[:, 0], numbers[:, 1:]
    if not ((np.diff(names) > 0).all() and (names % 1 == 0).all()):
        return False
    years = 1900 <= names[0] < names[-1] <= 2100
    among = (np.fmin.reduce(rest, axis=1) <= names) & (names <= np.fmax.reduce(rest, axis=1))
    fractional = (rest % 1 > 0).mean(axis=1) > 0.5
    return bool((years or (labelled and len(names) > 2)) and (fractional | ~among).all())


def titles(grid: Grid, header: HeaderRows) -> tuple[list[str], list[tuple[str, str | None]]]:
    """Each column's name as written (it may be empty or repeated), and its label and unit."""
    blank = [""] * len(grid.columns)
    names, groups, units = (
        blank if row is None else grid.row(row) for row in (header.names, header.groups, header.units)
    )
    spanning, group = [], ""
    for name, above in zip(names, groups, strict=True):
        group = (above or group) if name else ""
        spanning.append(group)
    # A few texts over many names head groups of columns, and describe no single one.
    over_names = [above for name, above in zip(names, groups, strict=True) if name]
    labels = groups if 2 * sum(map(bool, over_names)) > len(over_names) else blank
    names = [name or above for name, above in zip(names, groups, strict=True)]
    uses = Counter(names)
    units = [unit if unit.strip("-–—/:") and not unit.startswith("{") else "" for unit in units]
    return (
        [
            f"{group} {name}".strip() if uses[name] > 1 else name
            for name, group in zip(names, spanning, strict=True)
        ],
        [_described(*texts) for texts in zip(names, labels, units, strict=True)],
    )


def _described(name: str, above: str, below: str) -> tuple[str, str | None]:
    """What stands in a row of units but is none, such as 1=yes, joins the label."""
    label = "" if above == name else above
    below = below[1:-1].strip() if re.fullmatch(r"[(（\[].*[)）\]]", below) else below
    if is_unit(below) or (_MEASURED_IN.fullmatch(below) and not _FORMAT.fullmatch(below)):
        return label, below
    return f"{label or name} ({below})" if below else label, None


def distinct(names: Sequence[str]) -> list[str]:
    """Number every use of a repeated name, so that the bare name can never pick the wrong column."""
    uses, taken = Counter(names), set(names)
    numbers: Counter[str] = Counter()
    result = []
    for name in names:
        new = name
        while uses[name] > 1 and new in taken:
            numbers[name] += 1
            new = f"{name} ({numbers[name]})"
        taken.add(new)
        result.append(new)
    return result
