from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.readers import read_text
from regdesk.project.edits import formula_edits
from regdesk.project.edits.cleaning_edits import Setting
from regdesk.project.specification import Project

CODED = "体重(kg)\tsmoke\t性别(1=男,2=女)\tR&D\n61\t0\t1\t1\n72\t1\t2\t0\n\t1\t2\t0\n"


def coded():
    """With the header's codes left as numbers, as in a project of an earlier version."""
    data = read_text(CODED)
    return Project(data.with_column(replace(data.columns[2], kind=Kind.NUMERIC, labels={})))


def choose(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if text in action.text()).trigger()


def settle(qtbot, window):
    qtbot.waitUntil(lambda: not window.busy, timeout=60_000)


@pytest.fixture
def finder(user):
    user.press("Ctrl+H")
    return user.panel.cleaning.finder


@pytest.fixture
def sheet(user):
    user.controller.open(coded())
    user.press("Ctrl+L")
    return user.panel.cleaning.sheet


def test_find_counts_and_goes_round_the_sorted_table(user, finder, qtbot):
    user.click(0, 0)
    user.offers.descending.trigger()
    finder.scope.setCurrentIndex(1)
    finder.text.setText("f")
    visited = []
    for _turn in range(4):
        finder.next.click()
        settle(qtbot, finder)
        visited.append(user.row_numbers()[user.cursor[0]])
    assert (visited, finder.status.text()) == ([2, 6, 3, 2], "3 cells match.")


def test_replacing_all_is_one_step_and_spares_computed_cells(user, finder, qtbot):
    user.controller.apply("", lambda project: formula_edits.add_variable(project, "c", "age * 0 + 2"))
    before = user.project
    finder.scope.setCurrentIndex(1)
    finder.text.setText("2")
    finder.new.setText("7")
    settle(qtbot, finder)
    assert finder.status.text() == "6 cells match. 5 are computed, and cannot be replaced."
    finder.whole.setChecked(False)
    finder.all.click()
    settle(qtbot, finder)
    assert finder.status.text().startswith("3 cells replaced.")
    assert (user.shown(0)[3], user.shown(2)[2:5], user.shown(3)[0]) == ("77", ["7", "999", "3.1.7"], "2")
    user.controller.undo()
    assert user.project is before


def test_replacing_one_first_shows_the_cell(user, finder, qtbot):
    user.click(0, 1)
    finder.text.setText("F")
    finder.new.setText("<b>")
    for _turn in range(2):
        finder.one.click()
        settle(qtbot, finder)
    assert (user.shown(1), user.cursor) == (["M", "<b>", "F", "U", "M", "F"], (2, 1))


def test_a_long_table_is_replaced_off_the_gui_thread(user, finder, qtbot):
    user.controller.open(Project(Dataset((Column("x", Kind.NUMERIC, np.arange(300_000.0) % 3),))))
    user.panel.cleaning.find.trigger()
    finder.text.setText("2")
    settle(qtbot, finder)
    finder.all.click()
    assert not user.project.data["x"].missing.any()
    settle(qtbot, finder)
    assert user.project.data["x"].missing.sum() == 100_000


def test_the_stray_bar_offers_the_limit_until_it_is_chosen(user):
    limits = user.panel.cleaning.limits
    assert user.panel.stray_bar.buttons[limits].isVisible()
    choose(limits.menu(), "Half")
    assert (user.project.data["dose"].values[1], user.project.data["dose"].strays.tolist()) == (0.25, [4])
    assert not user.panel.stray_bar.buttons[limits].isVisible() and limits.isEnabled()
    choose(limits.menu(), "Leave")
    assert user.project.data["dose"].strays.tolist() == [1, 4]


def test_the_sheet_names_the_levels_of_like_columns_in_one_step(user, sheet, qtbot):
    before = user.project
    assert [sheet.model.text(0, at) for at in range(9)] == [
        "体重(kg)",
        "Numeric",
        "",
        "kg",
        "",
        "",
        "61, 72",
        "2",
        "1",
    ]
    sheet.go_to("smoke")
    sheet.alike.click()
    settle(qtbot, sheet)
    choose(sheet.menus[Setting.LEVEL_NAMES].menu(), "0=No")
    assert (user.shown(1), user.shown(2), user.shown(3)) == (
        ["No", "Yes", "Yes"],
        ["1", "2", "2"],
        ["Yes", "No", "No"],
    )
    sheet.undo.click()
    assert user.project is before
    sheet.table.selectAll()
    choose(sheet.menus[Setting.LEVEL_NAMES].menu(), "header")
    assert (user.shown(1), user.shown(2)) == (["0", "1", "1"], ["男", "女", "女"])


def test_the_sheet_is_typed_in_and_says_what_it_refuses(user, sheet):
    sheet.table.go_to(0, 2)
    QTest.keyClick(sheet.table, "W")
    editor = sheet.table.indexWidget(sheet.table.currentIndex())
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()
    assert (user.project.data.columns[0].description, sheet.table.currentIndex().row()) == ("W", 1)
    before = user.project
    sheet.model.setData(sheet.model.index(1, 0), "R&D")
    assert "already a column" in sheet.message.text() and user.project is before


def test_the_sheet_goes_to_a_spreadsheet_and_back(user, sheet):
    sheet.table.go_to(1, 2)
    QApplication.clipboard().setText("=1+1\t\t0=否, 1=是\nSex\t\t1=M, 2=F\n")
    sheet.table.paste()
    assert (user.project.data["smoke"].description, user.shown(2)) == ("=1+1", ["M", "F", "F"])
    sheet.table.selectAll()
    sheet.table.copy()
    text, before = QApplication.clipboard().text(), user.project
    assert text.splitlines()[1].startswith("smoke\tCategorical\t'=1+1\t\t0=否, 1=是")
    sheet.table.paste()
    assert user.project is before
    sheet.go_to("smoke")
    sheet.table.paste()
    assert "room for 3" in sheet.message.text() and user.project is before


def test_the_column_dialog_sets_the_label_the_unit_and_the_codes_of_the_header(user):
    user.controller.open(coded())
    user.panel.edit_column("性别(1=男,2=女)")
    dialog = user.dialog
    dialog.label.setText("Sex")
    dialog.unit.setText("%")
    dialog.from_name.click()
    dialog.accept()
    column = user.project.data.columns[2]
    assert (column.description, column.unit, column.factor.levels) == ("Sex", "%", ("男", "女"))


def test_a_chosen_missing_code_adds_and_an_unnamed_value_is_told(user, sheet):
    sheet.model.setData(sheet.model.index(0, 5), "72")
    choose(sheet.menus[Setting.MISSING_CODES].menu(), "999")
    assert user.project.data.columns[0].missing_codes == {"72", "999"}
    sheet.go_to("smoke")
    choose(sheet.menus[Setting.LEVEL_NAMES].menu(), "1=Male, 2=Female")
    assert sheet.message.text() == "Some values have no name yet in: smoke."
