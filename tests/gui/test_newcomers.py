"""What a new user must be able to see and reach without the manual."""

import pytest
from docx import Document
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView

from tests.gui.user import wait_until

TRIAL = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8],
    "z": [3, 1, 4, 1, 5, 9, 2, 6],
    "y": [2.1, 3.9, 6.2, 7.8, 10.3, 11.9, 14.2, 15.8],
}


def painted_tabs(user):
    bar = user.workspace.tabs.bar
    return [bar.tabText(place) for place in range(bar.count()) if not bar.tabRect(place).isEmpty()]


@pytest.fixture
def trial(user, write_csv):
    user.open(write_csv("trial.csv", TRIAL))
    user.choose("Response (Y)", "y")
    user.add("x", "z")
    user.wait()
    return user


def test_the_anova_tab_returns_with_a_linear_model(user):
    user.open_example("Low birth weight")
    assert painted_tabs(user)[1:3] == ["ROC and calibration", "Coefficients"]
    user.choose("Response (Y)", "bwt")
    user.wait()
    assert painted_tabs(user)[1:3] == ["ANOVA", "Coefficients"]


def test_the_tenth_tab_has_a_shortcut(trial):
    trial.click("Add a model")
    trial.wait()
    trial.window.activateWindow()
    wait_until(trial.window.isActiveWindow)
    QTest.keyClick(trial.window, Qt.Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    assert trial.workspace.tabs.key == "manuscript"


def test_the_window_fits_a_full_hd_screen_at_200_percent(trial):
    trial.click("Add a model")
    trial.wait()
    assert trial.window.minimumSizeHint().width() <= 960


def test_dark_menus_and_tick_boxes_stand_out_from_the_page(user):
    user.pick("View", "Appearance", "Dark")
    try:
        page = QApplication.palette().base().color().lightness()
        assert QApplication.palette("QMenu").base().color().lightness() > page + 20
        assert QApplication.palette("QCheckBox").window().color().darker(140).lightness() > page + 20
    finally:
        user.pick("View", "Appearance", "Follow")
    assert QApplication.palette("QCheckBox").window() == QApplication.palette().window()


def test_one_x_and_one_y_are_offered_no_button_for_new_variables(user):
    user.open_example("Stopping distance")
    with pytest.raises(AssertionError, match="nothing on screen"):
        user.find("New variable…")
    assert user.command("Data", "New variable").isEnabled()


def test_the_exposure_is_marked_as_soon_as_it_is_chosen(trial):
    trial.read("effects")
    trial.choose("Exposure", "z")
    assert [entry.note for entry in trial.terms.predictors.model().entries] == ["", "exposure"]


def test_an_empty_cell_of_level_names_shows_an_example(trial):
    trial.pick("Data", "All variables")
    table = trial.find("All variables", QTableView)
    table.edit(table.model().index(0, table.model().titles.index("Level names")))
    assert table.findChild(QLineEdit).placeholderText() == "1=Male, 2=Female"


def test_the_manuscript_goes_to_word_from_its_tab_and_the_format_is_remembered(trial, tmp_path):
    trial.read("manuscript")
    trial.click("Export to Word…")
    trial.click("Export…")
    trial.give_path(tmp_path / "paper")
    trial.wait()
    text = " ".join(paragraph.text for paragraph in Document(tmp_path / "paper.docx").paragraphs)
    assert "Statistical methods" in text
    assert "Appendix" not in text
    assert trial.project.report.appendix is None
    trial.pick("File", "Report")
    assert trial.dialog.format.currentData() == ".docx"


def replace_data(user, path):
    user.pick("File", "Replace the data")
    user.give_path(path)
    wait_until(lambda: not user.window.opener.busy and user.dialog)
    return user.labels()


def test_a_corrected_file_takes_the_place_of_the_data(trial, write_csv):
    trial.click("Add a model")
    before = trial.project
    path = write_csv("corrected.csv", {name: values[1:] for name, values in TRIAL.items()})
    assert "from 8 to 7" in replace_data(trial, path)
    trial.answer("Cancel")
    assert trial.project is before
    replace_data(trial, path)
    trial.answer("Replace the data")
    assert "n = 7" in trial.read("summary")
    assert trial.project.models == before.models
    trial.pick("Edit", "Undo")
    assert trial.project is before


def test_a_file_without_a_column_of_the_model_replaces_nothing(trial, write_csv):
    before = trial.project
    path = write_csv("other.csv", {"x": TRIAL["x"], "y": TRIAL["y"]})
    assert "lack columns that the model uses: z" in replace_data(trial, path)
    trial.answer("Close")
    assert trial.project is before


def test_the_range_of_a_long_number_is_written_out(user, write_csv):
    user.open(write_csv("a.csv", {"record": range(2018001, 2018031), "y": range(30)}))
    user.pick("Data", "All variables")
    model = user.find("All variables", QTableView).model()
    assert model.index(0, model.titles.index("Values")).data() == "2018001 … 2018030"
