"""A small picture of a column: a histogram of numbers, or a bar for each level."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from regdesk.gui.widgets.column_figures import Summary, figure
from regdesk.i18n import _

_Align = Qt.AlignmentFlag


class Histogram(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.counts: Sequence[int] = ()
        self.levels: Sequence[tuple[str, int]] = ()
        self._ends = ("", "")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMaximumHeight(14 * self.fontMetrics().height())
        self.setAccessibleName(_("Distribution of the column"))

    def show_summary(self, summary: Summary | None) -> None:
        if summary and summary.bins:
            self.show_bins(
                summary.bins, figure(summary.figures.minimum, 7), figure(summary.figures.maximum, 7)
            )
        else:
            self.show_levels(summary.figures.levels if summary else ())

    def show_bins(self, counts: Sequence[int], low: str, high: str) -> None:
        self.counts, self._ends, self.levels = counts, (low, high), ()
        self.setAccessibleDescription(_("From {low} to {high}").format(low=low, high=high))
        self.update()

    def show_levels(self, levels: Sequence[tuple[str, int]]) -> None:
        self.counts, self.levels = (), levels
        self.setAccessibleDescription("; ".join(f"{level}: {count}" for level, count in levels[:20]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        fill = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        with QPainter(self) as painter:
            if self.counts:
                self._paint_bins(painter, fill)
            elif self.levels:
                fill.setAlpha(90)
                self._paint_levels(painter, fill)

    def _paint_bins(self, painter: QPainter, fill: QColor) -> None:
        base = self.height() - self.fontMetrics().height() - 1
        width, tallest = self.width() / len(self.counts), max(self.counts)
        for position, count in enumerate(self.counts):
            # A lone outlier among a million cases must still show.
            height = max(2, base * count / tallest) if count else 0
            painter.fillRect(QRectF(position * width, base - height, width - 1, height), fill)
        painter.setPen(self.palette().placeholderText().color())
        painter.drawLine(0, base, self.width(), base)
        for text, side in zip(self._ends, (_Align.AlignLeft, _Align.AlignRight), strict=True):
            painter.drawText(self.rect(), _Align.AlignBottom | side, text)

    def _paint_levels(self, painter: QPainter, fill: QColor) -> None:
        metrics = self.fontMetrics()
        step = metrics.height() + 2
        room = max(1, self.height() // step)
        shown = self.levels if len(self.levels) <= room else self.levels[: room - 1]
        most = max((count for _level, count in shown), default=1)
        for line, (level, count) in enumerate(shown):
            area = QRectF(0, line * step, self.width(), step - 2)
            painter.fillRect(QRectF(0, area.top(), max(2, area.width() * count / most), area.height()), fill)
            area.adjust(3, 0, -3, 0)
            number = f"{count:,}"
            width = int(area.width()) - metrics.horizontalAdvance(number) - 8
            painter.drawText(
                area, _Align.AlignLeft, metrics.elidedText(level, Qt.TextElideMode.ElideRight, width)
            )
            painter.drawText(area, _Align.AlignRight, number)
        if rest := len(self.levels) - len(shown):
            painter.setPen(self.palette().placeholderText().color())
            area = QRectF(3, len(shown) * step, self.width(), step)
            painter.drawText(area, _Align.AlignLeft, _("and {count:,} more").format(count=rest))
