import sys

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from regdesk.project.examples import EXAMPLES
from regdesk.report.registry import TABS
from regdesk.resources import RESOURCES
from tests.gui.user import actions_in, wait_until

BIRTHS = pd.read_csv(RESOURCES / "examples" / "birthwt.csv")
AWKWARD = ["age<65", "R&D", "=1+1", "#x_1 $", "年龄"]


def pdf_text(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_from_a_workbook_to_a_report(user, tmp_path):
    BIRTHS.to_excel(tmp_path / "births.xlsx", index=False)
    user.open(tmp_path / "births.xlsx")
    assert user.window.windowTitle().startswith("births.xlsx")

    user.choose("Response (Y)", "bwt")
    user.add("age", "lwt", "race", "smoke", "ht", "ui")
    user.choose("Method", "Compare the methods")
    assert user.workspace.tabs.key == "selection"
    comparison = user.read("selection").lower()
    assert all(method in comparison for method in ("forward", "backward", "stepwise", "best subsets"))
    assert "189 of 189 rows used" in user.labels(user.window.statusBar())

    def adopts_lwt_and_ui(action):
        return {str(term) for term in action.edit(user.project).models[0].spec.adopted or ()} == {"lwt", "ui"}

    user.page.acted.emit(next(a for a in actions_in(user.page.section) if a.edit and adopts_lwt_and_ui(a)))
    user.read("intervals")
    user.click("Predict a case…")
    user.fill("lwt", "120")
    user.fill("ui", "1")
    user.click("OK")
    expected = smf.ols("bwt ~ lwt + ui", BIRTHS).fit().predict(pd.DataFrame({"lwt": [120], "ui": [1]}))[0]
    assert str(int(expected)) in user.read("intervals").replace(",", "")

    user.pick("File", "Export PDF")
    user.give_path(tmp_path / "births.pdf")
    user.wait()
    assert str(int(expected)) in pdf_text(tmp_path / "births.pdf").replace(",", "")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.key)
def test_each_example_opens_from_the_start_page_with_results(user, example):
    user.click(example.title)
    user.wait()
    assert example.response in user.read("summary")
    assert not user.window.isWindowModified()


def test_awkward_names_stay_text_in_every_view(user, write_csv, tmp_path):
    columns = dict(
        zip(AWKWARD, (BIRTHS[name] for name in ("age", "lwt", "race", "smoke", "bwt")), strict=True)
    )
    file = "R&D.csv" if sys.platform == "win32" else "R&D <b>.csv"
    user.open(write_csv(file, columns))
    user.choose("Response (Y)", "年龄")
    user.click("Add all")
    assert user.predictors == AWKWARD[:4]
    user.choose("Method", "Stepwise selection")
    user.select(user.terms.predictors, "age<65", "R&D")
    user.pick("Force into every model", within="Options")
    user.pick("Add the interaction: age<65:R&D", within="New term")
    assert user.command("Edit", "Undo").text().endswith("age<65:R&&D")
    for tab in TABS:
        user.read(tab)
        assert "R&D" in repr(user.page.section), tab

    user.read("intervals")
    user.click("Predict a case…")
    assert "age<65 | R&D" in user.labels()
    user.click("OK")
    user.wait()
    user.pick("File", "Export PDF")
    user.give_path(tmp_path / "report.pdf")
    user.wait()
    assert all(name in pdf_text(tmp_path / "report.pdf") for name in AWKWARD[:4])


def test_cells_pasted_on_the_start_page_become_the_table(user):
    QApplication.clipboard().setText("x\ty\n1\t3.1\n2\t4.9\n3\t7.2\n4\t8.8\n")
    user.click("Paste data")
    user.wait()
    user.choose("Response (Y)", "y")
    user.add("x")
    assert "1.94" in user.read("coefficients")
    assert user.window.isWindowModified()


def test_a_file_of_new_cases_is_predicted_and_can_be_removed(user, write_csv):
    user.open_example("Stopping distance")
    user.read("intervals")
    user.click("Predict a file…")
    user.give_path(write_csv("new.csv", {"speed": [21, 10]}))
    assert "65.00" in user.read("intervals")  # −17.579 + 3.9324 × 21
    user.pick("The file of cases", within="Remove")
    assert "65.00" not in user.read("intervals")


def test_a_coefficient_is_tested_against_a_typed_value(user):
    user.open_example("Stopping distance")
    user.read("coefficients")
    user.enter("against the value", "3")
    assert "2.244" in user.read("coefficients")  # (3.9324 − 3) / 0.4155


def test_the_line_follows_the_chosen_column_and_the_held_values(user):
    user.open_example("Cement")
    user.read("intervals")
    user.choose("Line along", "x2")
    user.wait()
    user.click("Hold others…")
    user.fill("x1", "seven")
    user.click("OK")
    assert "Type a number for “x1”" in user.labels()
    user.fill("x1", "7.25")
    user.click("OK")
    assert user.project.models[-1].queries.along == "x2"
    user.wait()
    assert "7.25" in str(user.page.section.blocks[0].note)


def test_chosen_rows_are_selected_in_the_table_and_can_be_excluded_undoably(user):
    user.open_example("Stopping distance")
    user.read("residuals")
    user.page.rows_chosen.emit((48,))
    assert {index.row() for index in user.workspace.data.table.selectedIndexes()} == {48}
    user.page.exclude_requested.emit((48,))
    user.wait()
    assert "49 of 50 rows used" in user.labels(user.window.statusBar())
    user.pick("Edit", "Undo")
    user.wait()
    assert user.results.analysis.fit.n == 50


def test_another_language_keeps_the_work_and_reaches_qts_own_buttons(user):
    user.open_example("Cement")
    user.select(user.terms.predictors, "x3")
    user.click("Remove from the predictors")
    user.read("anova")
    user.pick("View", "Language", "简体中文")
    user.wait()
    assert QApplication.translate("QPlatformTheme", "Cancel") == "取消"
    assert (user.predictors, user.page.section.key) == (["x1", "x2", "x4"], "anova")
    user.window.controller.undo()
    assert user.predictors == ["x1", "x2", "x3", "x4"]


def test_a_model_is_built_with_the_keyboard_alone(user):
    user.open(RESOURCES / "examples" / "cement.csv")
    user.window.activateWindow()
    wait_until(user.terms.variables.hasFocus)
    QTest.keyClick(user.window, "r", Qt.KeyboardModifier.AltModifier)
    QTest.keyClick(QApplication.focusWidget(), "y")
    QTest.keyClick(user.window, "l", Qt.KeyboardModifier.AltModifier)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
    assert (str(user.project.models[-1].spec.response), user.predictors) == ("y", ["x1", "x2"])
    QTest.keyClick(user.window, "p", Qt.KeyboardModifier.AltModifier)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Delete)
    assert user.predictors == ["x2"]


def test_every_control_that_takes_focus_has_a_name(user):
    user.open_example("Birth weight")
    user.choose("Method", "Compare the methods")
    user.click("More options")
    for tab in TABS:
        user.read(tab)
        for widget in user.window.findChildren(QWidget):
            if (
                widget.isVisible()
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not widget.focusProxy()
            ):
                named = widget.accessibleName() or (widget.inherits("QAbstractButton") and widget.text())
                assert named or widget.inherits("QHeaderView"), (tab, widget, widget.parent())
