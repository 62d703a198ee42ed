"""One model of whole terms for each of many samples, and the partial F test of every term in it or out."""

from typing import Self

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import f_log_p, f_p
from regdesk.engine.linear.qr import ALIASED, EXACT, QRFactor, cholesky_of_each
from regdesk.engine.linear.updating import UpdatedQR, lengths
from regdesk.engine.selection.term_tests import TermTester, TermTests, linked
from regdesk.records.rules import Candidates
from regdesk.records.selection import Subset

# A term of more columns than this is tested from their cross-products, where that costs three digits at most.
FEW_COLUMNS = 4
SMALLEST_TOLERANCE = 1e-3


class FTests(TermTests):
    """An undefined F is infinite if the term makes the fit exact, and otherwise 0."""

    def p(self) -> Floats:
        return f_p(self.statistic, self.df, self.residual_df)

    def log_p(self, at: tuple[Indices, Indices], df: int) -> Floats:
        return f_log_p(self.statistic[at], df, np.maximum(self.residual_df[at], 1))

    def likelihood_ratio(self, at: tuple[Indices, Indices], df: int, n: int | Indices) -> Floats:
        return np.asarray(n * np.log1p(self.statistic[at] * df / np.maximum(self.residual_df[at], 1)))


class PartialF(TermTester):
    def __init__(self, fits: UpdatedQR, candidates: Candidates) -> None:
        super().__init__(candidates, len(fits), fits.n)
        self.fits = fits
        self.owns = np.zeros((len(candidates.columns), len(fits.basis[0])), np.float32)
        for term, columns in enumerate(candidates.columns):
            self.owns[term, list(columns)] = 1
        widths = np.array([len(columns) for columns in candidates.columns])
        groups = (np.flatnonzero(widths == width) for width in set(widths.tolist()))
        self.by_width = [(g, np.array([candidates.columns[term] for term in g], np.intp)) for g in groups]
        self.become(self.terms)

    @classmethod
    def of(cls, qr: QRFactor, candidates: Candidates) -> Self:
        return cls(UpdatedQR(qr.r_factor[None], qr.norms[None], qr.n, qr.intercept), candidates)

    @property
    def residual_df(self) -> Indices:
        return self.fits.residual_df

    def subset(self) -> Subset:
        rss = self.fits.rss.item() * self.fits.norms[0, -1].item() ** 2
        return Subset(tuple(np.flatnonzero(self.terms).tolist()), self.fits.rank.item(), rss)

    def become(self, terms: Mask) -> None:
        self.terms = terms
        self.fits.refit(linked(terms, self.owns))

    def fill(self) -> None:
        self.become(self.eligible)
        useful = linked(self.fits.basis, self.owns.T) | self.forced
        self.become(useful | linked(useful, self.needs))

    def entries(self) -> FTests:
        out, residuals = ~self.terms & self.eligible, self.fits.residuals()
        df, gain, rss = self._project(out, residuals[:, -1], residuals, self.fits.negligible())
        residual_df = self.fits.residual_df[:, None] - df
        rss[rss <= EXACT**2] = 0
        gain[self.fits.rss == 0] = rss[self.fits.rss == 0] = 0
        allowed = self.may_enter & (df > 0) & (residual_df > 0)
        return self._tests(df, residual_df, gain, rss, out, allowed)

    def removals(self) -> FTests:
        fits = self.fits
        df, gain, _rest = self._project(self.terms, fits.response, fits.duals, np.zeros_like(fits.norms))
        rss = fits.rss
        # An aliased column may take over from a term that leaves, which only a refit shows.
        replaceable = self._replaceable()
        for term in np.flatnonzero(replaceable.any(axis=0)):
            models = np.flatnonzero(replaceable[:, term])
            smaller = fits.take(models)
            smaller.refit(smaller.wanted & (self.owns[term] == 0))
            df[models, term] = fits.rank[models] - smaller.rank
            gain[models, term] = np.maximum(smaller.rss - rss[models], 0)
        if not rss.all():
            gain[gain + rss[:, None] <= fits.noise[:, None]] = 0
        residual_df = np.broadcast_to(fits.residual_df[:, None], df.shape)
        return self._tests(df, residual_df, gain, rss[:, None], self.terms, self.may_leave)

    def overall(self) -> FTests:
        fits = self.fits
        explained = lengths(fits.response * fits.basis) ** 2
        df = fits.rank[:, None]
        return self._tests(
            df, fits.residual_df[:, None], explained[:, None], fits.rss[:, None], df > 0, df > 0
        )

    def _project(
        self, tested: Mask, target: Floats, vectors: Floats, negligible: Floats
    ) -> tuple[Indices, Floats, Floats]:
        """By tested term: the rank of its vectors, and the target's squared length within and beyond them."""
        found = np.zeros((3, *self.terms.shape))
        for group, group_columns in self.by_width:
            fits, terms = np.nonzero(tested[:, group])
            at = fits[:, None], group_columns[terms]
            project = _by_cross_products if group_columns.shape[1] > FEW_COLUMNS else _by_gram_schmidt
            found[:, fits, group[terms]] = project(vectors[at], target[fits], negligible[at])
        return found[0].astype(np.intp), found[1], found[2]

    def _replaceable(self) -> Mask:
        """The terms with a column that some aliased column of the model depends on."""
        fits = self.fits
        aliased = fits.wanted & ~fits.basis
        columns = np.flatnonzero(aliased.any(axis=0))
        if not columns.size:
            return np.zeros_like(self.terms)
        reach = np.abs(fits.duals @ fits.columns[:, columns].mT) * aliased[:, None, columns]
        return linked(reach.max(axis=2) > ALIASED * lengths(fits.duals), self.owns.T)

    def _tests(
        self, df: Indices, residual_df: Indices, gain: Floats, rss: Floats, tested: Mask, allowed: Mask
    ) -> FTests:
        """F = (gain/df)/(RSS/residual df), with the larger model's RSS and df."""
        possible = (df > 0) & (residual_df > 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            f = np.where(possible & (gain > 0), gain / df / (rss / residual_df), 0.0)
        deviance = gain * self.fits.norms[:, -1:] ** 2
        return FTests(df, residual_df, deviance, f, possible & (rss > 0), tested, allowed)


def _by_gram_schmidt(blocks: Floats, targets: Floats, negligible: Floats) -> Floats:
    """Each block's rank, and its target's squared length within and beyond it. The arguments are used up."""
    rank, within = np.zeros((2, len(blocks)))
    for j in range(blocks.shape[1]):
        vector, later = blocks[:, j], blocks[:, j + 1 :]
        length = lengths(vector)
        counts = length > negligible[:, j]
        inverse = 1 / np.where(counts, length, np.inf) ** 2
        product = np.einsum("bi,bi->b", vector, targets)
        rank += counts
        within += product**2 * inverse
        targets -= (product * inverse)[:, None] * vector
        later -= (np.matvec(later, vector) * inverse[:, None])[..., None] * vector[:, None]
    return np.array([rank, within, lengths(targets) ** 2])


def _by_cross_products(blocks: Floats, targets: Floats, negligible: Floats) -> Floats:
    """The same, in a few library calls for all the blocks that are well conditioned."""
    joined = np.concatenate([blocks, targets[:, None]], axis=1)
    upper, trusted = cholesky_of_each(joined @ joined.mT, SMALLEST_TOLERANCE)
    pivots = np.linalg.diagonal(upper)[:, :-1]
    found = np.array(
        [np.count_nonzero(pivots, axis=1), lengths(upper[:, :-1, -1]) ** 2, upper[:, -1, -1] ** 2]
    )
    if (doubtful := ~trusted | np.any((pivots > 0) & (pivots <= negligible), axis=1)).any():
        found[:, doubtful] = _by_gram_schmidt(blocks[doubtful], targets[doubtful], negligible[doubtful])
    return found
