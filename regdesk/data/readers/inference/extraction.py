"""From a grid of cells to a dataset: the header, the rows that are cases, and a note of each inference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.level_names import with_header_names
from regdesk.data.readers.grid import Cells, CellType, CellTypes, Grid
from regdesk.data.readers.inference.columns import infer_column
from regdesk.data.readers.inference.decimals import decimal_mark, evidence_in, hides_thousands, pooled
from regdesk.data.readers.inference.footnotes import count_footnotes
from regdesk.data.readers.inference.header import HeaderRows, TopRows, distinct, titles
from regdesk.data.readers.inference.ragged import align_names, check_row_lengths
from regdesk.data.readers.inference.summaries import summary_rows
from regdesk.data.readers.limits import check_size
from regdesk.data.source import Note, ReadOptions
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.progress import Progress

_MOST_SUMMARY_NOTES = 6


def find_table(grid: Grid, options: ReadOptions, progress: Progress) -> Dataset:
    types = grid.types()
    filled = np.flatnonzero(types.any(axis=0))
    if not len(filled):
        raise InputError(_("There is no data in it: every cell is empty."))
    header, valued = _header(grid, types, filled, options.header_row)
    rows, row_notes = _case_rows(grid, types, filled[filled >= header.start], header, valued)
    rows, hidden_notes = _shown_rows(grid, rows, options.skip_hidden)
    progress(0.2)
    written, descriptions = titles(grid, header)
    written, shift_notes = align_names(grid, types, header, rows, written)
    shift_notes = shift_notes or check_row_lengths(grid, types, header, rows)
    used = [index for index, name in enumerate(written) if name or types[index, rows].any()]
    check_size(len(rows), len(used))
    names, name_notes = _names([written[index] for index in used], header)
    cells, merge_notes = _case_cells(grid, header, used, rows)
    columns, decimal, column_notes = _columns(names, cells, grid, options, progress)
    columns = [
        with_header_names(replace(each, description=label, unit=each.unit or unit))
        for each, (label, unit) in zip(columns, (descriptions[at] for at in used), strict=True)
    ]
    notes = [*grid.source.notes, *_header_notes(grid, header, filled), *shift_notes, *row_notes]
    notes += [*hidden_notes, *name_notes, *merge_notes, *_gathered(column_notes)]
    header_row = 0 if header.names is None else header.names + grid.first_row
    found = replace(
        grid.source.options, header_row=header_row, decimal=decimal, skip_hidden=options.skip_hidden
    )
    source = replace(grid.source, options=found, notes=tuple(notes))
    return Dataset(tuple(columns), source)


def _header(grid: Grid, types: CellTypes, filled: Indices, chosen: int | None) -> tuple[HeaderRows, Mask]:
    if not chosen:
        top = TopRows(grid, types, filled)
        return top.find_header() if chosen is None else top.no_header(), top.valued
    row = chosen - grid.first_row
    at = int(np.searchsorted(filled, row))
    if at == len(filled) or filled[at] != row:
        raise InputError(_("Row {row} is empty, so it cannot be the header.").format(row=chosen))
    top = TopRows(grid, types, filled[max(0, at - 1) :])
    return top.header_at(min(at, 1)), top.valued


def _header_notes(grid: Grid, header: HeaderRows, filled: Indices) -> list[Note]:
    if header.names is None:
        skipped = int(np.count_nonzero(filled < header.start))
        return [Note("no_header"), Note("titles", {"count": skipped})] if skipped else [Note("no_header")]
    row = header.names + grid.first_row
    notes = []
    if header.groups is not None:
        notes.append(Note("two_row_header", {"upper": row - 1, "row": row}))
    elif row > 1:
        notes.append(Note("header_row", {"row": row}))
    if header.units is not None:
        notes.append(Note("units_row", {"row": header.units + grid.first_row}))
    return notes


def _case_rows(
    grid: Grid, types: CellTypes, rows: Indices, header: HeaderRows, valued: Mask
) -> tuple[Indices, list[Note]]:
    if not len(rows):
        raise InputError(_("There is no data in it: the header has no rows below it."))
    notes = []
    if footnotes := count_footnotes(grid, types, rows, valued):
        notes.append(Note("footnotes", {"count": footnotes, "row": int(rows[-footnotes]) + grid.first_row}))
        rows = rows[:-footnotes]
    if blanks := int(rows[-1] - rows[0]) + 1 - len(rows):
        notes.append(Note("blank_rows", {"count": blanks}))
    repeats = _repeats_of_header(grid, types, rows, header)
    if 0 < len(repeats) < len(rows):
        notes.append(Note("repeated_header", {"count": len(repeats)}))
        rows = np.setdiff1d(rows, repeats, assume_unique=True)
    span = _as_slice(rows)
    summaries = summary_rows([cells.take(span) for cells in grid.columns], types[:, span], valued)
    if 0 < len(summaries) < len(rows):
        notes += _summary_notes({int(rows[at]) + grid.first_row: label for at, label in summaries.items()})
        rows = np.delete(rows, list(summaries))
    return rows, notes


def _shown_rows(grid: Grid, rows: Indices, skip_hidden: bool) -> tuple[Indices, list[Note]]:
    hidden = np.isin(rows, grid.hidden)
    if not (count := int(hidden.sum())):
        return rows, []
    if not skip_hidden:
        return rows, [Note("hidden_rows", {"count": count, "row": int(rows[hidden][0]) + grid.first_row})]
    if hidden.all():
        raise InputError(_("Every row of the table is hidden or filtered out."))
    return rows[~hidden], [Note("hidden_rows_left_out", {"count": count})]


def _summary_notes(labels: Mapping[int, str]) -> list[Note]:
    if len(labels) > _MOST_SUMMARY_NOTES:
        return [Note("summary_rows", {"count": len(labels), "row": min(labels)})]
    return [
        Note("summary_row" if label else "unlabelled_summary", {"row": row, "label": label})
        for row, label in sorted(labels.items())
    ]


def _repeats_of_header(grid: Grid, types: CellTypes, rows: Indices, header: HeaderRows) -> Indices:
    """Rows where a new page, or a second file pasted below, gives the header again."""
    repeats = [rows[:0]]
    for original in (header.names, header.groups, header.units):
        if original is None or np.count_nonzero(types[:, original] == CellType.WORD) < 2:
            continue
        same = rows
        for cells in grid.columns:
            same = same[cells.codes[same] == cells.codes[original]]
        repeats.append(same)
    return np.unique(np.concatenate(repeats))


def _as_slice(rows: Indices) -> Indices | slice:
    """A slice takes rows without copying them."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows


def _case_cells(
    grid: Grid, header: HeaderRows, used: list[int], rows: Indices
) -> tuple[list[Cells], list[Note]]:
    """The cells of the cases. A cell merged down several rows belongs to each of them."""
    origins: dict[int, Indices] = {}
    for (top, column), (bottom, _right) in grid.merged:
        if header.start <= top < bottom and column in used and top < grid.rows:
            if column not in origins:
                origins[column] = np.arange(grid.rows)
            origins[column][top : bottom + 1] = top
    cells = [grid.columns[at].take(origins[at][rows] if at in origins else _as_slice(rows)) for at in used]
    return cells, [Note("merged_cells")] if origins else []


def _names(written: Sequence[str], header: HeaderRows) -> tuple[list[str], list[Note]]:
    given = [name or f"V{position}" for position, name in enumerate(written, 1)]
    names = distinct(given)
    notes = []
    if header.names is not None:
        for old, stand_in, name in zip(written, given, names, strict=True):
            if not old or stand_in != name:
                notes.append(Note("repeated_name" if old else "unnamed", {"column": name}))
    return names, _gathered(notes)


def _columns(
    names: Sequence[str], cells: Sequence[Cells], grid: Grid, options: ReadOptions, progress: Progress
) -> tuple[list[Column], str | None, list[Note]]:
    """The typed columns, the decimal mark if they all have the same one, and the notes."""
    evidence = [evidence_in(each) for each in cells]
    whole, separator = pooled(evidence), grid.source.options.separator
    columns: list[Column] = []
    notes, marks = [], set()
    for name, each, own in zip(names, cells, evidence, strict=True):
        progress(0.2 + 0.8 * len(columns) / len(names))
        mark = options.decimal or each.decimal or decimal_mark(own, whole, separator)
        unsettled = not (options.decimal or whole.settles(own.doubtful) or separator == ",")
        if unsettled and mark == "." and hides_thousands(each, own):
            raise _ambiguous(name, own.example)
        column, column_notes = infer_column(name, each, mark)
        columns.append(column)
        notes += column_notes
        if column.kind is not Kind.NUMERIC or not (own.point or own.comma or own.doubtful):
            continue
        if mark is None and 4 * own.doubtful > len(column):
            raise _ambiguous(name, own.example)
        marks.add(mark)
        if own.doubtful and mark and mark not in own.example.replace("．", "."):
            notes.append(Note("thousands", {"column": name}))
    if "," in marks:
        notes.insert(0, Note("decimal_comma"))
    return columns, options.decimal or (marks.pop() if len(marks) == 1 else None), notes


def _ambiguous(name: str, example: str) -> InputError:
    message = _(
        "In column {column}, {text} is ambiguous: its mark may set off decimals or thousands. "
        "Choose the decimal mark."
    )
    return InputError(message.format(column=name, text=example), field="decimal")


def _gathered(notes: Sequence[Note]) -> list[Note]:
    """Join the notes that differ only in a column or a mark into one that lists them, a line each."""
    lists: dict[tuple[str, str], dict[str, None]] = {}
    others = []
    for note in notes:
        if len(note.values) == 1:
            ((key, value),) = note.values.items()
            lists.setdefault((note.code, key), {}).update(dict.fromkeys(str(value).split("\n")))
        else:
            others.append(note)
    return others + [Note(code, {key: "\n".join(items)}) for (code, key), items in lists.items()]
