"""A column's name, label, unit, kind, missing codes and levels, changed together as one step to undo."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QComboBox,
    QDialog,
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTableWidgetItem,
    QTableWidgetSelectionRange,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from regdesk.data.blanks import sole_answer
from regdesk.data.codebook import codes_text, parse_codes
from regdesk.data.dataset import Blank, DateOrder, Kind
from regdesk.data.level_names import suggested_names
from regdesk.data.levels import Value, distinct_values
from regdesk.data.units import unit_of
from regdesk.errors import InputError
from regdesk.gui.data_panel.level_table import LevelTable
from regdesk.gui.data_panel.style import kind_box, plain_label
from regdesk.gui.widgets.controls import Choice
from regdesk.gui.widgets.dialogs import ok_and_cancel
from regdesk.i18n import _, ngettext
from regdesk.project.edits import data_edits
from regdesk.project.edits.cleaning_edits import Setting, set_blanks, set_date_order, set_settings
from regdesk.project.specification import Project

_MOST_VALUES = 500
_LEVEL = 2


class ColumnDialog(QDialog):
    """Once it is accepted, `edit` makes the changes."""

    def __init__(self, parent: QWidget, project: Project, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Column settings"))
        self._project, self._column = project, project.data[name]
        self._values: list[Value] = []
        self._labels: dict[str, str] = {}
        # A cell of the chosen level, which stays the same when the level is renamed. Empty is the default.
        self._reference_cell: str | None = None

        # The cells as the user has arranged them.
        self._order: list[str] = []
        self.name = QLineEdit(name)
        self.label = QLineEdit(self._column.description)
        self.label.setPlaceholderText(_("What tables call it, if not by its name"))
        self.unit = QLineEdit(unit_of(self._column))
        self.from_name = QPushButton(_("Name the levels as in the &header"), autoDefault=False)
        self.kind = kind_box()
        self.kind.setCurrentIndex(list(Kind).index(self._column.kind))
        self.missing = QLineEdit(codes_text(self._column.missing_codes))
        self.missing.setPlaceholderText(_("For example: 999, -1, unknown"))
        self.real = QLineEdit(codes_text(self._column.real_values))
        self.real.setToolTip(_("Values that look like missing codes, but that you have confirmed as real."))
        self.date_order = Choice({None: _("As the dates show")} | {each: each.label for each in DateOrder})
        self.date_order.display(self._column.date_order)
        self.blank = Choice({None: _("Ask me"), Blank.NO: _("No"), Blank.MISSING: _("Unknown")})
        self.blank.display(self._column.blank)
        self.levels = LevelTable()
        self.up, self.down = (
            _arrow(Qt.ArrowType.UpArrow, _("Move up")),
            _arrow(Qt.ArrowType.DownArrow, _("Move down")),
        )
        self.merge = QPushButton(_("&Merge"), autoDefault=False)
        self.split = QPushButton(_("&Split"), autoDefault=False)
        self.reference = QComboBox()
        self.message = plain_label()
        self._form, self._group = QFormLayout(), self._levels_group()
        self._lay_out()

        self.kind.currentIndexChanged.connect(lambda: self._refresh())
        self.blank.edited.connect(lambda: self._refresh())
        self.missing.textChanged.connect(lambda: self._refresh())
        self.levels.itemChanged.connect(lambda item: self._label([item.row()], item.text()))
        self.levels.itemDelegate().closeEditor.connect(self._leave_level)
        self.levels.currentCellChanged.connect(self._keep_to_names)
        self.levels.itemSelectionChanged.connect(self._enable_buttons)
        self.merge.clicked.connect(lambda: self._label(self._chosen(), self._values[self._chosen()[0]].level))
        self.split.clicked.connect(lambda: self._label(self._chosen(), ""))
        self.from_name.clicked.connect(self._name_as_in_header)
        self.levels.dropped.connect(self._move)
        self.up.clicked.connect(lambda: self._move(self._chosen()[0] - 1))
        self.down.clicked.connect(lambda: self._move(self._chosen()[-1] + 2))
        self.reference.activated.connect(self._choose_reference)
        self._refresh()
        self.name.selectAll()

    def edit(self, project: Project) -> Project:
        typed = {Setting.NAME: self.name, Setting.LABEL: self.label, Setting.UNIT: self.unit}
        texts = {each: box.text() for each, box in typed.items() if box.text() != each.text(self._column)}
        return set_settings(self._recoded(project), {self._column.name: texts})

    def accept(self) -> None:
        # Leaving a level's name that is still being typed stores it.
        self.name.setFocus()
        try:
            self.edit(self._project)
        except InputError as error:
            self.message.setText(str(error))
        else:
            super().accept()

    def _recoded(self, project: Project) -> Project:
        name, kind = self._column.name, list(Kind)[self.kind.currentIndex()]
        if self.real.text() != codes_text(self._column.real_values):
            project = data_edits.set_real_values(project, name, parse_codes(self.real.text()))
        if self.missing.text() != codes_text(self._column.missing_codes):
            project = data_edits.set_missing_codes(project, name, parse_codes(self.missing.text()))
        project = data_edits.set_kind(project, name, kind)
        if self.blank.value is not self._column.blank:
            project = set_blanks(project, name, self.blank.value)
        if kind is Kind.DATE and self.date_order.value is not self._column.date_order:
            project = set_date_order(project, name, self.date_order.value)
        if kind is not Kind.FACTOR:
            return project
        project = data_edits.set_labels(project, name, self._labels)
        column = project.data[name]
        if self._order:
            named = (column.labels.get(cell, cell) for cell in self._order)
            project = data_edits.set_order(
                project, name, [level for level in named if level in column.factor.levels]
            )
        if (cell := self._reference_cell) is None:
            return project
        level = column.labels.get(cell, cell)
        return data_edits.set_reference(
            project, name, level if cell and level in column.factor.levels else None
        )

    def _levels_group(self) -> QGroupBox:
        hint = plain_label()
        hint.setText(
            _("Drag the values into order, and type a name for each. Values with one name are one level.")
        )
        form = QFormLayout()
        form.addRow(_("&Reference:"), self.reference)
        self.reference.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        below = QHBoxLayout()
        below.addLayout(form, 1)
        for button in (self.up, self.down, self.merge, self.split):
            below.addWidget(button)
        group = QGroupBox(_("Levels"))
        layout = QVBoxLayout(group)
        layout.addWidget(hint)
        layout.addWidget(self.levels)
        layout.addLayout(below)
        return group

    def _lay_out(self) -> None:
        form = self._form
        form.addRow(_("&Name:"), self.name)
        form.addRow(_("&Label:"), self.label)
        form.addRow(_("&Unit:"), self.unit)
        form.addRow(_("&Kind:"), self.kind)
        form.addRow(_("&Dates are written as:"), self.date_order)
        form.addRow(_("&Blanks mean:"), self.blank)
        form.setRowVisible(self.blank, bool(self._column.blank or sole_answer(self._column)))
        form.addRow("", self.from_name)
        form.setRowVisible(
            self.from_name, not suggested_names(self._column).items() <= self._column.shown_labels.items()
        )
        form.addRow(_("Missing &codes:"), self.missing)
        form.addRow(_("Real &values:"), self.real)
        form.setRowVisible(self.real, bool(self._column.real_values))
        buttons = ok_and_cancel(self)
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        self.name.setMinimumWidth(self.fontMetrics().horizontalAdvance("8" * 48))
        layout.addLayout(form)
        for widget in (self._group, self.message, buttons):
            layout.addWidget(widget)

    def _refresh(self, *, keep_lines: bool = False) -> None:
        """While names are typed the lines stay where they are, though merged values stand apart."""
        lines = {value.cell: line for line, value in enumerate(self._values)}
        column = self._recoded(self._project).data[self._column.name]
        is_factor = column.kind is Kind.FACTOR
        listable = (
            is_factor and len(column.texts) <= _MOST_VALUES and len(np.unique(column.values)) <= _MOST_VALUES
        )
        self._values = distinct_values(column) if listable else []
        if keep_lines:
            self._values.sort(key=lambda value: lines.get(value.cell, len(lines)))
        self._group.setVisible(listable)
        self._form.setRowVisible(self.date_order, column.kind is Kind.DATE and not column.formula)
        self._show_values()
        self.reference.clear()
        self.reference.addItem(_("A control group, or the first level"), "")
        for level, cell in {value.level: value.cell for value in self._values}.items():
            self.reference.addItem(level, cell)
            if level == column.reference:
                self.reference.setCurrentIndex(self.reference.count() - 1)
        strays = len(column.strays)
        if is_factor and not listable:
            message = _("This column has too many different values to list as levels.")
        elif strays:
            message = ngettext("{count:,} cell is not a number.", "{count:,} cells are not numbers.", strays)
        else:
            message = ""
        self.message.setText(message.format(count=strays))

    def _show_values(self) -> None:
        self.levels.blockSignals(True)
        self.levels.setRowCount(len(self._values))
        for line, value in enumerate(self._values):
            for position, text in enumerate((value.cell, f"{value.count:,}", value.level)):
                if item := self.levels.item(line, position):
                    item.setText(text)
                    continue
                item = QTableWidgetItem(text)
                if position != _LEVEL:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.levels.setItem(line, position, item)
        self.levels.blockSignals(False)
        self._enable_buttons()

    def _chosen(self) -> list[int]:
        return sorted({index.row() for index in self.levels.selectedIndexes()})

    def _enable_buttons(self) -> None:
        chosen = [self._values[line] for line in self._chosen()]
        self.up.setEnabled(bool(chosen) and chosen[0] is not self._values[0])
        self.down.setEnabled(bool(chosen) and chosen[-1] is not self._values[-1])
        self.merge.setEnabled(len({value.level for value in chosen}) > 1)
        self.split.setEnabled(any(value.level != value.cell for value in chosen))

    def _label(self, lines: list[int], level: str) -> None:
        self._labels |= {self._values[line].cell: level for line in lines}
        self._refresh(keep_lines=True)

    def _name_as_in_header(self) -> None:
        self._labels |= suggested_names(self._column)
        self.kind.setCurrentIndex(list(Kind).index(Kind.FACTOR))
        self._refresh()

    def _move(self, before: int) -> None:
        """The values of one level move together."""
        levels = {self._values[line].level for line in self._chosen()}
        moved = [value.cell for value in self._values if value.level in levels]
        above, below = (
            [v.cell for v in part if v.level not in levels]
            for part in (self._values[:before], self._values[before:])
        )
        self._order = [*above, *moved, *below]
        self._refresh()
        self.levels.clearSelection()
        for line, value in enumerate(self._values):
            if value.level in levels:
                self.levels.setRangeSelected(QTableWidgetSelectionRange(line, 0, line, _LEVEL), True)

    def _keep_to_names(self, line: int) -> None:
        """Typing anywhere in a line names its level."""
        self.levels.setCurrentCell(line, _LEVEL, QItemSelectionModel.SelectionFlag.NoUpdate)

    def _leave_level(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next level."""
        if hint is QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self.levels.setCurrentCell(min(self.levels.currentRow() + 1, len(self._values) - 1), _LEVEL)

    def _choose_reference(self) -> None:
        self._reference_cell = self.reference.currentData()


def _arrow(direction: Qt.ArrowType, name: str) -> QToolButton:
    arrow = QToolButton(arrowType=direction)
    arrow.setToolTip(name)
    arrow.setAccessibleName(name)
    return arrow
