"""One model of whole terms for all the imputed sets, in each of many resamples, and its pooled tests."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask, spans
from regdesk.engine.distributions import chi2_log_p, f_log_p
from regdesk.engine.imputation.pooling import d1
from regdesk.engine.imputation.selection.estimates import LikelihoodEstimates, LinearEstimates
from regdesk.engine.likelihood.quasi_newton import MOST_CELLS
from regdesk.engine.selection.term_tests import TermTester, TermTests, linked
from regdesk.records.rules import Candidates
from regdesk.records.selection import Subset


@dataclass(frozen=True, eq=False)
class PooledTests(TermTests):
    """Each term's test, pooled over the imputed sets. `logs` holds ln P.

    The statistic is D1's F, or outside least squares k·F. `wald` is false where that had to give way.
    """

    logs: Floats
    wald: Mask

    @property
    def strength(self) -> Floats:
        return -self.logs

    def p(self) -> Floats:
        return np.exp(self.logs)

    def log_p(self, at: tuple[Indices, Indices], df: int) -> Floats:
        return self.logs[at]

    def likelihood_ratio(self, at: tuple[Indices, Indices], df: int, n: int | Indices) -> Floats:
        raise NotImplementedError("Pooled models have no one likelihood.")


class PooledWald(TermTester):
    """The term tester of imputed sets.

    A term is tested by D1 in the larger model. If a slope of it is infinite in any set, Wald's test says
    nothing, and the median of the sets' likelihood ratios stands in (Eekhout and others 2017).

    `subset_of` gives the size and deviance of some terms.
    """

    def __init__(
        self,
        sets: Sequence[LinearEstimates],
        candidates: Candidates,
        subset_of: Callable[[Iterable[int]], Subset] | None = None,
    ) -> None:
        self._sets, self._first, self._subset_of = sets, sets[0].linear, subset_of
        super().__init__(candidates, len(self._first.terms), self._first.fits.n)
        self.become(self.terms)

    @property
    def residual_df(self) -> Indices:
        return self._first.residual_df

    def subset(self) -> Subset:
        assert self._subset_of
        return self._subset_of(np.flatnonzero(self.terms).tolist())

    def become(self, terms: Mask) -> None:
        self.terms = terms
        for each in self._sets:
            each.become(terms)

    def fill(self) -> None:
        self._first.fill()
        self.become(self._first.terms)

    def entries(self) -> PooledTests:
        return self._of_terms(self._first.entries())

    def removals(self) -> PooledTests:
        return self._of_terms(self._first.removals())

    def overall(self) -> PooledTests:
        linear = self._first.overall()
        at = np.nonzero(linear.tested)
        return self._pooled(linear, at, self.terms[at[0]])

    def _of_terms(self, linear: TermTests) -> PooledTests:
        at = np.nonzero(linear.tested & (linear.df > 0) & (linear.residual_df > 0))
        return self._pooled(linear, at, at[1][:, None] == np.arange(self.terms.shape[1]))

    def _pooled(self, linear: TermTests, at: tuple[Indices, ...], moved: Mask) -> PooledTests:
        """At each of these places, the test of the `moved` terms."""
        found = np.zeros((5, *linear.df.shape))
        for part in spans(len(moved), max(1, MOST_CELLS // self._first.fits.duals[0].size)):
            found[:, at[0][part], at[1][part]] = self._tests(at[0][part], moved[part])
        statistic, df, rest, logs, wald = np.nan_to_num(found, neginf=-np.inf)
        defined = (df > 0) & ~np.isnan(found[0])
        df = np.where(defined, df, linear.df).astype(np.intp)
        undefined, rest = np.full(df.shape, np.nan), rest.round().astype(np.intp)
        return PooledTests(
            df, rest, undefined, statistic, defined, linear.tested, linear.allowed, logs, wald > 0
        )

    def _tests(self, models: Indices, moved: Mask) -> Floats:
        """Five rows: the statistic, its df and denominator df, ln P, and whether it is Wald's."""
        larger, columns = self.terms[models] | moved, linked(moved, self._first.owns)[:, :-1]
        # The removals from a model share its fit.
        fits, first, shared = np.unique(
            np.column_stack([models, larger]), return_index=True, return_inverse=True, axis=0
        )
        own = np.argsort(~columns, axis=1, kind="stable")[:, : columns.sum(axis=1).max()]
        slopes, covariances = [], []
        for each in self._sets:
            moments = each.moments(fits[:, 0], larger[first])
            slopes.append(moments.slopes[shared[:, None], own])
            covariances.append(moments.covariance[shared[:, None, None], own[:, :, None], own[:, None]])
        values, within = np.stack(slopes, axis=1), np.stack(covariances, axis=1)
        # A level that some set lacks has no pooled estimate.
        usable = np.take_along_axis(columns, own, 1) & (np.linalg.diagonal(within) != 0).all(axis=1)
        df, wald = usable.sum(axis=1), ~(np.isnan(values).any(axis=1) & usable).any(axis=1)
        statistic, residual_df, logs = np.zeros((3, len(models)))
        for i in np.flatnonzero(wald):
            kept, nu = np.flatnonzero(usable[i]), max(moments.residual_df[shared[i]], 1)
            statistic[i], residual_df[i] = d1(values[i][:, kept], within[i][:, kept[:, None], kept], nu)
        if not wald.all():
            statistic[~wald] = self._median_ratios(models[~wald], larger[~wald], moved[~wald])
        for k in np.unique(df[df > 0]):
            by_f, by_ratio = ((df == k) & kind & (statistic >= 0) for kind in (wald, ~wald))
            logs[by_f] = f_log_p(statistic[by_f], k, residual_df[by_f])
            logs[by_ratio] = chi2_log_p(statistic[by_ratio], k)
        if isinstance(self._sets[0], LikelihoodEstimates):
            statistic[wald] *= df[wald]
        return np.array([statistic, df, residual_df, logs, wald])

    def _median_ratios(self, models: Indices, larger: Mask, moved: Mask) -> Floats:
        """The median over the sets of the likelihood-ratio χ² of the `moved` terms."""
        smaller = larger & ~moved
        gains = [each.deviances(models, smaller) - each.deviances(models, larger) for each in self._sets]
        return np.asarray(np.median(gains, axis=0).clip(0))
