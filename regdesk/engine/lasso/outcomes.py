"""Each family's outcome, laid out for the kernel."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.lasso.kernel import layout
from regdesk.engine.lasso.kernel.layout import OFFSET, RESPONSE, Outcomes
from regdesk.engine.likelihood.conditional import ConditionalLikelihood
from regdesk.engine.likelihood.counts import NegativeBinomial, Poisson
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.rules import Ties


class UnknownLikelihood(TypeError):
    """A likelihood that the kernel has no code for."""


@dataclass(frozen=True, eq=False)
class Response:
    """An outcome on the kernel's scale.

    The kernel's η is the model's less `origin`, over `unit`. With no likelihood it is least squares.
    """

    family: int
    y: Floats
    likelihood: Likelihood | None = None
    origin: float = 0.0
    unit: float = 1.0

    def laid_out(self, rows: Indices, weights: Floats) -> Outcomes:
        """The kernel's arrays, for fits that give these rows these weights, which are padded."""
        likelihood, values = self.likelihood, np.zeros((2, weights.shape[1]))
        values[RESPONSE, : len(rows)] = self.y[rows]
        values[OFFSET] = 0 if likelihood is None else self.origin
        outcomes = Outcomes(self.family, values, weights, weights.sum(axis=1))
        if isinstance(likelihood, Poisson):
            values[OFFSET, : len(rows)] += likelihood.offset[rows]
        match likelihood:
            case NegativeBinomial():
                return outcomes._replace(dispersion=1 / likelihood.theta)
            case CumulativeLogit():
                return _ordered(outcomes)
            case ConditionalLikelihood():
                return _matched(outcomes, likelihood.strata[rows])
            case PartialLikelihood():
                return _survival(outcomes, likelihood.sets, self._positions, rows)
        return outcomes

    @cached_property
    def _positions(self) -> Indices:
        """Among the event times: where each case's stratum begins, it enters, it leaves, and that ends."""
        assert isinstance(self.likelihood, PartialLikelihood)
        sets = self.likelihood.sets
        return np.array([sets.positions(-np.inf), sets.enters, sets.leaves, sets.positions(np.inf)])

    def varies(self, rows: Indices, weights: Floats) -> Mask:
        """Whether each of these fits has anything to predict."""
        if self.family in (layout.LINEAR, layout.SURVIVAL, layout.COUNT):
            return np.asarray(weights @ self.y[rows] > 0) | (self.family == layout.LINEAR)
        assert self.likelihood
        y, present = self.y[rows], weights > 0
        if self.family == layout.MATCHED:
            present &= self.likelihood.informative[rows]
        return np.asarray(
            np.where(present, y, -np.inf).max(axis=1) > np.where(present, y, np.inf).min(axis=1)
        )


def response_of(sample: ModelMatrix, likelihood: Likelihood | None) -> Response:
    match likelihood:
        case None:
            origin = float(np.average(sample.y, weights=sample.weights)) * sample.intercept
            unit = float(np.sqrt(np.average((sample.y - origin) ** 2, weights=sample.weights))) or 1.0
            return Response(layout.LINEAR, (sample.y - origin) / unit, None, origin, unit)
        case Bernoulli():
            family = layout.LOGISTIC
        case Poisson():
            family = layout.COUNT
        case ConditionalLikelihood():
            family = layout.MATCHED
        case PartialLikelihood():
            family = layout.SURVIVAL
        case CumulativeLogit():
            return Response(layout.ORDINAL, likelihood.level.astype(float), likelihood)
        case _:
            raise UnknownLikelihood
    return Response(family, likelihood.event.astype(float), likelihood, likelihood.null_predictor)


def _ordered(outcomes: Outcomes) -> Outcomes:
    """Add an ordered outcome's levels and thresholds.

    Each fit numbers the levels that it has, and starts from the thresholds of the model with no terms.
    """
    level = outcomes.values[RESPONSE].astype(np.intp)
    levels, edges = np.zeros(outcomes.weights.shape), np.full((len(outcomes.totals), level.max() + 2), np.inf)
    for own, own_edges, weights in zip(levels, edges, outcomes.weights, strict=True):
        sizes = np.bincount(level, weights)
        own[:] = np.where(sizes > 0, np.cumsum(sizes > 0) - 1, -1)[level]
        cumulative = np.r_[0, sizes[sizes > 0].cumsum()]
        own_edges[: len(cumulative)] = logit(cumulative / cumulative[-1])
    return outcomes._replace(by_case=levels, by_time=edges)


def _matched(outcomes: Outcomes, sets: Indices) -> Outcomes:
    """Add the bounds of the matched sets, whose rows are together."""
    firsts = np.r_[np.flatnonzero(np.diff(sets, prepend=-1)), len(sets)]
    events = np.add.reduceat(outcomes.values[RESPONSE], firsts[:-1]).astype(np.intp)
    largest = int(np.max(events * np.diff(firsts)))
    return outcomes._replace(firsts=firsts, by_time=np.zeros((0, events.max())), largest_set=largest)


def _survival(outcomes: Outcomes, sets: RiskSets, positions: Indices, rows: Indices) -> Outcomes:
    """Add the risk sets. The event times are numbered anew, without those that these rows lack."""
    event, positions = sets.event[rows], positions[:, rows]
    places = np.bincount(positions[2, event], minlength=len(sets.times) + 1).astype(bool).cumsum()
    (begins, enters, leaves, ends), count = places[positions], places[-1]
    at_risk = enters < leaves
    competes = np.zeros(len(rows), bool) if sets.competing is None else sets.competing[rows] & (leaves < ends)
    wanted = [at_risk, at_risk & (enters > begins), competes]
    links = np.vstack([np.where(wanted, [leaves - 1, enters - 1, leaves], count), event]).astype(np.uint32)
    failed = np.flatnonzero(event)
    failed = failed[leaves[failed].argsort()]
    weights, first = outcomes.weights[:, failed], leaves[failed].searchsorted(np.arange(count) + 1)
    tied = np.add.reduceat(weights, first, axis=1)
    outcomes = outcomes._replace(
        efron=sets.ties is Ties.EFRON,
        late_entries=bool(wanted[1].any()),
        links=links,
        firsts=np.unique(np.append(begins, count)),
        by_time=np.ascontiguousarray(tied),
    )
    if sets.competing is None:
        return outcomes
    uncensored = np.ones((len(tied), len(rows)))
    for own, counts in zip(uncensored, outcomes.weights[:, : len(rows)].astype(np.intp), strict=True):
        cases = np.arange(len(rows)).repeat(counts)
        own[cases] = sets.take(rows[cases]).uncensored
    at_events = np.add.reduceat(weights * uncensored[:, failed], first, axis=1) / tied.clip(1)
    return outcomes._replace(competing=True, by_case=uncensored, uncensored=np.ascontiguousarray(at_events))
