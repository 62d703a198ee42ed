"""What fitting, testing, selecting and resampling ask of a likelihood.

A new one defines the abstract methods. The others are plain versions that are right for any, which it may
replace with quicker or more usual ones.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.newton import Derivatives, Maximum, Objective, cross_products
from regdesk.engine.model_matrix import ModelMatrix

# Fits are taken in groups of about this many cells, which stay in the processor's cache.
CACHED_CELLS = 2**16
# On many rows, reading the design is the cost, and this many fits share one reading.
FEWEST_FITS = 16
MOST_SUMS = 2**19
MOST_PRODUCTS = 2**22
# Single precision gives a large information matrix three digits or more, if its eigenvalues are this close.
WELL_CONDITIONED = 1e-3
# Exponents are cut off here, which keeps their sums finite.
LARGEST_EXPONENT = 680


class Likelihood(ABC):
    """The outcomes of n cases, as a concave function of their linear predictors η.

    `event` holds each row's events, and `sample_size` is BIC's n. The deviance is −2 ln L, with any constant
    that keeps it above 1 unless every outcome is predicted.
    """

    intercept: ClassVar[bool]
    # Whether a case's information changes by at most the exponential of its move in η, which bounds a refit.
    self_concordant = False
    # Those that were estimated beside the coefficients, and count in AIC.
    dispersion_parameters: ClassVar[int] = 0
    # Those that a likelihood with no intercept has in its place, and that count in AIC.
    thresholds = 0
    # The rough time of a fit, against a logistic one's.
    cost: ClassVar[float] = 1
    # Each case's, where cases are compared only within their own.
    strata: Indices | None = None
    # How many cases each row stands for, in one that is `counted`.
    counts: Floats | None = None
    event: NDArray[Any]
    n: int
    events: int
    sample_size: int

    @abstractmethod
    def take(self, rows: Indices) -> Self:
        """The likelihood with one case for each of these rows."""

    @abstractmethod
    def deviance(self, eta: Floats) -> float: ...

    @abstractmethod
    def derivatives(self, x: Floats, coefficients: Floats) -> Derivatives: ...

    @abstractmethod
    def residuals(self, eta: Floats) -> Floats:
        """∂ ln L/∂η, which is mostly the events observed less those expected."""

    @property
    @abstractmethod
    def null_predictor(self) -> float:
        """η in the model with no terms."""

    def null_coefficients(self, z: Floats) -> Floats:
        """Those of the model with no terms. The first column of z is constant if there is an intercept."""
        coefficients = np.zeros(z.shape[1])
        if self.intercept:
            coefficients[0] = self.null_predictor / z[0, 0]
        return coefficients

    @property
    def null_deviance(self) -> float:
        return self.deviance(np.full(len(self.event), self.null_predictor))

    @property
    def saturated_deviance(self) -> float:
        """The deviance of a model with a coefficient for each case."""
        return 0.0

    def is_informative(self, rows: Indices) -> Mask:
        """Whether the null model has a finite fit in each of these resamples."""
        return np.asarray(self.event[rows].any(axis=-1))

    def batch(self, z: Floats, rows: Indices | None = None) -> "Batch":
        """The likelihoods of these resamples, which must be informative, or of the sample itself."""
        return Batch(self, z, rows)

    def counted(self, rows: Indices, counts: Indices) -> Self | None:
        """With each of these rows standing for so many cases, if it can do that without repeating them."""
        return None

    @property
    def cases(self) -> Indices:
        """Each case's row."""
        rows = np.arange(len(self.event))
        return rows if self.counts is None else rows.repeat(self.counts.astype(np.intp))

    def weighted(self, values: NDArray[Any]) -> Floats:
        """Each row's value, summed over its cases."""
        return values if self.counts is None else values * self.counts

    @property
    def informative(self) -> Mask:
        """The cases whose strata have something to compare."""
        if self.strata is None:
            return np.ones(self.n, bool)
        return np.asarray(np.bincount(self.strata, self.event)[self.strata] > 0)

    def within_strata(self, sample: ModelMatrix) -> ModelMatrix:
        """The same model, less the differences between strata, so that what they absorb is aliased."""
        return sample if self.strata is None else sample.within(self.strata, self.informative)

    def _with_counts(self, rows: Indices, counts: Indices) -> Self:
        counted = self.take(rows)
        counted.counts, counted.n, counted.events = counts.astype(float), self.n, self.events
        return counted

    def penalised(self) -> Objective | None:
        """What is maximised in its place, where it has no finite maximum."""
        return None

    def information(self, x: Floats, best: Maximum) -> Floats:
        """The one whose inverse is the covariance: by default the observed information."""
        return best.derivatives.information

    def score_residuals(self, x: Floats, eta: Floats) -> Floats:
        """Each case's part of the score."""
        return np.asarray(x * self.residuals(eta)[:, None])

    def robust_scores(self, x: Floats, eta: Floats) -> Floats:
        """What the sandwich is made of."""
        return self.score_residuals(x, eta)

    def variances(self, eta: Floats) -> Floats:
        """The residuals' variances: by default their squares."""
        return self.residuals(eta) ** 2

    def residual_scales(self, eta: Floats) -> Floats | float:
        """What turns the residuals into the events observed less those expected: 1 for a canonical link."""
        return 1.0

    def deviance_residuals(self, eta: Floats) -> Floats:
        """By default the residuals over their root mean square."""
        residuals = self.residuals(eta)
        return np.asarray(residuals / np.sqrt(np.mean(residuals**2)))

    def leverages(self, whitened: Floats, eta: Floats) -> Floats:
        """h = tr(V·I), I being the case's part of the information, where the covariance V is the identity."""
        return np.asarray(self.variances(eta) * np.vecdot(whitened, whitened))

    def one_step_factors(self, one_minus_h: Floats) -> Floats:
        """What turns V·U, for a case's score U, into the change that leaving it out would make."""
        return 1 / one_minus_h

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        """The numerator and denominator of the performance of η in these rows: the deviance explained."""
        part = self.take(rows)
        null = part.deviance(np.full(len(rows), self.null_predictor))
        return np.array([null - part.deviance(eta), null - part.saturated_deviance])


class Batch:
    """The likelihoods of many fits at once, each to one of several resamples of the same rows.

    A resample is a count for each row, so that one matrix product serves them all. `z` has orthonormal
    columns. `rows` are those of each resample, and `samples` is each fit's.
    """

    def __init__(self, likelihood: Likelihood, z: Floats, rows: Indices | None = None) -> None:
        self._likelihood, self.z = likelihood, z
        self.rows = likelihood.cases[None] if rows is None else rows
        self._counts = np.array([np.bincount(drawn, minlength=len(z)) for drawn in self.rows], float)
        self._group = max(FEWEST_FITS, CACHED_CELLS // len(z))
        self._is_large = z.size * z.shape[1] > MOST_PRODUCTS
        # What is reported rests on the sample itself, and keeps every digit.
        self._in_single = self._is_large and len(self.rows) > 1 and 8 < z.shape[1] < len(z) / 50

    @cached_property
    def sample_sizes(self) -> Indices:
        return np.array([self.likelihood_of(sample).sample_size for sample in range(len(self.rows))])

    @cached_property
    def null_coefficients(self) -> Floats:
        return np.array(
            [self.likelihood_of(each).null_coefficients(self.z) for each in range(len(self.rows))]
        )

    @cached_property
    def null_deviances(self) -> Floats:
        return self.evaluate(np.arange(len(self.rows)), self.null_coefficients)[0]

    def likelihood_of(self, sample: int) -> Likelihood:
        return self._likelihood.take(self.rows[sample])

    def evaluate(self, samples: Indices, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each fit's deviance, which is NaN if doubles cannot hold its risks, and its score."""
        both = _in_groups(self._evaluate, self._group, samples, coefficients)
        return both[:, 0], both[:, 1:]

    def derivatives(self, samples: Indices, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each fit's score and information."""
        both = _in_groups(self._derivatives, max(1, MOST_SUMS // (self.z.size + 1)), samples, coefficients)
        if self._in_single:
            values = np.linalg.eigvalsh(np.nan_to_num(both[:, 1:]))
            if np.any(values[:, 0] < WELL_CONDITIONED * values[:, -1]):
                self._in_single = False
                return self.derivatives(samples, coefficients)
        for i in np.flatnonzero(np.isnan(both[:, 0, 0]) if both.size else []):
            alone = self._alone(samples[i], coefficients[i])
            both[i] = np.vstack([alone.score, alone.information])
        return both[:, 0], both[:, 1:]

    def reach(self, steps: Floats, enough: float) -> Floats:
        """The most that each step moves a linear predictor, or with no intercept one against another.

        Under `enough`, a bound that needs no pass over the rows will do.
        """
        reach: Floats = np.linalg.norm(steps, axis=1) * self._longest_row * (2 - self._likelihood.intercept)
        if (far := ~(reach < enough)).any():
            reach[far] = _in_groups(self._reach, 2 * self._group, steps[far])
        return reach

    @cached_property
    def _single(self) -> NDArray[Any]:
        """z in single precision, which halves the time of what only guides the fits."""
        return self.z.astype(np.float32)

    @cached_property
    def _longest_row(self) -> float:
        return float(np.sqrt(np.vecdot(self.z, self.z).max()))

    def _alone(self, sample: int, coefficients: Floats) -> Derivatives:
        return self.likelihood_of(sample).derivatives(self.z[self.rows[sample]], coefficients)

    def _evaluate(self, samples: Indices, coefficients: Floats) -> Floats:
        """Each fit's deviance, and beside it its score. A subclass finds them for all the fits together."""
        return np.array([np.r_[at.deviance, at.score] for at in map(self._alone, samples, coefficients)])

    def _derivatives(self, samples: Indices, coefficients: Floats) -> Floats:
        """Each fit's score, above its information."""
        return np.array(
            [np.vstack([at.score, at.information]) for at in map(self._alone, samples, coefficients)]
        )

    def _reach(self, steps: Floats) -> Floats:
        moves = steps.astype(np.float32) @ self._single.T
        return np.asarray(
            np.abs(moves, out=moves).max(axis=1) if self._likelihood.intercept else np.ptp(moves, axis=1)
        )

    def _cross_products(self, weights: Floats) -> Floats:
        """ZᵀWZ for each row of weights."""
        if self._is_large:
            z = self._single if self._in_single else self.z
            return np.array([cross_products(z, each) for each in weights])
        products, positions = self._products
        return (weights @ products).take(positions, axis=1)

    @cached_property
    def _products(self) -> tuple[Floats, Indices]:
        """The product of each pair of columns, and where each pair stands among them."""
        first, second = np.triu_indices(self.z.shape[1])
        positions = np.zeros((self.z.shape[1],) * 2, np.intp)
        positions[first, second] = positions[second, first] = np.arange(len(first))
        return self.z[:, first] * self.z[:, second], positions


def _in_groups(work: Callable[..., Floats], size: int, *arrays: Floats | Indices) -> Floats:
    starts = range(0, len(arrays[0]), size)
    return np.concatenate([work(*(each[start : start + size] for each in arrays)) for start in starts])
