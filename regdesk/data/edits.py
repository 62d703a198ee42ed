"""Edits of cells, rows and columns. Each returns its argument itself when nothing changes."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.data.cells import is_gap, is_missing_mark, parse_number, tidy
from regdesk.data.changes import ADDED, file_name, named, with_rows_inserted
from regdesk.data.dataset import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Codes, Column, Dataset, Kind, number_text
from regdesk.data.levels import parse_numbers, settled
from regdesk.data.readers.inference.columns import column_from_texts
from regdesk.data.readers.inference.spellings import MOST_LEVELS, levels_joined
from regdesk.errors import InputError
from regdesk.i18n import _


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        message = _("A table can hold at most {rows:,} rows, {columns:,} columns and {cells:,} cells.")
        raise InputError(message.format(rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS))


def unique_name(name: str, taken: Container[str]) -> str:
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def default_names(taken: Container[str], position: int) -> Iterator[str]:
    """Names for new columns, the first of which stands at `position`."""
    names = (_("Column {number}").format(number=number) for number in count(position + 1))
    return (name for name in names if name not in taken)


def blank_column(name: str, rows: int) -> Column:
    return Column(name, Kind.NUMERIC, np.full(rows, np.nan), source_name=ADDED)


def is_blank(column: Column) -> bool:
    return bool(column.empty.all())


def renamed(data: Dataset, names: Mapping[str, str]) -> Dataset:
    """Another column that already has one of the new names gives way, and gets a number."""
    new = {names[name] for name in names if name in data}
    taken = new | data.by_name.keys()
    names = {**{name: unique_name(name, taken) for name in new}, **names}
    columns = (named(c, names[c.name], file_name(c)) if c.name in names else c for c in data.columns)
    return replace(data, columns=tuple(columns))


def with_counts(data: Dataset, name: str | None) -> Dataset:
    """Let this column, or none, say how many cases each row stands for."""
    columns = tuple(
        c if c.counts == (c.name == name) else replace(c, counts=not c.counts) for c in data.columns
    )
    return data if columns == data.columns else replace(data, columns=columns)


def insert_columns(data: Dataset, position: int, columns: Sequence[Column]) -> Dataset:
    check_size(len(columns[0]) if columns else 0, len(data.columns) + len(columns))
    return replace(data, columns=(*data.columns[:position], *columns, *data.columns[position:]))


def take_rows(data: Dataset, rows: Indices) -> Dataset:
    """The table of these rows, where −1 stands for a blank one."""
    check_size(len(rows), len(data.columns))

    def take(column: Column) -> Column:
        codes = None if column.text_codes is None else np.append(column.text_codes, np.int32(-1))[rows]
        taken = replace(column, numbers=np.append(column.numbers, np.nan)[rows], text_codes=codes)
        return taken if column.formula else settled(taken)

    return replace(data, columns=tuple(map(take, data.columns)))


def insert_rows(data: Dataset, position: int, number: int) -> Dataset:
    check_size(data.rows + number, len(data.columns))
    longer = take_rows(data, np.insert(np.arange(data.rows), position, np.full(number, -1)))
    return with_rows_inserted(longer, position, number)


def grown(data: Dataset, rows: int, columns: int) -> Dataset:
    """The table with blank rows and columns added until it is at least this large."""
    check_size(max(rows, data.rows), max(columns, len(data.columns)))
    if data.columns and rows > data.rows:
        data = insert_rows(data, data.rows, rows - data.rows)
    if columns > (width := len(data.columns)):
        names = default_names(data.by_name, width)
        blanks = [blank_column(next(names), max(rows, data.rows)) for _each in range(width, columns)]
        data = insert_columns(data, width, blanks)
    return data


def clear_cells(column: Column, rows: Indices) -> Column:
    if _lone_text_row(column) in rows:
        column = replace(column, kind=Kind.NUMERIC)
    return _stored(column, rows, np.full(len(rows), np.nan), np.full(len(rows), -1, np.int32), ())


def copy_cells(column: Column, rows: Indices, source: Column) -> Column:
    """The column with the cells that another has in these rows."""
    if not len(rows):
        return column
    return _stored(column, rows, source.numbers[rows], source.dense_text_codes[rows], source.texts)


def set_cells(column: Column, rows: Indices, texts: Sequence[str]) -> Column:
    """Enter one text in each row, or a single text in them all.

    A blank column takes the kind that a file of these cells would give it. Any other keeps its kind, so
    that a text typed among numbers is a stray.
    """
    lone = _lone_text_row(column)
    # Neither a slip of the finger nor a name typed in the first row may turn measurements into levels.
    if (lone == 0 or lone in rows) and all(parse_number(text) is not None for text in texts):
        column = replace(column, kind=Kind.NUMERIC)
    if column.kind is Kind.NUMERIC:
        read = column_from_texts(column.name, texts)
        if read.kind is not Kind.NUMERIC and is_blank(column):
            missing_codes = column.missing_codes | read.missing_codes
            column = replace(column, kind=read.kind, labels=read.labels, missing_codes=missing_codes)
        if read.kind is column.kind:
            return _stored(column, rows, read.numbers, read.dense_text_codes, read.texts)
    positions = {text: position for position, text in enumerate(dict.fromkeys(texts))}
    numbers, cells = _parsed_cells(column, [tidy(text) for text in positions])
    of_row = np.array([positions[text] for text in texts], np.int32)
    is_text = np.array([cell != "" for cell in cells], bool)
    edited = _stored(column, rows, numbers[of_row], np.where(is_text[of_row], of_row, np.int32(-1)), cells)
    return _with_spellings_merged(edited, column)


def _lone_text_row(column: Column) -> int:
    """The row of the text that alone gave the column its kind, or else −1."""
    alone = (
        column.kind is not Kind.NUMERIC and len(column.texts) == 1 and np.count_nonzero(~column.empty) == 1
    )
    return int(np.argmax(column.dense_text_codes)) if alone and not column.labels else -1


def _with_spellings_merged(column: Column, before: Column) -> Column:
    """A new spelling, such as male beside Male, joins that level just as it would in a file."""
    new = set() if len(column.texts) > MOST_LEVELS else set(column.texts) - set(before.texts)
    if column.kind is not Kind.FACTOR or not new:
        return column
    return replace(column, labels={**levels_joined(before, new), **column.labels})


def _parsed_cells(column: Column, texts: Sequence[str]) -> tuple[Floats, list[str]]:
    """Each tidy text as a number, else NaN, and as a cell's text, else empty."""
    known = set() if column.kind is Kind.NUMERIC else set(column.texts)
    if column.kind is Kind.FACTOR:
        cells_of = {label: cell for cell, label in reversed([*column.labels.items()])}
        own = {text for text in texts if text in known and column.labels.get(text, text) == text}
        texts = [text if text in own else cells_of.get(text, text) for text in texts]
    # Among codes such as 001, a typed 002 is another code. Among numbers it is 2.
    has_numbers = column.kind is Kind.NUMERIC or not np.isnan(column.numbers).all()
    # Among levels, a dash or None may be a test's result.
    is_missing = is_gap if column.kind is Kind.FACTOR else is_missing_mark
    numbers, cells = parse_numbers(texts), [""] * len(texts)
    for position, (text, number) in enumerate(zip(texts, numbers.tolist(), strict=True)):
        if text in known or math.isnan(number) or not (has_numbers or number_text(number) == text):
            numbers[position] = np.nan
            cells[position] = text if text in known or not is_missing(text) else ""
    return numbers, cells


def _stored(column: Column, rows: Indices, numbers: Floats, codes: Codes, texts: Sequence[str]) -> Column:
    """The column with these rows overwritten. `codes` point into `texts`."""
    positions = {text: position for position, text in enumerate(column.texts)}
    renumbered = np.full(len(texts) + 1, -1, np.int32)
    for code in np.unique(codes[codes >= 0]).tolist():
        renumbered[code] = positions.setdefault(texts[code], len(positions))
    new_numbers, new_codes = column.numbers.copy(), column.dense_text_codes.copy()
    new_numbers[rows], new_codes[rows] = numbers, renumbered[codes]
    same_numbers = np.array_equal(new_numbers[rows], column.numbers[rows], equal_nan=True)
    if same_numbers and np.array_equal(new_codes[rows], column.dense_text_codes[rows]):
        return column
    all_texts = column.texts if len(positions) == len(column.texts) else tuple(positions)
    return settled(replace(column, numbers=new_numbers, text_codes=new_codes, texts=all_texts))
