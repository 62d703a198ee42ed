"""Tail areas and quantiles. Tails are computed directly, so tiny P values keep their digits."""

from typing import TypeVar

import numpy as np
from scipy import special

from regdesk.arrays import Floats, Indices

Number = TypeVar("Number", float, Floats)

SMALLEST_P = 1e-250
TAIL_TERMS = 50


def t_p(t: Number, df: float) -> Number:
    """Two-sided."""
    p: Number = 2 * special.stdtr(df, -np.abs(t))
    return p


def t_critical(level: float, df: float) -> float:
    return float(-special.stdtrit(df, (1 - level) / 2))


def normal_critical(level: float) -> float:
    return float(-special.ndtri((1 - level) / 2))


def f_p(f: Number, df: int | Indices, residual_df: float | Indices) -> Number:
    areas = special.fdtrc(df, residual_df, f)
    p: Number = areas if areas.ndim else areas.item()
    return p


def f_log_p(f: Floats, df: int, residual_df: Indices) -> Floats:
    """ln P, which stays finite where P underflows."""
    p = f_p(f, df, residual_df)
    far = (p < SMALLEST_P) & np.isfinite(f)
    with np.errstate(divide="ignore"):
        log_p: Floats = np.log(p)
    if far.any():
        log_p[far] = _log_beta_tail(residual_df[far] / 2, df / 2, f[far] * df / residual_df[far])
    return log_p


def chi2_p(statistic: Number, df: int | Indices) -> Number:
    areas = special.chdtrc(df, statistic)
    p: Number = areas if areas.ndim else areas.item()
    return p


def chi2_log_p(statistic: Floats, df: int) -> Floats:
    """ln P, which stays finite where P underflows."""
    if df == 1:
        return np.asarray(np.log(2) + special.log_ndtr(-np.sqrt(statistic)))
    p = chi2_p(statistic, df)
    far = (p < SMALLEST_P) & np.isfinite(statistic)
    with np.errstate(divide="ignore"):
        log_p: Floats = np.log(p)
    if far.any():
        log_p[far] = _log_gamma_tail(df / 2, statistic[far] / 2)
    return log_p


def chi2_upper(area: float, df: int) -> float:
    """The value with this area above it."""
    return float(special.chdtri(df, area))


def _log_beta_tail(a: Floats, b: float, odds: Floats) -> Floats:
    """ln I_x(a, b) at x = 1/(1 + odds), far in the tail.

    I_x = xᵃ(1 − x)ᵇ⁻¹/(a·B(a, b)) · ₂F₁(1 − b, 1; a + 1; −1/odds), and there the series falls quickly.
    """
    k = np.arange(1, TAIL_TERMS)[:, None]
    series = np.cumprod((b - k) / (a + k) / odds, axis=0).sum(axis=0)
    powers = -a * np.log1p(odds) - (b - 1) * np.log1p(1 / odds)
    log_area: Floats = powers - np.log(a) - special.betaln(a, b) + np.log1p(series)
    return log_area


def _log_gamma_tail(a: float, x: Floats) -> Floats:
    """ln Q(a, x) far in the tail, where Q = xᵃ⁻¹e⁻ˣ/Γ(a) · (1 + (a − 1)/x + (a − 1)(a − 2)/x² + …)."""
    series = np.cumprod((a - np.arange(1, TAIL_TERMS)[:, None]) / x, axis=0).sum(axis=0)
    log_area: Floats = (a - 1) * np.log(x) - x - special.gammaln(a) + np.log1p(series)
    return log_area


def normal_scores(ranks: Floats, n: int) -> Floats:
    """Blom's Φ⁻¹((i − 3/8)/(n + 1/4)), for ranks i from 1."""
    scores: Floats = special.ndtri((ranks - 0.375) / (n + 0.25))
    return scores
