"""Each likelihood of a special design against its definition, summed case by case."""

from itertools import combinations

import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit, logsumexp

from regdesk.engine.likelihood.concordance import harrell_c, pair_counts
from regdesk.engine.likelihood.conditional import ConditionalLikelihood
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fine_gray import FineGray
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.risks import RunningRisks, TreeRisks
from regdesk.records.rules import Ties
from tests.engine.problems import sample_of

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = range(8)
FOLLOW_UPS = ("plain", "strata", "entry", "entry and strata", "competing", "competing and strata")
KINDS = (*FOLLOW_UPS, "matched", "ordinal")


def generated(kind, seed, n=40):
    """With tied times, a first time of zero, strata with no event and sets with one outcome."""
    rng = np.random.default_rng(seed)
    x, event = rng.normal(size=(n, 3)), rng.random(n) < 0.5
    if kind == "matched":
        return ConditionalLikelihood(event, rng.integers(n // 4, size=n)), x, rng
    if kind == "ordinal":
        return CumulativeLogit(rng.integers(2 + seed, size=n)), x, rng
    time = rng.integers(rng.choice([6, 1000]), size=n).astype(float)
    sets = RiskSets(
        time,
        event,
        Ties.EFRON if seed % 2 and "competing" not in kind else Ties.BRESLOW,
        entry=np.floor(time * rng.uniform(-0.5, 1, n)) - 1 if "entry" in kind else None,
        strata=rng.integers(rng.choice([2, 12]), size=n) if "strata" in kind else None,
        competing=~event & (rng.random(n) < 0.5) if "competing" in kind else None,
    )
    return (FineGray if "competing" in kind else PartialLikelihood)(sets), x, rng


def weights_at_event(sets, case):
    """Each case's weight in this event's risk set."""
    time, own = sets.time[case], np.ones(len(sets.time), bool)
    own = own if sets.strata is None else sets.strata == sets.strata[case]
    weights = 1.0 * (own & (sets.time >= time) & (sets.entry is None or sets.entry < time))
    if sets.competing is not None:
        censored = own & ~sets.event & ~sets.competing
        for other in np.flatnonzero(own & sets.competing & (sets.time < time)):
            between = np.unique(sets.time[censored & (sets.time >= sets.time[other]) & (sets.time < time)])
            shares = [np.sum(censored & (sets.time == u)) / np.sum(own & (sets.time >= u)) for u in between]
            weights[other] = np.prod(1 - np.array(shares))
    return weights


def partial_deviance(sets, eta):
    total = 0
    for case in np.flatnonzero(sets.event):
        weights = weights_at_event(sets, case)
        if sets.ties is Ties.EFRON:
            tied = np.flatnonzero(sets.event & (sets.time == sets.time[case]) & (weights > 0))
            weights[tied] -= np.searchsorted(tied, case) / len(tied)
        total += logsumexp(eta[weights > 0], b=weights[weights > 0]) - eta[case]
    return 2 * total


def conditional_deviance(event, sets, eta):
    total = 0
    for members in (sets == each for each in np.unique(sets)):
        choices = combinations(eta[members], event[members].sum())
        total += logsumexp([sum(choice) for choice in choices]) - eta[members & event].sum()
    return 2 * total


def ordinal_deviance(level, eta):
    def deviance(steps):
        edges = np.r_[-np.inf, np.cumsum(np.r_[steps[0], np.exp(steps[1:])]), np.inf]
        return -2 * np.log(expit(edges[level + 1] - eta) - expit(edges[level] - eta)).sum()

    return optimize.minimize(deviance, np.full(level.max(), -1.0), jac="3-point", tol=1e-9).fun


def direct(likelihood, eta):
    if isinstance(likelihood, CumulativeLogit):
        return ordinal_deviance(likelihood.level, eta)
    if isinstance(likelihood, ConditionalLikelihood):
        return conditional_deviance(likelihood.event, likelihood.strata, eta)
    return partial_deviance(likelihood.sets, eta)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_deviance_is_the_direct_sum_and_has_these_derivatives(kind, seed):
    likelihood, x, rng = generated(kind, seed)
    b = rng.normal(size=3) / 2
    at, shifts = likelihood.derivatives(x, b), 1e-5 * np.eye(3)
    assert at.deviance == pytest.approx(direct(likelihood, x @ b), rel=1e-10)
    above, below = ([likelihood.derivatives(x, b + side * shift) for shift in shifts] for side in (1, -1))
    pairs = list(zip(above, below, strict=True))
    assert at.score == pytest.approx([(low.deviance - high.deviance) / 4e-5 for high, low in pairs], abs=1e-7)
    slopes = np.array([(low.score - high.score) / 2e-5 for high, low in pairs])
    assert at.information == pytest.approx(slopes, abs=1e-7)
    assert likelihood.score_residuals(x, x @ b).sum(axis=0) == pytest.approx(at.score)
    assert likelihood.residuals(x @ b) @ x == pytest.approx(at.score)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [*FOLLOW_UPS, "matched"])
@pytest.mark.parametrize("scale", [10, 3000])
def test_risks_that_lie_far_apart_keep_their_digits(kind, seed, scale):
    likelihood, x, _rng = generated(kind, seed)
    at = likelihood.derivatives(x, np.array([scale, 0.0, 0.0]))
    assert at.deviance == pytest.approx(direct(likelihood, x[:, 0] * scale), rel=1e-12)
    assert np.linalg.eigvalsh(at.information).min() > -1e-9


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", FOLLOW_UPS)
def test_both_ways_of_summing_risks_agree(kind, seed):
    likelihood, x, _rng = generated(kind, seed)
    quick, careful = (way(likelihood.sets, x[:, 0]) for way in (RunningRisks, TreeRisks))
    assert likelihood.means(x, careful) == pytest.approx(likelihood.means(x, quick))
    assert likelihood.expected(careful) == pytest.approx(likelihood.expected(quick))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_batch_gives_each_resample_its_own_likelihood(kind, seed):
    likelihood, x, rng = generated(kind, seed)
    if kind == "matched":
        times = rng.integers(1, 3, size=likelihood.strata.max() + 1)
        rows = np.tile(np.arange(likelihood.n).repeat(times[likelihood.strata]), (4, 1))
    else:
        rows = np.sort(rng.integers(likelihood.n, size=(4, likelihood.n)))
    batch, samples, b = likelihood.batch(x, rows), np.array([2, 0, 3, 3, 1]), rng.normal(size=(5, 3)) / 2
    alone = [likelihood.take(rows[each]).derivatives(x[rows[each]], b[i]) for i, each in enumerate(samples)]
    (deviances, scores), (_scores, informations) = batch.evaluate(samples, b), batch.derivatives(samples, b)
    assert deviances == pytest.approx([each.deviance for each in alone], rel=1e-11)
    assert scores == pytest.approx(np.array([each.score for each in alone]), abs=1e-6)
    assert informations == pytest.approx(np.array([each.information for each in alone]), abs=1e-6)


def test_a_set_drawn_twice_is_two_sets():
    likelihood, x, _rng = generated("matched", 0)
    twice = np.arange(likelihood.n).repeat(2)
    assert likelihood.take(twice).deviance(x[twice, 0]) == pytest.approx(2 * direct(likelihood, x[:, 0]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [*FOLLOW_UPS, "ordinal"])
def test_counts_equal_repeated_rows(kind, seed):
    likelihood, x, rng = generated(kind, seed)
    counts = rng.integers(1, 5, size=likelihood.n)
    rows = np.arange(likelihood.n).repeat(counts)
    problem = likelihood.take(rows), sample_of(x[rows], rows), ()
    counted, repeated = fit(*problem, counts)[0], fit(*problem)[0]
    assert len(counted.distinct[1]) == len(x)
    assert counted.coefficients == pytest.approx(repeated.coefficients)
    assert counted.standard_errors == pytest.approx(repeated.standard_errors)
    assert counted.test([0]).statistic == pytest.approx(repeated.test([0]).statistic, abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", FOLLOW_UPS)
def test_concordance_compares_each_event_with_its_risk_set(kind, seed):
    likelihood, x, _rng = generated(kind, seed)
    sets, score, found = likelihood.sets, x[:, 0].round(), []
    for case in np.flatnonzero(sets.event):
        others = (weights_at_event(sets, case) > 0) & ~(sets.event & (sets.time == sets.time[case]))
        found += list((1 + np.sign(score[case] - score[others])) / 2)
    assert pair_counts(score, sets) == pytest.approx([sum(found), len(found)])
    assert harrell_c(score, sets, 0.95).estimate == pytest.approx(np.mean(found))


@pytest.mark.parametrize("kind", ["strata", "matched"])
def test_a_column_that_is_constant_within_strata_is_aliased(kind):
    likelihood, x, rng = generated(kind, 1, n=120)
    shared = rng.normal(size=120)[likelihood.strata] / 3
    columns = np.column_stack([shared, x, x[:, 0] + shared])
    found = fit(likelihood, sample_of(columns, shared), [[j] for j in range(5)])[0]
    assert list(found.basis.kept) == [1, 2, 3]
    assert found.deviance == pytest.approx(direct(likelihood, x @ found.coefficients))


@pytest.mark.parametrize("kind", KINDS)
def test_complete_separation_is_recognised(kind):
    likelihood, x, _rng = generated(kind, 3)
    if kind in FOLLOW_UPS:
        time = np.arange(40.0)
        entry = None if likelihood.sets.entry is None else time - 9
        likelihood = type(likelihood)(
            RiskSets(
                time,
                likelihood.event,
                entry=entry,
                strata=likelihood.strata,
                competing=likelihood.sets.competing,
            )
        )
        x[:, 0] = np.where(likelihood.event, -time, -50)
    else:
        x[:, 0] = (likelihood.level if kind == "ordinal" else likelihood.event) + expit(x[:, 0])
    found = fit(likelihood, sample_of(x, x[:, 0]), ())[0]
    assert found.deviance == 0 and found.infinite.all()


@pytest.mark.parametrize("seed", range(40))
def test_a_group_that_lies_in_one_end_level_has_an_infinite_odds_ratio(seed):
    likelihood, x, rng = generated("ordinal", seed % 5, n=80)
    x[:, 1] = (likelihood.level == likelihood.level.max() * (seed % 2)) & (rng.random(80) < 0.6)
    x[:, 0] = np.random.default_rng(seed).normal(size=80)
    assert fit(likelihood, sample_of(x, x[:, 0]), ())[0].infinite.tolist() == [False, True, False]


@pytest.mark.parametrize("kind", FOLLOW_UPS)
def test_large_resamples_keep_every_digit_of_the_score_and_five_of_the_information(kind, monkeypatch):
    monkeypatch.setattr("regdesk.engine.likelihood.interface.MOST_PRODUCTS", 0)
    likelihood, _x, rng = generated(kind, 1, n=600)
    z, b = np.linalg.qr(rng.normal(size=(600, 10))).Q, rng.normal(size=(2, 10))
    rows = np.sort(rng.integers(600, size=(2, 600)))
    scores, informations = likelihood.batch(z, rows).derivatives(np.arange(2), b)
    for i, drawn in enumerate(rows):
        alone = likelihood.take(drawn).derivatives(z[drawn], b[i])
        assert scores[i] == pytest.approx(alone.score, abs=1e-10)
        assert informations[i] == pytest.approx(alone.information, abs=1e-5)
