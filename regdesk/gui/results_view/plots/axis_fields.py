"""The title, range and ticks of one axis, in the figure's settings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QGroupBox, QHBoxLayout, QLineEdit

from regdesk.data.cells import is_broken_number, parse_number, split_numbers
from regdesk.data.dataset import number_text
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.gui.widgets.controls import caption
from regdesk.i18n import _
from regdesk.records.figures import AxisSettings
from regdesk.report.styling import SharedAxis

MOST_TICKS = 50


class AxisFields(QGroupBox):
    edited = Signal()

    def __init__(self, shared: SharedAxis, settings: AxisSettings) -> None:
        super().__init__(_("Horizontal axis") if shared.horizontal else _("Vertical axis"))
        self._axis = shared.axis
        self._title = QLineEdit(settings.title, placeholderText=plain(shared.axis.label))
        self._low, self._high, self._ticks = (
            QLineEdit(
                ", ".join(number_text(n) for n in numbers if n is not None), placeholderText=_("automatic")
            )
            for numbers in ([settings.low], [settings.high], settings.ticks)
        )
        rows, ends = QFormLayout(self), QHBoxLayout()
        rows.setVerticalSpacing(3)
        ends.setSpacing(6)
        rows.addRow(caption(_("Title"), self._title), self._title)
        for widget in (self._low, caption(_("to"), self._high), self._high):
            ends.addWidget(widget)
        rows.addRow(caption(_("From"), self._low), ends)
        rows.addRow(caption(_("Ticks"), self._ticks), self._ticks)
        for row in (1, 2):
            rows.setRowVisible(row, not shared.axis.categories)
        for field in (self._title, self._low, self._high, self._ticks):
            field.setAccessibleName(
                _("{name}: {text}").format(name=self.title(), text=field.accessibleName())
            )
            field.textEdited.connect(self.edited)

    def settings(self) -> AxisSettings:
        low, high = (
            self._number(text) if (text := each.text().strip()) else None for each in (self._low, self._high)
        )
        if any(map(is_broken_number, typed := split_numbers(self._ticks.text()))):
            raise InputError(_("Commas separate the ticks. Write 1095, not 1,095."))
        ticks = tuple(map(self._number, typed))
        if low is not None and high is not None and high - low <= 1e-9 * abs(high):
            raise InputError(_("An axis must end above where it begins."))
        if len(ticks) > MOST_TICKS:
            raise InputError(_("An axis can have up to {most} ticks.").format(most=MOST_TICKS))
        return AxisSettings(self._title.text().strip(), low, high, ticks)

    def _number(self, text: str) -> float:
        if (number := parse_number(text)) is None or abs(number) > 1e250:
            raise InputError(_("“{text}” is not a number").format(text=text))
        if self._axis.logarithmic and number <= 0:
            raise InputError(_("This axis is logarithmic, so its numbers must be above zero."))
        return number
