"""A figure's settings, beside the figure as it will be printed."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from regdesk.document.figure import Figure, Mark
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.export.figures import drawing_of
from regdesk.export.formats import FigureFormat
from regdesk.gui.results_view.plots.axis_fields import AxisFields
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, button, caption
from regdesk.i18n import N_, _
from regdesk.plotting.scene import Canvas
from regdesk.project.edits.figure_edits import set_figure
from regdesk.records.figures import (
    LARGEST_TYPE,
    SMALLEST_TYPE,
    AxisSettings,
    FigureSettings,
    LegendPlace,
    Look,
)
from regdesk.report.styling import axes_of, is_band, is_censoring, styled

_PLACES = {
    LegendPlace.ABOVE: N_("Above the plot"),
    LegendPlace.BELOW: N_("Below the plot"),
    LegendPlace.TOP_LEFT: N_("Top left"),
    LegendPlace.TOP_RIGHT: N_("Top right"),
    LegendPlace.BOTTOM_LEFT: N_("Bottom left"),
    LegendPlace.BOTTOM_RIGHT: N_("Bottom right"),
    LegendPlace.NONE: N_("No legend"),
}
_PREVIEW = FigureFormat(width=140)
_SIZE = QSize(980, 620)


class SettingsDialog(QDialog):
    """Offers the settings that a figure has a use for. `figure` is as it was before any were applied."""

    def __init__(self, parent: QWidget, editor: Editor, figure: Figure) -> None:
        super().__init__(parent)
        assert figure.key
        self.setWindowTitle(_("Figure settings"))
        self._editor, self._figure, self._saved = editor, figure, editor.project.report.figure(figure.key)
        self.preview, self._problem = Canvas(), QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.preview.setBackground("white")
        self._buttons = dialogs.ok_and_cancel(self)
        self._buttons.addButton(button(_("Reset"), self._reset), QDialogButtonBox.ButtonRole.ResetRole)
        self._changed = QTimer(self, singleShot=True, interval=120)
        self._changed.timeout.connect(self._show_preview)
        self._form = QScrollArea(widgetResizable=True)
        self._form.setFrameShape(QFrame.Shape.NoFrame)
        self._fill_form(self._saved, self._saved.look or editor.project.report.look)
        page = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        page.setWidget(self.preview)
        grid = QGridLayout(self)
        grid.addWidget(self._form, 0, 0)
        grid.addWidget(page, 0, 1)
        grid.addWidget(self._problem, 1, 0, 1, 2)
        grid.addWidget(self._buttons, 2, 0, 1, 2)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 5)
        self.resize(parent.screen().availableSize().boundedTo(_SIZE))
        self._show_preview()

    def accept(self) -> None:
        self._show_preview()
        if not self._problem.text():
            edit = partial(
                set_figure,
                settings=self._settings(),
                look_of_all=self._look if self._for_all.isChecked() else None,
            )
            self._editor.apply(_("Change the figure"), edit)
            super().accept()

    @property
    def _look(self) -> Look:
        return Look(self._font.value, self._size.value(), self._colours.value)

    def _reset(self) -> None:
        self._fill_form(FigureSettings(self._saved.key), Look())
        self._show_preview()

    def _fill_form(self, settings: FigureSettings, look: Look) -> None:
        form, figure, changed = QWidget(), self._figure, lambda *_values: self._changed.start()
        self._title = QLineEdit(settings.title, placeholderText=plain(figure.title))
        self._axes = {
            n: AxisFields(a, settings.axes.get(n, AxisSettings())) for n, a in axes_of(figure).items()
        }
        self._legend = Choice({place: _(name) for place, name in _PLACES.items()})
        families = filter(None, (look.font, *QFontDatabase.families()))
        self._font = Choice({"": _("The usual")} | {family: family for family in families})
        self._size = QDoubleSpinBox(minimum=SMALLEST_TYPE, maximum=LARGEST_TYPE, singleStep=0.5, decimals=1)
        self._size.setValue(look.size)
        self._colours = Choice({False: _("Colour"), True: _("Greyscale")})
        self._for_all = QCheckBox(_("Give every figure this font, size and colour"))
        rows = QFormLayout(form)
        rows.setVerticalSpacing(4)
        rows.addRow(caption(_("Title"), self._title), self._title)
        for fields in self._axes.values():
            rows.addRow(fields)
            fields.edited.connect(changed)
        rows.addRow(caption(_("Legend"), self._legend), self._legend)
        rows.setRowVisible(self._legend, any(str(mark.label) for mark in figure.marks))
        self._bands = self._switch(rows, _("Bands"), is_band, settings.bands)
        self._censoring = self._switch(rows, _("Censoring marks"), is_censoring, settings.censoring)
        for label, control in (
            (_("Font"), self._font),
            (_("Size in points"), self._size),
            (_("Colours"), self._colours),
        ):
            rows.addRow(caption(label, control), control)
        rows.addRow(self._for_all)
        for choice, value in (
            (self._legend, settings.legend),
            (self._font, look.font),
            (self._colours, look.greyscale),
        ):
            choice.display(value)
            choice.edited.connect(changed)
        for signal in (self._size.valueChanged, self._bands.toggled, self._censoring.toggled):
            signal.connect(changed)
        self._form.setWidget(form)

    def _switch(
        self, rows: QFormLayout, label: str, kind: Callable[[Mark], bool], chosen: bool | None
    ) -> QCheckBox:
        rows.addRow(box := QCheckBox(label))
        box.setChecked(self._by_default(kind) if chosen is None else chosen)
        rows.setRowVisible(box, any(map(kind, self._figure.marks)))
        return box

    def _by_default(self, kind: Callable[[Mark], bool]) -> bool:
        return any(mark.shown for mark in self._figure.marks if kind(mark))

    def _settings(self) -> FigureSettings:
        """The settings as chosen. What is left as it would be anyway stays automatic."""

        def chosen(box: QCheckBox, kind: Callable[[Mark], bool]) -> bool | None:
            return None if box.isChecked() == self._by_default(kind) else box.isChecked()

        axes = {name: fields.settings() for name, fields in self._axes.items()}
        return replace(
            self._saved,
            title=self._title.text().strip(),
            axes={name: each for name, each in axes.items() if each != AxisSettings()},
            legend=self._legend.value,
            look=None if self._look == self._editor.project.report.look else self._look,
            bands=chosen(self._bands, is_band),
            censoring=chosen(self._censoring, is_censoring),
        )

    def _show_preview(self) -> None:
        self._changed.stop()
        try:
            drawing = drawing_of(styled(self._figure, self._settings(), self._look), _PREVIEW)
        except InputError as error:
            self._problem.setText(str(error))
        else:
            self._problem.clear()
            list(self.preview.build(drawing))
            self.preview.setFixedSize(math.ceil(drawing.width), math.ceil(drawing.height))
        self._problem.setVisible(bool(self._problem.text()))
