"""How far apart groups lie, in standard deviations. Of more than two groups, the furthest pair counts."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.group_tests import group_moments


def of_means(samples: Sequence[Floats]) -> float:
    """|x̄₁ − x̄₂|/√((s₁² + s₂²)/2)."""
    _n, means, variances = group_moments(samples)
    pairs = combinations(zip(means, variances, strict=True), 2)
    return _largest([abs(a - b) / ((u + v) / 2) ** 0.5 if u + v else np.nan for (a, u), (b, v) in pairs])


def of_counts(counts: Indices) -> float:
    """Yang and Dalton's √(dᵀS⁻¹d), for differences d in shares and their mean multinomial covariance S.

    For two levels it is |p₁ − p₂|/√((p₁q₁ + p₂q₂)/2). Each row of `counts` is a group.
    """
    shares = [row / row.sum() for row in counts if row.any()]
    if np.count_nonzero(counts.any(axis=0)) < 2:
        return np.nan
    return _largest([_distance(a, b) for a, b in combinations(shares, 2)])


def _distance(a: Floats, b: Floats) -> float:
    if not a @ b:
        # With no level in common, the distance is infinite.
        return np.nan
    kept = np.flatnonzero(a + b)[1:]
    a, b = a[kept], b[kept]
    covariance = (np.diag(a + b) - np.outer(a, a) - np.outer(b, b)) / 2
    return float(np.sqrt((a - b) @ np.linalg.solve(covariance, a - b)))


def _largest(distances: list[float]) -> float:
    return float(np.max(distances)) if distances else np.nan
