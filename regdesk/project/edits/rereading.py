"""A project with other data, or with its file read in another way, and what work that would cost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from regdesk.data.computed import sources
from regdesk.data.dataset import Dataset, Kind, Note
from regdesk.data.edits import renamed, unique_name
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.merging import merge_tables
from regdesk.data.transfer import counted_as, same_cases, understood_as, with_formulas_of
from regdesk.errors import InputError
from regdesk.i18n import _, listed, ngettext
from regdesk.project.edits import data_edits, formula_edits, references
from regdesk.project.specification import Project


@dataclass(frozen=True)
class Reread:
    """`edited` is whether the table differed from its file, and `losses` has a sentence for each loss."""

    project: Project
    edited: bool
    losses: tuple[str, ...] = ()


def with_new_data(project: Project, data: Dataset) -> Project:
    """The same analysis of other data, which must have every column of the models and the tables."""
    old = project.data
    rules = [rule for model in project.models for rule in project.rules_of(model.spec)]
    used = (
        *project.used_columns,
        *(name for model in project.models for name in model.queries.subgroups),
        *filter(None, (project.table.by, project.table.response, *project.table.variables)),
        *(name for rule in rules for name in columns_in(rule)),
        *(c.name for c in old.columns if c.counts),
    )
    if absent := [name for name in sources(old, used) if name not in data and name not in old.formulas]:
        message = _("The new data lack columns that the model uses: {names}.")
        raise InputError(message.format(names=listed(absent, most=20)))
    return _carried(project, data, {column.name: column.kind for column in project.data.columns})


def with_reread_data(project: Project, data: Dataset) -> Project:
    """The file as it is now, in place of the corrected table. Columns that are gone leave the model.

    Kinds are inferred afresh, since they may be what was misread. Only numbers made a factor stay one.
    """
    coded = [c.name for c in project.data.columns if c.kind is Kind.FACTOR and c.text_codes is None]
    carried = _carried(project, data, dict.fromkeys(coded, Kind.FACTOR))
    return data_edits.with_edited_cells(
        replace(carried, data=project.data, excluded=project.excluded), carried.data, carried.excluded
    )


def _carried(project: Project, data: Dataset, kinds: Mapping[str, Kind]) -> Project:
    """Exclusions stay only on the very same cases, and a note counts the others."""
    old = project.data
    columns = tuple(
        understood_as(new, old[new.name], kinds.get(new.name, new.kind)) if new.name in old else new
        for new in data.columns
        if new.name not in old.formulas
    )
    data = with_formulas_of(old, counted_as(replace(data, columns=columns), old))
    excluded = same_cases(old, data, project.excluded)
    if dropped := len(project.excluded) - len(excluded):
        notes = (*data.source.notes, Note("exclusions_dropped", {"count": dropped}))
        data = replace(data, source=replace(data.source, notes=notes))
    gone = old.by_name.keys() - data.by_name.keys()
    project = references.renamed(project, lambda name: None if name in gone else name)
    return data_edits.with_data(project, data, excluded)


def reread(project: Project, base: Dataset, data: Dataset) -> Reread:
    """`base` is the file read with the project's options, and `data` with the new ones."""
    old = project.data
    merged = merge_tables(base, replace(old, columns=tuple(c for c in old.columns if not c.formula)), data)
    if data is base:
        return Reread(project, merged.edited)
    names, typed = dict(merged.names), merged.data.by_name.keys()
    names |= {
        name: unique_name(name, typed)
        for name in old.formulas
        if names.keys() >= set(sources(old, [name])) - old.formulas.keys()
    }
    gone = old.by_name.keys() - names.keys()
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
    if lost := (*merged.lost_columns, *(name for name in old.formulas if name in gone)):
        message = _("Your changes to these columns will be lost: {names}.")
        losses.append(message.format(names=listed(lost, most=8)))
    if terms := [name for name in project.used_columns if name in gone]:
        losses.append(_("These variables will leave the model: {names}.").format(names=listed(terms, most=8)))
    if rules := formula_edits.rules_naming(project, gone):
        losses.append(_("These rules will be dropped: {rules}.").format(rules=listed(rules, most=8)))
    whole = with_formulas_of(followed.data, counted_as(merged.data, followed.data))
    return Reread(data_edits.with_edited_cells(followed, whole, excluded), merged.edited, tuple(losses))
