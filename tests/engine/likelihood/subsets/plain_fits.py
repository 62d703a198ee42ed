"""Seeded problems, and their deviances from the definition, with none of the engine's arithmetic."""

import numpy as np

from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.records.rules import Ties

FAMILIES = "logistic", "efron", "breslow"


def outcome(rng, family, eta, rate=0.4):
    """About `rate` of the cases are events. Survival times are tied in threes."""
    n = len(eta)
    if family == "logistic":
        latent = eta + rng.logistic(size=n)
        return Bernoulli(latent > np.quantile(latent, 1 - rate))
    time = np.argsort(np.argsort(rng.gumbel(size=n) - eta)) // 3
    return PartialLikelihood(RiskSets(time.astype(float), rng.permutation(n) < rate * n, Ties(family)))


def choices(likelihood):
    """Each factor of L as a choice: the chosen row, and the weight of each row that could have been.

    A logistic case chooses between its own row and a row of zeros, which is the last.
    """
    n, event = likelihood.n, likelihood.event
    if likelihood.intercept:
        return np.where(event, np.arange(n), n), np.column_stack((np.eye(n), np.ones(n)))
    time, chosen, weights = likelihood.sets.time, [], []
    for moment in np.unique(time[event]):
        dying = event & (time == moment)
        for place, row in enumerate(np.flatnonzero(dying)):
            gone = place / dying.sum() if likelihood.sets.ties is Ties.EFRON else 0
            chosen.append(row)
            weights.append(np.append((time >= moment) - gone * dying, 0))
    return np.array(chosen), np.array(weights)


def plain_fit(x, intercept, chosen, weights):
    """The rank besides the intercept, and the least −2 ln L, by damped Newton steps."""
    x = x - x.mean(axis=0)
    basis, values, _ = np.linalg.svd(x / np.linalg.norm(x, axis=0).clip(1e-300), full_matrices=False)
    basis = basis[:, values > 1e-11]
    z = np.column_stack((basis, np.full(len(x), len(x) ** -0.5 * intercept)))
    z = np.vstack((z, np.zeros(z.shape[1])))

    def evaluate(eta):
        scores = np.where(weights > 0, eta, -np.inf)
        top = scores.max(axis=1)
        odds = weights * np.exp(scores - top[:, None])
        totals = odds.sum(axis=1)
        return 2 * (np.log(totals) + top - eta[chosen]).sum(), odds / totals[:, None]

    eta = np.zeros(len(z))
    deviance, shares = evaluate(eta)
    for _ in range(300):
        means = shares @ z
        score = (z[chosen] - means).sum(axis=0)
        information = (z.T * shares.sum(axis=0)) @ z - means.T @ means
        step = np.linalg.solve(information + 1e-14 * np.eye(len(score)), score)
        if score @ step < 1e-12 or deviance < 1e-3:
            break
        while not (moved := evaluate(eta + z @ step))[0] <= deviance + 1e-12:
            step /= 2
        eta, (deviance, shares) = eta + z @ step, moved
    return basis.shape[1], deviance if deviance >= 1e-3 else 0.0
