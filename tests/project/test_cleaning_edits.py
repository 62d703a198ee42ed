import numpy as np
import pytest

from regdesk.data.codes import suspected_missing_codes
from regdesk.data.dataset import Kind
from regdesk.data.detection_limits import Substitution
from regdesk.data.inclusion import include
from regdesk.data.notes import standing
from regdesk.data.readers import read_text
from regdesk.data.searching import Search, matches
from regdesk.errors import InputError
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.edits.cleaning_edits import Setting, replace_cells, set_below_limit, set_settings
from regdesk.project.specification import Project
from regdesk.report.dataset import preparation

NAN = np.nan


def project_of(cells, name="x"):
    lines = (f"{row}\t{cell}\n" for row, cell in enumerate(cells.split("|"), 1))
    return Project(read_text(f"id\t{name}\n" + "".join(lines)))


def halved(cells, name="x"):
    return set_below_limit(project_of(cells, name), [name], Substitution.HALF)


def cells_of(column):
    return "|".join(map(column.cell, range(len(column))))


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("x", "1.5|<0.5|≤0.5|＜0.5|< 0.2|<=1|>100|≥50", [1.5, 0.25, 0.25, 0.25, 0.1, 0.5, 100, 50]),
        ("x", "1.5|2.5|<0.5 mg/L|<0.2mg/L", [1.5, 2.5, 0.25, 0.1]),
        ("x (mg/L)", "1.5|2.5|<0.5 mg/l|<500 μg/L", [1.5, 2.5, 0.25, NAN]),
        ("x", "1.5|2.5|<0.5 mg/L|<500 μg/L", [1.5, 2.5, NAN, NAN]),
        ("x(×10^9/L)", "4.5|6.1|<1×10^9/L", [4.5, 6.1, 0.5]),
        ("x", "2500|31000|<1.0×10^3|<5E2", [2500, 31000, 500, 250]),
        ("x", "12.5|61.2|<5%", [12.5, 61.2, 2.5]),
        ("x", "12.5%|61.2%|<5%", [0.125, 0.612, 0.025]),
        ("x", "1,5|812,5|<0,5|>1.000", [1.5, 812.5, 0.25, 1000]),
        ("x", "1.5|2.5|3.5|<LOD|<0.5?|<-2", [1.5, 2.5, 3.5, NAN, NAN, -2]),
        ("x", "<0.5|<0.5|<0.5|<0.5|<0.5|2|2", [0.25] * 5 + [2, 2]),
        ("x", "<0.5|<0.5|<1", [0.25, 0.25, 0.5]),
    ],
)
def test_limits_stand_for_numbers_and_doubtful_ones_stay_strays(name, cells, values):
    column = halved(cells, name).data[name]
    assert column.kind is Kind.NUMERIC and not column.missing.any()
    np.testing.assert_array_equal(column.values, values)
    np.testing.assert_array_equal(column.strays, np.flatnonzero(np.isnan(values)))


def test_the_choice_loses_no_cell_and_follows_edits():
    project = formula_edits.add_variable(halved("1.5|<0.5|3.5"), "twice", "2 * x")
    project = data_edits.set_cells(project, np.array([2]), {1: ["<3"]})
    assert project.data["twice"].values.tolist() == [3, 0.5, 3]
    assert set_below_limit(project, ["x"], Substitution.LIMIT).data["twice"].values.tolist() == [3, 1, 6]
    assert data_edits.mark_missing(project, "x", 1).data["x"].missing.tolist() == [False, True, False]
    undone = set_below_limit(project, ["x"], None).data["x"]
    assert (cells_of(undone), undone.strays.tolist()) == ("1.5|<0.5|<3", [1, 2])


def test_bands_are_no_limits_and_an_upper_limit_is_no_missing_code():
    with pytest.raises(InputError, match="not a column of measurements"):
        halved("<45|45-59|≥60|<45")
    assert suspected_missing_codes(halved("1.5|2.5|3|4|5|6|7.5|>999").data["x"]) == []


def test_a_report_counts_the_cells_behind_a_formula_or_a_rule():
    project = formula_edits.add_variable(halved("1.5|<0.5|<0.5|<0.2|>9|2.5"), "twice", "2 * x")

    def said(names, *rules):
        return " ".join(preparation.variables(project.data, include(project.data, (), rules), names))

    assert "In x, 3 cells below a limit were set to half the limit (<0.2 → 0.1, <0.5 → 0.25)." in said(
        ["twice"]
    )
    assert "1 cell above a limit was set to the limit (>9 → 9)." in said(["twice"])
    assert "The included cases account for 2 of them." in said(["id"], "x > 0.2")
    assert said(["id"]) == ""


@pytest.mark.parametrize(
    ("cells", "search", "new", "result"),
    [
        ("99|199|99.5|", Search("99.0"), "", "|199|99.5|"),
        ("99|199|<9|", Search("9", whole=False), "8", "88|188|<8|"),
        ("1.5|2||3", Search(""), "0", "1.5|2|0|3"),
        ("1.5|2||3", Search("", whole=False), "0", "1.5|2||3"),
        ("1.5|2 kg|3|4", Search(" KG", whole=False), "", "1.5|2|3|4"),
        ("a.b|axb|A.Bc|c", Search("a.b", whole=False, match_case=True), "d", "d|axb|A.Bc|c"),
        ("a*|b|a*|c", Search("*", whole=False), r"\1", r"a\1|b|a\1|c"),
    ],
)
def test_replacing(cells, search, new, result):
    project = project_of(cells)
    rows = np.flatnonzero(matches(project.data["x"], search))
    assert cells_of(replace_cells(project, {"x": rows}, search, new).data["x"]) == result


def test_levels_are_found_by_their_names_and_computed_cells_are_not_replaced():
    project = set_settings(project_of("1|2|2|3"), {"x": {Setting.LEVEL_NAMES: "1=男, 2=女"}})
    project = formula_edits.add_variable(project, "same", "id")
    found = [np.flatnonzero(matches(project.data["x"], Search(text))).tolist() for text in "女23"]
    assert found == [[1, 2], [], [3]]
    assert cells_of(replace_cells(project, {"x": np.array([1])}, Search("女"), "男").data["x"]) == "1|1|2|3"
    assert replace_cells(project, {"same": np.array([0])}, Search("1"), "5") is project


def test_level_names_make_codes_categorical_and_rules_follow_them():
    project = formula_edits.set_rules(project_of("1|0|1|9"), ["x == 1"])
    named = set_settings(project, {"x": {Setting.LEVEL_NAMES: "Yes=1, No=0", Setting.MISSING_CODES: "9"}})
    assert (named.data["x"].kind, named.data["x"].factor.levels) == (Kind.FACTOR, ("No", "Yes"))
    assert include(named.data, (), named.rules).count() == 2
    named = formula_edits.set_rules(named, ['x == "Yes"'])
    again = set_settings(named, {"x": {Setting.LEVEL_NAMES: "1=是"}})
    assert again.data["x"].factor.levels == ("0", "是")
    assert include(again.data, (), again.rules).count() == 2
    assert set_settings(again, {"x": {each: each.text(again.data["x"]) for each in Setting}}) is again


@pytest.mark.parametrize(
    ("cells", "setting", "text", "cause"),
    [
        ("3|4|3", Setting.LEVEL_NAMES, "0=No, 1=Yes", "none of these codes"),
        ("|".join(map(str, range(30))), Setting.LEVEL_NAMES, "0=No, 1=Yes", "over 20 different"),
        ("0|1|1", Setting.LEVEL_NAMES, "1=No, 1.0=Yes", "only one name"),
        ("0|1|1", Setting.KIND, "colour", "no kind"),
        ("0|1|1", Setting.NAME, "id", "already a column"),
    ],
)
def test_a_wrong_setting_is_refused(cells, setting, text, cause):
    with pytest.raises(InputError, match=cause):
        set_settings(project_of(cells), {"x": {setting: text}})


def test_a_spelling_follows_its_level_to_a_new_name():
    named = set_settings(
        project_of("Male|male|Male|Female"), {"x": {Setting.LEVEL_NAMES: "Male=男, Female=女"}}
    )
    assert named.data["x"].factor.levels == ("女", "男")


def test_cells_that_have_a_number_are_no_longer_noted_as_strays():
    cells = "1.5|2.5|<0.5"
    assert [len(standing(each.data)) for each in (project_of(cells), halved(cells))] == [1, 0]


def test_a_limit_has_the_same_value_in_any_subset_of_rows():
    assert halved("12.5|61.2|<5%").data["x"].take(np.array([2])).values.tolist() == [2.5]
