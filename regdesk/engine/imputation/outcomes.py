"""Outcomes as imputation uses them: as predictors of a gap, and as the likelihood of each value in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator

from regdesk.arrays import Floats, Indices
from regdesk.engine.imputation import regressions
from regdesk.engine.imputation.regressions import Draw, bounded_exp, predicted
from regdesk.engine.likelihood.risk_sets import RiskSets

# A baseline hazard and its coefficients are drawn in turn, and each holds the other back.
TURNS, FIRST_TURNS = 2, 10

# Of these rows' outcomes, given linear predictors by [chain, row, candidate].
LogLikelihood = Callable[[Indices, Floats], Floats]


class Outcome(Protocol):
    """The analysis model's outcome, as imputation needs it."""

    @property
    def columns(self) -> list[Floats]:
        """What stands for it among the predictors of a gap."""

    def draw(
        self, x: Floats, last: Draw | None, covariance: Floats, rng: Generator
    ) -> tuple[Draw, LogLikelihood]:
        """The parameters of its regression on x, whose columns have this covariance."""


@dataclass(frozen=True, eq=False)
class Measurement:
    """A continuous outcome, with precision `weights`."""

    y: Floats
    weights: Floats

    @property
    def columns(self) -> list[Floats]:
        return [self.y]

    def draw(
        self, x: Floats, last: Draw | None, covariance: Floats, rng: Generator
    ) -> tuple[Draw, LogLikelihood]:
        n, weights = len(self.y), self.weights / self.weights.mean()
        y, roots = (self.y - self.y.mean()) / (self.y.std() or 1), np.sqrt(weights)
        prior = regressions.prior_precision(covariance, n, n)
        draw, variance = regressions.draw_linear(x * roots, y * roots, n, prior, rng)
        precisions = weights / variance[:, None]
        return draw, lambda rows, eta: -precisions[:, rows, None] * (y[rows, None] - eta) ** 2 / 2


@dataclass(frozen=True, eq=False)
class Event:
    """A yes/no outcome, as 1 or 0, among the rows that are `included`."""

    y: Floats
    included: Floats

    @property
    def columns(self) -> list[Floats]:
        return [self.y]

    def draw(
        self, x: Floats, last: Draw | None, covariance: Floats, rng: Generator
    ) -> tuple[Draw, LogLikelihood]:
        def log_likelihood(rows: Indices, eta: Floats) -> Floats:
            return np.asarray(
                self.y[rows, None] * eta - self.included[rows, None] * np.log1p(bounded_exp(eta))
            )

        return regressions.draw_logistic(x, self.y, self.included, last, covariance, rng), log_likelihood


@dataclass(frozen=True, eq=False)
class Counts:
    """A count, modelled by quasi-likelihood with the variance a multiple of the mean."""

    y: Floats
    person_time: Floats

    @property
    def columns(self) -> list[Floats]:
        return [self.y, np.log1p(self.y), np.log(self.person_time)]

    def draw(
        self, x: Floats, last: Draw | None, covariance: Floats, rng: Generator
    ) -> tuple[Draw, LogLikelihood]:
        time = np.tile(self.person_time * self.y.sum() / self.person_time.sum(), (len(x), 1))
        draw, poisson = _draw_poisson(x, self.y, time, last, covariance, rng)
        means = time * bounded_exp(predicted(x, draw.mode))
        dispersion = np.mean((self.y - means) ** 2 / means, axis=1, keepdims=True).clip(1)
        wider = Draw(draw.mode, draw.mode + (draw.drawn - draw.mode) * np.sqrt(dispersion))
        return wider, lambda rows, eta: poisson(rows, eta) / dispersion[..., None]


@dataclass(frozen=True, eq=False)
class EventTimes:
    """The time to one kind of event, with proportional hazards. Any other kind ends the follow-up."""

    sets: RiskSets

    @property
    def columns(self) -> list[Floats]:
        """The event, and the Nelson–Aalen hazard of each row's follow-up (White and Royston 2009)."""
        return [
            self.sets.event.astype(float),
            self._hazards(self.sets.tied[None], np.ones((1, len(self.sets.time))))[0],
        ]

    def draw(
        self, x: Floats, last: Draw | None, covariance: Floats, rng: Generator
    ) -> tuple[Draw, LogLikelihood]:
        """Given Breslow's baseline hazard, whose steps are drawn from gammas, the event is Poisson."""
        events, times = self.sets.event.astype(float), self.sets.tied
        for _turn in range(TURNS if last else FIRST_TURNS):
            risks = bounded_exp(predicted(x, last.drawn)) if last else np.ones(x[:, 0].shape)
            hazards = self._hazards(rng.gamma(times, size=(len(x), len(times))), risks)
            last, log_likelihood = _draw_poisson(x, events, hazards, last, covariance, rng)
        assert last
        return last, log_likelihood

    def _hazards(self, events: Floats | Indices, risks: Floats) -> Floats:
        """The sum of events/Σ risks over the times at which each row is at risk, by [chain, row]."""
        at_risk = (self.sets.changes @ risks.T).cumsum(axis=0)[::-1].T
        totals = np.cumulative_sum(events / np.maximum(at_risk, risks.min()), axis=1, include_initial=True)
        return np.asarray(totals[:, self.sets.leaves] - totals[:, self.sets.enters])


def _draw_poisson(
    x: Floats, y: Floats, time: Floats, last: Draw | None, covariance: Floats, rng: Generator
) -> tuple[Draw, LogLikelihood]:
    """The mean is time·exp η, where `time` is by [chain, row] and so scaled that η starts near 0."""

    def moments(eta: Floats) -> tuple[Floats, Floats]:
        means = time * bounded_exp(eta)
        return means, means

    prior = regressions.prior_precision(covariance, int(np.count_nonzero(y)), len(y))
    draw = regressions.draw_generalized(
        x, y, moments, last.mode if last else np.zeros(x.shape[:2]), prior, rng
    )
    return draw, lambda rows, eta: y[rows, None] * eta - time[:, rows, None] * bounded_exp(eta)
