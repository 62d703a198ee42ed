"""Finished cells fitted to a width: one rule for the window, the paper and the terminal."""

import re
from collections.abc import Callable, Sequence

from regdesk.document.grid import Cell, ColumnHeader, header_groups
from regdesk.document.measure import ColumnGroup, ColumnWidth, split_columns, words
from regdesk.document.text import Text

# In ems: the narrowest column for text, as a rule and where that keeps a table in one piece.
_NARROW, _NARROWEST = 9, 5
# A longer word is broken.
_LONGEST_WORD = 11
# A shorter number with its bracket always keeps to one line.
_SHORT_INTERVAL = 7
_WITH_BRACKET = re.compile(r"([<>−]?\d\S*?) ?([(（].+[)）])")


def bracketed(text: Text) -> tuple[str, str] | None:
    """The two halves of such as 2.60 (0.50 to 4.70), which a narrow column sets one above the other."""
    found = _WITH_BRACKET.fullmatch(str(text))
    return (found[1], found[2]) if found else None


def fit_columns(
    headers: Sequence[ColumnHeader],
    rows: Sequence[Sequence[Cell]],
    room: float,
    measure: Callable[[Text], float],
    em: float,
) -> list[ColumnGroup]:
    """The parts of a table. Widths are in the unit of `measure`, and include a gap of one `em`."""
    groups = [header.group for header in headers]

    def split(narrowest_text: float, stacked: bool) -> list[ColumnGroup]:
        return split_columns(_needs(headers, rows, measure, em, narrowest_text, stacked), groups, room)

    if len(parts := split(_NARROW, stacked=False)) > 1:
        parts = min(parts, split(_NARROW, stacked=True), key=len)
    if len(parts) == 2 and len(squeezed := split(_NARROWEST, stacked=True)) == 1:
        return squeezed
    return parts


def _needs(
    headers: Sequence[ColumnHeader],
    rows: Sequence[Sequence[Cell]],
    measure: Callable[[Text], float],
    em: float,
    narrowest_text: float,
    stacked: bool,
) -> list[ColumnWidth]:
    def need(text: Text, narrowest: float) -> ColumnWidth:
        natural = measure(text)
        if natural <= narrowest:
            return ColumnWidth(natural, natural)
        longest = max((measure(word[0]) for word in words(str(text))), default=0)
        # Three lines of a wider column read better than ten of a narrow one.
        least = max(narrowest, min(longest, _LONGEST_WORD * em), min(natural / 4, (narrowest_text + 2) * em))
        return ColumnWidth(natural, min(natural, least))

    def cell_need(cell: Cell, numeric: bool) -> ColumnWidth:
        own = need(cell.text, narrowest_text * em)
        if numeric and (halves := bracketed(cell.text)) and own.natural > _SHORT_INTERVAL * em:
            width = max(map(measure, halves)) if stacked else own.natural
            own = ColumnWidth(width, width)
        scale, extra = (1.08 if cell.bold and not numeric else 1), cell.pad + em * cell.indented
        return ColumnWidth(own.natural * scale + extra, own.least * scale + extra)

    needs = []
    for column, header in enumerate(headers):
        each = [need(header.text, 3 * em), *(cell_need(row[column], header.right_aligned) for row in rows)]
        needs.append(ColumnWidth(max(one.natural for one in each) + em, max(one.least for one in each) + em))
    start = 0
    for group, count in header_groups(headers):
        wanted, under = need(group, 3 * em), needs[start : start + count]
        natural = max(0, wanted.natural + em - sum(one.natural for one in under)) / count
        least = max(0, wanted.least + em - sum(one.least for one in under)) / count
        needs[start : start + count] = [
            ColumnWidth(max(one.natural + natural, one.least + least), one.least + least) for one in under
        ]
        start += count
    return needs
