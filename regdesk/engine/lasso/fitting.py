"""The lasso of one set of candidates, with λ chosen by cross-validation, on the sample or on any resample."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.lasso import kernel
from regdesk.engine.lasso.cross_validation import cross_validate, deal
from regdesk.engine.lasso.kernel.layout import SURVIVAL, padded
from regdesk.engine.lasso.outcomes import response_of
from regdesk.engine.lasso.paths import Paths
from regdesk.engine.lasso.standardizing import Basis
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.likelihood.subsets.kernel.layout import zeros
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.pausing import finished, pausing
from regdesk.engine.selection.subsets.reporting import REPORT_SECONDS
from regdesk.engine.threads import cores
from regdesk.records.rules import Candidates, LassoRules
from regdesk.records.selection import CrossValidation, LassoPath

STEPS = 100
# The grid's last λ as a share of its first, and the same with more columns than rows.
DEPTH, WIDE_DEPTH = 1e-4, 1e-2
# The last step of a fit is at most this share of λ: along the path, and at the λ that is chosen.
PATH_ERROR, CHOSEN_ERROR = 3e-3, 1e-9
# Below this, the forced terms leave the others nothing to explain.
NEGLIGIBLE_LAMBDA = 1e-9
# The fits pause after about so many cells of the design, times fits and steps.
CELLS_PER_PAUSE = 2**28
# With fewer cells than this, each thread takes whole resamples, so many between pauses.
SMALL_CELLS, RESAMPLES_PER_PAUSE = 50_000, 16
# Rough costs in seconds, about twice those on a fast desktop processor.
PER_CALL = 1e-3
PER_ROW = 4e-7
PER_CELL = 3e-8


class TooFewFolds(ValueError):
    """Fewer than two folds have an outcome to predict, both in them and outside them."""


class Lasso:
    """The lasso of whole terms, which minimises deviance/(2n) + λ Σ √df·‖β‖.

    With no likelihood, the deviance is the weighted RSS. The rows of each of the `units` share a fold.
    `folds` gives each row's, in place of random ones.
    """

    def __init__(
        self,
        likelihood: Likelihood | None,
        sample: ModelMatrix,
        candidates: Candidates,
        rules: LassoRules,
        units: Indices | None = None,
        folds: Indices | None = None,
    ) -> None:
        self.rules, self._response = rules, response_of(sample, likelihood)
        self._units, self._folds = np.arange(sample.n) if units is None else units, folds
        self._weights = (
            np.ones(sample.n) if sample.weights is None else sample.weights / sample.weights.mean()
        )
        self._strata = None if likelihood is None else likelihood.strata
        self._order = np.arange(sample.n) if self._strata is None else np.argsort(self._strata, kind="stable")
        self._sample, self.candidates = sample, candidates

    @cached_property
    def _basis(self) -> Basis:
        return Basis.of(self._sample, self.candidates, self._order)

    @property
    def _is_small(self) -> bool:
        return self._basis.x.size < SMALL_CELLS

    @property
    def seconds(self) -> float:
        """A high guess at the time of a brief fit."""
        likelihood, fits = self._response.likelihood, 1 + self.rules.folds * (self.rules.penalty is None)
        per_row = PER_ROW * (likelihood.cost if likelihood else 1) + PER_CELL * len(self._sample.columns)
        return PER_CALL + fits * self._sample.n * per_row

    def on_resamples(self, rows: Indices, eligible: Mask) -> Generator[None, None, list[LassoPath | None]]:
        """A brief fit to each, or None if it fails. Threads share the resamples, or a large one's folds."""
        threads, found = self.rules.threads or cores(), []
        fits = map(self._on_resample, rows, eligible)
        if not self._is_small or not kernel.loader.is_loaded():
            for fit in fits:
                found.append((yield from fit))
            return found
        with ThreadPoolExecutor(threads, "regdesk-lasso") as pool:
            while some := list(islice(fits, RESAMPLES_PER_PAUSE * threads)):
                yield
                found += pool.map(finished, some)
        return found

    def _on_resample(self, rows: Indices, eligible: Mask) -> Generator[None, None, LassoPath | None]:
        likelihood = self._response.likelihood
        if likelihood and not likelihood.is_informative(rows):
            return None
        try:
            counts = np.bincount(rows, minlength=self._sample.n // self._sample.copies)
            return (yield from pausing(self.fit(counts, eligible, brief=True), lambda _share: None))
        except (TooFewFolds, NotConverged):
            return None

    def fit(
        self, counts: Indices | None = None, eligible: Mask | None = None, brief: bool = False
    ) -> Generator[float, None, LassoPath]:
        """The path with each case taken `counts` times, and only the `eligible` terms.

        Yields the share done, often. A `brief` fit finds only what its choice of λ needs.
        """
        while not kernel.loader.is_loaded():
            wait([kernel.loader.load()], REPORT_SECONDS)
            yield 0.0
        rules, unit = self.rules, self._response.unit
        copies = self._sample.copies
        counts = np.ones(self._sample.n, np.intp) if counts is None else np.tile(counts, copies)
        places = np.flatnonzero(counts[self._order])
        rows, stated = self._order[places], rules.penalty is not None
        whole, no_folds = counts[rows] * self._weights[rows], (np.zeros((0, len(rows))), np.zeros(0))
        training, sizes = no_folds if brief and stated else self._training_sets(rows, whole)
        if not stated and not len(sizes):
            raise TooFewFolds
        weights = zeros(len(sizes) + 1, padded(len(rows)))
        weights[0, : len(rows)], weights[1:, : len(rows)] = whole, training
        threads = 1 if brief and self._is_small else rules.threads or cores()
        paths, width = self._paths(places, weights, eligible, threads)
        grid = _grid(paths.largest_lambda(), WIDE_DEPTH if width * copies > counts.sum() else DEPTH)
        stride = max(1, CELLS_PER_PAUSE // (weights.size * len(self._basis.x)))

        validation = None
        if len(sizes) and grid[0]:
            # A likelihood's curvature falls no faster than λ, so its small λ need less relative accuracy.
            scales = np.sqrt(grid * grid.clip(grid[0] / 10)) if self._response.likelihood else grid
            paths.plan(grid, PATH_ERROR * scales)
            validation = yield from cross_validate(paths, grid, sizes, unit, stride, brief)
            grid = grid[: len(validation.loss)]
        chosen = 0
        if rules.penalty is not None:
            chosen = int(np.sum(grid > rules.penalty / unit))
            grid = np.insert(grid, chosen, rules.penalty / unit)
        elif validation:
            chosen = validation.within_se if rules.within_se else validation.least
        grid = grid[: chosen + 1] if brief else grid
        # With nothing to explain, the grid is a λ of 0, which must let nothing in.
        lambdas = np.where(grid > 0, grid, 1)
        paths.plan(lambdas, lambdas * np.where(np.arange(len(grid)) == chosen, CHOSEN_ERROR, PATH_ERROR))
        for done in range(0, len(grid), stride * len(weights)):
            yield 1.0
            paths.advance(range(1), min(done + stride * len(weights), len(grid)))
        return self._path(grid, chosen, paths.coefficients[: len(grid)], validation)

    def _training_sets(self, rows: Indices, whole: Floats) -> tuple[Floats, Floats]:
        """The rows' weights without each fold, given those in the `whole` sample, and the size of each fold.

        A fold is passed over if it has nothing to judge a fit by, or leaves nothing to fit.
        """
        response, y = self._response, self._response.y[rows]
        if self._folds is None:
            folds = deal(y, self._units[rows], self.rules.folds, self.rules.seed)
        else:
            folds = self._folds[rows]
        sizes = np.bincount(folds, whole * y if response.family == SURVIVAL else whole).astype(float)
        training = np.where(folds == np.arange(len(sizes))[:, None], 0, whole)
        usable = (sizes > 0) & response.varies(rows, training)
        usable &= usable.sum() > 1
        return training[usable], sizes[usable]

    def _paths(
        self, places: Indices, weights: Floats, eligible: Mask | None, threads: int
    ) -> tuple[Paths, int]:
        """The paths of the rows at these places in the basis, and how many columns may enter."""
        basis, rows, x = self._basis, self._order[places], self._basis.x
        if len(places) < len(self._order) or self._strata is not None:
            x = zeros(len(x), weights.shape[1])
            x[:, : len(places)] = basis.x[:, places]
        terms, widths = basis.in_fits(x, weights), np.diff(basis.starts)[1:]
        if eligible is not None:
            terms.penalties[:, 1:][:, ~eligible] = np.inf
            widths = widths[eligible]
        if self._strata is not None:
            _centre_within(x[1:, : len(rows)], self._strata[rows])
        return Paths(terms, self._response.laid_out(rows, weights), STEPS + 1, threads), int(widths.sum())

    def _path(
        self, grid: Floats, chosen: int, found: Floats, validation: CrossValidation | None
    ) -> LassoPath:
        response, starts = self._response, self._basis.starts
        coefficients = self._basis.in_units(found * response.unit)
        has_intercept = response.likelihood is None or response.likelihood.intercept
        norms = np.sqrt(np.add.reduceat(found**2, starts[:-1], axis=1)[:, 1:]) * response.unit
        return LassoPath(
            grid * response.unit,
            chosen,
            (coefficients[:, 0] + response.origin) * has_intercept,
            coefficients[:, 1:],
            norms * np.where(np.diff(starts)[1:] == 1, np.sign(found[:, starts[1:-1]]), 1),
            validation,
        )


def _grid(largest: float, depth: float) -> Floats:
    return largest * depth ** (np.arange(STEPS) / (STEPS - 1)) if largest > NEGLIGIBLE_LAMBDA else np.zeros(1)


def _centre_within(x: Floats, strata: Indices) -> None:
    """Centre each row of x within the strata, in place. The cases are in order of stratum.

    The likelihood stays the same, and its curvatures then describe it well.
    """
    firsts = np.flatnonzero(np.diff(strata, prepend=-1))
    sizes = np.diff(firsts, append=len(strata))
    for row in x:
        # From a member's value first, which leaves exact zeros where the column is constant.
        row -= row[firsts].repeat(sizes)
        row -= (np.add.reduceat(row, firsts) / sizes).repeat(sizes)
