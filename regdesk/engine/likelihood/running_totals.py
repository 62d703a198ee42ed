"""Cumulative sums down the columns of a matrix."""

import numpy as np

from regdesk.arrays import Floats

BLOCK = 16
LOWER = np.tri(BLOCK)


def running_totals(values: Floats) -> Floats:
    """As cumsum along the first axis, which waits for each sum in turn and so takes four times as long.

    A triangular matrix sums within blocks of rows, once each block's first row holds all that came before.
    `values` is overwritten.
    """
    whole, width = len(values) // BLOCK * BLOCK, values[0].size
    if not whole or width < 4:
        return np.cumsum(values, axis=0, out=values)
    blocks, totals = values[:whole].reshape(-1, BLOCK, width), np.empty((len(values), width))
    blocks[1:, 0] += running_totals(LOWER[-1] @ blocks)[:-1]
    np.matmul(LOWER, blocks, out=totals[:whole].reshape(blocks.shape))
    totals[whole:] = totals[whole - 1] + values[whole:].reshape(-1, width).cumsum(axis=0)
    return totals.reshape(values.shape)
