"""The lasso's paths of one sample and of its training sets, which the kernel takes a few steps at a time."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from regdesk.arrays import Floats, Mask
from regdesk.engine.lasso import kernel
from regdesk.engine.lasso.kernel.layout import (
    COUNT,
    LAMBDA,
    RESPONSE,
    SCORE,
    STALLED,
    TOLERANCE,
    Outcomes,
    Terms,
    new_fits,
    new_work,
    padded,
)
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.selection.subsets.kernel.layout import LANES

# Stands for an infinite λ, at which only the forced terms are fitted.
INFINITE = 1e100
# The squared error that rounding leaves in a score.
ROUNDING = 1e-24
# Fewer cells of the design than this do not repay starting threads.
THREADED_CELLS = 8000


class Paths:
    """The paths of a sample, which is fit 0, and of its training sets.

    Step 0 has only the forced terms. Each fit is made alone, so the number of threads changes nothing.
    """

    def __init__(self, terms: Terms, outcomes: Outcomes, steps: int, threads: int) -> None:
        self._terms, self._outcomes, self._kernel = terms, outcomes, kernel.loader.load().result()
        self._threads = threads if terms.x.size >= THREADED_CELLS else 1
        self._fits = new_fits(terms, steps + 1)
        self._works = [new_work(terms, outcomes, self._fits) for _thread in range(self._threads)]
        self._steps = np.full((2, steps + 1), ROUNDING)
        self._steps[LAMBDA] = INFINITE
        # A step's gain is its squared score over the curvature, which for a count is about the mean.
        mean = outcomes.weights[0] @ outcomes.values[RESPONSE] / outcomes.totals[0]
        self._curvature = max(1.0, mean) if outcomes.family == COUNT else 1.0

    @property
    def losses(self) -> Floats:
        """The deviances of the rows left out, by [training set, λ]."""
        return self._fits.losses[1:, 1:]

    @property
    def converged(self) -> Mask:
        """Which training sets have, at every step so far."""
        return np.asarray(self._fits.counts[1:, STALLED] == 0)

    @property
    def coefficients(self) -> Floats:
        """The sample's own, by [λ, column]."""
        return self._fits.path[1:]

    def largest_lambda(self) -> float:
        """The least that keeps nothing in the sample."""
        self.advance(range(1), 0)
        fits = self._fits
        norms = np.sqrt(np.add.reduceat(fits.vectors[0, SCORE] ** 2, fits.bounds[0, :-1]))
        penalties = self._terms.penalties[0, fits.order[0]]
        return float(np.max(norms / np.where(penalties > 0, penalties, np.inf)))

    def plan(self, lambdas: Floats, errors: Floats) -> None:
        """Set the λ to be taken. `errors` are the largest last steps allowed, in the units of λ."""
        steps = self._steps[:, 1 : len(lambdas) + 1]
        steps[LAMBDA], steps[TOLERANCE] = lambdas, errors**2 / self._curvature + ROUNDING

    def advance(self, fits: range, count: int) -> None:
        """Run the kernel until these fits have taken `count` of the λ."""
        threads = min(self._threads, len(fits))
        limits = [fits.start + len(fits) * thread // threads for thread in range(threads + 1)]

        def follow(thread: int) -> int:
            shared = self._terms, self._outcomes, self._fits, self._works[thread], self._steps
            return self._kernel(*shared, limits[thread], limits[thread + 1], count + 1)

        while True:
            if threads == 1:
                needed = follow(0)
            else:
                with ThreadPoolExecutor(threads - 1, "regdesk-lasso") as pool:
                    others = pool.map(follow, range(1, threads))
                    needed = max(follow(0), *others)
            if not needed:
                break
            self._grow(needed)
        if self._fits.counts[0, STALLED]:
            raise NotConverged

    def _grow(self, needed: int) -> None:
        gram = self._fits.gram
        more = padded(min(needed * 3 // 2, len(self._terms.x)), LANES) - gram.shape[1]
        self._fits = self._fits._replace(gram=np.pad(gram, ((0, 0), (0, more), (0, more))))
        self._works = [new_work(self._terms, self._outcomes, self._fits) for _work in self._works]
