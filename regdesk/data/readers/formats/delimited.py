"""CSV and other text tables. The first rows are kept as text, and show how pandas may read the rest."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TextIO

from regdesk.data.dataset import MAX_COLUMNS
from regdesk.data.readers.formats.aligned import with_tabs
from regdesk.data.readers.formats.separators import (
    SAMPLE_CHARACTERS,
    SPACES,
    find_separator,
    has_quoted_lines,
    unquoted_lines,
)
from regdesk.data.readers.grid import HEAD_ROWS, CellCollector, Grid, columns_of, finish_all
from regdesk.data.readers.inference.ragged import swallows_rows, unclosed_quote
from regdesk.data.readers.limits import MARGIN_ROWS, check_size
from regdesk.data.source import Note, ReadOptions, Source
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.progress import Progress, part_of

_PIECE = 1 << 18
_LONGEST_LINE = 2_000_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_UNIT_SEPARATOR = "\x1f"


def text_grid(
    stream: TextIO,
    lines: int,
    source: Source,
    options: ReadOptions,
    progress: Progress,
    head_only: bool = False,
    as_text: frozenset[int] = frozenset(),
) -> Grid:
    """`stream` can seek, and ends every line with a line feed. It has about that many `lines`."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    sample = stream.read(SAMPLE_CHARACTERS)
    stream.seek(0)
    if declared := _DECLARED.match(sample):
        stream.readline()
    wrapped = has_quoted_lines(sample)
    separator = options.separator or (declared[1] if declared else find_separator(sample, wrapped))
    text = _Text(stream, separator, wrapped, lambda consumed: progress(0.8 * min(1, consumed / size)))
    head = list(islice(_rows(iter(text.line, ""), text.separator), HEAD_ROWS))
    collectors = [CellCollector(texts) for texts in columns_of(head)]
    _check_quotes(head, text.separator, len(collectors))
    if not any("\n" in text for row in head for text in row):
        check_size(lines - MARGIN_ROWS, sum(map(any, columns_of(head))))
    bulk = None
    if len(head) == HEAD_ROWS and collectors and not head_only:
        from regdesk.data.readers.formats.bulk import BulkReader  # pandas is slow to import

        collectors.append(CellCollector([""] * HEAD_ROWS))
        bulk = BulkReader(head, text.separator, options.decimal, as_text)
        bulk.read(text.lines, collectors)
    columns = finish_all(collectors, part_of(progress, 0.8, 1))
    if bulk and (misjudged := bulk.misjudged(columns)):
        return text_grid(stream, lines, source, options, progress, as_text=as_text | misjudged)
    notes = source.notes
    if separator not in ",\t":
        notes += (Note("separator", {"separator": separator}),)
    if wrapped:
        notes += (Note("quoted_lines"),)
    source = replace(source, options=replace(source.options, separator=separator), notes=notes)
    return Grid(columns, source, 2 if declared else 1, [len(row) for row in head])


class _Text:
    """The lines of a table, with no NUL in them and a separator of one byte, as the parsers need."""

    def __init__(self, stream: TextIO, separator: str, wrapped: bool, report: Callable[[int], None]) -> None:
        self.separator = (
            "\t" if separator == SPACES else separator if separator.isascii() else _UNIT_SEPARATOR
        )
        self._stream, self._written, self._wrapped = stream, separator, wrapped
        self._consumed, self._report = 0, report
        self._spaced = with_tabs(iter(self._raw_line, "")) if separator == SPACES else None

    def line(self) -> str:
        return next(self._spaced, "") if self._spaced else self._raw_line()

    def lines(self) -> str:
        self._report(self._consumed)
        if self._spaced:
            return "".join(islice(self._spaced, 1_000))
        return self._cleaned(self._stream.read(_PIECE) + self._stream.readline(_LONGEST_LINE))

    def _raw_line(self) -> str:
        line = self._stream.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            check_size(0, line.count(self._written))
            raise InputError(_("It is not a table: one line has millions of characters."))
        return self._cleaned(line)

    def _cleaned(self, text: str) -> str:
        self._consumed += len(text)
        if self._wrapped:
            text = unquoted_lines(text)
        if self.separator == _UNIT_SEPARATOR:
            text = text.replace(self._written, _UNIT_SEPARATOR)
        return text.replace("\0", " ")


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    row = 0
    try:
        for fields in reader:
            while len(fields) > MAX_COLUMNS and not fields[-1]:  # a sheet formatted to its last column
                fields.pop()
            check_size(0, len(fields))
            row += 1
            yield fields
    except csv.Error as error:
        raise unclosed_quote(row + 1) from error


def _check_quotes(rows: Sequence[Sequence[str]], separator: str, width: int) -> None:
    for number, row in enumerate(rows, 1):
        runs_to_end = (
            number == len(rows) < HEAD_ROWS and row and row[-1].endswith("\n") and row[-1].count("\n") > 1
        )
        if runs_to_end or any(swallows_rows(text, separator, width) for text in row if "\n" in text):
            raise unclosed_quote(number)


def pasted_rows(text: str) -> list[list[str]]:
    """Spreadsheets copy cells with tabs between them, and quote only those that hold a tab or a line end."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").removesuffix("\n")
    if not text:
        return []
    try:
        rows = list(csv.reader(io.StringIO(text + "\n"), delimiter="\t", strict=True))
    except csv.Error:
        rows = [line.split("\t") for line in text.split("\n")]
    width = max(1, *map(len, rows))
    check_size(len(rows), width)
    return [row + [""] * (width - len(row)) for row in rows]
