"""The whole selection of a likelihood model, done again on each resample of a batch."""

from collections.abc import Generator
from contextlib import suppress

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.clustered import ClusteredFit
from regdesk.engine.likelihood.fitting import ordinary_fit
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.likelihood.pruning import PrunedLikelihoodRatio
from regdesk.engine.likelihood.submodels import Design
from regdesk.engine.likelihood.subsets import NoWinner, search, winner
from regdesk.engine.likelihood.subsets.compiled_problem import is_compiled
from regdesk.engine.linear.batched_qr import r_factors_of
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.linear.reselection import models_of
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection import resampling, stepwise
from regdesk.engine.selection.stability import Selections
from regdesk.records.rules import Candidates, SearchRules, StepRules
from regdesk.records.selection import Subset

# A search among more terms or rows may take long enough to need stopping midway.
QUICK_SEARCH_TERMS = 20
QUICK_SEARCH_ROWS = 2000
# A batch is as large as these allow, which bounds its memory and the time between progress reports.
LARGEST_BATCH = 500
BATCH_CELLS = 2**24
BATCH_UPDATES = 2**22
# Rough costs in seconds, about twice those on a fast desktop processor.
PER_STEP = 6e-5
PER_CELL = 1.3e-8
PER_UPDATE = 4e-9
PER_SEARCH = 4e-3


class Reselection:
    """The reselector of a likelihood model."""

    def __init__(
        self,
        likelihood: Likelihood,
        sample: ModelMatrix,
        candidates: Candidates,
        rules: StepRules | SearchRules | None,
        clusters: Indices | None = None,
        robust: bool | None = None,
    ) -> None:
        """`clusters` are drawn whole. The errors are `robust` by default if there are any.

        With no rules, every eligible term is entered.
        """
        self._robust = clusters is not None if robust is None else robust
        self._likelihood, self._sample, self.candidates, self._rules = likelihood, sample, candidates, rules
        self.n, self._width, self.clusters = sample.n, len(sample.columns) + 2, clusters
        self.batch = max(
            1, min(LARGEST_BATCH, BATCH_CELLS // (self.n * self._width), BATCH_UPDATES // self._width**3)
        )

    @cached_property
    def rare_levels(self) -> list[resampling.Level]:
        return list(resampling.rare_levels(self._sample, self.candidates, self.clusters))

    @cached_property
    def design(self) -> Design:
        return Design.of(self._likelihood, self._sample)

    def full_model(self) -> tuple[Floats, Floats]:
        """By ordinary maximum likelihood, as in the resamples."""
        basis, found = solve(self._sample, as_basis=True), np.full((2, len(self._sample.columns)), np.nan)
        if not basis.residual_df:
            return found[0], found[1]
        with suppress(NotConverged):
            full = ordinary_fit(self._likelihood, self._sample, basis)
            errors = full.standard_errors
            if self._robust:
                errors = ClusteredFit(full, self.clusters).sandwich.errors(full.to_coefficients)
            both = np.where(full.infinite, np.nan, [full.coefficients, errors])
            found[:, list(basis.kept)] = both[:, self._likelihood.intercept :]
        return found[0], found[1]

    def performance(self, held_out_error: Floats) -> float:
        """The likelihood's measure, from sums within folds, whose scores have origins of their own."""
        numerator, denominator = held_out_error
        return float(numerator / (denominator or np.nan))

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        return self._likelihood.held_out(rows, eta)

    def seconds_each(self, search_seconds: float) -> float:
        step = PER_STEP + self.n * self._width * PER_CELL + self._width**3 * PER_UPDATE
        step *= self._likelihood.cost
        # With few events for each column, fits diverge and the bounds spare few of them.
        step *= min(max(1, 8 * self._width / self._likelihood.events), 8)
        if self._rules is None:
            return 2 * step
        if isinstance(self._rules, SearchRules):
            return 3 * step + max(search_seconds, PER_SEARCH)
        return (len(self.candidates.columns) + 2) * step

    def is_informative(self, rows: Indices) -> Mask:
        return self._likelihood.is_informative(rows)

    def least_squares(self, rows: Indices, eligible: Mask) -> Generator[None, None, PartialF]:
        """The models of the forced terms, which settle aliasing."""
        upper = yield from r_factors_of(self._sample, rows)
        return models_of(upper, rows.shape[1], True, self.candidates, eligible)

    def run(
        self, rows: Indices, validate: bool = False, eligible: Mask | None = None
    ) -> Generator[None, None, Selections]:
        """Select on each resample, pausing often.

        One fails if it has no event or only one class, if the method cannot start, if a fit does not
        converge, or if its model has a coefficient for each distinct row.
        """
        usable = self.is_informative(rows)
        eligible = np.ones((len(rows), len(self.candidates.columns)), bool) if eligible is None else eligible
        try:
            return (yield from self._run(rows, usable, validate, eligible))
        except NotConverged:
            if len(rows) == 1:
                return (yield from self._run(rows, ~usable, validate, eligible))
        halves = []
        for half in np.array_split(np.arange(len(rows)), 2):
            halves.append((yield from self.run(rows[half], validate, eligible[half])))
        return Selections.join(halves)

    def _run(
        self, rows: Indices, usable: Mask, validate: bool, eligible: Mask
    ) -> Generator[None, None, Selections]:
        present = resampling.presence(rows, self.n)
        terms, failed = np.zeros((len(rows), len(self.candidates.columns)), bool), ~usable
        slopes, pairs = np.zeros((len(rows), len(self._sample.columns))), np.zeros((len(rows), 2))
        if usable.any():
            models, possible = yield from self._select(rows[usable], eligible[usable])
            terms[usable], slopes[usable] = models.terms, models.fitted.slopes()
            saturated = resampling.is_saturated(present[usable], rows.shape[1] - models.residual_df)
            failed[usable] = ~possible | saturated
            if validate:
                for i, coefficients in zip(np.flatnonzero(usable), models.fitted.coefficients, strict=True):
                    yield
                    held_out = np.flatnonzero(~present[i])
                    pairs[i] = self.held_out(held_out, self.design.z[held_out] @ coefficients)
        lost_level = resampling.blank_lost_levels(slopes, self.rare_levels, present, terms)
        return Selections(terms, slopes, lost_level, failed, pairs)

    def _select(self, rows: Indices, eligible: Mask) -> Generator[None, None, tuple[LikelihoodRatio, Mask]]:
        """The selected models, and which resamples allowed a selection."""
        candidates, rules = self.candidates, self._rules
        linear = yield from self.least_squares(rows, eligible)
        if rules is None:
            linear.become(eligible)
            return LikelihoodRatio(self.design, rows, linear, candidates), linear.residual_df > 0
        if isinstance(rules, StepRules):
            tested = self.design, rows, linear, candidates
            bounded = self._likelihood.self_concordant
            models = PrunedLikelihoodRatio(*tested, rules) if bounded else LikelihoodRatio(*tested)
            possible = stepwise.begin(models, rules)
            yield
            for _round in stepwise.walk(models, rules):
                yield
            return models, possible
        possible = yield from resampling.take_winners(linear, rows, self._winner, rules)
        return LikelihoodRatio(self.design, rows, linear, candidates), possible

    def _winner(self, rows: Indices, rules: SearchRules) -> Generator[None, None, Subset | None]:
        problem = self._likelihood.take(rows), self._sample.take(rows), self.candidates, rules
        quick = len(self.candidates.columns) <= QUICK_SEARCH_TERMS and self.n <= QUICK_SEARCH_ROWS
        if quick and is_compiled(self._likelihood):
            try:
                return winner(*problem)
            except NoWinner:
                return None
        return (yield from resampling.last_winner(search(*problem), rules))
