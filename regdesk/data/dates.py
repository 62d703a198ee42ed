"""Dates as counts of days. A time of day is ignored."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.dataset import Column, DateOrder, number_text
from regdesk.errors import InputError
from regdesk.i18n import _

DAYS_A_YEAR = 365.25
_EPOCH = datetime.date(1970, 1, 1).toordinal()
# The days from a spreadsheet's day 0 to the epoch.
_SERIAL_OF_EPOCH = 25569
# A smaller number is a year or a code, rather than a day before October 1905.
_FIRST_SERIAL, _LAST_SERIAL = 2101, 73050
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_UNAMBIGUOUS = tuple(
    re.compile(rf"{pattern}(?![\d:])", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4}|\d\d(?= ?年)) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY},? {_YEAR}",
    )
)
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?![\d:])")
# Where the year, the month and the day stand.
_PLACES = {DateOrder.DMY: (2, 1, 0), DateOrder.MDY: (2, 0, 1), DateOrder.YMD: (0, 1, 2)}
# Up to this share of a column's dates may be slips of the hand.
_SLIPS = 0.05


def parse_date(text: str) -> float | None:
    """Days since 1970. A text such as 03/04/2024, which may be in March or in April, is no date."""
    text = _plain(text)
    found = next(filter(None, (pattern.match(text) for pattern in _UNAMBIGUOUS)), None)
    if not found:
        return None
    month = found["month"].lower()
    return _days(found["year"], str(_MONTHS.index(month) + 1) if month in _MONTHS else month, found["day"])


def date_text(days: float) -> str:
    return str(np.datetime64(int(days), "D"))


def completed_years(start: Floats, end: Floats) -> Floats:
    """By the calendar, as an age is counted. Someone born on 29 February is a year older on 1 March."""

    def ordinal(days: Floats) -> Floats:
        date = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]")
        month = date.astype("datetime64[M]")
        return np.where(np.isnan(days), np.nan, 31 * month.astype(float) + (date - month).astype(float))

    return np.floor((ordinal(end) - ordinal(start)) / (12 * 31))


def day_numbers(column: Column) -> Floats:
    """Each row's date, or NaN for a gap. A cell that is not a whole, unambiguous date is refused."""
    days = legible_days(column)
    if (unread := np.isnan(days) & ~column.missing).any():
        row = int(unread.argmax())
        message = _("{name}, row {row}: “{text}” is not a whole date. Write it as in 2024-03-31.")
        text = message.format(name=column.name, row=row + 1, text=column.cell(row))
        raise InputError(text, cell=(column.name, row))
    return days


def legible_days(column: Column) -> Floats:
    """Each row's date, or NaN where there is none to read."""
    read = np.array(_of_texts(column), float)
    if column.missing_codes:
        read[[text in column.missing_codes for text in column.texts]] = np.nan
    codes = column.text_codes
    days = np.full(len(column), np.nan) if codes is None else np.append(read, np.nan).take(codes)
    if (known := ~np.isnan(column.values)).any():
        numbers, inverse = np.unique(column.values[known], return_inverse=True)
        of_numbers = [_of_digits(number_text(number), column.date_order) for number in numbers.tolist()]
        days[known] = np.array(of_numbers, float)[inverse]
    return days


def three_numbers(column: Column) -> dict[str, tuple[str, ...]]:
    """The parts of the texts that do not themselves show their order, such as 03/04/24."""
    short = (text for text in column.texts if not text[:3].isdecimal() and text not in column.missing_codes)
    return {text: found.groups() for text in short if (found := _THREE_NUMBERS.match(_plain(text)))}


def possible_orders(column: Column) -> list[DateOrder]:
    """The user's order, or else those that the dates leave open and that read them differently."""
    dates = three_numbers(column)
    faults = {order: sum(not _can_be(parts, order) for parts in dates.values()) for order in _PLACES}
    # Saying that the year comes first settles nothing where the texts show that it comes last.
    year_last = any(len(parts[2]) == 4 for parts in dates.values()) or faults[DateOrder.YMD] > len(dates) / 2
    if column.date_order in _PLACES and not (column.date_order is DateOrder.YMD and year_last):
        return [column.date_order]
    if all("." in text and len(parts[2]) == 4 for text, parts in dates.items()) and not faults[DateOrder.DMY]:
        return [DateOrder.DMY]
    nearly = [order for order in _PLACES if faults[order] <= max(1, _SLIPS * len(dates)) < len(dates)]
    orders = [order for order in _PLACES if not faults[order]]
    # Nearly any two digits pass for a year, so one slip must not put the year first.
    if orders in ([], [DateOrder.YMD]):
        orders = (
            nearly or orders or [order for order in _PLACES if faults[order] < len(dates)] or [DateOrder.DMY]
        )
    readings = {tuple(_in_order(parts, order) for parts in dates.values()): order for order in orders[::-1]}
    return [order for order in orders if order in readings.values()]


def _of_texts(column: Column) -> Sequence[float | None] | Floats:
    texts = column.texts
    # Workbooks give ISO dates, which numpy reads at once. It would also take a month for its first day.
    if all(text[7:8] == "-" and text[10:11] in " T" and len(text) > 9 for text in texts):
        with suppress(ValueError):
            return np.array(texts, "U10").astype("datetime64[D]").astype(float)
    dates, (order, *others) = three_numbers(column), possible_orders(column)
    if others:
        message = _(
            "{name} holds dates such as “{text}”, which do not show the order of the day, month and"
            " year. Make it a column of dates, and give their order."
        )
        raise InputError(message.format(name=column.name, text=next(iter(dates))))
    return [
        _in_order(dates[text], order) if text in dates else _of_digits(text, column.date_order)
        for text in texts
    ]


def _of_digits(text: str, order: DateOrder | None) -> float | None:
    """A spreadsheet's count of days, digits such as 310324 in the user's order, or any plain date."""
    if order in _PLACES and text.isdecimal() and 6 <= len(text) <= 8:
        digits = text.zfill(8) if len(text) > 6 else text
        cuts = (-4, -2) if order is DateOrder.YMD else (2, 4)
        days = _in_order((digits[: cuts[0]], digits[slice(*cuts)], digits[cuts[1] :]), order)
        return parse_date(text) if days is None else days
    if re.fullmatch(r"\d{1,5}(\.\d+)?", text) and _FIRST_SERIAL <= float(text) <= _LAST_SERIAL:
        return math.floor(float(text)) - _SERIAL_OF_EPOCH
    return parse_date(text)


def _can_be(parts: Sequence[str], order: DateOrder) -> bool:
    year, month, day = (parts[place] for place in _PLACES[order])
    return len(year) > 1 and len(day) < 3 and 1 <= int(month) <= 12 and 1 <= int(day) <= 31


def _in_order(parts: Sequence[str], order: DateOrder) -> float | None:
    return _days(*(parts[place] for place in _PLACES[order])) if _can_be(parts, order) else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("。", ".").strip()


def _days(year: str, month: str, day: str) -> float | None:
    """A year of two digits is the latest such year that is not in the future."""
    now = datetime.date.today().year
    whole = int(year) if len(year) > 2 else now - (now - int(year)) % 100
    try:
        return datetime.date(whole, int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return None
