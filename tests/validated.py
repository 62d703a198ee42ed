"""Prediction models for tests, with their bootstrap."""

from collections import deque
from dataclasses import replace

import numpy as np
import pandas as pd

from regdesk.analysis.prediction.bootstrap import validate
from regdesk.project.specification import Aim, Validation
from tests import projects


def every_third(table):
    """With a column that sets aside rows 3, 6, 9 and so on."""
    return table.assign(aside=(np.arange(1, len(table) + 1) % 3 == 0).astype(int))


def predicting(table, formula, method="enter", **settings):
    """Rows are set aside where the table has a column `aside` of 1."""
    validation = Validation("aside = 1") if "aside" in table else None
    return replace(
        projects.project(table, formula, method, **settings), aim=Aim.PREDICT, validation=validation
    )


def bootstrapped(project):
    analysis = projects.analyse(project)
    return replace(analysis, optimism=deque(validate(analysis), maxlen=1)[0])


def simulated(n=150, seed=0):
    """Outcomes of every kind, which depend on a, b and g but not on c or d. Times are tied."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 4)), columns=list("abcd"))
    table["g"], table["centre"] = rng.choice(list("PQR"), n), rng.choice(["north", "south"], n)
    eta = 0.8 * table.a - 0.4 * table.b + 0.5 * (table.g == "Q")
    failure, censoring, other = rng.exponential([[10], [25], [30]], (3, n))
    failure = failure / np.exp(eta.to_numpy())
    return table.assign(
        y=eta + rng.normal(size=n),
        yes=(rng.logistic(eta) > 0.5).astype(int),
        time=np.ceil(np.minimum(np.minimum(failure, other), censoring)),
        died=(failure < np.minimum(censoring, other)).astype(int),
        cause=np.array(["relapse", "alive", "other"])[np.argmin([failure, censoring, other], axis=0)],
        w=rng.uniform(0.5, 2, n),
        ward=rng.integers(40, size=n),
    )
