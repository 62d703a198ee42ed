"""Survival curves: Kaplan and Meier's with the log-rank test, and those that a Cox model predicts."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import chi2_p, normal_critical, t_critical
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.risks import risks_of
from regdesk.engine.sandwich import Sandwich
from regdesk.records.inference import Check
from regdesk.records.performance import StepCurve


def kaplan_meier(sets: RiskSets, level: float) -> StepCurve:
    """S = Π(1 − d/n), with Greenwood's variance of ln S."""
    deaths, at_risk = sets.tied, sets.sizes()
    with np.errstate(divide="ignore"):
        variance = np.cumsum(deaths / (at_risk * (at_risk - deaths)))
    survival = np.cumprod(1 - deaths / at_risk, dtype=np.float64)
    return StepCurve(
        sets.times, survival, *limits(survival, variance, normal_critical(level)), float(sets.time.max())
    )


def limits(survival: Floats, log_variance: Floats, critical: float) -> tuple[Floats, Floats]:
    """S·exp(±z·SE of ln S), at most 1, as in R's survfit."""
    with np.errstate(invalid="ignore", over="ignore"):
        ratio = np.where(np.isfinite(log_variance), np.exp(critical * np.sqrt(log_variance)), np.nan)
        return survival / ratio, np.minimum(survival * ratio, 1)


def log_rank(sets: RiskSets, groups: Indices) -> Check:
    """Of the events observed less those expected in each group, with their hypergeometric covariance."""
    deaths, at_risk = sets.tied, np.array([sets.sizes(groups == group) for group in range(groups.max() + 1)])
    total = at_risk.sum(axis=0)
    shares, weights = at_risk / total, deaths * (total - deaths) / np.maximum(total - 1, 1)
    excess = np.bincount(groups, sets.event) - shares @ deaths
    return quadratic_test(excess, np.diag(shares @ weights) - (shares * weights) @ shares.T)


def quadratic_test(score: Floats, covariance: Floats) -> Check:
    """χ² = UᵀV⁻U, on as many df as V has rank."""
    values, vectors = np.linalg.eigh(covariance)
    kept = values > 1e-10 * max(values.max(), 1)
    chi2, df = float(np.sum((score @ vectors[:, kept]) ** 2 / values[kept])), int(kept.sum())
    return Check(chi2, chi2_p(chi2, df), df) if df else Check()


class CumulativeHazard:
    """Breslow's H₀(t) = Σ 1/Σ exp(η) in one stratum, with Efron's correction where the risk sets have it."""

    def __init__(self, sets: RiskSets, eta: Floats) -> None:
        self._sets, self._risks = sets, risks_of(sets, eta)
        self._log_hazard = self._log_totals(1 / self._risks.totals)

    def logs(self, times: Floats) -> Floats:
        """ln H₀ at these times, and NaN after the longest follow-up."""
        return np.where(times <= self._sets.time.max(), self._log_hazard[self._positions(times)], np.nan)

    def _positions(self, times: Floats) -> Indices:
        return np.searchsorted(self._sets.times, times, side="right")

    def _log_totals(self, values: Floats, power: int = 1) -> Floats:
        """The logs of the running totals of the events' values, from before the first event time."""
        logs = np.log(np.add.reduceat(values, self._sets.first)).T - power * self._risks.origins
        return np.logaddexp.accumulate(np.insert(logs.T, 0, -np.inf, axis=0))


class BaselineHazard(CumulativeHazard):
    """A fit's cumulative hazard in one stratum, with Tsiatis's variance.

    A sandwich replaces the coefficients' part of that only, as in R. `z` holds the coordinates of the
    stratum's cases, and `likelihood` is theirs.
    """

    def __init__(
        self, fit: LikelihoodFit, likelihood: PartialLikelihood, z: Floats, sandwich: Sandwich | None = None
    ) -> None:
        self._sandwich, self._root = sandwich, sandwich.root if sandwich else fit.covariance_root
        super().__init__(likelihood.sets, z @ fit.reported.coefficients)
        self._fit, risks = fit, self._risks
        self._log_variance = self._log_totals(risks.totals**-2, 2)
        # The mean of the risk sets so far, weighted by their hazards. The shift gives them logs.
        means = likelihood.means(z, risks) @ self._root
        shift = 1 + np.abs(means).max(initial=0)
        logs = self._log_totals((means + shift) / risks.totals[:, None])[1:] - self._log_hazard[1:, None]
        self._means = np.insert(np.exp(logs) - shift, 0, 0, axis=0)

    def survival(self, z: Floats, times: Floats, level: float) -> tuple[Floats, Floats, Floats]:
        """S and its limits, indexed [case, time]. They are NaN after the longest follow-up."""
        at = self._positions(times)
        scaled, means = z @ self._root, self._means[at]
        distances = np.vecdot(scaled, scaled)[:, None] - 2 * scaled @ means.T + np.vecdot(means, means)
        eta = (z @ self._fit.reported.coefficients)[:, None]
        critical = t_critical(level, self._sandwich.df) if self._sandwich else normal_critical(level)
        with np.errstate(over="ignore", invalid="ignore"):
            hazard = np.exp(eta + self.logs(times))
            variance = np.exp(2 * eta + self._log_variance[at]) + hazard**2 * distances.clip(0)
        return np.exp(-hazard), *limits(np.exp(-hazard), variance, critical)
