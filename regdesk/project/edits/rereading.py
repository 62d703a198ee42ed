"""A project with other data, or with its file read again, and what work that would cost."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import numpy as np

from regdesk.data import changes
from regdesk.data.comparison import Comparison, compare
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset
from regdesk.data.edits import renamed, unique_name
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.merging import merge_tables
from regdesk.data.readers import read
from regdesk.data.source import Note
from regdesk.data.transfer import counted_as, own_settings, with_formulas_of
from regdesk.errors import InputError
from regdesk.i18n import _, listed, ngettext
from regdesk.progress import Progress, unwatched
from regdesk.project.edits import data_edits, differences, references
from regdesk.project.edits.consequences import losses_without
from regdesk.project.edits.validation_edits import validated_as, without_validation
from regdesk.project.specification import Project


@dataclass(frozen=True)
class Replacement:
    """The project with the new data, and lines on the work that is lost, on the changes and on what is kept.

    `uncorrected` has the file's own cells and rows, if `project` does not. `unsure` is whether a correction
    may cover a value that the file has changed.
    """

    project: Project
    losses: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    uncorrected: Project | None = None
    unsure: bool = False

    @property
    def sections(self) -> dict[str, tuple[str, ...]]:
        """The lines under their headings."""
        sections = {
            _("What is lost"): self.losses,
            _("What changes"): self.changes,
            _("What is kept"): self.kept,
        }
        return {heading: lines for heading, lines in sections.items() if lines}


def earlier_file(project: Project, new: Path, progress: Progress = unwatched) -> Dataset | None:
    """The project's data file, if there are edits to check against it and it is not the new one."""
    source = project.data.source
    with suppress(InputError, OSError, ValueError):
        if changes.has_edited_rows(project.data) and not new.samefile(source.path):
            return read(Path(source.path), source.options, progress)
    return None


def replace_data(
    project: Project, data: Dataset, old_file: Dataset | None = None, *, corrected: bool = True
) -> Replacement:
    """The same analysis of other data, which must have every column of the models and the tables.

    Unless `corrected`, typed cells and added or deleted rows are given up.
    """
    old, found = project.data, compare(project.data, data, old_file)
    if (aside := project.validation) and (aside.file is not None or aside.column in found.removed_columns):
        return _validated_again(project, lambda bare: replace_data(bare, data, old_file, corrected=corrected))
    used = (
        *project.used_columns,
        *(name for model in project.models for name in model.queries.subgroups),
        *filter(None, (project.table.by, project.table.response, *project.table.variables)),
        *(name for rule in project.conditions for name in columns_in(rule)),
        *(c.name for c in old.columns if c.counts),
    )
    removed = set(found.removed_columns)
    if absent := [old[name] for name in sources(old, used) if name in removed]:
        names = (f"{c.name} ({c.source_name})" if c.source_name else c.name for c in absent)
        message = _("The new data lack columns that the model uses: {names}.")
        raise InputError(message.format(names=listed(names, most=20)))
    return _replacement(project, found if corrected else found.without_corrections(), same_kinds=True)


def read_again(
    project: Project, data: Dataset, base: Dataset | None, old_file: Dataset | None = None
) -> Replacement:
    """The project with its own file read again.

    `data` is the project's file as it is now. Columns that it has lost leave the models.

    `base` is that file read with the project's options, if they were others and still serve.
    """
    if project.validation and project.validation.file is not None:
        return _validated_again(project, lambda bare: read_again(bare, data, base, old_file))
    table = _relabelled(project.data, old_file, base or data) if old_file else project.data
    found = compare(table, base or data, old_file)
    if base and not found.match.related and (direct := compare(table, data, old_file)).match.related:
        # The file has changed so that only the new options fit it.
        found, base = direct, None
    first = _replacement(project, found, same_kinds=False)
    if found.is_unchanged and table is project.data:
        first = replace(first, project=project)
    if base is None:
        return first
    ours, theirs = first.project, first.uncorrected if first.unsure else None
    if not (found.is_unchanged or project.data.source.changes.complete):
        # Only the user knows whether the differences were made here or in the file.
        ours, theirs = project, first.uncorrected or first.project
    second = reread(ours, base, data)
    return Replacement(
        second.project,
        losses=(*first.losses, *second.losses),
        changes=() if found.is_unchanged else first.changes,
        kept=first.kept if theirs else (),
        uncorrected=theirs and reread(theirs, base, data).project,
        unsure=first.unsure,
    )


def _validated_again(project: Project, replaced: Callable[[Project], Replacement]) -> Replacement:
    """The validation rows and their column are not the user's corrections, so they stand aside meanwhile."""
    found = replaced(bare := without_validation(project))
    if found.project is bare:
        return replace(found, project=project)
    uncorrected = found.uncorrected and validated_as(found.uncorrected, project)
    return replace(found, project=validated_as(found.project, project), uncorrected=uncorrected)


def _relabelled(table: Dataset, old_file: Dataset, file: Dataset) -> Dataset:
    """The table without the labels and missing codes that came from the file, where that now has others."""
    codebook = attrgetter("labels", "missing_codes", "description")
    columns, before = changes.file_columns(table), changes.file_columns(old_file)
    relabelled = [
        _with_labels_of(file[name], before[name], column)
        for name, column in columns.items()
        if name in before and name in file and codebook(before[name]) != codebook(file[name])
    ]
    return table.with_columns(relabelled) if relabelled else table


def _with_labels_of(new: Column, base: Column, ours: Column) -> Column:
    """Our column with the new file's value labels in place of the old. Merged spellings stay."""
    own = own_settings(base, ours)
    merged = {cell: label for cell, label in ours.labels.items() if label in base.texts}
    filed = {cell: label for cell, label in new.labels.items() if label not in new.texts}
    taken = {cell: label for cell, label in filed.items() if ours.labels.get(cell) == base.labels.get(cell)}
    return replace(own, labels={**merged, **taken, **own.labels})


def _respelled(project: Project, before: Dataset) -> Project:
    """The project with each level whose spelling the new data lack renamed to theirs."""
    for new in (column for column in project.data.columns if column.labels and column.name in before):
        old = before[new.name]
        removed = set(old.texts).difference(new.texts)
        fresh = set(new.texts).difference(old.texts, old.labels)
        names = {level: cell for cell, level in new.labels.items() if level in removed and cell in fresh}
        if labels := {cell: names[level] for cell, level in new.labels.items() if level in names}:
            project = data_edits.set_labels(project, new.name, labels)
    return project


def _replacement(project: Project, found: Comparison, same_kinds: bool) -> Replacement:
    new = _carried(project, found, same_kinds)
    excluded = np.array(sorted(project.excluded), np.intp)
    is_removed = np.isin(excluded, found.removed_rows)
    removed = project.data.by_name.keys() - new.data.by_name.keys()
    differing = [*differences.in_the_file(found), *differences.levels_changed(project, new)]
    if found.old.rows != new.data.rows:
        length = _("The number of rows goes from {old:,} to {new:,}.")
        differing.insert(0, length.format(old=found.old.rows, new=new.data.rows))
    losses = [*differences.lost(found, excluded[is_removed])]
    if formulas := [name for name in project.data.formulas if name in removed]:
        losses.append(
            _("These variables can no longer be computed: {names}.").format(names=listed(formulas, 8))
        )
    uncorrected = None
    if found.has_corrections:
        uncorrected = _respelled(_carried(project, found.without_corrections(), same_kinds), project.data)
    return Replacement(
        _respelled(new, project.data),
        losses=(*losses, *losses_without(project, removed), *differences.levels_lost(project, new)),
        changes=tuple(differing),
        kept=tuple(differences.kept(found, excluded[~is_removed])),
        uncorrected=uncorrected,
        unsure=found.is_unsure,
    )


def _carried(project: Project, found: Comparison, same_kinds: bool) -> Project:
    """The project with the new table.

    A note counts the exclusions whose rows are gone, so that the report tells of them too.
    """
    old = project.data
    data, rows = found.table(same_kinds)
    data = with_formulas_of(old, counted_as(data, old))
    excluded = data_edits.excluded_among(project, rows)
    if dropped := len(project.excluded) - len(excluded):
        notes = (*data.source.notes, Note("exclusions_dropped", {"count": dropped}))
        data = replace(data, source=replace(data.source, notes=notes))
    removed = old.by_name.keys() - data.by_name.keys()
    project = references.renamed(project, lambda name: None if name in removed else name)
    return data_edits.with_edited_cells(project, data, excluded)


def reread(project: Project, base: Dataset, data: Dataset) -> Replacement:
    """`base` is the file read with the project's options, and `data` with the new ones."""
    old = project.data
    merged = merge_tables(base, replace(old, columns=tuple(c for c in old.columns if not c.formula)), data)
    names, typed = dict(merged.names), merged.data.by_name.keys()
    names |= {
        name: unique_name(name, typed)
        for name in old.formulas
        if names.keys() >= set(sources(old, [name])) - old.formulas.keys()
    }
    removed = old.by_name.keys() - names.keys()
    ours = Dataset(tuple(replace(old[name], name=new) for name, new in names.items()))
    followed = replace(
        references.renamed(project, names.get),
        data=references.formulas_renamed(ours, names.get),
        new_cases=project.new_cases and renamed(project.new_cases, names),
    )
    excluded = data_edits.excluded_among(project, merged.rows)
    losses = []
    if count := merged.lost_rows:
        message = ngettext(
            "Your changes to {count} row will be lost.", "Your changes to {count} rows will be lost.", count
        )
        losses.append(message.format(count=count))
    if count := len(project.excluded) - len(excluded):
        message = ngettext(
            "The exclusion of {count} row will be forgotten.",
            "The exclusion of {count} rows will be forgotten.",
            count,
        )
        losses.append(message.format(count=count))
    if lost := (*merged.lost_columns, *(name for name in old.formulas if name in removed)):
        message = _("Your changes to these columns will be lost: {names}.")
        losses.append(message.format(names=listed(lost, most=8)))
    losses += losses_without(project, removed)
    whole = with_formulas_of(followed.data, counted_as(merged.data, followed.data))
    return Replacement(data_edits.with_edited_cells(followed, whole, excluded), tuple(losses))
