"""Survival curves: Kaplan and Meier's with the log-rank test, and those that a Cox model predicts."""

import math

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import chi2_p, normal_critical, t_critical
from regdesk.engine.likelihood.cox import SPAN, PartialLikelihood
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.running_totals import running_in_units
from regdesk.engine.sandwich import Sandwich
from regdesk.records.inference import Check
from regdesk.records.performance import KaplanMeier, SurvivalCurve


def kaplan_meier(time: Floats, event: Mask, level: float) -> KaplanMeier:
    """S = Π(1 − d/n), with Greenwood's variance of ln S."""
    follow_up, sets = np.sort(time), RiskSets(time, event)
    times, deaths, at_risk = sets.times, sets.tied, sets.sizes().astype(float)
    with np.errstate(divide="ignore"):
        variance = np.cumsum(deaths / (at_risk * (at_risk - deaths)))
    survival = np.cumprod(1 - deaths / at_risk)
    curve = SurvivalCurve(
        times, survival, *limits(survival, variance, normal_critical(level)), float(follow_up[-1])
    )
    medians = (_median(times, each) for each in (curve.survival, curve.low, curve.high))
    return KaplanMeier(curve, follow_up, np.sort(time[~event]), *medians)


def limits(survival: Floats, log_variance: Floats, critical: float) -> tuple[Floats, Floats]:
    """S·exp(±z·SE of ln S), at most 1, as in R's survfit."""
    with np.errstate(invalid="ignore", over="ignore"):
        ratio = np.where(np.isfinite(log_variance), np.exp(critical * np.sqrt(log_variance)), np.nan)
        return survival / ratio, np.minimum(survival * ratio, 1)


def _median(times: Floats, survival: Floats) -> float:
    """The first time at which S ≤ ½, or the middle of a stretch on which it is exactly ½."""
    reached, passed = (times[survival <= 0.5 + margin] for margin in (1e-9, -1e-9))
    if not len(reached):
        return math.nan
    return float((reached[0] + passed[0]) / 2 if len(passed) else reached[0])


def log_rank(time: Floats, event: Mask, groups: Indices) -> Check:
    """χ² = (O − E)ᵀV⁻(O − E), with the hypergeometric covariance V, on as many df as V has rank."""
    sets = RiskSets(time, event)
    deaths, at_risk = (
        sets.tied,
        np.array([sets.sizes(groups == group) for group in range(groups.max() + 1)], float),
    )
    total = at_risk.sum(axis=0)
    shares, weights = at_risk / total, deaths * (total - deaths) / np.maximum(total - 1, 1)
    excess = np.bincount(groups, event) - shares @ deaths
    covariance = np.diag(shares @ weights) - (shares * weights) @ shares.T
    solved, _misfit, df, _singular = np.linalg.lstsq(covariance, excess, rcond=1e-10)
    chi2 = float(excess @ solved)
    return Check(chi2, chi2_p(chi2, int(df)), int(df)) if df else Check()


class BaselineHazard:
    """Breslow's cumulative hazard, with Efron's correction where the fit has it, and Tsiatis's variance.

    A sandwich replaces the coefficients' part of that variance only, as in R.
    """

    def __init__(
        self, fit: LikelihoodFit, likelihood: PartialLikelihood, sandwich: Sandwich | None = None
    ) -> None:
        self._sandwich, self._root = sandwich, sandwich.root if sandwich else fit.covariance_root
        self._fit, self.times, self.end = fit, likelihood.sets.times, float(likelihood.sets.time.max())
        risks = likelihood.risks(fit.eta)
        self._origins = np.r_[risks.origins[0], risks.origins]

        def cumulative(values: Floats, power: int = 1) -> Floats:
            sums = running_in_units(np.add.reduceat(values, likelihood.sets.first), -power * risks.origins)
            return np.insert(sums, 0, 0, axis=0)

        self._hazard, self._variance = cumulative(1 / risks.totals), cumulative(1 / risks.totals**2, power=2)
        self._means = cumulative(likelihood.means(fit.z, risks) / risks.totals[:, None]) @ self._root

    def survival(self, z: Floats, times: Floats, level: float) -> tuple[Floats, Floats, Floats]:
        """S and its limits, indexed [case, time]. They are NaN after the longest follow-up."""
        at = np.searchsorted(self.times, times, side="right")
        hazard, means = np.where(times <= self.end, self._hazard[at], np.nan), self._means[at]
        scaled = z @ self._root
        from_estimates = (
            np.outer(np.sum(scaled**2, axis=1), hazard**2)
            - 2 * hazard * (scaled @ means.T)
            + np.sum(means**2, axis=1)
        )
        critical = t_critical(level, self._sandwich.df) if self._sandwich else normal_critical(level)
        with np.errstate(over="ignore", invalid="ignore"):
            # Beyond this cap, survival is 0 from the first event on.
            risk = np.exp(
                np.minimum((z @ self._fit.reported.coefficients)[:, None] - self._origins[at], 1.5 * SPAN)
            )
            survival = np.exp(-risk * hazard)
            return survival, *limits(
                survival, risk**2 * (self._variance[at] + from_estimates.clip(0)), critical
            )
