"""Generated data for logistic and Cox models."""

import numpy as np
import pandas as pd
import pytest

from tests.projects import project

BOTH_FAMILIES = pytest.mark.parametrize("family", ["logistic", "cox"])


def predictors(n, seed=0):
    a, b, c = np.random.default_rng(seed).normal(size=(3, n))
    return pd.DataFrame({"a": a + 5, "b": b + 5, "c": c, "f": np.resize(list("pqr"), n)})


def with_outcomes(table, eta, seed=0):
    """`event` follows a logistic model, and `time` with `died` a Cox model, of this linear predictor."""
    random, eta = np.random.default_rng(1000 + seed), np.asarray(eta - eta.mean())
    time, end = random.exponential(100 * np.exp(-eta)), random.uniform(50, 400, len(eta))
    event = eta + random.logistic(size=len(eta)) > 0
    return table.assign(event=event * 1, time=np.minimum(time, end), died=(time <= end) * 1)


def sound(n, seed=0):
    table = predictors(n, seed)
    return with_outcomes(table, 0.7 * (table.a + table.b), seed)


def study_of(family, table, terms, *method, **settings):
    if family == "cox":
        return project(table, f"time ~ {terms}", *method, status="died", **settings)
    # The time is that of `died`, and would be taken for the event's.
    return project(table.drop(columns="time", errors="ignore"), f"event ~ {terms}", *method, **settings)
