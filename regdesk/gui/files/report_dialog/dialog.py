"""The report's options beside a preview of its pages."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from regdesk.document.blocks import Document
from regdesk.gui.files.report_dialog.preview import ReportPreview
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.tick_list import TickList
from regdesk.i18n import LANGUAGES, N_, _
from regdesk.project.reports import Contents, ReportSpec

_FORMATS = {
    ".pdf": N_("PDF documents"),
    ".docx": N_("Word documents"),
    ".xlsx": N_("Excel workbooks"),
    ".html": N_("Web pages"),
}
_CONTENTS = {
    Contents.ALL: N_("Manuscript and appendix"),
    Contents.MANUSCRIPT: N_("Manuscript only"),
    Contents.EXERCISE: N_("Exercise"),
}
_TYPING_PAUSE_MS = 350


class ReportDialog(QDialog):
    """Once it is accepted, `report` and `path` say what to write and where. `build` runs on a worker.

    `appendix` holds the keys of the sections that stand there. With none, there is no model to report.
    The first of the contents `offered` is the default.
    """

    def __init__(
        self,
        parent: QWidget | None,
        report: ReportSpec,
        sections: Mapping[str, str],
        build: Callable[[ReportSpec], Document],
        path: Path = Path("report.pdf"),
        models: Mapping[int, tuple[str, bool]] | None = None,
        appendix: Collection[str] = (),
        offered: Sequence[Contents] = (Contents.ALL, Contents.MANUSCRIPT),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Export a report"))
        self.path, self._build, self._report = path, build, report
        self.title = QLineEdit(report.title, placeholderText=_("Leave empty for the usual title"))
        self.author = QLineEdit(report.author)
        self.sections = TickList(
            {key: _(title) for key, title in sections.items()}, sections.keys() - set(report.omitted)
        )
        self._section_keys, self._appendix = list(sections), appendix
        self._first_contents = report.contents_among(offered)
        self.contents = _choice({each: _(_CONTENTS[each]) for each in offered}, self._first_contents)
        self.compact = QCheckBox(_("Estimate and interval in one cell"))
        self.compact.setChecked(report.compact)
        self.collinearity = QCheckBox(_("Tolerance, VIF and Durbin–Watson"))
        self.collinearity.setChecked(report.collinearity)
        self.models: TickList[int] = TickList()
        for model_id, (name, in_full) in (models or {}).items():
            self.models.add(model_id, name, in_full)
        self._first_models = self.models.ticked
        self.language = _choice({"": _("Same as the window"), **LANGUAGES}, report.language or "")
        self.paper = _choice({"a4": "A4", "letter": _("US Letter")}, report.paper)
        self.decimals = QSpinBox(minimum=1, maximum=8, value=report.decimals)
        names = {
            ".pdf": "PDF",
            ".docx": "Word (.docx)",
            ".xlsx": "Excel (.xlsx)",
            ".html": _("Web page (.html)"),
        }
        self.format = _choice(names, path.suffix.lower())
        self.preview = ReportPreview()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton(_("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        self._arrange(buttons)
        self.export.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._update_preview)
        for changed in (
            self.title.textChanged,
            self.author.textChanged,
            self.sections.itemChanged,
            self.models.itemChanged,
            self.language.currentIndexChanged,
            self.paper.currentIndexChanged,
            self.decimals.valueChanged,
            self.contents.currentIndexChanged,
            self.compact.toggled,
            self.collinearity.toggled,
        ):
            changed.connect(self._note_change)
        self._note_change()

    @property
    def report(self) -> ReportSpec:
        keys = self._section_keys
        unlisted = [key for key in self._report.omitted if key not in keys]
        ticked, models = self.sections.ticked, self.models.ticked
        omitted = (*unlisted, *(key for key in keys if key not in ticked))
        # Contents that were left alone go on suiting the model.
        untouched = (self._contents, set(omitted)) == (self._first_contents, set(self._report.omitted))
        return replace(
            self._report if untouched else self._report.with_contents(self._contents),
            detailed=self._report.detailed if models == self._first_models else models,
            title=self.title.text().strip(),
            author=self.author.text().strip(),
            omitted=omitted,
            compact=self.compact.isChecked(),
            collinearity=self.collinearity.isChecked(),
            paper=self.paper.currentData(),
            decimals=self.decimals.value(),
            language=self.language.currentData() or None,
        )

    @property
    def _contents(self) -> Contents:
        return Contents(self.contents.currentData())

    def done(self, result: int) -> None:
        self._pause.stop()
        self.preview.job.cancel()
        super().done(result)

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        form = self._form = QFormLayout()
        form.setSpacing(8)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for label, control in (
            (_("&Format:"), self.format),
            (_("&Title:"), self.title),
            (_("&Author:"), self.author),
            (_("&Language:"), self.language),
            (_("&Paper:"), self.paper),
            (_("&Decimals:"), self.decimals),
            (_("Model's table:"), self.compact),
            ("", self.collinearity),
            (_("&Contents:"), self.contents),
            (_("&Sections:"), self.sections),
        ):
            form.addRow(label, control)
        for control in (self.compact, self.collinearity, self.contents):
            form.setRowVisible(control, bool(self._appendix))
        if self.models.count() > 1:
            self.models.setToolTip(
                _("These models get every section. The others are only in the table of models.")
            )
            self.models.setMaximumHeight(min(self.models.count(), 4) * self.models.sizeHintForRow(0) + 8)
            form.insertRow(form.rowCount() - 1, _("&In full:"), self.models)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.addLayout(form, 0, 0)
        grid.addWidget(self.preview, 0, 1)
        grid.addWidget(buttons, 1, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self.resize(QSize(1020, 760).boundedTo(self.screen().availableSize() - QSize(40, 80)))

    def _note_change(self) -> None:
        exercise = self._contents is Contents.EXERCISE
        self._form.setRowVisible(self.sections, not exercise)
        hidden = () if self._contents is Contents.ALL else self._appendix
        self.sections.hide_only(hidden)
        wanted = exercise or set(self.sections.ticked).difference(hidden)
        self.export.setEnabled(bool(wanted and (self.models.ticked or not self.models.count())))
        self.preview.expect_change()
        self._pause.start()

    def _update_preview(self) -> None:
        self.preview.show_document(partial(self._build, self.report))

    def _choose_file(self) -> None:
        # Text still being composed in an input method is not yet in its field.
        QGuiApplication.inputMethod().commit()
        suffix = self.format.currentData()
        offered = self.path.with_suffix(suffix)
        dialogs.choose_target(self, self.windowTitle(), offered, _(_FORMATS[suffix]), self._accept_file)

    def _accept_file(self, path: Path) -> None:
        self.path = path
        self.accept()


def _choice(names: Mapping[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
        if value == chosen:
            box.setCurrentIndex(box.count() - 1)
    return box
