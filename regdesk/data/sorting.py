"""The order of the rows when a column is sorted. The data themselves are never reordered."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, Kind
from regdesk.data.dates import legible_days, possible_orders
from regdesk.data.level_order import MAX_ORDERED


def sorted_rows(column: Column, descending: bool = False) -> Indices:
    """Ties keep the order of the rows. Strays and then gaps come last in either direction."""
    keys = _keys(column)
    rows = np.flatnonzero(~np.isnan(keys))
    order = _stable_order(-keys[rows] if descending else keys[rows])
    return np.concatenate([rows[order], column.strays, np.flatnonzero(column.missing)])


def _keys(column: Column) -> Floats:
    if column.kind is Kind.NUMERIC:
        return column.values
    if column.kind is Kind.DATE and len(possible_orders(column)) == 1:
        days = legible_days(column)
        # A time of day orders the rows of one date, and a cell that is no date comes after them all.
        within = _texts_in_order(column) / (len(column.texts) + 1)
        return np.where(column.missing, np.nan, np.nan_to_num(days, nan=1e9) + within)
    few = len(column.texts) <= MAX_ORDERED
    if column.text_codes is None or few or column.labels or not np.isnan(column.numbers).all():
        return np.where(column.missing, np.nan, column.factor.codes)
    # The order of the levels, without the cost of building a million of them from a column of names.
    return np.where(column.missing, np.nan, _texts_in_order(column))


def _texts_in_order(column: Column) -> Floats:
    """Each row's rank among the texts, by code point."""
    ranks = np.zeros(len(column.texts) + 1)
    ranks[sorted(range(len(column.texts)), key=column.texts.__getitem__)] = np.arange(len(column.texts))
    return np.zeros(len(column)) if column.text_codes is None else ranks[column.text_codes]


def _stable_order(keys: Floats) -> Indices:
    """Two of numpy's vectorised sorts, which together are quicker than its stable one."""
    order = np.argsort(keys)
    ascending = keys[order]
    ranks = np.zeros(len(keys), np.intp)
    np.cumsum(ascending[1:] != ascending[:-1], out=ranks[1:])
    return np.sort(ranks << 32 | order) & 0xFFFFFFFF
