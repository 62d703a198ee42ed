"""Cutting numbers into groups, at quantiles or at points that are typed or clicked on a histogram."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit

from regdesk.data.cells import is_broken_number, parse_number, split_numbers
from regdesk.data.dataset import Column, number_text
from regdesk.data.formulas.syntax import name_literal
from regdesk.errors import InputError
from regdesk.gui.preparation import choices
from regdesk.gui.preparation.form import Form
from regdesk.gui.preparation.preview import Bins, FormulaPreview
from regdesk.gui.preparation.simple_forms import chosen, stem
from regdesk.gui.widgets.column_figures import figure
from regdesk.gui.widgets.controls import Choice
from regdesk.gui.widgets.histogram import Histogram
from regdesk.i18n import _

_NEAR_PIXELS = 3


class GroupsForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        self._column = choices.number_choice(columns, wanted)
        self._column.edited.connect(self._forget_points)
        self.add(_("&Variable"), self._column)
        ways = {4: _("Quartiles"), 3: _("Tertiles"), 5: _("Quintiles"), 2: _("Two, at the median")}
        self._groups = Choice({**ways, None: _("At cut points")})
        self._groups.edited.connect(self._forget_lines)
        self.add(_("&Groups"), self._groups)
        self._points = self.add(_("&Cut points"), QLineEdit(placeholderText=_("such as 45, 60")))
        self._points.textEdited.connect(self._use_points)
        self.histogram = CutHistogram()
        self.histogram.clicked.connect(self._toggle)
        self.rows.addRow(self.histogram)
        self.explain(_("Click the histogram to add a cut point, and click its line to remove it."))

    def definition(self) -> tuple[str, str]:
        column, groups = chosen(self._column), self._groups.value
        name = {4: _("{name} quartile"), 3: _("{name} tertile"), 5: _("{name} quintile")}.get(groups)
        source = name_literal(column.name)
        if groups:
            formula = f"ntile({source}, {groups})"
        elif points := self._typed():
            formula = f"cut({source}, {', '.join(map(number_text, points))})"
        else:
            raise InputError(_("Type the cut points, or click the histogram."))
        return (name or _("{name} group")).format(name=stem(column)), formula

    def remarks(self, preview: FormulaPreview) -> list[str]:
        assert preview.column.computation
        if preview.source:
            cuts = preview.column.computation.cuts if self._groups.value else self._typed()
            self.histogram.show_cuts(preview.source, cuts)
        return [] if self._groups.value else [_("A value equal to a cut point goes above it.")]

    def _typed(self) -> list[float]:
        texts = split_numbers(self._points.text())
        if any(map(is_broken_number, texts)):
            raise InputError(_("Commas separate the cut points. Write 1095, not 1,095."))
        if unread := [text for text in texts if parse_number(text) is None]:
            raise InputError(_("“{text}” is not a number.").format(text=unread[0]))
        return sorted({number for text in texts if (number := parse_number(text)) is not None})

    def _forget_points(self) -> None:
        """They, and the histogram, were another variable's."""
        self._points.clear()
        self._groups.display(self._groups.value or 4)
        self.histogram.show_bins((), "", "")

    def _forget_lines(self) -> None:
        """Those of the quantiles are not the user's cut points."""
        self.histogram.cuts = ()
        self.histogram.update()

    def _use_points(self, text: str) -> None:
        self._groups.display(None if text.strip() else 4)
        self.changed.emit()

    def _toggle(self, point: float) -> None:
        points = set() if self._groups.value else set(self.histogram.cuts)
        self.histogram.cuts = sorted(points ^ {point})
        self._points.setText(text := ", ".join(map(number_text, self.histogram.cuts)))
        self._use_points(text)


class CutHistogram(Histogram):
    """`clicked` gives the cut under the pointer, or else a round number, which shows as the pointer moves."""

    clicked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.cuts: Sequence[float] = ()
        self._low, self._high = 0.0, 1.0
        self._pointed: float | None = None
        self.setMinimumHeight(10 * self.fontMetrics().height())
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_cuts(self, bins: Bins, cuts: Sequence[float]) -> None:
        self.cuts, self._low, self._high = cuts, bins.low, bins.high
        self.show_bins(bins.counts, "", "")

    def place(self, value: float) -> float:
        return (value / 2 - self._low / 2) / (self._high / 2 - self._low / 2) * self.width()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = self._value_at(event.position().x())
        self.update()

    def leaveEvent(self, event: object) -> None:
        self._pointed = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.counts:
            self.clicked.emit(self._value_at(event.position().x()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        metrics = self.fontMetrics()
        lines = dict.fromkeys(self.cuts, Qt.PenStyle.SolidLine)
        if self._pointed is not None:
            lines = {self._pointed: Qt.PenStyle.DotLine} | lines
        with QPainter(self) as painter:
            written: list[tuple[float, float]] = []
            for value, style in lines.items() if self.counts else ():
                x, text = min(max(self.place(value), 0), self.width() - 1), figure(value)
                painter.setPen(QPen(self.palette().text(), 1.5, style))
                painter.drawLine(QPointF(x, 0), QPointF(x, self.height() - metrics.height()))
                width = metrics.horizontalAdvance(text)
                left = min(max(0, x - width / 2), self.width() - width)
                if all(left > end or left + width < start for start, end in written):
                    painter.drawText(QPointF(left, self.height() - metrics.descent()), text)
                    written.append((left - 4, left + width + 4))

    def _value_at(self, x: float) -> float:
        share = min(max(x / self.width(), 0), 1)
        rounded = round(
            (1 - share) * self._low + share * self._high, choices.decimals_for(self._low, self._high)
        )
        near = (cut for cut in self.cuts if abs(self.place(cut) - x) <= _NEAR_PIXELS)
        return next(near, rounded)
