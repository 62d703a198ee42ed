"""Which column of a new data file is which in the table."""

from collections.abc import Mapping, Sequence

import numpy as np

from regdesk.arrays import Indices
from regdesk.data import checksums
from regdesk.data.changes import file_name
from regdesk.data.dataset import Column, Dataset
from regdesk.data.levels import settled

_SAMPLE_ROWS = 500
_SAME_COLUMN = 0.8
_MOST_COMPARED = 2_500


def by_name(columns: Sequence[Column], new: Dataset) -> dict[str, str]:
    """Each column's name in `new`, which may be the one in the old file or the user's.

    Where both would serve, as after two names were swapped, the cells decide.
    """
    as_filed = {c.name: file_name(c) for c in columns if file_name(c) and file_name(c) in new}
    as_shown = {c.name: c.name for c in columns if c.name in new}
    first, second = _completed(as_filed, as_shown), _completed(as_shown, as_filed)
    if len(first) != len(second):
        return max(first, second, key=len)
    contested = [c for c in columns if first.get(c.name) != second.get(c.name)]

    def likeness(names: Mapping[str, str]) -> float:
        return sum(_likeness(c, new[names[c.name]]) for c in contested if c.name in names)

    # Short of clear evidence, the new file is taken to be like the old.
    return second if likeness(second) > likeness(first) + 0.25 * len(contested) else first


def by_cells(
    old: Sequence[Column], new: Sequence[Column], rows: Indices, partners: Indices
) -> dict[str, str]:
    """The old columns that agree with just one of the new in these pairs of rows."""
    if len(old) * len(new) > _MOST_COMPARED or len(rows) < 3:
        return {}
    step = len(rows) // _SAMPLE_ROWS + 1
    ours = [checksums.of_sample(column, rows[::step]) for column in old]
    theirs = [checksums.of_sample(column, partners[::step]) for column in new]
    alike = np.array([checksums.agreement([(a, b)]) > _SAME_COLUMN for a in ours for b in theirs], bool)
    alike = alike.reshape(len(old), len(new))
    alone = alike & (alike.sum(axis=0) == 1) & (alike.sum(axis=1, keepdims=True) == 1)
    return {old[i].name: new[j].name for i, j in np.argwhere(alone).tolist()}


def _completed(names: Mapping[str, str], others: Mapping[str, str]) -> dict[str, str]:
    taken = set(names.values())
    return {old: new for old, new in others.items() if new not in taken} | dict(names)


def _likeness(old: Column, new: Column) -> float:
    """The share of the first cells that occur in the other column, plus the share that agree in place."""
    rows = np.arange(min(len(old), len(new), _SAMPLE_ROWS))
    if not len(rows):
        return 0.0
    ours, theirs = checksums.of_versions(settled(old.take(rows)), new)
    return float(np.isin(ours, theirs).mean() + (ours == theirs[rows]).mean())
