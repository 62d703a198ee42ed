"""Generated yes/no and survival samples, and their fits by statsmodels and linear programming."""

import warnings
from dataclasses import replace

import numpy as np
from scipy import linalg, optimize, sparse, special
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.records.rules import Ties
from tests.engine.problems import mixed_problem

FAMILIES = ("logistic", "efron", "breslow")


def outcomes(family, eta, rng, share=0.5):
    """With about this share of events. Times are tied, and the first is zero."""
    n = len(eta)
    if family == "logistic":
        noisy = eta + rng.logistic(size=n)
        return Bernoulli(noisy > np.quantile(noisy, 1 - share))
    time = np.argsort(np.argsort(np.log(rng.exponential(size=n)) - eta)) // rng.choice([1, 2, 7])
    return PartialLikelihood(RiskSets(time.astype(float), rng.permutation(n) < share * n, Ties(family)))


def awkward_problem(family, seed):
    """Few rows with factors, interactions and aliasing, often with rare events or strong effects."""
    rng = np.random.default_rng(seed)
    sample, candidates = mixed_problem(seed)
    likelihood = outcomes(family, sample.y * rng.choice([0.2, 0.5, 2]), rng, rng.choice([0.15, 0.5, 0.7]))
    return likelihood, replace(sample, weights=None, intercept=True), candidates


def design(likelihood, sample):
    return sample.block()[:, int(not likelihood.intercept) : -1]


def peer(likelihood, x, strata=None):
    with warnings.catch_warnings(action="ignore"):
        if likelihood.intercept:
            return GLM(likelihood.event.astype(float), x, Binomial()).fit(tol=1e-13)
        # statsmodels has no use for a time of zero.
        model = PHReg(
            likelihood.sets.time + 1, x, likelihood.event, ties=likelihood.sets.ties.value, strata=strata
        )
        return model.fit(tol=1e-12)


def contrasts(likelihood, x):
    """The rows that a direction must not lower if the likelihood is to rise along it for ever."""
    if likelihood.intercept:
        return x * np.where(likelihood.event, 1, -1)[:, None]
    at_risk = likelihood.event[:, None] & (likelihood.sets.time[:, None] <= likelihood.sets.time)
    event, other = np.nonzero(at_risk)
    return x[event] - x[other]


def separable(rows):
    """Which rows some direction raises while it lowers none."""
    count, width = rows.shape
    bounds = [(None, None)] * width + [(0, 1)] * count
    constraints = sparse.hstack([-rows, sparse.eye(count)])
    costs = np.r_[np.zeros(width), -np.ones(count)]
    return optimize.linprog(costs, constraints, np.zeros(count), bounds=bounds).x[width:] > 0.5


def undetermined(likelihood, x):
    """The coefficients that the contrasts which cannot be separated leave free."""
    rows = contrasts(likelihood, x)
    rest = np.vstack([rows[~separable(rows)], np.zeros(x.shape[1])])
    return np.linalg.norm(linalg.null_space(np.linalg.qr(rest, mode="r"), rcond=1e-10), axis=1) > 1e-8


def plain_deviance(likelihood, eta):
    """From the definition, one event at a time."""
    event = likelihood.event
    if likelihood.intercept:
        return 2 * np.logaddexp(0, np.where(event, -eta, eta)).sum()
    total, time = -eta[event].sum(), likelihood.sets.time
    for when in np.unique(time[event]):
        dying = event & (time == when)
        for gone in np.arange(dying.sum()) / dying.sum() * (likelihood.sets.ties is Ties.EFRON):
            total += special.logsumexp(eta[time >= when], b=(1 - gone * dying)[time >= when])
    return 2 * total


def plain_pairs(likelihood, score):
    """The concordant pairs, ties counting half, and the comparable ones."""
    event = likelihood.event
    time = np.zeros(len(event)) if likelihood.intercept else likelihood.sets.time
    signs = [
        np.sign(score[i] - score[j])
        for i in np.flatnonzero(event)
        for j in np.flatnonzero((time > time[i]) | ((time == time[i]) & ~event))
    ]
    return (sum(signs) + len(signs)) / 2, len(signs)
