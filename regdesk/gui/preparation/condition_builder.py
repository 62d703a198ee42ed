"""A condition put together with the mouse, from clauses such as age ≥ 18."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas.syntax import name_literal
from regdesk.gui.preparation import choices
from regdesk.gui.widgets.controls import Choice, button, menu_button
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.menu_items import add_check, literal
from regdesk.i18n import _, listed

_MOST_CLAUSES = 5


class ConditionBuilder(QWidget):
    """All clauses are joined by the same word, so that nobody need know which binds first."""

    changed = Signal()

    def __init__(self, columns: Sequence[Column], wanted: str | None = None) -> None:
        super().__init__()
        self._columns = columns
        self.clauses: list[Clause] = []
        self._joint = Choice({"and": _("All of these must hold"), "or": _("Any one of these will do")}, 22)
        self._joint.setAccessibleName(_("How the conditions are joined"))
        self._joint.edited.connect(self.changed)
        self._more = button(_("And / or…"), self._add, _("Add another condition."))
        self._more.setAutoDefault(False)
        foot = QHBoxLayout()
        foot.addWidget(self._more)
        foot.addWidget(self._joint)
        foot.addStretch()
        self._rows = column_in(self)
        self._rows.addLayout(foot)
        self._rows.addStretch()
        self._add(wanted)

    @property
    def condition(self) -> str:
        clauses = [clause for clause in self.clauses if clause.parts]
        return f" {self._joint.value} ".join(clause.condition(len(clauses) > 1) for clause in clauses)

    def clear(self) -> None:
        """Without a signal."""
        blocked = self.blockSignals(True)
        for clause in self.clauses[:]:
            self._remove(clause)
        self._add()
        self.blockSignals(blocked)

    def _add(self, wanted: str | None = None) -> None:
        clause = Clause(self._columns, wanted)
        clause.changed.connect(self.changed)
        clause.remover.clicked.connect(partial(self._remove, clause))
        self._rows.insertWidget(len(self.clauses), clause)
        self.clauses.append(clause)
        clause.show()
        self._follow()

    def _remove(self, clause: "Clause") -> None:
        self.clauses.remove(clause)
        self._rows.removeWidget(clause)
        clause.hide()
        clause.deleteLater()
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        for widget in (self._joint, *(clause.remover for clause in self.clauses)):
            widget.setHidden(len(self.clauses) < 2)
        self._more.setEnabled(len(self.clauses) < _MOST_CLAUSES)


class Clause(QWidget):
    changed = Signal()

    def __init__(self, columns: Sequence[Column], wanted: str | None) -> None:
        super().__init__()
        self._levels: dict[str, bool] = {}
        self.column, self.relation = choices.column_choice(columns, wanted), Choice(letters=10)
        self.value, self.date = choices.value_box(), choices.date_box()
        self.levels = menu_button("", self._list_levels)
        self.levels.setAutoDefault(False)
        self.remover = QToolButton()
        self.remover.setText("×")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget, name, stretch in (
            (self.column, _("Column"), 3),
            (self.relation, _("Comparison"), 0),
            (self.value, _("Value"), 2),
            (self.date, _("Value"), 2),
            (self.levels, _("Value"), 2),
            (self.remover, _("Remove this condition"), 0),
        ):
            widget.setAccessibleName(name)
            row.addWidget(widget, stretch)
        self._offer()
        self.column.edited.connect(self._offer)
        for signal in (self.relation.edited, self.value.currentTextChanged, self.date.dateChanged):
            signal.connect(self._follow)

    @property
    def parts(self) -> list[str]:
        """A comparison for each value chosen, and so none until the clause is complete."""
        column, relation = self.column.value, self.relation.value
        if column is None or relation is None:
            return []
        name = name_literal(column.name)
        if "missing" in relation:
            return [f"{relation}({name})"]
        if column.kind is Kind.DATE:
            return [f"{name} {relation} {choices.date_literal(self.date)}"]
        texts = self._ticked if self._levels else filter(None, [self.value.currentText().strip()])
        return [f"{name} {relation} {choices.level_literal(column, text)}" for text in texts]

    def condition(self, among_others: bool) -> str:
        """Spelt out with and or or, since a report quotes it."""
        text = (" and " if self.relation.value == "!=" else " or ").join(self.parts)
        return f"({text})" if among_others and len(self.parts) > 1 else text

    @property
    def _ticked(self) -> list[str]:
        return [level for level, ticked in self._levels.items() if ticked]

    def _offer(self) -> None:
        if (column := self.column.value) is None:
            return
        relations = {">=": "≥", ">": ">", "<=": "≤", "<": "<", "=": "=", "!=": "≠"}
        if is_factor := column.kind is Kind.FACTOR:
            relations = {"=": _("is"), "!=": _("is not")}
        self.relation.offer(relations | {"not missing": _("is not missing"), "missing": _("is missing")})
        # A date box is never empty, so here it is the comparison that waits to be chosen.
        self.relation.setCurrentIndex(-1 if column.kind is Kind.DATE else 0)
        self._levels = dict.fromkeys(choices.few_levels(column) if is_factor else (), False)
        self.value.clear()
        self.value.addItems(choices.round_numbers(column))
        self.value.setCurrentIndex(-1)
        self._follow()

    def _follow(self) -> None:
        is_date = self.column.value.kind is Kind.DATE
        shown = self.date if is_date else self.levels if self._levels else self.value
        for widget in (self.value, self.date, self.levels):
            widget.setHidden(widget is not shown)
        shown.setEnabled("missing" not in (self.relation.value or ""))
        self.levels.setText(literal(listed(self._ticked)[:24] if self._ticked else _("Choose…")))
        self.changed.emit()

    def _list_levels(self, menu: QMenu) -> None:
        for level, ticked in self._levels.items():
            add_check(menu, literal(level), ticked, partial(self._tick, level))

    def _tick(self, level: str) -> None:
        self._levels[level] ^= True
        self._follow()
