"""One model of whole terms for each of many samples, and the likelihood-ratio test of every term."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import chi2_log_p, chi2_p
from regdesk.engine.likelihood.fitting import ordinary_fit
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.quasi_newton import MOST_CELLS
from regdesk.engine.likelihood.submodels import Design, Submodels
from regdesk.engine.linear.least_squares import factorize, solve
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.term_tests import TermTester, TermTests, linked
from regdesk.records.rules import Candidates
from regdesk.records.selection import Subset

# Moves share a basis once their own would have taken this many cells to find.
SHARING_CELLS = 2**17


class ChiSquaredTests(TermTests):
    def p(self) -> Floats:
        return chi2_p(self.statistic, self.df)

    def log_p(self, at: tuple[Indices, Indices], df: int) -> Floats:
        return chi2_log_p(self.statistic[at], df)

    def likelihood_ratio(self, at: tuple[Indices, Indices], df: int, n: int | Indices) -> Floats:
        return self.statistic[at]


class LikelihoodRatio(TermTester):
    """`linear` holds the same models by least squares, and so decides the df and which moves are allowed."""

    # The error allowed in a deviance, beyond what rounding makes necessary.
    tolerance = 0.0

    def __init__(self, design: Design, rows: Indices, linear: PartialF, candidates: Candidates) -> None:
        self.fitted, self._linear = Submodels(design, rows, linear.fits, self.tolerance), linear
        super().__init__(candidates, len(rows), self.fitted.batch.sample_sizes)
        # The fit of each model with one term moved, where that has been tested since the model last changed.
        self._deviances = np.full(self.terms.shape, np.nan)
        self._coefficients = np.zeros((*self.terms.shape, design.z.shape[1]))
        self.terms = np.zeros_like(self.terms)
        self.become(linear.terms)

    @classmethod
    def of(cls, likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates) -> Self:
        linear = PartialF.of(factorize(sample), candidates)
        return cls(Design.of(likelihood, sample), np.arange(sample.n)[None], linear, candidates)

    @property
    def residual_df(self) -> Indices:
        return self._linear.residual_df

    def subset(self) -> Subset:
        return replace(self._linear.subset(), deviance=self.fitted.deviance.item())

    def become(self, terms: Mask) -> None:
        self._linear.become(terms)
        changes, self.terms = terms ^ self.terms, terms
        if not len(moved := np.flatnonzero(changes.any(axis=1))):
            return
        at = moved, changes[moved].argmax(axis=1)
        coefficients, deviances = self._coefficients[at], self._deviances[at]
        if (untried := np.isnan(deviances) | (changes[moved].sum(axis=1) > 1)).any():
            coefficients[untried], deviances[untried] = self._fit(moved[untried], terms[moved[untried]])
        # The way back is known too.
        self._deviances[moved] = np.nan
        self._coefficients[at] = self.fitted.coefficients[moved]
        self._deviances[at] = np.where(untried, np.nan, self.fitted.deviance[moved])
        self.fitted.move(moved, coefficients, deviances)

    def fill(self) -> None:
        self._linear.fill()
        self.become(self._linear.terms)

    def entries(self) -> ChiSquaredTests:
        return self._test(self._linear.entries(), 1)

    def removals(self) -> ChiSquaredTests:
        return self._test(self._linear.removals(), -1)

    def overall(self) -> ChiSquaredTests:
        gain = self.fitted.batch.null_deviances - self.fitted.deviance
        return self._with_gain(self._linear.overall(), gain[:, None])

    def _test(self, linear: TermTests, sign: int) -> ChiSquaredTests:
        """Of entries (sign 1) or removals (−1)."""
        return self._with_gain(linear, self._gains(linear, linear.tested, sign))

    def _gains(self, linear: TermTests, wanted: Mask, sign: int) -> Floats:
        """How far each wanted term lowers the deviance, and 0 for the others."""
        wanted = wanted & (linear.df > 0)
        self._fit_by_model(linear, wanted & np.isnan(self._deviances), sign)
        models, terms = np.nonzero(wanted & np.isnan(self._deviances))
        size = max(1, MOST_CELLS // (self._linear.fits.duals[0].size))
        for start in range(0, len(models), size):
            at = models[start : start + size], terms[start : start + size]
            changed = self.terms[at[0]] ^ (at[1][:, None] == np.arange(self.terms.shape[1]))
            self._coefficients[at], self._deviances[at] = self._fit(at[0], changed)
        return np.where(wanted, sign * (self.fitted.deviance[:, None] - self._deviances), 0)

    def _fit_by_model(self, linear: TermTests, wanted: Mask, sign: int) -> None:
        """Among many columns, the moves of one model are quicker for sharing its basis."""
        fit = self.fitted.fit_with if sign > 0 else self.fitted.fit_without
        cells = self._linear.fits.duals[0].size
        for terms, columns in self._linear.by_width:
            regular = wanted[:, terms] & (linear.df[:, terms] == columns.shape[1])
            for model in np.flatnonzero(regular.sum(axis=1) * cells > SHARING_CELLS):
                size = max(1, MOST_CELLS // (self._linear.fits.rank[model] + columns.shape[1]) ** 2)
                chosen = np.flatnonzero(regular[model])
                for some in np.split(chosen, range(size, len(chosen), size)):
                    at = model, terms[some]
                    self._coefficients[at], self._deviances[at] = fit(int(model), columns[some])

    def _fit(self, models: Indices, terms: Mask) -> tuple[Floats, Floats]:
        return self.fitted.fit(models, linked(terms, self._linear.owns))

    def _with_gain(self, linear: TermTests, gain: Floats) -> ChiSquaredTests:
        """A gain within the error of the fits is none, so that such terms tie."""
        gain = np.where(gain > 10 * self.fitted.tolerance, gain, 0)
        df, residual_df = linear.df, linear.residual_df
        defined = (df > 0) & (residual_df > 0)
        return ChiSquaredTests(
            df, residual_df, gain, np.where(defined, gain, 0), defined, linear.tested, linear.allowed
        )


def fit_subset(
    likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, terms: Iterable[int]
) -> Subset:
    """The rank and deviance of these terms. Under separation the deviance is its limit."""
    terms = tuple(sorted(terms))
    own = sample.keep(candidates.columns_of(terms))
    basis = solve(own, as_basis=True)
    return Subset(terms, basis.size, ordinary_fit(likelihood, own, basis).deviance)
