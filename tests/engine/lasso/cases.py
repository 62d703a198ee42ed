"""Awkward problems of every family, and the lasso's optimality conditions written out plainly."""

from dataclasses import replace

import numpy as np
from scipy import linalg

from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.likelihood.conditional import ConditionalLikelihood
from regdesk.engine.likelihood.counts import NegativeBinomial, Poisson
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fine_gray import FineGray
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.pausing import finished
from regdesk.records.rules import Candidates, LassoRules, Ties

FAMILIES = (
    "linear",
    "weighted",
    "no intercept",
    "logistic",
    "poisson",
    "negative binomial",
    "ordinal",
    "matched",
    "breslow",
    "efron",
    "entry and strata",
    "fine-gray",
)


def problem(family, seed, n=120, numbers=6, strength=0.7):
    """The likelihood, sample, candidates and units. It has factors, rare levels, powers and a constant."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(numbers, n)) + rng.normal(size=n) * rng.choice([0, 1, 4])
    level, rare = rng.integers(3, size=n), rng.choice(4, n, p=[0.6, 0.36, 0.02, 0.02])
    age = 50 + 10 * x[0]
    terms = [
        *([each * 10.0 ** rng.integers(-3, 4)] for each in x[1:]),
        [age, age**2, age**3],
        [level == 1, level == 2],
        [rare == 1, rare == 2, rare == 3],
        [np.arange(n) == 7],
        [np.full(n, 0.1)],
    ]
    eta = strength * (x[0] / x[0].std() - x[1] / x[1].std() + (level == 1) + 3 * (rare == 2))
    ends = np.cumsum([len(term) for term in terms])
    columns = tuple(tuple(range(end - len(term), end)) for end, term in zip(ends, terms, strict=True))
    forced = frozenset(rng.choice(numbers + 1, rng.integers(3), replace=False).tolist())
    sample = ModelMatrix(
        tuple(each for term in terms for each in term), 100 + 20 * (eta + rng.normal(size=n))
    )
    if family == "weighted":
        sample = replace(sample, weights=rng.exponential(5, n))
    likelihood = _likelihood(family, eta, rng)
    units = likelihood.strata if family == "matched" else None
    sample = replace(sample, intercept=family != "no intercept")
    return likelihood, sample, Candidates(columns, (frozenset(),) * len(terms), forced), units


def _likelihood(family, eta, rng):
    n = len(eta)
    noisy, offset = eta + rng.logistic(size=n), rng.normal(size=n)
    time = 1.0 + np.argsort(np.argsort(np.log(rng.exponential(size=n)) - eta)) // rng.choice([1, 5])
    status, strata = rng.choice(3, n, p=[0.2, 0.6, 0.2]), rng.integers(3, size=n)
    match family:
        case "logistic":
            return Bernoulli(noisy > 0.5)
        case "poisson":
            return Poisson(rng.poisson(np.exp(eta + offset)).astype(float), offset)
        case "negative binomial":
            return NegativeBinomial(
                rng.poisson(np.exp(eta + offset) * rng.gamma(2, size=n)) * 1.0, offset, 2.0
            )
        case "ordinal":
            return CumulativeLogit(np.digitize(noisy, np.quantile(noisy, [0.3, 0.5, 0.8, 1])))
        case "matched":
            return ConditionalLikelihood(noisy > 0.5, rng.integers(n // 4, size=n))
        case "breslow" | "efron":
            return PartialLikelihood(RiskSets(time, status > 0, Ties(family)))
        case "entry and strata":
            entry = np.floor(time * rng.random(n) * (rng.random(n) < 0.5))
            return PartialLikelihood(RiskSets(time, status > 0, Ties.EFRON, entry, strata))
        case "fine-gray":
            return FineGray(RiskSets(time, status == 1, strata=strata % 2, competing=status == 2))
    return None


def path_of(likelihood, sample, candidates, units=None, folds=None, **rules):
    return finished(Lasso(likelihood, sample, candidates, LassoRules(**rules), units, folds).fit())


def predictor(sample, path, step):
    return path.intercepts[step] + sample.block()[:, 1:-1] @ path.slopes[step]


def violation(likelihood, sample, candidates, path, step):
    """The most by which any term misses its condition, as a share of λ.

    On orthonormal columns, its score over n is λ√df·β/‖β‖, or if β is 0 has a norm of at most λ√df.
    """
    x, penalty = sample.block()[:, 1:-1], path.lambdas[step]
    shares = np.ones(sample.n) if sample.weights is None else sample.weights
    shares, eta = shares / shares.sum(), predictor(sample, path, step)
    residuals = sample.y - eta if likelihood is None else likelihood.residuals(eta)
    misses = [abs(shares @ residuals) * sample.intercept]
    for term, columns in enumerate(candidates.columns):
        own = x[:, columns]
        own = (own - own[0] - shares @ (own - own[0]) if sample.intercept else own) * np.sqrt(shares)[:, None]
        z = linalg.orth(own / np.linalg.norm(own, axis=0).clip(1e-300), 1e-10)
        score, beta = (residuals * np.sqrt(shares)) @ z, (own @ path.slopes[step, columns]) @ z
        limit = 0 if term in candidates.forced else penalty * np.sqrt(z.shape[1])
        if beta.any():
            misses.append(np.linalg.norm(score - limit * beta / np.linalg.norm(beta)))
        else:
            misses.append(np.linalg.norm(score) - limit)
    return max(misses) / penalty
