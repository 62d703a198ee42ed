"""Columns that mark only where something happened. Only the user knows what their blanks mean."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from regdesk.arrays import Mask
from regdesk.data.answers import answers, spelling
from regdesk.data.cells import DASHES, is_gap
from regdesk.data.dataset import NO, Blank, Column, Kind, number_text
from regdesk.data.outcomes import codes_of, is_harm, is_no_event
from regdesk.errors import InputError
from regdesk.i18n import _

_MARKS = DASHES | {"无", "無"}
_MOST_SPELLINGS = 12
_UNSURE = re.compile(
    r"unknown|not known|\?|lost( to follow.?up)?|不[详詳明]|未知|不清楚|失[访訪]", re.IGNORECASE
)
# A status with more blanks than this share is unlikely just to have gaps.
_FEW_BLANKS = 0.1


def sole_answer(column: Column) -> str | None:
    """The one value, if the other cells are blanks, dashes or 无, and those are not plainly its opposite."""
    if (
        column.kind is Kind.DATE
        or column.formula
        or len(column.texts) > _MOST_SPELLINGS
        or len(column.strays)
    ):
        return None
    measured, marks = column.measured, _marks(column)
    ends = np.fmin.reduce(measured, initial=np.nan), np.fmax.reduce(measured, initial=np.nan)
    cells = {number_text(end) for end in ends if not np.isnan(end)}
    cells |= set(column.texts) - marks - column.missing_codes
    levels = {column.labels.get(cell, cell) for cell in cells}
    if len(levels) > 1:
        levels = {level for level in levels if not _UNSURE.fullmatch(level)}
        # Beside an answer for unknown, only a yes or an event leaves the blanks to mean no.
        if not all(is_harm(level) or answers([level])[level] in ("yes", "positive") for level in levels):
            return None
    if len(levels) != 1 or not (marks or column.empty.any()):
        return None
    (level,) = levels
    said, signs = answers([level])[level], set(map(spelling, marks))
    opposed = (said == "yes" and level != "1" and signs & {"无", "無"}) or (
        said == "positive" and "-" in signs
    )
    # One case with a number of its own is a measurement that the others lack.
    measurement = level != "1" and np.count_nonzero(~np.isnan(measured)) == 1
    return None if opposed or measurement or said in ("no", "negative") or "0" in cells else level


def marked_answers(column: Column) -> list[str]:
    """The few values of a column that has blanks, and no value that plainly means no."""
    if column.formula or not (unmarked(column) & column.missing).any():
        return []
    levels = codes_of(column)
    if any(level == column.labels.get("0", "0") or is_no_event(level) for level in levels):
        return []
    return [level for level in levels if level not in _MARKS]


def marks_only_events(column: Column, events: Collection[str], status: bool) -> bool:
    """Whether the cases without an event may be this outcome's blanks, as beside relapse and died."""
    if not (levels := marked_answers(column)):
        return False
    all_events = all(level in events or is_harm(level) or _UNSURE.fullmatch(level) for level in levels)
    return all_events or bool(status and unmarked(column).mean() > _FEW_BLANKS)


def unmarked(column: Column) -> Mask:
    """The rows that hold a blank, or a mark in its place."""
    return column.empty | column.holding(_marks(column))


def with_blanks(column: Column, meaning: Blank | None) -> Column:
    """Let the blanks, dashes and 无 be the answer no, or missing. With None, that is asked again."""
    if meaning is column.blank:
        return column
    marks = _marks(column)
    if meaning is Blank.NO and len(column.factor.levels) > 2 + len(marks) and not marked_answers(column):
        message = _("{name} holds several values, so its blanks cannot stand for no. Type that answer in.")
        raise InputError(message.format(name=column.name))
    labels = {cell: label for cell, label in column.labels.items() if cell not in (*marks, NO, "0")}
    column = replace(
        column, blank=meaning, labels=labels, order=(), missing_codes=column.missing_codes | marks
    )
    if meaning is not Blank.NO:
        return column
    if not np.isnan(column.measured).all():
        # Among numbers a mark is an empty cell, as it is when a file is read.
        codes = column.text_codes
        return replace(
            column, text_codes=None if codes is None else np.where(column.holding(marks), -1, codes)
        )
    answer = "".join(column.factor.levels)
    no = "无" if "有" in answer or marks & {"无", "無"} else "否" if any(c > "\u2e7f" for c in answer) else NO
    labels |= dict.fromkeys({*marks, NO} - {no}, no)
    return replace(column, labels=labels, order=(no,), missing_codes=column.missing_codes - marks)


def _marks(column: Column) -> frozenset[str]:
    """The texts that stand for a blank. NA does only where nothing else does, as in a file from R."""
    marks = _MARKS.intersection(column.texts)
    return marks if marks or column.empty.any() else frozenset(filter(is_gap, column.texts))
