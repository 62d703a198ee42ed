"""A problem laid out for the kernel, which then makes the accurate fits too, many times faster than numpy."""

import math

import numpy as np

from regdesk.arrays import Floats, Indices, spans
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.subsets import kernel
from regdesk.engine.likelihood.subsets.kernel.layout import (
    BLOCK,
    CONVERGED,
    FIXED,
    FREE,
    SEPARATED,
    Outcomes,
    Parameters,
    Stack,
    new_stack,
    zeros,
)
from regdesk.engine.likelihood.subsets.problem import Problem
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.subsets.kernel.layout import VECTOR, Cutoffs
from regdesk.records.rules import Candidates


def is_compiled(likelihood: Likelihood) -> bool:
    """Whether the kernel knows it. A subclass may have another deviance."""
    if type(likelihood) is PartialLikelihood:
        return likelihood.sets.is_nested
    return type(likelihood) is Bernoulli


class CompiledProblem(Problem):
    def __init__(
        self, likelihood: Likelihood, sample: ModelMatrix, candidates: Candidates, max_size: int | None
    ) -> None:
        if isinstance(likelihood, PartialLikelihood):
            order = likelihood.sets.latest_first
            likelihood, sample = likelihood.take(order), sample.take(order)
        super().__init__(likelihood, sample, candidates, max_size)
        self.outcomes = _outcomes(likelihood)
        count = len(self.floors)
        self._parameters, self._stack = (
            self.new_parameters(0.0, CONVERGED),
            new_stack(self.outcomes, count + 1, count + 1),
        )
        self._no_cutoffs = Cutoffs(
            np.full(count + 1, np.inf), np.empty((count + 1, 0)), np.empty(0), np.empty(0)
        )

    def new_parameters(self, margin: float, tolerance: float) -> Parameters:
        """With no column written but the intercept, and no ties."""
        count = len(self.floors)
        x = zeros(count + 1, self.outcomes.status.shape[1])
        x[count, : self.outcomes.cases] = 1
        needs = np.eye(count + 1, dtype=bool)
        needs[:count, :count] = self.needs
        rivals = np.zeros((count + 1, count), bool)
        return Parameters(
            x,
            self.outcomes,
            needs,
            self.linked,
            margin,
            tolerance,
            np.zeros(count, bool),
            np.zeros(count + 1, bool),
            rivals,
        )

    def begin(self, stack: Stack, x: Floats, columns: Indices, directions: Floats, free: int) -> None:
        """Make the stack one node of every size, about to be fitted. Its last columns are the free ones.

        Each column is written as q times its direction, a unit vector, and scaled to a mean square of 1.
        """
        directions = directions.T * math.sqrt(len(self.q))
        for cases in spans(self.outcomes.cases):
            x[columns, cases] = directions @ self.q[cases, 1:].T
        size, width = len(columns), len(columns) + self.likelihood.intercept
        stack.columns[0, 0], stack.columns[0, width - size : width] = len(self.floors), columns
        stack.roles[0, : width - free], stack.roles[0, width - free : width] = FIXED, FREE
        stack.inverses[0, VECTOR] = stack.counts[:] = stack.frames[0] = 0
        frame = stack.frames[0]
        frame["fixed"], frame["free"], frame["width"], frame["steps"] = size - free, free, width, 1
        frame["low"], frame["high"] = size - free, size

    def deviance(self, basis: Indices) -> float:
        stack = self._stack
        self.begin(stack, self._parameters.x, basis, self.directions(basis), free=0)
        kernel.load().result()(stack, self._parameters, self._no_cutoffs, 1 << 62)
        frame = stack.frames[0]
        settled = frame["decrement"] < CONVERGED or frame["deviance"] < SEPARATED
        return float(frame["deviance"]) if settled else super().deviance(basis)


def _outcomes(likelihood: Likelihood) -> Outcomes:
    """Cases that leave before the first event come last, and play no part."""
    if isinstance(likelihood, PartialLikelihood):
        sets = likelihood.sets
        status, end = likelihood.event[sets.leaves > 0].astype(float), sets.sizes().astype(np.intp)[sets.tie]
        start, discounts = end - sets.tied[sets.tie], sets.discounts
    else:
        assert isinstance(likelihood, Bernoulli)
        status = likelihood.sign
        start, end, discounts = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
    padded = np.append(status, np.zeros(-len(status) % BLOCK))[None]
    null = float(likelihood.null_predictor), float(likelihood.null_deviance)
    return Outcomes(not likelihood.intercept, len(status), padded, *null, start, end, discounts)
