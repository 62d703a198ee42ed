"""Rubin's rules, and the tests that follow from them. The first axis of an array is that of the imputations.

`complete_df` is ν, the residual degrees of freedom that the analysis would have with no gaps.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from regdesk.arrays import Floats
from regdesk.engine.distributions import t_p
from regdesk.records.inference import Estimate
from regdesk.records.performance import Concordance

# A correlation matrix with an eigenvalue under this is singular.
SINGULAR = 1e-12


@dataclass(frozen=True, eq=False)
class PooledValues:
    """Estimates pooled by Rubin's rules. `fmi` is the fraction of missing information."""

    value: Floats
    se: Floats
    df: Floats
    fmi: Floats

    def margin(self, level: float) -> Floats:
        return np.asarray(-stdtrit(self.df, (1 - level) / 2) * self.se)

    def limits(self, level: float) -> Floats:
        """The values and their confidence limits, along a new first axis."""
        margin = self.margin(level)
        return np.array([self.value, self.value - margin, self.value + margin])

    def estimate(self, level: float, against: float = 0.0) -> Estimate:
        """Of a single value: t = (Q̄ − Q₀)/√T."""
        (value, low, high), se, df = self.limits(level).tolist(), float(self.se), float(self.df)
        t = (value - against) / se if se else math.nan
        return Estimate(value, se, t, df, float(t_p(t, df)), low, high, float(self.fmi))


def rubin(values: Floats, errors: Floats, complete_df: float) -> PooledValues:
    """The mean Q̄, with the variance T = Ū + (1 + 1/m)B from those within and between the imputations.

    With λ = 1 − Ū/T, Barnard and Rubin's df has 1/df = λ²/(m − 1) + (ν + 3)/((1 − λ)ν(ν + 1)).
    The fraction of missing information is λ + 2(1 − λ)/(df + 3).
    """
    m, nu = len(values), complete_df
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        between = (1 + 1 / m) * np.var(values - values[0], axis=0, ddof=1)
        total = np.mean(errors**2, axis=0) + between
        share = np.where(total == 0, 0, between / total)
        df = 1 / (share**2 / (m - 1) + (nu + 3) / ((1 - share) * nu * (nu + 1)))
        return PooledValues(values.mean(axis=0), np.sqrt(total), df, share + 2 * (1 - share) / (df + 3))


def d1(values: Floats, covariances: Floats, complete_df: float) -> tuple[float, float]:
    """The F that k values are all 0, and its denominator df. Both are NaN if Ū is singular.

    F = Q̄ᵀŪ⁻¹Q̄/(k(1 + r)), with r = (1 + 1/m)·tr(BŪ⁻¹)/k (Li, Raghunathan and Rubin 1991).
    For one value it is the square of Rubin's t, on Barnard and Rubin's df.
    """
    (m, k), within = values.shape, covariances.mean(axis=0)
    scales = np.sqrt(within.diagonal())
    if not (k and np.isfinite(values).all() and (scales > 0).all()):
        return math.nan, math.nan
    if k == 1:
        pooled = rubin(values[:, 0], np.sqrt(covariances[:, 0, 0]), complete_df)
        return float(pooled.value / pooled.se) ** 2, float(pooled.df)
    variances, directions = np.linalg.eigh(within / np.outer(scales, scales))
    if variances[0] < SINGULAR:
        return math.nan, math.nan
    whitened = values / scales @ directions / np.sqrt(variances)
    increase = (1 + 1 / m) * float(np.var(whitened - whitened[0], axis=0, ddof=1).mean())
    f = float(np.mean(whitened.mean(axis=0) ** 2)) / (1 + increase)
    return f, _reiter_df(increase, k, m, complete_df)


def _reiter_df(r: float, k: int, m: int, nu: float) -> float:
    """Reiter's (2007) denominator df of D1.

    It is undefined unless k(m − 1) > 4 and ν is large enough, and Li's then serves.
    """
    t = k * (m - 1)
    if t <= 4:
        return t * (1 + 1 / k) * (1 + 1 / r) ** 2 / 2 if r else nu
    a, adjusted = r * t / (t - 2), nu * (nu + 1) / (nu + 3)
    c1, c2 = adjusted - 2 * (1 + a), adjusted - 4 * (1 + a)
    if c2 <= 0:
        # Li's takes the sample for large, and must not give more df than complete data would.
        return min(4 + (t - 4) * (1 + 1 / a) ** 2, nu) if r else nu
    first = c1 / ((1 + a) ** 2 * c2) + 8 * c1 / ((1 + a) * c2**2) + 4 / ((1 + a) * c2)
    second = 4 / (c2 * c1) + 16 * c1 / c2**3 + 8 / c2**2
    return 4 + 1 / (1 / c2 + a**2 * (first + second) / (t - 4))


def pooled_concordance(found: Sequence[Concordance], complete_df: float, level: float) -> Concordance:
    """The AUC or C, pooled on the logit scale. If one is 0 or 1, they have only a mean."""
    shares, errors = np.array([(each.estimate, each.se) for each in found]).T
    if not ((shares > 0) & (shares < 1)).all():
        return Concordance(float(shares.mean()), math.nan, math.nan, math.nan)
    pooled = rubin(logit(shares), errors / (shares * (1 - shares)), complete_df)
    share, low, high = expit(pooled.limits(level)).tolist()
    return Concordance(share, float(pooled.se) * share * (1 - share), low, high)


def pooled_r2(r2: Floats) -> float:
    """The square of the R whose Fisher's z is the mean."""
    with np.errstate(divide="ignore"):
        return float(np.tanh(np.arctanh(np.sqrt(r2.clip(0, 1))).mean()) ** 2)
