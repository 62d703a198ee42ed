"""Another file's rows below a table's, each cell understood as the table's own are."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from regdesk.arrays import Indices
from regdesk.data import edits
from regdesk.data.changes import file_name
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.levels import distinct_values, find_level, in_place, with_kind
from regdesk.data.names import match_column
from regdesk.data.transfer import written_as


def partners(data: Dataset, other: Dataset) -> dict[str, str]:
    """Each typed column's name in the other table, by the name in its own file or else the user's."""
    typed = (column for column in data.columns if not column.formula)
    found = {
        c.name: (file_name(c) and match_column(file_name(c), other.by_name))
        or match_column(c.name, other.by_name)
        for c in typed
    }
    return {ours: theirs for ours, theirs in found.items() if theirs}


def appended(data: Dataset, other: Dataset, names: Mapping[str, str]) -> Dataset:
    """The table with the other's rows below. A column with no partner in `names` is blank in those."""
    longer, rows = edits.insert_rows(data, data.rows, other.rows), data.rows + np.arange(other.rows)
    return longer.with_columns(
        _filled(longer[ours], rows, written_as(other[theirs], longer[ours])) for ours, theirs in names.items()
    )


def _filled(column: Column, rows: Indices, theirs: Column) -> Column:
    if column.kind is Kind.NUMERIC:
        theirs = with_kind(theirs, Kind.NUMERIC)
        placed = np.full(len(column), -1)
        placed[rows] = np.where(theirs.missing, -1, np.arange(len(rows)))
        return edits.copy_cells(column, rows, edits.take_rows(Dataset((theirs,)), placed).columns[0])
    # Two files may give one level different codes, so its name counts first.
    texts = {
        value.cell: find_level(column, value.level) or (value.level if column.labels else "") or value.cell
        for value in (distinct_values(theirs) if theirs.labels else ())
    }
    cells = replace(theirs, labels={}).factor_by_code_point()
    by_code = [*(texts.get(cell, cell) for cell in cells.levels), ""]
    filled = edits.set_cells(column, rows, [by_code[code] for code in cells.codes.tolist()])
    if column.kind is not Kind.FACTOR or filled.factor.levels == column.factor.levels:
        return filled
    # A new level must move neither the others nor the reference.
    return in_place(column, filled, (*column.factor.levels, *filled.factor.levels))
