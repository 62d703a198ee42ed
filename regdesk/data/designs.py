"""Signs in the data of a design that the plain analysis would get wrong."""

from collections.abc import Iterator

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data import outcomes
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.dates import DAYS_A_YEAR, legible_days
from regdesk.data.groups import combinations_of, group_numbers
from regdesk.data.identifiers import is_identifier, subject_names
from regdesk.data.outcomes import codes_of

# In fewer rows, any of these signs but a frequency's can arise by chance.
FEWEST_ROWS = 20
NEARLY_ALL = 0.9
# A few entries at or after the time are mistakes, which are named once the column is the entry.
ALL_BUT_MISTAKES = 0.98
OFTEN = 0.1
# A rule is no accident if chance would give this many times its exceptions.
CHANCE_RATIO = 10
FEWEST_SETS, LARGEST_SMALL_SET = 10, 21
FEWEST_GRADES, MOST_GRADES = 3, 7
MOST_CATEGORY_CODES = 10
# A glance at so many rows spares most columns from being read whole.
GLANCE = 300


def is_frequency(column: Column, data: Dataset) -> bool:
    """Whole numbers named like a frequency, beside categorical columns in which no two rows agree."""
    if column.kind is not Kind.NUMERIC or data.counts or not outcomes.is_named_frequency(column):
        return False
    counts = _present(column.values)
    if not len(counts) or counts.min() < 0 or counts.max() < 2 or (counts % 1).any():
        return False
    typed = (each for each in data.columns if each is not column and not each.formula)
    others = [each for each in typed if not is_identifier(each, data)]
    if not others or not all(map(_is_categorical, others)):
        return False
    combined = combinations_of([each.factor.codes.astype(np.intp) + 1 for each in others])
    return len(np.unique(combined)) == data.rows


def _is_categorical(column: Column) -> bool:
    most = min(MOST_CATEGORY_CODES, len(column) // 2)
    return column.kind is Kind.FACTOR or 0 < len(codes_of(column)) <= most


def is_graded(column: Column, rows: Indices) -> bool:
    """Whether it has a few consecutive whole values."""
    if column.kind is not Kind.NUMERIC or not codes_of(column) or len(rows) < FEWEST_ROWS:
        return False
    values = np.unique(_present(column.values[rows]))
    consecutive = not (values % 1).any() and bool((np.diff(values) == 1).all())
    return consecutive and FEWEST_GRADES <= len(values) <= MOST_GRADES


def censoring_columns(time: Column, data: Dataset) -> list[str]:
    """The columns that may be this time's status, the likeliest first: by their names, or by the data."""
    named = outcomes.status_columns(time.name, data)
    if named or time.kind is not Kind.NUMERIC or data.rows < FEWEST_ROWS or np.fmin.reduce(time.values) < 0:
        return named
    return [
        column.name
        for column in data.columns
        if column is not time and (outcomes.share_a_stem(time, column) or _ends_follow_up(time, column))
    ]


def _ends_follow_up(time: Column, status: Column) -> bool:
    """Whether the time is at its one greatest value wherever the status is no, as when a study ends."""
    if not np.fmin.reduce(time.values[:GLANCE]) > 0 or (yes := _yes(status)) is None:
        return False
    censored, events = (_present(time.values[rows]) for rows in (~yes & ~status.missing, yes))
    if min(len(censored), len(np.unique(events[:GLANCE]))) < 5:
        return False
    return bool(censored.min() == censored.max() >= events.max())


def matched_sets(occurred: Mask, known: Mask, data: Dataset) -> Iterator[Column]:
    """Columns that make many small sets, nearly all with both outcomes and the same number of events."""
    for column in data.columns if known.sum() >= FEWEST_ROWS else ():
        glance = column.values[:GLANCE]
        if column.kind is Kind.DATE or column.counts or (glance % 1 > 0).any():
            continue
        rows = np.flatnonzero(known & ~column.missing)
        if len(rows) < NEARLY_ALL * known.sum() or 0 < len(codes_of(column)) < FEWEST_SETS:
            continue
        sets = group_numbers(column, rows)
        sizes, events = np.bincount(sets), np.bincount(sets, occurred[rows]).astype(np.intp)
        mixed = (events > 0) & (events < sizes) & (sizes <= LARGEST_SMALL_SET)
        if len(sizes) >= FEWEST_SETS and np.bincount(events[mixed]).max(initial=0) >= NEARLY_ALL * len(sizes):
            yield column


def entry_columns(time: Column, data: Dataset) -> Iterator[Column]:
    """Columns below the time, which are named like an entry or hold the same subject's previous time."""
    for column in _numbers_beside(time, data):
        if _share(np.less, column, time, GLANCE) < NEARLY_ALL or column.missing.mean() > 1 - NEARLY_ALL:
            continue
        below = _share(np.less, column, time) >= ALL_BUT_MISTAKES
        named = outcomes.is_named_entry(column, time) and len(codes_of(column)) not in (1, 2)
        if below and (named or _is_previous_time(column, time, data)):
            yield column


def _is_previous_time(entry: Column, time: Column, data: Dataset) -> bool:
    for subject in (data[name] for name in subject_names(data)):
        if len(rows := np.flatnonzero(~(subject.missing | entry.missing | time.missing))):
            subjects = group_numbers(subject, rows)
            order = np.lexsort((time.values[rows], subjects))
            later, rows = np.diff(subjects[order]) == 0, rows[order]
            follows = (entry.values[rows[1:]] == time.values[rows[:-1]])[later]
            if len(follows) >= 5 and follows.mean() >= 0.5:
                return True
    return False


def start_columns(predictor: Column, time: Column, data: Dataset) -> Iterator[Column]:
    """Columns that hold a time or a date where this yes/no predictor is yes, and else are blank or 0."""
    if data.rows < FEWEST_ROWS or (yes := _yes(predictor)) is None or yes.sum() < 5:
        return
    no = ~yes & ~predictor.missing
    for column in data.columns if no.any() else ():
        if column.kind is Kind.FACTOR or column.missing[yes].mean() > 1 - NEARLY_ALL:
            continue
        named = column.kind is Kind.DATE or (
            outcomes.is_named_time(column) and _share(np.less_equal, column, time) >= NEARLY_ALL
        )
        blank = column.missing[no]
        if (named and blank.all()) or (
            (blank | (column.values[no] == 0)).all() and is_onset(column, time, data)
        ):
            yield column


def is_onset(column: Column, time: Column, data: Dataset) -> bool:
    """Whether it is when something happened during follow-up, and is blank or 0 where that never did.

    Such times lie within their own row's follow-up, though many would exceed another row's.
    """
    filled = (column.values > 0) & ~time.missing
    if column.kind is not Kind.NUMERIC or not 0 < filled.sum() <= NEARLY_ALL * np.sum(~time.missing):
        return False
    onsets = column.values[filled]
    late = int(np.count_nonzero(onsets > time.values[filled]))
    if late > (1 - ALL_BUT_MISTAKES) * len(onsets):
        return False
    times = np.sort(_present(time.values))
    by_chance = np.searchsorted(times, onsets).sum() / len(times)
    return bool(by_chance >= CHANCE_RATIO * max(late, 1)) and column not in entry_columns(time, data)


def origin_of(time: Column, data: Dataset) -> tuple[str, str] | None:
    """The column of dates from which the time is counted, and the function of formulas that counts it."""
    dates = {c.name: legible_days(c)[:GLANCE] for c in data.columns if c.kind is Kind.DATE}
    units = {"days": 1.0, "months": DAYS_A_YEAR / 12, "years": DAYS_A_YEAR}
    for (name, start), end in ((first, last) for first in dates.items() for last in dates.values()):
        for function, days in units.items():
            # Times are often rounded, or count their first day.
            close = np.abs((end - start) / days - time.values[:GLANCE]) <= 1
            if close.mean() >= NEARLY_ALL and np.fmax.reduce(end - start) > 2 * days:
                return name, function
    return None


def is_follow_up(column: Column, status: Column) -> bool:
    """Whether it is this status's time, by its name or by ending with the study where there was no event."""
    return outcomes.is_named_follow_up(column, status) or (
        column.kind is Kind.NUMERIC and _ends_follow_up(column, status)
    )


def other_endpoints(time: Column, status: str, data: Dataset) -> dict[str, str]:
    """The times that often equal this one and lie on one side of it, and their statuses, with their times."""
    found = {}
    for column in _numbers_beside(time, data):
        if _is_bounded_by(column, time, GLANCE) and _is_bounded_by(column, time, data.rows):
            found[column.name] = column.name
            statuses = (c for c in data.columns if c.name != status and _is_status_of(c, column, time))
            found |= {each.name: found.get(each.name, column.name) for each in statuses}
    return found


def _is_bounded_by(column: Column, time: Column, rows: int) -> bool:
    if _share(np.equal, column, time, rows) < OFTEN or 0 < len(codes_of(column)) < 5:
        return False
    return (
        max(_share(side, column, time, rows) for side in (np.less_equal, np.greater_equal))
        >= ALL_BUT_MISTAKES
    )


def _is_status_of(status: Column, other: Column, time: Column) -> bool:
    """Whether it is the other time's status: by its name, or by being yes where that ends early."""
    if outcomes.is_status(status) or outcomes.share_a_stem(other, status):
        return True
    earlier, same = other.values < time.values, other.values == time.values
    if earlier.sum() < 5 or (yes := _yes(status)) is None:
        return False
    return bool(yes[earlier].mean() >= NEARLY_ALL and yes[same].mean() <= 0.5)


def class_lost_to_gaps(column: Column, occurred: Mask, known: Mask) -> bool | None:
    """True if its gaps take nearly all the events and few others, and False if it is the other way round."""
    classes = {True: occurred & known, False: ~occurred & known}
    if not column.missing.any() or known.sum() < FEWEST_ROWS or min(map(np.sum, classes.values())) < 5:
        return None
    lost = {event: column.missing[rows].mean() for event, rows in classes.items()}
    return next((event for event in lost if lost[event] >= NEARLY_ALL and lost[not event] <= 0.5), None)


def _yes(column: Column) -> Mask | None:
    """The rows in which a yes/no column is yes."""
    if len(codes_of(column)) != 2 or (level := outcomes.plain_event(column)) is None:
        return None
    return column.factor.among([level])


def _numbers_beside(time: Column, data: Dataset) -> list[Column]:
    if time.kind is not Kind.NUMERIC or data.rows < FEWEST_ROWS:
        return []
    return [c for c in data.columns if c.kind is Kind.NUMERIC and c is not time and not c.counts]


def _share(holds: np.ufunc, column: Column, time: Column, rows: int | None = None) -> float:
    """Among the first so many rows that have both."""
    a, b = column.values[:rows], time.values[:rows]
    return int(np.count_nonzero(holds(a, b))) / max(int(np.count_nonzero(~np.isnan(a + b))), 1)


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]
