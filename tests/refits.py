"""Fits from the definitions of the likelihoods that statsmodels lacks, or fits with too few digits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


@dataclass
class Refit:
    """`deviance` is −2 ln L, up to a constant of the rows."""

    params: pd.Series
    covariance: pd.DataFrame
    deviance: float

    @property
    def slopes(self):
        return self.params.drop("Intercept", errors="ignore")


def ordinal(formula, table):
    level = np.unique(table.y, return_inverse=True)[1]

    def loglike(eta, thresholds):
        edges = np.r_[-200, thresholds, 200]
        return np.log(1 / (1 + np.exp(eta - edges[level + 1])) - 1 / (1 + np.exp(eta - edges[level]))).sum()

    shares = np.bincount(level).cumsum()[:-1] / len(level)
    return maximum(loglike, formula, table, np.log(shares / (1 - shares)))


def conditional(formula, table):
    """Of sets with at most one event."""
    event = table.y.to_numpy() == 1
    members = table.set.to_numpy() == table.set.to_numpy()[event, None]
    return maximum(lambda eta, _none: np.sum(eta[event] - np.log(members @ np.exp(eta))), formula, table)


def fine_gray(formula, table):
    """With no censoring, when a competing case simply stays at risk."""
    event, time = table.ended.to_numpy() == "relapse", table.y.to_numpy()
    at_risk = (time >= time[event, None]) | ~event
    fit = maximum(lambda eta, _none: np.sum(eta[event] - np.log(at_risk @ np.exp(eta))), formula, table)
    x = columns(formula, table).to_numpy()
    shares = at_risk * np.exp(x @ fit.params.to_numpy())
    shares /= shares.sum(axis=1, keepdims=True)
    scores = shares.T @ (shares @ x) - x * shares.sum(axis=0)[:, None]
    scores[event] += x[event] - shares @ x
    fit.covariance[:] = fit.covariance.to_numpy() @ scores.T @ scores @ fit.covariance.to_numpy()
    return fit


def columns(formula, table):
    model = smf.ols(formula, table)
    return pd.DataFrame(model.exog, columns=model.exog_names).drop(columns="Intercept")


def maximum(loglike, formula, table, others=()):
    """Newton's method, with the score by complex steps. `others` are parameters besides the slopes."""
    x = columns(formula, table)
    k, values = x.shape[1], np.r_[np.zeros(x.shape[1]), others]

    def at(values):
        return loglike(x.to_numpy() @ values[:k], values[k:])

    def score(values):
        return np.array([at(values + 1e-20j * unit).imag / 1e-20 for unit in np.eye(len(values))])

    covariance = np.eye(len(values))
    while np.abs(score(values)).max(initial=0) > 1e-9:
        information = [(score(values - h) - score(values + h)) / 2e-5 for h in 1e-5 * np.eye(len(values))]
        covariance = np.linalg.inv(information)
        values = values + covariance @ score(values)
    names = list(x.columns)
    return Refit(
        pd.Series(values[:k], names), pd.DataFrame(covariance[:k, :k], names, names), -2 * at(values)
    )
