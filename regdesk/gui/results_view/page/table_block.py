"""A table on the page: its caption, the rows of one page, its notes and its buttons."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QContextMenuEvent, QCursor, QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QToolTip, QWidget

from regdesk.document.grid import Grid
from regdesk.document.segments import lay_out_table
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.export.markup import clipboard_html, clipboard_text
from regdesk.gui.results_view.page.segment_view import SegmentView, ShownSegment
from regdesk.gui.results_view.page.style import (
    PageStyle,
    SortState,
    action_buttons,
    note,
    offer_row,
    title_row,
    tool,
)
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.menu_items import context_menu
from regdesk.i18n import _, pgettext
from regdesk.plotting.label import measurer

CASES_A_PAGE = 20
ROWS_A_PAGE = 100
# A longer table is copied a page at a time.
MOST_COPIED = 2000
# Bold digits are wider on screen than in print, so columns stand further apart.
_LOOSER = 1.3


class TableBlock(QWidget):
    """Empty until the steps of `fill` have been taken."""

    def __init__(self, table: Table, style: PageStyle) -> None:
        super().__init__()
        self._table, self._style, self._grid = table, style, Grid(table, style.decimals)
        self._page_size = ROWS_A_PAGE if table.data_rows is None or len(table) <= 30 else CASES_A_PAGE
        self._pages = max(1, math.ceil(len(table) / self._page_size))
        identity = tuple(plain(text) for text in (table.title, *(field.header for field in table.columns)))
        self._order = style.orders.setdefault(identity, SortState())
        self._views: list[SegmentView] = []
        self._copy_text = pgettext("button", "Copy") if len(table) <= MOST_COPIED else _("Copy these rows")
        copy = tool(
            self._copy_text, _("Copy the table “{title}”").format(title=plain(table.title)), self.copy
        )
        column = column_in(self, 4)
        column.addLayout(title_row(table.title, [copy], style))
        parts = QWidget()
        self._parts = column_in(parts, style.em)
        column.addWidget(parts)
        self._position = QLabel()
        self._page_buttons: list[QToolButton] = []
        if self._pages > 1:
            self._page_buttons = [
                tool("«", _("First page"), self._first),
                tool(_("‹ Previous"), _("Previous page"), self._previous),
                tool(_("Next ›"), _("Next page"), self._next),
                tool("»", _("Last page"), self._last),
            ]
            column.addLayout(self._pager())
        for text in table.notes:
            column.addWidget(note(text, style))
        if table.actions:
            column.addLayout(action_buttons(table.actions, style))

    def fill(self) -> Iterator[None]:
        self._order.page = min(self._order.page, self._pages - 1)
        start = self._order.page * self._page_size
        rows = self._rows(start, start + self._page_size)
        yield
        measure, em = measurer(self._style.theme.font), self._style.em
        labels = {action.label for action in self._table.row_actions if action}
        buttons = max((round(measure(label)) + 2 * em for label in labels), default=0)
        views = []
        for segment in lay_out_table(self._grid, rows, self._style.width - buttons, measure, _LOOSER * em):
            yield
            view = SegmentView(ShownSegment(self._table, segment, self._order, buttons), self._style)
            view.setParent(self)
            view.sort_requested.connect(self._sort)
            view.copy_requested.connect(self.copy)
            views.append(view)
        self._replace(views)
        position = _("Rows {first}–{last} of {count}")
        self._position.setText(
            position.format(first=start + 1, last=start + len(rows), count=len(self._table))
        )
        for place, button in enumerate(self._page_buttons):
            button.setEnabled(self._order.page > 0 if place < 2 else self._order.page < self._pages - 1)

    def copy(self) -> None:
        whole = len(self._table) <= MOST_COPIED
        rows = self._rows(0, len(self._table)) if whole else self._views[0].shown.segment.rows
        contents = QMimeData()
        contents.setHtml(clipboard_html(self._grid, rows))
        contents.setText(clipboard_text(self._grid, rows))
        QGuiApplication.clipboard().setMimeData(contents)
        QToolTip.showText(QCursor.pos(), _("Copied. Paste it into Word or Excel."))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction(self._copy_text, self.copy)
        for view in self._views:
            by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
            under = view.indexAt(view.viewport().mapFromGlobal(event.globalPos()))
            index = under if by_mouse else view.currentIndex()
            row = view.shown.row(index.row()) if by_mouse or view.hasFocus() else None
            if row is not None and self._table.data_rows is not None:
                offer_row(menu, int(self._table.data_rows[row]), self._style)
        menu.popup(event.globalPos())

    def _rows(self, start: int, stop: int) -> Sequence[int]:
        stop = min(stop, len(self._table))
        if self._order.column is None or start == stop:
            return range(start, stop)
        return [
            int(row)
            for row in self._grid.sorted_rows(self._order.column, self._order.descending, start, stop)
        ]

    def _replace(self, views: list[SegmentView]) -> None:
        """Put new views in place of the old, and hand the keyboard on to them."""
        earlier, self._views = self._views, views
        for place, view in enumerate(views):
            self._parts.addWidget(view)
            view.show()
            if earlier:
                old = earlier[min(place, len(earlier) - 1)]
                QWidget.setTabOrder(old, view)
                if old.hasFocus():
                    view.setCurrentIndex(
                        view.model().index(old.currentIndex().row(), old.currentIndex().column())
                    )
                    view.setFocus()
        for old in earlier:
            old.hide()
            old.deleteLater()

    def _pager(self) -> QHBoxLayout:
        line = QHBoxLayout()
        for widget in (*self._page_buttons[:2], self._position, *self._page_buttons[2:]):
            line.addWidget(widget)
        line.addStretch()
        return line

    def _sort(self, column: int) -> None:
        """Rising, then falling, then as the table came."""
        order = self._order
        if order.column != column:
            order.column, order.descending = column, False
        elif order.descending:
            order.column = None
        else:
            order.descending = True
        self._turn_to(0)

    def _turn_to(self, page: int) -> None:
        self._order.page = page
        list(self.fill())

    def _first(self) -> None:
        self._turn_to(0)

    def _previous(self) -> None:
        self._turn_to(self._order.page - 1)

    def _next(self) -> None:
        self._turn_to(self._order.page + 1)

    def _last(self) -> None:
        self._turn_to(self._pages - 1)
