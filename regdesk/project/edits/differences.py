"""Telling what new data change, and which of the user's work they cost. Rows go by the table's numbers."""

from collections.abc import Iterator, Mapping

import numpy as np

from regdesk.arrays import Indices
from regdesk.data import changes, checksums
from regdesk.data.comparison import Comparison
from regdesk.data.dataset import Blank, Column, Kind
from regdesk.data.formulas.evaluation import lacks_level
from regdesk.data.identifiers import is_private
from regdesk.data.levels import find_level
from regdesk.data.pruning import held
from regdesk.i18n import N_, _, listed, ngettext
from regdesk.project.specification import Project

_MOST_LISTED = 8
_MOST_CHANGES = 10
_MOST_CORRECTIONS = 200
_MOST_LEVELS = 20


def in_the_file(found: Comparison) -> Iterator[str]:
    if found.match.key:
        yield _("Rows were matched by {names}.").format(names=listed(found.match.key))
    elif found.match.related:
        yield _("With no ID to go by, rows were matched by their cells.")
    else:
        yield _("The file’s rows could not be matched with those of the table.")
    if found.match.related:
        yield from _counted(N_("Rows added: {count:,} (in the file: {rows})"), found.added_rows)
        yield from _counted(N_("Rows gone: {count:,} ({rows})"), found.removed_rows)
    changed = {name: cells.changed for name, cells in found.cells.items() if len(cells.changed)}
    if changed:
        yield from _counted(
            N_("Rows changed: {count:,} ({rows})"), np.unique(np.concatenate([*changed.values()]))
        )
        yield from _cells(found, changed, _MOST_CHANGES)
    if added := found.added_columns:
        yield _("Columns added: {names}").format(names=listed(added, _MOST_LISTED))
    for name, theirs in found.names.items():
        if theirs not in (name, changes.file_name(found.old[name])):
            yield _("{name} is the file’s column {other}, which has the same cells.").format(
                name=name, other=theirs
            )


def kept(found: Comparison, excluded: Indices) -> Iterator[str]:
    """Lines on the user's work that stays. `excluded` are the rows that stay so."""
    yield from _counted(N_("Rows that stay excluded: {count:,} ({rows})"), excluded)
    yield from _counted(N_("Rows that stay deleted: {count:,} (in the file: {rows})"), found.match.deleted)
    yield from _counted(N_("Rows that you added, which stay: {count:,} ({rows})"), found.typed_rows)
    corrected = {name: cells.corrected for name, cells in found.cells.items() if len(cells.corrected)}
    if corrected:
        yield _("Corrections that stay: {count:,}").format(count=sum(map(len, corrected.values())))
        yield from _cells(found, corrected, _MOST_CORRECTIONS)
    if found.is_unsure:
        yield _(
            "The earlier file is not at hand to compare with. Check that the new one has nothing newer in the"
            " cells that you corrected, or at the places of the rows that you deleted."
        )


def lost(found: Comparison, included: Indices) -> Iterator[str]:
    """Lines on the user's work that is lost. `included` are the excluded rows that the new file lacks."""
    old, record, removed = found.old, found.old.source.changes, found.removed_rows
    yield from _counted(N_("Excluded rows not found in the file: {count:,} ({rows})"), included)
    typed = np.any([changes.file_rows(old) < 0, *changes.corrected_cells(old).values()], axis=0)
    yield from _counted(
        N_("Rows that you edited, not found in the file: {count:,} ({rows})"), removed[typed[removed]]
    )
    overruled = {name: cells.overruled for name, cells in found.cells.items() if len(cells.overruled)}
    if overruled:
        message = _("Cells that you typed, which give way to the file’s values: {count:,}")
        yield message.format(count=sum(map(len, overruled.values())))
        yield from _cells(found, overruled, _MOST_CORRECTIONS)
    unfound = len(changes.deleted_rows(old)) - len(found.match.deleted)
    if unfound > 0 and not found.keeps_edits:
        yield _("Deleted rows that return if the file has them: {count:,}").format(count=unfound)
    elif unfound > 0 and len(found.added_rows) and not (found.old_file_known and found.match.key):
        message = _(
            "Deleted rows that may be back among the added ones: {count:,}. A project keeps nothing of a"
            " deleted row to know it by. Exclude a row to keep it out of later files too."
        )
        yield message.format(count=unfound)
    if names := found.removed_columns:
        yield _("Columns gone: {names}").format(names=listed(names, _MOST_LISTED))
    if (names := found.own_columns) and len(found.added_rows):
        message = _("Columns that you added are blank in the new rows: {names}")
        yield message.format(names=listed(names, _MOST_LISTED))
    if not record.complete and not found.is_unchanged:
        yield _(
            "An earlier version of RegDesk saved this project, with no record of the cells that you corrected"
            " or the rows that you deleted or added. Any such edits are among the changes, and the file’s"
            " values undo them."
        )


def levels_changed(before: Project, after: Project) -> Iterator[str]:
    for name, old, new in _factors(before, after):
        ours, theirs = old.factor.levels, new.factor.levels
        if max(len(ours), len(theirs)) <= _MOST_LEVELS:
            if added := [level for level in theirs if level not in ours]:
                yield _("Levels added to {name}: {levels}").format(name=name, levels=listed(added))
            if removed := [level for level in ours if level not in theirs]:
                yield _("Levels gone from {name}: {levels}").format(name=name, levels=listed(removed))


def levels_lost(before: Project, after: Project) -> Iterator[str]:
    """The settings that rested on a level, and values that no longer count."""
    for old in (column for column in before.data.columns if column.name in after.data):
        if codes := held(old, after.data[old.name].missing_codes - old.missing_codes):
            message = _("Now read as missing in {name}: {codes}")
            yield message.format(name=old.name, codes=listed(sorted(codes), _MOST_LISTED))
        if old.blank is Blank.NO and after.data[old.name].blank is None and after.data[old.name].empty.any():
            yield _("The blanks of {name} no longer stand for no, but are missing.").format(name=old.name)
    for formula in dict.fromkeys((*after.conditions, *after.data.formulas.values())):
        if (cause := lacks_level(formula, after.data)) and not lacks_level(formula, before.data):
            yield _("{formula} stays, but may no longer do what you meant. {cause}").format(
                formula=formula, cause=cause
            )
    predictors = {name for m in after.models for term in m.spec.predictors for name in term.columns}
    for name, old, new in _factors(before, after):
        was, now = (next(iter(c.references(c.factor.levels)), "") for c in (old, new))
        if name in predictors and was and now and find_level(new, was) != now:
            message = _("The reference level of {name} changes from {old} to {new}.")
            yield message.format(name=name, old=was, new=now)
    specs = (model.spec for model in after.models)
    events = (
        (s.event_column(after.data) or "", event) for s in specs for event in s.outcome_in(after.data).events
    )
    for name, event in dict.fromkeys(events):
        if name in after.data and not find_level(after.data[name], event):
            yield _("No row has the event {name} = {level} any more.").format(name=name, level=event)
    typed = [sum(len(m.queries.points) + len(m.queries.held) for m in p.models) for p in (before, after)]
    if typed[1] < typed[0]:
        yield _("Values that you typed for predictions are dropped where the data no longer have them.")


def _factors(before: Project, after: Project) -> Iterator[tuple[str, Column, Column]]:
    clusters = {model.spec.cluster for model in after.models}
    for name in after.used_columns:
        old, new = before.data[name], after.data[name]
        if old.kind is new.kind is Kind.FACTOR and name not in clusters and not is_private(new, after.data):
            yield name, old, new


def _counted(message: str, rows: Indices) -> Iterator[str]:
    if len(rows):
        yield _(message).format(count=len(rows), rows=_numbers(rows))


def _numbers(rows: Indices) -> str:
    first = listed([*(rows[:_MOST_LISTED] + 1).tolist(), *(["…"] if len(rows) > _MOST_LISTED else [])])
    return ngettext("row {rows}", "rows {rows}", len(rows)).format(rows=first)


def _cells(found: Comparison, cells: Mapping[str, Indices], most: int) -> Iterator[str]:
    """A line for each pair of values. The rarest come first, lest they hide among many replacements."""
    groups: list[tuple[str, Indices, str, str]] = []
    total, blank = 0, _("(blank)")
    for name, rows in cells.items():
        ours, theirs, partners = found.old[name], found.new[found.names[name]], found.match.partners[rows]
        versions = checksums.of_cells(ours)[rows], checksums.of_cells(theirs)[partners]
        pairs = checksums.of_rows(versions, len(rows))
        keys, firsts, counts = np.unique(pairs, return_index=True, return_counts=True)
        total += len(keys)
        for at in np.lexsort((firsts, counts))[:most]:
            mine, filed = ours.cell(rows[firsts[at]]), theirs.cell(partners[firsts[at]])
            groups.append((name, rows[pairs == keys[at]], mine or blank, filed or blank))
    private = {name for name in cells if is_private(found.old[name], found.old)}
    for name, rows, mine, filed in sorted(groups, key=lambda group: len(group[1]))[:most]:
        message = _("{name}, {rows}: {ours} in the table, {theirs} in the file")
        if name in private:
            message = _("{name}, {rows}: another value in the file")
        yield "    " + message.format(name=name, rows=_numbers(rows), ours=mine, theirs=filed)
    if total > most:
        yield "    " + _("and {count:,} more").format(count=total - most)
