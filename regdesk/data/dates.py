"""Dates as counts of days. A time of day is ignored."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from regdesk.arrays import Floats
from regdesk.data.dataset import Column, number_text
from regdesk.errors import InputError
from regdesk.i18n import _

_EPOCH = datetime.date(1970, 1, 1).toordinal()
# The days from a spreadsheet's day 0 to the epoch.
_SERIAL_OF_EPOCH = 25569
# A smaller number is a year or a code, rather than a day before October 1905.
_FIRST_SERIAL, _LAST_SERIAL = 2101, 73050
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(st|nd|rd|th)?"
_UNAMBIGUOUS = tuple(
    re.compile(rf"{pattern}(?![\d:])", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*(?P<year>\d{{4}})",
        rf"{_MONTH}[-/ ]{_DAY},? (?P<year>\d{{4}})",
    )
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4})(?!\d)")


def parse_date(text: str) -> float | None:
    """Days since 1970. A text such as 03/04/2024, which may be in March or in April, is no date."""
    text = unicodedata.normalize("NFKC", text).replace("。", ".").strip()
    found = next(filter(None, (pattern.match(text) for pattern in _UNAMBIGUOUS)), None)
    if not found:
        return None
    month = found["month"].lower()
    return _days(
        int(found["year"]), _MONTHS.index(month) + 1 if month in _MONTHS else int(month), int(found["day"])
    )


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
    read = np.array(_of_texts(column.name, column.texts), float)
    codes = column.text_codes
    declared = [text in column.missing_codes for text in column.texts] if column.missing_codes else []
    read[np.flatnonzero(declared)] = np.nan
    days = np.full(len(column), np.nan) if codes is None else np.append(read, np.nan).take(codes)
    if has_numbers := (known := ~np.isnan(column.values)).any():
        numbers, inverse = np.unique(column.values[known], return_inverse=True)
        days[known] = np.array([_of_number(number) for number in numbers.tolist()], float)[inverse]
    doubtful = has_numbers or np.isnan(read).sum() > sum(declared)
    if doubtful and (unread := np.isnan(days) & ~column.missing).any():
        row = int(unread.argmax())
        message = _("{name}, row {row}: “{text}” is not a whole date. Write it as in 2024-03-31.")
        text = message.format(name=column.name, row=row + 1, text=column.cell(row))
        raise InputError(text, cell=(column.name, row))
    return days


def _of_number(number: float) -> float | None:
    """Such as 20240331, or a spreadsheet's count of days."""
    return (
        math.floor(number) - _SERIAL_OF_EPOCH
        if _FIRST_SERIAL <= number <= _LAST_SERIAL
        else parse_date(number_text(number))
    )


def _of_texts(name: str, texts: Sequence[str]) -> Sequence[float | None] | Floats:
    # Workbooks give ISO dates, which numpy reads at once. It would also take a month for its first day.
    if all(text[7:8] == "-" and text[10:11] in " T" and len(text) > 9 for text in texts):
        with suppress(ValueError):
            return np.array(texts, "U10").astype("datetime64[D]").astype(float)
    parts = {text: [*map(int, found.groups())] for text in texts if (found := _YEAR_LAST.match(text))}
    day_first, month_first = (any(each[place] > len(_MONTHS) for each in parts.values()) for place in (0, 1))
    if day_first == month_first and (doubtful := [text for text, (a, b, _year) in parts.items() if a != b]):
        message = _(
            "{name} holds dates such as “{text}”, which do not show whether the day or the month comes first."
            " Write them with the year first, as in 2024-03-31."
        )
        raise InputError(message.format(name=name, text=doubtful[0]))
    read = {text: _days(year, *((b, a) if day_first else (a, b))) for text, (a, b, year) in parts.items()}
    return [read[text] if text in read else parse_date(text) for text in texts]


def _days(year: int, month: int, day: int) -> float | None:
    try:
        return datetime.date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return None
