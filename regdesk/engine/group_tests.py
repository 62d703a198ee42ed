"""Tests of whether groups of cases differ. Empty groups and levels take no part."""

from collections.abc import Sequence

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import chi2_p, f_p, t_p
from regdesk.engine.fisher import fisher_p
from regdesk.records.group_tests import GroupTest, GroupTestName
from regdesk.rounding import representatives

LEAST_EXPECTED = 5
# A standard deviation below this share of the values is their rounding.
ROUNDING = 1e-15


def compare_means(samples: Sequence[Floats], equal_variance: bool = False) -> GroupTest:
    """Welch's t or ANOVA, or with `equal_variance` Student's t or the classical ANOVA."""
    n, means, variances = group_moments(samples)
    if equal_variance:
        return _pooled(n, means, variances)
    return _welch_anova(n, means, variances) if len(n) > 2 else _welch_t(n, means, variances)


def compare_ranks(samples: Sequence[Floats]) -> GroupTest:
    """Kruskal–Wallis: H = (N − 1)·Σnᵢ(r̄ᵢ − r̄)²/Σ(r − r̄)² on mid-ranks r, which allows for ties.

    For two groups that is Mann–Whitney's Z², with no continuity correction. Z < 0 if the first ranks lower.
    """
    samples = [sample for sample in samples if len(sample)]
    name = GroupTestName.KRUSKAL_WALLIS if len(samples) > 2 else GroupTestName.MANN_WHITNEY
    if len(samples) < 2:
        return GroupTest(name)
    values, counts = np.unique(np.concatenate(samples), return_counts=True)
    places = np.unique(representatives(values), return_inverse=True)[1]
    ties = np.bincount(places, counts)
    if len(ties) < 2:
        return GroupTest(name)
    n, df = np.array([len(sample) for sample in samples]), len(samples) - 1
    centred = np.cumsum(ties) - (ties + n.sum()) / 2
    sums = np.array([centred[places[np.searchsorted(values, np.sort(sample))]].sum() for sample in samples])
    h = float((n.sum() - 1) * np.sum(sums**2 / n) / np.sum(ties * centred**2))
    if df == 1:
        return GroupTest(name, float(np.sign(sums[0])) * h**0.5, (), chi2_p(h, 1))
    return GroupTest(name, h, (df,), chi2_p(h, df))


def compare_counts(counts: Indices) -> GroupTest:
    """Pearson's χ² = Σ(O − E)²/E, uncorrected, or Fisher's exact test if some E is under 5."""
    observed = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(observed.shape) < 2:
        return GroupTest(GroupTestName.CHI2)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    if expected.min() < LEAST_EXPECTED:
        p, draws = fisher_p(observed)
        return GroupTest(GroupTestName.FISHER, p=p, draws=draws)
    chi2 = float(np.sum((observed - expected) ** 2 / expected))
    df = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    return GroupTest(GroupTestName.CHI2, chi2, (df,), chi2_p(chi2, df))


def group_moments(samples: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """Each group's size, mean and variance. Means are from a common origin, to keep a timestamp's digits."""
    samples = [sample for sample in samples if len(sample)]
    moments = np.empty((3, len(samples)))
    for group, sample in enumerate(samples):
        shifted = sample - sample[0]
        variance = shifted.var(ddof=1) if len(sample) > 1 else np.nan
        noise = variance <= (ROUNDING * sample[0]) ** 2
        moments[:, group] = len(sample), sample[0] - samples[0][0] + shifted.mean(), 0 if noise else variance
    return moments[0], moments[1], moments[2]


def within_skewness(samples: Sequence[Floats]) -> float:
    """m₃/m₂^1.5 of the deviations from each group's own mean, or 0 if there are none."""
    n = squares = cubes = 0.0
    for sample in filter(len, samples):
        deviations = sample - sample[0]
        deviations -= deviations.mean()
        squared = deviations * deviations
        n, squares, cubes = n + len(sample), squares + squared.sum(), cubes + (squared * deviations).sum()
    return float(cubes / squares / (squares / n) ** 0.5) if squares else 0.0


def _welch_t(n: Floats, means: Floats, variances: Floats) -> GroupTest:
    """t = (x̄₁ − x̄₂)/√(s₁²/n₁ + s₂²/n₂), on Satterthwaite's degrees of freedom."""
    errors = variances / n
    if len(n) < 2 or not errors.sum() > 0:
        return GroupTest(GroupTestName.WELCH_T)
    t = float((means[0] - means[1]) / errors.sum() ** 0.5)
    df = float(1 / np.sum((errors / errors.sum()) ** 2 / (n - 1)))
    return GroupTest(GroupTestName.WELCH_T, t, (df,), float(t_p(t, df)))


def _welch_anova(n: Floats, means: Floats, variances: Floats) -> GroupTest:
    """F = Σw(x̄ᵢ − x̄)²/(k − 1)/(1 + 2(k − 2)λ), where w = n/s² and λ = Σ((1 − w/Σw)²/(n − 1))/(k² − 1)."""
    if not (variances > 0).all():
        return GroupTest(GroupTestName.WELCH_ANOVA)
    k, weights = len(n), n / variances
    lam = float(np.sum((1 - weights / weights.sum()) ** 2 / (n - 1))) / (k * k - 1)
    between = float(weights @ (means - np.average(means, weights=weights)) ** 2)
    f, df = between / (k - 1) / (1 + 2 * (k - 2) * lam), 1 / (3 * lam)
    return GroupTest(GroupTestName.WELCH_ANOVA, f, (k - 1, df), f_p(f, k - 1, df))


def _pooled(n: Floats, means: Floats, variances: Floats) -> GroupTest:
    """F is the mean square between groups over that within them. For two groups, t = ±√F."""
    k, df, within = len(n), int(n.sum()) - len(n), float(np.nansum((n - 1) * variances))
    name = GroupTestName.ANOVA if k > 2 else GroupTestName.STUDENT_T
    if k < 2 or not within:
        return GroupTest(name)
    f = float(n @ (means - np.average(means, weights=n)) ** 2) / (k - 1) / (within / df)
    if k == 2:
        return GroupTest(name, float(np.sign(means[0] - means[1])) * f**0.5, (df,), f_p(f, 1, df))
    return GroupTest(name, f, (k - 1, df), f_p(f, k - 1, df))
