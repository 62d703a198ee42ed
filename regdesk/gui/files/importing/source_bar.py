"""The bar over the data table that says what was inferred."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from regdesk.data.dataset import Dataset
from regdesk.data.notes import describe, standing, summary
from regdesk.data.source import Source
from regdesk.gui.files.importing.dialog import PreviewDialog
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import button, tip
from regdesk.i18n import _

_MOST_IN_TIP = 25


class SourceBar(QWidget):
    reread = Signal(object)  # ReadOptions

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._source: Source | None = None
        self._text = ""
        self._label = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._review = button(
            _("Review…"), self._open_preview, _("See how the file was read, and change it.")
        )
        self._skip_hidden = button(
            _("Leave out hidden rows"), self._leave_out_hidden, _("Read only the rows that the sheet shows.")
        )
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(11, 3, 6, 3)
        row.addWidget(self._label, 1)
        row.addWidget(self._skip_hidden)
        row.addWidget(self._review)
        self.hide()

    def show_source(self, data: Dataset) -> None:
        self._source, notes = data.source, standing(data)
        self._text = _("How it was read: {notes}").format(notes=summary(notes))
        self._label.setToolTip(tip(*map(describe, notes[:_MOST_IN_TIP])))
        self._label.setAccessibleName(self._text)
        self._review.setVisible(bool(data.source.path))
        self._skip_hidden.setVisible(any(note.code == "hidden_rows" for note in notes))
        self._row.activate()
        self._fit_text()
        self.setVisible(bool(notes))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = self.palette().highlight().color()
        with QPainter(self) as painter:
            painter.fillRect(0, 0, 3, self.height(), accent)
            accent.setAlpha(30)
            painter.fillRect(self.rect(), accent)

    def _fit_text(self) -> None:
        metrics = self._label.fontMetrics()
        self._label.setText(metrics.elidedText(self._text, Qt.TextElideMode.ElideRight, self._label.width()))

    def _open_preview(self) -> None:
        if self._source:
            dialog = PreviewDialog(self, Path(self._source.path), self._source.options)
            dialog.accepted.connect(lambda: self.reread.emit(dialog.options))
            dialogs.show(dialog)

    def _leave_out_hidden(self) -> None:
        if self._source:
            self.reread.emit(replace(self._source.options, skip_hidden=True))
