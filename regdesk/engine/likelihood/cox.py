"""Cox's partial likelihood, with Efron's or Breslow's treatment of tied times."""

from dataclasses import replace
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.cox_batch import CoxBatch
from regdesk.engine.likelihood.interface import Batch
from regdesk.engine.likelihood.newton import Derivatives, cross_products
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.risks import Risks, risks_of
from regdesk.engine.likelihood.shift_invariant import ShiftInvariant


class PartialLikelihood(ShiftInvariant):
    """The product over the events of each one's share of the risk in its risk set."""

    self_concordant = True
    cost = 2

    def __init__(self, sets: RiskSets) -> None:
        self.sets, self.event, self.strata = sets, sets.event, sets.strata
        self.counts = None if sets.counts is None else sets.counts.astype(float)
        self.n = len(sets.event) if sets.counts is None else int(sets.counts.sum())
        self.events = self.sample_size = len(sets.event_rows)

    def take(self, rows: Indices) -> Self:
        return type(self)(self.sets.take(rows))

    def counted(self, rows: Indices, counts: Indices) -> Self:
        return type(self)(replace(self.sets.take(rows), counts=counts))

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return CoxBatch(self, self.sets, z, rows)

    def risks(self, eta: Floats) -> Risks:
        return risks_of(self.sets, eta)

    def deviance(self, eta: Floats) -> float:
        return self._deviance(eta, self.risks(eta))

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        eta = x @ coefficients
        risks = self.risks(eta)
        expected = self.expected(risks)
        information = cross_products(x, expected) - self._products_of_means(x, risks)
        return Derivatives(
            self._deviance(eta, risks), (self.weighted(self.event) - expected) @ x, information
        )

    def residuals(self, eta: Floats) -> Floats:
        """Martingale residuals."""
        return np.asarray(self.event - self.variances(eta))

    def score_residuals(self, x: Floats, eta: Floats) -> Floats:
        risks = self.risks(eta)
        means = self.means(x, risks)
        residuals = self.while_at_risk(risks, means) - x * self.expected(risks)[:, None]
        residuals[self.sets.event_rows] += self.schoenfeld_residuals(x, means)
        return residuals

    def variances(self, eta: Floats) -> Floats:
        """The expected number of events."""
        return self.expected(self.risks(eta))

    def deviance_residuals(self, eta: Floats) -> Floats:
        """±√(−2(m + δ ln(δ − m))), for the martingale residual m and the status δ."""
        expected = self.variances(eta)
        residuals, logs = self.event - expected, np.log(expected, where=self.event, out=np.zeros(self.n))
        return np.asarray(np.sign(residuals) * np.sqrt((-2 * (residuals + logs)).clip(0)))

    def leverages(self, whitened: Floats, eta: Floats) -> Floats:
        """The case's squared distance from the mean of each risk set, weighted by its share of the risk."""
        risks = self.risks(eta)
        means = self.means(whitened, risks)
        squares = self.while_at_risk(risks, np.vecdot(means, means)[:, None])[:, 0]
        products = np.vecdot(whitened, self.while_at_risk(risks, means))
        own = self.expected(risks) * np.vecdot(whitened, whitened)
        return np.asarray(own - 2 * products + squares).clip(0)

    def one_step_factors(self, one_minus_h: Floats) -> Floats:
        """V·U is the change as it stands (Cain and Lange 1984), as in R's dfbetas residuals."""
        return np.ones_like(one_minus_h)

    def expected(self, risks: Risks) -> Floats:
        """Each row's expected events."""
        return self.while_at_risk(risks, np.ones((self.events, 1)))[:, 0].clip(0)

    def while_at_risk(self, risks: Risks, values: Floats) -> Floats:
        """For each row, the sum over the events of their `values` times its share of their risk sets."""
        totals = risks.over_time(self._by_time(1 / risks.totals, values))
        if self.sets.ties_matter:
            discounted = self._by_time(self.sets.discounts / risks.totals, values)
            totals -= risks.own[:, None] * (self.sets.failures.T @ discounted)
        return totals

    def means(self, x: Floats, risks: Risks) -> Floats:
        """The risk-weighted mean of x over each event's risk set."""
        means = risks.at_risk(x)[self.sets.tie]
        if self.sets.ties_matter:
            means -= risks.failing(x)[self.sets.tie] * self.sets.discounts[:, None]
        means /= risks.totals[:, None]
        return means

    def schoenfeld_residuals(self, x: Floats, means: Floats) -> Floats:
        """Each event's x less the mean of its risk set, averaged over tied events."""
        averaged = self._by_time(1 / self.sets.tied[self.sets.tie], means)
        residuals: Floats = x[self.sets.event_rows] - averaged[self.sets.tie]
        return residuals

    def _products_of_means(self, x: Floats, risks: Risks) -> Floats:
        """MᵀM for the `means` M. Those of tied events lie on a line, so two rows for each time suffice."""
        sets, squares, sums = self.sets, 1 / risks.totals**2, risks.at_risk(x)
        weights = np.add.reduceat(squares, sets.first)
        if not sets.ties_matter:
            return cross_products(sums, weights)
        middle, failing = np.add.reduceat(squares * sets.discounts, sets.first) / weights, risks.failing(x)
        spread = np.add.reduceat(squares * (sets.discounts - middle[sets.tie]) ** 2, sets.first)
        return cross_products(sums - failing * middle[:, None], weights) + cross_products(failing, spread)

    def _by_time(self, weights: Floats, values: Floats) -> Floats:
        """The weighted sums over the events at each time."""
        return np.asarray(self.sets.events_by_time @ (weights[:, None] * values))

    def _deviance(self, eta: Floats, risks: Risks) -> float:
        below_origin = risks.origins[self.sets.tie] - eta[self.sets.event_rows]
        return 2 * float(np.sum(np.log(risks.totals) + below_origin))
