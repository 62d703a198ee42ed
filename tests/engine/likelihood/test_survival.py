"""The figures for the Veterans' Administration lung cancer trial are those of R's survival 3."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from regdesk.engine.likelihood.concordance import harrell_c
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.proportional_hazards import ProportionalHazards
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import BaselineHazard, kaplan_meier, log_rank
from regdesk.records.rules import Ties
from tests.engine.likelihood.samples import outcomes
from tests.engine.problems import EXAMPLES, sample_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def veteran():
    """Cell type, Karnofsky score and age."""
    table = pd.read_csv(EXAMPLES / "veteran.csv")
    x = np.column_stack(
        [*(table.celltype == cell for cell in ("smallcell", "adeno", "large")), table.karno, table.age]
    )
    likelihood = PartialLikelihood(
        RiskSets(table.time.to_numpy(float), table.status.to_numpy() == 1, Ties.EFRON)
    )
    return fit(likelihood, sample_of(x, table.time), ())[0], likelihood, x


def test_coefficients_concordance_and_residuals(veteran):
    model, likelihood, x = veteran
    assert model.coefficients == pytest.approx([0.7241290, 1.1719066, 0.3219139, -0.03201554, -0.006034042])
    found = harrell_c(model.eta, likelihood.sets, 0.95)
    assert (found.estimate, found.se**2) == pytest.approx((0.7349500227, 0.0004912920586))
    assert likelihood.residuals(model.eta)[:3] == pytest.approx([0.6641438, -0.7422086, -0.3815925])
    assert likelihood.score_residuals(x, model.eta)[:3, 3] == pytest.approx(
        [-4.306909, -16.77760, -0.9459792]
    )


def test_proportional_hazards(veteran):
    check = ProportionalHazards(*veteran[:2])
    tests = [check.test(positions) for positions in ([0, 1, 2], [3], [4], [0, 1, 2, 3, 4])]
    assert [test.statistic for test in tests] == pytest.approx([14.147305, 14.770348, 1.9910717, 30.184892])
    assert (tests[0].df, tests[0].p) == (3, pytest.approx(2.711350e-3))
    assert check.scaled_residuals(3)[[0, 1, -1]] == pytest.approx([-0.1204242, -0.05843413, -0.03201554])


def test_predicted_survival(veteran):
    model, likelihood, _x = veteran
    z = model.coordinates(sample_of([[0, 0, 1, 60, 60]], [0]))
    found = np.vstack(
        BaselineHazard(model, likelihood, model.z).survival(z, np.array([0, 90, 180, 1000]), 0.95)
    )
    expected = [[1, 0.5508044, 0.2425900], [1, 0.4208404, 0.1352233], [1, 0.7209039, 0.4352054]]
    assert found[:, :3] == pytest.approx(np.array(expected)) and np.isnan(found[:, 3]).all()


def test_survival_is_predicted_however_widely_the_risks_range():
    time = np.arange(400.0)
    likelihood, x = PartialLikelihood(RiskSets(time, time >= 0, Ties.EFRON)), -time[:, None]
    x[[7, 8]] = x[[8, 7]]
    model = fit(likelihood, sample_of(x, time), ())[0]
    survival = BaselineHazard(model, likelihood, model.z).survival(model.z[[20, 390]], time, 0.95)[0]
    assert survival[0, 18:22] == pytest.approx(survival[1, 388:392])
    assert survival[0, 18:22] == pytest.approx([1, 1, np.exp(-1), 0], abs=0.01)


def test_kaplan_meier_and_log_rank(veteran):
    _model, likelihood, x = veteran
    found = kaplan_meier(likelihood.sets, 0.95)
    curve, at = found, np.searchsorted(found.times, 90)
    assert found.median == (80, 52, 105)
    assert (curve.values[at], curve.low[at], curve.high[at]) == pytest.approx(
        (0.4640380, 0.3873093, 0.5559671)
    )
    cells = (x[:, :3] @ [1, 2, 3]).astype(int)
    assert log_rank(likelihood.sets, cells).statistic == pytest.approx(25.403700)


@pytest.mark.parametrize("seed", range(3))
def test_tied_times_from_zero_are_treated_as_statsmodels_treats_them(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=50)
    likelihood = outcomes("efron", groups / 2, rng)
    time, event = likelihood.sets.time, likelihood.event
    assert kaplan_meier(likelihood.sets, 0.95).values == pytest.approx(SurvfuncRight(time, event).surv_prob)
    found = log_rank(likelihood.sets, groups)
    assert (found.statistic, found.p) == pytest.approx(survdiff(time, event, groups))


def test_a_median_on_a_level_stretch_and_one_never_reached():
    time = np.array([1.0, 2, 4, 8])
    assert kaplan_meier(RiskSets(time, time > 0), 0.95).median[0] == 3
    assert np.isnan(kaplan_meier(RiskSets(time, time < 2), 0.95).median[0])
