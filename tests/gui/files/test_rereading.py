import pandas as pd
import pytest
from pyreadstat import write_sav
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.data.dataset import Kind
from regdesk.project.edits.data_edits import exclude_rows
from regdesk.project.storage.file import save
from tests.data.readers.saved import save_workbook, table
from tests.gui.user import wait_until

ROWS = [["id", "y"], [1, 10], [2, 20], [3, 30], [4, 40], [5, 50]]


@pytest.fixture
def path(tmp_path):
    sheets = {"One": ROWS, "Two": [["id", "y"], [6, 60], [7, 70]]}
    return save_workbook(
        tmp_path / "a.xlsx", sheets, lambda book: book.worksheets()[0].set_row(2, options={"hidden": 1})
    )


@pytest.fixture
def corrected(user, path):
    """The fourth case is corrected and excluded."""
    user.open(path)
    QTest.keyClick(user.type_cell("y", 3, "44"), Qt.Key.Key_Return)
    wait_until(lambda: user.project.data["y"].cell(3) == "44")
    user.window.controller.apply("Exclude", lambda project: exclude_rows(project, [3]))
    return user


def confirm(user):
    dialog = user.dialog
    wait_until(lambda: not dialog.busy)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert not dialog.isVisible()
    user.wait()


def review(user):
    user.click("Review…")
    wait_until(lambda: not user.dialog.busy)


def test_review_and_enter_change_nothing(corrected):
    before = corrected.project
    review(corrected)
    confirm(corrected)
    assert corrected.project is before and corrected.dialog is None


def test_reading_an_unchanged_file_again_changes_nothing(corrected):
    before = corrected.project
    corrected.pick("File", "Read the data file again")
    confirm(corrected)
    assert corrected.project is before and corrected.dialog is None


def read_again(user):
    user.pick("File", "Read the data file again")
    confirm(user)


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("way", [read_again, lambda user: (review(user), confirm(user))])
def test_with_no_changes_made_a_changed_file_is_taken_without_a_question(user, path, saved, way):
    user.open(path)
    if saved:
        reopen(user, path)
    save_workbook(path, {"One": [*ROWS[:-1], [5, 55], [6, 66]]})
    way(user)
    assert (table(user.project.data)["y"][3:], user.dialog) == ([40, 55, 66], None)


def test_new_labels_in_the_file_are_taken_though_no_cell_has_changed(user, tmp_path):
    def write(*names):
        labels = {"arm": dict(enumerate(names, 1))}
        frame = pd.DataFrame({"arm": [1, 2, 1, 2]})
        write_sav(
            frame, tmp_path / "a.sav", variable_value_labels=labels, variable_measure={"arm": "nominal"}
        )

    write("Old", "New")
    user.open(tmp_path / "a.sav")
    write("Surgery", "Drug")
    read_again(user)
    assert (user.project.data["arm"].factor.levels, user.dialog) == (("Surgery", "Drug"), None)


def test_numbers_that_the_file_has_turned_into_words_are_levels(user, path):
    user.open(path)
    save_workbook(path, {"One": [ROWS[0], *([n, "ab"[n % 2]] for n in range(1, 6))]})
    read_again(user)
    assert user.project.data["y"].kind is Kind.FACTOR


def reopen(user, path):
    save(user.project, path.with_suffix(".regdesk"))
    user.window.controller.open(None)
    user.open(path.with_suffix(".regdesk"))


def test_the_changes_of_the_file_join_those_of_the_user(corrected, path):
    save_workbook(path, {"One": [ROWS[0], [5, 55], *ROWS[1:-1]]})
    read_again(corrected)
    assert (table(corrected.project.data)["y"], corrected.dialog) == ([55, 10, 20, 30, 44], None)
    assert corrected.project.excluded == {4}


def test_a_correction_gives_way_to_the_file_only_after_a_question_also_once_undone(corrected, path):
    save_workbook(path, {"One": [*ROWS[:4], [4, 41], ROWS[5]]})
    read_again(corrected)
    assert "y, row 4: 44 in the table, 41 in the file" in corrected.labels()
    corrected.answer("Read the file again")
    assert table(corrected.project.data)["y"][3] == 41
    corrected.pick("Edit", "Undo")
    read_again(corrected)
    assert "44 in the table, 41 in the file" in corrected.labels()


@pytest.mark.parametrize(
    ("answer", "last"), [("Keep my changes", [44, 55]), ("Take the file’s values", [41, 55])]
)
def test_the_user_chooses_where_the_earlier_file_is_not_known(corrected, path, answer, last):
    reopen(corrected, path)
    save_workbook(path, {"One": [*ROWS[:4], [4, 41], [5, 55]]})
    read_again(corrected)
    corrected.answer(answer)
    assert (table(corrected.project.data)["y"][3:], corrected.project.excluded) == (last, {3})


def test_another_file_is_compared_with_the_earlier_one(corrected, path):
    reopen(corrected, path)
    corrected.pick("File", "Replace the data")
    corrected.give_path(save_workbook(path.with_name("b.xlsx"), {"One": [ROWS[0], *ROWS[:0:-1]]}))
    wait_until(lambda: not corrected.window.opener.busy and corrected.dialog)
    assert "Corrections that stay: 1" in corrected.labels() and "not at hand" not in corrected.labels()
    corrected.answer("Keep my changes")
    assert (table(corrected.project.data)["y"], corrected.project.excluded) == ([50, 44, 30, 20, 10], {1})


@pytest.mark.parametrize("answer", ["Cancel", "Read the file again"])
def test_work_is_lost_only_after_a_question_and_can_be_undone(corrected, answer):
    before = corrected.project
    review(corrected)
    corrected.dialog.form.choose("sheet", "Two")
    confirm(corrected)
    assert corrected.project is before and "changes to 1 row" in corrected.labels()
    corrected.answer(answer)
    if answer != "Cancel":
        assert table(corrected.project.data)["y"] == [60, 70]
        corrected.pick("Edit", "Undo")
    assert corrected.project is before


def test_one_click_leaves_out_hidden_rows_and_the_check_box_brings_them_back(corrected):
    corrected.click("Leave out hidden rows")
    corrected.wait()
    assert (table(corrected.project.data)["y"], corrected.project.excluded) == ([10, 30, 44, 50], {2})
    review(corrected)
    corrected.click("Leave out hidden rows")
    confirm(corrected)
    assert (table(corrected.project.data)["y"], corrected.project.excluded) == ([10, 20, 30, 44, 50], {3})


def test_the_check_box_shows_only_for_a_sheet_with_hidden_rows(corrected):
    review(corrected)
    dialog = corrected.dialog
    assert dialog.form.skip_hidden.isVisible()
    dialog.form.choose("sheet", "Two")
    wait_until(lambda: not dialog.busy)
    assert not dialog.form.skip_hidden.isVisible()
