"""A figure on the page. A click enlarges it, a double click sets it, and the wheel scrolls past."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QWidget

from regdesk.document.figure import Figure
from regdesk.document.text import plain
from regdesk.gui.results_view.page.style import PageStyle, is_copy, note, offer_row, title_row, tool
from regdesk.gui.results_view.plots.view import PlotView
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.menu_items import context_menu
from regdesk.i18n import _, pgettext
from regdesk.plotting.cloud import Cloud
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.scene import Lettering, PlotBox
from regdesk.plotting.theme import pen


class FigureBlock(QWidget):
    def __init__(self, figure: Figure, style: PageStyle) -> None:
        super().__init__()
        tallest = max(20 * style.em, style.height // 2)
        width = min(style.width, round(2.9 * tallest)) if figure.columns == 1 else style.width
        view, title = PagePlot(figure, style, width, tallest), plain(figure.title)
        about = _("{name}: {text}")
        tools = [tool(name, about.format(name=name, text=title), act) for name, act in view.commands.items()]
        column = column_in(self, 4)
        column.addLayout(title_row(figure.title, tools, style))
        column.addWidget(view)
        if str(figure.note):
            column.addWidget(note(figure.note, style))


class PagePlot(PlotView):
    """A figure's plots on the page, drawn only once they are seen."""

    def __init__(self, figure: Figure, style: PageStyle, width: int, tallest: int) -> None:
        super().__init__(style.selection)
        self._style, requests = style, style.requests
        self._place: int | None = None
        self._drawn = False
        self.set_figure(figure, Drawing(figure, style.theme.sized_for(figure.look, 0.92), width, tallest))
        self.commands: dict[str, Callable[[], None]] = {
            _("Enlarge"): partial(self._enlarge, None),
            _("Settings…"): lambda: requests.figure_settings.emit(figure),
            pgettext("button", "Copy"): lambda: requests.copy_figure.emit(figure),
            _("Export…"): lambda: requests.export_figure.emit(figure),
        }
        if figure.key is None:
            del self.commands[_("Settings…")]
        # A click may turn out to be the first of two.
        self._clicked = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._clicked.timeout.connect(lambda: self._enlarge(self._place))
        self.rows_chosen.connect(requests.rows_chosen)
        self.setFixedSize(math.ceil(self.drawing.width), math.ceil(self.drawing.height))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_copy(event):
            event.accept()
            return True
        return bool(super().event(event))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._drawn:
            self._drawn = True
            self.building.start(map(_cache_painting, self.steps()))
        super().paintEvent(event)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            with QPainter(self.viewport()) as painter:
                painter.setPen(pen(self._style.theme.accent, 1, (2, 2)))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.point_at(self.under(event.position()))
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.pointed and self.pointed.row is not None:
            self.rows_chosen.emit((self.pointed.row,))
        else:
            self._place = self._place_at(event.position())
            self._clicked.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure.key:
            self._clicked.stop()
            self._style.requests.figure_settings.emit(self.figure)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if is_copy(event):
            self._style.requests.copy_figure.emit(self.figure)
        elif not event.isAccepted() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enlarge(None)
        else:
            return
        event.accept()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        for name, act in self.commands.items():
            menu.addAction(name, act)
        if self.pointed and self.pointed.row is not None:
            offer_row(menu, self.pointed.row, self._style)
        menu.popup(event.globalPos())

    def _place_at(self, position: QPointF) -> int | None:
        """The plot to enlarge. None for a single column, such as curves with their numbers at risk."""
        box = self.box_at(position)
        return self.figure.plots.index(box.home.plot) if box and self.figure.columns > 1 else None

    def _enlarge(self, place: int | None) -> None:
        self._style.requests.enlarge.emit(self.figure, place)


def _cache_painting(items: list[QGraphicsItem]) -> None:
    """Have Qt keep the slow items as pixels, so that scrolling does not draw them again."""
    for item in items:
        for each in item.allChildItems() if isinstance(item, PlotBox) else [item]:
            if isinstance(each, Cloud | Lettering):
                each.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
