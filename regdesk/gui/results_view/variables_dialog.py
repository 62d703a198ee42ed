"""Choosing the variables of the descriptive tables, their order, and how each is shown."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from regdesk.analysis.descriptive.choices import default_variables
from regdesk.data.dataset import Kind
from regdesk.gui.widgets.controls import Choice, button, caption
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.project.tables import Shown

_State = Qt.CheckState


class VariablesDialog(QDialog):
    """Once it is accepted, `variables` and `shown` are the table's."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Choose the variables to describe"))
        self._data, self._default = project.data, default_variables(project)
        self.shown = dict(project.table.shown)
        self._ways = {
            None: _("Automatic"),
            Shown.MEAN: _("Mean ± SD"),
            Shown.MEDIAN: _("Median (Q1, Q3)"),
            Shown.COUNT: _("n (%)"),
        }
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName(_("Variables"))
        self.list.setHeaderLabels([_("Variable"), _("Shown as")])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.list.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self._way = Choice(self._ways, letters=15)
        self._way.edited.connect(self._show_as)
        self._buttons = ok_and_cancel(self)
        self._arrange()
        self._fill(project.table.variables or self._default)
        self.list.itemSelectionChanged.connect(self._follow)
        self.list.itemChanged.connect(self._note_tick)

    @property
    def variables(self) -> tuple[str, ...]:
        """None while they are the default ones, so that they go on following the data and the models."""
        return () if self._ticked == self._default else self._ticked

    @property
    def _items(self) -> list[QTreeWidgetItem]:
        return list(filter(None, map(self.list.topLevelItem, range(self.list.topLevelItemCount()))))

    @property
    def _ticked(self) -> tuple[str, ...]:
        return tuple(item.text(0) for item in self._items if item.checkState(0) is _State.Checked)

    @property
    def _selected_numbers(self) -> list[QTreeWidgetItem]:
        return [item for item in self.list.selectedItems() if self._data[item.text(0)].kind is Kind.NUMERIC]

    def _arrange(self) -> None:
        side = QVBoxLayout()
        for text, act in (
            (_("Move up"), partial(self._move, -1)),
            (_("Move down"), partial(self._move, 1)),
            (_("Tick all"), partial(self._tick_all, _State.Checked)),
            (_("Untick all"), partial(self._tick_all, _State.Unchecked)),
            (_("Usual choice"), self._reset),
        ):
            side.addWidget(made := button(text, act))
            made.setAutoDefault(False)
        side.addSpacing(12)
        side.addWidget(caption(_("Shown as"), self._way))
        side.addWidget(self._way)
        side.addStretch()
        grid = QGridLayout(self)
        grid.addWidget(self.list, 0, 0)
        grid.addLayout(side, 0, 1)
        grid.addWidget(self._buttons, 1, 0, 1, 2)
        self.resize(620, 480)

    def _fill(self, chosen: Sequence[str]) -> None:
        self.list.clear()
        others = (column.name for column in self._data.columns if column.kind is not Kind.DATE)
        for place, name in enumerate(dict.fromkeys((*chosen, *others))):
            way = self.shown.get(name) if self._data[name].kind is Kind.NUMERIC else Shown.COUNT
            item = QTreeWidgetItem([name, self._ways[way]])
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
            item.setCheckState(0, _State.Checked if place < len(chosen) else _State.Unchecked)
            self.list.addTopLevelItem(item)
        self._follow()
        self._note_tick()

    def _reset(self) -> None:
        self.shown = {}
        self._fill(self._default)

    def _follow(self) -> None:
        ways = {self.shown.get(item.text(0)) for item in self._selected_numbers}
        self._way.setEnabled(bool(ways))
        self._way.display(ways.pop() if len(ways) == 1 else "")

    def _note_tick(self) -> None:
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self._ticked))

    def _tick_all(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.list):
            for item in self._items:
                item.setCheckState(0, state)
        self._note_tick()

    def _show_as(self, way: Shown | None) -> None:
        for item in self._selected_numbers:
            item.setText(1, self._ways[way])
            self.shown.pop(item.text(0), None)
            if way:
                self.shown[item.text(0)] = way

    def _move(self, step: int) -> None:
        selected = self.list.selectedItems()
        rows = sorted(map(self.list.indexOfTopLevelItem, selected), reverse=step > 0)
        if not rows or not 0 <= rows[0] + step < self.list.topLevelItemCount():
            return
        for row in rows:
            if item := self.list.takeTopLevelItem(row):
                self.list.insertTopLevelItem(row + step, item)
        self.list.setCurrentItem(selected[0])
        for item in selected:
            item.setSelected(True)
