"""A project whose data file is read in another way, and what of the user's work that would cost."""

from dataclasses import dataclass, replace

from regdesk.data.computed import sources
from regdesk.data.dataset import Dataset
from regdesk.data.edits import renamed, unique_name
from regdesk.data.merging import merge_tables
from regdesk.data.transfer import counted_as, with_formulas_of
from regdesk.i18n import _, listed, ngettext
from regdesk.project.edits import data_edits, formula_edits, references
from regdesk.project.specification import Project


@dataclass(frozen=True)
class Reread:
    """`edited` is whether the table differed from its file, and `losses` has a sentence for each loss."""

    project: Project
    edited: bool
    losses: tuple[str, ...] = ()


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
