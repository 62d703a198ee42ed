"""Exporting the edited data, off the GUI thread."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog, QWidget

from regdesk.analysis.imputation.stacking import stacked_table
from regdesk.analysis.models.interface import FittedModel
from regdesk.data import writing
from regdesk.data.dataset import Dataset, Kind
from regdesk.data.edits import blank_column, unique_name
from regdesk.errors import InputError
from regdesk.files import require_target
from regdesk.gui.data_panel.progress_dialog import ProgressDialog
from regdesk.gui.state.cases import row_status_of
from regdesk.gui.tasks.jobs import Report
from regdesk.gui.widgets import dialogs
from regdesk.i18n import _
from regdesk.project.edits.data_edits import add_columns
from regdesk.project.specification import Project


def _flagged(project: Project) -> Dataset:
    """Every row, so that row numbers still agree, and last columns that say which are out, and why."""
    if not project.rules:
        flags = np.isin(np.arange(project.data.rows), list(project.excluded)).astype(float)
        return add_columns(project, {_("Excluded"): flags}).data if project.excluded else project.data
    try:
        row_status = row_status_of(project)
    except InputError as error:
        message = _(
            "The export says which rows are out, so correct the criteria or the counts first. {cause}"
        )
        raise InputError(message.format(cause=error)) from None
    data = add_columns(project, {_("Excluded"): (row_status.codes >= 0).astype(float)}).data
    blank = blank_column(unique_name(_("Reason"), data.by_name), data.rows)
    reasons = replace(blank, kind=Kind.FACTOR, text_codes=row_status.codes, texts=row_status.reasons)
    return replace(data, columns=(*data.columns, reasons))


def ask_and_export(
    parent: QWidget, project: Project, near: Path | None, progress: ProgressDialog, pooled: FittedModel | None
) -> None:
    """The table, or else a `pooled` model's imputed sets. `near` is the project's own file, if it has one."""

    def write(path: Path, report: Report) -> None:
        require_target(path, *project.source_files, *filter(None, [near]))
        writing.write(stacked_table(pooled) if pooled else _flagged(project), path, report)

    def export(name: str) -> None:
        progress.start(_("Exporting the data…"), lambda report: write(Path(name), report))

    origin = near or Path(project.data.source.path or Path.home() / _("data"))
    name = _("{name} (imputed)") if pooled else _("{name} (edited)")
    suggested = origin.with_name(name.format(name=origin.stem) + ".xlsx")
    suffixes = {_("Excel workbook") + " (*.xlsx)": "xlsx", _("CSV text") + " (*.csv)": "csv"}
    dialog = QFileDialog(parent, _("Export data"), str(suggested), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("xlsx")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes.get(chosen, "xlsx")))
    dialog.fileSelected.connect(export)
    dialogs.show(dialog)
