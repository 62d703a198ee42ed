"""The preview: the first rows of a file under options that the user can change."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from regdesk.data.notes import summary
from regdesk.data.readers.preview import FilePreview, preview
from regdesk.data.source import ReadOptions
from regdesk.errors import InputError
from regdesk.gui.files.importing.option_form import OptionForm
from regdesk.gui.files.importing.tables import SHOWN_ROWS, AsRead, AsWritten, PreviewTable
from regdesk.gui.tasks.jobs import Worker
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.i18n import _


class PreviewDialog(QDialog):
    def __init__(self, parent: QWidget | None, path: Path, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("How to read {file}").format(file=path.name))
        self._path = path
        self._latest: FilePreview | None = None
        self._worker = Worker(self)
        self.form = OptionForm(options)
        self.as_read, self.as_written = PreviewTable(), PreviewTable()
        self._tabs = QTabWidget()
        self._tabs.addTab(self.as_read, _("As it will be read"))
        self._tabs.addTab(self.as_written, _("As in the file"))
        self.message = _message_box()
        buttons = ok_and_cancel(self)
        self.confirm = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.confirm.setText(_("Read it this way"))
        column = QVBoxLayout(self)
        column.addWidget(self.form)
        column.addWidget(self._tabs, 1)
        column.addWidget(self.message)
        column.addWidget(buttons)
        self.finished.connect(self._worker.cancel)
        self.form.edited.connect(self._refresh)
        self.resize(860, 560)
        self._refresh()

    @property
    def options(self) -> ReadOptions:
        return self.form.options

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def _refresh(self) -> None:
        path, options, earlier = self._path, self.options, self._latest
        self.confirm.setEnabled(False)
        self._tabs.setEnabled(False)
        self.message.setPlainText(_("Reading…"))
        self._worker.start(lambda report: preview(path, options, report, earlier), self._show, self._fail)

    def _show(self, shown: FilePreview) -> None:
        was_readable = self._latest is None or self._latest.data is not None
        self._latest = shown
        self.form.display(shown)
        self.as_read.show_model(AsRead(shown.data) if shown.data else None)
        self.as_written.show_model(
            AsWritten(shown.grid, shown.source.options.header_row) if shown.grid else None
        )
        self._tabs.setEnabled(True)
        self._tabs.setTabVisible(1, shown.grid is not None)
        if was_readable != (shown.data is not None):
            self._tabs.setCurrentWidget(self.as_written if was_readable and shown.grid else self.as_read)
        self.confirm.setEnabled(shown.data is not None)
        if shown.problem:
            self._fail(shown.problem)
        else:
            self.message.setPlainText(_findings(shown))

    def _fail(self, problem: InputError) -> None:
        self.message.setPlainText(_("It cannot be read this way. {cause}").format(cause=problem))
        if problem.field in self.form.choices:
            self.form.choices[problem.field].setFocus()


def _message_box() -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    box.setFrameShape(QPlainTextEdit.Shape.NoFrame)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.viewport().setAutoFillBackground(False)
    box.setFixedHeight(4 * box.fontMetrics().lineSpacing() + 10)
    return box


def _findings(shown: FilePreview) -> str:
    lines = []
    if shown.source.notes:
        lines.append(_("How it was read: {notes}").format(notes=summary(shown.source.notes)))
    if shown.data and shown.data.rows > SHOWN_ROWS:
        lines.append(_("Only the first rows are shown. Totals and notes at the end are found later."))
    return "\n".join(lines)
