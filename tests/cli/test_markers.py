"""Markers' ROC curves. Expected values are those of R's pROC and prop.test."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.analysis.markers import markers_of
from regdesk.analysis.study import Study
from regdesk.project.storage import file
from regdesk.report import assembly
from tests.cli.test_validation_rows import BIRTHS, stacked
from tests.english import english_in, texts_in
from tests.projects import example

DEATH = "-y status --event death"


def test_each_marker_has_its_direction_area_and_cutoff(run):
    found = run("roc", "pbc", f"{DEATH} -x bili albumin platelet")
    bili, albumin, platelet = found["markers"]
    assert (bili["direction"], bili["cutoff"], bili["n"]) == ("higher", 1.75, 418)
    assert (albumin["direction"], albumin["cutoff"]) == ("lower", 3.315)
    assert [bili["auc"][key] for key in ("ci_low", "estimate", "ci_high")] == pytest.approx(
        [0.743559572614, 0.788276095415, 0.832992618217]
    )
    assert [albumin[key] for key in ("sensitivity", "specificity", "ppv", "npv")] == pytest.approx(
        [0.44099378882, 0.809338521401, 0.591666666667, 0.697986577181]
    )
    assert [*bili["intervals"]["sensitivity"].values()] == pytest.approx([0.653188824597, 0.789660932511])
    first = found["comparisons"][0]
    assert (first["a"], first["b"], first["n"], platelet["n"]) == ("bili", "albumin", 407, 407)
    assert first["p"] == pytest.approx(9.13231289929e-06)


def test_ordered_words_are_cut_at_a_level_and_unordered_ones_are_refused(run, said):
    grades = ["mild"] * 20 + ["moderate"] * 20 + ["severe"] * 20
    table = pd.DataFrame({"ill": [0] * 18 + [1] * 2 + [0] * 5 + [1] * 35, "grade": grades})
    table["ward"], table["same"] = ["east", "north", "south"] * 20, 1
    (grade,) = run("roc", table, "-y ill -x grade")["markers"]
    assert (grade["cutoff"], grade["sensitivity"]) == ("moderate", 35 / 37)
    assert "levels of ward have no order" in said("roc", table, "-y ill -x ward", 2)
    assert "same has one value" in said("roc", table, "-y ill -x same", 2)
    assert "ill is the response" in said("roc", table, "-y ill -x ill", 2)


def test_one_enormous_value_ties_no_others(run):
    table = pd.DataFrame({"ill": [0, 0, 0, 1, 1, 1], "x": [1, 2, 3, 4, 5, 1e18]})
    (marker,) = run("roc", table, "-y ill -x x")["markers"]
    assert (marker["auc"]["estimate"], marker["cutoff"]) == (1, 3.5)


def test_repeated_subjects_are_asked_about_and_their_copies_add_no_precision(run, said):
    once = example("birthwt")[["low", "lwt", "age"]].assign(patient_id=np.arange(189))
    thrice, options = once.loc[once.index.repeat(3)], "-y low -x lwt age"
    assert "--cluster patient_id" in said("roc", thrice, options, 2)
    plain, clustered = run("roc", once, options), run("roc", thrice, options + " --cluster patient_id")
    assert clustered["comparisons"][0]["p"] == pytest.approx(plain["comparisons"][0]["p"], rel=0.02)
    own, other = (each["markers"][0] for each in (clustered, plain))
    assert own["auc"]["se"] == pytest.approx(other["auc"]["se"], rel=0.02)
    assert own["intervals"]["sensitivity"] == pytest.approx(other["intervals"]["sensitivity"], rel=0.02)


def test_an_event_that_is_not_plain_is_asked_about(said):
    assert "--event death" in said("roc", "pbc", "-y status -x bili", 2)


def test_the_markers_are_saved_and_reported_in_chinese(run, answer, tmp_path):
    path = tmp_path / "a.regdesk"
    found = run("roc", "pbc", f"{DEATH} -x bili stage --lang zh_CN --save {path.as_posix()}")
    assert answer("run", path) == found
    project = file.load(path)
    assert not english_in(texts_in(assembly.document(Study(project, {}))), project.data, "DeLong Wilson pbc")


def test_the_manuscript_of_markers_leaves_the_other_columns_alone(said):
    told = said("roc", "birthwt", "-y low -x lwt --sections manuscript")
    assert told.startswith("ROC curves") and "ftv" not in told


def test_a_stacked_files_markers_are_the_observed_values(run, tmp_path):
    table, path = stacked(BIRTHS), tmp_path / "a.regdesk"
    options = "-y low -x lwt age"
    run("fit", table, f"{options} --imputed Imputation_ --save {path.as_posix()}")
    project = file.load(path)
    found = markers_of(replace(project, markers=project.models[0]))
    expected = run("roc", table[: len(BIRTHS)].drop(columns="Imputation_"), options)["markers"]
    assert [each.auc.estimate for each in found.each] == [each["auc"]["estimate"] for each in expected]
    assert found.shared == np.count_nonzero(BIRTHS.index % 9)
