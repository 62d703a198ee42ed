"""Finding and replacing the text that cells show. Each distinct cell is looked at once."""

import re
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.caching import cached_property
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, number_text
from regdesk.data.edits import set_cells

_IN_NUMBERS = frozenset("0123456789.-+e")


@dataclass(frozen=True)
class Search:
    """No text, as a whole cell, finds the empty cells."""

    text: str
    whole: bool = True
    match_case: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        plain = rf"\A{re.escape(self.text.strip())}\Z" if self.whole else re.escape(self.text) or "(?!)"
        return re.compile(plain, 0 if self.match_case else re.IGNORECASE)


def matches(column: Column, search: Search) -> Mask:
    """A level is found by its name, which is what the table shows."""
    labels = column.shown_labels
    found = search.pattern.search
    if not search.text.strip() and search.whole:
        return column.empty
    numbers = [
        parse_number(cell) for cell, label in labels.items() if found(label) and cell not in column.texts
    ]
    if search.whole:
        number = parse_number(search.text)
        numbers += [number] if number is not None and number_text(number) not in labels else []
    elif _IN_NUMBERS.issuperset(search.text):
        distinct = np.unique(column.numbers[~np.isnan(column.numbers)]).tolist()
        numbers += [x for x in distinct if (cell := number_text(x)) not in labels and found(cell)]
    texts = {text for text in column.texts if found(labels.get(text, text))}
    return np.isin(column.numbers, np.array(numbers, float)) | column.holding(texts)


def replaced(column: Column, rows: Indices, search: Search, new: str) -> Column:
    """As if the user had typed the changed text in each of these rows, which must match."""
    if not len(rows):
        return column
    if search.whole:
        return set_cells(column, rows, [new])
    keys = np.unique(column.numbers[rows], return_inverse=True)[1]
    if column.text_codes is not None:
        keys = np.where(column.text_codes[rows] < 0, keys, -1 - column.text_codes[rows])
    _keys, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    labels = column.shown_labels
    cells = map(column.cell, rows[first].tolist())
    texts = [search.pattern.sub(lambda _found: new, labels.get(cell, cell)) for cell in cells]
    return set_cells(column, rows, np.array(texts, object)[inverse].tolist())
