"""Answers, blanks, headers and reference levels as people type them."""

import numpy as np
import pandas as pd
import pytest

from regdesk.__main__ import main
from regdesk.data.dataset import Blank, Kind
from regdesk.data.identifiers import is_identifier
from regdesk.data.level_names import with_level_names
from regdesk.data.outcomes import plain_event, status_columns
from regdesk.data.readers import read, read_text
from regdesk.data.units import label_of
from regdesk.data.writing import write
from regdesk.project.edits import data_edits
from regdesk.project.edits.cleaning_edits import set_blanks
from regdesk.project.specification import Project
from tests.data.readers.saved import save_workbook, told
from tests.projects import analyse, column, example, project

VETERAN = example("veteran")
# coxph(Surv(time, status) ~ karno, veteran) in R
KARNO = -0.0334234


def typed(name, cells):
    return read_text(f"{name}\tx\n" + "".join(f"{cell}\t1.5\n" for cell in cells))


@pytest.fixture
def cox(tmp_path):
    def arguments(event, other, name="status"):
        table = VETERAN[["time", "karno"]].assign(**{name: np.where(VETERAN.status, event, other)})
        table.to_csv(tmp_path / "a.csv", index=False)
        return ["fit", str(tmp_path / "a.csv"), "-y", "time", "--status", name, "-x", "karno"]

    return arguments


@pytest.mark.parametrize(
    ("cells", "sizes"),
    [
        (["N", "no", "否", "无", "Y", "Yes", "是", "有", "yes"], [4, 5]),
        (["no", "no", "0", "yes", "yes", "1", "1"], [3, 4]),
        (["no", "no", "no", "yes", "yes", "1"], [3, 3]),
        (["alive", "Living", "dead", "died", "Deceased", "relapse"], [2, 3, 1]),
        (["F", "female", "女", "M", "male", "unknown"], [3, 2, 1]),
        (["-", "阴性", "+", "pos", "阳性"], [2, 3]),
        (["N", "S", "no", "Y", "yes"], [1] * 5),
    ],
)
def test_plain_words_for_one_answer_are_one_level(cells, sizes):
    data = typed("a", cells)
    counts = np.bincount(data["a"].factor.codes).tolist()
    assert sorted(counts) == sorted(sizes)
    assert ("one level" in "".join(told(data))) is (max(sizes) > 1)


def test_a_synonym_follows_its_level_to_a_new_name():
    assert with_level_names(typed("a", ["yes", "yes", "Y", "no"])["a"], "yes=Smoker").factor.levels == (
        "no",
        "Smoker",
    )


@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("1", ""),
        ("1", "-"),
        ("1", "无"),
        ("1", "NA"),
        ("2", ""),
        ("yes", ""),
        ("死亡", "无"),
        ("√", "/"),
        ("x", "NA"),
    ],
)
def test_a_status_marked_only_where_it_happened_is_asked_about(cox, answer, capsys, event, other):
    assert main(cox(event, other)) == 2
    assert "--blank status=no" in capsys.readouterr().err
    fit = answer(*cox(event, other), "--blank", "status=no")
    assert (fit["n"], fit["events"]) == (137, 128)
    assert fit["coefficients"][0]["estimate"] == pytest.approx(KARNO, rel=1e-4)
    assert answer(*cox(event, other), "--blank", "status=missing", "--event", event)["n"] == 128


def test_the_methods_state_the_answer(cox, capsys):
    assert main([*cox("1", ""), "--blank", "status=no", "--sections", "manuscript"]) == 0
    assert "for status, the answer was taken to be no." in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(("event", "other"), [("有", "无"), ("+", "-"), ("阳性", "-")])
def test_a_known_pair_is_not(cox, answer, event, other):
    assert answer(*cox(event, other))["events"] == 128


def test_nor_is_a_column_whose_gaps_a_formula_looks_for(cox, answer):
    formula = "died = if(missing(status), 0, 1)"
    assert answer(*cox("1", ""), "--compute", formula, "--status", "died")["events"] == 128


@pytest.mark.parametrize("mark", ["1", "yes"])
def test_na_beside_the_blanks_stays_missing_and_a_new_blank_is_no(mark):
    made = set_blanks(Project(typed("a", [mark, "", "NA", mark])), "a", Blank.NO)
    assert data_edits.insert_rows(made, 4, 1).data["a"].factor.codes.tolist() == [1, 0, -1, 1, 0]
    assert set_blanks(made, "a", Blank.MISSING).data["a"].missing.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    "name",
    [
        "living",
        "still_alive",
        "Alive at 5 years",
        "survivor",
        "event_free",
        "no_relapse",
        "是否健在",
        "5年存活",
    ],
)
def test_a_status_named_for_the_living_has_no_plain_event(name):
    assert plain_event(column(name, [0, 1] * 10), status=True) is None


@pytest.mark.parametrize(
    "header", ["sex（1=男，2=女）", "sex (男=1, 女=2)", "sex(1男2女)", "sex 1=男 2=女", "sex: 1=男; 2=女"]
)
def test_codes_in_a_header_name_the_levels(header):
    (found, _x) = typed(header, [1, 2, 2, 1, 1, 2, 9]).columns
    assert (label_of(found), found.kind, found.factor.levels) == ("sex", Kind.FACTOR, ("男", "女", "9"))


def test_the_ends_of_a_scale_do_not():
    assert typed("pain (0=none, 10=worst)", [0, 0, 0, 10, 10, 10, 4]).columns[0].kind is Kind.NUMERIC


@pytest.mark.parametrize(
    "status", ["结局（0=存活，1=死亡）", "status (1=dead)", "Status 0=alive 1=dead", "living"]
)
def test_a_name_is_known_without_its_codes_and_unit(status):
    data = read_text(f"随访时间（月）\t{status}\n3\t0\n8\t1\n5\t1\n")
    assert status_columns("随访时间（月）", data) == [status]


def test_a_column_with_a_unit_is_no_identifier():
    data = typed("NO (ppm)", [4, 7, 9, 12])
    assert not is_identifier(data.columns[0], data)


def test_a_1_among_the_yeses_does_not_put_them_first():
    assert typed("a", ["no", "no", "yes", "yes", "1"])["a"].factor.levels == ("no", "yes")


def test_the_header_says_which_code_is_the_event(cox, answer):
    assert answer(*cox("0", "1", "status (0=dead, 1=alive)"))["events"] == 128


def test_numbers_above_words_are_a_header():
    data = read_text("patient\t2019\t2020\n" + "".join(f"p{row}\tyes\tno\n" for row in range(5)))
    assert (list(data.by_name), data.rows) == (["patient", "2019", "2020"], 5)


@pytest.mark.parametrize("extra", [[], [61]])
def test_a_first_sheet_of_words_is_data(tmp_path, extra):
    patients = [
        ["sex", "result", "age"][: 2 + len(extra)],
        *([["M", "same", *extra], ["F", "better", *extra]] * 8),
    ]
    save_workbook(tmp_path / "a.xlsx", {"Patients": patients, "Doses": [["low", "high"], *[[4, 8]] * 20]})
    assert read(tmp_path / "a.xlsx").source.options.sheet == "Patients"


@pytest.mark.parametrize(
    ("drug", "control"), [("Drug", "Placebo"), ("Aspirin", "control"), ("实验组", "对照组")]
)
def test_a_control_group_is_the_reference_unless_the_user_chooses(drug, control):
    made = project(pd.DataFrame({"y": [1.0, 2, 6, 9], "arm": [control, control, drug, drug]}), "y ~ arm")

    def effect(made):
        (estimate,) = analyse(made).fit.estimates.values()
        return estimate.value

    assert effect(made) == pytest.approx(6)
    assert effect(data_edits.set_labels(made, "arm", {control: "zz"})) == pytest.approx(6)
    assert effect(data_edits.set_reference(made, "arm", drug)) == pytest.approx(-6)
    assert effect(data_edits.set_order(made, "arm", [drug, control])) == pytest.approx(-6)


def test_in_a_cox_model_a_first_level_with_no_events_gives_way():
    table = VETERAN.assign(grade=np.where(VETERAN.status == 0, "a", np.where(VETERAN.karno < 60, "b", "c")))
    made = project(table, "time ~ grade", status="status")
    assert analyse(made).fit.design.coding.references == {"grade": "b"}
    assert analyse(data_edits.set_reference(made, "grade", "a")).fit.design.coding.references == {
        "grade": "a"
    }


@pytest.mark.parametrize(("mark", "no"), [("1", "0"), ("yes", "no"), ("是", "否")])
def test_a_blank_that_means_no_is_exported_as_no(tmp_path, mark, no):
    write(set_blanks(Project(typed("a", [mark, "", mark])), "a", Blank.NO).data, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8").splitlines()[2] == f"{no},1.5"
