import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from threadpoolctl import threadpool_info, threadpool_limits

from regdesk.engine.linear import batched_qr
from regdesk.engine.linear.reselection import Reselection
from regdesk.engine.selection import resampling
from regdesk.engine.selection.stability import expected_seconds, resample
from regdesk.records.rules import Direction, SearchRules, StepCriterion, StepRules
from tests.engine.problems import assemble, cement, indicators, matrix, sample_of, singles
from tests.engine.selection.plain_stepping import PlainStepping

BY_AIC = StepRules(Direction.BACKWARD, StepCriterion.AIC)
METHODS = [*map(StepRules, Direction), SearchRules()]


def assess(sample, rules=BY_AIC, candidates=None, selected=(), count=100, seed=1):
    *_, result = resample(
        Reselection(sample, candidates or singles(len(sample.columns)), rules), selected, count, seed
    )
    return result


def generated(n, slopes, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, len(slopes)))
    return sample_of(x, x @ slopes + rng.normal(size=n))


def test_every_figure_agrees_with_a_plain_loop_over_the_same_resamples():
    sample = replace(generated(43, [1, 0.3, 0.2, 0]), weights=np.linspace(1, 3, 43))
    x, y, weights = matrix(sample), sample.y, sample.weights

    def select(rows):
        terms = sorted(PlainStepping(sample.take(rows), singles(4), BY_AIC).models()[-1])
        b, used = np.zeros(5), [0, *(term + 1 for term in terms)]
        b[used] = sm.WLS(y[rows], x[np.ix_(rows, used)], weights[rows]).fit().params
        return b

    streams = np.random.default_rng(1).spawn(3)
    boot = np.array([select(rows)[1:] for (rows,) in resampling.bootstraps(43, 30, 1, streams[0])])
    half = np.array([select(rows)[1:] != 0 for (rows,) in resampling.halves(43, 30, 1, streams[1])])
    folds = resampling.training_sets(43, 10, 3, 1, streams[2])
    error = sum(np.delete(weights * (y - x @ select(rows)) ** 2, rows).sum() for (rows,) in folds) / 3
    full = sm.WLS(y, x, weights).fit()
    b, se, inclusion = full.params[1:], full.bse[1:], np.mean(boot != 0, axis=0)
    counts = Counter(tuple(np.flatnonzero(terms)) for terms in half)

    result = assess(sample, selected=(0, 1), count=30)
    assert (result.resamples, result.folds, result.repeats, result.failed) == (30, 10, 3, 0)
    assert result.inclusion_bootstrap == pytest.approx(inclusion)
    assert result.inclusion_subsample == pytest.approx(half.mean(axis=0))
    assert dict(result.models) == {model: count / 30 for model, count in counts.items()}
    assert [share for _model, share in result.models] == [
        count / 30 for _model, count in counts.most_common()
    ]
    assert result.selected_share == counts[0, 1] / 30 > 0
    assert np.array([result.estimate, result.se]) == pytest.approx(np.array([b, se]))
    percentiles = np.percentile(boot, [2.5, 50, 97.5], axis=0)
    assert np.array([result.low, result.median, result.high]) == pytest.approx(percentiles)
    assert result.rmsd_ratio == pytest.approx(np.sqrt(np.mean((boot - b) ** 2, axis=0)) / se)
    assert result.relative_bias == pytest.approx(boot.mean(axis=0) / (b * inclusion) - 1)
    assert result.validated == pytest.approx(1 - error / full.centered_tss)


@pytest.mark.parametrize("rules", METHODS)
def test_strong_terms_always_return_and_predict_as_well_as_they_fit(rules):
    result = assess(generated(200, [2, 0, 0, -2]), rules, selected=(0, 3))
    assert result.inclusion_subsample[[0, 3]].tolist() == [1, 1]
    assert result.inclusion_subsample[[1, 2]].max() < 0.7
    assert result.validated == pytest.approx(8 / 9, abs=0.03)


def test_selection_on_noise_is_shown_to_predict_nothing():
    result = assess(generated(50, np.zeros(15)))
    assert result.validated < 0
    assert result.models[0][1] < 0.1


def test_the_seed_alone_settles_the_result_whatever_the_batches(monkeypatch):
    first, other = assess(cement()), assess(cement(), seed=-2)
    monkeypatch.setattr(batched_qr, "BATCH_CELLS", 500)
    again = assess(cement())
    assert again.models == first.models != other.models
    assert again.rmsd_ratio == pytest.approx(first.rmsd_ratio)
    assert again.validated == pytest.approx(first.validated)


def test_a_level_of_one_row_is_lost_as_often_as_chance_says():
    rng = np.random.default_rng(1)
    codes = np.repeat([0, 1, 2], [30, 29, 1])
    sample, candidates = assemble([indicators(codes, 3)], 5 * codes + rng.normal(size=60))
    result = assess(sample, candidates=candidates, count=1000)
    assert result.lost_level == pytest.approx(1000 * (0.5 + (59 / 60) ** 60), abs=60)
    assert result.failed == 0
    assert result.median == pytest.approx(result.estimate, abs=0.1)


def test_where_every_subsample_is_too_small_its_figures_are_undefined():
    result = assess(generated(12, np.ones(6)))
    assert 100 <= result.failed < 200 and result.models == ()
    assert np.isnan([*result.inclusion_subsample, result.selected_share]).all()
    assert np.isfinite([*result.inclusion_bootstrap, result.validated]).all()


@pytest.mark.parametrize("rules", METHODS)
@pytest.mark.parametrize(("n", "columns"), [(3, 1), (4, 2), (6, 9), (10, 3)])
def test_tiny_samples_give_a_result(rules, n, columns):
    result = assess(generated(n, np.ones(columns)), rules, count=5)
    assert (result.folds, result.repeats, len(result.median)) == (n, 1, columns)
    assert np.isnan(result.rmsd_ratio).all() or n > columns + 1


def test_many_rows_take_little_memory_and_report_progress_as_they_go(monkeypatch):
    monkeypatch.setattr("regdesk.engine.threads.SECONDS_PER_REPORT", 0)
    sample = generated(60_000, np.ones(20))
    tracemalloc.start()
    *shares, result = resample(Reselection(sample, singles(20), BY_AIC), tuple(range(20)), 10, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * 60_000 * 20 * 8
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(shares) > 40
    assert result.selected_share == 1


def test_the_expected_time_grows_with_the_rows_and_the_search():
    def seconds(n, rules=BY_AIC, search=0):
        return expected_seconds(Reselection(generated(n, np.ones(8)), singles(8), rules), 1000, search)

    assert seconds(200) < 1 < seconds(100_000)
    assert seconds(200, SearchRules(), search=0.1) > 200


def test_resampling_keeps_to_one_blas_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    if not threads():
        pytest.skip("threadpoolctl cannot see this BLAS, as with Accelerate on macOS.")
    seen, cholesky = set(), np.linalg.cholesky
    monkeypatch.setattr(np.linalg, "cholesky", lambda *a, **k: seen.update(threads()) or cholesky(*a, **k))
    with threadpool_limits(2):
        assess(generated(50, [1, 0]), count=10)
        assert (seen, threads()) == ({1}, {2})


def test_the_result_is_the_same_on_any_number_of_threads():
    reselection = Reselection(generated(3_000, [1, 0.03, 0.02, 0]), singles(4), BY_AIC)
    one, three = ([*resample(reselection, (0,), 300, 1, threads)][-1] for threads in (1, 3))
    np.testing.assert_equal(vars(replace(one, seconds=0)), vars(replace(three, seconds=0)))
