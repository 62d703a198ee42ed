"""The table's ways into the dialogs for new variables, inclusion criteria and case counts."""

from collections.abc import Callable

from regdesk.data.edits import is_blank
from regdesk.gui.data_panel.commands import Commands
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.preparation.counts_dialog import CountsDialog
from regdesk.gui.preparation.rules_dialog import RulesDialog
from regdesk.gui.preparation.variable_dialog import VariableDialog, new_variable
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _
from regdesk.project.edits.formula_edits import keep_values


def is_formula(text: str) -> bool:
    """As it would be in a spreadsheet."""
    return text.lstrip().startswith(("=", "＝"))


class Preparing:
    def __init__(self, controller: Controller, commands: Commands, model: TableModel, table: Table) -> None:
        self._controller, self._commands, self._model, self._table = controller, commands, model, table

    @property
    def _name(self) -> str | None:
        return column.name if (column := self._commands.column) is not None else None

    def new_variable(self) -> None:
        new_variable(self._table, self._controller, column=self._name)

    def edit_formula(self) -> None:
        if self._name in self._model.dataset.formulas:
            dialogs.show(VariableDialog(self._table, self._controller, target=self._name))

    def keep_values(self) -> None:
        if name := self._name:
            self._controller.apply(_("Keep the values"), lambda project: keep_values(project, name))

    def edit_rules(self) -> None:
        dialogs.show(RulesDialog(self._table, self._controller, column=self._name))

    def edit_counts(self) -> None:
        dialogs.show(CountsDialog(self._table, self._controller))

    def offer_formula(self, position: int, text: str, keep: Callable[[], None]) -> None:
        """For a text typed in a cell. A blank column takes the formula itself."""
        column = self._model.column(position)
        target = column.name if column is not None and is_blank(column) else None

        def compute() -> None:
            formula = text.strip()[1:].strip()
            dialogs.show(VariableDialog(self._table, self._controller, target=target, formula=formula))

        answers = [
            Answer(_("New variable…"), Role.AcceptRole, compute),
            Answer(_("Keep as text"), Role.ActionRole, keep),
            Answer(_("Cancel"), Role.RejectRole),
        ]
        detail = _("A formula fills a whole column, and uses the names of columns, as in weight / height^2.")
        dialogs.ask(self._table, _("Make a variable from this formula?"), detail, answers)
