"""The choice of λ against a loop over the folds, and on resamples against their rows written out."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, gammaln, xlogy

from regdesk.engine.lasso.cross_validation import deal
from regdesk.engine.lasso.fitting import Lasso, TooFewFolds
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.selection.pausing import finished
from regdesk.records.rules import LassoRules, Ties
from tests.engine.lasso.cases import FAMILIES, path_of, predictor, problem, violation
from tests.engine.problems import sample_of, singles


def cox_deviance(likelihood, eta):
    tied = likelihood.sets.tied
    saturated = gammaln(tied + 1) if likelihood.sets.ties is Ties.EFRON else xlogy(tied, tied)
    return likelihood.deviance(eta) - 2 * saturated.sum()


def fold_loss(likelihood, sample, eta, inside, outside):
    """The deviance of the rows outside, and their size."""
    if likelihood is None:
        weights = (np.ones(sample.n) if sample.weights is None else sample.weights)[outside]
        return weights @ (sample.y - eta)[outside] ** 2, weights.sum()
    if isinstance(likelihood, PartialLikelihood):
        lost = cox_deviance(likelihood, eta) - cox_deviance(likelihood.take(inside), eta[inside])
        return lost, likelihood.event[outside].sum()
    if isinstance(likelihood, CumulativeLogit):
        seen, known = np.unique(likelihood.level[inside]), np.isin(likelihood.level, likelihood.level[inside])
        rows, thresholds = outside[known[outside]], likelihood.take(inside).best_for(eta[inside]).values
        chances = np.diff(expit(thresholds - eta[rows, None]), prepend=0, append=1)
        return -2 * np.log(
            chances[np.arange(len(rows)), seen.searchsorted(likelihood.level[rows])]
        ).sum(), len(outside)
    own = likelihood.take(outside)
    return own.deviance(eta[outside]) - own.saturated_deviance, len(outside)


@pytest.mark.parametrize("family", FAMILIES)
def test_losses_are_those_of_fits_to_each_training_set(family):
    """Some folds take a rare level, or the only 1 of a column, with them."""
    likelihood, sample, candidates, units = problem(family, 5)
    folds = (np.arange(sample.n) if units is None else units) % 4
    found = path_of(likelihood, sample, candidates, units, folds).validation
    for step in 0, 8, min(25, len(found.loss) - 1):
        losses = []
        for fold in range(4):
            inside, outside = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            training = likelihood and likelihood.take(inside), sample.take(inside), candidates
            path = path_of(*training, folds=folds[inside], penalty=found.lambdas[step])
            assert violation(*training, path, path.chosen) < 1e-6
            losses.append(
                fold_loss(likelihood, sample, predictor(sample, path, path.chosen), inside, outside)
            )
        totals, sizes = np.transpose(losses)
        mean = totals.sum() / sizes.sum()
        se = np.sqrt(np.average((totals / sizes - mean) ** 2, weights=sizes) / 3)
        assert (found.loss[step], found.se[step]) == pytest.approx((mean, se), abs=3e-4 * mean)
    limit = found.loss.min() + found.se[found.loss.argmin()]
    assert found.loss[found.least] == found.loss.min()
    assert found.within_se == np.flatnonzero(found.loss <= limit)[0]
    assert len(found.loss) == 100 or (found.loss[-10:] > limit).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_resample_equals_its_rows_written_out(family):
    likelihood, sample, candidates, units = problem(family, 6)
    rng, units = np.random.default_rng(0), np.arange(sample.n) if units is None else units
    rows = np.arange(sample.n).repeat(rng.poisson(1, sample.n)[units])
    lasso = Lasso(likelihood, sample, candidates, LassoRules(), units)
    (found,) = finished(lasso.on_resamples(rows[None], np.ones((1, len(candidates.columns)), bool)))
    written = likelihood and likelihood.take(rows), sample.take(rows), candidates
    assert violation(*written, found, found.chosen) < 1e-6
    expected = path_of(*written, units[rows])
    assert found.penalty == pytest.approx(expected.penalty)
    assert found.validation.loss[:20] == pytest.approx(expected.validation.loss[:20], rel=3e-4)


@pytest.mark.parametrize("family", ["linear", "logistic", "efron"])
def test_the_number_of_threads_changes_no_digit(family):
    *fitted, units = problem(family, 1, n=200, numbers=400)
    one, *others = (path_of(*fitted, units, threads=threads) for threads in (1, 2, 5))
    for other in others:
        assert np.array_equal(one.slopes, other.slopes)
        assert np.array_equal(one.validation.loss, other.validation.loss)
    *fitted, units = problem(family, 1)
    rows = np.sort(np.random.default_rng(0).integers(120, size=(40, 120)))
    eligible = np.ones((40, len(fitted[2].columns)), bool)
    one, other = (
        finished(Lasso(*fitted, LassoRules(threads=t)).on_resamples(rows, eligible)) for t in (1, 3)
    )
    assert all(np.array_equal(a.slopes, b.slopes) for a, b in zip(one, other, strict=True))


def test_folds_are_seeded_balanced_and_whole():
    events, rows = np.arange(203) < 37, np.arange(203)
    folds = deal(events, rows, 10, 1)
    assert np.ptp(np.bincount(folds)) == np.ptp(np.bincount(folds, events)) == 1
    assert np.array_equal(folds, deal(events, rows, 10, 1))
    assert not np.array_equal(folds, deal(events, rows, 10, 2))
    clustered = deal(events, rows % 29, 10, 1)
    assert np.array_equal(clustered, clustered[rows % 29])
    assert len(set(clustered)) == 10


def test_a_factor_enters_alike_whatever_its_reference():
    likelihood, sample, candidates, _units = problem("logistic", 2)
    first = candidates.columns[-3][0]
    columns = list(sample.columns)
    columns[first] = ~(columns[first] | columns[first + 1] | columns[first + 2])
    recoded = replace(sample, columns=tuple(columns))
    a, b = (path_of(likelihood, each, candidates, within_se=False) for each in (sample, recoded))
    assert a.validation.loss == pytest.approx(b.validation.loss, rel=1e-4)
    assert predictor(sample, a, a.chosen) == pytest.approx(predictor(recoded, b, b.chosen), abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_of_two_equal_columns_only_the_first_is_kept(seed):
    x = np.random.default_rng(seed).normal(size=(80, 5))
    x[:, 4] = 3 - 2 * x[:, 0]
    y = x[:, :4].sum(axis=1) + np.random.default_rng(99).normal(size=80)
    path = path_of(Bernoulli(y > 0), sample_of(x, y), singles(5))
    assert path.slopes[:, 0].any()
    assert not path.slopes[:, 4].any()


def test_complete_separation_has_finite_coefficients():
    x = np.random.default_rng(0).normal(size=(60, 3))
    fitted = Bernoulli(x[:, 0] > 0), sample_of(x, x[:, 0]), singles(3)
    path = path_of(*fitted, within_se=False)
    assert 0 in path.terms
    assert violation(*fitted, path, path.chosen) < 1e-6
    forced = path_of(*fitted[:2], singles(3, forced=[0]))
    assert forced.terms == [0]


def test_a_response_that_the_forced_terms_fit_exactly_lets_nothing_in():
    x = np.random.default_rng(0).normal(size=(30, 3))
    path = path_of(None, sample_of(x, 2 * x[:, 1]), singles(3, forced=[1]))
    assert (path.terms, path.penalty, path.validation) == ([1], 0, None)
    assert path.slopes[0] == pytest.approx([0, 2, 0])


def test_one_event_cannot_be_cross_validated():
    x = np.random.default_rng(0).normal(size=(30, 2))
    fitted = (
        PartialLikelihood(RiskSets(np.arange(30.0), np.arange(30) == 3)),
        sample_of(x, x[:, 0]),
        singles(2),
    )
    with pytest.raises(TooFewFolds):
        path_of(*fitted)
    path = path_of(*fitted, penalty=0.01)
    assert path.validation is None
    assert violation(*fitted, path, path.chosen) < 1e-6


@pytest.mark.parametrize("family", ["linear", "logistic", "efron"])
def test_a_brief_fit_ends_sooner_and_chooses_alike(family):
    *fitted, _units = problem(family, 4, n=400)
    lasso, steps = Lasso(*fitted, LassoRules()), np.zeros(2)
    for counts in np.random.default_rng(0).poisson(1, (20, 400)):
        brief, whole = (finished(lasso.fit(counts, brief=brief)).validation for brief in (True, False))
        assert (brief.least, brief.within_se) == (whole.least, whole.within_se)
        steps += len(brief.loss), len(whole.loss)
    assert steps[0] < steps[1]
