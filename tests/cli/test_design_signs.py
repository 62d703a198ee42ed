"""Designs as other people write them down. Expected values follow from how each table is made."""

import shlex

import numpy as np
import pandas as pd
import pytest

from regdesk.__main__ import main
from tests.projects import example

LUNG = example("veteran")[["time", "status", "age", "karno"]]
COX = "-y time --status status"
TREATED = LUNG.index % 2 == 0
WAIT = (LUNG.time * 0.6).where(TREATED)


@pytest.fixture
def saved(tmp_path):
    def saved(table):
        table.to_csv(path := tmp_path / "table.csv", index=False)
        return str(path)

    return saved


@pytest.fixture
def fit(answer, saved):
    return lambda table, options: answer("fit", saved(table), *shlex.split(options))


@pytest.fixture
def said(capsys, saved):
    def said(table, options, status=2):
        assert main(["fit", saved(table), *shlex.split(options)]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return said


def terms(model):
    return {each["term"] for each in model["coefficients"]} - {"(Intercept)"}


@pytest.mark.parametrize("wait", [WAIT, WAIT.fillna(0)], ids=["blank", "zero"])
def test_a_start_is_noticed_under_any_name(said, wait):
    table = LUNG.assign(graft=TREATED.astype(int), lag=wait)
    assert "--starts graft=lag" in said(table, f"{COX} -x age graft")


def test_an_amount_that_is_zero_for_the_untreated_is_no_start(fit):
    table = LUNG.assign(smokes=TREATED.astype(int), years=(LUNG.age - 20) * TREATED)
    assert terms(fit(table, f"{COX} --real years=0")) == {"age", "karno", "smokes", "years"}


def test_the_time_of_a_later_event_is_no_default_predictor(fit):
    model = fit(LUNG.assign(lag=WAIT), COX)
    assert (terms(model), model["n"]) == ({"age", "karno"}, len(LUNG))


def test_another_endpoint_is_no_default_predictor_of_a_yes_or_no(fit):
    table = LUNG.assign(rtime=WAIT.fillna(LUNG.time), back=TREATED.astype(int))
    assert terms(fit(table, "-y status")) == {"age", "karno"}


def test_a_time_that_ends_with_the_study_is_follow_up(said):
    table = LUNG.assign(day=LUNG.time.clip(upper=100), ill=(LUNG.time < 100).astype(int))
    assert "-y day --status ill" in said(table[["day", "ill", "age"]], "-y ill -x age day")


@pytest.mark.parametrize(("entry", "time"), [("t0", "t1"), ("时间1", "时间2")])
def test_numbered_times_are_an_interval(said, entry, time):
    table = LUNG.assign(**{entry: LUNG.time / 2}).rename(columns={"time": time})
    assert f"“{entry}” looks like an entry time" in said(table, f"-y {time} --status status -x age")


@pytest.mark.parametrize("well", ["无病生存", "健在", "随访中", "disease-free", "NED"])
def test_being_well_does_not_compete_beside_being_lost(fit, well):
    table = LUNG.assign(status=np.resize(["relapse", well, "lost"], len(LUNG)))
    assert fit(table, f"{COX} --event relapse -x age")["kaplan_meier"] is not None


def test_a_number_of_patients_is_a_frequency(said):
    table = pd.DataFrame({"smokes": [0, 0, 1, 1], "ill": [0, 1, 0, 1], "患者数": [50, 10, 30, 25]})
    assert "--counts" in said(table, "-y ill -x smokes")


def test_tumour_responses_are_ordered(fit):
    table = LUNG.assign(response=np.resize(["CR", "PD", "PR", "SD"], len(LUNG)))
    thresholds = fit(table, "-y response -x age")["thresholds"]
    assert [each["level"] for each in thresholds] == ["PD", "SD", "PR"]


def test_a_stratum_is_not_named_by_a_record_number(said):
    table = LUNG.assign(mrn=880000 + LUNG.index // 2, status=LUNG.status * (LUNG.index > 5))
    text = said(table, f"{COX} -x age --strata mrn", status=0)
    assert "Strata with no event" in text
    assert "8800" not in text


def test_c_of_clustered_pairs_has_the_error_of_a_proportion(fit):
    exposed = np.repeat([1, 0], [30, 10])
    pairs = pd.DataFrame(
        {"pair": [*range(40)] * 2, "ill": np.repeat([1, 0], 40), "x": np.r_[exposed, 1 - exposed]}
    )
    found = fit(pairs, "-y ill -x x --matched pair --cluster pair")["concordance"]
    assert (found["estimate"], found["se"]) == pytest.approx((0.75, np.sqrt(0.75 * 0.25 / 39)))


def test_an_sd_counts_each_subject_once(said):
    table = LUNG.assign(graft=TREATED.astype(int), lag=WAIT)
    text = said(table, f"{COX} -x age graft --starts graft=lag --per age=sd", status=0)
    assert f"per SD of {LUNG.age.std():.4g}" in text


@pytest.mark.parametrize("groups", ["--along graft", "--exposure age --subgroups graft"])
def test_groups_that_form_during_follow_up_are_asked_about(said, groups):
    table = LUNG.assign(graft=TREATED.astype(int), lag=WAIT)
    assert "--starts graft=lag" in said(table, f"{COX} -x age {groups} --json")
    said(table, f"{COX} -x age {groups} --baseline graft", status=0)
