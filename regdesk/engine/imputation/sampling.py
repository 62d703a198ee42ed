"""Multiple imputation by chained equations: running the chains until they have settled."""

import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import t_critical
from regdesk.engine.imputation.chains import Chains
from regdesk.engine.imputation.problem import Problem, Variable
from regdesk.engine.threads import cores, in_threads

# So many rounds are added at a time.
ROUNDS = 10
MOST_ROUNDS = 50
WARMING_ROUNDS = 2
# Chains advance in groups of about this many cells, which bounds the memory. Each has its own random numbers.
GROUP_CELLS = 2**19
# Settled chains keep less than this share of where they started.
REMEMBERED = 0.1
# They drift by less than this share of their SD, or by no more than chance at this level.
DRIFT, DRIFT_LEVEL = 0.5, 0.999


@dataclass(frozen=True, eq=False)
class Trace:
    """The mean and SD of a variable's imputed values, by [round, chain]. Levels count as first or not."""

    means: Floats
    sds: Floats

    @property
    def has_settled(self) -> bool:
        return _is_steady(self.means) and _is_steady(self.sds)


@dataclass(frozen=True, eq=False)
class Draws:
    """The result of imputing. By incomplete variable: its donors by [imputation, gap], and its trace.

    The `reduced` variables had too many predictors, and were imputed from those most correlated with them.
    """

    donors: Mapping[int, Indices]
    traces: Mapping[int, Trace]
    reduced: frozenset[int]


def impute(problem: Problem, m: int, seed: int) -> Iterator[float | Draws]:
    """Run the chains from random observed values. Yields the share done, often, and last the result."""
    rng, variables = np.random.default_rng(seed), {v: problem.variables[v] for v in problem.incomplete}
    donors = {v: rng.choice(each.known, (m, len(each.gaps))) for v, each in variables.items()}
    moments, reduced = {v: np.full((2, MOST_ROUNDS, m), np.nan) for v in variables}, set()
    width = sum(len(each.columns) for each in problem.variables) + len(problem.derived) + 1
    groups = np.array_split(np.arange(m), min(m, math.ceil(m * problem.n * width / GROUP_CELLS)))

    def advance(group: Indices, own_rng: np.random.Generator, last: int) -> Generator[None, None, None]:
        start = {v: own[group] for v, own in donors.items()}
        start = _warmed(problem, start, own_rng) if problem.compatible and last == ROUNDS else start
        chains = Chains(problem, start, problem.compatible, own_rng)
        reduced.update(chains.reduced)
        for done in range(last - ROUNDS, last):
            chains.advance()
            for v, variable in variables.items():
                donors[v][group] = chains.donors(v)
                moments[v][:, done, group] = _moments(variable, donors[v][group])
            yield

    for rounds in range(ROUNDS, MOST_ROUNDS + 1, ROUNDS):
        for _results in in_threads(map(advance, groups, rng.spawn(len(groups)), repeat(rounds)), cores()):
            share = np.isfinite(moments[problem.incomplete[0]][0, rounds - ROUNDS : rounds]).mean()
            # Further rounds are seldom needed, so each ten take nine tenths of what is left.
            yield 1 - 0.1 ** (rounds // ROUNDS - 1) * (1 - 0.9 * float(share))
        traces = {v: Trace(*own[:, :rounds]) for v, own in moments.items()}
        if all(trace.has_settled for trace in traces.values()):
            break
    yield Draws(donors, traces, frozenset(reduced))


def _warmed(problem: Problem, donors: Mapping[int, Indices], rng: np.random.Generator) -> dict[int, Indices]:
    """The donors after a few rounds with the outcome as predictor.

    From random values, compatible draws settle slowly.
    """
    chains = Chains(problem, donors, frozenset(), rng)
    for _round in range(WARMING_ROUNDS):
        chains.advance()
    return {v: chains.donors(v) for v in donors}


def _moments(variable: Variable, donors: Indices) -> tuple[Floats, Floats]:
    values = variable.values[donors] == 0 if variable.levels else variable.values[donors]
    return values.mean(axis=1), values.std(axis=1)


def _is_steady(course: Floats) -> bool:
    """Whether, over the later half of the rounds, the chains neither drift nor stay where they are."""
    rounds, m = course.shape
    late = course[rounds // 2 - 1 :]
    deviations = late - late.mean(axis=1, keepdims=True)
    variance, change = np.sum(deviations**2) / (len(late) * (m - 1)), late[-1] - late[0]
    if variance <= 1e-20 * np.mean(late**2):
        return True
    chance = t_critical(DRIFT_LEVEL, m - 1) * change.std(ddof=1) / np.sqrt(m)
    autocorrelation = 1 - np.mean(np.diff(deviations, axis=0) ** 2) / (2 * np.mean(deviations**2))
    drifts = abs(change.mean()) > max(chance, DRIFT * np.sqrt(variance))
    return not drifts and max(autocorrelation, 0) ** rounds < REMEMBERED
