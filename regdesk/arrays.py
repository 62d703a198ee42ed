"""Names for the array types, and small helpers for long arrays."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def has_at_most_two_values(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def spans(n: int, size: int = 4096) -> list[slice]:
    """Runs of rows short enough for a block of them to stay in the processor's cache."""
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]
