"""New variables, inclusion criteria and case counts in the real window."""

import pytest
from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QSpinBox

from regdesk.data.dataset import Kind
from regdesk.data.formulas.functions import FUNCTIONS
from regdesk.gui.data_panel import commands
from regdesk.gui.preparation.variable_dialog import FORMS, new_variable
from regdesk.gui.shell import appearance
from regdesk.project.edits import data_edits
from regdesk.project.edits.formula_edits import set_rules
from tests.gui.test_chinese import english_on
from tests.gui.user import LEFT, wait_until

UNITS = ("BMI", "kg", "lb", "cm", "in")
WARD = {
    "年龄": [17, 45, 60, "", 72, 30],
    "体重(斤)": [100, 120, 162, 140, 128, 150],
    "height (m)": [1.6, 2, 1.8, 1.75, 1.6, 1.5],
    "R&D": ["low", "mid", "high", "low", "", "mid"],
    "q1": [1, 2, 3, 4, 5, 3],
    "age<65": [5, 4, 2, 2, 1, 0],
    "in": ["2024-01-01"] * 6,
    "out": ["2024-01-31", "2024-03-01", "", "2024-01-02", "2023-12-31", "2025-01-01"],
}


@pytest.fixture
def user(user, write_csv):
    user.open(write_csv("ward.csv", WARD))
    return user


def start(user, form):
    user.click("New variable…")
    user.click_item(user.dialog.forms, form)
    return user.dialog


def finish(user):
    """The last column's name and cells."""
    user.click("OK")
    wait_until(lambda: not user.dialog)
    column = user.project.data.columns[-1]
    return column.name, [column.cell(row) for row in range(len(column))]


def compute(user, name, formula):
    start(user, "Formula").field.display(formula)
    user.fill("Name", name)
    user.settled_dialog()
    return finish(user)


def status(user, text):
    wait_until(lambda: text in user.labels(user.window.statusBar()), 10)


def counted(user):
    table = user.settled_dialog().table
    return [[table.item(row, position).text() for position in range(4)] for row in range(table.rowCount())]


def test_a_formula_is_clicked_together_previewed_and_undone_in_one_step(user):
    before, dialog = user.project, start(user, "Formula")
    user.click_item(dialog.page.functions, "log(a)")
    user.click_item(dialog.page.names, "age<65")
    for key in ")×10":
        user.click(key)
    assert user.settled_dialog().field.formula == "log([age<65]) * 10"
    assert "undefined in 1 row" in dialog.message.text()
    assert [dialog.preview.table.item(row, 1).text() for row in (0, 5)] == ["16.0944", "—"]
    assert finish(user)[0] == "New variable"
    user.pick("Edit", "Undo")
    assert user.project is before


def test_a_fault_is_marked_at_its_place(user):
    dialog = start(user, "Formula")
    dialog.field.display('if([R&D] = "low", "😀", q9)')
    assert not user.settled_dialog().ok.isEnabled()
    marks = dialog.field.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["q9"]
    assert "no column named “q9”" in dialog.message.text()


def test_one_call_opens_on_the_quartiles_of_a_column(user):
    new_variable(user.window, user.workspace.editor, "groups", "体重(斤)")
    assert finish(user) == ("体重 quartile", ["Q1", "Q2", "Q4", "Q3", "Q2", "Q3"])


def test_cut_points_are_clicked_on_the_histogram(user):
    histogram = start(user, "Groups or quartiles").page.histogram
    for value in (45, 30, 60, 30):
        user.settled_dialog()
        QTest.mouseClick(histogram, LEFT, pos=QPoint(round(histogram.place(value)), 20))
    assert user.settled_dialog().preview.histogram.levels == (("<45", 2), ("45–<60", 1), ("≥60", 2))
    assert finish(user) == ("年龄 group", ["<45", "45–<60", "≥60", "", "≥60", "<45"])


def test_levels_are_merged(user):
    table = start(user, "Recode or merge values").page.table
    user.click_item(table, "mid")
    user.click_item(table, "high")
    user.click("Merge the selected values")
    name, cells = finish(user)
    assert (name, cells[0], cells[4]) == ("R&D recoded", "low", "")
    assert cells[1] == cells[2] in ("mid / high", "high / mid")


def test_named_codes_keep_their_names_when_one_is_made_missing(user):
    def named(project):
        return data_edits.set_labels(
            data_edits.set_kind(project, "q1", Kind.FACTOR), "q1", {"1": "a", "5": "e"}
        )

    user.window.controller.apply("", named)
    new_variable(user.window, user.window.controller, "recode", "q1")
    user.choose("New value of e", "(missing)")
    name, _cells = finish(user)
    column = user.project.data[name]
    assert (column.kind, column.factor.levels) == (Kind.FACTOR, ("a", "2", "3", "4"))


def test_a_total_reverses_items_on_the_stated_scale(user):
    table = start(user, "Total or average of items").page.table
    user.click_item(table, "q1")
    user.click_item(table, "age<65", column=1)
    assert user.settled_dialog().field.formula == "sum(q1, 5 - [age<65])"
    user.find("Highest answer", QSpinBox).stepUp()
    assert finish(user) == ("Total score", ["2", "4", "7", "8", "10", "9"])


def test_days_between_dates_point_out_an_end_before_the_start(user):
    start(user, "Time between dates")
    assert "end before they begin: 1" in user.settled_dialog().message.text()
    assert finish(user) == ("Days", ["30", "60", "", "1", "-1", "366"])


def test_bmi_takes_its_units_from_the_headers(user):
    start(user, "Body mass index")
    finish(user)
    assert user.project.data["BMI"].values[1:3] == pytest.approx([15, 25])


def test_standardizing_and_a_yes_or_no(user):
    start(user, "Standardize")
    user.choose("Variable", "q1")
    assert float(finish(user)[1][4]) == pytest.approx(2 / 2**0.5)
    start(user, "Yes or no, by a condition")
    user.choose("Value", "60")
    assert finish(user) == ("年龄 ≥ 60", ["0", "0", "1", "", "1", "0"])


def test_a_computed_column_is_marked_and_read_only_until_its_values_are_kept(user):
    compute(user, "inverse", "1 / [age<65]")
    panel = user.workspace.data
    panel.show_cell("inverse", 0)
    index = panel.table.currentIndex()
    assert not index.flags() & Qt.ItemFlag.ItemIsEditable
    assert "ƒ = 1 / age&lt;65" in index.data(Qt.ItemDataRole.ToolTipRole)
    wait_until(lambda: "undefined in 1 row" in panel.side.figures.text())
    user.pick("Data", "Edit formula")
    user.dialog.field.display("q1 * 2")
    assert finish(user) == ("inverse", ["2", "4", "6", "8", "10", "6"])
    panel.table.doubleClicked.emit(index)
    user.click("Keep the values")
    assert index.flags() & Qt.ItemFlag.ItemIsEditable
    assert (user.project.data.formulas, index.data()) == ({}, "2")


@pytest.mark.parametrize("quick", [0, 1000])
def test_a_computed_cell_follows_a_typed_one_on_either_thread(user, monkeypatch, quick):
    monkeypatch.setattr(commands, "_QUICK_COMPUTED_CELLS", quick)
    compute(user, "twice", "q1 * 2")
    QTest.keyClick(user.type_cell("q1", 0, "21"), Qt.Key.Key_Return)
    user.wait()
    assert user.project.data["twice"].cell(0) == "42"


def test_deleting_a_needed_column_asks_first(user):
    compute(user, "twice", "q1 * 2")
    user.workspace.data.show_cell("q1", 0)
    for answer, kept in (("Cancel", True), ("Delete", False)):
        user.pick("Edit", "Delete columns")
        assert "lose their formulas: twice" in user.labels()
        user.answer(answer)
        assert ("q1" in user.project.data) is kept
    assert user.project.data["twice"].cell(1) == "4"


def test_an_equals_sign_offers_a_formula_for_a_blank_column_or_stays_text(user):
    user.window.controller.apply("", lambda project: data_edits.insert_column(project, 8))
    QTest.keyClick(user.type_cell("Column 9", 0, "=q1+1"), Qt.Key.Key_Return)
    user.answer("New variable…")
    assert finish(user) == ("Column 9", ["2", "3", "4", "5", "6", "4"])
    QTest.keyClick(user.type_cell("R&D", 0, "=1+1"), Qt.Key.Key_Return)
    user.answer("Keep as text")
    assert user.project.data["R&D"].cell(0) == "=1+1"


def test_criteria_are_built_counted_shown_and_exported(user, tmp_path):
    user.pick("Data", "Inclusion criteria")
    user.choose("Value", "30")
    user.click("Add criterion")
    user.choose("Column", "R&D")
    user.choose("Comparison", "is not")
    user.pick("high", within="Value")
    assert counted(user) == [["年龄 ≥ 30", "4", "1", "1"], ['R&D ≠ "high"', "2", "1", "1"]]
    user.click("Move up")
    assert [row[1] for row in counted(user)] == ["4", "2"]
    finish(user)
    status(user, '2 of 6 rows: R&D ≠ "high", 年龄 ≥ 30')
    panel = user.workspace.data
    wait_until(lambda: panel.model.why_out(0) and "n = 2, 0 missing, 4 excluded" in panel.side.figures.text())
    assert "Not known to meet 年龄 ≥ 30" in panel.model.index(3, 1).data(Qt.ItemDataRole.ToolTipRole)
    user.pick("File", "Export data")
    user.give_path(tmp_path / "out.csv")
    user.wait()
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[-2:] for line in lines[:3]] == [
        ["Excluded", "Reason"],
        ["1", "Does not meet 年龄 ≥ 30"],
        ["0", ""],
    ]


def test_marking_the_rows_leaves_alone_a_cell_that_is_being_typed(user):
    user.window.controller.apply("", lambda project: set_rules(project, ["q1 > 1"]))
    editor = user.type_cell("q1", 0, "12")
    wait_until(lambda: user.workspace.data.model.why_out(0))
    assert editor.text() == "12"


def test_several_levels_and_a_date_are_joined_in_brackets(user):
    user.workspace.data.show_cell("R&D", 0)
    user.pick("Data", "Inclusion criteria")
    for level in ("low", "high"):
        user.pick(level, within="Value")
    user.click("And / or…")
    clause = user.dialog.builder.clauses[1]
    for box, item in ((clause.column, "out"), (clause.relation, "<")):
        box.setCurrentText(item)
        box.activated.emit(0)
    clause.date.setDate(QDate(2024, 1, 31))
    assert counted(user) == [['(R&D = "low" or R&D = "high") and out < "2024-01-31"', "1", "3", "2"]]


def test_a_models_own_criterion_joins_clauses_and_can_be_removed(user):
    user.pick("Data", "Inclusion criteria")
    user.choose("Criteria for", "Model 1 only")
    user.choose("Comparison", "is missing")
    user.click("And / or…")
    user.dialog.builder.clauses[1].findChildren(QComboBox)[2].setEditText("60")
    user.choose("How the conditions are joined", "Any one of these will do")
    finish(user)
    assert (user.project.rules, user.project.models[0].spec.rules) == ((), ("missing(年龄) or 年龄 >= 60",))
    status(user, "3 of 6 rows")
    user.click("Included: missing(年龄) or 年龄 ≥ 60")
    user.click_item(user.dialog.table, "missing(年龄) or 年龄 ≥ 60")
    user.click("Remove")
    finish(user)
    assert not user.project.models[0].spec.rules


def test_case_counts_are_set_shown_faulted_and_unset(user):
    user.choose("Response (Y)", "体重(斤)")
    user.add("height (m)")
    user.pick("Data", "Case counts")
    user.choose("Column of counts", "height (m)")
    assert not user.settled_dialog().ok.isEnabled()
    user.choose("Column of counts", "q1")
    finish(user)
    status(user, "18 of 18 cases, counted by q1")
    QTest.keyClick(user.type_cell("q1", 0, "1.5"), Qt.Key.Key_Return)
    assert "Counts must be whole numbers" in user.problem()
    user.click("Cases counted by q1")
    user.choose("Column of counts", "None: each row is one case")
    finish(user)
    status(user, "6 of 6 rows used")


def test_every_form_is_in_chinese(launch):
    appearance.apply_language("zh_CN")
    user = launch()
    user.pick("文件", "打开示例", "出生体重")
    user.wait()
    for form in FORMS:
        new_variable(user.window, user.window.controller, form)
        assert english_on(user.settled_dialog(), user).keys() <= {*FUNCTIONS, *UNITS}, form
        user.dialog.reject()


def test_items_are_ticked_by_their_boxes_as_by_their_names(user):
    table = start(user, "Total or average of items").page.table

    def click_box(row):
        cell = table.visualItemRect(table.item(row, 0))
        QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(cell.left() + 10, cell.center().y()))

    click_box(0)
    user.click_item(table, "q1")
    user.click_item(table, "age<65")
    click_box(0)
    assert user.settled_dialog().field.formula == "sum(q1, [age<65])"


def test_cut_points_do_not_start_from_the_quartiles(user):
    histogram = start(user, "Groups or quartiles").page.histogram
    user.settled_dialog()
    user.choose("Groups", "At cut points")
    QTest.mouseClick(histogram, LEFT, pos=QPoint(round(histogram.place(50)), 20))
    assert user.settled_dialog().field.formula == "cut(年龄, 50)"
    user.fill("Cut points", "1,095")
    assert "Write 1095, not 1,095" in user.settled_dialog().message.text()


def test_forms_start_on_a_measurement_and_offer_limits_that_nobody_has(user, write_csv):
    user.open(write_csv("ids.csv", {"住院号": range(30), "sex": [0, 1] * 15, "age": range(15, 75, 2)}))
    user.pick("Data", "New variable")
    user.click_item(user.dialog.forms, "Standardize")
    assert user.settled_dialog().field.formula == "z(age)"
    user.dialog.reject()
    user.pick("Data", "Inclusion criteria")
    assert user.find("Column", QComboBox).currentText() == "sex"
    user.choose("Column", "age")
    user.choose("Value", "18")
    assert user.settled_dialog().field.formula == "age >= 18"


def test_the_time_up_to_a_follow_up_is_named_for_it(user, write_csv):
    user.open(write_csv("dates.csv", {"in": WARD["in"], "Last follow-up": WARD["out"]}))
    start(user, "Time between dates")
    user.choose("Unit", "Months")
    assert finish(user)[0] == "Follow-up time"
    assert user.project.data.columns[-1].unit == "months"
