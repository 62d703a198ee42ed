"""One imputed set's models in a batch of resamples, and the estimates of models near them."""

from typing import NamedTuple

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.newton import infinite_coefficients
from regdesk.engine.likelihood.submodels import Design, Submodels
from regdesk.engine.likelihood.subspaces import Dense, covariance_of
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.linear.updating import UpdatedQR
from regdesk.engine.selection.term_tests import linked


class Moments(NamedTuple):
    """By model: its slopes, NaN where infinite, their covariance, 0 where out or aliased, and its df ν."""

    slopes: Floats
    covariance: Floats
    residual_df: Indices


class LinearEstimates:
    """One imputed set's least-squares models, in a batch of resamples.

    `linear` holds the models, and decides the df and which moves are allowed.
    """

    def __init__(self, linear: PartialF) -> None:
        self.linear = linear

    def become(self, terms: Mask) -> None:
        self.linear.become(terms)

    def moments(self, models: Indices, terms: Mask) -> Moments:
        """The estimates that these models would have with these terms."""
        fits = self._refitted(models, terms)
        rows = fits.duals[:, :-1] * (fits.norms[:, -1:] / fits.norms[:, :-1])[:, :, None]
        variances = fits.rss / fits.residual_df.clip(1)
        return Moments(fits.slopes, rows @ rows.mT * variances[:, None, None], fits.residual_df)

    def deviances(self, models: Indices, terms: Mask) -> Floats:
        """Asked for only where a slope is infinite, which none of least squares is."""
        raise NotImplementedError

    def _refitted(self, models: Indices, terms: Mask) -> UpdatedQR:
        fits = self.linear.fits.take(models)
        fits.refit(linked(terms, self.linear.owns))
        return fits


class LikelihoodEstimates(LinearEstimates, Submodels):
    """One imputed set's likelihood models. In a Cox or a conditional model, ν counts the events."""

    def __init__(self, design: Design, rows: Indices, linear: PartialF) -> None:
        LinearEstimates.__init__(self, linear)
        Submodels.__init__(self, design, rows, linear.fits, 0.0)

    def become(self, terms: Mask) -> None:
        """A model that has taken a term is fitted, as the start of those that would take the next."""
        grown = np.flatnonzero((terms & ~self.linear.terms).sum(axis=1) == 1)
        super().become(terms)
        if len(grown):
            self.move(grown, *self.fit(grown, linked(terms[grown], self.linear.owns)))

    def moments(self, models: Indices, terms: Mask) -> Moments:
        fits, likelihood = self._refitted(models, terms), self._design.likelihood
        coefficients, deviances = self.fit(models, fits.wanted)
        directions, duals = self._bases(fits, slice(None))
        score, information = self.batch.derivatives(models, coefficients)
        # A model's own fit is the start of the later ones.
        same = (terms == self.linear.terms[models]).all(axis=1)
        self.coefficients[models[same]] = coefficients[same]
        self._score[models[same]], self._information[models[same]] = score[same], information[same]
        spaces = Dense(directions)
        infinite = infinite_coefficients(duals, spaces.project(score), spaces.restrict_padded(information))
        infinite |= fits.basis[:, :-1] & (deviances[:, None] == 0)
        return Moments(
            np.where(infinite, np.nan, np.matvec(duals, spaces.coordinates(coefficients))),
            duals @ covariance_of(directions, information) @ duals.mT,
            self.batch.sample_sizes[models] - fits.rank - likelihood.intercept - likelihood.thresholds,
        )

    def deviances(self, models: Indices, terms: Mask) -> Floats:
        return self.fit(models, linked(terms, self.linear.owns))[1]
