"""A cohort with a U-shaped relation, and an outcome for each family."""

import numpy as np
import pandas as pd
from scipy.special import expit


def cohort(n=200):
    rng = np.random.default_rng(3)
    bmi, age = rng.normal(25, 4, n).round(1), rng.normal(58, 11, n).round()
    sex, stage = rng.choice(["F", "M"], n), rng.choice(["I", "II", "III"], n)
    eta = 0.03 * (bmi - 25) ** 2 + 0.03 * (age - 58) + 0.4 * (sex == "M") - 0.6
    return pd.DataFrame(
        {"bmi": bmi, "age": age, "sex": sex, "stage": stage, "R&D": rng.integers(2, size=n)}
        | {"noise": rng.normal(size=n).round(2), "y": (120 + 8 * eta + rng.normal(0, 4, n)).round(1)}
        | {"ill": (rng.random(n) < expit(eta)) * 1, "wait": rng.exponential(np.exp(-eta)).round(4) + 0.01}
        | {"ended": (rng.random(n) < 0.75) * 1}
    )
