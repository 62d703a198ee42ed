"""The many rows after the first ones of a text table, read by pandas a stretch at a time.

pandas reads numbers fast but forgets their spelling, so it is trusted only with columns of measurements.
"""

import io
import re
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from regdesk.data.dataset import Kind
from regdesk.data.readers.grid import HEAD_ROWS, CellCollector, Cells, CellType, cells_from_texts, columns_of
from regdesk.data.readers.inference.columns import infer_column
from regdesk.data.readers.inference.decimals import evidence_in, pooled
from regdesk.data.readers.inference.ragged import swallows_rows, unclosed_quote
from regdesk.data.readers.limits import MARGIN_ROWS, check_size

_READS_AT_ONCE = 12
_THREADS = 2
_SAMPLE_CELLS = 1_500
# Put after its first zero, this invisible character keeps pandas from reading 007 as 7.
_GUARD = "\x01"
# Zero-padded whole numbers, and those of more than 15 digits, are left as text since they may be codes.
_PLAIN = {
    mark: re.compile(rf" *[-+]?(0|[1-9][0-9]{{0,14}}|[0-9]{{0,15}}[{mark}][0-9]+)([eE][-+]?[0-9][0-9]?)? *")
    for mark in ".,"
}


class BulkReader:
    """The `head` shows which columns hold plain numbers. Those in `as_text` are not taken to."""

    def __init__(
        self, head: Sequence[Sequence[str]], separator: str, decimal: str | None, as_text: Container[int]
    ) -> None:
        sample_rows = min(3 * len(head) // 4, max(30, _SAMPLE_CELLS // max(map(len, head))))
        sample = [cells_from_texts(texts) for texts in columns_of(head[-sample_rows:])]
        mark = decimal or pooled(list(map(evidence_in, sample))).leader or ("," if separator == ";" else ".")
        self._plain = {
            at: cells
            for at, cells in enumerate(sample)
            if mark != separator and at not in as_text and _is_plain(cells, mark)
        }
        self._whole = {at for at, cells in self._plain.items() if not (cells.readings % 1 > 0).any()}
        self._separator, self._decimal = separator, mark if self._plain else "."
        self._used = sum(map(any, columns_of(head)))

    def read(self, source: Callable[[], str], collectors: Sequence[CellCollector]) -> None:
        """`source` gives whole lines. The last collector is for whatever stands beyond the last column."""
        rows = HEAD_ROWS
        try:
            for chunk in _parsed(self._pieces(source, len(collectors)), self._parser(len(collectors))):
                check_size(rows + len(chunk) - MARGIN_ROWS, max(self._used, (len(collectors) - 1) // 2))
                for at, (_name, column) in enumerate(chunk.items()):
                    values = column.to_numpy()
                    texts = self._add(collectors[at], values, at in self._plain)
                    for text in texts if "\n" in "".join(texts) else ():
                        if swallows_rows(text, self._separator, len(collectors) - 1):
                            raise unclosed_quote(rows + 1 + values.tolist().index(text))
                rows += len(chunk)
        except pd.errors.ParserError as error:
            start = re.search(r"starting at row (\d+)", str(error))
            raise unclosed_quote(rows + (int(start[1]) if start else 1)) from error

    def misjudged(self, columns: Sequence[Cells]) -> set[int]:
        """The columns read as numbers whose later rows show levels, or decimals with a mark yet unknown."""
        later = {at: columns[at].take(slice(HEAD_ROWS, None)) for at in self._plain}
        return {at for at in self._whole if later[at].decimal and self._separator != ","} | {
            at
            for at, cells in later.items()
            if cells.codes.max(initial=-1) >= 0 and infer_column("", cells, ".")[0].kind is Kind.FACTOR
        }

    def _pieces(self, source: Callable[[], str], width: int) -> Iterator[bytes]:
        inside = rf'[^{re.escape(self._separator)}\n" ]'
        padded = re.compile(rf"0(?=[0-9])(?<!{inside}0)(?=[0-9]+(?!{inside}))")
        texts = (padded.sub("0" + _GUARD, text) if self._whole else text for text in iter(source, ""))
        while piece := b"".join(map(str.encode, islice(texts, max(_READS_AT_ONCE, width // 100)))):
            yield piece

    def _parser(self, width: int) -> Callable[[bytes], Any]:
        # A made-up header tells pandas how many fields to keep of longer rows.
        header = (self._separator.join(map(str, range(width))) + "\n").encode()
        marks = {
            at: cells.texts_where(cells.text_types == CellType.MARK) for at, cells in self._plain.items()
        }
        return lambda piece: pd.read_csv(
            io.BytesIO(header + piece),
            sep=self._separator,
            usecols=range(width),
            index_col=False,
            dtype={str(at): object for at in range(width) if at not in self._plain},
            na_values={str(at): ["", "NA", *texts] for at, texts in marks.items()},
            keep_default_na=False,
            decimal=self._decimal,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )

    def _add(self, collector: CellCollector, values: Any, plain: bool) -> list[str]:
        """Add a stretch of one column, and return the texts in it."""
        if not plain:
            codes, distinct = pd.factorize(values)
            texts: list[str] = distinct.tolist()
            guarded = _GUARD in "".join(texts)
            collector.add_texts([text.replace(_GUARD, "") for text in texts] if guarded else texts, codes)
            return texts
        if values.dtype.kind in "iuf":
            numbers = values.astype(float)
            rows = np.flatnonzero(np.isinf(numbers))
        else:
            is_plain = _PLAIN[self._decimal].fullmatch
            written = map(str, values.tolist())
            numbers = np.array([float(t.replace(",", ".")) if is_plain(t) else np.nan for t in written])
            rows = np.flatnonzero(np.isnan(numbers) & (values == values))
        texts = list(map(str, values[rows].tolist()))
        collector.add_numbers(numbers, rows, texts)
        if (np.floor(numbers) < numbers).any():
            collector.decimal = self._decimal
        return texts


def _is_plain(cells: Cells, decimal: str) -> bool:
    counts = cells.counts()
    plain = np.array([_PLAIN[decimal].fullmatch(text) is not None for text in cells.texts], bool)
    dressed = counts[~plain & (cells.text_types == CellType.NUMBER)].sum()
    return bool(counts[plain].sum() > 10 * dressed + counts[cells.text_types == CellType.WORD].sum())


def _parsed(pieces: Iterator[bytes], parse: Callable[[bytes], Any]) -> Iterator[Any]:
    """The tables in these pieces, in order. Threads parse ahead, as if no piece ended in a quoted cell."""
    with ThreadPoolExecutor(_THREADS, "regdesk-reading") as pool:
        started = ((piece, pool.submit(parse, piece)) for piece in pieces)
        ahead = deque(islice(started, _THREADS))
        while ahead:
            ahead.extend(islice(started, 1))
            piece, parsing = ahead.popleft()
            if isinstance(parsing.exception(), pd.errors.ParserError) and ahead and b'"' in ahead[0][0]:
                piece += ahead[0][0]
                ahead[0] = piece, pool.submit(parse, piece)
            else:
                yield parsing.result()
