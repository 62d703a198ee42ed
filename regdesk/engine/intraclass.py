"""How much values resemble each other within groups."""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import f_p


@dataclass(frozen=True)
class Resemblance:
    """The intraclass correlation, and the P of the F test that it is 0."""

    correlation: float
    p: float


def resemblance(values: Floats, groups: Indices) -> tuple[Resemblance, Resemblance]:
    """(MSB − MSW)/(MSB + (n₀ − 1)·MSW) by one-way ANOVA, and the same from neighbouring groups alone.

    The second takes MSB from successive differences of the means, which leaves out any smooth trend along
    the groups' order, and has about two thirds of the degrees of freedom. There are two groups or more,
    numbered from 0 with none unused, and more values than groups.
    """
    sizes, n = np.bincount(groups), len(values)
    means, df = np.bincount(groups, values) / sizes, len(sizes) - 1
    within = max(float(np.sum((values - means[groups]) ** 2)) / (n - len(sizes)), 1e-300)

    def of(between: float, size: float, df: int) -> Resemblance:
        correlation = (between - within) / (between + (size - 1) * within)
        return Resemblance(float(correlation), f_p(between / within, df, n - len(sizes)))

    precision = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    return (
        of(float(sizes @ (means - values.mean()) ** 2) / df, (n - sizes @ sizes / n) / df, df),
        of(float(precision @ np.diff(means) ** 2) / df, 2 * precision.mean(), max(2 * df // 3, 1)),
    )
