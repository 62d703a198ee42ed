"""What the user can do to the selection. Every change is one undoable step of the controller."""

from collections.abc import Callable

import numpy as np

from regdesk.analysis.design.clusters import repeated_id
from regdesk.arrays import Indices
from regdesk.data import readers
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.identifiers import subject_names
from regdesk.errors import InputError
from regdesk.gui.data_panel import clipboard
from regdesk.gui.data_panel.column_dialog import ColumnDialog
from regdesk.gui.data_panel.progress_dialog import ProgressDialog
from regdesk.gui.data_panel.table_model import TableModel
from regdesk.gui.data_panel.table_view import Table
from regdesk.gui.state.controller import Controller
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.cell_texts import shown_text
from regdesk.gui.widgets.dialogs import Answer, Role
from regdesk.i18n import _, listed
from regdesk.project.edits import data_edits, pasting
from regdesk.project.edits.consequences import losses_without
from regdesk.project.specification import Project

_QUICK_PASTE_CHARACTERS = 100_000
_QUICK_COMPUTED_CELLS = 3_000_000


class Commands:
    """Any of these may raise InputError, and then nothing has changed."""

    def __init__(
        self, controller: Controller, model: TableModel, table: Table, progress: ProgressDialog
    ) -> None:
        self._controller, self._model, self._table = controller, model, table
        self._apply, self._progress = controller.apply, progress

    @property
    def column(self) -> Column | None:
        return self._model.column(self._table.currentIndex().column())

    @property
    def cell(self) -> tuple[Column, int] | None:
        return self._model.cell(self._table.currentIndex())

    def type_cell(self, row: int, position: int, text: str) -> None:
        self._recompute(
            _("Edit cell"), lambda p: data_edits.set_cells(p, np.array([row]), {position: [text]})
        )

    def copy(self, names: bool = False) -> None:
        rows, columns = self._table.selected_rows(), self._table.selected_columns()
        if sum(len(lines) * len(held) for lines, held in self._data_blocks()) < len(rows) * len(columns):
            raise InputError(_("Cells can be copied only if they line up in rows and columns."))
        if columns:
            clipboard.copy(columns, rows, names=names)

    def cut(self) -> None:
        self.copy()
        self.clear(_("Cut"))

    def clear(self, label: str = "") -> None:
        blocks = self._data_blocks()

        def cleared(project: Project) -> Project:
            for rows, names in blocks:
                project = data_edits.clear_cells(project, rows, names)
            return project

        self._recompute(label or _("Clear cells"), cleared)

    def paste(self) -> None:
        text, before = clipboard.pasted_text(), self._controller.project
        line = min((lines.start for lines, _positions in self._table.blocks()), default=0)
        position = min((positions.start for _lines, positions in self._table.blocks()), default=0)
        rows = self._model.rows(np.arange(line, line + len(text.splitlines())))

        def pasted(project: Project) -> Project:
            return pasting.paste(project, text, rows, position, at_top=line == 0)

        def take(edited: Project) -> None:
            self._apply(_("Paste"), lambda p: edited if p is before else p)

        if before is None or not text:
            return
        if len(text) > _QUICK_PASTE_CHARACTERS:
            self._progress.start(_("Pasting…"), lambda _report: pasted(before), take)
        elif len(cells := [cell for cells in readers.split_cells(text) for cell in cells]) == 1:
            take(self._filled(before, cells[0]))
        else:
            take(pasted(before))

    def insert_rows(self) -> None:
        """As many as are selected, above the first of them, or else one at the end."""
        rows = self._table.selected_rows()
        position = int(rows[0]) if len(rows) else self._model.dataset.rows
        # Selecting a column is no request for as many rows again.
        count = len(rows) if 0 < len(rows) < self._model.dataset.rows else 1
        self._apply(_("Insert rows"), lambda p: data_edits.insert_rows(p, position, count))
        self._table.select_lines(self._model.lines(np.arange(position, position + count)))

    def delete_rows(self) -> None:
        lines = self._table.selected_lines()
        if len(lines):
            self._apply(_("Delete rows"), lambda p: data_edits.delete_rows(p, self._model.rows(lines)))
            self._table.go_to(int(lines[0]), self._table.currentIndex().column())

    def insert_column(self) -> None:
        position = min(max(0, self._table.currentIndex().column()), len(self._model.dataset.columns))
        self._apply(_("Insert column"), lambda p: data_edits.insert_column(p, position))
        self._table.go_to(max(0, self._table.currentIndex().row()), position)

    def delete_columns(self) -> None:
        names = {column.name for column in self._table.selected_columns()}

        def delete() -> None:
            self._apply(_("Delete columns"), lambda p: data_edits.delete_columns(p, names))

        if (project := self._controller.project) and (losses := _losses_without(project, names)):
            headline = _("Delete {names}?").format(names=listed(sorted(names), most=5))
            answers = [
                Answer(_("Cancel"), Role.RejectRole),
                Answer(_("Delete"), Role.DestructiveRole, delete),
            ]
            dialogs.ask(self._table, headline, "\n".join(losses), answers)
        else:
            delete()

    def use_first_row_as_names(self) -> None:
        self._apply(_("Use row 1 as column names"), data_edits.use_first_row_as_names)

    def sort(self, descending: bool) -> None:
        self._model.sort_by(self.column, descending)

    def exclude(self) -> None:
        rows = self._table.selected_rows().tolist()
        self._recompute(_("Exclude rows"), lambda p: data_edits.exclude_rows(p, rows))

    def include(self) -> None:
        self._apply(
            _("Include rows"), lambda p: data_edits.include_rows(p, self._table.selected_rows().tolist())
        )

    def include_all(self) -> None:
        self._apply(_("Include rows"), lambda p: data_edits.include_rows(p, p.excluded))

    def set_kind(self, kind: Kind) -> None:
        if (column := self.column) is not None:
            self._apply(_("Change kind"), lambda p: data_edits.set_kind(p, column.name, kind))

    def open_settings(self) -> None:
        """On a spare column, this starts a new one."""
        column, end = self.column, len(self._model.dataset.columns)

        def started(project: Project) -> Project:
            return data_edits.insert_column(project, end) if column is None else project

        if project := self._controller.project:
            draft = started(project)
            dialog = ColumnDialog(
                self._table, draft, (draft.data.columns[end] if column is None else column).name
            )
            dialog.accepted.connect(
                lambda: self._apply(_("Column settings"), lambda p: dialog.edit(started(p)))
            )
            dialogs.show(dialog)

    def use_as_reference(self) -> None:
        if cell := self.cell:
            self._apply(
                _("Choose reference"), lambda p: data_edits.set_reference(p, cell[0].name, shown_text(*cell))
            )

    def mark_missing(self) -> None:
        if cell := self.cell:
            self._apply(_("Mark as missing"), lambda p: data_edits.mark_missing(p, cell[0].name, cell[1]))

    def mark_strays_missing(self) -> None:
        if (column := self.column) is not None:
            self._apply(_("Mark as missing"), lambda p: data_edits.mark_strays_missing(p, column.name))

    def next_stray(self) -> None:
        if self._table.go_to_next(lambda column: column.strays):
            self._table.setFocus()

    def _recompute(self, label: str, edit: Callable[[Project], Project]) -> None:
        """Off the GUI thread, if so many computed cells may follow that it could take a second."""
        before = self._controller.project
        if before is None or _computed_cells(before.data) <= _QUICK_COMPUTED_CELLS:
            self._apply(label, edit)
        else:
            self._progress.start(
                _("Working…"),
                lambda _report: edit(before),
                lambda edited: self._apply(label, lambda p: edited if p is before else edit(p)),
            )

    def _data_blocks(self) -> list[tuple[Indices, list[str]]]:
        """The rows and column names of each selected rectangle, without spare cells."""
        data = self._model.dataset
        return [
            (
                self._model.rows(np.arange(lines.start, min(lines.stop, data.rows))),
                [column.name for column in data.columns[positions.start : positions.stop]],
            )
            for lines, positions in self._table.blocks()
        ]

    def _filled(self, project: Project, text: str) -> Project:
        """One value fills the selection. A whole selected column or row ends where the data end."""
        data = self._model.dataset
        for lines, positions in self._table.blocks():
            if len(lines) == self._model.rowCount():
                lines = range(max(1, data.rows))
            if len(positions) == self._model.columnCount():
                positions = range(max(1, len(data.columns)))
            rows = self._model.rows(np.arange(lines.start, lines.stop))
            project = data_edits.set_cells(project, rows, {position: [text] for position in positions})
        return project


def _losses_without(project: Project, names: set[str]) -> list[str]:
    """Deleting an ID that repeats would also answer the question whether its rows are independent."""
    losses = losses_without(project, names)
    if not names.isdisjoint(subject_names(project.data)):
        undecided = (m.spec for m in project.models if m.spec.cluster is None and not m.spec.independent)
        repeated = {found.name for spec in undecided if (found := repeated_id(project, spec))}
        message = _(
            "{name} repeats, so some rows may be one subject’s. Without it they count as independent, and the"
            " standard errors may be wrong."
        )
        losses += [message.format(name=name) for name in sorted(repeated & names)]
    return losses


def _computed_cells(data: Dataset) -> int:
    """Reading a date that someone typed costs as much as some hundreds."""
    dates = (data[name] for name in sources(data, data.formulas) if data[name].kind is Kind.DATE)
    return data.rows * len(data.formulas) + 200 * sum(len(column.texts) for column in dates)
