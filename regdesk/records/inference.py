"""Estimates, tests and predictions, in one form for every family. An undefined value is NaN."""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats

SHAPIRO_MAX_ROWS = 5000


@dataclass(frozen=True)
class Estimate:
    """`statistic` is Wald's t on `df` degrees of freedom, and `low` and `high` the confidence limits.

    One that is pooled over imputations has `fmi`, its fraction of missing information.
    """

    value: float
    se: float
    statistic: float
    df: float
    p: float
    low: float
    high: float
    fmi: float = np.nan


@dataclass(frozen=True)
class JointTest:
    """The test that several coefficients are 0. Dropping them would add `deviance`.

    If it is `pooled` over imputations, it is an F test, whose `residual_df` is rounded.
    """

    df: int
    residual_df: int
    deviance: float
    statistic: float
    p: float
    pooled: bool = False


@dataclass(frozen=True)
class Check:
    """`share` is the size of the effect: the share of variation that the test's regression explains."""

    statistic: float = np.nan
    p: float = np.nan
    df: int = 0
    share: float = np.nan


@dataclass(frozen=True, eq=False)
class Prediction:
    """`distance` is h₀ = x₀ᵀ(XᵀWX)⁻¹x₀."""

    fit: Floats
    mean_low: Floats
    mean_high: Floats
    low: Floats
    high: Floats
    distance: Floats
