"""One term's test by itself, in many resamples at once: Wald's for one coefficient, else by deviances."""

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.interface import Batch, Likelihood
from regdesk.engine.likelihood.newton import Derivatives, Maximum, infinite_coefficients, precision
from regdesk.engine.likelihood.quasi_newton import maximize_all
from regdesk.engine.likelihood.subspaces import Dense, covariance_of
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.univariable import Tests, Univariable, spanned
from regdesk.records.rules import Candidates


class UnivariableChiSquared(Univariable):
    """The univariable tests of a likelihood model.

    An infinite coefficient has no Wald test, which would call the strongest predictor the weakest.
    """

    def __init__(self, likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates) -> None:
        super().__init__(sample, candidates, likelihood.cost)
        self._likelihood = likelihood

    def of_columns(self, z: Floats, lower: int, rows: Indices) -> Tests:
        usable, first = self._likelihood.is_informative(rows), int(not self._likelihood.intercept)
        df, statistic, _p, wald = Tests.undefined((len(rows),))
        if usable.any():
            batch = self._likelihood.batch(z[:, first:], rows[usable])
            df[usable], statistic[usable], wald[usable] = self._tests(batch, lower - first)
        statistic[df == 0] = np.nan
        return Tests(df, statistic, chi2_p(statistic, df), wald)

    def _tests(self, batch: Batch, lower: int) -> tuple[Indices, Floats, Mask]:
        samples, width = np.arange(len(batch.rows)), batch.z.shape[1]
        near = batch.null_coefficients, *batch.derivatives(samples, batch.null_coefficients)
        smaller, larger = (spanned(near[2], count)[1] for count in (lower, width))
        df = larger.any(axis=1).sum(axis=1) - smaller.any(axis=1).sum(axis=1)
        tolerance, before = precision(len(batch.z)), batch.null_deviances
        if lower > self._likelihood.intercept:
            before = maximize_all(batch, samples, Dense(smaller), near, tolerance)[1]
        coefficients, deviances = maximize_all(batch, samples, Dense(larger), near, tolerance)
        ratio = (before - deviances).clip(0)
        if width > lower + 1:
            return df, ratio, np.zeros(len(df), bool)
        score, information = batch.derivatives(samples, coefficients)
        own = Dense(larger).restrict_padded(information)
        finite = ~infinite_coefficients(larger[:, -1:], np.vecmat(score, larger), own)[:, 0] & (deviances > 0)
        if self._likelihood.dispersion_parameters:
            # Its covariance does not come from the observed information.
            for i, rows in enumerate(batch.rows):
                best = Maximum(coefficients[i], Derivatives(deviances[i], score[i], information[i]), False)
                information[i] = batch.likelihood_of(i).information(batch.z[rows], best)
        variances = np.vecdot(larger[:, -1], np.matvec(covariance_of(larger, information), larger[:, -1]))
        finite &= df > 0
        return df, np.where(finite, coefficients[:, -1] ** 2 / np.where(finite, variances, 1), ratio), finite
