"""The format, width and resolution in which figures are exported."""

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QHBoxLayout, QLabel, QSpinBox, QWidget

from regdesk.export.formats import COARSEST, FINEST, NARROWEST, ONE_COLUMN, TWO_COLUMNS, WIDEST, FigureFormat
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, caption
from regdesk.i18n import _


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, format: FigureFormat, *, one: bool, every: bool) -> None:
        """It offers `one` figure, `every` figure of the report, or both."""
        super().__init__(parent)
        self.setWindowTitle(_("Export figures"))
        which = {False: _("This figure")} if one else {}
        self._which = Choice(which | ({True: _("Every figure of the report")} if every else {}), letters=24)
        self._kind = Choice({".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".tiff": "TIFF"})
        self._preset = Choice({ONE_COLUMN: _("One column"), TWO_COLUMNS: _("Two columns"), None: _("Other")})
        self._width = QDoubleSpinBox(minimum=NARROWEST, maximum=WIDEST, decimals=1, suffix=" mm")
        self._dpi = QSpinBox(minimum=COARSEST, maximum=FINEST, singleStep=100, suffix=" dpi")
        self._width.setAccessibleName(_("Width in millimetres"))
        self._rows, widths = QFormLayout(self), QHBoxLayout()
        widths.addWidget(self._preset, 1)
        widths.addWidget(self._width)
        self._rows.addRow(caption(_("Figures"), self._which), self._which)
        self._rows.addRow(caption(_("Format"), self._kind), self._kind)
        self._rows.addRow(caption(_("Width"), self._preset), widths)
        self._rows.addRow(caption(_("Resolution"), self._dpi), self._dpi)
        about = _("Text keeps its size at any width. Double-click a figure for its font, or for greyscale.")
        self._rows.addRow(QLabel(about, wordWrap=True))
        self._rows.addRow(dialogs.ok_and_cancel(self))
        self._kind.display(".tiff" if format.suffix == ".tif" else format.suffix)
        self._width.setValue(format.width)
        self._dpi.setValue(format.dpi)
        self._kind.edited.connect(self._follow)
        self._width.valueChanged.connect(self._follow)
        self._preset.edited.connect(
            lambda width: self._width.setValue(width) if width else self._width.setFocus()
        )
        self._follow()

    @property
    def format(self) -> FigureFormat:
        return FigureFormat(self._kind.value, self._width.value(), self._dpi.value())

    @property
    def every(self) -> bool:
        return bool(self._which.value)

    def _follow(self) -> None:
        self._preset.display(width if (width := self._width.value()) in (ONE_COLUMN, TWO_COLUMNS) else None)
        self._dpi.setEnabled(self.format.is_image)
