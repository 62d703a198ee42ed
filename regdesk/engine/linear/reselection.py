"""The whole selection, done again on each resample of a batch."""

from collections.abc import Generator

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.linear.batched_qr import batch_size, r_factors_of
from regdesk.engine.linear.inference import cluster_sandwich
from regdesk.engine.linear.influence import influence
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.linear.partial_f import PartialF
from regdesk.engine.linear.qr import QRFactor
from regdesk.engine.linear.subsets import NoWinner, search, winner
from regdesk.engine.linear.updating import UpdatedQR
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection import resampling, stepwise
from regdesk.engine.selection.resampling import last_winner, take_winners
from regdesk.engine.selection.stability import Selections
from regdesk.records.rules import Candidates, SearchRules, StepRules
from regdesk.records.selection import Subset

# A search among more terms may take long enough to need stopping midway.
QUICK_SEARCH_TERMS = 24
# Rough costs in seconds, about twice those on a fast desktop processor.
PER_RESAMPLE = 4e-5
PER_CELL = 6e-9
PER_PRODUCT = 1e-10
PER_UPDATE = 1e-8
PER_SEARCH = 4e-4


def models_of(
    upper: Floats, n: int, intercept: bool, candidates: Candidates, eligible: Mask | None
) -> PartialF:
    """Each resample's model of the forced terms, from its R factor of [1 X y]."""
    models = PartialF(
        UpdatedQR(upper[:, 1:, 1:], np.linalg.norm(upper[:, :, 1:], axis=1), n, intercept), candidates
    )
    if eligible is not None:
        models.eligible = eligible
    return models


class Reselection:
    """The reselector of least squares."""

    def __init__(
        self,
        sample: ModelMatrix,
        candidates: Candidates,
        rules: StepRules | SearchRules | None,
        clusters: Indices | None = None,
    ) -> None:
        """With no rules, every eligible term is entered."""
        self._sample, self.candidates, self._rules = sample, candidates, rules
        self.n, self.batch, self.clusters = sample.n, batch_size(sample), clusters

    @cached_property
    def rare_levels(self) -> list[resampling.Level]:
        return list(resampling.rare_levels(self._sample, self.candidates, self.clusters))

    def full_model(self) -> tuple[Floats, Floats]:
        full, (estimate, se) = solve(self._sample), np.full((2, len(self._sample.columns)), np.nan)
        if full.residual_df:
            estimate[list(full.kept)] = full.coefficients[full.intercept :]
            se[list(full.kept)] = full.sigma * np.linalg.norm(full.r_inverse[full.intercept :], axis=1)
            if self.clusters is not None:
                errors = cluster_sandwich(influence(self._sample, full), self.clusters).errors
                se[list(full.kept)] = errors(full.r_inverse[full.intercept :])
        return estimate, se

    def performance(self, held_out_error: Floats) -> float:
        """R² = 1 − (cross-validated squared error)/TSS."""
        return 1 - float(held_out_error) / (solve(self._sample.keep([])).tss or np.nan)

    def held_out(self, rows: Indices, eta: Floats) -> Floats:
        """The squared error of these predictions."""
        sample = self._sample
        return np.asarray(
            np.sum((sample.y[rows] - eta) ** 2 * (1 if sample.weights is None else sample.weights[rows]))
        )

    def seconds_each(self, search_seconds: float) -> float:
        width = len(self._sample.columns) + 2
        factorizing = PER_RESAMPLE + self.n * width * (PER_CELL + width * PER_PRODUCT)
        searching = max(search_seconds, PER_SEARCH) if isinstance(self._rules, SearchRules) else 0
        return factorizing + len(self.candidates.columns) * width**2 * PER_UPDATE + searching

    def is_informative(self, rows: Indices) -> Mask:
        return np.ones(len(rows), bool)

    def least_squares(self, rows: Indices, eligible: Mask) -> Generator[None, None, PartialF]:
        """The models of the forced terms."""
        upper = yield from r_factors_of(self._sample, rows)
        return models_of(upper, rows.shape[1], self._sample.intercept, self.candidates, eligible)

    def run(
        self, rows: Indices, validate: bool = False, eligible: Mask | None = None
    ) -> Generator[None, None, Selections]:
        """Select on each resample, pausing often.

        One fails if the method cannot start, or if its model has a coefficient for each distinct row.
        """
        sample = self._sample
        upper = yield from r_factors_of(sample, rows)
        models = models_of(upper, rows.shape[1], sample.intercept, self.candidates, eligible)
        if self._rules is None:
            models.become(models.eligible)
            possible = models.residual_df > 0
        elif isinstance(self._rules, StepRules):
            possible = stepwise.begin(models, self._rules)
            for _round in stepwise.walk(models, self._rules):
                yield
        else:
            cases = rows.shape[1] // sample.copies
            factors = (
                QRFactor(r[1:, 1:].copy(), np.linalg.norm(r[:, 1:], axis=0), cases, sample.intercept)
                for r in upper
            )
            possible = yield from take_winners(models, factors, self._winner, self._rules)

        present, slopes = resampling.presence(rows, sample.n), models.fits.slopes
        failed = ~possible | resampling.is_saturated(present, models.fits.rank + sample.intercept)
        errors = self._held_out_errors(upper[:, 0], slopes, present) if validate else np.zeros(len(rows))
        lost_level = resampling.blank_lost_levels(slopes, self.rare_levels, present, models.terms)
        return Selections(models.terms, slopes, lost_level, failed, errors)

    def _winner(self, qr: QRFactor, rules: SearchRules) -> Generator[None, None, Subset | None]:
        if len(self.candidates.columns) <= QUICK_SEARCH_TERMS:
            try:
                return winner(qr, self.candidates, rules)
            except NoWinner:
                return None
        return (yield from last_winner(search(qr, self.candidates, rules), rules))

    def _held_out_errors(self, first_rows: Floats, slopes: Floats, present: Mask) -> Floats:
        """An R factor's first row is a multiple of the means of [1 X y], through which the fit passes."""
        sample = self._sample
        means = first_rows[:, 1:] / first_rows[:, :1] if sample.intercept else first_rows[:, 1:]
        held_out = resampling.left_out(present)
        errors = sample.y[held_out] - means[:, -1:]
        for j in np.flatnonzero(slopes.any(axis=0)):
            errors -= slopes[:, j, None] * (sample.columns[j][held_out] - means[:, j, None])
        totals: Floats = np.vecdot(
            errors, errors if sample.weights is None else errors * sample.weights[held_out]
        )
        return totals
