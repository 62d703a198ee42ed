"""A window for one plot. It is not modal, so the data table and the model stay within reach."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QMargins, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regdesk.document.blocks import Callout, Section
from regdesk.document.figure import Figure
from regdesk.document.text import plain
from regdesk.gui.results_view.plots.cases import are_cases
from regdesk.gui.results_view.plots.colouring import colourable, coloured
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.results_view.plots.zooming import ZoomView
from regdesk.gui.widgets.controls import Choice, button, caption
from regdesk.i18n import _, ngettext
from regdesk.plotting.drawing import filling
from regdesk.plotting.theme import screen_theme
from regdesk.report import names

_MARGINS = QMargins(9, 9, 9, 9)


class LargePlot(QDialog):
    """An enlarged plot: the one at `place` in the figure, or with no place all of it."""

    exclude_requested = Signal(object)
    undo_requested = Signal()
    settings_requested = Signal(object)
    export_requested = Signal(object)

    def __init__(self, parent: QWidget, selection: RowSelection, figure: Figure, place: int | None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.figure, self._selection = figure, selection
        self._titles = None if place is None else _titles(figure)[place]
        self.view, self._colour = ZoomView(selection), Choice()
        self._sheet = _on_paper(self.view)
        self._select, self._move = QRadioButton(_("Select points")), QRadioButton(_("Move the plot"))
        self._exclude = button("", self._exclude_selected)
        self._show_all = button(_("Show all"), self.view.show_all)
        self._undo = button(_("Undo"), self.undo_requested.emit)
        self._settings = button(_("Settings…"), self._ask_for_settings)
        self._hint = QLabel(wordWrap=True)
        self._resized = QTimer(self, singleShot=True, interval=30)
        self._lay_out()
        self._resized.timeout.connect(self._draw)
        self._colour.edited.connect(self._draw)
        self._select.toggled.connect(self._follow_mode)
        self.view.double_clicked.connect(self._ask_for_settings)
        selection.changed.connect(self._follow_selection)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self._undo.click)
        self.resize(parent.window().size() * 0.82)
        self._select.setChecked(True)
        self._show_figure(figure)
        self.view.setFocus()

    @property
    def busy(self) -> bool:
        return self._resized.isActive()

    def follow(self, section: Section | None) -> None:
        """Show the same figure in the page's new results, or close if they lack it."""
        figures = (b.figure if isinstance(b, Callout) else b for b in (section.blocks if section else ()))
        like = [each for each in figures if isinstance(each, Figure) and _likeness(each, self.figure)]
        if figure := max(like, key=partial(_likeness, self.figure), default=None):
            self._show_figure(figure)
        else:
            self.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._resized.start()

    def _lay_out(self) -> None:
        modes = QButtonGroup(self)
        modes.addButton(self._select)
        modes.addButton(self._move)
        self._for_cases = [self._select, self._move, caption(_("Colour by"), self._colour), self._colour]
        tools, foot = QHBoxLayout(), QHBoxLayout()
        for widget in (*self._for_cases, self._show_all):
            tools.addWidget(widget)
        tools.addStretch()
        tools.addWidget(self._settings)
        tools.addWidget(button(_("Export…"), lambda: self.export_requested.emit(self.figure)))
        foot.addWidget(self._hint, 1)
        foot.addStretch()
        for widget in (self._exclude, self._undo, button(_("Close"), self.close)):
            foot.addWidget(widget)
        self._for_cases += [self._exclude, self._undo]
        column = QVBoxLayout(self)
        column.addLayout(tools)
        column.addWidget(self._sheet, 1)
        column.addLayout(foot)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def _show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setWindowTitle(plain(figure.title) or _("Plot"))
        chosen, columns = self._colour.value, colourable(self._selection.data)
        self._colour.offer({None: _("Nothing")} | {column.name: names.variable(column) for column in columns})
        self._colour.display(chosen if chosen in [column.name for column in columns] else None)
        self._settings.setVisible(figure.key is not None)
        has_cases = any(map(are_cases, self._shown().marks))
        for widget in self._for_cases:
            widget.setVisible(has_cases)
        if not has_cases:
            self._move.setChecked(True)
        self._follow_mode()
        self._follow_selection()
        self._draw()

    def _shown(self) -> Figure:
        """The one plot as a figure, or the whole figure if that plot is no longer there."""
        for plot, titles in zip(self.figure.plots, _titles(self.figure), strict=True):
            if plot and titles == self._titles:
                return replace(self.figure, plots=(plot,), columns=1)
        return self.figure

    def _draw(self) -> None:
        if not self.isVisible():
            return
        figure, data = self._shown(), self._selection.data
        if self._colour.value in data:
            figure = coloured(figure, data[self._colour.value])
        theme = screen_theme(self.palette(), self.font()).sized_for(figure.look, 1.05)
        room = self._sheet.maximumViewportSize().shrunkBy(_MARGINS)
        drawing = filling(figure, theme, room.width(), room.height())
        # Rows of names cannot be made lower, so they scroll.
        if is_taller := drawing.height > room.height() + _MARGINS.bottom():
            width = room.width() - self._sheet.verticalScrollBar().sizeHint().width()
            drawing = filling(figure, theme, width, room.height())
        self.view.setMinimumHeight(math.ceil(drawing.height) if is_taller else 0)
        self.view.show_figure(figure, drawing)
        for widget in (self._hint, self._show_all):
            widget.setVisible(self.view.can_zoom)

    def _follow_mode(self) -> None:
        self.view.selecting = selecting = self._select.isChecked()
        self.view.viewport().setCursor(
            Qt.CursorShape.CrossCursor if selecting else Qt.CursorShape.ArrowCursor
        )
        self._hint.setText(
            _("Drag round points to select their rows; with Shift, to add more. The wheel zooms.")
            if selecting
            else _("Drag to move the plot. The wheel zooms. Point at a curve or a case to read it.")
        )

    def _follow_selection(self) -> None:
        count = len(self._selection.rows)
        label = ngettext("Exclude {count:,} row", "Exclude {count:,} rows", count).format(count=count)
        self._exclude.setText(label if count else _("Exclude rows"))
        self._exclude.setEnabled(count > 0)

    def _exclude_selected(self) -> None:
        self.exclude_requested.emit(self._selection.rows.tolist())
        self.view.rows_chosen.emit(())

    def _ask_for_settings(self) -> None:
        self.settings_requested.emit(self.figure)


def _titles(figure: Figure) -> list[tuple[str, ...]]:
    """What each plot is known by, whatever its settings."""
    return [
        (*plot.axis_titles, str(plot.title)) if plot else () for plot in (figure.original or figure).plots
    ]


def _likeness(one: Figure, other: Figure) -> int:
    """How alike two figures are, from 0 for not at all. A finding's picture has no key to go by."""
    if one.key and other.key:
        return (one.key.kind == other.key.kind) + (one.key == other.key)
    return _titles(one) == _titles(other)


def _on_paper(view: QWidget) -> QScrollArea:
    """The view in a scroll area, with a margin of its own colour."""
    sheet = QWidget()
    sheet.setBackgroundRole(QPalette.ColorRole.Base)
    sheet.setAutoFillBackground(True)
    column = QVBoxLayout(sheet)
    column.setContentsMargins(_MARGINS)
    column.addWidget(view)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setFrameShape(QFrame.Shape.NoFrame)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setWidget(sheet)
    return scroller
