"""A table beside a new data file: what differs, and the new table with the user's edits on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Indices
from regdesk.data import changes, checksums, column_matching, edits
from regdesk.data.alignment import ABSENT
from regdesk.data.changes import ADDED, file_name, named
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.levels import with_kind
from regdesk.data.row_matching import RowMatch, match_rows
from regdesk.data.source import Source
from regdesk.data.transfer import all_written_as, edited_from, levelled_as, understood_as, written_as


@dataclass(frozen=True)
class DifferingCells:
    """The table's rows in which a column differs from the new file.

    The file has `changed` some that the user left alone, and `overruled` some that the user typed. The other
    typed cells stay `corrected`.
    """

    changed: Indices
    overruled: Indices
    corrected: Indices


@dataclass(frozen=True)
class Comparison:
    """A table beside a new data file, with their rows and columns paired.

    `names` holds the new file's names for the table's columns, and `cells` goes by the table's.

    Only if the `old_file_known` can a correction be told from a cell that the file has changed as well.
    """

    old: Dataset
    new: Dataset
    names: Mapping[str, str]
    match: RowMatch
    cells: Mapping[str, DifferingCells]
    old_file_known: bool
    keeps_edits: bool = True

    @property
    def added_rows(self) -> Indices:
        """The new file's rows that the table lacks."""
        known = np.append(self.match.partners, self.match.deleted)
        return np.flatnonzero(~np.isin(np.arange(self.new.rows), known))

    @property
    def typed_rows(self) -> Indices:
        """The rows that the user has added and the new file lacks. They do not join another study's."""
        stay = self.keeps_edits and self.match.related
        rows = np.array(sorted(self.old.source.changes.added_rows if stay else ()), np.intp)
        return np.extract(self.match.partners[rows] == ABSENT, rows)

    @property
    def removed_rows(self) -> Indices:
        return np.setdiff1d(np.flatnonzero(self.match.partners == ABSENT), self.typed_rows)

    @property
    def own_columns(self) -> list[str]:
        """The columns that the user has added, and that stay."""
        own = (c.name for c in self.old.columns if c.source_name == ADDED and not c.formula)
        return [name for name in own if name not in self.names and self.match.related]

    @property
    def added_columns(self) -> list[str]:
        taken, deleted = {*self.names.values(), *self.old.formulas}, self.old.source.changes.deleted_columns
        return [n for n in self.new.by_name if n not in taken and checksums.of_name(n) not in deleted]

    @property
    def removed_columns(self) -> list[str]:
        staying = {*self.names, *self.own_columns, *self.old.formulas}
        return [name for name in self.old.by_name if name not in staying]

    @property
    def has_corrections(self) -> bool:
        """Whether any typed cell, added row or deleted row stands against the new file."""
        return self._covers_file or len(self.typed_rows) > 0

    @property
    def is_unsure(self) -> bool:
        """Whether a correction or a deletion may cover something that is new in the file."""
        return self._covers_file and not self.old_file_known

    @property
    def _covers_file(self) -> bool:
        return len(self.match.deleted) > 0 or any(len(cells.corrected) for cells in self.cells.values())

    @property
    def is_unchanged(self) -> bool:
        """Whether the new file, with the user's edits, would give the table as it is."""
        partners = self.match.partners[self.match.partners != ABSENT]
        return not (
            self.added_columns
            or self.removed_columns
            or len(self.added_rows)
            or len(self.removed_rows)
            or (np.diff(partners) < 0).any()
            or any(len(cells.changed) or len(cells.overruled) for cells in self.cells.values())
        )

    def without_corrections(self) -> "Comparison":
        """The comparison with the file's own cells and rows in place of those typed or deleted."""
        none = np.empty(0, np.intp)
        cells = {
            name: DifferingCells(each.changed, np.union1d(each.overruled, each.corrected), none)
            for name, each in self.cells.items()
        }
        return replace(self, cells=cells, match=replace(self.match, deleted=none), keeps_edits=False)

    def table(self, same_kinds: bool) -> tuple[Dataset, Indices]:
        """The new table without computed columns, and each row's position in the old one, else ABSENT.

        Without `same_kinds`, a column that the file has changed may get another kind.
        """
        ours, theirs = self._rows()
        old, new = edits.take_rows(self.old, ours), edits.take_rows(self.new, theirs)
        our_names, added = {new: old for old, new in self.names.items()}, set(self.added_columns)
        columns: dict[str, Column] = {}
        for column in new.columns:
            if name := our_names.get(column.name):
                mine, cells = self.old[name], self.cells[name]
                changed = len(cells.changed) > 0 or not self.match.related
                kind = mine.kind if same_kinds or not changed else _kind_afresh(mine, column)
                kind = column.kind if edits.is_blank(mine) else kind
                typed = np.flatnonzero((theirs == ABSENT) | np.isin(ours, cells.corrected))
                merged = edits.copy_cells(with_kind(column, kind), typed, old[name])
                merged = levelled_as(merged, mine, takes_codebook=not same_kinds)
                columns[name] = named(understood_as(merged, mine, kind), name, column.name)
            elif column.name in added:
                name = edits.unique_name(column.name, {*columns, *self.old.by_name})
                columns[name] = named(column, name, column.name)
        table = Dataset((*columns.values(), *(old[name] for name in self.own_columns)))
        return edited_from(self.new, table, theirs), ours

    def _rows(self) -> tuple[Indices, Indices]:
        """Each new row's position in the table and in the file. A typed row stays below the same row."""
        partners, paired = self.match.partners, np.flatnonzero(self.match.partners != ABSENT)
        ours, theirs = np.full(self.new.rows, ABSENT), np.arange(self.new.rows)
        ours[partners[paired]] = paired
        typed = self.typed_rows
        places = np.append(0, partners[paired] + 1)[np.searchsorted(paired, typed)]
        ours, theirs = np.insert(ours, places, typed), np.insert(theirs, places, ABSENT)
        kept = ~np.isin(theirs, self.match.deleted)
        return ours[kept], theirs[kept]


def compare(old: Dataset, new: Dataset, old_file: Dataset | None = None) -> Comparison:
    """Pair a table with a new file. `old_file` is used only if the table was read from it."""
    typed = [column for column in old.columns if not column.formula]
    before = _as_read(old, old_file) if old_file and changes.has_edited_rows(old) else None

    def matched(names: Mapping[str, str]) -> RowMatch:
        shared = {ours: theirs for ours, theirs in names.items() if file_name(old[ours])} or names
        return match_rows(old, new, shared, before)

    names = column_matching.by_name(typed, new)
    new = all_written_as(new, old, names)
    match = matched(names)
    # With too few names in common to pair the rows, the columns may still stand in their old order.
    in_order = dict(zip((column.name for column in typed if file_name(column)), new.by_name, strict=False))
    trial = match if match.related or in_order == names else matched(in_order)
    if found := _renamed_columns(old, new, names, trial):
        names = {ours: theirs for ours, theirs in names.items() if theirs not in found.values()} | found
        new = all_written_as(new, old, found)
        match = matched(names)
    rows, places = np.flatnonzero(match.partners != ABSENT), changes.file_rows(old)
    marked = changes.corrected_cells(old)

    def differing(ours: Column, theirs: Column) -> DifferingCells:
        mine, filed = checksums.of_versions(ours, theirs)
        differ = rows[mine[rows] != filed[match.partners[rows]]]
        is_own = ((places[differ] == ABSENT) | (not file_name(ours))) & (mine[differ] != checksums.BLANK)
        is_corrected = marked[ours.name][differ] if ours.name in marked else np.zeros(len(differ), bool)
        stands = is_corrected
        if before and is_corrected.any():
            was, filed = checksums.of_versions(before[ours.name], theirs)
            stands = is_corrected & (was[places[differ]] == filed[match.partners[differ]])
        is_typed = is_own | is_corrected
        return DifferingCells(differ[~is_typed], differ[is_typed & ~stands], differ[stands])

    cells = {c.name: differing(c, new[names[c.name]]) for c in typed if c.name in names}
    return Comparison(old, new, names, match, cells, before is not None)


def _kind_afresh(old: Column, new: Column) -> Kind:
    """The file's, unless the user may have chosen the old one and it still fits."""
    if old.kind is Kind.NUMERIC:
        return new.kind if len(with_kind(new, old.kind).strays) and not old.texts else old.kind
    return new.kind if old.texts else old.kind


def _as_read(table: Dataset, file: Dataset) -> Dataset | None:
    """The file's cells under the table's names, or None if they differ where the user has typed nothing."""
    ours, theirs = changes.file_columns(table), changes.file_columns(file)
    if file.rows != changes.file_length(table) or not ours.keys() <= theirs.keys():
        return None
    theirs = {name: written_as(theirs[name], column) for name, column in ours.items()}
    places, corrected = changes.file_rows(table), changes.corrected_cells(table)
    for name, column in ours.items():
        rows = np.flatnonzero((places != ABSENT) & ~corrected.get(column.name, np.False_))
        mine, filed = checksums.of_versions(column, theirs[name])
        if (mine[rows] != filed[places[rows]]).any():
            return None
    columns = (replace(theirs[name], name=column.name) for name, column in ours.items())
    return Dataset(tuple(columns), Source(notes=table.source.notes))


def _renamed_columns(old: Dataset, new: Dataset, names: Mapping[str, str], match: RowMatch) -> dict[str, str]:
    """Columns that only their cells can pair: the file has renamed them, or the record of it is lacking."""
    rows = np.flatnonzero(match.partners != ABSENT) if match.related else np.arange(min(old.rows, new.rows))
    partners = match.partners[rows] if match.related else rows
    if not old.source.changes.complete:
        # Names may have been swapped.
        names = {
            a: b for a, b in names.items() if column_matching.by_cells([old[a]], [new[b]], rows, partners)
        }
    ours = [column for column in changes.file_columns(old).values() if column.name not in names]
    taken, deleted = set(names.values()), old.source.changes.deleted_columns
    theirs = [c for c in new.columns if c.name not in taken and checksums.of_name(c.name) not in deleted]
    return column_matching.by_cells(ours, theirs, rows, partners)
