from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.data.dataset import Kind
from regdesk.data.edits import take_rows
from regdesk.data.readers import read, read_text
from regdesk.data.source import ReadOptions
from regdesk.project.edits import data_edits
from regdesk.project.edits.rereading import reread
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import Term
from tests.data.readers.saved import save_workbook, table

BASE = read_text("id,y,arm\n" + "".join(f"{n},{n * 10},{'ab'[n % 2]}\n" for n in range(1, 9)))


def typed(project, row, position, text):
    return data_edits.set_cells(project, np.array([row]), {position: [text]})


def without_rows(data, *rows):
    return take_rows(data, np.delete(np.arange(data.rows), rows))


def excluded(project, name="id"):
    return sorted(project.data[name].cell(row) for row in project.excluded)


def test_every_kind_of_edit_follows_its_case_when_rows_are_left_out():
    project = Project(BASE, (Model(ModelSpec(Term.of("y"), (Term.of("arm"),))),), frozenset({3}))
    project = data_edits.rename_column(typed(project, 3, 1, "1.234"), "y", "weight")
    project = typed(data_edits.delete_rows(project, np.array([5])), 7, 0, "9")
    project = data_edits.add_columns(
        data_edits.set_labels(project, "arm", {"a": "Drug"}), {"z": np.arange(8.0)}
    )
    again = reread(project, BASE, without_rows(BASE, 0, 1))
    assert again.losses == ()
    assert table(again.project.data) == {
        "id": [3, 4, 5, 7, 8, 9],
        "weight": [30, 1.234, 50, 70, 80, None],
        "arm": ["b", "Drug", "b", "b", "Drug", None],
        "z": [2, 3, 4, 5, 6, 7],
    }
    assert (excluded(again.project), again.project.models[0].spec) == (["4"], project.models[0].spec)


def test_work_on_rows_that_are_left_out_is_counted_as_lost():
    project = data_edits.exclude_rows(typed(Project(BASE), 0, 1, "11"), [1, 2, 5])
    again = reread(project, BASE, without_rows(BASE, 0, 1, 2))
    assert again.losses == (
        "Your changes to 1 row will be lost.",
        "The exclusion of 2 rows will be forgotten.",
    )
    assert excluded(again.project) == ["6"]


def test_another_encoding_mends_names_and_cells_and_keeps_the_model_and_corrections(tmp_path):
    (path := tmp_path / "a.csv").write_text("Вес,Пол\n1,муж\n2,жен\n3,муж\n", "cp1251")
    base = read(path, ReadOptions(encoding="cp1252"))
    response, predictor = map(Term.of, base.by_name)
    project = typed(Project(base, (Model(ModelSpec(response, (predictor,))),), frozenset({2})), 0, 0, "7")
    again = reread(project, base, read(path, ReadOptions(encoding="cp1251")))
    assert table(again.project.data) == {"Вес": [7, 2, 3], "Пол": ["муж", "жен", "муж"]}
    assert again.project.models[0].spec == ModelSpec(Term.of("Вес"), (Term.of("Пол"),))
    assert (again.project.excluded, again.losses) == ({2}, ())


def test_another_decimal_mark_changes_all_but_the_corrected_cell(tmp_path):
    (path := tmp_path / "a.csv").write_text("a;b\n1;2.523\n2;2.611\n3;2.700\n")
    base, data = (read(path, ReadOptions(decimal=mark)) for mark in ",.")
    again = reread(typed(Project(base), 1, 1, "9.5"), base, data)
    assert table(again.project.data)["b"] == [2.523, 9.5, 2.7]


def test_another_header_row_moves_corrections_and_exclusions_with_their_cases(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,10\n2,20\n3,30\n4,40\n")
    base, data = (read(path, ReadOptions(header_row=row)) for row in (0, 1))
    project = data_edits.exclude_rows(
        typed(data_edits.set_kind(Project(base), "V1", Kind.FACTOR), 2, 1, "21"), [3]
    )
    again = reread(project, base, data)
    assert table(again.project.data) == {"a": ["1", "2", "3", "4"], "b": [10, 21, 30, 40]}
    assert (excluded(again.project, "a"), again.losses) == (["3"], ())


def test_nothing_is_carried_to_the_cases_of_another_sheet(tmp_path):
    sheets = {"One": [["y", "x"], [1, 2], [3, 4]], "Two": [["y", "z"], [5, 6], [7, 8]]}
    path = save_workbook(tmp_path / "a.xlsx", sheets)
    base, data = (read(path, ReadOptions(sheet=name)) for name in sheets)
    project = typed(
        Project(base, (Model(ModelSpec(Term.of("y"), (Term.of("x"),))),), frozenset({1})), 0, 1, "9"
    )
    again = reread(project, base, data)
    assert (table(again.project.data), again.project.excluded) == (table(data), set())
    assert again.project.models[0].spec == ModelSpec(Term.of("y"))
    assert [loss.split()[-1] for loss in again.losses] == ["lost.", "forgotten.", "x.", "x."]


@pytest.mark.parametrize("column", [False, True])
def test_the_new_reading_does_not_bring_back_a_deleted_text(column):
    base = read_text("id,phone\n1,5550101\n2,5550102 (son)\n3,5550103\n4,5550104\n")
    project = Project(base)
    project = (
        data_edits.delete_columns(project, ["phone"])
        if column
        else data_edits.delete_rows(project, np.array([1]))
    )
    assert "(son)" not in repr(reread(project, base, replace(base)).project)


@given(st.data())
def test_with_no_loss_reported_the_table_is_the_edited_one_less_the_row_left_out(data):
    project = Project(BASE)
    for _step in range(4):
        row = data.draw(st.integers(0, project.data.rows - 1))
        position = data.draw(st.integers(1, len(project.data.columns) - 1))
        name, text = (
            project.data.columns[position].name,
            data.draw(st.sampled_from(["", "5", "1.234", "01", "B", "?"])),
        )
        choices = [
            (typed, row, position, text),
            (data_edits.delete_rows, np.array([row])),
            (data_edits.insert_rows, row, 1),
            (data_edits.insert_column, position),
            (data_edits.exclude_rows, [row]),
            (data_edits.name_columns, {position: "new"}),
            (data_edits.set_kind, name, Kind.FACTOR),
            (data_edits.set_missing_codes, name, [text]),
        ]
        edit, *arguments = data.draw(st.sampled_from(choices))
        project = edit(project, *arguments)
    again = reread(project, BASE, without_rows(BASE, 4))
    expected = data_edits.delete_rows(project, np.flatnonzero(project.data["id"].values == 5))
    if not again.losses:
        assert table(again.project.data) == table(expected.data)
        assert again.project.excluded == expected.excluded
