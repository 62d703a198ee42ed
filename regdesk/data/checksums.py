"""Checksums of cells and rows, by which two tables are compared."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Indices
from regdesk.data.dataset import Column, Kind
from regdesk.data.levels import settled, with_kind

Checksums = NDArray[np.uint64]

BLANK = np.uint64(0)
_PRIME = np.uint64(2**61 - 1)
_SAMPLE_ROWS = 500


def of_texts(texts: Sequence[str]) -> Checksums:
    encoded = np.array([text.encode("utf-8", "surrogatepass") for text in texts], object)
    return _hashed(encoded)


def of_name(name: str) -> int:
    """The checksum of a name. Saved projects rely on its value."""
    return int(of_texts([name])[0])


def of_cells(column: Column) -> Checksums:
    checksums: Checksums = np.where(np.isnan(column.numbers), BLANK, _hashed(column.numbers + 0.0) + _PRIME)
    if column.text_codes is not None:
        checksums += np.append(of_texts(column.texts), BLANK)[column.text_codes]
    return checksums


def of_versions(first: Column, second: Column) -> tuple[Checksums, Checksums]:
    """The cells' checksums in two versions of a column. The code 01 in one is the number 1 in the other."""
    if np.isnan(first.numbers).all() != np.isnan(second.numbers).all() or first.kind is not second.kind:
        first, second = _as_numbers(first), _as_numbers(second)
    return of_cells(first), of_cells(second)


def of_rows(cells: Iterable[Checksums], rows: int) -> Checksums:
    checksums = np.zeros(rows, np.uint64)
    for column in cells:
        checksums = _hashed(checksums + _PRIME) + column
    return checksums


def of_sample(column: Column, rows: Indices) -> Checksums:
    """The checksums of these rows' cells, which are the same whatever the column's kind."""
    return of_cells(_as_numbers(settled(column.take(rows))))


def agreement(versions: Iterable[tuple[Checksums, Checksums]]) -> float:
    """Cohen's kappa of paired cells, pooled over columns: 1 if all agree, and 0 if no more do than by chance.

    It is NaN if no cell varies. Long columns are sampled.
    """
    observed = possible = 0.0
    for first, second in versions:
        if len(first):
            step = len(first) // _SAMPLE_ROWS + 1
            equal = first[::step, None] == second[::step]
            observed += equal.diagonal().mean() - equal.mean()
            possible += 1 - equal.mean()
    return observed / possible if possible else np.nan


def _hashed(values: NDArray[Any]) -> Checksums:
    from pandas.util import hash_array  # pandas is slow to import

    checksums: Checksums = hash_array(values, categorize=False)
    return checksums


def _as_numbers(column: Column) -> Column:
    return with_kind(replace(column, kind=Kind.FACTOR, order=(), reference=None), Kind.NUMERIC)
