import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from regdesk.engine import fisher, standardized_differences
from regdesk.engine.correlation import correlate_ranks
from regdesk.engine.group_tests import compare_counts, compare_means, compare_ranks, within_skewness


def samples(seed, count):
    rng = np.random.default_rng(seed)
    return [rng.normal(j / 2, 1 + j, rng.integers(4, 40)).round(1) for j in range(count)]


def agree(ours, theirs):
    assert (ours.statistic, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue), rel=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_two_groups(seed):
    a, b = samples(seed, 2)
    agree(compare_means([a, a[:0], b]), stats.ttest_ind(a, b, equal_var=False))
    agree(compare_means([a, b], equal_variance=True), stats.ttest_ind(a, b))
    ranks, expected = (
        compare_ranks([a, b]),
        stats.mannwhitneyu(a, b, use_continuity=False, method="asymptotic"),
    )
    assert ranks.p == pytest.approx(expected.pvalue)
    assert np.sign(ranks.statistic) == np.sign(expected.statistic - len(a) * len(b) / 2)


@pytest.mark.parametrize("seed", range(5))
def test_more_groups(seed):
    groups = samples(seed, 4)
    agree(compare_means(groups), anova_oneway(groups, use_var="unequal"))
    agree(compare_means(groups, equal_variance=True), stats.f_oneway(*groups))
    agree(compare_ranks(groups), stats.kruskal(*groups))
    assert within_skewness(groups) == pytest.approx(
        stats.skew(np.concatenate([g - g.mean() for g in groups]))
    )


@pytest.mark.parametrize(
    "groups",
    [[], [[1, 2, 3]], [[1, 2], []], [[1], [2]], [[0.1] * 7, [0.3] * 3], [[0.3, 0.1 + 0.2], [0.3, 0.3]]],
)
@pytest.mark.parametrize("equal", [False, True])
def test_means_without_variation_have_no_p(groups, equal):
    assert np.isnan(compare_means([np.array(g, float) for g in groups], equal).p)


def test_other_degenerate_groups():
    one, flat, varied = np.array([4.0]), np.full(3, 2.0), np.array([1.0, 2, 6])
    assert np.isnan([compare_means(g).p for g in ([one, varied], [flat, varied, varied])]).all()
    assert np.isnan([compare_ranks(g).p for g in ([flat, flat], [varied], [flat[:0]])]).all()
    assert np.isnan([compare_counts(np.array(t)).p for t in ([[3, 0], [9, 0]], [[0, 0], [0, 0]])]).all()
    assert compare_means([one, varied], True).statistic == pytest.approx(1 / (7 * (1 + 1 / 3)) ** 0.5)


def test_chi2_ignores_an_empty_level():
    found = compare_counts(np.array([[20, 0, 11, 9], [12, 0, 25, 8]]))
    agree(found, stats.chi2_contingency([[20, 11, 9], [12, 25, 8]], correction=False))


@pytest.mark.parametrize("table", [[[3, 1], [1, 3]], [[0, 9], [40, 2]], [[7, 2_400_000], [1, 2_500_000]]])
def test_fisher_two_by_two(table):
    found = compare_counts(np.array(table))
    assert (found.name, found.draws) == ("fisher", 0)
    assert found.p == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6)


@pytest.mark.parametrize(
    ("table", "from_r"),
    [
        ([[23, 3], [63, 4], [91, 5]], 0.5381441693),
        ([[3, 1, 0, 2], [1, 4, 2, 0], [0, 2, 5, 1]], 0.03854002035),
    ],
)
def test_fisher_on_larger_tables_exact_and_simulated(table, from_r, monkeypatch):
    assert fisher.fisher_p(np.array(table)) == (pytest.approx(from_r), 0)
    monkeypatch.setattr(fisher, "MOST_TABLES", 5)
    p, draws = fisher.fisher_p(np.array(table))
    assert p == pytest.approx(from_r, abs=4 * (from_r / draws) ** 0.5)
    assert fisher.fisher_p(np.array(table).T) == (p, draws)


def test_standardized_differences():
    of_counts = standardized_differences.of_counts
    assert of_counts(np.array([[3, 7], [12, 8]])) == pytest.approx(0.3 / ((0.21 + 0.24) / 2) ** 0.5)
    table = np.array([[5, 10, 15], [12, 6, 2]])
    a, b = (np.repeat(np.eye(3)[:, :2], row, axis=0) for row in table)
    gap, covariance = a.mean(0) - b.mean(0), (np.cov(a.T, ddof=0) + np.cov(b.T, ddof=0)) / 2
    assert of_counts(table) == pytest.approx((gap @ np.linalg.inv(covariance) @ gap) ** 0.5)
    assert np.isnan(of_counts(np.array([[5, 0], [0, 5]])))
    assert standardized_differences.of_means([np.arange(3.0) + k for k in (0, 1, 4)]) == pytest.approx(4)


def test_spearman_ranks_each_pair_on_its_own_rows():
    rng = np.random.default_rng(1)
    columns = rng.integers(0, 9, (3, 60)).astype(float)
    columns[2, :15] = np.nan
    for (i, j), pair in zip([(0, 1), (0, 2), (1, 2)], correlate_ranks(list(columns), 0.95), strict=True):
        expected = stats.spearmanr(columns[i], columns[j], nan_policy="omit")
        assert (pair.r, pair.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_a_small_simulated_p_rests_on_more_tables(monkeypatch):
    monkeypatch.setattr(fisher, "MOST_TABLES", 5)
    assert fisher.fisher_p(np.array([[23, 3], [63, 4], [91, 5]]))[1] == 10_000
    assert fisher.fisher_p(np.array([[3, 1, 0, 2], [1, 4, 2, 0], [0, 2, 5, 1]]))[1] == 100_000
