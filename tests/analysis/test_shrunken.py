"""With `--shrunk`, every prediction comes from the lasso's coefficients as they are reported."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from regdesk.analysis.prediction.equation import equation_of
from regdesk.document.figure import Band, Figure, Line
from regdesk.document.table import Table
from regdesk.errors import InputError
from tests.events import predictors, with_outcomes
from tests.projects import analyse, project, tab

TABLE = predictors(200)
TABLE = with_outcomes(TABLE, TABLE.a - TABLE.c / 2).assign(
    y=lambda t: t.a - t.c / 2 + t.b / 3,
    count=lambda t: np.random.default_rng(1).poisson(t.b * np.exp((t.a - 5) / 2)),
    grade=lambda t: np.digitize(t.y + np.random.default_rng(2).normal(size=200), [6, 7.5]),
)
SHRUNK = {"penalty": 0.05, "shrunk": True}


@pytest.fixture
def predict(answer, tmp_path):
    """The prediction at a = 6 and c = 1, its shrunken x·b, and that of every row."""
    TABLE.to_csv(tmp_path / "d.csv", index=False)

    def run(*outcome):
        lasso = "--method", "lasso", "--lambda", 0.05, "--shrunk"
        found = answer("select", tmp_path / "d.csv", *outcome, "-x", "a", "c", *lasso, "--at", "a=6", "c=1")
        a, c = (each["estimate"] for each in found["lasso"]["coefficients"])
        return found["model"]["predictions"][0], 6 * a + c, (a * TABLE.a + c * TABLE.c).to_numpy()

    return run


def test_a_mean_has_the_intercept_that_leaves_no_mean_residual(predict):
    found, at, rows = predict("-y", "y")
    assert found["fit"] == pytest.approx(at + np.mean(TABLE.y - rows))
    assert found["mean_low"] is found["prediction_high"] is None


def test_a_risk_too(predict):
    found, at, rows = predict("-y", "event")
    intercept = np.log(found["fit"] / (1 - found["fit"])) - at
    assert expit(intercept + rows).mean() == pytest.approx(TABLE.event.mean(), abs=1e-5)


def test_a_count_is_for_one_unit_of_time(predict):
    found, at, rows = predict("-y", "count", "--model", "poisson", "--person-time", "b")
    assert found["fit"] == pytest.approx(np.exp(at) * TABLE["count"].sum() / (TABLE.b @ np.exp(rows)), 1e-4)


def test_survival_has_the_baseline_of_those_coefficients(predict):
    time = TABLE.time.median()
    found, at, rows = predict("-y", "time", "--status", "died", "--ties", "breslow", "--times", time)
    events = TABLE.time[(TABLE.died == 1) & (TABLE.time <= time)]
    hazard = sum(1 / np.exp(rows[TABLE.time >= each]).sum() for each in events)
    assert found["survival"][0]["fit"] == pytest.approx(np.exp(-hazard * np.exp(at)))


def test_a_grades_chances_have_the_best_thresholds_for_them(predict):
    found, at, rows = predict("-y", "grade", "--model", "ordinal")

    def chances(thresholds, eta):
        return np.diff(expit(thresholds - eta), prepend=0, append=1)

    def loss(thresholds):
        return -np.log(chances(thresholds, rows[:, None])[np.arange(200), TABLE.grade]).sum()

    best = minimize(loss, rows.mean() + np.array([-1, 1]), method="Nelder-Mead", tol=1e-9).x
    assert [each["fit"] for each in found["probabilities"]] == pytest.approx(chances(best, at), abs=1e-6)


@pytest.mark.parametrize(
    "response, outcome",
    [("y", {}), ("event", {}), ("time", {"status": "died"}), ("grade", {"family": "ordinal"})],
)
def test_the_intervals_tab_tells_of_no_interval(response, outcome):
    made = project(TABLE, f"{response} ~ a + c", "lasso", SHRUNK, points=({"a": "6", "c": "1"},), **outcome)
    table, figure = tab("intervals", made).blocks[:2]
    assert (type(table), type(figure)) == (Table, Figure)
    assert not {"Lower", "Upper"} & {str(column.header) for column in table.columns}
    assert not any(isinstance(mark, Band) for mark in figure.marks)
    for note in (" ".join(map(str, table.notes)), str(figure.note)):
        assert note.endswith("so have no intervals.") and note.count("interval") == 1


def test_the_line_and_the_equation_have_the_shrunken_slope():
    made = project(TABLE, "y ~ a + c", "lasso", SHRUNK)
    equation = equation_of(analyse(made))
    line = next(mark for mark in tab("intervals", made).blocks[0].marks if isinstance(mark, Line))
    assert equation.slopes[0] < np.linalg.lstsq(np.c_[TABLE.a, TABLE.c, np.ones(200)], TABLE.y)[0][0] - 0.03
    assert np.polyfit(line.x, line.y, 1)[0] == pytest.approx(equation.slopes[0])


def test_they_do_not_serve_another_model():
    with pytest.raises(InputError, match="another was adopted"):
        equation_of(analyse(project(TABLE, "y ~ a + c", "lasso", SHRUNK, adopted=["a"])))
