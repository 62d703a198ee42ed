"""A model built afresh on each resample, as its linear predictors of all the original cases."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.likelihood import fitting
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.likelihood.quasi_newton import maximize_all
from regdesk.engine.likelihood.subspaces import Dense
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection import resampling
from regdesk.engine.selection.stability import Reselector
from regdesk.engine.threads import in_turn_for
from regdesk.engine.validation import recalibration
from regdesk.engine.validation.measures import counts_of
from regdesk.records.rules import Candidates

# A batch of resamples has at most about this many cells of its cases.
BATCH_CELLS = 2**20
# The error allowed in a resample's deviance. It moves a coefficient by a hundredth of its standard error.
TOLERANCE = 1e-4
# A refit that moves a linear predictor this far may have an infinite coefficient.
SUSPECT_REACH = 5


@dataclass(frozen=True, eq=False)
class Refits:
    """Each resample's model, as its linear predictors of all the cases.

    Those that have not `failed` may have been `separated`, or have lacked a level.
    """

    eta: Floats
    failed: Mask
    separated: Mask
    lost_level: Mask


class Refitter(ABC):
    """A way to build the model again on resamples. With no `likelihood` the fits are by least squares."""

    def __init__(self, sample: ModelMatrix, likelihood: Likelihood | None) -> None:
        self._sample, self._likelihood, self._centre = sample, likelihood, sample.centre()[1:-1]

    @property
    def largest_batch(self) -> int:
        return max(1, BATCH_CELLS // self._sample.n)

    @abstractmethod
    def run(self, rows: Indices) -> Generator[None, None, Refits]:
        """Build the model on each of these resamples, pausing often."""

    def _linear_predictors(self, slopes: Floats) -> Floats:
        """The centred columns times each row of slopes."""
        used = np.flatnonzero(slopes.any(axis=0))
        eta = np.empty((len(slopes), self._sample.n))
        for cases in spans(self._sample.n):
            columns = [self._sample.columns[j][cases] - self._centre[j] for j in used]
            eta[:, cases] = slopes[:, used] @ np.array(columns) if columns else 0
        return eta

    def _one_by_one(
        self, refits: Refits, rows: Indices, wanted: Mask, columns: Mask
    ) -> Generator[None, None, Refits]:
        """Fit these resamples again, each with its own columns, as the model itself is fitted."""
        for i in np.flatnonzero(wanted & ~refits.failed):
            yield
            try:
                with in_turn_for(rows[i].size * columns[i].sum()):
                    refits.eta[i], refits.separated[i] = self._alone(rows[i], np.flatnonzero(columns[i]))
            except NotConverged:
                refits.failed[i] = True
        return refits

    def _alone(self, rows: Indices, columns: Indices) -> tuple[Floats, bool]:
        """One resample's linear predictors, and whether it was separated.

        A level that the rows lack is predicted as the reference. An infinite logistic fit becomes Firth's,
        and in a survival model a column whose coefficient is infinite is left out.
        """
        rows, counts = np.sort(rows), np.unique(rows, return_counts=True)[1]
        own = self._sample.keep(columns.tolist()).take(rows)
        if self._likelihood is None:
            basis, constant, separated = solve(own), own.intercept, False
            coefficients = basis.coefficients
        else:
            fit = fitting.fit(self._likelihood.take(rows), own, [[j] for j in range(len(columns))], counts)[0]
            basis, constant, separated = fit.basis, self._likelihood.intercept, fit.ordinary.diverges
            coefficients = fit.coefficients
            if separated and not fit.firth:
                if not (fit.deviance and fit.infinite.any()):
                    raise NotConverged
                return self._alone(rows, columns[list(basis.kept)][~fit.infinite])[0], True
        if len(coefficients) >= len(counts):
            raise NotConverged
        slopes = np.zeros((1, len(self._centre)))
        slopes[0, columns[list(basis.kept)]] = coefficients[constant:]
        intercept = coefficients[0] + slopes[0] @ self._centre if constant else 0
        return self._linear_predictors(slopes)[0] + intercept, separated


class Reselected(Refitter):
    """A refitter that repeats the whole selection.

    If that goes by another likelihood, its terms are `refitted` by this one. Slopes that are `shrunken` are
    never refitted, and are 0 for a level that a resample lacks. Every model has at least `fewest`
    coefficients.
    """

    def __init__(
        self,
        sample: ModelMatrix,
        likelihood: Likelihood | None,
        reselector: Reselector,
        refitted: bool = False,
        shrunken: bool = False,
        fewest: int = 0,
    ) -> None:
        super().__init__(sample, likelihood)
        self._reselector, self._refitted, self._shrunken = reselector, refitted, shrunken
        self._fewest = fewest

    @property
    def largest_batch(self) -> int:
        return min(super().largest_batch, self._reselector.batch)

    def run(self, rows: Indices) -> Generator[None, None, Refits]:
        present = resampling.presence(rows, self._sample.n)
        if (failed := resampling.is_saturated(present, self._fewest)).all():
            # With so many columns, the fits would take long only to fail.
            return Refits(np.zeros(present.shape), failed, np.zeros_like(failed), np.zeros_like(failed))
        found = yield from self._reselector.run(rows)
        columns = found.columns(self._reselector.candidates)
        slopes = np.nan_to_num(found.slopes) if self._shrunken else found.slopes
        undefined = np.asarray(np.isnan(slopes).any(axis=1))
        eta = self._linear_predictors(np.where((undefined | found.failed)[:, None], 0, slopes))
        fitted = ~found.failed
        eta[fitted] += self._intercepts(eta[fitted], counts_of(rows[fitted], self._sample.n))[:, None]
        refits = Refits(eta, found.failed.copy(), np.zeros_like(undefined), found.lost_level)
        return (yield from self._one_by_one(refits, rows, undefined | self._refitted, columns))

    def _intercepts(self, eta: Floats, counts: Floats) -> Floats:
        """The intercepts with which each resample's residuals sum to 0, as they do in the lasso too."""
        sample, likelihood = self._sample, self._likelihood
        if not (sample.intercept if likelihood is None else likelihood.intercept) or not len(eta):
            return np.zeros(len(eta))
        if likelihood is None:
            weights = counts if sample.weights is None else counts * sample.weights
            return np.asarray(np.average(sample.y - eta, axis=1, weights=weights))
        ones, null = np.ones_like(eta)[:, None], likelihood.null_predictor
        return null + recalibration.logistic(ones, eta + null, likelihood.event, counts)[0][:, 0]


class SameTerms(Refitter):
    """A refitter that keeps the columns of a maximum-likelihood fit, from which each refit starts."""

    def __init__(
        self,
        sample: ModelMatrix,
        fit: fitting.LikelihoodFit,
        candidates: Candidates,
        clusters: Indices | None,
    ) -> None:
        super().__init__(sample, fit.likelihood)
        self._fit, self._rare_levels = fit, list(resampling.rare_levels(sample, candidates, clusters))
        self._kept = np.isin(np.arange(len(sample.columns)), fit.basis.kept)

    def run(self, rows: Indices) -> Generator[None, None, Refits]:
        fit, present = self._fit, resampling.presence(rows, self._sample.n)
        failed = ~fit.likelihood.is_informative(rows) | resampling.is_saturated(present, fit.z.shape[1])
        lost_level = np.zeros_like(failed)
        for level in self._rare_levels:
            lost_level |= level.is_lost(present)
        doubtful, eta = lost_level | fit.ordinary.diverges, np.zeros(present.shape)
        if (plain := ~failed & ~doubtful).any() and fit.z.shape[1]:
            eta[plain], doubtful[plain] = self._together(rows[plain])
        refits = Refits(eta, failed, np.zeros_like(failed), lost_level)
        return (yield from self._one_by_one(refits, rows, doubtful, np.tile(self._kept, (len(rows), 1))))

    def _together(self, rows: Indices) -> tuple[Floats, Mask]:
        """The linear predictors, and which may belong to no finite maximum."""
        fit, best, each = self._fit, self._fit.ordinary, np.arange(len(rows))
        batch, size = fit.likelihood.batch(fit.z, rows), fit.z.shape[1]
        scores = batch.evaluate(each, np.tile(best.coefficients, (len(rows), 1)))[1]
        near = best.coefficients, np.nan_to_num(scores), best.derivatives.information
        spaces = Dense(np.tile(np.eye(size), (len(rows), 1, 1)))
        try:
            found = maximize_all(batch, each, spaces, near, TOLERANCE)[0]
        except NotConverged:
            return np.zeros((len(rows), len(fit.z))), np.ones(len(rows), bool)
        doubtful = batch.reach(found - best.coefficients, SUSPECT_REACH) > SUSPECT_REACH
        # With strata the coordinates are centred within each, which their baseline hazards make up for.
        return found @ fit.z.T, doubtful
