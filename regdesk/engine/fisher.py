"""Fisher's exact test: given the margins, the chance of a table no likelier than the one observed."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from regdesk.arrays import Floats, Indices

MOST_TABLES = 500_000
SEED = 1
DRAWS = 10_000
# Ten times as many are drawn for a P this small, whose third decimal matters, of a table of few free cells.
SMALL_P = 0.1
FEW_CELLS = 24
# Tables whose log probabilities are this close are equally likely.
TIE = 1e-7

# From what is left of a cell's row, of the rows after it and of its column, in each table so far:
# the table that each new one continues, and its value in that cell.
Fill = Callable[[Indices, Indices, Indices], tuple[Indices | slice, Indices]]


class _TooMany(Exception):
    pass


def fisher_p(counts: Indices) -> tuple[float, int]:
    """P, and the number of random tables that it rests on, which is 0 if it is exact."""
    rows, columns = sorted((sorted(counts.sum(axis=axis).tolist()) for axis in (0, 1)), key=_size)
    free, observed = (len(rows) - 1) * (len(columns) - 1), -special.gammaln(counts + 1).sum()
    rng = np.random.default_rng(SEED)

    def every(row: Indices, later: Indices, column: Indices) -> tuple[Indices, Indices]:
        least = np.maximum(column - later, 0)
        ways = np.minimum(row, column) - least + 1
        if free > 1 and ways.sum() > MOST_TABLES:
            raise _TooMany
        parents = np.repeat(np.arange(len(ways)), ways)
        return parents, np.arange(len(parents)) + (least + ways - np.cumsum(ways))[parents]

    def drawn(row: Indices, later: Indices, column: Indices) -> tuple[slice, Indices]:
        return slice(None), np.asarray(rng.hypergeometric(row, later, column))

    def simulated(draws: int) -> tuple[float, int]:
        rarer = np.count_nonzero(_log_weights(rows, columns, draws, drawn) <= observed + TIE)
        return int(1 + rarer) / (1 + draws), draws

    try:
        logs = _log_weights(rows, columns, 1, every)
    except _TooMany:
        p, draws = simulated(DRAWS)
        return simulated(10 * DRAWS) if p < SMALL_P and free <= FEW_CELLS else (p, draws)
    weights = np.exp(logs - logs.max())
    return min(1.0, math.fsum(weights[logs <= observed + TIE]) / math.fsum(weights)), 0


def _size(margin: list[int]) -> tuple[int, list[int]]:
    """The same order for a table and its transpose, so that both draw the same tables."""
    return len(margin), margin


def _log_weights(rows: list[int], columns: list[int], tables: int, fill: Fill) -> Floats:
    """−Σ ln(cell!) of tables with these margins, filled cell by cell. The last row and column follow."""
    log_factorials = special.gammaln(np.arange(max(rows) + 1) + 1)
    left, logs = np.tile(np.array(rows)[:, None], tables), np.zeros(tables)
    for total in columns[:-1]:
        column = np.full(len(logs), total)
        for row in range(len(rows) - 1):
            parents, cells = fill(left[row], left[row + 1 :].sum(axis=0), column)
            left, column = left[:, parents], column[parents] - cells
            logs = logs[parents] - log_factorials[cells]
            left[row] -= cells
        left[-1] -= column
        logs -= log_factorials[column]
    return np.asarray(logs - log_factorials[left].sum(axis=0))
