"""The inclusion criteria of the project and of its models, with the cases left after each."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QTableWidgetItem, QVBoxLayout, QWidget

from regdesk.analysis.design.rows import inclusion_of
from regdesk.analysis.value_questions import require_settled_dates
from regdesk.data.formulas.evaluation import evaluate_condition
from regdesk.data.formulas.rewriting import with_exact_names
from regdesk.data.inclusion import Inclusion
from regdesk.errors import InputError
from regdesk.gui.preparation.choices import offered, plain_table
from regdesk.gui.preparation.condition_builder import ConditionBuilder
from regdesk.gui.preparation.draft_dialog import DraftDialog, Owner
from regdesk.gui.preparation.formula_field import FormulaField
from regdesk.gui.widgets.controls import Choice, button, caption, tip
from regdesk.i18n import _, pgettext
from regdesk.project.edits.formula_edits import set_rules
from regdesk.project.specification import Project
from regdesk.report.dataset.preparation import formula_text

# A model's id, or None for the whole project.
Scope = int | None


class RulesDialog(DraftDialog):
    """It starts on the criteria of `scope`, with a new one about `column`."""

    def __init__(self, parent: QWidget, owner: Owner, scope: Scope = None, column: str | None = None) -> None:
        super().__init__(parent, owner, _("Inclusion criteria"))
        project = self.project
        self._rules: dict[Scope, list[str]] = {None: [*project.rules]}
        self._rules |= {model.id: [*model.spec.rules] for model in project.models}
        only = {m.id: _("{model} only").format(model=project.name_of(m)) for m in project.models}
        self.scope = Choice({None: _("The whole project"), **only}, 20)
        self.scope.display(scope)
        self.table = plain_table(
            _("Inclusion criteria"),
            [
                pgettext("rule", "Criterion"),
                pgettext("rule", "Kept"),
                pgettext("rule", "Failed"),
                pgettext("rule", "Unknown"),
            ],
        )
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.builder, self.field = ConditionBuilder(*offered(project.data, column)), FormulaField()
        self._lay_out()
        self._start(clear=False)
        self.scope.edited.connect(lambda: self._start())
        self.table.currentCellChanged.connect(self._select)
        self.builder.changed.connect(lambda: self.field.display(self.builder.condition))
        self.field.textChanged.connect(self._store)

    @property
    def _own(self) -> list[str]:
        return self._rules[self.scope.value]

    def refuse(self, error: InputError) -> None:
        super().refuse(error)
        self.field.mark(error)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(caption(_("Criteria &for"), self.scope))
        top.addWidget(self.scope)
        top.addStretch()
        top.addWidget(button(_("&Add criterion"), self._start))
        top.addWidget(
            button(_("Move &up"), self._move_up, _("The order changes only the counts after each."))
        )
        top.addWidget(button(_("&Remove"), self._remove))
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        layout.addWidget(caption(_("&Keep the rows in which"), self.builder, bold=True))
        for widget in (
            self.builder,
            caption(_("Or &type it"), self.field),
            self.field,
            self.message,
        ):
            layout.addWidget(widget)
        layout.addLayout(self.answers)
        layout.addWidget(self.buttons)
        self.resize(680, 500)

    def _start(self, clear: bool = True) -> None:
        self._own[:] = [*filter(str.strip, self._own), ""]
        self._show(len(self._own) - 1, clear)

    def _remove(self) -> None:
        del self._own[self._row]
        self._start()

    def _move_up(self) -> None:
        row = max(0, self._row - 1)
        self._own.insert(row, self._own.pop(self._row))
        self._show(row)

    def _select(self, row: int) -> None:
        if row not in (-1, self._row):
            self._show(row)

    def _show(self, row: int, clear: bool = True) -> None:
        self._row = row
        if clear:
            self.builder.clear()
        self.field.display(self._own[row])
        self._store()

    def _store(self) -> None:
        self._own[self._row] = self.field.formula
        self._fill({})
        rules = {scope: tuple(filter(str.strip, each)) for scope, each in self._rules.items()}
        self.try_edit(
            partial(_with_rules, rules, self.field.formula),
            partial(_counted, self.scope.value),
            self._show_counts,
        )

    def _show_counts(self, found: Inclusion | InputError) -> None:
        self.field.mark(None)
        if isinstance(found, InputError):
            self.message.setText(str(found))
            return
        self._fill({step.rule: (step.kept, step.failed, step.unknown) for step in found.steps})
        lines = [_("{kept:,} of {total:,} cases are included.").format(kept=found.count(), total=found.total)]
        if self.scope.value is not None and any(map(str.strip, self._rules[None])):
            lines.append(_("The criteria of the whole project apply first."))
        if any(step.unknown for step in found.steps):
            lines.append(_("A case is left out if a missing value makes a criterion unknown."))
        self.message.setText("\n".join(lines))

    def _fill(self, counts: Mapping[str, Sequence[int]]) -> None:
        blocked = self.table.blockSignals(True)
        self.table.setRowCount(len(self._own))
        for row, rule in enumerate(self._own):
            self.table.setItem(row, 0, item := QTableWidgetItem(formula_text(rule) or _("(new criterion)")))
            item.setToolTip(tip(rule))
            found = counts.get(with_exact_names(rule, self.project.data.by_name).strip())
            for position in range(3):
                self.table.setItem(
                    row, position + 1, item := QTableWidgetItem(f"{found[position]:,}" if found else "")
                )
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.setCurrentCell(self._row, 0)
        self.table.blockSignals(blocked)


def _with_rules(rules: Mapping[Scope, Sequence[str]], edited: str, project: Project) -> Project:
    """Only a fault of the rule being edited keeps its place in the text."""
    if edited.strip():
        require_settled_dates(project, edited)
        evaluate_condition(edited, project.data)
    for rule in {rule for own in rules.values() for rule in own} - {edited}:
        try:
            evaluate_condition(rule, project.data)
        except InputError as error:
            message = _("The rule {rule} cannot be applied. {cause}")
            raise InputError(message.format(rule=rule, cause=error)) from None
    for scope, own in rules.items():
        project = set_rules(project, own, scope)
    return project


def _counted(scope: Scope, project: Project) -> Inclusion | InputError:
    """A stray cell is the data's fault, and no reason to refuse a rule."""
    try:
        return inclusion_of(project, None if scope is None else project.model(scope).spec)
    except InputError as error:
        return error
