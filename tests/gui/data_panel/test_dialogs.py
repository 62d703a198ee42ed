import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.data.dataset import Kind
from regdesk.project.edits import data_edits

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def settings_of(user, qtbot):
    def opened(position):
        point = user.header_point(user.table.horizontalHeader(), position)
        user.return_to_table()
        QTest.mouseDClick(user.panel.windowHandle(), LEFT, pos=point)
        qtbot.waitUntil(lambda: user.dialog is not None and user.dialog.name.hasFocus())
        return user.dialog

    return opened


def click_level(dialog, line, position=2, modifier=Qt.KeyboardModifier.NoModifier):
    point = dialog.levels.visualItemRect(dialog.levels.item(line, position)).center()
    dialog.levels.setFocus()
    QTest.mouseClick(dialog.levels.viewport(), LEFT, modifier, point)


def test_a_double_click_on_a_header_renames_its_column(user, settings_of):
    settings_of(0)
    user.type("age<65\n")
    assert (user.project.data.columns[0].name, user.dialog) == ("age<65", None)


def test_a_taken_name_is_explained_and_the_dialog_stays(user, settings_of):
    dialog = settings_of(0)
    user.type("sex\n")
    assert "already a column" in dialog.message.text()
    assert dialog.isVisible() and not user.controller.modified


def test_a_new_column_is_made_only_if_its_dialog_is_accepted(user, settings_of):
    settings_of(3).reject()
    assert not user.controller.modified
    settings_of(3)
    user.type("bmi\n")
    assert list(user.project.data.by_name) == ["age", "sex", "dose", "bmi"]


def test_accepting_without_a_change_is_no_edit(user, settings_of):
    settings_of(1).accept()
    assert not user.controller.modified


@pytest.mark.parametrize("typed", ["999, <0.5, 4", "999；<0.5，4.0", "999 4; <0.5"])
def test_missing_codes_are_parted_as_people_type_them(user, settings_of, typed):
    dialog = settings_of(2)
    dialog.missing.setText(typed)
    dialog.accept()
    assert user.project.data["dose"].missing_codes == {"999", "<0.5", "4"}


def test_a_missing_code_with_a_comma_or_a_space_survives_an_addition(user, settings_of):
    user.click(0, 2)
    user.type("1,2,3\n1 2\n")
    user.controller.apply("Mark", lambda project: data_edits.mark_strays_missing(project, "dose"))
    dialog = settings_of(2)
    dialog.missing.setText(dialog.missing.text() + ", 999")
    dialog.accept()
    assert user.project.data["dose"].missing_codes == {"1,2,3", "1 2", "3.1.2", "999"}


def test_levels_are_merged_named_and_given_a_reference_in_one_step(user, settings_of):
    dialog = settings_of(1)
    click_level(dialog, 1)
    click_level(dialog, 2, modifier=Qt.KeyboardModifier.ControlModifier)
    QTest.mouseClick(dialog.merge, LEFT)
    QTest.keyClick(dialog.reference, Qt.Key.Key_End)
    click_level(dialog, 0)
    user.type("Women")
    dialog.accept()
    column = user.project.data["sex"]
    assert (column.factor.levels, column.reference) == (("Women", "M"), "M")
    assert user.shown(1) == ["M", "Women", "Women", "M", "M", "Women"]
    user.controller.undo()
    assert not user.controller.modified


def test_a_merged_level_is_split(user, settings_of):
    user.controller.apply("Merge", lambda project: data_edits.set_labels(project, "sex", {"U": "M"}))
    dialog = settings_of(1)
    click_level(dialog, 2)
    QTest.mouseClick(dialog.split, LEFT)
    dialog.accept()
    assert user.project.data["sex"].factor.levels == ("F", "M", "U")


def test_codes_made_a_factor_are_labelled_down_the_list_from_the_keyboard(user, settings_of):
    dialog = settings_of(0)
    dialog.kind.setCurrentText("Categorical")
    click_level(dialog, 0, position=0)
    user.type("young\nmiddle\n")
    dialog.accept()
    column = user.project.data["age"]
    assert (column.kind, column.factor.levels) == (Kind.FACTOR, ("young", "middle", "50", "61", "72"))
