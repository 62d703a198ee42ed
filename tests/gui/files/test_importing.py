import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from regdesk.data.readers import read
from regdesk.data.source import ReadOptions
from regdesk.gui.files.importing.dialog import PreviewDialog
from regdesk.gui.files.importing.source_bar import SourceBar
from tests.data.readers.saved import save_workbook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.csv"


def previewed(qtbot, path):
    dialog = PreviewDialog(None, path, ReadOptions())
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.waitUntil(lambda: not dialog.busy)
    return dialog


def choose(qtbot, dialog, field, label):
    choice = dialog.form.choices[field]
    choice.setCurrentIndex(choice.findText(label))
    choice.activated.emit(choice.currentIndex())
    qtbot.waitUntil(lambda: not dialog.busy)


def first_row(dialog):
    model = dialog.as_read.model()
    return {
        model.headerData(column, Qt.Orientation.Horizontal).split("\n")[0]: model.index(0, column).data()
        for column in range(model.columnCount())
    }


def test_the_bar_is_hidden_for_a_clean_file(qtbot, path):
    path.write_text("a,b\n1,2\n")
    bar = SourceBar()
    qtbot.addWidget(bar)
    bar.show_source(read(path))
    assert bar.isHidden()


def test_the_bar_tells_what_was_inferred_and_asks_to_read_again(qtbot, path):
    path.write_text("Title\na,b\n1,2\n3,4\n合计,6\n", "utf-8")
    bar = SourceBar()
    qtbot.addWidget(bar)
    bar.resize(900, 30)
    bar.show_source(read(path))
    assert "header on row 2; 合计 row left out" in bar.findChild(QLabel).text()
    (review,) = (each for each in bar.findChildren(QPushButton) if each.isVisible())
    review.click()
    dialog = bar.findChild(PreviewDialog)
    qtbot.waitUntil(lambda: not dialog.busy)
    choose(qtbot, dialog, "header_row", "No header")
    with qtbot.waitSignal(bar.reread) as signal:
        dialog.confirm.click()
    assert signal.args[0].header_row == 0


def test_an_ambiguous_file_can_be_read_once_the_mark_is_chosen(qtbot, path):
    path.write_text("a;b\n1;2.523\n2;2.611\n")
    dialog = previewed(qtbot, path)
    assert "2.523 is ambiguous" in dialog.message.toPlainText()
    assert dialog.as_written.isVisible() and not dialog.confirm.isEnabled()
    choose(qtbot, dialog, "decimal", "Comma (1,5)")
    assert first_row(dialog) == {"a": "1", "b": "2523"}
    assert dialog.as_read.isVisible() and dialog.confirm.isEnabled()


def test_another_encoding_shows_at_once(qtbot, path):
    path.write_text("Вес,b\n1,2\n", "cp1251")
    dialog = previewed(qtbot, path)
    choose(qtbot, dialog, "encoding", "Cyrillic")
    assert first_row(dialog) == {"Вес": "1", "b": "2"}


def test_another_sheet_gets_its_own_header_row(qtbot, tmp_path):
    sheets = {"One": [["Title"], ["a", "b"], [1, 2]], "Two": [["c", "d"], [3, 4]]}
    dialog = previewed(qtbot, save_workbook(tmp_path / "a.xlsx", sheets))
    choose(qtbot, dialog, "header_row", "Row 2")
    choose(qtbot, dialog, "sheet", "Two")
    assert first_row(dialog) == {"c": "3", "d": "4"}
    assert not dialog.form.choices["separator"].isVisible()


def test_a_good_sheet_can_be_chosen_when_the_first_is_refused(qtbot, tmp_path):
    sheets = {"Far": [["a"], [1]], "Near": [["c", "d"], [3, 4]]}
    path = save_workbook(tmp_path / "a.xlsx", sheets, lambda book: book.worksheets()[0].write("XFD99999", 1))
    dialog = previewed(qtbot, path)
    choose(qtbot, dialog, "sheet", "Near")
    assert first_row(dialog) == {"c": "3", "d": "4"}


def test_only_the_first_rows_of_a_long_file_are_read(qtbot, path):
    path.write_text("a,b\n" + "1,2\n" * 1_000 + '"never closed')
    dialog = previewed(qtbot, path)
    assert dialog.as_read.model().rowCount() == 200
    assert "Only the first rows" in dialog.message.toPlainText()
