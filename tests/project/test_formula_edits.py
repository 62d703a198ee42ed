"""Computed columns, rules and case counts follow whatever is done to the project."""

import numpy as np
import pytest

from regdesk.analysis.design.rows import inclusion_of, require_sound
from regdesk.data.dataset import Kind
from regdesk.data.readers import read_text
from regdesk.errors import InputError
from regdesk.project.edits import data_edits as edits
from regdesk.project.edits import formula_edits, pasting, rereading
from regdesk.project.edits.consequences import losses_without
from regdesk.project.edits.formula_edits import add_variable, set_counts, set_formula, set_rules
from regdesk.project.edits.rereading import reread
from regdesk.project.history import History
from regdesk.project.specification import Project
from regdesk.project.storage.file import load, save

WARD = "kg\tm\tsex\tn\n80\t2\tM\t1\n60\t1\tF\t2\n\t1.5\tF\t3\n100\t2\tM\t4\n"


@pytest.fixture
def project():
    project = Project(read_text(WARD))
    for name, formula in {"bmi": "kg / m^2", "heavy": "cut(bmi, 25)", "man": 'sex = "M"'}.items():
        project = add_variable(project, name, formula)
    return set_rules(project, ["bmi < 50"])


def cells(project, name):
    return [project.data[name].cell(row) for row in range(project.data.rows)]


def typed(project, row, position, text):
    return edits.set_cells(project, np.array([row]), {position: [text]})


def test_an_edit_runs_down_the_chain_and_undo_takes_it_back(project):
    history = History(project)
    history.push("", edited := typed(project, 0, 0, "120"))
    assert (cells(edited, "bmi"), cells(edited, "heavy")) == (
        ["30", "60", "", "25"],
        ["≥25", "≥25", "", "≥25"],
    )
    assert edited.data["man"] is project.data["man"]
    history.undo()
    assert cells(history.current, "heavy") == ["<25", "≥25", "", "≥25"]


def test_rows_come_and_go(project):
    project = pasting.paste(project, "90\t3\tM\t1", np.array([4]), 0, at_top=False)
    project = edits.insert_rows(edits.delete_rows(project, np.array([1])), 0, 1)
    assert cells(project, "bmi") == ["", "20", "", "25", "10"]
    assert inclusion_of(project).cases().tolist() == [1, 3, 4]


def test_a_missing_code_is_a_gap_to_the_formula(project):
    assert cells(edits.set_missing_codes(project, "kg", ["100"]), "bmi") == ["20", "60", "", ""]


def test_a_sum_leaves_its_sources_alone(project):
    project = add_variable(edits.set_missing_codes(project, "n", ["4"]), "total", "sum(n, -m, n)")
    assert (cells(project, "total"), project.data["n"].values[:3].tolist()) == (
        ["0", "3", "4.5", ""],
        [1, 2, 3],
    )


def test_computed_cells_cannot_be_typed_over_until_the_values_are_kept(project):
    with pytest.raises(InputError, match="bmi is computed"):
        typed(project, 0, 4, "1")
    kept = typed(typed(formula_edits.keep_values(project, "bmi"), 0, 0, "4"), 1, 4, "1")
    assert (cells(kept, "bmi"), cells(kept, "heavy")[1]) == (["20", "1", "", "25"], "<25")


@pytest.mark.parametrize("name", ["age<65", "=1+1", "#x_1 $", "年龄", "a]b", "and", "12", "log"])
def test_formulas_and_rules_follow_a_new_name(project, name):
    for old in ("kg", "bmi"):
        renamed = typed(edits.rename_column(project, old, name), 0, 0, "400")
        assert cells(renamed, "heavy")[0] == "≥25"
        assert inclusion_of(renamed).cases().tolist() == [3]


def test_formulas_and_rules_follow_a_renamed_level(project):
    project = edits.set_labels(set_rules(project, ['sex != "M"']), "sex", {"M": 'ma"le'})
    assert (project.data["man"].formula, cells(project, "man")) == ('sex = "ma""le"', ["1", "0", "0", "1"])
    assert inclusion_of(project).cases().tolist() == [1, 2]


def test_a_rule_follows_a_renamed_level_of_a_computed_column(project):
    project = edits.set_labels(
        set_rules(project, ['heavy = "≥25"']), "heavy", {"≥25": "heavy", "<25": "light"}
    )
    assert project.data["heavy"].factor.levels == ("light", "heavy")
    assert inclusion_of(typed(project, 0, 0, "400")).cases().tolist() == [0, 1, 3]


def test_deleting_a_source_keeps_the_values_and_drops_the_rules(project):
    assert losses_without(project, {"bmi"}) == [
        "These variables will keep their values but lose their formulas: heavy.",
        "These rules will be dropped, and the rows that they left out will return: bmi < 50.",
    ]
    left = edits.delete_columns(project, {"bmi"})
    assert (left.rules, [*left.data.formulas], cells(left, "heavy")) == ((), ["man"], cells(project, "heavy"))
    assert left.data["heavy"].factor.levels == ("<25", "≥25")


def test_a_circle_is_refused_by_name(project):
    with pytest.raises(InputError, match=r"own result.*(bmi.*heavy|heavy.*bmi)"):
        set_formula(project, "bmi", "missing(heavy)")


def test_a_formula_that_breaks_is_refused_when_used_and_mends_with_its_source(project):
    broken = edits.set_kind(typed(project, 0, 0, "x"), "kg", Kind.FACTOR)
    with pytest.raises(InputError, match="bmi cannot be computed"):
        require_sound(broken, "heavy", np.ones(4, bool))
    assert cells(typed(broken, 0, 0, "80"), "heavy") == cells(project, "heavy")


def test_a_stray_cell_never_passes_for_an_unknown_in_a_rule(project):
    with pytest.raises(InputError, match="kg, row 1") as raised:
        inclusion_of(typed(project, 0, 0, "8o"))
    assert raised.value.field == "rules"


def test_the_first_row_names_no_computed_column(project):
    assert [*edits.use_first_row_as_names(project).data.formulas] == ["bmi", "heavy", "man"]


def test_other_data_are_computed_and_ruled_afresh(project):
    other = rereading.replace_data(
        set_counts(project, "n"), read_text("sex\tm\tkg\tn\nM\t1\t30\t7\nF\t1\t70\t1")
    ).project
    assert (cells(other, "bmi"), inclusion_of(other).count()) == (["30", "70"], 7)
    with pytest.raises(InputError, match=r"lack columns.*kg"):
        rereading.replace_data(project, read_text("sex\tm\nM\t1\nF\t2"))


def test_reading_again_recomputes_and_says_what_goes(project):
    again = reread(project, read_text(WARD), read_text(WARD + "90\t3\tM\t1\n"))
    assert (cells(again.project, "bmi")[-1], again.project.rules, again.losses) == ("10", project.rules, ())
    again = reread(project, read_text(WARD), read_text("sex\tn\nM\t1\nF\t2\nF\t3\nM\t4\n"))
    assert ([*again.project.data.formulas], again.project.rules) == (["man"], ())
    assert (
        "These rules will be dropped, and the rows that they left out will return: bmi < 50." in again.losses
    )


def test_a_saved_project_still_computes(project, tmp_path):
    project = set_rules(set_counts(add_variable(project, "z", "z(kg)"), "n"), ["man"], project.models[0].id)
    save(project, tmp_path / "a.regdesk")
    opened = load(tmp_path / "a.regdesk")
    assert (opened.data.formulas, opened.rules, opened.models) == (
        project.data.formulas,
        project.rules,
        project.models,
    )
    cases = [80, 100, 100, 100, 100]
    assert opened.data["z"].values[0] == pytest.approx((80 - np.mean(cases)) / np.std(cases, ddof=1))
    assert cells(typed(opened, 0, 0, "120"), "heavy")[0] == "≥25"


@pytest.mark.parametrize("text", ["1.5", "-1", "many"])
def test_a_count_must_be_whole_and_not_negative(project, text):
    with pytest.raises(InputError, match=f"row 2 has “{text}”"):
        set_counts(typed(project, 1, 3, text), "n")
