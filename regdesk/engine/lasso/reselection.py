"""Screening and the lasso, done again on each resample before its model is selected or refitted."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection import resampling
from regdesk.engine.selection.pausing import pausing
from regdesk.engine.selection.stability import RestrictedReselector, Selections
from regdesk.engine.selection.univariable import Screener
from regdesk.records.rules import SearchRules, StepRules

Rules = StepRules | SearchRules | None

# A batch is at least so large, if its rows are no more than so many. Screening costs little more for many.
FEWEST_RESAMPLES, MOST_ROWS = 100, 2**19
# No model has more columns than this.
MOST_COLUMNS = 1000


@dataclass(eq=False)
class NarrowedReselection:
    """A reselector that first narrows each resample's terms, by screening, the lasso or both.

    `among` sets up a family's reselection by some rules, among only some terms. No rules enter them all.
    Where the lasso's slopes are `shrunk`, nothing is refitted.
    """

    sample: ModelMatrix
    whole: RestrictedReselector
    among: Callable[[Sequence[int], Rules], RestrictedReselector]
    rules: Rules
    screening: tuple[Screener, float] | None = None
    lasso: Lasso | None = None
    shrunk: bool = False

    def __post_init__(self) -> None:
        self.n, self.clusters, self.candidates = self.whole.n, self.whole.clusters, self.whole.candidates
        self.batch = max(self.whole.batch, min(FEWEST_RESAMPLES, MOST_ROWS // self.n))

    def full_model(self) -> tuple[Floats, Floats]:
        if (width := len(self.sample.columns)) >= min(self.n, MOST_COLUMNS + 1):
            return np.full(width, np.nan), np.full(width, np.nan)
        return self.whole.full_model()

    def performance(self, held_out_error: Floats) -> float:
        return self.whole.performance(held_out_error)

    def seconds_each(self, search_seconds: float) -> float:
        screening = self.screening[0].seconds if self.screening else 0
        lasso = self.lasso.seconds if self.lasso else 0
        return screening + lasso + self.whole.seconds_each(search_seconds)

    def run(self, rows: Indices, validate: bool = False) -> Generator[None, None, Selections]:
        terms = np.ones((len(rows), len(self.candidates.columns)), bool)
        failed, present = np.zeros(len(rows), bool), resampling.presence(rows, self.n)
        intercepts, slopes = np.zeros(len(rows)), np.zeros((len(rows), len(self.sample.columns)))
        if self.screening:
            passed, failed = yield from self._screened(*self.screening, rows)
            terms = self._with_parents(passed)
        if self.lasso:
            for i, path in enumerate((yield from self.lasso.on_resamples(rows, terms))):
                terms[i], failed[i] = False, failed[i] or path is None
                if path:
                    terms[i, path.terms] = True
                    intercepts[i], slopes[i] = path.intercepts[path.chosen], path.slopes[path.chosen]
            terms = self._with_parents(terms)
        if self.shrunk:
            errors = list(map(self._held_out, present, intercepts, slopes)) if validate else [0.0] * len(rows)
            found = Selections(terms, slopes, failed, failed, np.array(errors))
        else:
            found = yield from self._fit(rows, terms, validate)
        lost = resampling.blank_lost_levels(found.slopes, self.whole.rare_levels, present, found.terms)
        return replace(found, lost_level=lost, failed=found.failed | failed)

    def _screened(
        self, screener: Screener, limit: float, rows: Indices
    ) -> Generator[None, None, tuple[Mask, Mask]]:
        """By resample, whether each term passes, and whether a fit failed."""
        try:
            tests = yield from pausing(screener.tests(rows), lambda _share: None)
            return tests.p < limit, np.zeros(len(rows), bool)
        except NotConverged:
            if len(rows) == 1:
                return np.zeros((1, len(self.candidates.columns)), bool), np.ones(1, bool)
        passed, failed = yield from self._screened(screener, limit, rows[: len(rows) // 2])
        more_passed, more_failed = yield from self._screened(screener, limit, rows[len(rows) // 2 :])
        return np.vstack([passed, more_passed]), np.r_[failed, more_failed]

    def _fit(self, rows: Indices, eligible: Mask, validate: bool) -> Generator[None, None, Selections]:
        """Among the terms that any of these resamples has, in halves until that is a batch of few enough."""
        used = np.flatnonzero(eligible.any(axis=0)).tolist()
        # A fit needs a candidate, even one that cannot enter.
        rules, used = (self.rules, used) if used else (None, list(self.candidates.with_parents([0])))
        columns = self.candidates.columns_of(used)
        if len(columns) > MOST_COLUMNS and len(rows) == 1:
            nothing = yield from self._fit(rows, self._with_parents(np.zeros_like(eligible)), validate)
            return replace(nothing, failed=np.ones(1, bool))
        reselection = self.among(used, rules)
        alike = not isinstance(rules, SearchRules) or eligible[:, used].all()
        if len(rows) > reselection.batch or not alike:
            halves = []
            for half in np.array_split(np.arange(len(rows)), 2):
                halves.append((yield from self._fit(rows[half], eligible[half], validate)))
            return Selections.join(halves)
        found = yield from reselection.run(rows, validate, eligible[:, used])
        terms, slopes = np.zeros_like(eligible), np.zeros((len(rows), len(self.sample.columns)))
        terms[:, used], slopes[:, columns] = found.terms, found.slopes
        return replace(found, terms=terms, slopes=slopes)

    def _with_parents(self, terms: Mask) -> Mask:
        for own in terms:
            own[list(self.candidates.with_parents(np.flatnonzero(own).tolist()))] = True
        return terms

    def _held_out(self, present: Mask, intercept: float, slopes: Floats) -> Floats:
        rows = np.flatnonzero(~present)
        eta = np.full(len(rows), intercept)
        for j in np.flatnonzero(slopes):
            eta += slopes[j] * self.sample.columns[j][rows]
        return self.whole.held_out(rows, eta)
