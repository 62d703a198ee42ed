"""What stands where in the window, and when."""

from itertools import combinations

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QSplitter, QToolBar

from regdesk.data.units import with_label
from regdesk.document.blocks import Callout, Equation, Tone
from regdesk.document.figure import Figure
from regdesk.gui.model_panel.lists import Entry, fitted_texts
from regdesk.gui.results_view.page.blocks import CalloutBlock
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.shell.start_page import StartPage
from regdesk.project.edits.data_edits import with_columns
from regdesk.project.terms import Term
from tests.gui.user import wait_until


def titles(bar):
    return [bar.tabText(place) for place in range(bar.count())]


def is_shown(user, name):
    try:
        return bool(user.find(name))
    except AssertionError:
        return False


def entries(view):
    return {str(entry.term): entry for entry in view.model().entries}


def test_the_study_has_tabs_of_its_own_and_the_model_keeps_its_place(user):
    user.open_example("Cement")
    tabs = user.workspace.tabs
    assert titles(tabs.study_bar) == ["Describe", "Model", "Manuscript"]
    assert titles(tabs.bar)[1:] == ["ANOVA", "Coefficients", "Intervals", "Residuals", "Selection", "Effects"]
    user.click_tab("Results", "ANOVA")
    user.click_tab("Study", "Manuscript")
    assert (user.page.section.key, tabs.bar.isVisible()) == ("manuscript", False)
    user.click_tab("Study", "Model")
    assert (user.page.section.key, tabs.bar.isVisible()) == ("anova", True)
    user.click("Add a model")
    user.click_tab("Study", "Compare models")
    user.pick("Edit", "Undo")
    assert tabs.key == "anova"


def test_each_control_of_the_outcome_appears_when_it_applies(user):
    def controls():
        return [name for name in ("Kind of outcome", "Transform", "Status", "Event") if is_shown(user, name)]

    user.open_example("Lung cancer")
    assert controls() == ["Kind of outcome", "Status", "Event"]
    user.choose("Kind of outcome", "Continuous (linear)")
    assert controls() == ["Kind of outcome", "Transform"]
    user.choose("Transform", "Logarithm")
    assert user.project.models[0].spec.response == Term.of("time", "log")
    assert user.find("Kind of outcome", QComboBox).currentText() == "Continuous (linear)"
    user.choose("Response (Y)", "Choose…")
    assert controls() == []


def test_the_findings_are_counted_on_their_tab_from_any_other(user):
    user.open_example("Swiss")
    warnings = [b for b in user.page.section.blocks if isinstance(b, Callout) and b.tone is Tone.WARNING]
    assert titles(user.workspace.tabs.bar)[0].startswith(f"Summary ({len(warnings)} finding")
    user.click_tab("Results", "ANOVA")
    user.select(user.terms.predictors, *user.predictors[1:])
    user.click("Remove from the predictors")
    user.wait()
    assert titles(user.workspace.tabs.bar)[0] == "Summary"
    user.pick("Edit", "Undo")
    user.wait()
    assert titles(user.workspace.tabs.bar)[0].startswith(f"Summary ({len(warnings)} finding")


def test_the_list_shows_what_a_selection_dropped(user):
    def dropped():
        user.wait()
        return {name: entry.note for name, entry in entries(user.terms.predictors).items() if entry.dropped}

    user.open_example("Birth weight")
    assert dropped() == dict.fromkeys(["age", "ptl", "ftv"], "dropped")
    user.choose("Method", "Enter all predictors")
    assert dropped() == {}


def test_both_lists_show_a_label_under_its_name(user):
    user.open_example("Cement")
    user.window.controller.apply(
        "", lambda p: with_columns(p, with_label(p.data["x2"], "Tricalcium silicate"))
    )
    for view in (user.terms.variables, user.terms.predictors):
        assert entries(view)["x2"].label == "Tricalcium silicate"
        row = list(entries(view)).index("x2")
        plain, labelled = (view.visualRect(view.model().index(each, 0)).height() for each in (row - 1, row))
        assert labelled == plain + view.fontMetrics().height()


def test_a_long_name_gives_way_to_its_mark(user):
    metrics = user.window.fontMetrics()
    width = metrics.horizontalAdvance("0" * 18)
    name, note = fitted_texts(
        Entry(Term.of("systolic_pressure_at_admission"), "term", "exposure"), metrics, width
    )
    assert note == "exposure"
    assert name.startswith("sy")
    assert metrics.horizontalAdvance(name + note) <= width


def test_the_data_fold_away_stay_so_and_open_for_a_chosen_row(launch):
    first = launch()
    first.open_example("Swiss")
    height = first.page.height()
    first.click("Data table")
    wait_until(lambda: first.page.height() > height + 100)
    first.click("Data table")
    wait_until(lambda: first.page.height() == height)
    first.pick("View", "Show or hide the data")
    wait_until(first.window.close)

    user = launch()
    user.open_example("Swiss")
    assert not user.workspace.data.isVisible()
    user.page.rows_chosen.emit((4,))
    wait_until(lambda: user.workspace.data.height() > 100)
    assert user.workspace.data.isVisible()
    assert [index.row() for index in user.workspace.data.table.selectionModel().selectedRows()] == [4]


def test_folded_data_open_for_typing_and_for_their_commands(user):
    user.open_example("Cement")
    user.click("Data table")
    user.pick("Data", "Find")
    assert user.workspace.data.isVisible()
    user.open_example("Swiss")
    assert not user.workspace.data.isVisible()
    user.pick("File", "New table")
    user.wait()
    assert user.workspace.data.isVisible()


def clipped(bar):
    """Its controls that are squeezed, or that reach past its edge."""
    kinds = QAbstractButton, QComboBox, QLabel, QLineEdit
    controls = [each for kind in kinds for each in bar.findChildren(kind) if each.isVisible()]
    return [
        each.accessibleName() or each.text()
        for each in controls
        if each.width() < min(each.sizeHint().width(), each.maximumWidth())
        or not bar.rect().contains(QRect(each.mapTo(bar, QPoint()), each.size()))
    ]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("example", ["Birth weight", "Low birth weight", "Lung cancer"])
def test_no_toolbar_clips_at_800_pixels(user, example, language):
    user.open_example(example)
    user.click("Add a model")
    user.window.set_language(language)
    user.window.resize(800, 600)
    tabs = user.workspace.tabs
    for key in (*tabs.bar.titles, *tabs.study_bar.titles):
        user.read(key)
        assert user.window.width() == 800
        for bar in (*tabs.findChildren(TabToolbar), *user.window.findChildren(QToolBar)):
            assert not clipped(bar), key
    assert tabs.study_bar.width() >= tabs.study_bar.sizeHint().width()


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_the_bar_for_stray_cells_keeps_its_message_at_800_pixels(user, write_csv, language):
    user.open(write_csv("strays.csv", {"x": range(20), "y": [*range(19), "<0.5"]}))
    user.window.set_language(language)
    user.window.resize(800, 600)
    user.workspace.data.show_cell("y", 19)
    bar = user.workspace.data.stray_bar
    wait_until(lambda: bar.label.width() > 300 and not clipped(bar), seconds=10)
    assert user.window.width() == 800


def test_another_project_clears_the_word_of_an_export(user, tmp_path):
    user.open_example("Stopping distance")
    user.pick("File", "Export PDF")
    user.give_path(tmp_path / "a.pdf")
    wait_until(lambda: "Exported" in user.window.statusBar().currentMessage())
    user.open_example("Cement")
    assert user.window.statusBar().currentMessage() == ""
    assert not is_shown(user, "Open the report")


def test_a_student_goes_from_the_start_page_to_the_pdf_in_four_clicks(user, tmp_path):
    user.click("Type in data")
    user.wait()
    for x, y in zip(range(100, 200, 10), [45, 51, 54, 61, 66, 70, 74, 78, 85, 89], strict=True):
        for value, key in ((x, Qt.Key.Key_Tab), (y, Qt.Key.Key_Return)):
            for digit in str(value):
                QTest.keyClick(QApplication.focusWidget(), digit)
            QTest.keyClick(QApplication.focusWidget(), key)
            user.wait()
    x, y = user.project.data.by_name
    user.click(f"Predict {y} from {x}")
    assert "0.483" in user.read("summary")  # 3985 / 8250
    assert [type(block) for block in user.page.section.blocks[:2]] == [Equation, Figure]
    assert not is_shown(user, "Method")
    assert titles(user.workspace.tabs.bar) == ["Summary", "ANOVA", "Coefficients", "Intervals", "Residuals"]
    user.click("Export PDF")
    user.give_path(tmp_path / "exercise.pdf")
    user.wait()
    pages = PdfReader(tmp_path / "exercise.pdf").pages
    assert len(pages) <= 3
    assert "Worked calculation" in "".join(page.extract_text() for page in pages)


def test_the_report_dialog_offers_the_exercise_and_keeps_only_a_change(user, tmp_path):
    def export(name):
        user.click("Export…")
        user.give_path(tmp_path / name)
        user.wait()
        return "".join(page.extract_text() for page in PdfReader(tmp_path / name).pages)

    user.open_example("Stopping distance")
    user.pick("File", "Report")
    assert user.dialog.contents.currentText() == "Exercise"
    assert not user.dialog.sections.isVisible()
    assert "Statistical methods" not in export("a.pdf")
    assert not user.window.controller.modified
    user.pick("File", "Report")
    user.dialog.contents.setCurrentText("Manuscript only")
    assert user.dialog.sections.isVisible()
    assert "Statistical methods" in export("b.pdf")
    user.pick("File", "Report")
    assert user.dialog.contents.currentText() == "Manuscript only"


@pytest.mark.parametrize(("example", "offered"), [("Cement", True), ("Lung cancer", False)])
def test_any_linear_model_may_be_reported_as_an_exercise(user, example, offered):
    user.open_example(example)
    user.pick("File", "Report")
    assert user.dialog.contents.currentText() == "Manuscript and appendix"
    assert (user.dialog.contents.findText("Exercise") >= 0) is offered


def test_selection_appears_with_the_second_predictor(user):
    user.open_example("Cement")
    user.select(user.terms.predictors, "x2", "x3", "x4")
    user.click("Remove from the predictors")
    assert not is_shown(user, "Method")
    assert "Selection" not in titles(user.workspace.tabs.bar)
    user.add("x2")
    assert is_shown(user, "Method")
    assert "Selection" in titles(user.workspace.tabs.bar)


def test_a_workspace_built_ahead_takes_the_language_and_keeps_the_panes(launch, qtbot):
    first = launch()
    first.open_example("Cement")
    first.workspace.findChild(QSplitter).moveSplitter(520, 1)
    sizes = first.workspace.model_panel.size(), first.workspace.tabs.size()
    wait_until(first.window.close)

    user = launch()
    user.window.set_language("zh_CN")
    with qtbot.waitSignal(user.window.opener.warmed, timeout=60_000):
        user.window.opener.warm_up()
    assert user.workspace is None
    user.window.set_language("en")
    user.open_example("Cement")
    assert (user.workspace.model_panel.size(), user.workspace.tabs.size()) == sizes
    assert sizes[0].width() == 520
    assert "Coefficients" in titles(user.workspace.tabs.bar)


def test_a_role_shrinks_to_a_mark_where_the_name_needs_the_room(user):
    user.open_example("Cement")
    entry, metrics = entries(user.terms.variables)["y"], user.window.fontMetrics()
    assert fitted_texts(entry, metrics, 200) == ("y", "response")
    assert fitted_texts(entry, metrics, metrics.horizontalAdvance("response")) == ("y", "Y")


def test_the_aim_and_the_method_keep_to_one_column(user):
    def lefts(*names):
        user.wait()
        return {user.find(name).mapTo(user.window, QPoint()).x() for name in names}

    user.open_example("Cement")
    column = lefts("Method")
    assert lefts("Explain") == column
    user.choose("Method", "Backward elimination")
    user.click("Predict (nomogram)")
    assert lefts("Explain", "Validate by", "Method", "Remove if P >") == column


def test_a_menu_lists_the_tabs_where_they_do_not_fit(user):
    user.open_example("Lung cancer")
    assert not is_shown(user, "All tabs")
    user.window.resize(800, 600)
    user.wait()
    user.click("All tabs")
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == titles(user.workspace.tabs.bar)
    menu.actions()[-1].trigger()
    menu.close()
    assert user.workspace.tabs.key == "effects"


def test_the_answers_to_a_question_stay_inside_its_card(user, write_csv):
    user.open(write_csv("a.csv", {"x": range(30), "y": ["apple", "banana", "cherry"] * 10}))
    user.choose("Response (Y)", "y")
    user.add("x")
    for width in range(1000, 1366, 30):
        user.window.resize(width, 700)
        user.read("summary")
        card = user.page.widget().findChild(CalloutBlock)
        room = card.rect().marginsRemoved(card.layout().contentsMargins())
        places = [each.geometry() for each in card.findChildren(QAbstractButton)]
        assert len(places) == 4
        assert all(map(room.contains, places))
        assert not any(one.intersects(other) for one, other in combinations(places, 2))


def test_the_cursor_stays_in_sight_when_the_first_results_shrink_the_table(user, write_csv):
    user.open(write_csv("a.csv", {"x": range(14), "y": [x * x for x in range(14)]}))
    user.workspace.data.show_cell("y", 12)
    table = user.workspace.data.table
    height = table.height()
    user.click("Predict y from x")
    user.wait()
    assert table.height() < height / 2
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))


def test_showing_a_row_leaves_the_same_columns_in_sight(user):
    user.open_example("Liver disease")
    data = user.workspace.data
    data.show_cell(user.project.data.columns[6].name, 0)
    across = data.table.horizontalScrollBar().value()
    data.show_rows([200])
    assert data.table.horizontalScrollBar().value() == across


def test_an_exported_report_can_be_opened_until_the_next_edit(user, tmp_path):
    user.open_example("Stopping distance")
    user.pick("File", "Export PDF")
    user.give_path(tmp_path / "a.pdf")
    user.wait()
    user.window.statusBar().clearMessage()
    assert is_shown(user, "Open the report")
    user.choose("Transform", "Logarithm")
    assert not is_shown(user, "Open the report")


def test_the_start_page_needs_no_scrolling_on_a_laptop(user):
    user.wait()
    assert not user.window.findChild(StartPage).verticalScrollBar().isVisible()


def test_a_narrow_window_keeps_most_of_its_width_for_the_results(user):
    user.open_example("Cement")
    panel = user.workspace.model_panel
    usual = panel.width()
    user.window.resize(800, 600)
    user.wait()
    assert panel.width() < user.workspace.tabs.width()
    user.window.resize(1366, 700)
    user.wait()
    assert panel.width() == usual
