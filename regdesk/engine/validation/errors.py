"""Standard errors and intervals of measures, from each case's influence on them.

A measure is four numbers: its estimate, its standard error and its two limits.
"""

import math
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import t_critical
from regdesk.engine.likelihood.calibration import wilson_limits
from regdesk.engine.likelihood.concordance import wald
from regdesk.engine.sandwich import influence_se
from regdesk.records.inference import Estimate

UNDEFINED = np.full(4, np.nan)


def without_interval(estimates: Floats | float) -> Floats:
    return np.multiply.outer(estimates, [1, np.nan, np.nan, np.nan])


@dataclass(frozen=True, eq=False)
class Errors:
    """Intervals and tests by the infinitesimal jackknife. With G clusters they are on G − 1 df."""

    level: float
    clusters: Indices | None = None

    @property
    def df(self) -> float:
        return math.inf if self.clusters is None else float(self.clusters.max())

    @property
    def critical(self) -> float:
        return t_critical(self.level, self.df)

    def se(self, influence: Floats) -> float:
        return influence_se(influence, self.clusters)

    def around(self, estimate: Floats | float, se: Floats | float) -> Floats:
        return np.stack([estimate, se, estimate - self.critical * se, estimate + self.critical * se], axis=-1)

    def symmetric(self, estimate: float, influence: Floats) -> Floats:
        return self.around(estimate, self.se(influence))

    def positive(self, estimate: float, influence: Floats) -> Floats:
        """A measure above zero, with its limits on the log scale."""
        se = self.se(influence)
        ratio = np.exp(self.critical * se / estimate) if estimate else np.nan
        return np.array([estimate, se, estimate / ratio, estimate * ratio])

    def share(self, hit: Mask, among: Mask) -> Floats:
        """A proportion, with Wilson's limits for as many independent cases as would give its SE."""
        if not (n := float(among.sum())):
            return UNDEFINED
        estimate = float(hit[among].mean())
        se = self.se((hit - estimate) * among / n)
        size = min(n, estimate * (1 - estimate) / se**2) if se else n
        return np.array([estimate, se, *wilson_limits(estimate * size, size, self.critical)])

    def test(self, difference: float, influence: Floats) -> Estimate:
        return wald(difference, self.se(influence), self.level, self.df)
