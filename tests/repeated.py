"""Repeated measures of 24 subjects, three to seven rows each, with an outcome for every family."""

import numpy as np
import pandas as pd


def visits(subjects=24, seed=3):
    rng = np.random.RandomState(seed)
    who = np.repeat(np.arange(subjects), 3 + np.arange(subjects) % 5)
    x, other, noise = rng.normal(size=(3, len(who))).round(3)
    eta = 0.6 * x + 0.4 * (who % 3) + rng.normal(scale=1.3, size=subjects)[who]
    return pd.DataFrame(
        {
            "id": who + 101,
            "x": x,
            "other": other,
            "arm": np.array(["a", "b", "c"])[who % 3],
            "w": rng.uniform(0.5, 2, len(who)).round(2),
            "y": (eta + noise).round(3),
            "ill": (eta + rng.logistic(size=len(who)) > 0.4).astype(int),
            "t": np.ceil(10 * rng.exponential(np.exp(-eta))),
            "dead": (rng.uniform(size=len(who)) < 0.8).astype(int),
        }
    )


# The response and settings of a model of each family.
FAMILIES = {"linear": ("y", {}), "logistic": ("ill", {}), "cox": ("t", {"status": "dead"})}
