"""Chains of imputations that advance together, one variable at a time."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import Generator

from regdesk.arrays import Floats, Indices
from regdesk.engine.imputation import regressions
from regdesk.engine.imputation.matching import match
from regdesk.engine.imputation.outcomes import LogLikelihood
from regdesk.engine.imputation.problem import ROWS_PER_PREDICTOR, Problem, Scale, has_room
from regdesk.engine.imputation.regressions import Draw, predicted

DONORS = 5
# In a curve or an interaction the outcome may call for a rare value, which five would be slow to offer.
DONORS_OF_PARENTS = 25
# Where predictors are too many, at most so many of the most correlated serve.
BEST_PREDICTORS = 50


class Chains:
    """The present state of several chains of imputations.

    `x` is by [chain, column, row]: a constant, the variables, the derived columns and the outcomes.

    A variable is predicted from all the other columns, or else drawn compatibly, as smcfcs does (Bartlett and
    others 2015): its candidates come from its regression on the other variables, and are weighed by the
    outcome's likelihood under the analysis model.
    """

    def __init__(
        self, problem: Problem, donors: Mapping[int, Indices], compatible: frozenset[int], rng: Generator
    ) -> None:
        """`donors` are those of each incomplete variable to start from, by [chain, gap]."""
        self._problem, self._compatible, self._rng, n = problem, compatible, rng, problem.n
        self._count = len(donors[problem.incomplete[0]])
        self._sources = [np.broadcast_to(np.arange(n), (self._count, n)) for _each in problem.variables]
        for v, own in donors.items():
            self._sources[v] = self._sources[v].copy()
            self._sources[v][:, problem.variables[v].gaps] = own
        derived = [self._computed(d, np.arange(n), {}) for d in range(len(problem.derived))]
        self._scales = [Scale.of(each.reshape(len(each), -1)) for each in derived]
        blocks = [
            np.ones((1, self._count, n)),
            *(each.columns[:, rows] for each, rows in zip(problem.variables, self._sources, strict=True)),
            *(self._standardized(d, each)[..., 0] for d, each in enumerate(derived)),
            np.repeat(problem.outcome_columns[:, None], self._count, axis=1),
        ]
        self._x = np.concatenate([each.swapaxes(0, 1) for each in blocks], axis=1)
        places = np.split(np.arange(self._x.shape[1]), np.cumsum([*map(len, blocks)])[:-1])
        count = len(problem.variables)
        self._own, self._derived, self._outcome = places[1 : count + 1], places[count + 1 : -1], places[-1]
        centred = self._x[0] - self._x[0].mean(axis=1, keepdims=True)
        self._covariance = centred @ centred.T / n
        # The variables that have too many predictors to use them all.
        self.reduced: set[int] = set()
        self._predictors = {v: self._predictors_of(v) for v in problem.incomplete}
        # Each regression starts from its last draw: by (variable, level), and by outcome.
        self._level_draws: dict[tuple[int, int], Draw] = {}
        self._outcome_draws: dict[int, Draw] = {}

    def donors(self, v: int) -> Indices:
        return self._sources[v][:, self._problem.variables[v].gaps]

    def advance(self) -> None:
        """One round: each incomplete variable is drawn anew, given all the others."""
        problem, compatible = self._problem, sorted(self._compatible)
        models = self._analysis_models(compatible) if compatible else []
        for v in problem.incomplete:
            variable = problem.variables[v]
            candidates, weights = self._levels(v) if variable.levels else (self._numbers(v), np.zeros(1))
            if v in compatible:
                weights = weights + self._log_likelihoods(v, candidates, models)
            chosen = (weights + self._rng.gumbel(size=candidates.shape)).argmax(axis=2, keepdims=True)
            self._fill(v, np.take_along_axis(candidates, chosen, axis=2)[..., 0])

    def _numbers(self, v: int) -> Indices:
        """The candidate donors of a numeric variable, by [chain, gap, candidate].

        Without the outcome among the predictors, the observed rows are no fair sample. So a compatible draw
        is made from all the rows as they stand. Keeping the present value among its candidates makes the draw
        exact with however few of them.
        """
        variable, n, predictors = self._problem.variables[v], self._problem.n, self._predictors[v]
        gaps, compatible = variable.gaps, v in self._compatible
        x, y = self._x[:, predictors], self._x[:, self._own[v][0]].copy()
        lacking, count = x[:, :, gaps], n if compatible else len(variable.known)
        if not compatible:
            x[:, :, gaps] = y[:, gaps] = 0
        prior = regressions.prior_precision(self._covariance_of(predictors), count, n)
        draw, _variance = regressions.draw_linear(x, y, count, prior, self._rng)
        fitted, wanted = predicted(x, draw.mode), predicted(lacking, draw.drawn)
        if not compatible:
            nearest = match(fitted[:, variable.known], wanted, DONORS, 1, self._rng)
            return variable.known[nearest]
        # Among only the five nearest, imputed rows would soon be copying each other.
        draws = 1 + (DONORS_OF_PARENTS if self._problem.derived_from(v) else DONORS)
        rows = match(fitted, wanted, max(DONORS, math.isqrt(4 * n)), draws, self._rng)
        chains = np.arange(self._count)[:, None, None]
        # So wide a window would pull extreme rows towards the middle, were the donors not shifted.
        candidates = variable.shifted(
            self._sources[v][chains, rows], wanted[..., None] - fitted[chains, rows]
        )
        candidates[..., 0] = self.donors(v)
        return candidates

    def _levels(self, v: int) -> tuple[Indices, Floats]:
        """A donor of each level by [chain, gap, level], and the logs of the levels' chances.

        Each level has a logistic regression against all the later ones.
        """
        variable, predictors = self._problem.variables[v], self._predictors[v]
        codes = variable.values[self._sources[v]] if v in self._compatible else variable.values
        x, covariance = self._x[:, predictors], self._covariance_of(predictors)
        lacking = x[:, :, variable.gaps]
        chances = np.zeros((self._count, len(variable.gaps), variable.levels))
        for level in range(variable.levels - 1):
            event, included = np.where(codes == level, 1.0, 0.0), np.where(codes >= level, 1.0, 0.0)
            last = self._level_draws.get((v, level))
            draw = regressions.draw_logistic(x, event, included, last, covariance, self._rng)
            self._level_draws[v, level] = draw
            eta = predicted(lacking, draw.drawn)
            chances[..., level] += eta
            chances[..., level:] -= np.log1p(regressions.bounded_exp(eta))[..., None]
        return np.broadcast_to(variable.examples, chances.shape), chances

    def _analysis_models(self, compatible: Sequence[int]) -> list[tuple[Floats, LogLikelihood]]:
        """For each outcome, the coefficients drawn for all the columns of x, and their likelihood."""
        needed = np.concatenate([*self._derived, *(self._own[v] for v in compatible)])
        predictors = self._chosen(self._outcome, self._outcome, needed, self._problem.n)
        x, covariance, models = self._x[:, predictors], self._covariance_of(predictors), []
        for number, outcome in enumerate(self._problem.outcomes):
            draw, log_likelihood = outcome.draw(x, self._outcome_draws.get(number), covariance, self._rng)
            self._outcome_draws[number], coefficients = draw, np.zeros(self._x.shape[:2])
            coefficients[:, predictors] = draw.drawn
            models.append((coefficients, log_likelihood))
        return models

    def _log_likelihoods(
        self, v: int, candidates: Indices, models: Sequence[tuple[Floats, LogLikelihood]]
    ) -> Floats:
        """The log-likelihood of each gap's outcome, with each of its candidates filled in."""
        gaps = self._problem.variables[v].gaps
        places, columns = self._columns_with(v, candidates)
        rest, total = self._x[:, :, gaps], np.zeros(candidates.shape)
        rest[:, places] = 0
        for coefficients, log_likelihood in models:
            own = np.einsum("cj,jcgk->cgk", coefficients[:, places], columns)
            total += log_likelihood(gaps, predicted(rest, coefficients)[..., None] + own)
        return total

    def _fill(self, v: int, donors: Indices) -> None:
        """Put these donors' values in a variable's gaps, and in the columns derived from it."""
        variable, sources = self._problem.variables[v], self._sources[v]
        sources[:, variable.gaps] = donors
        if variable.leaders is not None:
            sources[:, variable.gaps] = sources[:, variable.leaders[variable.gaps]]
        places, columns = self._columns_with(v, self.donors(v)[..., None])
        self._x[:, places[:, None], variable.gaps] = columns[..., 0].swapaxes(0, 1)

    def _columns_with(self, v: int, candidates: Indices) -> tuple[Indices, Floats]:
        """The places of a variable's columns, and their values by [column, chain, gap, candidate]."""
        variable, derived = self._problem.variables[v], self._problem.derived_from(v)
        others = (self._standardized(d, self._computed(d, variable.gaps, {v: candidates})) for d in derived)
        return self._depending_on(v), np.concatenate([variable.columns[:, candidates], *others])

    def _computed(self, d: int, rows: Indices, candidates: Mapping[int, Indices]) -> Floats:
        """By [column, chain, row, candidate]. A parent with no candidates has its present values."""
        derived = self._problem.derived[d]
        donors = (
            candidates[v] if v in candidates else self._sources[v][:, rows, None] for v in derived.parents
        )
        cases, *parents = np.broadcast_arrays(rows[:, None], *donors)
        return derived.compute(cases.ravel(), [each.ravel() for each in parents]).reshape(-1, *cases.shape)

    def _standardized(self, d: int, columns: Floats) -> Floats:
        return self._scales[d].applied(columns.reshape(len(columns), -1)).reshape(columns.shape)

    def _depending_on(self, v: int) -> Indices:
        return np.concatenate([self._own[v], *(self._derived[d] for d in self._problem.derived_from(v))])

    def _predictors_of(self, v: int) -> Indices:
        barred, needed, count = self._depending_on(v), self._outcome, len(self._problem.variables[v].known)
        if v in self._compatible:
            barred, needed = np.r_[barred, needed], needed[:0]
        predictors = self._chosen(self._own[v], barred, needed, count)
        if len(predictors) + len(barred) < self._x.shape[1]:
            self.reduced.add(v)
        return predictors

    def _chosen(self, target: Indices, barred: Indices, needed: Indices, rows: int) -> Indices:
        """The constant, the needed columns, and all the others or else those most like the target's."""
        free = np.setdiff1d(np.arange(1, self._x.shape[1]), np.r_[barred, needed])
        if not has_room(len(free), rows):
            likeness = np.abs(self._covariance[np.ix_(target, free)]).max(axis=0, initial=0)
            count = min(rows // ROWS_PER_PREDICTOR, BEST_PREDICTORS)
            free = free[np.argsort(-likeness, kind="stable")[:count]]
        return np.concatenate([[0], needed, free])

    def _covariance_of(self, columns: Indices) -> Floats:
        return np.asarray(self._covariance[np.ix_(columns, columns)])
