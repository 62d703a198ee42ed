"""A figure on the page. It names the row under the pointer, and is painted only once it is seen."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QCursor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from regdesk.document.figure import Figure, Points
from regdesk.document.text import plain
from regdesk.gui.results_view.page.plot_files import copy_figure, offer_saving
from regdesk.gui.results_view.page.style import (
    PageStyle,
    caption,
    column_in,
    context_menu,
    is_copy,
    note,
    offer_row,
    tool,
)
from regdesk.gui.tasks.slices import Slices
from regdesk.i18n import _, pgettext
from regdesk.plotting.drawing import Drawing, Hit
from regdesk.plotting.label import CENTRE, Label
from regdesk.plotting.marks import pen

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class FigureBlock(QWidget):
    def __init__(self, figure: Figure, style: PageStyle) -> None:
        super().__init__()
        width = min(style.width, 56 * style.em) if figure.columns == 1 else style.width
        view, title = PlotView(figure, style, width, tallest=20 * style.em), plain(figure.title)
        tools = [
            tool(pgettext("button", "Copy"), _("Copy the figure “{title}”").format(title=title), view.copy),
            tool(_("Save…"), _("Save the figure “{title}”").format(title=title), view.save),
        ]
        column = column_in(self, 4)
        column.addLayout(caption(figure.title, tools, style))
        column.addWidget(view)
        if str(figure.note):
            column.addWidget(note(figure.note, style))


class PlotView(QWidget):
    def __init__(self, figure: Figure, style: PageStyle, width: int, tallest: int) -> None:
        super().__init__()
        self._figure, self._style = figure, style
        self.drawing = Drawing(figure, style.theme.scaled(0.92), width, tallest)
        self.pointed: Hit | None = None
        self._picture = QPixmap()
        self._painting = Slices(self)
        self.setFixedSize(width, math.ceil(self.drawing.height))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(plain(figure.title))
        self.setAccessibleDescription(plain(figure.note))

    def copy(self) -> None:
        copy_figure(self.window(), self._figure)

    def save(self) -> None:
        menu = context_menu(self)
        offer_saving(menu, self.window(), self._figure)
        menu.popup(QCursor.pos() if self.window().underMouse() else self.mapToGlobal(self.rect().topLeft()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_copy(event):
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.isNull() or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._painting.start(self._paint_picture())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(pen(self._style.theme.accent, 1, (2, 2)))
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
            if self.pointed:
                self._paint_pointed(painter, self.pointed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.drawing.hit(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.drawing.hit(event.position()))
        if self.pointed and event.button() == Qt.MouseButton.LeftButton:
            self._style.requests.rows_chosen.emit((self.pointed.row,))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_copy(event):
            self.copy()
        elif step := _STEPS.get(Qt.Key(event.key())):
            self._point_at(self._neighbour(step))
        elif self.pointed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._style.requests.rows_chosen.emit((self.pointed.row,))
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction(pgettext("button", "Copy"), self.copy)
        offer_saving(menu, self.window(), self._figure)
        if self.pointed:
            offer_row(menu, self.pointed.row, self._style)
        menu.popup(event.globalPos())

    def _paint_picture(self) -> Iterator[None]:
        ratio = self.devicePixelRatioF()
        self._picture = QPixmap(self.size() * ratio)
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(self._style.theme.background)
        for part in self.drawing.parts():
            with QPainter(self._picture) as painter:
                part(painter)
            self.update()
            yield

    def _point_at(self, hit: Hit | None) -> None:
        if hit != self.pointed:
            self.pointed = hit
            self.setCursor(Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor)
            self.update()

    def _neighbour(self, step: int) -> Hit | None:
        """The row of the next point from left to right in the first plot, going round at the ends."""
        marks = (mark for panel in self.drawing.panels[:1] for mark in panel.plot.marks)
        cases = [(mark.x, mark.rows) for mark in marks if isinstance(mark, Points) and mark.rows is not None]
        if not cases:
            return None
        x, rows = (np.concatenate(each) for each in zip(*cases, strict=True))
        order = list(dict.fromkeys(rows[np.argsort(x)].tolist()))
        if not order:
            return None
        if self.pointed and self.pointed.row in order:
            row = order[(order.index(self.pointed.row) + step) % len(order)]
        else:
            row = order[0 if step > 0 else -1]
        positions = self.drawing.positions(row)
        return Hit(row, positions[0]) if positions else None

    def _paint_pointed(self, painter: QPainter, hit: Hit) -> None:
        """Ring the row in every plot, and name it."""
        theme = self._style.theme
        painter.setPen(pen(theme.alert, 2))
        for position in self.drawing.positions(hit.row):
            painter.drawEllipse(position, 6, 6)
        label = Label(_("Row {row}").format(row=hit.row + 1), theme.font)
        tag = QRectF(0, 0, label.width + 12, label.height + 4)
        x = min(max(hit.position.x(), tag.width() / 2), self.width() - tag.width() / 2)
        rise = tag.height() / 2 + 9
        tag.moveCenter(QPointF(x, hit.position.y() + (rise if hit.position.y() < 2 * rise else -rise)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.ink)
        painter.drawRoundedRect(tag, 3, 3)
        label.draw(painter, theme.background, x, tag.center().y(), CENTRE, CENTRE)
