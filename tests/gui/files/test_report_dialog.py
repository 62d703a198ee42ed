import threading
from dataclasses import replace

import docx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from regdesk.document.blocks import Document, Section
from regdesk.errors import InputError
from regdesk.gui.files.report_dialog.dialog import ReportDialog
from regdesk.gui.files.report_dialog.report_job import ReportJob
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.gui.widgets import dialogs
from regdesk.project.reports import ReportSpec
from tests import specimens

SECTIONS = {"summary": "Summary", "correlation": "Correlation"}
PATIENCE = 60_000


def build(report):
    document = specimens.document(paper=report.paper)
    return replace(
        document, sections=tuple(each for each in document.sections if each.key not in report.omitted)
    )


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert threads_ended(60)


@pytest.fixture
def dialog(qtbot, tmp_path):
    dialog = ReportDialog(None, ReportSpec(author="Li"), SECTIONS, build, tmp_path / "birth.weight.pdf")
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


def test_the_preview_follows_the_sections_and_the_paper(qtbot, dialog):
    qtbot.waitUntil(lambda: len(dialog.preview.pages.images) > 3, timeout=PATIENCE)
    dialog.sections.item(1).setCheckState(Qt.CheckState.Unchecked)
    dialog.paper.setCurrentText("US Letter")
    qtbot.waitUntil(lambda: dialog.preview.status.text() == "2 pages as a PDF", timeout=PATIENCE)
    first = QImage.fromData(dialog.preview.pages.images[0])
    assert first.height() / first.width() == pytest.approx(11 / 8.5, abs=0.01)


def test_accepting_gives_the_options_and_a_file_of_the_chosen_format(qtbot, dialog, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_target", lambda *given: given[-1](given[2]))
    qtbot.keyClicks(dialog.title, "R&D ")
    dialog.language.setCurrentText("简体中文")
    dialog.decimals.setValue(2)
    dialog.format.setCurrentText("Word (.docx)")
    with qtbot.waitSignal(dialog.accepted):
        qtbot.keyClick(dialog.title, Qt.Key.Key_Return)
    assert dialog.report == ReportSpec("R&D", "Li", decimals=2, language="zh_CN")
    assert dialog.path.name == "birth.weight.docx"


def test_a_report_of_no_sections_cannot_be_exported(dialog):
    for row in range(2):
        dialog.sections.item(row).setCheckState(Qt.CheckState.Unchecked)
    assert not dialog.export.isEnabled()


def test_the_exporter_builds_off_the_gui_thread_and_stays_busy_until_the_file_is_whole(qtbot, tmp_path):
    exporter, threads, states = ReportJob(None), [], []
    exporter.changed.connect(lambda: states.append((exporter.busy, (tmp_path / "a.docx").exists())))

    def build_noting_thread():
        threads.append(threading.current_thread())
        return specimens.document()

    with qtbot.waitSignal(exporter.finished, timeout=PATIENCE) as finished:
        exporter.export(build_noting_thread, tmp_path / "a.docx")
    assert threads != [threading.main_thread()] and (False, False) not in states and not exporter.busy
    assert len(docx.Document(finished.args[0]).inline_shapes) == 4


@pytest.mark.parametrize(
    ("title", "name", "cause"), [("\U0005fff0", "a.pdf", "No font"), ("", "no/a.pdf", "folder")]
)
def test_a_failure_names_its_cause(qtbot, tmp_path, title, name, cause):
    exporter = ReportJob(None)
    with qtbot.waitSignal(exporter.failed, timeout=PATIENCE) as failed:
        exporter.export(lambda: Document(title, ()), tmp_path / name)
    assert isinstance(failed.args[0], InputError) and cause in str(failed.args[0]) and not exporter.busy


def test_cancelling_while_figures_are_drawn_writes_nothing(qtbot, tmp_path):
    exporter = ReportJob(None)
    exporter.changed.connect(lambda: exporter.busy and exporter.progress > 0.2 and exporter.cancel())
    section = Section("key", "Plots", (specimens.line_with_bands(), specimens.small_multiples()))
    with qtbot.assertNotEmitted(exporter.finished):
        exporter.export(lambda: Document("Title", (section,)), tmp_path / "a.pdf")
        qtbot.waitUntil(lambda: not exporter.busy, timeout=PATIENCE)
    assert threads_ended(60) and list(tmp_path.iterdir()) == []
