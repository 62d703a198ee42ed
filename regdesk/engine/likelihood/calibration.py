"""Whether predicted risks are the risks observed."""

import math

import numpy as np
from numpy.typing import ArrayLike

from regdesk.arrays import Floats, Mask
from regdesk.engine.distributions import chi2_p, normal_critical
from regdesk.engine.likelihood.concordance import dense_ranks
from regdesk.records.inference import Check
from regdesk.records.performance import Calibration

GROUPS = 10


def calibration(risk: Floats, event: Mask, level: float) -> Calibration:
    """Groups are cut at the deciles of risk and keep tied cases together. The limits are Wilson's.

    Hosmer and Lemeshow's χ² = Σ (O − E)²/(E(1 − E/n)) has 2 df fewer than there are groups.
    """
    ranks = dense_ranks(risk)
    cuts = np.quantile(ranks, np.arange(1, GROUPS) / GROUPS)
    groups = np.unique(np.searchsorted(cuts, ranks), return_inverse=True)[1]
    cases = np.bincount(groups)
    observed, expected = (np.bincount(groups, each).astype(float) for each in (event, risk))
    df, z = len(cases) - 2, normal_critical(level)
    with np.errstate(divide="ignore", invalid="ignore"):
        chi2 = float(np.nansum((observed - expected) ** 2 / (expected * (1 - expected / cases))))
    test = Check(chi2, chi2_p(chi2, df), df) if df > 0 else Check()
    return Calibration(cases, observed, expected, *wilson_limits(observed, cases, z), test)


def wilson_limits(hits: ArrayLike, cases: ArrayLike, z: float) -> tuple[Floats, Floats]:
    """Of the share hits/cases, at this critical value."""
    hits, cases = np.asarray(hits), np.asarray(cases)
    margin = z * np.sqrt(hits * (1 - hits / cases) + z * z / 4)
    low, high = ((hits + z * z / 2 + side * margin) / (cases + z * z) for side in (-1, 1))
    return low.clip(0), high.clip(max=1)


def brier_score(risk: Floats, event: Mask) -> float:
    """The mean of (y − risk)²."""
    return float(np.mean((event - risk) ** 2))


def nagelkerke_r2(deviance: float, null_deviance: float, n: int) -> float:
    """Cox and Snell's 1 − exp((D − D₀)/n), as a share of its maximum."""
    return math.expm1((deviance - null_deviance) / n) / math.expm1(-null_deviance / n)
