"""Stepping that fits only the moves that could be chosen, which is all that a resample needs.

Let a Newton step from the present fit move no log odds by more than r. The probabilities that it predicts,
to first order, satisfy the other model's score equations, and so bound that model's deviance by duality:

    a term's entry gains at most  S · 2((1 − r) ln(1 − r) + r)/r²  if r < 1, where S is its score statistic;
    its removal costs at least    W · 2(exp(−r) + r − 1)/r²,       where W is its Wald statistic.
"""

from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.likelihood_ratio import ChiSquaredTests, LikelihoodRatio
from regdesk.engine.likelihood.submodels import Design
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.selection import stepwise
from regdesk.engine.selection.term_tests import TermTests
from regdesk.records.rules import Candidates, StepRules

# The bounds take the present fit to be exact, and are widened by this much because it is not.
MARGIN = 0.003


class PrunedLikelihoodRatio(LikelihoodRatio):
    """Likelihood-ratio tests of only the moves that could be chosen.

    A move that cannot be chosen under these rules is not `allowed`, and has no statistic.
    """

    tolerance = 1e-6

    def __init__(
        self, design: Design, rows: Indices, linear: PartialF, candidates: Candidates, rules: StepRules
    ) -> None:
        self._rules, self._weighed = rules, False
        # The deviance of an earlier and larger model without each term, which no later one can be below.
        self._floors = np.zeros(linear.terms.shape)
        super().__init__(design, rows, linear, candidates)

    def become(self, terms: Mask) -> None:
        # A model that has weighed its moves and made none will never make one.
        self._finished = np.all(terms == self.terms, axis=1) & self._weighed
        grown = np.any(terms & ~self.terms, axis=1, keepdims=True)
        self._floors = np.where(grown, 0, np.fmax(self._floors, self._deviances * self.terms))
        super().become(terms)

    def _test(self, linear: TermTests, sign: int) -> ChiSquaredTests:
        """The likeliest move is fitted first, and then those whose bounds let them beat the best so far."""
        allowed, self._weighed = linear.allowed & ~self._finished[:, None], True
        estimates, steps, regular = self._approximate(linear, allowed, sign)
        known = self._floors - self.fitted.deviance[:, None] - MARGIN if sign < 0 else -np.inf
        # A rough reach, which costs nothing, rules out most moves.
        for enough in (np.inf, 0):
            bounds = np.maximum(self._bounds(estimates, steps, regular & allowed, sign, enough), known)
            best_possible = self._merit(linear, bounds, allowed, sign)
            allowed &= best_possible >= stepwise.threshold(self._rules, sign)
        estimates = np.maximum(estimates, known)
        expected, fitted = self._merit(linear, estimates, allowed, sign), np.zeros_like(allowed)
        for _round in range(2):
            likeliest = np.where(allowed & ~fitted, expected, -np.inf).argmax(axis=1)
            fitted |= allowed & (likeliest[:, None] == np.arange(allowed.shape[1]))
            to_beat = self._merit(linear, self._gains(linear, fitted, sign), fitted, sign)
            allowed &= fitted | (best_possible >= to_beat.max(axis=1, keepdims=True))
        return replace(self._with_gain(linear, self._gains(linear, allowed, sign)), allowed=allowed)

    def _merit(self, linear: TermTests, gains: Floats, wanted: Mask, sign: int) -> Floats:
        return stepwise.merits(
            replace(self._with_gain(linear, gains), allowed=wanted), sign, self._rules, self.n
        )

    def _approximate(self, linear: TermTests, wanted: Mask, sign: int) -> tuple[Floats, Floats, Mask]:
        """Each term's score or Wald statistic, its Newton step, and whether these give it a bound."""
        estimates, steps, regular = (
            np.zeros(wanted.shape),
            np.zeros_like(self._coefficients),
            np.zeros_like(wanted),
        )
        if len(models := np.flatnonzero(wanted.any(axis=1) & (self.fitted.deviance > 0))):
            groups = self._linear.by_width
            found = self.fitted.newton_steps(models, [columns for _terms, columns in groups], sign > 0)
            for (terms, columns), (statistics, own_steps) in zip(groups, found, strict=True):
                at = np.ix_(models, terms)
                estimates[at], steps[at] = statistics, own_steps
                regular[at] = (linear.df[at] == columns.shape[1]) & (statistics >= 0)
        return estimates, steps, regular

    def _bounds(self, estimates: Floats, steps: Floats, regular: Mask, sign: int, enough: float) -> Floats:
        bounds, factor = (
            np.full(regular.shape, np.inf if sign > 0 else 0.0),
            _most_gain if sign > 0 else _least_loss,
        )
        factors = factor(self.fitted.batch.reach(steps[regular], enough) + MARGIN)
        bounds[regular] = (estimates[regular] + sign * MARGIN) * (1 + sign * MARGIN) * factors
        return bounds


def _most_gain(reach: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(reach < 1, 2 * ((1 - reach) * np.log1p(-reach) + reach) / reach**2, np.inf)


def _least_loss(reach: Floats) -> Floats:
    return 2 * (np.expm1(-reach) + reach) / reach**2
