"""Dates that read well but may be wrong: those that Excel swapped, and those far from the rest."""

import datetime
from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.data.dataset import Column, DateOrder, Kind
from regdesk.data.dates import (
    DAYS_A_YEAR,
    date_text,
    legible_days,
    parse_date,
    possible_orders,
    three_numbers,
)
from regdesk.data.edits import set_cells
from regdesk.data.levels import with_kind

# A few cells may have been corrected by hand.
_NEARLY_ALL = 0.9
_BEYOND_CHANCE = 3
# The text that Excel misread, from the year, month and day that it made of it.
_AS_TYPED = {DateOrder.DMY: "{1}/{2}/{0}", DateOrder.MDY: "{2}/{1}/{0}"}
_MANY_DATES = 20
# Spreadsheets and databases show an empty date as one of the days around New Year 1900.
_END_OF_1900 = -25_203


def swapped_rows(column: Column, order: DateOrder) -> Indices:
    """The rows whose day and month Excel seems to have swapped, if the texts were typed in this order.

    Set to the other order, it makes a true date of each text whose day could be a month, and leaves the rest.
    """
    none, texts = np.empty(0, np.intp), three_numbers(column)
    if not texts or order not in _AS_TYPED or order not in possible_orders(replace(column, date_order=None)):
        return none
    days = legible_days(replace(column, date_order=order))
    rows = np.flatnonzero(~np.isnan(days))
    is_text = column.holding(texts)[rows]
    if is_text.all() or not is_text.any():
        return none
    dates = days[rows].astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    day, month = (dates - months).astype(int) + 1, months.astype(int) % 12 + 1
    late = day > 12
    of_texts, of_dates = late[is_text].mean(), late[~is_text].mean()
    # Among dates that were entered properly, the sign is a difference of shares that chance does not explain.
    standard_error = late.std() * np.sqrt(1 / is_text.sum() + 1 / (~is_text).sum())
    if min(of_texts, 1 - of_dates) < _NEARLY_ALL and of_texts - of_dates <= _BEYOND_CHANCE * standard_error:
        return none
    return np.asarray(rows[~is_text & ~late & (day != month)])


def has_unswappable_dates(column: Column) -> bool:
    """Whether a true date has a day over 12, which shows that some were entered properly."""
    days = map(parse_date, set(column.texts).difference(three_numbers(column), column.missing_codes))
    return any(int(date_text(each)[-2:]) > 12 for each in filter(None, days))


def with_date_order(column: Column, order: DateOrder | None) -> Column:
    """The column as dates in this order. Those that Excel swapped are written again as typed."""
    if order is None:
        return replace(column, date_order=None) if column.date_order else column
    if order is column.date_order and column.kind is Kind.DATE:
        return column
    column = replace(with_kind(column, Kind.DATE), date_order=order)
    if len(rows := swapped_rows(column, order)):
        parts = (date_text(days).split("-") for days in legible_days(column)[rows])
        return set_cells(column, rows, [_AS_TYPED[order].format(*each) for each in parts])
    return column


def remote_rows(column: Column) -> Indices:
    """The rows whose dates lie further from all the others than those span, and years away."""
    days = legible_days(column)
    known = days[~np.isnan(days)]
    distinct = np.unique(known)
    if len(distinct) < 2:
        return np.empty(0, np.intp)
    # A code such as 9999-12-31 may fill most rows, so the distinct dates tell where the body lies.
    ends = max(1, len(distinct) // 10)
    low, high = (
        distinct[[ends, -1 - ends]] if len(distinct) > 2 else [np.quantile(known, 0.5, method="lower")] * 2
    )
    least = DAYS_A_YEAR * (5 if len(distinct) >= _MANY_DATES else 50)
    today = (datetime.date.today() - datetime.date(1970, 1, 1)).days
    last = _reach(distinct[distinct >= high], low, least, today + DAYS_A_YEAR)
    first = -_reach(-distinct[distinct <= low][::-1], -high, least, -_END_OF_1900)
    return np.flatnonzero((days < first) | (days > last))


def _reach(rising: Floats, start: float, least: float, likely: float) -> float:
    """The last of these dates before a wide gap. Beyond those that are `likely`, a quarter of it will do."""
    wide = np.diff(rising) > np.maximum(least, rising[:-1] - start) / np.where(rising[1:] > likely, 4, 1)
    return float(rising[np.argmax(wide)] if wide.any() else rising[-1])
