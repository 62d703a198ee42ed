"""The forms with a row for each value or item: recoding, and the score of a scale."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSpinBox, QTableWidgetItem

from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas.syntax import name_literal
from regdesk.errors import InputError
from regdesk.gui.preparation import choices
from regdesk.gui.preparation.form import Form
from regdesk.gui.preparation.preview import FormulaPreview
from regdesk.gui.preparation.simple_forms import stem
from regdesk.gui.widgets.controls import Choice, button
from regdesk.i18n import _

_GAP = "missing()"
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class RecodeForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        usable = [column for column in columns if column.kind is not Kind.DATE]
        wanted = wanted or next((column.name for column in usable if column.kind is Kind.FACTOR), None)
        self._column = choices.column_choice(usable, wanted)
        self._column.edited.connect(self._list_values)
        self.add(_("&Variable"), self._column)
        self.table = choices.plain_table(_("Values"), [_("Old value"), _("New value")])
        self.table.setSelectionMode(self.table.SelectionMode.MultiSelection)
        self.table.setColumnWidth(1, 190)
        self.rows.addRow(self.table)
        self.rows.addRow(button(_("&Merge the selected values"), self._merge))
        self._list_values()

    def definition(self) -> tuple[str, str]:
        column = self._column.value
        if not self._boxes:
            message = _("Choose a variable with at most {most} different values, or cut it into groups.")
            raise InputError(message.format(most=choices.MOST_VALUES))
        changes = self._changes().items()
        pairs = [f"{choices.level_literal(column, old)}, {self._literal(new)}" for old, new in changes]
        if not pairs:
            raise InputError(_("Choose new values, or select several old ones and merge them."))
        name = _("{name} recoded").format(name=stem(column))
        return name, f"recode({name_literal(column.name)}, {', '.join(pairs)})"

    def traits(self) -> dict[str, object]:
        """Codes for groups stay that. Words that are given numbers become scores."""
        column = self._column.value
        if column.kind is not Kind.FACTOR or not choices.holds_numbers(column):
            return {}
        only_gaps = all(self._literal(new) == _GAP for new in self._changes().values())
        return {"kind": Kind.FACTOR, "labels": column.labels if only_gaps else {}}

    def _changes(self) -> dict[str, str]:
        typed = {old: box.currentText().strip() for old, box in self._boxes.items()}
        return {old: new for old, new in typed.items() if new != old}

    def _literal(self, new: str) -> str:
        if new in self._boxes:
            return choices.level_literal(self._column.value, new)
        return _GAP if new in ("", _("(missing)")) else choices.value_literal(new)

    def _list_values(self) -> None:
        levels = choices.few_levels(self._column.value) if self._column.value else ()
        offered = [*dict.fromkeys((*levels, *map(str, range(len(levels) + 1)))), _("(missing)")]
        self._boxes: dict[str, QComboBox] = {}
        self.table.setRowCount(0)
        self.table.setRowCount(len(levels))
        for row, level in enumerate(levels):
            box = self._boxes[level] = choices.value_box(offered)
            box.setCurrentIndex(row)
            box.setAccessibleName(_("New value of {level}").format(level=level))
            box.currentTextChanged.connect(self.changed)
            self.table.setItem(row, 0, QTableWidgetItem(level))
            self.table.setCellWidget(row, 1, box)

    def _merge(self) -> None:
        rows = {index.row() for index in self.table.selectedIndexes()}
        levels = [level for row, level in enumerate(self._boxes) if row in rows]
        for level in levels:
            self._boxes[level].setEditText(" / ".join(levels))
        self.table.clearSelection()


class ScoreForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        self._items = [column for column in columns if choices.holds_numbers(column)]
        self._way = self.add(_("&Result"), Choice({"sum": _("Total score"), "mean": _("Average score")}))
        self.table = choices.plain_table(_("Items"), [_("Item"), _("Reversed")])
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.setRowCount(len(self._items))
        for row, column in enumerate(self._items):
            for position, text in enumerate((column.name, "")):
                self.table.setItem(row, position, item := QTableWidgetItem(text))
                item.setCheckState(_UNCHECKED)
        self._pressed: Qt.CheckState | None = None
        self.table.itemChanged.connect(self._follow)
        self.table.itemPressed.connect(self._note_state)
        self.table.itemClicked.connect(self._tick_by_name)
        self.rows.addRow(self.table)
        self._ends = [
            self.add(label, QSpinBox(minimum=-1000, maximum=1000))
            for label in (_("&Lowest answer"), _("&Highest answer"))
        ]
        self._ends_given = False
        for end in self._ends:
            end.valueChanged.connect(self._take_ends)
        self.explain(_("The result is missing if any item is."))

    def definition(self) -> tuple[str, str]:
        items, turned = self._ticked(0), self._ticked(1)
        for end in self._ends:
            self.rows.setRowVisible(end, bool(turned))
        if len(items) < 2:
            raise InputError(_("Tick at least two items."))
        mirror = f"{sum(end.value() for end in self._ends)} - "
        parts = ((mirror if item in turned else "") + name_literal(item.name) for item in items)
        return self._way.currentText(), f"{self._way.value}({', '.join(parts)})"

    def remarks(self, preview: FormulaPreview) -> list[str]:
        message = _(
            "Reversing takes the answers to run from {low} to {high}. Check that against the questionnaire."
        )
        low, high = (end.value() for end in self._ends)
        return [message.format(low=low, high=high)] if self._ticked(1) else []

    def _ticked(self, position: int) -> list[Column]:
        boxes = (self.table.item(row, position) for row in range(len(self._items)))
        return [c for c, box in zip(self._items, boxes, strict=True) if box and box.checkState() is _CHECKED]

    def _note_state(self, item: QTableWidgetItem) -> None:
        self._pressed = item.checkState()

    def _tick_by_name(self, item: QTableWidgetItem) -> None:
        """A click beside the box counts too. Qt tells of no press on the box itself."""
        pressed, self._pressed = self._pressed, None
        if item.checkState() is pressed:
            item.setCheckState(_UNCHECKED if pressed is _CHECKED else _CHECKED)

    def _follow(self, item: QTableWidgetItem) -> None:
        """A reversed item is an item. The scale is taken from the answers until the user states it."""
        other = self.table.item(item.row(), 1 - item.column())
        if other and (item.checkState() is _CHECKED) == (item.column() == 1):
            other.setCheckState(item.checkState())
        answers = [c.values for c in self._ticked(0) if not np.isnan(c.values).all()]
        if answers and not self._ends_given:
            low, high = min(map(np.nanmin, answers)), max(map(np.nanmax, answers))
            for end, value in zip(self._ends, (np.floor(low), np.ceil(high)), strict=True):
                end.setValue(int(np.clip(value, end.minimum(), end.maximum())))
            self._ends_given = False
        self.changed.emit()

    def _take_ends(self) -> None:
        self._ends_given = True
        self.changed.emit()
