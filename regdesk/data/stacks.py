"""Stacked imputations, as SPSS, mice and Stata save them: the original rows as number 0, then each set."""

from dataclasses import replace

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Column
from regdesk.data.inclusion import Inclusion
from regdesk.errors import InputError
from regdesk.i18n import _

# With the spellings that R and other programs give them on import.
NAMES = frozenset({"imputation_", "_imputation_", ".imp", "_imp", "x.imp", "_mi_m", "x_mi_m", "_mj"})


def is_numbering(column: Column) -> bool:
    """Whether it is named as the number of an imputation, and holds several."""
    return column.name.casefold() in NAMES and len(np.unique(column.values[column.values >= 0])) > 1


def is_bookkeeping(name: str) -> bool:
    """Whether it is one of the columns that those programs add."""
    return name.casefold() in NAMES or name in (".id", "X.id", "_mi_id", "_mi_miss")


def originals(numbering: Column) -> Mask:
    """The rows that are no imputed copy."""
    return ~(numbering.values > 0)


def among_originals(inclusion: Inclusion, numbering: Column) -> Inclusion:
    """The copies are no cases, and so are not counted as left out."""
    rows = originals(numbering)
    if len(rows) and not rows.any():
        raise _no_originals(numbering)
    total = np.count_nonzero(rows) if inclusion.counts is None else inclusion.counts @ rows
    return replace(inclusion, rows=inclusion.rows & rows, total=int(total))


def copies(numbering: Column) -> Indices:
    """By [imputation, row], the row that completes each one, as far as the last original."""
    numbers = numbering.values
    labels, sizes = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if not len(labels) or labels[0] != 0:
        raise _no_originals(numbering)
    if len(labels) < 3:
        message = _(
            "{name} numbers fewer than two imputations, so there is nothing to pool. Impute the original"
            " rows again, several times."
        )
    elif np.ptp(sizes):
        message = _(
            "The imputations in {name} differ in their number of rows. Each must repeat all the original"
            " rows: in Stata, save them in the style flong."
        )
    else:
        blocks = np.argsort(numbers, kind="stable")[: sizes.sum()].reshape(len(labels), -1)
        found = np.tile(np.arange(np.flatnonzero(originals(numbering))[-1] + 1), (len(labels) - 1, 1))
        found[:, blocks[0]] = blocks[1:]
        return found
    raise InputError(message.format(name=numbering.name), field="imputed")


def unfilled(numbering: Column, column: Column) -> Mask:
    """The gaps that some imputation leaves."""
    gaps = column.missing.copy()
    if gaps.any():
        rows = copies(numbering)
        gaps[: rows.shape[1]] &= column.missing[rows].any(axis=0)
    return gaps


def _no_originals(numbering: Column) -> InputError:
    message = _(
        "{name} does not begin at 0, so the original rows are lacking. Save the file with them: in mice,"
        " with include = TRUE."
    )
    return InputError(message.format(name=numbering.name), field="imputed")
