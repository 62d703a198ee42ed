"""Which row of a new data file is which in the table: by an ID where there is one, and else by the cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data import changes, checksums
from regdesk.data.alignment import ABSENT
from regdesk.data.checksums import BLANK, Checksums
from regdesk.data.dataset import Dataset
from regdesk.data.identifiers import is_identifier, subject_names

# The agreement beyond chance that paired rows must show. Another study numbers its patients from 1, too.
_SAME_CASES = 1 / 3
# An ID with more repeats than this share needs a second column, such as the visit.
_REPEATS = 0.2
_MOST_PATTERNS = 64

_Counts = Callable[[Indices, Indices], Mask]


@dataclass(frozen=True)
class RowMatch:
    """Which of the new file's rows are the table's.

    `partners` holds each row's position in the new file, else ABSENT.

    `deleted` are the new file's rows that the user had deleted, and `key` names the ID's columns, if any.
    """

    partners: Indices
    deleted: Indices
    key: tuple[str, ...] = ()

    @property
    def related(self) -> bool:
        return bool((self.partners != ABSENT).any())


@dataclass(frozen=True, eq=False)
class _Cells:
    """A column in both tables. Where it is `corrected`, the old file held something else."""

    name: str
    old: Checksums
    new: Checksums
    corrected: Mask


def match_rows(old: Dataset, new: Dataset, names: Mapping[str, str], old_file: Dataset | None) -> RowMatch:
    """Pair the rows. `names` pairs the columns, and any `old_file` has the table's names for them."""
    unrelated = RowMatch(np.full(old.rows, ABSENT), np.empty(0, np.intp))
    if not (names and old.rows and new.rows):
        return unrelated
    matcher = _Matcher(old, new, names)
    if old_file and old_file.by_name.keys() >= names.keys():
        files = _Matcher(old_file, new, names)
        # Of a row that was entered twice, the file may have kept only one.
        files.pair_identical(~np.isin(np.arange(old_file.rows), changes.deleted_rows(old)))
        if files.pair_all():
            matcher.adopt(files.partners)
    if not matcher.pair_all():
        return unrelated
    if not old_file:
        matcher.find_deleted()
    return RowMatch(matcher.partners, np.flatnonzero(matcher.deleted), matcher.key)


class _Matcher:
    """Each step pairs some of the rows that the surer steps before it have left."""

    def __init__(self, old: Dataset, new: Dataset, names: Mapping[str, str]) -> None:
        self._old, self._new, self._names = old, new, names
        self._places = changes.file_rows(old)
        corrected, nowhere = changes.corrected_cells(old), np.zeros(old.rows, bool)
        self._cells = [
            _Cells(name, *checksums.of_versions(old[name], new[theirs]), corrected.get(name, nowhere))
            for name, theirs in names.items()
        ]
        self._intact = ~np.any([nowhere, *corrected.values()], axis=0) & (self._places != ABSENT)
        self._free = np.ones(new.rows, bool)
        self.partners = np.full(old.rows, ABSENT)
        self.deleted = np.zeros(new.rows, bool)
        self.key: tuple[str, ...] = ()

    @property
    def has_paired_half(self) -> bool:
        return 2 * int(np.count_nonzero(~self._free)) >= min(changes.file_length(self._old), self._new.rows)

    def adopt(self, of_file: Indices) -> None:
        """Take over the partners of the old file's rows."""
        partners = np.append(of_file, ABSENT)[self._places]
        self._link(np.flatnonzero(partners != ABSENT), partners[partners != ABSENT])
        deleted = of_file[changes.deleted_rows(self._old)]
        self._delete(deleted[deleted != ABSENT])

    def pair_all(self) -> bool:
        """Whether the tables hold the same cases. Without an ID, a few rows may agree by chance."""
        self.pair_identical(self._intact)
        self.pair_by_id()
        self.pair_between_neighbours()
        self.pair_corrected()
        self.pair_between_neighbours()
        return bool(self.key) or self.has_paired_half

    def pair_identical(self, among: Mask) -> None:
        """Pair the rows with the same cells, first those that have not moved."""
        old, new = self._keys(self._cells)
        rows = self._unpaired(among & (self._places < len(new)))
        rows = rows[self._free[self._places[rows]] & (old[rows] == new[self._places[rows]])]
        self._link(rows, self._places[rows])
        self._pair(self._unpaired(among), old, new)

    def pair_by_id(self) -> None:
        for key in self._possible_keys():
            old, new = self._keys(key)
            rows, others = np.flatnonzero(key[0].old != BLANK), np.flatnonzero(~self.deleted)
            ours, theirs = _equal(old[rows], new[others], _once_each)
            rows, others = rows[ours], others[theirs]
            rest = [each for each in self._cells if each not in key]
            left = (self.partners[rows] == ABSENT) & self._free[others]
            if self._is_renumbered(key[0], rows[left], others[left]):
                self._cells.remove(key[0])
                self.pair_identical(self._intact)
            elif len(rows) and not _agreement(rest, rows, others) < _SAME_CASES:
                self._link(rows[left], others[left])
                self.key = tuple(each.name for each in key)
                return

    def pair_between_neighbours(self) -> None:
        """A changed row is itself if it lies as before between the same rows, and most of its cells agree."""
        unnamed = self._places != ABSENT
        for each in self._cells:
            if each.name in self.key[:1]:
                unnamed &= each.corrected | (each.old == BLANK)
        rows = self._unpaired(unnamed)
        found, others = self._between_neighbours(self._places[rows])
        rows = rows[found]
        compared = sum((~each.corrected[rows]).astype(int) for each in self._cells)
        differing = sum(~each.corrected[rows] & (each.old[rows] != each.new[others]) for each in self._cells)
        alike = (2 * differing < compared) | (differing <= 1)
        if self.has_paired_half or (
            changes.file_length(self._old) == self._new.rows
            and _agreement(self._cells, rows, others) >= _SAME_CASES
        ):
            self._link(rows[alike], others[alike])

    def pair_corrected(self) -> None:
        """The new file may have taken over what was typed. Otherwise the untouched cells decide."""
        self._pair(self._unpaired(~self._intact), *self._keys(self._cells))
        rows = self._unpaired(~self._intact & (self._places != ABSENT))
        patterns = checksums.of_rows(
            (each.corrected[rows].astype(np.uint64) for each in self._cells), len(rows)
        )
        distinct, counts = np.unique_counts(patterns)
        for pattern in distinct[np.argsort(-counts, kind="stable")[:_MOST_PATTERNS]]:
            alike = rows[patterns == pattern]
            untouched = [each for each in self._cells if not each.corrected[alike[0]]]
            if 2 * len(untouched) >= len(self._cells) and self._free.any():
                self._pair(alike, *self._keys(untouched), np.equal)

    def find_deleted(self) -> None:
        """Find the deleted rows by their places, which is all that is left of them."""
        if self.has_paired_half:
            self._delete(self._between_neighbours(changes.deleted_rows(self._old))[1])

    def _between_neighbours(self, wanted: Indices) -> tuple[Indices, Indices]:
        """Which of the old file's rows have a free row at their place between paired ones, and that row."""
        length, paired = changes.file_length(self._old), (self._places != ABSENT) & (self.partners != ABSENT)
        places = self._places[paired]
        shifts = np.concatenate(([0], self.partners[paired] - places, [self._new.rows - length]))
        above = np.searchsorted(places, wanted)
        found = np.flatnonzero(shifts[above] == shifts[above + 1])
        others = (wanted + shifts[above])[found]
        return found[self._free[others]], others[self._free[others]]

    def _possible_keys(self) -> Iterator[list[_Cells]]:
        old, subjects = self._old, subject_names(self._old)
        for each in sorted(self._cells, key=lambda each: each.name not in subjects):
            if each.name in subjects or is_identifier(old[each.name], old):
                keys = [[each], *([each, other] for other in self._cells if other is not each)]
                filled = each.old != BLANK
                for key in keys if filled.any() else ():
                    if (np.diff(np.sort(self._keys(key)[0][filled])) == 0).sum() <= _REPEATS * filled.sum():
                        yield key
                        break

    def _is_renumbered(self, key: _Cells, rows: Indices, others: Indices) -> bool:
        """Whether the column counts the new file's rows, and these ones are there under other numbers."""
        rest = [each for each in self._cells if each is not key]
        if not (len(rows) and rest and (np.diff(self._new[self._names[key.name]].numbers) == 1).all()):
            return False
        old, new = self._keys(rest)
        unique = _equal(old, new, _once_each)[0]
        # Where rows are often alike, only many of them can tell.
        many = len(rows) >= 10 and _agreement(rest, rows, others) < _SAME_CASES
        moved = np.isin(old[rows], new[self._free]) & (many | np.isin(rows, unique))
        return bool(2 * moved.sum() >= len(rows))

    def _keys(self, cells: Sequence[_Cells]) -> tuple[Checksums, Checksums]:
        return (
            checksums.of_rows((each.old for each in cells), self._old.rows),
            checksums.of_rows((each.new for each in cells), self._new.rows),
        )

    def _unpaired(self, among: Mask) -> Indices:
        return np.flatnonzero(among & (self.partners == ABSENT))

    def _pair(self, rows: Indices, old: Checksums, new: Checksums, counts: _Counts | None = None) -> None:
        others = np.flatnonzero(self._free)
        ours, theirs = _equal(old[rows], new[others], counts)
        self._link(rows[ours], others[theirs])

    def _link(self, rows: Indices, others: Indices) -> None:
        self.partners[rows], self._free[others] = others, False

    def _delete(self, others: Indices) -> None:
        self.deleted[others], self._free[others] = True, False


def _equal(old: Checksums, new: Checksums, counts: _Counts | None = None) -> tuple[Indices, Indices]:
    """The positions of equal keys, the first with the first and so on.

    `counts` can refuse a key by how often it occurs on either side.
    """
    from pandas import factorize  # pandas is slow to import

    codes, keys = factorize(np.concatenate((old, new)))
    sides = codes[: len(old)], codes[len(old) :]
    ours, theirs = (np.bincount(side, minlength=len(keys)) for side in sides)
    pairs = np.minimum(ours, theirs) * (counts(ours, theirs) if counts else 1)

    def first(side: Indices, count: Indices) -> Indices:
        order = np.argsort(side, kind="stable")
        rank = np.arange(len(side)) - (np.cumsum(count) - count)[side[order]]
        return order[rank < pairs[side[order]]]

    return first(sides[0], ours), first(sides[1], theirs)


def _once_each(ours: Indices, theirs: Indices) -> Mask:
    return np.asarray((ours == 1) & (theirs == 1))


def _agreement(cells: Iterable[_Cells], rows: Indices, others: Indices) -> float:
    kept = ((each, ~each.corrected[rows]) for each in cells)
    return checksums.agreement((each.old[rows[own]], each.new[others[own]]) for each, own in kept)
