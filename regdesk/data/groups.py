"""Numbering the groups that columns make of the rows, such as clusters, strata and matched sets."""

import numpy as np

from regdesk.arrays import Indices
from regdesk.data.dataset import Column


def group_numbers(column: Column, rows: Indices) -> Indices:
    """The values of these rows, none of which is a gap, numbered from 0 in their order."""
    values = column.factor.codes[rows] if len(column.text_rows) else column.values[rows]
    offsets = values - values.min()
    if offsets.max() > 10 * len(rows) or not np.array_equal(codes := offsets.astype(np.intp), offsets):
        return np.unique(values, return_inverse=True)[1]
    # Counting is many times quicker than sorting.
    numbers: Indices = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return numbers


def combinations_of(columns: list[Indices]) -> Indices:
    """The combinations of these codes that occur, numbered from 0."""
    combined = columns[0]
    for codes in columns[1:]:
        combined = np.unique(combined * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
    return combined
