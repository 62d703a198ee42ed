"""Edits of a project's data that keep its specification and exclusions true.

Each returns the project itself when nothing changes, so that it makes no step to undo.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.data import changes, levels, pruning
from regdesk.data import edits as table
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits import references
from regdesk.project.specification import Project


def empty_project() -> Project:
    return Project(Dataset(()))


def set_cells(project: Project, rows: Indices, cells: Mapping[int, Sequence[str]]) -> Project:
    """Enter texts in these rows, by column position: one for each row, or one for them all.

    The table grows to hold them.
    """
    if not len(rows) or not cells:
        return project
    data = table.grown(project.data, int(rows.max()) + 1, max(cells) + 1)
    columns = list(data.columns)
    require_typed(columns[position] for position in cells)
    for position, texts in cells.items():
        columns[position] = table.set_cells(columns[position], rows, texts)
    if tuple(columns) == data.columns:
        return project
    return with_edited_cells(project, replace(data, columns=tuple(columns)))


def clear_cells(project: Project, rows: Indices, names: Iterable[str]) -> Project:
    """Computed cells among them follow those that they come from."""
    columns = [project.data[name] for name in names]
    if not (typed := [column for column in columns if not column.formula]):
        require_typed(columns)
    cleared = with_columns(project, *(table.clear_cells(column, rows) for column in typed))
    return project if cleared is project else with_edited_cells(project, cleared.data)


def with_edited_cells(project: Project, data: Dataset, excluded: frozenset[int] | None = None) -> Project:
    """Nothing in the project goes on quoting a cell that was deleted or overwritten.

    `excluded` is given where the rows have moved, and then `data` must have its changes recorded.
    """
    before = project.data
    if excluded is None:
        data = changes.with_corrections(before, data)
    edited = {c.name: c for c in data.columns if before.by_name.get(c.name, c) is not c and not c.formula}
    pruned = {name: pruning.pruned(before[name], column) for name, column in edited.items()}
    data = data.with_columns(pruned.values())
    project = with_data(project, pruning.without_stale_notes(before, data), excluded)
    for name, column in pruned.items():
        project = _without_lost_levels(project, before[name], column)
    return project


def mark_missing(project: Project, name: str, row: int) -> Project:
    """Declare this cell's text missing throughout its column. The text itself stays."""
    column = project.data[name]
    return set_missing_codes(project, name, {*column.missing_codes, column.cell(row)})


def mark_strays_missing(project: Project, name: str) -> Project:
    column = project.data[name]
    return set_missing_codes(project, name, {*column.missing_codes, *map(column.cell, column.strays)})


def insert_rows(project: Project, position: int, count: int) -> Project:
    data = project.data
    data = table.insert_rows(data, position, count) if data.columns else table.grown(data, count, 1)
    excluded = frozenset(row + count if row >= position else row for row in project.excluded)
    return replace(project, data=data, excluded=excluded)


def delete_rows(project: Project, rows: Indices) -> Project:
    if not len(rows):
        return project
    kept = np.delete(np.arange(project.data.rows), rows)
    data = changes.with_rows_deleted(project.data, rows, table.take_rows(project.data, kept))
    return with_edited_cells(project, data, excluded_among(project, kept))


def excluded_among(project: Project, rows: Indices) -> frozenset[int]:
    """The exclusions, renumbered for a table of these rows."""
    return frozenset(np.flatnonzero(np.isin(rows, list(project.excluded))).tolist())


def exclude_rows(project: Project, rows: Iterable[int]) -> Project:
    chosen = frozenset(map(int, rows))
    if outside := sorted(row + 1 for row in chosen if not 0 <= row < project.data.rows):
        message = _("There is no row {row}. The rows are numbered from 1 to {last}.")
        raise InputError(message.format(row=outside[0], last=project.data.rows))
    return project if chosen <= project.excluded else replace(project, excluded=project.excluded | chosen)


def include_rows(project: Project, rows: Iterable[int]) -> Project:
    excluded = project.excluded.difference(map(int, rows))
    return project if len(excluded) == len(project.excluded) else replace(project, excluded=excluded)


def add_columns(project: Project, columns: Mapping[str, Floats]) -> Project:
    """Append numeric columns. A name that is taken gets a number, and an infinite value is a gap."""
    data = project.data
    for name, values in columns.items():
        blank = table.blank_column(table.unique_name(name, data.by_name), data.rows)
        column = replace(blank, numbers=np.where(np.isinf(values), np.nan, values))
        data = table.insert_columns(data, len(data.columns), [column])
    return replace(project, data=data) if columns else project


def insert_column(project: Project, position: int) -> Project:
    data = project.data
    column = table.blank_column(next(table.default_names(data.by_name, len(data.columns))), data.rows)
    return replace(project, data=table.insert_columns(data, position, [column]))


def delete_columns(project: Project, names: Collection[str]) -> Project:
    columns = tuple(column for column in project.data.columns if column.name not in names)
    if len(columns) == len(project.data.columns):
        return project

    def unless_deleted(name: str) -> str | None:
        return None if name in names else name

    data = references.formulas_renamed(replace(project.data, columns=columns), unless_deleted)
    return replace(
        references.renamed(project, unless_deleted),
        data=changes.with_columns_deleted(project.data, pruning.with_notes_renamed(data, unless_deleted)),
        excluded=project.excluded if columns else frozenset(),
    )


def rename_column(project: Project, name: str, new_name: str) -> Project:
    if " ".join(new_name.split()) == name:
        return project
    return _with_names(project, {name: new_column_name(project.data, new_name)})


def new_column_name(data: Dataset, typed: str) -> str:
    name = " ".join(typed.split())
    if not name:
        raise InputError(_("A column needs a name."), field="name")
    if name in data:
        raise InputError(_("There is already a column named “{name}”.").format(name=name), field="name")
    return name


def name_columns(project: Project, names: Mapping[int, str]) -> Project:
    """Name columns by their positions, which may lie past the last. A name that is taken gets a number."""
    wanted = {position: " ".join(name.split()) for position, name in names.items() if name.strip()}
    data = table.grown(project.data, 0, max(wanted, default=-1) + 1)
    taken = {column.name for position, column in enumerate(data.columns) if position not in wanted}
    renames = {}
    for position, name in wanted.items():
        unique = table.unique_name(name, taken)
        taken.add(unique)
        if unique != data.columns[position].name:
            renames[data.columns[position].name] = unique
    if data is project.data and not renames:
        return project
    return _with_names(replace(project, data=data), renames)


def use_first_row_as_names(project: Project) -> Project:
    """For names that were typed as cells. A factor in which only numbers remain becomes numeric."""
    if not project.data.rows:
        return project
    typed = {position: c for position, c in enumerate(project.data.columns) if not c.formula}
    names = {position: column.cell(0) for position, column in typed.items()}
    worded = [c.name for c in typed.values() if c.kind is Kind.FACTOR and 0 in c.text_rows]
    project = delete_rows(project, np.array([0]))
    numeric = (levels.with_kind(project.data[name], Kind.NUMERIC) for name in worded)
    return name_columns(with_columns(project, *(c for c in numeric if not len(c.strays))), names)


def set_kind(project: Project, name: str, kind: Kind) -> Project:
    """Of a computed column, only numbers can be made a factor and back."""
    column = project.data[name]
    if column.formula and kind is not column.kind and (column.text_codes is not None or kind is Kind.DATE):
        raise InputError(_("The formula of {name} decides its kind.").format(name=name))
    return with_columns(project, levels.with_kind(column, kind))


def set_missing_codes(project: Project, name: str, codes: Iterable[str]) -> Project:
    return with_columns(project, levels.with_missing_codes(project.data[name], codes))


def set_labels(project: Project, name: str, labels: Mapping[str, str]) -> Project:
    """Name the levels of these cells. Cells of one name merge, and an empty name gives a cell its own."""
    old = project.data[name]
    new = levels.with_labels(old, labels)
    return project if new is old else references.labels_changed(with_columns(project, new), old, new)


def set_reference(project: Project, name: str, level: str | None) -> Project:
    return with_columns(project, levels.with_reference(project.data[name], level))


def set_real_values(project: Project, name: str, values: Iterable[str]) -> Project:
    return with_columns(project, levels.with_real_values(project.data[name], values))


def set_order(project: Project, name: str, order: Sequence[str]) -> Project:
    return with_columns(project, levels.with_order(project.data[name], order))


def with_columns(project: Project, *edited: Column) -> Project:
    """Each takes the place of the column of its name."""
    data = project.data.with_columns(edited)
    return project if data.columns == project.data.columns else with_data(project, data)


def with_data(project: Project, data: Dataset, excluded: frozenset[int] | None = None) -> Project:
    """The models follow any column whose kind has changed."""
    old, models = project.data, project.models
    for column in data.columns:
        if column.name in old and column.kind is not old[column.name].kind:
            models = tuple(
                references.after_kind_change(m, column.name, column.kind is Kind.NUMERIC) for m in models
            )
    return replace(
        project, data=data, models=models, excluded=project.excluded if excluded is None else excluded
    )


def _without_lost_levels(project: Project, old: Column, new: Column) -> Project:
    """A typed level follows its spelling, and goes if it has no cases left."""
    if not old.kind is new.kind is Kind.FACTOR:
        return project
    return references.levels_renamed(
        project, old.name, lambda text: levels.find_level(new, text) if levels.find_level(old, text) else text
    )


def require_typed(columns: Iterable[Column]) -> None:
    """Refuse to edit the cells of a computed column."""
    if computed := next((column for column in columns if column.formula), None):
        message = _("{name} is computed from a formula. Change the formula, or the cells that it uses.")
        raise InputError(message.format(name=computed.name))


def _with_names(project: Project, names: Mapping[str, str]) -> Project:
    def rename(name: str) -> str:
        return names.get(name, name)

    cases = project.new_cases and table.renamed(project.new_cases, names)
    data = references.formulas_renamed(table.renamed(project.data, names), rename)
    data = pruning.with_notes_renamed(data, rename)
    return replace(references.renamed(project, rename), data=data, new_cases=cases)
