"""Independent fits of every family by statsmodels, with splines from scipy's natural cubic interpolation."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from scipy.interpolate import CubicSpline

RESPONSES = {"linear": "y", "logistic": "yes", "cox": "wait"}


class Oracle:
    def __init__(self, table, family, *columns):
        x, self.family = np.column_stack(columns).astype(float), family
        if family == "cox":
            self.fit = sm.PHReg(table.wait, x, table.ended, ties="efron").fit()
        else:
            model = sm.OLS if family == "linear" else sm.Logit
            self.fit = model(table[RESPONSES[family]].to_numpy(), np.c_[x, np.ones(len(x))]).fit(disp=0)

    def of(self, *weights):
        """The value, limits and P of a combination of the first coefficients."""
        w = np.r_[weights, np.zeros(len(self.fit.params) - len(weights))]
        value, se = w @ self.fit.params, np.sqrt(w @ self.fit.cov_params() @ w)
        law = stats.t(self.fit.df_resid) if self.family == "linear" else stats.norm
        return value, value - law.isf(0.025) * se, value + law.isf(0.025) * se, 2 * law.sf(abs(value / se))

    def p_against(self, smaller):
        if self.family == "linear":
            return self.fit.compare_f_test(smaller.fit)[1]
        return stats.chi2.sf(
            2 * (self.fit.llf - smaller.fit.llf), len(self.fit.params) - len(smaller.fit.params)
        )


def cardinal(x, knots):
    """The natural splines that are 1 at one knot and 0 at the others, less the first."""
    spline, inside = (
        CubicSpline(knots, np.eye(len(knots)), bc_type="natural"),
        np.clip(x, knots[0], knots[-1]),
    )
    return (spline(inside) + spline(inside, 1) * np.asarray(x - inside)[:, None])[:, 1:]


def dummies(values):
    return pd.get_dummies(values, drop_first=True).to_numpy(float)
