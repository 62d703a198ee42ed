"""Carrying what the user said about one table over to another."""

from collections.abc import Mapping
from dataclasses import replace

from regdesk.arrays import Indices
from regdesk.data import changes, pruning
from regdesk.data.blanks import marked_answers, sole_answer, with_blanks
from regdesk.data.computed import sources, uncomputed
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.date_faults import with_date_order
from regdesk.data.edits import is_blank, with_counts
from regdesk.data.level_names import suggested_names
from regdesk.data.levels import find_level, with_kind
from regdesk.data.readers.inference.spellings import levels_joined


def written_as(new: Column, old: Column) -> Column:
    """The new column with the old one's order of dates and meaning of blanks, which rewrite its cells."""
    if old.date_order:
        return with_date_order(new, old.date_order)
    if old.blank and (sole_answer(alike := with_kind(new, old.kind)) or marked_answers(alike)):
        return with_blanks(alike, old.blank)
    return new


def all_written_as(new: Dataset, old: Dataset, names: Mapping[str, str]) -> Dataset:
    """`written_as` for each column. `names` holds the new table's names for the old one's."""
    return new.with_columns(written_as(new[theirs], old[ours]) for ours, theirs in names.items())


def levelled_as(new: Column, old: Column, takes_codebook: bool) -> Column:
    """The new column with each cell in the level that the old one has for it, or for another spelling.

    The new reading's own level names serve for the other cells. If it `takes_codebook`, the file's value
    labels for numbers and its missing codes count for all.
    """
    if is_blank(old):
        return new
    if old.kind is Kind.FACTOR and not takes_codebook:
        new = replace(new, missing_codes=new.missing_codes.difference(old.texts))
    labels = dict(new.labels)
    if old.texts or not takes_codebook or labels == suggested_names(new):
        known = pruning.held(old, labels) if old.labels or old.texts else labels.keys()
        labels = {cell: label for cell, label in labels.items() if cell not in known}
    if old.kind is new.kind is Kind.FACTOR and (old.labels or old.texts):
        levels = replace(new, labels={**labels, **old.labels}).factor.levels
        joined = levels_joined(old, set(levels).difference(old.factor.levels, old.missing_codes))
        labels = joined | {cell: joined.get(label, label) for cell, label in labels.items()}
    return replace(new, labels=labels)


def understood_as(new: Column, old: Column, kind: Kind) -> Column:
    """The new cells with the old column's missing codes, real values, labels, order and reference."""
    if is_blank(old):
        return new
    new = with_kind(new, old.kind if old.substitutes else kind)
    # A spelling that the new file merged into a level follows that level to the user's name for it.
    labels = {cell: old.labels.get(label, label) for cell, label in new.labels.items()}
    new = replace(
        new,
        missing_codes=(new.missing_codes | old.missing_codes) - old.real_values,
        real_values=old.real_values,
        labels={**labels, **old.labels},
        order=old.order,
        below_limit=old.below_limit,
        unit=new.unit if old.unit is None else old.unit,
        description=old.description or new.description,
        event_names=old.event_names,
    )
    return new if old.reference is None else replace(new, reference=find_level(new, old.reference))


def own_settings(base: Column, ours: Column) -> Column:
    """Our column without what the reader made of the file, which may be what was misread."""
    labels = {cell: label for cell, label in ours.labels.items() if base.labels.get(cell) != label}
    return replace(
        ours,
        labels=labels,
        missing_codes=ours.missing_codes - base.missing_codes,
        description="" if ours.description == base.description else ours.description,
        unit=None if ours.unit == base.unit else ours.unit,
    )


def counted_as(new: Dataset, old: Dataset) -> Dataset:
    """The user's choice of case counts, or of none, stands against the new file's own."""
    if new.counts and new.counts.name not in old and not old.counts:
        return new
    return with_counts(new, old.counts.name if old.counts else None)


def with_formulas_of(old: Dataset, new: Dataset) -> Dataset:
    """With the old table's computed columns, as far as they can be computed from the new one's."""
    known = new.by_name.keys() | old.formulas.keys()
    kept = (old[name] for name in old.formulas if known.issuperset(sources(old, [name])))
    columns = (uncomputed(column, new.rows) for column in kept)
    return replace(new, columns=(*new.columns, *columns))


def edited_from(file: Dataset, table: Dataset, rows: Indices) -> Dataset:
    """The table with the file's source, a record of how they differ, and nothing that quotes a lost cell.

    `rows` holds its rows' positions in the file, else ABSENT.
    """
    names = {name: column.name for name, column in changes.file_columns(table).items()}
    file = all_written_as(file, table, {ours: theirs for theirs, ours in names.items()})
    as_read = Dataset(tuple(replace(file[old], name=name) for old, name in names.items()))
    columns = (pruning.pruned(as_read[c.name], c) if c.name in as_read else c for c in table.columns)
    table = pruning.with_notes_renamed(Dataset(tuple(columns), file.source), names.get)
    return changes.compared_with(file, pruning.without_stale_notes(as_read, table), rows)
