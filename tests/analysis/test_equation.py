from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.duration.hazard_regression import PHReg

from regdesk.analysis.prediction.equation import equation_of
from regdesk.analysis.survival import predicted
from regdesk.errors import InputError
from regdesk.project.outcomes import Survival
from tests.events import predictors, with_outcomes
from tests.projects import analyse, project

TABLE = predictors(240)
TABLE = with_outcomes(TABLE, TABLE.a - TABLE.c / 2).assign(twice=2 * TABLE.a)
TABLE["ended"] = np.where(TABLE.died == 1, np.resize([1, 1, 1, 2], 240), 0)
TIMES = np.quantile(TABLE.time, [0.2, 0.6])


def survival(formula, status="died", **outcome):
    return analyse(project(TABLE, formula, outcome=Survival(status=status, events=("1",), **outcome)))


@pytest.mark.parametrize("response, model", [("b", smf.ols), ("event", smf.logit)])
def test_means_are_those_of_statsmodels_even_with_an_aliased_column(response, model):
    equation = equation_of(analyse(project(TABLE, f"{response} ~ a + twice + f + c + c:f")))
    expected = model(f"{response} ~ a + f * c", TABLE).fit().predict()
    assert equation.means(equation.eta) == pytest.approx(expected)
    assert equation.eta_at(equation.values_in(np.arange(9)), 9) == pytest.approx(equation.eta[:9])


def test_each_stratum_has_the_baseline_of_statsmodels():
    equation = equation_of(survival("time ~ a + c", strata=("f",)))
    fit = PHReg(TABLE.time, TABLE[["a", "c"]], TABLE.died, strata=TABLE.f).fit()
    for stratum, (times, hazards, _survival) in enumerate(fit.baseline_cumulative_hazard):
        # It gives the hazard just before each event time.
        found = equation.log_hazards((times[1:] + times[:-1]) / 2)[stratum]
        assert np.exp(found) == pytest.approx(hazards[1:], rel=1e-5)


def test_competing_risks_are_those_of_the_intervals_tab():
    analysis = survival("time ~ a + c", "ended", strata=("f",))
    equation, values = equation_of(analysis), analysis.fit.design.inputs
    found = equation.risks(equation.eta, TIMES, equation.strata_at(values, 240))
    assert equation.design.family.name == "fine-gray"
    assert found == pytest.approx(predicted(analysis.fit, values, 240, TIMES)[0])


def test_no_risk_is_given_past_the_follow_up_or_in_an_unknown_stratum():
    equation = equation_of(survival("time ~ a"))
    risks = equation.risks(equation.eta[:2], np.array([TIMES[0], TABLE.time.max() + 1]), np.array([0, -1]))
    assert np.isnan(risks).tolist() == [[False, True], [True, True]]


def test_another_family_is_refused_by_name():
    with pytest.raises(InputError, match="A Poisson model cannot have the aim"):
        equation_of(analyse(project(TABLE, "ended ~ a", family="poisson")))


def test_a_level_with_no_events_is_refused():
    table = TABLE.assign(died=TABLE.died * (TABLE.f != "r"))
    with pytest.raises(InputError, match="coefficient of f is infinite"):
        equation_of(analyse(project(table, "time ~ a + f", status="died")))


def test_a_pooled_models_risks_are_those_of_the_intervals_tab():
    fills = np.nan, -1, 0, 0.5, 2
    sets = (TABLE.assign(c=TABLE.c.mask(TABLE.index % 4 == 0, c), Imputation_=i) for i, c in enumerate(fills))
    analysis = analyse(
        replace(project(pd.concat(sets), "time ~ a + c", status="died"), imputed="Imputation_")
    )
    equation, values = equation_of(analysis), analysis.fit.design.inputs
    assert len(equation.imputations) == 4
    assert 1 - equation.risks(equation.eta, TIMES) == pytest.approx(
        predicted(analysis.fit, values, 240, TIMES)[0]
    )
