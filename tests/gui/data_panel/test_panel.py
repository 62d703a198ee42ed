import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from regdesk.data.dataset import Kind
from regdesk.gui.data_panel import style
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.project.edits import data_edits

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
LEFT = Qt.MouseButton.LeftButton
AGE, SEX, DOSE = range(3)


class TestTyping:
    def test_points_are_typed_down_a_column_and_across_rows(self, user):
        user.controller.open(data_edits.empty_project())
        user.type("1\t2.5\n2\t3.5\n3\n4\n")
        assert (user.shown(0), user.shown(1)) == (["1", "2", "3", "4"], ["2.5", "3.5", "", ""])
        assert [column.kind for column in user.project.data.columns] == [Kind.NUMERIC] * 2

    def test_an_arrow_stores_the_cell_and_escape_abandons_it(self, user):
        user.type("7")
        user.press("Down")
        user.type("8")
        user.press("Right", "Left", "Down")
        user.type("9")
        user.press("Esc")
        assert user.shown(AGE)[:3] == ["7", "8", ""]

    def test_arrows_move_within_a_cell_opened_with_f2(self, user):
        user.press("F2", "End", "Left")
        user.type(".\n")
        assert user.shown(AGE)[0] == "6.1"

    def test_an_edit_is_one_step_to_undo_and_the_cursor_stays(self, user):
        user.click(1, DOSE)
        user.type("0.4\n")
        user.controller.undo()
        assert (user.shown(DOSE)[1], user.cursor, user.controller.modified) == ("<0.5", (2, DOSE), False)

    def test_opening_a_cell_and_leaving_it_changes_nothing(self, user):
        user.press("F2", "Return")
        assert not user.controller.modified

    def test_a_cell_being_typed_is_stored_on_request(self, user):
        user.type("99")
        user.panel.commit_edit()
        assert user.shown(AGE)[0] == "99"

    def test_backspace_in_the_editor_deletes_one_character(self, user):
        user.type("123")
        user.press("Backspace", "Return")
        assert user.shown(AGE)[0] == "12"

    def test_typed_headings_become_names_in_one_click(self, user):
        user.controller.open(data_edits.empty_project())
        user.type("x\ty\n1\t2\n3\t4\n")
        QTest.mouseClick(user.panel.stray_bar.buttons[user.offers.first_row], LEFT)
        assert user.project.data["y"].values.tolist() == [2, 4]

    def test_control_end_goes_to_the_last_cell_of_the_data(self, user):
        user.press("Ctrl+End")
        assert user.cursor == (5, DOSE)


class TestClipboard:
    def test_a_block_with_a_header_fills_an_empty_table(self, user):
        user.controller.open(data_edits.empty_project())
        user.paste("身高\tR&D\r\n170\ta\r\n165\tb\r\n")
        assert list(user.project.data.by_name) == ["身高", "R&D"]
        assert user.shown(0) == ["170", "165"]

    def test_cut_and_paste_moves_cells_and_their_gaps(self, user):
        user.click(1, AGE)
        user.click(3, AGE, SHIFT)
        user.press("Ctrl+X")
        user.click(4, AGE)
        user.press("Ctrl+V")
        assert user.shown(AGE) == ["61", "", "", "", "45", "", "72"]

    def test_one_value_fills_a_selected_column_to_the_end_of_the_data(self, user):
        user.click_header(user.table.horizontalHeader(), AGE)
        user.paste("5\n")
        assert user.shown(AGE) == ["5"] * 6

    def test_a_large_paste_arrives_later_as_one_step(self, user, qtbot):
        user.paste("1.25\n" * 30_000)
        qtbot.waitUntil(lambda: not user.panel.busy)
        assert (user.project.data["age"].values.tolist(), user.dialog) == ([1.25] * 30_000, None)
        user.controller.undo()
        assert not user.controller.modified

    def test_a_large_paste_can_be_cancelled(self, user):
        QApplication.clipboard().setText("1.25\n" * 30_000)
        user.panel.paste()
        QTest.keyClick(user.dialog, Qt.Key.Key_Escape)
        assert threads_ended(10)
        QApplication.processEvents()
        assert not user.panel.busy and not user.controller.modified

    def test_a_pasted_value_may_hold_commas(self, user):
        user.click(0, SEX)
        user.paste("Smith, J")
        assert (user.shown(SEX)[0], user.shown(DOSE)[0]) == ("Smith, J", "1.5")

    @pytest.mark.parametrize(("keys", "twin"), [("Ctrl+R", "Shift+Space"), ("Ctrl+Shift+R", "Ctrl+Space")])
    def test_a_line_is_selected_without_the_keys_of_input_methods(self, user, keys, twin):
        def selected_by(pressed):
            user.click(1, SEX)
            user.press(pressed)
            return {(each.row(), each.column()) for each in user.table.selectedIndexes()}

        assert selected_by(keys) == selected_by(twin) > {(1, SEX)}

    def test_other_programs_get_no_formula_but_the_table_gets_the_text(self, user):
        user.click(0, SEX)
        user.type("=1+1\n")
        next(button for button in user.dialog.buttons() if button.text() == "Keep as text").click()
        user.return_to_table()
        user.press("Up", "Shift+Space", "Ctrl+Shift+C")
        assert QApplication.clipboard().text() == "age\tsex\tdose\n61\t'=1+1\t1.5\n"
        user.press("Ctrl+C", "Down", "Home", "Ctrl+V")
        assert user.shown(SEX)[1] == "=1+1"

    def test_cells_that_do_not_line_up_are_not_cut(self, user):
        user.click(0, AGE)
        user.click(1, SEX, CONTROL)
        user.press("Ctrl+X")
        assert "line up" in user.dialog.text()
        assert not user.controller.modified

    def test_delete_clears_only_the_selected_cells(self, user):
        user.click(0, AGE)
        user.click(1, SEX, CONTROL)
        user.press("Del")
        assert (user.shown(AGE)[:2], user.shown(SEX)[:2]) == (["", "45"], ["M", ""])


class TestSorting:
    def test_row_numbers_stay_with_their_cases(self, user):
        before = user.project
        user.press("Alt+Down")
        assert (user.shown(AGE), user.row_numbers()) == (
            ["72", "61", "50", "45", "38", ""],
            [4, 1, 5, 2, 6, 3],
        )
        assert user.project is before
        user.press("Alt+Home")
        assert user.row_numbers() == [1, 2, 3, 4, 5, 6]

    def test_edits_in_a_sorted_view_reach_the_cases_shown(self, user):
        user.press("Alt+Up", "Ctrl+K")
        user.type("90\n")
        user.paste("1\n2\n")
        assert user.project.excluded == {5}
        np.testing.assert_array_equal(user.project.data["age"].values, [61, 1, np.nan, 72, 2, 90])
        assert user.row_numbers() == [6, 2, 5, 1, 4, 3]

    def test_rows_come_and_go_in_a_sorted_view(self, user):
        user.press("Alt+Up", "Down", "Ctrl+Del")
        assert user.shown(AGE) == ["38", "50", "61", "72", ""]
        user.click(5, AGE)
        user.type("1\n")
        assert user.shown(AGE) == ["38", "50", "61", "72", "", "1"]
        user.controller.undo()
        user.controller.undo()
        assert user.shown(AGE) == ["38", "45", "50", "61", "72", ""]

    def test_rows_and_cells_are_found_in_a_sorted_view(self, user):
        user.press("Alt+Up")
        user.panel.show_rows([0, 5, 99])
        assert user.table.selected_rows().tolist() == [5, 0]
        user.panel.show_cell("dose", 4)
        assert user.table.currentIndex().data() == "3.1.2"


class TestRowsAndColumns:
    def test_row_headers_select_with_shift_and_control(self, user):
        header = user.table.verticalHeader()
        user.click_header(header, 0)
        user.click_header(header, 2, SHIFT)
        user.click_header(header, 4, CONTROL)
        user.press("Ctrl+K")
        assert user.project.excluded == {0, 1, 2, 4}
        user.click(1, SEX)
        user.press("Ctrl+Shift+K")
        assert user.project.excluded == {0, 2, 4}

    def test_rows_and_columns_are_inserted_and_deleted(self, user):
        user.click(1, SEX)
        user.press("Ctrl+I")
        assert user.shown(AGE)[:3] == ["61", "", "45"]
        user.press("Ctrl+Shift+I")
        assert list(user.project.data.by_name) == ["age", "Column 4", "sex", "dose"]
        user.press("Shift+Left", "Ctrl+Shift+Del")
        assert list(user.project.data.by_name) == ["sex", "dose"]

    def test_a_headers_menu_acts_on_the_column_under_the_pointer(self, user):
        header = user.table.horizontalHeader()
        header.customContextMenuRequested.emit(QPoint(header.sectionViewportPosition(SEX) + 9, 5))
        menu = QApplication.activePopupWidget()
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(user.offers.delete_columns).center())
        assert list(user.project.data.by_name) == ["age", "dose"]

    def test_every_action_is_safe_with_any_cursor_and_on_an_empty_table(self, user):
        ward = user.project
        QApplication.clipboard().setText("1\t2\n3\t4")
        for project, cursor in (
            (ward, (0, 0)),
            (ward, (20, 8)),
            (data_edits.empty_project(), (1, 1)),
            (None, (0, 0)),
        ):
            for action in filter(None, user.panel.edit_actions + user.panel.data_actions):
                user.controller.open(project)
                user.table.go_to(*cursor)
                action.trigger()
                if user.dialog:
                    user.dialog.reject()
                user.controller.undo()
                assert user.project is project, action.text()


class TestStrays:
    def test_next_visits_each_stray_and_starts_again(self, user):
        visited = []
        for _each in range(3):
            user.press("F8")
            visited.append(user.cursor)
        assert visited == [(1, DOSE), (4, DOSE), (1, DOSE)]

    def test_one_click_marks_a_stray_missing_and_the_bar_goes_with_the_last(self, user):
        bar = user.panel.stray_bar
        assert bar.label.text() == "2 cells in dose are not numbers."
        user.press("F8")
        assert "“<0.5” in row 2" in bar.label.text()
        QTest.mouseClick(bar.buttons[user.offers.mark], LEFT)
        assert user.project.data["dose"].strays.tolist() == [4]
        user.press("F8", "Shift+F8")
        assert not bar.isVisible()

    def test_marks_are_told_in_words_and_never_as_html(self, user):
        stray, gap = user.table.model().index(1, DOSE), user.table.model().index(2, AGE)
        assert "“&lt;0.5” is not a number" in stray.data(Qt.ItemDataRole.ToolTipRole)
        assert gap.data(Qt.ItemDataRole.AccessibleDescriptionRole) == "This value is missing."

    @pytest.mark.parametrize(("base", "text"), [("white", "black"), ("#1e1e1e", "#eeeeee")])
    def test_marks_are_legible_in_light_and_dark(self, base, text):
        def luminance(colour):
            linear = [
                c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]
            ]
            return np.dot(linear, [0.2126, 0.7152, 0.0722]) + 0.05

        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Base, QColor(base))
        palette.setColor(QPalette.ColorRole.Text, QColor(text))
        for pair in (
            (QColor(text), style.stray_fill(palette)),
            (style.muted(palette), style.gap_fill(palette)),
        ):
            assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5


class TestSummary:
    def test_it_follows_the_cursor_and_leaves_out_excluded_rows(self, user, qtbot):
        side = user.panel.side
        qtbot.waitUntil(lambda: "n = 5, 1 missing\nMean 53.2, SD 13.44\nMedian 50," in side.figures.text())
        user.press("Ctrl+K", "Right")
        qtbot.waitUntil(lambda: side.histogram.levels == (("F", 3), ("M", 1), ("U", 1)))
        assert (side.title.text(), side.kind.currentText()) == ("sex", "Categorical")

    def test_its_box_changes_the_kind(self, user):
        QTest.keyClick(user.panel.side.kind, Qt.Key.Key_Down)
        assert user.project.data["age"].kind is Kind.FACTOR


def export(user, qtbot, path):
    user.panel.export_action.trigger()
    dialog = user.panel.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    qtbot.waitUntil(lambda: not user.panel.busy)


class TestExport:
    def test_the_chosen_file_holds_every_row_and_flags_the_excluded(self, user, qtbot, tmp_path):
        user.press("Ctrl+K")
        export(user, qtbot, tmp_path / "out.csv")
        assert user.dialog is None
        lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
        assert lines[:3] == ["age,sex,dose,Excluded", "61,M,1.5,1", "45,F,<0.5,0"]

    def test_a_failure_is_reported(self, user, qtbot, tmp_path):
        export(user, qtbot, tmp_path / "out.sav")
        assert ".xlsx or .csv" in user.dialog.text()


@pytest.fixture
def asked(monkeypatch):
    """It must come before `user`, since Qt remembers the method that it first finds."""
    cells, flags = [], TableModel.flags
    monkeypatch.setattr(TableModel, "flags", lambda model, index: cells.append(1) or flags(model, index))
    return cells


def test_selecting_a_large_table_asks_only_about_the_cells_in_sight(asked, user):
    user.controller.open(
        data_edits.add_columns(data_edits.empty_project(), {"a": np.ones(50_000), "b": np.ones(50_000)})
    )
    user.press("Ctrl+A")
    user.panel.grab()
    user.press("Down", "Ctrl+Space", "Alt+Up", "Ctrl+Del")
    user.controller.undo()
    user.click_header(user.table.horizontalHeader(), 0)
    user.click_header(user.table.horizontalHeader(), 1, CONTROL)
    user.panel.grab()
    assert len(user.table.selected_rows()) == 50_000
    assert 0 < len(asked) < 10_000
