"""A marker's best cut-off, and the shares and differences that are reported with it."""

import math

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import normal_critical
from regdesk.engine.likelihood.concordance import auc_difference, placements, wald
from regdesk.records.inference import Estimate
from regdesk.records.performance import RocCurve


def youden_place(roc: RocCurve) -> int:
    """The highest cut-off with the greatest sensitivity + specificity − 1 that leaves some case negative."""
    return int(np.argmax((roc.sensitivity + roc.specificity)[:-1].round(12)))


def proportion(hits: Mask, level: float, clusters: Indices | None = None) -> tuple[float, float, float]:
    """With Wilson's limits. With clusters, n is divided by the design effect, if that is above 1."""
    if not len(hits):
        return math.nan, math.nan, math.nan
    share, n, z = float(hits.mean()), float(len(hits)), normal_critical(level)
    if clusters is not None:
        count = len(np.unique(clusters))
        variance = _clustered_variance((hits - share) / n, clusters)
        n = min(n, share * (1 - share) / variance) if variance > 0 else count
    margin = z * math.sqrt(n * share * (1 - share) + z * z / 4)
    low, high = ((n * share + z * z / 2 + side * margin) / (n + z * z) for side in (-1, 1))
    return share, max(low, 0), min(high, 1)


def compare(first: Floats, second: Floats, event: Mask, level: float, clusters: Indices | None) -> Estimate:
    """The difference of two AUCs: DeLong's test, or with clusters its sandwich form (Obuchowski 1997)."""
    plain = auc_difference(first, second, event, level)
    if clusters is None:
        return plain
    gained = placements(first, event) - placements(second, event) - plain.value
    variance = _clustered_variance(gained / np.where(event, event.sum(), (~event).sum()), clusters)
    return wald(plain.value, math.sqrt(variance), level, len(np.unique(clusters)) - 1)


def _clustered_variance(influence: Floats, clusters: Indices) -> float:
    totals = np.bincount(np.unique(clusters, return_inverse=True)[1], influence)
    return float(len(totals) * totals.var(ddof=1)) if len(totals) > 1 else math.nan
