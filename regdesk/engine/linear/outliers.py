"""Rows that stand apart from the rest, also where several mask each other.

A trimmed fit finds the bulk of the data; rows then rejoin it while the bulk predicts them well enough.
All fits are corrections to the least-squares one, made in its orthonormal coordinates.
"""

from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.distributions import t_critical, t_p
from regdesk.engine.linear.influence import Influence, root_weights
from regdesk.engine.linear.qr import cholesky_of_each, triangular_inverse

# The chance that well-behaved data have any row called an outlier, by Bonferroni's bound.
FALSE_ALARM = 0.01
TRIMMED = 0.2
BULK_ROWS = 2000
RANDOM_STARTS = 12
STEPS = 4
# Trimming by residual understates s by about this much.
GENEROUS = 1.5
# Keeps a fit solvable when a level's rows are all trimmed; they then rejoin, being unpredictable.
RIDGE = 1e-14


@dataclass(frozen=True, eq=False)
class _TrimmedFit:
    correction: Floats
    r_inverse: Floats
    rss: float
    df: int

    def t(self, z: Floats, e: Floats) -> Floats:
        """Each row's error as a new observation, in its own standard errors."""
        variance = (
            max(self.rss, np.finfo(float).tiny) / self.df * (1 + np.sum((z @ self.r_inverse) ** 2, axis=1))
        )
        t: Floats = np.abs(e - z @ self.correction) / np.sqrt(variance)
        return t


def outliers(influence: Influence) -> Indices:
    """Rows far from the bulk's fit, rows with h = 1, and rows with a large Cook's distance.

    That is above 1 for a remote row, and above 0.5 for one that the other rows predict badly.
    """
    n, k = influence.sample.n, len(influence.solution.coefficients)
    remote = influence.leverage > max(3 * k / n, 0.5)
    found = (influence.unit_leverage & (n > 2 * k)) | (remote & (influence.cooks_d > 1))
    if influence.solution.rss and k and influence.solution.residual_df > 2:
        t, df = np.abs(influence.externally_studentized), influence.solution.residual_df - 1
        found |= (t > _limit(n, df)) | ((t > _limit(2, df)) & (influence.cooks_d > 0.5)) | _masked(influence)
    return np.flatnonzero(found)


def unmasked(influence: Influence) -> Indices:
    """In a fit that is rid of its outliers, the rows that now have much influence and are badly predicted."""
    return np.flatnonzero((influence.cooks_d > 0.5) & (np.abs(influence.externally_studentized) > 2.5))


def bonferroni_p(influence: Influence) -> Floats:
    """n times the two-sided P of each studentized deleted residual. Only those beyond ±3 can be small."""
    p, far = np.ones(influence.sample.n), np.abs(influence.externally_studentized) > 3
    p[far] = influence.sample.n * t_p(
        influence.externally_studentized[far], influence.solution.residual_df - 1
    )
    return p


def _limit(n: int, df: int) -> float:
    return t_critical(1 - FALSE_ALARM / n, df)


def _masked(influence: Influence) -> Mask:
    sample, projector, roots = influence.sample, influence.solution.projector, root_weights(influence.sample)
    n, k = sample.n, len(influence.solution.coefficients)
    random = np.random.default_rng(0)
    size = max(BULK_ROWS, 5 * k)
    drawn = np.arange(n) if n <= size else np.sort(random.choice(n, size, replace=False))
    z, e = influence.take(drawn).coordinates(), influence.weighted[drawn]
    # With few residual degrees of freedom, trimming could make any rows look like a perfect bulk.
    kept = len(drawn) - min(int(TRIMMED * len(drawn)), (len(drawn) - k) // 3)
    central = _central(z, e, kept)
    inside = _rejoined(z, e, _trimmed(z, e, central, random), n, GENEROUS) & _rejoined(z, e, central, n)
    if len(drawn) == n:
        return ~inside
    bulk, t = _fit(z, e, inside), np.empty(n)
    for rows, coordinates, _residuals in projector.blocks(sample):
        t[rows] = bulk.t(coordinates * roots[rows, None], influence.weighted[rows])
    # The bulk's s comes from a subsample, so the limit allows for its error.
    return t > 1.05 * _limit(n, bulk.df)


def _central(z: Floats, e: Floats, kept: int) -> Mask:
    """The rows of least leverage among themselves. A tight, remote cluster can fool a trimmed fit alone."""
    inside = _smallest(np.sum((z - np.median(z, axis=0)) ** 2, axis=1), kept)
    for _step in range(STEPS):
        inside = _smallest(np.sum((z @ _fit(z, e, inside).r_inverse) ** 2, axis=1), kept)
    return inside


def _trimmed(z: Floats, e: Floats, central: Mask, random: np.random.Generator) -> Mask:
    """Least trimmed squares: from several starts, refit again and again to the best-fitted rows."""
    count, k, kept = len(z), z.shape[1], int(central.sum())
    starts = [_smallest(np.abs(e), kept), central]
    starts += [_smallest(random.random(count), 2 * k) for _ in range(RANDOM_STARTS if k <= 20 else 0)]
    finishes = []
    for inside in starts:
        for _step in range(STEPS):
            inside = _smallest(np.abs(e - z @ _fit(z, e, inside).correction), kept)
        finishes.append(inside)
    return min(finishes, key=lambda inside: _fit(z, e, inside).rss)


def _rejoined(z: Floats, e: Floats, inside: Mask, n: int, allowance: float = 1.0) -> Mask:
    """`allowance` widens the limit in the first round."""
    while not inside.all():
        bulk = _fit(z, e, inside)
        joining = ~inside & (bulk.t(z, e) <= allowance * _limit(n, bulk.df))
        if not joining.any():
            break
        inside, allowance = inside | joining, 1.0
    return inside


def _fit(z: Floats, e: Floats, inside: Mask) -> _TrimmedFit:
    z, e = z[inside], e[inside]
    r_inverse = _inverse_root(z.T @ z)
    correction = r_inverse @ (r_inverse.T @ (z.T @ e))
    return _TrimmedFit(
        correction, r_inverse, float(np.sum((e - z @ correction) ** 2)), max(len(e) - z.shape[1], 1)
    )


def _inverse_root(products: Floats) -> Floats:
    (upper,), (trusted,) = cholesky_of_each(products[None], RIDGE**0.5)
    if trusted and upper.diagonal().min() ** 2 > RIDGE**0.5:
        return triangular_inverse(upper)
    values, vectors = np.linalg.eigh(products)
    return np.asarray(vectors / np.sqrt(values.clip(RIDGE)))


def _smallest(values: Floats, count: int) -> Mask:
    chosen = np.zeros(len(values), bool)
    chosen[np.argsort(values, kind="stable")[:count]] = True
    return chosen
