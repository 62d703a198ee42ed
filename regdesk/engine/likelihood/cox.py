"""Cox's partial likelihood, with Efron's or Breslow's treatment of tied times."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy  # It loads `sparse` on first use, which other models need not wait for.

from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.engine.likelihood.concordance import pair_counts
from regdesk.engine.likelihood.cox_batch import CoxBatch
from regdesk.engine.likelihood.interface import Batch, Likelihood
from regdesk.engine.likelihood.newton import Derivatives, cross_products
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.running_totals import running_in_units

# Risks are measured from a new origin wherever the highest among those at risk has fallen by this in η.
SPAN = 200


@dataclass(frozen=True, eq=False)
class Risks:
    """`risk` is exp(η) for each case, and `totals` its sum over the risk set of each event.

    So that neither overflows, η is measured from one of the `origins`: for a total that of its event time,
    and for a case that of the last event time at which it is at risk. Usually they are all the same.
    """

    risk: Floats
    totals: Floats
    origins: Floats


class PartialLikelihood(Likelihood):
    """The product over the events of each one's share of the risk in its risk set."""

    intercept = False
    self_concordant = True

    def __init__(self, sets: RiskSets) -> None:
        self.sets, self.event, self.n = sets, sets.event, len(sets.event)
        self.events = self.sample_size = len(sets.event_rows)

    def take(self, rows: Indices) -> Self:
        return type(self)(self.sets.take(rows))

    def batch(self, z: Floats, rows: Indices | None = None) -> Batch:
        return CoxBatch(self, self.sets, z, rows)

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        """Those of Harrell's C."""
        return pair_counts(eta, self.sets.time[rows], self.event[rows])

    def risks(self, eta: Floats) -> Risks:
        highest = np.full(len(self.sets.times) + 1, -np.inf)
        np.maximum.at(highest, self.sets.times_at_risk, eta)
        highest = np.maximum.accumulate(highest[:0:-1])[::-1]
        origins = highest[0] - SPAN * np.floor((highest[0] - highest) / SPAN)
        risk = np.exp(eta - np.r_[np.inf, origins][self.sets.times_at_risk])
        leaving = np.bincount(self.sets.times_at_risk, risk)[:0:-1].astype(float)
        dying = np.bincount(self.sets.tie, risk[self.sets.event_rows])
        totals = (
            running_in_units(leaving, origins[::-1])[::-1][self.sets.tie]
            - self.sets.discounts * dying[self.sets.tie]
        )
        return Risks(risk, totals, origins)

    def deviance(self, eta: Floats) -> float:
        return self._deviance(eta, self.risks(eta))

    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives:
        eta = x @ coefficients
        risks = self.risks(eta)
        expected = self.expected(risks)
        information = cross_products(x, expected) - self._products_of_means(x, risks)
        return Derivatives(self._deviance(eta, risks), (self.event - expected) @ x, information)

    def residuals(self, eta: Floats) -> Floats:
        """Martingale residuals."""
        return np.asarray(self.event - self.variances(eta))

    def score_residuals(self, x: Floats, eta: Floats) -> Floats:
        risks = self.risks(eta)
        means = self.means(x, risks)
        residuals = self.expected(risks, means) - x * self.expected(risks)[:, None]
        residuals[self.sets.event_rows] += self.schoenfeld_residuals(x, means)
        return residuals

    @property
    def null_predictor(self) -> float:
        return 0.0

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
        squares = self.expected(risks, np.vecdot(means, means)[:, None])[:, 0]
        products = np.vecdot(whitened, self.expected(risks, means))
        return np.asarray(self.expected(risks) * np.vecdot(whitened, whitened) - 2 * products + squares).clip(
            0
        )

    def one_step_factors(self, one_minus_h: Floats) -> Floats:
        """V·U is the change as it stands (Cain and Lange 1984), as in R's dfbetas residuals."""
        return np.ones_like(one_minus_h)

    def expected(self, risks: Risks, values: Floats | None = None) -> Floats:
        """Each case's expected events, or with `values` (a row for each event) their sum over those."""
        shares = 1 / risks.totals if values is None else (values.T / risks.totals).T
        totals = running_in_units(self._by_time(np.ones(self.events)) @ shares, -risks.origins)[
            self.sets.times_at_risk - 1
        ]
        if self.sets.discounts.any():
            totals[self.sets.event_rows] -= (self._by_time(self.sets.discounts) @ shares)[self.sets.tie]
        np.multiply(totals.T, risks.risk, out=totals.T)
        return totals

    def means(self, x: Floats, risks: Risks) -> Floats:
        """The risk-weighted mean of x over each event's risk set."""
        means = self._at_risk(x, risks)[self.sets.tie]
        if self.sets.discounts.any():
            means -= self._dying(x, risks)[self.sets.tie] * self.sets.discounts[:, None]
        means /= risks.totals[:, None]
        return means

    def schoenfeld_residuals(self, x: Floats, means: Floats) -> Floats:
        """Each event's x less the mean of its risk set, averaged over tied events."""
        averaged = self._by_time(1 / self.sets.tied[self.sets.tie]) @ means
        residuals: Floats = x[self.sets.event_rows] - averaged[self.sets.tie]
        return residuals

    def _products_of_means(self, x: Floats, risks: Risks) -> Floats:
        """MᵀM for the `means` M. Those of tied events lie on a line, so two rows for each time suffice."""
        squares, sums = risks.totals**-2, self._at_risk(x, risks)
        weights = np.add.reduceat(squares, self.sets.first)
        if not self.sets.discounts.any():
            return cross_products(sums, weights)
        middle, dying = (
            np.add.reduceat(squares * self.sets.discounts, self.sets.first) / weights,
            self._dying(x, risks),
        )
        spread = np.add.reduceat(
            squares * (self.sets.discounts - middle[self.sets.tie]) ** 2, self.sets.first
        )
        return cross_products(sums - dying * middle[:, None], weights) + cross_products(dying, spread)

    def _at_risk(self, x: Floats, risks: Risks) -> Floats:
        """The sum of risk × x over those at risk at each event time."""
        cases, ends = self._latest_first
        leaving = scipy.sparse.csr_array((risks.risk[cases], cases, ends), (len(self.sets.times), self.n)) @ x
        return running_in_units(leaving, risks.origins[::-1])[::-1]

    def _dying(self, x: Floats, risks: Risks) -> Floats:
        """The same over the events at each time."""
        layout = risks.risk[self.sets.event_rows], self.sets.event_rows, np.r_[self.sets.first, self.events]
        return np.asarray(scipy.sparse.csr_array(layout, (len(self.sets.times), self.n)) @ x)

    @cached_property
    def _latest_first(self) -> tuple[Indices, Indices]:
        """The cases by their last event time at risk, and how many come before each such time."""
        sizes = self.sets.sizes()
        return self.sets.latest_first[: sizes[0]], np.r_[0, sizes[::-1]]

    def _by_time(self, weights: Floats) -> "scipy.sparse.csr_array":
        """The matrix of weighted sums over the events at each time."""
        return scipy.sparse.csr_array((weights, np.arange(self.events), np.r_[self.sets.first, self.events]))

    def _deviance(self, eta: Floats, risks: Risks) -> float:
        return 2 * float(
            np.sum(np.log(risks.totals) + (risks.origins[self.sets.tie] - eta[self.sets.event_rows]))
        )
