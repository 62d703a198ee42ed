"""Cluster-robust covariance (Liang and Zeger 1986), for any fit that has orthonormal coordinates.

Clusters are numbered from 0, with no number unused.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices

# Beside the size that it is measured against, less than this is rounding.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
class Sandwich:
    """`root` and `ordinary` are square roots of the coordinates' robust and model-based covariances.

    The columns of `lone` are the directions that one cluster alone determines. The sandwich sees none of
    that cluster's own variation, so whatever depends on them has no standard error.
    """

    root: Floats
    ordinary: Floats
    lone: Floats
    df: float

    def errors(self, combinations: Floats) -> Floats:
        """The standard error of each row's combination of the coordinates, or NaN."""
        robust, ordinary, lone = (
            np.linalg.norm(combinations @ each, axis=-1) for each in (self.root, self.ordinary, self.lone)
        )
        defined = lone <= NEGLIGIBLE * np.linalg.norm(combinations, axis=-1)
        return np.where(defined & (robust >= NEGLIGIBLE * ordinary), robust, np.nan)

    def wald(self, basis: Floats, values: Floats) -> float:
        """bᵀV⁻¹b for the `values` b along orthonormal directions; NaN if the clusters leave V singular."""
        if not 0 < len(values) <= self.df or np.linalg.norm(basis.T @ self.lone) > NEGLIGIBLE:
            return math.nan
        scale = np.asarray(np.linalg.qr(self.ordinary.T @ basis, mode="r")).T
        left, spreads, _right = np.linalg.svd(
            np.linalg.solve(scale, basis.T @ self.root), full_matrices=False
        )
        if spreads.min() < NEGLIGIBLE:
            return math.nan
        return float(np.sum((np.linalg.solve(scale, values) @ left / spreads) ** 2))


def group_totals(values: Floats, groups: Indices) -> Floats:
    """The sum of the rows in each group."""
    totals = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(totals, groups, values)
    return totals


def influence_se(influence: Floats, clusters: Indices | None) -> float:
    """The infinitesimal jackknife's SE, from each case's influence on an estimate.

    The variance is the sum of their squares. With G clusters they are summed by cluster, times G/(G − 1).
    """
    if clusters is None:
        return float(np.linalg.norm(influence))
    totals = np.bincount(clusters, influence)
    return math.sqrt(len(totals) * totals.var(ddof=1))


def meat_root(totals: Floats) -> Floats:
    """S with SSᵀ = G/(G − 1) · Σ UUᵀ, given a row of summed scores U for each of G clusters."""
    count = len(totals)
    return np.asarray(np.linalg.qr(totals * math.sqrt(count / (count - 1)), mode="r")).T


def lone_directions(coordinates: Callable[[Indices], Floats], leverage: Floats, clusters: Indices) -> Floats:
    """As rows, the combinations of orthonormal columns that are zero outside one cluster.

    Only a cluster whose leverages add up to 1 can hold one, so few are looked at.
    """
    found = [coordinates(np.arange(1))[:0]]
    for cluster in np.flatnonzero(np.bincount(clusters, leverage) > 1 - NEGLIGIBLE):
        own = np.linalg.qr(coordinates(np.flatnonzero(clusters == cluster)), mode="r")
        _left, shares, directions = np.linalg.svd(own, full_matrices=False)
        found.append(directions[shares > 1 - NEGLIGIBLE**2])
    return np.vstack(found)


def is_nested(groups: Indices | None, clusters: Indices) -> bool:
    """Whether each group lies within one cluster."""
    if groups is None:
        return True
    cluster_of = np.empty(groups.max() + 1, np.intp)
    cluster_of[groups] = clusters
    return np.array_equal(cluster_of[groups], clusters)
