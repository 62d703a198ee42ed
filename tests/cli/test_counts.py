"""Expected values are R's: MASS::glm.nb(ftv ~ age + race + offset(log(lwt))) on the birth weights."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from regdesk.__main__ import main
from tests.projects import example, example_path

BIRTHS = str(example_path("birthwt"))
VISITS = (BIRTHS, "-y", "ftv", "-x", "age", "race", "--person-time", "lwt")
CASE = ("--at", "age=30", "race=white")


@pytest.fixture
def saved(tmp_path):
    def save(table):
        pd.DataFrame(table).to_csv(tmp_path / "a.csv", index=False)
        return str(tmp_path / "a.csv")

    return save


def printed(capsys, *arguments, status=0):
    assert main([*arguments]) == status
    return " ".join("".join(capsys.readouterr()).split())


def test_overdispersed_counts_agree_with_r(answer):
    found = answer("fit", *VISITS, "--cases", *CASE, "lwt=120", *CASE)
    assert (found["family"], found["person_time"], found["events"]) == ("count", "lwt", 150)
    assert (found["theta"], found["aic"]) == pytest.approx((2.22074738263, 463.32814625527))
    assert [found["coefficients"][1][key] for key in ("estimate", "se")] == pytest.approx(
        [0.0415582287517, 0.0174989278583]
    )
    assert found["checks"]["overdispersion"] == pytest.approx(
        {"chi2": 8.292595488, "df": 1, "p": 0.00199035265}
    )
    measures = [found["cases"][3][key] for key in ("residual", "deviance_residual", "leverage", "cooks_d")]
    assert measures == pytest.approx([1.38070345649, 1.15966130541, 0.01091911526, 0.00671645503])
    assert [each["fit"] for each in found["predictions"]] == pytest.approx([1.00021354488, 0.00833511287])


def test_counts_that_are_not_overdispersed_stay_poisson(answer, capsys):
    arguments = ("fit", BIRTHS, "-y", "age", "-x", "smoke", "--where", "age < 25", "--model", "count")
    assert answer(*arguments)["theta"] is None
    assert "Poisson regression was used" in printed(capsys, *arguments, "--sections", "manuscript")


def test_poisson_on_request_tells_of_overdispersion(answer, capsys):
    found = answer("fit", *VISITS, "--model", "poisson")
    assert found["coefficients"][1]["ratio"] == pytest.approx(1.0404054229)
    assert "overdispersion" in [each["code"] for each in found["findings"]]
    said = printed(capsys, "fit", *VISITS, "--model", "poisson", "--sections", "manuscript")
    assert "overdispersed (P = 0.002), so the intervals are too narrow" in said


def test_a_count_is_asked_about_with_its_likely_person_time(saved, capsys):
    path = saved(example("birthwt").rename(columns={"lwt": "随访人年"}))
    asked = printed(capsys, "fit", path, "-y", "ftv", "-x", "age", status=2)
    assert "--model count --person-time 随访人年" in asked.replace('"', "").replace("'", "")
    assert "--model linear" in asked


@pytest.mark.parametrize(
    ("count", "time", "words"),
    [
        (-1, 2, "y, row 3: -1 is no count"),
        (1.5, 2, "y, row 3: 1.5 is no count"),
        (2, 0, "t, row 3"),
        (0, -1, "t, row 3"),
    ],
)
def test_what_is_no_count_or_no_person_time_is_refused_by_its_row(saved, capsys, count, time, words):
    path = saved({"y": [0, 3, count, 5, 1], "t": [1, 2, time, 4, 2], "x": [1, 2, 3, 4, 5]})
    assert words in printed(capsys, "fit", path, "-y", "y", "-x", "x", "--person-time", "t", status=2)


def test_a_row_with_no_person_time_and_no_event_is_left_out(saved, answer, capsys):
    path = saved({"y": [2, 3, 0, 9, 6], "t": [1, 2, 0, 2, 1], "x": [0, 0, 0, 1, 1]})
    arguments = ("fit", path, "-y", "y", "-x", "x", "--person-time", "t")
    found = answer(*arguments)
    assert (found["n"], found["coefficients"][1]["ratio"]) == (4, pytest.approx((15 / 3) / (5 / 3)))
    assert "1 had no person-time" in printed(capsys, *arguments)


def test_a_level_with_no_events_has_no_rate_ratio_and_leaves_the_others_theirs(saved, answer):
    path = saved({"y": [2, 3, 4, 6, 0, 0], "g": [*"aabbcc"]})
    found = answer("fit", path, "-y", "y", "-x", "g", "--model", "count")
    assert [each["ratio"] for each in found["coefficients"][1:]] == [pytest.approx(2), None]
    assert found["findings"][0]["code"] == "separation"


def test_a_risk_ratio_of_two_groups_has_katzs_interval(answer):
    (_constant, found) = answer("fit", BIRTHS, "-y", "low", "-x", "smoke", "--model", "risk-ratio")[
        "coefficients"
    ]
    assert found["ratio"] == pytest.approx((30 / 74) / (29 / 115))
    assert found["se"] ** 2 == pytest.approx(1 / 30 - 1 / 74 + 1 / 29 - 1 / 115)


def test_risk_ratios_allow_for_clusters(saved, answer):
    table = example("birthwt").assign(mother=np.arange(189) % 63)
    arguments = ("-y", "low", "-x", "lwt", "--model", "risk-ratio", "--cluster", "mother")
    model = smf.glm("low ~ lwt", table, family=sm.families.Poisson())
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": table.mother, "use_correction": False})
    assert answer("fit", saved(table), *arguments)["coefficients"][1]["se"] == pytest.approx(
        expected.bse["lwt"] * (63 / 62) ** 0.5
    )


def test_selection_for_risk_ratios_says_that_it_is_logistic(capsys):
    arguments = ("select", BIRTHS, "-y", "low", "-x", "smoke", "lwt", "ftv", "--method", "backward")
    said = printed(capsys, *arguments, "--model", "risk-ratio", "--sections", "manuscript")
    assert "The terms were selected by logistic regression" in said


@pytest.mark.parametrize(("response", "offered"), [("low", True), ("ht", False)])
def test_risk_ratios_are_offered_where_over_a_tenth_have_the_event(capsys, response, offered):
    assert ("The event is common" in printed(capsys, "fit", BIRTHS, "-y", response, "-x", "lwt")) == offered


@pytest.mark.parametrize("spread", [0, 0.7])
def test_counts_in_the_millions_converge_in_every_subset(saved, answer, spread):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(500, 3)), columns=[*"abc"])
    table["y"] = rng.poisson(np.exp(15 + 0.3 * table.a + spread * rng.normal(size=500)))
    found = answer(
        "select",
        saved(table),
        "-y",
        "y",
        "--model",
        "count",
        "--method",
        "subsets",
        "--criterion",
        "bic",
        "--resamples",
        10,
    )
    assert (found["selected"], found["stability"]["failed"]) == (["a"], 0)


def test_groups_followed_for_longer_are_not_said_to_differ_in_their_counts(saved, capsys):
    path = saved(
        {
            "falls": [1, 2, 3] * 10 + [10, 20, 30] * 10,
            "years": [1] * 30 + [10] * 30,
            "arm": [*"a" * 30, *"b" * 30],
        }
    )
    arguments = ("-y", "falls", "--person-time", "years", "--exposure", "arm", "--sections", "manuscript")
    said = printed(capsys, "fit", path, *arguments, "--independent")
    assert "The groups differed in years (" in said
    assert "IRR = 1.000" in said


def test_a_count_by_least_squares_is_stated_as_a_choice(capsys):
    said = printed(capsys, "fit", BIRTHS, "-y", "ftv", "-x", "age", "--model", "linear")
    assert "ftv was fitted as a measurement, and not as a count" in said


def test_overdispersion_is_found_where_two_large_counts_make_the_poisson_a_local_maximum(saved, answer):
    small = [0, 1, 25, 0, 2, 31, 0, 14, 1, 0, 40, 3]
    table = pd.DataFrame({"y": [5000, 9000, *small], "t": [1000, 1000] + [1] * 12, "x": [0, 1] * 7})
    expected = smf.negativebinomial("y ~ x", table, exposure=table.t).fit(
        method="nm", maxiter=999, xtol=1e-9, disp=0
    )
    found = answer("fit", saved(table), "-y", "y", "-x", "x", "--person-time", "t")
    assert found["theta"] == pytest.approx(1 / expected.params["alpha"], rel=1e-4)


def test_a_frequency_table_of_counts_is_asked_about(saved, capsys):
    path = saved({"falls": [0, 1, 2, 6] * 2, "sex": [*"ffffmmmm"], "n": [200, 50, 20, 5] * 2})
    assert "--model count" in printed(
        capsys, "fit", path, "-y", "falls", "-x", "sex", "--counts", "n", status=2
    )


def test_a_table_with_one_row_for_each_group_has_its_rate_ratio(saved, answer, capsys):
    path = saved({"cases": [15, 41], "years": [19017, 28010], "smoke": [0, 1]})
    arguments = ("fit", path, "-y", "cases", "-x", "smoke", "--person-time", "years")
    found = answer(*arguments)["coefficients"][1]
    assert (found["ratio"], found["se"] ** 2) == pytest.approx((41 / 28010 / (15 / 19017), 1 / 15 + 1 / 41))
    said = printed(capsys, *arguments, "--sections", "all")
    assert "included 2 observations" in said
    assert "The model was saturated" in said


@pytest.mark.parametrize("empty", "az")
def test_a_level_with_no_events_leaves_the_others_their_adjusted_rates(saved, answer, empty):
    path = saved({"y": [2, 3, 4, 6, 0, 0], "t": [1, 3, 2, 2, 1, 1], "g": [*"bbcc", empty, empty]})
    found = answer("fit", path, "-y", "y", "-x", "g", "--person-time", "t", "--means", "g")["means"]
    assert {each["level"]: each["estimate"] for each in found} == pytest.approx(
        {"b": 5 / 4, "c": 10 / 4, empty: None}
    )


def test_no_events_are_expected_in_no_person_time(answer):
    assert answer("fit", *VISITS, *CASE, "lwt=0")["predictions"][0]["fit"] == 0
