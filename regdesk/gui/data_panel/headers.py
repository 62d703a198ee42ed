"""The table's headers.

Qt's own ask the model about every cell of a selected column, to paint it or to add it to a selection. These
look only at the selection's ranges.
"""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionHeader, QWidget

from regdesk.arrays import Mask
from regdesk.gui.data_panel.cell_delegate import PADDING
from regdesk.gui.data_panel.style import muted, stray_fill
from regdesk.gui.data_panel.table_model import TableModel, kind_caption
from regdesk.i18n import pgettext
from regdesk.plotting.label import bold

_CENTRE = Qt.AlignmentFlag.AlignCenter


class HeaderView(QHeaderView):
    """`marked` tells which sections the selection touches."""

    def __init__(self, orientation: Qt.Orientation, model: TableModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._model = model
        self.marked: Mask | None = None
        self.setSectionsClickable(True)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        option = QStyleOptionHeader()
        self.initStyleOption(option)
        option.rect = rect
        painter.save()
        self.style().drawControl(QStyle.ControlElement.CE_HeaderSection, option, painter, self)
        if self.marked is not None and section < len(self.marked) and self.marked[section]:
            accent = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
            accent.setAlpha(50)
            painter.fillRect(rect, accent)
        painter.setFont(self.font())
        if self.orientation() is Qt.Orientation.Horizontal:
            self._paint_name(painter, rect, section)
        else:
            self._paint_number(painter, rect, section)
        painter.restore()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        digits = max(3, len(str(self._model.rowCount())))
        return QSize(metrics.horizontalAdvance("8" * digits) + 3 * PADDING, 2 * metrics.height() + 4)

    def _paint_name(self, painter: QPainter, rect: QRect, position: int) -> None:
        column = self._model.column(position)
        if column is None:
            if position == len(self._model.dataset.columns):
                painter.setPen(muted(self.palette()))
                _draw_elided(painter, rect, pgettext("column", "New"))
            return
        upper = QRect(rect.left(), rect.top() + 1, rect.width() - 1, rect.height() // 2)
        lower = upper.translated(0, upper.height() - 2)
        caption = kind_caption(column)
        if column is self._model.sorted_by:
            caption += " ▼" if self._model.descending else " ▲"
        faulty = len(column.strays) or (column.computation and column.computation.failed)
        if faulty:
            painter.fillRect(lower, stray_fill(self.palette()))
        painter.setFont(bold(self.font()))
        painter.setPen(self.palette().text().color())
        _draw_elided(painter, upper, column.name)
        font = self.font()
        font.setPointSizeF(self.fontInfo().pointSizeF() * 0.9)
        painter.setFont(font)
        if not faulty:
            painter.setPen(muted(self.palette()))
        _draw_elided(painter, lower, caption)

    def _paint_number(self, painter: QPainter, rect: QRect, line: int) -> None:
        row = self._model.row(line)
        excluded = bool(self._model.why_out(row))
        font = self.font()
        font.setStrikeOut(excluded)
        painter.setFont(font)
        in_use = row < self._model.dataset.rows and not excluded
        painter.setPen(self.palette().text().color() if in_use else muted(self.palette()))
        painter.drawText(rect, _CENTRE, str(row + 1))


def _draw_elided(painter: QPainter, rect: QRect, text: str) -> None:
    width = rect.width() - PADDING
    painter.drawText(
        rect, _CENTRE, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
    )
