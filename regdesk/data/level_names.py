"""Naming a column's levels, from a line of text or from the codes in its header."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from regdesk.data.answers import are_synonyms
from regdesk.data.cells import parse_number
from regdesk.data.codebook import codes_first, names_text, parse_names, split_codes
from regdesk.data.dataset import Column, Kind, number_text
from regdesk.data.identifiers import holds_names
from regdesk.data.levels import with_labels
from regdesk.data.names import folded
from regdesk.errors import InputError
from regdesk.i18n import _, listed

MOST_CODES = 20

_SAMPLE_ROWS = 2_000
# The share of rows that may hold a code which the header lacks, such as 9 for unknown.
_UNNAMED = 0.2


def suggested_names(column: Column) -> Mapping[str, str]:
    """The level names that the column's label or name spells out."""
    return split_codes(column.description)[1] or split_codes(column.name)[1]


def with_header_names(column: Column) -> Column:
    """The column with the levels that its header names, unless they anchor a scale: 0=none, 10=worst."""
    names = suggested_names(column)
    if not names or column.kind is Kind.DATE or column.labels or not (cells := few_cells(column)):
        return column
    if len(column.strays) or names.keys().isdisjoint(cells):
        return column
    codes, values = [float(code) for code in names], column.values[~np.isnan(column.values)]
    unnamed = values[~np.isin(values, codes)]
    if ((min(codes) < unnamed) & (unnamed < max(codes))).any() or len(unnamed) > _UNNAMED * len(values):
        return column
    return replace(column, kind=Kind.FACTOR, labels=names)


def few_cells(column: Column) -> list[str] | None:
    """The distinct cells that are not missing, or None if they are too many to be codes."""
    texts = sorted(set(column.texts[: 2 * MOST_CODES]) - column.missing_codes)
    measured = column.measured
    for values in (measured[:_SAMPLE_ROWS], measured):
        numbers = np.unique(values[~np.isnan(values)])
        if len(numbers) + len(texts) > MOST_CODES:
            return None
    return [*map(number_text, numbers), *texts]


def with_level_names(column: Column, text: str) -> Column:
    """Give these names and no others. Numbers that get names become categorical, so that the names show."""
    if text.strip() == names_text(column.labels) and (column.kind is Kind.FACTOR or not column.labels):
        return column
    pairs = parse_names(text) if column.texts else codes_first(parse_names(text))
    names = {_cell(column, code): name for code, name in pairs}
    if len(names) < len(pairs):
        raise InputError(_("A code can have only one name."))
    if names:
        _require_codes(column, names)
        column = replace(column, kind=Kind.FACTOR)
    labels = {**dict.fromkeys(column.labels, ""), **names}
    # Another spelling, such as male beside Male, stays in its level under any name.
    for cell, usual in column.labels.items():
        alike = folded(cell) == folded(usual) or (usual in column.texts and are_synonyms(cell, usual))
        if cell != usual and alike and names.get(cell, usual) == usual:
            labels[cell] = names.get(usual, usual)
    return with_labels(column, labels)


def _require_codes(column: Column, names: Mapping[str, str]) -> None:
    cells = few_cells(column)
    if cells is None and column.kind is not Kind.FACTOR and len(names) <= MOST_CODES:
        message = _("{name} has over {most} different values. If they are groups, make it categorical first.")
        raise InputError(message.format(name=column.name, most=MOST_CODES))
    if cells and names.keys().isdisjoint([*cells, *column.missing_codes]):
        message = _("{name} holds none of these codes. Its values are: {values}.")
        if holds_names(column):
            message = _("{name} holds none of these codes.")
        raise InputError(message.format(name=column.name, values=listed(cells)))


def _cell(column: Column, code: str) -> str:
    number = parse_number(code)
    return code if number is None or code in column.texts else number_text(number)
