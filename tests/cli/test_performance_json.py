import pytest

from regdesk.cli.json_text import plain_values
from regdesk.cli.performance_json import compared_performance, performance_json
from regdesk.errors import InputError
from tests.projects import analyse, example, study
from tests.validated import bootstrapped, every_third, predicting, simulated


def test_a_logistic_models_figures_and_counts():
    table = every_third(example("birthwt"))
    table.loc[2, "race"] = "new"
    found = plain_values(
        performance_json(
            bootstrapped(predicting(table, "low ~ lwt + race", bootstraps=30, thresholds=(0.25,)))
        )
    )
    validation, events = found["validation"], table.low[table.aside == 1][1:].sum()
    assert (validation["n"], validation["events"], validation["few_events"]) == (62, events, True)
    assert validation["new_levels"] == [{"column": "race", "level": "new", "n": 1}]
    assert validation["net_benefit"][0]["all"] == pytest.approx((events - (62 - events) / 3) / 62)
    assert found["corrected"]["auc"]["estimate"] < found["apparent"]["auc"]["estimate"]
    assert found["bootstrap"]["resamples"] == 30
    assert sum(group["events"] for group in found["risk_groups"]["validation"]) == events


def test_validation_rows_that_cannot_be_used_are_refused():
    table = every_third(simulated())
    with pytest.raises(InputError, match="has not seen their values of g"):
        performance_json(
            analyse(predicting(table.assign(g=table.g.where(table.aside == 0, "new")), "y ~ a + g"))
        )


def test_each_difference_is_the_later_models_less_the_earliers():
    project = predicting(
        every_third(simulated()), "time ~ a + b", earlier=[["b"]], status="died", times=(4, 9), bootstraps=10
    )
    whole, model = study(project), project.models[-1]
    found = compared_performance(whole.comparison(model), whole.analysis(model))["validation"]
    earlier, later = ([each["concordance"], *(at["auc"] for at in each["times"])] for each in found["models"])
    assert [(each["measure"], each["time"]) for each in found["differences"]] == [
        ("concordance", None),
        ("auc", 4),
        ("auc", 9),
    ]
    assert [each["difference"] for each in found["differences"]] == pytest.approx(
        [b["estimate"] - a["estimate"] for a, b in zip(earlier, later, strict=True)]
    )
