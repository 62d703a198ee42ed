"""Opening a node: it goes to the kernel if its columns are well conditioned, and is otherwise split here."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.subsets import kernel
from regdesk.engine.likelihood.subsets.compiled_problem import CompiledProblem
from regdesk.engine.likelihood.subsets.kernel.layout import (
    CANDIDATES,
    FIXED,
    FREE,
    STEPS,
    TOP,
    new_stack,
)
from regdesk.engine.likelihood.subsets.problem import Problem
from regdesk.engine.linear.subsets.nodes import Factorization
from regdesk.engine.linear.subsets.problem import EPS
from regdesk.engine.selection.subsets.incumbents import Incumbents
from regdesk.engine.selection.subsets.subtree import Node, Subtree

# Cases times squared columns to work through before pausing: a few hundredths of a second.
BUDGET = 300_000_000
# A slice has at least this many Newton steps, so that verifying stays the smaller part on many cases too.
LEAST_STEPS = 200
# The weights worsen the conditioning, so the kernel starts from columns with precision to spare.
PRECISION = 1e-7
# Far more than a converged fit can be short of its limit by.
LEAST_MARGIN = 1e-6
# A candidate is fitted this nearly in the search, since it will be fitted again if it matters.
TOLERANCE = 1e-3


def split_node(incumbents: Incumbents[Problem], node: Node) -> list[Node]:
    """Split without the kernel. No model of a node fits better than the one with all its columns."""
    problem = incumbents.problem
    if not (opened := _open(incumbents, node)):
        return []
    node = opened.node
    bound = problem.bound(node.fixed | node.free) - LEAST_MARGIN
    if not len(sizes := np.flatnonzero(incumbents.limits()[node.low : node.high + 1] >= bound)):
        return []
    node = replace(node, low=node.low + int(sizes[0]), high=node.low + int(sizes[-1]))
    # Without the term that matters most, the bound rises most.
    return node.split(problem, opened.columns[problem.importance[opened.columns].argmax()])


def expand(incumbents: Incumbents[CompiledProblem], node: Node) -> Subtree | list[Node]:
    opened = _open(incumbents, node)
    if opened and opened.is_well_conditioned and opened.precision <= PRECISION:
        return LikelihoodSubtree(incumbents, opened)
    return _split(incumbents.problem, opened)


def _open(incumbents: Incumbents[Problem], node: Node) -> Factorization | None:
    """Fit the fixed columns alone. Gives what is left of the node, if anything is."""
    factorization = Factorization(incumbents.problem, node)
    if node.low <= factorization.rank <= node.high:
        incumbents.consider(factorization.terms)
    node = factorization.node = replace(factorization.node, low=max(node.low, factorization.rank + 1))
    return factorization if node.low <= node.high else None


def _split(problem: Problem, opened: Factorization | None) -> list[Node]:
    return opened.node.split(problem, opened.columns[opened.inflation.argmax()]) if opened else []


class LikelihoodSubtree(Subtree):
    def __init__(self, incumbents: Incumbents[CompiledProblem], factorization: Factorization) -> None:
        problem, node = incumbents.problem, factorization.node
        columns = np.concatenate((factorization.basis, factorization.columns))
        directions, blur = _directions(problem, columns, factorization.rank)
        margin = LEAST_MARGIN + 1e-11 * problem.outcomes.null_deviance + 16 * problem.outcomes.cases * blur
        self.parameters = problem.new_parameters(margin, TOLERANCE)
        self.parameters.inside[:] = node.fixed
        self.stack = new_stack(problem.outcomes, len(node.free) + 1, len(columns) + 1)
        problem.begin(self.stack, self.parameters.x, columns, directions, len(factorization.columns))
        self.stack.frames[0]["low"], self.stack.frames[0]["high"] = node.low, node.high
        super().__init__(incumbents, node)

    def renew_cutoffs(self) -> None:
        super().renew_cutoffs()
        incumbents = self.incumbents
        for size in (model.size for model in incumbents.firsts() if model.deviance == 0):
            for rival in incumbents.of_size(size)[incumbents.wanted - 1 : incumbents.wanted]:
                self.parameters.tied[size] = rival.deviance == 0
                self.parameters.rivals[size] = incumbents.problem.columns(rival.terms)

    def run(self) -> bool:
        stack = self.stack
        left = kernel.load().result()(stack, self.parameters, self.cutoffs, BUDGET)
        self.healthy = stack.counts[TOP] < len(stack.frames) - 1
        return bool(left > 0 or (stack.counts[STEPS] >= LEAST_STEPS and stack.splits.any()))

    def verify(self) -> Iterator[None]:
        incumbents, stack = self.incumbents, self.stack
        found = stack.found[: stack.counts[CANDIDATES]]
        stack.counts[[CANDIDATES, STEPS]] = 0
        limits = incumbents.limits()
        for place in np.lexsort((found["least"], found["least"] - self.cutoffs.limits[found["size"]])):
            if found["least"][place] <= limits[found["size"][place]]:
                incumbents.consider(incumbents.problem.terms(stack.members[place, :-1] | self.node.fixed))
                limits = incumbents.limits()
                yield

    def splits(self) -> Floats:
        splits = self.stack.splits.copy()
        self.stack.splits[:] = 0
        return splits

    def remains(self) -> list[Node]:
        return [
            replace(
                self.node,
                fixed=self._columns(depth, FIXED) | self.node.fixed,
                free=self._columns(depth, FREE),
                low=low,
                high=high,
            )
            for depth, (low, high) in enumerate(
                self.stack.frames[["low", "high"]][: self.stack.counts[TOP] + 1].tolist()
            )
            if low <= high
        ]

    def _columns(self, depth: int, role: int) -> Mask:
        width, chosen = self.stack.frames[depth]["width"], np.zeros(len(self.node.free) + 1, bool)
        chosen[self.stack.columns[depth, :width]] = self.stack.roles[depth, :width] == role
        return chosen[:-1]


def _directions(problem: Problem, columns: Indices, fixed: int) -> tuple[Floats, float]:
    """Well-conditioned stand-ins for a node's columns, and how far rounding can have turned their span.

    The fixed ones are made orthonormal and projected out of the rest. So is each factor within itself,
    which tightens the drop costs.
    """
    chosen = problem.matrix[:, columns]
    directions, r_factor = np.linalg.qr(chosen / np.linalg.norm(chosen, axis=0))
    free, terms = r_factor[fixed:, fixed:], problem.term_of[columns[fixed:]]
    free = free / np.linalg.norm(free, axis=0)
    for term in np.flatnonzero(np.bincount(terms) > 1):
        free[:, terms == term] = np.linalg.qr(free[:, terms == term]).Q
    directions[:, fixed:] = directions[:, fixed:] @ free
    return directions, 4 * EPS * float(np.abs(np.linalg.inv(r_factor)).sum())
