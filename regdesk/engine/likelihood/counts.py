"""The likelihoods of counts of events, with a log link and the log of any person-time as offset."""

import math
from typing import ClassVar, Self

import numpy as np
from scipy.special import digamma, gammaln, polygamma, xlog1py, xlogy

from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.fitting import LikelihoodFit, refitted
from regdesk.engine.likelihood.independent import IndependentCases
from regdesk.engine.likelihood.newton import MAX_ITERATIONS, Maximum, NotConverged, cross_products
from regdesk.records.inference import Check

# The log of a mean is cut off here, which keeps its square finite.
LARGEST_LOG_MEAN = 300
# Beyond this θ times the mean count, the negative binomial cannot be told from the Poisson.
LARGEST_THETA = 1e6
# The relative error allowed in θ.
PRECISION = 1e-9
# The second search for θ starts here, and counts if it lowers the deviance by more than the other.
MARKED_THETA, SAME_MAXIMUM = 1.0, 1e-6


class Poisson(IndependentCases):
    """The likelihood of a count y whose mean and variance are μ = exp(η + offset)."""

    self_concordant = True

    def __init__(self, y: Floats, offset: Floats) -> None:
        self.event, self.offset = y, offset
        self.n = self.sample_size = len(y)
        self.events = int(y.sum())

    def take(self, rows: Indices) -> Self:
        return type(self)(self.event[rows], self.offset[rows])

    def means(self, eta: Floats) -> Floats:
        return np.asarray(np.exp(self._log_means(eta)))

    def unit_deviances(self, eta: Floats) -> Floats:
        """2(y ln(y/μ) − y + μ), by way of ln(μ/y) so that a large count keeps its digits."""
        ratio = self._log_means(eta) - self._logs
        excess = np.expm1(ratio) - np.where(self.event > 0, ratio, -1)
        return np.asarray(2 * np.maximum(self.event, 1) * excess)

    def residuals(self, eta: Floats) -> Floats:
        return np.asarray(self.event - self.means(eta))

    def curvatures(self, eta: Floats) -> Floats:
        return self.means(eta)

    @cached_property
    def null_predictor(self) -> float:
        return self._log_rate()

    @cached_property
    def saturated_deviance(self) -> float:
        y, rows = self.frequencies
        return float(2 * rows @ (gammaln(y + 1) + y - xlogy(y, y)))

    @cached_property
    def frequencies(self) -> tuple[Floats, Floats]:
        """The distinct counts, and how many cases have each. Gamma functions are too slow for every row."""
        if self.counts is None:
            y, cases = np.unique(self.event, return_counts=True)
            return y, cases.astype(float)
        return self.event, self.counts

    @cached_property
    def _logs(self) -> Floats:
        return np.asarray(np.log(np.maximum(self.event, 1)))

    def _log_rate(self) -> float:
        return math.log(self.events / self.weighted(np.exp(self.offset)).sum())

    def _log_means(self, eta: Floats) -> Floats:
        return np.clip(eta + self.offset, -LARGEST_LOG_MEAN, LARGEST_LOG_MEAN)


class NegativeBinomial(Poisson):
    """The likelihood of a count whose variance is μ + μ²/θ.

    θ is held fixed, as in the errors and tests of R's glm.nb.
    """

    dispersion_parameters: ClassVar[int] = 1

    def __init__(self, y: Floats, offset: Floats, theta: float) -> None:
        super().__init__(y, offset)
        self.theta = theta

    def take(self, rows: Indices) -> Self:
        return type(self)(self.event[rows], self.offset[rows], self.theta)

    def unit_deviances(self, eta: Floats) -> Floats:
        """2(y ln(y/μ) − (y + θ) ln((y + θ)/(μ + θ))), regrouped so that a large count keeps its digits."""
        means, y, theta = self.means(eta), self.event, self.theta
        excess = (means - y) / (y + theta)
        return np.asarray(2 * (xlog1py(y, -theta * excess / means) + theta * np.log1p(excess)))

    def residuals(self, eta: Floats) -> Floats:
        """(y − μ)/(1 + μ/θ)."""
        means = self.means(eta)
        return np.asarray((self.event - means) / (1 + means / self.theta))

    def residual_scales(self, eta: Floats) -> Floats:
        return np.asarray(1 + self.means(eta) / self.theta)

    def curvatures(self, eta: Floats) -> Floats:
        means = self.means(eta)
        return np.asarray(means * (1 + self.event / self.theta) / (1 + means / self.theta) ** 2)

    def variances(self, eta: Floats) -> Floats:
        """μ/(1 + μ/θ), the expected curvature."""
        means = self.means(eta)
        return np.asarray(means / (1 + means / self.theta))

    def information(self, x: Floats, best: Maximum) -> Floats:
        """The expected information."""
        return cross_products(x, self.weighted(self.variances(x @ best.coefficients)))

    @cached_property
    def null_predictor(self) -> float:
        """The log rate, if all have the same person-time. Otherwise Newton's method goes on from it."""
        eta = self._log_rate()
        if not np.ptp(self.offset):
            return eta
        for _iteration in range(MAX_ITERATIONS):
            at = np.array(eta)
            step = self.weighted(self.residuals(at)).sum() / self.weighted(self.curvatures(at)).sum()
            eta += float(np.clip(step, -1, 1))
            if abs(step) < PRECISION:
                break
        return eta

    @cached_property
    def saturated_deviance(self) -> float:
        (y, cases), theta = self.frequencies, self.theta
        logs = gammaln(y + theta) - gammaln(theta) - gammaln(y + 1) + xlogy(y, y / (y + theta))
        return float(-2 * cases @ (logs - theta * np.log1p(y / theta)))


def overdispersed(poisson: LikelihoodFit, counts: Indices | None = None) -> tuple[LikelihoodFit, Check]:
    """The negative binomial fit of the same columns, and its likelihood-ratio test against the Poisson.

    θ = ∞ lies on the boundary, so P is halved. Where the likelihood is highest there, the fit is the Poisson.
    """
    fit, theta = _alternated(poisson, math.inf, counts)
    # A few large counts can make a second maximum, at or near the Poisson.
    if theta > 3 * MARKED_THETA:
        other, _theta_there = _alternated(poisson, MARKED_THETA, counts)
        fit = other if other.deviance < fit.deviance - SAME_MAXIMUM else fit
    chi2 = max(poisson.deviance - fit.deviance, 0.0)
    return fit, Check(chi2, chi2_p(chi2, 1) / 2, 1)


def _alternated(poisson: LikelihoodFit, theta: float, counts: Indices | None) -> tuple[LikelihoodFit, float]:
    """The maximum nearest this θ, by fitting the coefficients and θ in turn."""
    (likelihood, z), cases = poisson.distinct, poisson.likelihood
    assert isinstance(likelihood, Poisson) and isinstance(cases, Poisson)
    fit = poisson
    for _iteration in range(MAX_ITERATIONS):
        if math.isfinite(theta):
            fit = refitted(fit, NegativeBinomial(cases.event, cases.offset, theta), counts)
        theta, last = _theta(likelihood, likelihood.means(z @ fit.ordinary.coefficients), theta), theta
        if math.isinf(theta):
            return poisson, theta
        if abs(theta / last - 1) < PRECISION * 100:
            return fit, theta
    raise NotConverged


def _theta(likelihood: Poisson, means: Floats, start: float) -> float:
    """The θ of greatest likelihood at these means, by Newton's method on its log within a bracket."""
    y, (distinct, cases) = likelihood.event, likelihood.frequencies

    def total(values: Floats) -> float:
        return float(likelihood.weighted(values).sum())

    # Half of this is the score of 1/θ at 0.
    if (excess := total((y - means) ** 2 - y)) <= 0 and math.isinf(start):
        return math.inf
    # Where θ = ∞ is a maximum, rounding must not pass for another close to it.
    largest = (LARGEST_THETA if excess > 0 else LARGEST_THETA**0.5) * max(1, likelihood.events / likelihood.n)
    low, high = 0.0, math.inf
    theta = start if math.isfinite(start) else total(means**2) / excess
    for _iteration in range(MAX_ITERATIONS):
        if theta > largest:
            return math.inf
        shifted = means + theta
        surplus = (means - y) / shifted
        score = cases @ (digamma(distinct + theta) - digamma(theta)) + total(
            surplus - np.log1p(means / theta)
        )
        slope = cases @ (polygamma(1, distinct + theta) - polygamma(1, theta))
        slope += total((means / theta - surplus) / shifted)
        low, high = (theta, high) if score > 0 else (low, theta)
        curvature = score + theta * slope
        step = float(np.clip(-score / curvature, -2, 2)) if curvature < 0 else math.copysign(1, score)
        if abs(step) < PRECISION or high < low * (1 + PRECISION):
            return theta
        theta = moved if low < (moved := theta * math.exp(step)) < high else math.sqrt(low * high)
    raise NotConverged
